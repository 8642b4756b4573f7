//! The command line.

use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};
use flipbook_cli::{Force, Manual, Output, Overwrite, Threads};
use flipbook_formats::scene::settings_summary;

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
    pub command: Option<Command>,
    #[command(flatten)]
    pub run: Run,
    #[command(flatten)]
    pub manual: Manual,
}

#[derive(Subcommand)]
pub enum Command {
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
    Sweep(Box<crate::sweep::Args>),
}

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
    /// One run for a watcher or an editor: cues go to standard output, and it gives up when
    /// standard input ends
    #[arg(long, hide = true)]
    pub tethered: bool,
    /// The editor's unsaved text, in place of what SCENE holds
    #[arg(long, hide = true, requires = "tethered")]
    pub draft: Option<PathBuf>,
    /// The film of an earlier draft, whose past need not be simulated again
    #[arg(long, hide = true, requires = "draft")]
    pub after: Option<PathBuf>,
    /// Go on with an interrupted or shorter run of the same scene, in a `.flip` file
    #[arg(long)]
    pub resume: bool,
    /// Then export the film to this `.mp4`, `.webm`, `.gif` or `.apng`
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

#[derive(clap::Args)]
pub struct Overrides {
    /// Change a room setting; may be repeated
    #[arg(long, value_name = "SETTING=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Frames in a second of film
    #[arg(long)]
    fps: Option<String>,
    /// The number of the last frame
    #[arg(long, value_name = "N", conflicts_with = "duration")]
    frames: Option<String>,
    /// Seconds of film
    #[arg(long, value_name = "SECONDS")]
    duration: Option<String>,
    /// How attraction is summed: auto, naive, simd or tree
    #[arg(long)]
    engine: Option<String>,
    /// Decides all that is random
    #[arg(long)]
    seed: Option<String>,
}

impl Run {
    pub fn output(&self) -> &Path {
        self.output.as_deref().or(self.out.as_deref()).unwrap_or(Path::new("input.csv"))
    }

    pub fn policy(&self, output: Output) -> Overwrite {
        self.force.policy(output).reading(&self.scene)
    }
}

impl Overrides {
    /// Every setting with its value. The short forms come last, and so win.
    pub fn all(&self) -> Vec<(String, String)> {
        let Self { set, fps, frames, duration, engine, seed } = self;
        let short = [
            ("fps", fps),
            ("frames", frames),
            ("duration", duration),
            ("engine", engine),
            ("seed", seed),
        ];
        let short =
            short.into_iter().filter_map(|(name, value)| Some((name.into(), value.clone()?)));
        set.iter().cloned().chain(short).collect()
    }
}

pub fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write SETTING=VALUE, as in gravity=500")?;
    Ok((name.to_owned(), value.to_owned()))
}
