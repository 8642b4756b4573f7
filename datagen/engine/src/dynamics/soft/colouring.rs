//! The pairs of discs, in a fixed colouring that lets threads and vector instructions share a sweep.
//!
//! The bodies are halved again and again into regions, which lie apart since the world is sorted
//! so. A pair belongs to the smallest region that has its bodies. Two halves are swept side by side,
//! and then the few pairs between them. Within a region the pairs lie in [`Block`]s.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::block::{Block, Column, DiscPair, Velocities};

/// The most bodies in a region that is not halved.
const REGION: usize = 3000;

/// The middle region is the whole, with those of its halves on either side, laid out likewise.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Colouring(Vec<Region>);

#[derive(Default, Serialize, Deserialize)]
struct Region {
    /// The first body of its second half.
    cut: usize,
    blocks: Vec<Block>,
    /// The blocks that have a free lane.
    open: Vec<u32>,
}

impl Colouring {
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

    pub fn add(&mut self, pair: DiscPair) {
        /// Open blocks that are tried before a new one is begun.
        const TRIES: usize = 12;
        let Region { blocks, open, .. } = self.region_of(pair.bodies);
        let mut recent = open.len().saturating_sub(TRIES)..open.len();
        let place = recent.find(|&place| !blocks[open[place] as usize].shares_a_body(pair.bodies));
        let place = place.unwrap_or_else(|| {
            open.push(blocks.len() as u32);
            blocks.push(Block::default());
            open.len() - 1
        });
        let block = &mut blocks[open[place] as usize];
        block.push(pair);
        if block.is_full() {
            open.remove(place);
        }
    }

    fn region_of(&mut self, bodies: [u32; 2]) -> &mut Region {
        let (mut number, mut step) = (self.0.len() / 2, self.0.len().div_ceil(2) / 2);
        while step > 0 {
            match bodies.map(|body| body as usize >= self.0[number].cut) {
                [false, false] => number -= step,
                [true, true] => number += step,
                _ => break,
            }
            step /= 2;
        }
        &mut self.0[number]
    }

    /// Takes the blocks from four quarters in turn, so that none has to wait for the one before.
    pub fn interleave(&mut self) {
        for Region { blocks, open, .. } in &mut self.0 {
            let (count, quarter) = (blocks.len(), blocks.len().div_ceil(4));
            let order = (0..4 * quarter).map(|turn| turn % 4 * quarter + turn / 4);
            *blocks = order.filter(|&number| number < count).map(|number| blocks[number]).collect();
            *open =
                (0..count as u32).filter(|&number| !blocks[number as usize].is_full()).collect();
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.0.iter().flat_map(|region| &region.blocks)
    }

    /// Calls `work` with the blocks of each region and its part of both `columns`, which have an entry for
    /// each body. It gathers what they find in a fixed order.
    pub fn sweep<F: Send>(
        &mut self,
        columns: [&mut [DVec2]; 2],
        work: impl Fn(&mut [Block], [Velocities; 2], &mut Vec<F>) + Sync,
    ) -> Vec<F> {
        sweep(&mut self.0, 0, columns, &work)
    }
}

fn sweep<F: Send>(
    regions: &mut [Region],
    start: usize,
    [first, second]: [&mut [DVec2]; 2],
    work: &(impl Fn(&mut [Block], [Velocities; 2], &mut Vec<F>) + Sync),
) -> Vec<F> {
    let mut found = Vec::new();
    let (before, [own, after @ ..]) = regions.split_at_mut(regions.len() / 2) else { return found };
    if !before.is_empty() {
        let (first, second) =
            (first.split_at_mut(own.cut - start), second.split_at_mut(own.cut - start));
        let is_worth_it = [&*before, &*after]
            .iter()
            .all(|half| half.iter().map(|region| region.blocks.len()).sum::<usize>() > 100);
        let (one, other) = crate::math::join_if(
            is_worth_it,
            || sweep(before, start, [first.0, second.0], work),
            || sweep(after, own.cut, [first.1, second.1], work),
        );
        found = one;
        found.extend(other);
    }
    if !own.blocks.is_empty() {
        work(&mut own.blocks, [first, second].map(|vectors| Column { start, vectors }), &mut found);
    }
    found
}
