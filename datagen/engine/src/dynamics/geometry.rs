//! What a constraint measures, and how that changes as its bodies move.

use glam::{DVec2, DVec3};

use crate::collision::ContactPoint;
use crate::world::bonds::Tangent;

/// A body's way in a step, and the rotor of its turn.
pub(super) type Move = (DVec2, DVec2);

/// Each kind keeps its gap in the constraint's [`ContactPoint`].
#[derive(Clone, Copy)]
pub(crate) enum Geometry {
    /// The distance that the point itself describes.
    Point,
    /// The angle of the second body against the first, times a `lever` that makes it a length.
    Angle { lever: f64 },
    /// The length of a strand of a rope over pulleys.
    Strand(Strand),
}

/// The point's anchors are the centres of the circles at its two ends.
#[derive(Clone, Copy)]
pub(crate) struct Strand {
    /// The signed radii of those circles.
    pub radii: [f64; 2],
    pub first: Tangent,
    /// The last piece, if fixed pulleys lie between the two ends.
    pub last: Option<Tangent>,
}

impl Geometry {
    /// The point after both bodies have moved.
    #[inline(always)]
    pub(super) fn moved(&self, point: &ContactPoint, moves @ [a, b]: [Move; 2]) -> ContactPoint {
        match self {
            Self::Point => point.moved(b.0 - a.0, [a.1, b.1]),
            Self::Angle { lever } => turned(point, *lever, [a.1, b.1]),
            Self::Strand(strand) => strand.moved(point, moves).1,
        }
    }

    /// Moves the point, and the geometry with it.
    #[inline(always)]
    pub(super) fn displace(&mut self, point: &mut ContactPoint, moves: [Move; 2]) {
        match self {
            Self::Strand(strand) => (*strand, *point) = strand.moved(point, moves),
            _ => *point = self.moved(point, moves),
        }
    }

    /// The speed at which the gap opens, for each unit of the two bodies' velocities and spins.
    #[inline(always)]
    pub(super) fn gradient(&self, point: &ContactPoint) -> [DVec3; 2] {
        match self {
            Self::Point => {
                let levers = point.levers();
                [-point.normal.extend(levers[0]), point.normal.extend(levers[1])]
            }
            Self::Angle { lever } => [-DVec2::ZERO.extend(*lever), DVec2::ZERO.extend(*lever)],
            Self::Strand(strand) => strand.gradient(point),
        }
    }

    /// The curvature of the way that keeps the gap, and the speed of two bodies along that way.
    #[inline(always)]
    pub(super) fn swing(&self, point: &ContactPoint, [a, b]: [DVec2; 2]) -> (f64, f64) {
        match self {
            Self::Strand(strand @ Strand { last: Some(_), .. }) => {
                let of_end = |(piece, velocity): (Tangent, DVec2)| {
                    let curvature = 1.0 / piece.length().max(piece.step.abs());
                    (curvature, velocity.perp_dot(piece.direction()))
                };
                let [first, last] = strand.pieces();
                let (one, other) = (of_end((first, a)), of_end((last, b)));
                let curvature = one.0.max(other.0);
                (
                    curvature,
                    ((one.0 * one.1 * one.1 + other.0 * other.1 * other.1) / curvature).sqrt(),
                )
            }
            _ => (point.curvature(), (b - a).perp_dot(point.normal)),
        }
    }

    /// The place at which it acts on each body, from the centre of that.
    pub fn arms(&self, point: &ContactPoint) -> [DVec2; 2] {
        match self {
            Self::Strand(strand) => [0, 1].map(|side| {
                point.anchors[side] - strand.pieces()[side].direction().perp() * strand.radii[side]
            }),
            _ => point.anchors,
        }
    }
}

impl Strand {
    /// The pieces at its two ends.
    pub fn pieces(&self) -> [Tangent; 2] {
        [self.first, self.last.unwrap_or(self.first)]
    }

    #[inline(never)]
    fn gradient(&self, point: &ContactPoint) -> [DVec3; 2] {
        let directions = self.pieces().map(|piece| piece.direction());
        let of_side = |side: usize| {
            directions[side]
                .extend(point.anchors[side].perp_dot(directions[side]) + self.radii[side])
        };
        [-of_side(0), of_side(1)]
    }

    #[inline(never)]
    fn moved(&self, point: &ContactPoint, [a, b]: [Move; 2]) -> (Self, ContactPoint) {
        let anchors = [a.1.rotate(point.anchors[0]), b.1.rotate(point.anchors[1])];
        let ways = [a.0 + (anchors[0] - point.anchors[0]), b.0 + (anchors[1] - point.anchors[1])];
        let last = self.last.map(|last| last.moved(ways[1]));
        let (first, growth) =
            self.first.moved(if last.is_some() { -ways[0] } else { ways[1] - ways[0] });
        let unwound = self.radii[1] * radians(b.1) - self.radii[0] * radians(a.1);
        let gap = point.gap + growth + last.map_or(0.0, |(_, growth)| growth) + unwound;
        let point =
            ContactPoint { gap, anchors, span: first.span, normal: first.direction(), ..*point };
        (Self { first, last: last.map(|(last, _)| last), ..*self }, point)
    }
}

/// The point of an angle, after the two bodies have turned by these rotors.
#[inline(never)]
fn turned(point: &ContactPoint, lever: f64, [a, b]: [DVec2; 2]) -> ContactPoint {
    let anchors = [a.rotate(point.anchors[0]), b.rotate(point.anchors[1])];
    ContactPoint { gap: point.gap + lever * (radians(b) - radians(a)), anchors, ..*point }
}

fn radians(rotor: DVec2) -> f64 {
    libm::atan2(rotor.y, rotor.x)
}
