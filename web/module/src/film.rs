//! A `.flip` in memory, which may still be growing.

use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use flipbook_formats::animation::{Encoding, Frame, Header, Reader};
use flipbook_formats::{Diagnostic, View, limits};
use flipbook_render::{FrameSource, Length};
use flipbook_viewer::{flags, page};
use wasm_bindgen::prelude::*;

/// The bytes of a film. Its clones share them.
#[derive(Clone, Default)]
pub struct Buffer(Arc<Mutex<Content>>);

#[derive(Default)]
pub struct Content {
    pub bytes: Vec<u8>,
    /// The frames that the film will have, for as long as it grows.
    pub announced: Option<u64>,
}

impl Buffer {
    /// A whole film of any encoding.
    pub fn of_film(bytes: Vec<u8>, name: &str) -> Result<Self, Diagnostic> {
        let buffer = Self::of(bytes, None);
        let mut film = buffer.reader(name)?;
        if film.encoding() == Encoding::Flip {
            return Ok(buffer);
        }
        let header = film.header().clone();
        Ok(Self::of(page::pack(&mut film, &header, u64::MAX)?.0, None))
    }

    pub fn of(bytes: Vec<u8>, announced: Option<u64>) -> Self {
        Self(Arc::new(Mutex::new(Content { bytes, announced })))
    }

    pub fn content(&self) -> MutexGuard<'_, Content> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn reader(&self, name: &str) -> Result<Reader, Diagnostic> {
        Reader::from_seekable(BufferCursor { buffer: self.clone(), position: 0 }, name)
    }
}

struct BufferCursor {
    buffer: Buffer,
    position: u64,
}

impl BufferCursor {
    fn with<T>(&mut self, work: impl FnOnce(&mut Cursor<&[u8]>) -> T) -> T {
        let content = self.buffer.content();
        let mut cursor = Cursor::new(&content.bytes[..]);
        cursor.set_position(self.position);
        let outcome = work(&mut cursor);
        self.position = cursor.position();
        outcome
    }
}

impl Read for BufferCursor {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.with(|cursor| cursor.read(bytes))
    }
}

impl Seek for BufferCursor {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.with(|cursor| cursor.seek(to))
    }
}

/// The frames of a buffer, in any order.
pub struct MemoryFilm {
    pub buffer: Buffer,
    pub reader: Reader,
}

impl MemoryFilm {
    pub fn new(buffer: Buffer, name: &str) -> Result<Self, Diagnostic> {
        Ok(Self { reader: buffer.reader(name)?, buffer })
    }

    /// Its view with the flags of the export, which are names and values in turn. A scene that has been edited
    /// so that they no longer apply has its own view.
    pub fn view(&self, flags: &[String]) -> View {
        let flags: Vec<(&str, &str)> =
            flags.as_chunks().0.iter().map(|[name, value]| (&**name, &**value)).collect();
        flags::view(self.header(), &flags).unwrap_or_else(|_| self.header().view.clone())
    }
}

impl FrameSource for MemoryFilm {
    type Error = Diagnostic;

    fn header(&self) -> &Header {
        self.reader.header()
    }

    fn length(&mut self) -> Result<Length, Diagnostic> {
        let (frames, announced) =
            (self.reader.frame_count()?.unwrap_or(0), self.buffer.content().announced);
        Ok(Length {
            frames,
            is_growing: announced.is_some(),
            expected: announced.unwrap_or(0).max(frames),
        })
    }

    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<(), Diagnostic> {
        self.reader.seek(index)?;
        match self.reader.read(frame)? {
            true => Ok(()),
            false => Err(Diagnostic::error(
                format!("the film has no frame {index}"),
                "generate it again",
            )),
        }
    }
}

/// Whether the content of a file is a film.
#[wasm_bindgen(js_name = isFilm)]
pub fn is_film(bytes: Vec<u8>) -> bool {
    Reader::is_film(Cursor::new(bytes))
}

/// The bytes of the largest file that a page opens.
#[wasm_bindgen(js_name = largestFile)]
pub fn largest_file() -> f64 {
    limits::PAGE_FILM as f64
}
