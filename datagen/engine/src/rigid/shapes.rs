//! The shapes of bodies and walls as Rapier takes them, in its unit of length.

use glam::DVec2;
use rapier2d_f64::prelude::{Pose, SharedShape, Vector};

use crate::geometry::{Arena, Figure, Hull, Piece, heading};

pub(super) fn vector(vector: DVec2) -> Vector {
    vector.to_array().into()
}

fn polygon(corners: impl Iterator<Item = DVec2>, unit: f64) -> Option<(Pose, SharedShape)> {
    let shape =
        SharedShape::convex_polyline(corners.map(|corner| vector(corner / unit)).collect())?;
    Some((Pose::IDENTITY, shape))
}

fn upright(centre: DVec2, hull: Hull, unit: f64) -> (Pose, SharedShape) {
    let shape = match hull.is_disc() {
        true => SharedShape::ball(hull.radius / unit),
        false => SharedShape::cuboid(hull.half.x / unit, hull.half.y / unit),
    };
    (Pose::from_translation(vector(centre / unit)), shape)
}

/// `figure` is upright. A sliver that is too thin for Rapier is left out.
pub(super) fn of_body(figure: Figure, unit: f64) -> SharedShape {
    let part = |part: u32| match figure.piece(part) {
        Piece::Upright(centre, hull) => Some(upright(centre, hull, unit)),
        Piece::Slanted(convex) => polygon(convex.corners().iter().copied(), unit),
    };
    let parts: Vec<_> = figure.parts().filter(|_| !figure.is_plain()).filter_map(part).collect();
    if parts.is_empty() {
        upright(DVec2::ZERO, figure.hull(), unit).1
    } else {
        SharedShape::compound(parts)
    }
}

/// Thick, so that nothing is pressed through. A round wall is a polygon close around the circle,
/// which only finds the contacts: a [hook](super::hooks) puts them on the circle itself.
pub(super) fn of_walls(arena: &Arena, unit: f64) -> Vec<(Pose, SharedShape)> {
    let (centre, size) = (arena.bounds.centre(), arena.bounds.size());
    let Some(radius) = arena.radius else {
        let slab = |outward: DVec2| {
            let half = size * (0.5 + outward.perp().abs());
            upright(centre + outward * size, Hull { half, radius: 0.0 }, unit)
        };
        return [DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(slab).into();
    };
    let sides = (16.0 * (radius / unit).sqrt()).clamp(64.0, 4096.0) as u32;
    let inner = radius / heading(180.0 / f64::from(sides)).x;
    let side = |number: u32| {
        let [from, to] =
            [-0.5, 0.5].map(|end| heading(360.0 * (f64::from(number) + end) / f64::from(sides)));
        polygon(
            [from * inner, from * (1.03 * inner), to * (1.03 * inner), to * inner]
                .into_iter()
                .map(|corner| centre + corner),
            unit,
        )
    };
    vec![(Pose::IDENTITY, SharedShape::compound((0..sides).filter_map(side).collect()))]
}
