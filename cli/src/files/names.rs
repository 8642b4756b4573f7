//! What the name of a file says about it.

use std::path::{Path, PathBuf};

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Encoding, Header, Source};

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// The path with more at the end of its name.
pub fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// `STEM.EXTENSION`, or with the least of `-2`, `-3` and so on after the stem that gives a name which no file has.
pub fn free_name(stem: &Path, extension: &str) -> PathBuf {
    let numbers = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    let mut names = numbers.map(|number| suffixed(stem, &format!("{number}.{extension}")));
    names.find(|path| !path.exists()).unwrap_or_default()
}

/// A file name's extension, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The encoding that the name of a film asks for. Text is classic for a film from `classic`.
pub fn encoding_for(path: &Path, header: &Header, classic: Source) -> Result<Encoding, Diagnostic> {
    match extension(path).as_str() {
        "flip" => Ok(Encoding::Flip),
        "csv" if header.source == classic => Ok(Encoding::Classic),
        "csv" => Ok(Encoding::Text),
        _ if is_standard_stream(path) => Ok(Encoding::Flip),
        _ => Err(Diagnostic::error(
            format!("cannot tell a film's format from the name {}", path.display()),
            "end it in `.csv` for text or `.flip` for binary, or write `-` for standard output",
        )),
    }
}

/// Refuses a name that `play export` has no format for.
pub fn check_export_name(path: &Path) -> Result<(), Diagnostic> {
    match extension(path).as_str() {
        "mp4" | "webm" | "wav" | "html" | "gif" | "apng" | "png" | "bmp" | "npy" | "npz"
        | "flo" => Ok(()),
        _ => Err(Diagnostic::error(
            format!("cannot tell an export's format from the name {}", path.display()),
            "end it in `.mp4`, `.webm`, `.wav`, `.html`, `.gif`, `.apng`, `.png`, `.bmp`, `.npy`, `.npz` or `.flo`",
        )),
    }
}
