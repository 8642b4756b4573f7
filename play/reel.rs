//! Any frames of a film on demand, with memory that does not grow with its length.
//!
//! Only a `.flip` file can be read in any order. Text and pipes are copied into a temporary one in
//! the background, and read as it grows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Context, Result};
use flipbook_cli::warn;
use flipbook_formats::animation::{Encoding, Frame, Header, Reader, Writer};
use tempfile::TempPath;

use crate::film::{self, Frames};

/// How much there is of the film.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Length {
    pub frames: u64,
    /// Whether more frames are on their way.
    pub is_growing: bool,
}

pub struct Reel {
    film: Reader,
    /// Of the `.flip` that is read.
    path: PathBuf,
    copier: Option<JoinHandle<Result<()>>>,
    _copy: Option<TempPath>,
    held: BTreeMap<u64, Arc<Frame>>,
    /// Frames whose memory can be used again once nobody looks at them.
    spare: Vec<Arc<Frame>>,
    /// The last frame of the latest request.
    latest: u64,
}

impl Reel {
    pub fn open(path: &Path) -> Result<Self> {
        let mut film = film::open(path)?;
        let (held, spare) = Default::default();
        if film.frame_count()?.is_some() {
            warn(&film.warnings());
            let path = path.to_owned();
            return Ok(Self { film, path, copier: None, _copy: None, held, spare, latest: 0 });
        }
        let scratch = tempfile::NamedTempFile::new().context("cannot make a temporary copy")?;
        let mut writer = Writer::new(scratch.reopen()?, film.header(), Encoding::Flip)?;
        let copy = Reader::from_file(scratch.reopen()?, film.name())?;
        let copier = Some(thread::spawn(move || {
            Frames::ALL.visit(&mut film, |_, frame| Ok(writer.write(frame)?))?;
            Ok(writer.finish()?)
        }));
        let (path, _copy) = (scratch.path().to_owned(), Some(scratch.into_temp_path()));
        Ok(Self { film: copy, path, copier, _copy, held, spare, latest: 0 })
    }

    pub fn name(&self) -> &str {
        self.film.name()
    }

    pub fn header(&self) -> &Header {
        self.film.header()
    }

    /// Another reader of the same film.
    pub fn reopen(&self) -> Result<Reader> {
        Ok(Reader::open(&self.path)?)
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

    /// Waits until frame `index` has come or never will, and gives the number of frames by then.
    pub fn wait_for(&mut self, index: u64) -> Result<u64> {
        loop {
            match self.length()? {
                Length { frames, is_growing } if frames > index || !is_growing => {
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
