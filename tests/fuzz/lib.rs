//! What the targets for films share.

use std::io::{Cursor, sink};

use flipbook_formats::animation::{Encoding, Frame, Reader, Writer};

/// Reads a film to its end or its first error. What is read must also be fit to write.
pub fn read_film(bytes: Vec<u8>) {
    let read = || {
        let mut film = Reader::from_stream(Cursor::new(bytes.clone()), "film")?;
        let mut writer = Writer::new(sink(), film.header(), Encoding::Text).unwrap();
        let mut frame = Frame::default();
        while frame.index < 300 && film.read(&mut frame)? {
            writer.write(&frame).unwrap();
        }
        Ok::<_, flipbook_formats::Diagnostic>(film.warnings().to_string())
    };
    let _message = read().unwrap_or_else(|error| error.to_string());
}
