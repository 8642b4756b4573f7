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
use flipbook_formats::animation::{ContactImpulse, Frame, Rounding, Totals, VariableText};
use flipbook_formats::scene::{Engine, EventDetail, Integrator, Scene};
use glam::DVec2;
use rounding::AutoStep;
use schedule::{Interlude, PendingBonds, Schedule};
use watch::EnergyWatch;

use crate::forces;
use crate::math::{InstructionSet, join_if};
use crate::outcomes::rules::{self, Rules};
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
    rules: Option<Rules<'a>>,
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
        let Population { mut world, pending_bodies, originals, objects } =
            setup::populate(scene, instructions.level(), report)?;
        properties::assign(scene, &mut world, 0);
        world.compact();
        let mut schedule =
            Schedule::new(scene, (pending_bodies, originals), pending_bonds, &mut world)?;
        let mut rules = Rules::of(scene, &world);
        let mut pipeline = Pipeline::new(world);
        pipeline.log.warnings = advice::on(scene, &pipeline.world);
        pipeline.log.warnings.extend(objects.iter().filter_map(|object| object.warning.clone()));
        let Pipeline { world, log, .. } = &mut pipeline;
        log.population = world.len();
        schedule.follow_view(world, 0.0);
        schedule.carry_out(&mut Interlude { world, log, rules: rules.as_mut(), frame: 0 })?;
        pipeline.review(false);
        let (watch, totals, step) = Default::default();
        let first_generation = pipeline.world.generation;
        let mut simulation = Self {
            scene,
            pipeline,
            schedule,
            rules,
            watch,
            frame: 0,
            totals,
            step,
            first_generation,
            objects,
        };
        simulation.check_fault()?;
        if simulation.rules.is_some() {
            simulation.between_steps(false)?;
        }
        let Pipeline { world, log, .. } = &mut simulation.pipeline;
        (log.ledger, log.contact_impulses) = (Default::default(), gauges(scene, world));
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
        self.rules.iter_mut().for_each(|rules| rules.begin_frame(world));
        self.frame += 1;
        while let Some(stretch) = self.schedule.next_stretch(&self.pipeline.world, self.frame) {
            let may_halt = self.schedule.may_halt(&self.pipeline.world, self.frame);
            self.rules.iter_mut().for_each(|rules| rules.allow_halts(may_halt));
            let left = self.pipeline.advance(stretch.span, &mut self.rules);
            let left = left.map_err(|fault| self.explain(fault))?;
            self.check_fault()?;
            let world = &mut self.pipeline.world;
            if left <= 0.0 || world.time > stretch.end || rules::is_now(world, stretch.end) {
                world.time = stretch.end;
            }
            let ends_stretch = world.time == stretch.end;
            self.between_steps(ends_stretch)?;
        }
        self.sum_up();
        Ok(())
    }

    /// The number of the film's last frame: the room's, or an earlier one once a rule has said `stop`.
    pub fn last_frame(&self) -> u64 {
        self.schedule.last_frame()
    }

    fn check_fault(&mut self) -> Result<(), Diagnostic> {
        let of_rules = self.rules.as_mut().and_then(|rules| rules.error.take());
        of_rules.or(self.pipeline.log.fault.map(|fault| self.explain(fault))).map_or(Ok(()), Err)
    }

    /// Does what rules have due, and what that sets off in turn. The schedule has a turn of its own at the end of a
    /// stretch.
    fn between_steps(&mut self, ends_stretch: bool) -> Result<(), Diagnostic> {
        let mut is_first = true;
        loop {
            let Pipeline { world, log, .. } = &mut self.pipeline;
            let mut is_due = is_first && ends_stretch && self.schedule.has_due(world);
            if let Some(rules) = &mut self.rules {
                rules.look(world, log);
                rules.finder.clear();
                self.schedule.show(world, rules, self.frame);
                is_due |= rules.has_due();
            }
            self.check_fault()?;
            if is_due {
                self.carry_out_schedule()?;
            }
            let world = &self.pipeline.world;
            let is_settled =
                |rules: &Rules| !rules.has_due() && !self.schedule.may_halt(world, self.frame);
            if !is_due || self.rules.as_ref().is_none_or(is_settled) {
                self.schedule.follow_view(world, world.time);
                return self.check_fault();
            }
            is_first = false;
        }
    }

    /// What the schedule does to the energy is work.
    fn carry_out_schedule(&mut self) -> Result<(), Diagnostic> {
        let before = self.energies().0.energy();
        let Pipeline { world, log, .. } = &mut self.pipeline;
        let (count, revision, ledger) = (world.len(), world.bonds.revision, log.ledger);
        let mut now = Interlude { world, log, rules: self.rules.as_mut(), frame: self.frame };
        if let Some(is_edited) = self.schedule.carry_out(&mut now)? {
            let has_only_grown = !is_edited
                && revision == world.bonds.revision
                && world.bodies[count..].iter().all(|body| !body.fixed);
            self.pipeline.review(has_only_grown);
            self.pipeline.log.ledger.work = ledger.work + self.energies().0.energy() - before
                + (self.pipeline.log.ledger.heat() - ledger.heat());
            self.rules.iter_mut().for_each(|rules| rules.state.is_edited = true);
        }
        Ok(())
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
        frame.view_changes = self.schedule.views().changes.clone();
        frame.cues.clear();
        frame.texts.clear();
        if let Some(Rules { state, .. }) = &self.rules {
            frame.cues.extend(&state.cues);
            frame.cues.sort_by(|a, b| a.time.total_cmp(&b.time));
            let text = |(&variable, text): (&usize, &String)| VariableText {
                variable: variable as u32,
                text: text.clone(),
            };
            frame.texts.extend(state.variables.texts.iter().map(text));
        }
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
