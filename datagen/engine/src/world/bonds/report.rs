//! The bonds as a film has them.

use std::sync::Arc;

use flipbook_formats::animation::{Bond, BondKind, Frame, Loads, Weave};
use glam::DVec2;

use super::{Bonds, Link};
use crate::world::{Boundary, World};

impl Bonds {
    /// `self` is the world's, and has been tidied.
    pub fn capture(&self, world: &World, frame: &mut Frame) {
        let bond = |(number, link): (usize, &Link)| {
            let ([a, b], joint) =
                (link.indices().map(|end| world.bodies[end].id), self.joint_of(number));
            let pin = joint.map_or(DVec2::ZERO, |joint| self.joints[joint].pins[0]).into();
            Bond { id: link.id, a, b, kind: link.kind, weave: link.weave, rest: link.length, pin }
        };
        frame.bonds = self
            .as_filmed
            .get_or_init(|| Arc::new(self.links.iter().enumerate().map(bond).collect()))
            .clone();

        let (Loads { length, force }, boundary) =
            (&mut frame.loads, Boundary::new(&world.room.stage));
        length.clear();
        force.clear();
        for link in &self.links {
            let ([a, b], offset) = (link.indices(), offset(world, &boundary, link));
            let rate = (world.velocity[b] - world.velocity[a]).dot(offset.normalize_or_zero());
            // The rounding errors in an object that is unloaded would fill the film with noise.
            let is_unloaded = link.weave != Weave::None
                && (offset.length() - link.length).abs() < 1e-10 * link.length;
            let tension = self.laws[link.law as usize].tension(offset.length() - link.length, rate);
            length.push(offset.length());
            force.push(if is_unloaded { 0.0 } else { tension + 0.0 });
        }
        for joint in &self.joints {
            let kind = self.links[joint.link].kind;
            // The row of a rope pulls, and that of a rod pushes.
            let (is_hinge, sign) =
                (kind == BondKind::Hinge, if kind == BondKind::Rope { 1.0 } else { -1.0 });
            force[joint.link] = if is_hinge {
                joint.force.truncate().length()
            } else {
                force[joint.link] + joint.force.x * sign
            };
        }
        frame.rounding.into_iter().for_each(|rounding| frame.loads.round(rounding));
    }

    /// The energy that the springs hold.
    pub fn energy(&self, world: &World) -> f64 {
        self.energy_of(world, self.links.iter())
    }

    pub fn energy_of<'a>(&self, world: &World, links: impl Iterator<Item = &'a Link>) -> f64 {
        let boundary = Boundary::new(&world.room.stage);
        let energy = |link: &Link| {
            self.law_of(link).energy(offset(world, &boundary, link).length() - link.length)
        };
        links.map(energy).fold(0.0, |sum, energy| sum + energy)
    }
}

fn offset(world: &World, boundary: &Boundary, link: &Link) -> DVec2 {
    let [a, b] = link.indices();
    boundary.nearest(world.position[b] - world.position[a])
}
