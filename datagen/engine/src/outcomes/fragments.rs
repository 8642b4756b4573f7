//! Cuts a shape into equal pieces that lie within it, so that they overlap nothing, and whose
//! centre of mass is its centre.

use std::f64::consts::PI;

use flipbook_formats::animation::{Body, Shape};
use glam::DVec2;

use crate::math::heading;
use crate::world::{Collider, Edge, RoundedBox};

/// Pieces are this much smaller than their places, so that they do not touch.
const CLEARANCE: f64 = 0.99;

/// One piece, as it lies in a body that is not turned.
pub(super) struct Fragment {
    pub offset: DVec2,
    pub shape: Shape,
    /// In degrees from x towards y.
    pub angle: f64,
}

/// The radius of a disc with the area of one of `count` pieces.
pub(super) fn mean_radius(shape: Shape, count: u32) -> f64 {
    let share = match shape {
        Shape::Disc { .. } => packing(count),
        Shape::Ring { radius, thickness, arc } => {
            let area = (2.0 * radius - thickness) * thickness * arc / 360.0;
            return CLEARANCE * (area / f64::from(count)).sqrt();
        }
        _ => 1.0 / f64::from(count).sqrt(),
    };
    CLEARANCE * share * RoundedBox::from(shape).mean_radius()
}

/// The pieces of a body. A disc's pattern is turned by `angle`. `down` is the sign of y on screen.
pub(super) fn cut(
    body: &Body,
    collider: Collider,
    count: u32,
    angle: f64,
    down: f64,
) -> Vec<Fragment> {
    let pieces = match body.shape {
        Shape::Ring { radius, thickness, arc } => {
            return arcs(body, [radius, thickness, arc], count, down);
        }
        Shape::Disc { radius } => {
            let share = packing(count);
            let piece = Shape::Disc { radius: CLEARANCE * share * radius };
            let (mut pieces, mut left) = (Vec::new(), count);
            for (distance, capacity) in rings(share) {
                let taken = capacity.min(left);
                let distance = if taken == 1 { 0.0 } else { distance * radius };
                let turn = |place| angle + 360.0 * f64::from(place) / f64::from(taken);
                pieces.extend((0..taken).map(|place| (heading(turn(place)) * distance, piece)));
                left -= taken;
            }
            pieces
        }
        _ if collider.is_curved() => beads(collider, count),
        shape => tiles(shape.size().into(), count),
    };
    pieces.into_iter().map(|(offset, shape)| Fragment { offset, shape, angle: 0.0 }).collect()
}

/// A ring breaks into shorter arcs, or into discs if it is too thick for those.
fn arcs(body: &Body, [radius, thickness, whole]: [f64; 3], count: u32, down: f64) -> Vec<Fragment> {
    let (middle, step) = (radius - thickness / 2.0, whole / f64::from(count));
    let ends = 2.0 * libm::asin((thickness / (2.0 * middle)).min(1.0)).to_degrees();
    let arc = CLEARANCE * step - ends;
    let (shape, distance) = if arc > 0.0 {
        let shape = Shape::Ring { radius, thickness, arc };
        (shape, Body { shape, fixed: false, ..*body }.ring_eccentricity())
    } else {
        let room = middle * heading(step / 2.0).y;
        (Shape::Disc { radius: CLEARANCE * room.min(thickness / 2.0) }, middle)
    };
    let piece = |number: u32| {
        let towards = -down * step * (f64::from(number) + 0.5);
        Fragment { offset: heading(towards) * distance, shape, angle: towards + down * arc / 2.0 }
    };
    let mut pieces: Vec<Fragment> = (0..count).map(piece).collect();
    // The place of a fixed ring is the centre of its circle.
    if !body.fixed {
        let centre = pieces.iter().map(|piece| piece.offset).sum::<DVec2>() / f64::from(count);
        pieces.iter_mut().for_each(|piece| piece.offset -= centre);
    }
    pieces
}

/// A path breaks into discs, which are spread evenly over the points of a grid that it covers.
fn beads(collider: Collider, count: u32) -> Vec<(DVec2, Shape)> {
    /// Points along the longer side, beyond which a path is too thin to be found.
    const FINEST: f64 = 1000.0;
    let (bounds, wanted) = (collider.bounds(), count as usize);
    let grid = |pitch: f64| {
        let counts = (bounds.size() / pitch).ceil();
        let point = move |cell: u32| {
            let [column, row] = [cell % counts.x as u32, cell / counts.x as u32].map(f64::from);
            bounds.centre() + (DVec2::new(column, row) + 0.5 - counts / 2.0) * pitch
        };
        (0..counts.element_product() as u32).map(point)
    };
    let finest = bounds.size().max_element() / FINEST;
    let mut pitch = (collider.area() / f64::from(count)).sqrt().max(finest);
    let places: Vec<DVec2> = loop {
        let covered: Vec<DVec2> =
            grid(pitch).filter(|&point| collider.contains(point, 0.0)).collect();
        if covered.len() >= wanted {
            break (0..wanted)
                .map(|each| covered[(2 * each + 1) * covered.len() / (2 * wanted)])
                .collect();
        } else if pitch <= finest {
            return tiles(bounds.size(), count)
                .into_iter()
                .map(|(place, _)| (place, Shape::Disc { radius: finest }))
                .collect();
        }
        pitch *= 0.8;
    };
    // A track's half thickness is about its area for each length of its outline.
    let chord = |(_, edge): (u32, Edge)| {
        edge.ends.map_or(0.0, |[start, end]| start.point.distance(end.point))
    };
    let depth = collider.area() / collider.curved_edges().map(chord).sum::<f64>();
    let (centre, radius) =
        (places.iter().sum::<DVec2>() / f64::from(count), depth.min(pitch / 2.0));
    places
        .into_iter()
        .map(|place| (place - centre, Shape::Disc { radius: CLEARANCE * radius }))
        .collect()
}

/// The rings of discs of `radius` in a disc of radius 1: how far out each lies, and what it holds.
fn rings(radius: f64) -> impl Iterator<Item = (f64, u32)> {
    let distances = (0..).map(move |ring| 1.0 - radius * f64::from(2 * ring + 1));
    distances.take_while(|&distance| distance >= 0.0).map(move |distance| match radius / distance {
        sine if sine <= 1.0 => (distance, (PI / libm::asin(sine)) as u32),
        _ => (0.0, 1),
    })
}

/// The largest radius at which `count` discs fit in such rings.
fn packing(count: u32) -> f64 {
    let (mut fits, mut fails) = (0.0, 1.0);
    for _ in 0..16 {
        let radius = (fits + fails) / 2.0;
        let capacity: u32 = rings(radius).map(|(_, capacity)| capacity).sum();
        *if capacity >= count { &mut fits } else { &mut fails } = radius;
    }
    fits
}

/// Rows of tiles that are as near to square as they can be. A row with one more is higher.
fn tiles(size: DVec2, count: u32) -> Vec<(DVec2, Shape)> {
    let rows = ((f64::from(count) * size.y / size.x).sqrt().round() as u32).clamp(1, count);
    let (mut pieces, mut corner) = (Vec::new(), -size / 2.0);
    for row in 0..rows {
        let columns = count / rows + u32::from(row < count % rows);
        let tile =
            size * DVec2::new(1.0 / f64::from(columns), f64::from(columns) / f64::from(count));
        let shape = Shape::Rectangle { width: CLEARANCE * tile.x, height: CLEARANCE * tile.y };
        pieces.extend(
            (0..columns)
                .map(|column| (corner + tile * DVec2::new(f64::from(column) + 0.5, 0.5), shape)),
        );
        corner.y += tile.y;
    }
    pieces
}
