//! Moves apart bodies that were found overlapping, by position alone, so that they gain no speed.

use glam::DVec2;

use super::near::Pair;
use super::resting::Side;
use crate::world::World;

/// In a second of film a pair parts by this many grains, and this many times its overlap.
const GRAINS: f64 = 20.0;
const OVERLAPS: f64 = 6.0;

/// Works off some of each pair's slack. What that pushes into other pairs becomes their slack.
pub(super) fn ease_apart(world: &mut World, pairs: &mut [Pair], sides: &[Side], h: f64) {
    let (wall, seconds) = (sides.len() - 1, h / world.room.time_scale);
    let mut shifts = vec![DVec2::ZERO; sides.len()];
    let parting = |shifts: &[DVec2], pair: &Pair| {
        let [a, b] = pair.sides(wall);
        (shifts[b] - shifts[a]).dot(pair.touch.normal)
    };
    for pair in pairs.iter() {
        let [a, b] = pair.sides(wall);
        let depth = pair.slack - pair.clearance().max(0.0) - parting(&shifts, pair);
        if depth > 0.0 && !sides[a].fuses_with(&sides[b]) {
            let rate = GRAINS * sides[a].grain.min(sides[b].grain) + OVERLAPS * depth;
            let shift = pair.touch.normal * depth.min(rate * seconds)
                / (sides[a].inverse_mass + sides[b].inverse_mass);
            shifts[a] -= shift * sides[a].inverse_mass;
            shifts[b] += shift * sides[b].inverse_mass;
        }
    }
    for pair in pairs {
        pair.slack = (pair.slack - parting(&shifts, pair)).max(0.0);
    }
    world.position.iter_mut().zip(&shifts[..wall]).for_each(|(position, shift)| *position += shift);
}
