//! The settings that have a slider, and what a place on one comes to.

use flipbook_formats::UnitSystem;
use flipbook_formats::scene::{ForceLaw, Room};

use crate::editor::actions::{Value, rounded};
use crate::editor::selection::Moment;

pub const SLIDERS: [&str; 4] = ["attraction", "gravity", "restitution", "dt"];

fn present(name: &str, room: &Room) -> Option<f64> {
    match name {
        "attraction" => Some(room.attraction),
        "gravity" => Some(room.gravity),
        "restitution" => Some(room.restitution),
        _ => room.dt,
    }
}

/// The values along one slider.
#[derive(Clone, Copy, PartialEq)]
pub struct Slider {
    pub name: &'static str,
    /// The value at its right end.
    most: f64,
}

impl Slider {
    /// Its range suits the room's units, and holds the present value.
    pub fn new(name: &'static str, moment: Moment, room: &Room) -> Self {
        const TWICE_THE_EARTHS: f64 = 20.0;
        let side = f64::from(room.stage.width.min(room.stage.height)) * room.stage.scale;
        let pull = side / (room.time_scale * room.time_scale);
        let usual = match name {
            "gravity" if moment.scene.units == Some(UnitSystem::Si) => TWICE_THE_EARTHS,
            "gravity" => 2.0 * pull,
            "attraction" => {
                let mass: f64 = moment.frame.bodies.iter().filter_map(|body| body.mass).sum();
                let reach = if room.force_law == ForceLaw::Inverse { side } else { side * side };
                pull * reach / if mass > 0.0 { mass } else { side * side / 50.0 }
            }
            "dt" => return Self { name, most: room.frame_time() },
            _ => return Self { name, most: 1.0 },
        };
        let present = present(name, room).unwrap_or(0.0);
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
        let Some(value) = present(self.name, room) else { return 0.0 };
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
