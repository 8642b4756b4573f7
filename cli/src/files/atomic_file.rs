//! Output that takes its name only when it is complete, so that a failure never costs a good file.
//!
//! A lock tells a second run that a name is taken. Nothing else rests on it, since many network file
//! systems have no locks: each run writes a file that it has made itself, and publishes only that.

use std::fs::{self, File};
use std::io::{self, ErrorKind, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use flipbook_formats::Diagnostic;
use same_file::Handle;

use super::claim::{claim, is_claimed};
use super::replacing::{private_name, remove_if_there, replace};
use super::{Overwrite, is_standard_stream, suffixed};

/// The growing files of this process. Each is published under this lock.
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

/// The file that a symbolic link leads to, whether or not that exists. Any other path stays.
pub fn link_target(path: &Path) -> PathBuf {
    /// The most links that are followed, as in Linux. A circle of links ends here.
    const MOST_LINKS: usize = 40;
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// Where the output `target` grows.
pub fn part_of(target: &Path) -> PathBuf {
    suffixed(&link_target(target), ".part")
}

/// Whether `path` still names this open file.
pub fn is_named(file: &File, path: &Path) -> bool {
    let own = file.try_clone().and_then(Handle::from_file);
    path.is_file() && own.is_ok_and(|own| Handle::from_path(path).is_ok_and(|there| there == own))
}

/// A file that grows as `NAME.part`, or standard output. Dropped unfinished, it leaves nothing.
pub struct AtomicFile {
    target: PathBuf,
    policy: Overwrite,
    /// The growing file and its path. `None` for standard output.
    part: Option<(File, PathBuf)>,
    keeps_part: bool,
    written: u64,
}

/// Puts a growing file in the place of the one before it.
pub struct PendingRename {
    aside: AtomicFile,
    _lock: Option<File>,
}

impl PendingRename {
    pub fn complete(self) -> Result<(), Diagnostic> {
        self.aside.commit().map(drop)
    }
}

impl AtomicFile {
    pub fn create(target: &Path, policy: &Overwrite) -> Result<Self, Diagnostic> {
        if is_standard_stream(target) {
            if io::stdout().is_terminal() {
                let remedy = "pipe it on, as in `datagen scene.csv - | play -`, or name a file";
                return Err(Diagnostic::error("binary output is of no use on a terminal", remedy));
            }
            return Ok(Self::without_file(target, policy));
        }
        Self::start(target, policy, part_of(target), |atomic, part| {
            // A window may still be showing what an earlier run left there, so it is not truncated.
            let _lock = atomic.lock(part)?;
            Ok(true)
        })
    }

    /// Starts a file under a name that no other run can take. That is for another program to write
    /// to.
    pub fn create_private(target: &Path, policy: &Overwrite) -> Result<Self, Diagnostic> {
        Self::start(target, policy, private_name(&link_target(target)), |_, _| Ok(false))
    }

    /// Starts a file, and leaves an earlier `NAME.part` in place until the [`PendingRename`] is
    /// completed.
    pub fn create_aside(
        target: &Path,
        policy: &Overwrite,
    ) -> Result<(Self, PendingRename), Diagnostic> {
        policy.check(target)?;
        let (mut atomic, part) = (Self::without_file(target, policy), part_of(target));
        let lock = atomic.lock(&part)?;
        let aside = Self::create(&part, &policy.forced())?;
        atomic.part = Some((aside.file().map_err(|error| atomic.failure(&error))?, part));
        atomic.keeps_part = true;
        Ok((atomic, PendingRename { aside, _lock: lock }))
    }

    /// Writes `target` anew from what it holds now, while no other process does. `write` may be
    /// called more than once.
    ///
    /// Whoever has made `NAME.part` has the turn. One that has not written for long is taken to be
    /// dead, and if it was only slow it finds its file gone and starts over.
    pub fn rewrite_in_turn(
        target: &Path,
        policy: &Overwrite,
        write: impl Fn(&mut Self) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut timeout = Duration::from_secs(10);
        loop {
            let mut atomic = Self::start(target, policy, part_of(target), |_, part| {
                std::thread::sleep(Duration::from_millis(10));
                let changed = part.symlink_metadata().and_then(|about| about.modified());
                Ok(changed.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > timeout)))
            })?;
            let written = write(&mut atomic);
            if let Some((file, part)) =
                atomic.part.as_ref().filter(|(file, part)| is_named(file, part))
            {
                written?;
                let published = file.sync_data().and_then(|()| replace(part, &link_target(target)));
                return Ok(published.map_err(|error| atomic.failure(&error))?);
            }
            timeout *= 2;
        }
    }

    fn without_file(target: &Path, policy: &Overwrite) -> Self {
        Self {
            target: target.to_owned(),
            policy: policy.clone(),
            part: None,
            keeps_part: false,
            written: 0,
        }
    }

    /// Makes the file `part`. While another is there, `is_abandoned` tells whether to remove that.
    fn start(
        target: &Path,
        policy: &Overwrite,
        part: PathBuf,
        is_abandoned: impl Fn(&Self, &Path) -> Result<bool, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        policy.check(target)?;
        let mut atomic = Self::without_file(target, policy);
        let file = loop {
            let made = match File::options().read(true).write(true).create_new(true).open(&part) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    match is_abandoned(&atomic, &part)? {
                        true => remove_if_there(&part).map(|()| None),
                        false => Ok(None),
                    }
                }
                made => made.map(Some),
            };
            if let Some(file) = made.map_err(|error| atomic.failure(&error))? {
                break file;
            }
        };
        // Another run may be looking at it just now.
        while !claim(&file) {
            std::thread::sleep(Duration::from_millis(1));
        }
        growing().push(part.clone());
        atomic.part = Some((file, part));
        Ok(atomic)
    }

    /// Locks the growing file of an earlier run, unless that run is known to be alive.
    fn lock(&self, part: &Path) -> Result<Option<File>, Diagnostic> {
        let is_taken = File::open(part).is_ok_and(|file| is_claimed(&file, part));
        let file = File::options().write(true).open(part).ok();
        if is_taken || file.as_ref().is_some_and(|file| !claim(file)) {
            let remedy = "choose another name for the output";
            return Err(Diagnostic::error("another run is writing this file", remedy)
                .in_file(self.target.display()));
        }
        Ok(file)
    }

    /// Keeps the growing file from now on, even if it is never finished.
    pub fn keep_part(&mut self) {
        self.keeps_part = true;
        growing().retain(|path| Some(path.as_path()) != self.part_path());
    }

    /// The growing file, for a writer that must own it.
    pub fn file(&self) -> io::Result<File> {
        self.part.as_ref().ok_or(ErrorKind::Unsupported)?.0.try_clone()
    }

    pub fn part_path(&self) -> Option<&Path> {
        self.part.as_ref().map(|(_, path)| path.as_path())
    }

    /// Gives the file its name, and tells its size. A file that it replaces hands on its permissions.
    pub fn commit(mut self) -> Result<u64, Diagnostic> {
        if let Some((file, part)) = &self.part {
            let target = link_target(&self.target);
            if let Ok(earlier) = target.metadata() {
                // The user may have saved something there during a long run.
                self.policy.check(&self.target)?;
                let _ = file.set_permissions(earlier.permissions());
                // Only a file that replaces another must be on the disk first.
                file.sync_data().map_err(|error| self.failure(&error))?;
            }
            let _growing = growing();
            publish(file, part, &target).map_err(|error| self.failure(&error))?;
        }
        self.keeps_part = false;
        Ok(self.written)
    }

    fn failure(&self, error: &io::Error) -> Diagnostic {
        Diagnostic::error(
            format!("cannot write {}: {error}", self.target.display()),
            "check that its folder exists, can be written and has room",
        )
    }
}

/// Gives `file` the name `target`, although another run may take the name `part` at any moment.
fn publish(mut file: &File, part: &Path, target: &Path) -> io::Result<()> {
    // On Windows a claim always holds, so no run takes that name.
    if cfg!(windows) {
        return replace(part, target);
    }
    let private = private_name(target);
    let is_linked = fs::hard_link(part, &private).is_ok();
    if !is_linked && is_named(file, part) {
        return replace(part, target);
    }
    let mut complete = || {
        if !is_named(file, &private) {
            remove_if_there(&private)?;
            let mut copy = File::create_new(&private)?;
            let _ = copy.set_permissions(file.metadata()?.permissions());
            file.rewind()?;
            io::copy(&mut file, &mut copy)?;
            copy.sync_data()?;
        }
        replace(&private, target)
    };
    complete().inspect_err(|_| _ = fs::remove_file(&private))
}

impl Write for AtomicFile {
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

impl Drop for AtomicFile {
    fn drop(&mut self) {
        if let Some((file, part)) = &self.part {
            if !self.keeps_part && is_named(file, part) {
                let _ = remove_if_there(part);
            }
            growing().retain(|path| path != part);
        }
    }
}
