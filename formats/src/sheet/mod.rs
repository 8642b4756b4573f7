//! CSV as people save it: any separator, line end and decimal mark, with comments and padding.

mod layout;
mod lines;
mod number;
mod row;

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, BufRead};

use csv_core::ReadFieldResult;
use lines::{Line, Lines};
pub(crate) use number::Decimals;
use number::NotANumber;
pub(crate) use row::{Cell, Row};

use crate::{Diagnostic, Report};

/// The rows of a file, without the empty ones. Comments are left in.
pub(crate) struct Sheet<R> {
    lines: Lines<R>,
    /// Lines that were read to learn the file's habits.
    ahead: VecDeque<Line>,
    parser: csv_core::Reader,
    separator: u8,
    decimals: Decimals,
    has_index: bool,
    scratch: Vec<u8>,
}

impl<R: BufRead> Sheet<R> {
    /// Learns the file's habits from its first rows.
    pub fn new(input: R) -> Result<Self, Diagnostic> {
        let mut lines = Lines::new(input);
        let mut ahead = layout::sample(&mut lines).map_err(unreadable)?;
        let separator = layout::take_separator(&mut ahead);
        let mut sheet = Self {
            lines,
            ahead,
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            separator,
            decimals: Decimals::new(separator),
            has_index: false,
            scratch: Vec::new(),
        };
        let sample = sheet.sample_rows();
        sample.iter().for_each(|row| sheet.observe(row));
        sheet.has_index = layout::has_index_column(&sample);
        if sheet.has_index && layout::numbers_the_columns(&sample[0]) {
            sheet.ahead.retain(|line| line.number != sample[0].line);
        }
        Ok(sheet)
    }

    /// Like `new`, but learns the decimal mark from every cell of the file, and warns if a doubt
    /// remains.
    pub fn thorough(input: R, report: &mut Report) -> Result<Self, Diagnostic>
    where
        R: Copy,
    {
        let rehearsal = || Ok(Self::new(input)?.flatten().filter(|row| !row.is_comment()));
        let mut sheet = Self::new(input)?;
        rehearsal()?.for_each(|row| sheet.observe(&row));
        if sheet.decimals.is_unsettled() {
            let wary = sheet.decimals.wary();
            let doubt = rehearsal()?.find_map(|row| {
                let cell =
                    row.cells().find(|cell| wary.parse(cell.text) == Err(NotANumber::Ambiguous))?;
                let remedy = "if the point groups thousands, take it out";
                Some(cell.error(format!("{} is read with a decimal point", cell.quoted()), remedy))
            });
            doubt.into_iter().for_each(|doubt| report.push(doubt.lenient()));
        }
        Ok(sheet)
    }

    /// For a file that should hold whole numbers, where `1.234` is more likely to be a thousand.
    pub fn of_whole_numbers(input: R) -> Result<Self, Diagnostic> {
        let mut sheet = Self::new(input)?;
        if sheet.decimals.is_unsettled() {
            sheet.decimals = sheet.decimals.wary();
        }
        Ok(sheet)
    }

    /// Its separator, its decimal mark, and whether its first column is an index.
    pub fn habits(&self) -> (u8, Decimals, bool) {
        (self.separator, self.decimals, self.has_index)
    }

    fn observe(&mut self, row: &Row) {
        row.cells().for_each(|cell| self.decimals.observe(cell.text));
    }

    /// The lines read ahead, each taken as a row of its own.
    fn sample_rows(&mut self) -> Vec<Row> {
        let ahead = std::mem::take(&mut self.ahead);
        let rows = ahead.iter().filter_map(|line| self.split(line));
        let rows =
            rows.filter(|row| row.len() > 0 && !row.is_comment() && !row.is_fence()).collect();
        self.ahead = ahead;
        rows
    }

    fn next_line(&mut self) -> Result<Option<Line>, Diagnostic> {
        match self.ahead.pop_front() {
            Some(line) => Ok(Some(line)),
            None => self.lines.next().map_err(unreadable),
        }
    }

    fn next_row(&mut self) -> Result<Option<Row>, Diagnostic> {
        /// Lines that one quoted cell may span.
        const LONGEST_CELL: usize = 50;
        let Some(mut line) = self.next_line()? else { return Ok(None) };
        let first_length = line.text.len();
        for _ in 0..LONGEST_CELL {
            if let Some(row) = self.split(&line) {
                return Ok(Some(row));
            }
            if line.text.trim_start().starts_with("# ") {
                return Ok(Some(Row::default()));
            }
            let Some(next) = self.next_line()? else { break };
            line.text.push('\n');
            line.text.push_str(&next.text);
        }
        let text = &line.text[..first_length];
        let quote = text.rfind('"').unwrap_or(0);
        Err(Diagnostic::error("a quote is never closed", "close it, or take it out").at(
            line.number,
            text,
            quote..first_length,
        ))
    }

    /// The cells of a line, or `None` if it ends inside quotes.
    fn split(&mut self, line: &Line) -> Option<Row> {
        let source = line.text.clone() + "\n";
        let bytes = source.as_bytes();
        let mut row = Row { line: line.number, ..Row::default() };
        self.scratch.resize(self.scratch.len().max(bytes.len() + 1), 0);
        self.parser.reset();
        let mut start = 0;
        loop {
            // Spaces before an opening quote would make it part of the text.
            let is_padding = |byte: &&u8| matches!(byte, b' ' | b'\t') && **byte != self.separator;
            start += bytes[start..].iter().take_while(is_padding).count();
            if start + 1 >= bytes.len() {
                break;
            }
            let (result, read, written) =
                self.parser.read_field(&bytes[start..], &mut self.scratch);
            let ReadFieldResult::Field { record_end } = result else { return None };
            row.push(&String::from_utf8_lossy(&self.scratch[..written]), start..start + read - 1);
            start += read;
            if record_end {
                break;
            }
        }
        while row.cells.pop_if(|(text, _)| text.start == text.end).is_some() {}
        if self.has_index && row.len() > 1 {
            row.cells.remove(0);
        } else if self.has_index && row.cell(0).is_number() {
            row.cells.clear();
        }
        row.source = source;
        row.source.pop();
        row.decimals = self.decimals;
        Some(row)
    }
}

impl<R: BufRead> Iterator for Sheet<R> {
    type Item = Result<Row, Diagnostic>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.next_row() {
                Ok(Some(row)) if row.len() == 0 => {}
                other => return other.transpose(),
            }
        }
    }
}

pub(crate) fn unreadable(error: io::Error) -> Diagnostic {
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
