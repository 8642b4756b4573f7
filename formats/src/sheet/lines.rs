//! Numbered lines of a stream, whatever ends them.

use std::io::{self, BufRead};

use crate::limits;

pub(super) struct Line {
    pub number: usize,
    pub text: String,
}

pub(crate) struct Lines<R> {
    input: R,
    count: usize,
    after_carriage_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub(super) fn new(input: R) -> Self {
        Self { input, count: 0, after_carriage_return: false }
    }

    pub(super) fn next(&mut self) -> io::Result<Option<Line>> {
        if std::mem::take(&mut self.after_carriage_return)
            && self.input.fill_buf()?.first() == Some(&b'\n')
        {
            self.input.consume(1);
        }
        let mut bytes = Vec::new();
        let ended = loop {
            let buffer = self.input.fill_buf()?;
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let taken = end.unwrap_or(buffer.len());
            bytes.extend_from_slice(&buffer[..taken]);
            self.after_carriage_return = buffer.get(taken) == Some(&b'\r');
            self.input.consume(taken + usize::from(end.is_some()));
            if bytes.len() > limits::LINE {
                let (line, limit) = (self.count + 1, limits::LINE >> 20);
                return Err(io::Error::other(format!("line {line} is longer than {limit} MiB")));
            }
            if end.is_some() || taken == 0 {
                break end.is_some();
            }
        };
        // A line of a classic film has two cells for each body.
        let most = 2 * limits::BODIES as usize;
        if bytes.len() > most && memchr::memchr3_iter(b',', b';', b'\t', &bytes).nth(most).is_some()
        {
            return Err(io::Error::other(format!(
                "line {} has more than {most} cells",
                self.count + 1
            )));
        }
        if !ended && bytes.is_empty() {
            return Ok(None);
        }
        self.count += 1;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        Ok(Some(Line { number: self.count, text }))
    }
}
