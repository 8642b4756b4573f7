//! The `[changes]` section: settings and bodies that take a new value at a given time.

use super::names::Names;
use super::room_reader::{self, unknown};
use super::settings::Setting;
use super::small_table::SmallTable;
use super::value::{Bounds, Value};
use super::{BodyRow, Column, Room};
use crate::sheet::{Cell, Row};
use crate::words::fold;
use crate::{Diagnostic, Report};

/// One row of `[changes]`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// When, in simulated time.
    pub time: f64,
    /// What.
    pub edit: Edit,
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
}

/// The bodies that a change or a bond is for.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// The one with this id.
    Id(u32),
    /// The bodies from these rows of the scene: all, or the member with this number.
    Rows(Vec<u32>, Option<u32>),
}

const CONSTANT_SETTINGS: &[&str] = &[
    "width",
    "height",
    "room_shape",
    "scale",
    "origin",
    "background",
    "fps",
    "duration",
    "frames",
    "turns",
    "solver",
    "seed",
    "trails",
    "zoom",
    "look_at",
    "follow",
    "color_by",
    "names",
    "vectors",
    "grid",
];

const CHANGING_COLUMNS: &[Column] = {
    use Column::*;
    &[
        X,
        Y,
        Vx,
        Vy,
        Speed,
        Direction,
        Radius,
        Width,
        Height,
        Mass,
        Density,
        Color,
        Fixed,
        Pulls,
        Collide,
        Restitution,
        Friction,
        Angle,
        Spin,
        End,
    ]
};

/// The columns that mean something for a whole object alone, and not for each of its particles.
const COLUMNS_OF_A_WHOLE: &[Column] = {
    use Column::*;
    &[X, Y, Radius, Width, Height, Mass, Density, Angle, Spin]
};

pub(super) type ChangeTable = SmallTable<4>;

pub(super) fn heading(row: &Row) -> Result<ChangeTable, Diagnostic> {
    SmallTable::read(row, ["time", "body", "setting", "value"], &["time", "setting", "value"])
}

fn change(table: ChangeTable, row: &Row, names: &Names) -> Result<Change, Diagnostic> {
    let [time, body, setting, value] = table.cells(row)?;
    let time = Bounds::NotNegative.check(time, "`time`")?;
    if value.is_empty() {
        return Err(value.error("the value is missing", "fill in this cell"));
    }
    let edit = if body.is_empty() {
        room_edit(setting, value)?
    } else {
        body_edit(row, body, setting, value, names)?
    };
    Ok(Change { time, edit })
}

fn cannot_change(name: Cell) -> Diagnostic {
    name.error(format!("{} cannot change during a film", name.quoted()), "take this row out")
}

fn room_edit(name: Cell, value: Cell) -> Result<Edit, Diagnostic> {
    let setting = Setting::named(name.text).ok_or_else(|| match Column::named(name.text) {
        Some(_) if fold(name.text) != "g" => {
            name.error("this is a column of a body", "name one under `body`")
        }
        _ => unknown(name),
    })?;
    if CONSTANT_SETTINGS.contains(&setting.field.name()) {
        return Err(cannot_change(name));
    }
    Ok(Edit::Room(RoomEdit(setting, setting.field.read(value)?)))
}

fn body_edit(
    row: &Row,
    body: Cell,
    name: Cell,
    value: Cell,
    names: &Names,
) -> Result<Edit, Diagnostic> {
    let target = names.target(body)?;
    let Some(column) = Column::named(name.text) else {
        let remedy = "name a column such as `vx`, or empty `body` to change the room";
        return Err(name.error(format!("a body has no {}", name.quoted()), remedy));
    };
    if !CHANGING_COLUMNS.contains(&column) {
        return Err(cannot_change(name));
    }
    if COLUMNS_OF_A_WHOLE.contains(&column) && names.means_an_object(&target) {
        let cause = format!("{} of an object cannot change", name.quoted());
        return Err(
            name.error(cause, "it is made of particles: change `vx`, `vy`, `color` or `end`")
        );
    }
    let values = vec![(column, column.field().read(value)?)];
    Ok(Edit::Bodies(target, column, BodyRow { line: row.line, values, ..BodyRow::default() }))
}

/// The changes in order of time. `room` is as it starts.
pub(super) fn read(
    rows: &[(ChangeTable, Row)],
    names: &Names,
    room: &Room,
    report: &mut Report,
) -> Vec<Change> {
    let mut changes: Vec<(Change, &Row)> = rows
        .iter()
        .filter_map(|(table, row)| Some((report.keep(change(*table, row, names))?, row)))
        .collect();
    changes.sort_by(|(a, _), (b, _)| a.time.total_cmp(&b.time));
    let mut room = room.clone();
    for (change, row) in &changes {
        if let Edit::Room(edit) = &change.edit {
            edit.apply(&mut room);
            report.keep(room_reader::check(&room).map_err(|error| row.locate(error)));
        }
    }
    changes.into_iter().map(|(change, _)| change).collect()
}
