//! A film that is read from start to end, as a source of frames for the camera.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flipbook_formats::animation::{Frame, Header};
use flipbook_render::{FrameSource, Length};

use crate::film::FilmSource;

/// It holds the first frame and the present one, which are all that a camera needs that has seen those
/// between. For any other, it opens the film's file a second time.
pub struct PassingFilm {
    header: Header,
    first: Option<Frame>,
    present: Frame,
    path: Option<PathBuf>,
    reopened: Option<FilmSource>,
}

impl PassingFilm {
    pub fn new(header: &Header, path: Option<&Path>) -> Self {
        let (header, path) = (header.clone(), path.map(Path::to_owned));
        Self { header, first: None, present: Frame::default(), path, reopened: None }
    }

    /// Makes this frame the present one.
    pub fn pass(&mut self, frame: &Frame) {
        self.present.clone_from(frame);
        if frame.index == 0 {
            self.first = Some(frame.clone());
        }
    }
}

impl FrameSource for PassingFilm {
    type Error = anyhow::Error;

    fn header(&self) -> &Header {
        &self.header
    }

    fn length(&mut self) -> Result<Length> {
        let frames = self.present.index + 1;
        Ok(Length { frames, is_growing: true, expected: frames })
    }

    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<()> {
        if let Some(held) = self.first.iter().chain([&self.present]).find(|own| own.index == index)
        {
            frame.clone_from(held);
            return Ok(());
        }
        let film = match &mut self.reopened {
            Some(film) => film,
            none => {
                none.insert(FilmSource::open(self.path.as_ref().context("a pipe cannot go back")?)?)
            }
        };
        film.wait_for(index)?;
        film.read(index, frame)
    }
}
