//! The near pairs, in a fixed colouring that lets threads and vector instructions share a sweep.
//!
//! The bodies are halved again and again into regions, which lie apart since the world is sorted
//! so. A pair belongs to the smallest region that has its moving bodies. Two halves are swept side
//! by side, and then the few pairs between them. Within a region the pairs lie in [`Block`]s.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use super::block::{Block, lanes};
use super::support::Bearing;

/// The most bodies in a region that is not halved.
const REGION: usize = 3000;

/// The middle region is the whole, with those of its halves on either side, laid out likewise.
#[derive(Serialize, Deserialize)]
pub(super) struct Pairs(Vec<Region>);

#[derive(Default, Serialize, Deserialize)]
struct Region {
    /// The first body of its second half.
    cut: usize,
    blocks: Vec<Block>,
    /// The blocks that have a free lane.
    open: Vec<u32>,
}

/// One region's turn in a sweep.
pub(super) struct Turn<'a, T> {
    pub region: usize,
    pub blocks: &'a mut [Block],
    /// The index of its first body.
    pub start: usize,
    /// Its part of what the sweep writes to.
    pub column: &'a mut [T],
}

/// The numbers of a region, and of a block in it.
pub(super) type Address = [usize; 2];

impl Pairs {
    /// No pairs, among `count` bodies. Those that are added later join the last region.
    pub fn new(count: usize) -> Self {
        fn cut(regions: &mut [Region], start: usize, count: usize) {
            if let (before, [own, after @ ..]) = regions.split_at_mut(regions.len() / 2) {
                own.cut = start + count / 2;
                cut(before, start, count / 2);
                cut(after, own.cut, count - count / 2);
            }
        }
        let smallest = count.div_ceil(REGION).next_power_of_two();
        let mut regions: Vec<Region> = (1..2 * smallest).map(|_| Region::default()).collect();
        cut(&mut regions, 0, count);
        Self(regions)
    }

    /// Adds a lane of another block.
    pub fn add(&mut self, source: &Block, from: usize) {
        /// Open blocks that are tried before a new one is begun.
        const TRIES: usize = 12;
        let pair = source.bearing(from);
        let Region { blocks, open, .. } = self.region_of(pair);
        let mut recent = open.len().saturating_sub(TRIES)..open.len();
        let place = recent.find(|&place| !blocks[open[place] as usize].shares_a_body(pair));
        let place = place.unwrap_or_else(|| {
            open.push(blocks.len() as u32);
            blocks.push(Block::default());
            open.len() - 1
        });
        let block = &mut blocks[open[place] as usize];
        block.copy(block.live.trailing_ones() as usize, source, from);
        if block.live == u8::MAX {
            open.remove(place);
        }
    }

    fn region_of(&mut self, Bearing { body, other, both_move, .. }: Bearing) -> &mut Region {
        let ends = [body, if both_move { other.code() } else { body }];
        let (mut number, mut step) = (self.0.len() / 2, self.0.len().div_ceil(2) / 2);
        while step > 0 {
            match ends.map(|end| end as usize >= self.0[number].cut) {
                [false, false] => number -= step,
                [true, true] => number += step,
                _ => break,
            }
            step /= 2;
        }
        &mut self.0[number]
    }

    pub fn remove(&mut self, [region, number]: Address, lane: usize) {
        let Region { blocks, open, .. } = &mut self.0[region];
        open.extend((blocks[number].live == u8::MAX).then_some(number as u32));
        blocks[number].clear(lane);
    }

    /// Gives the bodies new indices in the same order. `place` also knows the end of all.
    pub fn renumber(&mut self, place: impl Fn(usize) -> usize) {
        for region in &mut self.0 {
            region.cut = place(region.cut);
            region.blocks.iter_mut().for_each(|block| block.renumber(&place));
        }
    }

    /// The same pairs, packed anew, among `count` bodies that have new indices in any order.
    pub fn rearranged(mut self, count: usize, place: impl Fn(usize) -> usize) -> Self {
        let mut order = Vec::new();
        for (region, Region { blocks, .. }) in self.0.iter_mut().enumerate() {
            for (number, block) in blocks.iter_mut().enumerate() {
                block.renumber(&place);
                let entry =
                    |lane: usize| (block.body[lane], region as u32, number as u32, lane as u8);
                order.extend(lanes(block.live).map(entry));
            }
        }
        order.sort_by_key(|&(body, ..)| body);
        let mut fresh = Self::new(count);
        for (_, region, number, lane) in order {
            fresh.add(&self[[region as usize, number as usize]], lane.into());
        }
        fresh.0.iter_mut().for_each(Region::spread);
        fresh
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.0.iter().flat_map(|region| &region.blocks)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.0.iter_mut().flat_map(|region| &mut region.blocks)
    }

    /// Gives each region that has pairs its turn, and gathers what they find in a fixed order.
    /// `column` has an entry for each body.
    pub fn sweep<T: Send, F: Send>(
        &mut self,
        column: &mut [T],
        work: impl Fn(Turn<T>, &mut Vec<F>) + Sync,
    ) -> Vec<F> {
        sweep(&mut self.0, [0, 0], column, &work)
    }

    /// A sweep that writes to no body.
    pub fn survey<F: Send>(&mut self, work: impl Fn(Turn<()>, &mut Vec<F>) + Sync) -> Vec<F> {
        self.sweep(&mut [(); u32::MAX as usize], work)
    }
}

impl Region {
    /// Takes the blocks from four quarters in turn, so that none has to wait for the one before.
    fn spread(&mut self) {
        let (count, quarter) = (self.blocks.len(), self.blocks.len().div_ceil(4));
        let order = (0..4 * quarter).map(|turn| turn % 4 * quarter + turn / 4);
        self.blocks =
            order.filter(|&number| number < count).map(|number| self.blocks[number]).collect();
        self.open = (0..count as u32)
            .filter(|&number| self.blocks[number as usize].live != u8::MAX)
            .collect();
    }
}

fn sweep<T: Send, F: Send>(
    regions: &mut [Region],
    [first, start]: [usize; 2],
    column: &mut [T],
    work: &(impl Fn(Turn<T>, &mut Vec<F>) + Sync),
) -> Vec<F> {
    let (region, mut found) = (first + regions.len() / 2, Vec::new());
    let (before, [own, after @ ..]) = regions.split_at_mut(regions.len() / 2) else { return found };
    if !before.is_empty() {
        let (low, high) = column.split_at_mut(own.cut - start);
        let (one, other) = rayon::join(
            || sweep(before, [first, start], low, work),
            || sweep(after, [region + 1, own.cut], high, work),
        );
        found = one;
        found.extend(other);
    }
    if !own.blocks.is_empty() && !column.is_empty() {
        work(Turn { region, blocks: &mut own.blocks, start, column }, &mut found);
    }
    found
}

impl Index<Address> for Pairs {
    type Output = Block;

    fn index(&self, [region, number]: Address) -> &Block {
        &self.0[region].blocks[number]
    }
}

impl IndexMut<Address> for Pairs {
    fn index_mut(&mut self, [region, number]: Address) -> &mut Block {
        &mut self.0[region].blocks[number]
    }
}
