//! Sorts the bodies along a Morton curve, and cuts it into a binary tree of cells.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use crate::math::Aabb;

/// The most bodies in a leaf, unless they are all in the very same place.
pub(super) const LEAF: usize = 48;
/// A cell with fewer bodies is not worth another thread.
pub(super) const FEWEST_FOR_THREADS: usize = 1000;

/// A body's place on the curve in the upper half, and its index in the lower.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Key(u64);

impl Key {
    fn new(code: u32, index: usize) -> Self {
        Self(u64::from(code) << 32 | index as u64)
    }

    fn code(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn index(self) -> usize {
        self.0 as u32 as usize
    }
}

/// Cells lie in depth-first order, so a cell's first child is the next one.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// The centre of a circle around the cell's bodies.
    pub centre: DVec2,
    pub radius: f64,
    /// The mass of the sources in the cell.
    pub mass: f64,
    /// How unevenly the mass lies: from 0, if that mass is evenly spread, to 1, if it is all at one
    /// point of the rim.
    pub skew: f32,
    first: u32,
    count: u32,
    /// How many cells later its second child comes. 0 for a leaf.
    pub to_second: u32,
}

impl Cell {
    pub fn is_leaf(&self) -> bool {
        self.to_second == 0
    }

    pub fn bodies(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    /// A leaf that stands for one body.
    pub fn point(place: usize, centre: DVec2) -> Self {
        Self { centre, first: place as u32, count: 1, ..Self::default() }
    }
}

/// The curve through a square, in 2¹⁶ steps each way.
struct Curve {
    corner: DVec2,
    side: f64,
}

impl Curve {
    /// `None` if the box is a point.
    fn through(bounds: Aabb) -> Option<Self> {
        let side = bounds.size().max_element();
        (side > 1e-300 && side.is_finite()).then_some(Self { corner: bounds.min, side })
    }

    #[inline]
    fn code(&self, position: DVec2) -> u32 {
        let steps = (position - self.corner) * (65535.999 / self.side);
        let mut bits = u64::from(steps.x as u16) << 32 | u64::from(steps.y as u16);
        for (shift, mask) in
            [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)]
        {
            bits = (bits | bits << shift) & (mask << 32 | mask);
        }
        (bits >> 31 | bits) as u32
    }
}

/// Fills `keys` and the outline of `cells`. `codes` is memory to work in.
pub(super) fn build(
    positions: &[DVec2],
    codes: &mut Vec<u32>,
    keys: &mut Vec<Key>,
    cells: &mut Vec<Cell>,
) {
    let parts = positions.par_chunks(8 * FEWEST_FOR_THREADS);
    let bounds = parts.map(|part| Aabb::of(part.iter().copied())).reduce_with(Aabb::union);
    let curve = bounds.and_then(Curve::through);
    let code = |&position| curve.as_ref().map_or(0, |curve| curve.code(position));
    positions.par_iter().with_min_len(8 * FEWEST_FOR_THREADS).map(code).collect_into_vec(codes);
    let sorted_bits = presort(codes, keys);
    cells.clear();
    TreeBuilder { positions, sorted_bits }.grow(keys, 0, true, LEAF, cells);
}

/// Sorts by the leading bits in one counting pass, and tells by how many.
fn presort(codes: &[u32], keys: &mut Vec<Key>) -> u32 {
    let bits = (codes.len() / 16).clamp(2, 1 << 12).ilog2();
    let bucket = |code: u32| (code >> (32 - bits)) as usize;
    let mut ends = vec![0u32; 1 << bits];
    codes.iter().for_each(|&code| ends[bucket(code)] += 1);
    ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
    keys.resize(codes.len(), Key::default());
    for (index, &code) in codes.iter().enumerate() {
        let end = &mut ends[bucket(code)];
        keys[*end as usize] = Key::new(code, index);
        *end += 1;
    }
    bits
}

struct TreeBuilder<'a> {
    positions: &'a [DVec2],
    sorted_bits: u32,
}

impl TreeBuilder<'_> {
    /// Adds the cell of the bodies from `first` on, and all cells within it, down to `leaf`
    /// bodies.
    fn grow(
        &self,
        keys: &mut [Key],
        first: usize,
        mut is_sorted: bool,
        leaf: usize,
        cells: &mut Vec<Cell>,
    ) {
        let own = cells.len();
        cells.push(Cell { first: first as u32, count: keys.len() as u32, ..Cell::default() });
        if keys.len() <= leaf {
            return;
        }
        let shared = (keys[0].code() ^ keys[keys.len() - 1].code()).leading_zeros();
        is_sorted &= shared < self.sorted_bits;
        let middle = match is_sorted {
            true => Some(keys.partition_point(|key| key.code() << shared >> 31 == 0)),
            false => self.part(keys),
        };
        let Some(middle) = middle else { return };
        let (left, right) = keys.split_at_mut(middle);
        // A few strays beside a crowd would make a vast leaf, which is near to all of that.
        let leaf_for = |own: &[Key], other: &[Key]| {
            if own.len() <= LEAF && other.len() > 100 * own.len() { 1 } else { leaf }
        };
        let (left_leaf, right_leaf) = (leaf_for(left, right), leaf_for(right, left));
        if left.len().min(right.len()) > 4 * FEWEST_FOR_THREADS {
            let mut later = Vec::with_capacity(right.len() / 12);
            rayon::join(
                || self.grow(left, first, is_sorted, left_leaf, cells),
                || self.grow(right, first + middle, is_sorted, right_leaf, &mut later),
            );
            cells[own].to_second = (cells.len() - own) as u32;
            cells.append(&mut later);
        } else {
            self.grow(left, first, is_sorted, left_leaf, cells);
            cells[own].to_second = (cells.len() - own) as u32;
            self.grow(right, first + middle, is_sorted, right_leaf, cells);
        }
    }

    /// Parts the keys by the first bit in which their codes differ, and tells where the second part
    /// starts. Bodies that share one code get a curve of their own. `None` if they share one place.
    fn part(&self, keys: &mut [Key]) -> Option<usize> {
        let differing =
            |keys: &[Key]| keys.iter().fold(0, |bits, key| bits | (key.0 ^ keys[0].0)) >> 32;
        let mut bits = differing(keys);
        if bits == 0 {
            let position = |key: &Key| self.positions[key.index()];
            let curve = Curve::through(Aabb::of(keys.iter().map(position)))?;
            keys.iter_mut().for_each(|key| *key = Key::new(curve.code(position(key)), key.index()));
            bits = differing(keys);
        }
        let (bit, mut middle) = (32 + bits.checked_ilog2()?, 0);
        for index in 0..keys.len() {
            let is_first = keys[index].0 >> bit & 1 == 0;
            keys.swap(index, middle);
            middle += usize::from(is_first);
        }
        Some(middle)
    }
}
