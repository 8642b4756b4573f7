//! Discs and upright rectangles as one shape: a box with rounded corners.
//!
//! Two of them touch when the offset between their centres lies on the outline of their Minkowski
//! sum, which is such a box again. So every pairing is a point against one outer box.

use std::ops::Add;

use flipbook_formats::animation::Shape;
use glam::DVec2;

use crate::math::{Aabb, Path};

/// All points within `radius` of a box that reaches `half` from the centre.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct RoundedBox {
    pub half: DVec2,
    pub radius: f64,
}

impl From<Shape> for RoundedBox {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Disc { radius } => Self { half: DVec2::ZERO, radius },
            Shape::Ring { radius, .. } => Self { half: DVec2::splat(radius), radius: 0.0 },
            Shape::Rectangle { width, height } => {
                Self { half: DVec2::new(width, height) / 2.0, radius: 0.0 }
            }
        }
    }
}

impl Add for RoundedBox {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { half: self.half + other.half, radius: self.radius + other.radius }
    }
}

impl RoundedBox {
    /// A box of the size of `bounds`, about the origin.
    pub fn around(bounds: Aabb) -> Self {
        Self { half: bounds.size() / 2.0, radius: 0.0 }
    }

    /// How far it reaches along each axis.
    pub fn reach(self) -> DVec2 {
        self.half + self.radius
    }

    /// The longer side of the box around it.
    pub fn size(self) -> f64 {
        2.0 * self.reach().max_element()
    }

    pub fn area(self) -> f64 {
        let Self { half, radius } = self;
        4.0 * (half.element_product() + half.element_sum() * radius)
            + std::f64::consts::PI * radius * radius
    }

    /// The radius of a disc of the same area.
    pub fn mean_radius(self) -> f64 {
        if self.is_disc() { self.radius } else { (self.area() / std::f64::consts::PI).sqrt() }
    }

    /// The length against which its overlaps are judged: a pixel, or less if it is tiny.
    pub fn tolerance(self, pixel: f64) -> f64 {
        pixel.min(self.reach().max_element() / 2.0)
    }

    pub fn is_disc(self) -> bool {
        self.half == DVec2::ZERO
    }

    /// The distance of a point from the outline, negative inside, and the outward normal there.
    #[inline]
    pub fn gap(self, point: DVec2) -> (f64, DVec2) {
        let beyond = point.abs() - self.half;
        if self.is_disc() || beyond.min_element() > 0.0 {
            let distance = beyond.length();
            let normal = if distance > 0.0 { beyond.copysign(point) / distance } else { DVec2::X };
            (distance - self.radius, normal)
        } else {
            let axis = usize::from(beyond.y >= beyond.x);
            (beyond[axis] - self.radius, DVec2::AXES[axis] * point[axis].signum())
        }
    }

    /// The time within `horizon` at which a point on `path` enters.
    #[inline]
    pub fn entry(self, path: Path, horizon: f64) -> Option<f64> {
        if self.is_disc() {
            path.enters_disc(self.radius, horizon, |_| true)
        } else {
            self.box_entry(path, horizon)
        }
    }

    /// The earliest entry through one of the four faces, or one of the four rounded corners.
    fn box_entry(self, path: Path, horizon: f64) -> Option<f64> {
        let slack = 1e-12 * (path.position.abs() + self.reach()).max_element();
        let mut first = None;
        for (axis, side) in [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)] {
            let is_on_face = |&time: &f64| {
                let point = path.at(time);
                let beyond = point.abs() - self.half;
                side * point[axis] >= 0.0 && beyond[1 - axis] <= beyond[axis].min(0.0) + slack
            };
            let normal = DVec2::AXES[axis] * side;
            let entry =
                path.enters_half_plane(normal, self.reach()[axis], first.unwrap_or(horizon));
            first = entry.filter(is_on_face).or(first);
        }
        for outward in CORNERS.into_iter().filter(|_| self.radius > 0.0) {
            let is_on_corner = |point: DVec2| (point * outward).min_element() >= -slack;
            let path = path.shifted(-outward * self.half);
            first = path.enters_disc(self.radius, first.unwrap_or(horizon), is_on_corner).or(first);
        }
        first
    }
}

pub(super) const CORNERS: [DVec2; 4] =
    [DVec2::new(-1.0, -1.0), DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0), DVec2::new(1.0, 1.0)];
