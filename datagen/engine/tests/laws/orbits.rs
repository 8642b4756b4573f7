//! Scenes that set neither `integrator` nor `dt`.

use std::f64::consts::{PI, TAU};

use super::*;

/// Where a body is on an ellipse of semi-major axis 1 after the mean anomaly `mean`, from periapsis.
fn kepler(eccentricity: f64, mean: f64) -> DVec2 {
    let (mean, mut anomaly) = (mean % TAU, PI);
    for _ in 0..50 {
        anomaly -= (anomaly - eccentricity * libm::sin(anomaly) - mean)
            / (1.0 - eccentricity * libm::cos(anomaly));
    }
    DVec2::new(
        libm::cos(anomaly) - eccentricity,
        (1.0 - eccentricity * eccentricity).sqrt() * libm::sin(anomaly),
    )
}

#[test]
fn a_narrow_ellipse_follows_keplers_equation_in_any_units_at_any_fps() {
    let systems: [(&str, f64, f64, f64); 3] = [
        ("4000", 4000.0, 300.0, 900.0),
        ("au-year-sun", TAU * TAU, 1.0, 1.0),
        ("si", 6.6743e-11, 1.5e11, 2e30),
    ];
    for (attraction, g, axis, mass) in systems {
        for fps in [1, 60, 500] {
            let (eccentricity, turning) = (0.97, (g * mass / (axis * axis * axis)).sqrt());
            let (near, speed) = (axis * 0.03, axis * turning * (1.97f64 / 0.03).sqrt());
            let room = format!(
                "origin=center walls=open scale={} attraction={attraction} fps={fps} duration=3 time_scale={}",
                axis / 200.0,
                20.0 / turning
            );
            let size = axis / 1000.0;
            let film = film(
                &room,
                &format!(
                    "x,y,vy,radius,mass,fixed\n0,0,0,{size},{mass},yes\n{near},0,{speed},{size},1"
                ),
            );
            assert_at(position(film.last(), 1) / axis, kepler(eccentricity, 60.0), 1e-9);
            assert_eq!(film.warnings, "");
        }
    }
}

#[test]
fn a_comet_that_grazes_between_two_frames_hits_and_one_that_just_misses_does_not() {
    // From apoapsis 300, with G·M = 1e6, the speed that brings it to `near` and no nearer.
    let fly = |near: f64| {
        let speed = (2e6 * near / (300.0 * (300.0 + near))).sqrt();
        let bodies = format!("x,y,vy,radius,mass,fixed\n0,0,0,9,1000,yes\n300,0,{speed},1,1");
        film("origin=center walls=open attraction=1000 fps=0.5 frames=4", &bodies)
    };
    assert_eq!(totals(fly(10.0 * (1.0 + 1e-7)).last()).collisions, 0);
    let hit = fly(10.0 * (1.0 - 1e-7));
    assert_eq!(totals(hit.last()).collisions, 1);
    assert_near(
        hit.events(EventKind::Bounce)[0].time,
        PI * (155.0f64 * 155.0 * 155.0 / 1e6).sqrt(),
        1e-3,
    );
}

#[test]
fn elastic_bounces_under_attraction_keep_the_energy() {
    for room in ["walls=bounce", "room_shape=circle"] {
        let bodies = "radius,width,height,mass,speed,count\n15,,,100,150,4\n,30,20,100,150,2";
        let film = film(&format!("width=300 height=300 attraction=3000 {room}"), bodies);
        assert!(totals(film.last()).collisions > 50);
        assert!(
            film.drift(Totals::energy) < 1e-10 * totals(film.last()).kinetic,
            "{}",
            film.drift(Totals::energy)
        );
    }
}

#[test]
fn drag_approaches_the_terminal_speed_exponentially() {
    for (integrator, tolerance) in [("auto", 1e-9), ("leapfrog", 0.02)] {
        let film = film(
            &format!("walls=open drag=2 gravity=100 duration=1.5 integrator={integrator}"),
            "x,y,vx\n0,0,80",
        );
        let left = libm::exp(-3.0);
        assert_at(velocity(film.last(), 0), [80.0 * left, 50.0 * (1.0 - left)], tolerance);
        assert_at(
            position(film.last(), 0),
            [40.0 * (1.0 - left), 75.0 - 25.0 * (1.0 - left)],
            tolerance,
        );
    }
}

#[test]
fn orbit_gives_a_circle_in_its_direction_whatever_the_masses() {
    for (law, mass, direction, upward) in
        [("inverse-square", 1, "", 1.0), ("inverse", 700, "clockwise", -1.0)]
    {
        let bodies = format!(
            "name,x,y,vx,radius,mass,orbit,orbit_direction\nmoon,600,400,,2,{mass},planet,{direction}\nplanet,500,400,30,9,900"
        );
        let film = film(&format!("walls=open softening=10 attraction=50 force_law={law}"), &bodies);
        assert!(-upward * velocity(&film.frames[0], 0).y > 0.0);
        film.frames.iter().for_each(|frame| {
            assert_near(position(frame, 0).distance(position(frame, 1)), 100.0, 1e-9)
        });
    }
}

#[test]
fn a_thousand_bodies_that_do_not_pull_circle_a_star_that_stays_put() {
    let bodies = "name,x,y,radius,mass,orbit,pulls,count\nsun,0,0,20,1000\ndust,,,1,50,sun,no,1200";
    let film = film("origin=center walls=open collide=pass attraction=4000 duration=3", bodies);
    assert_eq!(position(film.last(), 0), DVec2::ZERO);
    for index in 1..=1200 {
        assert_near(
            position(film.last(), index).length(),
            position(&film.frames[0], index).length(),
            0.02,
        );
    }
}

#[test]
fn a_galaxy_keeps_its_size_and_moves_as_a_whole() {
    let bodies = "name,x,y,vx,radius,mass,orbit,count,layout,spread\ncore,0,0,,3,300\nstar,,,20,0.5,1,core,1000,galaxy,200";
    let film = film(
        "origin=center walls=open collide=pass attraction=400 softening=6 duration=6 fps=10",
        bodies,
    );
    let half_mass_radius = |frame: &Frame| {
        let mut radii: Vec<f64> = (1..=1000)
            .map(|index| position(frame, index).distance(DVec2::X * 20.0 * frame.time))
            .collect();
        *radii.select_nth_unstable_by(500, f64::total_cmp).1
    };
    let (first, start) = (half_mass_radius(&film.frames[0]), totals(&film.frames[0]));
    film.frames.iter().for_each(|frame| assert_near(half_mass_radius(frame) / first, 1.0, 0.2));
    assert_at(DVec2::new(start.px, start.py) / start.mass, [20.0, 0.0], 1e-9);
    assert_eq!(film.warnings, "");
}

#[test]
fn a_fall_into_a_point_mass_stops_the_run_and_names_the_body() {
    let bodies = "name,x,y,radius,mass,fixed\nhole,0,0,1,1000,yes\nprobe,100,0,1,1";
    let error = try_film("origin=center collide=pass attraction=1000", bodies).err().unwrap();
    assert!(error.contains("`probe`") && error.contains("softening"), "{error}");
}
