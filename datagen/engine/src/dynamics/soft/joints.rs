//! The joints among bodies that take soft steps. They are solved together and to convergence, after each
//! sweep over the contacts. Those start from the joints' last forces, and so bear them.

use std::collections::BTreeMap;

use glam::DVec3;

use super::SoftSolver;
use crate::dynamics::{Island, Kind};
use crate::world::{EventLog, Ledger, World};

impl SoftSolver {
    /// Makes one island of all, and gives its longest step.
    pub(super) fn gather_joints(&mut self, world: &World) -> f64 {
        let (island, mut places) = (&mut self.joints, BTreeMap::new());
        island.clear();
        for link in world
            .bonds
            .joints
            .iter()
            .map(|joint| &world.bonds.links[joint.link])
            .filter(|link| link.is_whole())
        {
            let member =
                link.indices().into_iter().find(|&end| self.is_member.get(end) == Some(&true));
            if let Some(member) = member.filter(|member| !places.contains_key(member)) {
                island.add_jointed(world, member, &mut places);
            }
        }
        if island.constraints.is_empty() {
            return f64::INFINITY;
        }
        island.constraints.iter_mut().for_each(|constraint| constraint.is_held = true);
        self.is_dissipative |= island.constraints.iter().any(|constraint| {
            matches!(constraint.kind, Kind::Dashpot { .. })
                || (constraint.kind == Kind::Rope && constraint.restitution < 1.0)
        });
        island
            .members
            .iter_mut()
            .skip(1)
            .for_each(|member| member.velocity.z = self.sides[member.index].spin);
        island.prepare();
        let longest = island.longest_step(world.room.time_scale);
        island.react();
        longest
    }

    fn velocity(&self, world: &World, index: usize) -> DVec3 {
        world.velocity[index].extend(self.sides[index].spin)
    }

    fn set_velocities(
        &mut self,
        world: &mut World,
        velocity: impl Fn(&super::super::Member, DVec3) -> DVec3,
    ) {
        for member in self.joints.members.iter().skip(1) {
            let own = velocity(member, self.velocity(world, member.index));
            (world.velocity[member.index], self.sides[member.index].spin) = (own.truncate(), own.z);
        }
    }

    /// Gives what the joints' last forces give in `time`.
    pub(super) fn kick_joints(&mut self, world: &mut World, time: f64) {
        self.set_velocities(world, |member, velocity| velocity + member.reaction * time);
    }

    /// Gives the members the velocities with which every joint holds at the end of a drift.
    pub(super) fn aim_joints(&mut self, world: &mut World, h: f64) {
        if self.joints.constraints.is_empty() {
            return;
        }
        let before: Vec<_> = self.joints.members.clone();
        self.joints.correct_positions(0.0);
        for (member, start) in self.joints.members.iter_mut().zip(before).skip(1) {
            let side = &mut self.sides[member.index];
            member.velocity =
                world.velocity[member.index].extend(side.spin) - member.reaction * (h / 2.0);
            member.acceleration = Default::default();
            side.separation += member.position - start.position;
        }
        self.joints.solve_positions(h);
        self.set_velocities(world, |member, _| member.velocity + member.reaction * (h / 2.0));
    }

    /// Gives them those with which no joint is changing its length.
    pub(super) fn project_joints(&mut self, world: &mut World, log: &mut EventLog, h: f64) {
        if self.joints.constraints.is_empty() {
            return;
        }
        let (mut island, mut ledger): (Island, _) =
            (std::mem::take(&mut self.joints), Ledger::default());
        island.solve_velocities(h, &mut ledger, |member| {
            self.velocity(world, member.index) - member.reaction * (h / 2.0)
        });
        island.load_joints(world, log, h);
        log.ledger.work += ledger.work;
        self.joints = island;
        self.set_velocities(world, |member, _| member.velocity);
    }
}
