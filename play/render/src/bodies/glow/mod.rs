//! The halos of the bodies that glow.
//!
//! Their light is gathered on a coarse grid, blurred there all at once, and laid under the bodies. The
//! grid follows from the picture and not from the canvas, so a halo is the same in an export of any size.

mod blur;
mod emission;

use blur::{BLOCK, Pyramid};
use emission::Emitters;
use glam::{DVec2, Vec4};

use crate::paint::Halo;
use crate::{Camera, Painter, Rect, Shot, is_light};

/// Cells along the side of a square picture, unless they would be smaller than its pixels.
const CELLS: f64 = 360.0;
/// Cells around the picture, so that a body shines into it before it enters.
const MARGIN: f64 = 24.0;

/// It only keeps memory from one shot to the next.
#[derive(Default)]
pub(crate) struct Glow {
    emitters: Emitters,
    pyramid: Pyramid,
    /// The middle of the first cell on the canvas, and the pixels to the next. `None` if nothing glows.
    placing: Option<(DVec2, f64)>,
}

impl Glow {
    /// Finds the halos of a shot.
    pub fn gather(&mut self, shot: &Shot, camera: &Camera) {
        self.placing = None;
        if !shot.header.looks.iter().any(|look| look.glow > 0.0) {
            return;
        }
        // A window may show far more than the picture, which must not make the grid huge.
        let finest = camera.window.size().element_product().sqrt() / (2.0 * CELLS);
        let pitch = ((shot.picture_side() / CELLS).max(1.0) * camera.fit).max(finest);
        let size = (camera.window.size() / pitch + 2.0 * MARGIN).to_array();
        let size = size.map(|cells| (cells as usize).next_multiple_of(BLOCK));
        let cells = DVec2::new(size[0] as f64, size[1] as f64);
        let grid = self.pyramid.input();
        grid.resize(size);
        let sampling = resampled(camera, 2.0 / pitch, 2.0 * cells + 2.0);
        if !self.emitters.shine(shot, &sampling, grid) {
            return;
        }
        if is_light(shot.header.stage.background) {
            self.pyramid.spread(as_ink);
        } else {
            self.pyramid.spread(as_light);
        }
        self.placing = Some((camera.window.centre() - (cells - 1.0) / 2.0 * pitch, pitch));
    }

    /// Lays them on a band.
    pub fn paint(&self, painter: &mut Painter, shot: &Shot) {
        let (Some((origin, pitch)), grid) = (self.placing, self.pyramid.output()) else { return };
        let is_ink = is_light(shot.header.stage.background);
        painter.halo(&Halo { cells: &grid.cells, width: grid.width, origin, pitch, is_ink });
    }
}

/// The camera that shows the same `factor` times as large, in the middle of a canvas of this size.
fn resampled(camera: &Camera, factor: f64, size: DVec2) -> Camera {
    let room_middle = size / 2.0 + (camera.room.centre() - camera.window.centre()) * factor;
    Camera {
        window: Rect::new(DVec2::ZERO, size),
        room: Rect::around(room_middle, camera.room.size() * factor),
        fit: camera.fit * factor,
        gain: camera.gain * factor,
        ..*camera
    }
}

/// How bright an amount of light looks, from 0 to 1. Faint light is raised, so that a thin line has a halo too.
#[inline]
fn brightness(amount: f32) -> f32 {
    const GAIN: f32 = 2.4;
    /// Light below this is raised no further.
    const TOE: f32 = 0.03;
    let exposure = amount * GAIN / (amount + TOE).sqrt().sqrt();
    // A rational stand-in for 1 − exp(−x).
    1.0 - 1.0 / (1.0 + exposure * (1.0 + 0.3 * exposure))
}

/// A halo on a dark background, which is only as opaque as it is bright. Its colour deepens as it
/// fades, or it would look gray.
#[inline]
fn as_light(light: Vec4) -> Vec4 {
    const DEEPENING: f32 = 0.6;
    let most = light.truncate().max_element().max(1e-9);
    let (color, brightness) = (light.with_w(most) / most, brightness(most));
    color * (1.0 - DEEPENING * (1.0 - brightness) * (1.0 - color)) * (255.0 * brightness)
}

/// A halo on a light background, which keeps the colour of its bodies.
#[inline]
fn as_ink(light: Vec4) -> Vec4 {
    /// Ink is fainter, so that the edge of a body stays clear against it.
    const DENSITY: f32 = 0.7;
    light * (255.0 * DENSITY * brightness(light.w) / light.w.max(1e-9))
}
