//! The values that the panel shows, and what a slider's place or a typed text comes to.

use flipbook_formats::animation::Shape;
use flipbook_formats::scene::{ForceLaw, Room};
use flipbook_render::brief;

use super::actions::{Action, Value, pair, rounded};
use super::selection::{Moment, Selection};

/// A setting of the room or a column of the selected body, by its name in the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Room(&'static str),
    Body(&'static str),
}

pub const SLIDERS: [&str; 4] = ["attraction", "gravity", "restitution", "dt"];

impl Field {
    /// The fields of a body, two to a line.
    pub fn of(selection: &Selection) -> Vec<Self> {
        let size: &[_] = if matches!(selection.body.shape, Shape::Disc { .. } | Shape::Ring { .. })
        {
            &["radius"]
        } else {
            &["width", "height"]
        };
        [&["x", "y", "vx", "vy"], size, &["mass", "color"]]
            .concat()
            .into_iter()
            .map(Self::Body)
            .collect()
    }

    pub fn number(self, room: &Room, selection: Option<&Selection>) -> Option<f64> {
        match self {
            Self::Room("attraction") => Some(room.attraction),
            Self::Room("gravity") => Some(room.gravity),
            Self::Room("restitution") => Some(room.restitution),
            Self::Room("dt") => room.dt,
            Self::Room(_) => Some(room.last_frame() as f64 / room.stage.fps),
            Self::Body(column) => {
                let Selection { body, place, velocity, .. } = selection?;
                let [radius, width, height] = body.shape.measures();
                let names = ["x", "y", "vx", "vy", "radius", "width", "height", "mass"];
                let values = [
                    Some(place.x),
                    Some(place.y),
                    Some(velocity.x),
                    Some(velocity.y),
                    radius,
                    width,
                    height,
                    body.mass,
                ];
                values[names.iter().position(|name| *name == column)?]
            }
        }
    }

    pub fn text(self, room: &Room, selection: Option<&Selection>) -> String {
        match (self.number(room, selection), selection) {
            (Some(number), _) => brief(number, 5),
            (None, Some(selection)) if self == Self::Body("color") => {
                selection.body.color.to_string()
            }
            (None, _) => "auto".into(),
        }
    }

    /// A number may be typed with either decimal mark. The scene's reader judges all else.
    pub fn action(self, typed: &str, selection: Option<&Selection>) -> Option<Action> {
        let number =
            typed.trim().replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
        let value = number.map_or_else(|| Value::Text(typed.trim().into()), Value::Number);
        Some(match self {
            Self::Room(name) => Action::Room(name, value),
            Self::Body(column) => {
                let selection = *selection?;
                // A row may give the velocity in other ways, which both cells then replace.
                let mut cells = if matches!(column, "vx" | "vy") {
                    pair(["vx", "vy"], selection.velocity)
                } else {
                    Vec::new()
                };
                cells.retain(|cell| cell.0 != column);
                cells.push((column, value));
                Action::Set(selection, cells)
            }
        })
    }
}

/// The values along one slider.
#[derive(Clone, Copy)]
pub struct Slider {
    pub name: &'static str,
    /// The value at its right end.
    most: f64,
}

impl Slider {
    /// Its range suits the room's units, and holds the present value.
    pub fn new(name: &'static str, moment: Moment, room: &Room) -> Self {
        let side = f64::from(room.stage.width.min(room.stage.height)) * room.stage.scale;
        let pull = side / (room.time_scale * room.time_scale);
        let usual = match name {
            "gravity" => 2.0 * pull,
            "attraction" => {
                let mass: f64 = moment.frame.bodies.iter().filter_map(|body| body.mass).sum();
                let reach = if room.force_law == ForceLaw::Inverse { side } else { side * side };
                pull * reach / if mass > 0.0 { mass } else { side * side / 50.0 }
            }
            "dt" => return Self { name, most: room.frame_time() },
            _ => return Self { name, most: 1.0 },
        };
        let present = Field::Room(name).number(room, None).unwrap_or(0.0);
        Self { name, most: rounded(usual, 1).max(present.abs()) }
    }

    /// `share` runs from 0 at the left end to 1.
    pub fn value(self, share: f64) -> Value {
        let share = share.clamp(0.0, 1.0);
        Value::Number(match self.name {
            "attraction" => rounded(self.most * share * share * share, 2),
            "gravity" if (share - 0.5).abs() < 0.02 => 0.0,
            "gravity" => rounded(self.most * (2.0 * share - 1.0), 2),
            "dt" if share < 0.04 => return Value::Text("auto".into()),
            "dt" => rounded(self.most * libm::pow(1000.0, share - 1.0), 2),
            _ => (100.0 * share).round() / 100.0,
        })
    }

    /// The inverse of `value`.
    pub fn share(self, room: &Room) -> f64 {
        let Some(value) = Field::Room(self.name).number(room, None) else { return 0.0 };
        let part = value / self.most;
        match self.name {
            "attraction" => libm::cbrt(part),
            "gravity" => (part + 1.0) / 2.0,
            "dt" => 1.0 + libm::log10(part) / 3.0,
            _ => part,
        }
        .clamp(0.0, 1.0)
    }
}
