//! Advances the world in time. Each step finds the accelerations up to date, and leaves them so.
//!
//! A step takes the forces, moves the bodies through their [`contacts`] and joints under those forces, and
//! corrects the velocities for the forces at its end. While nothing touches, [`radau`] takes its place,
//! and otherwise it has the bodies in [`free_flight`].
//!
//! A rule may halt a step. It then ends at that instant, and gives the time that it has left.

mod approach;
mod contacts;
mod events;
mod free_flight;
mod local_step;
mod local_timestep;
mod prescribed;
mod radau;
mod step_limits;
mod timestep;

use contacts::Contacts;
use flipbook_formats::scene::{Engine, Integrator};
use free_flight::FreeFlight;
use glam::DVec2;
use local_step::LocalStep;
use radau::Radau;
use timestep::WorkBudget;

use crate::dynamics::{DeformationDamping, find_first_joint_forces, fit_joints};
use crate::forces::{self, Forces, OneWayStep, local, springs};
use crate::math::cut;
use crate::outcomes::rules::{Among, Rules};
use crate::world::{EventLog, Fault, Warning, World, bonds};

/// The world and all that acts on it.
pub(crate) struct Pipeline {
    pub world: World,
    pub forces: Forces,
    pub contacts: Contacts,
    pub deformation: DeformationDamping,
    pub log: EventLog,
    pub radau: Radau,
}

impl Pipeline {
    pub fn new(world: World) -> Self {
        let (forces, contacts, deformation, log, radau) = Default::default();
        Self { world, forces, contacts, deformation, log, radau }
    }

    /// Takes in a world that has been changed from outside. If that `has_only_grown`, by moving bodies with no
    /// bonds, the soft solver keeps its pairs.
    pub fn review(&mut self, has_only_grown: bool) {
        let Self { world, forces, contacts, log, .. } = self;
        world.mark_dirty();
        if has_only_grown {
            world.compact();
        } else {
            contacts.compact(world);
        }
        for index in 0..world.rotations.len() {
            if !world.turns(index) && !world.bodies[index].fixed {
                world.rotations[index].spin = 0.0;
            }
        }
        bonds::follow_pulleys(world, log);
        if fit_joints(world, log) > world.room.stage.scale / 2.0 {
            log.raise(Warning::Misfit, world.time);
        }
        let outcome = local_step::update(world, 0.0).and_then(|_| prescribed::start(world));
        log.fault = log.fault.or(outcome.err());
        forces.update(world, true);
        self.compact_bonds();
        springs::pull(&mut self.world, &mut self.log, 0.0);
        self.contacts.follow_changes(&mut self.world, &mut self.log, 0.0);
        self.compact_bonds();
        find_first_joint_forces(&mut self.world);
        self.contacts.review(&self.world);
        self.radau.forget();
    }

    /// What `integrator` comes to for a body in free flight.
    pub fn integrator(&self) -> Integrator {
        let (world, room) = (&self.world, &self.world.room);
        // Under uniform gravity leapfrog is exact.
        let varies = forces::engine(world).is_some()
            || room.drag > 0.0
            || springs::exist(world)
            || world.cache.local.varies;
        match room.integrator {
            // The tree's error is not smooth, and would defeat the control of the step.
            Integrator::Auto if room.engine == Engine::Tree => Integrator::Leapfrog,
            Integrator::Auto if varies && timestep::suits_adaptive(world) => Integrator::Adaptive,
            Integrator::Adaptive if varies => Integrator::Adaptive,
            Integrator::Euler => Integrator::Euler,
            _ => Integrator::Leapfrog,
        }
    }

    /// Goes on for `span`, and leaves the potential ready for the totals. Gives what is left of it if a rule halts.
    pub fn advance(&mut self, span: f64, rules: &mut Option<Rules>) -> Result<f64, Fault> {
        let mut left = span;
        let mut budget = WorkBudget::allowed(&self.world);
        while left > 0.0 && !has_halted(rules) {
            let (integrator, world) = (self.integrator(), &self.world);
            let adapts = integrator == Integrator::Adaptive && budget.is_left();
            if adapts
                && self.contacts.is_free(world)
                && springs::are_smooth(world)
                && suits_radau(world)
            {
                left -= self.adaptive(left, &mut budget, rules)?;
                continue;
            }
            if budget.steps <= 0.0 && forces::engine(world).is_some() {
                self.log.raise(Warning::TooManySteps, world.time);
            }
            // Steps that suit constraints follow drag to 1e-8 as it is.
            let adapts = adapts && (forces::engine(world).is_some() || springs::exist(world));
            let mut longest = self.longest_step(integrator)?;
            if adapts && self.world.room.dt.is_none() {
                longest = self.follow_encounters(longest, &mut budget)?;
            }
            let dt = cut(left, longest);
            left -= dt;
            let retakes = adapts && !local::exist(&self.world) && suits_radau(&self.world);
            let is_last = left == 0.0;
            left += self.with_outside_work(dt, |pipeline| match integrator {
                Integrator::Euler => pipeline.euler(dt, is_last, rules),
                _ => pipeline.leapfrog(dt, is_last, retakes.then_some(&mut budget), rules),
            })?;
        }
        prescribed::show_accelerations(&mut self.world);
        self.compact_bonds();
        Ok(left)
    }

    /// Takes a `step` of `dt`, and books the work of one-way pulls and of fixed bodies that move against a pull.
    fn with_outside_work(
        &mut self,
        dt: f64,
        step: impl FnOnce(&mut Self) -> Result<f64, Fault>,
    ) -> Result<f64, Fault> {
        let (one_way_step, power) =
            (OneWayStep::begin(&self.world), self.forces.driven_power(&self.world));
        let left = step(self)?;
        let dt = dt - left;
        self.log.ledger.work += one_way_step.work(&self.world, dt)
            + power.midpoint(self.forces.driven_power(&self.world)) * dt;
        Ok(left)
    }

    /// Semi-implicit Euler: the whole kick first, then a straight drift.
    fn euler(&mut self, dt: f64, is_last: bool, rules: &mut Option<Rules>) -> Result<f64, Fault> {
        let drag = local::uniform_drag(&self.world);
        self.slow_down((1.0 - drag * dt).max(0.0));
        let local_step = self.begin_local_step(dt)?;
        let left = self.drift(dt, true, None, rules)?;
        local_step.kick(&mut self.world, &mut self.log.ledger, [0.0, (dt - left) / 2.0])?;
        self.forces.update(&mut self.world, is_last || has_halted(rules));
        if left > 0.0 && drag * dt < 1.0 {
            self.slow_down(1.0 / (1.0 - drag * left));
        }
        LocalStep::finish(&mut self.world, &mut self.log.ledger, dt, dt - left);
        self.world.check_finite().map(|()| left)
    }

    fn begin_local_step(&mut self, dt: f64) -> Result<LocalStep, Fault> {
        let Self { world, contacts, log, .. } = self;
        prescribed::plan_step(world, dt)?;
        Ok(LocalStep::begin(world, &mut log.ledger, dt, |world| contacts.held(world)))
    }

    /// Leapfrog as velocity Verlet: fly a parabola, then correct the velocity for the change in
    /// acceleration. In free flight that is kick, drift, kick. Unlike those, it has the true
    /// velocity at an impact, and is exact under uniform gravity. Drag takes half before, half after.
    ///
    /// With an `budget` to spend, the bodies in free flight take the step again adaptively.
    fn leapfrog(
        &mut self,
        dt: f64,
        is_last: bool,
        budget: Option<&mut WorkBudget>,
        rules: &mut Option<Rules>,
    ) -> Result<f64, Fault> {
        let drag = local::uniform_drag(&self.world);
        let mut flight = budget.is_some().then(|| FreeFlight::begin(&self.world));
        self.slow_down(libm::exp(-drag * dt / 2.0));
        let local_step = self.begin_local_step(dt)?;
        let left = self.drift(dt, false, flight.as_mut(), rules)?;
        let taken = dt - left;
        local_step.kick(&mut self.world, &mut self.log.ledger, [taken / 2.0; 2])?;
        let arrivals = flight
            .zip(budget)
            .map(|(flight, budget)| flight.retake(&mut self.world, &mut self.forces, budget, taken))
            .transpose()?;
        self.forces.update_and_kick(&mut self.world, is_last || has_halted(rules), taken / 2.0);
        self.slow_down(libm::exp(-drag * (taken - dt / 2.0)));
        LocalStep::finish(&mut self.world, &mut self.log.ledger, dt, taken);
        if let Some(arrivals) = arrivals {
            arrivals.kick(&mut self.world, taken);
            self.measure_springs();
        }
        self.radau.forget();
        self.world.check_finite().map(|()| left)
    }

    /// Moves all bodies for `dt` under their present accelerations, their springs and their contacts. Springs
    /// take leapfrog steps of their own (a multiple time step, as in Tuckerman and others 1992).
    fn drift(
        &mut self,
        dt: f64,
        is_euler: bool,
        mut flight: Option<&mut FreeFlight>,
        rules: &mut Option<Rules>,
    ) -> Result<f64, Fault> {
        let mut advance = |Self { world, contacts, log, .. }: &mut Self, h: f64| {
            let mut drift = |world: &mut World| contacts.advance(world, log, rules, h, is_euler);
            let left = match &mut flight {
                Some(flight) => flight.watch(world, h, drift)?,
                None => drift(world)?,
            };
            Ok::<_, Fault>((left, has_halted(rules)))
        };
        if !springs::exist(&self.world) {
            return Ok(advance(self, dt)?.0);
        }
        let mut left = dt;
        'substeps: while left > 0.0 {
            let longest = if is_euler { dt } else { self.longest_substep()? };
            let weights = timestep::kick_weights(&self.world, self.rings() && !is_euler, longest);
            let stages = weights.len() - 1;
            let span = cut(left, longest * stages as f64);
            let h = span / stages as f64;
            springs::apply(&mut self.world, weights[0], 0.0);
            for (stage, &weight) in weights[1..].iter().enumerate() {
                self.contacts.soft.impact_span = Some(if stage == 0 { stages as u8 } else { 0 });
                let (rest, has_halted) = advance(self, h)?;
                let taken = h - rest;
                let (Self { world, contacts, deformation, log, .. }, kick) =
                    (&mut *self, if is_euler { 0.0 } else { taken / 2.0 });
                springs::apply(world, 0.0, kick);
                let squeezed = springs::pull(world, log, taken);
                springs::apply(world, weight, kick);
                if taken > 0.0 {
                    deformation.pass(world, &mut log.ledger, taken);
                }
                contacts.soft.add_cores(world, &squeezed);
                contacts.follow_changes(world, log, h);
                if has_halted {
                    left = (left - span) + (stages - 1 - stage) as f64 * h + rest;
                    break 'substeps;
                }
            }
            left -= span;
        }
        springs::apply(&mut self.world, 0.0, 0.0);
        self.contacts.soft.impact_span = None;
        Ok(left.clamp(0.0, dt))
    }

    /// Whether there are objects, and nothing damps them.
    fn rings(&self) -> bool {
        let World { cache, bonds, .. } = &self.world;
        !cache.particles.is_empty() && self.deformation.is_idle() && bonds.rates.0[1] == 0.0
    }

    /// One Gauss–Radau step of at most `left`, and gives the time taken. If anything touches within
    /// it, it stops just short, and a leapfrog step too brief to err hands that to the contacts.
    fn adaptive(
        &mut self,
        left: f64,
        budget: &mut WorkBudget,
        rules: &mut Option<Rules>,
    ) -> Result<f64, Fault> {
        /// The length of a handover, in steps.
        const BRIEF: f64 = 1e-6;
        let longest = self
            .world
            .room
            .dt
            .unwrap_or_else(|| left.min(local_timestep::longest_stride(&self.world)));
        let dt = self.radau.solve(&self.world, &mut self.forces, left, longest)?;
        let touch = approach::first_time_of_impact(&self.world, &self.radau, BRIEF / 4.0);
        let (start, span) = (self.world.time, touch.unwrap_or(1.0) * dt);
        let halt = rules.as_mut().and_then(|rules| {
            let Self { world, log, radau, .. } = self;
            rules.begin(world, log, |_| false);
            rules.observe((world, log), (span, Some(radau)), (Among::All, true))
        });
        let share = halt.map_or(touch.unwrap_or(1.0), |time| time / dt);
        let [heat, work] = self.radau.heat_and_work(&self.world, share);
        self.log.ledger.add_heat(heat);
        self.log.ledger.work += work;
        self.radau.accept(&mut self.world, share);
        self.world.time = halt.map_or(self.world.time, |time| start + time);
        local_step::update(&mut self.world, 0.0)?;
        self.forces.update(&mut self.world, dt == left || halt.is_some());
        self.measure_springs();
        if let Some(time) = halt {
            self.radau.forget();
            return self.world.check_finite().map(|()| time);
        }
        let Some(share) = touch else {
            (budget.steps, budget.stalls) = (budget.steps - 1.0, 0);
            let is_jump =
                self.world.cache.local.has_live_forces && dt < BRIEF * self.world.room.frame_time();
            budget.jumps -= u32::from(is_jump);
            return self.world.check_finite().map(|()| dt);
        };
        budget.touches -= 1.0;
        budget.stalls = if share < BRIEF { budget.stalls + 1 } else { 0 };
        let (taken, rest) = (share * dt, left - share * dt);
        let longest =
            (if dt == left { dt } else { 0.1 * dt }).min(timestep::longest_step(&self.world));
        let brief = (libm::scalbn(BRIEF, budget.stalls) * dt).min(longest).min(rest);
        let untaken = self.with_outside_work(brief, |pipeline| {
            pipeline.leapfrog(brief, brief == rest, None, rules)
        })?;
        Ok(if brief == rest { left - untaken } else { taken + (brief - untaken) })
    }

    /// Takes in bodies that the adaptive integrator has moved.
    fn measure_springs(&mut self) {
        if springs::exist(&self.world) {
            springs::pull(&mut self.world, &mut self.log, 0.0);
        }
    }

    fn slow_down(&mut self, factor: f64) {
        if factor != 1.0 {
            let World { velocity, cache, .. } = &mut self.world;
            let twice_kinetic: f64 = velocity
                .iter()
                .zip(&cache.masses)
                .map(|(velocity, mass)| mass * velocity.length_squared())
                .sum();
            self.log.ledger.add_heat(twice_kinetic * (1.0 - factor * factor) / 2.0);
            velocity.iter_mut().for_each(|velocity| *velocity *= factor);
        }
    }

    /// Drops the bonds that have broken, and finds what the others ask of the steps to come.
    fn compact_bonds(&mut self) {
        if !self.world.bonds.pulls.is_empty() {
            self.world.bonds.compact();
            let most = timestep::most_substeps(&self.world, self.substep_work());
            springs::tune(&mut self.world, &mut self.log, most);
            self.deformation.review(&self.world);
        }
    }
}

fn has_halted(rules: &Option<Rules>) -> bool {
    rules.as_ref().is_some_and(|rules| rules.has_halted)
}

/// Whether nothing changes a spin and no fixed body changes its place, as the adaptive integrator needs.
fn suits_radau(world: &World) -> bool {
    let stays = |&index: &u32| world.velocity[index as usize] == DVec2::ZERO;
    !world.cache.has_torques
        && !world.cache.local.has_prescribed
        && world.cache.driven.iter().all(stays)
}
