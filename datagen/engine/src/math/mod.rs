//! Mathematics that knows nothing of bodies.

mod aabb;
mod bisection;
mod columns;
mod disjoint_sets;
mod lanes;
mod path;
pub(crate) mod polygon;
mod rng;
mod skyline;
mod supernodal;
mod threads;

pub(crate) use aabb::Aabb;
pub(crate) use bisection::bisected;
pub(crate) use columns::{Renumbering, extend_optional, picked, rearrange, retain};
pub(crate) use disjoint_sets::DisjointSets;
use glam::DVec2;
pub use lanes::InstructionSet;
pub(crate) use lanes::{Fused, Vectors, set_bits, vectorized};
pub(crate) use path::Path;
pub(crate) use rng::{Purpose, Rng};
pub(crate) use skyline::{Skyline, dot};
pub(crate) use supernodal::Supernodal;
pub(crate) use threads::{PART, in_order, in_parts, join_if, over_indices, over_parts, select};

/// A square matrix with a fixed pattern of entries, which is factored in place.
pub(crate) trait Matrix {
    /// Sets every entry to zero.
    fn clear(&mut self);
    fn add(&mut self, row: usize, column: usize, value: f64);
    /// A pivot is raised to at least `least` of its row.
    fn factor(&mut self, is_symmetric: bool, least: impl Fn(usize) -> f64);
    /// Turns a right-hand side into the solution.
    fn solve(&self, values: &mut [f64]);
}

/// The unit vector `radians` from x towards y.
#[inline]
pub(crate) fn rotor(radians: f64) -> DVec2 {
    if radians.abs() > 0.02 {
        let (sin, cos) = libm::sincos(radians);
        return DVec2::new(cos, sin);
    }
    // The next terms of the two series are below the rounding.
    let square = radians * radians;
    let cos = 1.0 - square * (0.5 - square * (1.0 / 24.0 - square * (1.0 / 720.0)));
    DVec2::new(
        cos,
        radians * (1.0 - square * (1.0 / 6.0 - square * (1.0 / 120.0 - square * (1.0 / 5040.0)))),
    )
}

/// The first of the fewest equal steps into which `time` can be cut with none longer than
/// `longest`, allowing for a `longest` that was rounded when it was typed.
pub(crate) fn cut(time: f64, longest: f64) -> f64 {
    time / (time / longest * (1.0 - 1e-5)).ceil().max(1.0)
}

/// The unit vector `degrees` from x towards y. Exact at the right angles.
pub(crate) fn heading(degrees: f64) -> DVec2 {
    let quarters = (degrees / 90.0).round();
    let (sin, cos) = libm::sincos((degrees - 90.0 * quarters).to_radians());
    (0..quarters.rem_euclid(4.0) as u32).fold(DVec2::new(cos, sin), |unit, _| unit.perp()) + 0.0
}

/// The value below which `share` of `values` lie, judged from an even sample of them.
pub(crate) fn quantile(count: usize, share: f64, value: impl Fn(usize) -> f64) -> f64 {
    const SAMPLE: usize = 61;
    let mut sample = [0.0; SAMPLE];
    let sample = &mut sample[..count.min(SAMPLE)];
    let taken = sample.len();
    sample.iter_mut().enumerate().for_each(|(index, slot)| *slot = value(index * count / taken));
    match taken.checked_sub(1) {
        Some(last) => {
            *sample.select_nth_unstable_by((share * last as f64) as usize, f64::total_cmp).1
        }
        None => 0.0,
    }
}
