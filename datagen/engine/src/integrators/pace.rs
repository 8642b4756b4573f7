//! What `auto` decides, from the state alone: the kind of integrator and the length of a step.

use std::ops::Range;

use flipbook_formats::scene::Integrator;

use crate::forces;
use crate::threads::over_parts;
use crate::world::World;

/// The work of one adaptive step, in pairs of a force evaluation.
fn adaptive_work(world: &World) -> f64 {
    let solid = world.census.solids as f64;
    forces::work(world) + solid * solid + 50.0 * world.len() as f64
}

/// Whether there are few enough bodies for the adaptive integrator: about 150 that collide, 200
/// that pass, or 1,000 that attract nothing.
pub(super) fn is_few(world: &World) -> bool {
    const MOST_WORK: f64 = 53_000.0;
    50.0 * world.len() as f64 <= MOST_WORK && adaptive_work(world) <= MOST_WORK
}

/// What the adaptive integrator may still spend on a frame, before leapfrog does the rest of it.
pub(super) struct Effort {
    /// Whole steps.
    pub steps: f64,
    /// Steps that end in a touch. Where those abound, leapfrog takes them far more cheaply.
    pub touches: f64,
    /// Touches in a row with no way made between them. Each doubles the next handover.
    pub stalls: i32,
}

impl Effort {
    /// Only `auto` has a limit.
    pub fn allowed(world: &World) -> Self {
        /// For a second of film.
        const WORK: f64 = 4e8;
        const FEWEST: f64 = 200.0;
        let steps = match world.room.integrator {
            Integrator::Auto if is_few(world) => {
                (WORK / world.room.stage.fps / adaptive_work(world)).max(FEWEST)
            }
            _ => f64::INFINITY,
        };
        Self { steps, touches: steps / 10.0, stalls: 0 }
    }
}

/// The first of the fewest equal steps into which `time` can be cut with none longer than
/// `longest`, allowing for a `longest` that was rounded when it was typed.
pub(super) fn cut(time: f64, longest: f64) -> f64 {
    time / (time / longest * (1.0 - 1e-5)).ceil().max(1.0)
}

/// `dt`, or else a frame for Euler, and a frame halved as often as leapfrog needs.
///
/// In a step, attraction should move no body by more than a small share of the softening length,
/// or of a pixel. With many bodies that could take for ever, for the sake of the one pair that is
/// closest. So beyond a budget of work, the most accelerated hundredth is not counted.
pub(super) fn longest_step(world: &World) -> f64 {
    /// Pairs in a second of film.
    const BUDGET: f64 = 6e9;
    const MOST_STEPS: f64 = 4096.0;
    /// Bodies from which that hundredth is judged.
    const SAMPLE: usize = 20_000;
    /// The most of drag × step.
    const SLOWING: f64 = 0.02;
    let (room, frame_time) = (&world.room, world.room.frame_time());
    match (room.dt, room.integrator) {
        (Some(dt), _) => return dt,
        (None, Integrator::Euler) => return frame_time,
        (None, _) => {}
    }
    let mut steps = frame_time * room.drag / SLOWING;
    if forces::work(world) > 0.0 {
        let length = if room.softening > 0.0 { room.softening } else { room.stage.scale };
        let care = if is_few(world) { 0.03 } else { 0.2 };
        let steps_for =
            |squared_pull: f64| frame_time * (squared_pull.sqrt() / length).sqrt() / care;
        let pull = |index: usize| match world.census.is_fixed[index] {
            true => 0.0,
            false => world.acceleration[index].distance_squared(world.gravity()),
        };
        let hardest = |range: Range<usize>| range.map(pull).fold(0.0, f64::max);
        let for_all = steps_for(over_parts(0..world.len(), &hardest, &f64::max));
        let mut pulls: Vec<f64> =
            (0..world.len()).step_by(1 + world.len() / SAMPLE).map(pull).collect();
        pulls.push(0.0);
        let most = pulls.len() - 1 - pulls.len() / 100;
        let for_most = steps_for(*pulls.select_nth_unstable_by(most, f64::total_cmp).1);
        let affordable =
            BUDGET / room.stage.fps / (forces::work(world) + 200.0 * world.len() as f64);
        steps = steps.max(for_most).max(for_all.min(affordable));
    }
    frame_time / (steps.min(MOST_STEPS).ceil() as u32).next_power_of_two() as f64
}
