//! Rules that are set off, one after another, and the values that they compute.

use flipbook_formats::scene::{Action, Circumstances, Constant, Input, RuleValue, When};
use flipbook_formats::{Diagnostic, limits};

use super::Rules;
use crate::math::{Purpose, Rng};
use crate::world::{EventLog, Meeting, Party, World};

/// One rule, set off once.
#[derive(Clone)]
pub(crate) struct Firing {
    pub rule: usize,
    pub time: f64,
    /// Its `body` and its `with`.
    pub parties: [Option<Party>; 2],
    /// Whether its cause means the two the other way round as well.
    pub is_mutual: bool,
    pub meeting: Meeting,
    /// Whether no other rule follows it for the same cause.
    pub(super) is_last: bool,
}

/// Whose values a rule reads, and when.
#[derive(Clone, Copy, Default)]
pub(crate) struct Viewpoint<'a> {
    /// Whether `body` and `with` have changed places.
    pub is_reversed: bool,
    /// The parts of the body that stands in for one that the cause does not have.
    pub own: Option<&'a [usize]>,
    /// Whether the bodies are read as the world has them, and not as the cause has found them.
    pub is_present: bool,
    /// Keys the random number, beside the rule and its count.
    pub id: u32,
}

/// All that one value reads.
struct Instant<'a> {
    rules: &'a Rules<'a>,
    world: &'a World,
    time: f64,
    numbers: Vec<(Input, Option<f64>)>,
    name: Option<String>,
    random_key: (u64, u32),
}

impl Circumstances for Instant<'_> {
    fn number(&self, input: Input) -> Option<f64> {
        match self.numbers.iter().find(|own| own.0 == input) {
            _ if input == Input::Time => Some(self.time),
            Some(&(_, number)) => number,
            None => self.world.shared_input(input),
        }
    }

    fn name(&self, _side: usize) -> Option<String> {
        self.name.clone()
    }

    fn text(&self, variable: usize) -> Option<String> {
        self.rules.state.variables.texts.get(&variable).cloned()
    }

    fn share(&self) -> f64 {
        Rng::new(self.world.room.seed, Purpose::Change, self.random_key.0, self.random_key.1)
            .share()
    }
}

impl Rules<'_> {
    /// Fires the rules that wait, up to one that needs the world as it is at its instant.
    pub(super) fn fire_at_once(&mut self, world: &mut World, log: &EventLog) {
        while self.error.is_none()
            && let Some(firing) = self.pop(|rules, firing| !rules.halts(firing.rule))
        {
            self.error = self.fire(world, log, &firing, false).err();
        }
    }

    /// Fires the rules that wait, between two steps, up to one that changes a body, a setting or a variable that those
    /// read. That one is for the caller to carry out.
    pub fn next_action(
        &mut self,
        world: &mut World,
        log: &EventLog,
    ) -> Result<Option<Firing>, Diagnostic> {
        loop {
            if self.queue.front().is_none_or(|_| self.has_ended_cause) {
                self.follow_variables(world);
            }
            let Some(firing) = self.pop(|_, _| true) else { return Ok(None) };
            if self.needs_world[firing.rule] {
                self.count(log, &firing)?;
                return Ok(Some(firing));
            }
            self.fire(world, log, &firing, is_now(world, firing.time))?;
        }
    }

    /// The next firing that is still due, if it is one that the caller `takes`.
    fn pop(&mut self, takes: impl Fn(&Self, &Firing) -> bool) -> Option<Firing> {
        while let Some(firing) = self.queue.front().filter(|firing| takes(self, firing)) {
            let has_left = |party: &Party| {
                self.removed.get(&party.whole()).is_some_and(|&time| time < firing.time)
            };
            let is_void =
                self.is_spent(firing.rule) || firing.parties.iter().flatten().any(has_left);
            self.has_ended_cause = firing.is_last;
            let firing = self.queue.pop_front();
            if !is_void {
                return firing;
            }
        }
        None
    }

    /// Once the rules of one cause have acted, those come next whose formulas they have turned true.
    fn follow_variables(&mut self, world: &World) {
        if let Some(time) = self.assigned_at.take() {
            let firings = self.look_at_variables(world, time);
            firings.into_iter().rev().for_each(|firing| self.queue.push_front(firing));
        }
    }

    fn count(&mut self, log: &EventLog, firing: &Firing) -> Result<(), Diagnostic> {
        let rule = &self.scene.rules.rows[firing.rule];
        self.state.counts[firing.rule] += 1;
        self.costly_firings += u64::from(
            self.needs_world[firing.rule] || matches!(rule.cause.when, When::Condition(_)),
        );
        let most = limits::FIRINGS + 10 * log.population as u64;
        if self.costly_firings <= most {
            return Ok(());
        }
        Err(rule.error(
            format!(
                "at time {} rules set each other off without end: they have acted {most} times in one frame, this one last",
                firing.time as f32
            ),
            "give one of them a number under `times`, or keep it from causing its own `when`",
        ))
    }

    /// Fires a rule that changes nothing that happens.
    fn fire(
        &mut self,
        world: &mut World,
        log: &EventLog,
        firing: &Firing,
        is_present: bool,
    ) -> Result<(), Diagnostic> {
        self.count(log, firing)?;
        let action = &self.scene.rules.rows[firing.rule].action;
        if let Some(value) =
            self.compute(world, firing, Viewpoint { is_present, ..Viewpoint::default() })?
        {
            match action {
                Action::Variable(index, source) => {
                    self.assign(world, (*index, value), (source, firing.time))?
                }
                _ => self.deferred.push((firing.clone(), value)),
            }
        }
        if self.has_ended_cause {
            self.follow_variables(world);
        }
        Ok(())
    }

    /// Gives a variable the value that `source` has come to at a time.
    pub fn assign(
        &mut self,
        world: &mut World,
        assignment: (usize, Constant),
        (source, time): (&RuleValue, f64),
    ) -> Result<(), Diagnostic> {
        self.assigned_at = Some(time);
        let variables = (&mut world.variables[..], &mut self.state.variables);
        self.scene.rules.assign(variables, assignment, (source, time))
    }

    /// The value of the change with this number, which reads variables alone.
    pub fn compute_change(
        &self,
        world: &World,
        number: usize,
        value: &RuleValue,
    ) -> Result<Option<Constant>, Diagnostic> {
        let (time, random_key) = (world.time, (number as u64, 0));
        value.compute(&Instant {
            rules: self,
            world,
            time,
            numbers: Vec::new(),
            name: None,
            random_key,
        })
    }

    /// The value of a rule. `None` if it has none, or reads a body that is not in the room.
    pub fn compute(
        &mut self,
        world: &World,
        firing: &Firing,
        view: Viewpoint,
    ) -> Result<Option<Constant>, Diagnostic> {
        let (scene, rule) = (self.scene, &self.scene.rules.rows[firing.rule]);
        let Some(value) = rule.action.value() else { return Ok(None) };
        let party = |side: usize| firing.parties[side ^ usize::from(view.is_reversed)].as_ref();
        let finder = &mut self.finder;
        // The parts of a side that is to be read from the world.
        let mut present = |side: usize| match (party(side), view.own) {
            (Some(party), _) if view.is_present => finder.parts(world, party),
            (Some(_), _) => Vec::new(),
            (None, Some(own)) => own.to_vec(),
            (None, None) => {
                let mut all = finder.all(world, rule.cause.body.as_ref());
                let first = all.iter().map(|&index| world.whole(index)).min();
                all.retain(|&index| Some(world.whole(index)) == first);
                all
            }
        };
        let reads = |side: usize| {
            let is_of_side = |input: Input| [input.is_own(), matches!(input, Input::With(_))][side];
            value.name_side() == Some(side) || value.inputs().any(is_of_side)
        };
        let parts = [0, 1].map(|side| if reads(side) { present(side) } else { Vec::new() });
        let identity = |side: usize| {
            let own =
                || parts[side].first().map(|&index| (world.bodies[index].id, world.member(index)));
            party(side).map(|party| (party.id, party.member)).or_else(own)
        };
        let of_side = |side: usize, quantity| {
            let noted = || {
                party(side)?.readings.get(self.quantities.iter().position(|&own| own == quantity)?)
            };
            world.present_reading(&parts[side], quantity).or_else(|| noted().copied())
        };
        let number = |input: Input| match input {
            Input::Own(quantity) => of_side(0, quantity),
            Input::With(quantity) => of_side(1, quantity),
            Input::Other(member, quantity) => {
                world.present_reading(&finder.member(world, member), quantity)
            }
            Input::Index => identity(0).map(|(_, body)| body.member.into()),
            Input::Impulse => Some(firing.meeting.impulse),
            input => world.shared_input(input),
        };
        let numbers = value.inputs().zip(value.inputs().map(number)).collect();
        let name = value.name_side().and_then(identity).map(|(id, body)| {
            let look = &scene.looks[scene.rows[body.row as usize].look() as usize];
            match (&rule.action, look.numbered) {
                // The view finds any body by its id, and so does a reader one that has no name.
                (Action::View(..), _) => id.to_string(),
                _ if look.name.is_empty() => id.to_string(),
                (_, true) => format!("{}[{}]", look.name, body.member),
                (_, false) => look.name.clone(),
            }
        });
        let random_key = (self.random_key(firing), view.id);
        value.compute(&Instant { rules: self, world, time: firing.time, numbers, name, random_key })
    }

    /// It differs for each time that a rule acts, and from the number of any change.
    pub fn random_key(&self, firing: &Firing) -> u64 {
        (1 + firing.rule as u64) << 40
            ^ firing.time.to_bits().rotate_left(20)
            ^ self.state.counts[firing.rule]
    }
}

/// Whether a time is the world's, but for rounding.
pub(crate) fn is_now(world: &World, time: f64) -> bool {
    (world.time - time).abs() <= 1e-12 * world.time
}
