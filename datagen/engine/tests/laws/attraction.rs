use std::f64::consts::TAU;

use super::*;

#[test]
fn a_shot_flies_a_parabola_whichever_way_y_runs() {
    for (origin, up) in [("top-left", -1.0), ("center", 1.0), ("bottom-left", 1.0)] {
        let room = format!("walls=open origin={origin} gravity=10 gravity_x=2 duration=3");
        let film = film(&room, "x,y,speed,direction\n0,0,40,30");
        let expected = [20.0 * 3f64.sqrt() * 3.0 + 9.0, up * (20.0 * 3.0 - 45.0)];
        assert_at(position(film.last(), 0), expected, 1e-10);
    }
}

#[test]
fn euler_kicks_before_it_moves() {
    let film = film("walls=open integrator=euler gravity=10 fps=1 dt=0.25 frames=1", "x,y\n0,0");
    assert_eq!(position(film.last(), 0).y, 10.0 * 0.25 * 0.25 * (1.0 + 2.0 + 3.0 + 4.0));
}

#[test]
fn a_circular_orbit_closes_under_either_law_and_engine() {
    let (radius, softened): (f64, f64) = (100.0, 100.0 * 100.0 + 20.0 * 20.0);
    for (law, strength) in
        [("inverse-square", 1.0 / (softened * softened.sqrt())), ("inverse", 1.0 / softened)]
    {
        let speed = radius * (3.0 * 500.0 * strength).sqrt();
        let period = TAU * radius / speed;
        for engine in ["naive", "simd"] {
            let room = format!(
                "walls=open attraction=3 softening=20 force_law={law} engine={engine} \
                 integrator=leapfrog time_scale={period} dt={} duration=1",
                period / 6000.0
            );
            let film = film(
                &room,
                &format!("x,y,vy,radius,mass,fixed\n0,0,0,1,500,yes\n100,0,{speed},1,7"),
            );
            assert_at(position(film.last(), 1), [radius, 0.0], 1e-3);
            assert_at(position(film.last(), 0), [0.0, 0.0], 0.0);
        }
    }
}

#[test]
fn the_potential_is_that_of_the_force_law() {
    for (law, expected) in
        [("inverse-square", -2.0 * 15.0 / 13.0), ("inverse", 2.0 * 15.0 * libm::log(13.0))]
    {
        let room = format!("attraction=2 softening=5 force_law={law} frames=0");
        let film = film(&room, "x,y,radius,mass\n100,100,1,3\n112,100,1,5");
        assert_near(totals(film.last()).potential, expected, 1e-13);
    }
}

#[test]
fn leapfrog_is_of_second_order() {
    let error = |dt: f64| {
        let room =
            format!("walls=open attraction=1000 integrator=leapfrog dt={dt} fps=10 duration=2");
        film(&room, "x,y,vy,radius,mass\n0,0,0,1,100\n50,0,30,1,1").drift(Totals::energy)
    };
    assert_near(error(0.01) / error(0.005), 4.0, 0.1);
}

#[test]
fn an_elastic_cloud_too_large_for_adaptive_steps_keeps_its_energy() {
    let film = film("width=480 height=240 attraction=50", "radius,count\n2,200");
    assert!(film.drift(Totals::energy) < 0.003 * totals(&film.frames[0]).energy().abs());
    assert_eq!(film.warnings, "");
}
