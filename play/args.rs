//! The command line. Each command's own arguments stand beside its code.

use std::path::PathBuf;

use clap::{Parser, Subcommand};
use flipbook_cli::Reserved;

use crate::{convert, diff, export, info, table};

/// Shows a film that `datagen` wrote.
///
/// Space pauses, the arrows step, Home restarts and Esc quits.
#[derive(Parser)]
#[command(name = "play", version, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// The film, in any format; `-` is standard input
    #[arg(default_value = "input.csv")]
    pub file: PathBuf,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write frames as PNG or BMP images
    Export(export::Args),
    /// Print a film's values as CSV
    Table(table::Args),
    /// Compare two films; the exit status is 1 if they differ
    Diff(diff::Args),
    /// Describe a film
    Info(info::Args),
    /// Convert a film between `.csv` and `.flip`
    Convert(convert::Args),
    #[command(hide = true)]
    Plot(Reserved),
    #[command(hide = true)]
    Edit(Reserved),
}
