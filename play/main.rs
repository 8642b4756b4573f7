//! `play`: shows a film, and exports, tabulates, compares and converts it.

mod args;
mod columns;
mod contrast;
mod convert;
mod diff;
mod director;
mod edit;
mod export;
mod film;
mod folder;
mod growth;
mod info;
mod plot;
mod reel;
mod table;
mod view_flags;
mod window;

use std::process::ExitCode;

use args::{Args, Command};
use clap::{CommandFactory, Parser};

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args.command {
        None if args.manual.is_asked_for() => args.manual.write(Args::command()),
        None => window::run(&args.window),
        Some(Command::Export(args)) => export::run(&args),
        Some(Command::Table(args)) => table::run(&args),
        Some(Command::Diff(args)) => return flipbook_cli::conclude(diff::run(&args)),
        Some(Command::Info(args)) => info::run(&args),
        Some(Command::Convert(args)) => convert::run(&args),
        Some(Command::Plot(args)) => plot::run(&args),
        Some(Command::Edit(args)) => edit::run(&args),
    };
    flipbook_cli::conclude(outcome.map(|()| ExitCode::SUCCESS))
}
