//! Brings the geometry of the near pairs up to date. Discs go eight at a time.

use fearless_simd::{f64x8, prelude::*};
use glam::DVec2;

use super::block::{Block, Column, Planar, lanes, load, mask};
use super::resting::Side;
use super::springs;
use super::touch::{Other, SEAM, TOUCH, Touch, overlap_of};
use crate::geometry::{Arena, Path};
use crate::instructions::Vectors;
use crate::world::World;

pub(super) struct Gauge<'a> {
    pub arena: Arena,
    /// Without its velocities.
    pub world: &'a World,
    pub sides: &'a [Side],
}

impl Gauge<'_> {
    /// Gives the impulse that each pair is owed: its second half kick was given along the old
    /// normal and belongs along the new one, or sliding would gain energy.
    #[inline(always)]
    pub fn measure<S: Vectors>(
        &self,
        simd: S,
        block: &mut Block,
        velocities: &Column<&mut [DVec2]>,
    ) -> Planar<S> {
        let (before, zero) = (springs::normal(simd, block), f64x8::splat(simd, 0.0));
        if block.round != 0 {
            self.measure_discs(simd, block);
        }
        if block.live != block.round {
            self.measure_others(block, velocities);
        }
        let [x, y] = springs::normal(simd, block);
        // A box that slides off a corner turns to another face, which has borne no load.
        let stays = (x * before[0] + y * before[1]).simd_ge(0.9);
        stays.select(load(simd, &block.load), zero).store_array(&mut block.load);
        block.resting &= stays.to_bitmask() as u8;
        let kick = stays.select(load(simd, &block.kick), zero);
        block.kick = Default::default();
        if block.loose != 0 {
            take_up_slack(block);
        }
        [(x - before[0]) * kick, (y - before[1]) * kick]
    }

    #[inline(always)]
    fn measure_discs<S: Vectors>(&self, simd: S, block: &mut Block) {
        let positions = Column { start: 0, vectors: &self.world.position[..] };
        let (own, other) =
            (positions.gather(simd, &block.body), positions.gather(simd, &block.other));
        let (mut x, mut y) = (other[0] - own[0], other[1] - own[1]);
        if self.arena.wraps() {
            let size = self.arena.bounds.size();
            x -= (x / size.x).round_ties_even() * size.x;
            y -= (y / size.y).round_ties_even() * size.y;
        }
        let (distance, zero) = ((x * x + y * y).sqrt(), f64x8::splat(simd, 0.0));
        let is_round = mask(simd, block.round);
        let (inverse, is_apart) = (distance.recip(), distance.simd_gt(0.0) & is_round);
        is_round.select(distance - load(simd, &block.radius), zero).store_array(&mut block.gap);
        is_apart.select(x * inverse, zero + 1.0).store_array(&mut block.normal[0]);
        is_apart.select(y * inverse, zero).store_array(&mut block.normal[1]);
    }

    fn measure_others(&self, block: &mut Block, velocities: &Column<&mut [DVec2]>) {
        for lane in lanes(block.live & !block.round) {
            let (pair, [a, b]) = (block.bearing(lane), block.sides(lane));
            let (side, position) = (&self.sides[a], self.world.position[a]);
            let touch = match pair.other {
                Other::Wall(wall) if side.is_plain => {
                    Touch::of_wall(&self.arena, wall, side.hull, position)
                }
                Other::Wall(wall) => {
                    let (centre, hull) = self.world.figure(a).piece(pair.parts[0]).boxed();
                    Touch::of_wall(&self.arena, wall, hull, position + centre)
                }
                Other::Body(other) => {
                    let other = if pair.both_move { velocities.at(other) } else { DVec2::ZERO };
                    let (position, velocity) =
                        (self.world.position[b] - position, other - velocities.at(pair.body));
                    let relative = Path { position, velocity, acceleration: DVec2::ZERO };
                    let skin = SEAM * block.grain[lane];
                    if side.is_plain && self.sides[b].is_plain {
                        Touch::of_bodies(
                            &self.arena,
                            side.hull + self.sides[b].hull,
                            relative,
                            skin,
                        )
                    } else {
                        Touch::of_parts(
                            &self.arena,
                            &overlap_of(self.world, [a, b], pair.parts),
                            relative,
                            skin,
                        )
                    }
                }
            };
            (block.gap[lane], block.curvature[lane]) = (touch.gap, touch.curvature);
            (block.normal[0][lane], block.normal[1][lane]) = touch.normal.into();
        }
    }
}

/// Slack is never more than the overlap, and a spring takes over the last of a resting pair's.
fn take_up_slack(block: &mut Block) {
    for lane in lanes(block.loose) {
        let least = block.grain[lane] * if block.resting >> lane & 1 == 1 { 0.01 } else { TOUCH };
        block.slack[lane] = block.slack[lane].min(-block.gap[lane]);
        if block.slack[lane] <= least || block.fusing >> lane & 1 == 1 {
            block.slack[lane] = 0.0;
            block.loose &= !(1 << lane);
        }
    }
}
