//! Who is told of a run as it goes: a preview window, or the process that started it.

use std::io;
use std::process::{ChildStdin, Stdio};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result};
use flipbook_cli::{ChildMessage, cannot_start, say, sibling};
use flipbook_formats::Diagnostic;

pub enum ProgressSink {
    None,
    Parent,
    /// A window that opens with the first thing there is to show.
    PendingWindow,
    Window {
        /// The window closes when this does.
        messages: ChildStdin,
        /// Ends with the window, and tells whether it was the user who closed it.
        waiter: JoinHandle<bool>,
    },
}

impl ProgressSink {
    pub fn send(&mut self, message: &ChildMessage) {
        if matches!(
            (&*self, message),
            (Self::PendingWindow, ChildMessage::Film { .. } | ChildMessage::Error(_))
        ) {
            let no_window = |error| {
                say(Diagnostic::warning(
                    format!("{error:#}"),
                    "the film is written without a preview",
                ));
                Self::None
            };
            *self = Self::open_window().unwrap_or_else(no_window);
        }
        match self {
            Self::Parent => message.send(io::stdout()),
            Self::Window { messages, .. } => message.send(messages),
            Self::None | Self::PendingWindow => {}
        }
    }

    fn open_window() -> Result<Self> {
        let mut play = sibling("play")?;
        play.arg("--messages").stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
        let mut play = play.spawn().with_context(|| cannot_start(&play))?;
        let messages = play.stdin.take().context("`play` has no input")?;
        let waiter = thread::spawn(move || {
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
        Ok(Self::Window { messages, waiter })
    }

    pub fn is_window(&self) -> bool {
        matches!(self, Self::Window { .. })
    }

    /// Whether the user has just closed the window.
    pub fn is_closed(&mut self) -> bool {
        matches!(self, Self::Window { waiter, .. } if waiter.is_finished()) && self.wait()
    }

    /// Waits for the window to end, and tells whether the user closed it.
    pub fn wait(&mut self) -> bool {
        match std::mem::replace(self, Self::None) {
            Self::Window { messages: _open, waiter } => waiter.join().unwrap_or(false),
            _ => false,
        }
    }
}
