//! A simulation between two frames, as bytes from which it goes on with the same bits.
//!
//! They leave out what follows from the scene: the room, the bodies that are yet to enter, the
//! accelerations, and the bodies themselves while those are as in frame 0.

use std::sync::Arc;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Body;

use super::Simulation;
use crate::entrant::Matter;
use crate::integrators::Dynamics;

/// Raised with any change to what is stored, or to how a simulation goes on from it.
const LAYOUT: u8 = 5;

impl Simulation<'_> {
    /// Adds the present state to `bytes`, for [`restore`](Self::restore). Warnings are left out.
    pub fn save(&self, bytes: &mut Vec<u8>) {
        let Self {
            dynamics,
            agenda,
            watch,
            frame,
            totals,
            step,
            first_edition,
            scene: _,
            objects: _,
        } = self;
        let Dynamics { world, solver, grit, calm, journal, radau, forces, ties: _ } = dynamics;
        let cast = (world.edition != *first_edition).then_some((&*world.bodies, &world.matter));
        let state = (
            (frame, totals, step, watch, agenda.progress()),
            (
                world.time,
                world.next_id,
                &world.position,
                &world.velocity,
                &world.turns,
                &world.bonds,
                cast,
            ),
            (solver, grit, calm, journal, radau, forces.memory()),
        );
        bytes.reserve(33 * world.len());
        bytes.push(LAYOUT);
        postcard::to_io(&state, bytes).expect("a `Vec` takes every byte");
    }

    /// Takes a new simulation to a state that this version of Flipbook [saved](Self::save) from the
    /// same scene, or from one that differs only in its length and in what is yet to happen. After an error the simulation is of no use.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Self { dynamics, agenda, watch, frame, totals, step, .. } = self;
        let Dynamics { world, solver, grit, calm, journal, radau, forces, ties } = dynamics;
        let unreadable = || {
            Diagnostic::error("the stored state is from another version of Flipbook", "start over")
        };
        let bytes = bytes.strip_prefix(&[LAYOUT]).ok_or_else(unreadable)?;
        let (progress, memory, cast): (_, _, Option<(Vec<Body>, Vec<Matter>)>);
        (
            (*frame, *totals, *step, *watch, progress),
            (
                world.time,
                world.next_id,
                world.position,
                world.velocity,
                world.turns,
                world.bonds,
                cast,
            ),
            (*solver, *grit, *calm, *journal, *radau, memory),
        ) = postcard::from_bytes(bytes).map_err(|_| unreadable())?;
        if let Some((bodies, matter)) = cast {
            (world.bodies, world.matter) = (Arc::new(bodies), matter);
            world.acceleration.resize(world.len(), Default::default());
            world.touch();
        }
        agenda.skip_to(progress, world);
        world.sweep();
        forces.restore(world, memory);
        solver.restore(world);
        grit.restore(world);
        *ties = Default::default();
        Ok(())
    }
}
