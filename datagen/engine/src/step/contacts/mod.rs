//! Moves all bodies for a step under constant accelerations, through whatever they meet.
//!
//! The [event loop](super::events) has the free bodies and the small islands, and the soft solver the rest.
//! The two never touch within a step, so one runs after the other.
//!
//! Many bodies are sorted by place from time to time, so that neighbours are close in memory, and
//! a run of indices is a region that a thread can take.

mod halting;

use flipbook_formats::Walls;
use flipbook_formats::scene::Collide;
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::events::{EventLoop, Scope, tiles};
use crate::collision::Occupancy;
use crate::dynamics::{
    self, ContactCache, DueOutcome, Reaction, SoftSolver, fit_joints, fit_velocities,
};
use crate::forces::springs;
use crate::math::{DisjointSets, Renumbering, bisected};
use crate::outcomes::rules::{Among, Rules};
use crate::outcomes::{self, Shattering};
use crate::tolerances::NET_BODIES;
use crate::world::{BodyState, Boundary, EventLog, Fault, World, bonds};

/// With fewer solid bodies, all fit the processor's cache in any order.
const FEWEST_TO_SORT: usize = 2000;
const STEPS_BETWEEN_SORTS: u32 = 48;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Contacts {
    #[serde(skip)]
    events: EventLoop,
    pub soft: SoftSolver,
    /// The pairs of the small islands that bear a load or overlap.
    contact_cache: ContactCache,
    /// Bodies that may overlap something, and bodies that are to take soft steps.
    seeds: Vec<u32>,
    softened: Vec<u32>,
    /// Whether the world has been changed since the last step: from outside, or by a merge of bonded bodies.
    is_disturbed: bool,
    /// When it was last changed from outside.
    reviewed_at: f64,
    steps_to_sort: u32,
    /// Since the last sort. After a few, the tiles wait for the next.
    failed_tilings: u32,
}

impl Contacts {
    /// Whether any body takes soft steps, or is about to.
    pub fn has_soft_bodies(&self) -> bool {
        !(self.soft.is_empty() && self.softened.is_empty())
    }

    /// Whether nothing rests, overlaps or is jointed.
    pub fn is_free(&self, world: &World) -> bool {
        self.contact_cache.is_empty()
            && self.seeds.is_empty()
            && !self.has_soft_bodies()
            && world.bonds.joints.is_empty()
    }

    /// For each body, whether it has a contact or a joint.
    pub fn held(&self, world: &World) -> Vec<bool> {
        let mut is_held: Vec<bool> = (0..world.len())
            .map(|index| self.soft.has(index) || world.bonds.is_jointed(index))
            .collect();
        self.contact_cache
            .keys()
            .flat_map(|key| key.bodies())
            .for_each(|index| is_held[index] = true);
        is_held
    }

    /// The forces that contacts and joints exert at present.
    pub fn reactions(&self, world: &World, acceleration: impl Fn(usize) -> DVec3) -> Vec<Reaction> {
        let is_unsettled = self.reviewed_at == world.time;
        dynamics::reactions(world, &self.soft, (&self.contact_cache, is_unsettled), acceleration)
    }

    /// Takes in bodies that were placed or changed from outside, which may overlap.
    pub fn review(&mut self, world: &World) {
        (self.is_disturbed, self.reviewed_at) = (true, world.time);
        if self.soft.is_empty() {
            self.soft.wake();
        }
        let mut is_soft: Vec<bool> = (0..world.len()).map(|index| self.soft.has(index)).collect();
        self.softened
            .extend(soft_bodies(world).into_iter().filter(|&index| !is_soft[index as usize]));
        self.softened.iter().for_each(|&index| is_soft[index as usize] = true);
        self.seeds.extend(overlapping(world, &is_soft));
    }

    /// Takes the bodies that are gone out of the world, and lets the soft solver start anew.
    pub fn compact(&mut self, world: &mut World) {
        self.release(world);
        world.compact().iter().for_each(|places| self.renumber(places));
    }

    fn release(&mut self, world: &World) {
        if !self.soft.is_empty() {
            self.softened.extend(self.soft.release(world, &mut self.contact_cache));
            self.softened.extend(soft_bodies(world));
        }
    }

    fn renumber(&mut self, places: &Renumbering) {
        let contact_cache = std::mem::take(&mut self.contact_cache).into_iter();
        self.contact_cache = contact_cache
            .filter_map(|(key, resting)| Some((key.renumbered(places)?, resting)))
            .collect();
        for bodies in [&mut self.seeds, &mut self.softened] {
            *bodies = bodies.iter().filter_map(|&index| places.of(index)).collect();
        }
    }

    /// Gives the soft solver all that it needs for a step of `time`.
    pub fn prepare(&mut self, world: &mut World, time: f64) -> Result<(), Fault> {
        if self.soft.is_stale() {
            self.release(world);
        }
        let bodies = std::mem::take(&mut self.softened);
        self.soft.admit(world, bodies, true, &mut self.contact_cache, time)
    }

    /// Moves all bodies through one step, with their contacts. With `kicks_first`, as in Euler's
    /// method, a free body takes its whole acceleration at the start. Gives the time that is left if a rule halts.
    pub fn advance(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        rules: &mut Option<Rules>,
        dt: f64,
        kicks_first: bool,
    ) -> Result<f64, Fault> {
        let (end, mut left) = (world.time + dt, dt);
        if self.is_disturbed && !world.bonds.joints.is_empty() {
            self.release(world);
            // A velocity that the joints do not allow came from outside, so what it loses is work.
            log.ledger.work -= fit_velocities(world, log);
        }
        self.sort_when_due(world);
        self.prepare(world, dt)?;
        // The ids and the accelerations of the bodies whose kicks a halt would have to take back.
        let mut kicked = Vec::new();
        if kicks_first {
            let is_held = self.held(world);
            for index in
                (0..world.len()).filter(|&index| !is_held[index] && !world.cache.is_fixed[index])
            {
                if rules.as_ref().is_some_and(Rules::may_halt) {
                    kicked.push((world.bodies[index].id, world.acceleration[index]));
                }
                world.velocity[index] += std::mem::take(&mut world.acceleration[index]) * dt;
            }
        }
        loop {
            let (start, first_event) = (world.time, log.events.len());
            let driven = DrivenStart::of(world);
            let flown = match rules {
                Some(rules) => self.fly_watched(world, log, rules, left)?,
                None => self.fly(world, log, left)?,
            };
            self.is_disturbed &= flown == 0.0;
            if !self.soft.is_empty() {
                world.time = start;
                driven.restore(world);
                self.take_soft_steps(world, log, flown)?;
                log.events[first_event..].sort_by(|a, b| a.time.total_cmp(&b.time));
                if let Some(rules) = rules {
                    let among = if rules.may_halt() { Among::Soft } else { Among::All };
                    rules.observe((world, log), (flown, None), (among, false));
                }
            }
            (world.time, left) = (start + flown, left - flown);
            self.follow_changes(world, log, dt);
            if left <= 0.0 {
                break;
            } else if rules.as_ref().is_some_and(|rules| rules.has_halted) {
                for (id, acceleration) in kicked {
                    world
                        .index_of(id)
                        .into_iter()
                        .for_each(|own| world.velocity[own] -= acceleration * left);
                }
                return Ok(left);
            }
            self.prepare(world, left)?;
        }
        world.time = end;
        Ok(0.0)
    }

    /// Takes in bodies that have come or gone, and bonds that have broken or followed a merge. `h` is about
    /// the next step.
    pub fn follow_changes(&mut self, world: &mut World, log: &mut EventLog, h: f64) {
        if !world.is_cache_fresh() {
            self.compact(world);
        }
        self.is_disturbed |= follow_merges(world, log);
        for ids in std::mem::take(&mut world.bonds.snapped) {
            if let [Some(a), Some(b)] = ids.map(|id| world.index_of(id)) {
                log.fault = log.fault.or(self.soft.part(world, [a, b], h).err());
                self.seeds.extend(
                    [a, b]
                        .into_iter()
                        .filter(|&index| world.is_solid(index))
                        .map(|index| index as u32),
                );
            }
        }
    }

    /// Flies until an island needs soft steps, and gives the time flown.
    fn fly(&mut self, world: &mut World, log: &mut EventLog, dt: f64) -> Result<f64, Fault> {
        let seeds = std::mem::take(&mut self.seeds);
        if self.soft.members().len() == world.len() {
            self.events = EventLoop::default();
            return Ok(dt);
        }
        let is_plain = seeds.is_empty() && self.is_free(world) && log.trace.allows_tiles();
        if self.failed_tilings < 2 && is_plain && tiles::suit(world) {
            if tiles::fly(world, log, dt) {
                return Ok(dt);
            }
            self.failed_tilings += 1;
        }
        let scope = Scope::Whole {
            is_soft: &self.soft.is_member,
            seeds: &seeds,
            is_disturbed: self.is_disturbed,
        };
        let (flown, handover) = self.events.run(world, log, &mut self.contact_cache, dt, scope)?;
        if handover.is_hard {
            self.soft.hold();
        }
        self.seeds.extend(seeds.into_iter().filter(|_| !handover.bodies.is_empty()));
        self.softened.extend(handover.bodies);
        Ok(flown)
    }

    fn take_soft_steps(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        time: f64,
    ) -> Result<(), Fault> {
        let (start, mut left) = (world.time, time);
        while left > 0.0 {
            let (taken, due) = self.soft.advance(world, log, left, |world, pair, approach| {
                Shattering::most_restitution(world, pair, approach)
            })?;
            left -= taken;
            world.time = start + (time - left);
            if due.is_empty() {
                break;
            }
            // The others have flown on already, so all members stay, and none is added.
            let (mut members, count, waiting) =
                (self.soft.members().to_vec(), world.len(), std::mem::take(&mut self.softened));
            self.soft.release(world, &mut self.contact_cache);
            due.into_iter().for_each(|outcome| carry_out(world, log, outcome));
            log.fault.map_or(Ok(()), Err)?;
            members.extend(count as u32..world.len() as u32);
            self.softened = waiting;
            if let Some(places) = world.compact() {
                self.renumber(&places);
                members = members.iter().filter_map(|&index| places.of(index)).collect();
            }
            follow_merges(world, log);
            self.soft.admit(world, members, false, &mut self.contact_cache, left)?;
        }
        let boundary = Boundary::new(&world.room.stage);
        for index in self
            .soft
            .members()
            .iter()
            .map(|&index| index as usize)
            .filter(|_| boundary.walls == Walls::Remove)
        {
            if boundary.has_lost(world.outer_box(index), world.path(index)) {
                outcomes::leave(world, log, index);
            }
        }
        Ok(())
    }

    fn sort_when_due(&mut self, world: &mut World) {
        if self.steps_to_sort == 0
            && world.cache.solids >= FEWEST_TO_SORT
            && (self.soft.is_empty() || self.soft.is_stale())
        {
            let order = bisected(&world.position);
            self.release(world);
            world.rearrange(&order);
            self.renumber(&Renumbering::sorting(&order));
            (self.steps_to_sort, self.failed_tilings) = (STEPS_BETWEEN_SORTS, 0);
        }
        self.steps_to_sort = self.steps_to_sort.saturating_sub(1);
    }
}

/// The fixed bodies that move, as they were at the start of a flight. Soft steps take them the same way again.
struct DrivenStart(Vec<(usize, BodyState)>);

impl DrivenStart {
    fn of(world: &World) -> Self {
        let indices = world.cache.driven.iter().map(|&index| index as usize);
        Self(indices.map(|index| (index, world.state().of(index))).collect())
    }

    fn restore(self, world: &mut World) {
        self.0.into_iter().for_each(|(index, state)| world.set_state(index, state));
    }
}

/// The particles of objects, and the solid bodies of large nets of springs. Their steps are short anyway.
fn soft_bodies(world: &World) -> Vec<u32> {
    let mut bodies = world.cache.particles.clone();
    if world.cache.solids > NET_BODIES && springs::exist(world) {
        let (mut nets, mut sizes) = (DisjointSets::new(world.len()), vec![0; world.len()]);
        let moves = |index: usize| !world.bodies[index].fixed;
        let links =
            world.bonds.links.iter().filter(|link| world.bonds.law_of(link).acting[0] > 0.0);
        links
            .filter(|link| link.indices().into_iter().all(moves))
            .for_each(|link| nets.join(link.ends));
        let solids = || (0..world.len() as u32).filter(|&index| world.is_solid(index as usize));
        solids().for_each(|index| sizes[nets.find(index) as usize] += 1);
        bodies.extend(solids().filter(|&index| sizes[nets.find(index) as usize] > NET_BODIES));
    }
    bodies
}

/// Fits the bonds that have followed a body into a merge, and tells whether there were any.
fn follow_merges(world: &mut World, log: &mut EventLog) -> bool {
    let has_followed = std::mem::take(&mut world.bonds.has_followed);
    if has_followed {
        world.bonds.dashpots.clear();
        fit_joints(world, log);
        let loss = fit_velocities(world, log);
        log.ledger.add_heat(loss);
    }
    has_followed
}

fn carry_out(
    world: &mut World,
    log: &mut EventLog,
    DueOutcome { sides: sides @ (body, other), place, approach, mobility, impulse, mut heat }: DueOutcome,
) {
    if [body].into_iter().chain(other).all(|index| !world.material[index].is_gone) {
        match other.map(|other| ([body, other], world.collide(body).max(world.collide(other)))) {
            Some((pair, Collide::Stick)) => {
                bonds::stick(world, log, pair, place);
                world.bonds.has_followed = true;
            }
            Some((pair, collide)) if collide.fuses() => _ = outcomes::fuse(world, log, pair, place),
            _ => {
                if let Some(shattering) =
                    Shattering::of(world, log, sides, approach, mobility, &mut heat)
                {
                    shattering.apply(world, log, world.bounce_event(body, other, place, impulse));
                }
            }
        }
    }
    log.ledger.add_heat(heat);
}

/// Moving bodies that overlap a wall or another: at least one of each such pair. Those that `is_soft` names
/// are left out.
fn overlapping(world: &World, is_soft: &[bool]) -> Vec<u32> {
    /// So many are more than a small island, and those that they overlap come with them.
    const ENOUGH: usize = 1000;
    let boundary = Boundary::new(&world.room.stage);
    let mut taken = Occupancy::new(boundary, world.cache.solids, |index| world.outer_box(index));
    let counts = |&index: &usize| !is_soft[index] && !world.material[index].is_particle;
    let (fixed, moving): (Vec<usize>, Vec<usize>) =
        (0..world.len()).filter(counts).partition(|&index| world.cache.is_fixed[index]);
    let bounces =
        |index: usize| world.cache.is_solid[index] && world.collide(index) < Collide::Merge;
    fixed
        .into_iter()
        .filter(|&index| bounces(index))
        .for_each(|index| taken.add(world.position[index], world.collider(index)));
    let mut found = Vec::new();
    for index in moving {
        let (position, collider) = (world.position[index], world.collider(index));
        if (bounces(index) && !taken.is_free(position, collider))
            || (boundary.bounces() && !boundary.holds(collider, position, 0.0))
        {
            found.push(index as u32);
        }
        if bounces(index) && (found.len() < ENOUGH || found.last() != Some(&(index as u32))) {
            taken.add(position, collider);
        }
    }
    found
}
