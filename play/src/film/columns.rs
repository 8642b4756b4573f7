//! The numbers of a frame by name, for plots and for the window.

use flipbook_formats::animation::Frame;

pub const TOTALS: [&str; 12] = [
    "bodies",
    "bonds",
    "mass",
    "px",
    "py",
    "angular_momentum",
    "kinetic",
    "potential",
    "energy",
    "collisions",
    "heat",
    "work",
];
pub const BODY: [&str; 11] =
    ["x", "y", "vx", "vy", "speed", "angle", "spin", "mass", "radius", "width", "height"];

/// The totals of a frame in the order of [`TOTALS`], as far as the film has them.
pub fn total_values(frame: &Frame) -> [Option<f64>; 12] {
    let counts = [frame.bodies.len(), frame.bonds.len()].map(|count| count as f64);
    let sums =
        frame.totals.iter().flat_map(|all| all.sums().into_iter().chain([all.collisions as f64]));
    let ledger = frame.totals.iter().flat_map(|all| [all.heat, all.work]).flatten();
    let mut values = counts.into_iter().chain(sums).chain(ledger);
    std::array::from_fn(|_| values.next())
}

/// A body's values in the order of [`BODY`], as far as the body at `index` has them.
pub fn body_values(frame: &Frame, index: usize) -> [Option<f64>; 11] {
    let ([x, y, vx, vy, angle, spin], body) = (frame.motion.values(index), &frame.bodies[index]);
    let ([radius, width, height], speed) =
        (body.shape.measures(), vx.zip(vy).map(|(vx, vy)| vx.hypot(vy)));
    [x, y, vx, vy, speed, angle, spin, body.mass, radius, width, height]
}
