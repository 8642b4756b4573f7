//! Contacts in a fixed colouring that lets threads and vector instructions share an iteration.
//!
//! The bodies are halved again and again into regions, which lie apart since the world is sorted
//! so. A contact belongs to the smallest region that has its bodies. Two halves are swept side by side,
//! and then the few contacts between them. Within a region they lie in [`Block`]s.

use serde::{Deserialize, Serialize};

use super::block::{Block, Friction, Optional, Outlines, Pairing};
use super::motions::Motions;
use crate::math::{Renumbering, join_if, picked};

/// The most bodies in a region that is not halved.
const REGION: usize = 1800;

/// The middle region is the whole, with those of its halves on either side, laid out likewise.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Colouring<F, O>(Vec<Region<F, O>>);

#[derive(Default, Serialize, Deserialize)]
struct Region<F, O> {
    /// Its first body, and that of its second half.
    start: usize,
    cut: usize,
    blocks: Vec<Block<F, O>>,
    /// The blocks that have a free lane: for contacts that touch, and for those that are apart. A block of the
    /// latter seldom has anything to solve.
    open: [Vec<u32>; 2],
}

/// The number of a region, and of a block in it.
pub(super) type Place = [u32; 2];

impl<F: Optional<Friction>, O: Optional<Outlines>> Colouring<F, O> {
    /// No contacts, among `count` bodies. Those that are added later join the last region.
    pub fn new(count: usize) -> Self {
        fn cut<F, O>(regions: &mut [Region<F, O>], start: usize, count: usize) {
            if let (before, [own, after @ ..]) = regions.split_at_mut(regions.len() / 2) {
                (own.start, own.cut) = (start, start + count / 2);
                cut(before, start, count / 2);
                cut(after, own.cut, count - count / 2);
            }
        }
        let smallest = count.div_ceil(REGION).next_power_of_two();
        let mut regions: Vec<_> = (1..2 * smallest).map(|_| Region::default()).collect();
        cut(&mut regions, 0, count);
        Self(regions)
    }

    /// Gives the block and the lane of the new contact.
    pub fn add(&mut self, pairing: &Pairing, is_apart: bool) -> (&mut Block<F, O>, usize) {
        /// Open blocks that are tried before a new one is begun.
        const TRIES: usize = 12;
        let Region { start, blocks, open, .. } = self.region_of(pairing.bodies());
        let open = &mut open[usize::from(is_apart)];
        let mut recent = open.len().saturating_sub(TRIES)..open.len();
        let place = recent.find(|&place| !blocks[open[place] as usize].conflicts(pairing));
        let place = place.unwrap_or_else(|| {
            open.push(blocks.len() as u32);
            blocks.push(Block::new(*start));
            open.len() - 1
        });
        let block = &mut blocks[open[place] as usize];
        let lane = block.push(pairing);
        if block.live == u8::MAX {
            open.remove(place);
        }
        (block, lane)
    }

    fn region_of(&mut self, bodies: [u32; 2]) -> &mut Region<F, O> {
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
            let order: Vec<u32> =
                order.filter(|&number| number < count).map(|number| number as u32).collect();
            *blocks = picked(blocks, &order);
            let places = Renumbering::sorting(&order);
            open.iter_mut()
                .flatten()
                .for_each(|number| *number = places.of(*number).unwrap_or_default());
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block<F, O>> {
        self.0.iter().flat_map(|region| &region.blocks)
    }

    pub fn block(&self, [region, block]: Place) -> &Block<F, O> {
        &self.0[region as usize].blocks[block as usize]
    }

    pub fn block_mut(&mut self, [region, block]: Place) -> &mut Block<F, O> {
        &mut self.0[region as usize].blocks[block as usize]
    }

    /// Calls `work` with the number and the blocks of each region, and its part of both `motions`. It merges
    /// what they find in a fixed order.
    pub fn iterate<T: Send + Default + std::ops::AddAssign>(
        &mut self,
        motions: [&mut Motions; 2],
        work: impl Fn(u32, &mut [Block<F, O>], [&mut Motions; 2], &mut T) + Sync,
    ) -> T {
        iterate(&mut self.0, 0, motions, &work)
    }
}

fn iterate<F: Send, O: Send, T: Send + Default + std::ops::AddAssign>(
    regions: &mut [Region<F, O>],
    first_number: usize,
    [first, second]: [&mut Motions; 2],
    work: &(impl Fn(u32, &mut [Block<F, O>], [&mut Motions; 2], &mut T) + Sync),
) -> T {
    /// Less than so many bytes of blocks are done before another thread could take them over.
    const WORTH_A_THREAD: usize = 80_000;
    let mut found = T::default();
    let (before, [own, after @ ..]) = regions.split_at_mut(regions.len() / 2) else { return found };
    let number = first_number + before.len();
    let sizes = [&*before, &*after]
        .map(|half| half.iter().map(|region| size_of_val(&region.blocks[..])).sum::<usize>());
    if sizes != [0; 2] {
        let ([mut first_low, mut first_high], [mut second_low, mut second_high]) =
            (first.split(own.cut), second.split(own.cut));
        let (low, high) = join_if(
            sizes[0].min(sizes[1]) > WORTH_A_THREAD,
            || iterate(before, first_number, [&mut first_low, &mut second_low], work),
            || iterate(after, number + 1, [&mut first_high, &mut second_high], work),
        );
        found = low;
        found += high;
    }
    if !own.blocks.is_empty() {
        work(number as u32, &mut own.blocks, [first, second], &mut found);
    }
    found
}
