//! Colours by speed, mass, id or load.

use std::sync::LazyLock;

use flipbook_formats::animation::Frame;
use flipbook_formats::{Color, ColorBy};

use crate::shot::velocity;

/// Without its darkest part, which a black background would swallow.
static RAMP: LazyLock<[Color; 256]> = LazyLock::new(|| {
    std::array::from_fn(|level| {
        let colorous::Color { r, g, b } =
            colorous::TURBO.eval_continuous(0.08 + 0.84 * level as f64 / 255.0);
        Color::rgb(r, g, b)
    })
});

/// The values at the two ends of the colour ramp. One scale serves a whole film.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ColorScale {
    pub(crate) by: ColorBy,
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl ColorScale {
    /// A scale that holds nothing yet.
    pub fn new(by: ColorBy) -> Self {
        Self {
            by,
            low: if matches!(by, ColorBy::Speed | ColorBy::Load) { 0.0 } else { f64::INFINITY },
            high: 0.0,
        }
    }

    /// Widens it to hold a frame's moving bodies or its bonds, but for the hundredth that is fastest
    /// or most loaded.
    pub fn include(&mut self, frame: &Frame) {
        let moving = (0..frame.bodies.len()).filter(|&index| !frame.bodies[index].fixed);
        let mut values: Vec<f64> = match self.by {
            ColorBy::Load => frame.loads.force.iter().map(|force| force.abs()).collect(),
            _ => moving.map(|index| self.value(frame, index)).collect(),
        };
        let Some(last) = values.len().checked_sub(1) else { return };
        let top = if matches!(self.by, ColorBy::Speed | ColorBy::Load) {
            last - last / 100
        } else {
            last
        };
        self.high = self.high.max(*values.select_nth_unstable_by(top, f64::total_cmp).1);
        self.low = values.into_iter().fold(self.low, f64::min);
    }

    #[inline]
    fn value(&self, frame: &Frame, index: usize) -> f64 {
        match self.by {
            ColorBy::Speed => velocity(frame, index).length(),
            ColorBy::Mass => frame.bodies[index].mass.unwrap_or(1.0),
            ColorBy::Id | ColorBy::Own | ColorBy::Load => frame.bodies[index].id.into(),
        }
    }

    /// The colour of the body at `index`. Scenery keeps its own. Masses go by their logarithm.
    #[inline]
    pub(crate) fn color(&self, frame: &Frame, index: usize) -> Color {
        let body = &frame.bodies[index];
        match self.by {
            by if matches!(by, ColorBy::Own | ColorBy::Load) || body.fixed => body.color,
            ColorBy::Mass => Self::ramp(
                libm::log(self.value(frame, index) / self.low) / libm::log(self.high / self.low),
            ),
            _ => Self::ramp((self.value(frame, index) - self.low) / (self.high - self.low)),
        }
    }

    /// The colour of a bond, if that goes by its load.
    pub(crate) fn of_load(&self, force: f64) -> Option<Color> {
        (self.by == ColorBy::Load).then(|| Self::ramp(force.abs() / self.high))
    }

    pub(crate) fn ramp(share: f64) -> Color {
        RAMP[usize::from((share * 255.0) as u8)]
    }
}
