//! What is set to happen at a given time: changes, entries, bonds, ends, the actions of rules, and the frames themselves.

mod actions;
mod bonding;
mod changes;
mod delay;
mod edits;
mod entries;
mod pending_bonds;
mod sizes;
mod standing;

use std::collections::BTreeMap;

use flipbook_formats::scene::{Action, Column, Constant, Edit, Room, Scene, Span};
use serde::{Deserialize, Serialize};

use super::view_track::ViewTrack;
use crate::outcomes;
use crate::setup::PendingBody;
use crate::world::{EventLog, World};
pub(crate) use actions::Interlude;
use delay::Delays;
use entries::Entries;
use flipbook_formats::Diagnostic;
pub(crate) use pending_bonds::PendingBonds;

/// With more bodies than this, entries and ends wait for the end of their frame: each would cost a
/// whole step.
const MOST_FOR_OWN_STEPS: usize = 1000;

/// To cut a step takes work for every body. With more bodies than the first number, changes to bodies and bonds may
/// cut as many steps as come to the second number of bodies, or else the third number of steps, and one more in
/// every fourth frame. Beyond that they are [delayed](delay).
const CUTS: [u64; 3] = [100, 250_000, 32];

/// The same for rules: in all they may cut as many steps as come to the first number of bodies, and in each frame
/// as many more as come to the second.
const HALTS: [u64; 2] = [2_000_000, 50_000];

/// Times that differ by less than this share are the same, but for rounding.
const SAME: f64 = 1e-12;

pub(crate) struct Schedule<'a> {
    scene: &'a Scene,
    entries: Entries,
    pending_bonds: PendingBonds,
    /// When the next bond is due that has a `start`.
    next_bond: f64,
    state: State,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct State {
    /// How many of the scene's changes have been made.
    changed: usize,
    /// How many steps changes and bonds have cut.
    cuts: u64,
    /// The bodies that there have been at the times when rules have acted, added up.
    halts: u64,
    views: ViewTrack,
    /// The last time at which `time_scale` changed, and the frames of film that had passed by then.
    anchor: (f64, f64),
    /// The settings that have been given a value, but for a live formula.
    settings: BTreeMap<String, Constant>,
    /// The last frame, once a rule has said `stop`.
    stop: Option<u64>,
}

/// How far a schedule has got.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    state: State,
    entries: entries::Progress,
    pending_bonds: PendingBonds,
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
        (pending_bodies, originals): (Vec<PendingBody>, BTreeMap<u32, Vec<PendingBody>>),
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
            entries: Entries::new(pending_bodies, originals),
            next_bond: pending_bonds.next_start(scene, 0.0),
            pending_bonds,
            state: State::default(),
        })
    }

    pub fn progress(&self) -> Progress {
        let (state, pending_bonds) = (self.state.clone(), self.pending_bonds.clone());
        Progress { state, entries: self.entries.progress(), pending_bonds }
    }

    pub fn views(&self) -> &ViewTrack {
        &self.state.views
    }

    pub fn last_frame(&self) -> u64 {
        self.scene.room.last_frame().min(self.state.stop.unwrap_or(u64::MAX))
    }

    /// Goes on to the time of the `world`, and makes the changes to the room on the way. All that is
    /// yet to happen is as its own scene has it, whatever the scene of the `Progress` had.
    pub fn skip_to(
        &mut self,
        Progress { state, entries, pending_bonds }: Progress,
        world: &mut World,
    ) {
        let (scene, due) = (self.scene, world.time * (1.0 + SAME));
        let sets_end = |action: &Action| matches!(action, Action::Column(_, Column::End, _));
        let mut has_set_ends = scene.rules.has_live_variables()
            || scene.rules.rows.iter().any(|rule| sets_end(&rule.action));
        for (number, change) in scene.changes.iter().enumerate().take(state.changed) {
            match &change.edit {
                Edit::Room(edit) if number >= self.state.changed && !edit.is_of_view() => {
                    edit.apply(&mut world.room)
                }
                Edit::Bodies(_, Column::End, _) => has_set_ends = true,
                _ => {}
            }
        }
        let settings = state.settings.iter().filter_map(|(name, value)| value.edit_of(name));
        settings.for_each(|edit| edit.apply(&mut world.room));
        self.state = state;
        self.entries.skip_to(due, entries);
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
        let (time, frames) = self.state.anchor;
        time + (frame as f64 - frames) * room.time_scale / room.stage.fps
    }

    /// The place in the film of a time, in frames.
    fn position(&self, world: &World, time: f64) -> f64 {
        position(self.state.anchor, world, time)
    }

    /// Makes the changes of the view up to a time, before any change of `time_scale` that is due.
    pub fn follow_view(&mut self, world: &World, time: f64) {
        let State { views, anchor, .. } = &mut self.state;
        views.catch_up(self.scene, time * (1.0 + SAME), |time| position(*anchor, world, time));
    }

    /// Whether rules may cut a step on the way to `frame`.
    pub fn may_halt(&self, world: &World, frame: u64) -> bool {
        world.len() as u64 <= CUTS[0] || self.state.halts < HALTS[0] + HALTS[1] * frame
    }

    /// The next stretch on the way to `frame`. `None` once that is reached.
    pub fn next_stretch(&self, world: &World, frame: u64) -> Option<Stretch> {
        let frame_end = self.time_of(&world.room, frame);
        let count = world.len() as u64;
        let may_cut =
            count <= CUTS[0] || self.state.cuts < (CUTS[1] / count).max(CUTS[2]) + frame / 4;
        let mut changes = self.scene.changes[self.state.changed..]
            .iter()
            .take_while(|change| change.time < frame_end);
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
            self.scene.changes.get(self.state.changed).map_or(f64::INFINITY, |change| change.time);
        let next =
            change.min(self.next_bond).min(self.entries.next_start()).min(world.cache.first_end);
        next <= world.time * (1.0 + SAME) || self.entries.is_anyone_waiting()
    }

    /// Does all that is due. `None` if the world stays as it is, and otherwise whether a body has left or a change has
    /// been made.
    pub fn carry_out(&mut self, now: &mut Interlude<'_, 'a>) -> Result<Option<bool>, Diagnostic> {
        let count = now.world.len() as u64;
        if now.rules.as_ref().is_some_and(|rules| rules.has_due()) && count > CUTS[0] {
            self.state.halts += count;
        }
        let has_acted = self.act(now, &mut Delays::default())?;
        let Interlude { world, log, frame, .. } = now;
        let (due, changed_before) = (world.time * (1.0 + SAME), self.state.changed);
        let has_left =
            (has_acted || world.cache.first_end <= due) && remove_bodies(world, log, due);
        let has_entered = self.entries.admit(self.scene, &self.pending_bonds, world, log, due)?;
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

        let ends_frame = world.time == self.time_of(&world.room, *frame);
        self.make_changes(now, due, &mut delays)?;
        let has_changed = self.state.changed > changed_before;
        self.state.cuts += u64::from(!ends_frame && (first_bond <= due || has_changed));
        if has_changed {
            // A change may have set an `end` that is due.
            remove_bodies(now.world, now.log, due);
        }
        let is_edited = has_acted || has_left || has_changed;
        if let Some(rules) = now.rules.as_mut().filter(|_| is_edited) {
            sizes::release(now.world, rules);
        }
        Ok((may_bind || is_edited).then_some(is_edited))
    }
}

/// The place in the film of a time, in frames, from an `anchor` on.
fn position((since, frames): (f64, f64), world: &World, time: f64) -> f64 {
    frames + (time - since) / world.room.frame_time()
}

/// Takes out the bodies whose `end` has come, and tells whether there were any.
fn remove_bodies(world: &mut World, log: &mut EventLog, due: f64) -> bool {
    let is_due =
        |&index: &usize| world.material[index].end <= due && !world.material[index].is_gone;
    let mut leaving: Vec<usize> = (0..world.len()).filter(is_due).collect();
    leaving.sort_by_key(|&index| world.bodies[index].id);
    leaving.iter().for_each(|&index| outcomes::remove(world, log, index));
    !leaving.is_empty()
}
