//! What becomes of two bodies that touch, beyond a bounce.
//!
//! A contact solver calls these with the world's time and both bodies brought up to the instant of
//! the touch. It reads the two back afterwards, with any new bodies at the end of the arrays.

mod fragments;
mod fusion;
mod shatter;

use flipbook_formats::animation::Shape;
use flipbook_formats::scene::Collide;
pub(crate) use fusion::fuse;
pub(crate) use shatter::Shattering;

/// Whether a body that collides in this way becomes one with whatever solid body it touches.
pub(crate) fn fuses(collide: Collide) -> bool {
    matches!(collide, Collide::Merge | Collide::Absorb)
}

/// The same shape with another radius, or with the area of a disc of that radius.
fn resized(shape: Shape, radius: f64) -> Shape {
    match shape {
        Shape::Disc { .. } => Shape::Disc { radius },
        Shape::Rectangle { width, height } => {
            let factor = radius / crate::geometry::Hull::from(shape).mean_radius();
            Shape::Rectangle { width: width * factor, height: height * factor }
        }
    }
}
