//! The gap between two bodies of any shapes.

use glam::DVec2;

use crate::math::Aabb;
use crate::world::{Bend, Collider, Edge, End};

/// Negative if two bodies overlap. The second is at `offset` from the first, and the sign holds until they have moved
/// against each other by its size. No gap beyond `reach` is looked for.
pub(super) fn separation([one, other]: [&Collider; 2], offset: DVec2, reach: f64) -> f64 {
    if !one.is_curved() && !other.is_curved() {
        let mut least = reach;
        one.pairs_near(other, Aabb::around(offset, DVec2::splat(reach)), |[own, part]| {
            least = least.min(one.piece(own).against(&other.piece(part)).gap(offset).0);
        });
        least
    } else if one.is_disc() {
        to_disc(other, -offset, one.longer_side() / 2.0)
    } else if other.is_disc() {
        to_disc(one, offset, other.longer_side() / 2.0)
    } else {
        between_outlines([one, other], offset, reach)
    }
}

fn to_disc(curved: &Collider, centre: DVec2, radius: f64) -> f64 {
    let distances = curved.curved_edges().map(|(_, edge)| edge.distance_to(centre));
    let distance = distances.fold(f64::INFINITY, f64::min);
    if distance > radius && curved.contains(centre, 0.0) {
        -distance - radius
    } else {
        distance - radius
    }
}

/// Outlines that cross give no depth.
fn between_outlines([one, other]: [&Collider; 2], offset: DVec2, reach: f64) -> f64 {
    /// The share of their size below which a distance is rounding.
    const CROSSING: f64 = 1e-12;
    let margin = DVec2::splat(reach);
    let (own, others) = (edges(one, DVec2::ZERO), edges(other, offset));
    let (region, mut least) = (other.bounds().shifted(offset).grown(margin), reach);
    for edge in own.iter().filter(|edge| edge.bounds().overlaps(region)) {
        let bounds = edge.bounds().grown(margin);
        for facing in others.iter().filter(|facing| facing.bounds().overlaps(bounds)) {
            least = least.min(distance([edge, facing]));
        }
    }
    let noise = CROSSING * (one.longer_side() + other.longer_side());
    let is_inside = |edges: &[Edge], outer: &Collider, centre: DVec2| {
        // A curve holds a point as its polygon does, which may err close to the outline.
        let points = edges.iter().step_by(edges.len().div_ceil(5).max(1)).map(|edge| ends(edge)[0]);
        let votes = points.map(|point| if outer.contains(point - centre, 0.0) { 1 } else { -1 });
        votes.sum::<i32>() > 0
    };
    if least <= noise || is_inside(&own, other, offset) || is_inside(&others, one, DVec2::ZERO) {
        -least.max(noise)
    } else {
        least
    }
}

/// The edges of a body that is at a `position`.
fn edges(collider: &Collider, position: DVec2) -> Vec<Edge> {
    let shifted = |end: End| End { point: end.point + position, ..end };
    let placed = |edge: Edge| Edge {
        centre: edge.centre + position,
        ends: edge.ends.map(|ends| ends.map(shifted)),
        ..edge
    };
    if collider.is_curved() {
        return collider.curved_edges().map(|(_, edge)| placed(edge)).collect();
    }
    let mut all = Vec::new();
    for convex in collider.parts().map(|part| collider.piece(part).convex()) {
        let corners = convex.corners();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            all.push(placed(Edge::line([from, to].map(|point| End::new(point, DVec2::X)), 0.0)));
        }
    }
    all
}

fn ends(edge: &Edge) -> [DVec2; 2] {
    edge.ends.map_or([edge.centre + DVec2::X * edge.radius; 2], |ends| ends.map(|end| end.point))
}

/// The way from one edge to the other through any point is no shorter than their distance, and it is that through
/// a point of the shortest way. Such a point is an end, or lies where their lines and circles cross or are nearest.
fn distance([one, other]: [&Edge; 2]) -> f64 {
    let mut least = f64::INFINITY;
    let mut try_point = |point: DVec2| {
        least = least.min(one.distance_to(point) + other.distance_to(point));
    };
    [ends(one), ends(other)].into_iter().flatten().for_each(&mut try_point);
    // The points of a circle that are furthest along an axis either way, and those at a `height` along it.
    let mut try_circle = |circle: &Edge, axis: DVec2, height: f64| {
        let side = axis.perp() * (circle.radius * circle.radius - height * height).max(0.0).sqrt();
        let arms = [
            axis * circle.radius,
            -axis * circle.radius,
            axis * height + side,
            axis * height - side,
        ];
        arms.into_iter().for_each(|arm| try_point(circle.centre + arm));
    };
    let span = other.centre - one.centre;
    match [one.bend, other.bend] {
        [Bend::Flat(own), Bend::Flat(normal)] => {
            try_point(one.centre + own.perp() * (normal.dot(span) / normal.dot(own.perp())))
        }
        [_, Bend::Flat(normal)] => try_circle(one, normal, normal.dot(span)),
        [Bend::Flat(normal), _] => try_circle(other, normal, -normal.dot(span)),
        _ => {
            let squares =
                span.length_squared() + one.radius * one.radius - other.radius * other.radius;
            try_circle(one, span.normalize_or(DVec2::X), squares / (2.0 * span.length()));
        }
    }
    least
}
