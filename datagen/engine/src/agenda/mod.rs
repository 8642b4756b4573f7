//! What is set to happen at a given time: changes, entries, bonds and ends, and the frames themselves.

mod bindings;
mod edits;
mod entries;

use flipbook_formats::scene::{Edit, Room, Scene};
use serde::{Deserialize, Serialize};

use crate::journal::Journal;
use crate::outcomes;
use crate::setup::Latecomer;
use crate::world::World;
use bindings::{Bindings, NO_LENGTH};
use entries::Entries;
use flipbook_formats::Diagnostic;

/// With more bodies than this, entries and ends wait for the end of their frame: each would cost a
/// whole step.
const MOST_FOR_OWN_STEPS: usize = 1000;

/// Times that differ by less than this share are the same, but for rounding.
const SAME: f64 = 1e-12;

pub(crate) struct Agenda<'a> {
    scene: &'a Scene,
    /// How many of the scene's changes have been made.
    changed: usize,
    entries: Entries,
    bindings: Bindings,
    /// The last time at which `time_scale` changed, and the frames of film that had passed by then.
    anchor: (f64, f64),
}

/// How far an agenda has got.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    changed: usize,
    anchor: (f64, f64),
    ahead: usize,
    waiting: Vec<Latecomer>,
    bindings: Bindings,
}

/// Time in which nothing is set to happen.
pub(crate) struct Stretch {
    pub span: f64,
    pub end: f64,
}

impl<'a> Agenda<'a> {
    /// Makes the bonds of the `world` at its start.
    pub fn new(
        scene: &'a Scene,
        latecomers: Vec<Latecomer>,
        world: &mut World,
    ) -> Result<Self, Diagnostic> {
        let mut bindings = Bindings::of(scene, world)?;
        if let Some(row) = bindings.bind(scene, world) {
            return Err(scene.locate_bond(row, Diagnostic::error(NO_LENGTH[0], NO_LENGTH[1])));
        }
        Ok(Self {
            scene,
            changed: 0,
            entries: Entries::new(latecomers),
            bindings,
            anchor: (0.0, 0.0),
        })
    }

    pub fn progress(&self) -> Progress {
        let Self { changed, anchor, ref entries, ref bindings, .. } = *self;
        Progress {
            changed,
            anchor,
            ahead: entries.ahead.len(),
            waiting: entries.waiting.clone(),
            bindings: bindings.clone(),
        }
    }

    /// Goes on to a later point, and makes the changes to the room on the way.
    pub fn skip_to(
        &mut self,
        Progress { changed, anchor, ahead, waiting, bindings }: Progress,
        room: &mut Room,
    ) {
        for change in self.scene.changes.iter().take(changed).skip(self.changed) {
            if let Edit::Room(edit) = &change.edit {
                edit.apply(room);
            }
        }
        (self.changed, self.anchor, self.entries.waiting) = (changed, anchor, waiting);
        self.entries.ahead.truncate(ahead);
        self.bindings = bindings;
    }

    fn time_of(&self, room: &Room, frame: u64) -> f64 {
        self.anchor.0 + (frame as f64 - self.anchor.1) * room.time_scale / room.stage.fps
    }

    /// The next stretch on the way to `frame`. `None` once that is reached.
    pub fn next_stretch(&self, world: &World, frame: u64) -> Option<Stretch> {
        let frame_end = self.time_of(&world.room, frame);
        let mut next =
            self.scene.changes.get(self.changed).map_or(f64::INFINITY, |change| change.time);
        if world.len() <= MOST_FOR_OWN_STEPS {
            next = next.min(self.entries.next_start()).min(world.census.first_end);
        }
        let end = if next < frame_end * (1.0 - SAME) { next.max(world.time) } else { frame_end };
        // A whole frame has the same length every time, whatever the rounding of its two ends.
        let is_whole = end == frame_end && world.time == self.time_of(&world.room, frame - 1);
        let span = if is_whole { world.room.frame_time() } else { end - world.time };
        (world.time < frame_end).then_some(Stretch { span, end })
    }

    /// Does all that is due, on the way to `frame`. Tells whether the world has changed.
    pub fn carry_out(&mut self, world: &mut World, journal: &mut Journal, frame: u64) -> bool {
        let (due, changed_before) = (world.time * (1.0 + SAME), self.changed);
        let candidates = if world.census.first_end <= due { world.len() } else { 0 };
        let mut leaving: Vec<usize> =
            (0..candidates).filter(|&index| world.matter[index].end <= due).collect();
        leaving.sort_by_key(|&index| world.bodies[index].id);
        leaving.iter().for_each(|&index| outcomes::remove(world, journal, index));
        let has_entered = self.entries.admit(self.scene, &self.bindings, world, journal, due);
        if let Some(row) = has_entered.then(|| self.bindings.bind(self.scene, world)).flatten() {
            let warning =
                Diagnostic::warning(format!("{}, so it is not made", NO_LENGTH[0]), NO_LENGTH[1]);
            journal.warnings.push(self.scene.locate_bond(row, warning));
        }

        let ends_frame = world.time == self.time_of(&world.room, frame);
        while let Some(change) =
            self.scene.changes.get(self.changed).filter(|change| change.time <= due)
        {
            match &change.edit {
                Edit::Room(edit) => {
                    let (before, (time, frames)) = (world.room.time_scale, self.anchor);
                    let passed = frames + (world.time - time) / world.room.frame_time();
                    edit.apply(&mut world.room);
                    if world.room.time_scale != before {
                        self.anchor = (world.time, if ends_frame { frame as f64 } else { passed });
                    }
                }
                Edit::Bodies(target, column, row) => {
                    if !edits::apply(self.scene, world, self.changed, target, *column, row) {
                        journal.warnings.push(self.scene.locate(row, edits::no_body(change.time)));
                    }
                }
            }
            self.changed += 1;
        }
        has_entered || !leaving.is_empty() || self.changed > changed_before
    }
}
