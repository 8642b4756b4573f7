//! Shares the near pairs of a substep between the soft contacts and the flight's impacts.

use std::ops::Range;

use fearless_simd::prelude::*;
use flipbook_formats::Walls;
use glam::DVec2;

use super::block::{Block, Column, lanes, load};
use super::pairs::{Address, Turn};
use super::resting::Resting;
use super::springs::{clearance, normal};
use super::support::Support;
use super::touch::{REST_SPEED, TOUCH, Touch};
use crate::geometry::{Arena, Bounds, Path};
use crate::instructions::vectorized;
use crate::threads::over_parts;
use crate::world::World;

/// No pair starts to rest across a wider gap, in grains.
const WIDEST: f64 = 0.08;

/// A pair that needs more than a first look.
#[derive(Clone, Copy)]
struct Case {
    address: Address,
    lane: usize,
    /// For one that is close and not plainly at rest: whether each side was held until now.
    doubt: Option<[bool; 2]>,
}

impl Resting {
    /// Decides which pairs rest in this substep. All others are left to the flight's impacts.
    pub(super) fn select(&mut self, world: &World) {
        let (h, Self { near, support, .. }) = (self.h, &mut *self);
        let mut cases = near.pairs.survey(|Turn { region, blocks, .. }, cases| {
            vectorized!(world.level, simd => for (number, block) in blocks.iter_mut().enumerate() {
                let loaded = load(simd, &block.load).simd_gt(0.0).to_bitmask() as u8;
                let close = clearance(simd, block).simd_lt(load(simd, &block.grain) * WIDEST);
                let close = close.to_bitmask() as u8 & block.live & !(loaded | block.fusing);
                let mut resting = loaded;
                for lane in lanes(close) {
                    resting |= u8::from(rests_unloaded(world, support, block, lane, h)) << lane;
                }
                block.resting = resting;
                let doubtful = close & !resting;
                for lane in lanes(doubtful | (resting ^ block.holding)) {
                    let was_held = block.sides(lane).map(|side| support.is_held(side));
                    let doubt = (doubtful >> lane & 1 == 1).then_some(was_held);
                    cases.push(Case { address: [region, number], lane, doubt });
                }
            })
        });
        cases.retain(|&case| {
            self.note(case);
            case.doubt.is_some()
        });
        // What settles on a body that has just settled does so too, all the way up a stack.
        let mut count = usize::MAX;
        while cases.len() < std::mem::replace(&mut count, cases.len()) {
            cases.retain(|&case| {
                let settles = self.settles(world, case);
                self.near.pairs[case.address].resting |= u8::from(settles) << case.lane;
                self.note(case);
                !settles
            });
        }
    }

    /// Brings the holds into line with whether a pair rests.
    fn note(&mut self, Case { address, lane, .. }: Case) {
        let (block, bit) = (&mut self.near.pairs[address], 1 << lane);
        if (block.resting ^ block.holding) & bit != 0 {
            block.holding ^= bit;
            self.support.change(block.bearing(lane), block.resting & bit != 0);
        }
    }

    fn settles(&self, world: &World, Case { address, lane, doubt }: Case) -> bool {
        let (block, support) = (&self.near.pairs[address], &self.support);
        let (pair, [a, b], was_held) =
            (block.bearing(lane), block.sides(lane), doubt.unwrap_or_default());
        // A held body goes where its loads and forces took it in the last substep.
        let tendency = |side: usize, was_held: bool| {
            let path = flight(world, support, side);
            let kick = support.half_kicks.get(side).filter(|_| was_held && support.is_held(side));
            kick.map_or(path, |kick| Path { acceleration: kick * (2.0 / self.h), ..path })
        };
        let mut relative = tendency(b, was_held[1]) - tendency(a, was_held[0]);
        let touch = Touch { gap: block.clearance(lane), ..block.touch(lane) };
        // The next tile of a floor must be ready before the last one lets go.
        let own = -world.acceleration[a];
        if !pair.both_move && touch.approach(own) > touch.approach(relative.acceleration) {
            relative.acceleration = own;
        }
        touch.settles(relative, || world.restitution(a, pair.other.index()), block.grain[lane])
    }

    /// Tells the flight where impacts may come in this substep.
    pub(super) fn watch(&mut self, world: &World) {
        let (h, Self { near, sides, support, least_grain, .. }) = (self.h, &mut *self);
        let arena = Arena::new(&world.room.stage);
        let survey = |range: Range<usize>| {
            let (mut restless, mut fastest) = (Vec::new(), DVec2::ZERO);
            for (index, side) in range.clone().zip(&sides[range]) {
                if side.is_particle {
                    continue;
                }
                let path = flight(world, support, index).shifted(world.position[index]);
                // The exact box is seldom needed.
                let rough = Bounds::around(path.position, side.hull.reach() + path.way(h));
                let is_calm = |swept: Bounds| {
                    near.covers(index, swept)
                        && !(arena.walls == Walls::Remove && arena.is_near_wall(swept))
                };
                if !is_calm(rough)
                    && !is_calm(path.bounds(h).grown(side.hull.reach()))
                    && side.moves()
                {
                    restless.push(index as u32);
                }
                fastest = fastest.max(path.velocity.abs());
            }
            (restless, fastest)
        };
        let fastest;
        (support.restless, fastest) = over_parts(0..world.len(), &survey, &|one, other| {
            ([one.0, other.0].concat(), one.1.max(other.1))
        });
        // In a pile that has calmed down, no two bodies close fast enough for an impact.
        let all_are_slow = 2.0 * fastest.length() * h <= REST_SPEED * *least_grain;
        let velocities = Column { start: 0, vectors: &world.velocity[..] };
        support.watched = near.pairs.survey(|Turn { blocks, .. }, watched| {
            vectorized!(world.level, simd => for block in blocks.iter().filter(|block| block.live != 0) {
                let mut fast = 0;
                if !all_are_slow && block.resting != 0 {
                    let ([x, y], [vx, vy]) = (normal(simd, block), velocities.relative(simd, block));
                    let closing = (vx * x + vy * y) * -h;
                    fast = closing.simd_gt(load(simd, &block.grain) * REST_SPEED).to_bitmask() as u8;
                }
                for lane in lanes(block.live & (fast | !block.resting)) {
                    if block.resting >> lane & 1 == 1 || may_hit(world, support, block, lane, h) {
                        watched.push(block.bearing(lane));
                    }
                }
            })
        });
    }
}

/// Whether a close pair with no load rests, by the holds of the last substep.
#[inline(always)]
fn rests_unloaded(world: &World, support: &Support, block: &Block, lane: usize, h: f64) -> bool {
    let ([a, b], touch, grain) = (block.sides(lane), block.touch(lane), block.grain[lane]);
    let approach = touch.approach(velocity(world, b) - world.velocity[a]);
    let (one, other) = (support.hold(a), support.hold(b));
    let overlaps = (block.clearance(lane) < -TOUCH * grain)
        & ((approach > 0.0) | one.is_held() | other.is_held());
    let none_is_free = one.is_held() & (other.is_held() | !block.bearing(lane).both_move);
    let is_in_pile = (one.is_packed() | other.is_packed()) & none_is_free;
    // A stack takes some substeps to pass its weight down, and must not come apart meanwhile.
    let stays = (block.resting >> lane & 1 == 1) & (world.acceleration[a].dot(touch.normal) != 0.0);
    (approach * h <= REST_SPEED * grain) & (overlaps | is_in_pile | stays)
}

/// Whether a pair that does not rest may touch within `h`.
#[inline(always)]
fn may_hit(world: &World, support: &Support, block: &Block, lane: usize, h: f64) -> bool {
    let ([a, b], touch) = (block.sides(lane), block.touch(lane));
    let Path { velocity, acceleration, .. } = flight(world, support, b) - flight(world, support, a);
    let pull = touch.approach(acceleration).max(0.0) - touch.lift(velocity).min(0.0);
    let closing = (touch.approach(velocity) + pull * h) * h;
    (touch.gap <= closing.max(0.0) + TOUCH * block.grain[lane])
        & ((closing > 0.0) | (block.fusing >> lane & 1 == 1))
}

#[inline(always)]
fn velocity(world: &World, side: usize) -> DVec2 {
    world.velocity.get(side).copied().unwrap_or_default()
}

/// How a side will fly from where it is: straight if it is held.
#[inline(always)]
fn flight(world: &World, support: &Support, side: usize) -> Path {
    let pull = world.acceleration.get(side).filter(|_| !support.is_held(side));
    let acceleration = pull.copied().unwrap_or_default();
    Path { position: DVec2::ZERO, velocity: velocity(world, side), acceleration }
}
