//! All that one picture is made from.

use std::sync::Arc;

use flipbook_formats::animation::{Body, Frame, Header};
use flipbook_formats::{Stage, View, Walls};
use glam::DVec2;

use crate::{Camera, ColorScale};

/// A moment of a film, and how to look at it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// The film's.
    pub header: &'a Header,
    /// How to look.
    pub view: &'a View,
    /// The state, perhaps from [`between`].
    pub frame: &'a Frame,
    /// Its place in the film, in frames.
    pub position: f64,
    /// Frames for the trails, the latest first.
    pub past: &'a [Arc<Frame>],
    /// Simulated time in a second of film, for the arrows.
    pub pace: f64,
    /// For `color_by`.
    pub scale: ColorScale,
    /// Leaves out the background.
    pub is_transparent: bool,
}

impl<'a> Shot<'a> {
    /// A frame with no past.
    pub fn new(header: &'a Header, view: &'a View, frame: &'a Frame) -> Self {
        let (position, scale) = (frame.index as f64, ColorScale::default());
        Self { header, view, frame, position, past: &[], pace: 1.0, scale, is_transparent: false }
    }

    /// The point that the view follows, in a frame that has it.
    pub(crate) fn anchor(&self, frame: &Frame) -> Option<DVec2> {
        match self.view.follow.as_str() {
            "" => None,
            View::CENTER_OF_MASS => {
                let add = |(moment, total), (index, body): (usize, &Body)| {
                    let mass = body.mass.unwrap_or_else(|| body.shape.size().iter().product());
                    (moment + position(frame, index) * mass, total + mass)
                };
                let moving = frame.bodies.iter().enumerate().filter(|(_, body)| !body.fixed);
                let (moment, total) = moving.fold((DVec2::ZERO, 0.0), add);
                (total > 0.0).then(|| moment / total)
            }
            who => self.header.find(&frame.bodies, who).map(|index| position(frame, index)),
        }
    }

    /// The width and height in pixels at which a body is drawn.
    #[inline]
    pub(crate) fn size(&self, camera: &Camera, body: &Body) -> DVec2 {
        let size = DVec2::from(body.shape.size());
        match self.header.looks.get(body.look as usize).and_then(|look| look.draw_radius) {
            Some(radius) => {
                size * (2.0 * radius * camera.fit / size.max_element()).max(camera.gain.x)
            }
            None => size * camera.gain.x,
        }
    }

    /// The place among the frame's bodies of the one that shows nearest to a pixel, within `reach`.
    pub fn body_at(&self, camera: &Camera, pixel: DVec2, reach: f64) -> Option<usize> {
        let distance = |index: usize| {
            let offset = (camera.to_canvas(position(self.frame, index)) - pixel).abs();
            (offset - self.size(camera, &self.frame.bodies[index]) / 2.0).max(DVec2::ZERO).length()
        };
        let near = (0..self.frame.bodies.len()).rev().map(|index| (distance(index), index));
        near.filter(|(distance, _)| *distance <= reach)
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, index)| index)
    }

    /// Where the body at `index` shows.
    pub fn outline(&self, camera: &Camera, index: usize) -> crate::Rect {
        let centre = camera.to_canvas(position(self.frame, index));
        crate::Rect::around(centre, self.size(camera, &self.frame.bodies[index]))
    }
}

#[inline]
pub(crate) fn position(frame: &Frame, index: usize) -> DVec2 {
    DVec2::new(frame.motion.x[index], frame.motion.y[index])
}

/// Zero if the film has none.
#[inline]
pub(crate) fn velocity(frame: &Frame, index: usize) -> DVec2 {
    [&frame.motion.vx, &frame.motion.vy]
        .map(|column| column.get(index).copied().unwrap_or(0.0))
        .into()
}

/// Where the body at `index` of one frame is in another.
pub(crate) fn same_body(frame: &Frame, index: usize, other: &Frame) -> Option<usize> {
    let id = frame.bodies[index].id;
    match other.bodies.get(index) {
        Some(body) if body.id == id => Some(index),
        _ => other.bodies.binary_search_by_key(&id, |body| body.id).ok(),
    }
}

/// What must be taken off a step between two frames to undo a wrap in it.
pub(crate) fn wrap_in(stage: &Stage, step: DVec2) -> DVec2 {
    let room = DVec2::new(stage.width.into(), stage.height.into()) * stage.scale;
    if stage.walls == Walls::Wrap { (step / room).round() * room } else { DVec2::ZERO }
}

/// The state `share` of the way from one frame to the next, with the bodies of the first. They go
/// straight, since a curve through a bounce would overshoot.
pub fn between(stage: &Stage, from: &Frame, to: &Frame, share: f64) -> Frame {
    let mut frame = from.clone();
    frame.time += share * (to.time - from.time);
    for index in 0..from.bodies.len() {
        let Some(later) = same_body(from, index, to) else { continue };
        let step = position(to, later) - position(from, index);
        let step = (step - wrap_in(stage, step)) * share;
        frame.motion.x[index] += step.x;
        frame.motion.y[index] += step.y;
        if let (Some(angle), Some(next)) =
            (frame.motion.angle.get_mut(index), to.motion.angle.get(later))
        {
            *angle += share * ((next - *angle + 180.0).rem_euclid(360.0) - 180.0);
        }
    }
    frame
}
