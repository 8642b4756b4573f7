//! One film on screen: from the viewer's choices to the window's pixels.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_formats::View;
use flipbook_formats::animation::{Frame, Header};
use flipbook_render::{Camera, Canvas, Renderer, Shot};
use glam::DVec2;

use super::input::Input;
use super::layout::Layout;
use super::overview::Overview;
use super::viewer::{HELP, Request, ViewContext, Viewer};
use super::{panels, strip};
use crate::export::images;
use crate::film::FilmSource;
use flipbook_render::{FrameSource, Length};
use flipbook_render::{ShotBuilder, ShotData};

pub struct FilmView {
    shots: ShotBuilder<FilmSource>,
    header: Header,
    /// The film that takes over once it has come as far as the one on screen, and its view.
    next: Option<(FilmSource, View)>,
    pub viewer: Viewer,
    overview: Overview,
    pub layout: Layout,
    renderer: Renderer,
    /// The film's picture alone, what it was made from, and how it was seen.
    picture: Canvas,
    drawn: Option<(f64, View)>,
    take: Option<ShotData>,
    pub camera: Camera,
    notice: Option<(String, Instant)>,
    /// How far the next film has come.
    wait: Option<String>,
    banner: Option<String>,
    pub keys: Vec<(&'static str, &'static str)>,
    /// The whole window, and the film's length and overview in it. `None` if it is out of date.
    pub screen: Canvas,
    composed: Option<(Length, usize)>,
    pub is_done: bool,
}

impl FilmView {
    pub fn new(mut source: FilmSource, view: View, unit: f64) -> Self {
        let header = source.header().clone();
        Self {
            overview: source.second_reader.take().map(Overview::start).unwrap_or_default(),
            shots: ShotBuilder::new(source),
            viewer: Viewer::new(header.stage.fps, view),
            header,
            next: None,
            layout: Layout { size: DVec2::ZERO, unit, side: 0.0 },
            renderer: Renderer::default(),
            picture: Canvas::new(1, 1),
            drawn: None,
            take: None,
            camera: Camera::default(),
            notice: None,
            wait: None,
            banner: None,
            keys: HELP.to_vec(),
            screen: Canvas::new(1, 1),
            composed: None,
            is_done: false,
        }
    }

    pub fn header(&self) -> &Header {
        &self.header
    }

    pub fn name(&self) -> &str {
        self.shots.cache.source.name()
    }

    /// Goes over to another film at the same time and with the same view. Until that has come so far,
    /// the clock stands still. `None` calls such a change off.
    pub fn load(&mut self, film: Option<(FilmSource, View)>) {
        self.next = film;
    }

    fn switch_film(&mut self) -> Result<()> {
        let player = &mut self.viewer.player;
        let Some((source, _)) = &mut self.next else { return Ok(()) };
        let (length, fps) = (source.length()?, source.header().stage.fps);
        let wanted = (player.wanted() as f64 * fps / player.fps).round() as u64;
        if length.is_growing && length.frames <= wanted.min(length.expected.saturating_sub(1)) {
            return Ok(());
        }
        let Some((mut source, view)) = self.next.take() else { return Ok(()) };
        (player.length, player.fps) = (length, fps);
        player.go_to(wanted);
        self.viewer.adopt(view);
        self.overview = source.second_reader.take().map(Overview::start).unwrap_or_default();
        (self.header, self.shots) = (source.header().clone(), ShotBuilder::new(source));
        (self.take, self.drawn, self.composed) = (None, None, None);
        Ok(())
    }

    /// Whether the latest film is on screen, at the frame that is asked for.
    pub fn is_current(&self) -> bool {
        let player = &self.viewer.player;
        self.next.is_none() && player.frame() == player.wanted().min(player.last())
    }

    /// What has last been drawn.
    pub fn shot(&self) -> Option<Shot<'_>> {
        self.take.as_ref().map(|take| take.shot(&self.header))
    }

    /// Up to `count` frames from the one on screen.
    pub fn ahead(&mut self, count: u64) -> Result<Vec<Arc<Frame>>> {
        let player = &self.viewer.player;
        let wanted: Vec<u64> =
            (player.frame()..player.length.frames).take(count as usize).collect();
        self.shots.cache.frames(&wanted)
    }

    /// Puts a line in the strip for a few seconds.
    pub fn notify(&mut self, notice: impl Into<String>) {
        (self.notice, self.composed) = (Some((notice.into(), Instant::now())), None);
    }

    /// Lays an error or a warning over the picture, or takes it away.
    pub fn set_banner(&mut self, text: Option<String>) {
        (self.banner, self.composed) = (text, None);
    }

    /// Has the screen made again.
    pub fn mark_dirty(&mut self) {
        self.composed = None;
    }

    /// It holds still while the film plays.
    pub fn title(&self) -> String {
        let (name, player) = (self.name(), &self.viewer.player);
        match player.is_playing {
            true => format!("{name} - playing - Flipbook"),
            false => format!(
                "{name} - paused at frame {} of {} - Flipbook",
                player.frame(),
                player.last()
            ),
        }
    }

    pub fn advance(&mut self, elapsed: Duration) -> Result<()> {
        self.switch_film()?;
        self.viewer.player.length = self.shots.cache.source.length()?;
        if let Some((source, _)) = &mut self.next {
            // The timeline is that of the film to come, so that any place on it can be asked for.
            let coming = source.length()?;
            let length = &mut self.viewer.player.length;
            length.expected = coming.expected.max(length.frames);
            let news = format!(
                "simulating: frame {} of {}",
                coming.frames,
                coming.expected.saturating_sub(1)
            );
            if self.wait.replace(news) != self.wait {
                self.mark_dirty();
            }
        } else if !self.viewer.is_scrubbing() {
            self.viewer.player.tick(elapsed);
        }
        if self.notice.take_if(|(_, since)| since.elapsed().as_secs() >= 3).is_some() {
            self.mark_dirty();
        }
        Ok(())
    }

    pub fn handle(&mut self, input: Input) -> Result<()> {
        if matches!(
            input,
            Input::Key(minifb::Key::S) | Input::Press(_) | Input::Release(_) | Input::Wheel(..)
        ) {
            self.draw_picture()?;
        }
        let mut context = ViewContext {
            header: &self.header,
            layout: self.layout,
            camera: self.camera,
            take: self.take.as_ref(),
        };
        let request = self.viewer.handle(input, &mut context);
        self.camera = context.camera;
        self.composed = self.composed.filter(|_| matches!(input, Input::Move(_)));
        match request {
            Some(Request::Screenshot) => self.notify(self.screenshot()),
            Some(Request::Tell(text)) => self.notify(text),
            Some(Request::Quit) => self.is_done = true,
            None => {}
        }
        Ok(())
    }

    /// Brings `screen` up to date for a window of this size, and tells whether it changed.
    pub fn draw(&mut self, (width, height): (usize, usize)) -> Result<bool> {
        let size = DVec2::new(width as f64, height as f64).max(DVec2::ONE);
        if std::mem::replace(&mut self.layout.size, size) != size {
            self.screen = Canvas::new(width, height);
            let picture = self.layout.picture().max;
            self.picture = Canvas::new(picture.x as usize, picture.y as usize);
            (self.drawn, self.composed) = (None, None);
        }
        self.draw_picture()?;
        let state = Some((self.viewer.player.length, self.overview.bins().by_frame.len()));
        let is_stale = std::mem::replace(&mut self.composed, state) != state;
        if is_stale {
            self.compose();
        }
        Ok(is_stale)
    }

    pub fn draw_picture(&mut self) -> Result<()> {
        let Viewer { player, view, .. } = &self.viewer;
        let wanted = Some((player.shown(), view.clone()));
        if player.length.frames == 0 || self.drawn == wanted {
            return Ok(());
        }
        self.take = None;
        let take = self.shots.build(player.shown(), view)?;
        let ahead = Some(player.frame() + 1).filter(|&next| {
            player.is_playing && !player.is_reversed && next < player.length.frames
        });
        let (camera, held) = rayon::join(
            || self.renderer.draw(&take.shot(&self.header), &mut self.picture),
            || ahead.map_or(Ok(()), |next| self.shots.cache.prefetch(next)),
        );
        self.overview.note(&take.frame);
        (self.camera, self.take, self.drawn, self.composed) = (camera, Some(take), wanted, None);
        held
    }

    fn compose(&mut self) {
        let (viewer, layout, bins) = (&self.viewer, self.layout, self.overview.bins());
        let (width, rows) =
            (self.screen.width(), self.picture.pixels().chunks(self.picture.width()));
        for (line, row) in self.screen.pixels_mut().chunks_mut(width).zip(rows) {
            line[..row.len()].copy_from_slice(row);
        }
        let (mut painter, frame) =
            (self.screen.painter(), self.take.as_ref().map(|take| &*take.frame));
        strip::timeline(&mut painter, layout, &viewer.player, &bins);
        strip::status(
            &mut painter,
            layout,
            &viewer.player,
            &self.header,
            frame,
            self.notice
                .as_ref()
                .map(|(text, _)| text)
                .or(self.next.as_ref().and(self.wait.as_ref()))
                .map(String::as_str),
        );
        painter.clip_to(layout.picture());
        if let Some((take, id)) = self.take.as_ref().zip(viewer.selected) {
            panels::selection(&mut painter, layout, &take.shot(&self.header), &self.camera, id);
        }
        if let Some(frame) = frame.filter(|_| viewer.shows_graphs) {
            panels::graphs(&mut painter, layout, &self.header, &bins, frame.time);
        }
        if let Some(text) = &self.banner {
            panels::banner(&mut painter, layout, text);
        }
        if viewer.shows_help {
            panels::help(&mut painter, layout, &self.keys);
        }
    }

    /// Saves the picture in the working folder under a name that is free, and says how that went.
    fn screenshot(&self) -> String {
        let film = Path::new(self.name());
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
        match images::save(
            &self.picture,
            &path,
            &flipbook_cli::Overwrite::of(flipbook_cli::Output::Export),
        ) {
            Ok(()) => format!("saved {}", path.display()),
            Err(error) => error.to_string().lines().next().unwrap_or_default().to_owned(),
        }
    }
}
