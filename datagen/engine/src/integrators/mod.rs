//! One step of motion. Each integrator finds the world's accelerations up to date, and leaves them so.

use crate::contact::{Contacts, Course};
use crate::forces::Forces;
use crate::journal::Journal;
use crate::world::{Fault, World};

/// The world and all that acts on it.
pub(crate) struct Dynamics {
    pub world: World,
    pub forces: Forces,
    pub contacts: Contacts,
    pub journal: Journal,
}

impl Dynamics {
    /// Semi-implicit Euler: the whole kick first, then a straight drift.
    pub fn euler(&mut self, dt: f64, ends_frame: bool) -> Result<(), Fault> {
        self.contacts.advance(&mut self.world, &mut self.journal, dt, Course::Straight)?;
        self.forces.update(&mut self.world, ends_frame);
        self.world.check_finite()
    }

    /// Leapfrog as velocity Verlet: fly a parabola, then correct the velocity for the change in
    /// acceleration. In free flight that is kick, drift, kick. Unlike those, it has the true
    /// velocity at an impact, and is exact under uniform gravity.
    pub fn leapfrog(&mut self, dt: f64, ends_frame: bool) -> Result<(), Fault> {
        self.contacts.advance(&mut self.world, &mut self.journal, dt, Course::Curved)?;
        let before = self.world.acceleration.clone();
        self.forces.update(&mut self.world, ends_frame);
        for ((velocity, after), before) in
            self.world.velocity.iter_mut().zip(&self.world.acceleration).zip(before)
        {
            *velocity += (after - before) * (dt / 2.0);
        }
        self.world.check_finite()
    }
}
