//! A scene in motion, frame by frame.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Frame, Rounding};
use flipbook_formats::scene::{EventDetail, Integrator, Precision, Scene};

use crate::contact::Contacts;
use crate::forces::{Forces, InstructionSet};
use crate::integrators::Dynamics;
use crate::journal::Journal;
use crate::setup;
use crate::world::Fault;

/// Up to this many bodies, `auto` stores every bit and every bounce.
const FEW_BODIES: usize = 1000;

/// A scene in motion. It uses the threads of the current `rayon` pool.
pub struct Simulation<'a> {
    scene: &'a Scene,
    dynamics: Dynamics,
    frame: u64,
}

impl<'a> Simulation<'a> {
    /// Fills the room, for frame 0. It fails if a row's bodies cannot be placed.
    pub fn new(scene: &'a Scene, instructions: InstructionSet) -> Result<Self, Diagnostic> {
        let mut world = setup::populate(scene)?;
        let mut forces = Forces::new(instructions);
        forces.update(&mut world, true);
        let dynamics =
            Dynamics { world, forces, contacts: Contacts::default(), journal: Journal::default() };
        Ok(Self { scene, dynamics, frame: 0 })
    }

    /// Goes on to the next frame. After an error the state is of no use.
    pub fn advance(&mut self) -> Result<(), Diagnostic> {
        let Dynamics { world, journal, .. } = &mut self.dynamics;
        journal.events.clear();
        journal.keeps_bounces = match world.room.events {
            EventDetail::Auto => world.len() <= FEW_BODIES,
            detail => detail == EventDetail::All,
        };
        let (frame_time, integrator) = (world.room.frame_time(), world.room.integrator);
        let steps = world.room.dt.map_or(1, |dt| steps_within(frame_time, dt));
        for step in 1..=steps {
            let (dt, ends_frame) = (frame_time / steps as f64, step == steps);
            let outcome = match integrator {
                Integrator::Euler => self.dynamics.euler(dt, ends_frame),
                Integrator::Auto | Integrator::Leapfrog => self.dynamics.leapfrog(dt, ends_frame),
            };
            outcome.map_err(|fault| self.explain(fault))?;
        }
        self.frame += 1;
        let room = &self.dynamics.world.room;
        self.dynamics.world.time = self.frame as f64 * room.time_scale / room.stage.fps;
        Ok(())
    }

    /// Puts the present state in `frame`, whose memory it reuses.
    pub fn capture(&self, frame: &mut Frame) {
        let Dynamics { world, forces, journal, .. } = &self.dynamics;
        (frame.index, frame.time) = (self.frame, world.time);
        frame.bodies = world.bodies.clone();
        let motion = &mut frame.motion;
        for (vectors, columns) in [
            (&world.position, [&mut motion.x, &mut motion.y]),
            (&world.velocity, [&mut motion.vx, &mut motion.vy]),
        ] {
            for (axis, column) in columns.into_iter().enumerate() {
                column.clear();
                column.extend(vectors.iter().map(|vector| vector[axis]));
            }
        }
        let pixels = match world.room.precision {
            Precision::Auto => (world.len() > FEW_BODIES).then_some(1.0 / 64.0),
            Precision::Exact => None,
            Precision::Step(pixels) => Some(pixels),
        };
        let position = pixels.map(|pixels| pixels * world.room.stage.scale);
        frame.rounding = position
            .map(|position| Rounding { position, velocity: position / world.room.frame_time() });
        let totals = frame.totals.insert(world.totals());
        totals.potential += forces.potential_energy(world);
        totals.collisions = journal.collisions;
        frame.events.clone_from(&journal.events);
    }

    /// What the user should hear, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.dynamics.journal.warnings)
    }

    fn explain(&self, fault: Fault) -> Diagnostic {
        let body = fault.body();
        let who = match self.scene.looks[body.look as usize].name_of(body) {
            name if name.is_empty() => format!("body {}", body.id),
            name => format!("`{name}` (body {})", body.id),
        };
        fault.explain(&who, self.dynamics.world.time)
    }
}

/// The fewest equal steps into which `time` can be cut with none longer than `longest`, allowing
/// for a `longest` that was rounded when it was typed.
fn steps_within(time: f64, longest: f64) -> u64 {
    ((time / longest * (1.0 - 1e-5)).ceil() as u64).max(1)
}
