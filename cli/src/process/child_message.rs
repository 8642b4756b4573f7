//! What a run tells of itself, a line of JSON at a time: to the window that shows its film, or to
//! the watcher or editor that started it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, channel};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ChildMessage {
    /// The image files that the scene uses.
    Images(Vec<OsString>),
    /// A film has its first frame, and will have so many.
    Film {
        path: OsString,
        frames: Option<u64>,
    },
    Warning(String),
    /// The run has failed.
    Error(String),
}

impl ChildMessage {
    /// A listener that has gone is no reason to stop.
    pub fn send(&self, mut output: impl Write) {
        let sent = serde_json::to_string(self).map_err(io::Error::from);
        let _ = sent.and_then(|line| output.write_all((line + "\n").as_bytes()));
    }

    /// The channel is closed when the input is.
    pub fn listen(input: impl Read + Send + 'static) -> Receiver<Self> {
        let (sender, receiver) = channel();
        let lines = BufReader::new(input).lines().map_while(Result::ok);
        let mut messages = lines.filter_map(|line| serde_json::from_str(&line).ok());
        std::thread::spawn(move || messages.try_for_each(|message| sender.send(message)));
        receiver
    }
}
