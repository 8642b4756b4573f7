//! Draws the frames of a Flipbook film, for the window and for export alike.
//!
//! A picture depends on its [`Shot`] alone, so a frame looks the same however it was reached.

pub mod angles;
mod background;
mod bodies;
mod bonds;
mod camera;
mod canvas;
mod captions;
pub mod chart;
mod coloring;
mod curve;
mod film;
mod fluids;
mod forces;
mod labels;
mod legend;
pub mod measure;
mod motion_blur;
mod objects;
mod paint;
mod placement;
mod reference_frame;
mod renderer;
mod shot;
mod strobe;
mod trails;
pub mod truth;
mod typeface;
pub mod units;
mod view_timeline;

pub use camera::{Camera, Rect};
pub use canvas::Canvas;
pub use coloring::ColorScale;
pub use film::{FrameCache, FrameSource, Length, ShotBuilder, ShotData};
use flipbook_formats::Color;
pub use forces::ForceScale;
pub use paint::{Align, Painter, text_width};
pub use renderer::Renderer;
pub use shot::Shot;
pub use typeface::Typeface;

/// Rows that one task paints: few enough to stay in the cache.
const BAND: usize = 32;

/// Which of so many `bands` a rectangle reaches into.
fn bands_of(rect: Rect, bands: usize) -> std::ops::Range<usize> {
    rect.min.y as usize / BAND..(rect.max.y as usize / BAND + 1).min(bands)
}

fn is_light(color: Color) -> bool {
    color.0[..3].iter().map(|&level| u32::from(level)).sum::<u32>() > 384
}

/// A colour that stands out from `background`, with this opacity.
fn ink(background: Color, opacity: u8) -> Color {
    Color(if is_light(background) { [20, 24, 36, opacity] } else { [226, 234, 250, opacity] })
}

/// The greatest power of ten that is at most `value`.
pub fn decade(value: f64) -> f64 {
    libm::pow(10.0, libm::log10(value).floor())
}

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = decade(least);
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|digit| digit * decade)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * decade)
}

/// A number in about `digits` significant digits, with no zeros at its end.
pub fn brief(value: f64, digits: usize) -> String {
    let scientific = format!("{value:.*e}", digits.max(1) - 1);
    match scientific.parse::<f64>() {
        Ok(rounded) if rounded == 0.0 || (1e-3..1e6).contains(&rounded.abs()) => {
            (rounded + 0.0).to_string()
        }
        Ok(rounded) => format!("{rounded:e}"),
        Err(_) => scientific,
    }
}
