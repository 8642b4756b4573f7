//! Cuts a step into the shorter ones that bonds and particles need. Attraction, which is dear and
//! changes slowly, is held meanwhile (a multiple time step, as in Tuckerman and others 1992).

use super::{Demand, Dynamics, pace};
use crate::bonds::springs;
use crate::fault::Fault;
use crate::grit::Cloud;
use crate::solver::Course;

impl Dynamics {
    pub(super) fn has_substeps(&self) -> bool {
        !self.world.bonds.pulls.is_empty() || !self.world.census.particles.is_empty()
    }

    /// Moves all bodies for `dt` under their present accelerations, their bonds and their contacts.
    pub(super) fn drift(&mut self, dt: f64, course: Course) -> Result<(), Fault> {
        if !self.has_substeps() {
            return self.solver.advance(
                &mut self.world,
                &mut self.journal,
                &mut self.ties,
                dt,
                course,
            );
        }
        springs::apply(&mut self.world, 1.0, 0.0);
        let mut left = dt;
        while left > 0.0 {
            let cloud = Cloud::of(&self.world);
            let h = if course == Course::Straight {
                dt
            } else {
                pace::cut(left, self.longest_substep(cloud))
            };
            self.substep(h, course, cloud)?;
            left -= h;
        }
        springs::apply(&mut self.world, -1.0, 0.0);
        Ok(())
    }

    fn substep(&mut self, h: f64, course: Course, cloud: Cloud) -> Result<(), Fault> {
        let (lead, kick) = if course == Course::Curved { (h / 2.0, h / 2.0) } else { (h, 0.0) };
        let has_particles = !self.world.census.particles.is_empty();
        if has_particles {
            // Its surface bears loads and its springs ring at the limit of the step, so an object has no exact energy.
            self.journal.energy_changed = true;
            self.grit.press(&mut self.world, &mut self.journal, cloud, h, lead);
            self.mend();
        }
        self.solver.advance(&mut self.world, &mut self.journal, &mut self.ties, h, course)?;
        self.mend();
        springs::apply(&mut self.world, -1.0, kick);
        let squeezed = springs::pull(&mut self.world, &mut self.journal);
        springs::apply(&mut self.world, 1.0, kick);
        if has_particles {
            self.calm.pass(&mut self.world, h);
            self.grit.relax(&mut self.world, &mut self.journal, h);
            self.grit.brace(&self.world, &squeezed);
        }
        if has_particles || springs::exist(&self.world) {
            self.ties.trim(&mut self.world, h);
        }
        self.mend();
        Ok(())
    }

    /// Lets all that keeps track of the bodies take in those that have come, gone or parted.
    fn mend(&mut self) {
        let Self { world, solver, grit, ties, journal, .. } = self;
        if !world.is_as_counted() {
            solver.sweep(world);
        }
        grit.review(world);
        let mut may_overlap = std::mem::take(&mut world.bonds.has_followed);
        if may_overlap {
            ties.fit_or_yield(world, journal);
        }
        for ids in std::mem::take(&mut world.bonds.snapped) {
            if let [Some(a), Some(b)] = ids.map(|id| world.index_of(id)) {
                grit.part(world, [a, b]);
                may_overlap |= world.is_solid(a) && world.is_solid(b);
            }
        }
        if may_overlap {
            world.touch();
            solver.sweep(world);
            solver.review(world);
            grit.review(world);
        }
    }

    /// The part of a [`review`](Self::review) that is for bonds and particles.
    pub(super) fn review_bonds(&mut self) {
        self.tidy_bonds();
        springs::pull(&mut self.world, &mut self.journal);
        self.mend();
        self.tidy_bonds();
        self.ties.weigh(&mut self.world);
    }

    /// Drops the bonds that have broken, and finds what the others ask of the steps to come.
    pub(super) fn tidy_bonds(&mut self) {
        if self.has_substeps() {
            self.world.bonds.tidy();
            let work = self.substep_work();
            let most = pace::most_substeps(&self.world, work);
            springs::tune(&mut self.world, &mut self.journal, most);
            self.calm.review(&self.world);
        }
    }

    /// Roughly, in pairs of the direct sum.
    fn substep_work(&mut self) -> f64 {
        let (ties, world) = (self.ties.work(&self.world), &self.world);
        let solver = if world.is_rigid { [2500.0, 600.0] } else { [1500.0, 300.0] };
        solver[0]
            + solver[1] * world.census.solids as f64
            + 20.0 * world.len() as f64
            + 6.0 * world.bonds.links.len() as f64
            + ties
    }

    pub(super) fn longest_substep(&mut self, cloud: Cloud) -> f64 {
        let particles = match self.world.census.particles.is_empty() {
            true => Demand::default(),
            false => self.grit.demand(&self.world, cloud),
        };
        let demands = [springs::demand(&self.world), self.ties.demand(&self.world), particles];
        let work = self.substep_work();
        pace::longest_substep(&self.world, demands, work)
    }
}
