//! The fixed bodies that move, by the large mass method.
//!
//! To its contacts such a body is a free one of a vast mass. After each substep it is put back on its way, and the
//! little that its velocity had changed tells the work that it has done.

use glam::{DVec2, DVec3};

use super::SoftSolver;
use super::boxes::search;
use crate::collision::Other;
use crate::dynamics::ContactCache;
use crate::math::Aabb;
use crate::tolerances::{FAT_MARGIN, FAT_SUBSTEPS, LARGE_MASS};
use crate::world::{BodyState, Boundary, World};

impl SoftSolver {
    /// Gives their mobility to those that have just been filed with all fixed bodies.
    pub(super) fn take_in_driven(&mut self, world: &World) {
        self.driven = world.cache.driven.clone();
        self.driven.retain(|&index| world.is_tangible(index as usize));
        if self.driven.is_empty() {
            return;
        }
        let free = (0..world.len()).filter(|&index| !world.bodies[index].fixed);
        let mass = LARGE_MASS * free.map(|index| world.mass(index)).sum::<f64>();
        for side in self.driven.iter().map(|&index| index as usize) {
            let radius = f64::from(self.sides[side].radius);
            self.sides[side].mobility = DVec2::new(1.0, 1.0 / (radius * radius)) / mass;
        }
    }

    /// The states of all that move, also of those that nothing can touch.
    pub(super) fn driven_states(&self, world: &World) -> Vec<BodyState> {
        world.cache.driven.iter().map(|&index| world.state().of(index as usize)).collect()
    }

    /// Gives a new box to each that would leave its own in a substep of `h`, and lists the pairs that this makes.
    pub(super) fn refile_driven(&mut self, world: &World, h: f64) {
        let boundary = Boundary::new(&world.room.stage);
        for index in self.driven.clone().into_iter().map(|index| index as usize) {
            let (side, velocity) = (&self.sides[index], world.velocity[index]);
            let reach = side.reach_within(velocity, self.spins[index], h);
            if side.fat.contains(Aabb::around(world.position[index], reach)) {
                continue;
            }
            let reach = side.reach_within(velocity, self.spins[index], FAT_SUBSTEPS * h);
            let bounds = Aabb::around(world.position[index], reach + FAT_MARGIN * side.tolerance);
            (self.sides[index].fat, self.boxes[index]) = (bounds, bounds);
            self.grid.insert(index, bounds);
            let mut near = Vec::new();
            search(&self.grid, &boundary, bounds, |other| near.push(other));
            near.retain(|&other| self.is_member[other] && !world.are_bonded([index, other]));
            near.sort_unstable();
            for other in near {
                self.add_pair(
                    world,
                    other,
                    Other::Body(index as u32),
                    Some(&ContactCache::new()),
                    h,
                );
            }
        }
    }

    /// Gives them their mean velocities over a substep of `h`.
    pub(super) fn kick_driven(&mut self, world: &mut World, h: f64) {
        for number in 0..self.driven.len() {
            let index = self.driven[number] as usize;
            let kick = self.half_kick(world, index, h);
            self.set_velocity(world, index, self.velocity(world, index) + kick);
        }
    }

    /// Moves them on from their `starts`, and gives them the second half kick.
    pub(super) fn drift_driven(&mut self, world: &mut World, starts: &[BodyState], h: f64) {
        for (number, start) in starts.iter().enumerate() {
            let index = world.cache.driven[number] as usize;
            let (velocity, end) = (world.velocity[index], state_after(world, index, start, h));
            world.set_state(index, end);
            if self.driven.contains(&(index as u32)) {
                let kick = self.half_kick(world, index, h);
                (self.half_kicks.0[index], self.half_kicks.1[index]) = (DVec2::ZERO, 0.0);
                self.set_velocity(world, index, velocity.extend(self.spins[index]) + kick);
                let (collider, side) = (world.collider(index), &mut self.sides[index]);
                let speed = side.speed(velocity, self.spins[index]);
                (self.rotors[index], side.reach) = (collider.rotor(), collider.outer_box().reach());
                side.distance_moved += speed * h;
                self.top_speed = self.top_speed.max(speed);
            }
        }
    }

    /// Puts back the velocities that they have at `time` after their `starts`, and gives the work that this takes.
    pub(super) fn hold_driven(
        &mut self,
        world: &mut World,
        starts: &[BodyState],
        time: f64,
    ) -> f64 {
        let mut work = 0.0;
        for (number, start) in starts.iter().enumerate() {
            let index = world.cache.driven[number] as usize;
            if self.driven.contains(&(index as u32)) {
                let [middle, end] = [time / 2.0, time].map(|time| {
                    let state = state_after(world, index, start, time);
                    state.velocity.extend(state.rotation.spin.to_radians())
                });
                let DVec2 { x: linear, y: angular } = self.sides[index].mobility;
                let impulse =
                    (end - self.velocity(world, index)) / DVec3::new(linear, linear, angular);
                work += impulse.dot(middle);
                self.set_velocity(world, index, end);
            }
        }
        work
    }

    /// What a body's own acceleration and the loads of its contacts give it in half a substep.
    fn half_kick(&self, world: &World, index: usize, h: f64) -> DVec3 {
        world.acceleration[index].extend(world.angular_acceleration(index)) * (h / 2.0)
            + self.half_kicks.0[index].extend(self.half_kicks.1[index])
    }
}

fn state_after(world: &World, index: usize, start: &BodyState, time: f64) -> BodyState {
    start.after(time, world.acceleration[index].extend(world.angular_acceleration(index)))
}
