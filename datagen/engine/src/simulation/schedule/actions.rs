//! What rules do to the bodies, the room, the view and the film's length.

use flipbook_formats::Diagnostic;
use flipbook_formats::scene::{Action, Column, Constant, Edit, Subject, Target};

use super::delay::Delays;
use super::standing::Source;
use super::{Schedule, edits, sizes};
use crate::math::{Purpose, Rng};
use crate::outcomes::rules::{self, Firing, Rules, Viewpoint};
use crate::outcomes::{self, break_body};
use crate::world::{EventLog, FormulaSource, World};

/// One body that a rule acts on, as its parts.
struct Patient {
    parts: Vec<usize>,
    /// Whether it is the other side of a cause that means its two bodies either way round.
    is_reversed: bool,
}

/// The world between two steps, while rules and changes act on it.
pub(crate) struct Interlude<'a, 's> {
    pub world: &'a mut World,
    pub log: &'a mut EventLog,
    pub rules: Option<&'a mut Rules<'s>>,
    /// The frame that is being made.
    pub frame: u64,
}

impl<'s> Schedule<'s> {
    /// Carries out the rules that are due. Tells whether that has changed the world.
    pub(super) fn act(
        &mut self,
        now: &mut Interlude<'_, 's>,
        delays: &mut Delays,
    ) -> Result<bool, Diagnostic> {
        let Interlude { world, log, rules: Some(rules), frame } = now else { return Ok(false) };
        let (before, mut is_edited) = (world.variables.clone(), false);
        rules.finder.clear();
        while let Some(firing) = rules.next_action(world, log)? {
            self.show(world, rules, *frame);
            let now = &mut Interlude { world, log, rules: Some(rules), frame: *frame };
            is_edited |= self.act_on(now, &firing, delays)?;
            if log.fault.is_some() {
                break;
            }
        }
        self.show(world, rules, *frame);
        rules.removed.clear();
        rules.state.is_edited |= before != world.variables;
        Ok(is_edited)
    }

    /// Carries out the rules that have fired and change only what is shown.
    pub fn show(&mut self, world: &mut World, rules: &mut Rules, frame: u64) {
        let scene = self.scene;
        for (firing, value) in std::mem::take(&mut rules.deferred) {
            let rule = &scene.rules.rows[firing.rule];
            let position = self.position(world, firing.time).min(frame as f64);
            match &rule.action {
                Action::Stop(_) => {
                    let last = position + value.number() * world.room.stage.fps;
                    let last = ((last * (1.0 - super::SAME)).ceil() as u64).max(frame);
                    self.state.stop = Some(self.state.stop.map_or(last, |stop| stop.min(last)));
                }
                Action::View(name, _) => {
                    if let Some(edit) = value.edit_of(name) {
                        self.follow_view(world, firing.time);
                        self.push_view(&edit, position, rule.ease);
                        scene.rules.release(&mut rules.state.variables, &Edit::Room(edit));
                    }
                }
                Action::Column(subject, column, _) => {
                    let (cell, key) =
                        (value.cell(*column), firing.time.to_bits() ^ firing.rule as u64);
                    for Patient { parts, .. } in patients(world, rules, &firing, subject) {
                        let id =
                            parts.iter().map(|&index| world.bodies[index].id).min().unwrap_or(0);
                        let share = Rng::new(world.room.seed, Purpose::Change, key, id).share();
                        parts
                            .into_iter()
                            .for_each(|index| edits::recolor(scene, world, index, &cell, share));
                    }
                    self.let_stand(&firing, value);
                }
                _ => {}
            }
        }
    }

    /// Tells whether it has changed the world.
    fn act_on(
        &mut self,
        now: &mut Interlude<'_, 's>,
        firing: &Firing,
        delays: &mut Delays,
    ) -> Result<bool, Diagnostic> {
        let Interlude { world, log, rules: Some(rules), frame } = now else { return Ok(false) };
        let (scene, rule) = (self.scene, &self.scene.rules.rows[firing.rule]);
        let view =
            Viewpoint { is_present: rules::is_now(world, firing.time), ..Viewpoint::default() };
        let patients = rule.action.subject().map(|subject| patients(world, rules, firing, subject));
        let patients = patients.unwrap_or_default();
        match &rule.action {
            Action::Column(_, column, _) => {
                self.set_column((world, log), rules, firing, (*column, &patients), delays)?
            }
            Action::Remove(_) => {
                for index in patients.iter().flat_map(|own| &own.parts).copied() {
                    rules.removed.insert(world.whole(index), firing.time);
                    outcomes::remove(world, log, index);
                }
            }
            Action::Shatter(_) => {
                for index in patients.iter().flat_map(|own| &own.parts).copied() {
                    let material = world.material[index];
                    let place = if rule.cause.has_body() {
                        firing.meeting.place
                    } else {
                        world.position[index]
                    };
                    if !material.is_particle
                        && world.time >= material.whole_until
                        && break_body(world, log, index, place)
                    {
                        rules.removed.insert(world.whole(index), firing.time);
                    }
                }
            }
            Action::Copy(subject) => {
                let source = match subject {
                    Subject::Side(side) => firing.parties[*side].as_ref().map(|party| party.member),
                    Subject::All(Some(Target::Rows(rows, member))) => {
                        self.entries.next_source(scene, rows, *member)
                    }
                    Subject::All(_) => patients.first().map(|own| world.member(own.parts[0])),
                };
                source.into_iter().for_each(|source| self.entries.copy(source, firing.time, log));
                return Ok(false);
            }
            Action::Setting(name, _) => {
                let Some(edit) =
                    rules.compute(world, firing, view)?.and_then(|value| value.edit_of(name))
                else {
                    return Ok(false);
                };
                let blame =
                    |error: Diagnostic| rule.error(error.cause(), "keep the value within that");
                self.edit_room(world, &edit, (*frame, rule.ease)).map_err(blame)?;
                scene.rules.release(&mut rules.state.variables, &Edit::Room(edit));
            }
            Action::Variable(index, source) => {
                let Some(value) = rules.compute(world, firing, view)? else { return Ok(false) };
                let before = world.variables.clone();
                rules.assign(world, (*index, value), (source, firing.time))?;
                return self.follow_variables(now, &before, delays);
            }
            Action::View(..) | Action::Stop(_) => {
                let value = rules.compute(world, firing, view)?;
                rules.deferred.extend(value.map(|value| (firing.clone(), value)));
                return Ok(false);
            }
        }
        Ok(rule.action.subject().is_none() || !patients.is_empty())
    }

    /// All values are computed before any body takes its own, so that two can swap theirs.
    fn set_column(
        &mut self,
        (world, log): (&mut World, &mut EventLog),
        rules: &mut Rules,
        firing: &Firing,
        (column, patients): (Column, &[Patient]),
        delays: &mut Delays,
    ) -> Result<(), Diagnostic> {
        let (scene, rule) = (self.scene, &self.scene.rules.rows[firing.rule]);
        let is_for_each = !rule.cause.has_body()
            && matches!(rule.action.subject(), Some(Subject::All(target)) if *target == rule.cause.body);
        let moved = patients.iter().flat_map(|own| &own.parts).filter(|_| edits::moves(column));
        delays.change(world, &moved.copied().collect::<Vec<_>>(), firing.time, |world| {
            let mut values = Vec::new();
            for Patient { parts, is_reversed } in patients {
                let id = parts.iter().map(|&index| world.bodies[index].id).min().unwrap_or(0);
                let own = is_for_each.then_some(&parts[..]);
                let view = Viewpoint { is_reversed: *is_reversed, own, is_present: true, id };
                values.push(rules.compute(world, firing, view)?);
            }
            for (Patient { parts, .. }, value) in patients.iter().zip(values) {
                value
                    .into_iter()
                    .for_each(|value| self.give((world, log), rules, parts, (column, value)));
            }
            Ok::<_, Diagnostic>(())
        })?;
        let reads_own =
            || rule.action.value().is_some_and(|value| value.inputs().any(|input| input.is_own()));
        if let Some(Subject::All(Some(target))) = rule.action.subject()
            && !(is_for_each && reads_own())
            && let Some(value) = rules.compute(world, firing, Viewpoint::default()).ok().flatten()
        {
            let edit = Edit::Bodies(target.clone(), column, value.cell(column));
            scene.rules.release(&mut rules.state.variables, &edit);
            self.let_stand(firing, value);
        }
        Ok(())
    }

    /// Gives one body a value, if its row may take that.
    fn give(
        &self,
        (world, log): (&mut World, &mut EventLog),
        rules: &mut Rules,
        parts: &[usize],
        (column, value): (Column, Constant),
    ) {
        let (scene, source) = (self.scene, FormulaSource::of_bodies(0));
        if !scene.rows[world.material[parts[0]].row as usize].may_change(column) {
            return;
        }
        if let Some(from) = sizes::measure(column).and_then(|own| world.present_reading(parts, own))
        {
            return sizes::resize((world, log), rules, (parts[0], column), [from, value.number()]);
        }
        let cell = value.cell(column);
        // The particles of an object keep their motion about its centre.
        let velocities: Vec<_> = parts.iter().map(|&index| world.velocity[index]).collect();
        let mean = velocities.iter().sum::<glam::DVec2>() / parts.len() as f64;
        let is_of_whole = parts.len() > 1 && edits::moves(column) && column != Column::Fixed;
        for (&index, velocity) in parts.iter().zip(velocities) {
            if is_of_whole {
                world.velocity[index] = mean;
            }
            edits::apply(scene, world, index, (&cell, column), (source, 0.0));
            if is_of_whole {
                world.velocity[index] += velocity - mean;
            }
        }
    }

    /// What a rule gives to all bodies of a name reaches those that have yet to enter.
    fn let_stand(&mut self, firing: &Firing, value: Constant) {
        if let Action::Column(Subject::All(Some(target)), ..) =
            &self.scene.rules.rows[firing.rule].action
        {
            self.entries.let_stand(self.scene, target, Source::Rule(firing.rule, value));
        }
    }
}

/// The bodies that a rule acts on, as far as they are in the room.
fn patients(world: &World, rules: &mut Rules, firing: &Firing, subject: &Subject) -> Vec<Patient> {
    match subject {
        Subject::Side(side) => {
            let ways = [false, true].into_iter().take(1 + usize::from(firing.is_mutual));
            let patient = |is_reversed: bool| {
                let party = firing.parties[side ^ usize::from(is_reversed)].as_ref()?;
                let parts = rules.finder.parts(world, party);
                (!parts.is_empty()).then_some(Patient { parts, is_reversed })
            };
            ways.filter_map(patient).collect()
        }
        Subject::All(target) => {
            let mut all = rules.finder.all(world, target.as_ref());
            all.sort_by_key(|&index| world.whole(index));
            let wholes = all.chunk_by(|&a, &b| world.whole(a) == world.whole(b));
            wholes.map(|parts| Patient { parts: parts.to_vec(), is_reversed: false }).collect()
        }
    }
}
