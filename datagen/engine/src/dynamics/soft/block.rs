//! Eight frictionless pairs of discs that share no body, laid out for vector instructions. They keep the
//! same laws as any other [pair](super::pair).

use fearless_simd::{f64x2, f64x8, mask64x8, prelude::*};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::law::{BIAS, Bounce, SOFTNESS, Substep};
use crate::math::{Vectors, set_bits};
use crate::tolerances::{PUSH_OUT, RESTING_SPEED, TOUCHING};
use crate::world::Boundary;

const LANES: usize = 8;
type Lanes = [f64; LANES];
/// A vector in each lane, as its x and y.
type Planar<S> = [f64x8<S>; 2];
pub(super) type Velocities<'a> = Column<&'a mut [DVec2]>;

/// One lane.
#[derive(Clone, Copy)]
pub(super) struct DiscPair {
    pub bodies: [u32; 2],
    pub inverse_masses: [f64; 2],
    /// Of both together.
    pub radius: f64,
    pub tolerance: f64,
    pub restitution: f64,
    pub gap: f64,
    pub normal: DVec2,
    /// The force between them in the last substep.
    pub load: f64,
}

/// A lane that is not `live` holds zeros.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C, align(64))]
pub(super) struct Block {
    bodies: [[u32; LANES]; 2],
    inverse_masses: [Lanes; 2],
    reduced_mass: Lanes,
    radius: Lanes,
    tolerance: Lanes,
    restitution: Lanes,
    gap: Lanes,
    normal: [Lanes; 2],
    load: Lanes,
    /// The half kick that it owes at the end of this substep.
    kick: Lanes,
    live: u8,
    /// The lanes that are constraints in this substep. The others only bounce.
    resting: u8,
}

impl Block {
    pub fn is_full(&self) -> bool {
        self.live == u8::MAX
    }

    pub fn push(&mut self, pair: DiscPair) {
        let lane = self.live.trailing_ones() as usize;
        self.live |= 1 << lane;
        for side in 0..2 {
            (self.bodies[side][lane], self.inverse_masses[side][lane]) =
                (pair.bodies[side], pair.inverse_masses[side]);
            self.normal[side][lane] = pair.normal[side];
        }
        self.reduced_mass[lane] = 1.0 / (pair.inverse_masses[0] + pair.inverse_masses[1]);
        (self.radius[lane], self.tolerance[lane], self.restitution[lane]) =
            (pair.radius, pair.tolerance, pair.restitution);
        (self.gap[lane], self.load[lane]) = (pair.gap, pair.load);
    }

    pub fn pairs(&self) -> impl Iterator<Item = DiscPair> {
        set_bits(self.live.into()).map(|lane| DiscPair {
            bodies: [0, 1].map(|side| self.bodies[side][lane]),
            inverse_masses: [0, 1].map(|side| self.inverse_masses[side][lane]),
            radius: self.radius[lane],
            tolerance: self.tolerance[lane],
            restitution: self.restitution[lane],
            gap: self.gap[lane],
            normal: DVec2::new(self.normal[0][lane], self.normal[1][lane]),
            load: self.load[lane],
        })
    }

    pub fn shares_a_body(&self, [a, b]: [u32; 2]) -> bool {
        let is_shared = |index: u32| (index == a) | (index == b);
        let lanes = (0..LANES).fold(0, |bits, lane| {
            bits | u8::from(is_shared(self.bodies[0][lane]) | is_shared(self.bodies[1][lane]))
                << lane
        });
        lanes & self.live != 0
    }

    /// The deepest overlap of a loaded pair, in length tolerances.
    pub fn depth(&self) -> f64 {
        let depth = |lane: usize| {
            if self.load[lane] > 0.0 { -self.gap[lane] / self.tolerance[lane] } else { 0.0 }
        };
        (0..LANES).map(depth).fold(0.0, f64::max)
    }

    /// Bounces the pairs that hit each other now, and decides which are constraints. It reports each bounce
    /// with the offset of its place from the first body, for each unit of that body's radius.
    #[inline(always)]
    pub fn strike<S: Vectors>(
        &mut self,
        simd: S,
        velocities: &mut Velocities,
        Substep { h, share, horizon, hops, .. }: Substep,
        bounces: &mut Vec<Bounce>,
    ) {
        let ([x, y], [vx, vy]) = (self.normal(simd), velocities.relative(simd, self));
        let (approach, gap, tolerance) =
            (-(vx * x + vy * y), load(simd, &self.gap), load(simd, &self.tolerance));
        let (restitution, zero) = (load(simd, &self.restitution), f64x8::splat(simd, 0.0));
        let (is_elastic, is_loaded) =
            (restitution.simd_ge(1.0), load(simd, &self.load).simd_gt(0.0));
        let loaded_speed = tolerance * (RESTING_SPEED * share / h);
        let hop = is_elastic.select(tolerance * hops[1], tolerance * hops[0]);
        let is_slow =
            (approach * approach).simd_le(is_loaded.select(loaded_speed * loaded_speed, hop));
        let closes = gap.simd_lt(approach * is_elastic.select(zero + horizon, zero + h));
        let hits = closes & approach.simd_gt(0.0) & !is_slow;
        let touches = is_slow & gap.simd_le(tolerance * TOUCHING);
        let is_near = gap.simd_lt(approach.abs() * (2.0 * h) + tolerance * (4.0 * PUSH_OUT));
        self.resting =
            (is_loaded | touches | (!is_elastic & is_near)).to_bitmask() as u8 & self.live;
        if hits.any_true() {
            let impulse = load(simd, &self.reduced_mass) * approach * (restitution + 1.0);
            // A plastic impact is left to the constraint, which stops it at the very surface.
            let given = (hits & restitution.simd_gt(0.0)).select(impulse, zero);
            velocities.push(self, [x * given, y * given]);
            let impulses = impulse.to_array();
            bounces.extend(set_bits(hits.to_bitmask() as u32).map(|lane| Bounce {
                body: self.bodies[0][lane],
                other: Some(self.bodies[1][lane]),
                place: DVec2::new(self.normal[0][lane], self.normal[1][lane]),
                impulse: impulses[lane],
                is_elastic: self.restitution[lane] == 1.0,
            }));
        }
    }

    /// Adds what the loads give in half a substep.
    #[inline(always)]
    pub fn warm_start<S: Vectors>(&mut self, simd: S, half_kicks: &mut Velocities, h: f64) {
        let (kick, [x, y]) = (load(simd, &self.load) * (h / 2.0), self.normal(simd));
        kick.store_array(&mut self.kick);
        if self.resting != 0 {
            half_kicks.push(self, [x * kick, y * kick]);
        }
    }

    /// Corrects the loads before the drift, and the velocities with them. Overlaps push out.
    #[inline(always)]
    pub fn solve<S: Vectors>(
        &mut self,
        simd: S,
        velocities: &mut Velocities,
        Substep { h, push: share, .. }: Substep,
    ) {
        if self.resting == 0 {
            return;
        }
        let ([x, y], [vx, vy]) = (self.normal(simd), velocities.relative(simd, self));
        let (gap, tolerance) = (load(simd, &self.gap), load(simd, &self.tolerance));
        // A straight flight leaves a curved surface.
        let sliding = vx * y - vy * x;
        let radius = load(simd, &self.radius);
        let lift =
            sliding * sliding * (h / 2.0) / mask(simd, self.live).select(radius, radius + 1.0);
        let (push, most) = (gap * -BIAS, tolerance * PUSH_OUT);
        let (overlaps, one) = (gap.simd_lt(tolerance * -TOUCHING), f64x8::splat(simd, 1.0));
        let wanted =
            overlaps.select(push.simd_lt(most).select(push, most) * share, -above_zero(gap));
        let change = self.settle(
            wanted * (1.0 / h) - (vx * x + vy * y) - lift,
            overlaps.select(one * SOFTNESS, one),
            h,
        );
        velocities.push(self, [x * change, y * change]);
    }

    /// Measures the pairs after the drift. Gives the impulse that each is owed: its second half kick was
    /// given along the old normal and belongs along the new one, or sliding would gain energy.
    #[inline(always)]
    pub fn measure<S: Vectors>(
        &mut self,
        simd: S,
        positions: &[DVec2],
        boundary: &Boundary,
    ) -> Planar<S> {
        let (before, positions) = (self.normal(simd), Column { start: 0, vectors: positions });
        let [mut x, mut y] = positions.relative(simd, self);
        if boundary.wraps() {
            let size = boundary.bounds.size();
            x -= (x / size.x).round_ties_even() * size.x;
            y -= (y / size.y).round_ties_even() * size.y;
        }
        let (distance, zero) = ((x * x + y * y).sqrt(), f64x8::splat(simd, 0.0));
        let (inverse, is_apart) = (distance.recip(), distance.simd_gt(0.0));
        let (x, y, kick) = (
            is_apart.select(x * inverse, zero + 1.0),
            is_apart.select(y * inverse, zero),
            load(simd, &self.kick),
        );
        (distance - load(simd, &self.radius)).store_array(&mut self.gap);
        x.store_array(&mut self.normal[0]);
        y.store_array(&mut self.normal[1]);
        [(x - before[0]) * kick, (y - before[1]) * kick]
    }

    /// Like [`solve`](Self::solve) after the drift. All is rigid, which takes out the speed that the pushing
    /// put in.
    #[inline(always)]
    pub fn relax<S: Vectors>(
        &mut self,
        velocities: &mut Velocities,
        owed: Planar<S>,
        Substep { h, share, .. }: Substep,
    ) {
        if self.resting == 0 {
            return;
        }
        let simd = owed[0].token();
        let ([x, y], [vx, vy]) = (self.normal(simd), velocities.relative(simd, self));
        let mobility = load(simd, &self.inverse_masses[0]) + load(simd, &self.inverse_masses[1]);
        let allowed =
            (owed[0] * x + owed[1] * y) * mobility + above_zero(load(simd, &self.gap)) * (1.0 / h);
        let change = self.settle(-(vx * x + vy * y) - allowed, f64x8::splat(simd, 1.0), h);
        velocities.push(self, [owed[0] + x * change, owed[1] + y * change]);
        if share < 1.0 {
            (load(simd, &self.load) * share + load(simd, &self.kick) * (2.0 * (1.0 - share) / h))
                .store_array(&mut self.load);
        }
    }

    /// Sets the loads that take out an `excess` of approach and never pull. Gives the change in impulse.
    #[inline(always)]
    fn settle<S: Vectors>(&mut self, excess: f64x8<S>, softness: f64x8<S>, h: f64) -> f64x8<S> {
        let simd = excess.token();
        let before = load(simd, &self.load) * h;
        let after = above_zero((before + load(simd, &self.reduced_mass) * excess) * softness);
        let after = mask(simd, self.resting).select(after, before);
        (after * (1.0 / h)).store_array(&mut self.load);
        after - before
    }

    #[inline(always)]
    fn normal<S: Vectors>(&self, simd: S) -> Planar<S> {
        [load(simd, &self.normal[0]), load(simd, &self.normal[1])]
    }
}

/// Unlike `max`, it gives the same zero on every processor.
#[inline(always)]
fn above_zero<S: Vectors>(value: f64x8<S>) -> f64x8<S> {
    value.simd_gt(0.0).select(value, f64x8::splat(value.token(), 0.0))
}

#[inline(always)]
fn load<S: Vectors>(simd: S, lanes: &Lanes) -> f64x8<S> {
    f64x8::load_array_ref(simd, lanes)
}

#[inline(always)]
fn mask<S: Vectors>(simd: S, bits: u8) -> mask64x8<S> {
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
    fn gather<S: Vectors>(&self, simd: S, indices: &[u32; LANES]) -> Planar<S> {
        macro_rules! one {
            ($lane:expr) => {
                f64x2::load_array(
                    simd,
                    self.vectors.as_ref()[self.place(indices[$lane])].to_array(),
                )
            };
        }
        macro_rules! four {
            ($lane:literal) => {
                one!($lane)
                    .combine(one!($lane + 1))
                    .combine(one!($lane + 2).combine(one!($lane + 3)))
            };
        }
        four!(0).deinterleave(four!(4)).into()
    }

    /// That of the second body less that of the first.
    #[inline(always)]
    fn relative<S: Vectors>(&self, simd: S, block: &Block) -> Planar<S> {
        let (own, other) =
            (self.gather(simd, &block.bodies[0]), self.gather(simd, &block.bodies[1]));
        [other[0] - own[0], other[1] - own[1]]
    }
}

impl Velocities<'_> {
    /// Gives the second bodies an impulse, and the first its opposite.
    #[inline(always)]
    fn push<S: Vectors>(&mut self, block: &Block, [x, y]: Planar<S>) {
        let [own, other] = &block.inverse_masses;
        let (own, other) = (-load(x.token(), own), load(x.token(), other));
        self.add(&block.bodies[0], [x * own, y * own]);
        self.add(&block.bodies[1], [x * other, y * other]);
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
