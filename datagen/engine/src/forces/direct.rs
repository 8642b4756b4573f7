//! Sums every pair, in vector instructions and threads.
//!
//! Each lane holds one target and adds up the sources in order, so neither the width of a vector
//! nor the number of threads changes a bit. Even sources take their inverse root from the divider
//! and odd ones from a polynomial, which keeps both of the processor's units busy.

use fearless_simd::{Level, dispatch, prelude::*};
use flipbook_formats::scene::ForceLaw;
use glam::DVec2;
use rayon::prelude::*;

use super::{Field, Point, Sum};

/// Targets in one task.
const TASK: usize = 64;
/// Fewer pairs than this are summed faster than threads can be woken.
const FEWEST_FOR_THREADS: usize = 150_000;

pub(super) fn sum(level: Level, sum: Sum, fields: &mut [Field]) {
    let run = |(task, fields): (usize, &mut [Field])| {
        let first = task * TASK;
        match (sum.law.kind, sum.with_potential) {
            (ForceLaw::InverseSquare, _) => {
                dispatch!(level, simd => sum_task::<_, InverseSquare>(simd, sum, first, fields))
            }
            (ForceLaw::Inverse, false) => {
                dispatch!(level, simd => sum_task::<_, Inverse<false>>(simd, sum, first, fields))
            }
            (ForceLaw::Inverse, true) => {
                dispatch!(level, simd => sum_task::<_, Inverse<true>>(simd, sum, first, fields))
            }
        }
    };
    if sum.points.len().saturating_mul(sum.sources) < FEWEST_FOR_THREADS {
        fields.chunks_mut(TASK).enumerate().for_each(run);
    } else {
        fields.par_chunks_mut(TASK).enumerate().for_each(run);
    }
}

/// Fills `fields` for the targets from index `first` on.
#[inline(always)]
fn sum_task<S: Simd, K: Kernel>(simd: S, sum: Sum, first: usize, fields: &mut [Field]) {
    let (zero, softening) = (S::f64s::splat(simd, 0.0), sum.law.softening_squared);
    for (block, fields) in fields.chunks_mut(S::f64s::LEN).enumerate() {
        let start = first + block * S::f64s::LEN;
        let targets = &sum.points[start..start + fields.len()];
        let (before, rest) = sum.points[..sum.sources].split_at(start.min(sum.sources));
        let (own, after) = rest.split_at(targets.len().min(rest.len()));
        let target = |lane: usize| targets[lane.min(targets.len() - 1)].position;
        let mut lanes = Lanes::<S> {
            x: S::f64s::from_fn(simd, |lane| target(lane).x),
            y: S::f64s::from_fn(simd, |lane| target(lane).y),
            softening: zero + softening,
            sums: [zero; 3],
        };
        lanes.add_all::<K>(before);
        for (lane, source) in own.iter().enumerate() {
            let is_own =
                S::f64s::from_fn(simd, |other| if other == lane { f64::INFINITY } else { 0.0 });
            lanes.add::<K>(source, lane % 2 == 1, is_own);
        }
        lanes.add_all::<K>(after);
        let [x, y, depth] = lanes.sums;
        for (lane, field) in fields.iter_mut().enumerate() {
            *field =
                Field { pull: DVec2::new(x[lane], y[lane]), potential: K::POTENTIAL * depth[lane] };
        }
    }
}

/// A vector of targets, and their sums so far: the pull along x and y, and the potential.
struct Lanes<S: Simd> {
    x: S::f64s,
    y: S::f64s,
    softening: S::f64s,
    sums: [S::f64s; 3],
}

impl<S: Simd> Lanes<S> {
    /// `sources` starts at an even index.
    #[inline(always)]
    fn add_all<K: Kernel>(&mut self, sources: &[Point]) {
        let zero = S::f64s::splat(self.x.token(), 0.0);
        let (pairs, last) = sources.as_chunks();
        for [even, odd] in pairs {
            self.add::<K>(even, false, zero);
            self.add::<K>(odd, true, zero);
        }
        for even in last {
            self.add::<K>(even, false, zero);
        }
    }

    /// Adds a source to the lanes in which its squared distance is above `floor`.
    #[inline(always)]
    fn add<K: Kernel>(&mut self, source: &Point, is_odd: bool, floor: S::f64s) {
        let splat = |value| S::f64s::splat(floor.token(), value);
        let (dx, dy) = (splat(source.position.x) - self.x, splat(source.position.y) - self.y);
        let squared = dy.mul_add_precise(dy, dx.mul_add_precise(dx, self.softening));
        let (strength, depth) = K::at::<S>(squared, source.mass, is_odd);
        let counts = squared.simd_gt(floor);
        let [x, y, total] = self.sums;
        self.sums = [
            counts.select(strength.mul_add_precise(dx, x), x),
            counts.select(strength.mul_add_precise(dy, y), y),
            counts.select(total + depth, total),
        ];
    }
}

/// A force law.
trait Kernel {
    /// The potential for a depth of 1.
    const POTENTIAL: f64;

    /// For a mass at the softened squared distance: the pull per unit of offset, and the depth.
    fn at<S: Simd>(squared: S::f64s, mass: f64, is_odd: bool) -> (S::f64s, S::f64s);
}

struct InverseSquare;

impl Kernel for InverseSquare {
    const POTENTIAL: f64 = -1.0;

    #[inline(always)]
    fn at<S: Simd>(squared: S::f64s, mass: f64, is_odd: bool) -> (S::f64s, S::f64s) {
        let inverse = if is_odd { inverse_root::<S>(squared) } else { squared.sqrt().recip() };
        let depth = inverse * mass;
        (depth * (inverse * inverse), depth)
    }
}

/// Its potential costs a logarithm, so it is found only when it is wanted.
struct Inverse<const WITH_POTENTIAL: bool>;

impl<const WITH_POTENTIAL: bool> Kernel for Inverse<WITH_POTENTIAL> {
    const POTENTIAL: f64 = 0.5;

    #[inline(always)]
    fn at<S: Simd>(squared: S::f64s, mass: f64, _: bool) -> (S::f64s, S::f64s) {
        let splat = |value| S::f64s::splat(squared.token(), value);
        (
            splat(mass) / squared,
            if WITH_POTENTIAL { logarithm::<S>(squared) * mass } else { splat(0.0) },
        )
    }
}

/// 1/√x to the last bit or two. Halving the exponent gives a guess y within 3.5 %. With
/// e = 1 − x·y², the answer is y·(1 − e)^(−1/2), and two rounds of that series finish it.
#[inline(always)]
fn inverse_root<S: Simd>(x: S::f64s) -> S::f64s {
    let guess =
        S::f64s::from_bits(S::u64s::splat(x.token(), 0x5fe6_eb50_c7b5_37a9) - (x.to_bits() >> 1));
    refine_root::<S>(
        x,
        refine_root::<S>(x, guess, &[1.0 / 2.0, 3.0 / 8.0, 5.0 / 16.0, 35.0 / 128.0]),
        &[1.0 / 2.0, 3.0 / 8.0],
    )
}

#[inline(always)]
fn refine_root<S: Simd>(x: S::f64s, y: S::f64s, series: &[f64]) -> S::f64s {
    let error = (-x).mul_add_precise(y * y, 1.0);
    (y * error).mul_add_precise(polynomial::<S>(error, series), y)
}

/// ln x. With x = 2ᵏ·m and m within a factor √2 of 1, it is k·ln 2 + 2·artanh((m − 1)/(m + 1)).
#[inline(always)]
fn logarithm<S: Simd>(x: S::f64s) -> S::f64s {
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    const SERIES: [f64; 10] = [
        2.0,
        2.0 / 3.0,
        2.0 / 5.0,
        2.0 / 7.0,
        2.0 / 9.0,
        2.0 / 11.0,
        2.0 / 13.0,
        2.0 / 15.0,
        2.0 / 17.0,
        2.0 / 19.0,
    ];
    let (one, lowest) = (1f64.to_bits(), std::f64::consts::FRAC_1_SQRT_2.to_bits());
    let biased = (x.to_bits() + (one - lowest)) >> 52;
    let mantissa = S::f64s::from_bits(x.to_bits() - (biased << 52) + one);
    let exponent = S::f64s::from_bits(biased | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    exponent
        .mul_add_precise(std::f64::consts::LN_2, ratio * polynomial::<S>(ratio * ratio, &SERIES))
}

/// `coefficients` start with the constant one.
#[inline(always)]
fn polynomial<S: Simd>(x: S::f64s, coefficients: &[f64]) -> S::f64s {
    let mut sum = S::f64s::splat(x.token(), coefficients[coefficients.len() - 1]);
    for &coefficient in coefficients.iter().rev().skip(1) {
        sum = sum.mul_add_precise(x, coefficient);
    }
    sum
}
