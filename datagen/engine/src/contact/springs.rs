//! Gauss–Seidel sweeps over the resting pairs, after Catto's soft step ("Solver2D", 2024).
//!
//! An overlap is a spring of angular frequency ω and damping ratio ζ. An implicit step of length h
//! adds the impulse (m·k·(u − β·gap) − λ) / (1 + k), with k = hω·(2ζ + hω) and β = ω / (2ζ + hω).
//! Here u is the approach speed, m the reduced mass and λ the impulse so far. Without overlap the
//! contact is rigid, and allows just the approach that closes its gap.

use std::f64::consts::TAU;

use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;

use super::block::{Block, Column, Planar, load, mask};
use super::touch::TOUCH;
use crate::instructions::Vectors;

/// hω and ζ.
const STIFFNESS: f64 = 0.25 * TAU;
const DAMPING: f64 = 10.0;
pub(crate) const K: f64 = STIFFNESS * (2.0 * DAMPING + STIFFNESS);
/// hβ
pub(crate) const BIAS: f64 = STIFFNESS / (2.0 * DAMPING + STIFFNESS);
/// The most grains by which a spring pushes out in one substep.
pub(crate) const PUSH_OUT: f64 = 0.03;

type Bodies<'a> = Column<&'a mut [DVec2]>;

/// Adds to the bodies' half kicks what the loads give in half of `h`.
#[inline(always)]
pub(super) fn bear<S: Vectors>(simd: S, block: &mut Block, half_kicks: &mut Bodies, h: f64) {
    let (kick, [x, y]) = (load(simd, &block.load) * (h / 2.0), normal(simd, block));
    kick.store_array(&mut block.kick);
    half_kicks.push(block, [x * kick, y * kick]);
}

/// Corrects the loads before the flight, and the velocities with them. Overlaps push out.
#[inline(always)]
pub(super) fn press<S: Vectors>(simd: S, block: &mut Block, velocities: &mut Bodies, h: f64) {
    let ([x, y], [vx, vy]) = (normal(simd, block), velocities.relative(simd, block));
    let (gap, grain) = (clearance(simd, block), load(simd, &block.grain));
    // A straight flight leaves a curved surface, or cuts into a hollow one.
    let sliding = vx * y - vy * x;
    let lift = sliding * sliding * (load(simd, &block.curvature) * (h / 2.0));
    let approach = -(vx * x + vy * y) - lift;

    let (push, most) = (gap * -BIAS, grain * PUSH_OUT);
    let (overlaps, one) = (gap.simd_lt(grain * -TOUCH), f64x8::splat(simd, 1.0));
    let wanted = overlaps.select(push.simd_lt(most).select(push, most), -above_zero(gap));
    let softness = overlaps.select(one * (K / (1.0 + K)), one);
    let change = settle(block, approach + wanted * (1.0 / h), softness, h);
    velocities.push(block, [x * change, y * change]);
}

/// The same after the flight. All is rigid, which takes out the speed that the pushing put in.
/// The pairs are first given the impulse that they are `owed`. Tells whether a load has changed.
#[inline(always)]
pub(super) fn relax<S: Vectors>(
    block: &mut Block,
    velocities: &mut Bodies,
    owed: Planar<S>,
    h: f64,
) -> bool {
    let simd = owed[0].token();
    let ([x, y], [vx, vy]) = (normal(simd, block), velocities.relative(simd, block));
    let mobility = load(simd, &block.inverse_masses[0]) + load(simd, &block.inverse_masses[1]);
    let allowed =
        (owed[0] * x + owed[1] * y) * mobility + above_zero(clearance(simd, block)) * (1.0 / h);
    let change = settle(block, -(vx * x + vy * y) - allowed, f64x8::splat(simd, 1.0), h);
    velocities.push(block, [owed[0] + x * change, owed[1] + y * change]);
    (change.abs() * mobility).simd_gt(load(simd, &block.grain) * (1e-13 / h)).any_true()
}

/// Sets the loads that take out an `excess` of approach and never pull. `softness` is k / (1 + k),
/// or 1 if rigid. Gives the change in impulse.
#[inline(always)]
fn settle<S: Vectors>(block: &mut Block, excess: f64x8<S>, softness: f64x8<S>, h: f64) -> f64x8<S> {
    let simd = excess.token();
    let before = load(simd, &block.load) * h;
    let after = above_zero((before + load(simd, &block.reduced_mass) * excess) * softness);
    let after = mask(simd, block.resting).select(after, before);
    (after * (1.0 / h)).store_array(&mut block.load);
    after - before
}

/// Unlike `max`, it gives the same zero on every processor.
#[inline(always)]
fn above_zero<S: Vectors>(value: f64x8<S>) -> f64x8<S> {
    value.simd_gt(0.0).select(value, f64x8::splat(value.token(), 0.0))
}

#[inline(always)]
pub(super) fn normal<S: Vectors>(simd: S, block: &Block) -> Planar<S> {
    [load(simd, &block.normal[0]), load(simd, &block.normal[1])]
}

#[inline(always)]
pub(super) fn clearance<S: Vectors>(simd: S, block: &Block) -> f64x8<S> {
    let gap = load(simd, &block.gap);
    if block.loose == 0 { gap } else { gap + load(simd, &block.slack) }
}
