//! The longest step and substep that a pipeline may take, from all that bounds them.

use flipbook_formats::scene::Integrator;

use super::timestep::{self, StepRate, WorkBudget};
use super::{Pipeline, local_timestep};
use crate::forces::{self, springs};
use crate::tolerances::{ISLAND_STEP, SHORTEST_STEP};
use crate::world::{Fault, World};

impl Pipeline {
    /// Shortens a step for a close encounter of bonded bodies, as far as `budget` allows.
    pub(super) fn follow_encounters(
        &mut self,
        longest: f64,
        budget: &mut WorkBudget,
    ) -> Result<f64, Fault> {
        let encounter = timestep::encounter_step(&self.world).filter(|&(step, _)| step < longest);
        let Some((step, index)) = encounter else { return Ok(longest) };
        if step < SHORTEST_STEP * self.world.room.frame_time() || budget.encounter_steps == 0 {
            return Err(Fault::Singular(self.world.bodies[index]));
        }
        // The adaptive integrator takes the step again, and that is not to use up its budget.
        (budget.encounter_steps, budget.steps) = (budget.encounter_steps - 1, budget.steps + 1.0);
        Ok(step)
    }

    /// Attraction and drag are held over the shorter steps of springs and islands only where they are dear.
    pub(super) fn longest_step(&mut self, integrator: Integrator) -> Result<f64, Fault> {
        let (world, mut longest) = (&self.world, timestep::longest_step(&self.world));
        let varies = forces::engine(world).is_some() || world.room.drag > 0.0;
        let is_cheap = varies && forces::work(world) <= 4.0 * self.substep_work();
        if is_cheap
            && world.room.dt.is_none()
            && integrator != Integrator::Euler
            && !self.contacts.is_free(world)
            && timestep::is_few(world)
        {
            longest = longest.min(ISLAND_STEP * world.room.time_scale);
        }
        let is_auto = world.room.dt.is_none() && integrator != Integrator::Euler;
        if is_auto && world.cache.local.varies {
            longest = local_timestep::longest_step(world, longest, self.substep_work());
        }
        let is_cheap = is_cheap || (world.cache.local.varies && timestep::is_few(world));
        if springs::exist(world) && (is_cheap || integrator == Integrator::Euler) {
            longest = longest.min(self.longest_substep()?);
        }
        Ok(longest)
    }

    /// Roughly, in pairs of the direct sum.
    pub(super) fn substep_work(&self) -> f64 {
        let World { cache, bonds, .. } = &self.world;
        1500.0
            + 300.0 * cache.solids as f64
            + 20.0 * self.world.len() as f64
            + 6.0 * bonds.links.len() as f64
            + 2000.0 * bonds.joints.len() as f64
    }

    /// The longest substep that the springs allow.
    pub(super) fn longest_substep(&mut self) -> Result<f64, Fault> {
        let (world, mut soft) = (&self.world, StepRate::default());
        let springs = StepRate::of_springs(world, self.rings());
        if self.contacts.soft.is_empty() && self.contacts.has_soft_bodies() {
            let time = timestep::longest_substep(world, [springs, soft], self.substep_work());
            self.contacts.prepare(&mut self.world, time)?;
        }
        let world = &self.world;
        if !self.contacts.soft.is_empty() {
            soft = StepRate::doubling(
                world.room.frame_time(),
                self.contacts.soft.longest_substep(world),
            );
        }
        Ok(timestep::longest_substep(world, [springs, soft], self.substep_work()))
    }
}
