//! Any frame of a film on demand, with memory that does not grow with its length.
//!
//! Only a `.flip` file can be read in any order. Text and pipes are copied into a temporary one in
//! the background, and played as it grows.

use std::thread::{self, JoinHandle};

use anyhow::Result;
use flipbook_cli::warn;
use flipbook_formats::animation::{Encoding, Frame, Reader, Writer};

use super::player::Length;
use crate::film::{self, Frames};

pub struct Reel {
    film: Reader,
    copier: Option<JoinHandle<Result<()>>>,
    frame: Frame,
}

impl Reel {
    pub fn new(mut film: Reader) -> Result<Self> {
        if film.frame_count()?.is_some() {
            warn(&film.warnings());
            return Ok(Self { film, copier: None, frame: Frame::default() });
        }
        let scratch = tempfile::NamedTempFile::new()?;
        let mut writer = Writer::new(scratch.reopen()?, film.header(), Encoding::Flip)?;
        let copy = Reader::from_file(scratch.reopen()?, film.name())?;
        let copier = thread::spawn(move || {
            Frames::ALL.visit(&mut film, |_, frame| Ok(writer.write(frame)?))?;
            Ok(writer.finish()?)
        });
        Ok(Self { film: copy, copier: Some(copier), frame: Frame::default() })
    }

    pub fn length(&mut self) -> Result<Length> {
        if let Some(copier) = self.copier.take_if(|copier| copier.is_finished()) {
            copier.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        Ok(Length {
            frames: self.film.frame_count()?.unwrap_or(0),
            is_growing: self.copier.is_some(),
        })
    }

    pub fn frame(&mut self, index: u64) -> Result<&Frame> {
        self.film.seek(index)?;
        match self.film.read(&mut self.frame)? {
            true => Ok(&self.frame),
            false => Err(film::no_such_frame(&self.film, index, self.frame.index).into()),
        }
    }
}
