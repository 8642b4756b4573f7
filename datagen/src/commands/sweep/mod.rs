//! `datagen sweep`: many variations of one scene, each a film in one folder.

mod args;
mod manifest;
mod stale;

use std::io::BufWriter;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
pub use args::Args;
use flipbook_cli::{
    AtomicFile, Interruption, Output, Overwrite, describe, progress_bar, run_jobs, say, warn,
};
use flipbook_engine::InstructionSet;
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::{Encoding, Frame, Reader, Writer};
use flipbook_formats::scene::Scene;
use flipbook_formats::scene::draft::{Draft, Table};
use flipbook_formats::scene::runs::{Runs, Variation};
use manifest::{Ending, Entry};

use crate::recording::Checkpoints;
use crate::recording::start::{self, instruction_set};

/// The most errors that are printed, and the most warnings. The manifest has the cause of every failure.
const MOST_MESSAGES: usize = 20;

struct Sweep<'a> {
    args: &'a Args,
    runs: Runs<'a>,
    /// The scene that the runs vary, and its text as it can be edited.
    base: &'a Scene,
    draft: Draft,
    /// What may be overwritten: for the films.
    policy: Overwrite,
    instructions: InstructionSet,
    interruption: Interruption,
}

pub fn run(args: &Args) -> Result<()> {
    let (started, overrides) = (Instant::now(), args.overrides.all());
    args.threads.start()?;
    let scene = Scene::open(&args.scene, &overrides)?;
    warn(&scene.warnings);
    let (runs, folder) = (args.runs(&scene)?, args.folder());
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    args.policy(Output::Manifest).check(&folder.join(manifest::NAME))?;
    let own: Vec<u64> = (0..runs.count()).filter(|&run| args.shard.has(run)).collect();
    let sweep = Sweep {
        args,
        runs,
        base: &scene,
        draft: Draft::of(&scene)?,
        policy: args.policy(Output::Film),
        instructions: instruction_set()?,
        interruption: Interruption::watch(),
    };
    let removed = sweep.clear_folder()?;
    let (progress, told) =
        (progress_bar("run", own.len() as u64, args.quiet), [0, 0].map(AtomicUsize::new));
    let tell = |run: u64, message: String| {
        if told[usize::from(message.starts_with("error"))].fetch_add(1, Ordering::Relaxed)
            < MOST_MESSAGES
        {
            progress.suspend(|| say(format_args!("run {run}: {message}")));
        }
    };
    let entries = run_jobs(&own, &sweep.interruption, |&run| {
        let outcome = sweep
            .film(run, |warning| tell(run, warning.to_string()))
            .map_err(|error| describe(&error));
        if let Err(error) = &outcome
            && !sweep.interruption.has_come()
        {
            tell(run, error.clone());
        }
        progress.inc(1);
        Entry { run, outcome }
    });
    drop(progress);
    let manifest = manifest::update(args, &sweep.runs, &entries, &removed)?;

    let failed = entries.iter().filter(|entry| entry.outcome.is_err()).count();
    let kept = entries
        .iter()
        .filter(|entry| entry.outcome.as_ref().is_ok_and(|ending| ending.was_complete))
        .count();
    if let more @ 1.. = told[0].load(Ordering::Relaxed).saturating_sub(MOST_MESSAGES) {
        say(format_args!("note: {more} more warnings"));
    }
    if sweep.interruption.has_come() {
        return Err(Diagnostic::error("interrupted", "run the same command to go on").into());
    }
    if !args.quiet {
        let (made, time) = (entries.len() - failed - kept, started.elapsed().as_secs_f64());
        say(format_args!(
            "{}: {made} made, {kept} complete before, {failed} failed, in {time:.2} s",
            folder.display()
        ));
    }
    let remedy = format!("{} gives the cause of each", manifest.display());
    ensure!(
        failed == 0,
        Diagnostic::error(format!("{failed} of {} runs failed", entries.len()), remedy)
    );
    Ok(())
}

fn file_name(run: u64) -> String {
    format!("{run:06}.flip")
}

impl Sweep<'_> {
    fn scene(&self, run: u64) -> Result<Scene> {
        let Variation { settings, cells, changes } =
            self.runs.variation(run, self.draft.decimals())?;
        let overrides = [self.args.overrides.all(), settings].concat();
        if cells.is_empty() && changes.is_empty() {
            return Ok(Scene::from_text(self.base.text(), &self.args.scene, &overrides)?);
        }
        let mut draft = self.draft.clone();
        let rows = draft.rows(Table::Bodies);
        for (row, column, text) in cells {
            draft.set(rows[row], column, &text);
        }
        for (body, column, text) in changes {
            draft.add(
                Table::Changes,
                &[("time", "0"), ("body", &body), ("setting", column), ("value", &text)],
            );
        }
        Ok(Scene::from_text(&draft.to_string(), &self.args.scene, &overrides)?)
    }

    fn film(&self, run: u64, warn: impl Fn(Diagnostic)) -> Result<Ending> {
        let (scene, target) = (self.scene(run)?, self.path_of(run));
        let checkpoints = Checkpoints::new(&scene, &target);
        if let Some(frame) = checkpoints.complete_to().and_then(|last| last_frame(&target, last)) {
            return Ok(Ending::of(&frame, true));
        }
        let in_scene = |error: Diagnostic| scene.in_file(error, self.args.scene.display());
        let goes_on = || !self.interruption.has_come();
        let mut colors =
            start::photo_colors(&scene, self.instructions, true, goes_on).map_err(in_scene)?;
        let mut simulation =
            start::simulation(&scene, self.instructions, true).map_err(in_scene)?;
        let mut output = AtomicFile::create(&target, &self.policy)?;
        let mut writer = Writer::new(BufWriter::new(&mut output), &scene.header(), Encoding::Flip)?;
        let mut frame = Frame::default();
        loop {
            simulation.capture(&mut frame);
            colors.paint(&mut frame);
            writer.write(&frame)?;
            if frame.index >= simulation.last_frame() {
                break;
            }
            ensure!(goes_on(), "interrupted");
            simulation.advance().map_err(in_scene)?;
        }
        simulation.take_warnings().into_iter().map(in_scene).for_each(warn);
        writer.finish_with_state(|sink| checkpoints.write_state(&simulation, frame.index, sink))?;
        output.commit()?;
        Ok(Ending::of(&frame, false))
    }
}

fn last_frame(film: &Path, last: u64) -> Option<Frame> {
    let (mut film, mut frame) = (Reader::open(film).ok()?, Frame::default());
    film.seek(last).ok()?;
    film.read(&mut frame).ok()?.then_some(frame)
}
