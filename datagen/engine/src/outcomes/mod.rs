//! What becomes of two bodies that touch, beyond a bounce, and the [`rules`] of the scene.
//!
//! The step calls these with the world's time and both bodies brought up to the instant of
//! the touch. It reads the two back afterwards, with any new bodies at the end of the arrays.

mod fragments;
mod fusion;
pub(crate) mod rules;
mod shatter;

use std::f64::consts::PI;

use flipbook_formats::animation::{EventKind, Shape};
pub(crate) use fusion::fuse;
pub(crate) use shatter::{Shattering, break_body};

use crate::forces::potential_energy;
use crate::world::{EventLog, World};

/// Takes a body out of the room.
pub(crate) fn remove(world: &mut World, log: &mut EventLog, index: usize) {
    log.record(world.event(EventKind::Remove, index, None));
    world.remove(index);
}

/// Removes a body that passes a wall, and takes its energy with it.
pub(crate) fn leave(world: &mut World, log: &mut EventLog, index: usize) {
    log.ledger.work -= world.kinetic_energy(index) + potential_energy(world, &[index], false);
    remove(world, log, index);
}

/// A body's shape with another radius, or with the area of a disc of that radius. A ring gets
/// thicker, until it is a disc.
fn resized(world: &World, index: usize, radius: f64) -> Shape {
    match world.bodies[index].shape {
        Shape::Disc { .. } => Shape::Disc { radius },
        Shape::Ring { radius: outer, arc, .. } => {
            // The area is half·(2·outer − t)·t + ends·t² at the thickness t.
            let (area, half) = (PI * radius * radius, arc.to_radians() / 2.0);
            let ends = if arc < 360.0 { PI / 4.0 } else { 0.0 };
            let root = (half * half * outer * outer + (ends - half) * area).sqrt();
            match area / (half * outer + root) {
                thickness if thickness < outer => Shape::Ring { radius: outer, thickness, arc },
                _ => Shape::Disc { radius },
            }
        }
        Shape::Rectangle { width, height } => {
            let factor = radius / world.upright(index).mean_radius();
            Shape::Rectangle { width: width * factor, height: height * factor }
        }
    }
}
