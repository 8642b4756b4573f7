//! A body during a flight, laid out for the loops that predict its impacts.

use std::ops::{Index, IndexMut};

use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::support::Support;
use crate::geometry::{Bounds, Hull, Path, quantile};
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub index: u32,
    /// Its flight from the time `since` on.
    pub path: Path,
    pub since: f64,
    pub hull: Hull,
    pub inverse_mass: f64,
    /// Counts the changes to its flight.
    pub version: u32,
    pub collide: Collide,
    /// Its legs in a row with no neighbour.
    pub lonely_legs: u8,
    /// Velocity that it gets at the end, for forces that its path does not follow.
    pub owed: DVec2,
    /// Its impacts in this flight that lost energy.
    pub losses: u32,
    /// Its impacts in this flight that came with no way travelled since the last.
    pub stalls: u32,
    /// Whether it is to be found by its leg, and no longer by its berth.
    pub is_launched: bool,
    pub has_own_restitution: bool,
    /// Whether it is just its hull.
    pub is_plain: bool,
    /// At least how far it had gone by `since`, along either axis.
    pub way: f32,
}

impl Mover {
    /// The body as the world has it, at the time `since`.
    #[inline(always)]
    pub fn new(world: &World, index: usize, since: f64) -> Self {
        Self {
            index: index as u32,
            is_launched: false,
            has_own_restitution: world.matter[index].restitution.get().is_some(),
            is_plain: world.is_plain() || world.figure(index).is_plain(),
            way: 0.0,
            path: world.path(index),
            since,
            hull: world.hull(index),
            inverse_mass: world.inverse_mass(index),
            version: 0,
            collide: if world.is_solid(index) { world.collide(index) } else { Collide::Pass },
            lonely_legs: 0,
            owed: DVec2::ZERO,
            losses: 0,
            stalls: 0,
        }
    }

    /// The body at the start of a step.
    #[inline(always)]
    pub fn at_start(world: &World, support: Option<&Support>, index: usize) -> Self {
        let mut mover = Self::new(world, index, 0.0);
        if let Some(support) = support.filter(|support| support.is_held(index)) {
            (mover.path.acceleration, mover.owed) = (DVec2::ZERO, support.half_kicks[index]);
        }
        mover
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }

    pub fn is_solid(&self) -> bool {
        self.collide != Collide::Pass
    }

    /// Its flight from `time` on.
    pub fn path_at(&self, time: f64) -> Path {
        self.path.after(time - self.since)
    }

    /// Moves the start of its flight to `time`.
    pub fn catch_up(&mut self, time: f64) {
        self.way += self.path.travel(time - self.since) as f32;
        (self.path, self.since) = (self.path_at(time), time);
    }

    /// The box that it sweeps in `time`, with a margin that keeps bodies which touch exactly from
    /// missing each other by a rounding error.
    #[inline(always)]
    pub fn swept(&self, time: f64) -> Bounds {
        let reach = self.hull.reach();
        self.path.bounds(time).grown(reach * (1.0 + 1e-9) + 1e-15 * self.path.position.abs())
    }
}

/// The bodies that are awake in a flight, by their index in the world. The others just drift.
#[derive(Default)]
pub(super) struct Movers {
    pub awake: Vec<Mover>,
    /// Each body's place among those.
    places: Vec<u32>,
}

const ASLEEP: u32 = u32::MAX;

impl Movers {
    /// Puts all of `count` bodies to sleep.
    pub fn reset(&mut self, count: usize) {
        if 16 * self.awake.len() > count {
            self.places.clear();
        } else {
            self.awake.iter().for_each(|mover| self.places[mover.index as usize] = ASLEEP);
        }
        self.awake.clear();
        self.places.resize(count, ASLEEP);
    }

    #[inline]
    pub fn place(&self, index: usize) -> usize {
        self.places[index] as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Mover> {
        self.awake.get(*self.places.get(index)? as usize)
    }

    /// Takes in a body that was asleep, or is new to the world.
    #[inline(always)]
    pub fn add(&mut self, mover: Mover) {
        let index = mover.index as usize;
        if index >= self.places.len() {
            self.places.resize(index + 1, ASLEEP);
        }
        self.places[index] = self.awake.len() as u32;
        self.awake.push(mover);
    }
}

impl Index<usize> for Movers {
    type Output = Mover;

    #[inline]
    fn index(&self, index: usize) -> &Mover {
        &self.awake[self.place(index)]
    }
}

impl IndexMut<usize> for Movers {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Mover {
        &mut self.awake[self.places[index] as usize]
    }
}

/// A size that holds a usual body with its way in `time`, if that way is not so long that it passes
/// many others. `index` gives each of `count` bodies.
pub(super) fn usual_leg(
    world: &World,
    count: usize,
    index: impl Fn(usize) -> usize,
    time: f64,
) -> f64 {
    let of =
        |share, value: &dyn Fn(usize) -> f64| quantile(count, share, |each| value(index(each)));
    let size = |index: usize| world.hull(index).size();
    let size = of(0.95, &size).min(3.0 * of(0.5, &size));
    let travel = of(0.95, &|index| world.path(index).travel(time));
    let spread = |axis: usize| {
        of(0.9, &|index| world.position[index][axis])
            - of(0.1, &|index| world.position[index][axis])
    };
    let spacing = (spread(0) * spread(1) / count.max(1) as f64).sqrt();
    (1.25 * (size + travel.min(size.max(spacing)))).max(1e-300)
}
