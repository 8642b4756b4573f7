//! The frame of reference of a view: what it follows, and the orbit that it turns with.

use flipbook_formats::animation::{Body, Frame, Header};
use flipbook_formats::{FollowAxis, View};
use glam::{DAffine2, DVec2};

use crate::Shot;
use crate::angles;
use crate::shot::{position, same_object, velocity};
use crate::view_timeline::Aim;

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
            heading: angles::direction(self.rate * time).rotate(self.heading),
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
    /// The places between which the middle of the picture lies.
    pub(crate) fn aims(&self) -> Vec<Aim<'_>> {
        let only = || vec![Aim { weight: 1.0, view: self.view, since: 0 }];
        self.timeline.map_or_else(only, |timeline| timeline.aims(self.position))
    }

    /// The orbit that the view turns with, in a frame that has its body.
    pub(crate) fn orbit(&self, frame: &Frame) -> Option<Orbit> {
        if self.view.turn_with.is_empty() {
            return None;
        }
        let state = |of: &dyn Fn(Column) -> Option<DVec2>| Some([of(position)?, of(velocity)?]);
        let body = state(&|column| named(self.header, frame, &self.view.turn_with, column))?;
        // A fixed sun is part of the centre of mass that a planet goes round.
        let barycentre = || state(&|column| mass_weighted(frame, column, |_| true));
        let pivot = state(&|column| self.pivot(frame, column)).or_else(barycentre)?;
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
            let pivot =
                self.pivot(self.first, position).or(mass_weighted(self.first, position, |_| true));
            Orbit { pivot: pivot.unwrap_or(now.pivot), heading: DVec2::X, ..now }
        })
    }

    /// For each of some earlier frames: what takes its points to those that now show in their
    /// place. `None` if it lacks what the view goes with.
    pub(crate) fn transforms_from<'f>(
        &self,
        frames: impl Iterator<Item = &'f Frame>,
    ) -> Vec<Option<DAffine2>> {
        if let Some(now) = self.orbit(self.frame) {
            return frames.map(|earlier| Some(self.orbit(earlier)?.transform_to(now))).collect();
        }
        let point = |aim: &Aim, frame: &Frame| followed_point(self.header, frame, &aim.view.follow);
        let rigid =
            self.aims().into_iter().filter(|aim| aim.weight > 0.0 && self.is_rigid(aim.view));
        let anchors: Vec<_> =
            rigid.filter_map(|aim| Some((aim, point(&aim, self.frame)?))).collect();
        let transform = |earlier: &Frame| {
            let shift = |(aim, now): &(Aim, DVec2)| Some((now - point(aim, earlier)?) * aim.weight);
            Some(DAffine2::from_translation(anchors.iter().map(shift).sum::<Option<DVec2>>()?))
        };
        frames.map(transform).collect()
    }

    /// Whether the camera is fixed to one point that it follows, which makes that a frame of reference.
    fn is_rigid(&self, aim: &View) -> bool {
        aim.follow_axis == FollowAxis::Both
            && self.view.follow_lag == 0.0
            && !self.keeps_to_room()
            && leader(self.header, &aim.follow).is_none()
    }

    /// What a turning frame turns about, if that is followed. A leader is none, as it may change.
    fn pivot(&self, frame: &Frame, column: Column) -> Option<DVec2> {
        let follow = &self.view.follow;
        leader(self.header, follow)
            .is_none()
            .then(|| followed(self.header, frame, follow, column))?
    }
}

/// The point that a value of `follow` means, in a frame that has it.
pub(crate) fn followed_point(header: &Header, frame: &Frame, follow: &str) -> Option<DVec2> {
    followed(header, frame, follow, position)
}

fn followed(header: &Header, frame: &Frame, follow: &str, column: Column) -> Option<DVec2> {
    match (follow, leader(header, follow)) {
        ("", _) => None,
        (View::CENTER_OF_MASS, _) => mass_weighted(frame, column, |body| !body.fixed),
        (who, None) => named(header, frame, who, column),
        (_, Some((direction, ""))) => {
            let moving = (0..frame.bodies.len()).filter(|&index| !frame.bodies[index].fixed);
            foremost(header, frame, moving, direction, column)
        }
        (_, Some((direction, name))) => {
            foremost(header, frame, header.selection(name).among(&frame.bodies), direction, column)
        }
    }
}

/// [`View::leader`] along the scene's axes, unless a body has that very name.
fn leader<'a>(header: &Header, follow: &'a str) -> Option<(DVec2, &'a str)> {
    let ([right, down], name) = View::leader(follow).filter(|_| !header.knows(follow))?;
    Some((DVec2::new(right, down * header.stage.down()), name))
}

/// The value of the body or object that is furthest in a direction, or of the first of several.
fn foremost(
    header: &Header,
    frame: &Frame,
    candidates: impl Iterator<Item = usize>,
    direction: DVec2,
    column: Column,
) -> Option<DVec2> {
    let (mut best, mut passed) = (None, 0);
    for index in candidates {
        if index >= passed {
            passed = same_object(header, frame, index).end;
            let lead = mean(header, frame, index, position).dot(direction);
            best = best.filter(|&(most, _)| most >= lead).or(Some((lead, index)));
        }
    }
    best.map(|(_, index)| mean(header, frame, index, column))
}

fn named(header: &Header, frame: &Frame, who: &str, column: Column) -> Option<DVec2> {
    Some(mean(header, frame, header.find(&frame.bodies, who)?, column))
}

/// The value of a body, or the mean over the particles of the object that starts with it.
fn mean(header: &Header, frame: &Frame, index: usize, column: Column) -> DVec2 {
    let members = same_object(header, frame, index);
    members.clone().map(|index| column(frame, index)).sum::<DVec2>() / members.len() as f64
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
