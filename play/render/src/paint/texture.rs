//! A picture as it lies on the canvas, to be read at any point.

use flipbook_formats::{Color, Picture};
use glam::{DAffine2, DVec2, Vec4};

use super::pictures::{premultiplied, tinted};

/// Samples across a pixel.
const SAMPLES: usize = 4;

pub(crate) struct Texture<'a> {
    picture: &'a Picture,
    /// Its numbers of columns and rows.
    size: DVec2,
    /// From the canvas to its own pixels.
    to_texels: DAffine2,
    /// Whether only the disc that fills it shows.
    is_round: bool,
    /// The colour of its silhouette, if only that shows.
    tint: Option<Color>,
}

impl<'a> Texture<'a> {
    /// `to_shares` takes the canvas to shares of the picture, from its top-left corner.
    pub fn new(
        picture: &'a Picture,
        to_shares: DAffine2,
        is_round: bool,
        tint: Option<Color>,
    ) -> Self {
        let size = DVec2::new(picture.width().into(), picture.height().into());
        Self { picture, size, to_texels: DAffine2::from_scale(size) * to_shares, is_round, tint }
    }

    /// The premultiplied colour at a point of the canvas, and 0 if that is a gap or else 1.
    pub fn at(&self, point: DVec2) -> (Vec4, f32) {
        self.texel(self.to_texels.transform_point2(point))
    }

    /// The mean of that over the pixel around a point.
    pub fn around(&self, point: DVec2) -> (Vec4, f32) {
        let centre = self.to_texels.transform_point2(point);
        let [right, down] = [self.to_texels.matrix2.x_axis, self.to_texels.matrix2.y_axis];
        let extent = (right.abs() + down.abs()) / 2.0;
        if !self.is_round && self.place(centre - extent) == self.place(centre + extent) {
            return self.texel(centre);
        }
        let offset = |sample: usize| (sample as f64 + 0.5) / SAMPLES as f64 - 0.5;
        let (mut color, mut solid) = (Vec4::ZERO, 0.0);
        for row in 0..SAMPLES {
            for column in 0..SAMPLES {
                let sample = self.texel(centre + right * offset(column) + down * offset(row));
                (color, solid) = (color + sample.0, solid + sample.1);
            }
        }
        let weight = 1.0 / (SAMPLES * SAMPLES) as f32;
        (color * weight, solid * weight)
    }

    /// The index of the pixel at a point of the picture. Those on its border go on beyond it.
    #[inline]
    fn place(&self, point: DVec2) -> usize {
        let point = point.min(self.size - 1.0);
        point.y as u32 as usize * self.picture.width() as usize + point.x as u32 as usize
    }

    #[inline]
    fn texel(&self, point: DVec2) -> (Vec4, f32) {
        let color = self.picture.pixels().get(self.place(point)).copied().unwrap_or(Color::CLEAR);
        if color.is_clear() || self.is_round && (point / self.size - 0.5).length_squared() >= 0.25 {
            return (Vec4::ZERO, 0.0);
        }
        (premultiplied(tinted(color, self.tint)), 1.0)
    }
}
