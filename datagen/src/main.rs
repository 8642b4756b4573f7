//! `datagen`: simulates a scene and writes its film.

mod commands;
mod recording;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    flipbook_cli::conclude(commands::Args::parse().run().map(|()| ExitCode::SUCCESS))
}
