//! What the viewer has chosen, and how each input changes that. It needs no window.

use flipbook_formats::animation::Header;
use flipbook_formats::{ColorBy, View};
use flipbook_render::{Camera, round_step};
use glam::DVec2;
use minifb::Key;

use super::input::Input;
use super::layout::Layout;
use super::player::Player;
use crate::film::view_flags::check_shows;
use flipbook_render::ShotData;

pub const HELP: &[(&str, &str)] = &[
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
    ("H", "this help"),
    ("Esc Q", "quit"),
];

/// What the mouse holds.
#[derive(Clone, Copy)]
enum Drag {
    /// The timeline. The film stands still meanwhile.
    Timeline,
    /// The picture, from a pixel, while it has not moved far enough to be a drag.
    Click(DVec2),
    /// The picture, last at a pixel.
    Pan(DVec2),
}

/// What an input asks of the window itself.
#[derive(Debug, PartialEq)]
pub enum Request {
    Screenshot,
    Tell(&'static str),
    Quit,
}

/// What is on screen as an input comes.
pub struct ViewContext<'a> {
    pub header: &'a Header,
    pub layout: Layout,
    pub camera: Camera,
    pub take: Option<&'a ShotData>,
}

pub struct Viewer {
    pub player: Player,
    /// The view before the film's changes, with what the viewer has chosen in place of those.
    pub view: View,
    /// The id of a body.
    pub selected: Option<u32>,
    pub shows_graphs: bool,
    pub shows_help: bool,
    /// The view at the start, whose amounts a key switches back on.
    first: View,
    drag: Option<Drag>,
}

impl Viewer {
    pub fn new(fps: f64, view: View) -> Self {
        Self {
            player: Player::new(fps),
            first: view.clone(),
            view,
            selected: None,
            shows_graphs: false,
            shows_help: false,
            drag: None,
        }
    }

    /// Takes over what a new film's `view` has other than the last one's.
    pub fn adopt(&mut self, view: View) {
        for &setting in View::SETTINGS {
            let mut old = view.clone();
            old.copy_setting(setting, &self.first);
            if old != view || !self.view.is_held(setting) {
                self.view.copy_setting(setting, &view);
                self.view.overridden.retain(|&held| held != setting || view.is_held(setting));
            }
        }
        self.view.picture_width = view.picture_width;
        self.view.picture_height = view.picture_height;
        self.first = view;
    }

    /// The view on screen, with what has been chosen since it was drawn.
    fn shown(&self, context: &ViewContext) -> View {
        let mut view = context.take.map_or(&self.view, |take| &take.view).clone();
        self.view.overridden.iter().for_each(|setting| view.copy_setting(setting, &self.view));
        view
    }

    /// Takes these settings from a view, and holds them against the film's changes.
    fn choose(&mut self, view: &View, settings: &[&'static str]) {
        for setting in settings {
            self.view.copy_setting(setting, view);
            self.view.hold(setting);
        }
    }

    pub fn is_scrubbing(&self) -> bool {
        matches!(self.drag, Some(Drag::Timeline))
    }

    pub fn handle(&mut self, input: Input, context: &mut ViewContext) -> Option<Request> {
        match input {
            Input::Key(key) => return self.press(key, context),
            Input::Letter(_) | Input::Shortcut(..) => {}
            Input::Wheel(at, notches) => self.zoom(at, notches, context),
            Input::Press(at) if context.layout.button().contains(at) => {
                self.player.is_playing ^= true
            }
            Input::Press(at) => {
                self.drag = Some(if context.layout.picture().contains(at) {
                    Drag::Click(at)
                } else {
                    Drag::Timeline
                });
                self.drag(at, context);
            }
            Input::Move(at) => self.drag(at, context),
            Input::Release(at) => {
                self.drag(at, context);
                if let (Some(Drag::Click(at)), Some(take)) = (self.drag.take(), context.take) {
                    let found = take.shot(context.header).body_at(
                        &context.camera,
                        at,
                        8.0 * context.layout.unit,
                    );
                    (self.selected, self.shows_help) =
                        (found.map(|index| take.frame.bodies[index].id), false);
                }
            }
        }
        None
    }

    fn press(&mut self, key: Key, context: &mut ViewContext) -> Option<Request> {
        let mut view = self.shown(context);
        let (player, middle) = (&mut self.player, context.camera.window.centre());
        match key {
            Key::Space => player.is_playing ^= true,
            Key::Right | Key::Up => player.step(1),
            Key::Left | Key::Down => player.step(-1),
            Key::PageUp => player.skip(-1.0),
            Key::PageDown => player.skip(1.0),
            Key::Home => player.go_to(0),
            Key::End => {
                player.go_to(u64::MAX);
                player.is_playing = false;
            }
            Key::R => (player.is_reversed, player.is_playing) = (!player.is_reversed, true),
            Key::LeftBracket => player.shift(Some(-1)),
            Key::RightBracket => player.shift(Some(1)),
            Key::Key1 => player.shift(None),
            Key::Equal => self.zoom(middle, 2.0, context),
            Key::Minus => self.zoom(middle, -2.0, context),
            Key::Key0 => self.choose(&View::default(), &["zoom", "look_at", "follow"]),
            Key::Z => self.view = self.first.clone(),
            Key::F if self.selected.is_none() && view.follow.is_empty() => {
                return Some(Request::Tell("click a body first"));
            }
            Key::F => {
                self.follow(self.selected.map(|id| id.to_string()).unwrap_or_default(), context)
            }
            Key::M => self.follow(View::CENTER_OF_MASS.into(), context),
            Key::U
                if self.selected.is_none()
                    && view.turn_with.is_empty()
                    && self.first.turn_with.is_empty() =>
            {
                return Some(Request::Tell("click a body first"));
            }
            Key::U => {
                let body = self.selected.map_or(self.first.turn_with.clone(), |id| id.to_string());
                view.turn_with = if view.turn_with.is_empty() { body } else { String::new() };
                self.choose(&view, &["turn_with"]);
            }
            Key::E => self.shows_graphs ^= true,
            Key::H | Key::F1 => self.shows_help ^= true,
            Key::S => return Some(Request::Screenshot),
            Key::Escape if self.shows_help => self.shows_help = false,
            Key::Escape | Key::Q => return Some(Request::Quit),
            _ => return self.switch(key, context),
        }
        None
    }

    /// Switches a layer of the picture.
    fn switch(&mut self, key: Key, context: &ViewContext) -> Option<Request> {
        let toggled = |now: f64, first: f64, usual: f64| match (now > 0.0, first > 0.0) {
            (true, _) => 0.0,
            (false, true) => first,
            (false, false) => usual,
        };
        let (mut view, first) = (self.shown(context), &self.first);
        let setting = match key {
            Key::T => "trails",
            Key::V => "vectors",
            Key::X => "forces",
            Key::O => "strobe",
            Key::N => "names",
            Key::G => "grid",
            Key::C => "color_by",
            _ => return None,
        };
        match key {
            Key::T => view.trails = toggled(view.trails, first.trails, View::USUAL_TRAILS),
            Key::V => view.vectors = toggled(view.vectors, first.vectors, View::USUAL_VECTORS),
            Key::X => view.forces ^= true,
            Key::O => view.strobe = toggled(view.strobe, first.strobe, self.usual_strobe(context)),
            Key::N => view.names ^= true,
            Key::G => view.grid = view.grid.xor(first.grid.or(Some(0.0))),
            _ => {
                view.color_by =
                    [ColorBy::Speed, ColorBy::Mass, ColorBy::Id, ColorBy::Load, ColorBy::Own]
                        [view.color_by as usize]
            }
        }
        if check_shows(context.header, &view).is_err() {
            return Some(Request::Tell("a classic animation has no velocities, masses or forces"));
        }
        self.choose(&view, &[setting]);
        None
    }

    /// A round interval of simulated time, which gives about five flashes in a second of film.
    fn usual_strobe(&self, context: &ViewContext) -> f64 {
        let frame = context.take.map(|take| &take.frame).filter(|frame| frame.time > 0.0);
        let pace =
            frame.map_or(1.0, |frame| frame.time * self.player.fps / frame.index.max(1) as f64);
        round_step(0.15 * pace)
    }

    /// Asked again for the same, it lets go and stays where it is.
    fn follow(&mut self, who: String, context: &mut ViewContext) {
        let is_again = who == self.shown(context).follow;
        self.pan(DVec2::ZERO, context);
        self.view.follow = if is_again { String::new() } else { who };
    }

    /// Moves the middle of the picture by so many pixels, and lets go of what is followed.
    fn pan(&mut self, pixels: DVec2, context: &mut ViewContext) {
        context.camera.pan(pixels);
        let mut view = View::default();
        [view.look_x, view.look_y] = context.camera.looked_at.to_array().map(Some);
        self.choose(&view, &["look_at", "follow"]);
    }

    /// The point under `pixel` stays there, unless something is followed.
    fn zoom(&mut self, pixel: DVec2, notches: f64, context: &mut ViewContext) {
        let mut view = self.shown(context);
        let zoom = (view.zoom * (notches / 4.0).exp2()).clamp(1e-9, 1e9);
        let point = context.camera.to_scene(pixel);
        context.camera.magnify(zoom / std::mem::replace(&mut view.zoom, zoom));
        self.choose(&view, &["zoom"]);
        if view.follow.is_empty() && pixel != context.camera.window.centre() {
            self.pan(context.camera.to_canvas(point) - pixel, context);
        }
    }

    fn drag(&mut self, to: DVec2, context: &mut ViewContext) {
        match self.drag {
            Some(Drag::Timeline) => {
                let track = context.layout.track();
                self.player.go_to(
                    ((to.x - track.min.x) / track.size().x * self.player.last() as f64).round()
                        as u64,
                );
            }
            Some(Drag::Click(from)) if from.distance(to) < 4.0 * context.layout.unit => {}
            Some(Drag::Click(from) | Drag::Pan(from)) => {
                self.pan(from - to, context);
                self.drag = Some(Drag::Pan(to));
            }
            None => {}
        }
    }
}
