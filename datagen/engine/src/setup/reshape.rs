//! Changes to the shape of a body that is in the room.

use flipbook_formats::animation::{Body, Shape};
use flipbook_formats::scene::Column;

use super::cells;
use crate::world::World;

/// Sets the `radius`, `width`, `height`, `thickness` or `arc` of a body. A disc that gets a thickness
/// becomes a ring.
pub(crate) fn reshape(world: &mut World, index: usize, column: Column, value: f64) {
    let old = world.bodies[index].shape;
    let [width, height] = old.size();
    let shape = match (column, old) {
        (Column::Width, _) => Shape::Rectangle { width: value, height },
        (Column::Height, _) => Shape::Rectangle { width, height: value },
        (Column::Radius, Shape::Ring { thickness, arc, .. }) => cells::ring(value, thickness, arc),
        (Column::Radius, _) => Shape::Disc { radius: value },
        (Column::Thickness, Shape::Ring { radius, arc, .. }) => cells::ring(radius, value, arc),
        (Column::Thickness, Shape::Disc { radius }) => cells::ring(radius, value, 360.0),
        (Column::Arc, Shape::Ring { radius, thickness, .. }) => {
            cells::ring(radius, thickness, value)
        }
        _ => old,
    };
    if !matches!(shape, Shape::Rectangle { .. }) {
        world.outlines.shards.remove([world.bodies[index].id].into_iter());
    }
    replace(world, index, Body { shape, ..world.bodies[index] });
}

/// Fixes a body, or lets it go.
pub(crate) fn set_fixed(world: &mut World, index: usize, fixed: bool) {
    replace(world, index, Body { fixed, ..world.bodies[index] });
}

/// A ring keeps the centre of its circle, and any other body its centre of mass.
fn replace(world: &mut World, index: usize, body: Body) {
    let is_ring = |body: &Body| matches!(body.shape, Shape::Ring { .. });
    let before = is_ring(&world.bodies[index]).then(|| world.collider(index).centre());
    *world.body_mut(index) = body;
    if let Some(before) = before.filter(|_| is_ring(&body)) {
        let after = world.collider(index).centre();
        world.position[index] += after - before;
    }
}
