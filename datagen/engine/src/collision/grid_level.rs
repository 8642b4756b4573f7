//! Boxes of about one size, each under the cell of its lower corner.
//!
//! Cells are hashed into buckets, so that open space costs nothing. A bucket has eight slots, with
//! each box's edges rounded to 16 bits, and one vector comparison tests them all.

use fearless_simd::{dispatch, i16x8, prelude::*};
use glam::DVec2;

use crate::math::Aabb;
use crate::math::set_bits;

const SLOTS: usize = 8;
/// A cell is 2 to this power ticks wide. Edges are counted in ticks, and wrap around.
const TICK_BITS: u32 = 7;
/// Across more cells than this, the wrapped edges tell nothing.
const WIDEST: u64 = 200;

#[derive(Default)]
pub(super) struct Level {
    cell: f64,
    ticks_per_length: f64,
    /// The most that any of its boxes measures on each axis.
    largest: DVec2,
    /// How many buckets the cells are hashed into, a power of two. Later ones take their overflow.
    table: usize,
    /// Buckets from one row of cells to the next.
    stride: usize,
    heads: Vec<Head>,
    buckets: Vec<Bucket>,
    population: usize,
}

#[derive(Clone, Copy, Default)]
struct Head {
    /// A bit for each slot that is in use.
    taken: u8,
    /// The bucket of its overflow, or 0.
    next: u32,
}

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Bucket {
    /// Least x and y, then greatest.
    edges: [[i16; SLOTS]; 4],
    keys: [u32; SLOTS],
}

impl Level {
    pub fn reset(&mut self, cell: f64, population: usize) {
        (self.cell, self.ticks_per_length) = (cell, f64::from(1 << TICK_BITS) / cell);
        (self.largest, self.population) = (DVec2::ZERO, 0);
        self.table =
            if population <= SLOTS { 1 } else { (population / 3).next_power_of_two().max(8) };
        self.stride = (1.2 * (self.table as f64).sqrt()) as usize | 1;
        self.heads.clear();
        self.heads.resize(self.table, Head::default());
        self.buckets.resize(self.table, Bucket::default());
    }

    pub fn cell(&self) -> f64 {
        self.cell
    }

    /// Whether a box is small enough for it, or has no size that is a number.
    #[inline]
    pub fn takes(&self, bounds: Aabb) -> bool {
        !bounds.size().cmpgt(DVec2::splat(1.25 * self.cell)).any()
    }

    /// Whether it is time for a fresh table.
    pub fn is_crowded(&self) -> bool {
        self.population > 4 * self.table + SLOTS
            || self.heads.len() > 2 * self.table + self.population
    }

    pub fn keys(&self) -> Vec<u32> {
        let of_bucket = |(head, bucket): (&Head, &Bucket)| {
            let keys = bucket.keys;
            set_bits(head.taken.into()).map(move |slot| keys[slot])
        };
        self.heads.iter().zip(&self.buckets).flat_map(of_bucket).collect()
    }

    /// Gives the box's slot.
    #[inline(always)]
    pub fn insert(&mut self, key: u32, bounds: Aabb) -> u32 {
        let ([left, top], [right, bottom]) = (self.ticks(bounds.min), self.ticks(bounds.max));
        let mut index = self.bucket_of([left, top]);
        if self.heads[index].taken == u8::MAX {
            index = self.overflow(index);
        }
        let (head, bucket) = (&mut self.heads[index], &mut self.buckets[index]);
        let slot = head.taken.trailing_ones() as usize % SLOTS;
        head.taken |= 1 << slot;
        bucket.keys[slot] = key;
        // A search soon after could not take a vector from a store of one lane.
        dispatch!(fearless_simd::Level::baseline(), simd => {
            let is_slot = i16x8::from_fn(simd, |lane| lane as i16).simd_eq(slot as i16);
            for (edges, edge) in bucket.edges.iter_mut().zip([left, top, right, bottom]) {
                let before = i16x8::load_array_ref(simd, edges);
                is_slot.select(i16x8::splat(simd, edge as i16), before).store_array(edges);
            }
        });
        self.largest = self.largest.max(bounds.size());
        self.population += 1;
        (index * SLOTS + slot) as u32
    }

    /// A bucket with room in the chain of a full one. It does not look far: a chain may be long.
    fn overflow(&mut self, first: usize) -> usize {
        let roomy = self.chain(first).take(4).find(|&index| self.heads[index].taken != u8::MAX);
        roomy.unwrap_or_else(|| {
            let fresh = self.heads.len();
            let next = std::mem::replace(&mut self.heads[first].next, fresh as u32);
            self.heads.push(Head { taken: 0, next });
            self.buckets.push(Bucket::default());
            fresh
        })
    }

    fn chain(&self, first: usize) -> impl Iterator<Item = usize> {
        let next = |&index: &usize| Some(self.heads[index].next as usize).filter(|&next| next > 0);
        std::iter::successors(Some(first), next)
    }

    pub fn remove(&mut self, slot: u32) {
        self.heads[slot as usize / SLOTS].taken &= !(1 << (slot as usize % SLOTS));
        self.population -= 1;
    }

    /// Calls `visit` once for each box that overlaps `bounds`, and for a few that do not.
    #[inline(always)]
    pub fn search(&self, bounds: Aabb, mut visit: impl FnMut(u32)) {
        if let Some((square, hits)) = self.search_square(bounds, &mut visit) {
            set_bits(hits).for_each(|bit| visit(self.key(square, bit)));
        }
    }

    /// Adds those boxes to `found`, each beside `tag`. The usual few take no branch at all.
    #[inline(always)]
    pub fn gather(&self, bounds: Aabb, tag: u32, found: &mut Vec<[u32; 2]>) {
        let Some((square, mut hits)) =
            self.search_square(bounds, &mut |key| found.push([tag, key]))
        else {
            return;
        };
        loop {
            let rest = hits & hits.wrapping_sub(1);
            let length = found.len() + usize::from(hits != 0) + usize::from(rest != 0);
            let [one, other] = [hits, rest].map(|hits| hits.trailing_zeros() as usize);
            found
                .extend_from_slice(&[[tag, self.key(square, one)], [tag, self.key(square, other)]]);
            found.truncate(length);
            hits = rest & rest.wrapping_sub(1);
            if hits == 0 {
                break;
            }
        }
    }

    #[inline(always)]
    fn key(&self, square: [usize; 4], bit: usize) -> u32 {
        self.buckets[square[bit / SLOTS % 4]].keys[bit % SLOTS]
    }

    /// Most searches reach a square of four buckets at most. For those it gives the buckets, and a
    /// bit for each of their boxes that it finds. For any other it calls `visit`.
    #[inline(always)]
    fn search_square(
        &self,
        bounds: Aabb,
        visit: &mut impl FnMut(u32),
    ) -> Option<([usize; 4], u32)> {
        if self.population == 0 {
            return None;
        }
        let ([left, top], [right, bottom]) = (self.ticks(bounds.min), self.ticks(bounds.max));
        let corner = self.ticks(bounds.min - self.largest * (1.0 + 1e-9));
        let cells = |from: u64, to: u64| (to >> TICK_BITS).wrapping_sub(from >> TICK_BITS);
        let (across, down) = (cells(corner[0], right), cells(corner[1], bottom));
        let (first, probe) = (self.bucket_of(corner), [left, top, right, bottom].map(|t| t as i16));
        if across | down <= 1 && self.table > 1 {
            let square =
                [0, 1, self.stride, self.stride + 1].map(|step| (first + step) & (self.table - 1));
            let (mut hits, mut overflow) = (0, 0);
            for index in square.into_iter().rev() {
                hits = hits << SLOTS | self.hits(index, probe);
                overflow |= self.heads[index].next;
            }
            if overflow == 0 {
                return Some((square, hits));
            }
        }
        self.search_cells(first, [across, down], probe, visit);
        None
    }

    /// Searches the bucket `first`, and so many more cells `across` and `down`.
    #[inline(never)]
    fn search_cells(
        &self,
        first: usize,
        [across, down]: [u64; 2],
        probe: [i16; 4],
        visit: &mut impl FnMut(u32),
    ) {
        let mut scan = |offset: usize| {
            for index in self.chain((first + offset) & (self.table - 1)) {
                let hits = match across.max(down) {
                    ..WIDEST => self.hits(index, probe),
                    _ => self.heads[index].taken.into(),
                };
                set_bits(hits).for_each(|slot| visit(self.buckets[index].keys[slot % SLOTS]));
            }
        };
        // No bucket may come twice: rows that would run into each other are one.
        let last = down.saturating_mul(self.stride as u64).saturating_add(across);
        let (rows, length) = match last < self.table as u64 {
            true if across < self.stride as u64 => (down + 1, across + 1),
            true => (1, last + 1),
            false => (1, self.table as u64),
        };
        for row in 0..rows as usize {
            for column in 0..length as usize {
                scan(row * self.stride + column);
            }
        }
    }

    /// A bit for each box of a bucket whose rounded edges overlap those of the probe.
    #[inline(always)]
    fn hits(&self, index: usize, [left, top, right, bottom]: [i16; 4]) -> u32 {
        let edges = &self.buckets[index].edges;
        let misses = dispatch!(fearless_simd::Level::baseline(), simd => {
            let edge = |side: usize| i16x8::load_array_ref(simd, &edges[side]);
            let before = (i16x8::splat(simd, right) - edge(0)) | (i16x8::splat(simd, bottom) - edge(1));
            (before | (edge(2) - left) | (edge(3) - top)).simd_lt(0).to_bitmask()
        });
        u32::from(self.heads[index].taken) & !misses as u32
    }

    /// Counted from far below zero. Points beyond that share the outermost tick, which is slow but
    /// correct.
    #[inline]
    fn ticks(&self, point: DVec2) -> [u64; 2] {
        /// Added to it, a number is rounded to a whole one in the lowest bits.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        const FARTHEST: DVec2 = DVec2::splat((1u64 << 50) as f64);
        let ticks = (point * self.ticks_per_length).max(-FARTHEST).min(FARTHEST);
        (ticks + ROUNDER).to_array().map(f64::to_bits)
    }

    #[inline]
    fn bucket_of(&self, ticks: [u64; 2]) -> usize {
        let [column, row] = ticks.map(|ticks| (ticks >> TICK_BITS) as usize);
        column.wrapping_add(row.wrapping_mul(self.stride)) & (self.table - 1)
    }
}
