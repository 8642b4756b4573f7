//! The command line, with a module for each command.

mod check;
mod export;
mod gallery;
mod generate;
mod new;
mod overrides;
mod sweep;

use std::path::PathBuf;

use clap::{CommandFactory, Parser, Subcommand};
use flipbook_cli::Manual;
use flipbook_formats::scene::settings_summary;
use overrides::Overrides;

/// Simulates a scene and writes its film, for `play` to show.
#[derive(Parser)]
#[command(
    name = "datagen",
    version,
    args_conflicts_with_subcommands = true,
    args_override_self = true
)]
#[command(after_long_help = format!("Room settings, with their defaults:\n{}", settings_summary()))]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    run: generate::Run,
    #[command(flatten)]
    manual: Manual,
}

#[derive(Subcommand)]
enum Command {
    /// Print a built-in sample scene, or list them
    New {
        /// The sample's name
        sample: Option<String>,
        /// Write `;` between cells and `,` in numbers, as many spreadsheets expect
        #[arg(long)]
        decimal_comma: bool,
    },
    /// Validate a scene and sum it up, without simulating it
    Check {
        /// The scene: a CSV file, or an `.xlsx` or `.ods` workbook
        #[arg(default_value = "datagen.csv")]
        scene: PathBuf,
        #[command(flatten)]
        overrides: Box<Overrides>,
    },
    /// Film many variations of a scene into one folder
    Sweep(Box<sweep::Args>),
    /// Write every built-in lesson as a web page, with an index
    Gallery(gallery::Args),
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        match self.command {
            None if self.manual.is_asked_for() => self.manual.write(Self::command()),
            None => generate::run(&self.run),
            Some(Command::New { sample, decimal_comma }) => {
                new::print(sample.as_deref(), decimal_comma)
            }
            Some(Command::Check { scene, overrides }) => check::run(&scene, &overrides),
            Some(Command::Sweep(args)) => sweep::run(&args),
            Some(Command::Gallery(args)) => gallery::run(&args),
        }
    }
}
