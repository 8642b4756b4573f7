//! Cuts a disc into discs and a rectangle into tiles, which are equal and whose centre of mass is its centre.

use std::f64::consts::PI;

use flipbook_formats::animation::Shape;
use glam::DVec2;

use super::CLEARANCE;
use crate::math::heading;
use crate::world::RoundedBox;

/// The radius of a disc with the area of one of `count` pieces.
pub(super) fn mean_radius(shape: Shape, count: u32) -> f64 {
    let share = match shape {
        Shape::Disc { .. } => packing(count),
        _ => 1.0 / f64::from(count).sqrt(),
    };
    CLEARANCE * share * RoundedBox::from(shape).mean_radius()
}

/// The offset and the shape of each piece of a body that is not turned. A disc's pattern is turned by `angle`.
pub(crate) fn cut(shape: Shape, count: u32, angle: f64) -> Vec<(DVec2, Shape)> {
    let Shape::Disc { radius } = shape else { return tiles(shape.size().into(), count) };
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
