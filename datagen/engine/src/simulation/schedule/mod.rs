//! What is set to happen at a given time: changes, entries, bonds and ends, and the frames themselves.

mod bonding;
mod delay;
mod edits;
mod entries;
mod pending_bonds;

use std::collections::BTreeMap;

use flipbook_formats::scene::{Column, Edit, Room, Scene, Span};
use serde::{Deserialize, Serialize};

use super::properties;
use super::view_track::ViewTrack;
use crate::outcomes;
use crate::setup::PendingBody;
use crate::world::{EventLog, World};
use delay::Delays;
use entries::Entries;
use flipbook_formats::Diagnostic;
use pending_bonds::End;
pub(crate) use pending_bonds::PendingBonds;

/// With more bodies than this, entries and ends wait for the end of their frame: each would cost a
/// whole step.
const MOST_FOR_OWN_STEPS: usize = 1000;

/// To cut a step takes work for every body. With more bodies than the first number, changes to bodies and bonds may
/// cut as many steps as come to the second number of bodies, or else the third number of steps, and one more in
/// every fourth frame. Beyond that they are [delayed](delay).
const CUTS: [u64; 3] = [100, 250_000, 32];

/// Times that differ by less than this share are the same, but for rounding.
const SAME: f64 = 1e-12;

pub(crate) struct Schedule<'a> {
    scene: &'a Scene,
    /// How many of the scene's changes have been made.
    changed: usize,
    /// How many steps changes and bonds have cut.
    cuts: u64,
    entries: Entries,
    pending_bonds: PendingBonds,
    /// When the next bond is due that has a `start`.
    next_bond: f64,
    pub(super) views: ViewTrack,
    /// The last time at which `time_scale` changed, and the frames of film that had passed by then.
    anchor: (f64, f64),
}

/// How far a schedule has got.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    cuts: u64,
    changed: usize,
    anchor: (f64, f64),
    waiting: Vec<End>,
    last_entries: BTreeMap<u32, f64>,
    pending_bonds: PendingBonds,
    views: ViewTrack,
}

/// Time in which nothing is set to happen.
pub(crate) struct Stretch {
    pub span: f64,
    pub end: f64,
}

impl<'a> Schedule<'a> {
    /// Makes the bonds of the `world` at its start.
    pub fn new(
        scene: &'a Scene,
        pending_bodies: Vec<PendingBody>,
        mut pending_bonds: PendingBonds,
        world: &mut World,
    ) -> Result<Self, Diagnostic> {
        pending_bonds.check(scene, world)?;
        if let Some((row, [cause, remedy])) =
            pending_bonds.bind(scene, world, 0.0, (&mut Delays::default(), 0.0))
        {
            return Err(scene.locate_bond(row, Diagnostic::error(cause, remedy)));
        }
        Ok(Self {
            scene,
            changed: 0,
            cuts: 0,
            entries: Entries::new(pending_bodies),
            next_bond: pending_bonds.next_start(scene, 0.0),
            pending_bonds,
            views: ViewTrack::default(),
            anchor: (0.0, 0.0),
        })
    }

    pub fn progress(&self) -> Progress {
        let Self { changed, cuts, anchor, ref entries, ref pending_bonds, .. } = *self;
        Progress {
            changed,
            cuts,
            anchor,
            waiting: entries.who_waits(),
            last_entries: entries.last_entries.clone(),
            pending_bonds: pending_bonds.clone(),
            views: self.views.clone(),
        }
    }

    /// Goes on to the time of the `world`, and makes the changes to the room on the way. All that is
    /// yet to happen is as its own scene has it, whatever the scene of the `Progress` had.
    pub fn skip_to(
        &mut self,
        Progress { changed, cuts, anchor, waiting, last_entries, pending_bonds, views }: Progress,
        world: &mut World,
    ) {
        let (scene, due, mut has_set_ends) = (self.scene, world.time * (1.0 + SAME), false);
        for (number, change) in scene.changes.iter().enumerate().take(changed) {
            match &change.edit {
                Edit::Room(edit) if number >= self.changed => edit.apply(&mut world.room),
                Edit::Bodies(_, Column::End, _) => has_set_ends = true,
                _ => {}
            }
        }
        (self.changed, self.anchor, self.entries.last_entries) = (changed, anchor, last_entries);
        (self.cuts, self.views) = (cuts, views);
        self.entries.skip_to(due, &waiting);
        self.pending_bonds.skip_to(scene, due, pending_bonds);
        self.next_bond = self.pending_bonds.next_start(scene, due);
        if !has_set_ends {
            for index in 0..world.len() {
                let end = scene.rows[world.material[index].row as usize].span(Column::End);
                let end = end.unwrap_or(Span::of(f64::INFINITY));
                if end.is_single()
                    && std::mem::replace(&mut world.material[index].end, end.low) != end.low
                {
                    world.mark_dirty();
                }
            }
        }
    }

    fn time_of(&self, room: &Room, frame: u64) -> f64 {
        self.anchor.0 + (frame as f64 - self.anchor.1) * room.time_scale / room.stage.fps
    }

    /// Makes the changes of the view up to the present, before any change of `time_scale` that is due.
    pub fn follow_view(&mut self, world: &World) {
        let (time, frames) = self.anchor;
        let position = |later: f64| frames + (later - time) / world.room.frame_time();
        self.views.catch_up(self.scene, world.time * (1.0 + SAME), position);
    }

    /// The next stretch on the way to `frame`. `None` once that is reached.
    pub fn next_stretch(&self, world: &World, frame: u64) -> Option<Stretch> {
        let frame_end = self.time_of(&world.room, frame);
        let count = world.len() as u64;
        let may_cut = count <= CUTS[0] || self.cuts < (CUTS[1] / count).max(CUTS[2]) + frame / 4;
        let mut changes =
            self.scene.changes[self.changed..].iter().take_while(|change| change.time < frame_end);
        let change = changes.find(|change| may_cut || !matches!(change.edit, Edit::Bodies(..)));
        let mut next = change.map_or(f64::INFINITY, |change| change.time);
        if may_cut {
            next = next.min(self.next_bond);
        }
        if world.len() <= MOST_FOR_OWN_STEPS {
            next = next.min(self.entries.next_start()).min(world.cache.first_end);
        }
        let end = if next < frame_end * (1.0 - SAME) { next.max(world.time) } else { frame_end };
        // A whole frame has the same length every time, whatever the rounding of its two ends.
        let is_whole = end == frame_end && world.time == self.time_of(&world.room, frame - 1);
        let span = if is_whole { world.room.frame_time() } else { end - world.time };
        (world.time < frame_end).then_some(Stretch { span, end })
    }

    /// Whether anything is due, or waits for its turn.
    pub fn has_due(&self, world: &World) -> bool {
        let change =
            self.scene.changes.get(self.changed).map_or(f64::INFINITY, |change| change.time);
        let next =
            change.min(self.next_bond).min(self.entries.next_start()).min(world.cache.first_end);
        next <= world.time * (1.0 + SAME) || self.entries.is_anyone_waiting()
    }

    /// Does all that is due, on the way to `frame`. `None` if the world stays as it is, and otherwise
    /// whether a body has left or a change has been made.
    pub fn carry_out(&mut self, world: &mut World, log: &mut EventLog, frame: u64) -> Option<bool> {
        let (due, changed_before) = (world.time * (1.0 + SAME), self.changed);
        let gone = if world.cache.first_end <= due {
            remove_bodies(world, log, due, &[])
        } else {
            Vec::new()
        };
        let count = world.len();
        let has_entered = self.entries.admit(self.scene, &self.pending_bonds, world, log, due);
        properties::assign(self.scene, world, count);
        let (first_bond, mut delays) = (self.next_bond, Delays::default());
        let may_bind = has_entered || first_bond <= due;
        if may_bind {
            self.next_bond = self.pending_bonds.next_start(self.scene, due);
        }
        if let Some((row, [cause, remedy])) = may_bind
            .then(|| self.pending_bonds.bind(self.scene, world, due, (&mut delays, first_bond)))
            .flatten()
        {
            let warning = Diagnostic::warning(format!("{cause}, so it is not made"), remedy);
            log.warnings.push(self.scene.locate_bond(row, warning));
        }

        let ends_frame = world.time == self.time_of(&world.room, frame);
        let pending = &self.scene.changes[self.changed..];
        let changes = &pending[..pending.partition_point(|change| change.time <= due)];
        let targets = edits::Targets::find(world, changes);
        self.cuts += u64::from(!ends_frame && (first_bond <= due || !changes.is_empty()));
        for change in changes {
            match &change.edit {
                Edit::Room(edit) => {
                    let (before, (time, frames)) = (world.room.time_scale, self.anchor);
                    let passed = frames + (world.time - time) / world.room.frame_time();
                    edit.apply(&mut world.room);
                    if world.room.time_scale != before {
                        self.anchor = (world.time, if ends_frame { frame as f64 } else { passed });
                    }
                }
                Edit::Variable(index, value) => world.variables[*index] = *value,
                Edit::Bodies(target, column, row) => {
                    let meant = targets.of(target);
                    for &index in &meant {
                        let edit = |world: &mut World| {
                            edits::apply(self.scene, world, self.changed, index, *column, row)
                        };
                        if edits::moves(*column) {
                            delays.change(world, index, change.time, edit)
                        } else {
                            edit(world)
                        }
                    }
                    if meant.is_empty() {
                        log.warnings.push(self.scene.locate(row, edits::no_body(change.time)));
                    }
                }
            }
            self.changed += 1;
        }
        if self.changed > changed_before {
            // A change may have set an `end` that is due.
            remove_bodies(world, log, due, &gone);
        }
        let is_edited = !gone.is_empty() || self.changed > changed_before;
        (may_bind || is_edited).then_some(is_edited)
    }
}

/// Takes out the bodies whose `end` has come, unless they are `gone`, and gives them in rising order.
fn remove_bodies(world: &mut World, log: &mut EventLog, due: f64, gone: &[usize]) -> Vec<usize> {
    let is_due =
        |index: &usize| world.material[*index].end <= due && gone.binary_search(index).is_err();
    let leaving: Vec<usize> = (0..world.len()).filter(is_due).collect();
    let mut by_id = leaving.clone();
    by_id.sort_by_key(|&index| world.bodies[index].id);
    by_id.into_iter().for_each(|index| outcomes::remove(world, log, index));
    leaving
}
