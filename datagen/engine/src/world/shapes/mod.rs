//! The shapes of bodies and of the room.

mod boundary;
mod collider;
mod convex;
mod outline;
mod rounded_box;

pub(crate) use boundary::{Boundary, Wall};
pub(crate) use collider::{Collider, Piece};
pub(crate) use convex::{Convex, Face};
pub(crate) use outline::Outlines;
pub(crate) use rounded_box::RoundedBox;
