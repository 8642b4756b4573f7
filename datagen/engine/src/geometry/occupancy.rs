//! Bodies at one instant, to ask whether a place is free.

use std::collections::BTreeMap;

use glam::DVec2;

use super::{Arena, Bounds, Figure, Grid, Hull, quantile};

pub(crate) struct Occupancy<'a> {
    arena: Arena,
    grid: Grid,
    placed: Vec<(DVec2, Hull)>,
    /// Those that are not plain, by their place among all.
    figures: BTreeMap<usize, Figure<'a>>,
}

impl<'a> Occupancy<'a> {
    /// An empty room, for about `count` bodies with these hulls.
    pub fn new(arena: Arena, count: usize, hull: impl Fn(usize) -> Hull) -> Self {
        let size = quantile(count, 0.5, |index| hull(index).size());
        let mut grid = Grid::default();
        grid.reset(if count > 0 { 2.0 * size } else { arena.bounds.size().x }, count);
        Self { arena, grid, placed: Vec::new(), figures: BTreeMap::new() }
    }

    pub fn add(&mut self, position: DVec2, figure: Figure<'a>) {
        self.figures.extend((!figure.is_plain()).then_some((self.placed.len(), figure)));
        self.grid.insert(self.placed.len(), figure.bounds().shifted(position));
        self.placed.push((position, figure.hull()));
    }

    /// Whether a body would overlap none. Touching, to within rounding, is no overlap.
    pub fn is_free(&self, position: DVec2, figure: Figure) -> bool {
        !self.overlaps(position, figure, |_| true)
    }

    /// Whether it would overlap one that `counts`, by the order in which they were added.
    pub fn overlaps(
        &self,
        position: DVec2,
        figure: Figure,
        counts: impl Fn(usize) -> bool,
    ) -> bool {
        let (bounds, hull, mut overlaps) =
            (figure.bounds().shifted(position), figure.hull(), false);
        self.arena.for_each_image(bounds, self.grid.extent(), |shift| {
            self.grid.search(bounds.shifted(shift), |key| {
                let (other_position, other) = self.placed[key];
                let (sum, offset) = (hull + other, other_position - position - shift);
                let is_deep = |gap: f64| gap <= -1e-9 * sum.reach().x;
                if !overlaps && is_deep(sum.gap(offset).0) && counts(key) {
                    let other = self.figures.get(&key).copied().unwrap_or(other.into());
                    figure.pairs_near(
                        &other,
                        Bounds::around(offset, DVec2::ZERO),
                        |[own, part]| {
                            overlaps |= is_deep(
                                figure.piece(own).against(&other.piece(part)).gap(offset).0,
                            );
                        },
                    );
                }
            });
        });
        overlaps
    }
}
