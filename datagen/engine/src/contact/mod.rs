//! The `exact` contact solver: frictionless discs and upright rectangles.
//!
//! Impacts are events, each taken at its own time ([`flight`]). Events cannot hold a pile, so when
//! something comes to rest the step is cut into substeps, with soft contacts around the flight of
//! each ([`resting`]). Until then those cost nothing.

mod easing;
mod flight;
mod impact;
mod mover;
mod near;
mod queue;
mod resting;
mod springs;
mod support;
mod touch;
mod triage;

use flight::Flight;
use resting::Resting;

use crate::journal::Journal;
use crate::world::{Fault, World};

/// How bodies take their acceleration during a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Course {
    /// All along, on a parabola.
    Curved,
    /// All at the start, and then they go straight.
    Straight,
}

#[derive(Default)]
pub(crate) struct Contacts {
    flight: Flight,
    /// `None` while nothing rests or overlaps.
    resting: Option<Resting>,
}

impl Contacts {
    /// Whether anything rests or overlaps.
    pub fn is_resting(&self) -> bool {
        self.resting.is_some()
    }

    /// Takes in bodies that were placed or changed from outside, which may rest or overlap.
    pub fn review(&mut self, world: &World) {
        let kept = self.resting.take().filter(|resting| resting.walls == world.room.stage.walls);
        let mut resting = kept.unwrap_or_else(|| Resting::new(world));
        resting.review(world);
        self.resting = resting.is_needed().then_some(resting);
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
        if course == Course::Straight {
            for index in (0..world.len()).filter(|&index| !self.is_held(index)) {
                world.velocity[index] += std::mem::take(&mut world.acceleration[index]) * dt;
            }
        }
        let mut left = dt;
        if self.resting.is_none() {
            left -= self.flight.run(world, journal, dt, None)?;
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
                self.flight.run(world, journal, h, Some(&resting.support))?;
                world.sweep().iter().for_each(|stays| resting.retain(stays));
                resting.relax(world, h);
            }
            resting.assess(world, journal, left);
            self.resting = resting.is_needed().then_some(resting);
        }
        world.time = end;
        Ok(())
    }

    fn is_held(&self, index: usize) -> bool {
        self.resting.as_ref().is_some_and(|resting| resting.support.is_held(index))
    }
}
