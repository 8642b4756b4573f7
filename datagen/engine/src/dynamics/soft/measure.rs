//! Finds the gaps, the normals and the levers of a block from where its bodies are.

use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;

use super::block::{Block, FAR, Friction, Optional, Outlines};
use super::motions::{Planar, greater, lesser, load, mask};
use crate::math::Vectors;
use crate::tolerances::{OVERLAPS, SLACK, TOUCHING};
use crate::world::Boundary;

/// The poses of the bodies from the first of a region on.
#[derive(Clone, Copy)]
pub(super) struct Poses<'a> {
    pub positions: &'a [DVec2],
    pub rotors: &'a [DVec2],
    pub boundary: &'a Boundary,
}

impl Poses<'_> {
    pub fn from(self, start: usize) -> Self {
        Self { positions: &self.positions[start..], rotors: &self.rotors[start..], ..self }
    }
}

impl<F: Optional<Friction>, O: Optional<Outlines>> Block<F, O> {
    /// Gives the lanes whose points are to be found anew.
    #[inline(always)]
    pub fn measure<S: Vectors>(&mut self, simd: S, poses: &Poses) -> u8 {
        let stale = match O::EXISTS {
            true => self.measure_outlines(simd, poses),
            false => self.measure_discs(simd, poses),
        };
        if !self.is_idle() {
            self.weigh(simd);
        }
        if self.has_slack {
            let slack = lesser(load(simd, &self.slack), -self.least_gap(simd));
            let remains = slack.simd_gt(load(simd, &self.tolerance) * TOUCHING);
            remains.select(slack, f64x8::splat(simd, 0.0)).store_array(&mut self.slack);
            self.has_slack = remains.any_true();
        }
        stale
    }

    /// Measures contacts that are new, or whose bodies were moved by position alone. An overlap that this has
    /// made is slack, beyond the sag of a load.
    #[inline(always)]
    pub fn measure_changes<S: Vectors>(&mut self, simd: S, poses: &Poses) {
        let before = self.least_gap(simd);
        self.measure(simd, poses);
        let (gap, slack, tolerance) =
            (self.least_gap(simd), load(simd, &self.slack), load(simd, &self.tolerance));
        let (zero, is_loaded) = (f64x8::splat(simd, 0.0), self.whole_load(simd).simd_gt(0.0));
        let excess = -gap - slack - tolerance * is_loaded.select(zero + OVERLAPS[2], zero + SLACK);
        let grown =
            slack + lesser(is_loaded.select(excess, -gap - slack), greater(before - gap, zero));
        let slack = (excess.simd_gt(0.0) & mask(simd, self.live)).select(grown, slack);
        slack.store_array(&mut self.slack);
        (self.has_slack, self.is_changed) = (slack.simd_gt(0.0).any_true(), false);
    }

    #[inline(always)]
    pub fn least_gap<S: Vectors>(&self, simd: S) -> f64x8<S> {
        let first = load(simd, &self.gap);
        if O::EXISTS { lesser(first, load(simd, self.gaps(1))) } else { first }
    }

    #[inline(always)]
    pub fn whole_load<S: Vectors>(&self, simd: S) -> f64x8<S> {
        let first = load(simd, &self.first.load);
        if O::EXISTS { first + load(simd, &self.row(1).load) } else { first }
    }

    #[inline(always)]
    fn measure_discs<S: Vectors>(
        &mut self,
        simd: S,
        Poses { positions, boundary, .. }: &Poses,
    ) -> u8 {
        let mut offset = Planar::gather(simd, positions, &self.bodies[1]).minus(Planar::gather(
            simd,
            positions,
            &self.bodies[0],
        ));
        if boundary.wraps() {
            let size = boundary.bounds.size();
            offset.x -= (offset.x / size.x).round_ties_even() * size.x;
            offset.y -= (offset.y / size.y).round_ties_even() * size.y;
        }
        let (distance, direction) = polar(offset);
        let gap = distance - load(simd, &self.radius);
        gap.store_array(&mut self.gap);
        direction.store(&mut self.normal);
        if let Some(friction) = self.friction.get_mut() {
            let lever = load(simd, &friction.radius) + gap * 0.5;
            (distance - lever).store_array(&mut friction.levers[0]);
            (-lever).store_array(&mut friction.levers[1]);
        }
        0
    }

    /// It works in the frame of the first side.
    #[inline(always)]
    fn measure_outlines<S: Vectors>(&mut self, simd: S, poses: &Poses) -> u8 {
        let is_idle = self.is_idle();
        let (Some(friction), Some(outlines)) = (self.friction.get_mut(), self.outlines.get_mut())
        else {
            return 0;
        };
        let (zero, upright) = (Planar::splat(simd, DVec2::ZERO), Planar::splat(simd, DVec2::X));
        let (mut positions, mut rotors) = ([zero; 2], [upright; 2]);
        for side in 0..2 {
            positions[side] = Planar::gather(simd, poses.positions, &self.bodies[side]);
            rotors[side] = Planar::gather(simd, poses.rotors, &self.bodies[side]);
            if outlines.is_grounded {
                let moves = load(simd, &self.inverse_masses[side]).simd_gt(0.0);
                positions[side] = Planar::select(moves, positions[side], zero);
                rotors[side] = Planar::select(moves, rotors[side], upright);
            }
        }
        let mut offset = positions[1].minus(positions[0]);
        if poses.boundary.wraps() {
            offset = offset.plus(Planar::load(simd, &outlines.image));
        }
        let (offset, rotor) = (rotors[0].unrotate(offset), rotors[0].unrotate(rotors[1]));
        let arms = [
            rotor.rotate(Planar::load(simd, &outlines.corners[0])),
            rotor.rotate(Planar::load(simd, &outlines.corners[1])),
        ];
        let way = offset.plus(arms[0]).minus(Planar::load(simd, &outlines.found_at[0]));
        let turn = rotor
            .minus(Planar::load(simd, &outlines.found_at[1]))
            .times(load(simd, &outlines.turning_radius));
        let range = load(simd, &outlines.range);
        let stale =
            (way.dot(way) + turn.dot(turn)).simd_gt(range * range).to_bitmask() as u8 & self.live;
        if is_idle {
            return stale;
        }

        let (origin, mut normal) =
            (Planar::load(simd, &outlines.origin), Planar::load(simd, &outlines.normal));
        // The lanes whose first side is a disc, which its own normal cannot turn.
        let mut is_centred = mask(simd, 0);
        if outlines.round != 0 {
            let (is_round, (distance, direction)) =
                (mask(simd, outlines.round), polar(offset.plus(arms[0]).minus(origin)));
            let curvature = normal.x / greater(distance, load(simd, &self.tolerance));
            is_round.select(curvature, zero.x).store_array(&mut outlines.curvature);
            normal = Planar::select(is_round, direction.times(normal.x), normal);
            is_centred = is_round & origin.dot(origin).simd_eq(0.0);
        }
        rotors[0].rotate(normal).store(&mut self.normal);

        let (apart, turning) = (offset.dot(normal), offset.cross(normal));
        let level = apart - origin.dot(normal) - load(simd, &self.radius);
        let (mut heights, mut gaps) = ([zero.x; 2], [zero.x; 2]);
        for point in 0..2 {
            heights[point] = arms[point].dot(normal);
            gaps[point] =
                mask(simd, outlines.present[point]).select(level + heights[point], zero.x + FAR);
            let lever = arms[point].cross(normal);
            is_centred.select(zero.x, turning + lever).store_array(&mut outlines.levers[point][0]);
            lever.store_array(&mut outlines.levers[point][1]);
        }
        gaps[0].store_array(&mut self.gap);
        gaps[1].store_array(&mut outlines.gap);
        // Friction acts midway across the smaller gap, so that it keeps angular momentum.
        let height = gaps[1].simd_lt(gaps[0]).select(heights[1], heights[0]);
        let lever = height - load(simd, &friction.radius) - (level + height) * 0.5;
        (apart + lever).store_array(&mut friction.levers[0]);
        lever.store_array(&mut friction.levers[1]);

        stale
    }

    /// Finds the masses that go with the levers.
    #[inline(always)]
    fn weigh<S: Vectors>(&mut self, simd: S) {
        /// Keeps the equations of two points apart where they are the same, as for bodies that do not turn.
        const REGULARIZATION: f64 = 1e-3;
        let Some(friction) = self.friction.get_mut() else { return };
        let mobility = load(simd, &self.inverse_masses[0]) + load(simd, &self.inverse_masses[1]);
        let mobility = mask(simd, self.live).select(mobility, f64x8::splat(simd, 1.0));
        macro_rules! response {
            ($one:expr, $other:expr) => {
                mobility
                    + load(simd, &$one[0])
                        * load(simd, &$other[0])
                        * load(simd, &friction.inverse_inertias[0])
                    + load(simd, &$one[1])
                        * load(simd, &$other[1])
                        * load(simd, &friction.inverse_inertias[1])
            };
        }
        response!(friction.levers, friction.levers).recip().store_array(&mut friction.row.mass);
        if let Some(outlines) = self.outlines.get_mut() {
            let [one, other] = &outlines.levers;
            let (mass, second, coupling) =
                (response!(one, one).recip(), response!(other, other), response!(one, other));
            mass.store_array(&mut self.first.mass);
            second.recip().store_array(&mut outlines.second.mass);
            coupling.store_array(&mut outlines.coupling);
            (second * (1.0 + REGULARIZATION) - coupling * coupling * mass)
                .recip()
                .store_array(&mut outlines.held_mass);
        }
    }
}

/// The length and the direction.
#[inline(always)]
fn polar<S: Vectors>(vector: Planar<S>) -> (f64x8<S>, Planar<S>) {
    let length = vector.dot(vector).sqrt();
    let along_x = Planar::splat(length.token(), DVec2::X);
    (length, Planar::select(length.simd_gt(0.0), vector.times(length.recip()), along_x))
}
