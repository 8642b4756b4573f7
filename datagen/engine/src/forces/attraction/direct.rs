//! Sums every pair once, for both of its bodies, in vector instructions and threads.
//!
//! Bodies lie in blocks of eight, whatever the processor's width. The table of pairs is halved
//! again and again into tiles, of which those that share no body run side by side. So each body
//! adds up its pulls in one fixed order.

use fearless_simd::{f64x8, prelude::*};
use flipbook_formats::scene::ForceLaw;
use glam::DVec2;

use super::lanes::{inverse_cube, logarithm, near_inverse_root};
use super::{Field, Sum};
use crate::math::{Fused, Vectors, join_if, vectorized};

const LANES: usize = 8;
/// Blocks along the side of a tile, which fits the first cache.
const TILE: usize = 48;
/// Fewer pairs of blocks than this are summed faster than a thread takes them over.
const FEWEST_FOR_THREADS: usize = 2000;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Block {
    position: [[f64; LANES]; 2],
    mass: [f64; LANES],
    pull: [[f64; LANES]; 2],
}

#[derive(Default)]
pub(super) struct Direct {
    /// The sources, and from a fresh block on the bodies that only feel them.
    blocks: Vec<Block>,
}

impl Direct {
    pub fn sum(&mut self, sum: Sum, field: &mut Field) {
        self.blocks.clear();
        field.places.resize(sum.positions.len(), 0);
        self.pack(sum, true, &mut field.places);
        let source_blocks = self.blocks.len();
        self.pack(sum, false, &mut field.places);
        let (sources, others) = self.blocks.split_at_mut(source_blocks);
        field.energy = among(sum, sources) + one_way(sum, sources, others);
        field.pulls.clear();
        for Block { pull: [x, y], .. } in &self.blocks {
            field.pulls.extend(x.iter().zip(y).map(|(&x, &y)| DVec2::new(x, y)));
        }
    }

    /// Adds blocks of the sources or of the others. Spare lanes repeat a place, with no mass.
    fn pack(&mut self, sum: Sum, are_sources: bool, places: &mut [u32]) {
        let bodies = (0..places.len()).filter(|&index| sum.is_source[index] == are_sources);
        for (place, index) in (LANES * self.blocks.len()..).zip(bodies) {
            let (DVec2 { x, y }, lane) = (sum.positions[index], place % LANES);
            if lane == 0 {
                self.blocks.push(Block { position: [[x; LANES], [y; LANES]], ..Block::default() });
            }
            let Block { position, mass, .. } = &mut self.blocks[place / LANES];
            (position[0][lane], position[1][lane], mass[lane]) = (x, y, sum.masses[index]);
            places[index] = place as u32;
        }
    }
}

/// All pairs within `blocks`. This and the others give the energy of their pairs.
fn among(sum: Sum, blocks: &mut [Block]) -> f64 {
    if blocks.len() <= TILE {
        return tile(sum, None, blocks);
    }
    let (first, second) = halves(blocks);
    let is_large = first.len() * second.len() > FEWEST_FOR_THREADS;
    let (a, b) = join_if(is_large, || among(sum, first), || among(sum, second));
    a + b + between(sum, first, second)
}

/// All pairs with one body on each side. The sides are about equally long.
fn between(sum: Sum, rows: &mut [Block], columns: &mut [Block]) -> f64 {
    if columns.len() <= TILE {
        return tile(sum, Some(rows), columns);
    }
    let ((top, bottom), (left, right)) = (halves(rows), halves(columns));
    let (a, b) = rayon::join(|| between(sum, top, left), || between(sum, bottom, right));
    let (c, d) = rayon::join(|| between(sum, top, right), || between(sum, bottom, left));
    a + b + c + d
}

/// The pulls of `sources` on `others`. What those would pull back falls on a copy.
fn one_way(sum: Sum, sources: &[Block], others: &mut [Block]) -> f64 {
    match others.len() {
        0 => 0.0,
        1..=TILE => tile(sum, Some(&mut sources.to_vec()), others),
        count => {
            let (is_large, (left, right)) =
                (count * sources.len() > FEWEST_FOR_THREADS, halves(others));
            let (a, b) =
                join_if(is_large, || one_way(sum, sources, left), || one_way(sum, sources, right));
            a + b
        }
    }
}

fn halves(blocks: &mut [Block]) -> (&mut [Block], &mut [Block]) {
    blocks.split_at_mut(blocks.len() / 2)
}

/// Without `rows`, it takes the pairs within `columns`.
fn tile(sum: Sum, rows: Option<&mut [Block]>, columns: &mut [Block]) -> f64 {
    let softening = sum.law.softening_squared;
    match (sum.law.kind, sum.with_potential) {
        (ForceLaw::InverseSquare, _) if softening > 1e-150 => {
            vectorized!(sum.level, simd => sum_tile::<_, InverseSquare<true>>(simd, softening, rows, columns))
        }
        (ForceLaw::InverseSquare, _) => {
            vectorized!(sum.level, simd => sum_tile::<_, InverseSquare<false>>(simd, softening, rows, columns))
        }
        (ForceLaw::Inverse, false) => {
            vectorized!(sum.level, simd => sum_tile::<_, Inverse<false>>(simd, softening, rows, columns))
        }
        (ForceLaw::Inverse, true) => {
            vectorized!(sum.level, simd => sum_tile::<_, Inverse<true>>(simd, softening, rows, columns))
        }
    }
}

#[inline(always)]
fn sum_tile<S: Vectors, K: Kernel>(
    simd: S,
    softening: f64,
    mut rows: Option<&mut [Block]>,
    columns: &mut [Block],
) -> f64 {
    let (zero, mut energy) = (f64x8::splat(simd, 0.0), 0.0);
    let mut stages = [[[zero; 2]; 2]; TILE];
    let floor = if K::IS_SOFTENED { None } else { Some(zero) };
    let lanes = f64x8::from_fn(simd, |lane| lane as f64);
    for index in 0..rows.as_ref().map_or(columns.len(), |rows| rows.len()) {
        let is_diagonal = rows.is_none();
        let (own, others) = match &mut rows {
            Some(rows) => (&mut rows[index], &mut *columns),
            None => {
                let (before, after) = columns.split_at_mut(index + 1);
                (&mut before[index], after)
            }
        };
        for lane in (0..LANES).step_by(2) {
            if own.mass[lane] == 0.0 {
                break;
            }
            let mut pair =
                [Row::new(simd, own, lane, softening), Row::new(simd, own, lane + 1, softening)];
            if is_diagonal {
                let never = zero + f64::INFINITY;
                let (even, odd) = (lanes.simd_gt(lane as f64), lanes.simd_gt(lane as f64 + 1.0));
                let [a, b] = [pair[0].begin::<K, false>(own), pair[1].begin::<K, true>(own)];
                pair[0].meet::<K>(
                    own,
                    [a[0], K::finish::<S, false>(a)],
                    Some(even.select(zero, never)),
                );
                pair[1].meet::<K>(
                    own,
                    [b[0], K::finish::<S, true>(b)],
                    Some(odd.select(zero, never)),
                );
            }
            // In one loop, the processor would be full of work that waits for the root.
            for (block, stage) in others.iter().zip(&mut stages) {
                *stage = [pair[0].begin::<K, false>(block), pair[1].begin::<K, true>(block)];
            }
            for [a, b] in &mut stages[..others.len()] {
                (a[1], b[1]) = (K::finish::<S, false>(*a), K::finish::<S, true>(*b));
            }
            // Both rows at once would not fit the registers of AVX2.
            for (block, [stage, _]) in others.iter_mut().zip(&stages) {
                pair[0].meet::<K>(block, *stage, floor);
            }
            for (block, [_, stage]) in others.iter_mut().zip(&stages) {
                pair[1].meet::<K>(block, *stage, floor);
            }
            for (lane, Row { sums: [x, y, depth], .. }) in (lane..).zip(pair) {
                own.pull[0][lane] += x.reduce_sum();
                own.pull[1][lane] += y.reduce_sum();
                energy += own.mass[lane] * depth.reduce_sum();
            }
        }
    }
    K::POTENTIAL * energy
}

/// One body in every lane, and its sums so far: the pull along x and y, and the depth.
struct Row<S: Vectors> {
    position: [f64x8<S>; 2],
    mass: f64x8<S>,
    softening: f64x8<S>,
    sums: [f64x8<S>; 3],
}

impl<S: Vectors> Row<S> {
    #[inline(always)]
    fn new(simd: S, Block { position: [x, y], mass, .. }: &Block, lane: usize, soft: f64) -> Self {
        Self {
            position: [f64x8::splat(simd, x[lane]), f64x8::splat(simd, y[lane])],
            mass: f64x8::splat(simd, mass[lane]),
            softening: f64x8::splat(simd, soft),
            sums: [f64x8::splat(simd, 0.0); 3],
        }
    }

    #[inline(always)]
    fn offsets(&self, Block { position: [x, y], .. }: &Block) -> [f64x8<S>; 2] {
        let (simd, [own_x, own_y]) = (self.mass.token(), self.position);
        [f64x8::load_array(simd, *x) - own_x, f64x8::load_array(simd, *y) - own_y]
    }

    /// The softened squared distances to a block, and the first half of the law for them.
    #[inline(always)]
    fn begin<K: Kernel, const IS_ODD: bool>(&self, block: &Block) -> [f64x8<S>; 2] {
        let [dx, dy] = self.offsets(block);
        let squared = dy.fused(dy, dx.fused(dx, self.softening));
        [squared, K::begin::<S, IS_ODD>(squared)]
    }

    /// Takes its pairs with those of a block whose softened squared distance is above any `floor`.
    #[inline(always)]
    fn meet<K: Kernel>(
        &mut self,
        block: &mut Block,
        [squared, strength]: [f64x8<S>; 2],
        floor: Option<f64x8<S>>,
    ) {
        let (simd, [x, y, depth], [dx, dy]) = (squared.token(), self.sums, self.offsets(block));
        let (zero, mass) = (f64x8::splat(simd, 0.0), f64x8::load_array(simd, block.mass));
        let counts = squared.simd_gt(floor.unwrap_or(zero));
        let strength = if floor.is_some() { counts.select(strength, zero) } else { strength };
        let (towards, back) = (strength * mass, -(strength * self.mass));
        let depth = match K::DEPTH {
            Depth::Inverse => towards.fused(squared, depth),
            Depth::Logarithm => counts.select(logarithm(squared), zero).fused(mass, depth),
            Depth::Unwanted => depth,
        };
        self.sums = [towards.fused(dx, x), towards.fused(dy, y), depth];
        let [x, y] = &mut block.pull;
        back.fused(dx, f64x8::load_array(simd, *x)).store_array(x);
        back.fused(dy, f64x8::load_array(simd, *y)).store_array(y);
    }
}

/// What is summed for the potential: 1/r or ln r².
enum Depth {
    Inverse,
    Logarithm,
    Unwanted,
}

/// A force law, in two halves that lead from the softened squared distance to the pull per unit of
/// offset.
trait Kernel {
    const DEPTH: Depth;
    /// Whether it is finite at any distance.
    const IS_SOFTENED: bool = false;
    /// The potential for a depth of 1.
    const POTENTIAL: f64;

    fn begin<S: Vectors, const IS_ODD: bool>(squared: f64x8<S>) -> f64x8<S>;
    fn finish<S: Vectors, const IS_ODD: bool>(begun: [f64x8<S>; 2]) -> f64x8<S>;
}

/// Even rows go through the divider and odd ones through polynomials, which keeps both of the
/// processor's units busy.
struct InverseSquare<const IS_SOFTENED: bool>;

impl<const IS_SOFTENED: bool> Kernel for InverseSquare<IS_SOFTENED> {
    const IS_SOFTENED: bool = IS_SOFTENED;
    const DEPTH: Depth = Depth::Inverse;
    const POTENTIAL: f64 = -1.0;

    #[inline(always)]
    fn begin<S: Vectors, const IS_ODD: bool>(squared: f64x8<S>) -> f64x8<S> {
        if IS_ODD { near_inverse_root(squared) } else { squared.sqrt() }
    }

    #[inline(always)]
    fn finish<S: Vectors, const IS_ODD: bool>([squared, root]: [f64x8<S>; 2]) -> f64x8<S> {
        if IS_ODD { inverse_cube(squared, root) } else { (squared * root).recip() }
    }
}

/// Its potential costs a logarithm, so it is found only when it is wanted.
struct Inverse<const WITH_POTENTIAL: bool>;

impl<const WITH_POTENTIAL: bool> Kernel for Inverse<WITH_POTENTIAL> {
    const DEPTH: Depth = if WITH_POTENTIAL { Depth::Logarithm } else { Depth::Unwanted };
    const POTENTIAL: f64 = 0.5;

    #[inline(always)]
    fn begin<S: Vectors, const IS_ODD: bool>(squared: f64x8<S>) -> f64x8<S> {
        squared.recip()
    }

    #[inline(always)]
    fn finish<S: Vectors, const IS_ODD: bool>([_, inverse]: [f64x8<S>; 2]) -> f64x8<S> {
        inverse
    }
}
