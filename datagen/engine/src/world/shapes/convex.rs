//! A small convex polygon, grown by a radius.

use glam::DVec2;

use super::RoundedBox;
use crate::math::{Aabb, Path};

/// All points within `radius` of a polygon whose corners go round from x towards y.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    corners: [DVec2; 2 * Self::MOST_CORNERS],
    count: usize,
    pub radius: f64,
    /// Whether each edge is at a right angle to the last.
    is_rectangle: bool,
}

/// An edge, with its direction and its outward normal.
#[derive(Clone, Copy, Default)]
pub(crate) struct Face {
    pub start: DVec2,
    pub end: DVec2,
    pub along: DVec2,
    pub normal: DVec2,
}

impl Convex {
    /// The most corners of a part that is not the sum of two.
    pub const MOST_CORNERS: usize = 8;

    #[inline]
    pub fn new(corners: impl IntoIterator<Item = DVec2>, radius: f64) -> Self {
        let mut convex =
            Self { corners: Default::default(), count: 0, radius, is_rectangle: false };
        corners.into_iter().for_each(|corner| convex.push(corner));
        convex
    }

    /// A disc has one corner.
    #[inline]
    pub fn of_outer_box(centre: DVec2, outer_box: RoundedBox) -> Self {
        let signs = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(DVec2::from);
        let corners = signs.into_iter().take(if outer_box.is_disc() { 1 } else { 4 });
        let mut convex =
            Self::new(corners.map(|sign| centre + sign * outer_box.half), outer_box.radius);
        convex.is_rectangle = convex.count == 4;
        convex
    }

    fn push(&mut self, corner: DVec2) {
        if self.corners().last() != Some(&corner) {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.corners[..self.count]
    }

    /// The index may go once past the end.
    fn corner(&self, index: usize) -> DVec2 {
        self.corners[if index < self.count { index } else { index - self.count }]
    }

    #[inline]
    pub fn mapped(mut self, map: impl Fn(DVec2) -> DVec2) -> Self {
        self.corners[..self.count].iter_mut().for_each(|corner| *corner = map(*corner));
        self
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::of(self.corners().iter().copied()).grown(DVec2::splat(self.radius))
    }

    /// The Minkowski sum: from the lowest corner of each, the edges of both in order of direction.
    pub fn plus(&self, other: &Self) -> Self {
        let both = [self, other];
        let lowest = both.map(|convex| {
            let is_lower = |a: DVec2, b: DVec2| (a.y, a.x) < (b.y, b.x);
            (0..convex.count).fold(0, |low, i| {
                if is_lower(convex.corners[i], convex.corners[low]) { i } else { low }
            })
        });
        let edges = both.map(|convex| if convex.count > 1 { convex.count } else { 0 });
        let (mut sum, mut taken) = (Self::new([], self.radius + other.radius), [0, 0]);
        loop {
            let corner =
                |side: usize, ahead: usize| both[side].corner(lowest[side] + taken[side] + ahead);
            sum.push(corner(0, 0) + corner(1, 0));
            let edge = |side: usize| corner(side, 1) - corner(side, 0);
            let steps = match [0, 1].map(|side| taken[side] < edges[side]) {
                [true, true] => {
                    let turn = edge(0).perp_dot(edge(1));
                    [turn >= 0.0 || turn.is_nan(), turn <= 0.0]
                }
                left => left,
            };
            taken = [0, 1].map(|side| taken[side] + usize::from(steps[side]));
            if taken == edges {
                return sum;
            }
        }
    }

    #[inline]
    pub fn faces(&self) -> impl Iterator<Item = Face> {
        let mut along = DVec2::ZERO;
        (0..self.count).filter_map(move |index| {
            let (start, end) = (self.corners[index], self.corner(index + 1));
            // A division is exact for an upright edge, where a product with the inverse is not.
            along = if self.is_rectangle && index > 0 {
                along.perp()
            } else {
                (end - start) / (end - start).length()
            };
            along.is_finite().then_some(Face { start, end, along, normal: -along.perp() })
        })
    }

    /// The distance of a point from the outline, negative inside, and the outward normal there.
    pub fn gap(&self, point: DVec2) -> (f64, DVec2) {
        match self.nearest_feature(point) {
            Ok(face) => (face.normal.dot(point - face.start) - self.radius, face.normal),
            Err(corner) => {
                (point.distance(corner) - self.radius, (point - corner).normalize_or(DVec2::X))
            }
        }
    }

    /// The face, or else the corner, that is nearest to a point.
    pub fn nearest_feature(&self, point: DVec2) -> Result<Face, DVec2> {
        let (mut height, mut nearest) = (f64::NEG_INFINITY, Err(self.corners[0]));
        for face in self.faces() {
            let own = face.normal.dot(point - face.start);
            let beyond = match own > 0.0 {
                true if face.along.dot(point - face.start) < 0.0 => Some(face.start),
                true if face.along.dot(point - face.end) > 0.0 => Some(face.end),
                _ => None,
            };
            // Of two faces in line, the one that the point is over must win whatever the rounding.
            let own = if beyond.is_some() { own * (1.0 - 1e-9) } else { own };
            if own > height {
                (height, nearest) = (own, beyond.map_or(Ok(face), Err));
            }
        }
        nearest
    }

    /// The time within `horizon` at which a point on `path` enters through a face or a corner.
    pub fn entry(&self, path: Path, horizon: f64) -> Option<f64> {
        let slack = 1e-12 * (path.position.abs() + self.bounds().size()).max_element();
        let mut first = None;
        for face in self.faces() {
            let height = |face: Face, point: DVec2| face.normal.dot(point - face.start);
            let is_on_face = |&time: &f64| {
                let (point, own) = (path.at(time), height(face, path.at(time)));
                face.along.dot(point - face.start) >= -slack
                    && face.along.dot(point - face.end) <= slack
                    && self.faces().all(|other| height(other, point) <= own + slack)
            };
            let local = path.shifted(-face.start);
            first = local
                .enters_half_plane(face.normal, self.radius, first.unwrap_or(horizon))
                .filter(is_on_face)
                .or(first);
        }
        for &corner in self.corners().iter().filter(|_| self.radius > 0.0) {
            let is_on_corner = |point: DVec2| {
                self.corners()
                    .iter()
                    .all(|&other| (other - corner).normalize_or_zero().dot(point) <= slack)
            };
            first = path
                .shifted(-corner)
                .enters_disc(self.radius, first.unwrap_or(horizon), is_on_corner)
                .or(first);
        }
        first
    }
}
