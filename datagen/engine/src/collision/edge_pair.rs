//! The narrow phase for curved bodies: the one point at which two edges may touch.
//!
//! Two outlines touch where their distance has a local minimum. A pair of edges has that minimum if,
//! along each of them, the distance falls at its start and rises at its end. Edges that join share an
//! end, so exactly one pair has each point, and a point passes from one pair to the next with no jump.

use glam::DVec2;

use super::{ContactPoint, Feature, Patch, Surface};
use crate::tolerances::{EDGE_BIAS, MANIFOLD_DRIFT};
use crate::world::{Bend, Boundary, Collider, Edge, End, Wall};

/// An edge of each of two bodies, from the centre of its body.
#[derive(Clone, Copy)]
pub(crate) struct EdgePair {
    pub edges: [Edge; 2],
    /// From the first body to the second.
    pub offset: DVec2,
    pub tolerance: f64,
    /// The size of the smaller body, which makes an angle a length.
    pub(super) size: f64,
}

/// How far the point is from passing an end of an edge. It is negative once it has.
pub(super) struct Margin {
    /// The edge that has the end.
    pub side: usize,
    pub value: f64,
    /// It grows as the other's centre moves this way, or as the other's normal turns this way.
    pub gradient: DVec2,
}

impl EdgePair {
    /// The edges with these numbers, when the second body is at `offset`.
    pub fn of(colliders: [&Collider; 2], numbers: [u32; 2], offset: DVec2, tolerance: f64) -> Self {
        let edges = [colliders[0].edge(numbers[0]), colliders[1].edge(numbers[1])];
        let size = colliders[0].longer_side().min(colliders[1].longer_side());
        Self { edges, offset, tolerance, size }
    }

    /// The second body is the room, whose centre is its origin.
    pub fn at_wall(
        collider: &Collider,
        number: u32,
        position: DVec2,
        boundary: &Boundary,
        wall: Wall,
    ) -> Self {
        Self {
            edges: [collider.edge(number), boundary.edge(wall)],
            offset: -position,
            tolerance: collider.tolerance(boundary.pixel),
            size: collider.longer_side(),
        }
    }

    pub fn can_meet(&self) -> bool {
        self.edges[0].can_meet(&self.edges[1])
    }

    /// The centre of the other edge, from the body of this `side`.
    pub(super) fn other_centre(&self, side: usize) -> DVec2 {
        self.edges[1 - side].centre + if side == 0 { self.offset } else { -self.offset }
    }

    /// Where the whole lines and circles of two edges that [can meet](Self::can_meet) are nearest.
    pub fn point(&self) -> ContactPoint {
        let radii = self.edges.map(|edge| edge.signed_radius());
        let mut anchors = self.edges.map(|edge| edge.centre);
        let span = self.other_centre(0) - anchors[0];
        let (side, normal) = match self.edges.map(|edge| edge.bend) {
            [Bend::Convex, Bend::Convex] => return ContactPoint::of_corners(anchors, span, radii),
            [Bend::Flat(normal), _] => (0, normal),
            [_, Bend::Flat(normal)] => (1, -normal),
            _ => return ContactPoint::of_nested(anchors, span, radii),
        };
        let height = normal.dot(span);
        anchors[side] += (span - normal * height) * if side == 0 { 1.0 } else { -1.0 };
        ContactPoint {
            gap: height - (radii[0] + radii[1]),
            normal,
            anchors,
            span: normal * height,
            radii,
            feature: Feature::Face(side as u8),
            extent: [f64::INFINITY; 2],
        }
    }

    /// Calls `visit` for each end of the two edges.
    #[inline]
    pub(super) fn for_each_margin(&self, mut visit: impl FnMut(Margin)) {
        for side in 0..2 {
            let (Some(ends), other) = (&self.edges[side].ends, &self.edges[1 - side]) else {
                continue;
            };
            for (end, sign) in ends.iter().zip([1.0, -1.0]) {
                let (inward, way) = (end.tangent * sign, self.other_centre(side) - end.point);
                let (gradient, towards, lead) = match other.bend {
                    Bend::Convex => (inward, way, 0.0),
                    Bend::Concave => (-inward, way, end.lead * way.length()),
                    Bend::Flat(normal) => (-inward * self.size, normal, end.lead * self.size),
                };
                let value = gradient.dot(towards) + lead + sign * EDGE_BIAS * self.tolerance;
                visit(Margin { side, value, gradient });
            }
        }
    }

    /// The least of the margins. The pair has the point unless that is negative.
    pub(super) fn margin(&self) -> f64 {
        let mut least = f64::INFINITY;
        self.for_each_margin(|margin| least = least.min(margin.value));
        least
    }

    /// The overlap up to which the edges surely face each other. With more, one may be behind the other's body.
    pub(super) fn depth(&self) -> f64 {
        let [one, other] = self.edges.map(|edge| edge.depth);
        let has_corner =
            self.edges.iter().any(|edge| edge.bend == Bend::Convex && edge.radius == 0.0);
        ((one + other) * if has_corner { 2.0 } else { 1.0 }).max(self.tolerance)
    }

    /// Their point, if it is at most `slack` beyond their ends. `bodies` are the two colliders with the
    /// numbers of their edges, or `None` at a wall.
    pub fn contact(
        &self,
        slack: f64,
        bodies: Option<[(&Collider, u32); 2]>,
    ) -> Option<ContactPoint> {
        if !self.can_meet() || self.margin() < -slack {
            return None;
        }
        let point = self.point();
        let is_inside = |[(one, own), (other, number)]: [(&Collider, u32); 2]| {
            let [near, far] = point.arms();
            one.has_behind(own, near, far + self.offset)
                || other.has_behind(number, far, near - self.offset)
        };
        let faces = point.gap > -self.depth() || self.cuts_circle(&point);
        (faces || bodies.is_some_and(is_inside)).then_some(point)
    }

    /// Whether a line runs right through a whole circle, whose centre is in front of it.
    fn cuts_circle(&self, point: &ContactPoint) -> bool {
        let Feature::Face(side) = point.feature else { return false };
        let side = usize::from(side);
        let (line, circle) = (&self.edges[side], &self.edges[1 - side]);
        let is_outside = |end: &End| {
            end.point.distance(self.other_centre(side)) > circle.radius + self.tolerance
        };
        circle.ends.is_none()
            && point.gap > -circle.radius
            && line.ends.is_some_and(|ends| ends.iter().all(is_outside))
    }

    /// The patch for soft steps, and how far its corner may move before it is found anew.
    ///
    /// Those do not look at the ends in between, so edges that join both have a point near their seam.
    pub fn patch(&self, bodies: Option<[(&Collider, u32); 2]>) -> (Patch, f64) {
        let drift = MANIFOLD_DRIFT * self.tolerance;
        let rank = |edge: &Edge| (edge.bend != Bend::Convex, edge.ends.is_some(), edge.radius);
        let side = usize::from(rank(&self.edges[1]) > rank(&self.edges[0]));
        let (own, other) = (&self.edges[side], &self.edges[1 - side]);
        let contact = self.contact(drift, bodies);
        let patch = Patch {
            is_reversed: side == 1,
            surface: match own.bend {
                Bend::Flat(normal) => Surface::Face(normal),
                Bend::Convex => Surface::Corner,
                Bend::Concave => Surface::Hollow,
            },
            origin: own.centre,
            corners: [contact.map(|_| other.centre), None],
            radii: [own.signed_radius(), other.radius],
            separation: contact.map_or(f64::INFINITY, |point| point.gap),
        };
        let range = match (self.margin(), contact) {
            _ if !self.can_meet() => f64::INFINITY,
            _ if other.ends.is_some() => self.distance_of_boxes() / 2.0,
            (margin, Some(_)) => margin,
            (margin, None) if margin < -drift => -margin - drift,
            (_, None) => -self.point().gap / 2.0,
        };
        (patch, range.max(drift))
    }

    /// A lower bound on the distance of the two edges. It is 0 at a wall.
    fn distance_of_boxes(&self) -> f64 {
        if self.edges[1].depth.is_infinite() {
            return 0.0;
        }
        let apart = self.edges[1].bounds().shifted(self.offset) + -self.edges[0].bounds();
        apart.min.max(-apart.max).max_element()
    }
}
