//! The causes that are a change of something that holds or does not: an overlap, or a formula.

use std::collections::{BTreeMap, BTreeSet};

use flipbook_formats::scene::{Cause, Input, Live, Quantity, When};
use serde::{Deserialize, Serialize};

use super::condition::Condition;
use super::motion::{Course, Flight};
use super::overlap::{self, Overlap};
use crate::world::{Meeting, Party, Whole, World};

/// What holds or does not: a formula for a body or for the room, or the overlap of two parts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Key {
    /// The number of its cause.
    pub cause: u32,
    pub wholes: [Whole; 2],
    /// The ids of the two parts of an overlap.
    parts: [u32; 2],
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Status {
    holds: bool,
    /// The end of a step corrects the motion a little, and may put a body back before a crossing that it has just
    /// made. Until this time the status stands even if the world disagrees, unless that has agreed once.
    doubted_until: Option<f64>,
}

/// What has held so far. All that is not listed has not.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Statuses(BTreeMap<Key, Status>);

/// A value that something has been found to take.
pub(super) struct Crossing {
    /// From the start of the flight.
    pub time: f64,
    pub key: Key,
    pub holds: bool,
    /// Whether it is the state in which a body has come into being, which sets nothing off.
    pub is_first: bool,
    /// Whether the world has been in this very state.
    pub is_certain: bool,
    pub parties: [Option<Party>; 2],
    pub meeting: Meeting,
}

/// The bodies that a search is among.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Among {
    All,
    /// Those that take no soft steps.
    Free,
    /// What has at least one that does.
    Soft,
}

/// The search of one flight.
pub(super) struct Search<'a> {
    pub flight: Flight<'a>,
    pub statuses: &'a Statuses,
    pub quantities: &'a [Quantity],
    pub among: Among,
    /// The least id of the bodies that the last flight did not start with.
    pub first_new: u32,
    /// Whether the world has been changed from outside since then.
    pub is_edited: bool,
    pub readings: Vec<(f64, bool)>,
    pub found: Vec<Crossing>,
}

impl Key {
    pub fn of_room(cause: usize) -> Self {
        Self { cause: cause as u32, wholes: [Whole::Room(0); 2], parts: [0; 2] }
    }
}

impl Statuses {
    fn get(&self, key: Key) -> Status {
        self.0.get(&key).copied().unwrap_or_default()
    }

    fn of_cause(&self, cause: usize) -> impl Iterator<Item = (&Key, &Status)> {
        self.0.range(Key::of_room(cause)..Key::of_room(cause + 1))
    }

    pub fn has_doubts(&self, cause: usize) -> bool {
        self.of_cause(cause).any(|(_, status)| status.doubted_until.is_some())
    }

    /// Takes in a value, which stays in doubt until a time if it is new. Tells whether that is a change for the whole
    /// bodies, which overlap for as long as any of their parts do.
    pub fn set(&mut self, key: Key, holds: bool, doubted_until: Option<f64>) -> bool {
        let is_change = self.get(key).holds != holds;
        let parts = Key { parts: [0; 2], ..key }..=Key { parts: [u32::MAX; 2], ..key };
        let has_other = self.0.range(parts).any(|(own, status)| *own != key && status.holds);
        match doubted_until.filter(|_| is_change) {
            None if !holds => self.0.remove(&key),
            doubted_until => self.0.insert(key, Status { holds, doubted_until }),
        };
        is_change && !has_other
    }

    /// Forgets the bodies that have left, and the overlaps of those that no longer pass.
    pub fn prune(&mut self, world: &World, causes: &[&Cause]) {
        self.0.retain(|key, _| match (key.wholes, causes[key.cause as usize]) {
            ([Whole::Body(id), Whole::Room(_)], _) => world.index_of(id).is_some(),
            ([_, Whole::Room(_)], _) => true,
            (_, cause) => match key.parts.map(|id| world.index_of(id)) {
                [Some(a), Some(b)] => overlap::concerns(world, cause, [a, b]),
                _ => false,
            },
        });
    }
}

impl<'a> Search<'a> {
    pub fn of_cause(&mut self, number: usize, cause: &'a Cause) {
        match &cause.when {
            When::Condition(formula) => self.of_condition(number, cause, formula),
            _ => self.of_overlaps(number, cause),
        }
    }

    fn takes(&self, courses: &[Course]) -> bool {
        self.among == Among::All
            || courses.iter().any(Course::is_soft) == (self.among == Among::Soft)
    }

    fn of_overlaps(&mut self, number: usize, cause: &Cause) {
        let (flight @ Flight { world, .. }, statuses) = (self.flight, self.statuses);
        let mut pairs: BTreeSet<[usize; 2]> = overlap::near_pairs(&flight, cause);
        pairs.extend(statuses.of_cause(number).filter_map(|(key, _)| {
            Some([world.index_of(key.parts[0])?, world.index_of(key.parts[1])?])
        }));
        for pair in pairs {
            let [Some(one), Some(other)] = pair.map(|index| flight.course(index)) else { continue };
            if self.takes(&[one, other]) {
                let mut test = Overlap::new(world, cause, [one, other]);
                flight.read(&[one, other], &mut test, &mut self.readings);
                let parts = pair.map(|index| world.bodies[index].id);
                let key =
                    Key { cause: number as u32, wholes: pair.map(|own| world.whole(own)), parts };
                let is_born =
                    pair.iter().any(|&index| self.is_new(index) && world.is_fragment(index));
                let is_exact = self.is_edited || pair.iter().any(|&index| self.is_new(index));
                self.keep(key, [is_born, is_exact], [&[one], &[other]]);
            }
        }
    }

    fn of_condition(&mut self, number: usize, cause: &Cause, formula: &'a Live) {
        let flight @ Flight { world, .. } = self.flight;
        let mut test = Condition::new(flight, formula);
        let mut courses = Vec::new();
        let mut read = |search: &mut Self, test: &mut Condition<'a>, whole: Whole, is_first| {
            if search.takes(&test.courses) {
                courses.clone_from(&test.courses);
                flight.read(&courses, test, &mut search.readings);
                let key = Key { wholes: [whole, Whole::Room(0)], ..Key::of_room(number) };
                let reads_a_body =
                    |input: &Input| input.is_own() || matches!(input, Input::Other(..));
                let is_exact = search.is_edited || !formula.inputs().iter().any(reads_a_body);
                search.keep(key, [is_first, is_exact], [test.own(), &[]]);
            }
        };
        if !cause.has_body() {
            return read(
                self,
                &mut test,
                Whole::Room(0),
                flight.start == 0.0 && self.first_new == 0,
            );
        }
        let mut parts: Vec<(Whole, Course)> = (0..world.len())
            .filter(|&index| world.is(index, &cause.body))
            .filter_map(|index| Some((world.whole(index), flight.course(index)?)))
            .collect();
        parts.sort_by_key(|part| part.0);
        for parts in parts.chunk_by(|a, b| a.0 == b.0) {
            test.set_own(parts.iter().map(|part| part.1));
            let is_first = self.is_new(parts[0].1.index);
            read(self, &mut test, parts[0].0, is_first);
        }
    }

    fn is_new(&self, index: usize) -> bool {
        self.flight.world.bodies[index].id >= self.first_new
    }

    /// Keeps those of the readings that tell anything. The first reading `is_first` of its body. If it differs from
    /// the status and `is_exact`, the world has jumped. If not, the end of the last step has corrected it a little.
    fn keep(&mut self, key: Key, [is_first, is_exact]: [bool; 2], sides: [&[Course]; 2]) {
        let Flight { world, start, span, .. } = self.flight;
        let status = self.statuses.get(key);
        for (number, &(time, holds)) in self.readings.iter().enumerate() {
            let is_doubted = status.doubted_until.is_some_and(|until| start < until);
            let tells = match number {
                0 if holds == status.holds => status.doubted_until.is_some(),
                0 => {
                    is_first
                        || (!is_doubted && (is_exact || (span > 0.0 && self.readings.len() == 1)))
                }
                _ => true,
            };
            if !tells {
                continue;
            }
            let party = |parts: &[Course]| {
                let states = || parts.iter().map(|part| (part.index, part.state(time, time)));
                let read =
                    |&quantity| world.reading_of_parts(states(), quantity).unwrap_or_default();
                Some(world.party(parts.first()?.index, self.quantities.iter().map(read).collect()))
            };
            let place = sides[0].first().map(|own| own.state(time, time).position);
            self.found.push(Crossing {
                time,
                key,
                holds,
                is_first: is_first && number == 0,
                is_certain: number == 0,
                parties: sides.map(party),
                meeting: Meeting {
                    place: place.unwrap_or_else(|| super::middle(world)),
                    ..Meeting::default()
                },
            });
        }
    }
}
