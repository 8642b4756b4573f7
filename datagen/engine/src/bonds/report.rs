//! The bonds as a film has them.

use std::sync::Arc;

use flipbook_formats::animation::{Bond, BondKind, Frame, Loads, Weave};
use glam::DVec2;

use super::{Bonds, Link};
use crate::geometry::Arena;
use crate::world::World;

impl Bonds {
    /// `self` is the world's, and has been tidied.
    pub fn capture(&self, world: &World, frame: &mut Frame) {
        let bond = |(number, link): (usize, &Link)| {
            let ([a, b], tie) =
                (link.indices().map(|end| world.bodies[end].id), self.tie_of(number));
            let pin = tie.map_or(DVec2::ZERO, |tie| self.ties[tie].pins[0]).into();
            Bond { id: link.id, a, b, kind: link.kind, weave: link.weave, rest: link.length, pin }
        };
        frame.bonds = self
            .cast
            .get_or_init(|| Arc::new(self.links.iter().enumerate().map(bond).collect()))
            .clone();

        let (Loads { length, force }, arena) = (&mut frame.loads, Arena::new(&world.room.stage));
        length.clear();
        force.clear();
        for link in &self.links {
            let ([a, b], offset) = (link.indices(), offset(world, &arena, link));
            let rate = (world.velocity[b] - world.velocity[a]).dot(offset.normalize_or_zero());
            // The rounding errors in an object that is at ease would fill the film with noise.
            let is_at_ease = link.weave != Weave::None
                && (offset.length() - link.length).abs() < 1e-10 * link.length;
            let tension = self.laws[link.law as usize].tension(offset.length() - link.length, rate);
            length.push(offset.length());
            force.push(if is_at_ease { 0.0 } else { tension + 0.0 });
        }
        for tie in &self.ties {
            let is_hinge = self.links[tie.link].kind == BondKind::Hinge;
            force[tie.link] = if is_hinge { tie.load.length() } else { tie.load.x + 0.0 };
        }
        frame.rounding.into_iter().for_each(|rounding| frame.loads.round(rounding));
    }

    /// That of the springs.
    pub fn energy(&self, world: &World) -> f64 {
        let arena = Arena::new(&world.room.stage);
        let energy = |link: &Link| {
            self.laws[link.law as usize].energy(offset(world, &arena, link).length() - link.length)
        };
        self.links.iter().map(energy).fold(0.0, |sum, energy| sum + energy)
    }
}

fn offset(world: &World, arena: &Arena, link: &Link) -> DVec2 {
    let [a, b] = link.indices();
    arena.nearest(world.position[b] - world.position[a])
}
