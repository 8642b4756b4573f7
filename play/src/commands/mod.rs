//! The command line, and the commands that need one module each. Every command's arguments stand beside
//! its code.

mod convert;
mod diff;
mod info;
mod plot;
mod table;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use flipbook_cli::Manual;

use crate::{editor, export, window};

/// Shows a film that `datagen` wrote.
///
/// Space pauses, the arrows step, H lists the other keys and Esc quits.
#[derive(Parser)]
#[command(name = "play", version, args_conflicts_with_subcommands = true)]
#[group(skip)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    window: window::Args,
    #[command(flatten)]
    manual: Manual,
}

#[derive(Subcommand)]
enum Command {
    /// Write a film as video, animation, images or a web page
    Export(Box<export::Args>),
    /// Print a film's values as CSV
    Table(table::Args),
    /// Compare two films; the exit status is 1 if they differ
    Diff(diff::Args),
    /// Describe a film
    Info(info::Args),
    /// Convert a film between `.csv` and `.flip`
    Convert(convert::Args),
    /// Draw quantities over time, against each other, or as a histogram
    Plot(plot::Args),
    /// Build a scene with the mouse, and see its film at once
    Edit(editor::Args),
}

impl Args {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self.command {
            None if self.manual.is_asked_for() => self.manual.write(Self::command())?,
            None => window::run(&self.window)?,
            Some(Command::Export(args)) => export::run(&args)?,
            Some(Command::Table(args)) => table::run(&args)?,
            Some(Command::Diff(args)) => return diff::run(&args),
            Some(Command::Info(args)) => info::run(&args)?,
            Some(Command::Convert(args)) => convert::run(&args)?,
            Some(Command::Plot(args)) => plot::run(&args)?,
            Some(Command::Edit(args)) => editor::run(&args)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
