//! A tree of boxes, to find the parts or the edges of an outline that are near a place.

use parry2d_f64::bounding_volume;
use parry2d_f64::partitioning::{Bvh, BvhBuildStrategy};

use crate::math::Aabb;

pub(super) struct Tree(Bvh);

impl Tree {
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        Self(Bvh::from_iter(BvhBuildStrategy::Binned, boxes.map(aabb).enumerate()))
    }

    /// Calls `visit` with the number of each box that overlaps `bounds`.
    pub fn search(&self, bounds: Aabb, visit: impl FnMut(u32)) {
        self.0.intersect_aabb(&aabb(bounds)).for_each(visit);
    }
}

fn aabb(Aabb { min, max }: Aabb) -> bounding_volume::Aabb {
    bounding_volume::Aabb::new(min.to_array().into(), max.to_array().into())
}
