//! Finds the boxes that overlap a given one, whatever their sizes and however far apart they lie.
//!
//! Each box is filed once, under the cell of its lower corner, on the finest level whose cells are
//! as large as it is. A level's cells are hashed into a table, so that open space costs nothing.

use glam::DVec2;

use super::Bounds;

const NONE: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct Grid {
    /// The size of a cell on level 0.
    finest: f64,
    levels: Vec<Level>,
    nodes: Vec<Node>,
    /// Holds every box that has been filed.
    extent: Bounds,
}

#[derive(Clone, Copy)]
struct Node {
    bounds: Bounds,
    next: u32,
    /// `NONE` if it is not filed.
    level: u32,
    cell: [i32; 2],
}

struct Level {
    cells_per_length: f64,
    /// The most that any of its boxes measures on each axis.
    largest: DVec2,
    /// The first node of each bucket. A power of two long.
    buckets: Vec<u32>,
    /// Buckets from one row of cells to the next.
    stride: i32,
    population: usize,
}

impl Grid {
    /// How many times larger a cell is than one on the level below.
    pub const GROWTH: f64 = 4.0;

    /// Empties the grid, for about `count` boxes of which most are no larger than `cell`.
    pub fn reset(&mut self, cell: f64, count: usize) {
        self.finest = cell;
        self.nodes.clear();
        self.extent = Bounds { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };
        let buckets = self.levels.drain(..).next().map(|level| level.buckets).unwrap_or_default();
        self.levels.push(Level::new(cell, count, buckets));
    }

    pub fn extent(&self) -> Bounds {
        self.extent
    }

    /// The size of the smallest cell that is at least `size`.
    pub fn cell_for(&self, size: f64) -> f64 {
        self.level_for(size).1
    }

    fn level_for(&self, size: f64) -> (usize, f64) {
        let (mut level, mut cell) = (0, self.finest);
        while cell < size {
            (level, cell) = (level + 1, cell * Self::GROWTH);
        }
        (level, cell)
    }

    /// Files a box under `key`, in place of any that is there.
    pub fn insert(&mut self, key: usize, bounds: Bounds) {
        let unfiled = Node { bounds, next: NONE, level: NONE, cell: [0; 2] };
        if key >= self.nodes.len() {
            self.nodes.resize(key + 1, unfiled);
        }
        self.remove(key);
        let (index, _) = self.level_for(bounds.size().max_element());
        while self.levels.len() <= index {
            let cell = Self::GROWTH / self.levels[self.levels.len() - 1].cells_per_length;
            self.levels.push(Level::new(cell, 0, Vec::new()));
        }
        self.extent = self.extent.union(bounds);
        let level = &mut self.levels[index];
        level.largest = level.largest.max(bounds.size());
        if level.population >= level.buckets.len() {
            level.grow(&mut self.nodes);
        }
        self.nodes[key] = Node { level: index as u32, cell: level.cell(bounds.min), ..unfiled };
        level.link(&mut self.nodes, key as u32);
        level.population += 1;
    }

    pub fn remove(&mut self, key: usize) {
        let Some(&Node { level, cell, next, .. }) = self.nodes.get(key) else { return };
        let Some(level) = self.levels.get_mut(level as usize) else { return };
        let bucket = level.bucket(cell);
        let mut link = &mut level.buckets[bucket];
        while *link as usize != key {
            let before = *link as usize;
            link = &mut self.nodes[before].next;
        }
        *link = next;
        level.population -= 1;
        self.nodes[key].level = NONE;
    }

    /// Gives every box a new key. The keys keep their order, and none grows.
    pub fn rekey(&mut self, new_key: impl Fn(usize) -> usize) {
        let follow = |link: &mut u32| {
            *link = if *link == NONE { NONE } else { new_key(*link as usize) as u32 }
        };
        self.levels.iter_mut().flat_map(|level| &mut level.buckets).for_each(follow);
        for key in 0..self.nodes.len() {
            let mut node = self.nodes[key];
            if node.level != NONE {
                self.nodes[key].level = NONE;
                follow(&mut node.next);
                self.nodes[new_key(key)] = node;
            }
        }
    }

    /// Calls `visit` once with the key of each box that overlaps or touches `bounds`.
    #[inline]
    pub fn search(&self, bounds: Bounds, mut visit: impl FnMut(usize)) {
        for level in self.levels.iter().filter(|level| level.population > 0) {
            let mut scan = |bucket: usize, row: Option<i32>| {
                let mut key = level.buckets[bucket];
                while let Some(node) = self.nodes.get(key as usize) {
                    // Two rows of the search may share a bucket: take each box in its own row.
                    if node.bounds.overlaps(bounds) & row.is_none_or(|row| row == node.cell[1]) {
                        visit(key as usize);
                    }
                    key = node.next;
                }
            };
            let [left, top] = level.cell(bounds.min - level.largest * (1.0 + 1e-9));
            let [right, bottom] = level.cell(bounds.max);
            let cells =
                (u64::from(right.abs_diff(left)) + 1) * (u64::from(bottom.abs_diff(top)) + 1);
            if cells >= level.buckets.len() as u64 {
                (0..level.buckets.len()).for_each(|bucket| scan(bucket, None));
                continue;
            }
            for row in top..bottom + 1 {
                (left..right + 1).for_each(|column| scan(level.bucket([column, row]), Some(row)));
            }
        }
    }
}

impl Level {
    fn new(cell: f64, population: usize, buckets: Vec<u32>) -> Self {
        let mut level = Self {
            cells_per_length: 1.0 / cell,
            largest: DVec2::ZERO,
            buckets,
            stride: 1,
            population: 0,
        };
        level.clear_for(population);
        level
    }

    fn clear_for(&mut self, population: usize) {
        /// So few boxes are quicker to go through than to look up.
        const FEW: usize = 4;
        let length = if population <= FEW { FEW } else { (2 * population).next_power_of_two() };
        self.buckets.clear();
        self.buckets.resize(length, NONE);
        self.stride = (1.2 * (length as f64).sqrt()) as i32 | 1;
    }

    fn grow(&mut self, nodes: &mut [Node]) {
        let old = std::mem::take(&mut self.buckets);
        self.clear_for(2 * self.population);
        for mut key in old {
            while let Some(&Node { next, .. }) = nodes.get(key as usize) {
                self.link(nodes, key);
                key = next;
            }
        }
    }

    fn link(&mut self, nodes: &mut [Node], key: u32) {
        let bucket = self.bucket(nodes[key as usize].cell);
        nodes[key as usize].next = std::mem::replace(&mut self.buckets[bucket], key);
    }

    /// Points more than 2³⁰ cells out share the outermost ones, which is slow but correct.
    #[inline]
    fn cell(&self, point: DVec2) -> [i32; 2] {
        const MIDDLE: f64 = (1 << 29) as f64;
        (point * self.cells_per_length + MIDDLE)
            .to_array()
            .map(|cell| (cell as i32).clamp(0, 1 << 30))
    }

    #[inline]
    fn bucket(&self, [column, row]: [i32; 2]) -> usize {
        column.wrapping_add(row.wrapping_mul(self.stride)) as usize & (self.buckets.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Dice, Purpose};

    #[test]
    fn a_search_finds_just_what_comparing_every_box_finds() {
        let mut dice = Dice::new(1, Purpose::Place, 0, 0);
        let mut random_box = || {
            let mut spread = |decades: f64| libm::pow(10.0, decades * dice.share() * dice.share());
            let centre = DVec2::new(spread(11.0) - 50.0, 50.0 - spread(4.0));
            Bounds::around(centre, DVec2::new(spread(4.0), spread(2.0)) / 4.0)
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
            let hits =
                |&key: &usize| boxes[key].is_some_and(|bounds: Bounds| bounds.overlaps(probe));
            assert_eq!(found, (0..boxes.len()).filter(hits).collect::<Vec<_>>());
        }
    }
}
