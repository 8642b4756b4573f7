//! What the mouse does between a press and a release, as an action.

use std::rc::Rc;

use flipbook_formats::animation::{BondKind, Frame, Shape};
use flipbook_render::{Camera, Rect};
use glam::DVec2;

use super::actions::{Action, pair, rounded};
use super::controls::Tool;
use super::document::Version;
use super::fields::Slider;
use super::selection::Selection;

/// An arrow is as long as the way in so many seconds of film.
const ARROW: f64 = 0.5;
/// Pixels that the mouse must go for a click to be a drag.
const SLACK: f64 = 4.0;

#[derive(Clone, Copy)]
pub enum Drag {
    Add(Shape),
    Move(Selection),
    Aim(Selection),
    Join(BondKind, Selection),
    Slide(Slider, Rect),
}

/// How the scene shows on screen.
#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    /// Simulated time in a second of film.
    pub time_scale: f64,
}

impl Projection {
    /// The length in the scene of a pixel.
    fn pixel(self) -> f64 {
        (self.camera.to_scene(DVec2::X) - self.camera.to_scene(DVec2::ZERO)).x
    }

    /// Where the arrow of a velocity ends.
    pub fn tip(self, centre: DVec2, velocity: DVec2) -> DVec2 {
        self.camera.to_canvas(centre + velocity * ARROW * self.time_scale)
    }

    fn velocity(self, centre: DVec2, tip: DVec2) -> DVec2 {
        if self.camera.to_canvas(centre).distance(tip) < SLACK {
            return DVec2::ZERO;
        }
        let time = ARROW * self.time_scale;
        snapped((self.camera.to_scene(tip) - centre) / time, self.pixel() / time)
    }

    /// The shape that a tool adds, of a size that suits the zoom.
    pub fn shape(self, tool: Tool) -> Shape {
        let length = |pixels: f64| rounded(pixels * self.pixel(), 1);
        match tool {
            Tool::Box => Shape::Rectangle { width: length(60.0), height: length(40.0) },
            _ => Shape::Disc { radius: length(20.0) },
        }
    }
}

/// The vector with no more digits than the mouse can tell apart, if a pixel is worth `step`.
fn snapped(vector: DVec2, step: f64) -> DVec2 {
    let step = flipbook_render::decade(1.5 * step);
    vector.map(|value| rounded((value / step).round() * step, 14))
}

pub struct Gesture {
    pub kind: Drag,
    /// The scene and the frame as it began. Each step of it starts from there.
    pub base: Rc<Version>,
    pub frame: Frame,
    pub projection: Projection,
    pub from: DVec2,
    pub to: DVec2,
    pub is_drag: bool,
    /// Whether it has made a version yet.
    pub has_acted: bool,
    pub was_playing: bool,
}

impl Gesture {
    pub fn go_to(&mut self, pixel: DVec2) {
        self.is_drag |= self.from.distance(pixel) >= SLACK;
        self.to = pixel;
    }

    /// The body as the mouse has it: its shape, its centre and its velocity.
    pub fn preview(&self) -> Option<(Shape, DVec2, DVec2)> {
        let (projection, camera) = (self.projection, self.projection.camera);
        match self.kind {
            Drag::Add(shape) => {
                let place = snapped(camera.to_scene(self.from), projection.pixel());
                Some((shape, place, projection.velocity(place, self.to)))
            }
            Drag::Move(Selection { body, place, centre, velocity, .. }) if self.is_drag => {
                let moved = snapped(
                    place + camera.to_scene(self.to) - camera.to_scene(self.from),
                    projection.pixel(),
                );
                Some((body.shape, moved + (centre - place), velocity))
            }
            Drag::Aim(Selection { body, centre, .. }) if self.is_drag => {
                Some((body.shape, centre, projection.velocity(centre, self.to)))
            }
            _ => None,
        }
    }

    /// What it has come to so far. A bond is made only at its end.
    pub fn action(&self) -> Option<Action> {
        Some(match (self.kind, self.preview()) {
            (Drag::Slide(slider, track), _) => {
                Action::Room(slider.name, slider.value((self.to.x - track.min.x) / track.size().x))
            }
            (Drag::Add(shape), Some((_, place, velocity))) => Action::Add(shape, [place, velocity]),
            (Drag::Move(selection), Some((_, centre, _))) => {
                let place =
                    snapped(centre - (selection.centre - selection.place), self.projection.pixel());
                Action::Set(selection, pair(["x", "y"], place))
            }
            (Drag::Aim(selection), Some((.., velocity))) => {
                Action::Set(selection, pair(["vx", "vy"], velocity))
            }
            _ => return None,
        })
    }
}
