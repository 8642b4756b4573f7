//! The textbook pair loop, against which the other engines are tested.

use flipbook_formats::scene::ForceLaw;

use super::{Field, Law, Point};

/// Masses in the very same place, with no softening, do nothing to each other.
pub(super) fn sum(law: Law, points: &[Point], fields: &mut [Field]) {
    for (target, field) in fields.iter_mut().enumerate() {
        *field = Field::default();
        for (source, &Point { position, mass }) in points.iter().enumerate() {
            let offset = position - points[target].position;
            let squared = offset.length_squared() + law.softening_squared;
            if source == target || squared == 0.0 {
                continue;
            }
            let (strength, potential) = match law.kind {
                ForceLaw::InverseSquare => {
                    (1.0 / (squared * squared.sqrt()), -1.0 / squared.sqrt())
                }
                ForceLaw::Inverse => (1.0 / squared, 0.5 * libm::log(squared)),
            };
            field.pull += offset * (mass * strength);
            field.potential += mass * potential;
        }
    }
}
