//! Changes to a name, kept for the bodies of it that have yet to enter.

use std::collections::BTreeMap;

use flipbook_formats::scene::{Action, BodyRow, Column, Constant, Edit, Scene};
use serde::{Deserialize, Serialize};

use super::edits;
use crate::math::{Purpose, Rng};
use crate::simulation::properties;
use crate::world::{BodyDef, FormulaSource, World};

/// Where such a change stands.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Source {
    /// The change with this number.
    Change(usize),
    /// The rule with this number, and the value that it came to.
    Rule(usize, Constant),
}

/// A row, and which of its bodies if not all.
type Bodies = (u32, Option<u32>);

/// The last change of each column for some bodies, with its number among all.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Standing {
    changes: BTreeMap<Bodies, Vec<(u64, Source)>>,
    count: u64,
}

/// One of them, as it is for a body that enters now.
pub(super) struct Due {
    column: Column,
    cell: BodyRow,
    source: FormulaSource,
    share: f64,
}

impl Source {
    pub fn column(&self, scene: &Scene) -> Option<Column> {
        match self {
            Self::Change(number) => match scene.changes.get(*number)?.edit {
                Edit::Bodies(_, column, _) => Some(column),
                _ => None,
            },
            Self::Rule(number, _) => match scene.rules.rows.get(*number)?.action {
                Action::Column(_, column, _) => Some(column),
                _ => None,
            },
        }
    }

    fn cell(&self, scene: &Scene, world: &World) -> Option<(BodyRow, FormulaSource)> {
        match self {
            Self::Rule(_, value) => {
                Some((value.cell(self.column(scene)?), FormulaSource::of_bodies(0)))
            }
            Self::Change(number) => {
                let change = scene.changes.get(*number)?;
                let Edit::Bodies(_, _, cell) = &change.edit else { return None };
                let now = change.is_live.then(|| cell.with_variables(&world.variables).ok()?);
                Some((
                    now.flatten().unwrap_or_else(|| cell.clone()),
                    FormulaSource::of_changes(*number as u32),
                ))
            }
        }
    }
}

impl Standing {
    pub fn add(&mut self, scene: &Scene, bodies: Bodies, source: Source) {
        let own = self.changes.entry(bodies).or_default();
        own.retain(|(_, old)| old.column(scene) != source.column(scene));
        own.push((self.count, source));
        self.count += 1;
    }

    /// Those for a body, in the order in which they were made.
    pub fn due(&self, scene: &Scene, world: &World, def: &BodyDef) -> Vec<Due> {
        let (row, member) = (def.material.row, def.body.member);
        let lists = [None, Some(member)].map(|member| self.changes.get(&(row, member)));
        let mut all: Vec<&(u64, Source)> = lists.into_iter().flatten().flatten().collect();
        all.sort_by_key(|(number, _)| *number);
        let due = |(number, source): &(u64, Source)| {
            let (column, (cell, source)) = (source.column(scene)?, source.cell(scene, world)?);
            let key = u64::from(row + 1) << 32 ^ number;
            let share = Rng::new(world.room.seed, Purpose::Change, key, member).share();
            Some(Due { column, cell, source, share })
        };
        all.into_iter().filter_map(due).collect()
    }
}

/// A body with these changes, before a place is found for it.
pub(super) fn changed(scene: &Scene, world: &World, def: BodyDef, changes: &[Due]) -> BodyDef {
    if changes.is_empty() {
        return def;
    }
    let mut alone = World::like(world);
    alone.add(def);
    for Due { column, cell, source, share } in changes {
        edits::apply(scene, &mut alone, 0, (cell, *column), (*source, *share));
    }
    alone.def(0)
}

/// Gives a body or a particle that has entered what a [`BodyDef`] does not hold of them.
pub(super) fn complete(scene: &Scene, world: &mut World, index: usize, changes: &[Due]) {
    for Due { column, cell, source, share } in changes {
        if properties::is_kept(*column) {
            let value = edits::number(scene, world, index, (cell, *column), *share);
            properties::set(world, index, (cell, *source), *column, value);
        } else if *column == Column::Color {
            edits::recolor(scene, world, index, cell, *share);
        }
    }
}
