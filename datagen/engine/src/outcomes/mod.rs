//! What becomes of two bodies that touch, beyond a bounce.
//!
//! A contact solver calls these with the world's time and both bodies brought up to the instant of
//! the touch. It reads the two back afterwards, with any new bodies at the end of the arrays.

mod blow;
mod fragments;
mod fusion;
mod shatter;

pub(crate) use blow::{Spot, bounce_event, strike};
use flipbook_formats::animation::{EventKind, Shape};
use flipbook_formats::scene::Collide;
pub(crate) use fusion::fuse;
pub(crate) use shatter::Shattering;

use crate::journal::Journal;
use crate::world::World;

/// Takes a body out of the room.
pub(crate) fn remove(world: &mut World, journal: &mut Journal, index: usize) {
    journal.record(world.event(EventKind::Remove, index, None));
    world.remove(index);
}

/// Whether a body that collides in this way becomes one with whatever solid body it touches.
pub(crate) fn fuses(collide: Collide) -> bool {
    matches!(collide, Collide::Merge | Collide::Absorb)
}

/// A body's shape with another radius, or with the area of a disc of that radius.
fn resized(world: &World, index: usize, radius: f64) -> Shape {
    match world.bodies[index].shape {
        Shape::Disc { .. } => Shape::Disc { radius },
        Shape::Rectangle { width, height } => {
            let factor = radius / world.upright(index).mean_radius();
            Shape::Rectangle { width: width * factor, height: height * factor }
        }
    }
}
