//! Resting contact: the two halves of a substep around its flight.
//!
//! A resting pair carries a load, which acts like any other force: half a kick before the flight
//! and half after. A sweep of [`springs`] follows each half and corrects the loads.

use flipbook_formats::Walls;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::easing::ease_apart;
use super::near::{Near, Pair};
use super::springs::{self, Sweep};
use super::support::{Hold, Support};
use super::touch::{Other, SEAM, TOUCH, Touch};
use crate::geometry::{Arena, Hull, Path, quantile};
use crate::journal::{Concern, Journal};
use crate::outcomes::fuses;
use crate::world::{World, retain};

/// The substep is such that acceleration × substep² is this many grains.
const SAG: f64 = 0.002;
/// Grains of overlap: below the first a shortened substep grows again, above the second it is
/// shortened, and above the third that is reported as not enough.
const LOOSE: f64 = 0.16;
const TIGHT: f64 = 0.25;
const CRUSHED: f64 = 1.0;
const MOST_TIGHTNESS: f64 = 8.0;

/// What the loops over pairs read of a body, close together. A wall is one more, at the end.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub velocity: DVec2,
    pub inverse_mass: f64,
    pub grain: f64,
    pub hull: Hull,
    /// `None` for the wall.
    collide: Option<Collide>,
}

impl Side {
    const WALL: Self = Self {
        velocity: DVec2::ZERO,
        inverse_mass: 0.0,
        grain: f64::INFINITY,
        hull: Hull { half: DVec2::ZERO, radius: 0.0 },
        collide: None,
    };

    fn of(world: &World, index: usize) -> Self {
        Self {
            velocity: world.velocity[index],
            inverse_mass: world.inverse_mass(index),
            grain: world.grain(index),
            hull: world.hull(index),
            collide: Some(world.collide(index)),
        }
    }

    /// Gives the second of two sides an impulse, and the first its opposite.
    pub fn push(sides: &mut [Self], [a, b]: [usize; 2], impulse: DVec2) {
        sides[a].velocity -= impulse * sides[a].inverse_mass;
        sides[b].velocity += impulse * sides[b].inverse_mass;
    }

    pub fn fuses_with(&self, other: &Self) -> bool {
        self.collide.zip(other.collide).is_some_and(|(a, b)| fuses(a.max(b)))
    }
}

pub(super) struct Resting {
    /// The walls for which the pairs were found.
    pub walls: Walls,
    pub near: Near,
    pub sides: Vec<Side>,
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
            support: Support::default(),
            has_slack: false,
            tightness: 1.0,
            h: 1e-3 * world.room.frame_time(),
        }
    }

    pub fn is_needed(&self) -> bool {
        self.has_slack || self.near.pairs.iter().any(|pair| pair.is_resting)
    }

    /// Finds what rests on what, in a world that may have changed in any way.
    pub fn review(&mut self, world: &World) {
        self.measure(world);
        self.select(world);
    }

    pub fn retain(&mut self, stays: &[bool]) {
        self.near.retain(stays);
        self.sides.pop();
        retain(&mut self.sides, stays);
        self.sides.push(Side::WALL);
        retain(&mut self.support.holds, stays);
        retain(&mut self.support.half_kicks, stays);
    }

    /// The longest substep in which the hardest pressed body sags little.
    pub fn substep(&self, world: &World) -> f64 {
        /// Substeps in a frame.
        const FEWEST: f64 = 2.0;
        const MOST: f64 = 8192.0;
        let pressing = |pair: &Pair| {
            let [a, b] = pair.sides(pair.body as usize);
            let pull =
                world.acceleration[a].length_squared().max(world.acceleration[b].length_squared());
            pull.sqrt() - pair.touch.lift(world.velocity[a]).min(0.0)
        };
        let resting = self.near.pairs.iter().filter(|pair| pair.is_resting);
        let hardest = resting.map(pressing).fold(world.gravity().length(), f64::max);
        let grain = quantile(world.len(), 0.1, |index| world.grain(index));
        let frame_time = world.room.frame_time();
        ((SAG * grain / hardest).sqrt().min(frame_time / FEWEST) / self.tightness)
            .max(frame_time / MOST)
    }

    /// The first half of a substep of length `h`.
    pub fn press(&mut self, world: &mut World, h: f64) {
        self.h = h;
        self.sides
            .iter_mut()
            .zip(&world.velocity)
            .for_each(|(side, &velocity)| side.velocity = velocity);
        self.select(world);
        let Self { near, sides, support: Support { holds, half_kicks, .. }, .. } = self;
        let pull = |(hold, acceleration): (&Hold, &DVec2)| {
            if hold.is_held() { acceleration * (h / 2.0) } else { DVec2::ZERO }
        };
        half_kicks.clear();
        half_kicks.extend(holds.iter().zip(&world.acceleration).map(pull).chain([DVec2::ZERO]));
        for pair in near.pairs.iter_mut().filter(|pair| pair.load > 0.0) {
            pair.kick = pair.load * h / 2.0;
            let ([a, b], impulse) = (pair.sides(world.len()), pair.touch.normal * pair.kick);
            half_kicks[a] -= impulse * sides[a].inverse_mass;
            half_kicks[b] += impulse * sides[b].inverse_mass;
        }
        sides.iter_mut().zip(half_kicks).for_each(|(side, kick)| side.velocity += *kick);
        self.sweep(Sweep::Press, world);
        self.watch(world);
    }

    /// The second half. The flight has given the second half kick.
    pub fn relax(&mut self, world: &mut World, h: f64) {
        if self.has_slack {
            ease_apart(world, &mut self.near.pairs, &self.sides, h);
        }
        self.measure(world);
        self.sweep(Sweep::Relax, world);
    }

    /// Shortens the substep while overlaps stay deep, and reports those that it cannot mend.
    pub fn assess(&mut self, world: &World, journal: &mut Journal, elapsed: f64) {
        /// The share of its extra tightness that a pile loses in a second of film, while it can.
        const LOOSENING: f64 = 6.0;
        let depth = |pair: &Pair| -pair.clearance() / self.grain(pair);
        let worst = self.near.pairs.iter().map(depth).fold(0.0, f64::max);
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
        self.tightness = (self.tightness * factor).clamp(1.0, MOST_TIGHTNESS);
        journal.energy_changed = true;
    }

    fn grain(&self, pair: &Pair) -> f64 {
        let [a, b] = pair.sides(self.sides.len() - 1);
        self.sides[a].grain.min(self.sides[b].grain)
    }

    fn sweep(&mut self, kind: Sweep, world: &mut World) {
        springs::sweep(kind, &mut self.near.pairs, &mut self.sides, self.h);
        world
            .velocity
            .iter_mut()
            .zip(&self.sides)
            .for_each(|(velocity, side)| *velocity = side.velocity);
    }

    /// Reads the bodies, and brings the pairs and their geometry up to date.
    fn measure(&mut self, world: &World) {
        let Self { near, sides, .. } = self;
        sides.pop();
        let mut reshaped = Vec::new();
        for index in 0..world.len() {
            let (side, kind) = (Side::of(world, index), |side: &Side| {
                (side.hull, side.inverse_mass, side.collide)
            });
            match sides.get_mut(index) {
                Some(old) => reshaped
                    .extend((kind(&std::mem::replace(old, side)) != kind(&side)).then_some(index)),
                None => sides.push(side),
            }
        }
        sides.push(Side::WALL);
        near.forget(&reshaped);
        near.update(world, self.h, |index| (sides[index].hull.reach(), sides[index].grain));

        let arena = Arena::new(&world.room.stage);
        self.has_slack = false;
        for pair in &mut near.pairs {
            let [a, b] = pair.sides(world.len());
            let (one, other, grain) = (&sides[a], &sides[b], sides[a].grain.min(sides[b].grain));
            let touch = match pair.other {
                Other::Wall(wall) => Touch::of_wall(&arena, wall, one.hull, world.position[a]),
                Other::Body(_) => {
                    let (position, velocity) =
                        (world.position[b] - world.position[a], other.velocity - one.velocity);
                    let relative = Path { position, velocity, acceleration: DVec2::ZERO };
                    Touch::of_bodies(&arena, one.hull + other.hull, relative, SEAM * grain)
                }
            };
            let (kick, before) =
                (std::mem::take(&mut pair.kick), std::mem::replace(&mut pair.touch, touch).normal);
            if touch.normal.dot(before) < 0.9 {
                // A box that slides off a corner turns to another face, which has borne no load.
                (pair.load, pair.is_resting) = (0.0, false);
            } else {
                // The second half kick belongs along the new normal, or sliding would gain energy.
                Side::push(sides, [a, b], (touch.normal - before) * kick);
            }
            if pair.slack > 0.0 {
                // A spring takes over the last of a resting pair's slack.
                let least = grain * if pair.is_resting { 0.01 } else { TOUCH };
                let slack = pair.slack.min(-pair.touch.gap);
                let has_slack = slack > least && !sides[a].fuses_with(&sides[b]);
                pair.slack = if has_slack { slack } else { 0.0 };
                self.has_slack |= has_slack;
            }
        }
    }
}
