//! Exports the film on screen, or a marked range of it, through a `play export` of its own.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use anyhow::{Context, Result};
use flipbook_cli::{cannot_start, free_name, sibling};
use flipbook_formats::View;
use flipbook_viewer::Key;
use serde_json::Value;

use super::dialog::Dialog;
use crate::film::FilmSource;

/// The extension of an export, or none to call it off.
pub type Format = Option<&'static str>;

#[derive(Default)]
pub struct Exporter {
    /// The first and the last frame, where they are marked.
    pub marks: [Option<u64>; 2],
    /// The export that waits for the end of the film.
    pub due: Format,
    running: Option<Export>,
}

/// It goes on by itself if the window is closed.
struct Export {
    child: Child,
    target: PathBuf,
    errors: File,
}

impl Exporter {
    /// Marks the first (0) or the last (1) frame, or takes that mark away if it is there already.
    pub fn mark(&mut self, end: usize, frame: u64) {
        self.marks[end] = Some(frame).filter(|_| self.marks[end] != Some(frame));
        if let [Some(first), Some(last)] = self.marks
            && first > last
        {
            self.marks[1 - end] = None;
        }
    }

    pub fn range(&self, last: u64) -> [u64; 2] {
        [self.marks[0].unwrap_or(0), self.marks[1].unwrap_or(last)].map(|frame| frame.min(last))
    }

    pub fn dialog(&self, last: u64) -> Dialog<Format> {
        let [first, last] = self.range(last);
        Dialog {
            title: format!("Export frames {first} to {last}"),
            text: "The keys , and . mark the first and the last frame.".into(),
            answers: &[
                (Some("mp4"), "MP4 (M)", &[Key::Char('m'), Key::Enter]),
                (Some("webm"), "WebM (W)", &[Key::Char('w')]),
                (Some("gif"), "GIF (G)", &[Key::Char('g')]),
                (Some("html"), "Page (P)", &[Key::Char('p')]),
                (None, "Cancel", &[Key::Escape]),
            ],
        }
    }

    /// What is under way, for the status line.
    pub fn status(&self) -> Option<String> {
        let running =
            self.running.as_ref().map(|export| format!("exporting {}", export.target.display()));
        running.or_else(|| self.due.map(|_| "the export waits for the end of the film".into()))
    }

    /// Starts the export that is due, as a free name from `stem`, unless one is still running.
    pub fn start(&mut self, film: &FilmSource, view: &View, last: u64, stem: &Path) -> Result<()> {
        let Some(format) = self.due.take_if(|_| self.running.is_none()) else { return Ok(()) };
        let (target, errors) = (
            free_name(stem, format),
            tempfile::tempfile().context("cannot make a temporary file")?,
        );
        let (mut play, [first, last]) = (sibling("play")?, self.range(last));
        play.args(["export", "--quiet"]).args(flags(view));
        play.args((self.marks != [None; 2]).then(|| format!("--frames={first}..{last}")));
        play.args(["--", "-"])
            .arg(&target)
            .stdin(film.bytes()?)
            .stdout(Stdio::null())
            .stderr(errors.try_clone()?);
        self.running = Some(Export {
            child: play.spawn().with_context(|| cannot_start(&play))?,
            target,
            errors,
        });
        Ok(())
    }

    /// For an export that has just ended: its file if it was written, and what it had to say.
    pub fn poll(&mut self) -> Result<Option<(Option<PathBuf>, String)>> {
        let status =
            self.running.as_mut().map(|export| export.child.try_wait()).transpose()?.flatten();
        let Some((status, mut export)) =
            status.and_then(|status| Some((status, self.running.take()?)))
        else {
            return Ok(None);
        };
        export.errors.rewind()?;
        Ok(Some((status.success().then_some(export.target), io::read_to_string(export.errors)?)))
    }
}

/// The flags that give an export what the viewer has chosen.
fn flags(view: &View) -> Vec<String> {
    let fields = serde_json::to_value(view).unwrap_or_default();
    let flag = |&setting: &&str| {
        let value = match (setting, &fields[setting]) {
            ("look_at", _) => {
                view.look_x.zip(view.look_y).map_or("off".into(), |(x, y)| format!("{x:e},{y:e}"))
            }
            ("trails", _) if view.trails.is_infinite() => "all".into(),
            ("grid", _) if view.grid == Some(0.0) => "on".into(),
            (_, Value::String(text)) if !text.is_empty() => text.clone(),
            (_, Value::Number(number)) => number.to_string(),
            (_, Value::Bool(true)) => "on".into(),
            _ => "off".into(),
        };
        format!("--{}={value}", setting.replace('_', "-"))
    };
    let picture =
        view.picture_width.zip(view.picture_height).map(|(x, y)| format!("--picture={x}x{y}"));
    view.overridden.iter().map(flag).chain(picture).collect()
}
