//! `play`: shows a film, and exports, tabulates, compares and converts it.

mod commands;
mod editor;
mod export;
mod film;
mod window;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    flipbook_cli::conclude(commands::Args::parse().run())
}
