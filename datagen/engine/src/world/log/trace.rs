//! What the solvers note for the rules during one flight: the impacts that are asked for, and the paths of some bodies.

use flipbook_formats::scene::{Collide, Member, Quantity, Target};
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use crate::world::{BodyState, World};

/// Its times count from the start of the flight.
#[derive(Default)]
pub(crate) struct Trace {
    pub interest: Interest,
    /// The world's time at that start.
    pub start: f64,
    pub impacts: Vec<Impact>,
    pub legs: Vec<Leg>,
    /// The time at which the event loop ends, once it has taken all that happens then.
    pub halt: Option<f64>,
}

/// What is to be noted.
#[derive(Clone, Default)]
pub(crate) struct Interest {
    /// The impacts on the room's edge, and those between two bodies.
    pub impacts: [Vec<Wanted>; 2],
    /// What rules read of the bodies of an impact.
    pub quantities: Vec<Quantity>,
    /// The bodies whose paths are noted.
    pub followed: Vec<Option<Target>>,
}

/// The impacts of one cause.
#[derive(Clone)]
pub(crate) struct Wanted {
    pub sides: [Option<Target>; 2],
    /// Whether each of them ends the flight.
    pub halts: bool,
}

/// A body with its particles, if it is an object.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Whole {
    /// The room, or one of its walls.
    Room(u8),
    Body(u32),
    /// Its row, and its number in that.
    Object(u32, u32),
}

/// A body as a cause has found it.
#[derive(Clone)]
pub(crate) struct Party {
    pub id: u32,
    pub member: Member,
    pub is_particle: bool,
    is_debris: bool,
    /// One for each quantity of the [`Interest`].
    pub readings: Box<[f64]>,
}

/// How two things have met.
#[derive(Clone, Copy, Default)]
pub(crate) struct Meeting {
    pub place: DVec2,
    pub impulse: f64,
    /// The speed of their approach.
    pub speed: f64,
}

pub(crate) struct Impact {
    pub time: f64,
    pub body: Party,
    /// The other body, or the number of a wall.
    pub other: Result<Party, u8>,
    pub meeting: Meeting,
    /// Whether one contact may give many such: it is of a particle, or an inelastic one in soft steps.
    pub repeats: bool,
}

/// A body's motion under a constant acceleration, until its next leg.
#[derive(Clone, Copy)]
pub(crate) struct Leg {
    pub id: u32,
    pub since: f64,
    pub state: BodyState,
    /// The angular one is in z, in radians.
    pub acceleration: DVec3,
    pub kind: LegKind,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum LegKind {
    Free,
    Soft,
    /// The body has left the room.
    End,
}

impl Party {
    pub fn whole(&self) -> Whole {
        match self.is_particle {
            true => Whole::Object(self.member.row, self.member.member),
            false => Whole::Body(self.id),
        }
    }

    /// `None` means any body.
    pub fn is(&self, target: &Option<Target>) -> bool {
        target.as_ref().is_none_or(|target| {
            target.includes(self.id, self.member) && !(self.is_debris && is_name(target))
        })
    }
}

fn is_name(target: &Target) -> bool {
    matches!(target, Target::Rows(..))
}

impl World {
    pub fn whole(&self, index: usize) -> Whole {
        self.party(index, Box::default()).whole()
    }

    /// Whether it is a fragment of a body that a rule has broken. Causes take that body to be gone.
    pub fn is_debris(&self, index: usize) -> bool {
        self.is_fragment(index) && self.collide(index) != Collide::Shatter
    }

    /// Whether a body is one that the cell of a cause names. `None` means any.
    #[inline]
    pub fn is(&self, index: usize, target: &Option<Target>) -> bool {
        target.as_ref().is_none_or(|target| {
            target.includes(self.bodies[index].id, self.member(index))
                && !(self.is_debris(index) && is_name(target))
        })
    }

    pub fn party(&self, index: usize, readings: Box<[f64]>) -> Party {
        let (id, is_particle) = (self.bodies[index].id, self.material[index].is_particle);
        Party {
            id,
            member: self.member(index),
            is_particle,
            is_debris: self.is_debris(index),
            readings,
        }
    }
}

impl Trace {
    /// Whether the impacts of a body on another, or on a wall, are to be noted.
    #[inline]
    pub fn wants(&self, world: &World, body: usize, other: Option<usize>) -> bool {
        !self.interest.impacts[usize::from(other.is_some())].is_empty()
            && self.wanted(world, body, other).next().is_some()
    }

    fn wanted(
        &self,
        world: &World,
        body: usize,
        other: Option<usize>,
    ) -> impl Iterator<Item = &Wanted> {
        let all = self.interest.impacts[usize::from(other.is_some())].iter();
        all.filter(move |Wanted { sides: [first, second], .. }| match other {
            None => world.is(body, first),
            Some(other) => [[body, other], [other, body]]
                .into_iter()
                .any(|[a, b]| world.is(a, first) && world.is(b, second)),
        })
    }

    /// Notes an impact that it [`wants`](Self::wants), of a body on another or on the wall with a number.
    /// `state_of` gives the motion of the two.
    #[cold]
    pub fn note_impact(
        &mut self,
        world: &World,
        (time, kind): (f64, LegKind),
        (body, other): (usize, Result<usize, u8>),
        meeting: Meeting,
        state_of: impl Fn(usize) -> BodyState,
    ) {
        let party = |index: usize| {
            let quantities = self.interest.quantities.iter();
            let read = |&quantity| world.reading(index, quantity, state_of(index));
            world.party(index, quantities.map(read).collect())
        };
        let parties = (party(body), other.map(party));
        let is_soft = kind == LegKind::Soft;
        let repeats = parties.0.is_particle
            || parties.1.as_ref().is_ok_and(|other| other.is_particle)
            || (is_soft && world.restitution(body, other.ok()) < 1.0);
        if !is_soft && self.wanted(world, body, other.ok()).any(|wanted| wanted.halts) {
            self.halt.get_or_insert(time);
        }
        self.impacts.push(Impact { time, body: parties.0, other: parties.1, meeting, repeats });
    }

    /// Whether a body's path is to be noted.
    #[inline]
    pub fn follows(&self, world: &World, index: usize) -> bool {
        self.interest.followed.iter().any(|target| world.is(index, target))
    }

    /// Whether the flight may be cut into tiles, which note impacts alone and cannot end early.
    pub fn allows_tiles(&self) -> bool {
        let Interest { impacts, followed, .. } = &self.interest;
        self.halt.is_none() && followed.is_empty() && !impacts.iter().flatten().any(|own| own.halts)
    }
}
