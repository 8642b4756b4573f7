//! The rows of `[changes]` as their time comes, and the cells that follow a variable.

use flipbook_formats::Diagnostic;
use flipbook_formats::scene::{Edit, RoomEdit, Target};

use super::actions::Interlude;
use super::delay::Delays;
use super::standing::Source;
use super::{Schedule, edits};
use crate::math::{Purpose, Rng};
use crate::world::{FormulaSource, World};

impl<'s> Schedule<'s> {
    /// Makes the changes that are `due` by that time.
    pub(super) fn make_changes(
        &mut self,
        now: &mut Interlude<'_, 's>,
        due: f64,
        delays: &mut Delays,
    ) -> Result<(), Diagnostic> {
        let (scene, pending) = (self.scene, &self.scene.changes[self.state.changed..]);
        let changes = &pending[..pending.partition_point(|change| change.time <= due)];
        let targets = edits::Targets::find(now.world, changes.iter().map(|change| &change.edit));
        for change in changes {
            let (number, world) = (self.state.changed, &mut *now.world);
            let computed = change.is_live.then(|| change.edit.with_variables(&world.variables));
            let computed = computed.transpose()?;
            let edit = computed.as_ref().unwrap_or(&change.edit);
            match (edit, now.rules.as_deref_mut()) {
                (Edit::Room(edit), _) => self.edit_room(world, edit, (now.frame, change.ease))?,
                (Edit::Variable(index, value), None) => {
                    world.variables[*index] = value.constant().map_or(0.0, |value| value.number())
                }
                (Edit::Variable(index, source), Some(rules)) => {
                    let before = world.variables.clone();
                    if let Some(value) = rules.compute_change(world, number, source)? {
                        rules.assign(world, (*index, value), (source, change.time))?;
                    }
                    self.follow_variables(now, &before, delays)?;
                }
                (Edit::Bodies(target, _, row), _) => {
                    let (meant, source) =
                        (targets.of(target), FormulaSource::of_changes(number as u32));
                    self.edit_bodies(
                        world,
                        edit,
                        &meant,
                        (source, number as u64),
                        (delays, change.time),
                    );
                    if !self.entries.let_stand(scene, target, Source::Change(number))
                        && meant.is_empty()
                    {
                        now.log.warnings.push(scene.locate(row, edits::no_body(change.time)));
                    }
                }
            }
            if let Some(rules) = &mut now.rules {
                scene.rules.release(&mut rules.state.variables, edit);
            }
            self.state.changed += 1;
        }
        Ok(())
    }

    /// Brings the cells up to date that read a variable which is no longer as it was `before`. Tells whether anything
    /// in the world reads one.
    pub(super) fn follow_variables(
        &mut self,
        now: &mut Interlude<'_, 's>,
        before: &[f64],
        delays: &mut Delays,
    ) -> Result<bool, Diagnostic> {
        let Interlude { world, rules: Some(rules), frame, .. } = now else { return Ok(false) };
        let followed =
            self.scene.rules.follow(&rules.state.variables, [before, &world.variables])?;
        for edit in &followed {
            match edit {
                Edit::Room(edit) => self.edit_room(world, edit, (*frame, 0.0))?,
                Edit::Bodies(target @ Target::Rows(rows, _), column, _) => {
                    // A range gives each body the same share of it every time.
                    let key = u64::from(rows[0] + 1) << 32 | *column as u64;
                    rules.finder.clear();
                    let (meant, time) = (rules.finder.all(world, Some(target)), world.time);
                    self.edit_bodies(
                        world,
                        edit,
                        &meant,
                        (FormulaSource::of_bodies(0), key),
                        (delays, time),
                    );
                }
                _ => {}
            }
        }
        Ok(!followed.is_empty()
            || world.reads_a_variable(|index| before[index] != world.variables[index]))
    }

    /// Makes an edit that was due at a time. `key` keys the random numbers for a range.
    fn edit_bodies(
        &self,
        world: &mut World,
        edit: &Edit,
        meant: &[usize],
        (source, key): (FormulaSource, u64),
        (delays, time): (&mut Delays, f64),
    ) {
        let Edit::Bodies(_, column, row) = edit else { return };
        for &index in meant {
            let share =
                Rng::new(world.room.seed, Purpose::Change, key, world.bodies[index].id).share();
            let moved = if edits::moves(*column) { &[index][..] } else { &[] };
            delays.change(world, moved, time, |world| {
                edits::apply(self.scene, world, index, (row, *column), (source, share))
            });
        }
    }

    /// Gives a setting its value on the way to a frame. The view glides there over so many seconds.
    pub(super) fn edit_room(
        &mut self,
        world: &mut World,
        edit: &RoomEdit,
        (frame, ease): (u64, f64),
    ) -> Result<(), Diagnostic> {
        let ends_frame = world.time == self.time_of(&world.room, frame);
        let position = if ends_frame { frame as f64 } else { self.position(world, world.time) };
        self.follow_view(world, world.time);
        if edit.is_of_view() {
            self.push_view(edit, position, ease);
            return Ok(());
        }
        let before = world.room.time_scale;
        edit.try_apply(&mut world.room)?;
        if world.room.time_scale != before {
            self.state.anchor = (world.time, position);
        }
        match edit.constant() {
            Some(value) => self.state.settings.insert(edit.name().to_owned(), value),
            None => self.state.settings.remove(edit.name()),
        };
        Ok(())
    }

    /// A rule that acts late must not take the view back before a change that has been made.
    pub(super) fn push_view(&mut self, edit: &RoomEdit, position: f64, ease: f64) {
        let last = self.state.views.changes.last().map_or(0.0, |change| change.position);
        self.state.views.push(edit.view_change(position.max(last), ease), self.scene);
    }
}
