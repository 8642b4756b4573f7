//! Where things are in the window, and their colours.

use flipbook_render::Rect;
use glam::DVec2;

/// The picture lies above a strip that holds the timeline and the status line.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub size: DVec2,
    /// `--ui-scale`.
    pub unit: f64,
    /// The width that is kept free to the right of the picture and the strip.
    pub side: f64,
}

impl Layout {
    pub fn strip_height(unit: f64) -> f64 {
        (48.0 * unit).round()
    }

    pub fn letters(self) -> f64 {
        13.0 * self.unit
    }

    pub fn picture(self) -> Rect {
        Rect::new(
            DVec2::ZERO,
            (self.size - DVec2::new(self.side, Self::strip_height(self.unit))).max(DVec2::ONE),
        )
    }

    pub fn strip(self) -> Rect {
        Rect {
            min: DVec2::Y * self.picture().max.y,
            max: DVec2::new(self.picture().max.x, self.size.y),
        }
    }

    /// The timeline's bar.
    pub fn track(self) -> Rect {
        let min = (self.strip().min + DVec2::new(14.0, 13.0) * self.unit).round();
        Rect::new(
            min,
            DVec2::new(self.picture().max.x - 2.0 * min.x, (4.0 * self.unit).round())
                .max(DVec2::ONE),
        )
    }

    /// The sign for playing or pausing, at the start of the status line.
    pub fn button(self) -> Rect {
        Rect::new(
            self.strip().min + DVec2::new(6.0, 22.0) * self.unit,
            DVec2::splat(24.0 * self.unit),
        )
    }
}
