//! When a formula turns true or false.
//!
//! Interval arithmetic tells where it cannot change, and the rest of the time is halved. So a formula is caught
//! however briefly it holds.

use std::ops::Range;

use flipbook_formats::scene::{Input, Live, Quantity};
use glam::DVec2;

use super::motion::{Course, Flight, Piece, Test};
use crate::math::Aabb;
use crate::world::{BodyState, Boundary, Rotation, World};

const ANY: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// Whether a formula is true.
pub(super) struct Condition<'a> {
    flight: Flight<'a>,
    formula: &'a Live,
    /// The parts of the other bodies that it reads, and then those of its own.
    pub courses: Vec<Course<'a>>,
    /// For each input that is of another body, which of those are its parts.
    others: Vec<Range<usize>>,
    first_own: usize,
    values: Vec<f64>,
    bounds: Vec<[f64; 2]>,
}

impl<'a> Condition<'a> {
    pub fn new(flight: Flight<'a>, formula: &'a Live) -> Self {
        let (world, mut courses) = (flight.world, Vec::new());
        let parts = |input: &Input| {
            let first = courses.len();
            if let Input::Other(member, _) = *input {
                let parts = (0..world.len()).filter(|&index| world.member(index) == member);
                courses.extend(parts.filter_map(|index| flight.course(index)));
            }
            first..courses.len()
        };
        let others: Vec<_> = formula.inputs().iter().map(parts).collect();
        let (values, bounds) = (vec![0.0; others.len()], vec![ANY; others.len()]);
        Self { flight, formula, first_own: courses.len(), courses, others, values, bounds }
    }

    /// Makes it one of the body with these parts.
    pub fn set_own(&mut self, parts: impl Iterator<Item = Course<'a>>) {
        self.courses.truncate(self.first_own);
        self.courses.extend(parts);
    }

    pub fn own(&self) -> &[Course<'a>] {
        &self.courses[self.first_own..]
    }

    /// The parts of the body that an input is of.
    fn parts(&self, number: usize) -> &[Course<'a>] {
        match self.formula.inputs()[number] {
            Input::Other(..) => &self.courses[self.others[number].clone()],
            _ => self.own(),
        }
    }

    /// It is not a number if the input is of a body that is not in the room.
    fn value(&self, number: usize, key: f64, time: f64) -> f64 {
        let (world, parts) = (self.flight.world, self.parts(number));
        match self.formula.inputs()[number] {
            Input::Time => self.flight.start + time,
            Input::Own(quantity) | Input::Other(_, quantity) => {
                let states = parts.iter().map(|part| (part.index, part.state(key, time)));
                world.reading_of_parts(states, quantity).unwrap_or(f64::NAN)
            }
            Input::Index => parts.first().map_or(0.0, |own| world.bodies[own.index].member.into()),
            input => world.shared_input(input).unwrap_or(f64::NAN),
        }
    }

    fn range(&self, number: usize, piece @ Piece { key, from, until }: Piece) -> [f64; 2] {
        let (world, parts) = (self.flight.world, self.parts(number));
        let [first, last] = [from, until].map(|time| self.value(number, key, time));
        let [low, high] = match self.formula.inputs()[number] {
            Input::Own(quantity) | Input::Other(_, quantity) if !parts.is_empty() => {
                range_of(world, parts, quantity, piece).unwrap_or([first; 2])
            }
            _ => [first; 2],
        };
        [low.min(first).min(last), high.max(first).max(last)]
    }

    /// `tries` counts down how often bounds may still be asked for.
    fn search(&mut self, piece: Piece, value: bool, tries: &mut u32) -> Option<f64> {
        /// The share of the flight below which a formula is taken to change once at most.
        const RESOLUTION: f64 = 1e-6;
        let Piece { key, from, until } = piece;
        if *tries == 0 || until - from <= RESOLUTION * self.flight.span {
            return (self.holds(key, until) != value).then(|| self.bisect(piece, value));
        }
        *tries -= 1;
        for number in 0..self.bounds.len() {
            self.bounds[number] = self.range(number, piece);
        }
        if self.bounds.iter().any(|[low, _]| low.is_nan())
            || self.formula.is_true_within(&self.bounds) == Some(value)
        {
            return None;
        }
        let middle = from.midpoint(until);
        self.search(Piece { until: middle, ..piece }, value, tries)
            .or_else(|| self.search(Piece { from: middle, ..piece }, value, tries))
    }
}

impl Test for Condition<'_> {
    fn holds(&mut self, key: f64, time: f64) -> bool {
        for number in 0..self.values.len() {
            self.values[number] = self.value(number, key, time);
        }
        is_true(self.formula, &self.values)
    }

    fn first_change(&mut self, piece: Piece, value: bool) -> Option<f64> {
        /// Bounds never decide a formula that stays on the verge of changing.
        const MOST_TRIES: u32 = 200;
        self.search(piece, value, &mut { MOST_TRIES })
    }
}

/// A formula is false while it is not a number, or reads a body that is not in the room.
pub(super) fn is_true(formula: &Live, values: &[f64]) -> bool {
    !values.iter().any(|value| value.is_nan()) && formula.eval(values).abs() > 0.0
}

/// Bounds on a quantity of a body. `None` if its motion does not change that.
fn range_of(world: &World, parts: &[Course], quantity: Quantity, piece: Piece) -> Option<[f64; 2]> {
    let mean = |which: usize| match parts {
        [whole] => whole.bounds(piece)[which],
        _ => {
            let mass: f64 = parts.iter().map(|part| world.mass(part.index)).sum();
            parts.iter().fold(Aabb { min: DVec2::ZERO, max: DVec2::ZERO }, |sum, part| {
                let (Aabb { min, max }, share) =
                    (part.bounds(piece)[which], world.mass(part.index) / mass);
                sum + Aabb { min: min * share, max: max * share }
            })
        }
    };
    let along = |bounds: Aabb, axis: usize| [bounds.min[axis], bounds.max[axis]];
    Some(match quantity {
        Quantity::X | Quantity::Y => {
            let (way, boundary) = (mean(0), Boundary::new(&world.room.stage));
            let way = if boundary.wraps() && !boundary.bounds.contains(way) {
                boundary.bounds
            } else {
                way
            };
            along(way, usize::from(quantity == Quantity::Y))
        }
        Quantity::Vx | Quantity::Vy => along(mean(1), usize::from(quantity == Quantity::Vy)),
        Quantity::Speed => {
            let Aabb { min, max } = mean(1);
            [DVec2::ZERO.max(min).min(max).length(), min.abs().max(max.abs()).length()]
        }
        Quantity::Direction => {
            let Aabb { min, max } = mean(1);
            if min.x <= 0.0 && min.y < 0.0 && max.y > 0.0 {
                return Some([-180.0, 180.0]);
            }
            let of = |velocity| {
                world.reading(
                    parts[0].index,
                    quantity,
                    BodyState { velocity, ..Default::default() },
                )
            };
            let corners = [min, max, min.with_x(max.x), min.with_y(max.y)].map(of);
            [corners.into_iter().fold(ANY[1], f64::min), corners.into_iter().fold(ANY[0], f64::max)]
        }
        Quantity::Angle if parts.len() == 1 => {
            // The control point of its parabola.
            let Rotation { angle, spin } = parts[0].state(piece.key, piece.from).rotation;
            [(angle + spin * (piece.until - piece.from) / 2.0) * world.anticlockwise(); 2]
        }
        _ => return None,
    })
}
