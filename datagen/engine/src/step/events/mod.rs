//! Flies all bodies through one step, taking every impact at its own time.
//!
//! A body that may meet something is woken, and flies in [`sweeps`], for which its times of impact go
//! into a queue. An impact starts a new sweep for both bodies, and voids what was predicted for them.
//! All other bodies just drift, and those that take soft steps are left out.

mod bounce;
mod impacts;
mod islands;
mod mover;
mod queue;
mod seams;
mod sweeps;
pub(super) mod tiles;
mod waking;

use std::ops::Range;

use flipbook_formats::Walls;
use flipbook_formats::scene::Collide;
use islands::Islands;
use mover::{Mover, Movers, usual_sweep};
use queue::{Prediction, Queue, Trigger};

use crate::collision::{CellList, Grid, Other, PairKey};
use crate::dynamics::{ContactCache, sides};
use crate::forces;
use crate::math::{Path, in_parts};
use crate::world::{Boundary, EventLog, Fault, Leg, LegKind, Meeting, World};

/// The memory that steps share.
#[derive(Default)]
pub(super) struct EventLoop {
    movers: Movers,
    grid: Grid,
    free: CellList,
    queue: Queue,
    islands: Islands,
}

/// What a step covers.
pub(super) enum Scope<'a> {
    /// All but the bodies that are soft. It ends early with an island that needs soft steps too. `seeds` may
    /// overlap something, and with `is_disturbed` any velocity may have been changed from outside.
    Whole { is_soft: &'a [bool], seeds: &'a [u32], is_disturbed: bool },
    /// A part of a world, which ends early with any island. Its `sweep` and `population` are those of the
    /// whole, and it reports the impacts of the bodies that it `owns`.
    Tile { sweep: f64, population: usize, owns: Range<usize> },
}

/// The bodies that have ended a step early.
#[derive(Default)]
pub(super) struct Handover {
    pub bodies: Vec<u32>,
    /// Whether their island was too hard to solve, and not too large.
    pub is_hard: bool,
}

/// One step in progress. Its times count from the start of the step.
struct EventStep<'a> {
    world: &'a mut World,
    log: &'a mut EventLog,
    scope: Scope<'a>,
    is_soft: &'a [bool],
    is_disturbed: bool,
    /// The loads of the islands whose steps have just ended.
    contact_cache: &'a mut ContactCache,
    movers: &'a mut Movers,
    /// The sweeps, by the place of their mover.
    grid: &'a mut Grid,
    /// The solid bodies that are not awake, and those that have just been taken from there.
    free: &'a mut CellList,
    found: Vec<u32>,
    queue: &'a mut Queue,
    islands: &'a mut Islands,
    handover: Handover,
    is_stopped: bool,
    boundary: Boundary,
    /// The size of the box around a usual sweep.
    sweep: f64,
    now: f64,
    end: f64,
    /// What `end` was at the start.
    span: f64,
}

impl EventLoop {
    /// Flies for up to `dt`. Gives the time flown, and who has ended it if that is less.
    pub fn run(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        contact_cache: &mut ContactCache,
        dt: f64,
        scope: Scope,
    ) -> Result<(f64, Handover), Fault> {
        /// Sweeps and impacts of one body in one step.
        const MOST_CHANGES: u32 = 100_000_000;
        let Self { movers, grid, free, queue, islands } = self;
        let (boundary, start) = (Boundary::new(&world.room.stage), world.time);
        let (is_soft, seeds, is_disturbed) = match scope {
            Scope::Whole { is_soft, seeds, is_disturbed } => (is_soft, seeds, is_disturbed),
            Scope::Tile { .. } => Default::default(),
        };
        let (handover, is_stopped, sweep, now, end) = (Handover::default(), false, 0.0, 0.0, dt);
        let mut step = EventStep {
            world,
            log,
            scope,
            is_soft,
            is_disturbed,
            contact_cache,
            movers,
            grid,
            free,
            found: Vec::new(),
            span: dt,
            queue,
            islands,
            handover,
            is_stopped,
            boundary,
            sweep,
            now,
            end,
        };
        step.begin(seeds);
        step.log.fault.map_or(Ok(()), Err)?;
        while let Some(Prediction { time, body, trigger, versions, parts }) = step.queue.pop() {
            if step.log.trace.halt.is_some_and(|halt| time > halt) {
                break;
            } else if versions != step.versions(body, trigger) || step.is_stopped {
                continue;
            }
            (step.now, step.world.time) = (time, start + time);
            match trigger {
                Trigger::Impact(Other::Wall(_)) if boundary.walls == Walls::Remove => {
                    step.leave(body)
                }
                Trigger::Impact(other) => step.hit(body, other, parts),
                Trigger::SweepEnd if step.movers[body].island.is_some() => step.interrupt(body),
                Trigger::SweepEnd => step.restart_sweep(body),
            }
            if !step.islands.pending.is_empty() {
                step.start_islands();
            }
            step.log.fault.map_or(Ok(()), Err)?;
            if step.movers[body].version > MOST_CHANGES {
                return Err(Fault::TooFast(step.world.bodies[body]));
            }
        }
        step.end = step.end.min(step.log.trace.halt.unwrap_or(f64::INFINITY));
        (step.now, step.world.time) = (step.end, start + step.end);
        step.finish();
        Ok((step.end, step.handover))
    }
}

impl EventStep<'_> {
    fn begin(&mut self, seeds: &[u32]) {
        self.queue.clear();
        self.movers.reset(self.world.len());
        self.islands.reset();
        self.free.clear();
        let (world, is_soft) = (&*self.world, self.is_soft);
        let jointed =
            world.bonds.joints.iter().flat_map(|joint| world.bonds.links[joint.link].indices());
        let mut held: Vec<usize> = jointed
            .chain(self.contact_cache.keys().map(|key| key.body as usize))
            .chain(seeds.iter().map(|&index| index as usize))
            .collect();
        held.retain(|&index| !world.bodies[index].fixed && is_soft.get(index) != Some(&true));
        held.sort_unstable_by_key(|&index| std::cmp::Reverse(world.bodies[index].id));
        held.dedup();
        let mut woken = self.may_meet_something();
        if held.is_empty() && woken.iter().all(|&index| self.world.cache.is_fixed[index as usize]) {
            return self.contact_cache.clear();
        }
        self.sweep = match self.scope {
            Scope::Whole { .. } if woken.is_empty() => {
                usual_sweep(self.world, held.len(), |each| held[each], self.end)
            }
            Scope::Whole { .. } => {
                usual_sweep(self.world, woken.len(), |each| woken[each] as usize, self.end)
            }
            Scope::Tile { sweep, .. } => sweep,
        };

        // A pair is found by the later of the two to be filed, so those that need not search go first.
        let fixed = woken
            .iter()
            .map(|&index| index as usize)
            .filter(|&index| self.world.cache.is_fixed[index]);
        for index in fixed.chain(held.iter().copied()) {
            let mover = Mover::new(self.world, index, 0.0);
            self.movers.add(Mover { is_pending: !mover.is_fixed(), ..mover });
        }
        let mut pairs = self.list_free_bodies(&mut woken);
        self.grid
            .reset(2.0 * self.sweep, (woken.len() + 2 * pairs.len()).min(self.world.cache.solids));
        for (place, mover) in
            self.movers.awake.iter().enumerate().filter(|(_, mover)| mover.is_solid())
        {
            self.grid.insert(place, mover.swept(if mover.is_fixed() { self.end } else { 0.0 }));
        }
        for index in pairs.as_flattened_mut() {
            self.file(*index as usize);
            *index = self.movers.place(*index as usize) as u32;
        }
        self.start_sweeps(&woken, pairs);
        self.islands.pending = held;
        self.start_islands();
    }

    #[inline]
    fn wake(&mut self, index: usize) {
        if self.movers.get(index).is_none() {
            self.movers.add(Mover::new(self.world, index, 0.0));
        }
    }

    /// The number of bodies in the whole world.
    fn population(&self) -> u32 {
        match self.scope {
            Scope::Tile { population, .. } => population as u32,
            _ => self.world.len() as u32,
        }
    }

    /// Whether this step reports the impacts of a body.
    fn owns(&self, index: usize) -> bool {
        !matches!(&self.scope, Scope::Tile { owns, .. } if !owns.contains(&index))
    }

    fn versions(&self, body: usize, trigger: Trigger) -> [u32; 2] {
        let version = |index: usize| self.movers.get(index).map_or(0, |mover| mover.version);
        match trigger {
            Trigger::Impact(Other::Body(other)) => [version(body), version(other as usize)],
            _ => [version(body), 0],
        }
    }

    fn is_tile(&self) -> bool {
        matches!(self.scope, Scope::Tile { .. })
    }

    /// Ends the step now.
    fn stop(&mut self) {
        (self.end, self.is_stopped) = (self.now, true);
        self.queue.clear();
    }

    /// Voids what was predicted for a body that is in no island, and predicts again.
    fn restart_sweep(&mut self, index: usize) {
        let mover = &mut self.movers[index];
        mover.catch_up(self.now);
        mover.version += 1;
        self.start_sweep(self.movers.place(index));
    }

    /// Writes a body's present state to the world.
    fn store(&mut self, index: usize) {
        let mover = &self.movers[index];
        let Path { position, velocity, .. } = mover.path_at(self.now);
        (self.world.position[index], self.world.velocity[index]) = (position, velocity);
        self.world.set_rotation(index, mover.rotation_at(self.now));
    }

    /// Notes for the rules that a body starts a new path, or has left.
    #[inline]
    fn note_leg(&mut self, index: usize, kind: LegKind) {
        if self.log.trace.follows(self.world, index) {
            let (mover, id) = (&self.movers[index], self.world.bodies[index].id);
            let acceleration =
                mover.path.acceleration.extend(mover.angular_acceleration.to_radians());
            let state = mover.state_at(self.now);
            self.log.trace.legs.push(Leg { id, since: self.now, state, acceleration, kind });
        }
    }

    /// Notes an impact for the rules, with the two bodies as their movers have them.
    #[inline]
    fn note_impact(&mut self, key: PairKey, meeting: Meeting) {
        if self.log.trace.wants(self.world, key.body as usize, key.other.index()) {
            let state_of = |index: usize| self.movers[index].state_at(self.now);
            self.log.trace.note_impact(
                self.world,
                (self.now, LegKind::Free),
                sides(key),
                meeting,
                state_of,
            );
        }
    }

    /// Takes over a body that an outcome has changed or added.
    fn load(&mut self, index: usize) {
        let mover = Mover::new(self.world, index, self.now);
        match self.movers.get(index) {
            Some(&Mover { version, .. }) => self.movers[index] = Mover { version, ..mover },
            None => self.movers.add(mover),
        }
        self.restart_sweep(index);
        if self.world.bonds.is_jointed(index) && !mover.is_fixed() {
            self.interrupt(index);
        }
    }

    /// Forgets a body that the world has removed.
    fn discard(&mut self, index: usize) {
        self.note_leg(index, LegKind::End);
        let mover = &mut self.movers[index];
        (mover.version, mover.collide, mover.is_pending) =
            (mover.version + 1, Collide::Pass, false);
        self.grid.remove(self.movers.place(index));
        crate::world::bonds::drop_all(self.world, index);
    }

    /// Takes a body out of the room.
    fn leave(&mut self, index: usize) {
        self.finish_island_of(index);
        self.store(index);
        crate::outcomes::leave(self.world, self.log, index);
        self.discard(index);
    }

    fn finish(&mut self) {
        if !self.islands.slots.is_empty() {
            (0..self.movers.awake.len())
                .for_each(|place| self.finish_island_of(self.movers.awake[place].index as usize));
        }
        let is_soft = |index: usize| self.is_soft.get(index) == Some(&true);
        if self.movers.awake.len() < self.world.len() {
            let mut rotations = std::mem::take(&mut self.world.rotations);
            // Those that are awake are put right below.
            let end = self.end;
            for (index, rotation) in
                rotations.iter_mut().enumerate().filter(|(index, _)| !is_soft(*index))
            {
                *rotation =
                    rotation.after(end, self.world.angular_acceleration(index).to_degrees());
            }
            self.world.rotations = rotations;
            let World { position, velocity, acceleration, .. } = &mut *self.world;
            in_parts([position, velocity], |start, [positions, velocities]| {
                let bodies = positions.iter_mut().zip(velocities).zip(&acceleration[start..]);
                for (index, ((position, velocity), &acceleration)) in (start..).zip(bodies) {
                    if !is_soft(index) {
                        let path = Path { position: *position, velocity: *velocity, acceleration }
                            .after(end);
                        (*position, *velocity) = (path.position, path.velocity);
                    }
                }
            });
        }
        for mover in &mut self.movers.awake {
            mover.catch_up(self.end);
            let index = mover.index as usize;
            (self.world.position[index], self.world.velocity[index]) =
                (mover.path.position, mover.path.velocity);
            self.world.set_rotation(index, mover.rotation);
        }
        for index in (0..if self.boundary.wraps() { self.world.len() } else { 0 })
            .filter(|&index| !is_soft(index))
        {
            if !self.world.bodies[index].fixed && !self.world.material[index].is_gone {
                forces::wrap_body(self.world, &self.boundary, &mut self.log.ledger, index);
            }
        }
    }
}
