//! The frame of reference of a view: what it follows, and the orbit that it turns with.

use flipbook_formats::View;
use flipbook_formats::animation::{Body, Frame};
use glam::{DAffine2, DVec2};

use crate::Shot;
use crate::shot::{position, velocity};

/// The position or the velocity of the body at an index.
type Column = fn(&Frame, usize) -> DVec2;

/// The orbit of the body that the view turns with, at one time and along the scene's axes.
#[derive(Clone, Copy)]
pub(crate) struct Orbit {
    /// The point about which the picture turns.
    pub pivot: DVec2,
    /// The unit vector from the centre of the orbit to the body.
    pub heading: DVec2,
    pivot_velocity: DVec2,
    /// The rate at which `heading` turns from x towards y, in radians.
    rate: f64,
}

impl Orbit {
    /// The rotation that takes its heading to that of `other`.
    pub fn turn_to(self, other: Self) -> DVec2 {
        other.heading.rotate(inverse(self.heading))
    }

    /// The velocity of a point that stands still in the picture.
    pub fn velocity_at(self, point: DVec2) -> DVec2 {
        self.pivot_velocity + (point - self.pivot).perp() * self.rate
    }

    /// The orbit after some time at its present rates.
    pub fn after(self, time: f64) -> Self {
        Self {
            pivot: self.pivot + self.pivot_velocity * time,
            heading: DVec2::from_angle(self.rate * time).rotate(self.heading),
            ..self
        }
    }

    /// Takes each point of the scene to the one that shows in its place at the time of `other`.
    pub fn transform_to(self, other: Self) -> DAffine2 {
        let turn = self.turn_to(other);
        DAffine2::from_cols(turn, turn.perp(), other.pivot - turn.rotate(self.pivot))
    }
}

/// The rotation that undoes one given as a unit vector.
pub(crate) fn inverse(turn: DVec2) -> DVec2 {
    DVec2::new(turn.x, -turn.y)
}

impl Shot<'_> {
    /// The point that the view follows, in a frame that has it.
    pub(crate) fn anchor(&self, frame: &Frame) -> Option<DVec2> {
        self.followed(frame, position)
    }

    /// The orbit that the view turns with, in a frame that has its body.
    pub(crate) fn orbit(&self, frame: &Frame) -> Option<Orbit> {
        if self.view.turn_with.is_empty() {
            return None;
        }
        let state = |of: &dyn Fn(Column) -> Option<DVec2>| Some([of(position)?, of(velocity)?]);
        let body = state(&|column| self.named(frame, &self.view.turn_with, column))?;
        // A fixed sun is part of the centre of mass that a planet goes round.
        let barycentre = || state(&|column| mass_weighted(frame, column, |_| true));
        let pivot = state(&|column| self.followed(frame, column)).or_else(barycentre)?;
        // A body that is itself followed still has an orbit, about the centre of mass.
        let centre = if pivot[0] == body[0] { barycentre()? } else { pivot };
        let (arm, relative_velocity) = (body[0] - centre[0], body[1] - centre[1]);
        // What rounding leaves between a lone body and its own centre of mass is no orbit.
        (arm.length() > 1e-12 * body[0].length()).then(|| Orbit {
            pivot: pivot[0],
            heading: arm.normalize_or(DVec2::X),
            pivot_velocity: pivot[1],
            rate: arm.perp_dot(relative_velocity) / arm.length_squared(),
        })
    }

    /// The orbit as the picture shows it throughout, which is as the film starts. A body that
    /// enters later is shown to the right of the pivot.
    pub(crate) fn shown_orbit(&self, now: Orbit) -> Orbit {
        self.orbit(self.first).unwrap_or_else(|| {
            let pivot = self.anchor(self.first).or(mass_weighted(self.first, position, |_| true));
            Orbit { pivot: pivot.unwrap_or(now.pivot), heading: DVec2::X, ..now }
        })
    }

    /// For each of some earlier frames: what takes its points to those that now show in their
    /// place. `None` if it lacks what the view goes with.
    pub(crate) fn transforms_from<'f>(
        &self,
        frames: impl Iterator<Item = &'f Frame>,
    ) -> Vec<Option<DAffine2>> {
        let (orbit, anchor) = (self.orbit(self.frame), self.anchor(self.frame));
        let transform = |earlier: &Frame| match (orbit, anchor) {
            (Some(now), _) => Some(self.orbit(earlier)?.transform_to(now)),
            (None, Some(now)) => Some(DAffine2::from_translation(now - self.anchor(earlier)?)),
            (None, None) => Some(DAffine2::IDENTITY),
        };
        frames.map(transform).collect()
    }

    fn followed(&self, frame: &Frame, column: Column) -> Option<DVec2> {
        match self.view.follow.as_str() {
            "" => None,
            View::CENTER_OF_MASS => mass_weighted(frame, column, |body| !body.fixed),
            who => self.named(frame, who, column),
        }
    }

    /// The value of a body, or the mean over the particles of an object.
    fn named(&self, frame: &Frame, who: &str, column: Column) -> Option<DVec2> {
        let members = self.same_object(frame, self.header.find(&frame.bodies, who)?);
        Some(
            members.clone().map(|index| column(frame, index)).sum::<DVec2>() / members.len() as f64,
        )
    }
}

/// The mean over the bodies that `counts` chooses, weighted by their masses.
#[inline]
fn mass_weighted(frame: &Frame, column: Column, counts: impl Fn(&Body) -> bool) -> Option<DVec2> {
    let add = |(moment, total), (index, body): (usize, &Body)| {
        let mass = body.mass.unwrap_or_else(|| body.shape.size().iter().product());
        (moment + column(frame, index) * mass, total + mass)
    };
    let chosen = frame.bodies.iter().enumerate().filter(|(_, body)| counts(body));
    let (moment, total) = chosen.fold((DVec2::ZERO, 0.0), add);
    (total > 0.0).then(|| moment / total)
}
