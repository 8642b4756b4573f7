//! Bodies at one instant, to ask whether a place is free.

use glam::DVec2;

use super::{Arena, Bounds, Grid, Hull, quantile};

pub(crate) struct Occupancy {
    arena: Arena,
    grid: Grid,
    placed: Vec<(DVec2, Hull)>,
}

impl Occupancy {
    /// An empty room, for about `count` bodies with these hulls.
    pub fn new(arena: Arena, count: usize, hull: impl Fn(usize) -> Hull) -> Self {
        let size = quantile(count, 0.5, |index| hull(index).size());
        let mut grid = Grid::default();
        grid.reset(if count > 0 { 2.0 * size } else { arena.bounds.size().x }, count);
        Self { arena, grid, placed: Vec::new() }
    }

    pub fn add(&mut self, position: DVec2, hull: Hull) {
        self.grid.insert(self.placed.len(), Bounds::around(position, hull.reach()));
        self.placed.push((position, hull));
    }

    /// Whether a body would overlap none. Touching, to within rounding, is no overlap.
    pub fn is_free(&self, position: DVec2, hull: Hull) -> bool {
        let (bounds, mut is_free) = (Bounds::around(position, hull.reach()), true);
        self.arena.for_each_image(bounds, self.grid.extent(), |shift| {
            self.grid.search(bounds.shifted(shift), |key| {
                let (other_position, other) = self.placed[key];
                let sum = hull + other;
                is_free &= sum.gap(other_position - position - shift).0 > -1e-9 * sum.reach().x;
            });
        });
        is_free
    }
}
