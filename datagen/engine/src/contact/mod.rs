//! The `exact` contact solver: frictionless bodies that do not turn.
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
pub(crate) use springs::{BIAS, K, PUSH_OUT};
pub(crate) use touch::{INELASTIC_HOP, Other, SEAM};

use crate::bonds::Ties;
use crate::fault::Fault;
use crate::geometry::{Arena, Occupancy, bisected};
use crate::journal::Journal;
use crate::solver::Course;
use crate::world::World;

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
            // A particle may have shattered a body.
            if resting.sides.len() < world.len() {
                resting.review(world);
            }
        }
    }

    /// Moves every body for `dt` under its present acceleration, through whatever it meets.
    pub fn advance(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        ties: &mut Ties,
        dt: f64,
        course: Course,
    ) -> Result<(), Fault> {
        let end = world.time + dt;
        self.sort_when_due(world);
        course.kick(world, dt, |index| self.is_held(index));
        let mut left = dt;
        if self.resting.is_none() {
            ties.bear(world, journal, dt);
            ties.aim(world, journal, dt, |_| false);
            let flown = self.fly(world, journal, dt)?;
            world.sweep();
            ties.bear_again(world, dt);
            ties.settle(world, journal, flown);
            left -= flown;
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
                ties.bear(world, journal, h);
                resting.press(world, h);
                ties.aim(world, journal, h, |index| resting.support.is_held(index));
                resting.watch(world);
                self.flight.run(world, journal, h, Scope::Beside(&resting))?;
                world.sweep().iter().for_each(|stays| resting.retain(stays));
                ties.bear_again(world, h);
                resting.relax(world);
                ties.settle(world, journal, h);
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
        let (position, figure) = (world.position[index], world.figure(index));
        let is_walled = arena.walls == Walls::Bounce
            && !world.census.is_fixed[index]
            && !world.matter[index].is_particle;
        let overlaps = world.census.is_solid[index] && !taken.is_free(position, figure);
        if world.census.is_solid[index] {
            taken.add(position, figure);
        }
        overlaps || (is_walled && !arena.holds(figure, position, 0.0))
    })
}
