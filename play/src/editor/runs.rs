//! Has `datagen` film each version of the scene, in a scratch folder.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::rc::Rc;
use std::time::Instant;

use anyhow::{Context, Result};
use flipbook_cli::{AtomicFile, ChildGuard, ChildMessage, Overwrite, sibling, suffixed};
use tempfile::TempDir;

use super::document::Version;
use crate::film::FilmSource;

pub enum RunEvent {
    Film(Box<FilmSource>),
    Warning(String),
    /// The run's error, and whether it had a film by then.
    Failure(String, bool),
}

pub struct Runs {
    run: Option<ChildGuard>,
    /// What the latest run is of, and when it was started.
    pub version: Option<Rc<Version>>,
    pub started: Instant,
    /// The numbers of the latest run, and of the latest that has been on screen.
    count: u64,
    shown: u64,
    has_film: bool,
    has_failed: bool,
    folder: TempDir,
}

impl Runs {
    pub fn new() -> Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix("flipbook-")
            .tempdir()
            .context("cannot make a scratch folder")?;
        Ok(Self {
            run: None,
            version: None,
            started: Instant::now(),
            count: 0,
            shown: 0,
            has_film: false,
            has_failed: false,
            folder,
        })
    }

    fn film(&self) -> PathBuf {
        self.film_of(self.count)
    }

    fn film_of(&self, run: u64) -> PathBuf {
        self.folder.path().join(format!("{run}.flip"))
    }

    /// The latest run has reached the screen, and so has the past that the next ones can take over.
    pub fn note_as_shown(&mut self) {
        if self.has_film && self.shown != self.count {
            self.remove(self.shown);
            self.shown = self.count;
        }
    }

    fn remove(&self, run: u64) {
        for suffix in ["", ".part", ".states"] {
            let _ = fs::remove_file(suffixed(&self.film_of(run), suffix));
        }
    }

    /// Stops the run before. Images are looked for beside `scene`.
    pub fn start(&mut self, version: &Rc<Version>, scene: &Path) -> Result<()> {
        self.run = None;
        if self.count != self.shown {
            self.remove(self.count);
        }
        self.count += 1;
        let draft = self.folder.path().join("draft.csv");
        fs::write(&draft, version.bytes(true)).context("cannot write to the scratch folder")?;
        let mut datagen = sibling("datagen")?;
        datagen.args(["--child", "--quiet", "--draft"]).arg(draft);
        datagen.arg("--after").arg(self.film_of(self.shown)).arg("--").arg(scene).arg(self.film());
        self.run = Some(ChildGuard::start(datagen.stderr(Stdio::null()))?);
        (self.version, self.started) = (Some(version.clone()), Instant::now());
        (self.has_film, self.has_failed) = (false, false);
        Ok(())
    }

    pub fn is_running(&self) -> bool {
        self.run.is_some()
    }

    /// Whether the latest run is yet to give a film or to fail.
    pub fn is_starting(&self) -> bool {
        self.is_running() && !self.has_film
    }

    pub fn poll(&mut self) -> Result<Vec<RunEvent>> {
        let Some(run) = &mut self.run else { return Ok(Vec::new()) };
        let ((messages, status), mut events) = (run.poll()?, Vec::new());
        let crash = status
            .filter(|status| !status.success())
            .map(|status| ChildMessage::Error(format!("error: the run ended with {status}")));
        for message in messages.into_iter().chain(crash) {
            match message {
                ChildMessage::Film { path, frames } => {
                    let mut source = FilmSource::follow(path.as_ref())?;
                    (source.announced, self.has_film) = (frames, true);
                    events.push(RunEvent::Film(source.into()));
                }
                ChildMessage::Warning(text) => events.push(RunEvent::Warning(text)),
                ChildMessage::Error(text) if !self.has_failed => {
                    self.has_failed = true;
                    events.push(RunEvent::Failure(text, self.has_film));
                }
                ChildMessage::Error(_) | ChildMessage::Images(_) => {}
            }
        }
        self.run.take_if(|_| status.is_some());
        Ok(events)
    }

    /// Copies the film of the run that has ended.
    pub fn keep(&self, target: &Path, policy: &Overwrite) -> Result<()> {
        anyhow::ensure!(
            !self.has_failed,
            "{} is not written, as the run has failed",
            target.display()
        );
        let mut output = AtomicFile::create(target, policy)?;
        std::io::copy(&mut File::open(self.film())?, &mut output)?;
        Ok(output.commit().map(drop)?)
    }
}
