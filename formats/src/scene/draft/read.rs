//! Takes a named scene's text apart into the lines of a draft.

use std::collections::BTreeMap;

use super::{Draft, Line, Role, Table};
use crate::scene::Column;
use crate::scene::columns::Heading;
use crate::scene::dialect::{Dialect, names_a_column, section_title};
use crate::sheet::{Habits, Row, Sheet};
use crate::words::fold;
use crate::{Diagnostic, Report};

impl Draft {
    /// `text` is that of a scene with no errors.
    pub(super) fn read(text: &str) -> Result<Self, Diagnostic> {
        let dialect = Dialect::of(Sheet::new(text.as_bytes(), Column::is_name)?);
        let sheet = Sheet::thorough(text.as_bytes(), Column::is_name, &mut Report::default())?;
        let Habits { separator, decimals, has_index } = sheet.habits();
        // Spaces cannot set off an empty cell, so a table that has them gets commas.
        let is_spaced = separator == b' ';
        let mut rows: BTreeMap<usize, Row> =
            dialect.content(sheet).flatten().map(|row| (row.line, row)).collect();
        let is_bare = matches!(dialect, Dialect::BareTable { .. });
        let mut draft = Self {
            lines: Vec::new(),
            order: Vec::new(),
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
        let mut section =
            Section { table: is_bare.then_some(Table::Bodies), heading: None, columns: None };
        let mut lines = (1..).zip(lines(text));
        while let Some((number, (written, mut ending))) = lines.next() {
            let (mut role, mut cells) = (Role::Aside, vec![(written.to_owned(), String::new())]);
            if let Some(mut row) = rows.remove(&number).filter(|row| !row.is_comment()) {
                role = section.role(&row, draft.lines.len());
                if role == Role::Heading(Table::Bodies) {
                    row = row.unlabelled(Column::is_name);
                }
                cells = match is_spaced {
                    true => row
                        .cells()
                        .map(|cell| (draft.quoted(cell.text), cell.text.into()))
                        .collect(),
                    false => row.pieces(draft.separator, has_index),
                };
                let further = cells.iter().flat_map(|(written, _)| self::lines(written));
                let further = further.filter(|(_, ending)| !ending.is_empty()).count();
                ending =
                    lines.by_ref().take(further).last().map_or(ending, |(_, (_, ending))| ending);
            }
            // New rows could not count on with the others.
            if draft.margin > 0
                && let Some((index, _)) = cells.first_mut()
            {
                *index = index.trim_start_matches(|c: char| c.is_ascii_digit()).to_owned();
            }
            draft.order.push(draft.lines.len());
            draft.lines.push(Line { role, cells, ending: ending.into() });
        }
        if let Some(heading) = section.heading.filter(|_| is_bare) {
            if let (written, name) = draft.lines[heading].cells[0].clone()
                && written.contains('#')
            {
                draft.put(heading, 0, &name);
            }
            draft.insert(heading, Role::Title(Table::Bodies), &["[bodies]"]);
        }
        Ok(draft)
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
    /// Of the latest table of bodies.
    columns: Option<Heading>,
}

impl Section {
    fn role(&mut self, row: &Row, line: usize) -> Role {
        if let Some(title) = section_title(row) {
            self.table = match fold(title).as_str() {
                "room" => Some(Table::Room),
                "bodies" => Some(Table::Bodies),
                "bonds" => Some(Table::Bonds),
                "changes" => Some(Table::Changes),
                "text" => Some(Table::Text),
                _ => None,
            };
            self.heading = (self.table == Some(Table::Room)).then_some(line);
            return self.table.map_or(Role::Content, Role::Title);
        }
        match (self.table, self.heading) {
            (None, _) => Role::Content,
            (Some(Table::Bodies), Some(_))
                if self.columns.as_ref().is_some_and(|columns| columns.passes_over(row)) =>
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
