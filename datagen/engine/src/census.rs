//! What every step asks of all bodies and seldom changes, in a form that is quick to read.

use flipbook_formats::scene::Collide;
use glam::DVec2;

use crate::world::World;

#[derive(Clone, Default)]
pub(crate) struct Census {
    pub masses: Vec<f64>,
    pub is_source: Vec<bool>,
    pub is_fixed: Vec<bool>,
    pub is_solid: Vec<bool>,
    pub particles: Vec<u32>,
    /// Whether any body merges, absorbs or shatters.
    pub has_outcomes: bool,
    pub sources: usize,
    pub solids: usize,
    /// The farthest that any body which passes through others reaches along each axis.
    pub passing_reach: DVec2,
    /// The earliest time at which one leaves.
    pub first_end: f64,
}

impl Census {
    pub fn of(world: &World) -> Self {
        let mut census = Self { first_end: f64::INFINITY, ..Self::default() };
        census.masses.reserve_exact(world.len());
        for (index, (body, matter)) in world.bodies.iter().zip(&world.matter).enumerate() {
            let is_solid = world.is_solid(index);
            census.masses.push(body.mass.unwrap_or_default());
            census.is_source.push(matter.pulls);
            census.is_fixed.push(body.fixed);
            census.is_solid.push(is_solid);
            census.has_outcomes |= !matches!(world.collide(index), Collide::Bounce | Collide::Pass);
            census.sources += usize::from(matter.pulls);
            census.solids += usize::from(is_solid);
            census.first_end = census.first_end.min(matter.end);
            if matter.is_particle {
                census.particles.push(index as u32);
            } else if !is_solid {
                census.passing_reach = census.passing_reach.max(world.hull(index).reach());
            }
        }
        census
    }
}
