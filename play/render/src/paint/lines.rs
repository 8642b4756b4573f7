//! Straight strokes.

use flipbook_formats::Color;
use glam::DVec2;

use super::Painter;
use super::shapes::middle;
use crate::Rect;

impl Painter<'_> {
    /// The width of the canvas, and the first row that it has of that.
    pub(crate) fn band(&self) -> (usize, usize) {
        (self.width, self.top)
    }

    /// Whether it may paint any of `rect`.
    pub(crate) fn reaches(&self, rect: Rect) -> bool {
        self.area().overlaps(rect)
    }

    /// Lays `color` over four rows of four pixels, by the share that it covers of each.
    #[inline(always)]
    pub(crate) fn tile(&mut self, [left, top]: [usize; 2], shares: &[f32; 16], color: Color) {
        let (paint, [columns, rows]) = (self.paint(color), &self.clip);
        let start = (top - self.top) * self.width + left;
        if left >= columns.start
            && left + 4 <= columns.end
            && top >= rows.start
            && top + 4 <= rows.end
        {
            let (mut tile, pixels) = ([0; 16], &mut self.pixels[start..][..3 * self.width + 4]);
            for row in 0..4 {
                tile[4 * row..][..4].copy_from_slice(&pixels[row * self.width..][..4]);
            }
            for lane in 0..16 {
                tile[lane] = paint.over(tile[lane], shares[lane]);
            }
            for row in 0..4 {
                pixels[row * self.width..][..4].copy_from_slice(&tile[4 * row..][..4]);
            }
        } else {
            let tile = Rect::new(DVec2::new(left as f64, top as f64), DVec2::splat(4.0));
            self.cover(tile, color, |x, y| shares[4 * (y - top) + x - left].into());
        }
    }

    /// A line with square ends. Two that share an end do not overlap there.
    pub fn segment(&mut self, [from, to]: [DVec2; 2], width: f64, color: Color) {
        let Some(along) = (to - from).try_normalize() else { return };
        let (length, reach) = (from.distance(to), width.max(1.0) / 2.0 + 0.5);
        let [_, rows] = self.touched(Rect { min: from.min(to), max: from.max(to) }.grown(reach));
        for y in rows {
            // The part of the line that comes within reach of this row.
            let heights =
                [-reach, reach].map(|offset| (y as f64 + 0.5 + offset - from.y) / along.y);
            let [a, b] = if along.y.abs() < 1e-9 { [0.0, length] } else { heights }
                .map(|at| from.x + along.x * at.clamp(0.0, length));
            let row = Rect {
                min: DVec2::new(a.min(b) - reach, y as f64),
                max: DVec2::new(a.max(b) + reach, y as f64 + 1.0),
            };
            self.cover(row, color, |x, y| {
                let offset = middle(x, y) - from;
                let is_beside = (0.0..length).contains(&offset.dot(along));
                if is_beside {
                    (reach - offset.perp_dot(along).abs()).min(1.0) * width.min(1.0)
                } else {
                    0.0
                }
            });
        }
    }

    /// An arrow from a point, `way` long. Nothing if that is under two pixels.
    pub fn arrow(&mut self, from: DVec2, way: DVec2, width: f64, color: Color) {
        if way.length() >= 2.0 {
            let (tip, back) = (from + way, -way.clamp_length_max(10.0 * width) / 2.0);
            self.segment([from, tip], width, color);
            for side in [-0.5, 0.5] {
                self.segment([tip, tip + back + back.perp() * side], width, color);
            }
        }
    }

    /// The edge of a rectangle, outside it.
    pub fn frame(&mut self, rect: Rect, width: f64, color: Color) {
        let outer = rect.grown(width);
        for (min, max) in [
            (outer.min, DVec2::new(outer.max.x, rect.min.y)),
            (DVec2::new(outer.min.x, rect.max.y), outer.max),
            (DVec2::new(outer.min.x, rect.min.y), DVec2::new(rect.min.x, rect.max.y)),
            (DVec2::new(rect.max.x, rect.min.y), DVec2::new(outer.max.x, rect.max.y)),
        ] {
            self.rectangle(Rect { min, max }, color);
        }
    }
}
