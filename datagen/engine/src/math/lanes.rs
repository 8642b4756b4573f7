//! The choice of vector instructions.

use fearless_simd::{Fallback, Level, f32x8, f32x16, f64x8, prelude::*};

/// The widest vector instructions that may be used. The results are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// None.
    Scalar,
    /// AVX2 at most.
    Avx2,
    /// The best that the processor has.
    #[default]
    Best,
}

impl InstructionSet {
    pub(crate) fn level(self) -> Level {
        let best = Level::new();
        match self {
            Self::Scalar => Level::fallback(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
            _ => best,
        }
    }
}

/// Runs an expression in the vector instructions of a [`Level`], whose token it names.
///
/// Unlike `fearless_simd::dispatch!` it has no variants for x86 before AVX2, which lacks [`Fused`].
macro_rules! vectorized {
    ($level:expr, $simd:pat => $work:expr) => {
        match $level {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx512(token) => vectorized!(@ token, $simd => $work),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            fearless_simd::Level::Avx2(token) => vectorized!(@ token, $simd => $work),
            #[cfg(target_arch = "aarch64")]
            fearless_simd::Level::Neon(token) => vectorized!(@ token, $simd => $work),
            _ => vectorized!(@ fearless_simd::Fallback::new(), $simd => $work),
        }
    };
    (@ $token:expr, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $work)
    }};
}
pub(crate) use vectorized;

/// A token that [`vectorized`] hands out.
pub(crate) trait Vectors: Simd {
    const CAN_FUSE: bool = true;
    /// A vector of as many `f32` as suit the registers, for work in which no lane knows of another.
    type Singles: Fused<Self, Element = f32>;
}

#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Vectors for fearless_simd::Avx512 {
    type Singles = f32x16<Self>;
}
#[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
impl Vectors for fearless_simd::Avx2 {
    type Singles = f32x8<Self>;
}
#[cfg(target_arch = "aarch64")]
impl Vectors for fearless_simd::Neon {
    type Singles = f32x8<Self>;
}
impl Vectors for Fallback {
    const CAN_FUSE: bool = false;
    type Singles = f32x8<Self>;
}

/// A product and a sum with one rounding.
///
/// It has the bits of `mul_add_precise`, whose inlined emulation takes minutes to compile.
pub(crate) trait Fused<S: Simd>: SimdFloat<S> {
    fn fused(self, factor: impl SimdInto<Self, S>, term: impl SimdInto<Self, S>) -> Self;
}

macro_rules! fused {
    ($vector:ident, $lanes:ty, $scalar:path) => {
        impl<S: Vectors> Fused<S> for $vector<S> {
            #[inline(always)]
            fn fused(self, factor: impl SimdInto<Self, S>, term: impl SimdInto<Self, S>) -> Self {
                #[inline(never)]
                fn lane_by_lane([a, b, c]: [$lanes; 3]) -> $lanes {
                    std::array::from_fn(|lane| $scalar(a[lane], b[lane], c[lane]))
                }
                let simd = self.token();
                let (factor, term): (Self, Self) = (factor.simd_into(simd), term.simd_into(simd));
                if S::CAN_FUSE {
                    self.mul_add_precise(factor, term)
                } else {
                    let operands = [self.to_array(), factor.to_array(), term.to_array()];
                    Self::load_array(simd, lane_by_lane(operands))
                }
            }
        }
    };
}
fused!(f64x8, [f64; 8], libm::fma);
fused!(f32x8, [f32; 8], libm::fmaf);
fused!(f32x16, [f32; 16], libm::fmaf);

/// The lanes of a mask that are set, from the lowest up.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
