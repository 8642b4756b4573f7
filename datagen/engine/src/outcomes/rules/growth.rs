//! A change of size that leaves no body inside a wall, a fixed body or a curve.
//!
//! The solvers move bodies apart that overlap each other. But one that has grown deep into a thin wall would pass
//! through it, and one that has outgrown its ring would drop out.

use glam::DVec2;

use super::separation::separation;
use crate::math::Aabb;
use crate::tolerances::{LOADED_GAP, WEDGE_GAP};
use crate::world::{Boundary, World};

/// Whether others have to give way to a body.
pub(crate) fn is_obstacle(world: &World, index: usize) -> bool {
    world.is_solid(index)
        && !world.collide(index).fuses()
        && !world.material[index].is_gone
        && (world.bodies[index].fixed || world.upright(index).is_curved())
}

/// Takes a measure of a body from one value towards another, which `set` gives it. The bodies that are in the way of
/// `obstacles` then are moved out. Where there is no room for that the change ends, and they are wedged and stop.
pub(crate) fn resize(
    world: &mut World,
    index: usize,
    obstacles: &[usize],
    [from, to]: [f64; 2],
    set: impl Fn(&mut World, f64),
) {
    /// Enough to halve a step to a billionth of itself, and to double a size as often.
    const MOST_STEPS: usize = 120;
    let try_value = |world: &mut World, value: f64, before: f64| {
        set(world, value);
        let places = freed(world, index, obstacles);
        set(world, before);
        places
    };
    if from == to || try_value(world, from, from).is_err() && !is_round(world, index) {
        return set(world, to);
    }
    let (tolerance, sense) = (world.tolerance(index), (to - from).signum());
    let (mut value, mut longest, mut places) = (from, f64::INFINITY, Vec::new());
    for _ in 0..MOST_STEPS {
        if value == to || longest < WEDGE_GAP * tolerance {
            break;
        }
        // No centre gets across an outline in a step that is this short.
        let safe = smallest_reach(world, index, &places).max((to - from).abs() / 64.0);
        let step = longest.min(safe);
        let next = if (to - value).abs() <= step { to } else { value + sense * step };
        match try_value(world, next, value) {
            Ok(free) => {
                set(world, next);
                free.iter().for_each(|&(index, position)| world.position[index] = position);
                (value, places) = (next, free);
            }
            Err(_) => longest = (next - value).abs() / 2.0,
        }
    }
    let further = value + sense * (LOADED_GAP * tolerance).min(value / 2.0);
    if let Err(wedged) = try_value(world, further, value) {
        let eased = value - sense * (WEDGE_GAP * tolerance);
        set(world, if (eased - from) * sense > 0.0 { eased } else { from });
        world.velocity[wedged] = DVec2::ZERO;
    }
}

/// The gap of a disc has a depth against any shape, which shows the way out.
fn is_round(world: &World, index: usize) -> bool {
    world.upright(index).is_disc()
}

fn smallest_reach(world: &World, index: usize, moved: &[(usize, DVec2)]) -> f64 {
    let reach = |index: usize| world.outer_box(index).reach().min_element() / 2.0;
    let own = if is_obstacle(world, index) { world.room.stage.scale } else { reach(index) };
    moved.iter().map(|&(index, _)| reach(index)).fold(own, f64::min)
}

/// New places for a body, and for those that it is in the way of. The error is one for which there is none.
fn freed(world: &World, index: usize, obstacles: &[usize]) -> Result<Vec<(usize, DVec2)>, usize> {
    let bounds = |index: usize| world.collider(index).bounds().shifted(world.position[index]);
    let (own, others) = (bounds(index), if is_obstacle(world, index) { world.len() } else { 0 });
    let is_near = |&other: &usize| {
        other != index
            && is_round(world, other)
            && world.is_solid(other)
            && bounds(other).overlaps(own)
    };
    let is_moved =
        |&other: &usize| other == index || gap(world, [other, index], world.position[other]) < 0.0;
    (0..others)
        .filter(is_near)
        .chain([index])
        .filter(|&index| !world.bodies[index].fixed && !world.material[index].is_gone)
        .filter(is_moved)
        .map(|index| Ok((index, free_place(world, index, obstacles).ok_or(index)?)))
        .collect()
}

fn gap(world: &World, pair @ [body, obstacle]: [usize; 2], position: DVec2) -> f64 {
    if world.are_bonded(pair) || world.collide(body).fuses() || !world.is_solid(body) {
        return f64::INFINITY;
    }
    let offset = Boundary::new(&world.room.stage).nearest(world.position[obstacle] - position);
    separation([&world.collider(body), &world.collider(obstacle)], offset, world.tolerance(body))
}

/// Pushes a body out of one thing after another, until it is in none.
fn free_place(world: &World, index: usize, obstacles: &[usize]) -> Option<DVec2> {
    const MOST_ROUNDS: usize = 32;
    let (boundary, collider) = (Boundary::new(&world.room.stage), world.collider(index));
    let (mut position, brief) = (world.position[index], 1e-6 * world.tolerance(index));
    let region = Aabb::around(position, DVec2::splat(2.0 * collider.longer_side()));
    let is_near = |&other: &usize| {
        let offset = boundary.nearest(world.position[other] - position);
        other != index
            && !world.material[other].is_gone
            && world.collider(other).bounds().shifted(position + offset).overlaps(region)
    };
    let near: Vec<usize> = obstacles.iter().copied().filter(is_near).collect();
    for _ in 0..MOST_ROUNDS {
        for &other in &near {
            let gap_at = |position| gap(world, [index, other], position);
            let depth = -gap_at(position);
            if depth > 0.0 {
                let slope = DVec2::AXES.map(|axis| gap_at(position + axis * brief) + depth);
                position += DVec2::from(slope).normalize_or(DVec2::X) * (depth + brief / 16.0);
            }
        }
        position = boundary.confined(collider, position);
        let is_inside = !boundary.bounces() || boundary.holds(collider, position, brief / 16.0);
        let is_clear = || near.iter().all(|&other| gap(world, [index, other], position) >= 0.0);
        if is_inside && is_clear() {
            return Some(position);
        }
    }
    None
}
