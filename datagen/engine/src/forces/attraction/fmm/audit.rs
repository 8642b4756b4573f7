//! Holds the whole sum to its `accuracy`.
//!
//! Where the pulls on a body all but cancel, as in a ring or a lattice, errors that are small beside
//! each of them are large beside their sum. A body's *error estimate* is a guess at its squared relative
//! error, up to a factor that depends on the scene. So a few bodies, the doubtful ones more
//! likely, walk the tree again, alone and with far more care, and that measures the factor. If the
//! mean error then comes out too large, the most doubtful bodies all walk again, and the rest are
//! audited anew. That is slow for many, so their number steers the [`ErrorScale`] of the walk.

use std::mem::replace;
use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::Tree;
use super::order::FEWEST_FOR_THREADS as PART;
use super::walk::Walk;
use crate::forces::attraction::Sum;
use crate::math::over_parts;

/// Shares of `accuracy`: the error that is aimed at, which leaves room for the chance of the draw,
/// and that of one source on a reference walk.
const TARGET: f64 = 0.7;
const REFERENCE: f64 = 0.02;

/// A factor on the error that the walk allows.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ErrorScale {
    /// The factor as the last sum began.
    pub last: f64,
    pub next: f64,
}

impl Default for ErrorScale {
    fn default() -> Self {
        Self { last: 1.0, next: 1.0 }
    }
}

impl ErrorScale {
    /// Takes in an audit of `count` bodies, and tells whether the whole walk is worth doing again.
    pub(super) fn adjust(&mut self, outliers: Option<Outliers>, count: usize) -> bool {
        /// The share of bodies that can walk again at little cost, and that which costs a walk.
        const CHEAP: f64 = 0.002;
        const DEAR: f64 = 0.03;
        const LEAST: f64 = 0.01;
        // The audit of fewer bodies draws too few of them to go near the limit.
        let most = if count >= 40_000 { 2.5 } else { 1.0 };
        let (before, share) = (self.next, outliers.map_or(0.0, |v| v.count as f64 / count as f64));
        let factor = (CHEAP / share).sqrt().sqrt().clamp(0.3, 1.1);
        self.next = (before * factor).clamp(LEAST, most);
        share > DEAR && before > LEAST
    }
}

/// The bodies that must walk again.
#[derive(Clone, Copy)]
pub(super) struct Outliers {
    least_error_estimate: f32,
    count: usize,
}

pub(super) fn refine(
    tree: &Tree,
    sum: Sum,
    pulls: &mut [DVec2],
    error_estimates: &mut [f32],
    mut outliers: Option<Outliers>,
) {
    const MOST_ROUNDS: usize = 4;
    for _ in 0..MOST_ROUNDS {
        let Some(Outliers { least_error_estimate, count }) = outliers else { return };
        let parts =
            pulls.par_chunks_mut(PART).zip(error_estimates.par_chunks_mut(PART)).enumerate();
        parts.for_each_init(
            || Walk::new(tree, sum, &[0]),
            |walk, (part, (pulls, error_estimates))| {
                for (place, (pull, error_estimate)) in
                    (part * PART..).zip(pulls.iter_mut().zip(error_estimates))
                {
                    if *error_estimate >= least_error_estimate {
                        (*pull, *error_estimate) = (reference_pull(walk, sum, place, *pull), 0.0);
                    }
                }
            },
        );
        // Without a few, the rest are still those that the draw stood for.
        outliers = (100 * count > pulls.len())
            .then(|| assess(tree, sum, pulls, error_estimates))
            .flatten();
    }
}

/// Mends a few bodies, and tells which others must be, if any.
pub(super) fn assess(
    tree: &Tree,
    sum: Sum,
    pulls: &mut [DVec2],
    error_estimates: &mut [f32],
) -> Option<Outliers> {
    let (walk, drawn) = (|| Walk::new(tree, sum, &[0]), draw(error_estimates));
    let again = |walk: &mut Walk, &place: &usize| reference_pull(walk, sum, place, pulls[place]);
    let better: Vec<DVec2> = drawn.par_iter().with_min_len(16).map_init(walk, again).collect();
    let mut factor = 0.0;
    for (&place, better) in drawn.iter().zip(better) {
        let (pull, error_estimate) =
            (replace(&mut pulls[place], better), replace(&mut error_estimates[place], 0.0));
        let error = better.distance_squared(pull) / (pull.length_squared() + 1e-300);
        factor += error / f64::from(error_estimate) / drawn.len() as f64;
    }
    let most = TARGET * sum.accuracy;
    let least_error_estimate =
        least_to_redo(error_estimates, most * most * error_estimates.len() as f64 / factor)?;
    Some(Outliers {
        least_error_estimate,
        count: error_estimates
            .iter()
            .filter(|&&error_estimate| error_estimate >= least_error_estimate)
            .count(),
    })
}

fn reference_pull(walk: &mut Walk, sum: Sum, place: usize, mut pull: DVec2) -> DVec2 {
    loop {
        let size = pull.length();
        pull = walk.alone(place, REFERENCE * sum.accuracy * size);
        // A pull that was mostly error has set the bar too low.
        if pull.length() * 3.0 >= size || !pull.is_finite() {
            return pull;
        }
    }
}

/// The bodies that lie at even steps along the sum of the roots of all error estimates.
fn draw(error_estimates: &[f32]) -> Vec<usize> {
    let of_part =
        |part: &[f32]| part.iter().map(|&error_estimate| f64::from(error_estimate.sqrt())).sum();
    let parts: Vec<f64> = error_estimates.par_chunks(PART).with_min_len(16).map(of_part).collect();
    let (total, count) = (parts.iter().sum::<f64>(), (error_estimates.len() / 400).clamp(32, 100));
    let (mut drawn, mut passed) = (Vec::new(), 0.0);
    let next = |drawn: &[usize]| (drawn.len() as f64 + 0.5) / count as f64 * total;
    for (part, sum) in parts.into_iter().enumerate() {
        if passed + sum <= next(&drawn) {
            passed += sum;
            continue;
        }
        for (place, &error_estimate) in
            error_estimates.iter().enumerate().skip(part * PART).take(PART)
        {
            passed += f64::from(error_estimate.sqrt());
            while passed > next(&drawn) {
                drawn.push(place);
            }
        }
    }
    drawn.dedup();
    drawn
}

/// The error estimate from which on bodies must be left out, for the sum of the rest to be within `budget`.
fn least_to_redo(error_estimates: &[f32], budget: f64) -> Option<f32> {
    /// Doubts that share their leading bits are classed together: four classes to a doubling.
    const SHIFT: u32 = 21;
    let total = |range: Range<usize>| {
        error_estimates[range].iter().map(|&error_estimate| f64::from(error_estimate)).sum::<f64>()
    };
    if over_parts(0..error_estimates.len(), &total, &|one, other| one + other) <= budget {
        return None;
    }
    let (mut classes, mut rest) = ([0.0; 1 << (31 - SHIFT)], budget);
    for &error_estimate in error_estimates {
        classes[(error_estimate.abs().to_bits() >> SHIFT) as usize] += f64::from(error_estimate);
    }
    let first = classes.iter().position(|class| {
        rest -= class;
        rest < 0.0
    });
    first.map(|class| f32::from_bits((class as u32) << SHIFT))
}
