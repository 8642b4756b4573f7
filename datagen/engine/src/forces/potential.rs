//! The potential energy of a few bodies, by which the ledger follows an event.

use std::collections::BTreeSet;

use glam::DVec2;

use super::attraction::{engine, potential};
use crate::tolerances::EVENT_BODIES;
use crate::world::{Boundary, Ledger, World};

/// The potential energy of gravity, springs and attraction, with each pair among `bodies` counted
/// once. In an event that `is_local` the mass stays where it is, so that in a large scene far
/// bodies can be left out.
pub(crate) fn potential_energy(world: &World, bodies: &[usize], is_local: bool) -> f64 {
    let (mut energy, attracts) = (0.0, engine(world).is_some());
    let mut counted = BTreeSet::new();
    for (place, &index) in bodies.iter().enumerate() {
        counted.insert(index);
        let is_new = |other: usize| !counted.contains(&other) && !world.material[other].is_gone;
        let links = world.bonds.partners(index).filter(|&(_, other)| is_new(other));
        energy += world.bonds.energy_of(world, links.map(|(link, _)| &world.bonds.links[link]));
        let mut field = if world.bodies[index].fixed {
            0.0
        } else {
            -world.gravity().dot(world.position[index])
        };
        if attracts && is_local && world.cache.masses.len() > EVENT_BODIES {
            field += attraction(
                world,
                index,
                world.position[index],
                bodies[place + 1..].iter().copied(),
            );
        } else if attracts {
            field += attraction(
                world,
                index,
                world.position[index],
                (0..world.len()).filter(|&other| is_new(other)),
            );
        }
        energy += world.mass(index) * field;
    }
    energy
}

/// For each unit of a body's mass, if it were at `position`.
fn attraction(
    world: &World,
    index: usize,
    position: DVec2,
    others: impl Iterator<Item = usize>,
) -> f64 {
    let others = others.filter(|&other| world.material[index].pulls || world.material[other].pulls);
    others
        .map(|other| {
            world.mass(other)
                * potential(&world.room, position.distance_squared(world.position[other]))
        })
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
        let field =
            |place: DVec2| engine(world).map_or(0.0, |_| attraction(world, index, place, others()));
        ledger.work += world.mass(index)
            * (field(inside) - field(position) - world.gravity().dot(inside - position));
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
