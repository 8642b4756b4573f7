//! The law of a soft contact, after Catto ("Solver2D", 2024).
//!
//! An overlap is a spring of angular frequency ω and damping ratio ζ. An implicit step of length h
//! adds the impulse (m·k·(u − β·gap) − λ) / (1 + k), with k = hω·(2ζ + hω) and β = ω / (2ζ + hω).
//! Here u is the approach speed, m the reduced mass and λ the impulse so far. Without overlap the
//! contact is rigid, and allows just the approach that closes its gap.

use std::f64::consts::TAU;

use glam::DVec2;

use super::DueOutcome;
use crate::dynamics::Constraint;
use crate::tolerances::RESTING_SPEED;

/// hω and ζ.
const STIFFNESS: f64 = 0.25 * TAU;
const DAMPING: f64 = 10.0;
const K: f64 = STIFFNESS * (2.0 * DAMPING + STIFFNESS);
/// k / (1 + k)
pub(super) const SOFTNESS: f64 = K / (1.0 + K);
/// hβ
pub(super) const BIAS: f64 = STIFFNESS / (2.0 * DAMPING + STIFFNESS);

/// What all contacts of a substep have in common.
#[derive(Clone, Copy)]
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
}

impl Substep {
    /// Whether two things close too slowly for an impact.
    #[inline]
    pub fn is_slow(
        &self,
        approach: f64,
        tolerance: f64,
        is_loaded: bool,
        is_elastic: bool,
    ) -> bool {
        let loaded_speed = tolerance * (RESTING_SPEED * self.share / self.h);
        approach * approach
            <= if is_loaded {
                loaded_speed * loaded_speed
            } else {
                tolerance * self.hops[usize::from(is_elastic)]
            }
    }
}

/// What a sweep over the pairs finds.
#[derive(Default)]
pub(super) struct Impacts {
    pub bounces: Vec<Bounce>,
    pub outcomes: Vec<DueOutcome>,
    /// Those on jointed bodies, which are yet to be taken. Their `members` are not set.
    pub on_joints: Vec<Constraint>,
}

/// A bounce, as the event log needs it.
pub(super) struct Bounce {
    pub body: u32,
    pub other: Option<u32>,
    pub place: DVec2,
    pub impulse: f64,
    pub is_elastic: bool,
}
