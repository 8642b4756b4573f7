//! When a body begins or ends to overlap a sensor, or the disc that a ring encloses.
//!
//! It is found by conservative advancement: the gap keeps its sign until the two have moved by its size.

use std::collections::BTreeSet;

use flipbook_formats::animation::Shape;
use flipbook_formats::scene::{Cause, When};
use glam::DVec2;

use super::motion::{Course, Flight, Piece, Test};
use super::separation::separation;
use crate::collision::Grid;
use crate::math::Aabb;
use crate::tolerances::SENSOR_STEP;
use crate::world::{Boundary, Collider, RoundedBox, World};

/// Whether two bodies overlap.
pub(super) struct Overlap<'a> {
    world: &'a World,
    boundary: Boundary,
    courses: [Course<'a>; 2],
    /// Whether the second counts as the whole disc of its ring.
    is_enclosure: bool,
}

impl<'a> Overlap<'a> {
    pub fn new(world: &'a World, cause: &Cause, courses: [Course<'a>; 2]) -> Self {
        let (boundary, is_enclosure) =
            (Boundary::new(&world.room.stage), cause.when == When::Escape);
        Self { world, boundary, courses, is_enclosure }
    }

    fn gap(&self, key: f64, time: f64, reach: f64) -> f64 {
        let [(one, here), (mut other, mut there)] = self.courses.map(|course| {
            let state = course.state(key, time);
            (self.world.upright(course.index).at_angle(state.rotation.angle), state.position)
        });
        if self.is_enclosure {
            there -= other.centre();
            other = Collider::from(RoundedBox { half: DVec2::ZERO, radius: other.rim_radius() });
        }
        separation([&one, &other], self.boundary.nearest(there - here), reach)
    }

    /// An upper bound on the speed at which the gap changes.
    fn speed(&self, piece: Piece) -> f64 {
        let [own, other] = self.courses.map(|course| course.bounds(piece)[1]);
        let Aabb { min, max } = other + -own;
        let turning = |side: usize| {
            let (course, collider) =
                (self.courses[side], self.world.upright(self.courses[side].index));
            let spin = |time| course.state(piece.key, time).rotation.spin.to_radians().abs();
            let radius = match side == 1 && self.is_enclosure {
                true => collider.centre().length(),
                false if collider.is_circular() => 0.0,
                false => collider.turning_radius(),
            };
            spin(piece.from).max(spin(piece.until)) * radius
        };
        min.abs().max(max.abs()).length() + turning(0) + turning(1)
    }

    fn tolerance(&self) -> f64 {
        let [own, other] = self.courses.map(|course| self.world.tolerance(course.index));
        own.min(other)
    }
}

impl Test for Overlap<'_> {
    fn holds(&mut self, key: f64, time: f64) -> bool {
        self.gap(key, time, self.tolerance()) < 0.0
    }

    fn first_change(&mut self, piece: Piece, value: bool) -> Option<f64> {
        /// After so many advances the shortest is doubled, so that no speed makes the search endless.
        const PATIENCE: u32 = 4096;
        let (speed, mut shortest) = (self.speed(piece), SENSOR_STEP * self.tolerance());
        let reach = (speed * (piece.until - piece.from)).max(self.tolerance());
        let (mut time, mut gap, mut count) =
            (piece.from, self.gap(piece.key, piece.from, reach), 0);
        while speed > 0.0
            && time < piece.until
            && gap.abs() <= speed * (piece.until - time) * (1.0 + 1e-9)
        {
            let next = (time + gap.abs().max(shortest) / speed).min(piece.until);
            gap = self.gap(piece.key, next, reach);
            if (gap < 0.0) != value {
                return Some(self.bisect(Piece { from: time, until: next, ..piece }, value));
            }
            (time, count) = (next, count + 1);
            shortest *= if count % PATIENCE == 0 { 2.0 } else { 1.0 };
        }
        None
    }
}

/// Whether a cause may come about by an overlap at all, with the bodies that there are.
pub(super) fn is_possible(world: &World, cause: &Cause) -> bool {
    let cache = &world.cache;
    let is_sensor = |index: usize| {
        passes(world, index) && (world.is(index, &cause.body) || world.is(index, &cause.with))
    };
    match cause.when {
        When::Escape => true,
        _ if cache.solids + cache.particles.len() == world.len() => {
            cache.particles.iter().any(|&index| is_sensor(index as usize))
        }
        _ => (0..world.len()).any(is_sensor),
    }
}

/// Whether a cause is about this body and that other.
pub(super) fn concerns(world: &World, cause: &Cause, pair @ [body, other]: [usize; 2]) -> bool {
    let is_scenery = pair.iter().all(|&index| world.bodies[index].fixed)
        && (cause.body.is_none() || cause.with.is_none());
    let fits = match cause.when {
        When::Escape => is_ring(world, other),
        _ => passes(world, body) || passes(world, other),
    };
    fits && !is_scenery && world.whole(body) != world.whole(other)
}

/// Whether a body is a sensor. Debris that passes is only there to be seen.
fn passes(world: &World, index: usize) -> bool {
    !world.is_tangible(index) && !world.is_debris(index)
}

/// A fragment of a ring encloses nothing.
fn is_ring(world: &World, index: usize) -> bool {
    matches!(world.bodies[index].shape, Shape::Ring { .. }) && !world.is_fragment(index)
}

/// The pairs of a cause whose boxes meet during a flight. Of two that it means either way round, the lower id is first.
pub(super) fn near_pairs(flight: &Flight, cause: &Cause) -> BTreeSet<[usize; 2]> {
    let world = flight.world;
    let is_escape = cause.when == When::Escape;
    let swept = |index: usize| {
        let (course, collider) = (flight.course(index)?, world.upright(index));
        let is_still = world.bodies[index].fixed && !world.is_driven(index);
        let shape = match is_still && !(is_escape && is_ring(world, index)) {
            true => world.collider(index).bounds(),
            false if collider.is_disc() => collider.bounds(),
            false => {
                let rim = if is_escape {
                    collider.centre().length() + collider.rim_radius()
                } else {
                    0.0
                };
                Aabb::around(DVec2::ZERO, DVec2::splat(collider.turning_radius().max(rim)))
            }
        };
        Some((index, course.way(flight.span) + shape))
    };
    let (boundary, mut grid, mut pairs) =
        (Boundary::new(&world.room.stage), Grid::default(), BTreeSet::new());
    let fits = |[a, b]: [usize; 2]| world.is(a, &cause.body) && world.is(b, &cause.with);
    let is_zone =
        |index: usize| if is_escape { is_ring(world, index) } else { passes(world, index) };
    // A pair has a sensor or a ring, and those are mostly few. Each side has a grid of its own, so that a crowd which
    // passes does not search among itself. The second finds the pairs that the first has not.
    let sides = [(&cause.with, &cause.body), (&cause.body, &cause.with)];
    for (side, (zones, others)) in sides.into_iter().enumerate().take(if is_escape { 1 } else { 2 })
    {
        let searches = |&index: &usize| world.is(index, others) && (side == 0 || !is_zone(index));
        let mut searchers = (0..world.len()).filter(searches).filter_map(swept).peekable();
        let is_filed = |&index: &usize| is_zone(index) && world.is(index, zones);
        let count = if searchers.peek().is_some() { world.len() } else { 0 };
        let filed: Vec<(usize, Aabb)> = (0..count).filter(is_filed).filter_map(swept).collect();
        if filed.is_empty() {
            continue;
        }
        grid.reset_for(&filed);
        filed.iter().enumerate().for_each(|(key, (_, bounds))| grid.insert(key, *bounds));
        for (index, bounds) in searchers {
            boundary.for_each_image(bounds, grid.extent(), |shift| {
                grid.search(bounds.shifted(shift), |key| {
                    let mut pair = [index, filed[key].0];
                    let is_reversed = !fits(pair) || world.whole(pair[1]) < world.whole(pair[0]);
                    if !is_escape && is_reversed && fits([pair[1], pair[0]]) {
                        pair.reverse();
                    }
                    if fits(pair) && concerns(world, cause, pair) {
                        pairs.insert(pair);
                    }
                });
            });
        }
    }
    pairs
}
