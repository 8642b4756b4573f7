//! Bodies that are made of particles, under each solver.

use flipbook_formats::Color;

use super::*;

const BLOCK: &str = "x,y,vx,width,height,mass,stiffness,strength,spin";

#[test]
fn each_opaque_pixel_becomes_a_particle_of_its_colour() {
    let sprite = "[sprite flag]\nred,blue,.\nlime,white,.\n.,.,black";
    let film = film(
        "frames=0 origin=bottom-left",
        &format!(
            "x,y,sprite,width,mass,stiffness,count,layout,spacing\n100,100,flag,12,10,9,2,line,40\n{sprite}"
        ),
    );
    let frame = film.last();
    assert_eq!((frame.bodies.len(), frame.bonds.len()), (2 * 5, 2 * 7));
    assert_eq!(frame.bodies[1].color, Color::rgb(0, 0, 255));
    assert_at(position(frame, 1), [80.0, 104.0], 1e-12);
    assert_at(position(frame, 9), [124.0, 96.0], 1e-12);
    assert_near(totals(frame).mass, 20.0, 1e-12);
}

#[test]
fn a_spinning_object_keeps_its_shape_and_angular_momentum() {
    for restitution in [1.0, 0.2] {
        for film in upright_and_turning(
            &format!("restitution={restitution} duration=1"),
            &format!("{BLOCK}\n100,100,,9,5,45,1e5,,90"),
        ) {
            // A quarter turn takes the top-left particle to the bottom left.
            assert_at(position(film.last(), 0), [98.0, 104.0], 0.02);
            assert!(film.drift(|totals| totals.angular_momentum) < 1e-6);
        }
    }
}

#[test]
fn a_column_is_squeezed_as_its_springs_say() {
    let bodies = "x,y,width,height,mass,stiffness,damping\n100,763,1,10,10,2e4,900";
    for film in upright_and_turning("gravity=100 restitution=0 duration=3", bodies) {
        assert_near(position(film.last(), 0).y, 758.5 + 45.0 * 100.0 / 2e4, 0.002);
    }
}

#[test]
fn an_object_holds_below_its_bearable_speed_and_breaks_well_above() {
    let rest = |speed: f64| format!("{BLOCK}\n92,50,{speed},12,12,144,1e6,5e4");
    let scene = scene("", &rest(0.0)).unwrap();
    let bearable =
        Simulation::new(&scene, InstructionSet::Best).unwrap().objects()[0].bearable_speed;
    for restitution in [1.0, 0.3] {
        let room = format!("width=100 height=100 frames=15 restitution={restitution}");
        for film in upright_and_turning(&room, &rest(0.8 * bearable)) {
            assert_eq!(film.events(EventKind::Break), []);
            assert!(
                totals(film.last()).px < 0.0
                    && totals(film.last()).energy() < 1.01 * totals(&film.frames[0]).energy()
            );
        }
        for film in upright_and_turning(&room, &rest(2.5 * bearable)) {
            assert_eq!(
                film.events(EventKind::Break).len(),
                film.frames[0].bonds.len() - film.last().bonds.len()
            );
            assert!(film.events(EventKind::Break).len() > 20);
        }
    }
}

#[test]
fn a_shot_object_keeps_mass_and_momentum_and_its_pieces_collide() {
    let bodies = format!("{BLOCK}\n100,100,,14,14,196,1e6,2e4\n80,101,900,3,3,40");
    for film in upright_and_turning("walls=open restitution=0.5 frames=20", &bodies) {
        assert!(film.drift(|totals| totals.px) + film.drift(|totals| totals.py) < 1e-7);
        assert!(
            film.frames.iter().all(|frame| totals(frame).energy() <= 40.0 * 900.0 * 900.0 / 2.0)
        );
        let is_between_pieces = |event: &Event| event.b < Some(196);
        assert!(film.events(EventKind::Bounce).iter().any(is_between_pieces));
        assert!(velocity(film.last(), 196).x < 700.0);
    }
}

#[test]
fn a_soft_object_does_not_fold_through_itself() {
    for film in upright_and_turning(
        "height=60 gravity=500 restitution=0.3 duration=2",
        &format!("{BLOCK}\n50,20,,10,10,100,2e4"),
    ) {
        let frame = film.last();
        for corner in (0..90).filter(|corner| corner % 10 < 9) {
            let [right, down] =
                [1, 10].map(|step| position(frame, corner + step) - position(frame, corner));
            assert!(right.perp_dot(down) > 0.4);
        }
    }
}

#[test]
fn friction_brakes_an_object_as_it_does_a_box() {
    let film = film(
        "gravity=500 friction=0.2 restitution=0 frames=30",
        &format!("{BLOCK}\n100,766,100,16,4,64,1e6"),
    );
    assert_near(totals(film.last()).px / 64.0, 100.0 - 0.2 * 500.0 * 0.5, 0.5);
}

#[test]
fn particles_are_absorbed_and_removed_like_other_bodies() {
    let bodies = "x,y,vx,width,height,radius,mass,stiffness,collide\n40,30,100,4,4,,16,1e4\n70,30,,,,9,84,,absorb\n5,70,-99,3,3,,9,1e4";
    for film in upright_and_turning("width=200 height=100 walls=remove duration=1", bodies) {
        assert_eq!(
            (film.events(EventKind::Absorb).len(), film.events(EventKind::Remove).len()),
            (16, 9)
        );
        assert_eq!((film.last().bodies.len(), film.last().bonds.len()), (1, 0));
        assert_at(velocity(film.last(), 0), [16.0, 0.0], 1e-9);
    }
}

#[test]
fn an_object_holds_well_below_its_breaks_at_and_breaks_well_above() {
    // The length of a pixel, the sides in pixels, the mass, the stiffness and the speed in pixels.
    let objects = [
        (1.0, [12.0, 12.0], 144.0, 1e6, 40.0),
        (1.0, [24.0, 6.0], 9.0, 1e5, 120.0),
        (1.0, [7.0, 16.0], 5000.0, 1e8, 25.0),
        (0.01, [10.0, 10.0], 2.0, 4e4, 150.0),
    ];
    for (pixel, [width, height], mass, stiffness, speed) in objects {
        for restitution in [1.0, 0.5, 0.0] {
            let room =
                format!("width=60 height=60 frames=4 scale={pixel} restitution={restitution}");
            let breaks = |share: f64| {
                let cells = [59.9 - width / 2.0, 30.0, share * speed, width, height, speed];
                let cells = cells.map(|pixels| (pixels * pixel).to_string()).join(",");
                let header = "x,y,vx,width,height,breaks_at,mass,stiffness";
                film(&room, &format!("{header}\n{cells},{mass},{stiffness}"))
                    .events(EventKind::Break)
                    .len()
            };
            let counts = [0.7, 2.0].map(breaks);
            assert!(counts[0] == 0 && counts[1] > 0, "{room} {width}: {counts:?}");
        }
    }
}

#[test]
fn an_object_too_soft_for_its_breaks_at_is_told_the_stiffness_that_it_needs() {
    let warning = |stiffness: &str| {
        let rest = format!("width,height,stiffness,breaks_at\n9,9,{stiffness},300");
        let scene = scene("restitution=0.3", &rest).unwrap();
        let object = Simulation::new(&scene, InstructionSet::Best).unwrap().objects()[0].clone();
        assert_eq!(object.bearable_speed, 300.0);
        object.warning.map(|warning| warning.to_string())
    };
    // The strain 1.8·v·√(m / 2k) is 0.3 at k = 1.62e6.
    assert!(warning("1e5").unwrap().contains("1.8e6"));
    assert_eq!(warning("1.8e6"), None);
}
