//! Bodies whose size a rule changes, and those that are wedged by that.

use flipbook_formats::scene::{Column, Quantity};
use glam::DVec2;

use super::edits;
use crate::outcomes::rules::{self, Rules};
use crate::setup::{reshape, set_fixed};
use crate::world::{EventLog, World, bonds};

/// What a column is read as, if it is a length of a body.
pub(super) fn measure(column: Column) -> Option<Quantity> {
    match column {
        Column::Radius => Some(Quantity::Radius),
        Column::Width => Some(Quantity::Width),
        Column::Height => Some(Quantity::Height),
        Column::Thickness => Some(Quantity::Thickness),
        _ => None,
    }
}

/// Takes a length of a body from one value to another, or as far as there is room. A body that is wedged stops. If it
/// cannot move at all it is held: welded to a ring that is free, and otherwise fixed until it has room again.
pub(super) fn resize(
    (world, log): (&mut World, &mut EventLog),
    rules: &mut Rules,
    (index, column): (usize, Column),
    values: [f64; 2],
) {
    // Two that grow at one touch overlap by twice that growth. Any more has piled up for lack of room.
    let (growth, depth) = (values[1] - values[0], rules.finder.depth(world, index));
    if growth > 0.0 && depth > 2.0 * growth + world.tolerance(index) / 2.0 {
        return;
    }
    if rules.state.wedged.remove(&world.bodies[index].id) {
        set_fixed(world, index, false);
    }
    let obstacles = rules.finder.obstacles(world);
    let set = |world: &mut World, value: f64| reshape(world, index, column, value);
    let Some(wedged) = rules::resize(world, index, obstacles, values, set) else { return };
    match (
        rules::is_enclosed(world, wedged, obstacles),
        rules::free_obstacle(world, wedged, obstacles),
    ) {
        (true, Some(ring)) => bonds::stick(world, log, [wedged, ring], world.position[wedged]),
        (true, None) => {
            set_fixed(world, wedged, true);
            edits::stop(world, wedged);
            rules.state.wedged.insert(world.bodies[wedged].id);
        }
        (false, _) => world.velocity[wedged] = DVec2::ZERO,
    }
}

/// Lets the wedged bodies go that have room again.
pub(super) fn release(world: &mut World, rules: &mut Rules) {
    rules.finder.clear();
    rules.state.wedged.retain(|&id| {
        let Some(index) = world.index_of(id) else { return false };
        let is_enclosed = rules::is_enclosed(world, index, rules.finder.obstacles(world));
        if !is_enclosed {
            set_fixed(world, index, false);
        }
        is_enclosed
    });
}
