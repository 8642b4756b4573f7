//! `--watch`: a run for each save of the scene.
//!
//! Each run is a process of its own, which can be stopped in the middle of the longest frame.

use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::Result;
use flipbook_cli::{ChildGuard, ChildMessage, FileWatcher, Interruption, say};

use super::Run;
use crate::recording::ProgressSink;

/// It ends at Ctrl-C, or when the user closes the window.
pub fn run(args: &Run, mut sink: ProgressSink) -> Result<()> {
    let inform = |line: String| (!args.quiet).then(|| say(line));
    let (interruption, mut watcher) = (Interruption::watch(), FileWatcher::on(&args.scene));
    inform(format!("watching {}; Ctrl-C ends", args.scene.display()));
    let (mut run, mut error) = (Some(start()?), None);
    // Whether the window has OUT, rather than nothing or the remains of a run.
    let mut shows_output = false;
    while !interruption.has_come() && !sink.is_closed() {
        if watcher.was_saved() {
            drop(run.take());
            inform(format!("\n{} has changed", args.scene.display()));
            (run, error) = (Some(start()?), None);
        }
        let (messages, status) = run.as_mut().map_or(Ok((Vec::new(), None)), ChildGuard::poll)?;
        for message in messages {
            shows_output &= !matches!(message, ChildMessage::Film { .. });
            match message {
                ChildMessage::Images(paths) => {
                    watcher.watch_also(paths.into_iter().map(Into::into))
                }
                ChildMessage::Error(_) => error = Some(message),
                _ => sink.send(&message),
            }
        }
        if let Some(status) = status.filter(|_| !interruption.has_come()) {
            run = None;
            if !status.success() {
                if !shows_output && args.output().exists() {
                    sink.send(&ChildMessage::Film { path: args.output().into(), frames: None });
                }
                sink.send(&error.take().unwrap_or_else(|| stopped(status)));
            }
            shows_output = args.output().exists();
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    if run.is_some() {
        inform("the last run was not complete, and is dropped".into());
    }
    Ok(())
}

/// Starts one run with the command line of this process.
fn start() -> Result<ChildGuard> {
    let mut datagen = Command::new(std::env::current_exe()?);
    ChildGuard::start(datagen.arg("--child").args(std::env::args_os().skip(1)))
}

fn stopped(status: ExitStatus) -> ChildMessage {
    let error = format!("error: the run ended with {status}");
    say(&error);
    ChildMessage::Error(error)
}
