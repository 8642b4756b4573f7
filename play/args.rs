//! The command line. Each command's own arguments stand beside its code.

use clap::{Parser, Subcommand};
use flipbook_cli::Manual;

use crate::{convert, diff, edit, export, info, plot, table, window};

/// Shows a film that `datagen` wrote.
///
/// Space pauses, the arrows step, H lists the other keys and Esc quits.
#[derive(Parser)]
#[command(name = "play", version, args_conflicts_with_subcommands = true)]
#[group(skip)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: window::Args,
    #[command(flatten)]
    pub manual: Manual,
}

#[derive(Subcommand)]
pub enum Command {
    /// Write a film as video, animation or images
    Export(export::Args),
    /// Print a film's values as CSV
    Table(table::Args),
    /// Compare two films; the exit status is 1 if they differ
    Diff(diff::Args),
    /// Describe a film
    Info(info::Args),
    /// Convert a film between `.csv` and `.flip`
    Convert(convert::Args),
    /// Draw columns of the tables over time
    Plot(plot::Args),
    /// Build a scene with the mouse, and see its film at once
    Edit(edit::Args),
}
