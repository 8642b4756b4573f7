//! CSV as people save it: any separator, line end and decimal mark, with comments and padding.

mod layout;
mod number;
mod records;
mod row;

use std::borrow::Cow;
use std::io::{BufRead, Chain, Cursor, Read};

pub(crate) use number::NotANumber;
pub use number::{Decimals, with_decimal_comma};
use records::Records;
pub(crate) use row::{Cell, Row, closing, split_unit};

use crate::{Diagnostic, Report};

/// Tells the names that a file's header may hold.
pub(crate) type Vocabulary = fn(&str) -> bool;

/// The rows of a file, without the empty ones. Comments are left in.
pub(crate) struct Sheet<R> {
    /// The records of the lines that were read to learn the file's format, and then of the rest.
    records: Records<Chain<Cursor<Vec<u8>>, R>>,
    format: CsvFormat,
    /// The last line that only describes the layout, or 0.
    preamble: usize,
    vocabulary: Vocabulary,
}

/// How a file is written.
#[derive(Clone, Copy)]
pub(crate) struct CsvFormat {
    pub separator: u8,
    pub decimals: Decimals,
    /// Whether its first column is an index.
    pub has_index: bool,
}

impl<R: BufRead> Sheet<R> {
    /// Learns the file's format from its first rows.
    pub fn new(mut input: R, vocabulary: Vocabulary) -> Result<Self, Diagnostic> {
        let sample = layout::sample(&mut input).map_err(unreadable)?;
        let text = String::from_utf8_lossy(&sample);
        let declared = layout::declared_separator(&text);
        let separator = declared.unwrap_or_else(|| layout::separator(&text, vocabulary));
        let mut preamble = usize::from(declared.is_some());
        let mut records = Records::new(&sample[..], separator);
        let mut rows: Vec<Row> = std::iter::from_fn(|| records.next().ok()?)
            .filter(|row| {
                row.line > preamble && row.len() > 0 && !row.is_comment() && !row.is_fence()
            })
            .collect();
        let mut decimals = Decimals::new(separator);
        rows.iter().flat_map(Row::cells).for_each(|cell| decimals.observe(cell.text));
        rows.iter_mut().for_each(|row| row.decimals = decimals);
        let has_index = layout::has_index_column(&rows);
        if has_index && layout::numbers_the_columns(&rows[0]) {
            preamble = rows[0].line;
        }
        let records = Records::new(Cursor::new(sample).chain(input), separator);
        Ok(Self {
            records,
            format: CsvFormat { separator, decimals, has_index },
            preamble,
            vocabulary,
        })
    }

    /// Opens a sheet, learns the decimal mark from every cell of the file, and warns if a doubt
    /// remains.
    pub fn thorough(
        input: R,
        vocabulary: Vocabulary,
        report: &mut Report,
    ) -> Result<Self, Diagnostic>
    where
        R: Copy,
    {
        let rows = || Ok(Self::new(input, vocabulary)?.flatten().filter(|row| !row.is_comment()));
        let mut sheet = Self::new(input, vocabulary)?;
        let decimals = &mut sheet.format.decimals;
        rows()?.for_each(|row| row.cells().for_each(|cell| decimals.observe(cell.text)));
        if decimals.is_undecided() {
            let with_comma_seen = decimals.with_comma_seen();
            let doubt = rows()?.find_map(|row| {
                let cell = row
                    .cells()
                    .find(|cell| with_comma_seen.parse(cell.text) == Err(NotANumber::Ambiguous))?;
                let remedy = "if the point groups thousands, take it out";
                Some(cell.error(format!("{} is read with a decimal point", cell.quoted()), remedy))
            });
            if let Some(doubt) = doubt {
                report.push(doubt.lenient());
            }
        }
        Ok(sheet)
    }

    /// Opens a file with no header that should hold whole numbers, where `1.234` is more likely to
    /// be a thousand.
    pub fn of_whole_numbers(input: R) -> Result<Self, Diagnostic> {
        let mut sheet = Self::new(input, |_| false)?;
        if sheet.format.decimals.is_undecided() {
            sheet.format.decimals = sheet.format.decimals.with_comma_seen();
        }
        Ok(sheet)
    }

    /// Opens the same input again, with what this sheet has learnt of its format.
    pub fn reopened(&self, input: R) -> Result<Self, Diagnostic> {
        Ok(Self { format: self.format, ..Self::new(input, self.vocabulary)? })
    }

    pub fn format(&self) -> CsvFormat {
        self.format
    }

    fn next_row(&mut self) -> Result<Option<Row>, Diagnostic> {
        while let Some(mut row) = self.records.next()? {
            row.decimals = self.format.decimals;
            if self.format.has_index && row.len() > 1 {
                row.cells.remove(0);
                row.width -= 1;
            } else if self.format.has_index && row.cell(0).is_number() {
                continue;
            }
            if row.len() > 0 && row.line > self.preamble {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }
}

impl<R: BufRead> Iterator for Sheet<R> {
    type Item = Result<Row, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_row().transpose()
    }
}

pub(crate) fn unreadable(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read it: {error}"), "check that this is the right file")
}

/// Whether a row that starts with `cell` is a comment, rather than a colour or a failed formula.
fn is_comment(cell: &str) -> bool {
    let is_hex = |rest: &str| !rest.is_empty() && rest.bytes().all(|byte| byte.is_ascii_hexdigit());
    cell.strip_prefix('#').is_some_and(|rest| {
        !is_hex(rest.split('|').next().unwrap_or(rest).trim_end()) && !is_spreadsheet_error(cell)
    })
}

/// `#REF!`, `#NAME?`, `#DIV/0!`, `#N/A` and their translations.
fn is_spreadsheet_error(cell: &str) -> bool {
    let shouts = |word: &str| {
        word.starts_with(char::is_uppercase)
            && !word.contains(|c: char| c.is_lowercase() || c == ' ')
    };
    cell.strip_prefix('#').is_some_and(|rest| {
        matches!(rest, "N/A" | "NV" | "N/D") || (rest.ends_with(['!', '?']) && shouts(rest))
    })
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start_matches(' ')
        .starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// A user's text for a CSV cell: behind an apostrophe if a spreadsheet would run it as a formula.
pub fn as_text_cell(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`as_text_cell`].
pub(crate) fn from_text_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}
