//! The pairs between a leaf and the leaves near it.
//!
//! They are summed in `f32`, measured from the leaf's centre in units that keep all numbers near 1.
//! A body with a partner too close for that to resolve is summed again in `f64`.

use fearless_simd::{f64x8, prelude::*};
use flipbook_formats::scene::ForceLaw;
use glam::DVec2;

use super::Tree;
use super::order::Cell;
use crate::forces::attraction::Sum;
use crate::forces::attraction::lanes::{rough_inverse_cube, rough_logarithm};
use crate::math::{Fused, Vectors, vectorized};

/// Whole vectors are read past the end of a leaf, so a column has this many more values.
pub(super) const OVERRUN: usize = 16;
/// The finest `accuracy` at which [`rough_inverse_cube`] will do.
const ROUGH: f64 = 1e-3;

#[derive(Default)]
pub(super) struct Near {
    /// The x, y and mass of the sources, in the leaf's units. Those of its own leaf are last.
    sources: [Vec<f32>; 3],
    /// For each of its bodies, the [`Targets::sums`].
    sums: [Vec<f32>; 4],
}

/// A leaf's own units.
#[derive(Clone, Copy)]
struct Units {
    origin: DVec2,
    length: f64,
    mass: f64,
}

impl Near {
    /// Sets the pulls and potentials of the bodies of `target`, from the `leaves`.
    pub fn sum(
        &mut self,
        tree: &Tree,
        sum: Sum,
        target: &Cell,
        leaves: &[u32],
        (pulls, potentials): (&mut [DVec2], &mut [f64]),
    ) {
        let mut units = Units { origin: target.centre, length: target.radius, mass: 0.0 };
        for leaf in leaves.iter().map(|&leaf| &tree.cells[leaf as usize]) {
            let reach = (leaf.centre - target.centre).abs().max_element() + leaf.radius;
            (units.length, units.mass) = (units.length.max(reach), units.mass.max(leaf.mass));
        }
        units.length += sum.law.softening_squared.sqrt();
        let results = target.bodies().zip(pulls.iter_mut().zip(potentials));
        if target.radius == 0.0 || units.mass == 0.0 {
            return results.for_each(|(place, (pull, potential))| {
                (*pull, *potential) = exactly(tree, sum, place, leaves);
            });
        }
        let own = vectorized!(sum.level, simd => self.stage(simd, tree, target, leaves, units));
        self.sum_staged(sum, own..own + target.bodies().len(), units);

        let per_length = units.mass / units.length;
        let (per_pull, per_depth) = match sum.law.kind {
            ForceLaw::InverseSquare => (per_length / units.length, -per_length),
            ForceLaw::Inverse => (per_length, units.mass / 2.0),
        };
        // A position is rounded by 3e-8 of the leaf's radius.
        let least = (3e-7 / sum.accuracy * target.radius / units.length).max(1e-11);
        let [x, y, depths, closest] = &self.sums;
        let sums = x.iter().zip(y).zip(depths.iter().zip(closest));
        for ((place, (pull, potential)), ((&x, &y), (&depth, &closest))) in results.zip(sums) {
            (*pull, *potential) = match f64::from(closest) > least * least {
                true => (DVec2::new(x.into(), y.into()) * per_pull, f64::from(depth) * per_depth),
                false => exactly(tree, sum, place, leaves),
            };
        }
    }

    /// Fills `sources`, and tells where the target's own bodies start among them.
    #[inline(always)]
    fn stage<S: Vectors>(
        &mut self,
        simd: S,
        tree: &Tree,
        target: &Cell,
        leaves: &[u32],
        units: Units,
    ) -> usize {
        let origins = [units.origin.x, units.origin.y, 0.0];
        let factors = [units.length, units.length, units.mass].map(f64::recip);
        let others = leaves.iter().map(|&leaf| &tree.cells[leaf as usize]);
        let others = others.filter(|leaf| leaf.bodies().start != target.bodies().start);
        let (mut start, mut end) = (0, 0);
        for leaf in others.chain([target]) {
            (start, end) = (end, end + if leaf.radius > 0.0 { leaf.bodies().len() } else { 1 });
            if self.sources[0].len() < end + OVERRUN {
                self.sources.iter_mut().for_each(|staged| staged.resize(2 * (end + OVERRUN), 0.0));
            }
            for at in (0..end - start).step_by(OVERRUN) {
                for axis in 0..3 {
                    let values = &tree.columns[axis][leaf.bodies().start + at..][..OVERRUN];
                    let low =
                        (f64x8::from_slice(simd, &values[..8]) - origins[axis]) * factors[axis];
                    let high =
                        (f64x8::from_slice(simd, &values[8..]) - origins[axis]) * factors[axis];
                    low.narrow(high).store_slice(&mut self.sources[axis][start + at..][..OVERRUN]);
                }
            }
            if leaf.radius == 0.0 {
                self.sources[2][start] = (leaf.mass * factors[2]) as f32;
            }
        }
        start
    }

    /// Fills `sums`. `own` are the targets among the sources.
    fn sum_staged(&mut self, sum: Sum, own: std::ops::Range<usize>, units: Units) {
        let Self { sources, sums } = self;
        sums.iter_mut().for_each(|sums| sums.resize(sums.len().max(own.len() + OVERRUN), 0.0));
        let softening = (sum.law.softening_squared / (units.length * units.length)) as f32;
        macro_rules! with {
            ($kernel:expr) => {
                vectorized!(sum.level, simd => field(simd, $kernel, sources, own, softening, sums))
            };
        }
        match (sum.law.kind, sum.with_potential) {
            (ForceLaw::InverseSquare, _) if sum.accuracy >= ROUGH => with!(InverseSquare::<true>),
            (ForceLaw::InverseSquare, _) => with!(InverseSquare::<false>),
            (ForceLaw::Inverse, false) => with!(Inverse::<false>(0.0)),
            (ForceLaw::Inverse, true) => {
                with!(Inverse::<true>(2.0 * libm::log(units.length) as f32))
            }
        }
    }
}

/// A force law.
trait Kernel: Copy {
    /// At the softened squared distance of a mass: its pull per unit of offset, and `depth` with
    /// its share added.
    fn at<S: Vectors, const IS_ODD: bool>(
        self,
        squared: S::Singles,
        mass: f32,
        depth: S::Singles,
    ) -> [S::Singles; 2];
}

/// The inverse-square law. As in the direct sum, every other source may spare the divider.
#[derive(Clone, Copy)]
struct InverseSquare<const IS_ROUGH: bool>;

impl<const IS_ROUGH: bool> Kernel for InverseSquare<IS_ROUGH> {
    #[inline(always)]
    fn at<S: Vectors, const IS_ODD: bool>(
        self,
        squared: S::Singles,
        mass: f32,
        depth: S::Singles,
    ) -> [S::Singles; 2] {
        let strength = match IS_ROUGH && IS_ODD {
            true => rough_inverse_cube::<S>(squared, mass),
            false => S::Singles::splat(squared.token(), mass) / (squared * squared.sqrt()),
        };
        [strength, strength.fused(squared, depth)]
    }
}

/// It holds the logarithm of the unit of squared distance.
#[derive(Clone, Copy)]
struct Inverse<const WITH_POTENTIAL: bool>(f32);

impl<const WITH_POTENTIAL: bool> Kernel for Inverse<WITH_POTENTIAL> {
    #[inline(always)]
    fn at<S: Vectors, const IS_ODD: bool>(
        self,
        squared: S::Singles,
        mass: f32,
        depth: S::Singles,
    ) -> [S::Singles; 2] {
        let strength = S::Singles::splat(squared.token(), mass) / squared;
        match WITH_POTENTIAL {
            true => [strength, (rough_logarithm::<S>(squared) + self.0).fused(mass, depth)],
            false => [strength, depth],
        }
    }
}

/// Sums all other sources for each of `own`. A target has a lane to itself and takes the sources in
/// one order, so the width of the vectors changes nothing.
#[inline(always)]
fn field<S: Vectors, K: Kernel>(
    simd: S,
    kernel: K,
    [xs, ys, masses]: &[Vec<f32>; 3],
    own: std::ops::Range<usize>,
    softening: f32,
    sums: &mut [Vec<f32>; 4],
) {
    let (width, zero) = (S::Singles::LEN, S::Singles::splat(simd, 0.0));
    let (softening, lanes) = (zero + softening, S::Singles::from_fn(simd, |lane| lane as f32));
    let (even, odd) = (own.start & !1, own.start & 1);
    for first in (0..own.len()).step_by(width) {
        let x = S::Singles::from_slice(simd, &xs[own.start + first..][..width]);
        let y = S::Singles::from_slice(simd, &ys[own.start + first..][..width]);
        // Spare lanes hold other bodies, whose numbers may be slow to work with.
        let is_used = lanes.simd_lt((own.len() - first) as f32);
        let (x, y) = (is_used.select(x, zero), is_used.select(y, zero));
        let mut targets =
            Targets::<S, K> { kernel, x, y, sums: [zero, zero, zero, zero + f32::INFINITY] };
        let twos = xs[..even].as_chunks::<2>().0.iter().zip(ys.as_chunks::<2>().0);
        for ((x, y), mass) in twos.zip(masses.as_chunks::<2>().0) {
            targets.add::<false>([x[0], y[0], mass[0]], softening);
            targets.add::<true>([x[1], y[1], mass[1]], softening);
        }
        let mut countdown = lanes + (first + odd) as f32;
        for ((&x, &y), &mass) in xs[even..own.end].iter().zip(&ys[even..]).zip(&masses[even..]) {
            // A body is at no offset from itself, so all but its depth comes to nothing.
            let (is_self, depth) = (countdown.simd_eq(0.0), targets.sums[2]);
            targets.add::<false>([x, y, mass], is_self.select(zero + 1.0, softening));
            targets.sums[2] = is_self.select(depth, targets.sums[2]);
            countdown -= 1.0;
        }
        for (sums, sum) in sums.iter_mut().zip(targets.sums) {
            sum.store_slice(&mut sums[first..][..width]);
        }
    }
}

struct Targets<S: Vectors, K> {
    kernel: K,
    x: S::Singles,
    y: S::Singles,
    /// The pull along x and y, the depth of the potential, and the least softened squared distance.
    sums: [S::Singles; 4],
}

impl<S: Vectors, K: Kernel> Targets<S, K> {
    #[inline(always)]
    fn add<const IS_ODD: bool>(&mut self, [x, y, mass]: [f32; 3], softening: S::Singles) {
        let (dx, dy) = (self.x - x, self.y - y);
        let squared = dy.fused(dy, dx.fused(dx, softening));
        let [x, y, depth, least] = self.sums;
        let [strength, depth] = self.kernel.at::<S, IS_ODD>(squared, mass, depth);
        self.sums = [(-strength).fused(dx, x), (-strength).fused(dy, y), depth, least.min(squared)];
    }
}

/// The pull and the potential of the leaves at the body in `place`, in `f64`.
fn exactly(tree: &Tree, sum: Sum, place: usize, leaves: &[u32]) -> (DVec2, f64) {
    let ([x, y, masses], law) = (&tree.columns, sum.law);
    let (own, mut pull, mut potential) = (DVec2::new(x[place], y[place]), DVec2::ZERO, 0.0);
    let mut add = |position: DVec2, mass: f64| {
        let offset = position - own;
        pull += offset * (mass * law.strength(offset.length_squared()));
        if sum.with_potential {
            potential += mass * law.potential(offset.length_squared());
        }
    };
    for leaf in leaves.iter().map(|&leaf| &tree.cells[leaf as usize]) {
        if leaf.radius == 0.0 {
            let own_mass = if leaf.bodies().contains(&place) { masses[place] } else { 0.0 };
            add(leaf.centre, leaf.mass - own_mass);
        } else {
            let others = leaf.bodies().filter(|&other| other != place);
            others.for_each(|other| add(DVec2::new(x[other], y[other]), masses[other]));
        }
    }
    (pull, potential)
}
