//! Functions that the processor lacks, in vector instructions that round alike on every one.

use fearless_simd::{f64x8, prelude::*, u64x8};

use crate::math::{Fused, Vectors};

/// 1/√x to 4e-7. Halving the exponent gives a guess y within 3.5 %. With e = 1 − x·y², the answer
/// is y·(1 − e)^(−1/2), as a series.
#[inline(always)]
pub(super) fn near_inverse_root<S: Vectors>(x: f64x8<S>) -> f64x8<S> {
    let guess =
        f64x8::from_bits(u64x8::splat(x.token(), 0x5fe6_eb50_c7b5_37a9) - (x.to_bits() >> 1));
    let error = (-x).fused(guess * guess, 1.0);
    (guess * error)
        .fused(polynomial(error, [1.0 / 2.0, 3.0 / 8.0, 5.0 / 16.0, 35.0 / 128.0]), guess)
}

/// x^(−3/2) to the last bit or two, from its [`near_inverse_root`] y: y³·(1 − e)^(−3/2).
#[inline(always)]
pub(super) fn inverse_cube<S: Vectors>(x: f64x8<S>, root: f64x8<S>) -> f64x8<S> {
    let square = root * root;
    let (error, cube) = ((-x).fused(square, 1.0), square * root);
    (cube * error).fused(polynomial(error, [3.0 / 2.0, 15.0 / 8.0]), cube)
}

/// `factor`·x^(−3/2), to 1.2e-4. This guess y leaves t = x·y² between 3/4 and 27/32, where the
/// parabola is the one closest to t^(−3/2).
#[inline(always)]
pub(super) fn rough_inverse_cube<S: Vectors>(x: S::Singles, factor: f32) -> S::Singles {
    let guess = S::Singles::from_bits(!(x.to_bits() >> 1) + (0x5f20_0000 + 1));
    let square = guess * guess;
    guess * factor * square * polynomial(x * square, [6.165_258, -9.289_167, 4.161_86])
}

/// ln x. With x = 2ᵏ·m and m within a factor √2 of 1, it is k·ln 2 + 2·artanh((m − 1)/(m + 1)).
#[inline(always)]
pub(super) fn logarithm<S: Vectors>(x: f64x8<S>) -> f64x8<S> {
    const TWO_TO_52: f64 = (1u64 << 52) as f64;
    let series = [1.0, 3.0, 5.0, 7.0, 9.0, 11.0, 13.0, 15.0, 17.0, 19.0].map(|odd| 2.0 / odd);
    let (one, lowest) = (1f64.to_bits(), std::f64::consts::FRAC_1_SQRT_2.to_bits());
    let biased = (x.to_bits() + (one - lowest)) >> 52;
    let mantissa = f64x8::from_bits(x.to_bits() - (biased << 52) + one);
    let exponent = f64x8::from_bits(biased | TWO_TO_52.to_bits()) - (TWO_TO_52 + 1023.0);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    exponent.fused(std::f64::consts::LN_2, ratio * polynomial(ratio * ratio, series))
}

/// The natural logarithm, to 1e-7.
#[inline(always)]
pub(super) fn rough_logarithm<S: Vectors>(x: S::Singles) -> S::Singles {
    const TWO_TO_23: f32 = (1u32 << 23) as f32;
    let (one, lowest) = (1f32.to_bits(), std::f32::consts::FRAC_1_SQRT_2.to_bits());
    let biased = (x.to_bits() + (one - lowest)) >> 23;
    let mantissa = S::Singles::from_bits(x.to_bits() - (biased << 23) + one);
    let exponent = S::Singles::from_bits(biased | TWO_TO_23.to_bits()) - (TWO_TO_23 + 127.0);
    let ratio = (mantissa - 1.0) / (mantissa + 1.0);
    let series = polynomial(ratio * ratio, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0]);
    exponent.fused(std::f32::consts::LN_2, ratio * series)
}

/// `coefficients` start with the constant one.
#[inline(always)]
fn polynomial<S: Vectors, V: Fused<S>, const N: usize>(x: V, coefficients: [V::Element; N]) -> V {
    let mut sum = V::splat(x.token(), coefficients[N - 1]);
    for index in (0..N - 1).rev() {
        sum = sum.fused(x, V::splat(x.token(), coefficients[index]));
    }
    sum
}
