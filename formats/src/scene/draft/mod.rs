//! A scene's text, to be edited cell by cell. All else in it stays as the user wrote it.
//!
//! It serves Flipbook's own editor, and may change in any release.
#![allow(missing_docs, reason = "it is no interface for other crates")]

mod classic;
mod read;
mod references;

use std::fmt;

use super::settings::Setting;
use super::{Column, Room, Scene};
use crate::Diagnostic;
use crate::sheet::Decimals;
use crate::words::fold;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Table {
    Room,
    Bodies,
    Bonds,
    Changes,
    Text,
}

/// Stands for a row for as long as its draft lives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowId(usize);

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// A comment, an empty line or the like.
    Aside,
    /// A line of the scene that is never edited.
    Content,
    Title(Table),
    Heading(Table),
    /// With the line of its table's heading, or of the room's title.
    Row(Table, usize),
    Gone,
}

#[derive(Clone)]
struct Line {
    role: Role,
    /// What stands between its separators: as it is written, and as it reads.
    cells: Vec<(String, String)>,
    ending: String,
}

#[derive(Clone)]
pub struct Draft {
    lines: Vec<Line>,
    /// The lines from the top of the file.
    order: Vec<usize>,
    separator: char,
    decimals: Decimals,
    /// How many empty cells every line starts with.
    margin: usize,
    ending: String,
}

impl Draft {
    /// A classic scene becomes a named one, and a fitted room is written out.
    pub fn of(scene: &Scene) -> Result<Self, Diagnostic> {
        if scene.is_classic {
            return Self::read(&classic::as_named(scene));
        }
        let (mut draft, Room { stage, view, .. }) = (Self::read(&scene.text)?, &scene.room);
        for &name in &scene.fit.settings {
            let value = match name {
                "scale" => draft.spell(stage.scale),
                "origin" => stage.origin.to_string(),
                "walls" => stage.walls.to_string(),
                "zoom" => draft.spell(view.zoom),
                _ => [view.look_x, view.look_y].map(|at| draft.spell(at.unwrap_or(0.0))).join(" "),
            };
            draft.set_room(name, &value);
        }
        let rows = draft.rows(Table::Bodies);
        for &dot in &scene.fit.dots {
            let radius = scene.rows[dot].span(Column::Radius).map(|radius| draft.spell(radius.low));
            let collide = scene.rows[dot].collide().map(|collide| collide.to_string());
            draft.set(rows[dot], "radius", &radius.unwrap_or_default());
            draft.set(rows[dot], "collide", &collide.unwrap_or_default());
        }
        Ok(draft)
    }

    /// Those of `[bodies]` are in the order of [`Scene::rows`].
    pub fn rows(&self, table: Table) -> Vec<RowId> {
        let is_row =
            |line: &&usize| matches!(self.lines[**line].role, Role::Row(own, _) if own == table);
        self.order.iter().filter(is_row).copied().map(RowId).collect()
    }

    /// The text of a cell. The columns of `[room]` are `setting` and `value`.
    pub fn get(&self, row: RowId, column: &str) -> &str {
        let cell = self.place(row, column).and_then(|place| self.lines[row.0].cells.get(place));
        cell.map_or("", |(_, text)| text)
    }

    /// A table that lacks the column gains it.
    pub fn set(&mut self, row: RowId, column: &str, text: &str) {
        let Role::Row(_, heading) = self.lines[row.0].role else { return };
        if self.get(row, column) == text {
            return;
        }
        let place = self.place(row, column).unwrap_or_else(|| {
            let filled = self.lines[heading].cells.iter().rposition(|(_, name)| !name.is_empty());
            let place = filled.map_or(self.margin, |last| last + 1);
            self.put(heading, place, column);
            // Under `x` and `y`, a name with fewer cells than the header would stop being a body.
            let role = self.lines[row.0].role;
            let is_alone = |line: &&mut Line| {
                line.role == role
                    && line.cells.iter().filter(|(_, text)| !text.is_empty()).count() == 1
            };
            for line in self.lines.iter_mut().filter(is_alone) {
                line.cells.resize(line.cells.len().max(place + 1), Default::default());
            }
            place
        });
        self.put(row.0, place, text);
    }

    /// Adds a row below the last of its kind, with a section for it if there is none.
    pub fn add(&mut self, table: Table, cells: &[(&str, &str)]) {
        let is_head = |role: Role| {
            role == if table == Table::Room { Role::Title(table) } else { Role::Heading(table) }
        };
        let heading =
            self.last(is_head).map(|place| self.order[place]).unwrap_or_else(|| self.open(table));
        let role = Role::Row(table, heading);
        let above = self.last(|own| own == role).or(self.last(is_head));
        let row = RowId(self.insert(above.map_or(0, |place| place + 1), role, &[]));
        cells.iter().for_each(|(column, text)| self.set(row, column, text));
    }

    pub fn remove(&mut self, row: RowId) {
        self.lines[row.0].role = Role::Gone;
    }

    /// The row of `[room]` that gives a setting.
    pub fn setting(&self, name: &str) -> Option<RowId> {
        let rows = self
            .rows(Table::Room)
            .into_iter()
            .filter(|&row| means(Table::Room, self.get(row, "setting"), name));
        rows.max_by_key(|&row| !self.get(row, "value").is_empty())
    }

    pub fn set_room(&mut self, name: &str, value: &str) {
        match self.setting(name) {
            Some(row) => self.set(row, "value", value),
            None => self.add(Table::Room, &[("setting", name), ("value", value)]),
        }
    }

    /// A number as this file writes them.
    pub fn spell(&self, value: f64) -> String {
        self.decimals.spell(value)
    }

    /// The value of a cell that holds one number.
    pub fn number(&self, text: &str) -> Option<f64> {
        self.decimals.parse(text.trim_matches(['(', ')'])).ok()
    }

    fn place(&self, row: RowId, column: &str) -> Option<usize> {
        match self.lines[row.0].role {
            Role::Row(Table::Room, _) => Some(self.margin + usize::from(column == "value")),
            Role::Row(table, heading) => {
                let names = || self.lines[heading].cells.iter().map(|(_, name)| name);
                let literal = names().position(|name| fold(name) == fold(column));
                literal.or_else(|| names().position(|name| means(table, name, column)))
            }
            _ => None,
        }
    }

    fn put(&mut self, line: usize, place: usize, text: &str) {
        let quoted = self.quoted(text);
        let cells = &mut self.lines[line].cells;
        cells.resize(cells.len().max(place + 1), Default::default());
        // Columns that were lined up with spaces stay so, as far as the text fits.
        let old = &cells[place].0;
        let indent = &old[..old.len() - old.trim_start_matches(' ').len()];
        let width = if old.ends_with(' ') && quoted == text { old.len() } else { 0 };
        let written = format!("{:width$}", format!("{indent}{quoted}"));
        cells[place] = (written, text.to_owned());
    }

    /// A text as a cell of this file.
    fn quoted(&self, text: &str) -> String {
        match text.contains([self.separator, '"', '\n', '\r']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text.to_owned(),
        }
    }

    /// The place in the file of the last line whose role passes.
    fn last(&self, passes: impl Fn(Role) -> bool) -> Option<usize> {
        self.order.iter().rposition(|&line| passes(self.lines[line].role))
    }

    fn insert(&mut self, place: usize, role: Role, texts: &[&str]) -> usize {
        let line = self.lines.len();
        self.lines.push(Line { role, cells: Vec::new(), ending: self.ending.clone() });
        self.order.insert(place, line);
        (self.margin..).zip(texts).for_each(|(place, text)| self.put(line, place, text));
        line
    }

    /// Starts a table, and gives the line that heads its rows. The room goes first, and others last.
    fn open(&mut self, table: Table) -> usize {
        let (title, columns): (_, &[_]) = match table {
            Table::Room => ("[room]", &[]),
            Table::Bodies => ("[bodies]", &["name", "x", "y"]),
            Table::Bonds => ("[bonds]", &["a", "b", "kind"]),
            Table::Changes => ("[changes]", &["time", "body", "setting", "value"]),
            Table::Text => ("[text]", &["text"]),
        };
        let counts = |role: Role| role != Role::Aside;
        if table == Table::Room {
            let first =
                self.order.iter().position(|&line| counts(self.lines[line].role)).unwrap_or(0);
            self.insert(first, Role::Aside, &[]);
            return self.insert(first, Role::Title(table), &[title]);
        }
        let place = self.last(|role| role == Role::Title(table)).unwrap_or_else(|| {
            let end = self.last(counts).map_or(0, |place| place + 1);
            self.insert(end, Role::Aside, &[]);
            self.insert(end + 1, Role::Title(table), &[title]);
            end + 1
        });
        self.insert(place + 1, Role::Heading(table), columns)
    }
}

/// Whether a name as it is `written` in a table means the one that has this usual `name`.
pub fn means(table: Table, written: &str, name: &str) -> bool {
    match table {
        Table::Room => Setting::named(written).is_some_and(|setting| setting.field.name() == name),
        Table::Bodies => Column::named(written).is_some_and(|column| column.field().name() == name),
        _ => fold(written) == fold(name),
    }
}

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.order.iter().map(|&line| &self.lines[line]);
        let mut lines = lines.filter(|line| line.role != Role::Gone).peekable();
        while let Some(Line { cells, ending, .. }) = lines.next() {
            let written: Vec<&str> = cells.iter().map(|(written, _)| written.as_str()).collect();
            let ending =
                if ending.is_empty() && lines.peek().is_some() { &self.ending } else { ending };
            write!(f, "{}{ending}", written.join(&self.separator.to_string()))?;
        }
        Ok(())
    }
}
