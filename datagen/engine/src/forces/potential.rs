//! The potential energy of a few bodies, by which the ledger follows an event.

use std::collections::BTreeSet;

use glam::DVec2;

use super::attraction::{attracts, electric_potential, potential};
use crate::tolerances::EVENT_BODIES;
use crate::world::{Boundary, Ledger, World};

/// The potential energy of gravity, springs, attraction, charges and [driving forces](driving_potential), with each pair among `bodies` counted
/// once. In an event that `is_local` the mass stays where it is, so that in a large scene far
/// bodies can be left out.
pub(crate) fn potential_energy(world: &World, bodies: &[usize], is_local: bool) -> f64 {
    let mut energy = 0.0;
    let mut counted = BTreeSet::new();
    for (place, &index) in bodies.iter().enumerate() {
        counted.insert(index);
        let is_new = |other: usize| !counted.contains(&other) && !world.material[other].is_gone;
        let links = world.bonds.partners(index).filter(|&(_, other)| is_new(other));
        energy += world.bonds.energy_of(world, links.map(|(link, _)| &world.bonds.links[link]));
        let mut field = match world.bodies[index].fixed {
            true => 0.0,
            false => driving_potential(world, index) - world.gravity().dot(world.position[index]),
        };
        let position = world.position[index];
        if is_local && world.cache.masses.len() > EVENT_BODIES {
            field += pairs(world, index, position, bodies[place + 1..].iter().copied());
        } else {
            field += pairs(world, index, position, (0..world.len()).filter(|&other| is_new(other)));
        }
        energy += world.mass(index) * field;
    }
    energy
}

/// Within a step the driving forces are constant, and so have a potential. The step's work is the fall of that
/// potential, less what events do to it. This is for each unit of the mass of a moving body.
#[inline]
pub(crate) fn driving_potential(world: &World, index: usize) -> f64 {
    let Some(driving) = world.driving.get(index) else { return 0.0 };
    let turning = match driving.z {
        0.0 => 0.0,
        angular => world.gyration(index) * angular * world.rotation(index).angle.to_radians(),
    };
    -(driving.truncate().dot(world.position[index]) + turning)
}

/// The energy of attraction and of charges for each unit of a body's mass, if it were at `position`.
fn pairs(world: &World, index: usize, position: DVec2, others: impl Iterator<Item = usize>) -> f64 {
    let (room, charge) = (&world.room, world.properties(index).charge / world.mass(index));
    if !attracts(world) && charge == 0.0 {
        return 0.0;
    }
    let energy = |other: usize| {
        let squared = position.distance_squared(world.position[other]);
        let attraction = world.mass(other) * potential(room, squared);
        match charge * world.properties(other).charge {
            0.0 => attraction,
            charges => attraction + charges * electric_potential(room, squared),
        }
    };
    others
        .filter(|&other| world.material[index].pulls || world.material[other].pulls)
        .map(energy)
        .sum()
}

/// The place inside a room that wraps for a body that has got to `position`. The step in its potential is work.
#[inline]
pub(crate) fn wrap(
    world: &World,
    boundary: &Boundary,
    ledger: &mut Ledger,
    index: usize,
    position: DVec2,
) -> DVec2 {
    let inside = boundary.wrapped(position);
    if inside != position {
        let others =
            || (0..world.len()).filter(|&other| other != index && !world.material[other].is_gone);
        let field = |place: DVec2| pairs(world, index, place, others());
        let uniform =
            world.gravity() + world.driving.get(index).map_or(DVec2::ZERO, |own| own.truncate());
        ledger.work +=
            world.mass(index) * (field(inside) - field(position) - uniform.dot(inside - position));
    }
    inside
}

/// Does that to a body where the world has it, and tells whether it has moved.
#[inline]
pub(crate) fn wrap_body(
    world: &mut World,
    boundary: &Boundary,
    ledger: &mut Ledger,
    index: usize,
) -> bool {
    let inside = wrap(world, boundary, ledger, index, world.position[index]);
    std::mem::replace(&mut world.position[index], inside) != inside
}
