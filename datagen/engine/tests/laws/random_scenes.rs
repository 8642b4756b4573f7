//! Seeded scenes that mix the features, held to what every scene must keep.

use super::*;

const ROOM: DVec2 = DVec2::new(320.0, 240.0);

/// Discs and rectangles of many sizes, around some fixed ones if `with_fixed`.
fn crowd(seed: u64, with_fixed: bool) -> String {
    let speed = [30, 300, 3000][seed as usize % 3];
    let fixed = if with_fixed { 4 } else { 0 };
    format!(
        "radius,width,height,speed,mass,count,fixed\n\
         ,1..90,1..20,,,{fixed},yes\n3..20,,,,,{fixed},yes\n25,,,9,200\n\
         0.05..7,,,0..{speed},0.5..20,50\n,0.1..16,2..16,0..{speed},0.5..20,25"
    )
}

/// The checks of overlap take boxes to be upright.
fn room(seed: u64, more: &str) -> String {
    format!("width={} height={} seed={seed} frames=90 turns=no {more}", ROOM.x, ROOM.y)
}

fn assert_inside(frame: &Frame, slack: f64) {
    for (index, body) in frame.bodies.iter().enumerate() {
        let reach =
            (position(frame, index) - ROOM / 2.0).abs() + DVec2::from(body.shape.size()) / 2.0;
        assert!(
            reach.cmple(ROOM / 2.0 + slack).all(),
            "{body:?} is outside in frame {}",
            frame.index
        );
    }
}

#[test]
fn elastic_crowds_keep_their_energy_and_never_overlap_or_escape() {
    for seed in 0..12 {
        let film = film(&room(seed, &format!("gravity={}", seed % 2 * 400)), &crowd(seed, true));
        let scale = totals(&film.frames[0]).kinetic + totals(&film.frames[0]).potential.abs();
        assert!(film.drift(Totals::energy) < 1e-11 * scale, "seed {seed}");
        for frame in &film.frames {
            assert!(worst_overlap(frame, None) < 1e-8, "seed {seed}, frame {}", frame.index);
            assert_inside(frame, 1e-8);
        }
    }
}

#[test]
fn crowds_without_walls_keep_their_momentum_at_any_restitution() {
    for seed in 0..12 {
        let restitution = [1.0, 0.8, 0.3, 0.0][seed as usize % 4];
        let film = film(
            &room(seed, &format!("walls=wrap restitution={restitution}")),
            &crowd(seed, false),
        );
        let first = totals(&film.frames[0]);
        let scale = (2.0 * first.mass * first.kinetic).sqrt();
        assert!(
            film.drift(|totals| totals.px) + film.drift(|totals| totals.py) < 1e-12 * scale,
            "seed {seed}"
        );
        for frame in &film.frames {
            assert!(totals(frame).kinetic <= first.kinetic * (1.0 + 1e-12), "seed {seed}");
            assert!(worst_overlap(frame, Some(ROOM)) < 0.3, "seed {seed}, frame {}", frame.index);
        }
    }
}

#[test]
fn every_outcome_keeps_mass_and_momentum_under_attraction() {
    for seed in 0..18 {
        let collide = ["merge", "absorb", "shatter", "bounce"][seed as usize % 4];
        let integrator = ["auto", "leapfrog", "euler"][seed as usize / 2 % 3];
        let more = format!(
            "walls=open attraction=40 restitution=0.4 shatter_min_radius=2 collide={collide} integrator={integrator}"
        );
        let film = film(&room(seed, &more).replace("frames=90", "frames=40"), &crowd(seed, false));
        let first = totals(&film.frames[0]);
        let scale = (2.0 * first.mass * first.kinetic).sqrt();
        assert!(film.drift(|totals| totals.mass) < 1e-12 * first.mass, "seed {seed}");
        assert!(
            film.drift(|totals| totals.px) + film.drift(|totals| totals.py) < 1e-11 * scale,
            "seed {seed}"
        );
    }
}

#[test]
fn nothing_escapes_or_gains_energy_as_it_falls_merges_and_breaks() {
    for seed in 0..9 {
        let collide = ["bounce", "shatter", "merge"][seed as usize / 3];
        let more = format!("gravity=600 restitution=0.3 shatter_min_radius=2 collide={collide}");
        let bodies = "radius,width,height,speed,count\n3..9,,,0..400,30\n,6..20,6..20,0..400,15";
        let film = film(&room(seed, &more), bodies);
        let first = totals(&film.frames[0]);
        for frame in &film.frames {
            assert_inside(frame, 0.5);
            assert!(
                collide == "merge"
                    || totals(frame).energy() <= first.energy() + 1e-9 * first.kinetic,
                "seed {seed}"
            );
        }
    }
}
