//! Keeps bodies in free flight on the adaptive integrator's path while others rest or hang on joints.
//!
//! Constraints need leapfrog steps. After each, the bodies that it has left alone take the same step again:
//! half a kick from the other bodies, the exact motion among themselves, and half a kick again. That
//! splitting is symplectic and keeps momentum (as in Chambers 1999, doi 10.1046/j.1365-8711.1999.02379.x).

use glam::DVec2;

use super::radau::Radau;
use super::timestep::WorkBudget;
use crate::forces::Forces;
use crate::math::Path;
use crate::world::{Fault, World};

/// The start of a leapfrog step, and who has been held or hit since.
pub(super) struct FreeFlight {
    start: Vec<Path>,
    generations: [u64; 2],
    is_held: Vec<bool>,
}

/// For each free body, its velocity before the second half kick and its acceleration without the held bodies.
pub(super) struct FreeBodyStates(Vec<(usize, DVec2, DVec2)>);

impl FreeFlight {
    pub fn begin(world: &World) -> Self {
        let is_held = world.material.iter().map(|material| material.is_particle).collect();
        Self { start: paths(world), generations: generations(world), is_held }
    }

    /// Runs `drift`, which gives what it leaves of the `time`, and notes the bodies that leave their parabolas in it.
    pub fn watch(
        &mut self,
        world: &mut World,
        time: f64,
        drift: impl FnOnce(&mut World) -> Result<f64, Fault>,
    ) -> Result<f64, Fault> {
        /// The share of a path's own numbers by which rounding may change them.
        const ROUNDING: f64 = 1e-13;
        let before = paths(world);
        let left = drift(world)?;
        let time = time - left;
        for ((index, path), is_held) in (0..world.len()).zip(before).zip(&mut self.is_held) {
            let free = path.after(time);
            let speed = path.velocity.length() + path.acceleration.length() * time;
            *is_held |= world.velocity[index].distance(free.velocity) > ROUNDING * speed
                || world.position[index].distance(free.position)
                    > ROUNDING * (path.position.length() + speed * time);
        }
        Ok(left)
    }

    /// Moves the free bodies to the end of the step `dt` anew, as far as `budget` allows.
    pub fn retake(
        mut self,
        world: &mut World,
        forces: &mut Forces,
        budget: &mut WorkBudget,
        dt: f64,
    ) -> Result<FreeBodyStates, Fault> {
        let mut arrivals = FreeBodyStates(Vec::new());
        if self.generations != generations(world) {
            return Ok(arrivals);
        }
        self.hold_spring_partners(world);
        let free: Vec<usize> = (0..world.len())
            .filter(|&index| !self.is_held[index] && !world.cache.is_fixed[index])
            .collect();
        if free.is_empty() {
            return Ok(arrivals);
        }
        let is_source: Vec<bool> = world
            .cache
            .is_source
            .iter()
            .zip(&self.is_held)
            .map(|(pulls, is_held)| pulls & !is_held)
            .collect();
        let mut pulls = vec![DVec2::ZERO; world.len()];
        let mut columns = [self.start.iter().map(|path| path.position).collect(), pulls.clone()];
        forces.at(world, &is_source, &columns[0], &mut pulls);
        for &index in &free {
            let Path { velocity, acceleration, .. } = self.start[index];
            columns[1][index] = velocity + (acceleration - pulls[index]) * (dt / 2.0);
        }

        let (time, rotations) = (world.time, std::mem::take(&mut world.rotations));
        let (mut radau, mut left) = (Radau::holding(self.is_held), dt);
        swap_motion(world, &mut columns);
        while left > 0.0 && budget.steps > 0.0 {
            left -= radau.solve(world, forces, left, left)?;
            radau.accept(world, 1.0);
            budget.steps -= 1.0;
        }
        swap_motion(world, &mut columns);
        (world.time, world.rotations) = (time, rotations);

        if left == 0.0 {
            free.iter().for_each(|&index| world.position[index] = columns[0][index]);
            forces.at(world, &is_source, &world.position, &mut pulls);
            arrivals.0.extend(free.iter().map(|&index| (index, columns[1][index], pulls[index])));
        }
        Ok(arrivals)
    }

    /// A spring is followed by one integrator, so both its ends are held if one is.
    fn hold_spring_partners(&mut self, world: &World) {
        let mut open: Vec<usize> = (0..world.len()).filter(|&index| self.is_held[index]).collect();
        while let Some(index) = open.pop() {
            for (_, other) in
                world.bonds.partners(index).filter(|&(_, other)| !world.cache.is_fixed[other])
            {
                open.extend((!std::mem::replace(&mut self.is_held[other], true)).then_some(other));
            }
        }
    }
}

impl FreeBodyStates {
    /// Gives the second half kick, once the world has the accelerations at the end of the step.
    pub fn kick(self, world: &mut World, dt: f64) {
        for (index, velocity, own_pull) in self.0 {
            world.velocity[index] = velocity + (world.acceleration[index] - own_pull) * (dt / 2.0);
        }
    }
}

fn paths(world: &World) -> Vec<Path> {
    (0..world.len()).map(|index| world.path(index)).collect()
}

/// Two counters that change when a body or a bond comes or goes.
fn generations(world: &World) -> [u64; 2] {
    [world.generation, world.bonds.revision]
}

fn swap_motion(world: &mut World, [positions, velocities]: &mut [Vec<DVec2>; 2]) {
    std::mem::swap(&mut world.position, positions);
    std::mem::swap(&mut world.velocity, velocities);
}
