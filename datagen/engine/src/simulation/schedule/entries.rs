//! Bodies that enter after the start, each when its time has come and its place is free.

use std::collections::{BTreeMap, BTreeSet};

use flipbook_formats::animation::EventKind;
use flipbook_formats::scene::{Collide, Scene};
use glam::DVec2;

use super::pending_bonds::{End, PendingBonds};
use crate::collision::Occupancy;
use crate::math::Path;
use crate::setup::{PendingBody, enter};
use crate::world::{BodyDef, Boundary, Collider, EventLog, RoundedBox, Warning, World};

/// Seconds of film that a body waits, with no other of its row entering, before that is reported.
const PATIENCE: f64 = 3.0;

pub(super) struct Entries {
    /// The latest first.
    ahead: Vec<PendingBody>,
    /// The bodies whose place was taken, the earliest first.
    waiting: Vec<PendingBody>,
    /// For each row, when the last of its bodies entered.
    pub last_entries: BTreeMap<u32, f64>,
}

impl Entries {
    pub fn new(mut pending_bodies: Vec<PendingBody>) -> Self {
        pending_bodies.sort_by(|a, b| a.start.total_cmp(&b.start));
        pending_bodies.reverse();
        Self { ahead: pending_bodies, waiting: Vec::new(), last_entries: BTreeMap::new() }
    }

    pub fn who_waits(&self) -> Vec<End> {
        self.waiting.iter().map(|pending| End::of(&pending.draft)).collect()
    }

    /// Goes on to a time by which all that are `due` have entered, but for those `waiting`.
    pub fn skip_to(&mut self, due: f64, waiting: &[End]) {
        let waiting: BTreeSet<&End> = waiting.iter().collect();
        self.call(due);
        self.waiting.retain(|pending| waiting.contains(&End::of(&pending.draft)));
    }

    fn call(&mut self, due: f64) {
        self.waiting
            .extend(std::iter::from_fn(|| self.ahead.pop_if(|pending| pending.start <= due)));
    }

    pub fn is_anyone_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn next_start(&self) -> f64 {
        self.ahead.last().map_or(f64::INFINITY, |pending| pending.start)
    }

    /// Lets in those that are due by `due` and have room. Those that they are to be bonded to
    /// are not in their way. Tells whether there were any.
    pub fn admit(
        &mut self,
        scene: &Scene,
        pending_bonds: &PendingBonds,
        world: &mut World,
        log: &mut EventLog,
        due: f64,
    ) -> bool {
        let held_up = self.waiting.len();
        self.call(due);
        if self.waiting.is_empty() {
            return false;
        }
        let (boundary, count_before) = (Boundary::new(&world.room.stage), world.len());
        let mut taken = Occupancy::new(boundary, world.len(), |index| world.outer_box(index));
        let (outlines, mut takers) = (world.outlines.clone(), Vec::new());
        let collider = |def: &BodyDef| outlines.collider(&def.body, def.rotation.angle);
        for index in (0..world.len())
            .filter(|&index| world.is_tangible(index) && world.material[index].end > due)
        {
            taken.add(world.position[index], collider(&world.def(index)));
            takers.push(End::of(&world.def(index)));
        }
        let (mut place_in_line, due_bonds) = (0, pending_bonds.due(scene, due));
        self.waiting.retain(|pending| {
            place_in_line += 1;
            let Some(def) = pending.def(scene, world).filter(|def| def.material.end > due) else {
                return pending.may_yet_enter(due);
            };
            let is_solid = def.material.collide.unwrap_or(world.room.collide) != Collide::Pass;
            let is_in_way = |key: usize| !due_bonds.contains(&[takers[key], End::of(&def)]);
            let is_free = |position, collider: Collider| {
                !is_solid || !taken.overlaps(position, collider, is_in_way)
            };
            let delay = if place_in_line > held_up { world.time - pending.start } else { 0.0 };
            let Some(def) = placed(def, delay, world, &boundary, is_free) else { return true };
            if is_solid {
                taken.add(def.position, collider(&def));
                takers.push(End::of(&def));
            }
            self.last_entries.insert(def.material.row, world.time);
            for index in enter(scene, world, def, pending.soft_material) {
                log.record(world.event(EventKind::Add, index, None));
            }
            false
        });
        let is_blocked = |pending: &PendingBody| {
            let last_entry = self.last_entries.get(&pending.draft.material.row).unwrap_or(&0.0);
            world.time - pending.start.max(*last_entry) > PATIENCE * world.room.time_scale
        };
        if self.waiting.iter().any(is_blocked) {
            log.raise(Warning::Blocked, world.time);
        }
        world.len() > count_before
    }
}

/// A body that enters `delay` after its time, where it would be by now if its way there is free,
/// and otherwise where it starts if that is.
fn placed(
    def: BodyDef,
    delay: f64,
    world: &World,
    boundary: &Boundary,
    is_free: impl Fn(DVec2, Collider) -> bool,
) -> Option<BodyDef> {
    let BodyDef { position, velocity, .. } = def;
    let collider = world.outlines.collider(&def.body, def.rotation.angle);
    if delay > 0.0 && def.rotation.spin == 0.0 && !def.body.fixed {
        let path = Path { position, velocity, acceleration: world.gravity() };
        let way = path.bounds(delay);
        let swept = RoundedBox { half: way.size() / 2.0, radius: 0.0 } + collider.outer_box();
        if is_free(way.centre(), swept.into())
            && !boundary.is_near_wall(way.grown(collider.outer_box().reach()))
        {
            let Path { position, velocity, .. } = path.after(delay);
            return Some(BodyDef { position: boundary.wrapped(position), velocity, ..def });
        }
    }
    is_free(position, collider).then_some(def)
}
