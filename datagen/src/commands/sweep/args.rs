//! The command line of a sweep, and the runs that it asks for.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use flipbook_cli::{Force, Output, Overwrite, Threads, extension, warn};
use flipbook_formats::Diagnostic;
use flipbook_formats::scene::Scene;
use flipbook_formats::scene::runs::Runs;

use crate::commands::overrides::{Overrides, assignment};

#[derive(clap::Args)]
#[command(override_usage = "datagen sweep [OPTIONS] <SCENE> [RUNS] <DIR>")]
pub struct Args {
    /// The scene file
    pub scene: PathBuf,
    /// A CSV file or a workbook with a row for each run, under room settings, variables or `body.column`; may be left out
    #[arg(value_name = "RUNS")]
    first: PathBuf,
    /// The folder for the films and `manifest.csv`
    #[arg(value_name = "DIR")]
    second: Option<PathBuf>,
    /// Run all with each of these values of a setting, a variable or `body.column`; may be repeated
    #[arg(long, value_name = "NAME=A,B,…", value_parser = assignment)]
    grid: Vec<(String, String)>,
    /// Run all with each of these seeds, both ends included
    #[arg(long, value_name = "A..B", value_parser = seeds, conflicts_with = "seed")]
    seeds: Option<RangeInclusive<u64>>,
    /// Do only the runs whose number leaves I when divided by N
    #[arg(long, value_name = "I/N", value_parser = shard, default_value = "0/1")]
    pub shard: Shard,
    #[command(flatten)]
    pub overrides: Overrides,
    #[command(flatten)]
    pub force: Force,
    #[command(flatten)]
    pub threads: Threads,
    /// Show no progress and no summary
    #[arg(short, long)]
    pub quiet: bool,
}

#[derive(Clone, Copy)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    pub fn has(self, run: u64) -> bool {
        run % self.count == self.index
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let numbers = text
        .split_once('/')
        .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    let (index, count) =
        numbers.filter(|(index, count)| index < count).ok_or("write I/N with I from 0 to N − 1")?;
    Ok(Shard { index, count })
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, &'static str> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let range = first.parse().ok().zip(last.parse().ok()).map(|(first, last)| first..=last);
    range
        .filter(|range| !range.is_empty())
        .ok_or("write two whole numbers, the smaller first, as in 1..100")
}

/// The pieces between the commas that stand outside the parentheses of a formula.
fn between_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    text.split(move |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth <= 0
    })
}

impl Args {
    pub fn folder(&self) -> &Path {
        self.second.as_ref().unwrap_or(&self.first)
    }

    pub fn table(&self) -> Option<&Path> {
        self.second.as_ref().map(|_| self.first.as_path())
    }

    pub fn policy(&self, output: Output) -> Overwrite {
        self.table()
            .into_iter()
            .fold(self.force.policy(output).reading(&self.scene), Overwrite::reading)
    }

    pub fn runs<'a>(&self, scene: &'a Scene) -> Result<Runs<'a>> {
        if self.folder().is_file()
            || matches!(extension(self.folder()).as_str(), "csv" | "xlsx" | "ods")
        {
            let remedy = "end the command with the folder for the films";
            return Err(Diagnostic::error(
                format!("{} is no folder", self.folder().display()),
                remedy,
            )
            .into());
        }
        if self.table().is_none() && self.grid.is_empty() && self.seeds.is_none() {
            return Err(Diagnostic::error(
                "the sweep varies nothing",
                "name a table of runs, or give `--seeds` or `--grid`",
            )
            .into());
        }
        let mut runs = Runs::of(scene);
        if let Some(table) = self.table() {
            warn(&runs.add_file(table)?);
        }
        for (name, values) in &self.grid {
            runs.add_values("--grid", name, between_commas(values).map(str::to_owned))?;
        }
        if let Some(seeds) = self.seeds.clone() {
            runs.add_values("--seeds", "seed", seeds.map(|seed| seed.to_string()))?;
        }
        Ok(runs)
    }
}
