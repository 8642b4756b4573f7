//! The grammar of the text encoding: `[title]` lines, each over a table with a header row.

use std::io::{self, Read, Write};

use csv::{StringRecord, StringRecordIter};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::animation::damaged;
use crate::{Diagnostic, limits};

pub(super) struct TableWriter<W: Write> {
    output: W,
    /// Rows that have not reached `output` yet.
    pending: csv::Writer<Vec<u8>>,
    rows: usize,
}

fn csv_writer(has_headers: bool, bytes: Vec<u8>) -> csv::Writer<Vec<u8>> {
    csv::WriterBuilder::new()
        .flexible(true)
        .has_headers(has_headers)
        .buffer_capacity(1024)
        .from_writer(bytes)
}

impl<W: Write> TableWriter<W> {
    pub fn new(output: W) -> Self {
        Self { output, pending: csv_writer(false, Vec::new()), rows: 0 }
    }

    pub fn title(&mut self, title: &str) -> io::Result<()> {
        self.row(format!("[{title}]"))
    }

    pub fn row(&mut self, row: impl Serialize) -> io::Result<()> {
        self.pending.serialize(row)?;
        self.rows += 1;
        if self.rows.is_multiple_of(4096) { self.flush() } else { Ok(()) }
    }

    /// A section with the fields of `rows` as its header. Without rows, nothing.
    pub fn table(
        &mut self,
        title: &str,
        rows: impl IntoIterator<Item: Serialize>,
    ) -> io::Result<()> {
        let mut rows = rows.into_iter().peekable();
        if rows.peek().is_some() {
            self.title(title)?;
            // A `csv::Writer` writes a header once, before its first row.
            self.pending = csv_writer(true, self.take_pending()?);
        }
        rows.try_for_each(|row| self.row(row))
    }

    /// A section that is there even without rows, to say that there are none.
    pub fn section(
        &mut self,
        title: &str,
        rows: impl ExactSizeIterator<Item: Serialize>,
    ) -> io::Result<()> {
        if rows.len() == 0 { self.title(title) } else { self.table(title, rows) }
    }

    pub fn flush(&mut self) -> io::Result<()> {
        let bytes = self.take_pending()?;
        self.output.write_all(&bytes)?;
        self.output.flush()
    }

    fn take_pending(&mut self) -> io::Result<Vec<u8>> {
        let pending = std::mem::replace(&mut self.pending, csv_writer(false, Vec::new()));
        pending.into_inner().map_err(csv::IntoInnerError::into_error)
    }
}

pub(super) struct TableReader<R> {
    /// Its limit is renewed for each line.
    input: csv::Reader<io::Take<R>>,
    record: StringRecord,
    /// Whether `record` is a line that has been looked at and not yet taken.
    is_pending: bool,
}

impl<R: Read> TableReader<R> {
    pub fn new(input: R) -> Self {
        let input =
            csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(input.take(0));
        Self { input, record: StringRecord::new(), is_pending: false }
    }

    /// An error at the line that was read last.
    pub fn fault(&self, cause: impl std::fmt::Display) -> Diagnostic {
        let line = self.record.position().map_or(0, |position| position.line() as usize);
        let text = self.record.iter().collect::<Vec<_>>().join(",");
        damaged(cause).at(line, &text, 0..text.len())
    }

    /// Whether there is a next line.
    fn peek(&mut self) -> Result<bool, Diagnostic> {
        if !self.is_pending {
            self.input.get_mut().set_limit(limits::LINE as u64);
            let outcome = self.input.read_record(&mut self.record);
            if self.input.get_ref().limit() == 0 {
                return Err(damaged(format_args!(
                    "a line is longer than {} MiB",
                    limits::LINE >> 20
                )));
            }
            self.is_pending = outcome.map_err(damaged)?;
        }
        Ok(self.is_pending)
    }

    /// Whether nothing follows the line that was read last.
    pub fn is_at_last_line(&mut self) -> bool {
        self.input.get_ref().limit() > 0
            && matches!(self.input.read_byte_record(&mut csv::ByteRecord::new()), Ok(false))
    }

    pub fn peek_title(&mut self) -> Result<Option<&str>, Diagnostic> {
        let cell = if self.peek()? { self.record.get(0) } else { None };
        Ok(cell.and_then(|cell| cell.strip_prefix('[')?.strip_suffix(']')))
    }

    pub fn title(&mut self) -> Result<String, Diagnostic> {
        let title = self.peek_title()?.map(str::to_owned);
        self.is_pending = false;
        title.ok_or_else(|| self.fault("a section should start here"))
    }

    pub fn expect(&mut self, title: &str) -> Result<(), Diagnostic> {
        match self.title()? {
            found if found == title => Ok(()),
            _ => Err(self.fault(format_args!("`[{title}]` should come here"))),
        }
    }

    /// The cells of the next row of this section.
    pub fn cells(&mut self) -> Result<Option<StringRecordIter<'_>>, Diagnostic> {
        let in_section =
            self.peek()? && !self.record.get(0).is_some_and(|cell| cell.starts_with('['));
        self.is_pending &= !in_section;
        Ok(in_section.then(|| self.record.iter()))
    }

    pub fn skip_section(&mut self) -> Result<(), Diagnostic> {
        while self.cells()?.is_some() {}
        Ok(())
    }

    /// A row that has no header over it.
    pub fn bare_row<T: DeserializeOwned>(&mut self) -> Result<T, Diagnostic> {
        self.cells()?;
        self.deserialize(None)
    }

    /// The rest of this section, as a table whose columns are known by name.
    pub fn rows<T: DeserializeOwned, U>(
        &mut self,
        mut convert: impl FnMut(T) -> Result<U, &'static str>,
    ) -> Result<Vec<U>, Diagnostic> {
        let header: StringRecord = self.cells()?.into_iter().flatten().collect();
        let mut rows = Vec::new();
        while self.cells()?.is_some() {
            if rows.len() as u64 == limits::BODIES {
                return Err(
                    self.fault(format_args!("a table has more than {} rows", limits::BODIES))
                );
            }
            let row = self.deserialize(Some(&header))?;
            rows.push(convert(row).map_err(|cause| self.fault(cause))?);
        }
        Ok(rows)
    }

    pub fn only_row<T: DeserializeOwned>(&mut self) -> Result<T, Diagnostic> {
        let rows: Result<[T; 1], _> = self.rows(Ok)?.try_into();
        rows.map(|[row]| row).map_err(|_| self.fault("the table before this line needs one row"))
    }

    fn deserialize<T: DeserializeOwned>(
        &self,
        header: Option<&StringRecord>,
    ) -> Result<T, Diagnostic> {
        self.record.deserialize(header).map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => self.fault(err),
            _ => self.fault(error),
        })
    }
}
