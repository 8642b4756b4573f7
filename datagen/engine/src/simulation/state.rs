//! A simulation between two frames, as bytes from which it goes on with the same bits.
//!
//! They leave out what follows from the scene: the room, the bodies that are yet to enter, the
//! accelerations, and the bodies themselves while those are as in frame 0.

use std::sync::Arc;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Body;

use super::Simulation;
use crate::outcomes::rules::RuleState;
use crate::step::Pipeline;
use crate::world::{Material, Properties};

/// Raised with any change to what is stored, or to how a simulation goes on from it.
const LAYOUT: u8 = 11;

type BodyColumns = (Vec<Body>, Vec<Material>, Vec<Properties>);

impl Simulation<'_> {
    /// Writes the present state to a `sink` that cannot fail, for [`restore`](Self::restore). Warnings are left out.
    pub fn save(&self, sink: &mut impl std::io::Write) {
        let Self {
            pipeline,
            schedule,
            rules,
            watch,
            frame,
            totals,
            step,
            first_generation,
            scene: _,
            objects: _,
        } = self;
        let Pipeline { world, contacts, deformation, log, radau, forces } = pipeline;
        // A rule may change a colour, which starts no new generation.
        let bodies = (world.generation != *first_generation || rules.is_some()).then_some((
            &*world.bodies,
            &world.material,
            &world.properties,
        ));
        let state = (
            (
                frame,
                totals,
                step,
                watch,
                schedule.progress(),
                rules.as_ref().map(|rules| &rules.state),
            ),
            (
                world.time,
                world.next_id,
                &world.position,
                &world.velocity,
                &world.rotations,
                &world.bonds,
                (&world.variables, &world.driving, &world.resistance, &world.outlines.shards),
                bodies,
            ),
            (contacts, deformation, log, radau, forces.memory()),
        );
        postcard::to_io(&(LAYOUT, state), sink).expect("the sink takes every byte");
    }

    /// Takes a new simulation to a state that this version of Flipbook [saved](Self::save) from the
    /// same scene, or from one that differs only in its length and in what is yet to happen. After an error the simulation is of no use.
    pub fn restore(&mut self, bytes: &[u8]) -> Result<(), Diagnostic> {
        let Self { pipeline, schedule, rules, watch, frame, totals, step, .. } = self;
        let Pipeline { world, contacts, deformation, log, radau, forces } = pipeline;
        let unreadable = || {
            Diagnostic::error("the stored state is from another version of Flipbook", "start over")
        };
        let bytes = bytes.strip_prefix(&[LAYOUT]).ok_or_else(unreadable)?;
        let (progress, memory, rule_state, bodies): (_, _, Option<RuleState>, Option<BodyColumns>);
        (
            (*frame, *totals, *step, *watch, progress, rule_state),
            (
                world.time,
                world.next_id,
                world.position,
                world.velocity,
                world.rotations,
                world.bonds,
                (world.variables, world.driving, world.resistance, world.outlines.shards),
                bodies,
            ),
            (*contacts, *deformation, *log, *radau, memory),
        ) = postcard::from_bytes(bytes).map_err(|_| unreadable())?;
        if let Some((bodies, material, properties)) = bodies {
            (world.bodies, world.material, world.properties) =
                (Arc::new(bodies), material, properties);
            world.acceleration.resize(world.len(), Default::default());
            world.mark_dirty();
        }
        if let Some((rules, state)) = rules.as_mut().zip(rule_state) {
            rules.state = state;
        }
        schedule.skip_to(progress, world);
        world.compact();
        forces.restore(world, memory);
        contacts.soft.restore();
        Ok(())
    }
}
