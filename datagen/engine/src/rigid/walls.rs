//! Keeps bodies inside walls that bounce, where Rapier alone would let them out.

use flipbook_formats::Walls;
use glam::DVec2;

use crate::geometry::{Arena, Bounds};
use crate::journal::{Concern, Journal};
use crate::world::World;

/// Rapier takes a round wall as flat for a step of `dt`. A point that slides at the speed u, at ρ
/// from the middle, so ends δ = (u·dt)² / 2ρ too far out. The wall pushes along the radius and
/// keeps u·ρ, so to bring the point back by δ is to speed it up by δ / ρ.
pub(super) fn follow_bend(world: &mut World, arena: &Arena, index: usize, dt: f64) {
    /// In grains. A body that is as good as still is not disturbed.
    const LEAST: f64 = 1e-7;
    if arena.radius.is_none() || !is_near_wall(world, arena, index) {
        return;
    }
    let (position, velocity) = (world.position[index], world.velocity[index]);
    let (gap, outward, corner) = arena.nearest_corner(world.figure(index), position);
    let sliding = outward.perp_dot(velocity + world.turn(index).carries(corner));
    let distance = (position + corner).distance(arena.bounds.centre());
    let excess = (sliding * sliding * dt * dt / (2.0 * distance)).min(-gap).min(distance / 16.0);
    if excess > LEAST * world.grain(index) {
        world.position[index] -= outward * excess;
        world.velocity[index] += outward.perp() * (outward.perp_dot(velocity) * excess / distance);
    }
}

/// The substeps in a unit of time with which `bodies` follow a round wall well. It presses hard on a
/// fast one, and Rapier then slows it if it turns far in a substep, about the room or about itself.
pub(super) fn rate_for_bend(world: &World, bodies: impl Iterator<Item = usize>) -> f64 {
    /// In a substep.
    const DEGREES_AROUND: f64 = 0.3;
    const DEGREES_OF_SPIN: f64 = 1.0;
    let arena = Arena::new(&world.room.stage);
    let Some(radius) = arena.radius else { return 0.0 };
    let rate = |index: usize| {
        let around = (world.velocity[index].length() / radius).to_degrees();
        (around / DEGREES_AROUND).max(world.turns[index].spin.abs() / DEGREES_OF_SPIN)
    };
    bodies.filter(|&index| is_near_wall(world, &arena, index)).map(rate).fold(0.0, f64::max)
}

/// Where the bodies are before a step, and their angles.
pub(super) fn places(world: &World) -> Vec<(DVec2, f64)> {
    world
        .position
        .iter()
        .zip(&world.turns)
        .map(|(&position, turn)| (position, turn.angle))
        .collect()
}

/// Puts back each body that a step has driven deep into a wall, and leaves its velocity to the next
/// impact. One that began deeper, as the scene may have it, is only kept from sinking on. Fragments
/// are not in `before`.
pub(super) fn put_back(
    world: &mut World,
    journal: &mut Journal,
    arena: &Arena,
    before: &[(DVec2, f64)],
) {
    /// In grains: more than a heavy pile sags.
    const DEEPEST: f64 = 2.0;
    /// A push from one wall may leave it in another.
    const MOST_PUSHES: usize = 8;
    for index in 0..world.len() {
        if !is_near_wall(world, arena, index)
            || world.census.is_fixed[index]
            || world.matter[index].is_particle
        {
            continue;
        }
        let (figure, deepest) = (world.figure(index), DEEPEST * world.grain(index));
        let mut position = world.position[index];
        if arena.holds(figure, position, deepest) {
            continue;
        }
        let was = before.get(index).map_or(0.0, |&(start, angle)| {
            arena.nearest_corner(world.outlines.figure(&world.bodies[index], angle), start).0
        });
        for _ in 0..MOST_PUSHES {
            let (gap, outward, _) = arena.nearest_corner(figure, position);
            position += outward * (gap - was.min(-deepest)).min(0.0);
        }
        world.position[index] = position;
        if was >= -deepest {
            journal.raise(Concern::Rammed, world.time);
        }
    }
}

/// At any angle, so that most bodies are spared their sines.
fn is_near_wall(world: &World, arena: &Arena, index: usize) -> bool {
    let hull = world.upright(index).hull();
    let reach = hull.half.element_sum() + hull.radius;
    arena.walls == Walls::Bounce
        && arena.is_near_wall(Bounds::around(world.position[index], DVec2::splat(reach)))
}
