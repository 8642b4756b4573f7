//! One Gauss–Seidel sweep over the resting pairs, after Catto's soft step ("Solver2D", 2024).
//!
//! An overlap is a spring of angular frequency ω and damping ratio ζ. An implicit step of length h
//! adds the impulse (m·k·(u − β·gap) − λ) / (1 + k), with k = hω·(2ζ + hω) and β = ω / (2ζ + hω).
//! Here u is the approach speed, m the reduced mass and λ the impulse so far. Without overlap the
//! contact is rigid, and allows just the approach that closes its gap.

use std::f64::consts::TAU;

use super::near::Pair;
use super::resting::Side;
use super::touch::TOUCH;

/// hω and ζ.
const STIFFNESS: f64 = 0.25 * TAU;
const DAMPING: f64 = 10.0;
const K: f64 = STIFFNESS * (2.0 * DAMPING + STIFFNESS);
/// hβ
const BIAS: f64 = STIFFNESS / (2.0 * DAMPING + STIFFNESS);
/// The most grains by which a spring pushes out in one substep.
const PUSH_OUT: f64 = 0.03;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sweep {
    /// Before the flight: overlaps push out.
    Press,
    /// After it: all is rigid, which takes out the speed that the pushing put in.
    Relax,
}

/// Corrects the loads of the resting pairs, and the velocities with them. The last side is the wall.
pub(super) fn sweep(kind: Sweep, pairs: &mut [Pair], sides: &mut [Side], h: f64) {
    let (wall, per_h) = (sides.len() - 1, 1.0 / h);
    for pair in pairs.iter_mut().filter(|pair| pair.is_resting) {
        let [a, b] = pair.sides(wall);
        let (one, other) = (&sides[a], &sides[b]);
        let (gap, grain) = (pair.clearance(), one.grain.min(other.grain));
        let relative = other.velocity - one.velocity;
        let mass = 1.0 / (one.inverse_mass + other.inverse_mass);
        // A straight flight leaves a curved surface, or cuts into a hollow one.
        let lift = if kind == Sweep::Press { pair.touch.lift(relative) * (h / 2.0) } else { 0.0 };
        let approach = pair.touch.approach(relative) - lift;
        let before = pair.load * h;
        let change = if kind == Sweep::Press && gap < -TOUCH * grain {
            let push = (BIAS * -gap).min(PUSH_OUT * grain) * per_h;
            (mass * K * (approach + push) - before) * (1.0 / (1.0 + K))
        } else {
            mass * (approach - gap.max(0.0) * per_h)
        };
        let after = (before + change).max(0.0);
        pair.load = after * per_h;
        Side::push(sides, [a, b], pair.touch.normal * (after - before));
    }
}
