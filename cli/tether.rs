//! Child processes that cannot outlive their parent.
//!
//! The parent holds the child's standard input and never writes to it. However the parent ends, the
//! system closes that pipe, and the child gives up.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError};

use anyhow::{Context, Result};

use crate::{Cue, Interruption, staged};

/// The child's side: from now on it gives up when its input ends, or at an [`Interruption`].
pub fn hold_tether() {
    let interruption = Interruption::watch();
    std::thread::spawn(move || {
        while !interruption.has_come() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        staged::abandon_all()
    });
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        staged::abandon_all()
    });
}

/// The parent's side. Dropping it ends the child.
pub struct Tethered {
    child: Child,
    cues: Receiver<Cue>,
}

impl Tethered {
    /// `command` must have the flag `--tethered`.
    pub fn start(command: &mut Command) -> Result<Self> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.with_context(|| crate::cannot_start(command))?;
        let cues = Cue::listen(child.stdout.take().context("a child has no output")?);
        Ok(Self { child, cues })
    }

    /// The cues that have come, and how the child ended if they are its last.
    pub fn poll(&mut self) -> Result<(Vec<Cue>, Option<ExitStatus>)> {
        let mut cues = Vec::new();
        loop {
            match self.cues.try_recv() {
                Ok(cue) => cues.push(cue),
                Err(TryRecvError::Empty) => return Ok((cues, None)),
                Err(TryRecvError::Disconnected) => return Ok((cues, self.child.try_wait()?)),
            }
        }
    }

    pub fn wait(mut self) -> io::Result<ExitStatus> {
        let _tether = self.child.stdin.take();
        self.child.wait()
    }
}

impl Drop for Tethered {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}
