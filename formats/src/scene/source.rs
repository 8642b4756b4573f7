//! From a file to its text, within the limits.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::{Diagnostic, limits};

const BE_BRIEF: &str =
    "describe many bodies in one row with `count`, and large pictures as PNG files";

/// The bytes of a file, up to the first that is past the limit.
pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::SCENE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn text(bytes: &[u8]) -> Result<String, Diagnostic> {
    check_size(bytes)?;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    let text = detector.guess(None, Utf8Detection::Allow).decode(bytes).0;
    if text.contains('\0') {
        let remedy = "it must be a CSV file: in a spreadsheet, choose Save As and then CSV";
        return Err(Diagnostic::error("this is not a text file", remedy));
    }
    Ok(text.into_owned())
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
