//! A scene in motion, frame by frame.

mod advice;
mod rounding;
mod schedule;
mod state;
mod watch;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Frame, Rounding, Totals};
use flipbook_formats::scene::{Engine, EventDetail, Integrator, Scene};
use glam::DVec2;
use rounding::AutoStep;
use schedule::{PendingBonds, Schedule};
use watch::EnergyWatch;

use crate::forces;
use crate::math::{InstructionSet, join_if};
use crate::setup::{self, Object, Population};
use crate::step::Pipeline;
use crate::tolerances::ENERGY_ERROR;
use crate::world::{Fault, Rotation, Warning};

/// Up to this many bodies, `auto` stores every bit and every bounce.
const FEW_BODIES: usize = 1000;

/// A scene in motion. It uses the threads of the current `rayon` pool.
pub struct Simulation<'a> {
    scene: &'a Scene,
    pipeline: Pipeline,
    schedule: Schedule<'a>,
    watch: EnergyWatch,
    frame: u64,
    totals: Totals,
    step: AutoStep,
    /// The generation of the world in frame 0.
    first_generation: u64,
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
        Self::with_progress(scene, instructions, &|_| {})
    }

    /// Sets a simulation up, and tells `report` the share that is done while there are many bodies
    /// to place.
    pub fn with_progress(
        scene: &'a Scene,
        instructions: InstructionSet,
        report: &dyn Fn(f64),
    ) -> Result<Self, Diagnostic> {
        let pending_bonds = PendingBonds::of(scene)?;
        let Population { mut world, pending_bodies, objects } =
            setup::populate(scene, instructions.level(), report)?;
        let mut schedule = Schedule::new(scene, pending_bodies, pending_bonds, &mut world)?;
        let mut pipeline = Pipeline::new(world);
        pipeline.log.warnings = advice::on(scene, &pipeline.world);
        schedule.carry_out(&mut pipeline.world, &mut pipeline.log, 0);
        pipeline.review(false);
        pipeline.log.ledger = Default::default();
        let (watch, totals, step) = Default::default();
        let first_generation = pipeline.world.generation;
        let mut simulation = Self {
            scene,
            pipeline,
            schedule,
            watch,
            frame: 0,
            totals,
            step,
            first_generation,
            objects,
        };
        simulation.sum_up();
        Ok(simulation)
    }

    /// Goes on to the next frame. After an error the state is of no use.
    pub fn advance(&mut self) -> Result<(), Diagnostic> {
        let Pipeline { world, log, .. } = &mut self.pipeline;
        log.events.clear();
        log.population = world.len();
        log.keeps_bounces = match world.room.events {
            EventDetail::Auto => world.len() <= FEW_BODIES,
            detail => detail == EventDetail::All,
        };
        self.frame += 1;
        while let Some(stretch) = self.schedule.next_stretch(&self.pipeline.world, self.frame) {
            let outcome = self.pipeline.advance(stretch.span);
            if let Some(fault) = outcome.err().or(self.pipeline.log.fault) {
                return Err(self.explain(fault));
            }
            self.pipeline.world.time = stretch.end;
            self.carry_out_schedule();
        }
        self.sum_up();
        Ok(())
    }

    /// What the schedule does to the energy is work.
    fn carry_out_schedule(&mut self) {
        if !self.schedule.has_due(&self.pipeline.world) {
            return;
        }
        let before = self.energies().0.energy();
        let Pipeline { world, log, .. } = &mut self.pipeline;
        let (count, revision) = (world.len(), world.bonds.revision);
        if let Some(is_edited) = self.schedule.carry_out(world, log, self.frame) {
            let has_only_grown = !is_edited
                && revision == world.bonds.revision
                && world.bodies[count..].iter().all(|body| !body.fixed);
            let (heat, work) = (log.ledger.heat(), log.ledger.work);
            self.pipeline.review(has_only_grown);
            self.pipeline.log.ledger.work = work + self.energies().0.energy() - before
                + (self.pipeline.log.ledger.heat() - heat);
        }
    }

    /// The totals, and the parts of their potential that are from attraction and from springs.
    fn energies(&self) -> (Totals, [f64; 2]) {
        let Pipeline { world, forces, .. } = &self.pipeline;
        let (mut totals, parts) =
            (world.totals(), [forces.potential_energy(world), world.bonds.energy(world)]);
        totals.potential += parts[0] + parts[1];
        (totals, parts)
    }

    fn sum_up(&mut self) {
        let (totals, parts) = self.energies();
        let Pipeline { world, log, .. } = &mut self.pipeline;
        self.step.follow(&world.room, &world.velocity);
        self.watch.observe(world, &totals, parts, &log.ledger);
        // A classic scene is defined by its Euler steps, error and all.
        if self.watch.error() > ENERGY_ERROR
            && !(self.scene.is_classic() && world.room.integrator == Integrator::Euler)
        {
            log.raise(Warning::EnergyError, world.time);
        }
        self.totals = totals;
        (self.totals.collisions, self.totals.heat, self.totals.work) =
            (log.collisions, Some(log.ledger.heat()), Some(log.ledger.work));
    }

    /// The most by which `energy + heat − work` has moved, as a share of the energy in play.
    pub fn energy_error(&self) -> f64 {
        self.watch.error()
    }

    /// Puts the present state in `frame`, whose memory it reuses.
    pub fn capture(&self, frame: &mut Frame) {
        let Pipeline { world, log, .. } = &self.pipeline;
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
        if world.cache.may_turn
            || world.rotations.iter().any(|&rotation| rotation != Rotation::default())
        {
            let on_screen = -world.room.stage.down();
            for rank in 0..world.len() {
                let turn = world.rotation(indices.map_or(rank, |indices| indices[rank] as usize));
                motion.angle.push(turn.angle * on_screen + 0.0);
                motion.spin.push(turn.spin * on_screen + 0.0);
            }
        }
        frame.rounding = self.rounding().filter(|_| self.frame > 0);
        rounding::round_rotations(frame, world.room.stage.scale);
        world.bonds.capture(world, frame);
        frame.events.clone_from(&log.events);
    }

    /// The steps to which a frame like the present one is stored. Frame 0 keeps every bit all the same.
    pub fn rounding(&self) -> Option<Rounding> {
        let world = &self.pipeline.world;
        self.step.rounding(&world.room, world.len())
    }

    /// The methods in use.
    pub fn methods(&self) -> Methods {
        let engine = forces::engine(&self.pipeline.world);
        Methods { integrator: self.pipeline.integrator(), engine }
    }

    /// One for each row of the scene that has a `stiffness`.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// What the user should hear, since the last call.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.pipeline.log.warnings)
    }

    fn explain(&self, fault: Fault) -> Diagnostic {
        fault.explain(&advice::name(self.scene, fault.body()), self.pipeline.world.time)
    }
}
