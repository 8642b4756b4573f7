//! Pictures stretched over a body, upright or turned.
//!
//! A pixel of the canvas takes the mean of what it covers of the picture. That is exact at the
//! picture's own size, crisp when it is enlarged, and smooth when it is reduced.

use flipbook_formats::{Color, Picture};
use glam::{DVec2, Vec4};

use super::shapes::{middle, outer_radius};
use super::{Paint, Painter};
use crate::Rect;
use crate::angles;

/// Premultiplied, with the opacity from 0 to 1.
#[inline]
pub(crate) fn premultiplied(Color([red, green, blue, opacity]): Color) -> Vec4 {
    Vec4::new(red.into(), green.into(), blue.into(), 1.0) * (f32::from(opacity) / 255.0)
}

#[inline]
pub(super) fn tinted(color: Color, tint: Option<Color>) -> Color {
    tint.map_or(color, |Color([red, green, blue, _])| Color([red, green, blue, color.0[3]]))
}

/// A pixel with the sum of weighed colours over the share `coverage` of it.
#[inline]
pub(super) fn blended(pixel: u32, sum: Vec4, coverage: f64) -> u32 {
    if sum.w <= 0.0 {
        return pixel;
    }
    let [red, green, blue, _] = (sum / sum.w + 0.5).to_array().map(|level| level as u8);
    Paint::from(Color::rgb(red, green, blue)).over(pixel, sum.w * coverage.clamp(0.0, 1.0) as f32)
}

impl Painter<'_> {
    /// Paints a picture over `rect`. With `is_round`, only the disc that fills `rect` shows. With a
    /// `tint`, only its silhouette.
    pub(crate) fn picture(
        &mut self,
        rect: Rect,
        picture: &Picture,
        is_round: bool,
        tint: Option<Color>,
    ) {
        let [columns, rows] = self.touched(rect);
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let (outer, opacity) = (outer_radius(rect.size().x / 2.0), self.opacity);
        for y in rows {
            for (x, pixel) in columns.clone().zip(self.row(y, &columns)) {
                let mut sum = Vec4::ZERO;
                for (row, row_share) in shares(rect, 1, y, height) {
                    for (column, share) in shares(rect, 0, x, width) {
                        sum += premultiplied(tinted(picture.pixels()[row * width + column], tint))
                            * (row_share * share);
                    }
                }
                *pixel = blended(
                    *pixel,
                    sum * opacity,
                    if is_round { outer - middle(x, y).distance(rect.centre()) } else { 1.0 },
                );
            }
        }
    }

    /// Paints a picture that is turned anticlockwise by `degrees`.
    pub(crate) fn turned(
        &mut self,
        rect: Rect,
        degrees: f64,
        is_round: bool,
        picture: &Picture,
        tint: Option<Color>,
    ) {
        /// Samples across a pixel.
        const SAMPLES: usize = 4;
        let (turn_back, size) = (angles::direction(degrees.to_radians()), rect.size());
        let (texels, width, height) = (picture.pixels(), picture.width(), picture.height());
        let sample = |point: DVec2| {
            let share = turn_back.rotate(point - rect.centre()) / size;
            let is_inside = if is_round {
                share.length_squared() < 0.25
            } else {
                share.abs().max_element() < 0.5
            };
            let place = |share: f64, count: u32| {
                (((share + 0.5) * f64::from(count)) as u32).min(count - 1) as usize
            };
            let texel = || place(share.y, height) * width as usize + place(share.x, width);
            if is_inside { premultiplied(tinted(texels[texel()], tint)) } else { Vec4::ZERO }
        };
        let extent = size.x * turn_back.abs() + size.y * turn_back.perp().abs();
        let [columns, rows] = self.touched(Rect::around(rect.centre(), extent));
        let weight = self.opacity / (SAMPLES * SAMPLES) as f32;
        for y in rows {
            for (x, pixel) in columns.clone().zip(self.row(y, &columns)) {
                let point = |index: usize| {
                    DVec2::new(x as f64, y as f64)
                        + middle(index % SAMPLES, index / SAMPLES) / SAMPLES as f64
                };
                let sum: Vec4 = (0..SAMPLES * SAMPLES).map(point).map(sample).sum();
                *pixel = blended(*pixel, sum * weight, 1.0);
            }
        }
    }
}

/// Along one axis, the picture's pixels under the canvas's pixel `index`, and the share of it
/// that each fills. The picture has `count` of them.
fn shares(
    rect: Rect,
    axis: usize,
    index: usize,
    count: usize,
) -> impl Iterator<Item = (usize, f32)> {
    let pitch = rect.size()[axis] / count as f64;
    let [from, to] = rect.within(axis, index).map(|edge| (edge - rect.min[axis]) / pitch);
    (from as usize..(to.ceil() as usize).min(count)).map(move |texel| {
        (texel, ((to.min(texel as f64 + 1.0) - from.max(texel as f64)) * pitch) as f32)
    })
}
