//! The states from which `--resume` goes on: in `OUT.ckpt`, and at the end of a finished film.
//!
//! A state is a line of text, with the version, the scene's fingerprint, the frame and whether a rule has
//! stopped the film there, and then the engine's bytes. It goes with a film that has all frames before its own. `OUT.ckpt` is a `.flip`
//! with a state and no frames.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_cli::{
    AtomicFile, Output, Overwrite, extension, is_named, link_target, part_of, say, suffixed,
};
use flipbook_engine::Simulation;
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Encoding, Header, Reader, StateSink, Writer};
use flipbook_formats::scene::Scene;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub struct Checkpoints<'a> {
    film: &'a Path,
    path: PathBuf,
    /// The least header that a `.flip` needs.
    header: Header,
    fingerprint: String,
    /// The number of the scene's last frame.
    last: u64,
    due: Instant,
}

/// Where a run starts.
pub enum Start {
    Afresh,
    /// The run goes on from the `state` of `frame`, and takes the frames before it from `film`.
    From {
        frame: u64,
        state: Vec<u8>,
        film: Box<Reader>,
        is_part: bool,
    },
    /// The film is complete, up to this frame.
    Finished(u64),
}

struct Stored {
    version: String,
    fingerprint: String,
    frame: u64,
    is_stopped: bool,
    state: Vec<u8>,
}

impl<'a> Checkpoints<'a> {
    pub fn new(scene: &Scene, film: &'a Path) -> Self {
        let (path, fingerprint) =
            (suffixed(&link_target(film), ".ckpt"), format!("{:08x}", scene.fingerprint()));
        let mut header = Header::default();
        header.stage = scene.room.stage;
        Self { film, path, header, fingerprint, last: scene.room.last_frame(), due: Instant::now() }
    }

    /// The latest point from which the film can go on to its last frame.
    pub fn find(&self) -> Result<Start, Diagnostic> {
        let (checkpoint, last) = (Stored::read(&self.path), self.last);
        let was_interrupted = checkpoint.is_some();
        if let Some(stored) = checkpoint {
            self.accept(&stored, &self.path)?;
            if let Some(start) = stored.with(&part_of(self.film), last) {
                return Ok(start);
            }
        }
        let Some(stored) = Stored::read(self.film) else { return Ok(Start::Afresh) };
        match self.accept(&stored, self.film) {
            // That is the film which the interrupted run was to replace.
            Err(_) if was_interrupted => Ok(Start::Afresh),
            Err(refusal) => Err(refusal),
            Ok(()) if stored.frame >= last || stored.is_stopped => {
                Ok(Start::Finished(stored.frame))
            }
            Ok(()) => Ok(stored.with(self.film, last).unwrap_or(Start::Afresh)),
        }
    }

    /// The number of the film's last frame, if it is the whole film of this scene and version and no more.
    pub fn complete_to(&self) -> Option<u64> {
        let stored =
            Stored::read(self.film).filter(|stored| self.accept(stored, self.film).is_ok())?;
        Some(stored.frame)
            .filter(|&frame| frame == self.last || (stored.is_stopped && frame < self.last))
    }

    fn accept(&self, stored: &Stored, path: &Path) -> Result<(), Diagnostic> {
        let (cause, remedy) = if stored.version != VERSION {
            (
                format!("it is from Flipbook {}, and this is {VERSION}", stored.version),
                "use that version",
            )
        } else if stored.fingerprint != self.fingerprint {
            let cause = "the scene, one of its files or an override has changed, and only the length may, \
                         unless colours come from a photo";
            (cause.to_owned(), "undo the change")
        } else {
            return Ok(());
        };
        let remedy = format!("{remedy}, or leave out `--resume` to start over");
        Err(Diagnostic::error(format!("cannot resume: {cause}"), remedy).in_file(path.display()))
    }

    /// The state of a simulation that is at `frame`. The scene alone gives that of frame 0.
    pub fn write_state(&self, simulation: &Simulation, frame: u64, sink: &mut StateSink) {
        let is_stopped = frame < self.last && frame >= simulation.last_frame();
        _ = writeln!(sink, "{VERSION} {} {frame} {is_stopped}", self.fingerprint);
        if frame > 0 {
            simulation.save(sink);
        }
    }

    pub fn is_due(&self) -> bool {
        Instant::now() >= self.due
    }

    /// Writes a checkpoint. `part` is the growing film, which has the frames before `frame`.
    pub fn save(&mut self, simulation: &Simulation, frame: u64, part: &File) -> Result<()> {
        /// Checkpoints take at most this share of a run, and come no closer than that.
        const SHARE: f64 = 0.02;
        const CLOSEST: Duration = Duration::from_millis(250);
        // Where there are no locks another run may have taken the name, and its frames are not ours.
        if !is_named(part, &part_of(self.film)) {
            return Ok(());
        }
        let started = Instant::now();
        if frame > 0 {
            part.sync_data()?;
        }
        let mut output = AtomicFile::create(&self.path, &Overwrite::of(Output::Film).forced())?;
        let writer = Writer::new(&mut output, &self.header, Encoding::Flip)?;
        writer.finish_with_state(|sink| self.write_state(simulation, frame, sink))?;
        output.commit()?;
        self.due = Instant::now() + started.elapsed().div_f64(SHARE).max(CLOSEST);
        Ok(())
    }

    pub fn remove(&self) {
        for path in [&self.path, &suffixed(&self.path, ".part")] {
            let _ = fs::remove_file(path);
        }
    }
}

impl Stored {
    fn read(path: &Path) -> Option<Self> {
        let read = path.exists().then(|| Reader::open(path)?.state())?;
        let mut state = read.inspect_err(|_| say(unusable(path))).ok()?;
        let line: Vec<u8> = state.drain(..=state.iter().position(|&byte| byte == b'\n')?).collect();
        let mut words = str::from_utf8(&line).ok()?.split_whitespace().map(str::to_owned);
        let (version, fingerprint) = (words.next()?, words.next()?);
        let (frame, is_stopped) = (words.next()?.parse().ok()?, words.any(|word| word == "true"));
        Some(Self { version, fingerprint, frame, is_stopped, state })
    }

    /// `None` unless it lies on the way to frame `last`, and the film has the frames before it.
    fn with(self, path: &Path, last: u64) -> Option<Start> {
        let Self { frame, state, .. } =
            Some(self).filter(|stored| (1..=last).contains(&stored.frame))?;
        let film = Reader::open(path).ok().map(Box::new);
        let film = film.and_then(|mut film| (film.frame_count().ok()?? >= frame).then_some(film));
        if film.is_none() {
            say(unusable(path));
        }
        Some(Start::From { frame, state, film: film?, is_part: extension(path) == "part" })
    }
}

fn unusable(path: &Path) -> Diagnostic {
    let cause =
        format!("{} is missing or damaged, so the run cannot go on from it", path.display());
    Diagnostic::warning(cause, "its frames are simulated again")
}
