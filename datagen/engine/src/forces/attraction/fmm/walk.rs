//! Goes down the tree, and decides for each cell which others are far enough to act as a whole.
//!
//! Two cells whose radii add up to θ times their distance err by about θ⁶ of the source's pull.
//! That is weighed against the sum of the sizes of all pulls on the target. So one mass that
//! outweighs the rest is taken with care, and a light cell with little.

use flipbook_formats::scene::ForceLaw;
use glam::DVec2;

use super::far::Far;
use super::near::Near;
use super::order::{Cell, FEWEST_FOR_THREADS, LEAF};
use super::series::{self, Local};
use super::{Tree, from_first};
use crate::forces::attraction::Sum;
use crate::math::vectorized;

/// The largest θ, however light the source.
const WIDEST: f64 = 0.85;
/// How much more a source errs if its mass is all at its rim: over an even one the errors cancel.
const SKEWED: f64 = 50.0;
/// A leaf with more near bodies than this has a crowd beside it. Each of its bodies then walks on
/// alone, since a point can take as a whole what the leaf cannot.
const MOST_NEAR: usize = 3000;

/// Fills in the pulls and their [error estimates](super::audit), in the order of the curve, and gives the
/// energy.
pub(super) fn run(tree: &Tree, sum: Sum, pulls: &mut [DVec2], error_estimates: &mut [f32]) -> f64 {
    Walk::new(tree, sum, &[0]).descend(0, 0, &mut FarField::default(), (pulls, error_estimates))
}

/// The pulls and error estimates of a cell's bodies.
type Results<'a> = (&'a mut [DVec2], &'a mut [f32]);

/// What a cell has taken as a whole so far.
#[derive(Default)]
struct FarField {
    /// About the cell's centre.
    series: Local,
    /// The sum of the sizes of those pulls.
    felt: f64,
    /// The sum of the squares of what their last terms add.
    variance: f64,
    /// The error that one source was last allowed.
    tolerance: f64,
    /// For a body that walks again: the error that one source may have.
    allowed: Option<f64>,
}

impl FarField {
    #[inline]
    fn shifted(&self, offset: DVec2) -> Self {
        Self { series: series::recentred(&self.series, offset), ..*self }
    }
}

/// A list that is written ahead of its end, so that adding to it or not takes no branch.
#[derive(Default)]
struct List {
    cells: Vec<u32>,
    len: usize,
}

impl List {
    fn of(cells: &[u32]) -> Self {
        Self { cells: cells.to_vec(), len: cells.len() }
    }

    /// The places after its end, at least `count` of them.
    #[inline]
    fn room(&mut self, count: usize) -> &mut [u32] {
        if self.cells.len() < self.len + count {
            self.cells.resize(2 * (self.len + count), 0);
        }
        &mut self.cells[self.len..]
    }

    fn from(&self, start: usize) -> &[u32] {
        &self.cells[start..self.len]
    }
}

/// One thread's part of the walk.
pub(super) struct Walk<'a> {
    tree: &'a Tree,
    sum: Sum<'a>,
    /// For each cell on the way down, the sources that it has left to its parts.
    pending: List,
    /// The sources that are being sorted out, and the parts of those that are opened.
    rounds: [List; 2],
    accepted: List,
    far: Far,
    near: Near,
    potentials: Vec<f64>,
}

impl<'a> Walk<'a> {
    pub fn new(tree: &'a Tree, sum: Sum<'a>, pending: &[u32]) -> Self {
        let (rounds, accepted, far, near, potentials) = Default::default();
        Self { tree, sum, pending: List::of(pending), rounds, accepted, far, near, potentials }
    }

    /// The pull on one body, from a walk of its own in which each source errs by at most `allowed`.
    /// The root must be pending.
    pub fn alone(&mut self, place: usize, allowed: f64) -> DVec2 {
        let (mut pull, far) =
            ([DVec2::ZERO], &mut FarField { allowed: Some(allowed), ..FarField::default() });

        self.finish(&self.point(place), 0, far, (&mut pull, &mut [0.0]));
        pull[0]
    }

    fn point(&self, place: usize) -> Cell {
        Cell::point(place, DVec2::new(self.tree.columns[0][place], self.tree.columns[1][place]))
    }

    /// Finishes a cell, whose sources are pending from `start` on. Gives its share of the energy.
    fn descend(
        &mut self,
        index: usize,
        start: usize,
        far: &mut FarField,
        (pulls, error_estimates): Results,
    ) -> f64 {
        let (cells, end) = (&self.tree.cells, self.pending.len);
        let cell = &cells[index];
        if cell.is_leaf() {
            return self.finish(cell, start, far, (pulls, error_estimates));
        }
        self.take_far(cell, start, far);
        let [left, right] = [index + 1, index + cell.to_second as usize];
        let middle = cells[left].bodies().len();
        let (pulls, error_estimates) =
            (pulls.split_at_mut(middle), error_estimates.split_at_mut(middle));
        let (before, after) = ((pulls.0, error_estimates.0), (pulls.1, error_estimates.1));
        let go = |walk: &mut Self, part: usize, start, results: Results| {
            walk.descend(part, start, &mut far.shifted(cells[part].centre - cell.centre), results)
        };
        let (one, other) = if cell.bodies().len() > FEWEST_FOR_THREADS {
            let mut fork = Self::new(self.tree, self.sum, self.pending.from(end));
            rayon::join(|| go(self, left, end, before), || go(&mut fork, right, 0, after))
        } else {
            (go(self, left, end, before), go(self, right, end, after))
        };
        self.pending.len = end;
        one + other
    }

    fn finish(
        &mut self,
        leaf: &Cell,
        start: usize,
        far: &mut FarField,
        (pulls, error_estimates): Results,
    ) -> f64 {
        let (tree, sum, end) = (self.tree, self.sum, self.pending.len);
        let [x, y, mass] = from_first(&tree.columns, leaf);
        if !self.take_far(leaf, start, far) {
            self.pending.len = end;
            let each = |(place, results): (usize, Results)| {
                let point = self.point(place);
                self.finish(&point, start, &mut far.shifted(point.centre - leaf.centre), results)
            };
            return leaf
                .bodies()
                .zip(pulls.chunks_mut(1).zip(error_estimates.chunks_mut(1)))
                .map(each)
                .sum();
        }
        self.potentials.resize(pulls.len(), 0.0);
        self.near.sum(tree, sum, leaf, self.pending.from(end), (pulls, &mut self.potentials));
        self.pending.len = end;
        let results = (&mut *pulls, &mut self.potentials[..]);
        vectorized!(sum.level, simd => series::evaluate(simd, &far.series, leaf.centre, [x, y], results));
        let (keys, mut energy) = (&tree.keys[leaf.bodies()], 0.0);
        for ((&mass, key), potential) in mass.iter().zip(keys).zip(&self.potentials) {
            // A pair of sources is met from both sides.
            energy += potential * if mass > 0.0 { mass / 2.0 } else { sum.masses[key.index()] };
        }

        // In a symmetric scene the last terms vanish, and the error does not.
        let least = far.tolerance;
        for (error_estimate, pull) in error_estimates.iter_mut().zip(pulls) {
            *error_estimate = ((far.variance + least * least) / (pull.length_squared() + 1e-300))
                .min(1e30) as f32;
        }
        energy
    }

    /// Adds to `far` what it can of the sources pending from `start` on, and leaves the rest pending
    /// for the target's parts or bodies. Gives up if a leaf would have too many near.
    fn take_far(&mut self, target: &Cell, start: usize, far: &mut FarField) -> bool {
        let (tree, law) = (self.tree, self.sum.law);
        let is_flat = law.kind == ForceLaw::Inverse;
        let estimate = |&source: &u32| {
            let source = &tree.cells[source as usize];
            let span = source.radius + target.radius;
            let squared = source.centre.distance_squared(target.centre) + span * span;
            let inverse = 1.0 / (squared + law.softening_squared + 1e-300);
            let directness = squared * inverse;
            source.mass
                * if is_flat { inverse * squared.sqrt() } else { inverse * directness.sqrt() }
        };
        let allowed = far.allowed.unwrap_or_else(|| {
            let felt = far.felt + self.pending.from(start).iter().map(estimate).sum::<f64>();
            // Every level of the tree errs alike, and care costs little on the upper ones.
            let level = (LEAF as f64 / target.bodies().len() as f64).min(1.0).sqrt();
            // With these factors the usual scene passes its audit.
            felt * self.sum.accuracy
                * tree.error_scale.next
                * level
                * if is_flat { 0.8 } else { 0.4 }
        });
        far.tolerance = allowed;
        if !self.sort_out(target, start, allowed) {
            return false;
        }
        let (cells, work) = (self.accepted.from(0), &mut self.far);
        if !cells.is_empty() {
            let [felt, variance] = vectorized!(self.sum.level, simd => {
                work.add(simd, tree, law, cells, target, &mut far.series)
            });
            (far.felt, far.variance) = (far.felt + felt, far.variance + variance);
        }
        true
    }

    /// Opens the sources until each is `accepted` or `pending`. False if it gives up.
    fn sort_out(&mut self, target: &Cell, start: usize, allowed: f64) -> bool {
        let Self {
            tree: Tree { cells, .. },
            sum: Sum { law, .. },
            pending,
            rounds: [round, next],
            accepted,
            ..
        } = self;
        let (own, is_flat) = (target.bodies(), law.kind == ForceLaw::Inverse);
        let largest_kept = if target.is_leaf() { -1.0 } else { target.radius };
        let most_near =
            if target.is_leaf() && target.radius > 0.0 { MOST_NEAR } else { usize::MAX };
        let mut near = 0;
        (accepted.len, round.len) = (0, 0);
        let length = pending.len - start;
        round.room(length)[..length].copy_from_slice(pending.from(start));
        round.len = length;
        while round.len > 0 {
            next.len = 0;

            let lists =
                (accepted.room(round.len), pending.room(round.len), next.room(2 * round.len));
            let mut ends = [0; 3];
            for &index in round.from(0) {
                let source = &cells[index as usize];
                let squared = source.centre.distance_squared(target.centre) + law.softening_squared;
                let (span, inverse) = (source.radius + target.radius, 1.0 / squared);
                let angle = span * span * inverse;
                let own_angle = source.radius * source.radius * inverse;
                let skewed = SKEWED * f64::from(source.skew) * own_angle * own_angle * own_angle;
                let error = source.mass * (angle * angle * angle + skewed);
                let error = error * inverse * error * if is_flat { 1.0 } else { inverse };
                let (bodies, pulls) = (source.bodies(), source.mass != 0.0);
                let is_apart = (bodies.end <= own.start) | (own.end <= bodies.start);
                let is_far = (error <= allowed * allowed) & is_apart & (angle < WIDEST * WIDEST);
                let opens = !is_far & !source.is_leaf() & (source.radius > largest_kept);
                let stays = pulls & !is_far & !opens;
                (lists.0[ends[0]], lists.1[ends[1]]) = (index, index);
                (lists.2[ends[2]], lists.2[ends[2] + 1]) = (index + 1, index + source.to_second);
                ends[0] += usize::from(pulls & is_far);
                ends[1] += usize::from(stays);
                ends[2] += 2 * usize::from(pulls & opens);

                near += bodies.len() * usize::from(stays & (source.radius > 0.0));
            }
            (accepted.len, pending.len, next.len) =
                (accepted.len + ends[0], pending.len + ends[1], ends[2]);
            std::mem::swap(round, next);
            if near > most_near {
                return false;
            }
        }
        true
    }
}
