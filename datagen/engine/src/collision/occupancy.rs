//! Bodies at one instant, to ask whether a place is free.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{EdgePair, Grid};
use crate::math::{Aabb, quantile};
use crate::tolerances::TOUCHING;
use crate::world::{Boundary, Collider, RoundedBox};

pub(crate) struct Occupancy<'a> {
    boundary: Boundary,
    grid: Grid,
    placed: Vec<(DVec2, RoundedBox)>,
    /// The colliders that are not plain, by their place among all.
    colliders: BTreeMap<usize, Collider<'a>>,
}

impl<'a> Occupancy<'a> {
    /// An empty room, for about `count` bodies with these outer boxes.
    pub fn new(boundary: Boundary, count: usize, outer_box: impl Fn(usize) -> RoundedBox) -> Self {
        let size = quantile(count, 0.5, |index| outer_box(index).size());
        let mut grid = Grid::default();
        grid.reset(if count > 0 { 2.0 * size } else { boundary.bounds.size().x }, count);
        Self { boundary, grid, placed: Vec::with_capacity(count), colliders: BTreeMap::new() }
    }

    pub fn add(&mut self, position: DVec2, collider: Collider<'a>) {
        self.colliders.extend((!collider.is_plain()).then_some((self.placed.len(), collider)));
        self.grid.insert(self.placed.len(), collider.bounds().shifted(position));
        self.placed.push((position, collider.outer_box()));
    }

    /// Whether a body would overlap none. Touching, to within rounding, is no overlap.
    pub fn is_free(&self, position: DVec2, collider: Collider) -> bool {
        !self.overlaps(position, collider, |_| true)
    }

    /// Whether it would overlap one that `counts`, by the order in which they were added.
    pub fn overlaps(
        &self,
        position: DVec2,
        collider: Collider,
        counts: impl Fn(usize) -> bool,
    ) -> bool {
        let (bounds, outer_box, mut overlaps) =
            (collider.bounds().shifted(position), collider.outer_box(), false);
        self.boundary.for_each_image(bounds, self.grid.extent(), |shift| {
            self.grid.search(bounds.shifted(shift), |key| {
                let (other_position, other) = self.placed[key];
                let (sum, offset) = (outer_box + other, other_position - position - shift);
                let is_deep = |gap: f64| gap <= -1e-9 * sum.reach().x;
                if !overlaps && is_deep(sum.gap(offset).0) && counts(key) {
                    let other = self.colliders.get(&key).copied().unwrap_or(other.into());
                    if collider.is_curved() || other.is_curved() {
                        overlaps = curves_overlap([&collider, &other], offset, self.boundary.pixel);
                        return;
                    }
                    collider.pairs_near(
                        &other,
                        Aabb::around(offset, DVec2::ZERO),
                        |[own, part]| {
                            overlaps |= is_deep(
                                collider.piece(own).against(&other.piece(part)).gap(offset).0,
                            );
                        },
                    );
                }
            });
        });
        overlaps
    }
}

/// Whether two bodies overlap, of which at least one is curved. Their edges tell of a slight overlap,
/// and the area that they share of a deep one.
fn curves_overlap(colliders @ [one, other]: [&Collider; 2], offset: DVec2, pixel: f64) -> bool {
    /// The share of the smaller area. The polygons that stand for curves that touch share less.
    const SHARED: f64 = 0.02;
    let (tolerance, mut overlaps) = (one.tolerance(pixel).min(other.tolerance(pixel)), false);
    one.pairs_near(other, Aabb::around(offset, DVec2::ZERO), |edges| {
        let bodies = Some([(one, edges[0]), (other, edges[1])]);
        let contact = || EdgePair::of(colliders, edges, offset, tolerance).contact(0.0, bodies);
        overlaps =
            overlaps || contact().is_some_and(|point| point.gap < -TOUCHING * tolerance / 2.0);
    });
    overlaps || one.overlap(other, offset).0 > SHARED * one.area().min(other.area())
}
