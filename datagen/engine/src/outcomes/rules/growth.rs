//! A change of size that leaves no body inside a wall, a fixed body or a ring.
//!
//! The solvers move bodies apart that overlap each other. But one that has grown deep into a thin wall would pass
//! through it, and one that has outgrown its ring would drop out.

use flipbook_formats::animation::Shape;
use glam::DVec2;

use super::separation::separation;
use crate::collision::Grid;
use crate::math::{Aabb, heading};
use crate::tolerances::{LOADED_GAP, WEDGE_GAP};
use crate::world::{Boundary, World};

/// Whether others have to give way to a body: it is fixed, or a ring that may enclose them.
pub(super) fn is_obstacle(world: &World, index: usize) -> bool {
    world.is_solid(index)
        && !world.collide(index).fuses()
        && !world.material[index].is_gone
        && (world.bodies[index].fixed
            || matches!(world.bodies[index].shape, Shape::Ring { arc, .. } if arc > 180.0))
}

/// For each body, its deepest overlap with another that it bounces off.
pub(super) fn depths(world: &World) -> Vec<f64> {
    let bounces = |&index: &usize| {
        world.is_solid(index) && !world.collide(index).fuses() && !world.material[index].is_gone
    };
    let boxed =
        |index: usize| (index, world.collider(index).bounds().shifted(world.position[index]));
    let boxes: Vec<(usize, Aabb)> = (0..world.len()).filter(bounces).map(boxed).collect();
    let (boundary, mut grid, mut depths) =
        (Boundary::new(&world.room.stage), Grid::default(), vec![0.0; world.len()]);
    if boxes.is_empty() {
        return depths;
    }
    grid.reset_for(&boxes);
    for (key, &(index, bounds)) in boxes.iter().enumerate() {
        boundary.for_each_image(bounds, grid.extent(), |shift| {
            grid.search(bounds.shifted(shift), |other| {
                let pair @ [_, other] = [index, boxes[other].0];
                if !(world.are_bonded(pair) || pair.iter().all(|&own| world.bodies[own].fixed)) {
                    let offset = boundary.nearest(world.position[other] - world.position[index]);
                    let depth =
                        -separation([&world.collider(index), &world.collider(other)], offset, 0.0);
                    pair.into_iter().for_each(|own| depths[own] = depth.max(depths[own]));
                }
            });
        });
        grid.insert(key, bounds);
    }
    depths
}

/// Takes a measure of a body from one value towards another, which `set` gives it, and moves bodies out of the
/// `obstacles` as it goes. Where there is no room for that the change ends, and it gives the body that is wedged.
pub(crate) fn resize(
    world: &mut World,
    index: usize,
    obstacles: &[usize],
    [from, to]: [f64; 2],
    set: impl Fn(&mut World, f64),
) -> Option<usize> {
    /// A change takes no more steps than this, and as many to find where it has to end.
    const STEPS: u32 = 64;
    let try_value = |world: &mut World, value: f64, before: f64| {
        set(world, value);
        let places = freed(world, index, obstacles);
        set(world, before);
        places
    };
    // An overlap that was there before, and has no way out, is left to the solvers.
    if from == to || try_value(world, from, from).is_err() {
        set(world, to);
        return None;
    }
    let (tolerance, sense) = (world.tolerance(index), (to - from).signum());
    // No centre gets across an outline in a step that is this short.
    let reach = world.outer_box(index).reach().min_element();
    let safe = if is_obstacle(world, index) { tolerance } else { reach / 2.0 };
    let (mut value, mut step) = (from, safe.max((to - from).abs() / f64::from(STEPS)));
    for _ in 0..2 * STEPS {
        if value == to || step < WEDGE_GAP * tolerance {
            break;
        }
        let next = if (to - value).abs() <= step { to } else { value + sense * step };
        match try_value(world, next, value) {
            Ok(places) => {
                set(world, next);
                places.into_iter().for_each(|(index, position)| world.position[index] = position);
                value = next;
            }
            Err(_) => step = (next - value).abs() / 2.0,
        }
    }
    let further = value + sense * (LOADED_GAP * tolerance).min(value / 2.0);
    let wedged = try_value(world, further, value).err()?;
    let eased = value - sense * WEDGE_GAP * tolerance;
    set(world, if (eased - from) * sense > 0.0 { eased } else { from });
    Some(wedged)
}

/// Whether a body cannot move any way, as when it fills a ring.
pub(crate) fn is_enclosed(world: &World, index: usize, obstacles: &[usize]) -> bool {
    let (near, way) = (near(world, index, obstacles), 4.0 * LOADED_GAP * world.tolerance(index));
    let places =
        (0..8).map(|eighth| world.position[index] + heading(45.0 * f64::from(eighth)) * way);
    !places.into_iter().any(|position| is_clear(world, index, &near, position))
}

/// One of the `obstacles` that a body touches, and that is not fixed.
pub(crate) fn free_obstacle(world: &World, index: usize, obstacles: &[usize]) -> Option<usize> {
    let touches =
        |other| gap(world, [index, other], world.position[index]) < world.tolerance(index) / 2.0;
    near(world, index, obstacles)
        .into_iter()
        .find(|&other| !world.bodies[other].fixed && touches(other))
}

/// New places for a body, and for the discs that it is in the way of. The error is one for which there is none.
fn freed(world: &World, index: usize, obstacles: &[usize]) -> Result<Vec<(usize, DVec2)>, usize> {
    let bounds = |index: usize| world.collider(index).bounds().shifted(world.position[index]);
    let (own, others) = (bounds(index), if is_obstacle(world, index) { world.len() } else { 0 });
    let is_in_way = |&other: &usize| {
        other != index
            && world.upright(other).is_disc()
            && bounds(other).overlaps(own)
            && gap(world, [other, index], world.position[other]) < 0.0
    };
    (0..others)
        .filter(is_in_way)
        .chain([index])
        .filter(|&index| !world.bodies[index].fixed && !world.material[index].is_gone)
        .map(|index| Ok((index, free_place(world, index, obstacles).ok_or(index)?)))
        .collect()
}

/// The gap between a body at a `position` and an obstacle. It is infinite if the two do not bounce, or if the body
/// is outside a ring that it can push aside.
fn gap(world: &World, pair @ [body, obstacle]: [usize; 2], position: DVec2) -> f64 {
    if world.are_bonded(pair) || world.collide(body).fuses() || !world.is_solid(body) {
        return f64::INFINITY;
    }
    let offset = Boundary::new(&world.room.stage).nearest(world.position[obstacle] - position);
    let other = world.collider(obstacle);
    if !world.bodies[obstacle].fixed && offset.distance(other.centre()) > other.rim_radius() {
        return f64::INFINITY;
    }
    separation([&world.collider(body), &other], offset, world.tolerance(body))
}

/// The obstacles within a body's own size of it.
fn near(world: &World, index: usize, obstacles: &[usize]) -> Vec<usize> {
    let (boundary, reach) =
        (Boundary::new(&world.room.stage), 1.5 * world.upright(index).longer_side());
    let is_near = |&other: &usize| {
        let offset = boundary.nearest(world.position[other] - world.position[index]);
        other != index
            && is_obstacle(world, other)
            && world.collider(other).bounds().overlaps(Aabb::around(-offset, DVec2::splat(reach)))
    };
    obstacles.iter().copied().filter(is_near).collect()
}

/// Length. So little of an overlap with a wall is rounding.
const ROUNDING: f64 = 1e-7;

fn is_clear(world: &World, index: usize, near: &[usize], position: DVec2) -> bool {
    let (boundary, slack) = (Boundary::new(&world.room.stage), ROUNDING * world.tolerance(index));
    (!boundary.bounces() || boundary.holds(world.collider(index), position, slack))
        && near.iter().all(|&other| gap(world, [index, other], position) >= 0.0)
}

/// Pushes a body out of one thing after another, until it is in none.
fn free_place(world: &World, index: usize, obstacles: &[usize]) -> Option<DVec2> {
    const MOST_ROUNDS: usize = 32;
    let (boundary, collider) = (Boundary::new(&world.room.stage), world.collider(index));
    let (mut position, brief) = (world.position[index], ROUNDING * world.tolerance(index));
    // Only a disc has a depth in a curve, which shows the way out.
    let has_depth = |&other: &usize| {
        let obstacle = world.upright(other);
        collider.is_disc() || obstacle.is_disc() || !(collider.is_curved() || obstacle.is_curved())
    };
    let near: Vec<usize> = near(world, index, obstacles).into_iter().filter(has_depth).collect();
    for _ in 0..MOST_ROUNDS {
        for &other in &near {
            let gap_at = |position| gap(world, [index, other], position);
            let depth = -gap_at(position);
            if depth > 0.0 {
                let rise = |axis: DVec2| {
                    gap_at(position + axis * (10.0 * brief))
                        - gap_at(position - axis * (10.0 * brief))
                };
                position +=
                    DVec2::from(DVec2::AXES.map(rise)).normalize_or(DVec2::X) * (depth + brief);
            }
        }
        position = boundary.confined(collider, position);
        if is_clear(world, index, &near, position) {
            return Some(position);
        }
    }
    None
}
