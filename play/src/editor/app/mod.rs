//! The editor's window: keeps the scene, its film and the screen in step.

mod inputs;
mod saving;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use flipbook_cli::{Interruption, describe};
use flipbook_formats::animation::Frame;
use flipbook_formats::scene::draft::Draft;
use flipbook_render::FrameSource;
use glam::DVec2;

use super::actions::Action;
use super::controls::{self, Panel, Question, Tool};
use super::document::{Document, Version};
use super::gestures::{Gesture, Projection};
use super::panel::{self, Entry, Readout};
use super::runs::{RunEvent, Runs};
use super::selection::{BodyKey, Moment, Selection};
use super::{Args, overlay};
use crate::film::FilmSource;
use crate::window::Content;
use crate::window::film_view::FilmView;
use crate::window::input::Input;

pub struct Editor<'a> {
    args: &'a Args,
    document: Document,
    runs: Runs,
    film_view: FilmView,
    /// What the latest film is of.
    filmed: Option<Rc<Version>>,
    tool: Tool,
    selected: Option<BodyKey>,
    gesture: Option<Gesture>,
    entry: Option<Entry>,
    question: Option<Question>,
    /// What must wait for the film to catch up with the scene, and all that came after it.
    waiting: VecDeque<Input>,
    /// The selected body as it was last seen.
    selection: Option<Selection>,
    /// What the panel shows until there is a film.
    no_frame: Frame,
    /// Whether `--output` is to be written when the run ends.
    is_film_due: bool,
    is_leaving: bool,
    /// The first Ctrl-C asks to quit, and the second does not ask.
    interruption: Option<Interruption>,
}

impl<'a> Editor<'a> {
    pub fn new(args: &'a Args) -> Result<Self> {
        let document = Document::open(&args.scene)?;
        let header = document.now.scene.header();
        let source = FilmSource::blank(&header, &document.path.display().to_string())?;
        let mut film_view = FilmView::new(source, header.view, args.scale.ui_scale);
        film_view.layout.side = (controls::SIZE.x * args.scale.ui_scale).round();
        film_view.player_mut().is_playing = false;
        film_view.keys.splice(..0, controls::HELP.iter().copied());
        if document.path != args.scene {
            film_view.notify(format!("this scene will be saved as {}", document.path.display()));
        }
        Ok(Self {
            args,
            tool: if document.now.scene.rows.is_empty() { Tool::Disc } else { Tool::Move },
            document,
            runs: Runs::new()?,
            film_view,
            filmed: None,
            selected: None,
            gesture: None,
            entry: None,
            question: None,
            waiting: VecDeque::new(),
            selection: None,
            no_frame: Frame::default(),
            is_film_due: false,
            is_leaving: false,
            interruption: Some(Interruption::watch()),
        })
    }

    fn is_now(&self, version: &Option<Rc<Version>>) -> bool {
        version.as_ref().is_some_and(|version| Rc::ptr_eq(version, &self.document.now))
    }

    /// Whether the screen shows the scene as it is, or all of it that there will be.
    fn is_current(&self) -> bool {
        self.is_now(&self.runs.version) && !self.runs.is_starting() && self.film_view.is_current()
    }

    /// `None` unless the frame on screen is of the scene as it is.
    fn moment(&self) -> Option<Moment<'_>> {
        let shot = self
            .film_view
            .playback
            .shot()
            .filter(|_| self.is_now(&self.filmed) && self.film_view.is_current())?;
        Some(Moment { scene: &self.document.now.scene, frame: shot.frame })
    }

    /// The scene as it is at the time on screen, whatever the frame's bodies are of.
    fn rough_moment(&self) -> Moment<'_> {
        let frame = self.film_view.playback.shot().map_or(&self.no_frame, |shot| shot.frame);
        Moment { scene: &self.document.now.scene, frame }
    }

    fn projection(&self) -> Projection {
        Projection {
            camera: self.film_view.playback.camera(),
            time_scale: self.rough_moment().room().time_scale,
        }
    }

    /// Does an action to `base` in a frame of its film, and tells whether that gave a new version.
    fn act_on(&mut self, action: &Action, base: &Version, frame: &Frame, amends: bool) -> bool {
        let draft = Draft::of(&base.scene).map_err(|error| error.to_string());
        let moment = Moment { scene: &base.scene, frame };
        let draft = draft.and_then(|draft| {
            action.apply(draft, moment).map_err(|cause| format!("error: {cause}"))
        });
        match draft
            .and_then(|draft| self.document.check(&draft).map_err(|report| report.to_string()))
        {
            Ok(version) if version.text == self.document.now.text => return false,
            Ok(version) => self.document.take(version, amends),
            Err(text) => {
                self.film_view.set_banner(Some(text));
                return false;
            }
        }
        self.film_view.set_banner(None);
        true
    }

    fn act(&mut self, action: &Action) -> bool {
        let (base, frame) = (self.document.now.clone(), self.rough_moment().frame.clone());
        self.act_on(action, &base, &frame, false)
    }

    /// Starts the run that is due, and takes in what the last one has made.
    fn film(&mut self) -> Result<()> {
        /// In a drag, a run has so long to show its path before the next one takes its place.
        const TURN: Duration = Duration::from_millis(40);
        if self.film_view.is_current() {
            self.runs.note_as_shown();
        }
        let has_its_turn = self.gesture.is_some()
            && self.runs.is_running()
            && (self.runs.is_starting()
                || !self.film_view.is_current()
                || self.runs.started.elapsed() < TURN);
        if !self.is_now(&self.runs.version) && !has_its_turn {
            self.film_view.load(None);
            self.runs.start(&self.document.now, &self.document.path)?;
        }
        for events in self.runs.poll()? {
            match events {
                RunEvent::Film(source) => {
                    let view = source.header().view.clone();
                    self.film_view.load(Some((*source, view)));
                    self.filmed = self.runs.version.clone();
                }
                RunEvent::Warning(text) => self.film_view.set_banner(Some(text)),
                RunEvent::Failure(text, had_film) => {
                    // A scene that cannot even be set up is no place to go on from.
                    if !had_film && self.gesture.is_none() && self.filmed.is_some() {
                        self.document.undo();
                    }
                    self.film_view.set_banner(Some(text));
                }
            }
        }
        Ok(())
    }

    /// The centre of the selected body in the frames to come.
    fn path(&mut self) -> Result<Vec<DVec2>> {
        const SECONDS: f64 = 3.0;
        /// Bodies, summed over those frames.
        const MOST: usize = 1_000_000;
        let player = self.film_view.player();
        let Some(key) = self.selected.filter(|_| !player.is_playing) else {
            return Ok(Vec::new());
        };
        let count = ((SECONDS * player.fps) as usize)
            .min(MOST / self.rough_moment().frame.bodies.len().max(1));
        let Some(version) = self.filmed.clone() else { return Ok(Vec::new()) };
        let frames = self.film_view.playback.ahead(count as u64)?;
        Ok(frames
            .iter()
            .map_while(|frame| Some(Moment { scene: &version.scene, frame }.find(key)?.centre))
            .collect())
    }

    fn look_at_selection(&mut self) {
        if let Some(moment) = self.moment() {
            self.selection = self.selected.and_then(|key| moment.find(key));
        }
    }
}

impl Content for Editor<'_> {
    const LEAST: DVec2 = DVec2::new(480.0, controls::SIZE.y);
    /// Keys and clicks come by different ways, and keep their order only if they are taken at once.
    const RATE: f64 = 250.0;

    fn film_view(&mut self) -> &mut FilmView {
        &mut self.film_view
    }

    fn advance(&mut self, elapsed: Duration, inputs: Vec<Input>) -> Result<()> {
        if self.interruption.take_if(|interruption| interruption.has_come()).is_some() {
            self.quit();
        }
        match self.document.reload_if_saved() {
            Ok(true) => self.film_view.set_banner(None),
            Ok(false) => {}
            Err(error) => self.film_view.set_banner(Some(describe(&error))),
        }
        self.film()?;
        self.film_view.advance(if self.is_now(&self.filmed) { elapsed } else { Duration::ZERO })?;
        self.take_inputs(inputs)?;
        self.film()?;
        self.write_film_if_due();
        Ok(())
    }

    fn draw(&mut self, size: (usize, usize)) -> Result<bool> {
        if !self.film_view.draw(size)? {
            return Ok(false);
        }
        self.look_at_selection();
        let (path, projection, layout) = (self.path()?, self.projection(), self.film_view.layout);
        let readout = Readout::of(self.rough_moment(), self.selection, &self.document);
        let name = self.document.path.file_name().unwrap_or_default().display().to_string();
        let mut painter = self.film_view.screen.painter();
        panel::paint(&mut painter, Panel::new(layout), &readout, self.tool, self.entry.as_ref());
        painter.clip_to(layout.picture());
        if !self.film_view.shows_help {
            overlay::paint(
                &mut painter,
                layout.unit,
                projection,
                self.selection,
                &path,
                self.gesture.as_ref(),
            );
        }
        if let Some(question) = self.question {
            panel::ask(&mut painter, layout, question, &name);
        }
        Ok(true)
    }

    fn title(&mut self) -> String {
        let player = self.film_view.player();
        let state = match self.question {
            Some(Question::Quit) => "save before quitting?".to_owned(),
            Some(Question::Overwrite(_)) => "overwrite?".to_owned(),
            None if !self.is_current() => "simulating".to_owned(),
            None if player.is_playing => "playing".to_owned(),
            None => format!("paused at frame {} of {}", player.frame(), player.last()),
        };
        let key = if self.document.is_changed() { "*" } else { "" };
        format!("{}{key} - {state} - Flipbook", self.document.path.display())
    }

    fn close(&mut self) {
        self.quit();
    }

    fn alternative(&mut self) -> String {
        "`datagen --watch` needs none, and goes with any editor or spreadsheet".into()
    }
}
