//! Child processes that cannot outlive their parent.
//!
//! The parent holds the child's standard input and never writes to it. However the parent ends, the
//! system closes that pipe, and the child gives up.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{Receiver, TryRecvError};

use anyhow::{Context, Result};

use super::{ChildMessage, Interruption};
use crate::files::abandon_all;

/// The child's side: from now on it gives up when its input ends, or at an [`Interruption`].
pub fn exit_with_parent() {
    let interruption = Interruption::watch();
    std::thread::spawn(move || {
        while !interruption.has_come() {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        abandon_all()
    });
    std::thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandon_all()
    });
}

/// The parent's side. Dropping it ends the child.
pub struct ChildGuard {
    child: Child,
    messages: Receiver<ChildMessage>,
}

impl ChildGuard {
    /// `command` must have the flag `--child`.
    pub fn start(command: &mut Command) -> Result<Self> {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = started.with_context(|| cannot_start(command))?;
        let messages = ChildMessage::listen(child.stdout.take().context("a child has no output")?);
        Ok(Self { child, messages })
    }

    /// The messages that have come, and how the child ended if they are its last.
    pub fn poll(&mut self) -> Result<(Vec<ChildMessage>, Option<ExitStatus>)> {
        let mut messages = Vec::new();
        loop {
            match self.messages.try_recv() {
                Ok(message) => messages.push(message),
                Err(TryRecvError::Empty) => return Ok((messages, None)),
                Err(TryRecvError::Disconnected) => return Ok((messages, self.child.try_wait()?)),
            }
        }
    }

    pub fn wait(mut self) -> io::Result<ExitStatus> {
        let _input = self.child.stdin.take();
        self.child.wait()
    }
}

impl Drop for ChildGuard {
    fn drop(&mut self) {
        drop(self.child.stdin.take());
        let _ = self.child.wait();
    }
}

/// The other program, from the folder of this one: a `play` on the search path may be SoX's.
pub fn sibling(name: &str) -> io::Result<Command> {
    let file = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    Ok(Command::new(std::env::current_exe()?.with_file_name(file)))
}

/// The message for the failure of a [`sibling`].
pub fn cannot_start(command: &Command) -> String {
    let program = command.get_program().display();
    format!("cannot start {program}; `datagen` and `play` belong in one folder")
}
