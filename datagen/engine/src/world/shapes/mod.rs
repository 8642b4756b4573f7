//! The shapes of bodies and of the room.

mod biarc;
mod boundary;
mod collider;
mod convex;
mod curved;
mod edge;
mod edge_tree;
mod outline;
mod overlap;
mod path;
mod ring;
mod rounded_box;
mod shards;

pub(crate) use boundary::{Boundary, Wall};
pub(crate) use collider::{Collider, Piece};
pub(crate) use convex::{Convex, Face};
pub(crate) use edge::{Bend, Edge, End};
pub(crate) use outline::Outlines;
pub(crate) use rounded_box::RoundedBox;
pub(crate) use shards::{ShardOutline, Shards};
