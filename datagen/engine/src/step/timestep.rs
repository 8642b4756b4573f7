//! What `auto` decides, from the state alone: the kind of integrator and the length of a step.

use std::ops::Range;

use flipbook_formats::scene::Integrator;

use crate::forces;
use crate::math::over_parts;
use crate::tolerances::ENCOUNTER_KICK;
use crate::world::World;
use crate::world::bonds::Rates;

/// Steps in a frame.
pub(super) const MOST_STEPS: f64 = 4096.0;
/// The most of drag × step.
pub(super) const SLOWING: f64 = 0.02;

/// The work of one adaptive step, in pairs of a force evaluation.
fn adaptive_work(world: &World) -> f64 {
    let solid = world.cache.solids as f64;
    forces::work(world)
        + solid * solid
        + 20.0 * world.bonds.links.len() as f64
        + 50.0 * world.len() as f64
}

/// Whether there are few enough bodies for the adaptive integrator: about 150 that collide, 200
/// that pass, or 1,000 that attract nothing.
pub(super) fn is_few(world: &World) -> bool {
    const MOST_WORK: f64 = 53_000.0;
    50.0 * world.len() as f64 <= MOST_WORK && adaptive_work(world) <= MOST_WORK
}

/// Whether `auto` takes it. Springs that ring many times in a frame are left to leapfrog.
pub(super) fn suits_adaptive(world: &World) -> bool {
    is_few(world)
        && 4.0 * world.bonds.rates.needed() * world.room.frame_time()
            <= WorkBudget::allowed(world).steps / 500.0
}

/// What the adaptive integrator may still spend on a frame, before leapfrog does the rest of it.
pub(super) struct WorkBudget {
    /// Whole steps.
    pub steps: f64,
    /// Steps that end in a touch. Where those abound, leapfrog takes them far more cheaply.
    pub touches: f64,
    /// Touches in a row with no way made between them. Each doubles the next handover.
    pub stalls: i32,
    /// Steps that end at a jump of a formula. A force that keeps jumping, such as one against the sign of a
    /// velocity, is left to leapfrog.
    pub jumps: u32,
    /// Leapfrog steps that a close encounter of bonded bodies shortens.
    pub encounter_steps: u32,
}

impl WorkBudget {
    pub fn is_left(&self) -> bool {
        self.steps > 0.0 && self.touches > 0.0 && self.jumps > 0
    }

    /// The budget of a frame. Only `auto` has a limit.
    pub fn allowed(world: &World) -> Self {
        /// The work that is allowed for a second of film.
        const WORK: f64 = 4e8;
        const FEWEST: f64 = 200.0;
        let steps = match world.room.integrator {
            Integrator::Auto if is_few(world) => {
                (WORK / world.room.stage.fps / adaptive_work(world)).max(FEWEST)
            }
            _ => f64::INFINITY,
        };
        Self { steps, touches: steps / 10.0, stalls: 0, jumps: 100, encounter_steps: 100_000 }
    }
}

/// `dt`, or else a frame for Euler, and a frame halved as often as leapfrog needs.
///
/// In a step, attraction should move no body by more than a small share of the softening length,
/// or of a pixel. With many bodies that could take for ever, for the sake of the one pair that is
/// closest. So beyond a budget of work, the most accelerated hundredth is not counted.
pub(super) fn longest_step(world: &World) -> f64 {
    /// Pairs in a second of film.
    const BUDGET: f64 = 6e9;
    /// Bodies from which that hundredth is judged.
    const SAMPLE: usize = 20_000;
    /// Steps, in units of √(length / pull).
    const FINE: f64 = 0.03;
    const COARSE: f64 = 0.2;
    let (room, frame_time) = (&world.room, world.room.frame_time());
    match (room.dt, room.integrator) {
        (Some(dt), _) => return dt,
        (None, Integrator::Euler) => return frame_time,
        (None, _) => {}
    }
    let mut steps = frame_time * forces::local::uniform_drag(world) / SLOWING;
    if forces::work(world) > 0.0 {
        let length = if room.softening > 0.0 { room.softening } else { room.stage.scale };
        let care = if is_few(world) { FINE } else { COARSE };
        let steps_for =
            |squared_pull: f64| frame_time * (squared_pull.sqrt() / length).sqrt() / care;
        let pull = |index: usize| match world.cache.is_fixed[index] {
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
        // The pull has a kink at a bounce, which costs energy unless the step is as short as for few.
        if world.cache.solids > 1 && room.restitution == 1.0 && !world.cache.has_outcomes {
            steps = steps.max((for_all * care / FINE).min(affordable / 8.0));
        }
    }
    frame_time / (steps.min(MOST_STEPS).ceil() as u32).next_power_of_two() as f64
}

/// The leapfrog step that follows a close encounter of bonded bodies, which pass through each other, and the
/// body that needs it. Their joints and contacts may keep them from the adaptive integrator.
///
/// Leapfrog's error in the energy is about (a·h)² for each unit of mass, however deep the encounter is.
pub(super) fn encounter_step(world: &World) -> Option<(f64, usize)> {
    let kick = ENCOUNTER_KICK * world.room.stage.scale / world.room.time_scale;
    let ends = world
        .bonds
        .links
        .iter()
        .flat_map(|link| link.indices())
        .filter(|&end| !world.bodies[end].fixed);
    let step = |index: usize| (kick / world.acceleration[index].distance(world.gravity()), index);
    ends.map(step).min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How many times shorter than a stable step is that of an object which nothing damps.
const RINGING: f64 = 3.0;

/// The weights of the springs' kicks before, between and after the substeps of one step.
///
/// Leapfrog overstates the energy of a vibration by (ω·h)²/8, which adds up in an object that `rings`. Two
/// substeps with unequal kicks take that term out, at the same cost (Blanes, Casas and Sanz-Serna 2014, doi
/// 10.1137/130932740). They need shorter steps to be stable.
pub(super) fn kick_weights(world: &World, rings: bool, h: f64) -> &'static [f64] {
    const OUTER: f64 = 0.8;
    const STABLE: f64 = 0.75;
    if rings && h * world.bonds.rates.needed() <= STABLE {
        &[OUTER, 2.0 - OUTER, OUTER]
    } else {
        &[1.0; 2]
    }
}

/// Steps in a unit of time.
#[derive(Clone, Copy, Default)]
pub(super) struct StepRate {
    /// To be stable.
    pub needed: f64,
    /// To be about right.
    pub fair: f64,
    /// To be precise.
    pub wished: f64,
}

impl StepRate {
    /// An object that `rings` on has its error add up from one bounce to the next.
    pub fn of_springs(world: &World, rings: bool) -> Self {
        /// ω·h and γ·h for errors of about a part in ten thousand.
        const FINE: [f64; 2] = [0.02, 0.001];
        /// ω·h for an energy that is right to a quarter of a per cent.
        const FAIR: f64 = 0.1;
        let rates @ Rates([ringing, dragging], single) = world.bonds.rates;
        Self {
            needed: rates.needed(),
            fair: (single.sqrt() / FAIR).max(if rings { RINGING * rates.needed() } else { 0.0 }),
            wished: (ringing.sqrt() / FINE[0]).max(dragging / FINE[1]),
        }
    }

    /// The rate for steps of at most `longest`, a frame's worth raised to a power of two. Leapfrog
    /// keeps the energy only while its step stays the same.
    pub fn doubling(frame_time: f64, longest: f64) -> Self {
        let needed =
            f64::from(((frame_time / longest).ceil() as u32).next_power_of_two()) / frame_time;
        Self { needed, ..Self::default() }
    }
}

/// The largest power of two up to `steps`.
fn halving(steps: f64) -> f64 {
    f64::from(1u32 << (steps as u32).max(1).ilog2())
}

/// What is needed, and of what is wished as much as can be afforded with this `work` in each
/// substep. A `dt` that is set takes the place of the wishes.
pub(super) fn longest_substep(world: &World, demands: [StepRate; 2], work: f64) -> f64 {
    /// Pairs in a second of film, for what is fair and for what is wished.
    const BUDGETS: [f64; 2] = [2e9, 1.5e8];
    let room = &world.room;
    let is_auto = room.dt.is_none() && room.integrator != Integrator::Euler;
    let [fair, wished] = BUDGETS.map(|budget| {
        if is_auto { halving(budget / room.stage.fps / work) / room.frame_time() } else { 0.0 }
    });
    let rate =
        |demand: &StepRate| demand.needed.max(demand.fair.min(fair)).max(demand.wished.min(wished));
    1.0 / demands.iter().map(rate).fold(0.0, f64::max)
}

/// The most substeps in a unit of time that springs may need, unless `dt` asks for more.
pub(super) fn most_substeps(world: &World, work: f64) -> f64 {
    /// Pairs in a frame.
    const BUDGET: f64 = 4e7;
    let steps = halving((BUDGET / work).clamp(1024.0, 8192.0));
    (steps / world.room.frame_time()).max(world.room.dt.map_or(0.0, f64::recip))
}
