//! Applied forces, charges, fields, drag and buoyancy.

use std::f64::consts::{PI, TAU};

use super::*;

const OPEN: &str = "origin=center walls=open";
/// A body on a rod, far from the others, which keeps the scene from the adaptive integrator.
const HELD: &str =
    "\n[bodies]\nname,x,y,fixed,pulls\npin,0,5000,yes,no\nbob,0,4990,no,no\n[bonds]\na,b\npin,bob";

/// The scene alone and beside a joint, each with the error that its integrator is allowed.
fn both_ways(room: &str, rest: &str) -> [(Film, f64); 2] {
    let room = format!("{OPEN} {room}");
    [(film(&room, rest), 1e-9), (film(&room, &format!("{rest}{HELD}")), 1e-4)]
}

#[test]
fn a_driven_oscillator_beats() {
    for (film, error) in both_ways("duration=5", "x,y,mass,fx\n0,0,2,-50*x+60*sin(4*t)") {
        let amplitude = 30.0 / (25.0 - 16.0);
        for frame in &film.frames {
            let want =
                amplitude * (libm::sin(4.0 * frame.time) - 0.8 * libm::sin(5.0 * frame.time));
            assert_near(frame.motion.x[0], want, 10.0 * error);
        }
        assert!(film.drift(balance) < 500.0 * error);
    }
}

#[test]
fn a_force_that_is_switched_off_gives_its_impulse() {
    for end in [0.5, 0.7331, 0.74999] {
        for (film, error) in
            both_ways("duration=1", &format!("x,y,mass,fx\n0,0,2,if(t<{end};100;0)"))
        {
            assert_near(film.last().motion.vx[0], 50.0 * end, 1e-5 + 10.0 * error);
        }
    }
}

#[test]
fn a_force_against_the_sign_of_the_velocity_stops_a_body() {
    let film = film(&format!("{OPEN} duration=2"), "x,y,vx,mass,fx\n0,0,100,1,if(vx>0;-100;100)");
    assert_near(film.last().motion.x[0], 50.0, 1e-2);
}

#[test]
fn a_torque_winds_a_torsion_pendulum() {
    for origin in ["center", "top-left"] {
        let film = film(
            &format!("origin={origin} duration=2"),
            "x,y,radius,mass,angle,torque\n99,99,10,2,30,-10*angle",
        );
        let frequency = (10.0_f64.to_degrees() / 100.0).sqrt();
        assert_near(film.last().motion.angle[0], 30.0 * libm::cos(2.0 * frequency), 1e-3);
    }
}

#[test]
fn a_torque_rolls_a_wheel_along_the_floor() {
    let film = film(
        "origin=bottom-left gravity=500 friction=1 duration=1",
        "x,y,radius,mass,torque\n100,10,10,2,-3000",
    );
    assert_near(film.last().motion.vx[0], 3000.0 / (1.5 * 2.0 * 10.0), 1e-6);
    assert_near(totals(film.last()).work.unwrap(), totals(film.last()).kinetic, 1e-5);
}

#[test]
fn a_formula_reads_another_body() {
    let rows = "name,x,y,vx,mass,collide,fx\nlead,0,50,10,1,pass\ntail,0,0,0,1,pass,4*(lead.x-x)";
    for (film, error) in both_ways("duration=3", rows) {
        assert_near(film.last().motion.x[1], 30.0 - 5.0 * libm::sin(6.0), 10.0 * error);
    }
}

#[test]
fn a_formula_that_stops_being_finite_names_its_cell() {
    for rest in ["", HELD] {
        let error = try_film(OPEN, &format!("x,y,fx\n0,0,sqrt(1.01-t){rest}")).err().unwrap();
        assert!(error.contains("sqrt(1.01-t)") && error.contains("1.01"), "{error}");
    }
}

#[test]
fn a_changed_variable_changes_a_force() {
    let rest = "x,y,mass,fx\n0,0,1,push\n[variables]\nname,value\npush,10\n[changes]\ntime,body,setting,value\n0.5,,push,-4";
    let film = film(&format!("{OPEN} duration=1"), rest);
    assert_near(film.last().motion.vx[0], 3.0, 1e-9);
    assert_eq!(film.last().variables, [-4.0]);
}

#[test]
fn a_charge_circles_clockwise_at_a_constant_speed() {
    for (film, error) in
        both_ways("magnetic_field=2 duration=3", "x,y,vx,mass,charge\n0,0,100,2,1.5")
    {
        let (radius, turn) = (100.0 / 1.5, 4.5);
        assert_at(
            position(film.last(), 0),
            [radius * libm::sin(turn), radius * (libm::cos(turn) - 1.0)],
            10.0 * error,
        );
        assert_near(velocity(film.last(), 0).length(), 100.0, 1e-9);
    }
    let on_screen = film("magnetic_field=2 frames=1", "x,y,vx,mass,charge\n99,99,100,2,1.5");
    assert!(on_screen.last().motion.vy[0] > 0.0);
}

#[test]
fn a_gas_of_charges_keeps_its_energy_in_a_magnetic_field() {
    let film = film(
        "magnetic_field=3 coulomb=0 duration=1",
        "radius,speed,mass,charge,count\n4,200,1,-1..1,1500",
    );
    assert!(totals(film.last()).collisions > 1000);
    assert!(film.drift(|all| all.kinetic) < 1e-10 * totals(film.last()).kinetic);
}

#[test]
fn a_nucleus_scatters_by_rutherfords_angle() {
    let rows = "x,y,vx,radius,mass,charge,fixed\n0,0,,1,1,2,yes\n-1e6,20,100,1,3,1";
    let film = film(&format!("{OPEN} coulomb=1e5 time_scale=2e4 duration=1"), rows);
    let after = velocity(film.last(), 1);
    assert_near(libm::atan2(after.y, after.x), 2.0 * libm::atan(2e5 / (3.0 * 1e4 * 20.0)), 1e-5);
    assert!(film.drift(|all| all.energy()) < 1e-9 * totals(film.last()).kinetic);
}

#[test]
fn charges_of_a_coulomb_in_a_room_of_pixels_get_advice() {
    let warnings = |room: &str| {
        film(&format!("frames=1 {room}"), "x,y,mass,charge\n100,100,1,1\n900,600,1,1").warnings
    };
    assert!(warnings("").contains("`coulomb`") && warnings("coulomb=1e5").is_empty());
}

#[test]
fn every_engine_sums_charges_of_both_signs() {
    for law in ["inverse-square", "inverse"] {
        let [exact, direct, tree] = ["naive", "simd", "tree"].map(|engine| {
            let room = format!("coulomb=1e3 softening=2 collide=pass frames=0 record_forces=yes force_law={law} engine={engine}");
            film(&room, "radius,mass,charge,count,pulls\n1,1,-2..2,3000,yes\n1,1,-1..1,100,no").frames.remove(0)
        });
        for (frame, allowed) in [(direct, 1e-12), (tree, 0.003)] {
            let pairs = frame.forces.iter().flatten().zip(exact.forces.iter().flatten());
            let errors = pairs.map(|(got, want)| {
                let want = DVec2::new(want.fx, want.fy);
                DVec2::new(got.fx, got.fy).distance_squared(want) / want.length_squared()
            });
            let error = (errors.sum::<f64>() / 3100.0).sqrt();
            assert!(error < allowed, "{law}: {error}");
            let energy = totals(&exact).potential;
            assert_near(totals(&frame).potential, energy, 20.0 * allowed * energy.abs() + 1e-6);
        }
    }
}

#[test]
fn merging_and_shattering_keep_the_charge() {
    let room = format!("{OPEN} coulomb=0 electric_field_y=10 duration=1");
    for outcome in ["merge", "shatter"] {
        let rows = format!(
            "x,y,vx,radius,mass,charge,collide\n-20,0,100,8,1,1,{outcome}\n20,0,-100,8,3,3,{outcome}"
        );
        let film = film(&room, &rows);
        assert_ne!(film.last().bodies.len(), 2);
        assert_near(totals(film.last()).py, 40.0, 1e-9);
        assert!(film.drift(balance) < 1e-6);
    }
}

#[test]
fn each_body_has_its_own_drag() {
    let rows = "x,y,vx,mass,drag,quadratic_drag\n0,0,,2,,0.02\n50,0,90,2,3,0\n-50,0,,2,0,0";
    for (film, error) in both_ways("gravity=9.81 duration=6 quadratic_drag=1", rows) {
        let terminal = (2.0 * 9.81 / 0.02_f64).sqrt();
        assert_near(film.last().motion.vy[0], -terminal * libm::tanh(9.81 * 6.0 / terminal), error);
        assert_near(film.last().motion.x[1], 50.0 + 30.0 * (1.0 - libm::exp(-18.0)), error);
        assert_near(film.last().motion.vy[2], -58.86, 1e-9);
        assert!(film.drift(balance) < 1e3 * error);
    }
}

#[test]
fn drag_brings_a_sliding_block_to_its_terminal_speed() {
    let film = film(
        "origin=bottom-left gravity=500 friction=0.2 duration=4",
        "x,y,width,height,mass,fx,drag\n30,5,40,10,2,500,5",
    );
    assert_near(film.last().motion.vx[0], (500.0 - 0.2 * 1000.0) / (2.0 * 5.0), 1e-5);
    assert!(film.drift(balance) < 1e-5 * totals(film.last()).work.unwrap());
}

#[test]
fn a_block_slips_at_its_static_friction_and_then_slides() {
    let room = "origin=bottom-left gravity=500 friction=0.2 static_friction=0.6 duration=2";
    let film = film(room, "x,y,width,height,mass,fx\n30,5,40,10,2,500*t");
    assert_near(film.frames[71].motion.x[0], 30.0, 1e-6);
    assert_near(film.last().motion.vx[0], 125.0 * (4.0 - 1.44) - 100.0 * 0.8, 0.3);
}

#[test]
fn a_block_on_a_spring_sticks_at_the_first_turn_within_its_static_friction() {
    let room = "origin=bottom-left gravity=500 friction=0.1 static_friction=0.5 duration=2";
    let film = film(room, "x,y,width,height,mass,fx\n505,2,40,4,1,-25*(x-490)");
    // Each half swing is shorter by twice μ·m·g / k = 2, and it stays once it is within 10.
    assert_near(film.last().motion.x[0], 490.0 + 7.0, 1e-3);
}

#[test]
fn static_friction_holds_a_large_pile_on_a_tilted_floor() {
    let drift = |friction: &str| {
        let room = format!(
            "origin=bottom-left width=4000 gravity=500 gravity_x=150 restitution=0 duration=1 {friction}"
        );
        let film = film(
            &room,
            "x,y,width,height,count,layout,columns,spacing\n1000,10,10,10,200,grid,100,10",
        );
        totals(film.last()).px / totals(film.last()).mass
    };
    assert_near(drift("friction=0.1"), 100.0, 2.0);
    assert_near(drift("friction=0.1 static_friction=0.9"), 0.0, 0.5);
}

#[test]
fn inertia_decides_a_rolling_race() {
    for (inertia, factor) in
        [("hoop", 1.0), ("shell", 2.0 / 3.0), ("disc", 0.5), ("sphere", 0.4), ("50", 0.25)]
    {
        let room = "origin=bottom-left gravity=500 gravity_x=100 friction=1 duration=1";
        let film = film(room, &format!("x,y,radius,mass,inertia\n50,10,10,2,{inertia}"));
        assert_near(film.last().motion.vx[0], 100.0 / (1.0 + factor), 1e-9);
        assert_near(film.last().inertias[0].moment, 200.0 * factor, 1e-9);
    }
}

const POOL: &str = "origin=bottom-left scale=0.005 gravity=9.81";

#[test]
fn a_block_bobs_with_the_period_of_its_draught() {
    let rows = "x,y,width,height,density,fluid,fixed\n2,0.5,4,1,,1000,yes\n2,1,1,0.2,600";
    let film = film(&format!("{POOL} duration=3"), rows);
    for frame in &film.frames {
        assert_near(
            frame.motion.y[1],
            0.98 + 0.02 * libm::cos((9.81 / 0.12_f64).sqrt() * frame.time),
            1e-5,
        );
    }
}

#[test]
fn a_tilted_plank_rights_itself_and_a_stone_sinks() {
    let rows = "x,y,width,height,radius,angle,density,fluid,drag,fixed\n2,1,4,2,,,,1000,6,yes\n1,2.1,1,0.2,,40,500\n3,1.9,,,0.05,,1100";
    let film = film(&format!("{POOL} duration=8"), rows);
    assert_near(film.last().motion.angle[1], 0.0, 0.01);
    assert_near(film.last().motion.y[1], 2.0, 1e-4);
    assert_near(film.last().motion.vy[2], -9.81 * (100.0 / 1100.0) / 6.0, 1e-5);
    assert!(film.drift(balance) < 1e-4 * totals(film.last()).heat.unwrap());
}

#[test]
fn a_ball_of_half_the_density_floats_at_its_centre() {
    let rows =
        "x,y,width,height,radius,mass,fluid,drag,fixed\n2,0.5,4,1,,,1000,8,yes\n2,1.5,,,0.1,";
    let film = film(&format!("{POOL} duration=8"), &format!("{rows}{}", 500.0 * PI * 0.01));
    assert_near(film.last().motion.y[1], 1.0, 1e-5);
}

#[test]
fn an_object_of_the_fluids_density_hovers() {
    let rows =
        "x,y,width,height,density,fluid,stiffness,fixed\n0,0,100,100,,2,,yes\n0,0,4,4,2,,1e4";
    assert_near(
        totals(film(&format!("{OPEN} gravity=500 duration=0.1"), rows).last()).py,
        0.0,
        1e-6,
    );
}

#[test]
fn a_fast_charge_gains_the_voltage_of_a_narrow_gap() {
    let film = film(
        &format!("{OPEN} electric_field_x=(abs(x-333)<1)*1e6 duration=0.2"),
        "x,y,vx,mass,charge\n0,0,4000,1,1",
    );
    assert_near(totals(film.last()).kinetic, 8e6 + 2e6, 1.0);
}

#[test]
fn an_applied_force_is_shared_by_the_particles_of_an_object() {
    let film = film(
        &format!("{OPEN} duration=0.25"),
        "x,y,width,height,mass,stiffness,fx\n0,0,4,4,16,1e4,mass*sin(2*pi*t)",
    );
    assert_near(totals(film.last()).px, 16.0 / TAU, 1e-4);
}
