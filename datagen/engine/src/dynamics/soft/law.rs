//! The law of a soft contact, after Catto ("Solver2D", 2024), for all lanes of a block.
//!
//! An overlap is a spring of angular frequency ω and damping ratio ζ. An implicit step of length h
//! adds the impulse (m·k·(u − β·gap) − λ) / (1 + k), with k = hω·(2ζ + hω) and β = ω / (2ζ + hω).
//! Here u is the approach speed, m the reduced mass and λ the impulse so far. Without overlap the
//! contact is rigid, and allows just the approach that closes its gap.

use std::f64::consts::TAU;

use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;

use super::block::{Block, FAR, Friction, Optional, Outlines};
use super::motions::{Motions, Planar, greater, lesser, load, mask};
use crate::math::Vectors;
use crate::tolerances::{PUSH_OUT, RESTING_SPEED, TOUCHING, UNLOADING};

/// hω and ζ.
const STIFFNESS: f64 = 0.25 * TAU;
const DAMPING: f64 = 10.0;
const K: f64 = STIFFNESS * (2.0 * DAMPING + STIFFNESS);
/// k / (1 + k)
const SOFTNESS: f64 = K / (1.0 + K);
/// hβ
const BIAS: f64 = STIFFNESS / (2.0 * DAMPING + STIFFNESS);

/// What all contacts of a substep have in common.
#[derive(Clone, Copy, Default)]
pub(super) struct Substep {
    pub h: f64,
    /// Below 1 for a substep that an event has cut short: its share of a usual one. It changes the loads only by
    /// this share, as its impulses are no guide to a longer one.
    pub share: f64,
    /// The share of the usual way by which overlaps push out, so that a short substep gives them no more speed.
    pub push: f64,
    /// An elastic impact that is due within this time is taken now.
    pub horizon: f64,
    /// The squared approach speed, for each unit of length tolerance, below which an inelastic and an
    /// elastic contact that bear no load are at rest.
    pub hops: [f64; 2],
    /// The most of its load that an inelastic contact drops if it opens.
    pub relief: f64,
}

impl Substep {
    /// For each unit of length tolerance, the approach speed below which a loaded contact is at rest.
    #[inline(always)]
    pub fn resting_speed(&self) -> f64 {
        RESTING_SPEED * self.share / self.h
    }
}

/// The velocity of the second side less that of the first, and the two spins. Or an impulse on the second
/// side, and its moment about each.
#[derive(Clone, Copy)]
pub(super) struct Relative<S: Vectors> {
    linear: Planar<S>,
    angular: [f64x8<S>; 2],
}

impl<S: Vectors> Relative<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self { linear: Planar::splat(simd, DVec2::ZERO), angular: [f64x8::splat(simd, 0.0); 2] }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        let angular = [self.angular[0] - other.angular[0], self.angular[1] - other.angular[1]];
        Self { linear: self.linear.minus(other.linear), angular }
    }
}

impl<F: Optional<Friction>, O: Optional<Outlines>> Block<F, O> {
    /// Decides which points are constraints, and gives those that hit now.
    #[inline(always)]
    pub fn classify<S: Vectors>(
        &mut self,
        simd: S,
        motions: &Motions,
        substep: &Substep,
        is_first: bool,
    ) -> [u8; 2] {
        let (motion, tolerance, h) =
            (self.motion(simd, motions), load(simd, &self.tolerance), substep.h);
        let (zero, is_elastic) =
            (f64x8::splat(simd, 0.0), load(simd, &self.restitution).simd_ge(1.0));
        let (loaded_speed, horizon) = (
            tolerance * substep.resting_speed(),
            is_elastic.select(zero + substep.horizon, zero + h),
        );
        let hop = tolerance * is_elastic.select(zero + substep.hops[1], zero + substep.hops[0]);
        let mut hits = [0; 2];
        for (point, hits) in hits.iter_mut().enumerate().take(Self::POINTS) {
            let (approach, gap) =
                (-self.opening(simd, &motion, point), self.eased_gap(simd, point));
            let is_loaded = load(simd, &self.row(point).load).simd_gt(0.0);
            if is_first && substep.relief > 0.0 {
                let row = self.row_mut(point);
                let (before, opening) =
                    (load(simd, &row.load), is_elastic.select(zero, greater(-approach, zero)));
                let drop = lesser(
                    opening * load(simd, &row.mass) * (UNLOADING / h),
                    before * substep.relief,
                );
                (before - drop).store_array(&mut row.load);
            }
            let is_slow =
                (approach * approach).simd_le(is_loaded.select(loaded_speed * loaded_speed, hop));
            let (closes, touches) = (
                gap.simd_lt(approach * horizon) & approach.simd_gt(0.0),
                gap.simd_le(tolerance * TOUCHING),
            );
            let is_near = gap.simd_lt(approach.abs() * (2.0 * h) + tolerance * (4.0 * PUSH_OUT));
            self.resting[point] = (is_loaded | (is_slow & touches) | (!is_elastic & is_near))
                .to_bitmask() as u8
                & self.live;
            *hits = (closes & !is_slow).to_bitmask() as u8 & self.live;
            if self.fusing != 0 {
                *hits |= (closes | touches).to_bitmask() as u8 & self.fusing;
            }
        }
        hits
    }

    #[inline(always)]
    pub fn is_resting(&self) -> bool {
        self.resting != [0; 2]
    }

    /// Adds what the loads give in half a substep.
    #[inline(always)]
    pub fn warm_start<S: Vectors>(&mut self, simd: S, half_kicks: &mut Motions, h: f64) {
        for point in 0..Self::POINTS {
            let row = self.row_mut(point);
            (load(simd, &row.load) * (h / 2.0)).store_array(&mut row.kick);
        }
        if let Some(Friction { row, .. }) = self.friction.get_mut() {
            (load(simd, &row.load) * (h / 2.0)).store_array(&mut row.kick);
        }
        if self.is_resting() {
            self.give(simd, half_kicks, self.half_kick(simd));
        }
    }

    /// Along the present normal. The second half kick is given along the old one and belongs along the new, or
    /// sliding would gain energy.
    #[inline(always)]
    pub fn half_kick<S: Vectors>(&self, simd: S) -> Relative<S> {
        let across = match self.friction.get() {
            Some(friction) => load(simd, &friction.row.kick),
            None => f64x8::splat(simd, 0.0),
        };
        let kicks = [load(simd, &self.first.kick), load(simd, &self.row(1).kick)];
        self.with_friction(simd, self.along_normal(simd, Relative::zero(simd), kicks), across)
    }

    /// Corrects the loads, and the velocities with them, which are also `owed` an impulse. Before the drift,
    /// overlaps push out. After it all is rigid, which takes out the speed that the pushing put in.
    ///
    /// Gives the corrections of the points' impulses, and those impulses.
    #[inline(always)]
    pub fn solve<S: Vectors, const BEFORE_DRIFT: bool>(
        &mut self,
        simd: S,
        motions: &mut Motions,
        owed: Relative<S>,
        &Substep { h, push, .. }: &Substep,
    ) -> [f64x8<S>; 2] {
        let (zero, tolerance) = (f64x8::splat(simd, 0.0), load(simd, &self.tolerance));

        let motion = self.motion(simd, motions);
        let pushed = if BEFORE_DRIFT { motion } else { self.after(simd, motion, owed) };
        let lift = if BEFORE_DRIFT { self.lift(simd, &motion, h) } else { zero };
        let (mut excess, mut before, mut softness) = ([zero; 2], [zero; 2], zero + 1.0);
        for point in 0..Self::POINTS {
            let gap = self.eased_gap(simd, point);
            let mut wanted = -greater(gap, zero);
            if BEFORE_DRIFT {
                let overlaps = gap.simd_lt(tolerance * -TOUCHING);
                wanted = overlaps.select(lesser(gap * -BIAS, tolerance * PUSH_OUT) * push, wanted);
                // What is fixed gives no way, so that nothing is pressed through it.
                softness = overlaps
                    .select(zero + if self.is_grounded() { 1.0 } else { SOFTNESS }, softness);
            }
            let own = wanted * (1.0 / h) - self.opening(simd, &pushed, point) - lift;
            excess[point] = mask(simd, self.resting[point]).select(own, zero - FAR);
            before[point] = load(simd, &self.row(point).load) * h;
        }

        let (mut after, mut changes) = (self.normal_impulses(simd, before, excess), [zero; 2]);
        for point in 0..Self::POINTS {
            after[point] = if BEFORE_DRIFT { after[point] * softness } else { after[point] };
            changes[point] = after[point] - before[point];
            (after[point] * (1.0 / h)).store_array(&mut self.row_mut(point).load);
        }
        let (mut impulse, whole) = (self.along_normal(simd, owed, changes), after[0] + after[1]);

        if let Some(friction) = self.friction.get() {
            let motion = self.after(simd, motion, impulse);
            let sliding = Planar::load(simd, &self.normal).cross(motion.linear)
                + motion.angular[1] * load(simd, &friction.levers[1])
                - motion.angular[0] * load(simd, &friction.levers[0]);
            let (before, grip) =
                (load(simd, &friction.row.load) * h, load(simd, &friction.coefficient) * whole);
            let stopping = before - sliding * load(simd, &friction.row.mass);
            let mut after = greater(lesser(stopping, grip), -grip);
            if self.has_static_friction {
                let limit = load(simd, &self.static_friction.map(f64::from)) * whole;
                after = stopping.abs().simd_le(limit).select(stopping, after);
            }
            impulse = self.with_friction(simd, impulse, after - before);
            if let Some(friction) = self.friction.get_mut() {
                (after * (1.0 / h)).store_array(&mut friction.row.load);
            }
        }
        self.give(simd, motions, impulse);
        [changes[0].abs() + changes[1].abs(), whole]
    }

    /// The impulses that take out an `excess` of approach and never pull. Two points are solved together.
    #[inline(always)]
    fn normal_impulses<S: Vectors>(
        &self,
        simd: S,
        before: [f64x8<S>; 2],
        excess: [f64x8<S>; 2],
    ) -> [f64x8<S>; 2] {
        let (zero, mass) = (f64x8::splat(simd, 0.0), load(simd, &self.first.mass));
        let Some(outlines) = self.outlines.get() else {
            return [greater(before[0] + mass * excess[0], zero), zero];
        };
        let coupling = load(simd, &outlines.coupling);
        let guess = (excess[1] - coupling * mass * excess[0]) * load(simd, &outlines.held_mass);
        let are_both_held = mask(simd, self.resting[0] & self.resting[1]);
        let guess = are_both_held.select(greater(guess, -before[1]), zero);
        let first = greater(before[0] + mass * (excess[0] - coupling * guess), zero);
        let second = before[1]
            + load(simd, &outlines.second.mass) * (excess[1] - coupling * (first - before[0]));
        [first, greater(second, zero)]
    }

    /// The speed at which a straight flight leaves a curved surface, or cuts into a hollow one.
    #[inline(always)]
    fn lift<S: Vectors>(&self, simd: S, motion: &Relative<S>, h: f64) -> f64x8<S> {
        let sliding = Planar::load(simd, &self.normal).cross(motion.linear);
        match self.outlines.get() {
            None => sliding * sliding * (h / 2.0) / load(simd, &self.radius),
            Some(outlines) if outlines.round == 0 => f64x8::splat(simd, 0.0),
            Some(outlines) => sliding * sliding * (h / 2.0) * load(simd, &outlines.curvature),
        }
    }

    /// The overlap in each lane as far as its load makes it, in length tolerances. Any more will be pushed out.
    #[inline(always)]
    pub fn depth<S: Vectors>(&self, simd: S, h: f64) -> f64x8<S> {
        let (overlap, load_of_all) =
            (-(self.least_gap(simd) + load(simd, &self.slack)), self.whole_load(simd));

        let sag = load_of_all * (h * h / (K * BIAS)) / load(simd, &self.first.mass);
        load_of_all
            .simd_gt(0.0)
            .select(lesser(overlap, sag) / load(simd, &self.tolerance), f64x8::splat(simd, 0.0))
    }

    #[inline(always)]
    fn eased_gap<S: Vectors>(&self, simd: S, point: usize) -> f64x8<S> {
        let gap = load(simd, self.gaps(point));
        if self.has_slack { gap + load(simd, &self.slack) } else { gap }
    }

    #[inline(always)]
    fn opening<S: Vectors>(&self, simd: S, motion: &Relative<S>, point: usize) -> f64x8<S> {
        let opening = Planar::load(simd, &self.normal).dot(motion.linear);
        let Some(Outlines { levers, .. }) = self.outlines.get() else { return opening };
        opening + motion.angular[1] * load(simd, &levers[point][1])
            - motion.angular[0] * load(simd, &levers[point][0])
    }

    #[inline(always)]
    fn along_normal<S: Vectors>(
        &self,
        simd: S,
        mut sum: Relative<S>,
        impulses: [f64x8<S>; 2],
    ) -> Relative<S> {
        let whole = if O::EXISTS { impulses[0] + impulses[1] } else { impulses[0] };
        sum.linear = sum.linear.plus(Planar::load(simd, &self.normal).times(whole));
        if let Some(Outlines { levers, .. }) = self.outlines.get() {
            for (side, moment) in sum.angular.iter_mut().enumerate() {
                *moment += impulses[0] * load(simd, &levers[0][side])
                    + impulses[1] * load(simd, &levers[1][side]);
            }
        }
        sum
    }

    #[inline(always)]
    fn with_friction<S: Vectors>(
        &self,
        simd: S,
        mut sum: Relative<S>,
        impulse: f64x8<S>,
    ) -> Relative<S> {
        if let Some(friction) = self.friction.get() {
            let along = Planar::load(simd, &self.normal).times(impulse);
            sum.linear = Planar { x: sum.linear.x - along.y, y: sum.linear.y + along.x };
            sum.angular[0] += impulse * load(simd, &friction.levers[0]);
            sum.angular[1] += impulse * load(simd, &friction.levers[1]);
        }
        sum
    }

    /// The motion after an impulse.
    #[inline(always)]
    fn after<S: Vectors>(
        &self,
        simd: S,
        mut motion: Relative<S>,
        impulse: Relative<S>,
    ) -> Relative<S> {
        let mobility = load(simd, &self.inverse_masses[0]) + load(simd, &self.inverse_masses[1]);
        motion.linear = motion.linear.plus(impulse.linear.times(mobility));
        if let Some(Friction { inverse_inertias, .. }) = self.friction.get() {
            motion.angular[0] -= impulse.angular[0] * load(simd, &inverse_inertias[0]);
            motion.angular[1] += impulse.angular[1] * load(simd, &inverse_inertias[1]);
        }
        motion
    }

    #[inline(always)]
    fn motion<S: Vectors>(&self, simd: S, motions: &Motions) -> Relative<S> {
        let mut sides = [Relative::zero(simd); 2];
        for (side, own) in sides.iter_mut().enumerate() {
            own.linear = motions.velocities(simd, &self.bodies[side]);
            if F::EXISTS {
                own.angular[0] = motions.spins(simd, &self.bodies[side]);
            }
            if self.is_grounded() {
                let (moves, still) =
                    (load(simd, &self.inverse_masses[side]).simd_gt(0.0), Relative::zero(simd));
                own.linear = Planar::select(moves, own.linear, still.linear);
                own.angular[0] = moves.select(own.angular[0], still.angular[0]);
            }
        }
        Relative {
            linear: sides[1].linear.minus(sides[0].linear),
            angular: [sides[0].angular[0], sides[1].angular[0]],
        }
    }

    /// Gives the second side an impulse, and the first its opposite.
    #[inline(always)]
    fn give<S: Vectors>(&self, simd: S, motions: &mut Motions, impulse: Relative<S>) {
        motions.add_velocities(
            &self.bodies[0],
            impulse.linear.times(-load(simd, &self.inverse_masses[0])),
        );
        motions.add_velocities(
            &self.bodies[1],
            impulse.linear.times(load(simd, &self.inverse_masses[1])),
        );
        if let Some(Friction { inverse_inertias, .. }) = self.friction.get() {
            motions
                .add_spins(&self.bodies[0], -impulse.angular[0] * load(simd, &inverse_inertias[0]));
            motions
                .add_spins(&self.bodies[1], impulse.angular[1] * load(simd, &inverse_inertias[1]));
        }
    }
}
