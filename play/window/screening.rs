//! The plain window: a film, and what replaces it as `datagen` runs again.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use anyhow::Result;
use flipbook_cli::{Cue, Lookout, describe};
use flipbook_formats::View;
use flipbook_formats::scene::Scene;

use super::input::Input;
use super::show::Show;
use super::{Args, Content};
use crate::reel::Reel;

pub struct Screening<'a> {
    args: &'a Args,
    show: Show,
    feed: Feed,
}

enum Feed {
    /// The file is opened again whenever another takes its place.
    File(Lookout),
    Cues(Receiver<Cue>),
}

impl<'a> Screening<'a> {
    pub fn of_file(args: &'a Args) -> Result<Self> {
        let feed = Feed::File(Lookout::on(&args.file));
        let (reel, view) = film(args, &args.file, None)?;
        Ok(Self { args, show: Show::new(reel, view, args.scale.ui_scale), feed })
    }

    /// Waits for the first cue, which is a film or an error.
    pub fn of_cues(args: &'a Args) -> Result<Self> {
        let cues = Cue::listen(std::io::stdin());
        let first = cues.recv()?;
        let (reel, view) = match &first {
            Cue::Film { path, frames } => film(args, path.as_ref(), *frames)?,
            _ => {
                let room = Scene::parse(b"[room]", Path::new(""), &[])?.header();
                (Reel::blank(&room, "no film yet")?, View::default())
            }
        };
        let mut show = Show::new(reel, view, args.scale.ui_scale);
        if let Cue::Error(text) = first {
            show.announce(Some(text));
        }
        Ok(Self { args, show, feed: Feed::Cues(cues) })
    }

    fn next_cue(&mut self) -> Option<Cue> {
        let length = self.show.viewer.player.length;
        match &mut self.feed {
            Feed::File(lookout) => {
                let path = &self.args.file;
                // A file that grows is still the same film.
                let is_new = lookout.has_news() && !length.is_growing && path.is_file();
                is_new.then(|| Cue::Film { path: path.into(), frames: None })
            }
            Feed::Cues(cues) => {
                let cue = cues.try_recv();
                self.show.is_done |= matches!(cue, Err(TryRecvError::Disconnected));
                cue.ok()
            }
        }
    }

    fn take(&mut self, cue: Cue) {
        match cue {
            Cue::Film { path, frames } => match film(self.args, &PathBuf::from(path), frames) {
                Ok(film) => {
                    self.show.load(Some(film));
                    self.show.announce(None);
                }
                Err(error) => self.show.announce(Some(describe(&error))),
            },
            Cue::Error(text) => self.show.announce(Some(text)),
            Cue::Warning(text) => self.show.tell(text.lines().next().unwrap_or_default()),
            Cue::Images(_) => {}
        }
    }
}

fn film(args: &Args, path: &Path, frames: Option<u64>) -> Result<(Reel, View)> {
    let mut reel = Reel::follow(path)?;
    reel.announced = frames;
    let view = args.view.applied_to(reel.header())?;
    Ok((reel, view))
}

impl Content for Screening<'_> {
    fn show(&mut self) -> &mut Show {
        &mut self.show
    }

    fn advance(&mut self, elapsed: Duration, inputs: Vec<Input>) -> Result<()> {
        while let Some(cue) = self.next_cue() {
            self.take(cue);
        }
        self.show.advance(elapsed)?;
        inputs.into_iter().try_for_each(|input| self.show.handle(input))
    }
}
