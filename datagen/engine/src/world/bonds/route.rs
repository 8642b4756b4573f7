//! The way of a rope over pulleys: straight pieces, each tangent to the circles at its ends.
//!
//! A radius is positive where the rope goes round from x towards y, and an end of the rope is a circle of radius 0.
//! A piece of the length ℓ and the direction φ, between radii that differ by δ, adds ℓ − δ·φ to the rope's length.
//! The sum over all pieces includes the arcs between them.

use std::f64::consts::TAU;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::math::rotor;

/// One straight piece.
#[derive(Clone, Copy)]
pub(crate) struct Tangent {
    /// From the centre of the circle that it leaves to that of the next.
    pub span: DVec2,
    /// The second radius less the first.
    pub step: f64,
}

impl Tangent {
    pub fn length(&self) -> f64 {
        (self.span.length_squared() - self.step * self.step).max(0.0).sqrt()
    }

    pub fn direction(&self) -> DVec2 {
        self.span.rotate(DVec2::new(self.length(), -self.step)).normalize_or(DVec2::X)
    }

    /// Its direction in radians, within half a turn of `near`.
    pub fn angle_near(&self, near: f64) -> f64 {
        near + turn_between(rotor(near), self.direction())
    }

    /// What it adds to the rope's length, if its direction is within half a turn of `near`.
    pub fn share_of_length(&self, near: f64) -> f64 {
        self.length() - self.step * self.angle_near(near)
    }

    /// The piece once its span has changed, and what that adds to the rope's length.
    pub fn moved(&self, change: DVec2) -> (Self, f64) {
        let moved = Self { span: self.span + change, ..*self };
        let turn = turn_between(self.direction(), moved.direction());
        (moved, moved.length() - self.length() - self.step * turn)
    }
}

fn turn_between(from: DVec2, to: DVec2) -> f64 {
    libm::atan2(from.perp_dot(to), from.dot(to))
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Sheave {
    /// The id of the disc.
    pub id: u32,
    pub radius: f64,
    /// The centre of one that is fixed, over which the rope slides freely. Any other ends a strand.
    pub fixed_at: Option<DVec2>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Route {
    pub sheaves: Vec<Sheave>,
    /// The recent direction of each piece in radians, with its whole turns.
    pub directions: Vec<f64>,
}

impl Route {
    /// Lays a rope through `centres`, of which the first and the last are its ends. It goes round the side of
    /// each disc that faces away from its neighbours, and else the side that faces `up`. The radii that it is
    /// given have no sign yet.
    pub fn lay(mut sheaves: Vec<Sheave>, centres: &[DVec2], up: DVec2) -> Self {
        for (sheave, around) in sheaves.iter_mut().zip(centres.windows(3)) {
            let (arriving, leaving) = (around[1] - around[0], around[2] - around[1]);
            let bend = arriving.perp_dot(leaving);
            let is_straight = bend.abs() <= 1e-12 * arriving.length() * leaving.length();
            sheave.radius *= if is_straight { up.perp_dot(arriving) } else { bend }.signum();
        }
        let mut route = Self { sheaves, directions: Vec::new() };
        let mut direction = 0.0;
        for (piece, ends) in centres.windows(2).enumerate() {
            let turn = route.tangent(piece, ends[1] - ends[0]).angle_near(direction) - direction;
            let sense = route.radii(piece)[0].signum();
            direction += if piece == 0 { turn } else { sense * (sense * turn).rem_euclid(TAU) };
            route.directions.push(direction);
        }
        route
    }

    /// Takes in the present `tangents` of two pieces, so that their whole turns stay counted.
    pub fn follow(&mut self, pieces: [u32; 2], tangents: [Tangent; 2]) {
        for (piece, tangent) in pieces.into_iter().zip(tangents) {
            let direction = &mut self.directions[piece as usize];
            *direction = tangent.angle_near(*direction);
        }
    }

    /// The radii at the two ends of a piece.
    pub fn radii(&self, piece: usize) -> [f64; 2] {
        [piece.checked_sub(1), Some(piece)]
            .map(|number| number.and_then(|number| self.sheaves.get(number)))
            .map(|sheave| sheave.map_or(0.0, |sheave| sheave.radius))
    }

    pub fn tangent(&self, piece: usize, span: DVec2) -> Tangent {
        let [from, to] = self.radii(piece);
        Tangent { span, step: to - from }
    }

    /// The pieces of a strand, whose `ends` are at these centres.
    pub fn tangents(
        &self,
        [first, last]: [u32; 2],
        ends: [DVec2; 2],
    ) -> impl Iterator<Item = (usize, Tangent)> {
        let (first, last) = (first as usize, last as usize);
        let centre = move |number: usize| self.sheaves[number].fixed_at.unwrap_or_default();
        (first..=last).map(move |piece| {
            let from = if piece == first { ends[0] } else { centre(piece - 1) };
            let to = if piece == last { ends[1] } else { centre(piece) };
            (piece, self.tangent(piece, to - from))
        })
    }

    /// The radii of the discs at the two ends of a strand.
    pub fn end_radii(&self, [first, last]: [u32; 2]) -> [f64; 2] {
        [self.radii(first as usize)[0], self.radii(last as usize)[1]]
    }

    /// The length of a strand but for a constant, between points that turn with the bodies at its
    /// ends. Their `angles` are in degrees.
    pub fn length(&self, pieces: [u32; 2], ends: [DVec2; 2], angles: [f64; 2]) -> f64 {
        let share =
            |(piece, tangent): (usize, Tangent)| tangent.share_of_length(self.directions[piece]);
        let radii = self.end_radii(pieces);
        self.tangents(pieces, ends).map(share).sum::<f64>() + radii[1] * angles[1].to_radians()
            - radii[0] * angles[0].to_radians()
    }
}
