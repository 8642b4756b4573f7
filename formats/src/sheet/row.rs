//! A row of cells that remembers where it came from.

use std::ops::{Range, RangeInclusive};

use super::Vocabulary;
use super::number::{Decimals, NotANumber};
use crate::Diagnostic;
use crate::diagnostic::quoted;
use crate::formula::{Problem, Unit};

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

    pub fn with_decimals(self, decimals: Decimals) -> Self {
        Self { decimals, ..self }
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
        Cell { row: self, text: &self.texts[text], span: (span.start, span.end), unit: None }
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
    /// The unit of its plain numbers, which its header gives.
    pub unit: Option<&'a Unit>,
}

impl<'a> Cell<'a> {
    pub fn is_empty(self) -> bool {
        self.text.is_empty()
    }

    pub fn quoted(self) -> String {
        quoted(self.text)
    }

    pub fn error(self, cause: impl Into<String>, remedy: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::error(cause, remedy))
    }

    pub fn refusal(self, (cause, remedy): Problem) -> Diagnostic {
        self.error(cause, remedy)
    }

    pub fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        diagnostic.at(self.row.line, &self.row.source, self.span.0..self.span.1)
    }

    pub fn decimals(self) -> Decimals {
        self.row.decimals
    }

    /// The cell with this unit for its plain numbers, if there is one.
    pub fn in_unit(self, unit: Option<&'a Unit>) -> Self {
        Self { unit: unit.or(self.unit), ..self }
    }

    /// A piece of this cell's text, in this cell's place.
    pub fn part(self, text: &'a str) -> Self {
        Self { text: text.trim(), ..self }
    }

    /// The cell without the parentheses that keep a spreadsheet from taking it for a formula.
    pub fn unwrapped(self) -> Self {
        let inner = self.text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let inner =
            inner.filter(|_| closing(self.text).is_none_or(|end| end + 1 == self.text.len()));
        self.part(inner.unwrap_or(self.text))
    }

    pub fn is_number(self) -> bool {
        self.row.decimals.parse(self.unwrapped().text) != Err(NotANumber::Malformed)
    }

    pub fn number(self) -> Result<f64, Diagnostic> {
        self.plain_number().unwrap_or_else(|| {
            let remedy = number_remedy(self.unwrapped().text);
            Err(match self.is_empty() {
                true => self.error("a number is missing", "fill in this cell"),
                false => self.error(format!("{} is not a number", self.quoted()), remedy),
            })
        })
    }

    /// Its value, or the doubt about that, if it is written as one number.
    pub fn plain_number(self) -> Option<Result<f64, Diagnostic>> {
        let bare = self.unwrapped().text;
        Some(match self.row.decimals.parse(bare) {
            Ok(value) if bare != self.text && value > 0.0 && !bare.starts_with('+') => {
                let remedy = format!(
                    "spreadsheets write negative numbers in parentheses: write `-{bare}` or `{bare}`"
                );
                Err(self.error(format!("{} is ambiguous", self.quoted()), remedy))
            }
            Ok(value) => Ok(value + 0.0),
            Err(NotANumber::Ambiguous) => Err(self.refusal(NotANumber::ambiguity(bare))),
            Err(NotANumber::Malformed) => return None,
        })
    }

    /// Whether it is empty, or what a spreadsheet has made of a formula: an error or a date.
    pub fn is_no_formula(self) -> bool {
        self.is_empty() || super::is_spreadsheet_error(self.text) || is_date(self.text)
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

/// Where the parenthesis closes with which a text starts.
pub(crate) fn closing(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}

/// The name and the unit of a heading such as `mass (kg)` or `x [cm]`.
pub(crate) fn split_unit(heading: &str) -> (&str, Option<Unit>) {
    let split = heading.strip_suffix([')', ']']).and_then(|rest| rest.split_once(['(', '[']));
    match split.map(|(name, unit)| (name.trim_end(), Unit::of(unit))) {
        Some((name, unit @ Some(_))) => (name, unit),
        _ => (heading, None),
    }
}

/// Whether a text is a date as spreadsheets show them: `1/2/2024`, `1960-01-01`, `Jan-60`, `02. Mai`.
fn is_date(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec mrz mär mai okt dez \
        janv févr mars avr juin juil août déc ene abr ago dic";
    let is_month = |part: &str| MONTHS.split(' ').any(|month| month == part.to_lowercase());
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    let is_day = |part: &str| part.len() <= 2 && matches!(part.parse(), Ok(1..=31));
    let is_year = |part: &str| matches!(part.parse(), Ok(1899..=2200));
    let text = text.strip_suffix(" 00:00:00").unwrap_or(text);
    ['-', '/', '.'].into_iter().filter(|&mark| text.contains(mark)).any(|mark| {
        match text.split(mark).map(str::trim).take(4).collect::<Vec<_>>()[..] {
            [a, b] => (is_month(a) && is_digits(b)) || (is_digits(a) && is_month(b)),
            [a, b, c] if is_year(a) => is_day(b) && is_day(c),
            [a, b, c] => {
                is_day(a)
                    && (is_day(b) || is_month(b))
                    && (is_year(c) || (c.len() == 2 && is_digits(c)))
            }
            _ => false,
        }
    })
}

fn number_remedy(text: &str) -> &'static str {
    if super::is_spreadsheet_error(text) || text.starts_with('=') {
        "a spreadsheet formula left this: mend it, or write its value"
    } else if is_date(text) {
        "this looks like a date, which a spreadsheet makes of `1/60` or `1.5`: format the cell as \
         text and type it again, or write `=1/60`"
    } else if text.contains("..") {
        "a range does not work here: write one number"
    } else {
        "write a finite number without a unit, such as 12, -0.5 or 1.2e6"
    }
}
