//! What `datagen` and `play` share as programs. It is no interface for other crates.
#![doc(hidden)]
#![allow(missing_docs, reason = "nothing here is public outside this package")]

mod crew;
mod cue;
pub mod export_mark;
mod interruption;
mod lookout;
mod manual;
mod overwrite;
mod staged;
mod tether;

use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

pub use crew::{Threads, share_out};
pub use cue::Cue;
use flipbook_formats::animation::{Encoding, Header, Source};
use flipbook_formats::{Diagnostic, Report};
use indicatif::{ProgressBar, ProgressStyle};
pub use interruption::Interruption;
pub use lookout::Lookout;
pub use manual::Manual;
pub use overwrite::{Force, Output, Overwrite};
pub use staged::{Handover, Staged, is_named, link_target, part_of, remove_if_there};
pub use tether::{Tethered, hold_tether};

/// Reports how a program ended, and gives its exit status. A closed pipe is no failure.
pub fn conclude(outcome: anyhow::Result<ExitCode>) -> ExitCode {
    let error = match outcome {
        Ok(status) => return status,
        Err(error) => error,
    };
    if error.chain().any(is_closed_pipe) {
        return ExitCode::SUCCESS;
    }
    say(describe(&error));
    ExitCode::from(2)
}

/// An error as the user reads it.
pub fn describe(error: &anyhow::Error) -> String {
    if error.is::<Diagnostic>() || error.is::<Report>() {
        error.to_string()
    } else {
        format!("error: {error:#}")
    }
}

fn is_closed_pipe(mut error: &(dyn std::error::Error + 'static)) -> bool {
    if let Some(csv::ErrorKind::Io(inner)) =
        error.downcast_ref::<csv::Error>().map(csv::Error::kind)
    {
        error = inner;
    }
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// Writes a line to standard error. Unlike `eprintln!`, it bears a closed pipe.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

pub fn warn(report: &Report) {
    if !report.is_empty() {
        say(report);
    }
}

/// A bar with the time left, which shows only on a terminal. It counts up to `count` of a `unit`.
pub fn progress_bar(unit: &str, count: u64, is_quiet: bool) -> ProgressBar {
    if is_quiet {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template(&format!(
        "{{wide_bar:.cyan/238}} {unit} {{pos}}/{{len}}, {{eta}} left "
    ));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("━╸━");
    ProgressBar::new(count).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
}

/// The other program, from the folder of this one: a `play` on the search path may be SoX's.
pub fn sibling(name: &str) -> io::Result<Command> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    Ok(Command::new(std::env::current_exe()?.with_file_name(file)))
}

/// For the failure of a [`sibling`].
pub fn cannot_start(command: &Command) -> String {
    let program = command.get_program().display();
    format!("cannot start {program}; `datagen` and `play` belong in one folder")
}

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
        "mp4" | "webm" | "gif" | "apng" | "png" | "bmp" | "npy" | "npz" | "flo" => Ok(()),
        _ => Err(Diagnostic::error(
            format!("cannot tell an export's format from the name {}", path.display()),
            "end it in `.mp4`, `.webm`, `.gif`, `.apng`, `.png`, `.bmp`, `.npy`, `.npz` or `.flo`",
        )),
    }
}
