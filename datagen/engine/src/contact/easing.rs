//! Moves apart bodies that were found overlapping, by position alone, so that they gain no speed.

use glam::DVec2;

use super::block::{Block, lanes};
use super::pairs::Pairs;
use crate::world::World;

/// In a second of film a pair parts by this many grains, and this many times its overlap.
const GRAINS: f64 = 20.0;
const OVERLAPS: f64 = 6.0;

/// Works off some of each pair's slack. What that pushes into other pairs becomes their slack.
pub(super) fn ease_apart(world: &mut World, pairs: &mut Pairs, h: f64) {
    let (wall, seconds) = (world.len(), h / world.room.time_scale);
    let mut shifts = vec![DVec2::ZERO; wall + 1];
    let sides = |block: &Block, lane: usize| block.sides(lane).map(|side| side.min(wall));
    let parting = |shifts: &[DVec2], block: &Block, lane: usize| {
        let [a, b] = sides(block, lane);
        (shifts[b] - shifts[a]).dot(block.touch(lane).normal)
    };
    for block in pairs.blocks() {
        for lane in lanes(block.live & !block.fusing) {
            let depth =
                block.slack[lane] - block.clearance(lane).max(0.0) - parting(&shifts, block, lane);
            if depth > 0.0 {
                let (rate, [a, b]) =
                    (GRAINS * block.grain[lane] + OVERLAPS * depth, sides(block, lane));
                let shift = block.touch(lane).normal
                    * (depth.min(rate * seconds) * block.reduced_mass[lane]);
                shifts[a] -= shift * block.inverse_masses[0][lane];
                shifts[b] += shift * block.inverse_masses[1][lane];
            }
        }
    }
    for block in pairs.blocks_mut() {
        for lane in lanes(block.live) {
            block.slack[lane] = (block.slack[lane] - parting(&shifts, block, lane)).max(0.0);
            block.loose |= u8::from(block.slack[lane] > 0.0) << lane;
        }
    }
    world.position.iter_mut().zip(&shifts).for_each(|(position, shift)| *position += shift);
}
