//! The `[changes]` section: settings and bodies that take a new value at a given time.

use super::context::Context;
use super::followers::Followers;
use super::names::Names;
use super::room_reader::{self, unknown};
use super::settings::Setting;
use super::small_table::SmallTable;
use super::value::{Bounds, Field, Kind, Value};
use super::variables::Variables;
use super::{BodyRow, Column, Room, reference};
use crate::formula::Dimension;
use crate::sheet::{Cell, Row, split_unit};
use crate::words::fold;
use crate::{Diagnostic, Report, ViewChange};

/// One row of `[changes]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// When, in simulated time.
    pub time: f64,
    /// What.
    pub edit: Edit,
    /// The seconds of film over which the view glides to its new value.
    pub ease: f64,
}

impl Change {
    pub(super) fn is_of_view(&self) -> bool {
        matches!(&self.edit, Edit::Room(edit) if edit.is_of_view())
    }
}

/// What a [`Change`] does.
#[derive(Clone, Debug)]
pub enum Edit {
    /// A setting of the room takes a value.
    Room(RoomEdit),
    /// A column of some bodies takes a value: the only one that the row has.
    Bodies(Target, Column, BodyRow),
    /// The variable with this index takes a value.
    Variable(usize, f64),
}

/// A new value for one setting.
#[derive(Clone, Debug)]
pub struct RoomEdit(pub(super) &'static Setting, pub(super) Value);

impl RoomEdit {
    /// Gives the setting its value.
    pub fn apply(&self, room: &mut Room) {
        (self.0.store)(room, &self.1);
    }

    /// Whether it changes how the film is shown, and nothing that happens.
    pub fn is_of_view(&self) -> bool {
        self.0.topic == reference::Topic::View
    }

    /// This edit of the view as a film holds it, made at `position` in frames.
    pub fn view_change(&self, position: f64, ease: f64) -> ViewChange {
        let value = match (&self.1, self.0.field.kind) {
            (
                Value::Word(word),
                Kind::Word(all) | Kind::WordOrNumber(all, _) | Kind::FlagOrNumber(all, _),
            ) => all[*word][0].to_owned(),
            (Value::Flag(is_on), _) => if *is_on { "on" } else { "off" }.to_owned(),
            (Value::Point([x, y]), _) => format!("{x:e} {y:e}"),
            (Value::Text(text), _) => text.to_string(),
            (number, _) => format!("{:e}", number.as_number().unwrap_or_default()),
        };
        ViewChange { position, ease, setting: self.0.field.name().to_owned(), value }
    }
}

/// The bodies that a change or a bond is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// The one with this id.
    Id(u32),
    /// The bodies from these rows of the scene: all, or the member with this number.
    Rows(Vec<u32>, Option<u32>),
}

/// The settings that cannot change, beside those of the picture.
const CONSTANT_SETTINGS: &[&str] =
    &["fps", "duration", "frames", "turns", "solver", "seed", "record_forces", "sound"];

pub(super) fn may_change(setting: &Setting) -> bool {
    setting.topic != reference::Topic::Picture && !CONSTANT_SETTINGS.contains(&setting.field.name())
}

#[rustfmt::skip]
const CHANGING_COLUMNS: &[Column] = {
    use Column::*;
    &[
        X, Y, Vx, Vy, Speed, Direction, Radius, Width, Height, Mass, Density, Color, Fixed, Pulls,
        Collide, Restitution, Friction, Angle, Spin, End, Fx, Fy, Torque, Charge, Drag,
        QuadraticDrag, StaticFriction, Inertia, Fluid, Thickness, Arc,
    ]
};

/// The columns that mean something for a whole object alone, and not for each of its particles.
const COLUMNS_OF_A_WHOLE: &[Column] = {
    use Column::*;
    &[X, Y, Radius, Width, Height, Mass, Density, Angle, Spin, Torque, Inertia]
};

/// Why a column cannot change for the bodies of a row: what they are, and the remedy.
pub(super) fn obstacle(row: &BodyRow, column: Column) -> Option<(&'static str, &'static str)> {
    let is_ring = row.has(Column::Thickness) && row.has(Column::Radius);
    Some(match column {
        _ if !CHANGING_COLUMNS.contains(&column) => ("a body", "take this row out"),
        _ if row.is_object() && COLUMNS_OF_A_WHOLE.contains(&column) => {
            ("an object", "it is made of particles: change `vx`, `vy`, `color` or `end`")
        }
        Column::Thickness | Column::Arc if !is_ring => {
            ("a body that is no ring", "give it a `radius` and a `thickness` from the start")
        }
        Column::Fluid if !row.has(Column::Fluid) => {
            ("a solid body", "give it a `fluid` from the start")
        }
        Column::Fixed if row.has(Column::Fluid) => ("a fluid", "take this row out"),
        _ => return None,
    })
}

pub(super) type ChangeTable = SmallTable<5>;

pub(super) fn heading(row: &Row) -> Result<ChangeTable, Diagnostic> {
    SmallTable::read(
        row,
        ["time", "body", "setting", "value", "ease"],
        &["time", "setting", "value"],
    )
}

fn cannot_change(name: Cell) -> Diagnostic {
    name.error(format!("{} cannot change during a film", name.quoted()), "take this row out")
}

/// Goes through the changes in order of time, with the room and the variables as they are by then.
pub(super) struct Timeline<'a> {
    pub rows: &'a [BodyRow],
    pub names: &'a Names<'a>,
    pub room: Room,
    pub variables: Variables,
    pub followers: Followers,
}

impl Timeline<'_> {
    /// The changes in order of time, each with those that follow from it.
    pub fn read(mut self, rows: &[(ChangeTable, Row)], report: &mut Report) -> Vec<Change> {
        let timed = |(table, row): &(ChangeTable, Row)| {
            let field = Field::of_numbers(&["time"], Bounds::NotNegative, Dimension::TIME);
            Context::of(&self.variables).number(table.cells(row)?[0], &field, Bounds::NotNegative)
        };
        let mut rows: Vec<_> =
            rows.iter().filter_map(|entry| Some((report.keep(timed(entry))?, entry))).collect();
        rows.sort_by(|(a, _), (b, _)| a.total_cmp(b));
        let mut changes = Vec::new();
        for (time, (table, row)) in rows {
            let edits = report.keep(self.edits(time, table, row)).unwrap_or_default();
            let ease = report.keep(self.ease(table, row, &edits)).unwrap_or_default();
            changes.extend(edits.into_iter().map(|edit| Change { time, edit, ease }));
        }
        changes
    }

    /// The `ease` of the row that makes these `edits`.
    fn ease(&self, table: &ChangeTable, row: &Row, edits: &[Edit]) -> Result<f64, Diagnostic> {
        let Ok([.., cell]) = table.cells(row) else { return Ok(0.0) };
        let bounds = Bounds::Between(0.0, 3600.0);
        let ease =
            Context::of(&self.variables).optional(cell, &["ease"], bounds, Dimension::TIME)?;
        let glides = |edit: &Edit| matches!(edit, Edit::Room(edit) if edit.is_of_view());
        if ease.is_some_and(|ease| ease > 0.0) && !edits.is_empty() && !edits.iter().any(glides) {
            let remedy = "empty `ease`, which is for `zoom`, `look_at`, `follow` and the like";
            return Err(cell.error("only the view can glide to a value", remedy));
        }
        Ok(ease.unwrap_or_default())
    }

    fn edits(
        &mut self,
        time: f64,
        table: &ChangeTable,
        row: &Row,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let [_, body, name, value, _] = table.cells(row)?;
        if value.is_empty() {
            return Err(value.error("the value is missing", "fill in this cell"));
        }
        let (bare_name, unit) = split_unit(name.text);
        let value = value.in_unit(unit.as_ref());
        let edits = match self.variables.find(bare_name) {
            Some(index) if body.is_empty() => self.variable_edits(time, index, value, row)?,
            _ => {
                let edit = match body.is_empty() {
                    true => self.room_edit(name, value)?,
                    false => self.body_edit(row, body, name, value)?,
                };
                self.followers.release(&edit);
                vec![edit]
            }
        };
        let room_edits = edits.iter().filter_map(|edit| match edit {
            Edit::Room(edit) => Some(edit),
            _ => None,
        });
        if room_edits.inspect(|edit| edit.apply(&mut self.room)).count() > 0 {
            let checked = room_reader::check(&self.room)
                .and_then(|()| self.names.check_view(&self.room.view));
            checked.map_err(|error| row.locate(error))?;
        }
        Ok(edits)
    }

    fn variable_edits(
        &mut self,
        time: f64,
        index: usize,
        value: Cell,
        row: &Row,
    ) -> Result<Vec<Edit>, Diagnostic> {
        let changed = self.variables.change(index, value)?;
        let values = &self.variables.values;
        let followed = self.followers.follow(time, values, self.rows);
        let followed = followed
            .map_err(|error| error.because(&format!("after the change on line {}", row.line)))?;
        Ok(changed
            .into_iter()
            .map(|index| Edit::Variable(index, values[index]))
            .chain(followed)
            .collect())
    }

    fn room_edit(&self, name: Cell, value: Cell) -> Result<Edit, Diagnostic> {
        let setting = Setting::named(name.text).ok_or_else(|| match Column::named(name.text) {
            Some(_) if fold(name.text) != "g" => {
                name.error("this is a column of a body", "name one under `body`")
            }
            _ => unknown(name, &self.variables),
        })?;
        if !may_change(setting) {
            return Err(cannot_change(name));
        }
        Ok(Edit::Room(RoomEdit(setting, setting.read(name, value, &self.variables)?)))
    }

    fn body_edit(
        &self,
        row: &Row,
        body: Cell,
        name: Cell,
        value: Cell,
    ) -> Result<Edit, Diagnostic> {
        let target = self.names.target(body)?;
        let Some(column) = Column::named(name.text) else {
            let remedy = "name a column such as `vx`, or empty `body` to change the room";
            return Err(name.error(format!("a body has no {}", name.quoted()), remedy));
        };
        if !CHANGING_COLUMNS.contains(&column) {
            return Err(cannot_change(name));
        }
        let rows = self.names.rows_of(&target);
        if let Some((what, remedy)) = rows.iter().find_map(|row| obstacle(row, column)) {
            return Err(name.error(format!("{} of {what} cannot change", name.quoted()), remedy));
        }
        let is_fixed = |row: &&BodyRow| row.flag(Column::Fixed) == Some(true);
        let count = rows.first().map(|row| row.count());
        let context = Context {
            variables: &self.variables,
            count: count.filter(|&count| rows.iter().all(|row| row.count() == count)),
            liveness: BodyRow::liveness(column, !rows.is_empty() && rows.iter().all(is_fixed)),
        };
        let mut cell = BodyRow::of_one(row.line, column, column.field().read(value, context)?);
        cell.find_others(self.names)?;
        if cell.inertia_factor().is_some() && !rows.iter().all(|row| row.is_round()) {
            return Err(value.error("this `inertia` is that of a round body", "write a number"));
        }
        Ok(Edit::Bodies(target, column, cell))
    }
}
