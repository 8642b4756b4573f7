//! The two contact solvers behind one interface.

use serde::{Deserialize, Serialize};

use crate::bonds::Ties;
use crate::contact::Contacts;
use crate::fault::Fault;
use crate::journal::Journal;
use crate::rigid::Rigid;
use crate::world::World;

/// How bodies take their acceleration during a step.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Course {
    /// All along, on a parabola.
    Curved,
    /// All at the start, and then they go straight.
    Straight,
}

impl Course {
    /// Gives a straight course its kick. A body that is held by contacts keeps its acceleration.
    pub fn kick(self, world: &mut World, dt: f64, is_held: impl Fn(usize) -> bool) {
        for index in (0..if self == Self::Straight { world.len() } else { 0 })
            .filter(|&index| !is_held(index))
        {
            world.velocity[index] += std::mem::take(&mut world.acceleration[index]) * dt;
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Solver {
    Exact(Box<Contacts>),
    Rigid(Box<Rigid>),
}

impl Solver {
    pub fn new(world: &World) -> Self {
        if world.is_rigid { Self::Rigid(Box::default()) } else { Self::Exact(Box::default()) }
    }

    /// Whether it can take the brief steps that end those of the adaptive integrator.
    pub fn is_in_free_flight(&self) -> bool {
        matches!(self, Self::Exact(contacts) if !contacts.is_resting())
    }

    /// Takes the bodies that are gone out of the world, and out of the contacts.
    pub fn sweep(&mut self, world: &mut World) {
        match self {
            Self::Exact(contacts) => contacts.sweep(world),
            Self::Rigid(_) => _ = world.sweep(),
        }
    }

    /// Takes in bodies that were placed or changed from outside, which may rest or overlap.
    pub fn review(&mut self, world: &mut World) {
        if let Self::Exact(contacts) = self {
            contacts.review(world);
        }
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self, world: &World) {
        if let Self::Exact(contacts) = self {
            contacts.restore(world);
        }
    }

    /// Moves every body for `dt` under its present acceleration, held by `ties` and through
    /// whatever it meets. Particles meet nothing.
    pub fn advance(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        ties: &mut Ties,
        dt: f64,
        course: Course,
    ) -> Result<(), Fault> {
        match self {
            Self::Exact(contacts) => contacts.advance(world, journal, ties, dt, course),
            Self::Rigid(rigid) => {
                rigid.advance(world, journal, ties, dt, course);
                Ok(())
            }
        }
    }
}
