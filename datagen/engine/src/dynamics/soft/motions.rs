//! Takes the state of eight bodies into vector lanes, and gives changes back.

use fearless_simd::{f64x2, f64x8, mask64x8, prelude::*};
use glam::DVec2;

use crate::math::Vectors;

pub(super) const LANES: usize = 8;
pub(super) type Lanes = [f64; LANES];
pub(super) type Indices = [u32; LANES];

/// A vector in each lane.
#[derive(Clone, Copy)]
pub(super) struct Planar<S: Vectors> {
    pub x: f64x8<S>,
    pub y: f64x8<S>,
}

impl<S: Vectors> Planar<S> {
    #[inline(always)]
    pub fn load(simd: S, [x, y]: &[Lanes; 2]) -> Self {
        Self { x: load(simd, x), y: load(simd, y) }
    }

    #[inline(always)]
    pub fn store(self, [x, y]: &mut [Lanes; 2]) {
        self.x.store_array(x);
        self.y.store_array(y);
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: DVec2) -> Self {
        Self { x: f64x8::splat(simd, vector.x), y: f64x8::splat(simd, vector.y) }
    }

    #[inline(always)]
    pub fn gather(simd: S, vectors: &[DVec2], indices: &Indices) -> Self {
        macro_rules! one {
            ($lane:expr) => {
                f64x2::load_array(simd, vectors[indices[$lane] as usize].to_array())
            };
        }
        macro_rules! four {
            ($lane:literal) => {
                one!($lane)
                    .combine(one!($lane + 1))
                    .combine(one!($lane + 2).combine(one!($lane + 3)))
            };
        }
        let (x, y) = four!(0).deinterleave(four!(4));
        Self { x, y }
    }

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub fn times(self, factor: f64x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> f64x8<S> {
        self.x * other.y - self.y * other.x
    }

    /// Turns `other` by this rotor.
    #[inline(always)]
    pub fn rotate(self, other: Self) -> Self {
        Self { x: self.x * other.x - self.y * other.y, y: self.y * other.x + self.x * other.y }
    }

    /// Turns it back.
    #[inline(always)]
    pub fn unrotate(self, other: Self) -> Self {
        Self { x: self.dot(other), y: self.cross(other) }
    }

    #[inline(always)]
    pub fn select(mask: mask64x8<S>, chosen: Self, other: Self) -> Self {
        Self { x: mask.select(chosen.x, other.x), y: mask.select(chosen.y, other.y) }
    }
}

#[inline(always)]
pub(super) fn load<S: Vectors>(simd: S, lanes: &Lanes) -> f64x8<S> {
    f64x8::load_array_ref(simd, lanes)
}

#[inline(always)]
pub(super) fn mask<S: Vectors>(simd: S, bits: u8) -> mask64x8<S> {
    mask64x8::from_bitmask(simd, bits.into())
}

/// Unlike `max` and `min`, these give the same zero on every processor.
#[inline(always)]
pub(super) fn greater<S: Vectors>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub(super) fn lesser<S: Vectors>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_lt(b).select(a, b)
}

/// The velocities and the spins of the bodies from `start` on, or changes to those. Indices count from there.
pub(super) struct Motions<'a> {
    pub start: usize,
    pub velocities: &'a mut [DVec2],
    /// The spin of each body, in radians.
    pub spins: &'a mut [f64],
}

impl Motions<'_> {
    /// The motions of the bodies before `cut`, and those of the rest.
    pub fn split(&mut self, cut: usize) -> [Motions<'_>; 2] {
        let velocities = self.velocities.split_at_mut(cut - self.start);
        let spins = self.spins.split_at_mut(cut - self.start);
        [
            Motions { start: self.start, velocities: velocities.0, spins: spins.0 },
            Motions { start: cut, velocities: velocities.1, spins: spins.1 },
        ]
    }

    #[inline(always)]
    pub fn velocities<S: Vectors>(&self, simd: S, indices: &Indices) -> Planar<S> {
        Planar::gather(simd, self.velocities, indices)
    }

    #[inline(always)]
    pub fn spins<S: Vectors>(&self, simd: S, indices: &Indices) -> f64x8<S> {
        let (count, mut spins) = (self.velocities.len(), [0.0; LANES]);
        let all = &self.spins[..count];
        for lane in 0..LANES {
            spins[lane] = all[indices[lane] as usize];
        }
        f64x8::load_array(simd, spins)
    }

    /// Lanes may share a body.
    #[inline(always)]
    pub fn add_velocities<S: Vectors>(&mut self, indices: &Indices, change: Planar<S>) {
        let (low, high) = change.x.interleave(change.y);
        let halves = [low.to_array(), high.to_array()];
        for (&index, &change) in indices.iter().zip(halves.as_flattened().as_chunks().0) {
            self.velocities[index as usize] += DVec2::from_array(change);
        }
    }

    #[inline(always)]
    pub fn add_spins<S: Vectors>(&mut self, indices: &Indices, change: f64x8<S>) {
        let count = self.velocities.len();
        let all = &mut self.spins[..count];
        for (&index, change) in indices.iter().zip(change.to_array()) {
            all[index as usize] += change;
        }
    }
}
