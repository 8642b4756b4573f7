//! What every step asks of all bodies and seldom changes, in a form that is quick to read.

use flipbook_formats::animation::Body;
use flipbook_formats::scene::{Collide, Room};
use glam::DVec2;

use crate::geometry::Hull;
use crate::world::Matter;

#[derive(Clone, Default)]
pub(crate) struct Census {
    pub masses: Vec<f64>,
    pub is_source: Vec<bool>,
    pub is_fixed: Vec<bool>,
    pub is_solid: Vec<bool>,
    pub sources: usize,
    pub solids: usize,
    /// The farthest that any body which passes through others reaches along each axis.
    pub passing_reach: DVec2,
    /// The earliest time at which one leaves.
    pub first_end: f64,
}

impl Census {
    pub fn of(room: &Room, bodies: &[Body], matter: &[Matter]) -> Self {
        let mut census = Self { first_end: f64::INFINITY, ..Self::default() };
        census.masses.reserve_exact(bodies.len());
        for (body, matter) in bodies.iter().zip(matter) {
            let is_solid = matter.collide.unwrap_or(room.collide) != Collide::Pass;
            census.masses.push(body.mass.unwrap_or_default());
            census.is_source.push(matter.pulls);
            census.is_fixed.push(body.fixed);
            census.is_solid.push(is_solid);
            census.sources += usize::from(matter.pulls);
            census.solids += usize::from(is_solid);
            census.first_end = census.first_end.min(matter.end);
            if !is_solid {
                census.passing_reach = census.passing_reach.max(Hull::from(body.shape).reach());
            }
        }
        census
    }
}
