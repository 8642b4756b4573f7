//! Notices when files are saved.
//!
//! It looks at their names again and again. So it makes no difference whether a program writes in
//! place or renames, or whether the folder is on a network, where the system sends no events.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// The time between two polls. A file counts as saved once it has held still for that long.
const INTERVAL: Duration = Duration::from_millis(40);
/// How long a file may be missing while another is put in its place.
const GAP: Duration = Duration::from_secs(1);

/// A file's size, and when it was changed and made. `None` if it is missing.
type Stamp = Option<(u64, [Option<SystemTime>; 2])>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|about| (about.len(), [about.modified().ok(), about.created().ok()]))
}

pub struct FileWatcher {
    files: Vec<(PathBuf, Stamp)>,
    polled: Instant,
    /// When a change was last seen that is yet to be told.
    changed: Option<Instant>,
}

impl FileWatcher {
    pub fn on(path: &Path) -> Self {
        Self { files: vec![(path.to_owned(), stamp(path))], polled: Instant::now(), changed: None }
    }

    /// Looks at these files too, in place of any earlier ones.
    pub fn watch_also(&mut self, paths: impl Iterator<Item = PathBuf>) {
        self.files.truncate(1);
        self.files.extend(paths.map(|path| (path.clone(), stamp(&path))));
    }

    /// True once for each save.
    pub fn was_saved(&mut self) -> bool {
        if self.polled.elapsed() < INTERVAL {
            return false;
        }
        self.polled = Instant::now();
        for (path, known) in &mut self.files {
            if std::mem::replace(known, stamp(path)) != *known {
                self.changed = Some(self.polled);
            }
        }
        let is_missing = self.files.iter().any(|(_, stamp)| stamp.is_none());
        let wait = if is_missing { GAP } else { INTERVAL };
        self.changed.take_if(|since| self.polled - *since >= wait).is_some()
    }
}
