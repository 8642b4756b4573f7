//! The `exact` contact solver: frictionless discs and upright rectangles.
//!
//! Impacts are events, each taken at its own time ([`flight`]). Events cannot hold a pile, so when
//! something comes to rest the step is cut into substeps, with soft contacts around the flight of
//! each ([`resting`]). Until then those cost nothing.
//!
//! Many bodies are sorted by place from time to time, so that neighbours are close in memory, and
//! a run of indices is a region that a thread can take ([`tiles`], [`pairs`]).

mod block;
mod easing;
mod flight;
mod gauge;
mod impact;
mod legs;
mod mover;
mod near;
mod pairs;
mod queue;
mod resting;
mod springs;
mod support;
mod tiles;
mod touch;
mod triage;

use flight::{Flight, Scope};
use flipbook_formats::Walls;
use resting::Resting;
use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::geometry::{Arena, Occupancy, bisected};
use crate::journal::Journal;
use crate::world::World;

/// How bodies take their acceleration during a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Course {
    /// All along, on a parabola.
    Curved,
    /// All at the start, and then they go straight.
    Straight,
}

/// With fewer solid bodies, all fit the processor's cache in any order.
const FEWEST_TO_SORT: usize = 2000;
const STEPS_BETWEEN_SORTS: u32 = 48;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Contacts {
    #[serde(skip)]
    flight: Flight,
    /// `None` while nothing rests or overlaps.
    resting: Option<Resting>,
    steps_to_sort: u32,
    /// Since the last sort. After a few, the tiles wait for the next.
    failed_tilings: u32,
}

impl Contacts {
    /// Whether anything rests or overlaps.
    pub fn is_resting(&self) -> bool {
        self.resting.is_some()
    }

    /// Takes in bodies that were placed or changed from outside, which may rest or overlap.
    pub fn review(&mut self, world: &mut World) {
        // Among many bodies the search for pairs is dear, and the flight finds those that settle.
        if self.resting.is_none() && world.len() >= FEWEST_TO_SORT && !has_overlap(world) {
            return;
        }
        let kept = self.resting.take().filter(|resting| resting.walls == world.room.stage.walls);
        let mut resting = kept.unwrap_or_else(|| Resting::new(world));
        resting.review(world);
        self.resting = resting.is_needed().then_some(resting);
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self, world: &World) {
        self.resting.iter_mut().for_each(|resting| resting.restore(world));
    }

    /// Takes the bodies that are gone out of the world, and out of the contacts.
    pub fn sweep(&mut self, world: &mut World) {
        if let (Some(stays), Some(resting)) = (world.sweep(), &mut self.resting) {
            resting.retain(&stays);
        }
    }

    /// Moves every body for `dt` under its present acceleration, through whatever it meets.
    pub fn advance(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        dt: f64,
        course: Course,
    ) -> Result<(), Fault> {
        let end = world.time + dt;
        self.sort_when_due(world);
        if course == Course::Straight {
            for index in (0..world.len()).filter(|&index| !self.is_held(index)) {
                world.velocity[index] += std::mem::take(&mut world.acceleration[index]) * dt;
            }
        }
        let mut left = dt;
        if self.resting.is_none() {
            left -= self.fly(world, journal, dt)?;
            world.sweep();
        }
        if left > 0.0 {
            let mut resting = self.resting.take().unwrap_or_else(|| {
                let mut woken = Resting::new(world);
                woken.review(world);
                woken
            });
            let substeps = (left / resting.substep(world)).ceil().max(1.0);
            for _ in 0..substeps as u64 {
                let h = left / substeps;
                resting.press(world, h);
                self.flight.run(world, journal, h, Scope::Beside(&resting))?;
                world.sweep().iter().for_each(|stays| resting.retain(stays));
                resting.relax(world);
            }
            resting.assess(world, journal, left);
            self.resting = resting.is_needed().then_some(resting);
        }
        world.time = end;
        Ok(())
    }

    fn sort_when_due(&mut self, world: &mut World) {
        if self.steps_to_sort == 0 && world.census.solids >= FEWEST_TO_SORT {
            let order = bisected(&world.position);
            world.rearrange(&order);
            self.resting.iter_mut().for_each(|resting| resting.rearrange(world, &order));
            (self.steps_to_sort, self.failed_tilings) = (STEPS_BETWEEN_SORTS, 0);
        }
        self.steps_to_sort = self.steps_to_sort.saturating_sub(1);
    }

    /// Flies until something comes to rest, and gives the time flown.
    fn fly(&mut self, world: &mut World, journal: &mut Journal, dt: f64) -> Result<f64, Fault> {
        if self.failed_tilings < 2 && tiles::suit(world) {
            if tiles::fly(world, journal, dt) {
                return Ok(dt);
            }
            self.failed_tilings += 1;
        }
        self.flight.run(world, journal, dt, Scope::Free)
    }

    fn is_held(&self, index: usize) -> bool {
        self.resting.as_ref().is_some_and(|resting| resting.support.is_held(index))
    }
}

fn has_overlap(world: &World) -> bool {
    let arena = Arena::new(&world.room.stage);
    let mut taken = Occupancy::new(arena, world.census.solids, |index| world.hull(index));
    (0..world.len()).any(|index| {
        let (position, hull) = (world.position[index], world.hull(index));
        let is_walled = arena.walls == Walls::Bounce && !world.census.is_fixed[index];
        let overlaps = world.census.is_solid[index] && !taken.is_free(position, hull);
        if world.census.is_solid[index] {
            taken.add(position, hull);
        }
        overlaps || (is_walled && !arena.holds(hull, position, 0.0))
    })
}
