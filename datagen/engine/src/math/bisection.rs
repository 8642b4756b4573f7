//! An order of points in which every half, quarter, eighth and so on fills a box of its own.

use glam::DVec2;

use super::Aabb;
use crate::math::join_if;

/// The indices of the points in that order. The first half of n points is n / 2, rounded down.
pub(crate) fn bisected(points: &[DVec2]) -> Vec<u32> {
    let mut keys: Vec<u64> = (0..points.len() as u64).collect();
    bisect(points, &mut keys);
    keys.into_iter().map(|key| key as u32).collect()
}

/// A key has an index in its lower half, and in its upper the coordinate that it is sorted by.
fn bisect(points: &[DVec2], keys: &mut [u64]) {
    /// So few points lie close enough together in any order.
    const FEW: usize = 48;
    if keys.len() <= FEW {
        return keys.sort_unstable_by_key(|&key| key as u32);
    }
    let point = |key: u64| points[key as u32 as usize];
    let bounds = Aabb::of(keys.iter().map(|&key| point(key)));
    let axis = bounds.size().max_position();
    for key in keys.iter_mut() {
        let share = (point(*key)[axis] - bounds.min[axis]) / bounds.size()[axis];
        *key = u64::from((share as f32).abs().to_bits()) << 32 | u64::from(*key as u32);
    }
    let half = keys.len() / 2;
    keys.select_nth_unstable(half);
    let (one, other) = keys.split_at_mut(half);
    join_if(half > 1000, || bisect(points, one), || bisect(points, other));
}
