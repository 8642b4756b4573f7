//! The motion of bodies, apart from all else that they have.

use glam::{DVec2, DVec3};

use super::{Rotation, World};
use crate::math::Path;

/// The motion of all bodies.
#[derive(Clone, Copy)]
pub(crate) struct State<'a> {
    positions: &'a [DVec2],
    velocities: &'a [DVec2],
    /// May be empty, as the world's.
    rotations: &'a [Rotation],
}

/// The motion of one body.
#[derive(Clone, Copy, Default)]
pub(crate) struct BodyState {
    pub position: DVec2,
    pub velocity: DVec2,
    pub rotation: Rotation,
}

impl BodyState {
    /// The motion with more velocity, and with more spin by z in radians.
    pub fn kicked(&self, kick: DVec3) -> Self {
        let rotation = Rotation { spin: self.rotation.spin + kick.z.to_degrees(), ..self.rotation };
        Self { velocity: self.velocity + kick.truncate(), rotation, ..*self }
    }

    /// The motion after `time` under an `acceleration`, which has the angular one in z, in radians.
    pub fn after(&self, time: f64, acceleration: DVec3) -> Self {
        let Self { position, velocity, rotation } = *self;
        let path = Path { position, velocity, acceleration: acceleration.truncate() }.after(time);
        let rotation = rotation.after(time, acceleration.z.to_degrees());
        Self { position: path.position, velocity: path.velocity, rotation }
    }
}

impl State<'_> {
    #[inline]
    pub fn of(&self, index: usize) -> BodyState {
        let rotation = self.rotations.get(index).copied().unwrap_or_default();
        BodyState { position: self.positions[index], velocity: self.velocities[index], rotation }
    }
}

impl World {
    pub fn state(&self) -> State<'_> {
        State { positions: &self.position, velocities: &self.velocity, rotations: &self.rotations }
    }

    /// The motion of a body after it has flown on for `time`, with its present accelerations.
    pub fn state_after(&self, index: usize, time: f64) -> BodyState {
        self.state()
            .of(index)
            .after(time, self.acceleration[index].extend(self.angular_acceleration(index)))
    }

    pub fn set_state(&mut self, index: usize, state: BodyState) {
        (self.position[index], self.velocity[index]) = (state.position, state.velocity);
        self.set_rotation(index, state.rotation);
    }

    /// Gives a body more velocity, and more spin by z in radians.
    #[inline]
    pub fn add_velocity(&mut self, index: usize, kick: DVec3) {
        self.velocity[index] += kick.truncate();
        if kick.z != 0.0 {
            self.set_rotation(index, self.state().of(index).kicked(kick).rotation);
        }
    }
}
