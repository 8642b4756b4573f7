//! The geometry of rings and paths, as scenes and films have them.

use crate::animation::{Body, Shape};

impl Body {
    /// For a ring: how far its place in a film lies from the centre of its circle, towards the
    /// middle of its arc. That place is its centre of mass, or the centre itself if it is fixed.
    pub fn ring_eccentricity(&self) -> f64 {
        match self.shape {
            Shape::Ring { radius, thickness, arc } if !self.fixed && arc < 360.0 => {
                let (middle, half) = (radius - thickness / 2.0, arc.to_radians() / 2.0);
                (middle + thickness * thickness / (12.0 * middle)) * libm::sin(half) / half
            }
            _ => 0.0,
        }
    }
}
