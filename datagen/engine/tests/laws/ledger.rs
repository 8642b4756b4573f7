//! `energy + heat − work` is constant, in seeded scenes that mix shapes, friction, joints and outcomes.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::*;

fn balance(totals: &Totals) -> f64 {
    totals.energy() + totals.heat.unwrap() - totals.work.unwrap()
}

/// The room's settings and the rest of a scene.
fn mixed_scene(seed: u64) -> (String, String) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut pick = |choices: &[&'static str]| choices[rng.next_u32() as usize % choices.len()];
    let room = [
        pick(&["walls=bounce", "room_shape=circle", "walls=open", "walls=wrap"]),
        pick(&["gravity=0", "gravity=500"]),
        pick(&["restitution=1", "restitution=1", "restitution=0.5", "restitution=0"]),
        pick(&["friction=0", "friction=0.5"]),
        pick(&["drag=0", "drag=0", "drag=0.5"]),
        pick(&["collide=bounce", "collide=bounce", "collide=bounce", "collide=merge"]),
    ];
    let bond = pick(&["rod", "rope", "hinge", "spring,2000"]);
    let rest = format!(
        "name,x,y,radius,width,height,points,count,layout,spacing,speed,angle,spin\n\
         link,160,60,,12,6,,3,line,16\n\
         ball,,,3..9,,,,6,,,0..300\n\
         box,,,,6..25,6..25,,4,,,0..300,0..360,-200..200\n\
         dart,,,,,,0 0 20 0 20 20 10 5 0 20,2,,,0..300,0..360,-200..200\n\
         [bonds]\na,kind,stiffness\nlink,{bond}"
    );
    (format!("width=320 height=240 frames=60 seed={seed} {}", room.join(" ")), rest)
}

fn examine(room: &str, rest: &str) -> Result<(), String> {
    let film = try_film(room, rest)?;
    let has = |settings: &[&str]| {
        settings.iter().all(|setting| room.split(' ').any(|own| own == *setting))
    };
    let peak = film.frames.iter().map(|frame| totals(frame).kinetic).fold(0.0, f64::max);
    let momentum = (2.0 * totals(&film.frames[0]).mass * peak).sqrt();
    let is_lossless = has(&["restitution=1", "friction=0", "drag=0", "collide=bounce"]);
    let is_isolated = has(&["walls=open", "gravity=0", "drag=0", "collide=bounce"]);
    let heat = |frame: &Frame| totals(frame).heat.unwrap();
    let checks = [
        ("the balance", film.drift(balance) <= 0.005 * peak),
        ("a warning", film.warnings.is_empty()),
        ("falling heat", film.frames.is_sorted_by_key(heat)),
        ("heat with no loss", !is_lossless || heat(film.last()) == 0.0),
        (
            "momentum",
            !is_isolated || film.drift(|all| all.px) + film.drift(|all| all.py) <= 1e-9 * momentum,
        ),
        (
            "angular momentum",
            !is_isolated || film.drift(|all| all.angular_momentum) <= 1e-4 * 320.0 * momentum,
        ),
    ];
    checks
        .iter()
        .find(|(_, holds)| !holds)
        .map_or(Ok(()), |(name, _)| Err(format!("{name} {}", film.warnings)))
}

#[test]
fn mixed_scenes_keep_their_balance() {
    let failure = |seed: u64| {
        let (room, rest) = mixed_scene(seed);
        Some(format!("{}: {room} {}", examine(&room, &rest).err()?, rest.rsplit('\n').next()?))
    };
    let failures: Vec<String> = seeds().filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_box_that_slides_to_a_stop_turns_its_energy_into_heat() {
    let film = film(
        "height=100 gravity=500 friction=0.5 duration=1",
        "x,y,vx,width,height,mass\n50,95,200,40,10,3",
    );
    assert_near(totals(film.last()).heat.unwrap(), 3.0 * 200.0 * 200.0 / 2.0, 1.0);
    assert_near(position(film.last(), 0).x, 50.0 + 200.0 * 200.0 / (2.0 * 0.5 * 500.0), 1e-3);
}

#[test]
fn a_change_of_speed_is_work() {
    let film = film(
        "walls=open frames=6",
        "x,y,vx,mass\n50,50,10,2\n[changes]\ntime,body,setting,value\n0.05,0,vx,30",
    );
    assert_near(totals(film.last()).work.unwrap(), 30.0 * 30.0 - 10.0 * 10.0, 1e-9);
}
