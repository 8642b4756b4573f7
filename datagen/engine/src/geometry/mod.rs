//! Shapes, paths and the search for neighbours.

mod arena;
mod bisection;
mod convex;
mod figure;
mod grid;
mod hull;
mod level;
mod occupancy;
mod outline;
mod path;

pub(crate) use arena::{Arena, Wall};
pub(crate) use bisection::bisected;
pub(crate) use convex::Convex;
pub(crate) use figure::{Figure, Piece};
use glam::DVec2;
pub(crate) use grid::Grid;
pub(crate) use hull::Hull;
pub(crate) use occupancy::Occupancy;
pub(crate) use outline::Outlines;
pub(crate) use path::Path;
use serde::{Deserialize, Serialize};

/// An upright box.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub min: DVec2,
    pub max: DVec2,
}

impl Bounds {
    /// It overlaps nothing, and adds nothing to a union.
    pub const NOWHERE: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn of(points: impl Iterator<Item = DVec2>) -> Self {
        points.fold(Self::NOWHERE, |bounds, point| bounds.union(Self { min: point, max: point }))
    }

    pub fn around(centre: DVec2, reach: DVec2) -> Self {
        Self { min: centre - reach, max: centre + reach }
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn centre(self) -> DVec2 {
        (self.min + self.max) / 2.0
    }

    /// The same box about the origin.
    pub fn hull(self) -> Hull {
        Hull { half: self.size() / 2.0, radius: 0.0 }
    }

    pub fn grown(self, by: DVec2) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn shifted(self, by: DVec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    /// Touching counts.
    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub fn contains(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }
}

/// The sums of a point of each.
impl std::ops::Add for Bounds {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }
}

impl std::ops::Neg for Bounds {
    type Output = Self;

    fn neg(self) -> Self {
        Self { min: -self.max, max: -self.min }
    }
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
