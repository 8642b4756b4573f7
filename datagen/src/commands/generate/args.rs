//! The command line of a plain run.

use std::path::{Path, PathBuf};

use flipbook_cli::{Force, Output, Overwrite, Threads};

use crate::commands::overrides::Overrides;

#[derive(clap::Args)]
pub struct Run {
    /// The scene: a CSV file, or an `.xlsx` or `.ods` workbook
    #[arg(default_value = "datagen.csv")]
    pub scene: PathBuf,
    /// The film: `.csv` is text, `.flip` binary, `-` binary on standard output [default: input.csv]
    out: Option<PathBuf>,
    /// In place of a scene: this many random suns that attract and merge, for 60 s
    #[arg(short, long, value_name = "N", conflicts_with = "scene")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=flipbook_formats::limits::BODIES))]
    pub suns: Option<u64>,
    /// The film, in place of OUT
    #[arg(short, long, value_name = "OUT", conflicts_with = "out")]
    output: Option<PathBuf>,
    #[command(flatten)]
    pub overrides: Overrides,
    /// Open the film in `play` as it grows
    #[arg(long, overrides_with = "batch")]
    pub preview: bool,
    /// Open no window (the default)
    #[arg(long, overrides_with = "preview")]
    batch: bool,
    /// Simulate again whenever the scene or one of its images is saved
    #[arg(long, conflicts_with_all = ["suns", "resume"])]
    pub watch: bool,
    /// One run for a watcher or an editor: messages go to standard output, and it gives up when
    /// standard input ends
    #[arg(long, hide = true)]
    pub child: bool,
    /// The editor's unsaved text, in place of what SCENE holds
    #[arg(long, hide = true, requires = "child")]
    pub draft: Option<PathBuf>,
    /// The film of an earlier draft, whose past need not be simulated again
    #[arg(long, hide = true, requires = "draft")]
    pub after: Option<PathBuf>,
    /// Go on with an interrupted or shorter run of the same scene, in a `.flip` file
    #[arg(long)]
    pub resume: bool,
    /// Then export the film to this `.mp4`, `.webm`, `.gif`, `.apng` or `.html`
    #[arg(long, value_name = "FILE")]
    pub video: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
    #[command(flatten)]
    pub threads: Threads,
    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

impl Run {
    pub fn output(&self) -> &Path {
        self.output.as_deref().or(self.out.as_deref()).unwrap_or(Path::new("input.csv"))
    }

    pub fn policy(&self, output: Output) -> Overwrite {
        self.force.policy(output).reading(&self.scene)
    }
}
