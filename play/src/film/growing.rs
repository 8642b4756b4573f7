//! A film's file while `datagen` is still writing it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use flipbook_cli::{extension, is_claimed, part_of};

/// The file that has a film now: `OUT.part` becomes OUT at any moment, and before that there may be
/// no OUT.
pub fn open(path: &Path) -> io::Result<File> {
    let other = if is_part(path) { path.with_extension("") } else { part_of(path) };
    File::open(path).or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => File::open(other).or_else(|_| File::open(path)),
        _ => Err(error),
    })
}

pub fn is_part(path: &Path) -> bool {
    extension(path) == "part"
}

/// Whether more may come to the film of this path: it has a writer, or one that cannot be seen has just added to it.
pub fn is_being_written(file: &File, path: &Path) -> bool {
    has_writer(file, path) || is_fresh(file)
}

fn has_writer(file: &File, path: &Path) -> bool {
    is_claimed(file, &if is_part(path) { path.to_owned() } else { part_of(path) })
}

fn is_fresh(file: &File) -> bool {
    let age = file.metadata().and_then(|about| about.modified()).map(|time| time.elapsed());
    matches!(age, Ok(Ok(age)) if age < Duration::from_secs(2))
}

/// Reads a growing text to its true end.
pub struct Follower {
    pub file: File,
    pub path: PathBuf,
}

impl Read for Follower {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        loop {
            let goes_on = has_writer(&self.file, &self.path)
                || (is_part(&self.path) && self.path.exists() && is_fresh(&self.file));
            match self.file.read(bytes)? {
                0 if goes_on && !bytes.is_empty() => std::thread::sleep(Duration::from_millis(10)),
                count => return Ok(count),
            }
        }
    }
}
