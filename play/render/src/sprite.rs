//! Pictures, stretched over a rectangle.
//!
//! A pixel of the canvas takes the mean of what it covers of the picture, by area. That is exact at
//! the picture's own size, crisp when it is enlarged, and smooth when it is reduced.

use flipbook_formats::Picture;

use crate::band::{Band, Disc};
use crate::camera::Rect;
use crate::canvas::Paint;

impl Band<'_> {
    /// With `is_round`, only the disc that fills `rect` shows.
    pub(crate) fn picture(&mut self, rect: Rect, picture: &Picture, is_round: bool) {
        let [columns, rows] = self.touched(rect);
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let disc = is_round.then(|| Disc::filling(rect));
        for y in rows {
            for (x, pixel) in self.row(y, &columns) {
                let mut sum = [0.5; 4];
                for (row, row_share) in shares(rect, 1, y, height) {
                    for (column, share) in shares(rect, 0, x, width) {
                        let Paint(texel) = picture.pixels()[row * width + column].into();
                        for (sum, level) in sum.iter_mut().zip(texel.to_be_bytes()) {
                            *sum += row_share * share * f32::from(level);
                        }
                    }
                }
                let coverage = disc.as_ref().map_or(1.0, |disc| disc.coverage(x, y));
                Paint(u32::from_be_bytes(sum.map(|level| level as u8))).cover(pixel, coverage);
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
