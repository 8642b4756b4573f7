//! The textbook pair loop, against which the other engines are tested.

use flipbook_formats::scene::ForceLaw;

use super::{Field, Point, Sum};

pub(super) fn sum(Sum { law, points, sources, with_potential }: Sum, fields: &mut [Field]) {
    fields.fill(Field::default());
    for (a, &Point { position, mass }) in points[..sources].iter().enumerate() {
        for (b, other) in points.iter().enumerate().skip(a + 1) {
            let offset = other.position - position;
            let squared = offset.length_squared() + law.softening_squared;
            let pull = offset * strength(law.kind, squared);
            let potential = if with_potential { potential(law.kind, squared) } else { 0.0 };
            let other_mass = if b < sources { other.mass } else { 0.0 };
            fields[a].pull += pull * other_mass;
            fields[a].potential += potential * other_mass;
            fields[b].pull -= pull * mass;
            fields[b].potential += potential * mass;
        }
    }
}

/// Masses in the very same place, with no softening, do nothing to each other.
pub(super) fn strength(law: ForceLaw, squared: f64) -> f64 {
    match law {
        _ if squared == 0.0 => 0.0,
        ForceLaw::InverseSquare => 1.0 / (squared * squared.sqrt()),
        ForceLaw::Inverse => 1.0 / squared,
    }
}

fn potential(law: ForceLaw, squared: f64) -> f64 {
    match law {
        _ if squared == 0.0 => 0.0,
        ForceLaw::InverseSquare => -1.0 / squared.sqrt(),
        ForceLaw::Inverse => 0.5 * libm::log(squared),
    }
}
