//! Takes a named scene's text apart into the lines of a draft.

use std::collections::BTreeMap;

use super::{Draft, Line, Role, Table};
use crate::scene::Column;
use crate::scene::dialect::{Dialect, section_title};
use crate::sheet::{Row, Sheet};
use crate::words::fold;
use crate::{Diagnostic, Report};

impl Draft {
    /// `text` is that of a scene with no errors.
    pub(super) fn read(text: &str) -> Result<Self, Diagnostic> {
        let dialect = Dialect::of(Sheet::new(text.as_bytes())?);
        let sheet = Sheet::thorough(text.as_bytes(), &mut Report::default())?;
        let (separator, decimals, has_index) = sheet.habits();
        let mut rows: BTreeMap<usize, Row> =
            dialect.content(sheet).flatten().map(|row| (row.line, row)).collect();
        let is_bare = matches!(dialect, Dialect::BareTable { .. });
        let mut draft = Self {
            lines: Vec::new(),
            order: Vec::new(),
            separator: separator.into(),
            decimals,
            // Over a bare table an index has an empty heading, under which any cell is ignored.
            margin: usize::from(has_index && !is_bare),
            ending: lines(text)
                .map(|(_, ending)| ending)
                .find(|ending| !ending.is_empty())
                .unwrap_or("\n")
                .into(),
        };
        let mut section = Section { table: is_bare.then_some(Table::Bodies), heading: None };
        let mut lines = (1..).zip(lines(text));
        while let Some((number, (written, mut ending))) = lines.next() {
            let (mut role, mut cells) = (Role::Aside, vec![(written.to_owned(), String::new())]);
            if let Some(row) = rows.remove(&number).filter(|row| !row.is_comment()) {
                (role, cells) =
                    (section.role(&row, draft.lines.len()), row.pieces(draft.separator, has_index));
                let further = cells.iter().map(|(written, _)| written.matches('\n').count()).sum();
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
            let (first, _) = &mut draft.lines[heading].cells[0];
            *first = first.replacen("# ", "", 1).replacen('#', "", 1);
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
            (Some(table), Some(heading)) => Role::Row(table, heading),
            (Some(Table::Bodies), None)
                if row.cells().all(|cell| Column::named(cell.text).is_none()) =>
            {
                Role::Content
            }
            (Some(table), None) => {
                self.heading = Some(line);
                Role::Heading(table)
            }
        }
    }
}
