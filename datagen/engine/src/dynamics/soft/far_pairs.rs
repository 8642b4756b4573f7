//! Pairs whose boxes overlap, and that are too far apart for a contact. Most in a stream or a spray never get one.

use serde::{Deserialize, Serialize};

use super::SoftSolver;
use super::boxes::overlap;
use crate::collision::Other;

use crate::math::in_order;
use crate::tolerances::APART;
use crate::world::{Boundary, World};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct FarPair {
    pub bodies: [u32; 2],
    /// The distance of their centres below which they need a contact.
    reach: f64,
}

impl FarPair {
    /// Whether they stay beyond that for two substeps of `h`.
    #[inline(always)]
    fn stays_far(&self, world: &World, boundary: &Boundary, h: f64) -> bool {
        let [a, b] = self.bodies.map(|index| index as usize);
        let offset = boundary.nearest(world.position[b] - world.position[a]);
        let closing = offset.dot(world.velocity[a] - world.velocity[b]);
        offset.length_squared() - (closing + closing.abs()) * (2.0 * h) > self.reach * self.reach
    }
}

impl SoftSolver {
    /// A new pair, and whether it is far. Elastic ones never are, as one impact may lead to the next within a substep.
    #[inline]
    pub(super) fn far_pair(
        &self,
        world: &World,
        boundary: &Boundary,
        both @ [a, b]: [usize; 2],
        h: f64,
    ) -> (FarPair, bool) {
        let sides = both.map(|index| &self.sides[index]);
        let reach = f64::from(sides[0].radius)
            + f64::from(sides[1].radius)
            + APART * sides[0].tolerance.min(sides[1].tolerance);
        let pair = FarPair { bodies: both.map(|index| index as u32), reach };
        (pair, pair.stays_far(world, boundary, h) && world.restitution(a, Some(b)) < 1.0)
    }

    /// Makes contacts of those that have come near, and from time to time drops those whose boxes have parted.
    pub(super) fn watch_far_pairs(&mut self, world: &World, h: f64) {
        let boundary = Boundary::new(&world.room.stage);
        if 4 * self.far_pairs.len() > 5 * self.far_count + 400 {
            let fat = |index: u32| self.sides[index as usize].fat;
            self.far_pairs
                .retain(|&FarPair { bodies: [a, b], .. }| overlap(&boundary, fat(a), fat(b)));
            self.far_count = self.far_pairs.len();
        }
        let near = in_order(self.far_pairs.len(), 4096, |part| {
            let mut near = Vec::new();
            for (place, pair) in part.clone().zip(&self.far_pairs[part]) {
                if !pair.stays_far(world, &boundary, h) {
                    near.push(place);
                }
            }
            near
        });
        for place in near.into_iter().rev() {
            let [index, other] = self.far_pairs.swap_remove(place).bodies;
            self.add_pair(world, index as usize, Other::Body(other), None, h);
        }
    }
}
