//! A new value for a column, applied to bodies.

use std::collections::BTreeMap;

use flipbook_formats::Diagnostic;
use flipbook_formats::scene::{BodyRow, Column, Edit, Scene, Target};
use glam::DVec2;

use crate::math::heading;
use crate::setup::{offset_from_place, reshape, set_fixed};
use crate::simulation::properties;
use crate::world::{FormulaSource, LiveColumn, Rotation, World};

/// What a [`Target`] is made of.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Id(u32),
    /// A row, and which of its bodies if not all.
    Row(u32, Option<u32>),
}

fn keys(target: &Target) -> Vec<Key> {
    match target {
        Target::Id(id) => vec![Key::Id(*id)],
        Target::Rows(rows, member) => rows.iter().map(|&row| Key::Row(row, *member)).collect(),
    }
}

/// The bodies that some changes name, all found in one pass.
pub(super) struct Targets(BTreeMap<Key, Vec<usize>>);

impl Targets {
    pub fn find<'a>(world: &World, edits: impl Iterator<Item = &'a Edit>) -> Self {
        let wanted = edits.flat_map(|edit| match edit {
            Edit::Bodies(target, ..) => keys(target),
            Edit::Room(_) | Edit::Variable(..) => Vec::new(),
        });
        let mut found: BTreeMap<_, _> = wanted.map(|key| (key, Vec::new())).collect();
        if !found.is_empty() {
            for index in 0..world.len() {
                let (body, row) = (&world.bodies[index], world.material[index].row);
                for key in [Key::Id(body.id), Key::Row(row, None), Key::Row(row, Some(body.member))]
                {
                    if let Some(indices) = found.get_mut(&key) {
                        indices.push(index);
                    }
                }
            }
        }
        Self(found)
    }

    pub fn of(&self, target: &Target) -> Vec<usize> {
        keys(target).iter().flat_map(|key| &self.0[key]).copied().collect()
    }
}

/// Whether a change to this column changes a free flight.
pub(super) fn moves(column: Column) -> bool {
    use Column::*;
    matches!(column, X | Y | Vx | Vy | Speed | Direction | Angle | Spin | Fixed)
}

/// The number that `row` has in `column` for a body, at this `share` of a range.
pub(super) fn number(
    scene: &Scene,
    world: &World,
    index: usize,
    (row, column): (&BodyRow, Column),
    share: f64,
) -> Option<f64> {
    let count = scene.rows[world.material[index].row as usize].count();
    row.span_of(column, world.bodies[index].member % count).map(|span| span.at(share))
}

/// Gives a body the value that `row` has in `column`. A live formula there stands in `source`, and `share` picks from
/// a range or a list.
pub(super) fn apply(
    scene: &Scene,
    world: &mut World,
    index: usize,
    (row, column): (&BodyRow, Column),
    (source, share): (FormulaSource, f64),
) {
    let value = number(scene, world, index, (row, column), share);
    if properties::is_kept(column) {
        properties::set(world, index, (row, source), column, value);
    }
    match value {
        _ if properties::is_kept(column) && !moves(column) => {}
        Some(value) => set_number(scene, world, index, column, value),
        None => set_other(scene, world, index, row, share),
    }
}

fn set_number(scene: &Scene, world: &mut World, index: usize, column: Column, value: f64) {
    let velocity = world.velocity[index];
    let on_screen = DVec2::new(1.0, -world.room.stage.down());
    let offset = offset_from_place(
        &scene.rows[world.material[index].row as usize],
        world.collider(index),
        world.rotation(index).angle,
    );
    let (rotation, turned) = (world.rotation(index), value * on_screen.y + 0.0);
    match column {
        Column::X => world.position[index].x = value + offset.x,
        Column::Y => world.position[index].y = value + offset.y,
        Column::Angle => world.set_rotation(index, Rotation { angle: turned, ..rotation }),
        Column::Spin => world.set_rotation(index, Rotation { spin: turned, ..rotation }),
        Column::Friction => world.material[index].friction = Some(value).into(),
        Column::Vx => world.velocity[index].x = value,
        Column::Vy => world.velocity[index].y = value,
        Column::Speed => world.velocity[index] = velocity.normalize_or(DVec2::X) * value,
        Column::Direction => world.velocity[index] = heading(value) * on_screen * velocity.length(),
        Column::Radius | Column::Width | Column::Height | Column::Thickness | Column::Arc => {
            reshape(world, index, column, value)
        }
        Column::Mass => world.body_mut(index).mass = Some(value),
        Column::Density => world.body_mut(index).mass = Some(value * world.upright(index).area()),
        Column::Restitution => world.material[index].restitution = Some(value).into(),
        Column::End => world.material[index].end = value,
        other => unreachable!("the parser refuses a change of {other:?}"),
    }
}

fn set_other(scene: &Scene, world: &mut World, index: usize, row: &BodyRow, share: f64) {
    let material = &mut world.material[index];
    material.collide = row.collide().or(material.collide);
    material.turns = row.flag(Column::Turns).or(material.turns);
    material.pulls = row.flag(Column::Pulls).unwrap_or(material.pulls);
    if let Some(is_fixed) = row.flag(Column::Fixed) {
        set_fixed(world, index, is_fixed);
        if is_fixed {
            stop(world, index);
        }
    }
    world.mark_dirty();
    recolor(scene, world, index, row, share);
}

/// Gives a body the colour that `row` has, if it has any.
pub(super) fn recolor(scene: &Scene, world: &mut World, index: usize, row: &BodyRow, share: f64) {
    let count = scene.rows[world.material[index].row as usize].count();
    if let Some(color) = row.color(world.bodies[index].member % count, count, || share) {
        world.recolor(index, color);
    }
}

/// Stops a body, and ends the formulas that have told it how to move.
pub(super) fn stop(world: &mut World, index: usize) {
    world.velocity[index] = DVec2::ZERO;
    world.set_rotation(index, Rotation { spin: 0.0, ..world.rotation(index) });
    if let Some(properties) = world.properties.get_mut(index) {
        properties.formulas[LiveColumn::Vx as usize..].fill(None);
    }
}

pub(super) fn no_body(time: f64) -> Diagnostic {
    Diagnostic::warning(
        format!("at time {time} no such body is in the room, so this change does nothing"),
        "it is gone, or has an id that no body has yet",
    )
}
