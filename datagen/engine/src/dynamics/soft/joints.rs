//! The joints among bodies that take soft steps. They are solved together and to convergence, after each
//! iteration over the contacts. Those start from the joints' last forces, and so bear them.

use std::collections::BTreeMap;

use glam::DVec3;

use super::SoftSolver;
use super::impacts::{Bounce, Impacts};
use super::law::Substep;
use crate::dynamics::{Constraint, Island, Kind, Member, Source};
use crate::world::{EventLog, Ledger, World};

impl SoftSolver {
    /// Makes one island of all, and gives its longest step.
    pub(super) fn gather_joints(&mut self, world: &World) -> f64 {
        let (island, places) = (&mut self.joints, &mut self.joint_places);
        island.clear();
        places.clear();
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
                island.add_jointed(world, member, places);
            }
        }
        if island.constraints.is_empty() {
            return f64::INFINITY;
        }
        island.constraints.iter_mut().for_each(|constraint| constraint.is_held = true);
        self.is_dissipative |= island.constraints.iter().any(|constraint| {
            matches!(constraint.kind, Kind::Dashpot { .. })
                || (constraint.is_unilateral_joint() && constraint.restitution < 1.0)
        });
        island.bodies_mut().for_each(|member| member.velocity.z = self.spins[member.index]);

        let longest = island.longest_step(world);
        island.react();
        longest
    }

    fn set_velocities(&mut self, world: &mut World, velocity: impl Fn(&Member, DVec3) -> DVec3) {
        for place in 1..self.joints.members.len() {
            let member = &self.joints.members[place];
            if !member.is_fixed() {
                let own = velocity(member, self.velocity(world, member.index));
                self.set_velocity(world, member.index, own);
            }
        }
    }

    /// Takes the impacts on jointed bodies and those of ropes that go taut, all together and through the
    /// joints. Tells whether there were any.
    pub(super) fn solve_joint_impact(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        substep: Substep,
        impacts: &mut Impacts,
    ) -> bool {
        let is_rope = Constraint::is_unilateral_joint;
        if impacts.on_joints.is_empty() && !self.joints.constraints.iter().any(is_rope) {
            return false;
        }
        let (jointed, mut island) = (self.joints.members.len(), std::mem::take(&mut self.joints));
        let mut places = BTreeMap::new();
        for contact in impacts.on_joints.drain(..) {
            let Source::Pair(key) = contact.source else { continue };
            let members = [Some(key.body as usize), key.other.index()].map(|index| {
                let Some(index) = index else { return Island::GROUND };
                if !self.has(index) {
                    return island.place_of_fixed(world, index);
                }
                self.joint_places.get(&index).copied().unwrap_or_else(|| {
                    *places.entry(index).or_insert_with(|| {
                        island.members.push(Member::of(world, index));
                        island.members.len() - 1
                    })
                })
            });
            island.constraints.push(Constraint { members, ..contact });
        }
        for member in island.bodies_mut() {
            member.velocity = self.velocity(world, member.index);
        }
        let contacts =
            island.constraints.iter().filter(|own| matches!(own.source, Source::Pair(_)));
        let approaches: Vec<f64> = contacts.map(|own| -own.speed(0, &island.members)).collect();
        let mut restitution = None::<f64>;
        for constraint in
            island.constraints.iter_mut().filter(|constraint| constraint.is_unilateral())
        {
            let (approach, is_loaded) =
                (-constraint.speed(0, &island.members), constraint.is_loaded());
            let (is_elastic, tolerance) =
                (usize::from(constraint.restitution == 1.0), constraint.tolerance);
            let slow = if is_loaded {
                tolerance * substep.resting_speed()
            } else {
                (tolerance * substep.hops[is_elastic]).sqrt()
            };
            let is_taut = constraint.gap() < approach * substep.h
                && approach > slow
                && constraint.restitution > 0.0;
            let hits = is_taut || !is_rope(constraint);
            constraint.is_held = hits || is_loaded;
            if hits {
                restitution = Some(constraint.restitution.max(restitution.unwrap_or(0.0)));
            }
        }
        if let Some(restitution) = restitution {
            let [loss, work] = island.solve_impact_until_whole(world, log, restitution);
            impacts.loss += loss;
            log.ledger.work += work;
            impacts.work += work;
        }
        for (contact, approach) in island
            .constraints
            .extract_if(.., |constraint| matches!(constraint.source, Source::Pair(_)))
            .zip(approaches)
        {
            if let Source::Pair(key) = contact.source
                && contact.impulse.x > 0.0
            {
                impacts.bounces.push(Bounce {
                    key,
                    place: world.position[key.body as usize] + contact.point.arms()[0],
                    impulse: contact.impulse.x,
                    approach,
                    is_elastic: contact.restitution == 1.0,
                });
            }
        }
        self.joints = island;
        self.set_velocities(world, |member, _| member.velocity);
        self.joints.truncate(jointed);
        self.joints.constraints.iter_mut().for_each(|constraint| constraint.is_held = true);
        self.joints.react();
        restitution.is_some()
    }

    /// Gives what the joints' last forces give in `time`.
    pub(super) fn kick_joints(&mut self, world: &mut World, time: f64) {
        self.set_velocities(world, |member, velocity| velocity + member.reaction * time);
    }

    /// Gives the members the velocities with which every joint holds at the end of a drift. Gives the work against
    /// the forces that has gone into fitting the joints first.
    pub(super) fn solve_joint_positions(&mut self, world: &mut World, h: f64) -> f64 {
        if self.joints.constraints.is_empty() {
            return 0.0;
        }
        let (before, mut lifting) = (self.joints.members.clone(), 0.0);
        self.joints.correct_positions(0.0);
        for (member, start) in
            self.joints.members.iter_mut().zip(before).filter(|(_, start)| !start.is_fixed())
        {
            member.velocity = world.velocity[member.index].extend(self.spins[member.index])
                - member.reaction * (h / 2.0);
            member.acceleration = Default::default();
            let shift = member.position - start.position;
            world.position[member.index] += shift;
            lifting -=
                world.acceleration[member.index].dot(shift) * world.cache.masses[member.index];
        }
        self.joints.solve_positions(h);
        self.set_velocities(world, |member, _| member.velocity + member.reaction * (h / 2.0));
        lifting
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
