//! The `rigid` contact solver: bodies that turn, rub and stack.
//!
//! Rapier solves all lasting contact, on a [`mirror`] of the world. It is made for games, where an
//! impact may lose energy or time. So impacts are foreseen and taken here ([`impacts`]), each of its
//! steps ends before the next of them, and a body that leans on nothing flies its exact path.

mod hooks;
mod impacts;
mod joints;
mod mirror;
mod shapes;
mod spots;
mod step;
mod walls;

use flipbook_formats::Walls;
use impacts::Outlook;
use mirror::Mirror;
use serde::{Deserialize, Serialize};

use crate::bonds::Ties;
use crate::columns::retain;
use crate::geometry::{Arena, Path, quantile};
use crate::journal::{Concern, Journal};
use crate::outcomes;
use crate::solver::Course;
use crate::world::World;

/// The most substeps for which Rapier keeps the contacts that it has found.
const STRIDE: u32 = 4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Rigid {
    /// `None` until there is a body to take the units from.
    mirror: Option<Mirror>,
    /// The substep is halved so many times, to keep a heavy pile from sagging.
    tightness: u32,
    /// The deepest overlap in grains when that was last looked at, and the time since.
    depth: f64,
    unwatched: f64,
}

impl Rigid {
    /// See [`Solver::advance`](crate::solver::Solver::advance).
    pub fn advance(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        ties: &mut Ties,
        dt: f64,
        course: Course,
    ) {
        let (start, has_bodies) = (world.time, world.len() > world.census.particles.len());
        if self.mirror.is_none() && has_bodies {
            self.mirror = Some(Mirror::new(world));
        }
        let Some(mirror) = &mut self.mirror else {
            course.kick(world, dt, |_| false);
            ties.bear(world, journal, dt);
            ties.aim(world, journal, dt, |_| false);
            (0..world.len()).for_each(|index| fly(world, journal, index, dt));
            ties.bear_again(world, dt);
            ties.settle(world, journal, dt);
            world.time = start + dt;
            return;
        };
        mirror.reflect(world);
        course.kick(world, dt, |index| mirror.is_held(index));
        let substeps =
            (dt / substep(world, mirror) * f64::from(1 << self.tightness) * (1.0 - 1e-9))
                .ceil()
                .max(1.0);
        let (h, mut done) = (dt / substeps, 0.0);
        while done < substeps {
            let most = mirror.stride(world, h).min((substeps - done) as u32);
            done += f64::from(step(mirror, world, journal, ties, h, most));
            world.time = start + done * h;
        }
        world.time = start + dt;
        self.watch(world, journal, dt);
    }

    /// Shortens the substep while overlaps stay deep, and reports those that it cannot mend.
    fn watch(&mut self, world: &World, journal: &mut Journal, dt: f64) {
        /// Seconds of film between two looks.
        const INTERVAL: f64 = 0.25;
        const TIGHTEST: u32 = 3;
        self.unwatched += dt / world.room.time_scale;
        let Some(mirror) = self.mirror.as_ref().filter(|_| self.unwatched >= INTERVAL) else {
            return;
        };
        let depth = mirror.deepest_overlap();
        let lasts = depth > 0.9 * std::mem::replace(&mut self.depth, depth);
        match depth {
            1.0.. if lasts && self.tightness == TIGHTEST => {
                journal.raise(Concern::Crushed, world.time)
            }
            0.6.. if lasts => self.tightness = (self.tightness + 1).min(TIGHTEST),
            ..0.02 => self.tightness = self.tightness.saturating_sub(1),
            _ => {}
        }
        self.unwatched = 0.0;
    }
}

/// As short as few bodies can afford, and such that the hardest pressed sag little.
fn substep(world: &World, mirror: &Mirror) -> f64 {
    /// Bodies × substeps in a second of film.
    const BUDGET: f64 = 100_000.0;
    /// Acceleration × substep² in grains.
    const SAG: f64 = 0.01;
    let pull =
        |index: usize| if mirror.is_held(index) { world.acceleration[index].length() } else { 0.0 };
    let hardest = quantile(world.len(), 1.0, pull).max(world.gravity().length());
    let (frame, bodies) = (world.room.frame_time(), world.len() - world.census.particles.len());
    let held = (0..world.len()).filter(|&index| mirror.is_held(index));
    let useful =
        (walls::rate_for_bend(world, held) * world.room.time_scale).clamp(3000.0, 60_000.0);
    let affordable = (BUDGET / bodies.max(1) as f64).clamp(200.0, useful) / world.room.stage.fps;
    let needed = frame * (hardest / (SAG * mirror.grain())).sqrt();
    frame / f64::from((affordable.max(needed.min(1024.0)).ceil() as u32).next_power_of_two())
}

/// Takes up to `most` substeps of length `h`, and gives how many.
fn step(
    mirror: &mut Mirror,
    world: &mut World,
    journal: &mut Journal,
    ties: &mut Ties,
    h: f64,
    most: u32,
) -> u32 {
    let arena = Arena::new(&world.room.stage);
    let mut before = walls::places(world);
    let Outlook { substeps, mut clocks, mut leaning } =
        impacts::take(world, journal, &|index| mirror.is_held(index), h, most);
    if let Some(stays) = world.sweep() {
        retain(&mut before, &stays);
        retain(&mut clocks, &stays);
        retain(&mut leaning, &stays);
    }
    mirror.reflect(world);
    mirror.engage(world, ties, &mut leaning);

    let dt = f64::from(substeps) * h;
    ties.bear(world, journal, dt);
    ties.aim(world, journal, dt, |_| false);
    mirror.step(world, &leaning, h, substeps);
    for index in 0..world.len() {
        // An impact has taken some bodies ahead of the others.
        let clock = clocks.get(index).copied().unwrap_or(0.0);
        if mirror.read(world, index, dt) {
            world.position[index] =
                arena.wrapped(world.position[index] - world.velocity[index] * clock);
            world.turns[index] = world.turns[index].after(-clock);
            walls::follow_bend(world, &arena, index, dt - clock);
            journal.energy_changed = true;
        } else {
            fly(world, journal, index, dt - clock);
        }
        if !world.matter[index].is_particle
            && !world.census.is_fixed[index]
            && arena.walls == Walls::Remove
            && arena.has_lost(world.hull(index), world.path(index))
        {
            outcomes::remove(world, journal, index);
        }
    }
    world.time += dt;
    if !mirror.joints.is_empty() {
        mirror.backup.back_up_joints(world, dt);
    }
    ties.bear_again(world, dt);
    ties.settle(world, journal, dt);
    walls::put_back(world, journal, &arena, &before);
    world.sweep();
    mirror.reflect(world);
    substeps
}

#[inline]
fn fly(world: &mut World, journal: &mut Journal, index: usize, time: f64) {
    if !world.census.is_fixed[index] {
        let Path { position, velocity, .. } = world.path(index).after(time);
        (world.position[index], world.velocity[index]) = (position, velocity);
        world.turns[index] = world.turns[index].after(time);
        if world.room.stage.walls == Walls::Wrap {
            world.position[index] = Arena::new(&world.room.stage).wrapped(position);
            journal.energy_changed |= world.position[index] != position;
        }
    }
}
