//! The mark by which an export is told from a user's own picture, video or array.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

/// What an export has as its comment, or as the name of the program that wrote it.
pub const TEXT: &str = "Flipbook/play";
/// What a BMP has in the four bytes that its header leaves to the writer, and where.
pub const BMP: (usize, &[u8; 4]) = (6, b"FLIP");
/// A `.npy` has room for no comment. Its header's dictionary closes after the padding, where NumPy's
/// closes before it.
pub const NPY_HEADER_END: &str = "  }\n";
/// Where the header of our `.npy` ends.
pub const NPY_HEADER_SIZE: usize = 128;

/// The text lies this near to a file's start, its end, or the end of an MP4's index.
const WINDOW: u64 = 1024;

pub(crate) fn is_on(path: &Path) -> io::Result<bool> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    let start = window(&mut file, WINDOW)?;
    let has =
        |place: usize, bytes: &[u8]| start.get(place..).is_some_and(|rest| rest.starts_with(bytes));
    let number = |place: usize| {
        start
            .get(place..)
            .and_then(<[u8]>::first_chunk)
            .map_or(0, |&bytes| u32::from_be_bytes(bytes))
    };
    let end = match () {
        _ if has(0, b"BM") => return Ok(has(BMP.0, BMP.1)),
        _ if has(0, b"\x93NUMPY") => {
            return Ok(has(NPY_HEADER_SIZE - NPY_HEADER_END.len(), NPY_HEADER_END.as_bytes()));
        }
        // Every byte of Middlebury's format is taken, so its own signature has to do.
        _ if has(0, b"PIEH") => return Ok(true),
        // The index is the second box, and each box starts with its size.
        _ if has(4, b"ftyp") => u64::from(number(0)) + u64::from(number(number(0) as usize)),
        _ => size,
    };
    let holds_text = |bytes: &[u8]| bytes.windows(TEXT.len()).any(|own| own == TEXT.as_bytes());
    Ok(holds_text(&start) || holds_text(&window(&mut file, end)?))
}

/// The bytes before the offset `end`.
fn window(file: &mut File, end: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(end.saturating_sub(WINDOW)))?;
    file.take(WINDOW).read_to_end(&mut bytes)?;
    Ok(bytes)
}
