//! Fixed bodies that move as they are told.

use super::*;

const OPEN: &str = "origin=center walls=open";

#[test]
fn a_fixed_body_follows_its_formulas() {
    let film = film(
        &format!("{OPEN} duration=2"),
        "x,y,width,height,fixed,vx,vy,spin\n0,0,9,4,yes,60*cos(3*t),-5,90*t",
    );
    assert_at(position(film.last(), 0), [20.0 * libm::sin(6.0), -10.0], 1e-4);
    assert_near(film.last().motion.angle[0], 180.0, 1e-6);
}

#[test]
fn a_ball_leaves_a_moving_wall_at_twice_its_speed() {
    for friction in [0.0, 0.5] {
        let rows = "x,y,vx,radius,width,height,mass,fixed\n-100,0,40,,20,200,,yes\n0,0,0,10,,,3";
        let film = film(&format!("{OPEN} duration=4 friction={friction}"), rows);
        assert_near(film.last().motion.vx[1], 80.0, 1e-9);
        assert_near(totals(film.last()).work.unwrap(), 9600.0, 1e-6);
    }
}

#[test]
fn a_paddle_hits_with_the_speed_of_its_face() {
    let rows = "x,y,spin,radius,width,height,mass,fixed\n0,0,90,,200,1e-3,,yes\n0,50,,5,,,2";
    let film = film(&format!("{OPEN} duration=1.2"), rows);
    let lever = (2500.0 - 25.0_f64).sqrt();
    assert_near(velocity(film.last(), 1).length(), 2.0 * 90.0_f64.to_radians() * lever, 1e-2);
    assert!(film.drift(balance) < 1e-6);
}

#[test]
fn a_slow_piston_heats_a_gas_adiabatically() {
    let rows = "x,y,vx,width,height,radius,speed,count,fixed\n10,150,10,20,400,,,,yes\n25..595,5..295,,,,0.3,600,1500";
    let film = film("width=600 height=300 duration=29", rows);
    // In two dimensions energy times area stays the same.
    let ratio = totals(film.last()).kinetic / totals(&film.frames[0]).kinetic;
    assert_near(ratio, 2.0, 0.08);
    assert!(film.drift(balance) < 1e-9 * totals(film.last()).kinetic);
}

#[test]
fn a_belt_brings_a_box_to_its_speed_and_makes_as_much_heat_as_motion() {
    let rows = "x,y,vx,width,height,mass,fixed\n0,-5,100,2000,10,,yes\n0,5,,20,10,2";
    let film = film(&format!("{OPEN} gravity=500 friction=0.4 duration=1"), rows);
    assert_near(film.frames[15].motion.vx[1], 50.0, 1e-6);
    assert_near(film.last().motion.vx[1], 100.0, 1e-9);
    assert_near(totals(film.last()).heat.unwrap(), 1e4, 1.0);
    assert_near(totals(film.last()).work.unwrap(), 2e4, 1.0);
}

#[test]
fn a_box_rides_a_shaking_table_until_that_falls_faster_than_gravity() {
    let gap = |amplitude: f64| {
        let rows = format!(
            "x,y,vy,width,height,mass,fixed\n0,-5,{amplitude}*sin(10*t),200,10,,yes\n0,5,,20,10,2"
        );
        let film = film(&format!("{OPEN} gravity=500 restitution=0 duration=1"), &rows);
        assert!(film.drift(balance) < 5.0);
        film.frames
            .iter()
            .map(|frame| frame.motion.y[1] - frame.motion.y[0] - 10.0)
            .fold(0.0, f64::max)
    };
    assert!(gap(49.0) < 1e-6 && gap(60.0) > 0.5);
}

#[test]
fn a_shaken_anchor_drives_a_spring() {
    let rows = "name,x,y,vx,mass,fixed\nhand,-200,0,40*cos(4*t),,yes\nbob,0,0,,2\n[bonds]\na,b,stiffness\nhand,bob,50";
    let film = film(&format!("{OPEN} duration=5"), rows);
    let amplitude = 10.0 * 25.0 / (25.0 - 16.0);
    assert_near(
        film.last().motion.x[1],
        amplitude * (libm::sin(20.0) - 0.8 * libm::sin(25.0)),
        0.01,
    );
    assert!(film.drift(balance) < 1.0);
}

#[test]
fn a_pendulum_in_a_car_that_speeds_up_hangs_back() {
    let rows = "name,x,y,vx,mass,fixed\ncar,0,0,375*t,,yes\nbob,-60,-80,,2\n[bonds]\na,b\ncar,bob";
    let film = film(&format!("{OPEN} gravity=500 duration=2"), rows);
    assert_at(position(film.last(), 1) - position(film.last(), 0), [-60.0, -80.0], 1e-3);
    assert_near(film.last().loads.force[0], 2.0 * 625.0, 0.01);
    assert_near(totals(film.last()).work.unwrap(), 750.0 * 750.0, 1.0);
}

#[test]
fn a_moving_star_does_the_work_that_its_planet_gains() {
    for pulls in ["yes", "no"] {
        let rows = format!(
            "x,y,vx,vy,radius,mass,fixed,pulls\n0,0,30,,5,1000,yes\n100,0,0,100,2,1,,{pulls}"
        );
        let film = film(&format!("{OPEN} attraction=1000 duration=4"), &rows);
        let work = film.drift(|all| all.work.unwrap());
        assert!(work > 1000.0 && film.drift(balance) < 1e-3 * work);
    }
}

#[test]
fn a_lift_raises_a_large_pile_by_work() {
    let rows = "x,y,vy,width,height,radius,count,layout,spacing,columns,fixed\n\
        100,10,if(t<1;0;20*(t-1)),300,20,,,,,,yes\n100,120,,,,4.9,400,hex,9.9,19";
    let film = film("origin=bottom-left width=200 gravity=500 restitution=0 duration=3", rows);
    let (before, after) = (totals(&film.frames[90]), totals(film.last()));
    assert_near(after.py / after.mass, 40.0, 0.5);
    let gain = after.energy() - before.energy();
    assert_near(after.work.unwrap() - before.work.unwrap(), gain, 0.02 * gain);
    assert!(film.last().motion.y[1..].iter().all(|&y| y > 64.0));
}

#[test]
fn a_change_starts_and_stops_a_fixed_body() {
    let rest = "name,x,y,fixed\nwall,0,0,yes\n[changes]\ntime,body,setting,value\n0.25,wall,vx,40\n0.5,wall,vx,80*t\n1,wall,fixed,yes";
    let film = film(&format!("{OPEN} duration=1.5"), rest);
    assert_near(film.last().motion.x[0], 10.0 + 30.0, 1e-9);
}
