//! The quantities of a frame by name, for tables, plots, graphs and captions alike.

use super::Dimension::{self, *};
use super::{Force as AppliedForce, Frame, Shape};

/// A quantity that each body has.
#[derive(Debug)]
pub struct BodyColumn {
    /// Its name in tables and formulas.
    pub name: &'static str,
    /// What kind of quantity it is.
    pub dimension: Dimension,
    /// Its value for the body at a place in [`Frame::bodies`], if the film has it.
    pub value: fn(&Frame, usize) -> Option<f64>,
}

/// A quantity of a whole frame.
#[derive(Debug)]
pub struct TotalColumn {
    /// Its name in tables and formulas.
    pub name: &'static str,
    /// What kind of quantity it is.
    pub dimension: Dimension,
    /// Its value, if the film has it.
    pub value: fn(&Frame) -> Option<f64>,
}

/// Every quantity of a body that one frame tells. `pressure` needs several, and is not among them.
pub static BODY_COLUMNS: &[BodyColumn] = &[
    body("x", Length, |frame, index| Some(frame.motion.x[index])),
    body("y", Length, |frame, index| Some(frame.motion.y[index])),
    body("vx", Velocity, |frame, index| Some(velocity(frame, index)?[0])),
    body("vy", Velocity, |frame, index| Some(velocity(frame, index)?[1])),
    body("speed", Velocity, |frame, index| velocity(frame, index).map(|[x, y]| libm::hypot(x, y))),
    body("angle", Angle, |frame, index| frame.motion.values(index)[4]),
    body("spin", Spin, spin),
    body("mass", Mass, |frame, index| frame.bodies[index].mass),
    body("radius", Length, |frame, index| frame.bodies[index].shape.measures()[0]),
    body("width", Length, |frame, index| frame.bodies[index].shape.measures()[1]),
    body("height", Length, |frame, index| frame.bodies[index].shape.measures()[2]),
    body("thickness", Length, |frame, index| frame.bodies[index].shape.ring_measures()[0]),
    body("arc", Angle, |frame, index| frame.bodies[index].shape.ring_measures()[1]),
    body("ax", Acceleration, |frame, index| acceleration(frame, index, |force| force.fx)),
    body("ay", Acceleration, |frame, index| acceleration(frame, index, |force| force.fy)),
    body("px", Momentum, |frame, index| momentum(frame, index, 0)),
    body("py", Momentum, |frame, index| momentum(frame, index, 1)),
    body("kinetic", Energy, kinetic),
    body("inertia", Inertia, inertia),
    body("fx", Force, |frame, index| net(frame, index, |force| force.fx)),
    body("fy", Force, |frame, index| net(frame, index, |force| force.fy)),
    body("torque", Torque, |frame, index| net(frame, index, |force| force.torque)),
];

/// Every quantity of a whole frame.
pub static TOTAL_COLUMNS: &[TotalColumn] = &[
    total("frame", Count, |frame| Some(frame.index as f64)),
    total("time", Time, |frame| Some(frame.time)),
    total("t", Time, |frame| Some(frame.time)),
    total("bodies", Count, |frame| Some(frame.bodies.len() as f64)),
    total("bonds", Count, |frame| Some(frame.bonds.len() as f64)),
    total("mass", Mass, |frame| Some(frame.totals?.mass)),
    total("px", Momentum, |frame| Some(frame.totals?.px)),
    total("py", Momentum, |frame| Some(frame.totals?.py)),
    total("angular_momentum", AngularMomentum, |frame| Some(frame.totals?.angular_momentum)),
    total("kinetic", Energy, |frame| Some(frame.totals?.kinetic)),
    total("potential", Energy, |frame| Some(frame.totals?.potential)),
    total("energy", Energy, |frame| Some(frame.totals?.energy())),
    total("collisions", Count, |frame| Some(frame.totals?.collisions as f64)),
    total("heat", Energy, |frame| frame.totals?.heat),
    total("work", Energy, |frame| frame.totals?.work),
];

impl BodyColumn {
    /// The column with this name, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        BODY_COLUMNS.iter().find(|column| column.name.eq_ignore_ascii_case(name))
    }
}

impl TotalColumn {
    /// The column with this name, in any case.
    pub fn named(name: &str) -> Option<&'static Self> {
        TOTAL_COLUMNS.iter().find(|column| column.name.eq_ignore_ascii_case(name))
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
fn net(frame: &Frame, index: usize, part: fn(&AppliedForce) -> f64) -> Option<f64> {
    let body = Some(&frame.bodies[index]).filter(|body| !body.fixed)?;
    Some(frame.forces_on(body.id)?.iter().fold(0.0, |sum, force| sum + part(force)))
}

fn acceleration(frame: &Frame, index: usize, part: fn(&AppliedForce) -> f64) -> Option<f64> {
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
