//! A load that passes from one edge of a curve to the next.

use super::EventStep;
use crate::collision::{ContactPoint, PairKey};
use crate::dynamics::CachedContact;
use crate::tolerances::EDGE_KINK;

impl EventStep<'_> {
    /// What a pair with these `points` has borne in the last step. A point of a curve that is new to its
    /// edges, and glides along them, has the load that it had on the edges before.
    #[inline]
    pub(super) fn cached_contact(&self, key: PairKey, points: &[ContactPoint]) -> CachedContact {
        let taken_over = || {
            let is_curved = |index: usize| self.world.upright(index).is_curved();
            let [point] = points else { return None };
            if !(key.bodies().any(is_curved) && self.glides(key, point)) {
                return None;
            }
            let [first, last] = [0, u32::MAX].map(|part| PairKey { parts: [part; 2], ..key });
            let distance = |other: &PairKey| {
                other.parts[0].abs_diff(key.parts[0]) + other.parts[1].abs_diff(key.parts[1])
            };
            let nearest =
                self.contact_cache.range(first..=last).min_by_key(|entry| distance(entry.0));
            nearest.map(|(_, cached)| cached)
        };
        self.contact_cache.get(&key).or_else(taken_over).copied().unwrap_or_default()
    }

    /// Whether a point opens or closes far more slowly than its bodies move.
    fn glides(&self, key: PairKey, point: &ContactPoint) -> bool {
        let (mut velocities, mut spins, mut speeds) = ([glam::DVec2::ZERO; 2], [0.0; 2], 0.0);
        for (side, index) in key.bodies().enumerate() {
            let mover = &self.movers[index];
            velocities[side] = mover.path_at(self.now).velocity;
            spins[side] = mover.rotation_at(self.now).spin.to_radians();
            speeds += spins[side].abs() * point.arms()[side].length();
        }
        let velocity = velocities[1] - velocities[0];
        point.opening(velocity, spins).abs() <= EDGE_KINK * (speeds + velocity.length())
    }
}
