//! The quantities of a frame by name, for tables, plots, graphs and captions alike.

use super::{Force, Frame, Shape};
use crate::fold;
use crate::formula::Dimension;

/// A quantity that each body has.
#[derive(Debug)]
pub struct BodyColumn {
    /// Its name in tables and formulas.
    pub name: &'static str,
    /// What kind of quantity it is.
    pub(crate) dimension: Dimension,
    /// Its value for the body at a place in [`Frame::bodies`], if the film has it.
    pub value: fn(&Frame, usize) -> Option<f64>,
}

/// A quantity of a whole frame.
#[derive(Debug)]
pub struct TotalColumn {
    /// Its name in tables and formulas.
    pub name: &'static str,
    /// What kind of quantity it is.
    pub(crate) dimension: Dimension,
    /// Its value, if the film has it.
    pub value: fn(&Frame) -> Option<f64>,
}

/// Every quantity of a body that one frame tells. `pressure` needs several, and is not among them.
pub static BODY_COLUMNS: &[BodyColumn] = &[
    body("id", Dimension::NONE, |frame, index| Some(frame.bodies[index].id.into())),
    body("x", Dimension::LENGTH, |frame, index| Some(frame.motion.x[index])),
    body("y", Dimension::LENGTH, |frame, index| Some(frame.motion.y[index])),
    body("vx", Dimension::SPEED, |frame, index| Some(velocity(frame, index)?[0])),
    body("vy", Dimension::SPEED, |frame, index| Some(velocity(frame, index)?[1])),
    body("speed", Dimension::SPEED, |frame, index| {
        velocity(frame, index).map(|[x, y]| libm::hypot(x, y))
    }),
    body("angle", Dimension::ANGLE, |frame, index| frame.motion.values(index)[4]),
    body("spin", Dimension::SPIN, spin),
    body("mass", Dimension::MASS, |frame, index| frame.bodies[index].mass),
    body("radius", Dimension::LENGTH, |frame, index| frame.bodies[index].shape.measures()[0]),
    body("width", Dimension::LENGTH, |frame, index| frame.bodies[index].shape.measures()[1]),
    body("height", Dimension::LENGTH, |frame, index| frame.bodies[index].shape.measures()[2]),
    body("thickness", Dimension::LENGTH, |frame, index| {
        frame.bodies[index].shape.ring_measures()[0]
    }),
    body("arc", Dimension::ANGLE, |frame, index| frame.bodies[index].shape.ring_measures()[1]),
    body("ax", Dimension::ACCELERATION, |frame, index| {
        acceleration(frame, index, |force| force.fx)
    }),
    body("ay", Dimension::ACCELERATION, |frame, index| {
        acceleration(frame, index, |force| force.fy)
    }),
    body("px", Dimension::MOMENTUM, |frame, index| momentum(frame, index, 0)),
    body("py", Dimension::MOMENTUM, |frame, index| momentum(frame, index, 1)),
    body("kinetic", Dimension::ENERGY, kinetic),
    body("inertia", Dimension::INERTIA, inertia),
    body("fx", Dimension::FORCE, |frame, index| net(frame, index, |force| force.fx)),
    body("fy", Dimension::FORCE, |frame, index| net(frame, index, |force| force.fy)),
    body("torque", Dimension::ENERGY, |frame, index| net(frame, index, |force| force.torque)),
];

/// Every quantity of a whole frame.
pub static TOTAL_COLUMNS: &[TotalColumn] = &[
    total("frame", Dimension::NONE, |frame| Some(frame.index as f64)),
    total("time", Dimension::TIME, |frame| Some(frame.time)),
    total("t", Dimension::TIME, |frame| Some(frame.time)),
    total("bodies", Dimension::NONE, |frame| Some(frame.bodies.len() as f64)),
    total("bonds", Dimension::NONE, |frame| Some(frame.bonds.len() as f64)),
    total("mass", Dimension::MASS, |frame| Some(frame.totals?.mass)),
    total("px", Dimension::MOMENTUM, |frame| Some(frame.totals?.px)),
    total("py", Dimension::MOMENTUM, |frame| Some(frame.totals?.py)),
    total("angular_momentum", Dimension::ANGULAR_MOMENTUM, |frame| {
        Some(frame.totals?.angular_momentum)
    }),
    total("kinetic", Dimension::ENERGY, |frame| Some(frame.totals?.kinetic)),
    total("potential", Dimension::ENERGY, |frame| Some(frame.totals?.potential)),
    total("energy", Dimension::ENERGY, |frame| Some(frame.totals?.energy())),
    total("collisions", Dimension::NONE, |frame| Some(frame.totals?.collisions as f64)),
    total("heat", Dimension::ENERGY, |frame| frame.totals?.heat),
    total("work", Dimension::ENERGY, |frame| frame.totals?.work),
];

impl BodyColumn {
    /// The column with this name, however it is spelled.
    pub fn named(name: &str) -> Option<&'static Self> {
        BODY_COLUMNS.iter().find(|column| fold(column.name) == fold(name))
    }
}

impl TotalColumn {
    /// The column with this name, however it is spelled.
    pub fn named(name: &str) -> Option<&'static Self> {
        TOTAL_COLUMNS.iter().find(|column| fold(column.name) == fold(name))
    }
}

const fn body(
    name: &'static str,
    dimension: Dimension,
    value: fn(&Frame, usize) -> Option<f64>,
) -> BodyColumn {
    BodyColumn { name, dimension, value }
}

const fn total(
    name: &'static str,
    dimension: Dimension,
    value: fn(&Frame) -> Option<f64>,
) -> TotalColumn {
    TotalColumn { name, dimension, value }
}

fn velocity(frame: &Frame, index: usize) -> Option<[f64; 2]> {
    Some([*frame.motion.vx.get(index)?, *frame.motion.vy.get(index)?])
}

fn spin(frame: &Frame, index: usize) -> Option<f64> {
    frame.motion.values(index)[5]
}

/// The sum of one part of the forces on a body. Those on a fixed body are not known.
fn net(frame: &Frame, index: usize, part: fn(&Force) -> f64) -> Option<f64> {
    let body = Some(&frame.bodies[index]).filter(|body| !body.fixed)?;
    Some(frame.forces_on(body.id)?.iter().fold(0.0, |sum, force| sum + part(force)))
}

fn acceleration(frame: &Frame, index: usize, part: fn(&Force) -> f64) -> Option<f64> {
    Some(net(frame, index, part)? / frame.bodies[index].mass?)
}

/// The mass with which a body counts in the totals, where a fixed one has none.
fn moving_mass(frame: &Frame, index: usize) -> Option<f64> {
    let body = &frame.bodies[index];
    if body.fixed { Some(0.0) } else { body.mass }
}

fn momentum(frame: &Frame, index: usize, axis: usize) -> Option<f64> {
    Some(moving_mass(frame, index)? * velocity(frame, index)?[axis] + 0.0)
}

fn kinetic(frame: &Frame, index: usize) -> Option<f64> {
    let ([vx, vy], rate) = (velocity(frame, index)?, spin(frame, index)?.to_radians());
    let rotation =
        if rate == 0.0 { 0.0 } else { inertia(frame, index).unwrap_or(0.0) * rate * rate };
    Some((moving_mass(frame, index)? * (vx * vx + vy * vy) + rotation) / 2.0)
}

/// The stored moment of inertia of a moving body, or else that of its uniform shape.
fn inertia(frame: &Frame, index: usize) -> Option<f64> {
    let body = Some(&frame.bodies[index]).filter(|body| !body.fixed)?;
    if let Some(moment) = frame.stored_inertia(body.id) {
        return Some(moment);
    }
    let square = |length: f64| length * length;
    let for_each_mass = match body.shape {
        Shape::Disc { radius } => square(radius) / 2.0,
        Shape::Rectangle { width, height } => (square(width) + square(height)) / 12.0,
        Shape::Ring { radius, thickness, .. } => {
            (square(radius) + square(radius - thickness)) / 2.0 - square(body.ring_eccentricity())
        }
    };
    Some(body.mass? * for_each_mass)
}
