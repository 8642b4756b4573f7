//! Bodies that enter after the start, each when its time has come and its place is free.

use std::collections::BTreeMap;

use flipbook_formats::animation::EventKind;
use flipbook_formats::scene::{Collide, Member, Scene, Target};
use flipbook_formats::{Diagnostic, limits};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::pending_bonds::{End, PendingBonds};
use super::standing::{self, Source, Standing};
use crate::collision::Occupancy;
use crate::math::Path;
use crate::setup::{PendingBody, enter};
use crate::simulation::properties;
use crate::world::{BodyDef, Boundary, Collider, EventLog, RoundedBox, Warning, World};

/// Seconds of film that a body waits, with no other of its row entering, before that is reported.
const PATIENCE: f64 = 3.0;

/// Copies of one row that may wait for a place.
const MOST_COPIES: u32 = 1000;
/// Once so many copies of a row have found their places taken, the others wait for the next turn.
const MOST_REFUSALS: u32 = 16;

pub(super) struct Entries {
    /// The latest first.
    ahead: Vec<PendingBody>,
    /// The bodies whose place was taken, the earliest first.
    waiting: Vec<PendingBody>,
    /// The bodies of each row that a rule may copy.
    originals: BTreeMap<u32, Vec<PendingBody>>,
    history: History,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct History {
    /// For each row, when the last of its bodies entered.
    last_entries: BTreeMap<u32, f64>,
    standing: Standing,
    /// For each row, how many copies have been made, and how many of them wait.
    copies: BTreeMap<u32, [u32; 2]>,
}

/// How far the entries have got.
#[derive(Serialize, Deserialize)]
pub(super) struct Progress {
    /// Each with its start.
    waiting: Vec<(End, f64)>,
    history: History,
}

impl Entries {
    pub fn new(
        mut pending_bodies: Vec<PendingBody>,
        originals: BTreeMap<u32, Vec<PendingBody>>,
    ) -> Self {
        pending_bodies.sort_by(|a, b| a.start.total_cmp(&b.start));
        pending_bodies.reverse();
        Self { ahead: pending_bodies, waiting: Vec::new(), originals, history: History::default() }
    }

    pub fn progress(&self) -> Progress {
        let waiting = self.waiting.iter().map(|pending| (End::of(&pending.draft), pending.start));
        Progress { waiting: waiting.collect(), history: self.history.clone() }
    }

    /// Goes on to a time by which all that are `due` have entered, but for those that wait.
    pub fn skip_to(&mut self, due: f64, Progress { waiting, history }: Progress) {
        self.call(due);
        let called = self.waiting.iter().map(|pending| (End::of(&pending.draft), *pending));
        let called: BTreeMap<End, PendingBody> = called.collect();
        let find = |(end, start): (End, f64)| match end {
            End::Member(row, member) if !called.contains_key(&end) => {
                self.copy_of(Member { row, member }, start)
            }
            _ => called.get(&end).copied(),
        };
        (self.waiting, self.history) = (waiting.into_iter().filter_map(find).collect(), history);
    }

    /// The copy that has this number in its row.
    fn copy_of(&self, Member { row, member }: Member, start: f64) -> Option<PendingBody> {
        let originals = self.originals.get(&row)?;
        let mut copy = originals[(member as usize).checked_rem(originals.len())?];
        (copy.draft.body.member, copy.start) = (member, start);
        Some(copy)
    }

    /// Lets one more body like `source` enter from this time on.
    pub fn copy(&mut self, source: Member, time: f64, log: &mut EventLog) {
        let count = self.originals.get(&source.row).map_or(0, Vec::len) as u32;
        let [made, waiting] = *self.history.copies.entry(source.row).or_default();
        let member = (made + 1)
            .checked_mul(count)
            .and_then(|first| first.checked_add(source.member.checked_rem(count)?));
        match member.and_then(|member| self.copy_of(Member { member, ..source }, time)) {
            Some(copy) if waiting < MOST_COPIES => {
                self.waiting.push(copy);
                self.history.copies.insert(source.row, [made + 1, waiting + 1]);
            }
            _ => log.raise(Warning::TooManyCopies, time),
        }
    }

    /// The body of a name that its next copy is of. They take turns.
    pub fn next_source(&self, scene: &Scene, rows: &[u32], member: Option<u32>) -> Option<Member> {
        let made = |row: u32| self.history.copies.get(&row).map_or(0, |[made, _]| *made);
        let count = |row: u32| scene.rows[row as usize].count();
        let rows = rows.iter().copied().filter(|&row| count(row) > member.unwrap_or(0));
        let row = rows.min_by_key(|&row| made(row) / count(row))?;
        Some(Member { row, member: member.unwrap_or(made(row) % count(row)) })
    }

    /// Keeps a change for the bodies of a name that have yet to enter, and tells whether there may be any. How they
    /// start changes only while none of their row has entered, as a kick is otherwise meant for those in the room.
    pub fn let_stand(&mut self, scene: &Scene, target: &Target, source: Source) -> bool {
        let (Target::Rows(rows, member), Some(column)) = (target, source.column(scene)) else {
            return false;
        };
        let mut stands = false;
        for &number in rows {
            let row = &scene.rows[number as usize];
            let has_begun = !row.is_late()
                || (member.is_none() && self.history.last_entries.contains_key(&number));
            if (row.is_late() || self.originals.contains_key(&number))
                && !(has_begun && row.is_initial(column))
            {
                self.history.standing.add(scene, (number, *member), source.clone());
                stands = true;
            }
        }
        let is_meant = |pending: &PendingBody| {
            target.includes(
                0,
                Member { row: pending.draft.material.row, member: pending.draft.body.member },
            )
        };
        stands
            && (!self.originals.is_empty()
                || self.ahead.iter().rev().chain(&self.waiting).any(is_meant))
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
    ) -> Result<bool, Diagnostic> {
        let held_up = self.waiting.len();
        self.call(due);
        if self.waiting.is_empty() {
            return Ok(false);
        }
        let (boundary, count_before) = (Boundary::new(&world.room.stage), world.len());
        let mut taken = Occupancy::new(boundary, world.len(), |index| world.outer_box(index));
        let (outlines, mut takers) = (world.outlines.clone(), Vec::new());
        let collider = |def: &BodyDef| outlines.collider(&def.body, def.rotation.angle);
        for index in (0..world.len()).filter(|&index| {
            world.is_tangible(index)
                && world.material[index].end > due
                && !world.material[index].is_gone
        }) {
            taken.add(world.position[index], collider(&world.def(index)));
            takers.push(End::of(&world.def(index)));
        }
        let (mut place_in_line, due_bonds) = (0, pending_bonds.due(scene, due));
        let (mut refusals, mut entered) = (BTreeMap::<u32, u32>::new(), Vec::new());
        let History { last_entries, standing, copies } = &mut self.history;
        // Tells whether a body has to wait on.
        let mut attempt = |pending: &PendingBody, is_held_up: bool| -> Result<bool, Diagnostic> {
            let pending = pending.redrafted(scene, world)?;
            let Some(def) = pending.def(scene, world) else {
                return Ok(pending.may_yet_enter(due));
            };
            let changes = standing.due(scene, world, &def);
            let def = standing::changed(scene, world, def, &changes);
            if def.material.end <= due {
                return Ok(false);
            }
            let is_solid = def.material.collide.unwrap_or(world.room.collide) != Collide::Pass;
            let is_in_way = |key: usize| !due_bonds.contains(&[takers[key], End::of(&def)]);
            let is_free = |position, collider: Collider| {
                !is_solid || !taken.overlaps(position, collider, is_in_way)
            };
            let delay = if is_held_up { 0.0 } else { world.time - pending.start };
            let Some(def) = placed(def, delay, world, &boundary, is_free) else { return Ok(true) };
            if is_solid {
                taken.add(def.position, collider(&def));
                takers.push(End::of(&def));
            }
            last_entries.insert(def.material.row, world.time);
            let indices = enter(scene, world, def, pending.soft_material);
            indices.clone().for_each(|index| log.record(world.event(EventKind::Add, index, None)));
            entered.push((indices, changes));
            Ok(false)
        };
        let mut error = None;
        self.waiting.retain(|pending| {
            place_in_line += 1;
            let (row, is_copy) = (pending.draft.material.row, pending.is_copy(scene));
            if is_copy && refusals.get(&row) >= Some(&MOST_REFUSALS) {
                return true;
            }
            let waits = attempt(pending, place_in_line <= held_up).unwrap_or_else(|own| {
                error = Some(own);
                true
            });
            match copies.get_mut(&row).filter(|_| is_copy) {
                Some(_) if waits => *refusals.entry(row).or_default() += 1,
                Some([_, waiting]) => *waiting -= 1,
                None => {}
            }
            waits
        });
        error.map_or(Ok(()), Err)?;
        properties::assign(scene, world, count_before);
        for (indices, changes) in entered {
            indices.for_each(|index| standing::complete(scene, world, index, &changes));
        }
        let is_blocked = |pending: &PendingBody| {
            let last_entry =
                self.history.last_entries.get(&pending.draft.material.row).unwrap_or(&0.0);
            world.time - pending.start.max(*last_entry) > PATIENCE * world.room.time_scale
        };
        if self.waiting.iter().any(is_blocked) {
            log.raise(Warning::Blocked, world.time);
        }
        if world.len() as u64 > limits::BODIES {
            let cause = format!(
                "at time {} copies would make more than {} bodies",
                world.time as f32,
                limits::BODIES
            );
            return Err(Diagnostic::error(
                cause,
                "give the rule that makes them a number under `times`",
            ));
        }
        Ok(world.len() > count_before)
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
