//! `play edit`: builds a scene with the mouse. Each action rewrites the scene's text, and `datagen`
//! makes the film of that text behind the window.

mod actions;
mod app;
mod commands;
mod document;
mod gestures;
mod overlay;
mod panel;
mod projection;
mod runs;
mod selection;
mod shapes;
mod surfaces;

use std::path::PathBuf;

use anyhow::Result;
use flipbook_cli::{Force, Output, Overwrite, extension};
use flipbook_formats::Diagnostic;

use crate::window::{self, UiScale};

#[derive(clap::Args)]
pub struct Args {
    /// The scene; one that does not exist starts as an empty room
    #[arg(default_value = "datagen.csv")]
    scene: PathBuf,
    /// At each save, also keep the film that is shown as this `.flip`
    #[arg(short, long, value_name = "FILM")]
    output: Option<PathBuf>,
    /// Start a new scene as a room of 4 m by 3 m, with the Earth's gravity
    #[arg(long, alias = "meters")]
    metres: bool,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    scale: UiScale,
}

impl Args {
    /// The overwrite rule for the film.
    fn policy(&self) -> Overwrite {
        self.force.policy(Output::Film).reading(&self.scene)
    }
}

pub fn run(args: &Args) -> Result<()> {
    if let Some(output) = args.output.as_ref().filter(|output| extension(output) != "flip") {
        let cause = format!("the editor cannot keep its film as {}", output.display());
        return Err(Diagnostic::error(cause, "end the name in `.flip`").into());
    }
    args.output.as_ref().map_or(Ok(()), |output| args.policy().check(output))?;
    window::prepare();
    window::present(&mut app::Editor::new(args)?)
}
