//! Replaces and removes files that a player may have open.
//!
//! On Windows an open file can be renamed. But on many of its file systems it cannot be replaced, and once it is
//! removed it keeps its name until it is closed. So there it is first moved out of the way.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

/// A path beside `target` that nobody else knows.
pub(super) fn private_name(target: &Path) -> PathBuf {
    let random = RandomState::new().hash_one(std::process::id());
    target.with_file_name(format!(".flipbook-{random:016x}.part"))
}

/// Gives the file `new` the name `target`. If that fails, an earlier file keeps the name.
pub(super) fn replace(new: &Path, target: &Path) -> io::Result<()> {
    match fs::rename(new, target) {
        Err(error)
            if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied && target.is_file() =>
        {
            let aside = private_name(target);
            fs::rename(target, &aside)?;
            fs::rename(new, target).inspect_err(|_| _ = fs::rename(&aside, target))?;
            let _ = fs::remove_file(aside);
            Ok(())
        }
        outcome => outcome,
    }
}

pub fn remove_if_there(path: &Path) -> io::Result<()> {
    let aside = (cfg!(windows) && path.is_file()).then(|| private_name(path));
    let moved = aside.filter(|aside| fs::rename(path, aside).is_ok());
    match fs::remove_file(moved.as_deref().unwrap_or(path)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
