//! Gives bodies the [`Properties`] that their rows have.

use flipbook_formats::scene::{BodyRow, Collide, Column, Scene};

use crate::math::{Purpose, Rng};
use crate::setup::row_keys;
use crate::world::{FormulaSource, InertiaRule, LiveColumn, Properties, World};

/// The columns that are properties. The last three are so only with a formula.
const COLUMNS: [Column; 12] = {
    use Column::*;
    [Fx, Fy, Torque, Charge, Drag, QuadraticDrag, StaticFriction, Inertia, Fluid, Vx, Vy, Spin]
};

/// Whether a change to this column may change a property.
pub(super) fn is_kept(column: Column) -> bool {
    COLUMNS.contains(&column)
}

fn has(row: &BodyRow, column: Column) -> bool {
    match LiveColumn::of(column) {
        Some(live) if live.is_motion() => row.live(column).is_some(),
        _ => row.has(column),
    }
}

/// Does it for the bodies from the index `first` on, which have just entered. The particles of an object share them.
pub(super) fn assign(scene: &Scene, world: &mut World, first: usize) {
    let (mut keys, mut next) = (None, first);
    while next < world.len() {
        let (index, member) = (next, world.member(next));
        let row = &scene.rows[member.row as usize];
        if !COLUMNS.into_iter().any(|column| has(row, column)) {
            next +=
                world.material[index..].iter().take_while(|other| other.row == member.row).count();
            continue;
        }
        let count = (index..world.len()).take_while(|&other| world.member(other) == member).count();
        next += count;
        let now =
            scene.rules.has_live_variables().then(|| row.with_variables(&world.variables).ok()?);
        let (now, mut rng) = (now.flatten(), None);
        let row = now.as_ref().unwrap_or(row);
        for column in COLUMNS.into_iter().filter(|&column| has(row, column)) {
            let value = row.span_of(column, member.member % row.count()).map(|span| {
                if span.is_single() {
                    return span.low;
                }
                let key = keys.get_or_insert_with(|| row_keys(scene))[member.row as usize];
                let rng = rng.get_or_insert_with(|| {
                    Rng::new(scene.room.seed, Purpose::Cells, key, member.member)
                });
                span.at(rng.share_for(column as u32))
            });
            set(world, index, (row, FormulaSource::of_bodies(member.row)), column, value);
        }
        if count > 1 {
            let divided = world.properties[index].divided(count);
            world.properties[index..next].fill(divided);
        }
    }
}

/// Gives a body what a row has in a column: this `value`, or else a formula or a word.
pub(super) fn set(
    world: &mut World,
    index: usize,
    (row, source): (&BodyRow, FormulaSource),
    column: Column,
    value: Option<f64>,
) {
    if !has(row, column) && world.properties.is_empty() {
        return;
    }
    let (sense, number) = (world.anticlockwise(), value.unwrap_or(0.0));
    let own: &mut Properties = world.properties_mut(index);
    if let Some(live) = LiveColumn::of(column) {
        own.formulas[live as usize] = row.live(column).map(|_| source);
    }
    match column {
        Column::Fx => own.applied.x = number,
        Column::Fy => own.applied.y = number,
        Column::Torque => own.applied.z = number * sense,
        Column::Charge => own.charge = number * own.share,
        Column::Drag => own.drag = value.into(),
        Column::QuadraticDrag => own.quadratic_drag = value.into(),
        Column::StaticFriction => own.static_friction = value.into(),
        Column::Inertia => {
            own.inertia =
                row.inertia_factor().map_or(InertiaRule::Moment(number), InertiaRule::Factor)
        }
        Column::Fluid => {
            own.fluid = number;
            world.material[index].collide = Some(Collide::Pass);
        }
        _ => {}
    }
}
