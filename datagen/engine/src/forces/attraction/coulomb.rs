//! The forces between charges, summed by the engines of attraction.
//!
//! A direct sum takes both signs at once. The tree's cells need weights of one sign, so it sums the positive
//! sources and then the negative ones. Where their fields cancel, each is summed so much more finely.

use flipbook_formats::scene::Engine;
use glam::DVec2;

use super::law::Law;
use super::{Sum, Summation, Workload};
use crate::world::World;

#[derive(Default)]
pub(super) struct Coulomb {
    /// One for each sign.
    pub summations: [Summation; 2],
    /// The force on each charged body, in their order.
    pub forces: Vec<DVec2>,
    pub energy: f64,
}

/// `None` if no charge acts on another.
pub(super) fn workload(world: &World) -> Option<Workload> {
    let (count, sources) = (world.cache.local.charged.len(), world.cache.local.charged_sources);
    let accuracy = world.room.accuracy;
    (count > 1 && sources > 0 && world.room.coulomb != 0.0).then_some(Workload {
        count,
        sources,
        accuracy,
        passes: 2.0,
    })
}

impl Coulomb {
    /// `is_source` and `positions` are those of all bodies.
    pub fn sum(
        &mut self,
        world: &World,
        is_source: &[bool],
        positions: &[DVec2],
        with_potential: bool,
    ) {
        self.energy = 0.0;
        self.forces.clear();
        let Some(workload) = workload(world) else { return };
        let charged = || world.cache.local.charged.iter().map(|&index| index as usize);
        let charges: Vec<f64> = charged().map(|index| world.properties[index].charge).collect();
        let positions: Vec<DVec2> = charged().map(|index| positions[index]).collect();
        let is_source: Vec<bool> = charged().map(|index| is_source[index]).collect();
        let mut sum = Sum {
            level: world.level,
            law: Law::of(&world.room),
            accuracy: world.room.accuracy,
            positions: &positions,
            masses: &charges,
            is_source: &is_source,
            with_potential,
        };
        self.forces.resize(charges.len(), DVec2::ZERO);
        let mut engine = workload.engine(&world.room);
        if engine == Engine::Tree {
            sum.accuracy /= cancellation(sum);
            engine = Workload { accuracy: sum.accuracy, ..workload }.engine(&world.room);
        }
        if engine != Engine::Tree {
            return self.add(0, engine, sum, &charges, world.room.coulomb);
        }
        for (pass, sign) in [1.0, -1.0].into_iter().enumerate() {
            let is_own: Vec<bool> = charges
                .iter()
                .zip(&is_source)
                .map(|(charge, &pulls)| pulls && charge * sign > 0.0)
                .collect();
            // A pair of sources of unlike signs is met in both passes, and has half its energy in each.
            let weight = |each: usize| {
                sign * charges[each] * if is_source[each] && !is_own[each] { 0.5 } else { 1.0 }
            };
            let weights: Vec<f64> = (0..charges.len()).map(weight).collect();
            let signed: Vec<f64> = charges.iter().map(|charge| sign * charge).collect();
            self.add(
                pass,
                engine,
                Sum { masses: &weights, is_source: &is_own, ..sum },
                &signed,
                world.room.coulomb,
            );
        }
    }

    /// Adds the field of one pass, in which like `charges` repel.
    fn add(&mut self, pass: usize, engine: Engine, sum: Sum, charges: &[f64], constant: f64) {
        if !sum.is_source.contains(&true) {
            return;
        }
        let field = self.summations[pass].sum(engine, sum);
        for (each, (force, charge)) in self.forces.iter_mut().zip(charges).enumerate() {
            *force -= field.pull(each) * (constant * charge);
        }
        self.energy -= constant * field.energy;
    }
}

/// How many times the fields of the two signs exceed their sum, as the root mean square over a sample of bodies.
fn cancellation(sum: Sum) -> f64 {
    const SAMPLE: usize = 24;
    let count = sum.positions.len();
    let squared_ratio = |target: usize| {
        let mut fields = [DVec2::ZERO; 2];
        for source in 0..count {
            let (offset, charge) =
                (sum.positions[source] - sum.positions[target], sum.source_mass(source));
            fields[usize::from(charge < 0.0)] +=
                offset * (charge * sum.law.strength(offset.length_squared()));
        }
        let parts = fields[0].length_squared() + fields[1].length_squared();
        parts / ((fields[0] + fields[1]).length_squared() + f64::MIN_POSITIVE)
    };
    let total: f64 = (0..SAMPLE).map(|each| squared_ratio(each * count / SAMPLE)).sum();
    (total / SAMPLE as f64).sqrt().max(1.0)
}
