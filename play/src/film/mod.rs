//! How the commands read films: from files, pipes and folders, whole or still growing.

pub mod folder;
mod growing;
mod range;
mod source;
pub mod view_flags;

use std::path::Path;

use flipbook_cli::is_standard_stream;
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Reader;
pub use range::{Frames, no_such_frame};
pub use source::FilmSource;

/// Opens a file, or standard input for `-`.
pub fn open(path: &Path) -> Result<Reader, Diagnostic> {
    if is_standard_stream(path) {
        Reader::from_stream(std::io::stdin(), "standard input")
    } else {
        Reader::open(path)
    }
}
