//! All that one picture is made from.

use std::sync::Arc;

use flipbook_formats::animation::{Body, Frame, Header, Look, Motion};
use flipbook_formats::{Stage, View, Walls};
use glam::DVec2;

use crate::angles;
use crate::legend::LegendPlace;
use crate::measure::Readings;
use crate::view_timeline::ViewTimeline;
use crate::{Camera, ColorScale, ForceScale};

/// A moment of a film, and how to look at it.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Shot<'a> {
    /// The film's.
    pub header: &'a Header,
    /// How to look at this moment.
    pub view: &'a View,
    /// The state, which may lie between two frames.
    pub frame: &'a Frame,
    /// Its place in the film, in frames.
    pub position: f64,
    /// Frames for the trails, the latest first.
    pub past: &'a [Arc<Frame>],
    /// The states at the flashes of the strobe, the earliest first.
    pub copies: &'a [Arc<Frame>],
    /// The film's first frame, from which a turning frame takes its bearings.
    pub first: &'a Frame,
    /// Simulated time in a second of film, as the film starts.
    pub time_scale: f64,
    /// The colour scale for `color_by`.
    pub scale: ColorScale,
    /// The scale of the arrows for `forces`.
    pub force_scale: ForceScale,
    /// What the graphs and captions show of other frames. Without them there are no graphs.
    pub readings: Option<&'a Readings>,
    /// Leaves out the background.
    pub is_transparent: bool,
    /// The glides that are under way, and where the followed points have been.
    pub(crate) timeline: Option<&'a ViewTimeline>,
    /// For how many frames before `position` the shutter has been open.
    pub(crate) shutter: f64,
    /// Frames from that time, the earliest first.
    pub(crate) exposure: &'a [Arc<Frame>],
    pub(crate) legend: LegendPlace,
}

impl<'a> Shot<'a> {
    /// A frame with no past.
    pub fn new(header: &'a Header, view: &'a View, frame: &'a Frame) -> Self {
        let (position, scale) = (frame.index as f64, ColorScale::default());
        Self {
            header,
            view,
            frame,
            position,
            past: &[],
            copies: &[],
            first: frame,
            readings: None,
            force_scale: ForceScale::default(),
            time_scale: 1.0,
            scale,
            is_transparent: false,
            timeline: None,
            shutter: 0.0,
            exposure: &[],
            legend: LegendPlace::default(),
        }
    }

    #[inline]
    pub(crate) fn look(&self, body: &Body) -> Option<&'a Look> {
        self.header.looks.get(body.look as usize)
    }

    pub(crate) fn is_particle(&self, body: &Body) -> bool {
        self.look(body).is_some_and(|look| look.particles)
    }

    pub(crate) fn is_fluid(&self, body: &Body) -> bool {
        self.look(body).is_some_and(|look| look.fluid)
    }

    /// A body, and if it is a particle those after it that are of the same object.
    pub(crate) fn same_object(&self, frame: &Frame, index: usize) -> std::ops::Range<usize> {
        same_object(self.header, frame, index)
    }

    /// The shortest way from one body to another.
    pub(crate) fn way(&self, from: usize, to: usize) -> DVec2 {
        let way = position(self.frame, to) - position(self.frame, from);
        way - wrap_in(&self.header.stage, way)
    }

    /// A body's angle on the canvas in degrees, anticlockwise.
    pub(crate) fn angle(&self, camera: &Camera, index: usize) -> f64 {
        let own = self.frame.motion.angle.get(index).copied().unwrap_or(0.0);
        camera.turn.map_or(own, |turn| own - angles::angle_of(turn).to_degrees())
    }

    /// Whether a body is turned, or about to be.
    pub(crate) fn turns(&self, index: usize) -> bool {
        let Motion { angle, spin, .. } = &self.frame.motion;
        [angle, spin].iter().any(|column| column.get(index).is_some_and(|&value| value != 0.0))
    }

    /// Where a body's own right points on the canvas.
    pub(crate) fn turn(&self, camera: &Camera, index: usize) -> DVec2 {
        angles::direction(-self.angle(camera, index).to_radians())
    }

    /// A vector on a body, given for its angle 0, in pixels.
    pub(crate) fn arm(&self, camera: &Camera, index: usize, vector: [f64; 2]) -> DVec2 {
        if vector == [0.0; 2] {
            return DVec2::ZERO;
        }
        self.turn(camera, index).rotate(DVec2::from(vector) * camera.gain)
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

/// See [`Shot::same_object`].
pub(crate) fn same_object(header: &Header, frame: &Frame, index: usize) -> std::ops::Range<usize> {
    let body = &frame.bodies[index];
    let is_particle = header.looks.get(body.look as usize).is_some_and(|look| look.particles);
    let is_of_object =
        |other: &&Body| is_particle && (other.look, other.member) == (body.look, body.member);
    index..index + 1 + frame.bodies[index + 1..].iter().take_while(is_of_object).count()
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

/// Whether a body has been put in another place from one frame to the next, rather than gone there.
/// Each frame comes with the body's index in it.
#[inline]
pub(crate) fn is_jump(
    stage: &Stage,
    step: DVec2,
    from: (&Frame, usize),
    to: (&Frame, usize),
) -> bool {
    /// A jump is longer than this share of the room, and than this many times the way at its speed.
    const SHORTEST: f64 = 0.05;
    const FASTEST: f64 = 4.0;
    let shortest = SHORTEST * f64::from(stage.width.min(stage.height)) * stage.scale;
    if step.length_squared() < shortest * shortest || from.0.index.abs_diff(to.0.index) > 1 {
        return false;
    }
    let speed = velocity(from.0, from.1).length().max(velocity(to.0, to.1).length());
    !from.0.motion.vx.is_empty()
        && step.length() > FASTEST * speed * (to.0.time - from.0.time).abs()
}

/// The state `share` of the way from one frame to the next, with the bodies of the first. They go
/// straight, since a curve through a bounce would overshoot. One that jumps stays where it is.
pub(crate) fn between(stage: &Stage, from: &Frame, to: &Frame, share: f64) -> Frame {
    let mut frame = from.clone();
    frame.time += share * (to.time - from.time);
    for index in 0..from.bodies.len() {
        let Some(later) = same_body(from, index, to) else { continue };
        let step = position(to, later) - position(from, index);
        let step = step - wrap_in(stage, step);
        if is_jump(stage, step, (from, index), (to, later)) {
            continue;
        }
        let step = step * share;
        frame.motion.x[index] += step.x;
        frame.motion.y[index] += step.y;
        if let (Some(angle), Some(next)) =
            (frame.motion.angle.get_mut(index), to.motion.angle.get(later))
        {
            let by_spin = from.motion.spin[index] * (to.time - from.time);
            *angle +=
                share * (by_spin + (next - *angle - by_spin + 180.0).rem_euclid(360.0) - 180.0);
        }
    }
    let mut forces = frame.forces.take();
    for force in forces.iter_mut().flatten() {
        let Some(index) = from.index_of(force.id) else { continue };
        let step = position(&frame, index) - position(from, index);
        (force.x, force.y) = (force.x + step.x, force.y + step.y);
    }
    frame.forces = forces;
    frame
}
