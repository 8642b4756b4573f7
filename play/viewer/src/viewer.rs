//! What the viewer has chosen, and how each input changes that.

use flipbook_formats::animation::Header;
use flipbook_formats::{ColorBy, View};
use flipbook_render::{Camera, ShotData, round_step};
use glam::DVec2;

use crate::flags::check_shows;
use crate::{Command, Player, Switch};

/// What a mouse or a finger does at a pixel of the picture.
#[derive(Clone, Copy, Debug)]
pub enum Pointer {
    /// It goes down.
    Press(DVec2),
    /// It moves.
    Move(DVec2),
    /// It goes up.
    Release(DVec2),
    /// It is taken away, with no click.
    Cancel,
    /// The wheel turns by so many notches; forwards is positive.
    Wheel(DVec2, f64),
}

/// How the pointer holds the picture.
#[derive(Clone, Copy)]
enum Drag {
    /// From a pixel, while it has not moved far enough to be a drag.
    Click(DVec2),
    /// Last at a pixel.
    Pan(DVec2),
}

/// Why a command does nothing.
pub type Refusal = &'static str;

const NO_BODY: Refusal = "click a body first";

/// What is on screen as an input comes.
pub(crate) struct ViewContext<'a> {
    pub header: &'a Header,
    pub camera: &'a mut Camera,
    pub take: Option<&'a ShotData>,
}

/// What the viewer has chosen.
pub struct Viewer {
    /// The clock.
    pub player: Player,
    /// The view before the film's changes, with what the viewer has chosen in place of those.
    pub view: View,
    /// The id of a body.
    pub selected: Option<u32>,
    /// Whether the graphs of energy and momentum show.
    pub shows_graphs: bool,
    /// The view at the start, whose amounts a key switches back on.
    first: View,
    drag: Option<Drag>,
}

impl Viewer {
    pub(crate) fn new(fps: f64, view: View) -> Self {
        Self {
            player: Player::new(fps),
            first: view.clone(),
            view,
            selected: None,
            shows_graphs: false,
            drag: None,
        }
    }

    /// Takes over what a new film's `view` has other than the last one's.
    pub(crate) fn adopt(&mut self, view: View) {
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

    /// `unit` is the size of a pixel of the controls, in those of the picture.
    pub(crate) fn point(&mut self, pointer: Pointer, unit: f64, context: &mut ViewContext) {
        match pointer {
            Pointer::Wheel(at, notches) => self.zoom(at, notches, context),
            Pointer::Press(at) => self.drag = Some(Drag::Click(at)),
            Pointer::Move(at) => self.drag(at, unit, context),
            Pointer::Cancel => self.drag = None,
            Pointer::Release(at) => {
                self.drag(at, unit, context);
                if let (Some(Drag::Click(at)), Some(take)) = (self.drag.take(), context.take) {
                    let found = take.shot(context.header).body_at(context.camera, at, 8.0 * unit);
                    self.selected = found.map(|index| take.frame.bodies[index].id);
                }
            }
        }
    }

    pub(crate) fn obey(
        &mut self,
        command: Command,
        context: &mut ViewContext,
    ) -> Result<(), Refusal> {
        let mut view = self.shown(context);
        let (player, middle) = (&mut self.player, context.camera.window.centre());
        match command {
            Command::Play => player.is_playing ^= true,
            Command::Step(frames) => player.step(frames),
            Command::Skip(seconds) => player.skip(seconds),
            Command::First => player.go_to(0),
            Command::Last => {
                player.go_to(u64::MAX);
                player.is_playing = false;
            }
            Command::Reverse => {
                (player.is_reversed, player.is_playing) = (!player.is_reversed, true)
            }
            Command::Speed(factor) => player.set_speed(factor * player.speed()),
            Command::NormalSpeed => player.set_speed(1.0),
            Command::Zoom(notches) => self.zoom(middle, notches, context),
            Command::Fit => self.choose(&View::default(), &["zoom", "look_at", "follow"]),
            Command::OwnView => self.view = self.first.clone(),
            Command::Follow if self.selected.is_none() && view.follow.is_empty() => {
                return Err(NO_BODY);
            }
            Command::Follow => {
                self.follow(self.selected.map(|id| id.to_string()).unwrap_or_default(), context)
            }
            Command::FollowCentre => self.follow(View::CENTER_OF_MASS.into(), context),
            Command::Turn => {
                let body = self.selected.map_or(self.first.turn_with.clone(), |id| id.to_string());
                if body.is_empty() && view.turn_with.is_empty() {
                    return Err(NO_BODY);
                }
                view.turn_with = if view.turn_with.is_empty() { body } else { String::new() };
                self.choose(&view, &["turn_with"]);
            }
            Command::Graphs => self.shows_graphs ^= true,
            Command::Switch(switch) => {
                let setting = self.switch(switch, &mut view, context);
                return self.choose_if_shown(&view, setting, context);
            }
            Command::Color(by) => {
                let next =
                    [ColorBy::Speed, ColorBy::Mass, ColorBy::Id, ColorBy::Load, ColorBy::Own];
                view.color_by = by.unwrap_or(next[view.color_by as usize]);
                return self.choose_if_shown(&view, "color_by", context);
            }
        }
        Ok(())
    }

    /// Switches a layer of `view`, and gives the name of its setting.
    fn switch(&self, switch: Switch, view: &mut View, context: &ViewContext) -> &'static str {
        let toggled = |now: f64, first: f64, usual: f64| match (now > 0.0, first > 0.0) {
            (true, _) => 0.0,
            (false, true) => first,
            (false, false) => usual,
        };
        let first = &self.first;
        match switch {
            Switch::Trails => view.trails = toggled(view.trails, first.trails, View::USUAL_TRAILS),
            Switch::Vectors => {
                view.vectors = toggled(view.vectors, first.vectors, View::USUAL_VECTORS)
            }
            Switch::Forces => view.forces ^= true,
            Switch::Strobe => {
                view.strobe = toggled(view.strobe, first.strobe, self.usual_strobe(context))
            }
            Switch::Names => view.names ^= true,
            Switch::Grid => view.grid = view.grid.xor(first.grid.or(Some(0.0))),
        }
        switch.setting()
    }

    fn choose_if_shown(
        &mut self,
        view: &View,
        setting: &'static str,
        context: &ViewContext,
    ) -> Result<(), Refusal> {
        check_shows(context.header, view)
            .map_err(|_| "a classic animation has no velocities, masses or forces")?;
        self.choose(view, &[setting]);
        Ok(())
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
        let zoom = (view.zoom * libm::exp2(notches / 4.0)).clamp(1e-9, 1e9);
        let point = context.camera.to_scene(pixel);
        context.camera.magnify(zoom / std::mem::replace(&mut view.zoom, zoom));
        self.choose(&view, &["zoom"]);
        if view.follow.is_empty() && pixel != context.camera.window.centre() {
            self.pan(context.camera.to_canvas(point) - pixel, context);
        }
    }

    fn drag(&mut self, to: DVec2, unit: f64, context: &mut ViewContext) {
        match self.drag {
            Some(Drag::Click(from)) if from.distance(to) < 4.0 * unit => {}
            Some(Drag::Click(from) | Drag::Pan(from)) => {
                self.pan(from - to, context);
                self.drag = Some(Drag::Pan(to));
            }
            None => {}
        }
    }
}
