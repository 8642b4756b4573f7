//! The loops of a substep over its bodies.

use std::mem::take;

use glam::DVec2;

use super::{Side, SoftSolver};
use crate::math::{Aabb, over_indices, rotor};
use crate::world::{Rotation, World};

impl SoftSolver {
    /// The members' kinetic energy, and those whose boxes would not hold them through a substep of `h`.
    pub(super) fn inspect(&self, world: &World, h: f64) -> (f64, Vec<u32>) {
        let count = self.sides.len();
        let (sides, spins, inertias) =
            (&self.sides[..], &self.spins[..count], &self.inertias[..count]);
        let (positions, velocities, masses) =
            (&world.position[..count], &world.velocity[..count], &world.cache.masses[..count]);
        let part = |members: &[u32], _, _: &mut [()]| {
            let (mut twice_kinetic, mut leaving) = (0.0, Vec::new());
            for index in members.iter().map(|&index| index as usize) {
                let (side, velocity, spin) = (&sides[index], velocities[index], spins[index]);
                twice_kinetic +=
                    masses[index] * velocity.length_squared() + inertias[index] * spin * spin;
                if !side
                    .fat
                    .contains(Aabb::around(positions[index], side.reach_within(velocity, spin, h)))
                {
                    leaving.push(index as u32);
                }
            }
            (twice_kinetic / 2.0, leaving)
        };
        over_indices(&self.members, (0, &mut [][..]), &part, &|mut one, mut other| {
            one.1.append(&mut other.1);
            (one.0 + other.0, one.1)
        })
    }

    /// Adds the torques to the half kicks.
    pub(super) fn kick_spins(&mut self, world: &World, h: f64) {
        if world.cache.has_torques {
            for index in self.members.iter().map(|&index| index as usize) {
                self.half_kicks.1[index] += world.angular_acceleration(index) * (h / 2.0);
            }
        }
    }

    /// The work that the torques do in the drift that is to come.
    pub(super) fn torque_work(&self, world: &World, h: f64) -> f64 {
        if !world.cache.has_torques {
            return 0.0;
        }
        let power = |index: usize| {
            self.inertias[index] * world.angular_acceleration(index) * self.spins[index]
        };
        self.members.iter().map(|&index| power(index as usize)).sum::<f64>() * h
    }

    /// Gives the members the first half kick, of the forces and of the contacts' loads.
    pub(super) fn kick(&mut self, world: &mut World, h: f64) {
        let (accelerations, spin_kicks) = (&world.acceleration, &self.half_kicks.1);
        let columns = ((&mut world.velocity[..], &mut self.spins[..]), &mut self.half_kicks.0[..]);
        over_indices(
            &self.members,
            (0, columns),
            &|members, start, ((velocities, spins), kicks)| {
                for (index, own) in
                    members.iter().map(|&index| (index as usize, index as usize - start))
                {
                    kicks[own] += accelerations[index] * (h / 2.0);
                    velocities[own] += kicks[own];
                    spins[own] += spin_kicks[index];
                }
            },
            &|(), ()| (),
        );
    }

    /// Moves the members, and gives them the second half kick. Gives the work of the forces.
    pub(super) fn drift(&mut self, world: &mut World, h: f64) -> f64 {
        if world.rotations.is_empty() && world.cache.may_turn {
            world.rotations.resize(world.len(), Rotation::default());
        }
        let (accelerations, masses) = (&world.acceleration, &world.cache.masses);
        let linear =
            ((&mut world.position[..], &mut world.velocity[..]), &mut self.half_kicks.0[..]);
        let angular = ((&mut world.rotations[..], &mut self.spins[..]), &mut self.half_kicks.1[..]);
        let columns = ((linear, angular), (&mut self.sides[..], &mut self.rotors[..]));
        let (power, top_speed) = over_indices(
            &self.members,
            (0, columns),
            &|members, start, ((linear, angular), (sides, rotors))| {
                let (((positions, velocities), kicks), ((rotations, spins), spin_kicks)) =
                    (linear, angular);
                let (mut power, mut top_speed) = (0.0, 0.0);
                for (index, own) in
                    members.iter().map(|&index| (index as usize, index as usize - start))
                {
                    let (side, velocity, spin): (&mut Side, DVec2, f64) =
                        (&mut sides[own], velocities[own], spins[own]);
                    positions[own] += velocity * h;
                    velocities[own] = velocity + take(&mut kicks[own]);
                    spins[own] = spin + take(&mut spin_kicks[own]);
                    power += accelerations[index].dot(velocity) * masses[index];
                    side.distance_moved += side.speed(velocity, spin) * h;
                    let speed = velocity.abs().max_element() + spin.abs() * side.turning_radius;
                    top_speed = if speed > top_speed { speed } else { top_speed };
                    if let Some(rotation) = rotations.get_mut(own) {
                        rotation.angle += (spin * h).to_degrees();
                    }
                    if side.turning_radius > 0.0 && spin != 0.0 {
                        let turn = rotor(spin * h).rotate(rotors[own]);
                        side.reach = (side.half.x * turn.abs() + side.half.y * turn.perp().abs())
                            .min(DVec2::splat(side.turning_radius));
                        rotors[own] = turn;
                    }
                }
                (power, top_speed)
            },
            &|one, other| (one.0 + other.0, f64::max(one.1, other.1)),
        );
        self.top_speed = top_speed;
        power * h
    }
}
