//! A tree of circles, to find the edges of a path that are near something.
//!
//! Edges that follow each other lie close together, so each node is just a run of them.

use std::ops::Range;

use glam::DVec2;

use super::Edge;
use crate::math::Aabb;

/// The centre and the radius for each run. Each is followed by those of its first half, and then its second.
pub(super) struct EdgeTree(Vec<(DVec2, f64)>);

impl EdgeTree {
    pub fn new(edges: &[Edge]) -> Self {
        let mut tree = Self(Vec::with_capacity(2 * edges.len()));
        if !edges.is_empty() {
            tree.add(edges);
        }
        tree
    }

    fn add(&mut self, edges: &[Edge]) {
        let centre = edges.iter().map(Edge::bounds).fold(Aabb::NOWHERE, Aabb::union).centre();
        let radius = edges.iter().map(|edge| edge.farthest_from(centre)).fold(0.0, f64::max);
        self.0.push((centre, radius));
        if edges.len() > 1 {
            let (first, second) = edges.split_at(edges.len() / 2);
            self.add(first);
            self.add(second);
        }
    }

    /// Calls `visit` with the number of each edge for whose circles `is_near` holds.
    pub fn search(&self, is_near: impl Fn(DVec2, f64) -> bool, mut visit: impl FnMut(u32)) {
        if !self.0.is_empty() {
            self.search_run(0, 0..self.0.len().div_ceil(2), &is_near, &mut visit);
        }
    }

    fn search_run(
        &self,
        node: usize,
        run: Range<usize>,
        is_near: &impl Fn(DVec2, f64) -> bool,
        visit: &mut impl FnMut(u32),
    ) {
        let ((centre, radius), half) = (self.0[node], run.len() / 2);
        if !is_near(centre, radius) {
            return;
        } else if half == 0 {
            return visit(run.start as u32);
        }
        self.search_run(node + 1, run.start..run.start + half, is_near, visit);
        self.search_run(node + 2 * half, run.start + half..run.end, is_near, visit);
    }
}
