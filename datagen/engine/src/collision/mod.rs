//! Finds what touches, and when.

mod broad_phase;
mod cell_list;
mod edge_advancement;
mod edge_pair;
mod grid_level;
mod manifold;
mod occupancy;
mod pair;
mod patch;
mod time_of_impact;

pub(crate) use broad_phase::Grid;
pub(crate) use cell_list::{Capsule, CellList};
pub(crate) use edge_advancement::Kinematics;
pub(crate) use edge_pair::EdgePair;
pub(crate) use manifold::{ContactPoint, Feature, Manifold, RelativeMotion};
pub(crate) use occupancy::Occupancy;
pub(crate) use pair::{Other, PairKey, Posed, for_each_part};
pub(crate) use patch::{Patch, Surface};
pub(crate) use time_of_impact::{Trajectory, for_each_impact, for_each_wall_impact};
