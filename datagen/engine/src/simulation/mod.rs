//! A scene in motion, frame by frame.

mod advice;
mod force_report;
mod properties;
mod rounding;
mod schedule;
mod state;
mod view_track;
mod watch;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{ContactImpulse, Frame, Rounding, Totals};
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
use crate::world::{Fault, Rotation, Warning, World};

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
        properties::assign(scene, &mut world, 0);
        world.compact();
        let mut schedule = Schedule::new(scene, pending_bodies, pending_bonds, &mut world)?;
        let mut pipeline = Pipeline::new(world);
        pipeline.log.warnings = advice::on(scene, &pipeline.world);
        schedule.follow_view(&pipeline.world);
        schedule.carry_out(&mut pipeline.world, &mut pipeline.log, 0);
        pipeline.review(false);
        pipeline.log.ledger = Default::default();
        pipeline.log.contact_impulses = gauges(scene, &pipeline.world);
        if let Some(fault) = pipeline.log.fault {
            return Err(fault.explain(&pipeline.world, |body| advice::name(scene, body)));
        }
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
            EventDetail::Auto => world.len() <= FEW_BODIES || world.room.sound,
            detail => detail == EventDetail::All,
        };
        log.contact_impulses = gauges(self.scene, world);
        self.frame += 1;
        while let Some(stretch) = self.schedule.next_stretch(&self.pipeline.world, self.frame) {
            let outcome = self.pipeline.advance(stretch.span);
            if let Some(fault) = outcome.err().or(self.pipeline.log.fault) {
                return Err(self.explain(fault));
            }
            self.pipeline.world.time = stretch.end;
            self.schedule.follow_view(&self.pipeline.world);
            self.carry_out_schedule();
            if let Some(fault) = self.pipeline.log.fault {
                return Err(self.explain(fault));
            }
        }
        self.sum_up();
        Ok(())
    }

    /// The number of the film's last frame: the room's, or an earlier one once a rule has said `stop`.
    pub fn last_frame(&self) -> u64 {
        self.scene.room.last_frame()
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

    /// The totals, and the parts of their potential that are from attraction, charges and springs.
    fn energies(&self) -> (Totals, [f64; 3]) {
        let Pipeline { world, forces, .. } = &self.pipeline;
        let (mut totals, [attraction, charges]) =
            (world.totals(), forces.potential_energies(world));
        let parts = [attraction, charges, world.bonds.energy(world)];
        totals.potential += parts[0] + parts[1] + parts[2];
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
        frame.variables.clone_from(&world.variables);
        frame.contact_impulses.clone_from(&log.contact_impulses);
        frame.inertias = world.inertias();
        frame.shards = world.shards();
        frame.view_changes = self.schedule.views.changes.clone();
        frame.forces = force_report::of(&self.pipeline);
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
        fault.explain(&self.pipeline.world, |body| advice::name(self.scene, body))
    }
}

/// The bodies whose pressure the scene shows, with no impulse yet.
fn gauges(scene: &Scene, world: &World) -> Vec<ContactImpulse> {
    if scene.gauged.is_empty() {
        return Vec::new();
    }
    let gauged = (0..world.len()).filter(|&index| scene.gauged.contains(&world.member(index)));
    let mut gauges: Vec<_> =
        gauged.map(|index| ContactImpulse { id: world.bodies[index].id, impulse: 0.0 }).collect();
    gauges.sort_by_key(|gauge| gauge.id);
    gauges
}
