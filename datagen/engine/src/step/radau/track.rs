//! The polynomial that one body's acceleration follows over a step.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::math::Path;

pub(super) const TERMS: usize = 7;
type Series = [DVec2; TERMS];

/// The roots of P₇(2s − 1) + P₈(2s − 1) but 0, with the Legendre polynomials P.
pub(super) const NODES: [f64; TERMS] = [
    0.05626256053692215,
    0.18024069173689236,
    0.3526247171131696,
    0.5471536263305554,
    0.7342101772154105,
    0.8853209468390958,
    0.9775206135612875,
];

/// Row n holds the powers s¹ to s⁷ of the Newton polynomial s·Π(s − NODES[j]), over j below n.
const NEWTON: [[f64; TERMS]; TERMS] = {
    let mut table = [[0.0; TERMS]; TERMS];
    table[0][0] = 1.0;
    let mut cell = TERMS;
    while cell < TERMS * TERMS {
        let (row, power) = (cell / TERMS, cell % TERMS);
        let raised = if power > 0 { table[row - 1][power - 1] } else { 0.0 };
        table[row][power] = raised - NODES[row - 1] * table[row - 1][power];
        cell += 1;
    }
    table
};

/// One body's part of a step.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Track {
    /// At the start, with drag in the acceleration.
    pub start: Path,
    pub terms: Series,
    /// The same polynomial in Newton's form: its divided differences.
    differences: Series,
    /// What rounding has cut off the position and the velocity so far.
    pub residue: [DVec2; 2],
}

impl Track {
    /// Σ terms[k]·sᵏ⁺¹·weight(k)
    #[inline(always)]
    pub fn series(&self, share: f64, weight: impl Fn(f64) -> f64) -> DVec2 {
        (0..TERMS)
            .rev()
            .fold(DVec2::ZERO, |sum, k| (sum + self.terms[k] * weight(k as f64)) * share)
    }

    pub fn displacement(&self, share: f64, dt: f64) -> DVec2 {
        let curve =
            self.start.acceleration * 0.5 + self.series(share, |k| 1.0 / ((k + 2.0) * (k + 3.0)));
        (self.start.velocity + (self.residue[1] + curve * (share * dt))) * (share * dt)
    }

    /// The velocity that is gained in this share of a step.
    pub fn gain(&self, share: f64, dt: f64) -> DVec2 {
        (self.start.acceleration + self.series(share, |k| 1.0 / (k + 2.0))) * (share * dt)
    }

    /// Makes the polynomial pass through `acceleration` at a node, and stay as it is at the earlier
    /// ones. Gives how far it was off.
    pub fn correct(&mut self, node: usize, acceleration: DVec2) -> DVec2 {
        let (mut difference, mut spread) =
            ((acceleration - self.start.acceleration) * (1.0 / NODES[node]), NODES[node]);
        for (earlier, &at) in NODES[..node].iter().enumerate() {
            difference = (difference - self.differences[earlier]) * (1.0 / (NODES[node] - at));
            spread *= NODES[node] - at;
        }
        let change = difference - std::mem::replace(&mut self.differences[node], difference);
        self.terms.iter_mut().zip(NEWTON[node]).for_each(|(term, weight)| *term += change * weight);
        change * spread
    }

    /// Carries the polynomial over to a step `ratio` times as long, which follows the last one or,
    /// in a retry, replaces it.
    pub fn predict(&mut self, ratio: f64, is_retry: bool) {
        if ratio == 0.0 {
            self.terms = Series::default();
        } else if !is_retry {
            // Taylor's shift from s to s + 1, without the constant term.
            for lowest in 0..TERMS {
                (lowest.max(1)..TERMS).rev().for_each(|k| self.terms[k - 1] += self.terms[k]);
            }
        }
        let mut power = 1.0;
        for term in &mut self.terms {
            power *= ratio;
            *term *= power;
        }
        self.differences = self.terms;
        for row in (0..TERMS).rev() {
            let difference = self.differences[row];
            (0..row).for_each(|power| self.differences[power] -= difference * NEWTON[row][power]);
        }
    }
}
