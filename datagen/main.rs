//! `datagen`: simulates a scene and writes its film.

mod args;
mod audience;
mod check;
mod checkpoint;
mod generate;
mod record;
mod samples;
mod size;
mod start;
mod summary;
mod sweep;
mod watch;
mod waypoints;

use std::process::ExitCode;

use args::{Args, Command};
use clap::{CommandFactory, Parser};

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args.command {
        None if args.manual.is_asked_for() => args.manual.write(Args::command()),
        None => generate::run(&args.run),
        Some(Command::New { sample, decimal_comma }) => {
            samples::print(sample.as_deref(), decimal_comma)
        }
        Some(Command::Check { scene, overrides }) => check::run(&scene, &overrides),
        Some(Command::Sweep(args)) => sweep::run(&args),
    };
    flipbook_cli::conclude(outcome.map(|()| ExitCode::SUCCESS))
}
