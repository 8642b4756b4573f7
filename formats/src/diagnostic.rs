//! Errors and warnings that show the place, the cause and the remedy.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::workbook::CellNames;

/// One error, warning or note about a file.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    severity: Severity,
    cause: String,
    remedy: String,
    file: Option<String>,
    place: Option<Place>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Severity {
    Error,
    Warning,
    Note,
}

#[derive(Clone, Debug)]
struct Place {
    /// Its name in a workbook, such as `B7`.
    cell: Option<String>,
    line: usize,
    text: String,
    span: Range<usize>,
}

impl Diagnostic {
    /// Something that stops the work.
    pub fn error(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (cause, remedy) = (cause.into(), remedy.into());
        Self(Box::new(Details {
            severity: Severity::Error,
            cause,
            remedy,
            file: None,
            place: None,
        }))
    }

    /// Something that the user should know of, although the work goes on.
    pub fn warning(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self::error(cause, remedy).lenient()
    }

    /// Something that was decided for the user.
    pub fn note(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let mut note = Self::error(cause, remedy);
        note.0.severity = Severity::Note;
        note
    }

    /// Names the cell that it points at, if its text came from a workbook and it names no file yet.
    pub(crate) fn in_workbook(mut self, names: Option<&CellNames>) -> Self {
        if let (Some(names), Some(place), None) = (names, &mut self.0.place, &self.0.file) {
            place.cell =
                place.text.get(..place.span.start).map(|before| names.at(place.line, before));
        }
        self
    }

    /// Names the file, unless one is named already.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// What is wrong, without its place and remedy.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// Whether this is an error rather than a warning.
    pub(crate) fn is_error(&self) -> bool {
        self.0.severity == Severity::Error
    }

    /// Puts what follows from its cause before that.
    pub fn because(mut self, effect: &str) -> Self {
        self.0.cause = format!("{effect}: {}", self.0.cause);
        self
    }

    /// Gives it another cause and remedy, at the same place.
    pub(crate) fn reworded(mut self, cause: String, remedy: String) -> Self {
        (self.0.cause, self.0.remedy) = (cause, remedy);
        self
    }

    /// Turns an error into a warning.
    pub(crate) fn lenient(mut self) -> Self {
        self.0.severity = Severity::Warning;
        self
    }

    /// Turns a warning into an error with another remedy.
    pub(crate) fn or_strict(mut self, remedy: &str) -> Self {
        if std::mem::replace(&mut self.0.severity, Severity::Error) != Severity::Error {
            self.0.remedy = remedy.to_owned();
        }
        self
    }

    /// Points at the bytes `span` of `text`, which is line number `line`.
    pub(crate) fn at(mut self, line: usize, text: &str, span: Range<usize>) -> Self {
        self.0.place = Some(Place { cell: None, line, text: text.to_owned(), span });
        self
    }
}

/// Users' text cut to a length that a message can quote.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("`{}…`", &text[..end]),
        None => format!("`{text}`"),
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { severity, cause, remedy, file, place } = &*self.0;
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let cell = place.as_ref().and_then(|place| place.cell.as_ref());
        let cause = &cell.map_or_else(|| cause.clone(), |cell| format!("cell {cell}: {cause}"));
        let group = match (place, file) {
            (Some(place), _) => level.primary_title(cause).element(
                Snippet::source(&place.text)
                    .line_start(place.line)
                    .path(file.as_deref())
                    .annotation(AnnotationKind::Primary.span(place.span.clone()).label(remedy)),
            ),
            (None, Some(file)) => {
                level.primary_title(format!("{file}: {cause}")).element(Level::HELP.message(remedy))
            }
            (None, None) => level.primary_title(cause).element(Level::HELP.message(remedy)),
        };
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl std::error::Error for Diagnostic {}

/// The errors and warnings of one file, up to 20 of each.
#[derive(Clone, Debug, Default)]
pub struct Report {
    listed: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Report {
    const MOST: usize = 20;

    /// Adds an error or a warning.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= Self::MOST {
            self.listed.push(diagnostic);
        }
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// Whether anything in it stops the work.
    pub(crate) fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Names the file of every entry that names none, and puts the entries in the file's order.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.listed = self.listed.into_iter().map(|entry| entry.in_file(&file)).collect();
        self.listed.sort_by_key(|entry| entry.0.place.as_ref().map_or(usize::MAX, |at| at.line));
        self
    }

    /// See [`Diagnostic::in_workbook`].
    pub(crate) fn in_workbook(mut self, names: Option<&CellNames>) -> Self {
        self.listed = self.listed.into_iter().map(|entry| entry.in_workbook(names)).collect();
        self
    }

    /// The value, or `None` with the error noted.
    pub(crate) fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.push(error)).ok()
    }

    /// Takes over the entries of another report.
    pub(crate) fn absorb(&mut self, other: Self) {
        other.listed.into_iter().for_each(|entry| self.push(entry));
    }

    /// Whether further errors would go unlisted, so that reading on is of no use.
    pub(crate) fn is_full(&self) -> bool {
        self.errors > Self::MOST
    }
}

impl From<Diagnostic> for Report {
    fn from(diagnostic: Diagnostic) -> Self {
        let mut report = Self::default();
        report.push(diagnostic);
        report
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut entries: Vec<String> = self.listed.iter().map(Diagnostic::to_string).collect();
        if self.warnings > Self::MOST {
            entries.push(format!("note: {} more warnings", self.warnings - Self::MOST));
        }
        if self.is_full() {
            entries.push(format!("note: stopped after {} errors", Self::MOST));
        }
        f.write_str(&entries.join("\n\n"))
    }
}

impl std::error::Error for Report {}
