//! What a bond that is a constraint has beyond its link.

use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Joint {
    pub link: usize,
    /// Where a hinge, a weld or a slider is on each end, from its centre of mass at the angle 0.
    pub pins: [DVec2; 2],
    /// The angle of the second end against the first as it was made, in degrees.
    pub angle: f64,
    /// The unit vector along which a slider runs, on the first end at the angle 0.
    pub axis: DVec2,
    /// The least and the most of a hinge's turn in degrees, or of a slider's travel. Either may be infinite.
    pub limits: Option<[f64; 2]>,
    pub motor: Option<Motor>,
    /// Above 0 for a spring's dashpot that is too stiff to be a force.
    pub damping: f64,
    /// For a strand of a rope over pulleys: the first and the last straight piece of the route that it covers.
    pub pieces: [u32; 2],
    /// The mean force of the rows of each [`Role`] in the last step.
    pub forces: [DVec2; Role::COUNT],
    /// The running mean of its main force, by which it breaks.
    pub strain: DVec2,
    /// For the first joint of an island: for how many seconds of film one has borne a force with no bound.
    pub unbounded_for: f64,
    /// Whether it has been given its first force.
    pub has_first_force: bool,
}

impl Joint {
    /// The force with which it holds its two ends.
    pub fn force(&self) -> DVec2 {
        self.forces[Role::Main as usize]
    }
}

/// What one of a joint's constraints does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    /// It keeps the length, the point or the line.
    Main,
    Motor,
    /// It keeps the angle of a weld or a slider.
    Lock,
    LowerLimit,
    UpperLimit,
}

impl Role {
    pub const COUNT: usize = 5;
}

/// What turns a hinge or drives a slider. For a hinge its speed is in radians.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Motor {
    /// The speed of the second end against the first, at the time `since`.
    pub speed: f64,
    pub acceleration: f64,
    pub since: f64,
    /// The most torque or force.
    pub strength: f64,
    /// The row of `[bonds]` whose formula gives its speed.
    pub formula: Option<u32>,
}

impl Motor {
    pub fn speed_at(&self, time: f64) -> f64 {
        self.speed + self.acceleration * (time - self.since)
    }
}
