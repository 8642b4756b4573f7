//! Writes a film in any encoding.

use std::io::{self, Write};

use super::{Encoding, Frame, Header, classic, flip, text};

/// A film being written. Memory does not grow with its length, and what has reached the output is
/// always playable.
pub struct Writer<W: Write> {
    frames: Frames<W>,
    next: u64,
}

enum Frames<W: Write> {
    Flip(Box<flip::Writer<W>>),
    Text(Box<text::Writer<W>>),
    Classic(Box<classic::Writer<W>>),
}

impl<W: Write> Writer<W> {
    /// Starts a film. `output` needs no buffer.
    pub fn new(output: W, header: &Header, encoding: Encoding) -> io::Result<Self> {
        let frames = match encoding {
            Encoding::Flip => Frames::Flip(flip::Writer::new(output, header)?.into()),
            Encoding::Text => Frames::Text(text::Writer::new(output, header)?.into()),
            Encoding::Classic => Frames::Classic(classic::Writer::new(output, header)?.into()),
        };
        Ok(Self { frames, next: 0 })
    }

    /// Adds a frame. Frames come in order, from 0.
    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        if frame.index != self.next || !frame.is_even() {
            let cause = format!("frame {} is out of order, or its columns are uneven", frame.index);
            return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
        }
        self.next += 1;
        match &mut self.frames {
            Frames::Flip(frames) => frames.write(frame),
            Frames::Text(frames) => frames.write(frame),
            Frames::Classic(frames) => frames.write(frame),
        }
    }

    /// How many frames have reached the output. A `.flip` holds back its open chunk.
    pub fn stored(&self) -> u64 {
        match &self.frames {
            Frames::Flip(frames) => frames.stored(),
            _ => self.next,
        }
    }

    /// How many bytes of a `.flip` have reached the output. 0 for text.
    pub fn flip_size(&self) -> u64 {
        match &self.frames {
            Frames::Flip(frames) => frames.size(),
            _ => 0,
        }
    }

    /// Lets all frames so far reach the output. A `.flip` is larger for it.
    pub fn flush(&mut self) -> io::Result<()> {
        match &mut self.frames {
            Frames::Flip(frames) => frames.close_chunk(),
            _ => Ok(()),
        }
    }

    /// Closes the film. Without this it reads as cut short.
    pub fn finish(self) -> io::Result<()> {
        self.finish_with_state(|_| {})
    }

    /// Closes the film with what its maker needs to go on from there. Only a `.flip` asks for that,
    /// once it has freed its own memory.
    pub fn finish_with_state(self, state: impl FnOnce(&mut StateSink)) -> io::Result<()> {
        match self.frames {
            Frames::Flip(frames) => frames.finish(state),
            Frames::Text(frames) => frames.finish(),
            Frames::Classic(_) => Ok(()),
        }
    }
}

/// Takes the state that a film is [closed with](Writer::finish_with_state). No write to it fails.
pub type StateSink<'a> = io::BufWriter<&'a mut dyn Write>;
