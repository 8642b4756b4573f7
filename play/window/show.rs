//! One film on show: from the viewer's choices to the window's pixels.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_formats::View;
use flipbook_formats::animation::Header;
use flipbook_render::{Camera, Canvas, Renderer};
use glam::DVec2;

use super::input::Input;
use super::layout::Layout;
use super::survey::Survey;
use super::viewer::{Request, Sight, Viewer};
use super::{panels, strip};
use crate::director::{Director, Take};
use crate::export::images;
use crate::reel::{Length, Reel};

pub struct Show {
    director: Director,
    header: Header,
    viewer: Viewer,
    survey: Survey,
    layout: Layout,
    renderer: Renderer,
    /// The film's picture alone, what it was made from, and how it was seen.
    picture: Canvas,
    drawn: Option<(f64, View)>,
    take: Option<Take>,
    camera: Camera,
    notice: Option<(String, Instant)>,
    /// The whole window, and the film's length and survey in it. `None` if it is out of date.
    pub screen: Canvas,
    composed: Option<(Length, usize)>,
    pub is_done: bool,
}

impl Show {
    pub fn new(reel: Reel, view: View, unit: f64) -> Result<Self> {
        let header = reel.header().clone();
        Ok(Self {
            survey: Survey::start(reel.reopen()?),
            director: Director::new(reel),
            viewer: Viewer::new(header.stage.fps, view),
            header,
            layout: Layout { size: DVec2::ZERO, unit },
            renderer: Renderer::default(),
            picture: Canvas::new(1, 1),
            drawn: None,
            take: None,
            camera: Camera::default(),
            notice: None,
            screen: Canvas::new(1, 1),
            composed: None,
            is_done: false,
        })
    }

    /// It holds still while the film plays.
    pub fn title(&self) -> String {
        let (name, player) = (self.director.reel.name(), &self.viewer.player);
        match player.is_playing {
            true => format!("{name} - playing - Flipbook"),
            false => format!(
                "{name} - paused at frame {} of {} - Flipbook",
                player.frame(),
                player.last()
            ),
        }
    }

    pub fn is_playing(&self) -> bool {
        self.viewer.player.is_playing
    }

    pub fn advance(&mut self, elapsed: Duration, inputs: Vec<Input>) -> Result<()> {
        self.viewer.player.length = self.director.reel.length()?;
        if !self.viewer.is_scrubbing() {
            self.viewer.player.tick(elapsed);
        }
        for input in inputs {
            if matches!(input, Input::Key(minifb::Key::S))
                || !matches!(input, Input::Key(_) | Input::Move(_))
            {
                self.draw_picture()?;
            }
            let mut sight = Sight {
                header: &self.header,
                layout: self.layout,
                camera: self.camera,
                take: self.take.as_ref(),
            };
            let request = self.viewer.handle(input, &mut sight);
            self.camera = sight.camera;
            self.composed = self.composed.filter(|_| matches!(input, Input::Move(_)));
            let notice = match request {
                Some(Request::Screenshot) => self.screenshot(),
                Some(Request::Tell(text)) => text.to_owned(),
                Some(Request::Quit) | None => {
                    self.is_done |= request.is_some();
                    continue;
                }
            };
            self.notice = Some((notice, Instant::now()));
        }
        if self.notice.take_if(|(_, since)| since.elapsed().as_secs() >= 3).is_some() {
            self.composed = None;
        }
        Ok(())
    }

    /// Brings `screen` up to date for a window of this size, and tells whether it changed.
    pub fn draw(&mut self, (width, height): (usize, usize)) -> Result<bool> {
        let size = DVec2::new(width as f64, height as f64).max(DVec2::ONE);
        if std::mem::replace(&mut self.layout.size, size) != size {
            self.screen = Canvas::new(width, height);
            self.picture = Canvas::new(width, self.layout.picture().max.y as usize);
            (self.drawn, self.composed) = (None, None);
        }
        self.draw_picture()?;
        let state = Some((self.viewer.player.length, self.survey.findings().stretches.len()));
        let is_stale = std::mem::replace(&mut self.composed, state) != state;
        if is_stale {
            self.compose();
        }
        Ok(is_stale)
    }

    fn draw_picture(&mut self) -> Result<()> {
        let Viewer { player, view, .. } = &self.viewer;
        let wanted = Some((player.shown(), view.clone()));
        if player.length.frames == 0 || self.drawn == wanted {
            return Ok(());
        }
        self.take = None;
        let take = self.director.take(player.shown(), view)?;
        let ahead = Some(player.frame() + 1)
            .filter(|&next| player.is_playing && !player.is_reversed && next <= player.last());
        let (camera, held) = rayon::join(
            || self.renderer.draw(&take.shot(&self.header, view), &mut self.picture),
            || ahead.map_or(Ok(()), |next| self.director.reel.hold(next)),
        );
        self.survey.note(&take.frame);
        (self.camera, self.take, self.drawn, self.composed) = (camera, Some(take), wanted, None);
        held
    }

    fn compose(&mut self) {
        let (viewer, layout, findings) = (&self.viewer, self.layout, self.survey.findings());
        self.screen.pixels_mut()[..self.picture.pixels().len()]
            .copy_from_slice(self.picture.pixels());
        let (mut painter, frame) =
            (self.screen.painter(), self.take.as_ref().map(|take| &*take.frame));
        strip::timeline(&mut painter, layout, &viewer.player, &findings);
        strip::status(
            &mut painter,
            layout,
            &viewer.player,
            frame,
            self.notice.as_ref().map(|(text, _)| text.as_str()),
        );
        painter.clip_to(layout.picture());
        if let Some((take, id)) = self.take.as_ref().zip(viewer.selected) {
            panels::selection(
                &mut painter,
                layout,
                &take.shot(&self.header, &viewer.view),
                &self.camera,
                id,
            );
        }
        if let Some(frame) = frame.filter(|_| viewer.shows_graphs) {
            panels::graphs(&mut painter, layout, &findings, frame.time);
        }
        if viewer.shows_help {
            panels::help(&mut painter, layout);
        }
    }

    /// Saves the picture in the working folder under a name that is free, and says how that went.
    fn screenshot(&self) -> String {
        let film = Path::new(self.director.reel.name());
        let stem = format!(
            "{}-{}",
            film.file_stem().unwrap_or_default().display(),
            self.viewer.player.frame()
        );
        let names = (1..).map(|copy| {
            PathBuf::from(if copy == 1 {
                format!("{stem}.png")
            } else {
                format!("{stem}-{copy}.png")
            })
        });
        let path = names.into_iter().find(|path| !path.exists()).unwrap_or_default();
        match images::save(&self.picture, &path, film) {
            Ok(()) => format!("saved {}", path.display()),
            Err(error) => error.to_string().lines().next().unwrap_or_default().to_owned(),
        }
    }
}
