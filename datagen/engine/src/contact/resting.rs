//! Resting contact: the two halves of a substep around its flight.
//!
//! A resting pair carries a load, which acts like any other force: half a kick before the flight
//! and half after. A sweep of [`springs`] follows each half and corrects the loads.

use fearless_simd::{f64x8, prelude::*};
use flipbook_formats::Walls;
use flipbook_formats::scene::Collide;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::block::{Block, Column, lanes};
use super::easing::ease_apart;
use super::gauge::Gauge;
use super::near::Near;
use super::pairs::Turn;
use super::springs;
use super::support::{Hold, Support};
use crate::columns::{rearrange, retain};
use crate::geometry::{Arena, Hull, quantile};
use crate::instructions::vectorized;
use crate::journal::{Concern, Journal};
use crate::outcomes::fuses;
use crate::threads::in_parts;
use crate::world::World;

/// The substep is such that acceleration × substep² is this many grains.
const SAG: f64 = 0.002;
/// Grains of overlap: below the first a shortened substep grows again, above the second it is
/// shortened, and above the third that is reported as not enough.
const LOOSE: f64 = 0.2;
const TIGHT: f64 = 0.25;
const CRUSHED: f64 = 1.0;
const MOST_TIGHTNESS: f64 = 8.0;

/// What a pair is made from. When it changes, the body's pairs are made anew.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Side {
    pub inverse_mass: f64,
    pub grain: f64,
    pub hull: Hull,
    /// Whether it is just its hull.
    pub is_plain: bool,
    /// It has no berth and no pairs.
    pub is_particle: bool,
    /// How many it has, since it does not collide with those that they join it to.
    bonds: usize,
    /// `None` for a wall.
    collide: Option<Collide>,
}

impl Side {
    pub const WALL: Self = Self {
        inverse_mass: 0.0,
        grain: f64::INFINITY,
        hull: Hull { half: DVec2::ZERO, radius: 0.0 },
        is_plain: true,
        is_particle: false,
        bonds: 0,
        collide: None,
    };

    fn of(world: &World, index: usize) -> Self {
        let is_particle = world.matter[index].is_particle;
        Self {
            is_plain: world.figure(index).is_plain(),
            is_particle,
            bonds: if is_particle { 0 } else { world.bonds.partners(index).count() },
            inverse_mass: world.inverse_mass(index),
            grain: world.grain(index),
            hull: world.hull(index),
            collide: Some(world.collide(index)),
        }
    }

    pub fn moves(&self) -> bool {
        self.inverse_mass > 0.0
    }

    pub fn fuses_with(&self, other: &Self) -> bool {
        self.collide.zip(other.collide).is_some_and(|(a, b)| fuses(a.max(b)))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Resting {
    /// The walls for which the pairs were found.
    pub walls: Walls,
    pub near: Near,
    #[serde(skip)]
    pub sides: Vec<Side>,
    #[serde(skip)]
    pub least_grain: f64,
    /// That of the world when the sides were read.
    #[serde(skip)]
    edition: u64,
    pub support: Support,
    has_slack: bool,
    /// How many times shorter the substep is, to keep a heavy pile from sagging.
    tightness: f64,
    /// The last substep.
    pub h: f64,
}

impl Resting {
    /// It knows of no pair before a [`review`](Self::review).
    pub fn new(world: &World) -> Self {
        Self {
            walls: world.room.stage.walls,
            near: Near::new(world),
            sides: Vec::new(),
            least_grain: 0.0,
            edition: 0,
            support: Support::default(),
            has_slack: false,
            tightness: 1.0,
            h: 1e-3 * world.room.frame_time(),
        }
    }

    pub fn is_needed(&self) -> bool {
        self.has_slack || self.near.pairs.blocks().any(|block| block.resting != 0)
    }

    /// Finds what rests on what, in a world that may have changed in any way.
    pub fn review(&mut self, world: &mut World) {
        self.measure(world, false);
        self.select(world);
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self, world: &World) {
        self.near.file(world);
        self.read_sides(world);
    }

    pub fn retain(&mut self, stays: &[bool]) {
        self.near.retain(&mut self.support, stays);
        retain(&mut self.sides, stays);
        retain(&mut self.support.holds, stays);
        retain(&mut self.support.half_kicks, stays);
        self.recount_holds();
    }

    /// Follows a world that has been rearranged.
    pub fn rearrange(&mut self, world: &World, order: &[u32]) {
        self.near.rearrange(world, order);
        rearrange(&mut self.sides, order);
        self.support.half_kicks.resize(order.len(), DVec2::ZERO);
        rearrange(&mut self.support.half_kicks, order);
        self.recount_holds();
    }

    /// Holds go by index, so they are void when indices change.
    fn recount_holds(&mut self) {
        self.support.holds.fill(Hold::default());
        for block in self.near.pairs.blocks() {
            lanes(block.holding).for_each(|lane| self.support.change(block.bearing(lane), true));
        }
    }

    /// The most that `value` gives for any pair in the lanes that `among` picks, and at least 0.
    fn most(
        &mut self,
        among: impl Fn(&Block) -> u8 + Sync,
        value: impl Fn(&Block, usize) -> f64 + Sync,
    ) -> f64 {
        let of_regions = self.near.pairs.survey(|Turn { blocks, .. }, found| {
            let mut most = 0.0;
            for block in &*blocks {
                let values = lanes(among(block)).map(|lane| value(block, lane));
                most = values.fold(most, |most, value| if value > most { value } else { most });
            }
            found.push(most);
        });
        of_regions.into_iter().fold(0.0, f64::max)
    }

    /// The longest substep in which the hardest pressed body sags little.
    pub fn substep(&mut self, world: &World) -> f64 {
        /// Substeps in a frame.
        const FEWEST: f64 = 2.0;
        const MOST: f64 = 8192.0;
        let pressing = |block: &Block, lane: usize| {
            let ([a, b], pull) = (block.sides(lane), |pull: &DVec2| pull.length_squared());
            let pull =
                pull(&world.acceleration[a]).max(world.acceleration.get(b).map_or(0.0, pull));
            pull.sqrt() - block.touch(lane).lift(world.velocity[a]).min(0.0)
        };
        let hardest = self.most(|block| block.resting, pressing).max(world.gravity().length());
        let grain = quantile(world.len(), 0.1, |index| world.grain(index));
        let frame_time = world.room.frame_time();
        ((SAG * grain / hardest).sqrt().min(frame_time / FEWEST) / self.tightness)
            .max(frame_time / MOST)
    }

    /// The first half of a substep of length `h`.
    pub fn press(&mut self, world: &mut World, h: f64) {
        self.h = h;
        self.select(world);
        let Self { near, support: Support { holds, half_kicks, .. }, .. } = self;
        let World { velocity, acceleration, level, .. } = world;
        half_kicks.resize(velocity.len(), DVec2::ZERO);
        in_parts([half_kicks], |start, [kicks]| {
            for ((kick, hold), pull) in
                kicks.iter_mut().zip(&holds[start..]).zip(&acceleration[start..])
            {
                *kick = pull * if hold.is_held() { h / 2.0 } else { 0.0 };
            }
        });
        near.pairs.sweep::<_, ()>(half_kicks, |Turn { blocks, start, column, .. }, _| {
            let mut half_kicks = Column { start, vectors: column };
            vectorized!(*level, simd => for block in blocks.iter_mut().filter(|block| block.resting != 0) {
                springs::bear(simd, block, &mut half_kicks, h);
            })
        });
        in_parts([velocity], |start, [velocities]| {
            velocities
                .iter_mut()
                .zip(&half_kicks[start..])
                .for_each(|(velocity, kick)| *velocity += kick);
        });
        near.pairs.sweep::<_, ()>(velocity, |Turn { blocks, start, column, .. }, _| {
            let mut velocities = Column { start, vectors: column };
            vectorized!(*level, simd => for block in blocks.iter_mut().filter(|block| block.resting != 0) {
                springs::press(simd, block, &mut velocities, h);
            })
        });
    }

    /// The second half. The flight has given the second half kick.
    pub fn relax(&mut self, world: &mut World) {
        if self.has_slack {
            ease_apart(world, &mut self.near.pairs, self.h);
        }
        self.measure(world, true);
        self.converge(world);
    }

    /// Few pairs can afford more sweeps, until their bodies are at one speed but for rounding.
    fn converge(&mut self, world: &mut World) {
        /// Blocks in all the further sweeps of a substep, and the most of those sweeps.
        const BUDGET: usize = 200;
        const MOST: usize = 50;
        let (h, level) = (self.h, world.level);
        let blocks = self.near.pairs.blocks().take(BUDGET + 1).count();
        for _ in 0..(BUDGET / blocks.max(1)).min(MOST) {
            let unsettled = self.near.pairs.sweep(&mut world.velocity, |Turn { blocks, start, column, .. }, unsettled| {
                let mut velocities = Column { start, vectors: column };
                vectorized!(level, simd => for block in blocks.iter_mut().filter(|block| block.resting != 0) {
                    let owed = [f64x8::splat(simd, 0.0); 2];
                    unsettled.extend(springs::relax(block, &mut velocities, owed, h).then_some(()));
                })
            });
            if unsettled.is_empty() {
                break;
            }
        }
    }

    /// Shortens the substep while overlaps stay deep, and reports those that it cannot mend.
    pub fn assess(&mut self, world: &World, journal: &mut Journal, elapsed: f64) {
        /// The share of its extra tightness that a pile loses in a second of film, while it can.
        const LOOSENING: f64 = 6.0;
        let depth = |block: &Block, lane: usize| -block.clearance(lane) / block.grain[lane];
        let worst = self.most(|block| block.live, depth);
        if worst > CRUSHED && self.tightness == MOST_TIGHTNESS {
            journal.raise(Concern::Crushed, world.time);
        }
        // The sag goes with the square of the substep. Between the two bounds nothing changes, so
        // that a pile comes to rest.
        let factor = match worst {
            _ if worst > TIGHT => (1.1 * worst / TIGHT).sqrt().min(2.0),
            _ if worst < LOOSE => (1.0 - LOOSENING * elapsed / world.room.time_scale).max(0.9),
            _ => 1.0,
        };
        // A large pile that sags little may take a longer substep, since there the time is felt.
        let least = if world.len() >= super::FEWEST_TO_SORT { 0.9 } else { 1.0 };
        self.tightness = (self.tightness * factor).clamp(least, MOST_TIGHTNESS);
        journal.energy_changed = true;
    }

    /// Brings the pairs and their geometry up to date, and may relax each as it goes.
    fn measure(&mut self, world: &mut World, relaxes: bool) {
        /// Blocks that are all measured first, so that no sweep waits for a root.
        const BATCH: usize = 8;
        self.read_sides(world);
        let (h, Self { near, sides, support, .. }) = (self.h, &mut *self);
        near.update(world, sides, support, h);
        let (mut velocity, level) = (std::mem::take(&mut world.velocity), world.level);
        let gauge = Gauge { arena: Arena::new(&world.room.stage), world, sides };
        let loose = near.pairs.sweep(&mut velocity, |Turn { blocks, start, column, .. }, loose| {
            let mut velocities = Column { start, vectors: column };
            vectorized!(level, simd => for batch in blocks.chunks_mut(BATCH) {
                let mut owed = [[f64x8::splat(simd, 0.0); 2]; BATCH];
                for (block, owed) in batch.iter_mut().zip(&mut owed).filter(|(block, _)| block.live != 0) {
                    *owed = gauge.measure(simd, block, &velocities);
                    loose.extend((block.loose != 0).then_some(()));
                }
                for (block, &owed) in batch.iter_mut().zip(&owed) {
                    if relaxes && block.resting != 0 {
                        springs::relax(block, &mut velocities, owed, h);
                    }
                }
            })
        });
        (world.velocity, self.has_slack) = (velocity, !loose.is_empty());
    }

    fn read_sides(&mut self, world: &World) {
        if std::mem::replace(&mut self.edition, world.edition) == world.edition {
            return;
        }
        let sides: Vec<Side> = (0..world.len()).map(|index| Side::of(world, index)).collect();
        let is_same = |index: usize| self.sides.get(index).is_none_or(|&old| old == sides[index]);
        let stays: Vec<bool> = (0..world.len()).map(is_same).collect();
        self.least_grain = sides.iter().map(|side| side.grain).fold(f64::INFINITY, f64::min);
        self.sides = sides;
        self.support.holds.resize(world.len(), Hold::default());
        if stays.contains(&false) {
            self.near.forget(&mut self.support, &stays);
        }
    }
}
