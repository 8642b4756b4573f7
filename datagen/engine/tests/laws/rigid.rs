//! Turning, friction and hinges.

use std::f64::consts::TAU;

use super::*;

const ROUGH: &str = "gravity=500 restitution=0";

fn spin(frame: &Frame, index: usize) -> f64 {
    frame.motion.spin[index].to_radians()
}

#[test]
fn bodies_turn_unless_told_not_to() {
    let spins = |room: &str, turns: &str| {
        let rest =
            format!("x,y,vx,width,height,radius,turns\n100,115,100,,,5,\n150,100,0,10,60,,{turns}");
        film(&format!("{room} frames=60"), &rest).last().motion.spin.iter().any(|&spin| spin != 0.0)
    };
    assert!(spins("", "") && spins("turns=no", "yes") && spins("solver=rigid", ""));
    assert!(!spins("", "no") && !spins("turns=no", "") && !spins("solver=exact", ""));
}

#[test]
fn a_box_slides_or_holds_by_coulombs_law_with_its_own_friction() {
    for (room, own, friction) in
        [(0.3, "", 0.3), (0.7, "", 0.7), (0.1, "0.4", 0.4), (0.9, "0.2", 0.2)]
    {
        let film = film(
            &format!("{ROUGH} gravity_x=300 friction={room} duration=1"),
            &format!("x,y,width,height,friction\n100,758,80,20,{own}"),
        );
        assert_near(velocity(film.last(), 0).x, f64::max(300.0 - 500.0 * friction, 0.0), 0.2);
    }
}

#[test]
fn a_sliding_disc_rolls_on_at_two_thirds_of_its_speed_in_any_units() {
    for (length, time, mass) in [(1.0, 1.0, 1.0), (1e-9, 1e-6, 1e-25), (1e11, 3e7, 1e30)] {
        let room = format!(
            "scale={length} time_scale={time} gravity={} friction=0.4 restitution=0 duration=1",
            500.0 * length / time / time
        );
        let film = film(
            &room,
            &format!(
                "x,y,vx,radius,mass\n{},{},{},{},{mass}",
                50.0 * length,
                748.0 * length,
                150.0 * length / time,
                20.0 * length
            ),
        );
        assert_near(velocity(film.last(), 0).x * time / length, 100.0, 0.05);
        assert_near(spin(film.last(), 0) * time, -5.0, 0.005);
    }
}

#[test]
fn a_box_and_a_disc_cross_the_seams_of_a_tiled_floor() {
    let bodies = "x,y,vx,spin,radius,width,height,friction,fixed,count,layout,spacing\n500,500,,,,20,20,,yes,50,line,20\n\
                  50,480,300,,,20,20,0\n100,480,300,-1718.8733853924696,10";
    let film = film(&format!("{ROUGH} friction=0.5 duration=2"), bodies);
    assert_at(position(film.last(), 50), [650.0, 480.0], 0.05);
    assert_at(position(film.last(), 51), [700.0, 480.0], 0.05);
}

#[test]
fn a_disc_slides_around_a_round_room_without_loss() {
    let film = film(
        &format!("{ROUGH} room_shape=circle solver=rigid duration=3"),
        "x,y,vx,radius,mass\n512,748,400,20,1",
    );
    assert!(film.drift(Totals::energy) < 0.005 * 400.0 * 400.0 / 2.0);
}

#[test]
fn a_round_wall_turns_a_fast_disc_and_only_friction_slows_it_to_a_roll() {
    for (speed, friction, kept, tolerance) in
        [(3e3, 0.0, 1.0, 0.001), (3e3, 0.5, 2.0 / 3.0, 0.005), (2e4, 0.0, 1.0, 0.05)]
    {
        let film = film(
            &format!(
                "width=240 height=240 origin=center room_shape=circle restitution=0 friction={friction} solver=rigid duration=2"
            ),
            &format!("x,y,vy,radius\n115,0,{speed},5"),
        );
        assert_near(velocity(film.last(), 0).length() / speed, kept, tolerance);
        assert_near(position(film.last(), 0).length(), 115.0, 0.01);
        assert_eq!(film.warnings, "");
    }
}

#[test]
fn a_light_bar_that_a_heavy_one_rams_stays_in_the_room() {
    let bodies =
        "x,y,width,height,mass,vx,vy,spin,angle\n100,0,2,100,0.001,,,,10\n0,0,20,2,1e6,2e4,900,,30";
    // Elastic impacts would take the light bar to 1e8 px/s, and the test to a million of them.
    let film = film("width=320 height=240 origin=center frames=20 restitution=0.9", bodies);
    for frame in &film.frames {
        assert!(position(frame, 0).abs().cmple(DVec2::new(160.0, 120.0)).all(), "{}", frame.index);
    }
}

#[test]
fn a_bar_that_is_struck_off_its_centre_spins() {
    let film = film(
        "origin=center solver=rigid frames=70",
        "x,y,vx,radius,width,height,mass\n-110,30,100,5,,,1\n0,0,,,10,120,5",
    );
    let inertia = 5.0 * (10.0 * 10.0 + 120.0 * 120.0) / 12.0;
    let impulse = 2.0 * 100.0 / (1.0 + 1.0 / 5.0 + 30.0 * 30.0 / inertia);
    assert_near(velocity(film.last(), 1).x, impulse / 5.0, 1e-9);
    assert_near(spin(film.last(), 1), -impulse * 30.0 / inertia, 1e-9);
}

#[test]
fn impacts_are_as_exact_as_in_the_other_solver() {
    let flat = "x,y,width,height\n500,100,60,20";
    let cradle = "x,y,vx,radius,count,layout,spacing\n100,100,100,10\n220,100,,10,3,line,20";
    let bullets = "x,y,vx,radius,width,height,mass\n100,100,1e6,1,,,1\n900,100,-1e6,,1,50,1";
    for (room, bodies) in [
        ("gravity=500 restitution=0.8 duration=3", flat),
        ("duration=2", cradle),
        ("walls=open frames=1", bullets),
        ("walls=wrap duration=9", cradle),
    ] {
        let [exact, rigid] = upright_and_turning(room, bodies);
        for index in 0..exact.last().bodies.len() {
            assert_at(position(rigid.last(), index), position(exact.last(), index), 0.02);
        }
        assert_eq!(totals(rigid.last()).collisions, totals(exact.last()).collisions);
    }
}

#[test]
fn tumbling_bodies_keep_momentum_and_angular_momentum_through_every_outcome() {
    let bodies = "x,y,radius,width,height,points,speed,spin,angle,count\n400..600,300..500,12,,,,90,-99..99,,12\n\
                  400..600,300..500,,30,12,,90,-99..99,0..360,8\n300..700,200..600,,,,0 0 30 0 30 30 15 9 0 30,90,-99..99,0..360,4";
    for outcome in [
        "collide=bounce",
        "friction=0.5 restitution=0.7",
        "collide=merge",
        "collide=absorb",
        "collide=shatter shatter_min_radius=4",
    ] {
        let film = film(&format!("walls=open duration=1 {outcome}"), bodies);
        let first = totals(&film.frames[0]);
        let momentum = (2.0 * first.mass * first.kinetic).sqrt();
        assert!(totals(film.last()).collisions > 5);
        assert!(
            film.drift(|totals| totals.px) + film.drift(|totals| totals.mass) < 1e-10 * momentum,
            "{outcome}"
        );
        assert!(film.drift(|totals| totals.angular_momentum) < 0.01 * momentum, "{outcome}");
        assert!(
            film.frames.iter().all(|frame| totals(frame).kinetic < first.kinetic * 1.0001),
            "{outcome}"
        );
    }
}

#[test]
fn an_orbit_closes_while_its_planet_spins() {
    let period = TAU * f64::sqrt(200.0 * 200.0 * 200.0 / 1e6);
    let bodies =
        "name,x,y,radius,mass,fixed,orbit,spin\nsun,0,0,20,1e6,yes\nplanet,200,0,5,1,,sun,36";
    let film =
        film(&format!("origin=center attraction=1 time_scale={} frames=300", period / 5.0), bodies);
    assert_at(position(film.last(), 1), [200.0, 0.0], 0.01);
    assert_near(film.last().motion.angle[1], 36.0 * period, 1e-6);
}

#[test]
fn a_pyramid_stands_while_bodies_come_and_time_slows() {
    let rows: String =
        (0..10).map(|row| format!("500,{},20,20,{},line,20\n", 758 - 20 * row, 10 - row)).collect();
    let rest = format!(
        "x,y,width,height,count,layout,spacing,start\n{rows}20..200,700,5,5,9,,,0.1..2\n[changes]\ntime,setting,value\n1,time_scale,0.37"
    );
    let film = film(&format!("{ROUGH} friction=0.6 duration=4"), &rest);
    assert_at(position(film.last(), 54), [500.0, 578.0], 0.1);
}

#[test]
fn a_hinged_bar_swings_as_a_compound_pendulum() {
    let bodies = "name,x,y,radius,width,height,mass,fixed\npivot,0,0,3,,,1,yes\nbar,100,0,,200,10,3\n[bonds]\na,b,kind\npivot,bar,hinge";
    let gyration = (200.0 * 200.0 + 10.0 * 10.0) / 12.0 + 100.0 * 100.0;
    let period = 4.0 * 1.854_074_677_301_372 * f64::sqrt(gyration / (500.0 * 100.0));
    let film = film(
        &format!("origin=center gravity=500 fps=64 time_scale={} frames=384", period / 2.0),
        bodies,
    );
    assert_at(position(film.last(), 1), [100.0, 0.0], 0.01);
    assert_near(film.frames[32].motion.angle[1], -90.0, 0.01);
    assert_near(
        film.frames[32].loads.force[0],
        3.0 * 500.0 * (1.0 + 2.0 * 100.0 * 100.0 / gyration),
        0.5,
    );
}

#[test]
fn a_motor_drives_a_cart_at_its_speed_or_with_its_torque() {
    let cart = |torque: &str| {
        let bodies = format!(
            "name,x,y,radius,width,height,mass\ncart,200,735,,120,20,20\nback,160,748,20,,,1\nfront,240,748,20,,,1\n\
             [bonds]\na,b,kind,motor,torque\ncart,back,hinge,-360,{torque}\ncart,front,hinge"
        );
        velocity(film(&format!("{ROUGH} friction=1 duration=1.5"), &bodies).last(), 0).x
    };
    assert_near(cart(""), 20.0 * TAU, 0.1);
    // A rolling disc resists like one and a half times its mass.
    assert_near(cart("9200"), 9200.0 / 20.0 / 23.0 * 1.5, 0.1);
}
