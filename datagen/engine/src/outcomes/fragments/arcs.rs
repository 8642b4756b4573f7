//! Cuts a ring into arcs, which are shorter near the impact.

use flipbook_formats::animation::{Body, Shape};
use glam::DVec2;

use super::{CLEARANCE, Fragment};
use crate::math::{Rng, heading};
use crate::world::World;

/// The radius of a disc with the area of one of `count` arcs.
pub(super) fn mean_radius([radius, thickness, arc]: [f64; 3], count: u32) -> f64 {
    let area = (2.0 * radius - thickness) * thickness * arc / 360.0;
    CLEARANCE * (area / f64::from(count)).sqrt()
}

/// The pieces of a ring with this radius, thickness and arc. One that is too short for its round ends is a disc.
pub(super) fn cut(
    world: &World,
    index: usize,
    [radius, thickness, whole]: [f64; 3],
    impact: DVec2,
    rng: &mut Rng,
) -> Vec<Fragment> {
    let (sense, centre) = (world.anticlockwise(), -world.upright(index).centre());
    let middle = radius - thickness / 2.0;
    // The degrees that the two round ends of an arc take, with the crack between them.
    let ends = 2.0 * libm::asin((thickness / (2.0 * middle)).min(1.0)).to_degrees() / CLEARANCE;
    let length = |(start, end): (f64, f64)| end - start;
    // The round ends of an open ring lie beyond its degrees. A whole one first cracks at the impact.
    let towards = sense * libm::atan2((impact - centre).y, (impact - centre).x).to_degrees();
    let mut spans = vec![match whole + ends < 360.0 {
        true => (-ends / 2.0 * CLEARANCE, whole + ends / 2.0 * CLEARANCE),
        false if whole < 360.0 => (whole / 2.0 - 180.0, whole / 2.0 + 180.0),
        false => (towards, towards + 360.0),
    }];
    let place = |(start, end): (f64, f64)| heading(sense * (start + end) / 2.0);
    let urgency = |span: (f64, f64)| {
        let distance = impact.distance(centre + place(span) * middle) / radius;
        (length(span) - ends).max(1e-3 * length(span)) / (distance + 0.6)
    };
    let mut urgencies = vec![0.0];
    while spans.len() < world.room.shatter_pieces as usize {
        let most = (0..spans.len()).max_by(|&a, &b| f64::total_cmp(&urgencies[a], &urgencies[b]));
        let number = most.unwrap_or_default();
        let (start, end) = spans[number];
        let crack = start + (end - start) * (0.35 + 0.3 * rng.share());
        spans.splice(number..=number, [(start, crack), (crack, end)]);
        urgencies.splice(number..=number, [(start, crack), (crack, end)].map(urgency));
    }
    let piece = |span: (f64, f64)| {
        let arc = length(span) - ends;
        let shape = match arc > 0.0 {
            true => Shape::Ring { radius, thickness, arc },
            false => {
                let room = middle * heading(length(span).min(180.0) / 2.0).y;
                Shape::Disc { radius: CLEARANCE * room.min(thickness / 2.0) }
            }
        };
        let body = Body { shape, fixed: false, ..world.bodies[index] };
        let distance = if arc > 0.0 { body.ring_eccentricity() } else { middle };
        let (offset, angle) = (centre + place(span) * distance, sense * (span.0 + ends / 2.0));
        Fragment::new(offset, angle, shape, world.outlines.collider(&body, 0.0))
    };
    spans.into_iter().map(piece).collect()
}
