//! The concrete syntax of a named scene: its lines and cells as they are written, and what each line is.
//!
//! Nothing of the text is lost, so a program can change one cell and leave all else as it was.

use std::collections::BTreeMap;

use super::Column;
use super::context::Context;
use super::dialect::{Dialect, names_a_column, section_title};
use super::heading::Heading;
use super::settings::Setting;
use super::variables::Variables;
use crate::formula::Reading;
use crate::sheet::{CsvFormat, Decimals, Row, Sheet, split_unit};
use crate::words::fold;
use crate::{Diagnostic, Report};

/// A section of a scene that holds rows of cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Table {
    /// `[room]`.
    Room,
    /// `[bodies]`.
    Bodies,
    /// `[bonds]`.
    Bonds,
    /// `[changes]`.
    Changes,
    /// `[text]`.
    Text,
    /// `[variables]`.
    Variables,
    /// `[graphs]`.
    Graphs,
    /// `[rules]`.
    Rules,
    /// `[sound]`.
    Sound,
}

impl Table {
    /// The table that has this title between its brackets.
    pub(super) fn titled(title: &str) -> Option<Self> {
        Some(match fold(title).as_str() {
            "room" => Self::Room,
            "bodies" => Self::Bodies,
            "bonds" => Self::Bonds,
            "changes" => Self::Changes,
            "text" => Self::Text,
            "variables" => Self::Variables,
            "graphs" => Self::Graphs,
            "rules" => Self::Rules,
            "sound" | "sounds" => Self::Sound,
            _ => return None,
        })
    }

    /// Whether a name as it is `written` in this table means the one whose usual spelling is `name`.
    pub fn means(self, written: &str, name: &str) -> bool {
        match self {
            Self::Room => {
                Setting::named(written).is_some_and(|setting| setting.field.name() == name)
            }
            Self::Bodies => {
                Column::named(written).is_some_and(|column| column.field().name() == name)
            }
            _ => fold(split_unit(written).0) == fold(name),
        }
    }
}

/// What a line is to the scene.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A comment, an empty line or the like.
    Aside,
    /// A line of the scene that is in no table, such as a row of a sprite.
    Content,
    /// The `[section]` line of a table.
    Title(Table),
    /// The header row of a table.
    Heading(Table),
    /// A row of a table, with the number of the line of its header, or of the room's title.
    Row(Table, usize),
    /// A line that an edit has taken out. No text is read as one.
    Removed,
}

/// One line of the text, or several if a quoted cell spans them.
#[derive(Clone)]
pub struct Line {
    /// What the line is to the scene.
    pub role: Role,
    /// What stands between the separators: as it is written, and as it reads.
    pub cells: Vec<(String, String)>,
    /// The line break that ends the line, if any does.
    pub ending: String,
}

/// The text of a scene, taken apart.
pub struct Syntax {
    /// The lines, from the top of the file.
    pub lines: Vec<Line>,
    /// The sign between two cells.
    pub separator: char,
    /// How the file writes its numbers.
    pub decimals: Decimals,
    /// How many cells every line starts with that belong to no column.
    pub margin: usize,
    /// The line break that the file uses.
    pub ending: String,
    /// The number of the header line, if the scene is a table with no `[bodies]` above it.
    pub bare_heading: Option<usize>,
    /// What its formulas and units come to.
    pub values: Values,
}

/// Computes cells with the variables and the units of one scene.
#[derive(Clone, Default)]
pub struct Values(Variables);

impl Values {
    /// The place of a variable among the rows of `[variables]`, and its unit.
    pub fn variable(&self, name: &str) -> Option<(usize, &str)> {
        self.0.find(name).map(|place| (place, self.0.list[place].unit.as_str()))
    }

    /// The value of a cell that holds one number or constant formula, under its `heading`.
    pub fn number(&self, heading: &str, text: &str, decimals: Decimals) -> Option<f64> {
        let (row, unit) = (Row::from_argument(text).with_decimals(decimals), split_unit(heading).1);
        let (term, _) = Context::of(&self.0).term(row.cell(0).in_unit(unit.as_ref()), None).ok()?;
        term.expression.constant()
    }

    /// A number or a range in the scene's units, as it is written under a `heading` that may give
    /// another unit. Any other text stays as it is.
    pub fn written_under(&self, heading: &str, text: &str, decimals: Decimals) -> String {
        let converted = split_unit(heading).1.and_then(|unit| {
            let [times, per] = unit.fraction(self.0.system);
            let end = |end: &str| {
                let value = decimals.number(end)? * per / times;
                Some(decimals.spell(format!("{value:.14e}").parse().ok()?))
            };
            text.split("..").map(end).collect::<Option<Vec<_>>>()
        });
        converted.map_or_else(|| text.to_owned(), |ends| ends.join(".."))
    }
}

/// The names of the bodies that the formulas in a cell read, as in `sun.x` or `{bead[2].speed}`.
pub fn bodies_read(text: &str) -> impl Iterator<Item = &str> {
    let is_inside = |c: char| c.is_alphanumeric() || "_.[]".contains(c);
    text.split(move |c| !is_inside(c)).filter_map(|word| {
        let (body, column) = word.split_once('.')?;
        let is_column =
            Reading::body_columns().any(|own| own == fold(column)) || column == "charge";
        body.split('[').next().filter(|_| is_column)
    })
}

/// A text as one cell of a file that has this separator.
pub fn quoted(text: &str, separator: char) -> String {
    match text.contains([separator, '"', '\n', '\r']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text.to_owned(),
    }
}

impl Syntax {
    /// Takes apart the text of a named scene that has no errors.
    pub fn of(text: &str) -> Result<Self, Diagnostic> {
        let dialect = Dialect::of(Sheet::new(text.as_bytes(), Column::is_name)?);
        let sheet = Sheet::thorough(text.as_bytes(), Column::is_name, &mut Report::default())?;
        let CsvFormat { separator, decimals, has_index } = sheet.format();
        // Spaces cannot set off an empty cell, so a table that has them gets commas.
        let is_spaced = separator == b' ';
        let mut rows: BTreeMap<usize, Row> =
            dialect.content(sheet).flatten().map(|row| (row.line, row)).collect();
        let variables =
            super::prelude::read(rows.values().cloned(), text, &[], &mut Report::default());
        let is_bare = matches!(dialect, Dialect::BareTable { .. });
        let mut syntax = Self {
            lines: Vec::new(),
            bare_heading: None,
            values: Values::default(),
            separator: if is_spaced { ',' } else { separator.into() },
            decimals,
            // Over a bare table an index has an empty heading, under which any cell is ignored.
            margin: usize::from(has_index && !is_bare),
            ending: lines(text)
                .map(|(_, ending)| ending)
                .find(|ending| !ending.is_empty())
                .unwrap_or("\n")
                .into(),
        };
        let mut section = Section {
            table: is_bare.then_some(Table::Bodies),
            heading: None,
            columns: None,
            variables,
        };
        let mut lines = (1..).zip(lines(text));
        while let Some((number, (written, mut ending))) = lines.next() {
            let (mut role, mut cells) = (Role::Aside, vec![(written.to_owned(), String::new())]);
            if let Some(mut row) = rows.remove(&number).filter(|row| !row.is_comment()) {
                role = section.role(&row, syntax.lines.len());
                if role == Role::Heading(Table::Bodies) {
                    row = row.unlabelled(Column::is_name);
                }
                cells = match is_spaced {
                    true => row
                        .cells()
                        .map(|cell| (quoted(cell.text, syntax.separator), cell.text.into()))
                        .collect(),
                    false => row.pieces(syntax.separator, has_index),
                };
                let further = cells.iter().flat_map(|(written, _)| self::lines(written));
                let further = further.filter(|(_, ending)| !ending.is_empty()).count();
                ending =
                    lines.by_ref().take(further).last().map_or(ending, |(_, (_, ending))| ending);
            }
            syntax.lines.push(Line { role, cells, ending: ending.into() });
        }
        let bare_heading = section.heading.filter(|_| is_bare);
        Ok(Self { bare_heading, values: Values(section.variables), ..syntax })
    }
}

/// Each line and what ends it.
fn lines(mut text: &str) -> impl Iterator<Item = (&str, &str)> {
    std::iter::from_fn(move || {
        let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
        let ending;
        (ending, text) =
            rest.split_at(if rest.starts_with("\r\n") { 2 } else { rest.len().min(1) });
        (!line.is_empty() || !ending.is_empty()).then_some((line, ending))
    })
}

struct Section {
    /// `None` in a sprite.
    table: Option<Table>,
    heading: Option<usize>,
    /// The header of the latest table of bodies.
    columns: Option<Heading>,
    variables: Variables,
}

impl Section {
    fn role(&mut self, row: &Row, line: usize) -> Role {
        if let Some(title) = section_title(row) {
            self.table = Table::titled(title);
            self.heading = (self.table == Some(Table::Room)).then_some(line);
            return self.table.map_or(Role::Content, Role::Title);
        }
        match (self.table, self.heading) {
            (None, _) => Role::Content,
            (Some(Table::Bodies), Some(_))
                if self.columns.as_ref().is_some_and(|columns| {
                    columns.passes_over(row, Context::of(&self.variables))
                }) =>
            {
                Role::Content
            }
            (Some(table), Some(heading)) => Role::Row(table, heading),
            (Some(Table::Bodies), None) if !names_a_column(row) => Role::Content,
            (Some(table), None) => {
                self.heading = Some(line);
                self.columns = Some(Heading::read(
                    &row.clone().unlabelled(Column::is_name),
                    &mut Report::default(),
                ));
                Role::Heading(table)
            }
        }
    }
}
