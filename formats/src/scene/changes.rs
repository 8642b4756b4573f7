//! The `[changes]` section: settings and bodies that take a new value at a given time.

use super::context::Context;
use super::followers::Followers;
use super::names::Names;
use super::room_reader::{self, unknown};
use super::settings::Setting;
use super::small_table::SmallTable;
use super::value::{Bounds, Field, Kind, Value};
use super::variables::Variables;
use super::{BodyRow, Column, Member, Room, RuleValue, reference};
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
    /// Whether its value is to be computed at its time, from variables that are known only then.
    pub is_live: bool,
}

impl Change {
    pub(super) fn is_of_view(&self) -> bool {
        !self.is_live && matches!(&self.edit, Edit::Room(edit) if edit.is_of_view())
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
    Variable(usize, RuleValue),
}

/// A new value for one setting.
#[derive(Clone, Debug)]
pub struct RoomEdit(pub(super) &'static Setting, pub(super) Value);

impl RoomEdit {
    /// Gives the setting its value.
    pub fn apply(&self, room: &mut Room) {
        (self.0.store)(room, &self.1);
    }

    /// Does that as the film runs, unless the room would then be one that cannot be.
    pub fn try_apply(&self, room: &mut Room) -> Result<(), Diagnostic> {
        self.apply(room);
        room_reader::check(room)
    }

    /// Whether it changes how the film is shown, and nothing that happens.
    pub fn is_of_view(&self) -> bool {
        self.0.is_of_view()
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

impl Setting {
    pub fn is_of_view(&self) -> bool {
        self.topic == reference::Topic::View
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

impl Target {
    /// Whether it means the body with this id, which is this member of the scene or a part of it.
    pub fn includes(&self, id: u32, body: Member) -> bool {
        match self {
            Self::Id(own) => *own == id,
            Self::Rows(rows, member) => {
                member.is_none_or(|own| own == body.member) && rows.binary_search(&body.row).is_ok()
            }
        }
    }
}

/// The settings that cannot change, beside those of the picture.
const CONSTANT_SETTINGS: &[&str] =
    &["fps", "duration", "frames", "turns", "solver", "seed", "record_forces", "sound"];

pub(super) fn may_change(setting: &Setting) -> bool {
    setting.topic != reference::Topic::Picture && !CONSTANT_SETTINGS.contains(&setting.field.name())
}

#[rustfmt::skip]
pub(super) const CHANGING_COLUMNS: &[Column] = {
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

pub(super) fn may_change_column(column: Column) -> bool {
    CHANGING_COLUMNS.contains(&column)
}

/// Why a column cannot change for the bodies of a row: what they are, and the remedy.
pub(super) fn obstacle(row: &BodyRow, column: Column) -> Option<(&'static str, &'static str)> {
    let is_ring = row.has(Column::Thickness) && row.has(Column::Radius);
    Some(match column {
        _ if !may_change_column(column) => ("a body", "take this row out"),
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
    SmallTable::read(row, &super::section_columns::CHANGES, &["time", "setting", "value"])
}

pub(super) fn cannot_change(name: Cell) -> Diagnostic {
    name.error(format!("{} cannot change during a film", name.quoted()), "take this row out")
}

/// Refuses a column that cannot change for the bodies of these rows. `name` is the cell that names it.
pub(super) fn check_column(
    name: Cell,
    column: Column,
    rows: &[&BodyRow],
) -> Result<(), Diagnostic> {
    if !may_change_column(column) {
        return Err(cannot_change(name));
    }
    match rows.iter().find_map(|row| obstacle(row, column)) {
        Some((what, remedy)) => {
            Err(name.error(format!("{} of {what} cannot change", name.quoted()), remedy))
        }
        None => Ok(()),
    }
}

/// Refuses a `cell` that the bodies of these rows cannot take. It has been read from `value`.
pub(super) fn check_cell(value: Cell, cell: &BodyRow, rows: &[&BodyRow]) -> Result<(), Diagnostic> {
    if cell.inertia_factor().is_some() && !rows.iter().all(|row| row.is_round()) {
        return Err(value.error("this `inertia` is that of a round body", "write a number"));
    } else if matches!(cell.get(Column::Color), Some(Value::Photo(_))) {
        return Err(
            value.error("a change cannot give the colours of a picture", "give them in `[bodies]`")
        );
    }
    Ok(())
}

/// The seconds in a cell under `ease`, for a row that `glides` or does not.
pub(super) fn ease(cell: Cell, context: Context, glides: bool) -> Result<f64, Diagnostic> {
    let ease = context.optional(cell, &["ease"], Bounds::Between(0.0, 3600.0), Dimension::TIME)?;
    if ease.is_some_and(|ease| ease > 0.0) && !glides {
        let remedy = "empty `ease`, which is for `zoom`, `look_at`, `follow` and the like";
        return Err(cell.error("this cannot glide to a value", remedy));
    }
    Ok(ease.unwrap_or_default())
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
            let change = |edit| Change { time, is_live: self.is_live(&edit), edit, ease };
            changes.extend(edits.into_iter().map(change));
        }
        changes
    }

    /// The `ease` of the row that makes these `edits`.
    fn ease(&self, table: &ChangeTable, row: &Row, edits: &[Edit]) -> Result<f64, Diagnostic> {
        let Ok([.., cell]) = table.cells(row) else { return Ok(0.0) };
        let is_gliding =
            |edit: &Edit| matches!(edit, Edit::Room(edit) if ViewChange::can_glide(edit.name()));
        ease(cell, Context::of(&self.variables), edits.is_empty() || edits.iter().any(is_gliding))
    }

    fn is_live(&self, edit: &Edit) -> bool {
        let value = match edit {
            Edit::Room(edit) => Some(&edit.1),
            Edit::Bodies(_, column, row) => row.get(*column),
            Edit::Variable(..) => None,
        };
        self.variables.are_live() && value.is_none_or(|value| matches!(value, Value::Computed(_)))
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
        if self.variables.are_live() {
            let value = RuleValue::for_variable(index, value, Context::of(&self.variables))?;
            return Ok(vec![Edit::Variable(index, value)]);
        }
        let changed = self.variables.change(index, value)?;
        let values = &self.variables.values;
        let followed = self.followers.follow(time, values, self.rows);
        let followed = followed
            .map_err(|error| error.because(&format!("after the change on line {}", row.line)))?;
        Ok(changed
            .into_iter()
            .map(|index| Edit::Variable(index, RuleValue::of_number(values[index], value)))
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
        let rows = self.names.rows_of(&target);
        check_column(name, column, &rows)?;
        let is_fixed = |row: &&BodyRow| row.flag(Column::Fixed) == Some(true);
        let count = rows.first().map(|row| row.count());
        let context = Context {
            variables: &self.variables,
            count: count.filter(|&count| rows.iter().all(|row| row.count() == count)),
            liveness: BodyRow::liveness(column, !rows.is_empty() && rows.iter().all(is_fixed)),
        };
        let mut cell = BodyRow::of_one(row.line, column, column.field().read(value, context)?);
        cell.find_others(self.names)?;
        check_cell(value, &cell, &rows)?;
        Ok(Edit::Bodies(target, column, cell))
    }
}
