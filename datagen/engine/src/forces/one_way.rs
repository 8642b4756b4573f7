//! The work of attraction that goes one way.
//!
//! A body that does not pull still has a potential near one that does. When that one moves, it changes
//! this potential and pays nothing for it. The power is −F·v, with the force F that it does not feel.

use glam::DVec2;

use super::attraction::{Forces, engine, pair_force, work_of};
use crate::math::over_parts;
use crate::world::{Boundary, World};

/// Whether a body that can move pulls on one that does not pull back.
pub(crate) fn has_one_way_pull(world: &World) -> bool {
    let may_move = world.cache.moving_sources + world.cache.driven.len() > 0;
    may_move && world.cache.sources < world.len() && engine(world).is_some()
}

/// The power that this adds to the energy, in any state of the world's bodies.
pub(crate) fn one_way_power(world: &World, positions: &[DVec2], velocities: &[DVec2]) -> f64 {
    /// What a pair costs here, in pairs of the direct sum.
    const PAIR: f64 = 8.0;
    if !has_one_way_pull(world) {
        return 0.0;
    }
    let (cache, tracers) = (&world.cache, world.len() - world.cache.sources);
    let sources: Vec<usize> = (0..world.len())
        .filter(|&index| {
            cache.is_source[index] && (!cache.is_fixed[index] || world.is_driven(index))
        })
        .collect();
    let power_of =
        |source: usize, forces: [DVec2; 2]| -(forces[0] + forces[1]).dot(velocities[source]);
    if PAIR * (sources.len() * tracers) as f64 > work_of(world, tracers) {
        let is_tracer: Vec<bool> = cache.is_source.iter().map(|pulls| !pulls).collect();
        let mut forces = Forces::default();
        forces.evaluate(world, &is_tracer, positions, false);
        return sources.iter().map(|&source| power_of(source, forces.on(world, source))).sum();
    }
    let power = |tracer: usize| {
        let of_source = |&source: &usize| {
            power_of(
                source,
                pair_force(world, [source, tracer], positions[tracer] - positions[source]),
            )
        };
        sources.iter().map(of_source).sum::<f64>()
    };
    let part = |range: std::ops::Range<usize>| {
        range.filter(|&index| !cache.is_source[index]).map(power).sum()
    };
    over_parts(0..world.len(), &part, &|a: f64, b| a + b)
}

/// The start of a step, from which its work is found by the midpoint rule.
pub(crate) struct OneWayStep {
    positions: Vec<DVec2>,
    generation: u64,
}

impl OneWayStep {
    pub fn begin(world: &World) -> Self {
        let positions = if has_one_way_pull(world) { world.position.clone() } else { Vec::new() };
        Self { positions, generation: world.generation }
    }

    /// The work of one-way pulls in the step. If bodies have come or gone, their displacements are
    /// taken from the velocities at the end.
    pub fn work(mut self, world: &World, dt: f64) -> f64 {
        if self.positions.is_empty() || self.generation != world.generation {
            return one_way_power(world, &world.position, &world.velocity) * dt;
        }
        let boundary = Boundary::new(&world.room.stage);
        let way = |(start, &end): (&mut DVec2, _)| {
            let way = boundary.nearest(end - *start);
            *start += way / 2.0;
            way
        };
        let ways: Vec<DVec2> = self.positions.iter_mut().zip(&world.position).map(way).collect();
        one_way_power(world, &self.positions, &ways)
    }
}
