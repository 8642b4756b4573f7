//! The film on the page's canvas, and the one that a run is making to take its place.

use std::time::Duration;

use flipbook_formats::animation::{Encoding, Frame, Reader, Writer};
use flipbook_formats::{ColorBy, Diagnostic};
use flipbook_render::chart::Chart;
use flipbook_render::{Canvas, FrameSource, Rect, Typeface};
use flipbook_viewer::{Bins, Command, Playback, Pointer, graphs, theme};
use glam::DVec2;
use wasm_bindgen::prelude::*;

use crate::film::{Buffer, MemoryFilm};
use crate::status::{Body, Selected, Status};
use crate::{keys, thrown};

/// Plays a film.
#[wasm_bindgen]
pub struct Player {
    playback: Playback<MemoryFilm>,
    name: String,
    flags: Vec<String>,
    /// The film of the latest run, and the same until it is on screen.
    growing: Buffer,
    next: Option<MemoryFilm>,
    /// What the graphs show, and the reader that fills it.
    bins: Bins,
    scout: Reader,
    /// The picture as a canvas takes it.
    pixels: Vec<u8>,
}

#[wasm_bindgen]
impl Player {
    /// Opens a whole film of any encoding. `flags` are those of the view, as names and values in turn.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, name: String, flags: Vec<String>) -> Result<Self, JsError> {
        let buffer = Buffer::of_film(bytes, &name).map_err(thrown)?;
        let mut film = MemoryFilm::new(buffer.clone(), &name).map_err(thrown)?;
        if film.length().map_err(thrown)?.frames == 0 {
            return Err(thrown(
                Diagnostic::error("the film has no whole frame", "generate it again").in_file(name),
            ));
        }
        let (view, scout) = (film.view(&flags), buffer.reader(&name).map_err(thrown)?);
        let mut playback = Playback::new(film, view);
        playback.measure().map_err(thrown)?;
        let (growing, bins, pixels) = Default::default();
        Ok(Self { playback, name, flags, growing, next: None, bins, scout, pixels })
    }

    /// Starts the film of a run, from its first bytes. It will have so many `frames`.
    pub fn begin(&mut self, bytes: Vec<u8>, frames: f64) -> Result<(), JsError> {
        self.end();
        self.growing = Buffer::of(bytes, Some(frames as u64));
        self.next = Some(MemoryFilm::new(self.growing.clone(), &self.name).map_err(thrown)?);
        Ok(())
    }

    /// Adds to the film of the run.
    pub fn append(&mut self, bytes: &[u8]) {
        self.growing.content().bytes.extend_from_slice(bytes);
    }

    /// The run has ended, or was stopped.
    pub fn end(&mut self) {
        self.growing.content().announced = None;
    }

    /// Puts the run's film on screen if it has come as far as the present one, or with `is_due` if it has a frame.
    /// Tells whether it did.
    #[wasm_bindgen(js_name = takeOver)]
    pub fn take_over(&mut self, is_due: bool) -> Result<bool, JsError> {
        let Some(next) = &mut self.next else { return Ok(false) };
        let has_frames = next.length().map_err(thrown)?.frames > 0;
        let is_ready =
            has_frames && (is_due || self.playback.is_reached_by(next).map_err(thrown)?);
        let Some(next) = self.next.take_if(|_| is_ready) else { return Ok(false) };
        (self.bins, self.scout) =
            (Bins::default(), next.buffer.reader(&self.name).map_err(thrown)?);
        let view = next.view(&self.flags);
        self.playback.switch_to(next, view).map_err(thrown)?;
        Ok(true)
    }

    /// Lets so many milliseconds pass on the film's clock.
    pub fn tick(&mut self, milliseconds: f64) -> Result<(), JsError> {
        self.playback.measure().map_err(thrown)?;
        let elapsed = Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default();
        self.playback.viewer.player.tick_with_display(elapsed);
        Ok(())
    }

    /// Brings the picture up to date. If it has changed, gives the address of its RGBA bytes in the module's memory.
    pub fn draw(&mut self, width: usize, height: usize) -> Result<Option<usize>, JsError> {
        self.playback.resize(width, height);
        if !self.playback.draw().map_err(thrown)? {
            return Ok(None);
        }
        self.pixels = self.playback.picture().to_bytes::<4>();
        Ok(Some(self.pixels.as_ptr().addr()))
    }

    /// The RGBA bytes of the graphs of energy and momentum, with letters `size` pixels high. Empty if the
    /// film has no totals. Each call reads on through the film for a few milliseconds.
    pub fn graphs(&mut self, width: usize, height: usize, size: f64) -> Result<Vec<u8>, JsError> {
        /// Bodies, summed over the frames that one call reads.
        const WORK: usize = 200_000;
        let (mut frame, mut work) = (Frame::default(), 0);
        while work < WORK && self.scout.read(&mut frame).map_err(thrown)? {
            self.bins.note(&frame);
            work += frame.bodies.len() + 100;
        }
        let now = self.playback.shot().map_or(0.0, |shot| shot.frame.time);
        let Some(plots) = graphs::plots(self.playback.header(), &self.bins, now) else {
            return Ok(Vec::new());
        };
        let mut canvas = Canvas::new(width, height);
        let whole = DVec2::new(width as f64, height as f64);
        let axis = if width > 2 * height { DVec2::X } else { DVec2::Y };
        let half = (whole * axis / 2.0).floor();
        let areas = [Rect::new(DVec2::ZERO, whole - half), Rect { min: half, max: whole }];
        for (plot, area) in plots.iter().zip(areas) {
            Chart::of(plot, area, Typeface::default(), size, theme::GROUND)
                .paint(&mut canvas.painter());
        }
        Ok(canvas.to_bytes::<4>())
    }

    /// Whether a key stands for a command, by the `key` and the `code` of its event.
    #[wasm_bindgen(js_name = hasKey)]
    pub fn has_key(&self, key: &str, code: &str) -> bool {
        keys::command(key, code).is_some()
    }

    /// Does what a key stands for. Gives the reason if it cannot.
    pub fn press(&mut self, key: &str, code: &str) -> Option<String> {
        self.obey(keys::command(key, code)?)
    }

    /// Colours the bodies by the way with this number. Gives the reason if it cannot.
    #[wasm_bindgen(js_name = colorBy)]
    pub fn color_by(&mut self, way: usize) -> Option<String> {
        let ways = [ColorBy::Own, ColorBy::Speed, ColorBy::Mass, ColorBy::Id, ColorBy::Load];
        self.obey(Command::Color(ways.get(way).copied()))
    }

    fn obey(&mut self, command: Command) -> Option<String> {
        self.playback.obey(command).err().map(str::to_owned)
    }

    /// Takes an event of the picture: `down`, `move`, `up`, `cancel`, or `wheel` by so many notches.
    /// `unit` is the size of a pixel of the page, in those of the canvas.
    pub fn point(&mut self, event: &str, x: f64, y: f64, notches: f64, unit: f64) {
        let at = DVec2::new(x, y);
        let pointer = match event {
            "down" => Pointer::Press(at),
            "move" => Pointer::Move(at),
            "up" => Pointer::Release(at),
            "wheel" => Pointer::Wheel(at, notches),
            _ => Pointer::Cancel,
        };
        self.playback.point(pointer, unit);
    }

    /// Goes to a frame.
    #[wasm_bindgen(js_name = goTo)]
    pub fn go_to(&mut self, frame: f64) {
        self.playback.viewer.player.go_to(frame as u64);
    }

    /// Has the timeline start at a frame.
    #[wasm_bindgen(js_name = startAt)]
    pub fn start_at(&mut self, frame: f64) {
        self.playback.viewer.player.start_at(frame as u64);
    }

    /// Plays so many times as fast as the film.
    #[wasm_bindgen(js_name = setSpeed)]
    pub fn set_speed(&mut self, speed: f64) {
        self.playback.viewer.player.set_speed(speed);
    }

    /// Selects the body with this id, or none.
    pub fn select(&mut self, id: Option<u32>) {
        self.playback.viewer.selected = id;
    }

    /// The state of the clock and the view.
    pub fn status(&self) -> Status {
        Status::of(&self.playback)
    }

    /// The values of the selected body.
    pub fn selected(&self) -> Option<Selected> {
        Selected::of(&self.playback)
    }

    /// The first so many bodies on screen.
    pub fn bodies(&self, most: usize) -> Vec<Body> {
        let Some(shot) = self.playback.shot() else { return Vec::new() };
        shot.frame.bodies.iter().take(most).map(|body| Body::of(shot.header, body)).collect()
    }

    /// The film on screen, as a `.flip`.
    pub fn film(&self) -> Vec<u8> {
        self.playback.source().buffer.content().bytes.clone()
    }

    /// The same with no frames, which holds its scene.
    pub fn head(&self) -> Result<Vec<u8>, JsError> {
        let mut bytes = Vec::new();
        Writer::new(&mut bytes, self.playback.header(), Encoding::Flip)?.finish()?;
        Ok(bytes)
    }

    /// The comments at the top of the film's scene.
    pub fn description(&self) -> String {
        flipbook_formats::scene::Scene::description(&self.playback.header().scene).join("\n")
    }

    /// What the user should hear about the film's file.
    pub fn warnings(&self) -> String {
        self.playback.source().reader.warnings().to_string()
    }
}
