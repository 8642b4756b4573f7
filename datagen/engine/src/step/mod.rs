//! Advances the world in time. Each step finds the accelerations up to date, and leaves them so.
//!
//! A step takes the forces, moves the bodies through their [`contacts`] and joints under those forces, and
//! corrects the velocities for the forces at its end. While nothing touches, [`radau`] takes its place.

mod approach;
mod contacts;
mod events;
mod radau;
mod timestep;

use contacts::Contacts;
use flipbook_formats::scene::{Engine, Integrator};
use radau::Radau;
use timestep::{Demand, Effort};

use crate::dynamics::{DeformationDamping, fit_joints, weigh_joints};
use crate::forces::{self, Forces, springs};
use crate::math::cut;
use crate::tolerances::ISLAND_STEP;
use crate::world::{EventLog, Fault, Warning, World};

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
        for index in
            (0..world.rotations.len()).filter(|&index| !world.turns(index)).collect::<Vec<_>>()
        {
            world.rotations[index].spin = 0.0;
        }
        if fit_joints(world, log) > world.room.stage.scale / 2.0 {
            log.raise(Warning::Misfit, world.time);
        }
        forces.update(world, true);
        self.tidy_bonds();
        springs::pull(&mut self.world, &mut self.log, 0.0);
        self.contacts.follow_changes(&mut self.world, &mut self.log, 0.0);
        self.tidy_bonds();
        weigh_joints(&mut self.world);
        self.contacts.review(&self.world);
        self.radau.forget();
    }

    /// What `integrator` comes to in the present state.
    pub fn integrator(&self) -> Integrator {
        let (world, room) = (&self.world, &self.world.room);
        // Under uniform gravity leapfrog is exact, and constraints are made for its kicks.
        let is_uniform =
            forces::engine(world).is_none() && room.drag == 0.0 && !springs::exist(world);
        let can_adapt = !is_uniform && self.contacts.is_free(world) && springs::are_smooth(world);
        match room.integrator {
            // The tree's error is not smooth, and would defeat the control of the step.
            Integrator::Auto if room.engine == Engine::Tree => Integrator::Leapfrog,
            Integrator::Auto if can_adapt && timestep::suits_adaptive(world) => {
                Integrator::Adaptive
            }
            Integrator::Adaptive if can_adapt => Integrator::Adaptive,
            Integrator::Euler => Integrator::Euler,
            _ => Integrator::Leapfrog,
        }
    }

    /// Goes on for `span`, and leaves the potential ready for the totals.
    pub fn advance(&mut self, span: f64) -> Result<(), Fault> {
        let mut left = span;
        let mut effort = Effort::allowed(&self.world);
        while left > 0.0 {
            let integrator = self.integrator();
            if integrator == Integrator::Adaptive && effort.steps > 0.0 && effort.touches > 0.0 {
                left -= self.adaptive(left, &mut effort)?;
                continue;
            }
            if effort.steps <= 0.0 && forces::engine(&self.world).is_some() {
                self.log.raise(Warning::TooManySteps, self.world.time);
            }
            let dt = cut(left, self.longest_step(integrator)?);
            left -= dt;
            match integrator {
                Integrator::Euler => self.euler(dt, left == 0.0)?,
                _ => self.leapfrog(dt, left == 0.0)?,
            }
        }
        self.tidy_bonds();
        Ok(())
    }

    /// Attraction and drag are held over the shorter steps of springs and islands only where they are dear.
    fn longest_step(&mut self, integrator: Integrator) -> Result<f64, Fault> {
        let (world, mut longest) = (&self.world, timestep::longest_step(&self.world));
        let varies = forces::engine(world).is_some() || world.room.drag > 0.0;
        let is_cheap = varies && forces::work(world) <= 4.0 * self.substep_work();
        if is_cheap
            && world.room.dt.is_none()
            && integrator != Integrator::Euler
            && !self.contacts.is_free(world)
            && timestep::is_few(world)
        {
            longest = longest.min(ISLAND_STEP * world.room.time_scale);
        }
        if springs::exist(world) && (is_cheap || integrator == Integrator::Euler) {
            longest = longest.min(self.longest_substep()?);
        }
        Ok(longest)
    }

    /// Semi-implicit Euler: the whole kick first, then a straight drift.
    fn euler(&mut self, dt: f64, is_last: bool) -> Result<(), Fault> {
        self.slow_down((1.0 - self.world.room.drag * dt).max(0.0));
        self.drift(dt, true)?;
        self.forces.update(&mut self.world, is_last);
        self.world.check_finite()
    }

    /// Leapfrog as velocity Verlet: fly a parabola, then correct the velocity for the change in
    /// acceleration. In free flight that is kick, drift, kick. Unlike those, it has the true
    /// velocity at an impact, and is exact under uniform gravity. Drag takes half before, half after.
    fn leapfrog(&mut self, dt: f64, is_last: bool) -> Result<(), Fault> {
        let half_drag = libm::exp(-self.world.room.drag * dt / 2.0);
        self.slow_down(half_drag);
        self.drift(dt, false)?;
        self.forces.update_and_kick(&mut self.world, is_last, dt / 2.0);
        self.slow_down(half_drag);
        self.radau.forget();
        self.world.check_finite()
    }

    /// Moves all bodies for `dt` under their present accelerations, their springs and their contacts. Springs
    /// take leapfrog steps of their own (a multiple time step, as in Tuckerman and others 1992).
    fn drift(&mut self, dt: f64, is_euler: bool) -> Result<(), Fault> {
        if !springs::exist(&self.world) {
            return self.contacts.advance(&mut self.world, &mut self.log, dt, is_euler);
        }
        springs::apply(&mut self.world, 1.0, 0.0);
        let mut left = dt;
        while left > 0.0 {
            let h = if is_euler { dt } else { cut(left, self.longest_substep()?) };
            let (Self { world, contacts, deformation, log, .. }, kick) =
                (&mut *self, if is_euler { 0.0 } else { h / 2.0 });
            contacts.advance(world, log, h, is_euler)?;
            springs::apply(world, -1.0, kick);
            let squeezed = springs::pull(world, log, h);
            springs::apply(world, 1.0, kick);
            deformation.pass(world, &mut log.ledger, h);
            contacts.soft.add_cores(world, &squeezed);
            contacts.follow_changes(world, log, h);
            left -= h;
        }
        springs::apply(&mut self.world, -1.0, 0.0);
        Ok(())
    }

    /// One Gauss–Radau step of at most `left`, and gives the time taken. If anything touches within
    /// it, it stops just short, and a leapfrog step too brief to err hands that to the contacts.
    fn adaptive(&mut self, left: f64, effort: &mut Effort) -> Result<f64, Fault> {
        /// The length of a handover, in steps.
        const BRIEF: f64 = 1e-6;
        let longest = self.world.room.dt.unwrap_or(left);
        let dt = self.radau.solve(&self.world, &mut self.forces, left, longest)?;
        let touch = approach::first_touch(&self.world, &self.radau, BRIEF / 4.0);
        self.log.ledger.add_heat(self.radau.heat(&self.world, touch.unwrap_or(1.0)));
        self.radau.accept(&mut self.world, touch.unwrap_or(1.0));
        self.forces.update(&mut self.world, dt == left);
        if !self.world.bonds.is_empty() {
            springs::pull(&mut self.world, &mut self.log, 0.0);
        }
        let Some(share) = touch else {
            (effort.steps, effort.stalls) = (effort.steps - 1.0, 0);
            return self.world.check_finite().map(|()| dt);
        };
        effort.touches -= 1.0;
        effort.stalls = if share < BRIEF { effort.stalls + 1 } else { 0 };
        let (taken, rest) = (share * dt, left - share * dt);
        let longest =
            (if dt == left { dt } else { 0.1 * dt }).min(timestep::longest_step(&self.world));
        let brief = (libm::scalbn(BRIEF, effort.stalls) * dt).min(longest).min(rest);
        self.leapfrog(brief, brief == rest)?;
        Ok(if brief == rest { left } else { taken + brief })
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
    fn tidy_bonds(&mut self) {
        if !self.world.bonds.pulls.is_empty() {
            self.world.bonds.tidy();
            let most = timestep::most_substeps(&self.world, self.substep_work());
            springs::tune(&mut self.world, &mut self.log, most);
            self.deformation.review(&self.world);
        }
    }

    /// Roughly, in pairs of the direct sum.
    fn substep_work(&self) -> f64 {
        let World { cache, bonds, .. } = &self.world;
        1500.0
            + 300.0 * cache.solids as f64
            + 20.0 * self.world.len() as f64
            + 6.0 * bonds.links.len() as f64
            + 2000.0 * bonds.joints.len() as f64
    }

    /// Of the springs' steps.
    fn longest_substep(&mut self) -> Result<f64, Fault> {
        let (world, mut soft) = (&self.world, Demand::default());
        let springs = Demand::of_springs(
            world,
            !world.cache.particles.is_empty() && self.deformation.is_idle(),
        );
        if self.contacts.soft.is_empty() && !world.cache.particles.is_empty() {
            self.contacts.prepare(
                world,
                timestep::longest_substep(world, [springs, soft], self.substep_work()),
            )?;
        }
        if !self.contacts.soft.is_empty() {
            soft = Demand::doubling(
                world.room.frame_time(),
                self.contacts.soft.longest_substep(world),
            );
        }
        Ok(timestep::longest_substep(world, [springs, soft], self.substep_work()))
    }
}
