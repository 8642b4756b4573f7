//! Attachment points, welds, sliders, limits, pulleys and sticking.

use std::f64::consts::TAU;

use super::*;

const OPEN: &str = "origin=center walls=open";

#[test]
fn two_ropes_share_a_beam_by_the_law_of_the_lever() {
    let rest = "name,x,y,width,height,mass,fixed\np,-60,100,,,,yes\nq,90,100,,,,yes\nbeam,0,0,200,5,4\n\
        [bonds]\na,b,kind,bx,by\np,beam,rope,-60,0\nq,beam,rope,90,0";
    let film = film(&format!("{OPEN} gravity=500 duration=0.5"), rest);
    for frame in [&film.frames[0], film.last()] {
        assert_near(frame.loads.force[0], 1200.0, 1e-3);
        assert_near(frame.loads.force[1], 800.0, 1e-3);
    }
}

#[test]
fn a_spring_at_the_end_of_a_hinged_bar_swings_it() {
    let rest = "name,x,y,width,height,mass,spin,fixed\nhook,50,500,,,,,yes\naxle,0,0,,,,,yes\nbar,0,0,100,1e-3,3,1\n\
        [bonds]\na,b,kind,stiffness,bx,by\naxle,bar,hinge\nhook,bar,spring,40,50,0";
    let film = film(&format!("{OPEN} duration=2"), rest);
    let frequency = (40.0 * 2500.0 / 2500.0_f64).sqrt();
    assert_near(film.last().motion.angle[2], libm::sin(2.0 * frequency) / frequency, 1e-4);
    assert!(film.drift(balance) < 1e-3 * totals(&film.frames[0]).kinetic);
}

#[test]
fn attached_bonds_keep_energy_and_angular_momentum() {
    for bond in ["rod,", "rope,", "spring,500", "rope,500"] {
        let rest = format!(
            "name,x,y,width,height,vy,spin,mass\na,-40,0,30,10,50,200,2\nb,40,0,10,30,-80,-90,3\n\
             [bonds]\na,b,kind,stiffness,ax,ay,bx,by\na,b,{bond},-25,5,35,15"
        );
        let film = film(&format!("{OPEN} duration=3"), &rest);
        let first = totals(&film.frames[0]);
        assert!(film.drift(balance) < 1e-3 * first.kinetic, "{bond}");
        assert!(
            film.drift(|all| all.angular_momentum) < 1e-5 * first.angular_momentum.abs(),
            "{bond}"
        );
    }
}

#[test]
fn two_welded_bodies_swing_as_one() {
    let rest = "name,x,y,radius,mass,vx,spin,fixed\npin,0,0,1,,,,yes\na,0,-50,10,2,0.5,0.01 rad/s\nb,0,-100,20,3,1,0.01 rad/s\n\
        [bonds]\na,b,kind,x,y\npin,a,hinge,0,0\na,b,weld";
    let film = film(&format!("{OPEN} gravity=500 duration=2"), rest);
    let inertia: f64 = 2.0 * (2500.0 + 50.0) + 3.0 * (1e4 + 200.0);
    let frequency = (500.0 * 400.0 / inertia).sqrt();
    assert_near(film.last().motion.x[2], libm::sin(2.0 * frequency) / frequency, 1e-4);
    assert_near(film.last().motion.angle[1], film.last().motion.angle[2], 1e-9);
}

#[test]
fn a_welded_cantilever_holds_until_its_strength() {
    let rest = |strength| {
        format!(
            "name,x,y,width,height,mass,fixed\nwall,0,0,10,50,,yes\nbeam,55,0,100,5,2\n[bonds]\na,b,kind,x,y,strength\nwall,beam,weld,5,0,{strength}"
        )
    };
    let [whole, broken] = [1010, 990]
        .map(|strength| film(&format!("{OPEN} gravity=500 duration=1"), &rest(strength)));
    assert_at(position(whole.last(), 1), [55.0, 0.0], 1e-9);
    assert_eq!(broken.events(EventKind::Break).len(), 1);
}

const WIRE: &str = "name,x,y,mass,fixed\nwire,100,100,1,yes\nbead,100,100,2\n[bonds]\na,b,kind,direction,min,max,motor,force\nwire,bead,slider,";

#[test]
fn a_bead_slides_down_a_wire_whichever_way_y_runs() {
    for (origin, up) in [("center", 1.0), ("top-left", -1.0)] {
        let film = film(
            &format!("origin={origin} walls=open gravity=100 duration=1"),
            &format!("{WIRE}30"),
        );
        assert_at(
            position(film.last(), 1),
            [100.0 - 12.5 * 3.0_f64.sqrt(), 100.0 - 12.5 * up],
            1e-9,
        );
        assert_near(film.last().loads.length[0], -25.0, 1e-9);
    }
}

#[test]
fn a_slider_bounces_off_its_limit_or_stays_there() {
    let [elastic, plastic] = [1, 0].map(|restitution| {
        film(
            &format!("{OPEN} gravity=100 duration=2 restitution={restitution}"),
            &format!("{WIRE}90,-50,10"),
        )
    });
    assert_near(elastic.last().motion.y[1], 100.0, 1e-3);
    assert_near(plastic.last().motion.y[1], 50.0, 1e-4);
    assert_near(totals(plastic.last()).heat.unwrap(), 2.0 * 100.0 * 50.0, 0.1);
}

#[test]
fn a_sliders_motor_lifts_with_at_most_its_force() {
    let film = film(&format!("{OPEN} gravity=100 duration=2"), &format!("{WIRE}90,,,50,300"));
    assert_near(film.frames[30].motion.vy[1], 25.0, 1e-6);
    assert_near(film.last().motion.vy[1], 50.0, 1e-9);
    assert_near(totals(film.last()).work.unwrap(), 200.0 * 75.0 + 2500.0, 2.0);
}

#[test]
fn a_bead_on_a_turning_rod_flies_outward_exponentially() {
    let rest = "name,x,y,spin,vy,mass,fixed\nrod,0,0,2 rad/s,,1,yes\nbead,10,0,2 rad/s,20,1\n[bonds]\na,b,kind\nrod,bead,slider";
    let film = film(&format!("{OPEN} duration=1"), rest);
    assert_near(position(film.last(), 1).length(), 10.0 * libm::cosh(2.0), 1e-3);
    assert!(film.drift(balance) < 1e-4 * totals(film.last()).kinetic);
}

#[test]
fn a_motor_follows_its_formula() {
    let rest = "name,x,y,radius,mass,fixed\naxle,99,99,1,,yes\nwheel,99,99,20,2\n[bonds]\na,b,kind,motor\naxle,wheel,hinge,90*sin(2*pi*t)";
    let film = film("duration=1.25", rest);
    assert_near(film.last().motion.angle[1], 90.0 / TAU, 1e-3);
    assert_near(film.last().motion.spin[1], 90.0, 1e-6);
    assert!(film.drift(balance) < 1e-4 * totals(film.last()).kinetic);
}

#[test]
fn a_trapdoor_comes_to_rest_at_its_limit() {
    for origin in ["center", "top-left"] {
        let rest = "name,x,y,width,height,mass,fixed\npin,0,0,,,,yes\ndoor,50,0,100,4,2\n[bonds]\na,b,kind,min,max\npin,door,hinge,-30,5";
        let film = film(
            &format!("origin={origin} walls=open gravity=500 restitution=0.5 duration=4"),
            rest,
        );
        assert_near(film.last().motion.angle[1], -30.0, 1e-3);
        assert!(film.frames.iter().all(|frame| frame.motion.angle[1] > -30.001));
        assert_near(totals(film.last()).heat.unwrap(), 2.0 * 500.0 * 25.0, 5.0);
    }
}

#[test]
fn atwoods_machine_counts_the_inertia_of_its_wheel() {
    for (wheel, hinge, inertia) in [(",yes", "", 0.0), ("4,no", "axle,wheel,hinge", 2.0)] {
        let rest = format!(
            "name,x,y,radius,mass,fixed\nwheel,0,300,20,{wheel}\naxle,0,300,1,,yes\na,-20,0,5,3\nb,20,-30,5,2\n\
             [bonds]\na,b,kind,over\na,b,rope,wheel\n{hinge}"
        );
        let film = film(&format!("{OPEN} gravity=500 duration=2 collide=pass"), &rest);
        let acceleration = 500.0 / (5.0 + inertia);
        assert_near(film.last().motion.vy[2], -2.0 * acceleration, 1e-6);
        assert_near(film.last().loads.force[0], 3.0 * (500.0 - acceleration), 1e-4);
        assert_near(film.last().loads.length[0], 630.0 + 10.0 * TAU, 1e-6);
    }
}

#[test]
fn a_movable_pulley_halves_the_force() {
    let rest = "name,x,y,radius,mass,fixed\nhook,-10,300,1,,yes\nblock,0,0,10,8\ntop,20,300,10,,yes\nhand,30,100,5,5\n\
        [bonds]\na,b,kind,over\nhook,hand,rope,block top";
    let film = film(&format!("{OPEN} gravity=500 duration=1"), rest);
    // The block rises half as fast as the hand falls, and rolls up the rope that hangs from the hook.
    let acceleration = 500.0 * (5.0 - 4.0) / (5.0 + 1.5 * 8.0 / 4.0);
    assert_near(film.last().motion.vy[3], -acceleration, 1e-6);
    assert_near(film.last().motion.vy[1], acceleration / 2.0, 1e-6);
}

#[test]
fn a_mass_that_swings_round_a_pulley_keeps_the_energy() {
    let rest = "name,x,y,vx,radius,mass,fixed\nleft,-100,0,,8,,yes\nright,100,0,,8,,yes\nheavy,-108,-300,,5,3\nlight,108,-100,300,2,1\n\
        [bonds]\na,b,kind,over\nheavy,light,rope,left right";
    let film = film(&format!("{OPEN} gravity=500 duration=3 collide=pass"), rest);
    assert!(film.drift(balance) < 2e-3 * 45_000.0);
    assert!(film.drift(|all| all.kinetic) > 1e4 && film.warnings.is_empty());
}

#[test]
fn a_rope_over_a_wheel_breaks_as_a_whole() {
    let rest = "name,x,y,radius,mass,fixed\nwheel,0,300,20,4\naxle,0,300,1,,yes\na,-20,0,5,3\nb,20,-30,5,2\n\
        [bonds]\na,b,kind,over,strength\na,b,rope,wheel,1200\naxle,wheel,hinge";
    let film = film(&format!("{OPEN} gravity=500 duration=0.5"), rest);
    assert_eq!((film.events(EventKind::Break).len(), film.last().bonds.len()), (1, 1));
    assert_near(film.last().motion.vy[3] - film.frames[29].motion.vy[3], -500.0 / 60.0, 1e-9);
}

#[test]
fn putty_sticks_to_a_rod_with_their_angular_momentum() {
    let rows = "x,y,width,height,radius,mass,vx\n0,0,4,200,,1\n-100,90,,,4,0.5,600";
    let film = film(&format!("{OPEN} collide=stick duration=0.5"), rows);
    let inertia: f64 = (16.0 + 40_000.0) / 12.0 + 0.5 * 8.0 + (36.0 + 8100.0) / 3.0;
    assert_near(film.last().motion.spin[0], (-600.0 * 90.0 / 3.0 / inertia).to_degrees(), 1e-3);
    assert_eq!(film.last().bonds.len(), 1);
    assert!(film.drift(balance) < 1e-5 * 90_000.0);
}

#[test]
fn putty_that_falls_on_a_resting_block_does_not_make_it_bounce() {
    let film = film(
        "origin=bottom-left gravity=500 collide=stick duration=1",
        "x,y,width,height,radius,mass\n50,5,40,10,,1\n50,100,,,5,3",
    );
    assert!(film.frames.iter().all(|frame| (frame.motion.y[0] - 5.0).abs() < 1e-6));
    assert_near(totals(film.last()).heat.unwrap(), 3.0 * 500.0 * 85.0, 1e-3);
}

#[test]
fn only_bodies_that_both_stick_are_welded() {
    let bonds = |room: &str, other: &str| {
        let rows = format!("x,y,vx,radius,collide,fixed\n0,0,100,5,stick\n30,0,,5,{other}");
        film(&format!("{OPEN} duration=0.5 {room}"), &rows).last().bonds.len()
    };
    assert_eq!([bonds("", ""), bonds("collide=stick", ",yes")], [0; 2]);
    assert_eq!([bonds("collide=stick", ""), bonds("", "stick,yes")], [1; 2]);
}

#[test]
fn a_sticky_gas_clots_and_keeps_its_momentum() {
    let film = film(
        "width=300 height=300 walls=wrap collide=stick duration=2",
        "radius,speed,count\n4,100,150",
    );
    let first = totals(&film.frames[0]);
    assert!(film.last().bonds.len() > 100);
    assert!(
        film.drift(|all| all.px) < 1e-6 * first.mass && film.drift(balance) < 1e-3 * first.kinetic
    );
}
