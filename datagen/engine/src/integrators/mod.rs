//! Advances the world in time. Each step finds the accelerations up to date, and leaves them so.

mod approach;
mod pace;
mod radau;
mod substeps;

use flipbook_formats::scene::{Engine, Integrator};
pub(crate) use pace::Demand;
use pace::Effort;
use radau::Radau;

use crate::bonds::{Calm, Ties};
use crate::fault::Fault;
use crate::forces::{self, Forces};
use crate::grit::{Cloud, Grit};
use crate::journal::{Concern, Journal};
use crate::solver::{Course, Solver};
use crate::world::World;

/// The world and all that acts on it.
pub(crate) struct Dynamics {
    pub world: World,
    pub forces: Forces,
    pub solver: Solver,
    pub ties: Ties,
    pub grit: Grit,
    pub calm: Calm,
    pub journal: Journal,
    pub radau: Radau,
}

impl Dynamics {
    pub fn new(world: World) -> Self {
        Self {
            solver: Solver::new(&world),
            world,
            forces: Forces::default(),
            ties: Ties::default(),
            grit: Grit::default(),
            calm: Calm::default(),
            journal: Journal::default(),
            radau: Radau::default(),
        }
    }

    /// Takes in a world that has been changed from outside.
    pub fn review(&mut self) {
        self.world.touch();
        self.solver.sweep(&mut self.world);
        if self.ties.fit_or_yield(&mut self.world, &mut self.journal)
            > self.world.room.stage.scale / 2.0
        {
            self.journal.raise(Concern::Misfit, self.world.time);
        }
        self.forces.update(&mut self.world, true);
        self.review_bonds();
        self.solver.review(&mut self.world);
        self.radau.forget();
        self.journal.energy_changed = true;
    }

    /// What `integrator` comes to in the present state.
    pub fn integrator(&self) -> Integrator {
        let room = &self.world.room;
        // Under uniform gravity leapfrog is exact, and soft contacts are made for its kicks.
        let needs_leapfrog = (forces::engine(&self.world).is_none() && room.drag == 0.0)
            || !self.solver.is_in_free_flight()
            || self.has_substeps();
        match room.integrator {
            // The tree's error is not smooth, and would defeat the control of the step.
            Integrator::Auto if room.engine == Engine::Tree => Integrator::Leapfrog,
            Integrator::Auto if !needs_leapfrog && pace::is_few(&self.world) => {
                Integrator::Adaptive
            }
            Integrator::Adaptive if !needs_leapfrog => Integrator::Adaptive,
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
            if effort.steps <= 0.0 {
                self.journal.raise(Concern::TooManySteps, self.world.time);
            }
            let mut longest = pace::longest_step(&self.world);
            if integrator == Integrator::Euler && self.has_substeps() {
                longest = longest.min(self.longest_substep(Cloud::of(&self.world)));
            }
            let dt = pace::cut(left, longest);
            left -= dt;
            match integrator {
                Integrator::Euler => self.euler(dt, left == 0.0)?,
                _ => self.leapfrog(dt, left == 0.0)?,
            }
        }
        self.tidy_bonds();
        Ok(())
    }

    /// Semi-implicit Euler: the whole kick first, then a straight drift.
    fn euler(&mut self, dt: f64, is_last: bool) -> Result<(), Fault> {
        self.slow_down((1.0 - self.world.room.drag * dt).max(0.0));
        self.drift(dt, Course::Straight)?;
        self.forces.update(&mut self.world, is_last);
        self.world.check_finite()
    }

    /// Leapfrog as velocity Verlet: fly a parabola, then correct the velocity for the change in
    /// acceleration. In free flight that is kick, drift, kick. Unlike those, it has the true
    /// velocity at an impact, and is exact under uniform gravity. Drag takes half before, half after.
    fn leapfrog(&mut self, dt: f64, is_last: bool) -> Result<(), Fault> {
        let half_drag = libm::exp(-self.world.room.drag * dt / 2.0);
        self.slow_down(half_drag);
        self.drift(dt, Course::Curved)?;
        self.forces.update_and_kick(&mut self.world, is_last, dt / 2.0);
        if forces::engine(&self.world).is_some() {
            self.ties.trim(&mut self.world, dt);
        }
        self.slow_down(half_drag);
        self.radau.forget();
        self.world.check_finite()
    }

    /// One Gauss–Radau step of at most `left`, and gives the time taken. If anything touches within
    /// it, it stops just short, and a leapfrog step too brief to err hands that to the contacts.
    fn adaptive(&mut self, left: f64, effort: &mut Effort) -> Result<f64, Fault> {
        /// The length of a handover, in steps.
        const BRIEF: f64 = 1e-6;
        let longest = self.world.room.dt.unwrap_or(left);
        let dt = self.radau.solve(&self.world, &mut self.forces, left, longest)?;
        let touch = approach::first_touch(&self.world, &self.radau, BRIEF / 4.0);
        self.radau.accept(&mut self.world, touch.unwrap_or(1.0));
        self.forces.update(&mut self.world, dt == left);
        self.journal.energy_changed |= self.world.room.drag > 0.0;
        let Some(share) = touch else {
            (effort.steps, effort.stalls) = (effort.steps - 1.0, 0);
            return self.world.check_finite().map(|()| dt);
        };
        effort.touches -= 1.0;
        effort.stalls = if share < BRIEF { effort.stalls + 1 } else { 0 };
        let (taken, rest) = (share * dt, left - share * dt);
        let brief = (libm::scalbn(BRIEF, effort.stalls).min(0.1) * dt).min(rest);
        self.leapfrog(brief, brief == rest)?;
        Ok(if brief == rest { left } else { taken + brief })
    }

    fn slow_down(&mut self, factor: f64) {
        if factor != 1.0 {
            self.world.velocity.iter_mut().for_each(|velocity| *velocity *= factor);
            self.journal.energy_changed = true;
        }
    }
}
