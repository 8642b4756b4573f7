//! Merging and absorbing: two bodies become one at their centre of mass, with their momentum.
//! If it turns, it has their angular momentum too.

use flipbook_formats::animation::{Event, EventKind};
use flipbook_formats::scene::{Collide, MergeRadius};
use glam::DVec2;

use super::resized;
use crate::forces::potential_energy;
use crate::world::{Boundary, EventLog, Rotation, World, bonds};

/// Makes one body of two that touch at `place`. Gives the one that stays and the one that is gone.
pub(crate) fn fuse(
    world: &mut World,
    log: &mut EventLog,
    pair: [usize; 2],
    place: DVec2,
) -> [usize; 2] {
    let absorbs = |index: usize| world.collide(index) == Collide::Absorb;
    let rank = |index: usize| {
        (absorbs(index), world.mass(index), std::cmp::Reverse(world.bodies[index].id))
    };
    let [kept, gone] = if rank(pair[0]) > rank(pair[1]) { pair } else { [pair[1], pair[0]] };
    let kind = if absorbs(kept) { EventKind::Absorb } else { EventKind::Merge };

    let speed = world.velocity[kept].distance(world.velocity[gone]);
    let impulse = speed / (world.inverse_mass(kept) + world.inverse_mass(gone));
    log.record(Event { x: place.x, y: place.y, impulse, ..world.event(kind, kept, Some(gone)) });

    // The totals leave fixed bodies out, also those that move.
    let kinetic_of = |world: &World, index: usize| match world.bodies[index].fixed {
        true => 0.0,
        false => world.kinetic_energy(index),
    };
    let kinetic = kinetic_of(world, kept) + kinetic_of(world, gone);
    let potential = potential_energy(world, &pair, true);
    let mass = world.mass(kept) + world.mass(gone);
    let anchor = [kept, gone].into_iter().find(|&index| world.bodies[index].fixed);
    let anchor = anchor.filter(|&index| index == kept || kind == EventKind::Merge);
    let share = anchor.map_or(world.mass(gone) / mass, |index| f64::from(index == gone));
    // The heat is that of the motion against the anchor, and the difference is the anchor's work.
    let driven = anchor.map_or(0.0, |anchor| {
        let (other, velocity) = (kept + gone - anchor, world.velocity[anchor]);
        let mass = if world.bodies[other].fixed { 0.0 } else { world.mass(other) };
        mass * velocity.dot(velocity / 2.0 - world.velocity[other])
    });
    let boundary = Boundary::new(&world.room.stage);
    let offset = boundary.nearest(world.position[gone] - world.position[kept]);
    let turning = {
        let own = |index: usize| world.inertia(index) * world.rotation(index).spin;
        let orbit =
            offset.perp_dot(world.velocity[gone] - world.velocity[kept]) * world.mass(kept) * share;
        own(kept) + own(gone) + orbit.to_degrees()
    };
    bonds::follow(world, [kept, gone], [offset * share, offset * (share - 1.0)], share);
    world.merge_properties([kept, gone], share);
    world.position[kept] =
        anchor.map_or(world.position[kept] + offset * share, |index| world.position[index]);
    for vectors in [&mut world.velocity, &mut world.acceleration] {
        vectors[kept] = vectors[kept].lerp(vectors[gone], share);
    }

    if kind == EventKind::Merge {
        let [a, b] = [kept, gone].map(|index| world.upright(index).mean_radius());
        let radius = match world.room.merge_radius {
            MergeRadius::Area => (a * a + b * b).sqrt(),
            MergeRadius::SqrtMass => mass.sqrt(),
            MergeRadius::Volume => libm::cbrt(a * a * a + b * b * b),
        };
        world.body_mut(kept).shape = resized(world, kept, radius);
    }
    world.body_mut(kept).mass = Some(mass);
    world.body_mut(kept).fixed = anchor.is_some();
    let spin = if world.turns(kept) { turning / world.inertia(kept) } else { 0.0 };
    let spin = anchor.map_or(spin, |index| world.rotation(index).spin);
    world.set_rotation(kept, Rotation { spin, ..world.rotation(kept) });
    if anchor.is_none() {
        world.position[kept] = boundary.confined(world.collider(kept), world.position[kept]);
    }
    world.remove(gone);
    // A new shape may spin faster than the two did, and that is work like its new potential.
    let loss = kinetic + driven - kinetic_of(world, kept);
    log.ledger.add_heat(loss.max(0.0));
    log.ledger.work += potential_energy(world, &[kept], true) - potential - loss.min(0.0) + driven;
    [kept, gone]
}
