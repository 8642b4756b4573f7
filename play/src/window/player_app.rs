//! The plain window: a film, and what replaces it as `datagen` runs again.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::Duration;

use anyhow::Result;
use flipbook_cli::{ChildMessage, FileWatcher, describe};
use flipbook_formats::View;
use flipbook_formats::scene::Scene;
use flipbook_render::FrameSource;

use super::film_view::FilmView;
use super::input::Input;
use super::{Args, Content};
use crate::film::FilmSource;

pub struct PlayerApp<'a> {
    args: &'a Args,
    film_view: FilmView,
    updates: Updates,
}

enum Updates {
    /// The file is opened again whenever another takes its place.
    File(FileWatcher),
    Cues(Receiver<ChildMessage>),
}

impl<'a> PlayerApp<'a> {
    pub fn of_file(args: &'a Args) -> Result<Self> {
        let updates = Updates::File(FileWatcher::on(&args.file));
        let (source, view) = film(args, &args.file, None)?;
        Ok(Self { args, film_view: FilmView::new(source, view, args.scale.factor()), updates })
    }

    /// Waits for the first message, which is a film or an error.
    pub fn of_messages(args: &'a Args) -> Result<Self> {
        let messages = ChildMessage::listen(std::io::stdin());
        let first = messages.recv()?;
        let (source, view) = match &first {
            ChildMessage::Film { path, frames } => film(args, path.as_ref(), *frames)?,
            _ => {
                let room = Scene::parse(b"[room]", Path::new(""), &[])?.header();
                (FilmSource::blank(&room, "no film yet")?, View::default())
            }
        };
        let mut film_view = FilmView::new(source, view, args.scale.factor());
        if let ChildMessage::Error(text) = first {
            film_view.set_banner(Some(text));
        }
        Ok(Self { args, film_view, updates: Updates::Cues(messages) })
    }

    fn next_message(&mut self) -> Option<ChildMessage> {
        let length = self.film_view.player().length;
        match &mut self.updates {
            Updates::File(watcher) => {
                let path = &self.args.file;
                // A file that grows is still the same film.
                let is_new = watcher.was_saved() && !length.is_growing && path.is_file();
                is_new.then(|| ChildMessage::Film { path: path.into(), frames: None })
            }
            Updates::Cues(messages) => {
                let message = messages.try_recv();
                self.film_view.is_done |= matches!(message, Err(TryRecvError::Disconnected));
                message.ok()
            }
        }
    }

    fn take(&mut self, message: ChildMessage) {
        match message {
            ChildMessage::Film { path, frames } => {
                match film(self.args, &PathBuf::from(path), frames) {
                    Ok(film) => {
                        self.film_view.load(Some(film));
                        self.film_view.set_banner(None);
                    }
                    Err(error) => self.film_view.set_banner(Some(describe(&error))),
                }
            }
            ChildMessage::Error(text) => self.film_view.set_banner(Some(text)),
            ChildMessage::Warning(text) => {
                self.film_view.notify(text.lines().next().unwrap_or_default())
            }
            ChildMessage::Images(_) => {}
        }
    }
}

fn film(args: &Args, path: &Path, frames: Option<u64>) -> Result<(FilmSource, View)> {
    let mut source = FilmSource::follow(path)?;
    source.announced = frames;
    let view = args.view.applied_to(source.header())?;
    Ok((source, view))
}

impl Content for PlayerApp<'_> {
    fn film_view(&mut self) -> &mut FilmView {
        &mut self.film_view
    }

    fn advance(&mut self, elapsed: Duration, inputs: Vec<Input>) -> Result<()> {
        while let Some(message) = self.next_message() {
            self.take(message);
        }
        self.film_view.advance(elapsed)?;
        inputs.into_iter().try_for_each(|input| self.film_view.handle(input))
    }
}
