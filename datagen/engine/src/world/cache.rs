//! What every step asks of all bodies and seldom changes, in a form that is quick to read.

use std::sync::{Arc, OnceLock};

use flipbook_formats::animation::{Inertia, Shape};
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::local_cache::LocalCache;
use super::{LiveColumn, World};
use crate::math::picked;

#[derive(Clone, Default)]
pub(crate) struct BodyCache {
    pub masses: Vec<f64>,
    pub is_source: Vec<bool>,
    pub is_fixed: Vec<bool>,
    pub is_solid: Vec<bool>,
    /// The radius of a circle that holds a solid body at any angle. 0 for any other.
    pub solid_radii: Vec<f64>,
    pub particles: Vec<u32>,
    /// Whether any body merges, absorbs or shatters.
    pub has_outcomes: bool,
    /// Whether a contact, a bond or a torque can turn any body.
    pub may_turn: bool,
    /// Whether anything but a contact or a joint can change a spin.
    pub has_torques: bool,
    /// Whether any contact may have a static friction of its own.
    pub has_static_friction: bool,
    /// The fixed bodies that move or turn, in rising order.
    pub driven: Vec<u32>,
    pub local: LocalCache,
    /// It is found when a frame asks for it.
    pub(super) inertias: OnceLock<Arc<Vec<Inertia>>>,
    pub sources: usize,
    pub moving_sources: usize,
    pub solids: usize,
    /// The farthest that any body which passes through others reaches along each axis.
    pub passing_reach: DVec2,
    /// The earliest time at which one leaves.
    pub first_end: f64,
}

impl BodyCache {
    /// The cache for some of the bodies, of which none is a particle. What holds for any body is
    /// kept as it is.
    pub fn part(&self, indices: &[u32]) -> Self {
        let [is_source, is_fixed, is_solid] =
            [&self.is_source, &self.is_fixed, &self.is_solid].map(|flags| picked(flags, indices));
        let count = |flags: &[bool]| flags.iter().filter(|&&flag| flag).count();
        Self {
            masses: picked(&self.masses, indices),
            solid_radii: picked(&self.solid_radii, indices),
            particles: Vec::new(),
            driven: Vec::new(),
            local: LocalCache::default(),
            inertias: OnceLock::new(),
            sources: count(&is_source),
            moving_sources: is_source
                .iter()
                .zip(&is_fixed)
                .filter(|&(&pulls, &is_fixed)| pulls & !is_fixed)
                .count(),
            solids: count(&is_solid),
            is_source,
            is_fixed,
            is_solid,
            ..*self
        }
    }

    pub fn of(world: &World) -> Self {
        let mut cache = Self { first_end: f64::INFINITY, ..Self::default() };
        cache.masses.reserve_exact(world.len());
        cache.solid_radii.reserve_exact(world.len());
        for (index, (body, material)) in world.bodies.iter().zip(&world.material).enumerate() {
            let is_solid = world.is_solid(index);
            cache.masses.push(body.mass.unwrap_or_default());
            cache.is_source.push(material.pulls);
            cache.is_fixed.push(body.fixed);
            cache.is_solid.push(is_solid);
            cache.solid_radii.push(match body.shape {
                _ if !is_solid => 0.0,
                Shape::Disc { radius } => radius,
                _ => world.upright(index).turning_radius(),
            });
            cache.has_outcomes |= !matches!(world.collide(index), Collide::Bounce | Collide::Pass);
            cache.may_turn |= world.turns(index)
                && (!matches!(body.shape, Shape::Disc { .. }) || world.friction(index, None) > 0.0);
            cache.sources += usize::from(material.pulls);
            cache.moving_sources += usize::from(material.pulls && !body.fixed);
            cache.solids += usize::from(is_solid);
            cache.first_end = cache.first_end.min(material.end);
            if body.fixed && is_told_to_move(world, index) {
                cache.driven.push(index as u32);
            }
            if material.is_particle {
                cache.particles.push(index as u32);
            } else if !is_solid {
                cache.passing_reach = cache.passing_reach.max(world.outer_box(index).reach());
            }
        }
        cache.local = LocalCache::of(world, !cache.driven.is_empty());
        cache.has_torques = cache.local.has_torques || world.bonds.has_turning_springs(world);
        cache.may_turn |= cache.has_torques || (world.room.turns && world.bonds.has_levers());
        cache.has_static_friction = world.room.static_friction.is_some()
            || world.properties.iter().any(|own| own.static_friction.get().is_some());
        cache
    }
}

fn is_told_to_move(world: &World, index: usize) -> bool {
    let follows_formula = |(column, _): (LiveColumn, _)| {
        column.is_motion() && world.properties(index).formulas[column as usize].is_some()
    };
    world.velocity[index] != DVec2::ZERO
        || world.rotation(index).spin != 0.0
        || LiveColumn::ALL.into_iter().any(follows_formula)
}
