//! Eight pairs that share no moving body, laid out for vector instructions.

use fearless_simd::{f64x2, f64x8, mask64x8, prelude::*};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::resting::Side;
use super::support::Bearing;
use super::touch::{Other, Touch};
use crate::instructions::{Vectors, set_bits};

pub(super) const LANES: usize = 8;
type Lanes = [f64; LANES];

/// Each `u8` has a bit for each lane. A lane that is not `live` holds zeros.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(super) struct Block {
    pub live: u8,
    /// Two discs.
    pub round: u8,
    pub fusing: u8,
    /// The soft contacts see to it in this substep.
    pub resting: u8,
    /// It counts in the holds of its bodies, as it did rest when that was last decided.
    pub holding: u8,
    /// It has slack.
    pub loose: u8,
    /// The index of a side that moves.
    pub body: [u32; LANES],
    /// The [`Other::code`] of the other.
    pub other: [u32; LANES],
    pub inverse_masses: [Lanes; 2],
    pub reduced_mass: Lanes,
    pub grain: Lanes,
    /// Of both together.
    pub radius: Lanes,
    /// With `normal` and `curvature`, their [`Touch`].
    pub gap: Lanes,
    pub normal: [Lanes; 2],
    pub curvature: Lanes,
    /// The force between them in the last substep.
    pub load: Lanes,
    /// The half kick that it gives at the end of this flight, along the normal of the start.
    pub kick: Lanes,
    /// The overlap that they were found with and still have. They are eased out of it by position
    /// alone, and the contact takes it for their outline. Infinite until they are first measured.
    pub slack: Lanes,
    /// Those of the body and of the other that make the pair.
    parts: [[u32; LANES]; 2],
}

impl Block {
    /// A block with one new pair, in its first lane.
    pub fn of(body: usize, other: Other, sides: [&Side; 2], parts: [u32; 2]) -> Self {
        let (hull, first) = (sides[0].hull + sides[1].hull, |value: f64| {
            std::array::from_fn(|lane| if lane == 0 { value } else { 0.0 })
        });
        let mut block = Self {
            live: 1,
            loose: 1,
            round: u8::from(hull.is_disc() && other.index().is_some()),
            fusing: sides[0].fuses_with(sides[1]).into(),
            inverse_masses: sides.map(|side| first(side.inverse_mass)),
            reduced_mass: first(1.0 / (sides[0].inverse_mass + sides[1].inverse_mass)),
            grain: first(sides[0].grain.min(sides[1].grain)),
            radius: first(hull.radius),
            curvature: first(hull.curvature(DVec2::X)),
            slack: first(f64::INFINITY),
            ..Self::default()
        };
        (block.body[0], block.other[0]) = (body as u32, other.code());
        [block.parts[0][0], block.parts[1][0]] = parts;
        block
    }

    /// Overwrites a lane with one of another block.
    pub fn copy(&mut self, lane: usize, source: &Self, from: usize) {
        macro_rules! copy {
            ($($mask:ident)*; $($field:ident$([$half:literal])?)*) => {
                $(self.$mask = self.$mask & !(1 << lane) | (source.$mask >> from & 1) << lane;)*
                $(self.$field$([$half])?[lane] = source.$field$([$half])?[from];)*
            };
        }
        copy!(live round fusing resting holding loose;
            body other inverse_masses[0] inverse_masses[1] reduced_mass grain radius gap
            normal[0] normal[1] curvature load kick slack parts[0] parts[1]);
    }

    pub fn clear(&mut self, lane: usize) {
        self.copy(lane, &Self::default(), 0);
    }

    /// Gives its bodies new indices.
    pub fn renumber(&mut self, place: impl Fn(usize) -> usize) {
        for lane in lanes(self.live) {
            self.body[lane] = place(self.body[lane] as usize) as u32;
            if let Some(other) = self.bearing(lane).other.index() {
                self.other[lane] = place(other) as u32;
            }
        }
    }

    /// Whether one of its pairs has a moving body of that one.
    pub fn shares_a_body(&self, pair: Bearing) -> bool {
        let other = if pair.both_move { pair.other.code() } else { pair.body };
        let is_shared = |index: u32| (index == pair.body) | (index == other);
        (0..LANES).fold(false, |shares, lane| {
            shares
                | (is_shared(self.body[lane]) | is_shared(self.other[lane]))
                    & (self.grain[lane] > 0.0)
        })
    }

    #[inline]
    pub fn bearing(&self, lane: usize) -> Bearing {
        let (body, other) = (self.body[lane], Other::from_code(self.other[lane]));
        let parts = [self.parts[0][lane], self.parts[1][lane]];
        Bearing { body, other, both_move: self.inverse_masses[1][lane] > 0.0, parts }
    }

    /// The indices of both sides. That of a wall is beyond all bodies.
    #[inline]
    pub fn sides(&self, lane: usize) -> [usize; 2] {
        [self.body[lane] as usize, self.other[lane] as usize]
    }

    #[inline]
    pub fn touch(&self, lane: usize) -> Touch {
        let normal = DVec2::new(self.normal[0][lane], self.normal[1][lane]);
        Touch { gap: self.gap[lane], normal, curvature: self.curvature[lane] }
    }

    /// The gap, beyond the slack.
    #[inline]
    pub fn clearance(&self, lane: usize) -> f64 {
        self.gap[lane] + self.slack[lane]
    }
}

/// The lanes of a mask.
#[inline(always)]
pub(super) fn lanes(mask: u8) -> impl Iterator<Item = usize> {
    set_bits(mask.into()).map(|lane| lane % LANES)
}

/// A vector in each lane, as its x and y.
pub(super) type Planar<S> = [f64x8<S>; 2];

#[inline(always)]
pub(super) fn load<S: Vectors>(simd: S, lanes: &Lanes) -> f64x8<S> {
    f64x8::load_array_ref(simd, lanes)
}

#[inline(always)]
pub(super) fn mask<S: Vectors>(simd: S, bits: u8) -> mask64x8<S> {
    mask64x8::from_bitmask(simd, bits.into())
}

/// The vectors of some bodies in a row, such as their velocities.
///
/// A lane whose body is not among them reads the last, and must ignore that or add zero to it.
pub(super) struct Column<T> {
    pub start: usize,
    pub vectors: T,
}

impl<T: AsRef<[DVec2]>> Column<T> {
    #[inline(always)]
    fn place(&self, index: u32) -> usize {
        (index as usize).wrapping_sub(self.start).min(self.vectors.as_ref().len() - 1)
    }

    #[inline(always)]
    pub fn at(&self, index: u32) -> DVec2 {
        self.vectors.as_ref()[self.place(index)]
    }

    #[inline(always)]
    pub fn gather<S: Vectors>(&self, simd: S, indices: &[u32; LANES]) -> Planar<S> {
        macro_rules! two {
            ($lane:literal) => {
                f64x2::load_array(simd, self.at(indices[$lane]).to_array())
                    .combine(f64x2::load_array(simd, self.at(indices[$lane + 1]).to_array()))
            };
        }
        two!(0).combine(two!(2)).deinterleave(two!(4).combine(two!(6))).into()
    }

    /// That of the other side less that of the body. A side that does not move has none.
    #[inline(always)]
    pub fn relative<S: Vectors>(&self, simd: S, block: &Block) -> Planar<S> {
        let (own, other) = (self.gather(simd, &block.body), self.gather(simd, &block.other));
        let (moves, zero) =
            (load(simd, &block.inverse_masses[1]).simd_gt(0.0), f64x8::splat(simd, 0.0));
        [moves.select(other[0], zero) - own[0], moves.select(other[1], zero) - own[1]]
    }
}

impl Column<&mut [DVec2]> {
    /// Gives the other sides an impulse, and the bodies its opposite.
    #[inline(always)]
    pub fn push<S: Vectors>(&mut self, block: &Block, [x, y]: Planar<S>) {
        let [own, other] = &block.inverse_masses;
        let (own, other) = (-load(x.token(), own), load(x.token(), other));
        self.add(&block.body, [x * own, y * own]);
        self.add(&block.other, [x * other, y * other]);
    }

    #[inline(always)]
    fn add<S: Vectors>(&mut self, indices: &[u32; LANES], [x, y]: Planar<S>) {
        let (low, high) = x.interleave(y);
        let halves = [low.to_array(), high.to_array()];
        for (&index, &change) in indices.iter().zip(halves.as_flattened().as_chunks().0) {
            let place = self.place(index);
            self.vectors[place] += DVec2::from_array(change);
        }
    }
}
