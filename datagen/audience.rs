//! Who is told of a run as it goes: a preview window, or the process that started it.

use std::io;
use std::process::{ChildStdin, Stdio};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use flipbook_cli::{Cue, cannot_start, say, sibling};
use flipbook_formats::Diagnostic;

pub enum Audience {
    Nobody,
    Parent,
    /// A window that opens with the first thing there is to show.
    Expected,
    Window {
        /// The window closes when this does.
        cues: ChildStdin,
        /// Ends with the window, and tells whether it was the user who closed it.
        usher: JoinHandle<bool>,
    },
}

impl Audience {
    pub fn tell(&mut self, cue: &Cue) {
        if matches!((&*self, cue), (Self::Expected, Cue::Film { .. } | Cue::Error(_))) {
            let no_window = |error| {
                say(Diagnostic::warning(
                    format!("{error:#}"),
                    "the film is written without a preview",
                ));
                Self::Nobody
            };
            *self = Self::open_window().unwrap_or_else(no_window);
        }
        match self {
            Self::Parent => cue.send(io::stdout()),
            Self::Window { cues, .. } => cue.send(cues),
            Self::Nobody | Self::Expected => {}
        }
    }

    fn open_window() -> Result<Self> {
        let mut play = sibling("play")?;
        play.arg("--cued").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut play = play.spawn().with_context(|| cannot_start(&play))?;
        let cues = play.stdin.take().context("`play` has no input")?;
        let usher = thread::spawn(move || {
            let Ok(ended) = play.wait_with_output() else { return false };
            // The film is written all the same, so what stops the window is only a warning here.
            if !ended.status.success() {
                let said = String::from_utf8_lossy(&ended.stderr);
                match said.split_once("error: ") {
                    Some((_, cause)) => {
                        say(format_args!("warning: no preview: {}", cause.trim_end()))
                    }
                    None => say(format!(
                        "warning: no preview: `play` ended with {}\n{said}",
                        ended.status
                    )
                    .trim_end()),
                }
            }
            ended.status.success()
        });
        Ok(Self::Window { cues, usher })
    }

    pub fn is_in_window(&self) -> bool {
        matches!(self, Self::Window { .. })
    }

    /// Whether the user has just closed the window.
    pub fn has_left(&mut self) -> bool {
        matches!(self, Self::Window { usher, .. } if usher.is_finished()) && self.wait()
    }

    /// Waits for the window to end, and tells whether the user closed it.
    pub fn wait(&mut self) -> bool {
        match std::mem::replace(self, Self::Nobody) {
            Self::Window { cues: _open, usher } => usher.join().unwrap_or(false),
            _ => false,
        }
    }
}
