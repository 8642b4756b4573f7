//! A scene in motion, frame by frame.

mod rounding;
mod state;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Frame, Rounding, Totals};
use flipbook_formats::scene::{Engine, EventDetail, Integrator, Scene};
use glam::DVec2;
use rounding::AutoStep;

use crate::agenda::{Agenda, Bindings};
use crate::fault::Fault;
use crate::instructions::InstructionSet;
use crate::integrators::Dynamics;
use crate::setup::{Cast, Object};
use crate::threads::join_if;
use crate::watch::EnergyWatch;
use crate::{advice, forces, setup};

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
    step: AutoStep,
    /// That of the world in frame 0.
    first_edition: u64,
    objects: Vec<Object>,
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
        let bindings = Bindings::of(scene)?;
        let Cast { mut world, latecomers, objects } = setup::populate(scene, instructions.level())?;
        let mut agenda = Agenda::new(scene, latecomers, bindings, &mut world)?;
        let mut dynamics = Dynamics::new(world);
        dynamics.journal.warnings = advice::on(scene, &dynamics.world);
        agenda.carry_out(&mut dynamics.world, &mut dynamics.journal, 0);
        dynamics.review();
        let (watch, totals, step) = Default::default();
        let first_edition = dynamics.world.edition;
        let mut simulation =
            Self { scene, dynamics, agenda, watch, frame: 0, totals, step, first_edition, objects };
        simulation.sum_up();
        Ok(simulation)
    }

    /// Goes on to the next frame. After an error the state is of no use.
    pub fn advance(&mut self) -> Result<(), Diagnostic> {
        let Dynamics { world, journal, .. } = &mut self.dynamics;
        journal.events.clear();
        journal.headcount = world.len();
        journal.keeps_bounces = match world.room.events {
            EventDetail::Auto => world.len() <= FEW_BODIES,
            detail => detail == EventDetail::All,
        };
        self.frame += 1;
        while let Some(stretch) = self.agenda.next_stretch(&self.dynamics.world, self.frame) {
            let outcome = self.dynamics.advance(stretch.span);
            if let Some(fault) = outcome.err().or(self.dynamics.journal.fault) {
                return Err(self.explain(fault));
            }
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
        let springs = world.bonds.energy(world);
        self.totals.potential += attraction + springs;
        self.totals.collisions = journal.collisions;
        self.step.follow(&world.room, &world.velocity);
        // A classic scene is defined by its Euler steps, drift and all.
        if !(self.scene.is_classic() && world.room.integrator == Integrator::Euler) {
            self.watch.observe(world, &self.totals, attraction, springs, journal);
        }
    }

    /// Puts the present state in `frame`, whose memory it reuses.
    pub fn capture(&self, frame: &mut Frame) {
        let Dynamics { world, journal, .. } = &self.dynamics;
        (frame.index, frame.time, frame.totals) = (self.frame, world.time, Some(self.totals));
        let (indices, motion);
        ((frame.bodies, indices), motion) = (world.in_order_of_id(), &mut frame.motion);
        let copy = |vectors: &[DVec2], x: &mut Vec<f64>, y: &mut Vec<f64>| {
            x.resize(vectors.len(), 0.0);
            y.resize(vectors.len(), 0.0);
            for (rank, (x, y)) in x.iter_mut().zip(y).enumerate() {
                (*x, *y) = vectors[indices.map_or(rank, |indices| indices[rank] as usize)].into();
            }
        };
        join_if(
            world.len() > FEW_BODIES,
            || copy(&world.position, &mut motion.x, &mut motion.y),
            || copy(&world.velocity, &mut motion.vx, &mut motion.vy),
        );
        motion.angle.clear();
        motion.spin.clear();
        if world.is_rigid || world.turns.iter().any(|turn| turn.angle != 0.0) {
            let on_screen = -world.room.stage.down();
            for rank in 0..world.len() {
                let turn = world.turns[indices.map_or(rank, |indices| indices[rank] as usize)];
                motion.angle.push(turn.angle * on_screen + 0.0);
                motion.spin.push(turn.spin * on_screen + 0.0);
            }
        }
        frame.rounding = self.rounding().filter(|_| self.frame > 0);
        world.bonds.capture(world, frame);
        frame.events.clone_from(&journal.events);
    }

    /// The steps to which a frame like the present one is stored. Frame 0 keeps every bit all the same.
    pub fn rounding(&self) -> Option<Rounding> {
        let world = &self.dynamics.world;
        self.step.rounding(&world.room, world.len())
    }

    /// The methods in use.
    pub fn methods(&self) -> Methods {
        let engine = forces::engine(&self.dynamics.world);
        Methods { integrator: self.dynamics.integrator(), engine }
    }

    /// One for each row of the scene that has a `stiffness`.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// What the user should hear, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.dynamics.journal.warnings)
    }

    fn explain(&self, fault: Fault) -> Diagnostic {
        fault.explain(&advice::name(self.scene, fault.body()), self.dynamics.world.time)
    }
}
