//! Keeps the loads of an impact from outlasting it.
//!
//! A substep starts from the loads of the last one. Those that have stopped a heavy body would throw it back, and the
//! iterations take out only a part of that. So after an impact a line search finds the share of the loads that leaves
//! the least kinetic energy. For a pile at rest that is all of them.

use glam::{DVec2, DVec3};

use super::SoftSolver;
use super::contacts::Stage;
use super::law::Substep;
use crate::math::over_indices;
use crate::tolerances::{IMPACT_LOSS, REBOUND_ENERGY};
use crate::world::World;

impl SoftSolver {
    /// Scales the loads and their half kicks down if they would overshoot.
    pub(super) fn limit_warm_start(&mut self, world: &mut World, substep: Substep, kinetic: f64) {
        let in_play = self.energy_in_play(world, kinetic);
        if !self.is_dissipative
            || self.resting_blocks == 0
            || self.rebound.recent_loss <= IMPACT_LOSS * in_play
        {
            return;
        }
        let [slope, curvature, work] = self.warm_start_energy(world, substep.h);
        let share = (-slope / curvature).clamp(0.0, 1.0);
        let (excess, lifting) =
            ((1.0 - share) * (slope + curvature * (1.0 + share) / 2.0), (-work).max(0.0));
        if excess - lifting > REBOUND_ENERGY * in_play {
            self.iterate(world, Stage::Unload(share), substep);
            for index in self.members.iter().map(|&index| index as usize) {
                self.half_kicks.0[index] *= share;
                self.half_kicks.1[index] *= share;
            }
        }
    }

    /// In a substep of `h`, the share s of the loads adds the kinetic energy slope·s + curvature·s²/2. Gives those
    /// two, and the work of the forces.
    fn warm_start_energy(&self, world: &World, h: f64) -> [f64; 3] {
        let kick = |index: usize| self.half_kicks.0[index].extend(self.half_kicks.1[index]) * 2.0;
        let masses =
            |index: usize| DVec2::splat(world.cache.masses[index]).extend(self.inertias[index]);
        let part = |members: &[u32], _, _: &mut [()]| -> DVec3 {
            let terms = members.iter().map(|&index| index as usize).map(|index| {
                let (velocity, impulse) =
                    (self.velocity(world, index), kick(index) * masses(index));
                let fall = (world.acceleration[index] * h).extend(0.0);
                let work = fall.dot(velocity * masses(index));
                DVec3::new(impulse.dot(velocity + fall), impulse.dot(kick(index)), work)
            });
            terms.sum()
        };
        let mut sums =
            over_indices(&self.members, (0, &mut [][..]), &part, &|one, other| one + other);
        for member in self.joints.bodies() {
            sums.x += (kick(member.index) * masses(member.index)).dot(member.reaction * h);
        }
        sums.to_array()
    }
}
