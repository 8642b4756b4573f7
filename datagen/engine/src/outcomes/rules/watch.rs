//! Finds the causes of a flight, and takes them in order of time.

use flipbook_formats::animation::Cue;
use flipbook_formats::scene::{Cause, Input, Target, When};
use glam::DVec3;

use super::crossings::{Among, Crossing, Key, Search};
use super::motion::{Curves, Flight};
use super::{Firing, Rules, condition, overlap};
use crate::tolerances::{CUES, ONE_CONTACT};
use crate::world::{
    Boundary, EventLog, Impact, Interest, Leg, LegKind, Meeting, Party, Wanted, Whole, World,
};

/// A cause, with the rows that have it.
pub(super) struct Watch<'a> {
    pub cause: &'a Cause,
    pub rules: Vec<usize>,
    pub sounds: Vec<usize>,
}

/// What may be a cause.
enum Finding {
    Impact(Impact),
    Crossing(Crossing),
}

impl Finding {
    fn time(&self) -> f64 {
        match self {
            Self::Impact(Impact { time, .. }) | Self::Crossing(Crossing { time, .. }) => *time,
        }
    }

    /// The same for all that happens to the same bodies, whichever way round.
    fn bodies(&self) -> [Whole; 2] {
        let [a, b] = match self {
            Self::Impact(impact) => wholes(impact),
            Self::Crossing(crossing) => crossing.key.wholes,
        };
        [a.min(b), a.max(b)]
    }
}

fn wholes(Impact { body, other, .. }: &Impact) -> [Whole; 2] {
    [body.whole(), other.as_ref().map_or_else(|wall| Whole::Room(*wall), Party::whole)]
}

/// Whether it is a formula that only a rule or a change can turn.
pub(super) fn is_of_variables(cause: &Cause) -> bool {
    matches!(&cause.when, When::Condition(formula)
        if formula.inputs().iter().all(|input| matches!(input, Input::Variable(_))))
}

impl Rules<'_> {
    /// Whether anything is left for a cause to do.
    fn is_awaited(&self, watch: &Watch) -> bool {
        !watch.sounds.is_empty() || watch.rules.iter().any(|&rule| !self.is_spent(rule))
    }

    /// Tells the solvers what to note in the flight that is about to start.
    pub fn begin(&mut self, world: &World, log: &mut EventLog, is_soft: impl Fn(usize) -> bool) {
        let mut interest = Interest { quantities: self.quantities.clone(), ..Interest::default() };
        let mut searched = Vec::new();
        for (number, watch) in self.watches.iter().enumerate().filter(|own| self.is_awaited(own.1))
        {
            let Cause { when, body, with, .. } = watch.cause;
            if matches!(when, When::Touch | When::Wall) {
                let halts = self.may_halt
                    && !self.is_stalled
                    && watch.rules.iter().any(|&rule| self.halts(rule));
                let wanted = Wanted { sides: [body.clone(), with.clone()], halts };
                interest.impacts[usize::from(*when == When::Touch)].push(wanted);
            }
            match when {
                When::Condition(formula) if !is_of_variables(watch.cause) => {
                    interest.followed.extend(watch.cause.has_body().then(|| body.clone()));
                    interest.followed.extend(formula.inputs().iter().filter_map(
                        |input| match input {
                            Input::Other(own, _) => {
                                Some(Some(Target::Rows(vec![own.row], Some(own.member))))
                            }
                            _ => None,
                        },
                    ));
                }
                When::Touch | When::Leave | When::Escape
                    if overlap::is_possible(world, watch.cause) =>
                {
                    interest.followed.extend([body.clone(), with.clone()])
                }
                _ => continue,
            }
            searched.push(number);
        }
        self.searched = searched;
        let trace = &mut log.trace;
        (trace.interest, trace.start, trace.halt) = (interest, world.time, None);
        trace.legs.clear();
        let count = if trace.interest.followed.is_empty() { 0 } else { world.len() };
        for index in 0..count {
            if trace.follows(world, index) {
                let pull = world.acceleration[index].extend(world.angular_acceleration(index));
                let (kind, acceleration) = if is_soft(index) {
                    (LegKind::Soft, DVec3::ZERO)
                } else {
                    (LegKind::Free, pull)
                };
                let (id, state) = (world.bodies[index].id, world.state().of(index));
                trace.legs.push(Leg { id, since: 0.0, state, acceleration, kind });
            }
        }
        self.first_new = std::mem::replace(&mut self.state.next_id, world.next_id);
        self.is_edited = std::mem::take(&mut self.state.is_edited);
        if std::mem::replace(&mut self.state.population, world.len()) != world.len()
            || self.first_new != world.next_id
            || self.is_edited
        {
            let causes: Vec<&Cause> = self.watches.iter().map(|watch| watch.cause).collect();
            self.state.statuses.prune(world, &causes);
        }
    }

    /// Whether the flight that has begun may turn out to have gone past the instant at which a rule acts.
    pub fn may_rewind(&self) -> bool {
        let halts_itself = |watch: &Watch| watch.rules.iter().any(|&rule| self.halts(rule));
        let is_found_later = |(number, watch): (usize, &Watch)| {
            halts_itself(watch)
                && (self.is_stalled
                    || self.searched.contains(&number)
                    || is_of_variables(watch.cause))
        };
        self.may_halt && self.watches.iter().enumerate().any(is_found_later)
    }

    /// Takes the causes of the first `span` of the flight, among some of the bodies. Gives the time of the first at which
    /// the world has to be changed, if the flight may end there. With `rewinds`, all that is later is left out.
    pub fn observe(
        &mut self,
        (world, log): (&mut World, &mut EventLog),
        (span, curves): (f64, Option<&dyn Curves>),
        (among, rewinds): (Among, bool),
    ) -> Option<f64> {
        let start = log.trace.start;
        let mut findings: Vec<Finding> = log.trace.impacts.drain(..).map(Finding::Impact).collect();
        log.trace.legs.sort_by_key(|leg| leg.id);
        let mut search = Search {
            flight: Flight { world, legs: &log.trace.legs, curves, start, span },
            statuses: &self.state.statuses,
            quantities: &self.quantities,
            among,
            first_new: self.first_new,
            is_edited: self.is_edited,
            readings: Vec::new(),
            found: Vec::new(),
        };
        self.searched
            .iter()
            .for_each(|&number| search.of_cause(number, self.watches[number].cause));
        findings.extend(search.found.into_iter().map(Finding::Crossing));
        findings.sort_by(|a, b| {
            a.time().total_cmp(&b.time()).then_with(|| a.bodies().cmp(&b.bodies()))
        });

        let mut halt = None;
        for findings in findings.chunk_by(|a, b| a.time() == b.time() && a.bodies() == b.bodies()) {
            let time = findings[0].time();
            if rewinds && halt.is_some_and(|halt| time > halt) {
                break;
            }
            let mut firings = Vec::new();
            for finding in findings {
                match finding {
                    Finding::Impact(impact) => {
                        self.take_impact(world, start + time, impact, &mut firings)
                    }
                    Finding::Crossing(own) => {
                        self.take_crossing(world, start + time, own, &mut firings)
                    }
                }
            }
            self.queue.extend(in_order(firings));
            self.fire_at_once(world, log);
            if (self.may_halt && !self.queue.is_empty()) || self.error.is_some() {
                (self.has_halted, halt) = (true, halt.or(Some(time)));
            }
        }
        halt
    }

    /// Takes the causes that the world shows as it stands between two steps.
    pub fn look(&mut self, world: &mut World, log: &mut EventLog) {
        let may_tell = |(number, watch): (usize, &Watch)| {
            self.state.statuses.has_doubts(number)
                || (!watch.cause.has_body() && !is_of_variables(watch.cause))
        };
        if self.state.is_edited || self.watches.iter().enumerate().any(may_tell) {
            self.begin(world, log, |_| false);
            self.observe((world, log), (0.0, None), (Among::All, false));
        }
    }

    /// Takes the formulas that the variables have turned at a time, before all that waits.
    pub(super) fn look_at_variables(&mut self, world: &World, time: f64) -> Vec<Firing> {
        let mut firings = Vec::new();
        for number in 0..self.watches.len() {
            let cause = self.watches[number].cause;
            if let When::Condition(formula) = &cause.when
                && is_of_variables(cause)
            {
                let inputs = formula.inputs().iter().filter_map(|&input| world.shared_input(input));
                let holds = condition::is_true(formula, &inputs.collect::<Vec<_>>());
                if self.state.statuses.set(Key::of_room(number), holds, None) && holds {
                    let meeting = Meeting { place: super::middle(world), ..Meeting::default() };
                    self.set_off(world, (number, time), [None, None], meeting, &mut firings);
                }
            }
        }
        in_order(firings)
    }

    fn take_impact(
        &mut self,
        world: &World,
        time: f64,
        impact: &Impact,
        firings: &mut Vec<Firing>,
    ) {
        let [a, b] = wholes(impact);
        let lasts = if impact.repeats { ONE_CONTACT * world.room.time_scale } else { 0.0 };
        let last = self.state.contacts.insert([a.min(b), a.max(b)], time + lasts);
        if a == b || last.is_some_and(|until| time <= until) {
            return;
        }
        let mut parties = [Some(impact.body.clone()), impact.other.clone().ok()];
        let mut meeting = impact.meeting;
        if parties.iter().flatten().any(|party| party.is_particle) {
            meeting.impulse *= self.take_wholes(world, &mut parties);
        }
        let kind = if impact.other.is_ok() { When::Touch } else { When::Wall };
        for number in 0..self.watches.len() {
            if self.watches[number].cause.when == kind {
                self.set_off(world, (number, time), parties.clone(), meeting, firings);
            }
        }
    }

    /// Gives particles the readings of their objects. Tells how many times the reduced mass grows with that.
    fn take_wholes(&mut self, world: &World, parties: &mut [Option<Party>; 2]) -> f64 {
        let mut mobilities = [0.0; 2];
        self.finder.clear();
        for party in parties.iter_mut().flatten() {
            let parts = self.finder.parts(world, party);
            let mobility = parts.first().map_or(0.0, |&index| world.inverse_mass(index));
            mobilities =
                [mobilities[0] + mobility, mobilities[1] + mobility / parts.len().max(1) as f64];
            if party.is_particle && !parts.is_empty() {
                let read = |&quantity| world.present_reading(&parts, quantity).unwrap_or_default();
                party.readings = self.quantities.iter().map(read).collect();
            }
        }
        if mobilities[1] > 0.0 { mobilities[0] / mobilities[1] } else { 1.0 }
    }

    fn take_crossing(
        &mut self,
        world: &World,
        time: f64,
        crossing: &Crossing,
        firings: &mut Vec<Firing>,
    ) {
        let Crossing { key, holds, is_first, is_certain, meeting, .. } = *crossing;
        let doubted_until = (!is_certain).then(|| time + world.room.frame_time());
        let number = key.cause as usize;
        let fires_on = !matches!(self.watches[number].cause.when, When::Leave | When::Escape);
        if self.state.statuses.set(key, holds, doubted_until) && holds == fires_on && !is_first {
            let mut parties = crossing.parties.clone();
            if parties[1].is_some() && parties.iter().flatten().any(|party| party.is_particle) {
                self.take_wholes(world, &mut parties);
            }
            self.set_off(world, (number, time), parties, meeting, firings);
        }
    }

    /// Makes the cues of a cause and adds the firings of its rules, if it means these bodies either way round.
    fn set_off(
        &mut self,
        world: &World,
        (number, time): (usize, f64),
        mut parties: [Option<Party>; 2],
        mut meeting: Meeting,
        firings: &mut Vec<Firing>,
    ) {
        let Watch { cause, rules, sounds } = &self.watches[number];
        let fits = |body: &Option<Party>, with: &Option<Party>| {
            body.as_ref().is_none_or(|own| own.is(&cause.body))
                && with.as_ref().is_none_or(|own| own.is(&cause.with))
        };
        let fits_reversed =
            parties[1].is_some() && cause.when != When::Escape && fits(&parties[1], &parties[0]);
        let is_mutual = match (fits(&parties[0], &parties[1]), fits_reversed) {
            (false, false) => return,
            (false, true) => {
                parties.reverse();
                false
            }
            (true, fits_reversed) => fits_reversed,
        };
        meeting.place = Boundary::new(&world.room.stage).wrapped(meeting.place);
        for &sound in sounds {
            let (count, (in_frame, last)) =
                (&mut self.state.cue_counts[sound], &mut self.cued[sound]);
            if *in_frame < CUES || time - *last >= world.room.frame_time() / f64::from(CUES) {
                let Meeting { place, speed, .. } = meeting;
                let (sound, number) = (sound as u32, *count);
                self.state.cues.push(Cue { time, sound, number, x: place.x, y: place.y, speed });
                (*in_frame, *last) = (*in_frame + 1, time);
            }
            *count += 1;
        }
        let firing = |&rule: &usize| Firing {
            rule,
            time,
            parties: parties.clone(),
            is_mutual,
            meeting,
            is_last: false,
        };
        firings.extend(rules.iter().filter(|&&rule| !self.is_spent(rule)).map(firing));
    }
}

/// The firings of one instant and one pair, in the order of their rows.
fn in_order(mut firings: Vec<Firing>) -> Vec<Firing> {
    firings.sort_by_key(|firing| firing.rule);
    if let Some(last) = firings.last_mut() {
        last.is_last = true;
    }
    firings
}
