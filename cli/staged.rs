//! Output that takes its name only when it is complete, so that a failure never costs a good file.

use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use std::sync::{Mutex, MutexGuard, PoisonError};

use flipbook_formats::Diagnostic;
use same_file::Handle;

use crate::{is_standard_stream, suffixed};

/// The growing files of this process. Each is renamed under this lock.
fn growing() -> MutexGuard<'static, Vec<PathBuf>> {
    static PARTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    PARTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Ends the process, and leaves none of its unfinished files.
pub(crate) fn abandon_all() -> ! {
    let parts = growing();
    parts.iter().for_each(|part| _ = fs::remove_file(part));
    std::process::exit(2)
}

/// A file that grows as `NAME.part`, or standard output. Dropped unfinished, it leaves nothing.
pub struct Staged {
    target: PathBuf,
    /// The growing file and its path. `None` for standard output.
    part: Option<(File, PathBuf)>,
    keeps_part: bool,
    written: u64,
}

/// Puts a growing file in the place of the one before it.
pub struct Handover {
    aside: Staged,
    _lock: File,
}

impl Handover {
    pub fn complete(self) -> Result<(), Diagnostic> {
        self.aside.commit().map(drop)
    }
}

impl Staged {
    /// Starts `target`, which must not be the command's own `input`.
    pub fn create(target: &Path, input: &Path) -> Result<Self, Diagnostic> {
        Self::start(target, input, false)
    }

    /// Like [`create`](Self::create), but it waits for another process that is writing `target`.
    pub fn create_in_turn(target: &Path, input: &Path) -> Result<Self, Diagnostic> {
        Self::start(target, input, true)
    }

    fn start(target: &Path, input: &Path, waits: bool) -> Result<Self, Diagnostic> {
        let mut staged =
            Self { target: target.to_owned(), part: None, keeps_part: false, written: 0 };
        if is_standard_stream(target) {
            if io::stdout().is_terminal() {
                let remedy = "pipe it on, as in `datagen scene.csv - | play -`, or name a file";
                return Err(Diagnostic::error("binary output is of no use on a terminal", remedy));
            }
            return Ok(staged);
        }
        let (mut file, part) = staged.claim(input, waits)?;
        // A window may still be showing what an earlier run left there.
        if file.metadata().is_ok_and(|about| about.len() > 0) {
            fs::remove_file(&part).map_err(|error| staged.failure(&error))?;
            (file, _) = staged.claim(input, waits)?;
        }
        growing().push(part.clone());
        staged.part = Some((file, part));
        Ok(staged)
    }

    /// Like [`create`](Self::create), but an earlier `NAME.part` stays until the [`Handover`].
    pub fn create_aside(target: &Path, input: &Path) -> Result<(Self, Handover), Diagnostic> {
        let mut staged =
            Self { target: target.to_owned(), part: None, keeps_part: true, written: 0 };
        let (lock, part) = staged.claim(input, false)?;
        let aside = Self::create(&part, input)?;
        staged.part = Some((aside.file().map_err(|error| staged.failure(&error))?, part));
        Ok((staged, Handover { aside, _lock: lock }))
    }

    /// Opens and locks the growing file.
    fn claim(&self, input: &Path, waits: bool) -> Result<(File, PathBuf), Diagnostic> {
        let (target, part) = (self.target.as_path(), suffixed(&self.target, ".part"));
        let refusal = |cause: &str| {
            Diagnostic::error(cause, "choose another name for the output").in_file(target.display())
        };
        if [target, &part].iter().any(|path| same_file::is_same_file(path, input).unwrap_or(false))
        {
            return Err(refusal("the output would overwrite the input"));
        }
        if target.is_dir() {
            return Err(refusal("this is a folder"));
        }
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&part);
            let file = file.map_err(|error| self.failure(&error))?;
            // Elsewhere than on Unix a lock would also keep a player from reading the growing file.
            if waits {
                let _ = file.lock();
            } else if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
                return Err(refusal("another run is writing this file"));
            }
            // Whoever had the lock may have renamed the file meanwhile.
            let own = file
                .try_clone()
                .and_then(Handle::from_file)
                .map_err(|error| self.failure(&error))?;
            match Handle::from_path(&part) {
                Ok(there) if there != own => {}
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                _ => return Ok((file, part)),
            }
        }
    }

    /// From now on an unfinished file is worth keeping. Gives its path.
    pub fn keep_part(&mut self) -> Option<&Path> {
        self.keeps_part = true;
        growing().retain(|path| Some(path.as_path()) != self.part_path());
        self.part_path()
    }

    /// The growing file, for a writer that must own it.
    pub fn file(&self) -> io::Result<File> {
        self.part.as_ref().ok_or(io::ErrorKind::Unsupported)?.0.try_clone()
    }

    pub fn part_path(&self) -> Option<&Path> {
        self.part.as_ref().map(|(_, path)| path.as_path())
    }

    /// Gives the file its name, and tells its size.
    pub fn commit(mut self) -> Result<u64, Diagnostic> {
        if let Some((file, part)) = &self.part {
            // Only a file that replaces another must be on the disk first.
            let synced = if self.target.exists() { file.sync_data() } else { Ok(()) };
            let mut growing = growing();
            growing.retain(|path| path != part);
            synced
                .and_then(|()| fs::rename(part, &self.target))
                .map_err(|error| self.failure(&error))?;
        }
        self.part = None;
        Ok(self.written)
    }

    fn failure(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::error(
            format!("cannot write {}: {error}", self.target.display()),
            "check that its folder exists, can be written and has room",
        )
    }
}

impl Write for Staged {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let count = match &mut self.part {
            Some((file, _)) => file.write(bytes).map_err(|error| {
                io::Error::new(
                    error.kind(),
                    format!("cannot write {}: {error}", self.target.display()),
                )
            })?,
            None => io::stdout().write(bytes)?,
        };
        self.written += count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.part.is_none() { io::stdout().flush() } else { Ok(()) }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        if let Some((_, part)) = &self.part {
            if !self.keeps_part {
                let _ = fs::remove_file(part);
            }
            growing().retain(|path| path != part);
        }
    }
}
