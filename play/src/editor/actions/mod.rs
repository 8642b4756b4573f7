//! What each action does to the scene's text.
//!
//! A body that enters in the present frame is edited in its row. Anything else gets a time, so that
//! the frames before stay as they are.

mod bodies;
mod bonds;
mod cells;
mod removal;

pub use bonds::End;
pub use cells::{Subject, goes_into_changes};
use flipbook_formats::animation::BondKind;
use flipbook_formats::scene::Description;
use flipbook_formats::scene::draft::{Draft, RowId, Table};
use flipbook_render::brief;
use glam::DVec2;

use super::selection::{Moment, Selection};

/// Why an action cannot be done.
pub type Refusal = &'static str;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    /// Numbers with spaces between them.
    List(Vec<f64>),
    Text(String),
}

/// Columns with their new values.
pub type Cells = Vec<(&'static str, Value)>;

pub fn pair(names: [&'static str; 2], vector: DVec2) -> Cells {
    names.into_iter().zip(vector.to_array().map(Value::Number)).collect()
}

pub fn word(column: &'static str, text: &str) -> (&'static str, Value) {
    (column, Value::Text(text.into()))
}

#[derive(Clone)]
pub enum Action {
    /// Adds a body, whose name starts with this stem.
    Add(&'static str, Cells),
    Set(Selection, Cells),
    /// Makes a polygon or a path so many times as large.
    Scale(Selection, f64),
    /// Adds a copy of a body's row, at this place.
    Duplicate(Selection, DVec2),
    Delete(Selection),
    Clear,
    Join(BondKind, [End; 2]),
    Room(&'static str, Value),
    /// Gives cells of the row with this number their values, for all time.
    Row(Table, usize, Cells),
    CopyRow(Table, usize),
    DeleteRow(Table, usize),
    /// Takes what has been typed into the panel's fields.
    Typed(Subject, Option<Selection>, Vec<(Description, String)>),
}

struct DraftWriter<'a> {
    draft: Draft,
    moment: Moment<'a>,
    /// The present time as a cell holds it. Empty in frame 0.
    now: String,
}

impl Action {
    /// `draft` is that of the moment's scene.
    pub fn apply(&self, draft: Draft, moment: Moment) -> Result<Draft, Refusal> {
        let now = if moment.frame.index == 0 {
            String::new()
        } else {
            draft.spell(rounded(moment.frame.time, 14))
        };
        let mut writer = DraftWriter { draft, moment, now };
        match self {
            Self::Add(stem, cells) => _ = writer.add(stem, cells),
            Self::Set(selection, cells) => writer.set(selection, cells)?,
            Self::Scale(selection, factor) => writer.scale(selection, *factor)?,
            Self::Duplicate(selection, place) => writer.duplicate(selection, *place),
            Self::Delete(selection) => writer.delete(selection)?,
            Self::Clear => writer.clear(),
            Self::Join(kind, ends) => writer.join(*kind, ends)?,
            Self::Room(name, value) => {
                writer.set_room(name, &writer.text(value), !writer.now.is_empty())
            }
            Self::Row(table, number, cells) => _ = writer.set_row(*table, *number, cells),
            Self::CopyRow(table, number) => {
                _ = writer.draft.duplicate(writer.draft.rows(*table)[*number])
            }
            Self::DeleteRow(Table::Bodies, number) => writer.delete_row(*number),
            Self::DeleteRow(table, number) => {
                writer.draft.remove(writer.draft.rows(*table)[*number])
            }
            Self::Typed(subject, selection, cells) => {
                writer.take_typed(*subject, selection.as_ref(), cells)?
            }
        }
        Ok(writer.draft)
    }
}

pub fn rounded(value: f64, digits: usize) -> f64 {
    brief(value, digits).parse().unwrap_or(value)
}

impl DraftWriter<'_> {
    fn text(&self, value: &Value) -> String {
        match value {
            Value::Number(number) => self.draft.spell(*number),
            Value::List(numbers) => {
                numbers.iter().map(|&number| self.draft.spell(number)).collect::<Vec<_>>().join(" ")
            }
            Value::Text(text) => text.clone(),
        }
    }

    fn row_of(&self, selection: &Selection) -> RowId {
        self.draft.rows(Table::Bodies)[selection.body.look as usize]
    }

    /// What other rows call it. To name a row that has no name would change its random numbers.
    fn reference(&self, selection: &Selection) -> Result<String, Refusal> {
        let (name, row) =
            (self.draft.get(self.row_of(selection), "name"), self.moment.row(selection));
        match self.draft.is_own_name(name) && !selection.has_namesakes {
            true if row.count() > 1 => Ok(format!("{name}[{}]", selection.body.member)),
            true => Ok(name.to_owned()),
            false if row.is_object() => {
                Err("this object needs a name of its own in the scene file")
            }
            false => Ok(selection.body.id.to_string()),
        }
    }

    /// A table that has no row with this number gains one.
    fn set_row(&mut self, table: Table, number: usize, cells: &Cells) -> RowId {
        let row = self
            .draft
            .rows(table)
            .get(number)
            .copied()
            .unwrap_or_else(|| self.draft.add(table, &[]));
        cells.iter().for_each(|(column, value)| self.draft.set(row, column, &self.text(value)));
        row
    }

    /// Takes out the changes to one thing at the present time.
    fn forget_changes(&mut self, body: &str, setting: &str) {
        let table = if body.is_empty() { Table::Room } else { Table::Bodies };
        for row in self.draft.rows(Table::Changes) {
            let cell = |column| self.draft.get(row, column);
            let is_now = self.draft.value(row, "time").is_some_and(|time| self.moment.is_now(time));
            if is_now
                && Table::Changes.means(cell("body"), body)
                && table.means(cell("setting"), setting)
            {
                self.draft.remove(row);
            }
        }
    }

    fn change(&mut self, body: &str, setting: &str, value: &str) {
        self.forget_changes(body, setting);
        let time = self.time();
        self.draft.add(
            Table::Changes,
            &[("time", &time), ("body", body), ("setting", setting), ("value", value)],
        );
    }

    fn time(&self) -> String {
        if self.now.is_empty() { "0".into() } else { self.now.clone() }
    }

    /// A setting that does not change `from_now` holds from the start. An empty text takes it out.
    fn set_room(&mut self, name: &str, text: &str, from_now: bool) {
        self.forget_changes("", name);
        match self.draft.setting(name) {
            Some(row) if text.is_empty() && !from_now => self.draft.remove(row),
            _ if text.is_empty() => {}
            _ if from_now => self.change("", name, text),
            _ => self.draft.set_room(name, text),
        }
    }
}
