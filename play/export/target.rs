//! The name of an export, in which `{name}` stands for the film and `%d` for the frame.

use std::path::{Path, PathBuf};

use flipbook_cli::{Staged, check_export_name, extension, is_standard_stream};
use flipbook_formats::Diagnostic;

use crate::folder::name_of;

const NAME: &str = "{name}";

pub struct Target {
    pattern: PathBuf,
    film: PathBuf,
}

impl Target {
    pub fn new(pattern: &Path, film: &Path) -> Self {
        Self { pattern: pattern.to_owned(), film: film.to_owned() }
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
        numbered(pattern, 0).is_some()
    }

    /// Starts the file, for a frame if it has one of its own. With `{name}` its folder is made too.
    pub fn create(&self, number: Option<u64>) -> Result<Staged, Diagnostic> {
        let mut path = number
            .and_then(|number| numbered(&self.pattern, number))
            .unwrap_or_else(|| self.pattern.clone());
        if Self::is_named(&path) {
            path = path.to_string_lossy().replace(NAME, &name_of(&self.film)).into();
            let _ = path.parent().filter(|folder| !folder.is_dir()).map(std::fs::create_dir_all);
        }
        Staged::create(&path, &self.film)
    }
}

/// A path with `number` in place of its `%d` or `%05d`.
fn numbered(path: &Path, number: u64) -> Option<PathBuf> {
    let text = path.to_str()?;
    text.rmatch_indices('%').find_map(|(at, _)| {
        let (digits, after) = text[at + 1..].split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(format!("{}{number:0digits$}{after}", &text[..at]).into())
    })
}
