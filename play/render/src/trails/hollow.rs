//! The space that a body surrounds but does not fill. If its centre of mass lies there, its trail stays
//! out of that space, and so starts at the body's back.

use std::collections::BTreeMap;

use flipbook_formats::Picture;
use flipbook_formats::animation::Shape;
use glam::DVec2;

use super::smoothing::Vertex;
use crate::placement::encloses;
use crate::shot::position;
use crate::{Camera, Shot};

/// For each look, the convex hull of its bodies in shares of their box. Empty if they cover their centres.
pub(super) type Hulls = BTreeMap<u32, Vec<DVec2>>;

/// A convex area on the canvas.
pub(super) enum Hollow {
    Circle {
        centre: DVec2,
        radius: f64,
    },
    /// The outward normal of each side, and how far along that it lies from the canvas's corner.
    Polygon(Vec<(DVec2, f64)>),
}

impl Hollow {
    /// That of the body at `index` if it has one, larger by `margin` all round.
    pub fn of(
        shot: &Shot,
        camera: &Camera,
        index: usize,
        margin: f64,
        hulls: &mut Hulls,
    ) -> Option<Self> {
        let body = &shot.frame.bodies[index];
        if let Shape::Ring { radius, thickness, .. } = body.shape {
            let (rect, inner) = (shot.rect(camera, index), radius - thickness);
            let radius = inner / radius * rect.size().x / 2.0 + margin;
            return (body.ring_eccentricity() < inner)
                .then_some(Self::Circle { centre: rect.centre(), radius });
        }
        let is_plain = shot.picture(body).is_none() && shot.corners(body).is_empty();
        if is_plain || shot.shard(body).is_some() {
            return None;
        }
        let hull = hulls.entry(body.look).or_insert_with(|| hull_if_hollow(shot, camera, index));
        if hull.is_empty() {
            return None;
        }
        let (rect, turn) = (shot.rect(camera, index), shot.turn(camera, index));
        let side = |(&from, &to): (&DVec2, &DVec2)| {
            let [from, to] = [from, to].map(|end| rect.centre() + turn.rotate(end * rect.size()));
            let normal = -(to - from).perp().normalize_or_zero();
            (normal, normal.dot(from) + margin)
        };
        Some(Self::Polygon(hull.iter().zip(hull.iter().cycle().skip(1)).map(side).collect()))
    }

    /// The parts of a straight piece that lie outside it.
    pub fn outside(&self, ends: [Vertex; 2]) -> impl Iterator<Item = [Vertex; 2]> {
        let (from, way) = (ends[0].pixel, ends[1].pixel - ends[0].pixel);
        let (mut entry, mut exit) = (0f64, 1f64);
        match self {
            Self::Circle { centre, radius } => {
                let nearest = (*centre - from).dot(way) / way.length_squared();
                let depth = radius * radius - (from + way * nearest).distance_squared(*centre);
                let half = (depth.max(0.0) / way.length_squared()).sqrt();
                (entry, exit) = (entry.max(nearest - half), exit.min(nearest + half));
            }
            Self::Polygon(sides) => {
                for &(normal, distance) in sides {
                    let (room, rate) = (distance - normal.dot(from), normal.dot(way));
                    if rate < 0.0 {
                        entry = entry.max(room / rate);
                    } else {
                        exit = exit.min(room / rate.abs());
                    }
                }
            }
        }
        let parts = if entry < exit { [[0.0, entry], [exit, 1.0]] } else { [[0.0, 1.0], [1.0; 2]] };
        let parts = parts.into_iter().filter(|[start, end]| start < end);
        parts.map(move |shares| shares.map(|share| Vertex::along(ends, share)))
    }
}

fn hull_if_hollow(shot: &Shot, camera: &Camera, index: usize) -> Vec<DVec2> {
    let body = &shot.frame.bodies[index];
    let (centre, corners) = (shot.centre(body), shot.corners(body));
    let pixel = camera.to_canvas(position(shot.frame, index));
    let points = match (shot.curve(camera, index), shot.picture(body)) {
        (Some(curve), _) if curve.nearest(pixel).distance(pixel) < 1e-6 => return Vec::new(),
        (None, Some(picture)) => outer_pixels_if_hollow(picture, centre),
        (None, None) if encloses(corners, centre) => return Vec::new(),
        _ => corners.iter().map(|&corner| corner.into()).collect(),
    };
    convex_hull(points)
}

/// The middles of the first and last opaque pixel of each row, if the picture is clear at `centre`.
fn outer_pixels_if_hollow(picture: &Picture, centre: DVec2) -> Vec<DVec2> {
    let size = DVec2::new(picture.width().into(), picture.height().into());
    let (rows, at) = (picture.pixels().chunks(size.x as usize), (centre + 0.5) * size);
    let at_centre = rows.clone().nth(at.y as usize).and_then(|row| row.get(at.x as usize));
    if at_centre.is_some_and(|pixel| !pixel.is_clear()) {
        return Vec::new();
    }
    let ends = rows.enumerate().filter_map(|(y, row)| {
        let left = row.iter().position(|pixel| !pixel.is_clear())?;
        let right = row.iter().rposition(|pixel| !pixel.is_clear())?;
        Some([left, right].map(|x| (DVec2::new(x as f64, y as f64) + 0.5) / size - 0.5))
    });
    ends.flatten().collect()
}

/// Andrew's monotone chain. The corners turn from x towards y.
fn convex_hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull: Vec<DVec2> = Vec::new();
    for _ in 0..2 {
        let start = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[start..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.truncate(hull.len().saturating_sub(1).max(start));
        points.reverse();
    }
    if hull.len() < 3 { Vec::new() } else { hull }
}
