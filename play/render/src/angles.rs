//! Angles and directions, with the same bits on every machine. `glam`'s own use the platform's maths.

use glam::DVec2;

/// The unit vector at so many radians from x towards y.
pub fn direction(radians: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(radians);
    DVec2::new(cosine, sine)
}

/// The radians from x towards y at which a vector points.
pub fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}
