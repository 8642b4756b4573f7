//! The `exact` contact solver: frictionless discs and upright rectangles.

mod flight;
mod impact;
mod queue;

use flight::Flight;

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
}

impl Contacts {
    /// Moves every body for `dt` under its present acceleration, through whatever it meets.
    pub fn advance(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        dt: f64,
        course: Course,
    ) -> Result<(), Fault> {
        self.flight.run(world, journal, dt, course)?;
        world.time += dt;
        world.sweep();
        Ok(())
    }
}
