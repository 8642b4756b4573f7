//! Polygons, as their corners in order. One that goes round from x towards y has a positive area.

use flipbook_formats::curves::{self, Contour};
use glam::{DVec2, DVec3};

pub(crate) type Polygon = Vec<DVec2>;

pub(crate) fn sides(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&a, &b)| [a, b])
}

/// The first moments in x and y of the triangle of the origin and a side, and its area in z.
pub(crate) fn triangle([a, b]: [DVec2; 2]) -> DVec3 {
    ((a + b) / 3.0).extend(1.0) * (a.perp_dot(b) / 2.0)
}

/// The first moments in x and y, and the area in z.
pub(crate) fn moments(corners: &[DVec2]) -> DVec3 {
    sides(corners).map(triangle).sum()
}

pub(crate) fn area(corners: &[DVec2]) -> f64 {
    moments(corners).z
}

pub(crate) fn perimeter(corners: &[DVec2]) -> f64 {
    sides(corners).map(|[a, b]| a.distance(b)).sum()
}

/// See [`curves::connected_parts`].
pub(crate) fn connected_parts(region: &[Polygon], window: Option<&[Polygon]>) -> Vec<Vec<Polygon>> {
    let contours = |polygons: &[Polygon]| -> Vec<Contour> {
        polygons.iter().map(|corners| corners.iter().map(DVec2::to_array).collect()).collect()
    };
    let polygon = |contour: Contour| contour.into_iter().map(DVec2::from).collect();
    let parts = curves::connected_parts(&contours(region), window.map(contours).as_deref());
    parts.into_iter().map(|part| part.into_iter().map(polygon).collect()).collect()
}

/// A polygon with fewer corners, which has lost a rim no wider than `tolerance` and has gained nothing. It may
/// cross itself where it was thinner than that, and then winds round the other way beyond the crossing.
pub(crate) fn trimmed(corners: &[DVec2], tolerance: f64) -> Polygon {
    // Each corner with the width of what has been lost along the side that leads to it.
    let mut corners: Vec<(DVec2, f64)> = corners.iter().map(|&corner| (corner, 0.0)).collect();
    for share in [0.125, 0.25, 0.5, 1.0] {
        let mut idle_passes = 0;
        while idle_passes < 3 && corners.len() > 3 {
            let fewer = trim_once(&corners, share * tolerance);
            idle_passes = if fewer.len() < corners.len() { 0 } else { idle_passes + 1 };
            corners = fewer;
            // A pass keeps the first corner.
            corners.rotate_left(1);
        }
    }
    corners.into_iter().map(|(corner, _)| corner).collect()
}

/// Cuts off convex corners, and replaces two hollow ones with the point where their outer sides meet.
fn trim_once(corners: &[(DVec2, f64)], tolerance: f64) -> Vec<(DVec2, f64)> {
    let (mut kept, mut next) = (vec![corners[0]], 1);
    while next < corners.len() {
        let (a, [(b, before), (c, between), (d, after)]) =
            (kept[kept.len() - 1].0, [0, 1, 2].map(|step| corners[(next + step) % corners.len()]));
        let (turn, can_lose) = ((b - a).perp_dot(c - b), kept.len() + corners.len() - next > 3);
        let (lost, is_last) = (before.max(between), next + 1 == corners.len());
        if turn >= 0.0 && can_lose {
            let lost = lost + turn / a.distance(b).max(b.distance(c)).max(c.distance(a));
            if lost <= tolerance {
                if is_last {
                    kept[0].1 = lost
                } else {
                    kept.push((c, lost))
                }
                next += 2;
                continue;
            }
        } else if can_lose && next + 2 < corners.len() && (c - b).perp_dot(d - c) < 0.0 {
            let ahead = (c - b).perp_dot(d - c) / (b - a).perp_dot(d - c);
            let meeting = b + (b - a) * ahead;
            let lost = lost.max(after) + (c - b).perp_dot(meeting - b) / b.distance(c);
            if ahead > 0.0 && lost <= tolerance {
                kept.extend([(meeting, lost), (d, lost)]);
                next += 3;
                continue;
            }
        }
        kept.push((b, before));
        next += 1;
    }
    kept
}
