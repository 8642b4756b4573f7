//! The place of a file's bytes, which may be read several times.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Seek};
use std::path::PathBuf;

use image::{ImageFormat, ImageReader};

pub(crate) enum Location<'a> {
    Disk(PathBuf),
    Memory(&'a [u8]),
}

pub(crate) trait Input: BufRead + Seek {}

impl<T: BufRead + Seek> Input for T {}

impl<'a> Location<'a> {
    pub fn open(&self) -> io::Result<Box<dyn Input + 'a>> {
        Ok(match *self {
            Self::Disk(ref path) => Box::new(BufReader::new(File::open(path)?)),
            Self::Memory(bytes) => Box::new(Cursor::new(bytes)),
        })
    }

    /// A reader for the format that the content shows, or else the name.
    pub(super) fn image_reader(&self) -> io::Result<ImageReader<Box<dyn Input + 'a>>> {
        let mut reader = ImageReader::new(self.open()?);
        if let Self::Disk(path) = self
            && let Ok(format) = ImageFormat::from_path(path)
        {
            reader.set_format(format);
        }
        reader.with_guessed_format()
    }
}
