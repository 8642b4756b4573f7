//! Flies all bodies through one step, taking every impact at its own time.
//!
//! A body that may meet something is woken, and flies in [`legs`](super::legs), for which its times
//! of impact go into a queue. An impact starts a new leg for both bodies, and voids what was
//! predicted for them. All other bodies just drift.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use flipbook_formats::Walls;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::mover::{Mover, Movers, usual_leg};
use super::queue::{Meeting, Prediction, Queue};
use super::resting::Resting;
use super::support::Support;
use super::touch::Other;
use crate::fault::Fault;
use crate::geometry::{Arena, Bounds, Grid, Path};
use crate::journal::Journal;
use crate::threads::{in_parts, select};
use crate::world::World;

/// The memory that steps share.
#[derive(Default)]
pub(super) struct Flight {
    pub movers: Movers,
    grid: Grid,
    queue: Queue,
}

/// What a flight covers.
pub(super) enum Scope<'a> {
    /// All, while nothing rests. It ends early if something comes to.
    Free,
    /// A substep, between the halves of the soft contacts.
    Beside(&'a Resting),
    /// Like `Free`, in a part of a world. Its `leg` and `population` are those of the whole, and it
    /// reports the impacts of the bodies that it `owns`.
    Tile { leg: f64, population: usize, owns: Range<usize> },
}

/// One step in progress. Its times count from the start of the step.
pub(super) struct Step<'a> {
    pub world: &'a mut World,
    pub journal: &'a mut Journal,
    pub scope: Scope<'a>,
    pub support: Option<&'a Support>,
    pub movers: &'a mut Movers,
    /// The legs, by the place of their mover.
    pub grid: &'a mut Grid,
    pub queue: &'a mut Queue,
    pub arena: Arena,
    /// The size of the box around a usual leg.
    pub leg: f64,
    pub now: f64,
    pub end: f64,
}

impl Flight {
    /// Flies for up to `dt`, and gives the time flown.
    pub fn run(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        dt: f64,
        scope: Scope,
    ) -> Result<f64, Fault> {
        /// Legs and impacts of one body in one step.
        const MOST_CHANGES: u32 = 100_000_000;
        let Self { movers, grid, queue } = self;
        let (arena, start) = (Arena::new(&world.room.stage), world.time);
        let support =
            if let Scope::Beside(resting) = scope { Some(&resting.support) } else { None };
        let (leg, now, end) = (0.0, 0.0, dt);
        let mut step =
            Step { world, journal, scope, support, movers, grid, queue, arena, leg, now, end };
        step.begin();
        while let Some(Prediction { time, body, meeting, versions, parts }) = step.queue.pop() {
            if versions != step.versions(body, meeting) {
                continue;
            }
            (step.now, step.world.time) = (time, start + time);
            step.wake(body);
            match meeting {
                Meeting::Touch(Other::Wall(_)) if arena.walls == Walls::Remove => step.leave(body),
                Meeting::Touch(other) => step.hit(body, other, parts),
                Meeting::LegEnd => step.relaunch(body),
            }
            step.journal.fault.map_or(Ok(()), Err)?;
            if step.movers[body].version > MOST_CHANGES {
                return Err(Fault::TooFast(step.world.bodies[body]));
            }
        }
        step.finish();
        step.world.time = start + step.end;
        Ok(step.end)
    }
}

impl Step<'_> {
    fn begin(&mut self) {
        self.queue.clear();
        self.movers.reset(self.world.len());
        let exposed;
        let woken = match self.support {
            Some(support) => {
                support.watched.iter().for_each(|&pair| self.predict_watched(pair));
                &support.restless
            }
            None => {
                exposed = self.may_meet_something();
                &exposed
            }
        };
        if woken.is_empty() && self.queue.is_empty() {
            return;
        }
        self.leg = match self.scope {
            Scope::Free => {
                usual_leg(self.world, woken.len(), |each| woken[each] as usize, self.end)
            }
            Scope::Beside(_) => usual_leg(self.world, self.world.len(), |index| index, self.end),
            Scope::Tile { leg, .. } => leg,
        };
        self.movers.awake.reserve(woken.len());
        self.grid.reset(2.0 * self.leg, woken.len().min(self.world.census.solids));
        // A pair is found by the later of the two to be filed, so those that need not search go first.
        for index in woken.iter().map(|&index| index as usize) {
            if self.world.census.is_fixed[index] {
                let mover = Mover::at_start(self.world, self.support, index);
                self.grid.insert(self.movers.awake.len(), mover.swept(self.end));
                self.movers.add(Mover { is_launched: true, ..mover });
            }
        }
        self.launch(woken);
    }

    /// The solid bodies, and the others that come near a wall.
    fn may_meet_something(&self) -> Vec<u32> {
        let (world @ World { census, .. }, arena, end) = (&*self.world, self.arena, self.end);
        let has_walls = matches!(arena.walls, Walls::Bounce | Walls::Remove);
        if census.solids == world.len() {
            return (0..world.len() as u32).collect();
        } else if census.solids == 0 && (!has_walls || census.particles.len() == world.len()) {
            return Vec::new();
        }
        select(world.len(), |index| {
            if !census.particles.is_empty() && world.matter[index].is_particle {
                return false;
            }
            let reach = 1.001 * (census.passing_reach + world.path(index).travel(end));
            let range = Bounds::around(world.position[index], reach);
            census.is_solid[index] || (arena.is_near_wall(range) && !census.is_fixed[index])
        })
    }

    #[inline]
    pub fn wake(&mut self, index: usize) {
        if self.movers.get(index).is_none() {
            self.movers.add(Mover::at_start(self.world, self.support, index));
        }
    }

    /// The number of bodies in the whole world.
    pub fn population(&self) -> u32 {
        match self.scope {
            Scope::Tile { population, .. } => population as u32,
            _ => self.world.len() as u32,
        }
    }

    /// Whether this flight reports the impacts of a body.
    pub fn owns(&self, index: usize) -> bool {
        !matches!(&self.scope, Scope::Tile { owns, .. } if !owns.contains(&index))
    }

    fn versions(&self, body: usize, meeting: Meeting) -> [u32; 2] {
        let version = |index: usize| self.movers.get(index).map_or(0, |mover| mover.version);
        match meeting {
            Meeting::Touch(Other::Body(other)) => [version(body), version(other as usize)],
            _ => [version(body), 0],
        }
    }

    /// Ends the step now.
    pub fn stop(&mut self) {
        self.end = self.now;
        self.queue.clear();
    }

    /// Voids what was predicted for a body, and predicts again.
    pub fn relaunch(&mut self, index: usize) {
        let mover = &mut self.movers[index];
        mover.catch_up(self.now);
        (mover.version, mover.is_launched) = (mover.version + 1, true);
        self.start_leg(self.movers.place(index));
    }

    /// Writes a body's present state to the world, for an outcome to work on. What it is owed is
    /// settled, as if it were to fly on under its whole acceleration.
    pub fn store(&mut self, index: usize) {
        let (mover, remaining) = (&self.movers[index], self.end - self.now);
        let (path, acceleration) = (mover.path_at(self.now), self.world.acceleration[index]);
        self.world.position[index] = path.position;
        self.world.velocity[index] =
            path.velocity + mover.owed + (path.acceleration - acceleration) * remaining;
    }

    /// Takes over a body that an outcome has changed or added.
    pub fn load(&mut self, index: usize) {
        let mover = Mover::new(self.world, index, self.now);
        match self.movers.get(index) {
            Some(&Mover { version, .. }) => self.movers[index] = Mover { version, ..mover },
            None => self.movers.add(mover),
        }
        self.relaunch(index);
    }

    /// Forgets a body that the world has removed.
    pub fn discard(&mut self, index: usize) {
        let mover = &mut self.movers[index];
        (mover.version, mover.collide, mover.is_launched) =
            (mover.version + 1, Collide::Pass, true);
        self.grid.remove(self.movers.place(index));
    }

    /// Takes a body out of the room.
    fn leave(&mut self, index: usize) {
        self.store(index);
        crate::outcomes::remove(self.world, self.journal, index);
        self.discard(index);
    }

    fn finish(&mut self) {
        if self.movers.awake.len() < self.world.len() {
            self.drift();
        }
        for mover in self.movers.awake.iter_mut().filter(|mover| !mover.is_fixed()) {
            mover.catch_up(self.end);
            let (index, path) = (mover.index as usize, mover.path);
            self.world.position[index] = self.arena.wrapped(path.position);
            self.world.velocity[index] = path.velocity + mover.owed;
            self.journal.energy_changed |= self.world.position[index] != path.position;
        }
    }

    /// Moves the bodies that have slept.
    fn drift(&mut self) {
        let World { position, velocity, acceleration, census, .. } = &mut *self.world;
        let (support, movers, arena, end) = (self.support, &*self.movers, self.arena, self.end);
        let has_wrapped = AtomicBool::new(false);
        in_parts([position, velocity], |start, [positions, velocities]| {
            for ((index, position), velocity) in (start..).zip(positions).zip(velocities) {
                if movers.get(index).is_some() || census.is_fixed[index] {
                    continue;
                }
                let (acceleration, owed) = match support.filter(|support| support.is_held(index)) {
                    Some(support) => (DVec2::ZERO, support.half_kicks[index]),
                    None => (acceleration[index], DVec2::ZERO),
                };
                let path =
                    Path { position: *position, velocity: *velocity, acceleration }.after(end);
                (*position, *velocity) = (arena.wrapped(path.position), path.velocity + owed);
                if arena.wraps() && *position != path.position {
                    has_wrapped.store(true, Ordering::Relaxed);
                }
            }
        });
        self.journal.energy_changed |= has_wrapped.into_inner();
    }
}
