//! The narrow phase: the one or two points at which two convex parts touch, or would touch first.
//!
//! Each point knows the features that make it, so its true gap can be found after any small motion.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::world::{Boundary, Convex, Face, RoundedBox, Wall};

/// What decides how a point's normal turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Feature {
    /// A face of the first body, or of the second, against a corner of the other.
    Face(u8),
    /// Two corners. The centre of a disc is a corner with a radius.
    #[default]
    Corners,
    /// A corner that is so far from the centre of a round wall.
    Hollow(f64),
    /// The centres of two circles, of which one is inside the other. The outer has a negative radius.
    Nested,
    /// The normal stays as it is, as in a hinge.
    Pin,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ContactPoint {
    /// Negative if they overlap.
    pub gap: f64,
    /// The unit normal, from the first body to the second.
    pub normal: DVec2,
    /// The corner or the place on the face, from the centre of each body.
    pub anchors: [DVec2; 2],
    /// The vector from the first anchor to the second.
    pub span: DVec2,
    /// How far the outline of each lies beyond its anchor.
    pub radii: [f64; 2],
    pub feature: Feature,
    /// How far the second body can slide against and along `normal.perp()` before the face ends.
    pub extent: [f64; 2],
}

impl ContactPoint {
    pub fn of_corners(anchors: [DVec2; 2], span: DVec2, radii: [f64; 2]) -> Self {
        let distance = span.length();
        let normal = if distance > 0.0 { span / distance } else { DVec2::X };
        let (gap, extent) = (distance - (radii[0] + radii[1]), [f64::INFINITY; 2]);
        Self { gap, normal, anchors, span, radii, feature: Feature::Corners, extent }
    }

    /// See [`Feature::Nested`].
    pub fn of_nested(anchors: [DVec2; 2], span: DVec2, radii: [f64; 2]) -> Self {
        let point = Self::of_corners(anchors, span, radii);
        let gap = -span.length() - (radii[0] + radii[1]);
        Self { gap, normal: -point.normal, feature: Feature::Nested, ..point }
    }

    /// A corner of the second body over a face of the first. The second is at `offset`.
    fn on_face(face: &Face, corner: DVec2, offset: DVec2, radii: [f64; 2]) -> Self {
        let place = corner + offset;
        let height = face.normal.dot(place - face.start);
        Self {
            gap: height - (radii[0] + radii[1]),
            normal: face.normal,
            anchors: [place - face.normal * height, corner],
            span: face.normal * height,
            radii,
            feature: Feature::Face(0),
            extent: [face.along.dot(place - face.start), face.along.dot(face.end - place)],
        }
    }

    /// The same point with the bodies in the other order.
    fn reversed(self) -> Self {
        let ([a, b], [r, s]) = (self.anchors, self.radii);
        let feature = if let Feature::Face(side) = self.feature {
            Feature::Face(1 - side)
        } else {
            self.feature
        };
        Self {
            normal: -self.normal,
            anchors: [b, a],
            span: -self.span,
            radii: [s, r],
            feature,
            ..self
        }
    }

    /// The point after the second body has moved by `shift` against the first, and each has turned
    /// by a rotor.
    #[inline]
    pub fn moved(&self, shift: DVec2, turns: [DVec2; 2]) -> Self {
        let mut anchors = [turns[0].rotate(self.anchors[0]), turns[1].rotate(self.anchors[1])];
        let change = shift + (anchors[1] - self.anchors[1]) - (anchors[0] - self.anchors[0]);
        let span = self.span + change;
        match self.feature {
            Feature::Face(side) => {
                let normal = if side == 0 { turns[0] } else { turns[1] }.rotate(self.normal);
                let height = normal.dot(span);
                let sideways = span - normal * height;
                if side == 0 {
                    anchors[0] += sideways;
                } else {
                    anchors[1] -= sideways;
                }
                let gap = height - (self.radii[0] + self.radii[1]);
                Self { gap, normal, anchors, span: normal * height, ..*self }
            }
            Feature::Corners => Self::of_corners(anchors, span, self.radii),
            Feature::Nested => Self::of_nested(anchors, span, self.radii),
            Feature::Hollow(distance) => {
                let place = self.normal * distance - change;
                let (normal, feature) =
                    (place.normalize_or(self.normal), Feature::Hollow(place.length()));
                Self {
                    gap: self.gap - (place.length() - distance),
                    normal,
                    anchors,
                    feature,
                    ..*self
                }
            }
            Feature::Pin => Self { gap: self.normal.dot(span), anchors, span, ..*self },
        }
    }

    /// The place on the outline of each, from its centre.
    #[inline]
    pub fn arms(&self) -> [DVec2; 2] {
        [
            self.anchors[0] + self.normal * self.radii[0],
            self.anchors[1] - self.normal * self.radii[1],
        ]
    }

    /// The torque on each of a unit force along the normal. It is exactly 0 for a disc.
    #[inline]
    pub fn levers(&self) -> [f64; 2] {
        [self.anchors[0].perp_dot(self.normal), self.anchors[1].perp_dot(self.normal)]
    }

    /// The levers about both centres of a unit force along `normal.perp()`. It acts midway across
    /// the gap, so that it keeps angular momentum.
    #[inline]
    pub fn sliding_levers(&self) -> [f64; 2] {
        let [own, other] = self.rolling_radii();
        [self.anchors[0].dot(self.normal) + own, self.anchors[1].dot(self.normal) - other]
    }

    /// The distance from each anchor to the middle of the gap.
    #[inline]
    fn rolling_radii(&self) -> [f64; 2] {
        let half = if self.feature == Feature::Pin { 0.0 } else { self.gap / 2.0 };
        [self.radii[0] + half, self.radii[1] + half]
    }

    /// How far the outlines slide along each other on the way to `end`, which [`moved`](Self::moved) has
    /// given for these `turns`, in `radians`. It is 0 if they roll, or move as one.
    pub fn slip(&self, end: &Self, turns: [DVec2; 2], radians: [f64; 2]) -> f64 {
        let [own, other] = self.rolling_radii();
        let (swing, along) = match self.feature {
            Feature::Face(side) => {
                let side = usize::from(side);
                let along =
                    end.normal.perp_dot(end.anchors[side] - turns[side].rotate(self.anchors[side]));
                (radians[side], if side == 0 { along } else { -along })
            }
            feature => {
                let swing =
                    libm::atan2(self.normal.perp_dot(end.normal), self.normal.dot(end.normal));
                let radius = if let Feature::Hollow(distance) = feature {
                    distance + own + other
                } else {
                    0.0
                };
                (swing, -radius * swing)
            }
        };
        along + own * (swing - radians[0]) + other * (swing - radians[1])
    }

    /// The speed at which the gap opens, for the second body's `velocity` against the first and the
    /// two spins in radians.
    #[inline]
    pub fn opening(&self, velocity: DVec2, spins: [f64; 2]) -> f64 {
        let levers = self.levers();
        velocity.dot(self.normal) + spins[1] * levers[1] - spins[0] * levers[0]
    }

    /// The curvature of the path on which the two would slide along each other: negative in a
    /// hollow.
    pub fn curvature(&self) -> f64 {
        match self.feature {
            Feature::Corners => 1.0 / self.span.length().max(f64::MIN_POSITIVE.sqrt()),
            Feature::Hollow(distance) => {
                -1.0 / distance.max(1e-3 * (self.radii[0] + self.gap.abs()))
            }
            Feature::Nested => {
                -1.0 / self.span.length().max(1e-3 * self.radii[0].min(self.radii[1]).abs())
            }
            Feature::Face(_) | Feature::Pin => 0.0,
        }
    }
}

/// How a pair is about to move, which decides what happens where corner meets corner.
#[derive(Clone, Copy)]
pub(crate) struct RelativeMotion {
    /// The displacement of the second body against the first, in the next step.
    pub shift: DVec2,
    /// Two corners that overlap by less than this slide past each other.
    pub seam: f64,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Manifold {
    points: [ContactPoint; 2],
    count: u8,
    /// The parts are at least this far apart. Negative if they overlap.
    pub separation: f64,
}

/// The face along which two polygons are farthest apart.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// Which of the two has the face.
    pub side: usize,
    pub face: Face,
    pub separation: f64,
    /// Whether they only graze each other's corners.
    is_seam: bool,
}

impl Manifold {
    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count.into()]
    }

    fn of_point(point: ContactPoint) -> Self {
        Self { points: [point, ContactPoint::default()], count: 1, separation: point.gap }
    }

    /// The manifold of two edges, which have one point or none.
    pub(super) fn of_edges(point: Option<ContactPoint>) -> Self {
        point.map_or(Self { separation: f64::INFINITY, ..Self::default() }, Self::of_point)
    }

    fn push(&mut self, point: ContactPoint) {
        self.points[usize::from(self.count)] = point;
        self.count += 1;
    }

    /// Each part is given from the centre of its body, and the second body is at `offset`.
    pub fn between(a: &Convex, b: &Convex, offset: DVec2, outlook: RelativeMotion) -> Self {
        match (a.corners(), b.corners()) {
            (&[one], &[other]) => Self::of_point(ContactPoint::of_corners(
                [one, other],
                offset + other - one,
                [a.radius, b.radius],
            )),
            (_, &[centre]) => Self::of_point(against_disc(a, centre, b.radius, offset)),
            (&[centre], _) => Self::of_point(against_disc(b, centre, a.radius, -offset).reversed()),
            _ => Axis::of([a, b], offset, outlook).clip([a, b], offset),
        }
    }

    /// The two corners of a part that are nearest to a wall.
    pub fn against_wall(part: &Convex, position: DVec2, boundary: &Boundary, wall: Wall) -> Self {
        let mut manifold = Self::default();
        for point in wall_points(part, position, boundary, wall) {
            if manifold.count < 2 {
                manifold.push(point);
            } else if let Some(farthest) =
                manifold.points.iter_mut().max_by(|a, b| a.gap.total_cmp(&b.gap))
                && point.gap < farthest.gap
            {
                *farthest = point;
            }
        }
        manifold.separation =
            manifold.points().iter().map(|point| point.gap).fold(f64::INFINITY, f64::min);
        manifold
    }
}

/// Every corner of a part against a wall.
pub(super) fn wall_points(
    part: &Convex,
    position: DVec2,
    boundary: &Boundary,
    wall: Wall,
) -> impl Iterator<Item = ContactPoint> {
    part.corners().iter().map(move |&corner| {
        let (gap, normal) = boundary.gap(
            wall,
            RoundedBox { half: DVec2::ZERO, radius: part.radius },
            position + corner,
        );
        let feature = boundary
            .radius
            .map_or(Feature::Face(1), |radius| Feature::Hollow(radius - part.radius - gap));
        let (anchors, span, radii) =
            ([corner, DVec2::ZERO], normal * (gap + part.radius), [part.radius, 0.0]);
        ContactPoint { gap, normal, anchors, span, radii, feature, extent: [f64::INFINITY; 2] }
    })
}

/// A polygon against a disc whose body is at `offset`.
fn against_disc(polygon: &Convex, centre: DVec2, radius: f64, offset: DVec2) -> ContactPoint {
    let radii = [polygon.radius, radius];
    match polygon.nearest_feature(centre + offset) {
        Ok(face) => ContactPoint::on_face(&face, centre, offset, radii),
        Err(corner) => ContactPoint::of_corners([corner, centre], centre + offset - corner, radii),
    }
}

impl Axis {
    /// Of the faces that separate the two or nearly do, it takes the one that will go on doing so the
    /// longest. So a box that slides over the seam of two tiles meets the top of the next, not its side.
    pub fn of(
        polygons: [&Convex; 2],
        offset: DVec2,
        RelativeMotion { shift, seam }: RelativeMotion,
    ) -> Self {
        /// Normals that agree less than this are different axes.
        const SAME_AXIS: f64 = 0.9;
        let mut best =
            Self { side: 0, face: Face::default(), separation: f64::NEG_INFINITY, is_seam: false };
        let (mut best_rank, mut first_normal, mut has_two_axes) =
            ((false, f64::NEG_INFINITY), None, false);
        for (side, sign) in [(0, 1.0), (1, -1.0)] {
            for face in polygons[side].faces() {
                let heights = polygons[1 - side]
                    .corners()
                    .iter()
                    .map(|&corner| face.normal.dot(corner + offset * sign - face.start));
                let separation = heights.fold(f64::INFINITY, f64::min);
                let separates = separation > -seam;
                let rank = (
                    separates,
                    if separates { separation + sign * face.normal.dot(shift) } else { separation },
                );
                if separates {
                    has_two_axes |=
                        first_normal.get_or_insert(face.normal * sign).dot(face.normal * sign)
                            < SAME_AXIS;
                }
                if rank > best_rank {
                    (best, best_rank) = (Self { side, face, separation, is_seam: false }, rank);
                }
            }
        }
        Self { is_seam: has_two_axes && best_rank.1 > -seam, ..best }
    }

    /// Every corner of the other polygon over the face.
    pub fn corners(
        &self,
        polygons: [&Convex; 2],
        offset: DVec2,
    ) -> impl Iterator<Item = ContactPoint> {
        let offset = if self.side == 0 { offset } else { -offset };
        let point = move |&corner: &DVec2| {
            self.oriented(ContactPoint::on_face(&self.face, corner, offset, [0.0; 2]))
        };
        polygons[1 - self.side].corners().iter().map(point)
    }

    /// The edge of the other polygon that faces the face. Corners that graze each other have none.
    pub fn facing_edge(&self, polygons: [&Convex; 2]) -> Option<Face> {
        let facing = |edge: &Face| edge.normal.dot(self.face.normal);
        polygons[1 - self.side]
            .faces()
            .min_by(|a, b| facing(a).total_cmp(&facing(b)))
            .filter(|_| !self.is_seam)
    }

    fn oriented(&self, point: ContactPoint) -> ContactPoint {
        if self.side == 0 { point } else { point.reversed() }
    }

    /// The ends of the stretch that the face shares with the edge of the other that faces it. Each end
    /// is a corner of one of the two over the face of the other.
    pub fn clip(&self, polygons: [&Convex; 2], offset: DVec2) -> Manifold {
        let mut manifold = Manifold { separation: self.separation, ..Manifold::default() };
        let (face, offset) = (&self.face, if self.side == 0 { offset } else { -offset });
        let Some(edge) = self.facing_edge(polygons) else { return manifold };
        let length = face.along.dot(face.end - face.start);
        let [low, high] =
            [edge.end, edge.start].map(|corner| face.along.dot(corner + offset - face.start));
        let slack = 1e-9 * length;
        if high < -slack || low > length + slack {
            return manifold;
        }
        for (is_over_face, corner, end) in
            [(low >= -slack, edge.end, face.start), (high <= length + slack, edge.start, face.end)]
        {
            manifold.push(self.oriented(match is_over_face {
                true => ContactPoint::on_face(face, corner, offset, [0.0; 2]),
                false => ContactPoint::on_face(&edge, end, -offset, [0.0; 2]).reversed(),
            }));
        }
        manifold
    }
}
