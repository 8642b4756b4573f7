//! A scene's text, to be edited cell by cell. All else in it stays as the user wrote it.

mod classic;
mod references;

use std::fmt;

use crate::scene::Scene;
use crate::scene::settings::Setting;
pub use crate::scene::syntax::Table;
use crate::scene::syntax::{Line, Role, Syntax, Values, quoted};
use crate::{Decimals, Diagnostic, fold};

/// Stands for a row for as long as its draft lives.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RowId(usize);

/// The text of a named scene, as lines and cells.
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
    values: Values,
}

impl Draft {
    /// A classic scene becomes a named one, and a fitted room is written out.
    pub fn of(scene: &Scene) -> Result<Self, Diagnostic> {
        if scene.is_classic() {
            return Self::read(&classic::as_named(scene));
        }
        let mut draft = Self::read(scene.text())?;
        for (name, value) in scene.fitted_settings(draft.decimals) {
            draft.set_room(name, &value);
        }
        let rows = draft.rows(Table::Bodies);
        for (row, column, value) in scene.fitted_cells(draft.decimals) {
            draft.set(rows[row], column, &value);
        }
        Ok(draft)
    }

    /// `text` is that of a named scene with no errors. A bare table gains its section line.
    fn read(text: &str) -> Result<Self, Diagnostic> {
        let Syntax { lines, separator, decimals, margin, ending, bare_heading, values } =
            Syntax::of(text)?;
        let order = (0..lines.len()).collect();
        let mut draft = Self { lines, order, separator, decimals, margin, ending, values };
        // New rows could not go on with the numbers of an index column.
        for line in draft.lines.iter_mut().filter(|_| margin > 0) {
            if let Some((index, _)) = line.cells.first_mut() {
                *index = index.trim_start_matches(|c: char| c.is_ascii_digit()).to_owned();
            }
        }
        if let Some(heading) = bare_heading {
            if let (written, name) = draft.lines[heading].cells[0].clone()
                && written.contains('#')
            {
                draft.put(heading, 0, &name);
            }
            draft.insert(heading, Role::Title(Table::Bodies), &["[bodies]"]);
        }
        Ok(draft)
    }

    /// How this file writes its numbers.
    pub fn decimals(&self) -> Decimals {
        self.decimals
    }

    /// The rows of a table. Those of `[bodies]` are in the order of [`Scene::rows`].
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

    /// The value of a cell that holds one number or constant formula, in the scene's units.
    pub fn value(&self, row: RowId, column: &str) -> Option<f64> {
        self.values.number(self.heading(row, column), self.get(row, column), self.decimals)
    }

    /// What names a cell, and may give it a unit.
    fn heading(&self, row: RowId, column: &str) -> &str {
        match (self.lines[row.0].role, self.place(row, column)) {
            (Role::Row(Table::Room, _), _) if column == "value" => self.get(row, "setting"),
            (Role::Row(Table::Variables, _), _) if column != "name" => self.get(row, "name"),
            (Role::Row(table, heading), Some(place)) if table != Table::Room => {
                &self.lines[heading].cells[place].1
            }
            _ => "",
        }
    }

    /// A table that lacks the column gains it. A plain number is in the scene's units, and is written
    /// in that of its column's header.
    pub fn set(&mut self, row: RowId, column: &str, text: &str) {
        let Role::Row(_, heading) = self.lines[row.0].role else { return };
        let text = &self.values.written_under(self.heading(row, column), text, self.decimals);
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
    pub fn add(&mut self, table: Table, cells: &[(&str, &str)]) -> RowId {
        let is_head = |role: Role| {
            role == if table == Table::Room { Role::Title(table) } else { Role::Heading(table) }
        };
        let heading =
            self.last(is_head).map(|place| self.order[place]).unwrap_or_else(|| self.open(table));
        let role = Role::Row(table, heading);
        let above = self.last(|own| own == role).or(self.last(is_head));
        let row = RowId(self.insert(above.map_or(0, |place| place + 1), role, &[]));
        cells.iter().for_each(|(column, text)| self.set(row, column, text));
        row
    }

    /// Adds a copy of a row below the last of its table, with every cell as it is written.
    pub fn duplicate(&mut self, row: RowId) -> RowId {
        let Role::Row(table, heading) = self.lines[row.0].role else { return row };
        let last_heading =
            self.last(|role| role == Role::Heading(table)).map(|place| self.order[place]);
        let is_of_table = |role: Role| {
            matches!(role, Role::Row(own, _) if own == table) || role == Role::Heading(table)
        };
        let mut place = self.last(is_of_table).map_or(0, |place| place + 1);
        let mut copy = |draft: &mut Self, original: usize, role: Role| {
            let line = draft.insert(place, role, &[]);
            draft.lines[line].cells = draft.lines[original].cells.clone();
            place += 1;
            line
        };
        // A later section may have other columns and units, so the copy gets a section with its own.
        let heading = match self.last(|role| role == Role::Title(table)) {
            Some(title) if last_heading != Some(heading) => {
                copy(self, self.order[title], Role::Title(table));
                copy(self, heading, Role::Heading(table))
            }
            _ => heading,
        };
        RowId(copy(self, row.0, Role::Row(table, heading)))
    }

    /// Takes a row out.
    pub fn remove(&mut self, row: RowId) {
        self.lines[row.0].role = Role::Removed;
    }

    /// The row of `[room]` that gives a setting.
    pub fn setting(&self, name: &str) -> Option<RowId> {
        let rows = self
            .rows(Table::Room)
            .into_iter()
            .filter(|&row| Table::Room.means(self.get(row, "setting"), name));
        rows.max_by_key(|&row| !self.get(row, "value").is_empty())
    }

    /// Gives a setting or a variable a value, as `--set` does. A plain number is in the scene's units.
    pub fn assign(&mut self, name: &str, value: &str) {
        let variable = self.values.variable(name);
        let value = match Decimals::default().number(value) {
            // A variable takes its unit from its value.
            Some(number) => {
                format!("{} {}", self.spell(number), variable.map_or("", |(_, unit)| unit))
            }
            None if self.spell(0.5).contains(',') => crate::with_decimal_comma(value),
            None => value.to_owned(),
        };
        match variable.and_then(|(place, _)| self.rows(Table::Variables).get(place).copied()) {
            Some(row) => self.set(row, "value", value.trim_end()),
            None => self.set_room(name, value.trim_end()),
        }
    }

    /// Gives a setting a value. The film's length has two settings, of which the other is taken out.
    pub fn set_room(&mut self, name: &str, value: &str) {
        let name = Setting::named(name).map_or(name, |setting| setting.field.name());
        let rival = [("frames", "duration"), ("duration", "frames")]
            .into_iter()
            .find(|pair| pair.0 == name);
        if let Some(row) = rival.and_then(|(_, rival)| self.setting(rival)) {
            self.remove(row);
        }
        match self.setting(name) {
            Some(row) => self.set(row, "value", value),
            None => _ = self.add(Table::Room, &[("setting", name), ("value", value)]),
        }
    }

    /// A number as this file writes them.
    pub fn spell(&self, value: f64) -> String {
        self.decimals.spell(value)
    }

    /// The value of a cell that holds one number.
    pub fn number(&self, text: &str) -> Option<f64> {
        self.decimals.number(text.trim_matches(['(', ')']))
    }

    fn place(&self, row: RowId, column: &str) -> Option<usize> {
        match self.lines[row.0].role {
            Role::Row(Table::Room, _) => Some(self.margin + usize::from(column == "value")),
            Role::Row(table, heading) => {
                let names = || self.lines[heading].cells.iter().map(|(_, name)| name);
                let literal = names().position(|name| fold(name) == fold(column));
                literal.or_else(|| names().position(|name| table.means(name, column)))
            }
            _ => None,
        }
    }

    fn put(&mut self, line: usize, place: usize, text: &str) {
        let quoted = quoted(text, self.separator);
        let cells = &mut self.lines[line].cells;
        cells.resize(cells.len().max(place + 1), Default::default());
        // Columns that were lined up with spaces stay so, as far as the text fits.
        let old = &cells[place].0;
        let indent = &old[..old.len() - old.trim_start_matches(' ').len()];
        let width = if old.ends_with(' ') && quoted == text { old.len() } else { 0 };
        let written = format!("{:width$}", format!("{indent}{quoted}"));
        cells[place] = (written, text.to_owned());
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
            Table::Variables => ("[variables]", &["name", "value"]),
            Table::Graphs => ("[graphs]", &["y"]),
            Table::Rules => ("[rules]", &["when", "body", "with", "set", "value"]),
            Table::Sound => ("[sound]", &["when", "body", "with", "sound"]),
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

impl fmt::Display for Draft {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = self.order.iter().map(|&line| &self.lines[line]);
        let mut lines = lines.filter(|line| line.role != Role::Removed).peekable();
        while let Some(Line { cells, ending, .. }) = lines.next() {
            let written: Vec<&str> = cells.iter().map(|(written, _)| written.as_str()).collect();
            let ending =
                if ending.is_empty() && lines.peek().is_some() { &self.ending } else { ending };
            write!(f, "{}{ending}", written.join(&self.separator.to_string()))?;
        }
        Ok(())
    }
}
