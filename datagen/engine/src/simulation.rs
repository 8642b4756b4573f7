//! A scene in motion, frame by frame.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Frame, Rounding, Totals};
use flipbook_formats::scene::{Engine, EventDetail, Integrator, Precision, Scene};

use crate::agenda::Agenda;
use crate::forces::{Forces, InstructionSet};
use crate::integrators::Dynamics;
use crate::watch::EnergyWatch;
use crate::world::Fault;
use crate::{advice, setup};

/// Up to this many bodies, `auto` stores every bit and every bounce.
const FEW_BODIES: usize = 1000;

/// A scene in motion. It uses the threads of the current `rayon` pool.
pub struct Simulation<'a> {
    scene: &'a Scene,
    dynamics: Dynamics,
    agenda: Agenda<'a>,
    watch: EnergyWatch,
    frame: u64,
    totals: Totals,
}

/// What the settings on `auto` come to at present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Methods {
    /// Never `Auto`.
    pub integrator: Integrator,
    /// Never `Auto`, and `None` if nothing attracts.
    pub engine: Option<Engine>,
}

impl<'a> Simulation<'a> {
    /// Fills the room, for frame 0. It fails if a row's bodies cannot be placed.
    pub fn new(scene: &'a Scene, instructions: InstructionSet) -> Result<Self, Diagnostic> {
        let (world, latecomers) = setup::populate(scene)?;
        let mut dynamics = Dynamics::new(world, Forces::new(instructions));
        dynamics.journal.warnings = advice::on(scene, &dynamics.world);
        let mut agenda = Agenda::new(scene, latecomers);
        agenda.carry_out(&mut dynamics.world, &mut dynamics.journal, 0);
        dynamics.review();
        let (watch, totals) = Default::default();
        let mut simulation = Self { scene, dynamics, agenda, watch, frame: 0, totals };
        simulation.sum_up();
        Ok(simulation)
    }

    /// Goes on to the next frame. After an error the state is of no use.
    pub fn advance(&mut self) -> Result<(), Diagnostic> {
        let Dynamics { world, journal, .. } = &mut self.dynamics;
        journal.events.clear();
        journal.keeps_bounces = match world.room.events {
            EventDetail::Auto => world.len() <= FEW_BODIES,
            detail => detail == EventDetail::All,
        };
        self.frame += 1;
        while let Some(stretch) = self.agenda.next_stretch(&self.dynamics.world, self.frame) {
            self.dynamics.advance(stretch.span).map_err(|fault| self.explain(fault))?;
            let Dynamics { world, journal, .. } = &mut self.dynamics;
            world.time = stretch.end;
            if self.agenda.carry_out(world, journal, self.frame) {
                self.dynamics.review();
            }
        }
        self.sum_up();
        Ok(())
    }

    fn sum_up(&mut self) {
        let Dynamics { world, forces, journal, .. } = &mut self.dynamics;
        let attraction = forces.potential_energy(world);
        self.totals = world.totals();
        self.totals.potential += attraction;
        self.totals.collisions = journal.collisions;
        // A classic scene is defined by its Euler steps, drift and all.
        if !(self.scene.is_classic() && world.room.integrator == Integrator::Euler) {
            self.watch.observe(world, &self.totals, attraction, journal);
        }
    }

    /// Puts the present state in `frame`, whose memory it reuses.
    pub fn capture(&self, frame: &mut Frame) {
        let Dynamics { world, journal, .. } = &self.dynamics;
        (frame.index, frame.time, frame.totals) = (self.frame, world.time, Some(self.totals));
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
        frame.events.clone_from(&journal.events);
    }

    /// The methods in use.
    pub fn methods(&self) -> Methods {
        let Dynamics { world, forces, .. } = &self.dynamics;
        let engine = (forces.pairs() > 0.0).then(|| Forces::engine(&world.room, world.len()));
        Methods { integrator: self.dynamics.integrator(), engine }
    }

    /// What the user should hear, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.dynamics.journal.warnings)
    }

    fn explain(&self, fault: Fault) -> Diagnostic {
        fault.explain(&advice::name(self.scene, fault.body()), self.dynamics.world.time)
    }
}
