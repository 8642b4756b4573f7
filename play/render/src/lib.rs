//! Draws the frames of a Flipbook film, for the window and for export alike.
//!
//! A picture depends on its [`Shot`] alone, so a frame looks the same however it was reached.

mod background;
mod bodies;
mod bonds;
mod camera;
mod canvas;
pub mod chart;
mod coloring;
mod curve;
mod film;
mod fluids;
mod forces;
mod labels;
pub mod measure;
mod objects;
mod paint;
mod placement;
mod reference_frame;
mod shot;
mod strobe;
mod trails;
pub mod truth;
pub mod units;

pub use camera::{Camera, Rect};
pub use canvas::Canvas;
pub use coloring::ColorScale;
pub use film::{FrameCache, FrameSource, Length, ShotBuilder, ShotData};
use flipbook_formats::Color;
pub use forces::ForceScale;
pub use paint::{Align, Painter, text_width};
use rayon::prelude::*;
pub use shot::Shot;

/// Rows that one task paints: few enough to stay in the cache.
const BAND: usize = 32;

/// Draws shots. It only keeps memory from one to the next.
#[derive(Default)]
pub struct Renderer {
    bodies: bodies::Sorted,
}

impl Renderer {
    /// Draws a shot over all of `canvas`, and gives the camera through which it was seen.
    pub fn draw(&mut self, shot: &Shot, canvas: &mut Canvas) -> Camera {
        let (width, height) = (canvas.width(), canvas.height());
        let camera = Camera::new(shot, width, height);
        self.bodies.sort(shot, &camera, height.div_ceil(BAND));
        let trails = trails::strokes(shot, &camera, height.div_ceil(BAND));
        let bonds = bonds::strokes(shot, &camera, height.div_ceil(BAND));
        let tiles = objects::tiles(shot, &camera, height.div_ceil(BAND));
        let flashes = strobe::flashes(shot, &camera, height.div_ceil(BAND));
        let fluids = fluids::regions(shot);
        let bands = canvas.pixels_mut().par_chunks_mut(width * BAND).enumerate();
        bands.for_each_init(Vec::new, |light, (band, pixels)| {
            let mut painter = Painter::of_band(pixels, width, band * BAND);
            background::paint(&mut painter, shot, &camera);
            fluids::paint(&mut painter, shot, &camera, &fluids, fluids::UNDER);
            flashes.iter().for_each(|flash| flash.paint(&mut painter, band));
            for stroke in trails.iter().flat_map(|bands| &bands[band]).chain(&bonds[band]) {
                painter.segment(stroke.ends, stroke.width, stroke.color);
            }
            self.bodies.paint(&mut painter, band, light, shot, &camera);
            painter.mosaic(&tiles[band]);
            fluids::paint(&mut painter, shot, &camera, &fluids, fluids::OVER);
        });
        let mut painter = canvas.painter();
        painter.clip_to(camera.window);
        bonds::paint_pins(&mut painter, shot, &camera);
        labels::paint(&mut painter, shot, &camera);
        camera
    }
}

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

/// The least of 1, 2 and 5 times a power of ten that is at least `least`.
pub fn round_step(least: f64) -> f64 {
    let decade = 10f64.powf(least.log10().floor());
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
