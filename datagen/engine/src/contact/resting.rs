//! Resting contact: which pairs rest, and the two halves of a substep around its flight.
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
use super::touch::{Other, REST_SPEED, SEAM, TOUCH, Touch};
use crate::geometry::{Arena, Hull, Path, quantile};
use crate::journal::{Concern, Journal};
use crate::outcomes::fuses;
use crate::world::{World, retain};

/// The substep is such that acceleration × substep² is this many grains.
const SAG: f64 = 0.002;
/// Grains of overlap above which the substep is shortened, and above which that is reported.
const TIGHT: f64 = 0.24;
const CRUSHED: f64 = 1.0;
const MOST_TIGHTNESS: f64 = 16.0;
/// No pair rests across a wider gap, in grains.
const WIDEST: f64 = 0.08;

/// What the loops over pairs read of a body, close together. A wall is one more, at the end.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub velocity: DVec2,
    pub inverse_mass: f64,
    pub grain: f64,
    hull: Hull,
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

    pub fn fuses_with(&self, other: &Self) -> bool {
        self.collide.zip(other.collide).is_some_and(|(a, b)| fuses(a.max(b)))
    }
}

pub(super) struct Resting {
    /// The walls for which the pairs were found.
    pub walls: Walls,
    near: Near,
    sides: Vec<Side>,
    support: Support,
    has_slack: bool,
    /// How many times shorter the substep is, to keep a heavy pile from sagging.
    tightness: f64,
    /// For how many seconds of film some overlap has been too deep.
    sagging: f64,
    /// The last substep.
    h: f64,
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
            sagging: 0.0,
            h: 1e-3 * world.room.frame_time(),
        }
    }

    pub fn support(&self) -> &Support {
        &self.support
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
    }

    /// The longest substep in which the hardest pressed body sags little.
    pub fn substep(&self, world: &World) -> f64 {
        /// Substeps in a frame.
        const FEWEST: f64 = 2.0;
        const MOST: f64 = 8192.0;
        let pressing = |pair: &Pair| {
            let [a, b] = pair.sides(pair.body as usize);
            let pull = world.acceleration[a].length_squared().max(world.acceleration[b].length_squared());
            pull.sqrt() - pair.touch.lift(world.velocity[a]).min(0.0)
        };
        let resting = self.near.pairs.iter().filter(|pair| pair.is_resting);
        let hardest = resting.map(pressing).fold(world.gravity().length(), f64::max);
        let grain = quantile(world.len(), 0.1, |index| world.grain(index));
        let frame_time = world.room.frame_time();
        ((SAG * grain / hardest).sqrt().min(frame_time / FEWEST) / self.tightness).max(frame_time / MOST)
    }

    /// The first half of a substep of length `h`.
    pub fn press(&mut self, world: &mut World, h: f64) {
        self.h = h;
        self.sides.iter_mut().zip(&world.velocity).for_each(|(side, &velocity)| side.velocity = velocity);
        self.select(world);
        let Self { near, sides, support: Support { holds, half_kicks, .. }, .. } = self;
        let pull = |(hold, acceleration): (&Hold, &DVec2)| if hold.is_held() { acceleration * (h / 2.0) } else { DVec2::ZERO };
        half_kicks.clear();
        half_kicks.extend(holds.iter().zip(&world.acceleration).map(pull).chain([DVec2::ZERO]));
        for pair in near.pairs.iter().filter(|pair| pair.load > 0.0) {
            let ([a, b], impulse) = (pair.sides(world.len()), pair.touch.normal * (pair.load * h / 2.0));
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
        /// Seconds of film for which an overlap may be too deep, as it is in a crash.
        const PATIENCE: f64 = 0.2;
        let depth = |pair: &Pair| -pair.clearance() / self.grain(pair);
        let worst = self.near.pairs.iter().map(depth).fold(0.0, f64::max);
        self.sagging = if worst > TIGHT { self.sagging + elapsed / world.room.time_scale } else { 0.0 };
        if self.sagging > PATIENCE || worst > 2.0 * CRUSHED {
            if worst > CRUSHED && self.tightness == MOST_TIGHTNESS {
                journal.raise(Concern::Crushed, world.time);
            }
            // The sag goes with the square of the substep.
            self.tightness = (self.tightness * (1.2 * worst / TIGHT).sqrt().min(2.0)).min(MOST_TIGHTNESS);
            self.sagging = 0.0;
        }
        journal.energy_changed = true;
    }

    fn grain(&self, pair: &Pair) -> f64 {
        let [a, b] = pair.sides(self.sides.len() - 1);
        self.sides[a].grain.min(self.sides[b].grain)
    }

    fn sweep(&mut self, kind: Sweep, world: &mut World) {
        springs::sweep(kind, &mut self.near.pairs, &mut self.sides, self.h);
        world.velocity.iter_mut().zip(&self.sides).for_each(|(velocity, side)| *velocity = side.velocity);
    }

    /// Reads the bodies, and brings the pairs and their geometry up to date.
    fn measure(&mut self, world: &World) {
        let Self { near, sides, .. } = self;
        sides.pop();
        let mut reshaped = Vec::new();
        for index in 0..world.len() {
            let (side, kind) = (Side::of(world, index), |side: &Side| (side.hull, side.inverse_mass, side.collide));
            match sides.get_mut(index) {
                Some(old) => reshaped.extend((kind(&std::mem::replace(old, side)) != kind(&side)).then_some(index)),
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
                    let (position, velocity) = (world.position[b] - world.position[a], other.velocity - one.velocity);
                    let relative = Path { position, velocity, acceleration: DVec2::ZERO };
                    Touch::of_bodies(&arena, one.hull + other.hull, relative, SEAM * grain)
                }
            };
            // A box that slides off a corner turns to another face, which has borne no load.
            if touch.normal.dot(pair.touch.normal) < 0.9 {
                (pair.load, pair.is_resting) = (0.0, false);
            }
            pair.touch = touch;
            if pair.slack != Some(0.0) {
                // A spring takes over the last of a resting pair's slack.
                let least = grain * if pair.is_resting { 0.01 } else { TOUCH };
                let slack = pair.slack.unwrap_or(f64::INFINITY).min(-pair.touch.gap);
                let has_slack = slack > least && !one.fuses_with(other);
                pair.slack = Some(if has_slack { slack } else { 0.0 });
                self.has_slack |= has_slack;
            }
        }
    }

    /// Decides which pairs rest in this substep. All others are left to the flight's impacts.
    fn select(&mut self, world: &World) {
        let Self { near, sides, support: Support { holds, .. }, h, .. } = self;
        let wall = world.len();
        let mut before = std::mem::replace(holds, vec![Hold::default(); wall + 1]);
        before.resize(wall + 1, Hold::default());
        let mut undecided = Vec::new();
        for (index, pair) in near.pairs.iter_mut().enumerate() {
            let [a, b] = pair.sides(wall);
            let (gap, grain) = (pair.clearance(), sides[a].grain.min(sides[b].grain));
            pair.is_resting = pair.load > 0.0;
            if !pair.is_resting && gap < WIDEST * grain && !sides[a].fuses_with(&sides[b]) {
                let approach = pair.touch.approach(sides[b].velocity - sides[a].velocity);
                let is_held = [a, b].map(|side| before[side].is_held());
                let is_free = |side: usize| !before[side].is_held() && sides[side].inverse_mass > 0.0;
                let overlaps = gap < -TOUCH * grain && (approach > 0.0 || is_held != [false; 2]);
                let is_in_pile = (before[a].is_packed() || before[b].is_packed()) && !is_free(a) && !is_free(b);
                pair.is_resting = approach * *h <= REST_SPEED * grain && (overlaps || is_in_pile);
                undecided.extend((!pair.is_resting).then_some(index));
            }
            if pair.is_resting {
                hold(holds, sides, pair);
            }
        }
        // What settles on a body that has just settled does so too, all the way up a stack.
        loop {
            let count = undecided.len();
            undecided.retain(|&index| {
                let pair = &mut near.pairs[index];
                let [a, b] = pair.sides(wall);
                let relative = flight(world, holds, sides, b) - flight(world, holds, sides, a);
                let (touch, grain) = (Touch { gap: pair.clearance(), ..pair.touch }, sides[a].grain.min(sides[b].grain));
                pair.is_resting = touch.settles(relative, || world.restitution(a, pair.other.index()), grain);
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
    fn watch(&mut self, world: &World) {
        let Self { near, sides, support: Support { holds, is_calm, watched, .. }, h, .. } = self;
        let (arena, h) = (Arena::new(&world.room.stage), *h);
        is_calm.clear();
        is_calm.extend((0..world.len()).map(|index| {
            let path = flight(world, holds, sides, index).shifted(world.position[index]);
            let swept = path.bounds(h).grown(sides[index].hull.reach());
            near.covers(index, swept) && !(arena.walls == Walls::Remove && arena.is_near_wall(swept))
        }));
        watched.clear();
        for pair in &near.pairs {
            let [a, b] = pair.sides(world.len());
            let (velocity, grain) = (sides[b].velocity - sides[a].velocity, sides[a].grain.min(sides[b].grain));
            let mut closing = pair.touch.approach(velocity) * h;
            let may_hit = if pair.is_resting {
                closing > REST_SPEED * grain
            } else {
                let pull = (flight(world, holds, sides, b) - flight(world, holds, sides, a)).acceleration;
                closing += (pair.touch.approach(pull).max(0.0) - pair.touch.lift(velocity).min(0.0)) * h * h;
                pair.touch.gap <= closing.max(0.0) + TOUCH * grain && (closing > 0.0 || sides[a].fuses_with(&sides[b]))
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
    Path { position: DVec2::ZERO, velocity: sides[side].velocity, acceleration: pull.copied().unwrap_or_default() }
}
