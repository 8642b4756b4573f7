//! Splits a stream into rows with `csv_core`, and notes where each cell stands.

use std::io::{BufRead, BufReader, Chain, Read};

use csv_core::ReadFieldResult;

use super::{Row, unreadable};
use crate::{Diagnostic, limits};

pub(super) struct Records<R> {
    /// The input with a line end added, so that only an open quote can run into the end of the
    /// input.
    input: BufReader<Chain<R, &'static [u8]>>,
    parser: csv_core::Reader,
    separator: u8,
    /// The number of the line that is being read.
    line: usize,
    last_byte: u8,
    /// The present row as the file has it.
    source: Vec<u8>,
    /// The present cell without its quotes.
    unquoted: Vec<u8>,
}

impl<R: Read> Records<R> {
    pub fn new(input: R, separator: u8) -> Self {
        Self {
            input: BufReader::new(input.chain(&b"\n"[..])),
            parser: csv_core::ReaderBuilder::new().delimiter(separator).build(),
            separator,
            line: 1,
            last_byte: 0,
            source: Vec::new(),
            unquoted: vec![0; 256],
        }
    }

    /// The next row, which may be empty.
    pub fn next(&mut self) -> Result<Option<Row>, Diagnostic> {
        if self.skip(is_line_end)?.is_none() {
            return Ok(None);
        }
        self.source.clear();
        self.parser.reset();
        let (mut row, separator) = (Row { line: self.line, ..Row::default() }, self.separator);
        // Spaces before an opening quote would make it part of the text.
        let is_padding = |byte| byte == b' ' || (byte == b'\t' && separator != b'\t');
        loop {
            if self.skip(is_padding)?.is_none_or(is_line_end) {
                row.width += usize::from(row.width > 0 && separator != b' ');
                break;
            }
            let start = self.source.len();
            let is_comment = self.source.trim_ascii_start().starts_with(b"# ");
            let (length, ends_row) = match self.cell(is_comment)? {
                Some(cell) => cell,
                None if is_comment => return Ok(Some(Row::default())),
                None => return Err(self.open_quote(row.line, start)),
            };
            let text = String::from_utf8_lossy(&self.unquoted[..length]);
            let span = start..self.source.len() - 1;
            match text.contains('\r') {
                true => row.push(&text.replace("\r\n", "\n").replace('\r', "\n"), span),
                false => row.push(&text, span),
            }
            // A line of a classic film has two cells for each body.
            if row.width as u64 > 2 * limits::BODIES {
                return Err(self.past_limit(format!("has more than {} cells", 2 * limits::BODIES)));
            }
            if ends_row {
                self.source.pop();
                break;
            }
        }
        while row.cells.pop_if(|(text, _)| text.start == text.end).is_some() {}
        row.source = String::from_utf8_lossy(&self.source).into_owned();
        Ok(Some(row))
    }

    /// Reads a cell, and gives its unquoted length and whether it ends the row. `None` if its quote
    /// stays open, which in a comment it does at the end of the line.
    fn cell(&mut self, is_comment: bool) -> Result<Option<(usize, bool)>, Diagnostic> {
        let (start, mut length) = (self.source.len(), 0);
        loop {
            let mut bytes = self.input.fill_buf().map_err(unreadable)?;
            if bytes.is_empty() {
                return Ok(None);
            }
            if is_comment && let Some(end) = memchr::memchr2(b'\n', b'\r', bytes) {
                bytes = &bytes[..=end];
            }
            let (result, read, written) =
                self.parser.read_field(bytes, &mut self.unquoted[length..]);
            self.take(read)?;
            length += written;
            match result {
                ReadFieldResult::Field { record_end } => {
                    // A stray quote may reach to the one that opens a cell on a later line.
                    let cell = self.source[start..self.source.len() - 1].trim_ascii_end();
                    let has_text_after_quote = || {
                        cell.split(|&byte| byte == b'"')
                            .step_by(2)
                            .any(|outside| !outside.is_empty())
                    };
                    let is_stray =
                        cell.iter().any(|&byte| is_line_end(byte)) && has_text_after_quote();
                    return Ok((!is_stray).then_some((length, record_end)));
                }
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * length.max(1), 0),
                _ if is_comment && is_line_end(self.last_byte) => return Ok(None),
                _ => {}
            }
        }
    }

    /// Takes the bytes that `passes`, and gives the one after them.
    fn skip(&mut self, passes: impl Fn(u8) -> bool) -> Result<Option<u8>, Diagnostic> {
        loop {
            let bytes = self.input.fill_buf().map_err(unreadable)?;
            match bytes.iter().take_while(|&&byte| passes(byte)).count() {
                0 => return Ok(bytes.first().copied()),
                count => self.take(count)?,
            }
        }
    }

    /// Moves `count` bytes from the input to the present row.
    fn take(&mut self, count: usize) -> Result<(), Diagnostic> {
        let bytes = &self.input.buffer()[..count];
        for &byte in bytes {
            self.line += usize::from(byte == b'\r' || (byte == b'\n' && self.last_byte != b'\r'));
            self.last_byte = byte;
        }
        self.source.extend_from_slice(bytes);
        self.input.consume(count);
        match self.source.len() > limits::LINE {
            true => Err(self.past_limit(format!("is longer than {} MiB", limits::LINE >> 20))),
            false => Ok(()),
        }
    }

    fn past_limit(&self, fault: String) -> Diagnostic {
        unreadable(format_args!("line {} {fault}", self.line))
    }

    /// The error for the quote at byte `start` of the row that begins on `line`.
    fn open_quote(&self, line: usize, start: usize) -> Diagnostic {
        let length = self.source[start..].iter().take_while(|&&byte| !is_line_end(byte)).count();
        let text = String::from_utf8_lossy(&self.source[..start + length]);
        Diagnostic::error("a quote is never closed", "close it, or take it out").at(
            line,
            &text,
            start..text.len(),
        )
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}
