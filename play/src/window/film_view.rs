//! One film on screen: from the viewer's choices to the window's pixels.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Result;
use flipbook_cli::{describe, free_name, suffixed};
use flipbook_formats::View;
use flipbook_formats::animation::Header;
use flipbook_render::{Canvas, FrameSource, Length, Rect};
use flipbook_viewer::{Command, Key, Playback, Player, Pointer};
use glam::DVec2;

use super::exporter::Exporter;
use super::input::Input;
use super::layout::Layout;
use super::overview::Overview;
use super::{panels, strip};
use crate::export::images;
use crate::film::FilmSource;

const HELP: &[(&str, &str)] = &[
    ("Space", "pause or play"),
    ("← →", "one frame back or on"),
    ("PgUp PgDn", "one second back or on"),
    ("Home End", "first or last frame"),
    ("R", "reverse"),
    ("[ ] 1", "slower, faster, normal speed"),
    ("Wheel + −", "zoom"),
    ("Drag", "pan"),
    ("0 Z", "fit the room, or the film's own view"),
    ("Click", "show a body's values"),
    ("F M", "follow it, or the centre of mass"),
    ("U", "turn with its orbit"),
    ("T V N G", "trails, velocities, names, grid"),
    ("X O", "forces, strobe"),
    ("C", "colour by speed, mass, id or load"),
    ("E", "graphs of energy and momentum"),
    ("S", "save a screenshot"),
    (", .", "mark the start or the end of a range"),
    ("Ctrl E", "export the film or that range"),
    ("H", "this help"),
    ("Esc Q", "quit"),
];

pub struct FilmView {
    pub playback: Playback<FilmSource>,
    /// The film that takes over once it has come as far as the one on screen, and its view.
    next: Option<(FilmSource, View)>,
    overview: Overview,
    pub layout: Layout,
    /// Whether the mouse holds the timeline. The film stands still meanwhile.
    is_scrubbing: bool,
    notice: Option<(String, Instant)>,
    /// How far the next film has come.
    wait: Option<String>,
    banner: Option<String>,
    pub keys: Vec<(&'static str, &'static str)>,
    pub shows_help: bool,
    exporter: Exporter,
    /// Whether the window asks how to export.
    pub asks_format: bool,
    /// What the names of exports and screenshots start with.
    pub stem: PathBuf,
    /// The whole window, and the film's length and overview in it. `None` if it is out of date.
    pub screen: Canvas,
    composed: Option<(Length, usize)>,
    pub is_done: bool,
}

impl FilmView {
    pub fn new(mut source: FilmSource, view: View, unit: f64) -> Self {
        Self {
            stem: Path::new(source.name()).file_stem().unwrap_or_default().into(),
            overview: source.second_reader.take().map(Overview::start).unwrap_or_default(),
            playback: Playback::new(source, view),
            next: None,
            layout: Layout { size: DVec2::ZERO, unit, side: 0.0 },
            is_scrubbing: false,
            notice: None,
            wait: None,
            banner: None,
            keys: HELP.to_vec(),
            shows_help: false,
            exporter: Exporter::default(),
            asks_format: false,
            screen: Canvas::new(1, 1),
            composed: None,
            is_done: false,
        }
    }

    pub fn header(&self) -> &Header {
        self.playback.header()
    }

    pub fn name(&self) -> &str {
        self.playback.source().name()
    }

    pub fn player(&self) -> &Player {
        &self.playback.viewer.player
    }

    pub fn player_mut(&mut self) -> &mut Player {
        &mut self.playback.viewer.player
    }

    /// Goes over to another film at the same time and with the same view. Until that has come so far,
    /// the clock stands still. `None` calls such a change off.
    pub fn load(&mut self, film: Option<(FilmSource, View)>) {
        self.next = film;
    }

    fn switch_film(&mut self) -> Result<()> {
        let Some((source, _)) = &mut self.next else { return Ok(()) };
        if self.playback.is_reached_by(source)?
            && let Some((mut source, view)) = self.next.take()
        {
            self.overview = source.second_reader.take().map(Overview::start).unwrap_or_default();
            self.playback.switch_to(source, view)?;
            self.mark_dirty();
        }
        Ok(())
    }

    /// Whether the latest film is on screen, at the frame that is asked for.
    pub fn is_current(&self) -> bool {
        let player = self.player();
        self.next.is_none() && player.frame() == player.wanted().min(player.last())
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
        let (name, player) = (self.name(), self.player());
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
        self.playback.measure()?;
        if let Some((source, _)) = &mut self.next {
            // The timeline is that of the film to come, so that any place on it can be asked for.
            let coming = source.length()?;
            let length = &mut self.playback.viewer.player.length;
            length.expected = coming.expected.max(length.frames);
            let news = format!(
                "simulating: frame {} of {}",
                coming.frames,
                coming.expected.saturating_sub(1)
            );
            if self.wait.replace(news) != self.wait {
                self.mark_dirty();
            }
        } else if !self.is_scrubbing {
            self.player_mut().tick(elapsed);
        }
        if let Err(error) = self.export() {
            self.set_banner(Some(describe(&error)));
        }
        if self.notice.take_if(|(_, since)| since.elapsed().as_secs() >= 3).is_some() {
            self.mark_dirty();
        }
        Ok(())
    }

    /// Starts the export that is due once the film is whole, and tells how the last has ended.
    fn export(&mut self) -> Result<()> {
        if self.next.is_none() && !self.player().length.is_growing && self.exporter.due.is_some() {
            let (playback, last) = (&self.playback, self.player().last());
            self.composed = None;
            self.exporter.start(playback.source(), &playback.viewer.view, last, &self.stem)?;
        }
        if let Some((target, messages)) = self.exporter.poll()? {
            self.notify(target.map_or("the export has failed".into(), |path| {
                format!("saved {}", path.display())
            }));
            self.banner = Some(messages).filter(|text| !text.is_empty()).or(self.banner.take());
        }
        Ok(())
    }

    /// The part of the picture that no banner covers.
    pub fn open_picture(&self) -> Rect {
        let top = self
            .banner
            .as_ref()
            .map_or(0.0, |text| panels::banner_lines(self.layout, text).0.max.y);
        Rect { min: DVec2::Y * top, ..self.layout.picture() }
    }

    pub fn handle(&mut self, input: Input) -> Result<()> {
        let layout = self.layout;
        match input {
            _ if self.asks_format => {
                let Some(format) = self.exporter.dialog(self.player().last()).answer(input, layout)
                else {
                    return Ok(());
                };
                (self.exporter.due, self.asks_format) = (format, false);
            }
            Input::Shortcut(Key::Char('e'), _) => self.asks_format = true,
            Input::Press(at) if at.y < self.open_picture().min.y => self.banner = None,
            Input::Key(key) | Input::Shifted(key) => self.press(key)?,
            Input::Letter(_) | Input::Shortcut(..) => {}
            Input::Press(at) if layout.button().contains(at) => {
                self.player_mut().is_playing ^= true
            }
            Input::Press(at) if !layout.picture().contains(at) => self.scrub(at, true),
            Input::Move(at) if self.is_scrubbing => self.scrub(at, true),
            Input::Release(at) if self.is_scrubbing => self.scrub(at, false),
            Input::Move(at) => {
                self.playback.point(Pointer::Move(at), layout.unit);
                return Ok(());
            }
            Input::Press(at) => {
                self.shows_help = false;
                self.point(Pointer::Press(at))?
            }
            Input::Release(at) => self.point(Pointer::Release(at))?,
            Input::Wheel(at, notches) => self.point(Pointer::Wheel(at, notches))?,
        }
        self.mark_dirty();
        Ok(())
    }

    fn press(&mut self, key: Key) -> Result<()> {
        match key {
            Key::Char('h' | '?') | Key::F1 => self.shows_help ^= true,
            Key::Char('s') => {
                self.draw_picture()?;
                self.notify(self.screenshot());
            }
            Key::Char(sign @ (',' | '.')) => {
                self.exporter.mark(usize::from(sign == '.'), self.player().frame());
                let [first, last] = self.exporter.range(self.player().last());
                self.notify(format!("frames {first} to {last} are marked for export"));
            }
            Key::Escape if self.shows_help => self.shows_help = false,
            Key::Escape | Key::Char('q') => self.is_done = true,
            _ => {
                if let Some(Err(refusal)) = Command::of_key(key).map(|own| self.playback.obey(own))
                {
                    self.notify(refusal);
                }
            }
        }
        Ok(())
    }

    fn point(&mut self, pointer: Pointer) -> Result<()> {
        self.draw_picture()?;
        self.playback.point(pointer, self.layout.unit);
        Ok(())
    }

    fn scrub(&mut self, to: DVec2, goes_on: bool) {
        let (track, last) = (self.layout.track(), self.player().last());
        self.player_mut()
            .go_to(((to.x - track.min.x) / track.size().x * last as f64).round() as u64);
        self.is_scrubbing = goes_on;
    }

    /// Brings `screen` up to date for a window of this size, and tells whether it changed.
    pub fn draw(&mut self, (width, height): (usize, usize)) -> Result<bool> {
        let size = DVec2::new(width as f64, height as f64).max(DVec2::ONE);
        if std::mem::replace(&mut self.layout.size, size) != size {
            self.screen = Canvas::new(width, height);
            let picture = self.layout.picture().max;
            self.playback.resize(picture.x as usize, picture.y as usize);
            self.mark_dirty();
        }
        self.draw_picture()?;
        let state = Some((self.player().length, self.overview.bins().by_frame.len()));
        let is_stale = std::mem::replace(&mut self.composed, state) != state;
        if is_stale {
            self.compose();
        }
        Ok(is_stale)
    }

    pub fn draw_picture(&mut self) -> Result<()> {
        if self.playback.draw()? {
            self.playback.shot().inspect(|shot| self.overview.note(shot.frame));
            self.mark_dirty();
        }
        Ok(())
    }

    fn compose(&mut self) {
        let (playback, layout, bins) = (&self.playback, self.layout, self.overview.bins());
        let (viewer, picture, shot) = (&playback.viewer, playback.picture(), playback.shot());
        let (width, rows) = (self.screen.width(), picture.pixels().chunks(picture.width()));
        for (line, row) in self.screen.pixels_mut().chunks_mut(width).zip(rows) {
            line[..row.len()].copy_from_slice(row);
        }
        let (mut painter, frame) = (self.screen.painter(), shot.map(|shot| shot.frame));
        strip::timeline(&mut painter, layout, &viewer.player, &bins, self.exporter.marks);
        let export = self.exporter.status();
        strip::status(
            &mut painter,
            layout,
            &viewer.player,
            playback.header(),
            frame,
            self.notice
                .as_ref()
                .map(|(text, _)| text)
                .or(self.next.as_ref().and(self.wait.as_ref()))
                .or(export.as_ref())
                .map(String::as_str),
        );
        painter.clip_to(layout.picture());
        if let Some((shot, id)) = shot.zip(viewer.selected) {
            panels::selection(&mut painter, layout, &shot, &playback.camera(), id);
        }
        if let Some(frame) = frame.filter(|_| viewer.shows_graphs) {
            panels::graphs(&mut painter, layout, playback.header(), &bins, frame.time);
        }
        if let Some(text) = &self.banner {
            panels::banner(&mut painter, layout, text);
        }
        if self.shows_help {
            panels::help(&mut painter, layout, &self.keys);
        }
        if self.asks_format {
            self.exporter.dialog(viewer.player.last()).paint(&mut painter, layout);
        }
    }

    /// Saves the picture in the working folder under a name that is free, and says how that went.
    fn screenshot(&self) -> String {
        let path = free_name(&suffixed(&self.stem, &format!("-{}", self.player().frame())), "png");
        match images::save(
            self.playback.picture(),
            &path,
            &flipbook_cli::Overwrite::of(flipbook_cli::Output::Export),
        ) {
            Ok(()) => format!("saved {}", path.display()),
            Err(error) => error.to_string().lines().next().unwrap_or_default().to_owned(),
        }
    }
}
