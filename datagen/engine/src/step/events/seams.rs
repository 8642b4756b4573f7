//! A load that passes from one edge of a curve to the next.

use glam::DVec2;

use super::EventStep;
use crate::collision::{ContactPoint, Feature, PairKey};
use crate::dynamics::CachedContact;
use crate::tolerances::{EDGE_KINK, HOLLOW_HOP, TOUCHING};

impl EventStep<'_> {
    /// What a pair with these `points` has borne in the last step. A point of a curve that is new to its
    /// edges, and glides along them, bears a load already, so that it is no impact.
    #[inline]
    pub(super) fn cached_contact(&self, key: PairKey, points: &[ContactPoint]) -> CachedContact {
        let is_curved = |index: usize| self.world.upright(index).is_curved();
        match (self.contact_cache.get(&key), points) {
            (Some(&cached), _) => cached,
            (None, [point]) if key.bodies().any(is_curved) => {
                let slant = self.slant(key, point);
                let taken_over = self.nearest_cached(key).filter(|_| slant <= EDGE_KINK);
                taken_over.unwrap_or_else(|| self.first_load(key, point, slant))
            }
            _ => CachedContact::default(),
        }
    }

    /// The load of the same two bodies on the edges that are nearest to those of `key`.
    fn nearest_cached(&self, key: PairKey) -> Option<CachedContact> {
        let [first, last] = [0, u32::MAX].map(|part| PairKey { parts: [part; 2], ..key });
        let distance = |other: &PairKey| {
            other.parts[0].abs_diff(key.parts[0]) + other.parts[1].abs_diff(key.parts[1])
        };
        let nearest = self.contact_cache.range(first..=last).min_by_key(|entry| distance(entry.0));
        nearest.map(|(_, &cached)| cached)
    }

    /// The least of loads, for a point that comes into a hollow along its tangent.
    fn first_load(&self, key: PairKey, point: &ContactPoint, slant: f64) -> CachedContact {
        let tolerance = self.world.tolerance(key.body as usize);
        let hop = slant * slant / (2.0 * point.curvature().abs());
        let mut cached = CachedContact::default();
        if point.feature == Feature::Nested
            && point.gap <= TOUCHING * tolerance
            && hop <= HOLLOW_HOP[0] * tolerance
            && slant <= HOLLOW_HOP[1]
        {
            cached.add(point.anchors[0], DVec2::X * f64::MIN_POSITIVE.sqrt());
        }
        cached
    }

    /// The speed at which a point opens or closes, as a share of that at which its outlines move.
    fn slant(&self, key: PairKey, point: &ContactPoint) -> f64 {
        let (mut velocities, mut spins, mut speeds) = ([DVec2::ZERO; 2], [0.0; 2], 0.0);
        for (side, index) in key.bodies().enumerate() {
            let mover = &self.movers[index];
            velocities[side] = mover.path_at(self.now).velocity;
            if !self.world.upright(index).is_circular() {
                spins[side] = mover.rotation_at(self.now).spin.to_radians();
            }
            speeds += spins[side].abs() * point.arms()[side].length();
        }
        let velocity = velocities[1] - velocities[0];
        point.opening(velocity, spins).abs() / (speeds + velocity.length()).max(f64::MIN_POSITIVE)
    }
}
