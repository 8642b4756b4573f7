//! From a file to its text, within the limits.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::workbook::{self, CellNames};
use crate::{Diagnostic, Report, decoding, limits};

const BE_BRIEF: &str =
    "describe many bodies in one row with `count`, and large pictures as PNG files";

/// The bytes of a file, up to the first that is past the limit.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::SCENE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The text of a scene or a table of runs.
pub(super) struct Source {
    pub text: String,
    /// The names of the cells, if it was a workbook.
    pub cell_names: Option<CellNames>,
    /// What the user should hear about its encoding.
    pub notes: Report,
}

impl Source {
    pub fn of_text(text: String) -> Self {
        Self { text, cell_names: None, notes: Report::default() }
    }

    pub fn of_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        if workbook::is_workbook(bytes) && bytes.len() as u64 <= limits::SCENE {
            let (text, names) = workbook::to_csv(bytes)?;
            check_size(text.as_bytes())?;
            return Ok(Self { cell_names: Some(names), ..Self::of_text(text) });
        }
        check_size(bytes)?;
        let (decoded, note) = decoding::decode(bytes, bytes, true);
        let text = io::read_to_string(decoded).map_err(crate::sheet::unreadable)?;
        if text.contains('\0') {
            let remedy = "save it as CSV in UTF-8, or as an `.xlsx` or `.ods` workbook";
            return Err(Diagnostic::error("this is not a text file", remedy));
        }
        Ok(Self { notes: note.map(Report::from).unwrap_or_default(), ..Self::of_text(text) })
    }
}

fn check_size(bytes: &[u8]) -> Result<(), Diagnostic> {
    if bytes.len() as u64 > limits::SCENE {
        return Err(Diagnostic::error(
            format!("the file is larger than {} MiB", limits::SCENE >> 20),
            BE_BRIEF,
        ));
    }
    let (mut start, mut ends) = (0, [0; 2]);
    for end in memchr::memchr2_iter(b'\n', b'\r', bytes).chain([bytes.len()]) {
        let line = 1 + ends[0].max(ends[1]);
        if end - start > limits::SCENE_LINE {
            let cause = format!("line {line} is longer than {} MiB", limits::SCENE_LINE >> 20);
            return Err(Diagnostic::error(cause, "check that this is the right file"));
        }
        if line > limits::SCENE_LINES + usize::from(end == start) {
            return Err(Diagnostic::error(
                format!("the file has more than {} lines", limits::SCENE_LINES),
                BE_BRIEF,
            ));
        }
        ends[usize::from(bytes.get(end) == Some(&b'\r'))] += 1;
        start = end + 1;
    }
    Ok(())
}
