//! Turns the moments of far cells into a local series, eight cells at a time.
//!
//! This is most of the work on [`series`](super::series), so it is done in `f32`, on numbers that
//! are free of units. A cell's moments of order n are kept over its mass M and its radius rⁿ. At the
//! softened distance d, the derivatives of φ are those at distance 1, over a power of d. So a term
//! of order n in the local series of a target with the radius ρ is, for the inverse square,
//!
//! Lₖ·ρⁿ⁻¹ = M/d² · (ρ/d)ⁿ⁻¹ · Σⱼ m̂ⱼ·(r/d)^|j| · ∂ᵏ⁺ʲφ(R/d)
//!
//! and the pull M/d² is taken as a share of the strongest.
#![allow(
    clippy::eq_op,
    clippy::erasing_op,
    clippy::identity_op,
    clippy::unnecessary_operation,
    reason = "`seq!` writes out each index as a literal"
)]

use fearless_simd::{f32x4, f32x8, f64x8, prelude::*};
use flipbook_formats::scene::ForceLaw;
use seq_macro::seq;

use super::Tree;
use super::order::Cell;
use super::series::{LANES, Local, MOMENTS, Moments, ORDER, TERMS, for_products, powers, term};
use crate::forces::attraction::lanes::logarithm;
use crate::forces::attraction::law::Law;
use crate::math::{Fused, Vectors};

/// The moments after the first, free of units.
pub(super) type Shape = [f32; MOMENTS - 1];

const fn order(index: usize) -> usize {
    let [a, b] = powers(index);
    a + b
}

pub(super) fn shape(moments: &Moments, radius: f64) -> Shape {
    let (mut shape, mut scaled) = (Shape::default(), [1.0 / moments[0]; ORDER]);
    for n in 1..ORDER {
        scaled[n] = scaled[n - 1] * (1.0 / radius);
    }
    // A cell with no mass is never a source, and one with no size has its mass alone.
    seq!(K in 1..21 {{
        let moment = moments[K] * scaled[const { order(K) }];
        shape[K - 1] = if moment.is_finite() { moment as f32 } else { 0.0 };
    }});
    shape
}

/// The size of the mean of z⁵ over a cell's mass, with z its offset as a complex number over the radius.
pub(super) fn skew(shape: &Shape) -> f32 {
    let [.., m50, m41, m32, m23, m14, m05] = *shape;
    let (real, imaginary) = (m50 - m32 + m14, m41 - m23 + m05);
    120.0 * (real * real + imaginary * imaginary).sqrt()
}

#[derive(Default)]
pub(super) struct Far {
    batches: Vec<Batch>,
}

/// Eight sources as the target sees them. Spare lanes repeat one, with no mass.
struct Batch {
    cells: [u32; LANES],
    /// R/d along x and y, r/d and ρ/d.
    ratios: [[f32; LANES]; 4],
    /// M/d², or M/d for the inverse law.
    pull: [f64; LANES],
    /// M/d, or M.
    depth: [f64; LANES],
}

impl Far {
    /// Adds `cells` to the local series of `target`. Gives the sum of the sizes of their pulls, and
    /// the square of what the terms of the highest order add to that at the rim.
    #[inline(always)]
    pub fn add<S: Vectors>(
        &mut self,
        simd: S,
        tree: &Tree,
        law: Law,
        cells: &[u32],
        target: &Cell,
        local: &mut Local,
    ) -> [f64; 2] {
        let [strongest, felt, potential] = self.measure_error(simd, tree, law, cells, target);
        // The derivatives of φ by q = (x² + y² + ε²)/2, on which alone it depends, at distance 1.
        let by_q = match law.kind {
            ForceLaw::InverseSquare => [0.0, 1.0, -3.0, 15.0, -105.0, 945.0, -10395.0],
            ForceLaw::Inverse => [0.0, 1.0, -2.0, 8.0, -48.0, 384.0, -3840.0],
        };
        let (mut sums, mut depth) = ([f32x8::splat(simd, 0.0); TERMS], f64x8::splat(simd, 0.0));

        for batch in &self.batches {
            let [x, y, source_size, target_size] = &batch.ratios;
            let slopes =
                derivatives(&by_q, f32x8::load_array_ref(simd, x), f32x8::load_array_ref(simd, y));
            let mut moments = shapes(simd, tree, &batch.cells);
            let mut power = [f32x8::load_array_ref(simd, source_size); ORDER];
            let mut weight =
                [singles(f64x8::load_array(simd, batch.pull) * (1.0 / strongest)); ORDER + 1];
            seq!(N in 2..6 { power[N] = power[N - 1] * power[1]; });
            seq!(N in 2..7 { weight[N] = weight[N - 1] * f32x8::load_array_ref(simd, target_size); });
            seq!(K in 1..21 { moments[K - 1] *= power[const { order(K) }]; });
            // The first moment is 1, and its potential has been taken in `f64`.
            let mut terms = slopes;
            for_products!(|k, j, sum| if let Some(moment) = moments.get(j.wrapping_sub(1)) {
                terms[k] = moment.fused(slopes[sum], terms[k]);
            });
            seq!(K in 1..28 { sums[K] = terms[K].fused(weight[const { order(K) }], sums[K]); });
            depth += f64x8::from_fn(simd, |lane| terms[0][lane].into())
                * f64x8::load_array(simd, batch.depth);
        }
        local[0] += potential + depth.reduce_sum();
        let mut units = [strongest; ORDER + 1];
        let per_length = if target.radius > 1e-45 { 1.0 / target.radius } else { 0.0 };
        seq!(N in 2..7 { units[N] = units[N - 1] * per_length; });
        let mut totals = [0.0; TERMS];
        seq!(K in 1..28 {
            totals[K] = f64::from(sums[K].reduce_sum());
            local[K] += totals[K] * units[const { order(K) }];
        });
        let highest = totals[MOMENTS..].iter().zip([1.0, 6.0, 15.0, 20.0, 15.0, 6.0, 1.0]);
        let squared: f64 = highest.map(|(total, ways)| ways * total * total).sum();
        [felt, squared * (strongest / 120.0) * (strongest / 120.0)]
    }

    /// Fills `batches`. Gives the greatest of their pulls, the sum of the sizes of the true pulls,
    /// and the potential of the cells as points.
    #[inline(always)]
    fn measure_error<S: Vectors>(
        &mut self,
        simd: S,
        tree: &Tree,
        law: Law,
        cells: &[u32],
        target: &Cell,
    ) -> [f64; 3] {
        let zero = f64x8::splat(simd, 0.0);
        let (mut strongest, mut felt, mut potential) = (zero + 1e-300, zero, zero);
        self.batches.clear();
        for used in cells.chunks(LANES) {
            let (mut cells, mut sources) = ([0; LANES], [target; LANES]);
            for lane in 0..LANES {
                cells[lane] = used[lane.min(used.len() - 1)];
                sources[lane] = &tree.cells[cells[lane] as usize];
            }
            let is_used = f64x8::from_fn(simd, |lane| lane as f64).simd_lt(used.len() as f64);
            let mass = is_used.select(f64x8::from_fn(simd, |lane| sources[lane].mass), zero);
            let x = f64x8::from_fn(simd, |lane| target.centre.x - sources[lane].centre.x);
            let y = f64x8::from_fn(simd, |lane| target.centre.y - sources[lane].centre.y);
            let squared = y.fused(y, x.fused(x, law.softening_squared));
            let inverse = squared.sqrt().recip();
            let (depth, own_potential) = match law.kind {
                ForceLaw::InverseSquare => (mass * inverse, -mass * inverse),
                ForceLaw::Inverse => (mass, mass * logarithm(squared) * 0.5),
            };
            let (pull, x, y) = (depth * inverse, singles(x * inverse), singles(y * inverse));
            let directness = x.fused(x, y * y).sqrt();
            strongest = strongest.max(pull);
            felt += pull * f64x8::from_fn(simd, |lane| directness[lane].into());
            potential += own_potential;
            let source_size = singles(f64x8::from_fn(simd, |lane| sources[lane].radius) * inverse);
            let target_size = singles(inverse * target.radius);
            let ratios =
                [x.to_array(), y.to_array(), source_size.to_array(), target_size.to_array()];
            self.batches.push(Batch {
                cells,
                ratios,
                pull: pull.to_array(),
                depth: depth.to_array(),
            });
        }
        [strongest.reduce_max(), felt.reduce_sum(), potential.reduce_sum()]
    }
}

#[inline(always)]
fn singles<S: Vectors>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}

/// The shapes of eight cells, one in each lane.
#[inline(always)]
fn shapes<S: Vectors>(simd: S, tree: &Tree, cells: &[u32; LANES]) -> [f32x8<S>; MOMENTS - 1] {
    let mut shapes = [&tree.shapes[0]; LANES];
    seq!(LANE in 0..8 { shapes[LANE] = &tree.shapes[cells[LANE] as usize]; });
    let mut moments = [f32x8::splat(simd, 0.0); MOMENTS - 1];
    seq!(GROUP in 0..5 {{
        let [a, b] = [transposed(simd, &shapes[..4], GROUP), transposed(simd, &shapes[4..], GROUP)];
        seq!(K in 0..4 { moments[4 * GROUP + K] = a[K].combine(b[K]); });
    }});
    moments
}

/// A group of four moments of four shapes, by moment.
#[inline(always)]
fn transposed<S: Vectors>(simd: S, shapes: &[&Shape], group: usize) -> [f32x4<S>; 4] {
    let mut rows = [f32x4::splat(simd, 0.0); 4];
    seq!(ROW in 0..4 { rows[ROW] = f32x4::load_array(simd, shapes[ROW].as_chunks().0[group]); });
    let ((a, b), (c, d)) = (rows[0].interleave(rows[2]), rows[1].interleave(rows[3]));
    let ((first, second), (third, fourth)) = (a.interleave(c), b.interleave(d));
    [first, second, third, fourth]
}

/// The derivatives of φ at (x, y), for every term.
///
/// Let Tⁿₖ be ∂ᵏ of its n-th derivative by q. Then Tⁿ(a+1, b) = x·Tⁿ⁺¹(a, b) + a·Tⁿ⁺¹(a−1, b), and
/// likewise along y.
#[inline(always)]
fn derivatives<S: Vectors>(by_q: &[f32; ORDER + 1], x: f32x8<S>, y: f32x8<S>) -> [f32x8<S>; TERMS] {
    let mut terms = [f32x8::splat(x.token(), by_q[ORDER]); TERMS];
    seq!(DEPTH in 1..=6 {{
        let deeper = terms;
        terms[0] = f32x8::splat(x.token(), by_q[ORDER - DEPTH]);
        seq!(K in 1..28 {{
            if const { order(K) <= DEPTH } {
                let [a, b] = const { powers(K) };
                let (along, count) = if b > 0 { (y, b) } else { (x, a) };
                let lower = |by| if b > 0 { term(a, b - by) } else { term(a - by, b) };
                terms[K] = match count {
                    1 => along * deeper[lower(1)],
                    _ => along.fused(deeper[lower(1)], deeper[lower(2)] * (count - 1) as f32),
                };
            }
        }});
    }});
    terms
}
