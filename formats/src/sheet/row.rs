//! A row of cells that remembers where it came from.

use std::ops::{Range, RangeInclusive};

use super::Vocabulary;
use super::number::{Decimals, NotANumber};
use crate::Diagnostic;
use crate::diagnostic::quoted;

/// One row, without the empty cells at its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Row {
    pub line: usize,
    /// How many cells it has with the empty ones at its end.
    pub width: usize,
    /// The row as the file has it.
    pub(super) source: String,
    /// The cells' texts, unquoted, end to end.
    pub(super) texts: String,
    /// For each cell, its bytes in `texts` and in `source`.
    pub(super) cells: Vec<(Range<usize>, Range<usize>)>,
    pub(super) decimals: Decimals,
}

impl Row {
    /// The two cells of a `name=value` argument.
    pub fn from_assignment(name: &str, value: &str) -> Self {
        let source = format!("{name}={value}");
        let mut row = Self { line: 1, ..Self::default() };
        row.push(name, 0..name.len());
        row.push(value, name.len() + 1..source.len());
        Self { source, ..row }
    }

    /// An argument as one cell.
    pub fn from_argument(text: &str) -> Self {
        let mut row = Self { line: 1, source: text.to_owned(), ..Self::default() };
        row.push(text, 0..text.len());
        row
    }

    pub(super) fn push(&mut self, text: &str, span: Range<usize>) {
        let start = self.texts.len();
        self.texts.push_str(text.trim());
        self.cells.push((start..self.texts.len(), span));
        self.width += 1;
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    /// The cell at `index`, empty past the end of the row.
    pub fn cell(&self, index: usize) -> Cell<'_> {
        let end = self.source.len();
        let (text, span) = self.cells.get(index).cloned().unwrap_or((0..0, end..end));
        Cell { row: self, text: &self.texts[text], span: (span.start, span.end) }
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        (0..self.len()).map(|index| self.cell(index))
    }

    /// The first cell from `index` on that is not empty.
    pub fn filled_from(&self, index: usize) -> Option<Cell<'_>> {
        self.cells().skip(index).find(|cell| !cell.is_empty())
    }

    /// The row as the file has it, cut at its separators, with the text of each piece. An index
    /// column is the first.
    pub fn pieces(&self, separator: char, has_index: bool) -> Vec<(String, String)> {
        let mut start = 0;
        let mut pieces = Vec::new();
        if has_index {
            start = self.source.find(separator).map_or(0, |place| place + 1);
            pieces.push((self.source[..start.saturating_sub(1)].to_owned(), String::new()));
        }
        for (text, span) in &self.cells {
            pieces.push((
                self.source[start..span.end].to_owned(),
                self.texts[text.clone()].to_owned(),
            ));
            start = span.end + 1;
        }
        let padding = self.source.get(start..).into_iter().flat_map(|rest| rest.split(separator));
        pieces.extend(padding.map(|piece| (piece.to_owned(), String::new())));
        pieces
    }

    pub fn is_comment(&self) -> bool {
        super::is_comment(self.cell(0).text)
    }

    pub fn is_fence(&self) -> bool {
        ["```", "~~~"].iter().any(|fence| self.cell(0).text.starts_with(fence))
    }

    /// Whether this is data rather than a title: at least two numbers, and few other cells.
    pub fn is_mostly_numbers(&self) -> bool {
        let numbers = self.cells().filter(|cell| cell.is_number()).count();
        numbers >= 2 && 2 * numbers > self.cells().filter(|cell| !cell.is_empty()).count()
    }

    pub fn is_title(&self) -> bool {
        !self.cells().any(|cell| cell.is_number() || super::is_spreadsheet_error(cell.text))
    }

    pub fn skipped_as_title(&self) -> Diagnostic {
        self.error("this row is skipped as a title", "start it with `#`").lenient()
    }

    /// Takes the `#` off a comment, and a label such as `Columns:` off the start of a header.
    pub fn unlabelled(mut self, vocabulary: Vocabulary) -> Self {
        let is_comment = self.is_comment();
        // Between spaces, the mark and each word of the label are cells of their own.
        let is_spaced = self.source[self.cell(0).span.1..].starts_with(' ');
        let label_end = self.cells().position(|cell| cell.text.ends_with([':', '=']));
        if let Some(last) =
            label_end.or((self.cell(0).text == "#").then_some(0)).filter(|_| is_spaced)
        {
            self.cells.drain(..=last);
            self.width -= last + 1;
        }
        let first = self.cell(0).text.trim_start_matches(['#', ' ']);
        let mut bare = first.rsplit([':', '=']).next().unwrap_or(first).trim_start();
        if is_comment && !vocabulary(bare) {
            bare = bare.rsplit(' ').next().filter(|word| vocabulary(word)).unwrap_or(bare);
        }
        let length =
            if is_comment || vocabulary(bare) { bare.len() } else { self.cell(0).text.len() };
        if let Some((text, _)) = self.cells.first_mut() {
            text.start = text.end - length;
        }
        self
    }

    /// An error about the whole row.
    pub fn error(&self, cause: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::error(cause, remedy))
    }

    pub fn locate(&self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.line, &self.source, 0..self.source.len())
    }
}

/// One cell, trimmed and unquoted.
#[derive(Clone, Copy)]
pub(crate) struct Cell<'a> {
    row: &'a Row,
    pub text: &'a str,
    span: (usize, usize),
}

impl<'a> Cell<'a> {
    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub fn quoted(self) -> String {
        quoted(self.text)
    }

    pub fn error(self, cause: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
        Diagnostic::error(cause, remedy).at(
            self.row.line,
            &self.row.source,
            self.span.0..self.span.1,
        )
    }

    /// A piece of this cell's text, in this cell's place.
    pub fn part(self, text: &'a str) -> Self {
        Self { text: text.trim(), ..self }
    }

    /// The cell without the parentheses that keep a spreadsheet from taking it for a formula.
    pub fn unwrapped(self) -> Self {
        let inner = self.text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        self.part(inner.unwrap_or(self.text))
    }

    pub fn is_number(self) -> bool {
        self.row.decimals.parse(self.unwrapped().text) != Err(NotANumber::Malformed)
    }

    pub fn number(self) -> Result<f64, Diagnostic> {
        let bare = self.unwrapped().text;
        let ambiguous = |remedy| self.error(format!("{} is ambiguous", self.quoted()), remedy);
        match self.row.decimals.parse(bare) {
            Ok(value) if bare != self.text && value > 0.0 && !bare.starts_with('+') => {
                Err(ambiguous(format!(
                    "spreadsheets write negative numbers in parentheses: write `-{bare}` or `{bare}`"
                )))
            }
            Ok(value) => Ok(value + 0.0),
            Err(NotANumber::Ambiguous) => Err(ambiguous(format!(
                "the mark may be decimal or group thousands: write `{bare}0` or `{}`",
                bare.replace([',', '.'], "")
            ))),
            Err(NotANumber::Malformed) if self.is_empty() => {
                Err(self.error("a number is missing", "fill in this cell"))
            }
            Err(NotANumber::Malformed) => {
                Err(self.error(format!("{} is not a number", self.quoted()), number_remedy(bare)))
            }
        }
    }

    /// A whole number within `range`. `what` names it in the error.
    pub fn whole(self, what: &str, range: RangeInclusive<u64>) -> Result<u64, Diagnostic> {
        let value = match self.text.parse::<u64>() {
            Ok(exact) => Some(exact),
            Err(_) => {
                let value = self.number()?;
                (value.fract() == 0.0 && (0.0..u64::MAX as f64).contains(&value))
                    .then_some(value as u64)
            }
        };
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            self.error(
                format!("{what} cannot be {}", self.quoted()),
                format!("write a whole number from {} to {}", range.start(), range.end()),
            )
        })
    }
}

fn number_remedy(text: &str) -> &'static str {
    let is_date = text.starts_with(|c: char| c.is_ascii_digit())
        && ['-', '/', '.']
            .iter()
            .any(|&mark| text.split(mark).filter(|s| !s.is_empty()).count() == 3);
    if super::is_spreadsheet_error(text) || text.starts_with('=') {
        "a spreadsheet formula left this: mend it, or write its value"
    } else if is_date {
        "this looks like a date: format the cell as a number and type it again"
    } else if text.contains("..") {
        "a range does not work here: write one number"
    } else {
        "write a finite number without a unit, such as 12, -0.5 or 1.2e6"
    }
}
