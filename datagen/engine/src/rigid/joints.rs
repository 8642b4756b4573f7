//! Hands ties to Rapier while their bodies touch something or a motor drives them, so that they are
//! solved together with the contacts. At all other times [`Ties`] holds them, and keeps the energy.

use flipbook_formats::animation::BondKind;
use glam::DVec2;
use rapier2d_f64::prelude::*;

use super::mirror::{Mirror, Units};
use super::shapes::vector;
use crate::bonds::{Link, Tie, Ties};
use crate::geometry::{Arena, heading};
use crate::world::World;

/// In Rapier's units: a spring or a motor with this rate is rigid at any substep.
const RIGID: f64 = 1e12;

impl Mirror {
    /// Decides which ties are joints in this step, and adds their bodies to those that are `leaning`.
    pub fn engage(&mut self, world: &mut World, ties: &mut Ties, leaning: &mut [bool]) {
        if world.bonds.ties.is_empty() && self.joints.is_empty() {
            return;
        }
        let arena = Arena::new(&world.room.stage);
        let ends = |tie: usize| world.bonds.links[world.bonds.ties[tie].link].indices();
        let is_engaged = |&tie: &usize| {
            world.bonds.ties[tie].motor.is_some()
                || ends(tie).iter().any(|&end| self.is_touched(end))
        };
        // Rapier has no particles, and does not know that the room wraps.
        let is_foreign = |&tie: &usize| {
            let (offset, ends) =
                (world.position[ends(tie)[1]] - world.position[ends(tie)[0]], ends(tie));
            ends.iter().any(|&end| world.matter[end].is_particle) || arena.nearest(offset) != offset
        };
        let mut is_wanted = vec![false; world.bonds.ties.len()];
        for assembly in
            ties.assemblies(world).iter().filter(|assembly| assembly.iter().any(is_engaged))
        {
            assembly.iter().for_each(|tie| is_wanted[*tie] = !is_foreign(tie));
        }

        let mut old = std::mem::take(&mut self.joints);
        for (number, is_wanted) in is_wanted.into_iter().enumerate() {
            let tie = &mut world.bonds.ties[number];
            world.bonds.edition +=
                u64::from(std::mem::replace(&mut tie.is_jointed, is_wanted) != is_wanted);
            let (tie, link) = (*tie, world.bonds.links[tie.link]);
            let [Some(a), Some(b)] =
                link.indices().map(|end| self.handle(end).filter(|_| is_wanted))
            else {
                continue;
            };
            link.indices().into_iter().for_each(|end| leaning[end] = true);
            let is_current = |&handle: &ImpulseJointHandle| {
                let joint = self.physics.impulse_joints.get(handle);
                joint.is_some_and(|joint| (joint.body1(), joint.body2()) == (a, b))
            };
            let kept =
                old.get(&link.id).copied().filter(is_current).and_then(|_| old.remove(&link.id));
            let handle = kept.unwrap_or_else(|| {
                self.physics.insert_impulse_joint(a, b, joint(&link, &tie, self.units))
            });
            self.joints.insert(link.id, handle);
        }
        old.into_values().for_each(|handle| _ = self.physics.remove_impulse_joint(handle));
    }

    /// Reads their loads, after substeps of length `h`.
    pub(super) fn weigh_joints(&self, world: &mut World, h: f64) {
        let per_impulse = self.units.mass * self.units.speed() / h;
        for number in 0..world.bonds.ties.len() {
            let link = world.bonds.links[world.bonds.ties[number].link];
            let Some(joint) = self
                .joints
                .get(&link.id)
                .and_then(|&handle| self.physics.impulse_joints.get(handle))
            else {
                continue;
            };
            let impulse = match link.kind {
                BondKind::Hinge => heading(world.turn(link.indices()[0]).angle)
                    .rotate(DVec2::new(joint.impulses[0], joint.impulses[1])),
                BondKind::Rope => DVec2::X * joint.data.limits[0].impulse,
                _ => DVec2::X * joint.data.motors[0].impulse,
            };
            world.bonds.ties[number].load = impulse * per_impulse;
        }
    }

    /// Rapier has no joint of a fixed length, so a rod is a spring that mends a fifth of its error
    /// in a substep of `h`, in its units.
    pub(super) fn tune_joints(&mut self, h: f64) {
        for &handle in self.joints.values() {
            let is_untuned = |joint: &ImpulseJoint| {
                joint.data.motors[0].damping > 0.0
                    && joint.data.motors[0].stiffness != RIGID / (4.0 * h)
            };
            if self.physics.impulse_joints.get(handle).is_some_and(is_untuned)
                && let Some(joint) = self.physics.impulse_joints.get_mut(handle, false)
            {
                joint.data.motors[0].stiffness = RIGID / (4.0 * h);
            }
        }
    }
}

fn joint(link: &Link, tie: &Tie, units: Units) -> GenericJoint {
    let length = link.length / units.length;
    match link.kind {
        BondKind::Hinge => {
            let [one, other] = tie.pins.map(|pin| vector(pin / units.length));
            let hinge = RevoluteJointBuilder::new().local_anchor1(one).local_anchor2(other);
            let Some([spin, torque]) = tie.motor else { return hinge.into() };
            let torque = torque / (units.mass * units.speed() * units.speed());
            hinge
                .motor_velocity(spin.to_radians() * units.time, RIGID)
                .motor_max_force(torque.min(f64::MAX))
                .into()
        }
        BondKind::Rope => RopeJoint::new(length).into(),
        _ => SpringJointBuilder::new(length, 0.0, RIGID)
            .spring_model(MotorModel::AccelerationBased)
            .into(),
    }
}
