//! Anti-aliased painting on some rows of a canvas.

mod curves;
mod glow;
mod halo;
mod layer;
mod lines;
mod outlines;
mod pictures;
mod polygons;
mod shapes;
mod text;
mod texture;

use std::ops::Range;

pub(crate) use curves::nearest_on;
use fearless_simd::{Level, dispatch};
use flipbook_formats::Color;
use glam::DVec2;
pub(crate) use glow::Light;
pub(crate) use halo::Halo;
pub(crate) use layer::{Finish, PixelGrid, Tile};
pub(crate) use outlines::Outline;
pub(crate) use pictures::premultiplied;
pub(crate) use polygons::edges_of;
pub use text::{Align, text_width};
pub(crate) use texture::Texture;

use crate::Rect;

/// Paints on some whole rows of a canvas. All places are in the canvas's pixels.
pub struct Painter<'a> {
    pixels: &'a mut [u32],
    width: usize,
    top: usize,
    /// The columns and the rows that may be painted.
    clip: [Range<usize>; 2],
    /// The factor on the opacity of what it paints.
    opacity: f32,
}

impl<'a> Painter<'a> {
    pub(crate) fn of_band(pixels: &'a mut [u32], width: usize, top: usize) -> Self {
        Self { clip: [0..width, top..top + pixels.len() / width], pixels, width, top, opacity: 1.0 }
    }

    /// Lets `paint` work with fainter colours and pictures.
    pub(crate) fn with_opacity(&mut self, opacity: f64, paint: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.opacity, opacity as f32);
        paint(self);
        self.opacity = before;
    }

    #[inline]
    fn paint(&self, color: Color) -> Paint {
        let paint = Paint::from(color);
        Paint { opacity: paint.opacity * self.opacity, ..paint }
    }

    /// All that it may paint.
    fn area(&self) -> Rect {
        let [columns, rows] = &self.clip;
        Rect {
            min: DVec2::new(columns.start as f64, rows.start as f64),
            max: DVec2::new(columns.end as f64, rows.end as f64),
        }
    }

    /// From now on it paints only within `rect`.
    pub fn clip_to(&mut self, rect: Rect) {
        self.clip = self.touched(rect);
    }

    pub(crate) fn lies_within(&self, rect: Rect) -> bool {
        self.touched(rect) == self.clip
    }

    /// The columns and rows that `rect` reaches into.
    #[inline]
    fn touched(&self, rect: Rect) -> [Range<usize>; 2] {
        let [columns, rows] = [0, 1].map(|axis| {
            let Range { start, end } = self.clip[axis];
            let first = (rect.min[axis] as usize).clamp(start, end);
            first..((rect.max[axis] + 0.999_999) as usize).clamp(first, end)
        });
        if columns.is_empty() { [columns, rows.start..rows.start] } else { [columns, rows] }
    }

    #[inline]
    fn row(&mut self, y: usize, columns: &Range<usize>) -> &mut [u32] {
        let start = (y - self.top) * self.width;
        &mut self.pixels[start + columns.start..start + columns.end]
    }

    /// Lays `color` over each pixel that `rect` reaches into, by the share that `coverage` gives
    /// for its column and row.
    #[inline]
    fn cover(&mut self, rect: Rect, color: Color, coverage: impl Fn(usize, usize) -> f64) {
        let ([columns, rows], paint) = (self.touched(rect), self.paint(color));
        for y in rows {
            for (x, pixel) in columns.clone().zip(self.row(y, &columns)) {
                *pixel = paint.over(*pixel, coverage(x, y) as f32);
            }
        }
    }

    /// The share of the pixels in `rect` that stand out clearly from `background`.
    pub(crate) fn share_painted(&self, rect: Rect, Color(background): Color) -> f64 {
        let stands_out = |&&pixel: &&u32| {
            let [opacity, levels @ ..] = pixel.to_be_bytes();
            let contrast = levels
                .iter()
                .zip(background)
                .map(|(level, plain)| u32::from(level.abs_diff(plain)));
            opacity > 128 && contrast.sum::<u32>() > 250
        };
        let [columns, rows] = self.touched(rect);
        let row = |y: usize| &self.pixels[(y - self.top) * self.width..][columns.clone()];
        let all = (columns.len() * rows.len()).max(1);
        rows.flat_map(row).filter(stands_out).count() as f64 / all as f64
    }

    /// Replaces all that it may paint.
    pub fn clear(&mut self, color: Color) {
        let ([columns, rows], pixel) = (self.clip.clone(), Paint::from(color).over(0, 1.0));
        dispatch!(Level::new(), _simd => for y in rows { self.row(y, &columns).fill(pixel) });
    }
}

/// A colour, ready to be laid over pixels.
#[derive(Clone, Copy)]
struct Paint {
    opaque: u32,
    /// The opacity, from 0 to 256.
    opacity: f32,
}

impl From<Color> for Paint {
    #[inline(always)]
    fn from(Color([red, green, blue, opacity]): Color) -> Self {
        Self {
            opaque: u32::from_be_bytes([255, red, green, blue]),
            opacity: f32::from(opacity) * (256.0 / 255.0),
        }
    }
}

impl Paint {
    /// The pixel with this paint over the share `coverage` of it. It has no branch, so that a row of
    /// them becomes vector instructions.
    #[inline(always)]
    fn over(self, pixel: u32, coverage: f32) -> u32 {
        const LANES: u32 = 0x00ff_00ff;
        // Adding 2²³ leaves the rounded weight in the low bits.
        let weight = (coverage.clamp(0.0, 1.0) * self.opacity + 8_388_608.0).to_bits() & 0x1ff;
        let mix = |own: u32, below: u32| {
            let own = (own & LANES).wrapping_mul(weight);
            own.wrapping_add((below & LANES).wrapping_mul(256u32.wrapping_sub(weight)))
                .wrapping_add(0x0080_0080)
        };
        (mix(self.opaque, pixel) >> 8 & LANES) | (mix(self.opaque >> 8, pixel >> 8) & !LANES)
    }
}
