//! Where the bodies that rules watch have been at any time of a flight.

use glam::DVec2;

use crate::math::{Aabb, Path};
use crate::world::{BodyState, Leg, LegKind, World};

/// Paths that are no parabolas, as the adaptive integrator finds them.
pub(crate) trait Curves {
    /// A body's position and velocity at a time.
    fn state(&self, index: usize, time: f64) -> [DVec2; 2];
    /// Its acceleration at the start, and how far at most it strays from that on each axis.
    fn acceleration(&self, index: usize) -> [DVec2; 2];
}

/// One flight. Its times count from its start.
#[derive(Clone, Copy)]
pub(super) struct Flight<'a> {
    pub world: &'a World,
    /// In order of id, and then of time.
    pub legs: &'a [Leg],
    pub curves: Option<&'a dyn Curves>,
    /// The world's time at its start.
    pub start: f64,
    pub span: f64,
}

/// One body during a flight.
#[derive(Clone, Copy)]
pub(super) struct Course<'a> {
    pub index: usize,
    /// There is at least one.
    legs: &'a [Leg],
    curves: Option<&'a dyn Curves>,
}

/// A time in which none of some bodies starts a new leg.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// Each body is on the last leg that has begun by this time, or else on its first.
    pub key: f64,
    pub from: f64,
    pub until: f64,
}

/// Something that holds or does not at each time of a flight.
pub(super) trait Test {
    fn holds(&mut self, key: f64, time: f64) -> bool;

    /// The first time in a piece at which it no longer has the `value` that it has at the start.
    fn first_change(&mut self, piece: Piece, value: bool) -> Option<f64>;

    /// The same by bisection, if it is known to have the other value at the end.
    fn bisect(&mut self, Piece { key, mut from, mut until }: Piece, value: bool) -> f64 {
        /// After so many halvings no digit of the world's time is left to find.
        const MOST_HALVINGS: usize = 64;
        for _ in 0..MOST_HALVINGS {
            let middle = from.midpoint(until);
            if middle <= from || middle >= until {
                break;
            }
            *if self.holds(key, middle) == value { &mut from } else { &mut until } = middle;
        }
        until
    }
}

impl<'a> Flight<'a> {
    /// `None` for a body whose path has not been noted.
    pub fn course(&self, index: usize) -> Option<Course<'a>> {
        let id = self.world.bodies[index].id;
        let later = &self.legs[self.legs.partition_point(|leg| leg.id < id)..];
        let count = later.iter().take_while(|leg| leg.id == id).count();
        (count > 0).then(|| Course { index, legs: &later[..count], curves: self.curves })
    }

    /// Fills `readings` with the value of a test when all its bodies are first there, and with each change of it.
    pub fn read(&self, courses: &[Course], test: &mut impl Test, readings: &mut Vec<(f64, bool)>) {
        /// Changes within one piece. A formula that has more is noise.
        const MOST_CHANGES: usize = 10_000;
        let mut from = courses.iter().map(|course| course.legs[0].since).fold(0.0, f64::max);
        let end = courses.iter().map(Course::end).fold(self.span, f64::min);
        readings.clear();
        if from > end {
            return;
        }
        let mut value = test.holds(from.next_down(), from);
        readings.push((from, value));
        let mut has_new_leg =
            courses.iter().any(|course| course.next_leg(from.next_down()) == from);
        loop {
            let next = courses.iter().map(|own| own.next_leg(from)).fold(f64::INFINITY, f64::min);
            let mut piece = Piece { key: from, from, until: next.min(end) };
            if has_new_leg && test.holds(from, from) != value {
                value = !value;
                readings.push((from, value));
            }
            for _ in 0..MOST_CHANGES {
                let change = (piece.from < piece.until).then(|| test.first_change(piece, value));
                let Some(time) = change.flatten() else { break };
                (piece.from, value) = (time, !value);
                readings.push((time, value));
            }
            if next > end {
                return;
            }
            (from, has_new_leg) = (next, true);
        }
    }
}

impl Course<'_> {
    pub fn is_soft(&self) -> bool {
        self.legs[0].kind == LegKind::Soft
    }

    /// When the body leaves the room. May be infinite.
    fn end(&self) -> f64 {
        self.legs
            .last()
            .filter(|leg| leg.kind == LegKind::End)
            .map_or(f64::INFINITY, |leg| leg.since)
    }

    /// When the first leg begins that is later than this time, and is not the very first.
    fn next_leg(&self, time: f64) -> f64 {
        let later = &self.legs[1..];
        let next = later.get(later.partition_point(|leg| leg.since <= time));
        next.map_or(f64::INFINITY, |leg| leg.since)
    }

    /// See [`Piece::key`].
    pub fn leg(&self, key: f64) -> &Leg {
        &self.legs[self.legs[1..].partition_point(|leg| leg.since <= key)]
    }

    pub fn state(&self, key: f64, time: f64) -> BodyState {
        let leg = self.leg(key);
        let mut state = leg.state.after(time - leg.since, leg.acceleration);
        if let Some(curves) = self.curves {
            [state.position, state.velocity] = curves.state(self.index, time);
        }
        state
    }

    /// Boxes that hold its positions and its velocities during a piece.
    pub fn bounds(&self, Piece { key, from, until }: Piece) -> [Aabb; 2] {
        let ([first, last], time) = ([from, until].map(|time| self.state(key, time)), until - from);
        let [acceleration, stray] = match self.curves {
            Some(curves) => curves.acceleration(self.index),
            None => [self.leg(key).acceleration.truncate(), DVec2::ZERO],
        };
        let path = Path { position: first.position, velocity: first.velocity, acceleration };
        let point = |point: DVec2| Aabb { min: point, max: point };
        [
            path.bounds(time).grown(stray * (time * time / 2.0)).union(point(last.position)),
            point(first.velocity).union(point(last.velocity)).grown(stray * time),
        ]
    }

    /// A box that holds its positions until a time.
    pub fn way(&self, end: f64) -> Aabb {
        let ends = self.legs[1..].iter().map(|leg| leg.since).chain([end]);
        let pieces = self.legs.iter().zip(ends).enumerate().map(|(number, (leg, until))| Piece {
            key: if number == 0 { f64::NEG_INFINITY } else { leg.since },
            from: leg.since.min(end),
            until: until.min(end),
        });
        pieces.map(|piece| self.bounds(piece)[0]).fold(Aabb::NOWHERE, Aabb::union)
    }
}
