//! The laws of physics, held against formulas.

mod advice;
mod attraction;
mod bonds;
mod causes;
mod curves;
mod driven;
mod force_table;
mod forces;
mod futures;
mod generator;
mod impacts;
mod invariants;
mod islands;
mod joints;
mod ledger;
mod lettering;
mod mixed_scenes;
mod objects;
mod orbits;
mod outcomes;
mod outlines;
mod random_scenes;
mod resting;
mod rigid;
mod rules;
mod same_bits;
mod scale;
mod schedule;
mod setup;
mod shards;

use std::path::Path;

use flipbook_engine::{InstructionSet, Simulation};
use flipbook_formats::animation::{Event, EventKind, Frame, Shape, Totals};
use flipbook_formats::scene::Scene;
use glam::DVec2;

/// Every frame of a run, and its warnings.
struct Film {
    frames: Vec<Frame>,
    warnings: String,
}

/// `room` is settings such as `gravity=10 walls=open`, and `rest` what follows `[bodies]`.
fn scene(room: &str, rest: &str) -> Result<Scene, String> {
    let settings = room.split_whitespace().collect::<Vec<_>>().join("\n").replace('=', ",");
    let precision = if room.contains("precision") { "" } else { "precision,exact" };
    let text = format!("[room]\n{precision}\n{settings}\n[bodies]\n{rest}");
    Scene::parse(text.as_bytes(), Path::new(""), &[]).map_err(|error| error.to_string())
}

fn try_film(room: &str, rest: &str) -> Result<Film, String> {
    let scene = scene(room, rest)?;
    let mut simulation =
        Simulation::new(&scene, InstructionSet::Best).map_err(|e| e.to_string())?;
    let mut frames = vec![Frame::default(); scene.room.last_frame() as usize + 1];
    for (index, frame) in frames.iter_mut().enumerate() {
        if index > 0 {
            simulation.advance().map_err(|error| error.to_string())?;
        }
        simulation.capture(frame);
    }
    let warnings = simulation.take_warnings().iter().map(ToString::to_string).collect();
    Ok(Film { frames, warnings })
}

fn film(room: &str, rest: &str) -> Film {
    try_film(room, rest).unwrap_or_else(|error| panic!("{error}\n{room}\n{rest}"))
}

fn upright_and_turning(room: &str, rest: &str) -> [Film; 2] {
    ["no", "yes"].map(|turns| film(&format!("{room} turns={turns}"), rest))
}

impl Film {
    fn last(&self) -> &Frame {
        self.frames.last().unwrap()
    }

    fn events(&self, kind: EventKind) -> Vec<Event> {
        self.frames
            .iter()
            .flat_map(|frame| &frame.events)
            .filter(|event| event.kind == kind)
            .copied()
            .collect()
    }

    /// The furthest that a total strays from its first value.
    fn drift(&self, total: impl Fn(&Totals) -> f64) -> f64 {
        let first = total(&totals(&self.frames[0]));
        self.frames.iter().map(|frame| (total(&totals(frame)) - first).abs()).fold(0.0, f64::max)
    }
}

/// `FLIPBOOK_SEEDS=0..5000 cargo test --release mixed` tries more. With `-- --nocapture` it shows each scene.
fn seeds() -> std::ops::Range<u64> {
    let asked = std::env::var("FLIPBOOK_SEEDS").unwrap_or("0..40".into());
    let (first, end) = asked.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

fn totals(frame: &Frame) -> Totals {
    frame.totals.unwrap()
}

/// What the ledger keeps constant.
fn balance(totals: &Totals) -> f64 {
    totals.energy() + totals.heat.unwrap() - totals.work.unwrap()
}

fn position(frame: &Frame, index: usize) -> DVec2 {
    DVec2::new(frame.motion.x[index], frame.motion.y[index])
}

fn velocity(frame: &Frame, index: usize) -> DVec2 {
    DVec2::new(frame.motion.vx[index], frame.motion.vy[index])
}

/// The deepest overlap of any two bodies that are not both fixed, by comparing all pairs.
fn worst_overlap(frame: &Frame, wrap: Option<DVec2>) -> f64 {
    let parts = |index: usize| match frame.bodies[index].shape {
        Shape::Disc { radius } | Shape::Ring { radius, .. } => (DVec2::ZERO, radius),
        Shape::Rectangle { width, height } => (DVec2::new(width, height) / 2.0, 0.0),
    };
    let mut worst = f64::NEG_INFINITY;
    for i in 0..frame.bodies.len() {
        for j in (0..i).filter(|&j| !(frame.bodies[i].fixed && frame.bodies[j].fixed)) {
            let mut offset = (position(frame, i) - position(frame, j)).abs();
            offset = wrap.map_or(offset, |room| offset.min((room - offset).abs()));
            let beyond = offset - parts(i).0 - parts(j).0;
            let distance = beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0);
            worst = worst.max(parts(i).1 + parts(j).1 - distance);
        }
    }
    worst
}

#[track_caller]
fn assert_near(got: f64, want: f64, tolerance: f64) {
    assert!((got - want).abs() <= tolerance, "got {got}, want {want} ± {tolerance}");
}

#[track_caller]
fn assert_at(got: DVec2, want: impl Into<DVec2>, tolerance: f64) {
    let want = want.into();
    assert!((got - want).length() <= tolerance, "got {got}, want {want} ± {tolerance}");
}
