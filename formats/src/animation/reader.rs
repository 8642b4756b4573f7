//! Reads a film of any encoding, known by its content.

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

use super::{Encoding, Frame, Header, classic, flip, text};
use crate::sheet::unreadable;
use crate::{Diagnostic, Report, decoding};

pub(super) type Stream = Box<dyn Read + Send>;

/// Bytes that can be read in any order.
pub(super) trait Seekable: Read + Seek + Send {}

impl<T: Read + Seek + Send> Seekable for T {}

/// A film being read. Memory does not grow with its length.
pub struct Reader {
    name: String,
    header: Header,
    frames: Frames,
    warnings: Report,
    /// The index of the frame that comes next.
    next: u64,
}

enum Frames {
    Flip(Box<flip::Reader>),
    Text(Box<text::Reader>),
    Classic(Box<classic::Reader>),
}

impl Reader {
    /// Opens a file. A `.flip` opened this way can be read in any order, and may still be growing.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let opened = File::open(path).map_err(|error| {
            let remedy = "name a film, or make one with `datagen`";
            Diagnostic::error(format!("cannot open the film: {error}"), remedy)
        });
        opened.and_then(|file| Self::from_file(file, &name)).map_err(|error| error.in_file(&name))
    }

    /// Reads a film from a file that is open already. `name` is for messages.
    pub fn from_file(file: File, name: &str) -> Result<Self, Diagnostic> {
        match file.metadata().is_ok_and(|about| about.is_file()) {
            true => Self::from_seekable(file, name),
            false => Self::from_stream(file, name),
        }
    }

    /// Reads a film from bytes that may still be growing. A `.flip` can then be read in any order.
    pub fn from_seekable(
        input: impl Read + Seek + Send + 'static,
        name: &str,
    ) -> Result<Self, Diagnostic> {
        Self::recognise_seekable(Box::new(input), name).map_err(|error| error.in_file(name))
    }

    fn recognise_seekable(mut input: Box<dyn Seekable>, name: &str) -> Result<Self, Diagnostic> {
        let start = first_bytes(&mut input, flip::MAGIC.len())?;
        if start == flip::MAGIC {
            let (header, frames) = flip::Reader::new(flip::Input::File(input))?;
            return Ok(Self::new(name, header, Frames::Flip(frames.into()), Report::default()));
        }
        Self::from_stream(Cursor::new(start).chain(input), name)
    }

    /// Reads from a pipe or any other stream, forwards only. `name` is for messages.
    pub fn from_stream(input: impl Read + Send + 'static, name: &str) -> Result<Self, Diagnostic> {
        Self::recognise(Box::new(input), name).map_err(|error| error.in_file(name))
    }

    fn recognise(mut input: Stream, name: &str) -> Result<Self, Diagnostic> {
        let mut warnings = Report::default();
        let start = first_bytes(&mut input, flip::MAGIC.len())?;
        if start == flip::MAGIC {
            let (header, frames) = flip::Reader::new(flip::Input::Stream(input))?;
            return Ok(Self::new(name, header, Frames::Flip(frames.into()), warnings));
        }
        // The names stand in the header, which one read brings. More could wait for a growing film.
        let mut input = BufReader::with_capacity(1 << 20, input);
        let sample = [&start, input.fill_buf().map_err(unreadable)?].concat();
        let (mut input, note) = decoding::decode(Cursor::new(start).chain(input), &sample, false);
        note.into_iter().for_each(|note| warnings.push(note));
        let start = first_bytes(&mut input, text::MAGIC.len() + 1)?;
        let is_text = String::from_utf8_lossy(&start).contains(text::MAGIC);
        let input: Stream = Box::new(Cursor::new(start).chain(input));
        let (header, frames) = if is_text {
            let (header, frames) = text::Reader::new(input)?;
            (header, Frames::Text(frames.into()))
        } else {
            let (header, frames) = classic::Reader::new(BufReader::new(input), &mut warnings)?;
            (header, Frames::Classic(frames.into()))
        };
        Ok(Self::new(name, header, frames, warnings))
    }

    fn new(name: &str, header: Header, frames: Frames, warnings: Report) -> Self {
        Self { name: name.to_owned(), header, frames, warnings, next: 0 }
    }

    /// The name by which messages know the film.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What holds for the whole film.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// How the film is stored.
    pub fn encoding(&self) -> Encoding {
        match self.frames {
            Frames::Flip(_) => Encoding::Flip,
            Frames::Text(_) => Encoding::Text,
            Frames::Classic(_) => Encoding::Classic,
        }
    }

    /// Puts the next frame in `frame`, whose memory it reuses. False at the end of the film, and
    /// then `frame` holds nothing of use.
    pub fn read(&mut self, frame: &mut Frame) -> Result<bool, Diagnostic> {
        frame.index = self.next;
        let found = match &mut self.frames {
            Frames::Flip(frames) => frames.read(&self.header, frame),
            Frames::Text(frames) => frames.read(&self.header, frame),
            Frames::Classic(frames) => frames.read(frame, &mut self.warnings),
        };
        let found = found.map_err(|error| error.in_file(&self.name))?;
        self.next += u64::from(found);
        Ok(found)
    }

    /// Makes frame `index` the next to be read, or the end of the film if it has no such frame.
    /// Going back needs a film whose [`frame_count`](Self::frame_count) is known.
    pub fn seek(&mut self, index: u64) -> Result<(), Diagnostic> {
        if let Frames::Flip(frames) = &mut self.frames {
            self.next = frames.jump(self.next, index).map_err(|error| error.in_file(&self.name))?;
        }
        if index < self.next {
            let remedy = "convert it to a `.flip` file first";
            return Err(
                Diagnostic::error("this film is read forwards only", remedy).in_file(&self.name)
            );
        }
        let mut passed = Frame::default();
        while self.next < index && self.read(&mut passed)? {}
        Ok(())
    }

    /// The number of whole frames now in a `.flip` file. `None` for text and streams, whose length
    /// shows only at their end.
    pub fn frame_count(&mut self) -> Result<Option<u64>, Diagnostic> {
        match &mut self.frames {
            Frames::Flip(frames) => frames.count().map_err(|error| error.in_file(&self.name)),
            _ => Ok(None),
        }
    }

    /// Whether a file is a film, if perhaps a damaged one. The classic encoding has no signature, so
    /// all of such a file must read without a warning.
    pub fn is_film(mut file: impl Read + Seek + Send + 'static) -> bool {
        let start = first_bytes(&mut file, text::MAGIC.len()).unwrap_or_default();
        if start.starts_with(&flip::MAGIC) || start == text::MAGIC.as_bytes() {
            return true;
        }
        let film = file.rewind().ok().and_then(|()| Self::from_seekable(file, "").ok());
        let (Some(mut film), mut frame) = (film, Frame::default()) else { return false };
        if film.encoding() != Encoding::Classic {
            return true;
        }
        while film.read(&mut frame).is_ok_and(|found| found) {}
        film.warnings.is_empty()
    }

    /// What a `.flip` file was [closed with](super::Writer::finish_with_state). Empty for any other.
    pub fn state(&mut self) -> Result<Vec<u8>, Diagnostic> {
        let Frames::Flip(frames) = &mut self.frames else { return Ok(Vec::new()) };
        frames.state().map_err(|error| super::damaged(error).in_file(&self.name))
    }

    /// Whether the film has been seen to break off before its proper end.
    pub fn is_cut_short(&self) -> bool {
        self.cut_at().is_some()
    }

    /// What the user should hear about the part that has been read.
    pub fn warnings(&self) -> Report {
        let mut warnings = self.warnings.clone();
        if let Some(frames) = self.cut_at() {
            warnings.push(super::cut_short(frames));
        }
        warnings.in_file(&self.name)
    }

    fn cut_at(&self) -> Option<u64> {
        match &self.frames {
            Frames::Flip(frames) => frames.cut_at(),
            Frames::Text(frames) => frames.is_cut().then_some(self.next),
            Frames::Classic(_) => None,
        }
    }
}

fn first_bytes(input: &mut impl Read, count: usize) -> Result<Vec<u8>, Diagnostic> {
    let mut bytes = Vec::new();
    input.take(count as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}
