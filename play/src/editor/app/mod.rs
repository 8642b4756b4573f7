//! The editor's window: keeps the scene, its film and the screen in step.

mod buttons;
mod drawing;
mod fields;
mod inputs;
mod pointer;
mod saving;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use flipbook_cli::{Interruption, describe};
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Frame;
use flipbook_formats::scene::draft::Table;
use flipbook_render::FrameSource;
use glam::DVec2;

use super::Args;
use super::actions::{Action, End, Subject};
use super::commands::{self, Question, Tool};
use super::document::{Document, Version};
use super::gestures::Gesture;
use super::panel::{self, Control, Form, Panel, Readout};
use super::projection::Projection;
use super::runs::{RunEvent, Runs};
use super::selection::{BodyKey, Moment, Selection};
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
    /// The points that have been clicked for a polygon or a track, and the first end of a bond.
    sketch: Vec<DVec2>,
    first_end: Option<End>,
    snaps: bool,
    form: Form,
    /// Where the mouse is, the control under it, and whether it holds the scroll bar.
    mouse: DVec2,
    pointed: Option<Control>,
    is_scrolling: bool,
    /// It is opened when it is first needed, and then serves what has been copied.
    clipboard: Option<arboard::Clipboard>,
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
        let (mut document, unit) = (Document::open(&args.scene)?, args.scale.factor());
        if args.metres && document.now.scene.units.is_none() {
            let error = Diagnostic::error(
                "`--metres` is for a new scene",
                "leave it out, or name a file that does not exist",
            );
            anyhow::ensure!(document.now.is_blank(), error.in_file(args.scene.display()));
            document.start_in_metres()?;
        }
        let header = document.now.scene.header();
        let source = FilmSource::blank(&header, &document.path.display().to_string())?;
        let mut film_view = FilmView::new(source, header.view, unit);
        film_view.layout.side = (panel::SIZE.x * unit).round();
        film_view.player_mut().is_playing = false;
        film_view.stem = document.path.with_extension("");
        film_view.keys.splice(..0, commands::HELP.iter().copied());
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
            sketch: Vec::new(),
            first_end: None,
            snaps: true,
            form: Form::new(),
            mouse: DVec2::ZERO,
            pointed: None,
            is_scrolling: false,
            clipboard: None,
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
        let (room, playback) = (self.rough_moment().room(), &self.film_view.playback);
        Projection {
            camera: playback.camera(),
            time_scale: room.time_scale,
            down: room.stage.down(),
            unit: self.film_view.layout.unit,
            grid: self.snaps.then(|| playback.viewer.view.grid.unwrap_or(0.0)),
        }
    }

    fn panel(&self) -> Panel {
        Panel::new(self.film_view.layout)
    }

    fn readout(&self) -> Readout<'_> {
        Readout::new(&self.document.now, self.rough_moment(), self.form.subject, self.selection)
    }

    /// Does to `base`, in a frame of its film, the first of these actions that gives a sound scene. Tells whether that
    /// is a new version. `None` if none does, and then the last one's error shows.
    fn act_on(
        &mut self,
        actions: &[Action],
        base: &Version,
        frame: &Frame,
        amends: bool,
    ) -> Option<bool> {
        let (moment, mut error) = (Moment { scene: &base.scene, frame }, None);
        let version = actions.iter().find_map(|action| {
            let draft =
                action.apply(base.draft.clone(), moment).map_err(|cause| format!("error: {cause}"));
            let version = draft
                .and_then(|draft| self.document.check(&draft).map_err(|report| report.to_string()));
            version.map_err(|text| error = Some(text)).ok()
        });
        let Some(version) = version else {
            error.inspect(|text| self.film_view.set_banner(Some(text.clone())));
            return None;
        };
        let is_new = version.text != self.document.now.text;
        if is_new {
            self.document.take(version, amends);
            self.film_view.set_banner(None);
        }
        Some(is_new)
    }

    /// Tells whether the scene has taken the action.
    fn act(&mut self, action: Action) -> bool {
        let (base, frame) = (self.document.now.clone(), self.rough_moment().frame.clone());
        self.act_on(&[action], &base, &frame, false).is_some()
    }

    /// Selects a body, and shows its fields. With none, the panel goes back to the room.
    fn select(&mut self, key: Option<BodyKey>) {
        (self.selected, self.selection) = (key, None);
        self.look_at_selection();
        self.form
            .show(key.map_or(Subject::Room, |key| Subject::Row(Table::Bodies, key.row as usize)));
    }

    /// Shows the row of a table with this number, and selects its body if it is one of `[bodies]`.
    fn select_row(&mut self, table: Table, number: usize) {
        self.select((table == Table::Bodies).then_some(BodyKey {
            row: number as u32,
            member: 0,
            id: None,
        }));
        self.form.show(Subject::Row(table, number));
    }

    fn count(&self, table: Table) -> usize {
        self.document.now.draft.rows(table).len()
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
            self.first_end = None;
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

    fn look_at_selection(&mut self) {
        if let Some(moment) = self.moment() {
            self.selection = self.selected.and_then(|key| moment.find(key));
        }
    }
}

impl Content for Editor<'_> {
    const LEAST: DVec2 = DVec2::new(480.0, panel::SIZE.y);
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
            Ok(true) => {
                self.film_view.set_banner(None);
                self.select(None);
            }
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
        self.paint()?;
        Ok(true)
    }

    fn title(&mut self) -> String {
        let player = self.film_view.player();
        let state = match self.question {
            Some(Question::Quit) => "save before quitting?".to_owned(),
            Some(Question::Overwrite(_)) => "overwrite?".to_owned(),
            None if self.film_view.asks_format => "export?".to_owned(),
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
