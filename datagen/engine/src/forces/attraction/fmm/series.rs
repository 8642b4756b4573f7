//! Cartesian Taylor series of the softened potential φ, after Dehnen (2002).
//!
//! With k = (a, b), uᵏ = xᵃ·yᵇ and k! = a!·b!, a cell's *moments* are Mₖ = Σ m·(−d)ᵏ/k! over the
//! offsets d of its bodies. Near a far cell's centre, at the offset R from this one's, their
//! potential is Σ Lₖ·uᵏ/k!, with the *local* series Lₖ = Σⱼ Mⱼ·∂ᵏ⁺ʲφ(R).

use std::ops::Mul;

use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;
use seq_macro::seq;

use crate::math::{Fused, Vectors};

/// The highest derivative of the potential. The counts in `seq!` below follow from it.
pub(super) const ORDER: usize = 6;
pub(super) const TERMS: usize = term(ORDER + 1, 0);
/// Moments of the highest order would add to the potential alone.
pub(super) const MOMENTS: usize = term(ORDER, 0);

pub(super) const LANES: usize = 8;

pub(super) type Moments = [f64; MOMENTS];
pub(super) type Local = [f64; TERMS];

/// Terms go by their order, then by their power of y.
pub(super) const fn term(a: usize, b: usize) -> usize {
    (a + b) * (a + b + 1) / 2 + b
}

#[inline(always)]
pub(super) const fn powers(index: usize) -> [usize; 2] {
    let mut order = 0;
    while term(order + 1, 0) <= index {
        order += 1;
    }
    let b = index - term(order, 0);
    [order - b, b]
}

/// The terms k, j and k + j of the pair number `index`, among all with k + j within the order.
pub(super) const fn product(mut index: usize) -> [usize; 3] {
    let mut j = 0;
    loop {
        let [c, d] = powers(j);
        let partners = term(ORDER + 1 - c - d, 0);
        if index < partners {
            let [a, b] = powers(index);
            return [index, j, term(a + c, b + d)];
        }
        (index, j) = (index - partners, j + 1);
    }
}

/// Repeats a statement for each [`product`], with its three terms as constants.
macro_rules! for_products {
    (|$k:ident, $j:ident, $sum:ident| $body:expr) => {
        seq_macro::seq!(INDEX in 0..210 {{
            let [$k, $j, $sum] = const { super::series::product(INDEX) };
            $body;
        }})
    };
}
pub(super) use for_products;

/// `first`·uᵏ/k! for every term.
#[inline(always)]
fn monomials<T: Copy + Mul<Output = T> + Mul<f64, Output = T>>(first: T, u: [T; 2]) -> [T; TERMS] {
    let mut terms = [first; TERMS];
    seq!(K in 1..28 {{
        let [a, b] = const { powers(K) };
        terms[K] = match b {
            0 => terms[term(a - 1, 0)] * (u[0] * (1.0 / a as f64)),
            _ => terms[term(a, b - 1)] * (u[1] * (1.0 / b as f64)),
        };
    }});
    terms
}

/// Eight values less `origin`, and 0 from the `count`th on.
#[inline(always)]
fn offsets<S: Vectors>(simd: S, values: &[f64], origin: f64, count: usize) -> f64x8<S> {
    let is_used = f64x8::from_fn(simd, |lane| lane as f64).simd_lt(count as f64);
    is_used.select(f64x8::from_slice(simd, &values[..LANES]) - origin, f64x8::splat(simd, 0.0))
}

/// The moments about a centre of the first `count` bodies in the columns.
#[inline(always)]
pub(super) fn moments<S: Vectors>(
    simd: S,
    centre: DVec2,
    [x, y, mass]: [&[f64]; 3],
    count: usize,
) -> Moments {
    let (mut sums, mut moments) = ([f64x8::splat(simd, 0.0); MOMENTS], Moments::default());
    for start in (0..count).step_by(LANES) {
        let x = offsets(simd, &x[start..], centre.x, count - start);
        let y = offsets(simd, &y[start..], centre.y, count - start);
        let terms = monomials(offsets(simd, &mass[start..], 0.0, count - start), [-x, -y]);
        seq!(K in 0..21 { sums[K] += terms[K]; });
    }
    seq!(K in 0..21 { moments[K] = sums[K].reduce_sum(); });
    moments
}

/// Adds to `whole` the moments of a part whose centre is at `offset` from its own.
pub(super) fn add_moments(whole: &mut Moments, part: &Moments, offset: DVec2) {
    let (shift, mut halfway) = (monomials(1.0, (-offset).to_array()), *part);
    // One axis after the other takes half the products of both at once.
    for_products!(
        |k, j, sum| if let (Some(sum), [1..=ORDER, 0]) = (halfway.get_mut(sum), powers(k)) {
            *sum += part[j % MOMENTS] * shift[k];
        }
    );
    let mut sums = *whole;
    for_products!(|k, j, sum| if let (Some(sum), [0, _]) = (sums.get_mut(sum), powers(k)) {
        *sum += halfway[j % MOMENTS] * shift[k];
    });
    *whole = sums;
}

/// The same series about a point at `offset` from its centre.
pub(super) fn recentred(local: &Local, offset: DVec2) -> Local {
    let (shift, mut moved) = (monomials(1.0, offset.to_array()), *local);
    for_products!(|k, j, sum| if let [1..=ORDER, 0] = powers(j) {
        moved[k] += local[sum] * shift[j];
    });
    let halfway = moved;
    for_products!(|k, j, sum| if let [0, 1..=ORDER] = powers(j) {
        moved[k] += halfway[sum] * shift[j];
    });
    moved
}

/// Adds the pull and the potential of a local series at each body's place.
#[inline(always)]
pub(super) fn evaluate<S: Vectors>(
    simd: S,
    local: &Local,
    centre: DVec2,
    [xs, ys]: [&[f64]; 2],
    (pulls, potentials): (&mut [DVec2], &mut [f64]),
) {
    let batches = pulls.chunks_mut(LANES).zip(potentials.chunks_mut(LANES));
    for (start, (pulls, potentials)) in (0..).step_by(LANES).zip(batches) {
        let x = offsets(simd, &xs[start..], centre.x, pulls.len());
        let y = offsets(simd, &ys[start..], centre.y, pulls.len());
        let terms = monomials(f64x8::splat(simd, 1.0), [x, y]);
        let [mut slope_x, mut slope_y, mut depth] = [f64x8::splat(simd, 0.0); 3];
        seq!(K in 0..21 {{
            let [a, b] = const { powers(K) };
            slope_x = terms[K].fused(local[term(a + 1, b)], slope_x);
            slope_y = terms[K].fused(local[term(a, b + 1)], slope_y);
        }});
        seq!(K in 0..28 { depth = terms[K].fused(local[K], depth); });
        for (lane, (pull, potential)) in pulls.iter_mut().zip(potentials).enumerate() {
            *pull -= DVec2::new(slope_x[lane], slope_y[lane]);
            *potential += depth[lane];
        }
    }
}
