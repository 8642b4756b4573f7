//! The name of an export, in which `{name}` stands for the film and `%d` for the frame.

use std::path::{Path, PathBuf};

use flipbook_cli::{AtomicFile, Overwrite, check_export_name, extension, is_standard_stream};
use flipbook_formats::Diagnostic;

use super::stale::Listings;
use crate::film::folder::name_of;

const NAME: &str = "{name}";

pub struct Target {
    pattern: PathBuf,
    film_name: String,
    pub policy: Overwrite,
}

impl Target {
    pub fn new(pattern: &Path, film: &Path, policy: Overwrite) -> Self {
        Self { pattern: pattern.to_owned(), film_name: name_of(film), policy }
    }

    /// The extension, or `-` for standard output.
    pub fn kind(pattern: &Path) -> Result<String, Diagnostic> {
        if is_standard_stream(pattern) {
            Ok("-".into())
        } else {
            check_export_name(pattern).map(|()| extension(pattern))
        }
    }

    pub fn is_named(pattern: &Path) -> bool {
        pattern.to_str().is_some_and(|text| text.contains(NAME))
    }

    pub fn is_numbered(pattern: &Path) -> bool {
        around_number(pattern).is_some()
    }

    /// The file, for a frame if it has one of its own.
    pub fn path(&self, number: Option<u64>) -> PathBuf {
        match (number.zip(around_number(&self.pattern)), self.pattern.to_str()) {
            (Some((number, (before, digits, after))), _) => {
                self.named(&format!("{before}{number:0digits$}{after}")).into()
            }
            (None, Some(text)) => self.named(text).into(),
            (None, None) => self.pattern.clone(),
        }
    }

    /// The path of a file, with its folder made if the name has `{name}`.
    pub fn prepare(&self, number: Option<u64>) -> PathBuf {
        let path = self.path(number);
        if Self::is_named(&self.pattern) {
            let _ = path.parent().filter(|folder| !folder.is_dir()).map(std::fs::create_dir_all);
        }
        path
    }

    /// Starts that file.
    pub fn create(&self, number: Option<u64>) -> Result<AtomicFile, Diagnostic> {
        AtomicFile::create(&self.prepare(number), &self.policy)
    }

    /// The numbers that already have a file, in order.
    pub(super) fn numbers_present(&self, listings: &Listings) -> Vec<u64> {
        let Some((before, ..)) = around_number(&self.pattern) else { return Vec::new() };
        let before = self.named(before);
        let (folder, prefix) =
            before.split_at(before.rfind(std::path::is_separator).map_or(0, |place| place + 1));
        // What follows the number may begin with digits too.
        let readings = |rest: String| -> Vec<u64> {
            (1..=rest.len()).map_while(|length| rest.get(..length)?.parse().ok()).collect()
        };
        let mut numbers: Vec<u64> =
            listings.after(folder.as_ref(), prefix).into_iter().flat_map(readings).collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers.retain(|&number| self.path(Some(number)).exists());
        numbers
    }

    fn named(&self, text: &str) -> String {
        text.replace(NAME, &self.film_name)
    }
}

/// What stands before a path's `%d` or `%05d`, the digits that it asks for, and what stands after it.
fn around_number(path: &Path) -> Option<(&str, usize, &str)> {
    let text = path.to_str()?;
    text.rmatch_indices('%').find_map(|(at, _)| {
        let (digits, after) = text[at + 1..].split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some((&text[..at], digits, after))
    })
}
