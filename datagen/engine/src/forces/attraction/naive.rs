//! The textbook pair loop, against which the other engines are tested.

use glam::DVec2;

use super::{Field, Sum};

pub(super) fn sum(sum: Sum, field: &mut Field) {
    let Sum { law, positions, masses, is_source, with_potential, .. } = sum;
    let Field { pulls, places, energy } = field;
    pulls.clear();
    pulls.resize(positions.len(), DVec2::ZERO);
    places.clear();
    places.extend(0..positions.len() as u32);
    *energy = 0.0;
    for a in (0..positions.len()).filter(|&a| is_source[a]) {
        for b in (0..positions.len()).filter(|&b| b > a || !is_source[b]) {
            let offset = positions[b] - positions[a];
            let pull = offset * law.strength(offset.length_squared());
            pulls[a] += pull * sum.source_mass(b);
            pulls[b] -= pull * masses[a];
            if with_potential {
                *energy += masses[a] * (masses[b] * law.potential(offset.length_squared()));
            }
        }
    }
}
