//! Numbered files that an earlier, different export has left, and that this one would not replace.
//!
//! A file belongs to this export if it holds what this one would write under its number, so a film
//! can be exported range by range.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use flipbook_cli::remove_if_there;
use indicatif::ProgressBar;

use super::images::Images;
use super::{ExportRenderer, Timing};

/// The sorted names in each folder, as the command found it. Many films may share a folder.
#[derive(Default)]
pub(super) struct Listings(Mutex<BTreeMap<PathBuf, Arc<Vec<String>>>>);

impl Listings {
    /// The names in `folder` that start with `prefix`, without that.
    pub fn after(&self, folder: &Path, prefix: &str) -> Vec<String> {
        let list = || {
            let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
            let mut names: Vec<String> =
                entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            names.sort_unstable();
            Arc::new(names)
        };
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let names = known.entry(folder.to_owned()).or_insert_with(list).clone();
        drop(known);
        let from = &names[names.partition_point(|name| name.as_str() < prefix)..];
        from.iter().map_while(|name| name.strip_prefix(prefix)).map(str::to_owned).collect()
    }
}

/// Refuses files that would be lost or would pass for this export's. `--force` removes the latter.
pub(super) fn clear(
    images: &Images,
    renderer: &mut ExportRenderer,
    listings: &Listings,
) -> Result<()> {
    let (target, present) = (&images.target, images.target.numbers_present(listings));
    if present.is_empty() {
        return Ok(());
    }
    let numbers = images.first_number..images.first_number + renderer.count()?;
    let (own, mut others): (Vec<u64>, Vec<u64>) =
        present.iter().partition(|&number| numbers.contains(number));
    own.iter().try_for_each(|&number| target.policy.check(&target.path(Some(number))))?;
    others.retain(|&number| target.policy.is_earlier_output(&target.path(Some(number))));

    // Every export leaves its files all of one run, so the ends of a range speak for the rest.
    let mut stale = Vec::new();
    for range in others.chunk_by(|one, next| one + 1 == *next) {
        let mut belongs = |number| holds_own_picture(images, renderer, number);
        let is_whole = belongs(range[0])? && belongs(range[range.len() - 1])?;
        for &number in range.iter().filter(|_| !is_whole) {
            stale.extend((!belongs(number)?).then(|| target.path(Some(number))));
        }
    }
    target.policy.check_stale(&stale)?;
    stale.iter().try_for_each(|path| {
        remove_if_there(path).with_context(|| format!("cannot remove {}", path.display()))
    })
}

fn holds_own_picture(images: &Images, renderer: &mut ExportRenderer, number: u64) -> Result<bool> {
    // Other pictures than the film's frames count from 0, so no other range can have such a number.
    if renderer.timing.step != 1.0 || !renderer.has_frame(number)? {
        return Ok(false);
    }
    let (timing, mut is_same) = (renderer.timing, false);
    renderer.timing = Timing { first: number, last: number, ..timing };
    let shot = renderer.render(1, &ProgressBar::hidden(), |canvas, _| {
        let there = std::fs::read(images.target.path(Some(number)));
        is_same = there.is_ok_and(|there| images.encode(canvas).is_ok_and(|own| own == there));
        Ok(false)
    });
    renderer.timing = timing;
    shot.map(|()| is_same)
}
