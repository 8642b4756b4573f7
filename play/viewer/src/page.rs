//! The film as a web page holds it: a `.flip` in memory, up to a limit.

use flipbook_formats::animation::{Encoding, Frame, Header, Reader, Writer};
use flipbook_formats::{Diagnostic, limits};

/// The frames of a film up to `last` as a `.flip` with this header, and their number. Nothing else of the
/// film's file is carried over.
pub fn pack(film: &mut Reader, header: &Header, last: u64) -> Result<(Vec<u8>, u64), Diagnostic> {
    let (mut bytes, mut frame, mut count) = (Vec::new(), Frame::default(), 0);
    let name = film.name().to_owned();
    let failure = |error| {
        Diagnostic::error(format!("cannot copy the film: {error}"), "generate it again")
            .in_file(&name)
    };
    let mut writer = Writer::new(&mut bytes, header, Encoding::Flip).map_err(failure)?;
    let mut fitting = 0;
    while count <= last && writer.flip_size() <= limits::PAGE_FILM && film.read(&mut frame)? {
        fitting = writer.stored();
        writer.write(&frame).map_err(failure)?;
        count += 1;
    }
    writer.finish().map_err(failure)?;
    if bytes.len() as u64 > limits::PAGE_FILM {
        let remedy = match fitting.checked_sub(1) {
            Some(last) => format!("export `--frames 0..{last}`, or a video"),
            None => "export a video".to_owned(),
        };
        return Err(too_large(remedy).in_file(name));
    }
    Ok((bytes, count))
}

/// The error for a film that is past the limit.
pub fn too_large(remedy: impl Into<String>) -> Diagnostic {
    let megabytes = limits::PAGE_FILM / 1_000_000;
    Diagnostic::error(
        format!("the film takes more than {megabytes} MB, which is too much for a page"),
        remedy,
    )
}
