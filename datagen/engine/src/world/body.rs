//! One body, outside the world's arrays.

use flipbook_formats::animation::Body;
use flipbook_formats::scene::Collide;
use glam::DVec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct BodyDef {
    pub body: Body,
    pub material: Material,
    pub position: DVec2,
    pub velocity: DVec2,
    pub rotation: Rotation,
}

impl BodyDef {
    pub fn mass(&self) -> f64 {
        self.body.mass.unwrap_or_default()
    }
}

/// What the engine knows of a body beyond what a film stores.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Material {
    /// The row of the scene that it, or the body that it broke from, came from.
    pub row: u32,
    pub collide: Option<Collide>,
    pub restitution: Own,
    pub friction: Own,
    pub pulls: bool,
    pub turns: Option<bool>,
    /// One pixel of an object.
    pub is_particle: bool,
    /// It has left during this step.
    pub is_gone: bool,
    /// The time at which it leaves. May be infinite.
    pub end: f64,
    /// The time until which it is a new fragment, which does not shatter and may fly out of an overlap.
    pub whole_until: f64,
}

/// A body's own number in place of the room's, if it has one: an `Option` of half the size.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Own(f64);

impl From<Option<f64>> for Own {
    fn from(number: Option<f64>) -> Self {
        Self(number.unwrap_or(f64::NAN))
    }
}

impl Own {
    pub const NONE: Self = Self(f64::NAN);

    pub fn get(self) -> Option<f64> {
        (!self.0.is_nan()).then_some(self.0)
    }

    /// In a contact a body's own number beats the room's, and of two own numbers the smaller counts.
    pub fn against(self, other: Option<Self>, room: f64) -> f64 {
        Self(other.map_or(self.0, |other| self.0.min(other.0))).get().unwrap_or(room)
    }
}

/// A body's angle and spin. They are in degrees from x towards y, so that a right angle stays
/// exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rotation {
    pub angle: f64,
    pub spin: f64,
}

impl Rotation {
    #[inline]
    pub fn after(self, time: f64, acceleration: f64) -> Self {
        Self {
            angle: self.angle + (self.spin + acceleration * (0.5 * time)) * time,
            spin: self.spin + acceleration * time,
        }
    }

    /// The velocity that the spin gives a point at `arm`.
    pub fn carries(self, arm: DVec2) -> DVec2 {
        arm.perp() * self.spin.to_radians()
    }
}
