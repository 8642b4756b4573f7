//! A film whose frames can be read in any order, even while it grows.
//!
//! Only a `.flip` file can be read in any order. Text and pipes are copied into a temporary one in
//! the background, and read as it grows.

use std::fs::File;
use std::io::Seek;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use flipbook_cli::{is_standard_stream, warn};
use flipbook_formats::animation::{Encoding, Frame, Header, Reader, Writer};
use flipbook_render::{FrameSource, Length};

use super::growing::{self, Follower};
use super::{Frames, no_such_frame};

pub struct FilmSource {
    film: Reader,
    /// Another reader of the same film, for whoever asks first.
    pub second_reader: Option<Reader>,
    /// How many frames its maker has announced.
    pub announced: Option<u64>,
    /// The `.flip` that the frames come from, which no reader moves about in.
    file: Option<File>,
    /// Its path, if it is followed as it grows.
    followed: Option<PathBuf>,
    copier: Option<Copier>,
}

struct Copier {
    thread: JoinHandle<Result<()>>,
    /// Taking it away stops the thread.
    writer: Arc<Mutex<Option<Writer<File>>>>,
    flushed: Instant,
}

impl Drop for FilmSource {
    fn drop(&mut self) {
        if let Some(copier) = &self.copier {
            copier.writer.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
    }
}

impl FilmSource {
    /// The film as it is now.
    pub fn open(path: &Path) -> Result<Self> {
        let mut film = super::open(path)?;
        if film.frame_count()?.is_none() {
            return Self::copy_of(film);
        }
        warn(&film.warnings());
        Ok(Self::of(film))
    }

    /// The film with all that is yet to be added to it.
    pub fn follow(path: &Path) -> Result<Self> {
        let file = (!is_standard_stream(path)).then(|| growing::open(path).ok()).flatten();
        let Some(file) = file.filter(|file| file.metadata().is_ok_and(|about| about.is_file()))
        else {
            return Self::open(path);
        };
        let name = if growing::is_part(path) { path.with_extension("") } else { path.to_owned() };
        let name = name.display().to_string();
        let reader = || -> Result<Reader> { Ok(Reader::from_file(growing::open(path)?, &name)?) };
        let Some(mut film) = reader().ok().filter(|film| film.encoding() == Encoding::Flip) else {
            return Self::copy_of(Reader::from_stream(
                Follower { file, path: path.to_owned() },
                &name,
            )?);
        };
        let is_growing = growing::is_being_written(&file, path);
        film.frame_count()?;
        if !is_growing {
            warn(&film.warnings());
        }
        let mut source = Self::of(film);
        (source.second_reader, source.file, source.followed) =
            (reader().ok(), Some(file), Some(path.to_owned()));
        Ok(source)
    }

    /// A room with no frames, for a window that has no film yet.
    pub fn blank(header: &Header, name: &str) -> Result<Self> {
        let (mut file, [film]) = scratch()?;
        Writer::new(&mut file, header, Encoding::Flip)?.finish()?;
        Ok(Self::of(Reader::from_file(film, name)?))
    }

    fn of(film: Reader) -> Self {
        Self {
            film,
            second_reader: None,
            announced: None,
            file: None,
            followed: None,
            copier: None,
        }
    }

    fn copy_of(mut film: Reader) -> Result<Self> {
        let (file, [copy, second_reader, whole]) = scratch()?;
        let writer = Arc::new(Mutex::new(Some(Writer::new(file, film.header(), Encoding::Flip)?)));
        let mut source = Self::of(Reader::from_file(copy, film.name())?);
        source.second_reader = Some(Reader::from_file(second_reader, film.name())?);
        source.file = Some(whole);
        let shared = writer.clone();
        let thread = thread::spawn(move || {
            let writer = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            let copied = Frames::ALL.visit(&mut film, |_, frame| {
                Ok(writer().as_mut().context("nobody wants the film")?.write(frame)?)
            });
            writer().take().map_or(Ok(()), Writer::finish)?;
            copied
        });
        source.copier = Some(Copier { thread, writer, flushed: Instant::now() });
        Ok(source)
    }

    /// The film as a `.flip` from its first byte, for one other reader at a time. It may have no name any more.
    pub fn bytes(&self) -> Result<File> {
        let mut file = self.file.as_ref().context("there is no film yet")?.try_clone()?;
        file.rewind()?;
        Ok(file)
    }

    pub fn name(&self) -> &str {
        self.film.name()
    }
}

impl FrameSource for FilmSource {
    type Error = anyhow::Error;

    fn header(&self) -> &Header {
        self.film.header()
    }

    fn length(&mut self) -> Result<Length> {
        /// How long the frames of a slow source are held back at most.
        const FLUSH_INTERVAL: Duration = Duration::from_millis(200);
        if let Some(copier) = self.copier.take_if(|copier| copier.thread.is_finished()) {
            copier.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        if let Some(copier) =
            self.copier.as_mut().filter(|copier| copier.flushed.elapsed() > FLUSH_INTERVAL)
        {
            let mut writer = copier.writer.lock().unwrap_or_else(PoisonError::into_inner);
            writer.as_mut().map_or(Ok(()), Writer::flush)?;
            copier.flushed = Instant::now();
        }
        let frames = self.film.frame_count()?.unwrap_or(0);
        let is_growing = self.copier.is_some()
            || (self.film.is_cut_short()
                && self
                    .file
                    .as_ref()
                    .zip(self.followed.as_ref())
                    .is_some_and(|(file, path)| growing::is_being_written(file, path)));
        let expected = self.announced.filter(|_| is_growing).unwrap_or(0).max(frames);
        Ok(Length { frames, is_growing, expected })
    }

    fn wait_for(&mut self, index: u64) -> Result<u64> {
        loop {
            match self.length()? {
                Length { frames, is_growing, .. } if frames > index || !is_growing => {
                    return Ok(frames);
                }
                _ => thread::sleep(Duration::from_millis(2)),
            }
        }
    }

    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<()> {
        self.film.seek(index)?;
        ensure!(self.film.read(frame)?, no_such_frame(self.name(), index, frame.index));
        Ok(())
    }
}

/// A file with no name, which not even a kill leaves behind: once to write, and so many times to read.
fn scratch<const READERS: usize>() -> Result<(File, [File; READERS])> {
    let file = tempfile::NamedTempFile::new().context("cannot make a temporary copy")?;
    let readers = (0..READERS).map(|_| file.reopen()).collect::<Result<Vec<_>, _>>()?;
    Ok((file.into_file(), readers.try_into().ok().context("cannot open a temporary copy")?))
}
