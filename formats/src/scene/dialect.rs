//! Tells the dialects apart, and a scene's content from the titles and fences around it.

use std::io::BufRead;

use super::Column;
use super::settings::Setting;
use crate::Diagnostic;
use crate::sheet::{Row, Sheet};
use crate::words::fold;

/// A dialect, and the line on which the content starts.
#[derive(Clone, Copy)]
pub(super) enum Dialect {
    Classic {
        start: usize,
    },
    Sections {
        start: usize,
    },
    /// A `[bodies]` table without the section line.
    BareTable {
        start: usize,
    },
}

impl Dialect {
    pub fn of(sheet: Sheet<impl BufRead>) -> Self {
        let (mut found, mut labelled) = (None, false);
        // NumPy writes the header as a comment, and other programs use names of their own. Such a
        // header counts if the row below it fits it.
        let mut doubtful: Option<Row> = None;
        for row in sheet.flatten() {
            if section_title(&row).is_some() {
                return Self::Sections { start: row.line };
            }
            if found.is_some() {
                continue;
            }
            let (is_comment, row) = (row.is_comment(), row.unlabelled(Column::is_name));
            if is_classic_labels(&row) {
                labelled = true;
            } else if is_heading(&row) && is_comment {
                doubtful = Some(row);
            } else if is_heading(&row) && !labelled {
                found = Some(Self::BareTable { start: row.line });
            } else if !is_comment {
                found = match doubtful.take() {
                    Some(heading) if !labelled && fits(&heading, &row) => {
                        Some(Self::BareTable { start: heading.line })
                    }
                    _ => row.is_mostly_numbers().then_some(Self::Classic { start: row.line }),
                };
                doubtful =
                    Some(row).filter(|row| row.len() > 1 && row.is_title() && names_a_column(row));
            }
        }
        found.unwrap_or(Self::Classic { start: usize::MAX })
    }

    /// The rows that count. What stands before them, or behind a closing code fence, comes as a
    /// warning, or as an error if it looks like a part of the scene.
    pub fn content(
        self,
        sheet: Sheet<impl BufRead>,
    ) -> impl Iterator<Item = Result<Row, Diagnostic>> {
        let (Self::Classic { start } | Self::Sections { start } | Self::BareTable { start }) = self;
        let mut fenced_off = false;
        sheet.filter_map(move |row| match row {
            Ok(row) if row.line == start && row.is_comment() => {
                Some(Ok(row.unlabelled(Column::is_name)))
            }
            Ok(row) if row.is_fence() => {
                fenced_off |= row.line > start;
                None
            }
            Ok(row) if row.line < start || fenced_off => self.skipped(&row).map(Err),
            other => Some(other),
        })
    }

    fn skipped(self, row: &Row) -> Option<Diagnostic> {
        let is_classic = matches!(self, Self::Classic { .. });
        if row.is_comment() || (is_classic && is_classic_labels(row)) {
            return None;
        }
        let first = row.filled_from(0).filter(|_| !is_heading(row));
        let known = row.cells().find_map(|cell| match first {
            // A title may mention a setting, as long as it does not begin with one.
            Some(first) if first.text != cell.text => None,
            Some(_) if Setting::named(cell.text).is_some() => Some((cell, "room")),
            _ => Column::is_name(cell.text).then_some((cell, "bodies")),
        });
        Some(match known {
            Some((cell, section)) => cell.error(
                format!("{} stands outside any section", cell.quoted()),
                format!("put it under a `[{section}]` line, or start this line with `#`"),
            ),
            None if row.is_mostly_numbers() || section_title(row).is_some() => row.error(
                "this row stands outside the scene",
                "move it under its table's header, or start it with `#`",
            ),
            None => row.skipped_as_title(),
        })
    }
}

/// What stands between the brackets of a section line.
pub(super) fn section_title(row: &Row) -> Option<&str> {
    let title = row.cell(0).text.strip_prefix('[')?.strip_suffix(']')?.trim();
    let first_word = fold(title.split(' ').next().unwrap_or(title));
    let is_known = ["room", "bodies", "sprite"].contains(&first_word.as_str());
    (row.len() == 1 || is_known).then_some(title)
}

/// Whether a row is one that only a named scene has.
pub(crate) fn starts_named_scene(row: &Row) -> bool {
    section_title(row).is_some() || (is_heading(row) && !is_classic_labels(row))
}

/// Whether a row names two or more columns of `[bodies]`.
pub(super) fn is_heading(row: &Row) -> bool {
    row.cells().filter(|cell| is_telling(cell.text)).count() >= 2
}

/// Whether a row can be the header of a table that is known to be one of bodies.
pub(super) fn names_a_column(row: &Row) -> bool {
    row.cells().any(|cell| is_telling(cell.text))
}

/// Whether a name is that of a column, but for `on`, which is also a value and a word of titles.
fn is_telling(name: &str) -> bool {
    Column::named(name).is_some_and(|column| column != Column::On)
}

fn is_classic_labels(row: &Row) -> bool {
    let columns: Vec<Option<Column>> = row.cells().map(|cell| Column::named(cell.text)).collect();
    matches!(
        columns[..],
        [Some(Column::Width), Some(Column::Height), Some(Column::Count) | None, ref rest @ ..]
            if rest.iter().all(Option::is_none)
    )
}

/// Whether `row` can be the first under a doubtful `heading`, rather than a classic first row.
fn fits(heading: &Row, row: &Row) -> bool {
    let is_short = row.len() < heading.len() && row.cells().any(|cell| !cell.is_number());
    match is_heading(heading) {
        true => row.len() == heading.len() || is_short,
        false => row.len() == heading.len() && !row.is_title(),
    }
}
