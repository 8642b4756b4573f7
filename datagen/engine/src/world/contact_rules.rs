//! Which bodies touch, and by what law. A body's own value takes the place of the room's.

use flipbook_formats::animation::BondKind;
use flipbook_formats::scene::Collide;

use super::{Material, RoundedBox, World};

impl World {
    /// The length against which its gaps and overlaps are judged.
    pub fn tolerance(&self, index: usize) -> f64 {
        RoundedBox::from(self.bodies[index].shape).tolerance(self.room.stage.scale)
    }

    /// Whether it takes part in contacts with other bodies.
    pub fn is_tangible(&self, index: usize) -> bool {
        self.collide(index) != Collide::Pass
    }

    /// Whether it is tangible, and no particle of an object.
    pub fn is_solid(&self, index: usize) -> bool {
        self.is_tangible(index) && !self.material[index].is_particle
    }

    /// Whether two bodies pass through each other because they are bonded. A hinge on one particle counts for
    /// its whole object.
    pub fn are_bonded(&self, pair @ [a, b]: [usize; 2]) -> bool {
        let object = |index: usize| {
            let Material { is_particle, row, .. } = self.material[index];
            is_particle.then_some((row, self.bodies[index].member))
        };
        let is_hinged = |(body, particle): (usize, usize)| {
            let holds = |(link, other): (usize, usize)| {
                self.bonds.links[link].kind == BondKind::Hinge && object(other) == object(particle)
            };
            object(body).is_none()
                && object(particle).is_some()
                && self.bonds.partners(body).any(holds)
        };
        self.bonds.joins(pair)
            || (!self.bonds.joints.is_empty() && [(a, b), (b, a)].into_iter().any(is_hinged))
    }

    /// The room's `stick` leaves fixed bodies out. A particle has no angle by which to be welded.
    pub fn collide(&self, index: usize) -> Collide {
        let material = &self.material[index];
        match material.collide.unwrap_or(self.room.collide) {
            Collide::Stick
                if material.is_particle
                    || (material.collide.is_none() && self.bodies[index].fixed) =>
            {
                Collide::Bounce
            }
            collide => collide,
        }
    }

    /// The restitution of a contact between two bodies, or of one with a wall.
    pub fn restitution(&self, a: usize, b: Option<usize>) -> f64 {
        self.material[a]
            .restitution
            .against(b.map(|b| self.material[b].restitution), self.room.restitution)
    }

    /// The coefficient of sliding friction of a contact between two bodies, or of one with a wall. It is above 0
    /// wherever the contact has friction of either kind.
    pub fn friction(&self, a: usize, b: Option<usize>) -> f64 {
        const TRACE: f64 = 1e-100;
        let own = |index: usize| self.material[index].friction;
        match own(a).against(b.map(own), self.room.friction) {
            0.0 if self.given_static_friction(a, b) > 0.0 => TRACE,
            friction => friction,
        }
    }

    /// The limit before a contact between two bodies slips, or one with a wall.
    #[inline]
    pub fn static_friction(&self, a: usize, b: Option<usize>) -> f64 {
        self.given_static_friction(a, b).max(self.friction(a, b))
    }

    #[inline]
    fn given_static_friction(&self, a: usize, b: Option<usize>) -> f64 {
        let own = |index: usize| self.properties(index).static_friction;
        own(a).against(b.map(own), self.room.static_friction.unwrap_or(0.0))
    }
}
