//! `manifest.csv`: each run's parameters, status and final totals. All shards write to the one file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use csv::StringRecord;
use flipbook_cli::{AtomicFile, Output};
use flipbook_formats::animation::Frame;
use flipbook_formats::as_text_cell;
use flipbook_formats::scene::runs::Runs;

use super::{Args, file_name};

pub const NAME: &str = "manifest.csv";
const RESULTS: &str = "status,file,frame,time,bodies,bonds,mass,px,py,angular_momentum,kinetic,potential,energy,collisions,error,heat,work";

pub struct Entry {
    pub run: u64,
    /// The run's last frame, or the message of its failure.
    pub outcome: Result<Ending, String>,
}

/// The last frame of a run.
pub struct Ending {
    cells: String,
    pub was_complete: bool,
}

impl Ending {
    pub fn of(frame: &Frame, was_complete: bool) -> Self {
        let all = frame.totals.unwrap_or_default();
        let (bodies, bonds, sums) = (
            frame.bodies.len(),
            frame.bonds.len(),
            all.sums().map(|sum| format!("{sum:?}")).join(","),
        );
        Self {
            cells: format!(
                "{},{:?},{bodies},{bonds},{sums},{},,{:?},{:?}",
                frame.index,
                frame.time,
                all.collisions,
                all.heat.unwrap_or_default(),
                all.work.unwrap_or_default()
            ),
            was_complete,
        }
    }
}

/// The cells that a run's row starts with.
fn parameters(runs: &Runs, run: u64) -> Vec<String> {
    let cell = |value: String| {
        if value.parse::<f64>().is_ok() { value } else { as_text_cell(&value).into() }
    };
    std::iter::once(run.to_string()).chain(runs.values(run).into_iter().map(cell)).collect()
}

/// Adds these entries to those of other shards of the same sweep, and gives the file's path.
/// `removed` are the runs whose stale films have been removed, in order.
pub fn update(args: &Args, runs: &Runs, entries: &[Entry], removed: &[u64]) -> Result<PathBuf> {
    let path = args.folder().join(NAME);
    let has_lost_film = |run: u64| {
        removed.binary_search(&run).is_ok() && !args.folder().join(file_name(run)).exists()
    };
    AtomicFile::rewrite_in_turn(&path, &args.policy(Output::Manifest), |output| {
        write(output, &path, runs, entries, &has_lost_film)
    })?;
    Ok(path)
}

fn write(
    output: &mut AtomicFile,
    path: &Path,
    runs: &Runs,
    entries: &[Entry],
    has_lost_film: &dyn Fn(u64) -> bool,
) -> Result<()> {
    // A remark may have the name of one of our own columns.
    let headings = runs.headings().map(|name| {
        match name == "run" || RESULTS.split(',').any(|own| own == name) {
            true => format!("#{name}").into(),
            false => as_text_cell(name),
        }
    });
    let heading: StringRecord = ["run".into()]
        .into_iter()
        .chain(headings)
        .chain(RESULTS.split(',').map(Into::into))
        .collect();
    let mut rows = BTreeMap::new();
    if let Ok(mut earlier) = csv::Reader::from_path(path)
        && earlier.headers().is_ok_and(|own| *own == heading)
    {
        for row in earlier.records().flatten() {
            let is_of = |run: &u64| {
                *run < runs.count()
                    && !has_lost_film(*run)
                    && parameters(runs, *run).iter().zip(&row).all(|(a, b)| a == b)
            };
            rows.extend(row[0].parse().ok().filter(is_of).map(|run| (run, row.clone())));
        }
    }
    for Entry { run, outcome } in entries {
        let mut row = StringRecord::from(parameters(runs, *run));
        match outcome {
            Ok(ending) => {
                row.extend(["ok", &file_name(*run)].into_iter().chain(ending.cells.split(',')))
            }
            Err(error) => {
                let cause = as_text_cell(
                    error.lines().find_map(|line| line.strip_prefix("error: ")).unwrap_or(error),
                );
                let blanks = std::iter::repeat_n("", heading.len() - row.len() - 4);
                row.extend(["failed"].into_iter().chain(blanks).chain([&*cause, "", ""]));
            }
        }
        rows.insert(*run, row);
    }
    let mut writer = csv::Writer::from_writer(output);
    std::iter::once(&heading).chain(rows.values()).try_for_each(|row| writer.write_record(row))?;
    Ok(writer.flush()?)
}
