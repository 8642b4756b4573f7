//! The forces that a frame lists.

use flipbook_formats::animation::ForceKind::{self, *};

use super::*;

/// The sum of one kind of force on a body.
fn sum(frame: &Frame, id: u32, kind: ForceKind) -> DVec2 {
    let forces = frame.forces.iter().flatten().filter(|force| force.id == id && force.kind == kind);
    forces.map(|force| DVec2::new(force.fx, force.fy)).sum()
}

#[test]
fn a_block_that_is_pulled_harder_and_harder_feels_as_much_friction_until_it_slips() {
    let room = "origin=bottom-left gravity=500 friction=0.2 static_friction=0.6 duration=2";
    let film = film(room, "x,y,width,height,mass,fx\n30,5,40,10,2,500*t");
    for frame in film.frames.iter().filter(|frame| frame.index != 72) {
        let friction = if frame.time < 1.2 { 500.0 * frame.time } else { 200.0 };
        assert_at(sum(frame, 0, Friction), [-friction, 0.0], 1e-3);
        assert_at(sum(frame, 0, Normal), [0.0, 1000.0], 1e-3);
        assert_at(
            sum(frame, 0, Weight) + sum(frame, 0, Applied),
            [500.0 * frame.time, -1000.0],
            1e-9,
        );
    }
}

#[test]
fn a_pendulums_rod_pulls_with_its_weight_and_its_swing() {
    let rest = "name,x,y,mass,fixed\npin,0,0,,yes\nbob,100,0,2\n[bonds]\na,b\npin,bob";
    for frame in &film("origin=center gravity=500 duration=2", rest).frames {
        let place = position(frame, 1) / 100.0;
        assert_at(sum(frame, 1, Bond), place * (3.0 * 1000.0 * place.y), 0.5);
    }
}

#[test]
fn a_stack_shows_each_action_with_its_reaction() {
    let film = film(
        "origin=bottom-left gravity=500 frames=3",
        "x,y,width,height,mass\n50,5,40,10,2\n55,15,20,10,3",
    );
    for frame in &film.frames {
        let from = |id: u32, other: Option<u32>| {
            let forces = frame
                .forces
                .iter()
                .flatten()
                .filter(|force| (force.id, force.other, force.kind) == (id, other, Normal));
            forces.map(|force| force.fy).sum::<f64>()
        };
        assert_near(from(1, Some(0)), 1500.0, 1e-4);
        assert_near(from(0, Some(1)), -1500.0, 1e-4);
        assert_near(from(0, None), 2500.0, 1e-4);
        let torque: f64 = frame
            .forces
            .iter()
            .flatten()
            .filter(|force| force.id == 0)
            .map(|force| force.torque)
            .sum();
        assert_near(torque, 0.0, 1e-3);
    }
}

#[test]
fn a_scale_in_a_lift_shows_the_acceleration() {
    let rows = "x,y,vy,width,height,mass,fixed\n0,-5,30*sin(10*t),200,10,,yes\n0,5,,20,10,2";
    for frame in &film("origin=center gravity=500 duration=1", rows).frames {
        assert_at(
            sum(frame, 1, Normal),
            [0.0, 1000.0 + 600.0 * libm::cos(10.0 * frame.time)],
            0.05,
        );
    }
}

#[test]
fn a_wall_bears_the_magnetic_force_that_presses_a_charge_on_it() {
    let film = film(
        "origin=bottom-left magnetic_field=2 restitution=0 duration=1",
        "x,y,vx,radius,mass,charge\n100,6,300,5,2,1.5",
    );
    let speed = film.last().motion.vx[0];
    assert_at(sum(film.last(), 0, Normal), [0.0, 3.0 * speed], 1e-3);
    assert_near(speed, film.frames[10].motion.vx[0], 1e-4);
}

#[test]
fn the_floor_bears_a_large_pile() {
    let film = film(
        "origin=bottom-left width=100 gravity=500 restitution=0 friction=0.3 duration=4",
        "radius,mass,count\n5,1,190",
    );
    let held: DVec2 =
        (0..190).map(|id| sum(film.last(), id, Normal) + sum(film.last(), id, Friction)).sum();
    assert_at(held, [0.0, 190.0 * 500.0], 0.02 * 190.0 * 500.0);
}

#[test]
fn forces_are_stored_for_few_bodies_or_when_asked() {
    let stores = |room: &str, count: u32| {
        film(&format!("frames=0 {room}"), &format!("count\n{count}")).last().forces.is_some()
    };
    assert_eq!(
        [
            stores("", 200),
            stores("", 201),
            stores("record_forces=yes", 201),
            stores("record_forces=no", 1)
        ],
        [true, false, true, false]
    );
}

#[test]
fn a_gas_presses_on_a_wall_with_its_energy_per_area() {
    let rest = "name,x,y,width,height,radius,speed,count,fixed\nwall,10,150,20,300,,,,yes\ngas,25..615,5..295,,,0.2,600,1500\n[text]\ntext\n{wall.pressure}";
    let film = film("width=620 height=300 duration=8", rest);
    let impulse: f64 = film.frames.iter().map(|frame| frame.contact_impulses[0].impulse).sum();
    let pressure = totals(film.last()).kinetic / (600.0 * 300.0);
    assert_near(impulse / 8.0 / 300.0, pressure, 0.04 * pressure);
}

#[test]
fn a_weight_at_rest_presses_on_its_table() {
    let rest = "name,x,y,width,height,mass,fixed\ntable,0,-5,200,10,,yes\nbox,0,5,20,10,2\n[text]\ntext\n{table.pressure}";
    let film = film("origin=center gravity=500 frames=5", rest);
    assert_near(film.last().contact_impulses[0].impulse, 1000.0 / 60.0, 1e-9);
}
