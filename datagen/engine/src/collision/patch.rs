//! The narrow phase for soft steps: a manifold with one normal, whose points stay with their bodies.

use glam::DVec2;

use super::RelativeMotion;
use super::manifold::Axis;
use crate::world::{Boundary, Convex, RoundedBox, Wall};

/// What the corners of a patch lie against.
#[derive(Clone, Copy)]
pub(crate) enum Surface {
    /// A face, with its outward normal.
    Face(DVec2),
    Corner,
    /// The inside of a round wall.
    Hollow,
}

/// Up to two corners of one part against a face or a corner of the other. Each place is from the centre of its body.
pub(crate) struct Patch {
    /// Whether the surface is that of the second part.
    pub is_reversed: bool,
    pub surface: Surface,
    /// A place on the face, the corner, or the centre of the hollow.
    pub origin: DVec2,
    pub corners: [Option<DVec2>; 2],
    /// How far the outlines lie beyond the surface and beyond the corners.
    pub radii: [f64; 2],
    /// The parts are at least this far apart.
    pub separation: f64,
}

impl Patch {
    /// Finds the patch of two convex parts, from the arguments of
    /// [`Manifold::between`](super::Manifold::between).
    pub fn between(a: &Convex, b: &Convex, offset: DVec2, outlook: RelativeMotion) -> Self {
        match (a.corners(), b.corners()) {
            (_, &[centre]) => Self::of_disc(a, centre, b.radius, offset),
            (&[centre], _) => {
                Self { is_reversed: true, ..Self::of_disc(b, centre, a.radius, -offset) }
            }
            _ => Self::of_polygons([a, b], offset, outlook),
        }
    }

    /// One corner of a body, with its radius. The wall is the second part, and its centre is the origin of the room.
    pub fn against_wall(corner: DVec2, radius: f64, boundary: &Boundary, wall: Wall) -> Self {
        let (gap, outward) = boundary.gap(wall, RoundedBox::default(), DVec2::ZERO);
        let (surface, origin, depth) = match boundary.radius {
            None => (Surface::Face(-outward), outward * gap, 0.0),
            Some(own) => (Surface::Hollow, boundary.bounds.centre(), -own),
        };
        Self {
            is_reversed: true,
            surface,
            origin,
            corners: [Some(corner), None],
            radii: [depth, radius],
            separation: 0.0,
        }
    }

    fn of_disc(part: &Convex, centre: DVec2, radius: f64, offset: DVec2) -> Self {
        let place = centre + offset;
        let (surface, origin, distance) = match part.nearest_feature(place) {
            Ok(face) => {
                (Surface::Face(face.normal), face.start, face.normal.dot(place - face.start))
            }
            Err(corner) => (Surface::Corner, corner, place.distance(corner)),
        };
        let (corners, radii) = ([Some(centre), None], [part.radius, radius]);
        Self {
            is_reversed: false,
            surface,
            origin,
            corners,
            radii,
            separation: distance - part.radius - radius,
        }
    }

    /// The ends of the stretch of the other's edge that lies over the face.
    fn of_polygons(polygons: [&Convex; 2], offset: DVec2, outlook: RelativeMotion) -> Self {
        let axis @ Axis { side, face, separation, .. } = Axis::of(polygons, offset, outlook);
        let sign = if side == 0 { 1.0 } else { -1.0 };
        let mut corners = [None; 2];
        if let Some(edge) = axis.facing_edge(polygons) {
            let length = face.along.dot(face.end - face.start);
            let along = |corner: DVec2| face.along.dot(corner + offset * sign - face.start);
            let (low, high) = (along(edge.end), along(edge.start));
            let at = |place: f64| {
                Some(edge.end.lerp(edge.start, ((place - low) / (high - low)).clamp(0.0, 1.0)))
            };
            if high > 0.0 && low < length && high > low {
                corners = [at(0.0), at(length)];
            } else if separation + sign * face.normal.dot(outlook.shift) < 0.0 {
                // They will lie over each other by the time that they meet.
                corners[0] = Some(if high <= 0.0 { edge.start } else { edge.end });
            }
        }
        Self {
            is_reversed: side == 1,
            surface: Surface::Face(face.normal),
            origin: face.start,
            corners,
            radii: [0.0; 2],
            separation,
        }
    }
}
