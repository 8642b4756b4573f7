//! The bonds as a film has them.

use std::sync::Arc;

use flipbook_formats::animation::{Bond, BondGeometry, BondKind, Frame, Pulley, Weave};
use glam::DVec2;

use super::{Bonds, Joint, Link, Role, is_pinned};
use crate::math::heading;
use crate::world::{Boundary, Rotation, World};

/// The two places at which a link is attached.
pub(crate) struct Stretch {
    /// From the centre of mass of each end.
    pub arms: [DVec2; 2],
    /// From the first place to the second.
    pub offset: DVec2,
    /// The velocity of the second against the first.
    pub velocity: DVec2,
}

impl Stretch {
    /// Moves the two places from the centres to the `pins` of bodies that have these `rotations`.
    #[inline(never)]
    pub fn attach(&mut self, pins: [DVec2; 2], rotations: [Rotation; 2]) {
        self.arms = [0, 1].map(|side| heading(rotations[side].angle).rotate(pins[side]));
        self.offset += self.arms[1] - self.arms[0];
        self.velocity += rotations[1].carries(self.arms[1]) - rotations[0].carries(self.arms[0]);
    }

    /// The speed at which the two places part.
    pub fn rate(&self) -> f64 {
        self.velocity.dot(self.offset.normalize_or_zero())
    }
}

impl Bonds {
    /// `self` is the world's, and has been tidied.
    pub fn capture(&self, world: &World, frame: &mut Frame) {
        let filmed = || self.links.iter().enumerate().filter(|(_, link)| !link.is_strand);
        (frame.bonds, frame.bond_geometry) = self
            .as_filmed
            .get_or_init(|| {
                let bonds = filmed().map(|(number, _)| self.bond(world, number));
                let geometry = filmed().filter_map(|(number, _)| self.geometry(world, number));
                (Arc::new(bonds.collect()), Arc::new(geometry.collect()))
            })
            .clone();
        let (loads, boundary) = (&mut frame.loads, Boundary::new(&world.room.stage));
        loads.length.clear();
        loads.force.clear();
        let mut joints = self.joints.iter().peekable();
        for (number, link) in self.links.iter().enumerate() {
            let joint = joints.next_if(|joint| joint.link == number);
            if link.is_strand {
                let joint = joint.expect("a strand is a joint");
                let last = loads.length.len() - 1;
                loads.length[last] += self.strand_length(world, joint, [0.0; 2]);
                loads.force[last] = loads.force[last].max(joint.force().x);
            } else {
                let (length, force) = self.load(world, &boundary, link, joint);
                loads.length.push(length);
                loads.force.push(force);
            }
        }
        frame.rounding.into_iter().for_each(|rounding| frame.loads.round(rounding));
    }

    fn pins(&self, number: usize) -> [DVec2; 2] {
        let link = &self.links[number];
        match self.joint_of(number).filter(|_| is_pinned(link.kind)) {
            Some(joint) => self.joints[joint].pins,
            None => self.attachments_of(link),
        }
    }

    fn bond(&self, world: &World, number: usize) -> Bond {
        let Link { id, kind, weave, length, .. } = self.links[number];
        let [a, b] = self.links[number].indices().map(|end| world.bodies[end].id);
        Bond { id, a, b, kind, weave, rest: length, pin: self.pins(number)[0].into() }
    }

    fn geometry(&self, world: &World, number: usize) -> Option<BondGeometry> {
        let Link { id, kind, .. } = self.links[number];
        let (color, width) = self.styles.get(&id).copied().unwrap_or_default();
        let mut geometry = BondGeometry { id, color, width, ..BondGeometry::default() };
        let if_styled = |geometry| Some(geometry).filter(|_| color.is_some() || width.is_some());
        match kind {
            BondKind::Hinge => return if_styled(geometry),
            BondKind::Weld => {}
            BondKind::Slider => {
                let joint = &self.joints[self.joint_of(number)?];
                geometry.axis = joint.axis.into();
                geometry.travel = joint.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
            }
            _ if !self.attachments.contains_key(&id) && !self.routes.contains_key(&id) => {
                return if_styled(geometry);
            }
            _ => {}
        }
        geometry.pin_b = self.pins(number)[1].into();
        for sheave in self.routes.get(&id).iter().flat_map(|route| &route.sheaves) {
            let is_anticlockwise = sheave.radius * world.anticlockwise() > 0.0;
            geometry.over.push(Pulley { id: sheave.id, is_anticlockwise });
        }
        Some(geometry)
    }

    /// The length and the force of a link that is no strand.
    #[inline]
    fn load(
        &self,
        world: &World,
        boundary: &Boundary,
        link: &Link,
        joint: Option<&Joint>,
    ) -> (f64, f64) {
        if self.routes.contains_key(&link.id) {
            return (0.0, 0.0);
        }
        let stretch = self.stretch(world, boundary, link);
        let (length, tension) = (stretch.offset.length(), self.tension(link, &stretch));
        let Some(joint) = joint else { return (length, tension) };
        match link.kind {
            BondKind::Hinge | BondKind::Weld => (length, joint.force().length()),
            BondKind::Slider => {
                let [a, b] = link.indices().map(|end| heading(world.rotation(end).angle));
                let span = stretch.offset + b.rotate(joint.pins[1]) - a.rotate(joint.pins[0]);
                let force = |role: Role| joint.forces[role as usize].x;
                let along = force(Role::Motor) + force(Role::LowerLimit) - force(Role::UpperLimit);
                (span.dot(a.rotate(joint.axis)), DVec2::new(along, force(Role::Main)).length())
            }
            // The row of a rope pulls, and that of a rod pushes.
            BondKind::Rope => (length, tension + joint.force().x),
            BondKind::Rod | BondKind::Spring => (length, tension - joint.force().x),
        }
    }

    /// The force of a link's spring.
    #[inline]
    pub fn tension(&self, link: &Link, stretch: &Stretch) -> f64 {
        let extension = stretch.offset.length() - link.length;
        // The rounding errors in an object that is unloaded would fill the film with noise.
        if link.weave != Weave::None && extension.abs() < 1e-10 * link.length {
            return 0.0;
        }
        self.law_of(link).tension(extension, stretch.rate()) + 0.0
    }

    /// The [length](super::Route::length) of a strand, for these `angles` of its ends.
    pub fn strand_length(&self, world: &World, joint: &Joint, angles: [f64; 2]) -> f64 {
        let link = &self.links[joint.link];
        let (pins, ends) = (self.strand_pins(joint), link.indices());
        let place = |side: usize| {
            world.position[ends[side]]
                + heading(world.rotation(ends[side]).angle).rotate(pins[side])
        };
        self.routes[&link.id].length(joint.pieces, [0, 1].map(place), angles)
    }

    /// Where a strand is attached, if it has an end of the rope. On a pulley that is the centre.
    pub fn strand_pins(&self, joint: &Joint) -> [DVec2; 2] {
        let link = &self.links[joint.link];
        let (pins, radii) =
            (self.attachments_of(link), self.routes[&link.id].end_radii(joint.pieces));
        [0, 1].map(|side| if radii[side] == 0.0 { pins[side] } else { DVec2::ZERO })
    }

    #[inline]
    pub fn stretch(&self, world: &World, boundary: &Boundary, link: &Link) -> Stretch {
        let [a, b] = link.indices();
        let mut stretch = Stretch {
            arms: [DVec2::ZERO; 2],
            offset: boundary.nearest(world.position[b] - world.position[a]),
            velocity: world.velocity[b] - world.velocity[a],
        };
        if let Some(&pins) = self.attachments.get(&link.id) {
            stretch.attach(pins, [a, b].map(|end| world.rotation(end)));
        }
        stretch
    }

    /// The energy that the springs hold.
    pub fn energy(&self, world: &World) -> f64 {
        self.energy_of(world, self.links.iter())
    }

    pub fn energy_of<'a>(&self, world: &World, links: impl Iterator<Item = &'a Link>) -> f64 {
        let boundary = Boundary::new(&world.room.stage);
        let energy = |link: &Link| {
            let length = self.stretch(world, &boundary, link).offset.length();
            self.law_of(link).energy(length - link.length)
        };
        links.map(energy).fold(0.0, |sum, energy| sum + energy)
    }
}
