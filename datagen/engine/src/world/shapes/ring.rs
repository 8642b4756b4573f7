//! Rings, and arcs of rings with round ends, about their centre of mass.

use std::f64::consts::PI;

use flipbook_formats::animation::Body;
use flipbook_formats::curves::arc_centroid;
use glam::DVec2;

use super::edge::{Bend, Edge};
use crate::math::{Aabb, rotor};

/// A ring but for its outer radius, which each method is given. It starts on its x axis.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub thickness: f64,
    /// The radians from its start to its middle, from x towards y.
    half_turn: f64,
    /// How far its centre of mass lies from the centre of its circle.
    eccentricity: f64,
}

impl Ring {
    /// The edges along each side of an arc.
    const STEPS: u32 = 4;

    /// `arc` is in degrees, and `down` is the sign of y on screen.
    pub fn new(body: &Body, thickness: f64, arc: f64, down: f64) -> Self {
        let half_turn = if arc >= 360.0 { PI } else { -down * arc.to_radians() / 2.0 };
        Self { thickness, half_turn, eccentricity: body.ring_eccentricity() }
    }

    pub fn is_whole(&self) -> bool {
        self.half_turn == PI
    }

    /// Its centre of mass, from the centre of its circle.
    pub fn centre(&self) -> DVec2 {
        if self.eccentricity == 0.0 {
            DVec2::ZERO
        } else {
            rotor(self.half_turn) * self.eccentricity
        }
    }

    /// The centroid of its area, from its place. The two differ if it is fixed.
    pub fn centroid(&self, radius: f64) -> DVec2 {
        let arc = 2.0 * self.half_turn.abs().to_degrees();
        let distance =
            if self.is_whole() { 0.0 } else { arc_centroid(radius, self.thickness, arc) };
        rotor(self.half_turn) * (distance - self.eccentricity)
    }

    /// The areas of the bent strip, and of its two ends.
    fn areas(&self, radius: f64) -> [f64; 2] {
        let ends = if self.is_whole() { 0.0 } else { PI * self.thickness * self.thickness / 4.0 };
        [self.half_turn.abs() * (2.0 * radius - self.thickness) * self.thickness, ends]
    }

    pub fn area(&self, radius: f64) -> f64 {
        self.areas(radius).iter().sum()
    }

    /// Its moment of inertia for each unit of mass.
    pub fn gyration(&self, radius: f64) -> f64 {
        let ([strip, ends], half) = (self.areas(radius), self.thickness / 2.0);
        let (middle, spread) = (radius - half, half * half * (strip + ends / 2.0) / (strip + ends));
        middle * middle + spread - self.eccentricity * self.eccentricity
    }

    /// An upper bound on the distance of its points.
    pub fn reach(&self, radius: f64) -> f64 {
        let half = self.thickness / 2.0;
        if self.is_whole() {
            radius
        } else {
            (DVec2::X * (radius - half)).distance(self.centre()) + half
        }
    }

    /// The upright box around it, when its x axis points along `turn`.
    pub fn bounds(&self, radius: f64, turn: DVec2) -> Aabb {
        if self.is_whole() {
            return Aabb::around(DVec2::ZERO, DVec2::splat(radius));
        }
        let (half_turn, half) = (rotor(self.half_turn), self.thickness / 2.0);
        let middle = turn.rotate(half_turn);
        let axes = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let passed = axes.into_iter().filter(|axis| axis.dot(middle) >= half_turn.x);
        let units = passed.chain([turn, middle.rotate(half_turn)]);
        let line = Aabb::of(units.map(|unit| unit * (radius - half)));
        line.grown(DVec2::splat(half)).shifted(-middle * self.eccentricity)
    }

    pub fn edge_count(&self) -> u32 {
        if self.is_whole() { 2 } else { 2 * (Self::STEPS + 2) }
    }

    /// The edges go round an arc in order: the outside, an end, the inside and the other end.
    pub fn edge(&self, radius: f64, number: u32) -> Edge {
        let (centre, half) = (-self.centre(), self.thickness / 2.0);
        let is_inside = number >= self.edge_count() / 2;
        let circle = match is_inside {
            true => Edge::circle(Bend::Concave, centre, (radius - self.thickness).max(0.0), half),
            false => Edge::circle(Bend::Convex, centre, radius, half),
        };
        if self.is_whole() {
            return circle;
        }
        let sense = if is_inside { -1.0 } else { 1.0 };
        let unit = |step: u32| {
            let share = 2.0 * f64::from(step) / f64::from(Self::STEPS) - 1.0;
            rotor(self.half_turn + sense * share * self.half_turn.abs())
        };
        let step = number % (Self::STEPS + 2);
        if step < Self::STEPS {
            return circle.between([unit(step), unit(step + 1)]);
        }
        let last = unit(Self::STEPS);
        let end = Edge::circle(Bend::Convex, centre + last * (radius - half), half, half);
        let first = if step == Self::STEPS { last * sense } else { last.perp() * sense };
        end.between([first, first.perp()])
    }
}
