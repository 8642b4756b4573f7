//! Finds the boxes that overlap a given one, whatever their sizes and however far apart they lie.
//!
//! Each box is filed once, on the finest [`Level`] whose cells are about as large as it is.

use super::grid_level::Level;
use crate::math::Aabb;

const UNFILED: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Grid {
    levels: Vec<Level>,
    entries: Vec<Entry>,
    /// Holds every box that has been filed.
    extent: Aabb,
}

#[derive(Clone, Copy)]
struct Entry {
    bounds: Aabb,
    level: u32,
    /// Where that level has it.
    slot: u32,
}

impl Grid {
    /// How many times larger a cell is than one on the level below.
    pub const GROWTH: f64 = 4.0;

    /// Empties the grid, with cells that suit these boxes of bodies. There is at least one.
    pub fn reset_for(&mut self, boxes: &[(usize, Aabb)]) {
        let size = crate::math::quantile(boxes.len(), 0.5, |own| boxes[own].1.size().max_element());
        self.reset(2.0 * size, boxes.len());
    }

    /// Empties the grid, for about `count` boxes. It is quickest if most are up to half a `cell`.
    pub fn reset(&mut self, cell: f64, count: usize) {
        self.entries.clear();
        self.entries.reserve(count);
        self.extent = Aabb::NOWHERE;
        self.levels.resize_with(1, Level::default);
        self.levels[0].reset(cell.max(1e-300), count);
    }

    pub fn extent(&self) -> Aabb {
        self.extent
    }

    /// Files a box under `key`, in place of any that is there.
    #[inline(always)]
    pub fn insert(&mut self, key: usize, bounds: Aabb) {
        self.remove(key);
        let index = if self.levels[0].takes(bounds) { 0 } else { self.level_for(bounds) };
        if self.levels[index].is_crowded() {
            self.refile(index);
        }
        self.extent = self.extent.union(bounds);
        let slot = self.levels[index].insert(key as u32, bounds);
        let entry = Entry { bounds, level: index as u32, slot };
        if key == self.entries.len() {
            return self.entries.push(entry);
        } else if key > self.entries.len() {
            self.entries.resize(key + 1, Entry { level: UNFILED, ..entry });
        }
        self.entries[key] = entry;
    }

    fn level_for(&mut self, bounds: Aabb) -> usize {
        let mut index = 0;
        while !self.levels[index].takes(bounds) {
            if index + 1 == self.levels.len() {
                let mut coarser = Level::default();
                coarser.reset(Self::GROWTH * self.levels[index].cell(), 0);
                self.levels.push(coarser);
            }
            index += 1;
        }
        index
    }

    #[cold]
    fn refile(&mut self, level: usize) {
        let level = &mut self.levels[level];
        let keys = level.keys();
        level.reset(level.cell(), 2 * keys.len());
        for key in keys {
            let entry = &mut self.entries[key as usize];
            entry.slot = level.insert(key, entry.bounds);
        }
    }

    #[inline]
    pub fn remove(&mut self, key: usize) {
        if let Some(entry) = self.entries.get_mut(key).filter(|entry| entry.level != UNFILED) {
            self.levels[entry.level as usize].remove(entry.slot);
            entry.level = UNFILED;
        }
    }

    /// Adds to `found` the key of each box that overlaps `bounds` and of a few more, beside `tag`.
    #[inline(always)]
    pub fn gather(&self, bounds: Aabb, tag: u32, found: &mut Vec<[u32; 2]>) {
        self.levels.iter().for_each(|level| level.gather(bounds, tag, found));
    }

    /// Calls `visit` once with the key of each box that overlaps or touches `bounds`, in an order
    /// that nothing may depend on.
    #[inline(always)]
    pub fn search(&self, bounds: Aabb, mut visit: impl FnMut(usize)) {
        for level in &self.levels {
            level.search(
                bounds,
                #[inline(always)]
                |key| {
                    if self.entries[key as usize].bounds.overlaps(bounds) {
                        visit(key as usize);
                    }
                },
            );
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::math::Purpose;
    use crate::math::Rng;

    #[test]
    fn a_search_finds_just_what_comparing_every_box_finds() {
        let mut rng = Rng::new(1, Purpose::Place, 0, 0);
        let mut random_box = || {
            let mut spread = |decades: f64| libm::pow(10.0, decades * rng.share() * rng.share());
            let centre = DVec2::new(spread(11.0) - 50.0, 50.0 - spread(4.0));
            Aabb::around(centre, DVec2::new(spread(4.0), spread(2.0)) / 4.0)
        };
        let mut grid = Grid::default();
        grid.reset(1.0, 10);
        let mut boxes = vec![None; 500];
        for round in 0..5000 {
            let key = round * 7 % boxes.len();
            boxes[key] = (round % 9 != 0).then(&mut random_box);
            match boxes[key] {
                Some(bounds) => grid.insert(key, bounds),
                None => grid.remove(key),
            }
            let (probe, mut found) = (random_box(), Vec::new());
            grid.search(probe, |key| found.push(key));
            found.sort_unstable();
            let hits = |&key: &usize| boxes[key].is_some_and(|bounds: Aabb| bounds.overlaps(probe));
            assert_eq!(found, (0..boxes.len()).filter(hits).collect::<Vec<_>>());
        }
    }
}
