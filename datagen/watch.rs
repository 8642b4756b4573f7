//! `--watch`: a run for each save of the scene.
//!
//! Each run is a process of its own, which can be stopped in the middle of the longest frame.

use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::Result;
use flipbook_cli::{Cue, Interruption, Lookout, Tethered, say};

use crate::args::Run;
use crate::audience::Audience;

/// It ends at Ctrl-C, or when the user closes the window.
pub fn run(args: &Run, mut audience: Audience) -> Result<()> {
    let tell = |news: String| (!args.quiet).then(|| say(news));
    let (interruption, mut lookout) = (Interruption::watch(), Lookout::on(&args.scene));
    tell(format!("watching {}; Ctrl-C ends", args.scene.display()));
    let (mut run, mut error) = (Some(start()?), None);
    // Whether the window has OUT, rather than nothing or the remains of a run.
    let mut shows_output = false;
    while !interruption.has_come() && !audience.has_left() {
        if lookout.has_news() {
            drop(run.take());
            tell(format!("\n{} has changed", args.scene.display()));
            (run, error) = (Some(start()?), None);
        }
        let (cues, status) = run.as_mut().map_or(Ok((Vec::new(), None)), Tethered::poll)?;
        for cue in cues {
            shows_output &= !matches!(cue, Cue::Film { .. });
            match cue {
                Cue::Images(paths) => lookout.also(paths.into_iter().map(Into::into)),
                Cue::Error(_) => error = Some(cue),
                _ => audience.tell(&cue),
            }
        }
        if let Some(status) = status.filter(|_| !interruption.has_come()) {
            run = None;
            if !status.success() {
                if !shows_output && args.output().exists() {
                    audience.tell(&Cue::Film { path: args.output().into(), frames: None });
                }
                audience.tell(&error.take().unwrap_or_else(|| stopped(status)));
            }
            shows_output = args.output().exists();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    if run.is_some() {
        tell("the last run was not complete, and is dropped".into());
    }
    Ok(())
}

/// The same command line, for one run.
fn start() -> Result<Tethered> {
    let mut datagen = Command::new(std::env::current_exe()?);
    Tethered::start(datagen.arg("--tethered").args(std::env::args_os().skip(1)))
}

fn stopped(status: ExitStatus) -> Cue {
    let error = format!("error: the run ended with {status}");
    say(&error);
    Cue::Error(error)
}
