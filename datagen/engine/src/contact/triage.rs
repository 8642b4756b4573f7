//! Shares the near pairs of a substep between the soft contacts and the flight's impacts.

use flipbook_formats::Walls;
use glam::DVec2;

use super::near::Pair;
use super::resting::{Resting, Side};
use super::support::{Hold, Support};
use super::touch::{Other, REST_SPEED, TOUCH, Touch};
use crate::geometry::{Arena, Path};
use crate::world::World;

/// No pair starts to rest across a wider gap, in grains.
const WIDEST: f64 = 0.08;

impl Resting {
    /// Decides which pairs rest in this substep. All others are left to the flight's impacts.
    pub(super) fn select(&mut self, world: &World) {
        let Self { near, sides, support: Support { holds, half_kicks, .. }, h, .. } = self;
        let wall = world.len();
        let mut before = std::mem::replace(holds, vec![Hold::default(); wall + 1]);
        before.resize(wall + 1, Hold::default());
        let mut undecided = Vec::new();
        for (index, pair) in near.pairs.iter_mut().enumerate() {
            let [a, b] = pair.sides(wall);
            let (gap, grain) = (pair.clearance(), sides[a].grain.min(sides[b].grain));
            let was_resting = std::mem::replace(&mut pair.is_resting, pair.load > 0.0);
            if !pair.is_resting && gap < WIDEST * grain && !sides[a].fuses_with(&sides[b]) {
                let approach = pair.touch.approach(sides[b].velocity - sides[a].velocity);
                let is_held = [a, b].map(|side| before[side].is_held());
                let is_free =
                    |side: usize| !before[side].is_held() && sides[side].inverse_mass > 0.0;
                let overlaps = gap < -TOUCH * grain && (approach > 0.0 || is_held != [false; 2]);
                let is_in_pile =
                    (before[a].is_packed() || before[b].is_packed()) && !is_free(a) && !is_free(b);
                // A stack takes some substeps to pass its weight down, and must not come apart meanwhile.
                let stays = was_resting && world.acceleration[a].dot(pair.touch.normal) != 0.0;
                pair.is_resting =
                    approach * *h <= REST_SPEED * grain && (overlaps || is_in_pile || stays);
                undecided.extend((!pair.is_resting).then_some(index));
            }
            if pair.is_resting {
                hold(holds, sides, pair);
            }
        }
        // A held body goes where its loads and forces took it in the last substep.
        let tendency = |holds: &[Hold], side: usize| {
            let path = flight(world, holds, sides, side);
            let kick =
                half_kicks.get(side).filter(|_| holds[side].is_held() && before[side].is_held());
            kick.map_or(path, |kick| Path { acceleration: kick * (2.0 / *h), ..path })
        };
        // What settles on a body that has just settled does so too, all the way up a stack.
        loop {
            let count = undecided.len();
            undecided.retain(|&index| {
                let pair = &mut near.pairs[index];
                let [a, b] = pair.sides(wall);
                let mut relative = tendency(holds, b) - tendency(holds, a);
                if sides[a].inverse_mass == 0.0 || sides[b].inverse_mass == 0.0 {
                    // The next tile of a floor must be ready before the last one lets go.
                    let own = world.acceleration.get(b).copied().unwrap_or_default()
                        - world.acceleration[a];
                    if pair.touch.approach(own) > pair.touch.approach(relative.acceleration) {
                        relative.acceleration = own;
                    }
                }
                let (touch, grain) = (
                    Touch { gap: pair.clearance(), ..pair.touch },
                    sides[a].grain.min(sides[b].grain),
                );
                pair.is_resting =
                    touch.settles(relative, || world.restitution(a, pair.other.index()), grain);
                if pair.is_resting {
                    hold(holds, sides, pair);
                }
                !pair.is_resting
            });
            if undecided.len() == count {
                break;
            }
        }
    }

    /// Tells the flight where impacts may come in this substep.
    pub(super) fn watch(&mut self, world: &World) {
        let Self { near, sides, support: Support { holds, is_calm, watched, .. }, h, .. } = self;
        let (arena, h) = (Arena::new(&world.room.stage), *h);
        is_calm.clear();
        is_calm.extend((0..world.len()).map(|index| {
            let path = flight(world, holds, sides, index).shifted(world.position[index]);
            let swept = path.bounds(h).grown(sides[index].hull.reach());
            near.covers(index, swept)
                && !(arena.walls == Walls::Remove && arena.is_near_wall(swept))
        }));
        watched.clear();
        for pair in &near.pairs {
            let [a, b] = pair.sides(world.len());
            let (velocity, grain) =
                (sides[b].velocity - sides[a].velocity, sides[a].grain.min(sides[b].grain));
            let mut closing = pair.touch.approach(velocity) * h;
            let may_hit = if pair.is_resting {
                closing > REST_SPEED * grain
            } else {
                let pull =
                    (flight(world, holds, sides, b) - flight(world, holds, sides, a)).acceleration;
                closing += (pair.touch.approach(pull).max(0.0)
                    - pair.touch.lift(velocity).min(0.0))
                    * h
                    * h;
                pair.touch.gap <= closing.max(0.0) + TOUCH * grain
                    && (closing > 0.0 || sides[a].fuses_with(&sides[b]))
            };
            watched.extend(may_hit.then_some((a, pair.other)));
        }
    }
}

/// Notes that the moving sides of a pair rest on each other.
fn hold(holds: &mut [Hold], sides: &[Side], pair: &Pair) {
    let [a, b] = pair.sides(sides.len() - 1);
    for (side, other) in [(a, pair.other), (b, Other::Body(pair.body))] {
        if sides[side].inverse_mass > 0.0 {
            holds[side].add(other);
        }
    }
}

/// How a side will fly from where it is: straight if it is held.
fn flight(world: &World, holds: &[Hold], sides: &[Side], side: usize) -> Path {
    let pull = world.acceleration.get(side).filter(|_| !holds[side].is_held());
    Path {
        position: DVec2::ZERO,
        velocity: sides[side].velocity,
        acceleration: pull.copied().unwrap_or_default(),
    }
}
