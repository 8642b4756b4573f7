//! What the programs print: errors, warnings and progress.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use flipbook_formats::{Diagnostic, Report};
use indicatif::{ProgressBar, ProgressStyle};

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
