//! The laws of drag and of the magnetic force, which act on a body's velocity.

use glam::{DVec2, DVec3};

use crate::math::rotor;
use crate::world::Resistance;

impl Resistance {
    /// The rate at which drag slows a body that has this `velocity`.
    #[inline]
    pub fn rate(&self, velocity: DVec2) -> f64 {
        match self.quadratic {
            0.0 => self.damping,
            quadratic => self.damping + quadratic * velocity.distance(self.flow),
        }
    }

    /// The acceleration from drag. Here and below a velocity has the spin in z, in radians.
    #[inline]
    pub fn drag(&self, velocity: DVec3) -> DVec3 {
        let linear = (self.flow - velocity.truncate()) * self.rate(velocity.truncate());
        linear.extend(-self.spin_damping * velocity.z)
    }

    #[inline]
    pub fn magnetic(&self, velocity: DVec3) -> DVec3 {
        (velocity.truncate().perp() * self.gyrofrequency).extend(0.0)
    }

    #[inline]
    pub fn acceleration(&self, velocity: DVec3) -> DVec3 {
        self.drag(velocity) + self.magnetic(velocity)
    }

    /// The heat and the work of the flow in a unit of time, for a body with this mass twice and this inertia.
    pub fn power(&self, velocity: DVec3, masses: DVec3) -> [f64; 2] {
        let (force, flow) = (self.drag(velocity) * masses, self.flow.extend(0.0));
        [force.dot(flow - velocity), force.dot(flow)]
    }

    /// The exact velocity after `time` under drag alone.
    #[inline]
    pub fn slowed(&self, velocity: DVec3, time: f64) -> DVec3 {
        let (relative, lost) =
            (velocity.truncate() - self.flow, -libm::expm1(-self.damping * time));
        let mut kept = 1.0 - lost;
        if self.quadratic > 0.0 {
            let duration = if self.damping > 0.0 { lost / self.damping } else { time };
            kept /= 1.0 + self.quadratic * relative.length() * duration;
        }
        let spin = match self.spin_damping {
            0.0 => velocity.z,
            rate => velocity.z * libm::exp(-rate * time),
        };
        (self.flow + relative * kept).extend(spin)
    }

    /// The exact velocity after `time` in the magnetic field alone.
    #[inline]
    pub fn turned(&self, velocity: DVec3, time: f64) -> DVec3 {
        match self.gyrofrequency {
            0.0 => velocity,
            rate => rotor(rate * time).rotate(velocity.truncate()).extend(velocity.z),
        }
    }

    /// The velocity v = `velocity` + `time`·a(v). As the second half of a trapezoidal step, that is stable
    /// for any drag and keeps the speed in a magnetic field.
    pub fn implicit_step(&self, velocity: DVec3, time: f64) -> DVec3 {
        let slowing = self.rate(velocity.truncate()) * time;
        let inverse = DVec2::new(1.0 + slowing, self.gyrofrequency * time);
        let linear =
            inverse.rotate(velocity.truncate() + self.flow * slowing) / inverse.length_squared();
        linear.extend(velocity.z / (1.0 + self.spin_damping * time))
    }
}
