//! All contacts that take soft steps, and the iterations over them.

use fearless_simd::{Level, f64x8, prelude::*};
use serde::{Deserialize, Serialize};

use super::block::{Block, Contact, Friction, Optional, Outlines};
use super::colouring::{Colouring, Place};
use super::law::{Relative, Substep};
use super::measure::Poses;
use super::motions::{Motions, load};
use crate::math::{Vectors, set_bits, vectorized};

/// They are swept in this order, so what is fixed has the last word.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Contacts {
    pub smooth_discs: Colouring<(), ()>,
    pub rough_discs: Colouring<Friction, ()>,
    /// All others: between moving bodies, and with walls and fixed bodies.
    pub outlines: [Colouring<Friction, Outlines>; 2],
}

/// Runs an expression for each colouring, with its number.
macro_rules! for_each_kind {
    ($contacts:expr, $kind:pat, $colouring:pat => $work:expr) => {{
        let Contacts { smooth_discs, rough_discs, outlines } = $contacts;
        let ($kind, $colouring) = (0, smooth_discs);
        $work;
        let ($kind, $colouring) = (1, rough_discs);
        $work;
        for ($kind, $colouring) in (2..).zip(outlines) {
            $work;
        }
    }};
}

/// Some lanes of a block.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Address {
    kind: u8,
    place: Place,
    /// For each point.
    pub lanes: [u8; 2],
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// Finds the points that hit. The first iteration of a substep also sums the half kicks of the loads.
    Classify {
        is_first: bool,
    },
    Solve,
    /// The rigid iteration after the drift. The first iteration measures the contacts.
    Relax {
        is_first: bool,
    },
    KeepShare,
    /// Keeps only a share of the loads.
    Unload(f64),
    /// Measures the blocks that have changed, or `all` if bodies were moved by position alone.
    Measure {
        all: bool,
    },
}

/// What an iteration reads.
pub(super) struct Context<'a> {
    pub level: Level,
    pub poses: Poses<'a>,
    pub substep: Substep,
    /// Whether the energies are to be found.
    pub is_repeated: bool,
    /// Whether the deepest overlap is.
    pub wants_depth: bool,
}

#[derive(Default)]
pub(super) struct IterationResult {
    /// The points that hit, or the contacts whose points are to be found anew.
    pub addresses: Vec<Address>,
    pub resting_blocks: usize,
    pub has_slack: bool,
    /// Twice the energy of the corrections, and of the loads.
    pub energies: [f64; 2],
    /// The deepest overlap, in length tolerances.
    pub depth: f64,
}

impl std::ops::AddAssign for IterationResult {
    fn add_assign(&mut self, mut other: Self) {
        self.addresses.append(&mut other.addresses);
        self.resting_blocks += other.resting_blocks;
        self.has_slack |= other.has_slack;
        self.energies =
            [self.energies[0] + other.energies[0], self.energies[1] + other.energies[1]];
        self.depth = self.depth.max(other.depth);
    }
}

impl Contacts {
    /// None, among `count` bodies.
    pub fn new(count: usize) -> Self {
        let outlines = [Colouring::new(count), Colouring::new(count)];
        Self { smooth_discs: Colouring::new(count), rough_discs: Colouring::new(count), outlines }
    }

    pub fn interleave(&mut self) {
        for_each_kind!(self, _, colouring => colouring.interleave());
    }

    /// Visits every contact. With `only_slack` it may leave out the blocks of moving bodies that
    /// have no slack.
    pub fn for_each(&self, only_slack: bool, mut visit: impl FnMut(Contact)) {
        for_each_kind!(self, _, colouring => {
            for block in colouring.blocks().filter(|block| !only_slack || block.has_slack || block.is_grounded()) {
                set_bits(block.live.into()).for_each(|lane| visit(block.contact(lane)));
            }
        });
    }

    pub fn contact(&self, Address { kind, place, .. }: Address, lane: usize) -> Contact {
        match kind {
            0 => self.smooth_discs.block(place).contact(lane),
            1 => self.rough_discs.block(place).contact(lane),
            _ => self.outlines[usize::from(kind) - 2].block(place).contact(lane),
        }
    }

    /// The block of contacts whose points are to be found anew.
    pub fn outlines_at(
        &mut self,
        Address { kind, place, .. }: Address,
    ) -> &mut Block<Friction, Outlines> {
        self.outlines[usize::from(kind) - 2].block_mut(place)
    }

    /// `motions` are the bodies' own, and their half kicks.
    pub fn iterate(
        &mut self,
        stage: Stage,
        context: &Context,
        [own, half_kicks]: &mut [Motions; 2],
    ) -> IterationResult {
        let mut found = IterationResult::default();
        for_each_kind!(self, kind, colouring => {
            found += colouring.iterate([&mut *own, &mut *half_kicks], |region, blocks, motions, found| {
                iterate_region(stage, context, (kind, region), blocks, motions, found)
            })
        });
        found
    }
}

fn iterate_region<F: Optional<Friction>, O: Optional<Outlines>>(
    stage: Stage,
    context @ Context { level, poses, substep, .. }: &Context,
    (kind, region): (u8, u32),
    blocks: &mut [Block<F, O>],
    [motions, half_kicks]: [&mut Motions; 2],
    found: &mut IterationResult,
) {
    /// Blocks that are all measured first, so that no iteration waits for a root.
    const BATCH: usize = 4;
    let poses = &poses.from(motions.start);
    let address = |number: usize, lanes| Address { kind, place: [region, number as u32], lanes };
    match stage {
        Stage::Classify { is_first } => {
            vectorized!(*level, simd => for (number, block) in blocks.iter_mut().enumerate() {
                if block.is_idle() {
                continue;
            }
            let hits = block.classify(simd, motions, substep, is_first);
                if hits != [0; 2] {
                    found.addresses.push(address(number, hits));
                }
                if is_first {
                    block.warm_start(simd, half_kicks, substep.h);
                }
                found.resting_blocks += usize::from(block.is_resting());
            })
        }
        Stage::Solve => vectorized!(*level, simd => for block in blocks {
            if block.is_resting() {
                let impulses = block.solve::<_, true>(simd, motions, Relative::zero(simd), substep);
                found.add_energies(context, block, impulses);
            }
        }),
        Stage::Relax { is_first } => {
            vectorized!(*level, simd => for (first, batch) in (0..).step_by(BATCH).zip(blocks.chunks_mut(BATCH)) {
                let mut owed = [Relative::zero(simd); BATCH];
                if is_first {
                    for (number, block) in batch.iter_mut().enumerate() {
                        let given = if block.is_resting() { Some(block.half_kick(simd)) } else { None };
                    let stale = block.measure(simd, poses);
                    if let Some(given) = given {
                        owed[number] = block.half_kick(simd).minus(given);
                    }
                        if stale != 0 {
                            found.addresses.push(address(first + number, [stale, 0]));
                        }
                    }
                }
                for (block, &owed) in batch.iter_mut().zip(&owed) {
                    if block.is_resting() {
                        let impulses = block.solve::<_, false>(simd, motions, owed, substep);
                    found.add_energies(context, block, impulses);
                    if context.wants_depth {
                        found.depth = found.depth.max(block.depth(simd, substep.h).reduce_max());
                    }
                    }
                }
            })
        }
        Stage::Measure { all } => vectorized!(*level, simd => for block in blocks {
            if all || block.is_changed {
                block.measure_changes(simd, poses);
            }
            found.has_slack |= block.has_slack;
        }),
        Stage::Unload(share) => blocks.iter_mut().for_each(|block| block.unload(share)),
        Stage::KeepShare => {
            blocks.iter_mut().for_each(|block| block.keep_share(substep.share, substep.h))
        }
    }
}

impl IterationResult {
    #[inline(always)]
    fn add_energies<S: Vectors, F, O>(
        &mut self,
        context: &Context,
        block: &Block<F, O>,
        impulses: [f64x8<S>; 2],
    ) {
        if context.is_repeated {
            let simd = impulses[0].token();
            let mobility =
                load(simd, &block.inverse_masses[0]) + load(simd, &block.inverse_masses[1]);
            for (energy, impulse) in self.energies.iter_mut().zip(impulses) {
                *energy += (impulse * impulse * mobility).to_array().iter().sum::<f64>();
            }
        }
    }
}
