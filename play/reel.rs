//! Any frames of a film on demand, with memory that does not grow with its length.
//!
//! Only a `.flip` file can be read in any order. Text and pipes are copied into a temporary one in
//! the background, and read as it grows.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use flipbook_cli::{is_standard_stream, warn};
use flipbook_formats::animation::{Encoding, Frame, Header, Reader, Writer};

use crate::film::{self, Frames};
use crate::growth::{self, Follower};

/// How much there is of the film.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    pub frames: u64,
    /// Whether more frames are on their way.
    pub is_growing: bool,
    /// How many it will have in the end, as far as is known.
    pub expected: u64,
}

pub struct Reel {
    film: Reader,
    /// Another reader of the same film, for whoever asks first.
    pub twin: Option<Reader>,
    /// How many frames its maker has announced.
    pub announced: Option<u64>,
    /// The `.flip`, if it is followed as it grows.
    followed: Option<File>,
    copier: Option<Copier>,
    held: BTreeMap<u64, Arc<Frame>>,
    /// Frames whose memory can be used again once nobody looks at them.
    spare: Vec<Arc<Frame>>,
    /// The last frame of the latest request.
    latest: u64,
}

struct Copier {
    thread: JoinHandle<Result<()>>,
    /// Taking it away stops the thread.
    writer: Arc<Mutex<Option<Writer<File>>>>,
    flushed: Instant,
}

impl Drop for Reel {
    fn drop(&mut self) {
        if let Some(copier) = &self.copier {
            copier.writer.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
    }
}

impl Reel {
    /// The film as it is now.
    pub fn open(path: &Path) -> Result<Self> {
        let mut film = film::open(path)?;
        if film.frame_count()?.is_none() {
            return Self::copy_of(film);
        }
        warn(&film.warnings());
        Ok(Self::of(film))
    }

    /// The film with all that is yet to be added to it.
    pub fn follow(path: &Path) -> Result<Self> {
        let file = (!is_standard_stream(path)).then(|| growth::open(path).ok()).flatten();
        let Some(file) = file.filter(|file| file.metadata().is_ok_and(|about| about.is_file()))
        else {
            return Self::open(path);
        };
        let name = if growth::is_part(path) { path.with_extension("") } else { path.to_owned() };
        let name = name.display().to_string();
        let reader = || -> Result<Reader> { Ok(Reader::from_file(growth::open(path)?, &name)?) };
        let Some(mut film) = reader().ok().filter(|film| film.encoding() == Encoding::Flip) else {
            return Self::copy_of(Reader::from_stream(
                Follower { file, path: path.to_owned() },
                &name,
            )?);
        };
        let is_growing = growth::is_being_written(&file);
        film.frame_count()?;
        if !is_growing {
            warn(&film.warnings());
        }
        let mut reel = Self::of(film);
        (reel.twin, reel.followed) = (reader().ok(), Some(file));
        Ok(reel)
    }

    /// A room with no frames, for a window that has no film yet.
    pub fn blank(header: &Header, name: &str) -> Result<Self> {
        let (mut file, [film]) = scratch()?;
        Writer::new(&mut file, header, Encoding::Flip)?.finish()?;
        Ok(Self::of(Reader::from_file(film, name)?))
    }

    fn of(film: Reader) -> Self {
        let (held, spare) = Default::default();
        Self {
            film,
            twin: None,
            announced: None,
            followed: None,
            copier: None,
            held,
            spare,
            latest: 0,
        }
    }

    fn copy_of(mut film: Reader) -> Result<Self> {
        let (file, [copy, twin]) = scratch()?;
        let writer = Arc::new(Mutex::new(Some(Writer::new(file, film.header(), Encoding::Flip)?)));
        let mut reel = Self::of(Reader::from_file(copy, film.name())?);
        reel.twin = Some(Reader::from_file(twin, film.name())?);
        let shared = writer.clone();
        let thread = thread::spawn(move || {
            let writer = || shared.lock().unwrap_or_else(PoisonError::into_inner);
            let copied = Frames::ALL.visit(&mut film, |_, frame| {
                Ok(writer().as_mut().context("nobody wants the film")?.write(frame)?)
            });
            writer().take().map_or(Ok(()), Writer::finish)?;
            copied
        });
        reel.copier = Some(Copier { thread, writer, flushed: Instant::now() });
        Ok(reel)
    }

    pub fn name(&self) -> &str {
        self.film.name()
    }

    pub fn header(&self) -> &Header {
        self.film.header()
    }

    pub fn length(&mut self) -> Result<Length> {
        /// How long the frames of a slow source are held back at most.
        const BEAT: Duration = Duration::from_millis(200);
        if let Some(copier) = self.copier.take_if(|copier| copier.thread.is_finished()) {
            copier.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        if let Some(copier) = self.copier.as_mut().filter(|copier| copier.flushed.elapsed() > BEAT)
        {
            let mut writer = copier.writer.lock().unwrap_or_else(PoisonError::into_inner);
            writer.as_mut().map_or(Ok(()), Writer::flush)?;
            copier.flushed = Instant::now();
        }
        let frames = self.film.frame_count()?.unwrap_or(0);
        let is_growing = self.copier.is_some()
            || (self.film.is_cut_short()
                && self.followed.as_ref().is_some_and(growth::is_being_written));
        let expected = self.announced.filter(|_| is_growing).unwrap_or(0).max(frames);
        Ok(Length { frames, is_growing, expected })
    }

    /// Waits until frame `index` has come or never will, and gives the number of frames by then.
    pub fn wait_for(&mut self, index: u64) -> Result<u64> {
        loop {
            match self.length()? {
                Length { frames, is_growing, .. } if frames > index || !is_growing => {
                    return Ok(frames);
                }
                _ => thread::sleep(Duration::from_millis(2)),
            }
        }
    }

    /// The frames with these numbers, which are in rising order. It lets go of most others.
    pub fn frames(&mut self, wanted: &[u64]) -> Result<Vec<Arc<Frame>>> {
        /// Bodies, summed over the frames that are kept for going backwards.
        const LOOK_BACK: usize = 2_000_000;
        let (Some(&first), Some(&last)) = (wanted.first(), wanted.last()) else {
            return Ok(Vec::new());
        };
        // A chunk only decodes forwards, so going back it pays to keep the frames on the way.
        let bodies = self
            .held
            .values()
            .next()
            .map_or(1, |frame| (frame.bodies.len() + frame.bonds.len() / 2).max(1));
        let is_reversing = (1..=32).contains(&self.latest.saturating_sub(last));
        let reach = if is_reversing { (LOOK_BACK / bodies).min(64) as u64 } else { 0 };
        if std::mem::replace(&mut self.latest, last) != last {
            let is_near = |index: u64| {
                [first, last]
                    .iter()
                    .any(|&end| (end.saturating_sub(reach)..=end + 1).contains(&index))
            };
            let (kept, done) = std::mem::take(&mut self.held)
                .into_iter()
                .partition(|(index, _)| is_near(*index) || wanted.binary_search(index).is_ok());
            self.held = kept;
            self.spare.extend(BTreeMap::into_values(done));
            self.spare.truncate(2);
        }
        for &index in
            wanted.iter().filter(|index| !self.held.contains_key(index)).collect::<Vec<_>>()
        {
            let before = if index == first || index == last { reach } else { 0 };
            (index.saturating_sub(before)..=index).try_for_each(|index| self.hold(index))?;
        }
        Ok(wanted.iter().map(|index| self.held[index].clone()).collect())
    }

    pub fn frame(&mut self, index: u64) -> Result<Arc<Frame>> {
        Ok(self.frames(&[index])?.remove(0))
    }

    /// Decodes a frame, which may be ahead of its request.
    pub fn hold(&mut self, index: u64) -> Result<()> {
        if self.held.contains_key(&index) {
            return Ok(());
        }
        let unused = self.spare.iter().position(|frame| Arc::strong_count(frame) == 1);
        let mut frame =
            unused.map(|place| Arc::unwrap_or_clone(self.spare.remove(place))).unwrap_or_default();
        self.film.seek(index)?;
        if !self.film.read(&mut frame)? {
            return Err(film::no_such_frame(self.name(), index, frame.index).into());
        }
        self.held.insert(index, Arc::new(frame));
        Ok(())
    }
}

/// A file with no name, which not even a kill leaves behind: once to write, and so many times to read.
fn scratch<const READERS: usize>() -> Result<(File, [File; READERS])> {
    let file = tempfile::NamedTempFile::new().context("cannot make a temporary copy")?;
    let readers = (0..READERS).map(|_| file.reopen()).collect::<Result<Vec<_>, _>>()?;
    Ok((file.into_file(), readers.try_into().ok().context("cannot open a temporary copy")?))
}
