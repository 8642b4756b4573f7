//! One stretch of an outline: a line, or an arc of a circle.
//!
//! Curved bodies collide by their edges. So does a disc, a polygon or a wall that meets one: a disc is
//! one whole circle, and the corner of a polygon is an arc with no radius.

use glam::DVec2;

use super::Convex;
use crate::math::{Aabb, rotor};

/// Radians. Two arcs with a line between them can lie on another line together, so each counts for
/// this much beyond its end.
const LEAD: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Bend {
    /// A line, with its outward normal.
    Flat(DVec2),
    /// The body is inside the circle.
    Convex,
    /// The body is outside the circle.
    Concave,
}

/// Where an edge meets the next. It runs from x towards y round its body.
#[derive(Clone, Copy, Debug)]
pub(crate) struct End {
    pub point: DVec2,
    pub tangent: DVec2,
    /// The radians beyond it that count against a line or a hollow.
    pub lead: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub bend: Bend,
    /// The centre of its circle, or a point of its line.
    pub centre: DVec2,
    pub radius: f64,
    /// `None` for a whole circle or an endless line. An arc turns by less than half a circle.
    pub ends: Option<[End; 2]>,
    /// The body is at least twice this thick behind it.
    pub depth: f64,
}

impl End {
    pub fn new(point: DVec2, tangent: DVec2) -> Self {
        Self { point, tangent, lead: 0.0 }
    }

    /// Notes that a line of this `length` follows an arc of this `radius` here.
    pub fn lead_into_line(&mut self, length: f64, radius: f64) {
        self.lead = LEAD.min(length / radius);
    }
}

impl Edge {
    pub fn circle(bend: Bend, centre: DVec2, radius: f64, depth: f64) -> Self {
        Self { bend, centre, radius, ends: None, depth }
    }

    pub fn line(ends: [End; 2], depth: f64) -> Self {
        let along = (ends[1].point - ends[0].point).normalize_or(ends[0].tangent);
        let bend = Bend::Flat(-along.perp());
        Self { bend, centre: ends[0].point, radius: 0.0, ends: Some(ends), depth }
    }

    /// The part of its circle between two unit vectors from the centre.
    pub fn between(self, directions: [DVec2; 2]) -> Self {
        let sense = if self.bend == Bend::Concave { -1.0 } else { 1.0 };
        let end = |unit: DVec2| End::new(self.centre + unit * self.radius, unit.perp() * sense);
        Self { ends: Some(directions.map(end)), ..self }
    }

    /// The number of edges that a convex part has.
    pub(super) fn count_of(part: &Convex) -> u32 {
        if part.corners().len() == 1 { 1 } else { 2 * part.corners().len() as u32 }
    }

    /// An even `number` is a corner of the part, and the next is the face that follows it.
    pub(super) fn of_part(part: &Convex, number: u32) -> Self {
        let (corners, index) = (part.corners(), number as usize / 2);
        let corner = Self::circle(Bend::Convex, corners[index], part.radius, part.radius);
        if corners.len() == 1 {
            return corner;
        }
        let [last, next] =
            [corners.len() - 1, 1].map(|step| corners[(index + step) % corners.len()]);
        let onward = (next - corner.centre).normalize();
        if number % 2 == 1 {
            return Self::line([corner.centre, next].map(|point| End::new(point, onward)), 0.0);
        }
        let end = |tangent| End { point: corner.centre, tangent, lead: LEAD };
        Self { ends: Some([(corner.centre - last).normalize(), onward].map(end)), ..corner }
    }

    /// The edge turned about the origin by a unit vector, and scaled.
    #[inline]
    pub fn placed(&self, turn: DVec2, scale: f64) -> Self {
        let end = |end: End| End {
            point: turn.rotate(end.point) * scale,
            tangent: turn.rotate(end.tangent),
            ..end
        };
        Self {
            bend: match self.bend {
                Bend::Flat(normal) => Bend::Flat(turn.rotate(normal)),
                bend => bend,
            },
            centre: turn.rotate(self.centre) * scale,
            radius: self.radius * scale,
            ends: self.ends.map(|[start, finish]| [end(start), end(finish)]),
            depth: self.depth * scale,
        }
    }

    /// How far the outline lies beyond the centre, along its outward normal.
    pub fn signed_radius(&self) -> f64 {
        if self.bend == Bend::Concave { -self.radius } else { self.radius }
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.bend, Bend::Flat(_))
    }

    /// Whether the two can touch at a point between their ends.
    pub fn can_meet(&self, other: &Self) -> bool {
        match (self.bend, other.bend) {
            (Bend::Convex, Bend::Convex) => self.radius + other.radius > 0.0,
            (Bend::Convex, Bend::Concave) => self.radius <= other.radius,
            (Bend::Concave, Bend::Convex) => other.radius <= self.radius,
            (Bend::Convex, Bend::Flat(_)) | (Bend::Flat(_), Bend::Convex) => true,
            _ => false,
        }
    }

    /// Whether it is an arc that has a point in this direction from its centre.
    #[inline]
    fn passes(&self, direction: DVec2) -> bool {
        let is_between = |[start, end]: &[End; 2]| {
            start.tangent.dot(direction) >= 0.0 && end.tangent.dot(direction) < 0.0
        };
        !self.is_flat() && self.ends.as_ref().is_none_or(is_between)
    }

    /// Its two ends. A whole circle has them both on its x axis.
    #[inline]
    fn points(&self) -> [DVec2; 2] {
        match &self.ends {
            Some([start, end]) => [start.point, end.point],
            None => [self.centre + DVec2::X * self.radius; 2],
        }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [start, end] = self.points();
        let mut bounds = Aabb { min: start.min(end), max: start.max(end) };
        for axis in 0..2 {
            if self.passes(DVec2::AXES[axis]) {
                bounds.max[axis] = self.centre[axis] + self.radius;
            }
            if self.passes(-DVec2::AXES[axis]) {
                bounds.min[axis] = self.centre[axis] - self.radius;
            }
        }
        bounds
    }

    /// The distance of its farthest point from `point`.
    pub fn farthest_from(&self, point: DVec2) -> f64 {
        let [start, end] = self.points();
        match self.passes(self.centre - point) {
            true => self.centre.distance(point) + self.radius,
            false => start.distance(point).max(end.distance(point)),
        }
    }

    #[inline]
    pub fn distance_to(&self, point: DVec2) -> f64 {
        let [start, end] = self.points();
        if self.is_flat() {
            let share = (end - start).dot(point - start) / start.distance_squared(end);
            point.distance(start.lerp(end, share.clamp(0.0, 1.0)))
        } else if self.passes(point - self.centre) {
            (point.distance(self.centre) - self.radius).abs()
        } else {
            start.distance_squared(point).min(end.distance_squared(point)).sqrt()
        }
    }

    /// The radians by which it turns from x towards y, if it has ends.
    pub(super) fn turn(&self) -> f64 {
        match self.ends.filter(|_| !self.is_flat()) {
            Some([start, end]) => angle_between(start.tangent, end.tangent),
            None => 0.0,
        }
    }

    /// The point at a share of its length, and the rate at which that moves with the share.
    pub(super) fn at(&self, share: f64) -> (DVec2, DVec2) {
        let [start, end] = self.points();
        if self.is_flat() {
            return (start.lerp(end, share), end - start);
        }
        let arm = rotor(self.turn() * share).rotate(start - self.centre);
        (self.centre + arm, arm.perp() * self.turn())
    }

    /// The corners of a polygon that follows it closely, with both ends.
    pub(super) fn corners(&self) -> impl Iterator<Item = DVec2> + use<> {
        /// Radians.
        const STEP: f64 = 0.05;
        let (edge, steps) = (*self, (self.turn().abs() / STEP).ceil().max(1.0));
        (0..=steps as u32).map(move |step| edge.at(f64::from(step) / steps).0)
    }
}

/// The radians from one vector to another, from x towards y.
pub(super) fn angle_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}
