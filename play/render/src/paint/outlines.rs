//! Lines just inside the edge of a shape.
//!
//! A shape covers the share `outer` of a pixel, and its part within the line the share `inner`. Both are
//! laid at once, so that the colour of the shape does not show outside the line.

use flipbook_formats::Color;
use glam::{DVec2, Vec4};

use super::Painter;
use super::curves::TrackRow;
use super::pictures::{blended, premultiplied};
use super::shapes::{middle, outer_radius};
use crate::Rect;

/// The colour of such a line, and its width in pixels.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Outline {
    pub color: Color,
    pub width: f64,
}

impl Outline {
    /// What is laid on a pixel. All colours are premultiplied.
    #[inline]
    pub(super) fn mix(line: Vec4, fill: Vec4, [outer, inner]: [f32; 2]) -> Vec4 {
        fill * inner + (line + fill * (1.0 - line.w)) * (outer - inner)
    }
}

impl Painter<'_> {
    pub(crate) fn outlined_disc(
        &mut self,
        centre: DVec2,
        radius: f64,
        color: Color,
        outline: Outline,
    ) {
        let radii = [radius, radius - outline.width].map(outer_radius);
        let [columns, rows] = self.touched(Rect::around(centre, DVec2::splat(2.0 * radii[0])));
        let ([line, fill], opacity) = ([outline.color, color].map(premultiplied), self.opacity);
        for y in rows {
            for (x, pixel) in columns.clone().zip(self.row(y, &columns)) {
                let distance = middle(x, y).distance(centre);
                let shares = radii.map(|radius| ((radius - distance) as f32).clamp(0.0, 1.0));
                *pixel = blended(*pixel, Outline::mix(line, fill, shares), opacity.into());
            }
        }
    }

    /// Like [`track`](Self::track), which is at least a pixel wide.
    pub(super) fn outlined_track(
        &mut self,
        pieces: &[[DVec2; 2]],
        width: f64,
        color: Color,
        outline: Outline,
    ) {
        let reach = width.max(1.0) / 2.0 + 0.5;
        let [columns, rows] = self.touched(Rect::holding(pieces.as_flattened()).grown(reach));
        let ([line, fill], opacity) = ([outline.color, color].map(premultiplied), self.opacity);
        let [mut outer, mut inner] = [reach, reach - outline.width]
            .map(|reach| TrackRow::new(pieces, reach, [columns.clone(), rows.clone()]));
        for y in rows {
            outer.scan(y);
            inner.scan(y);
            for span in std::mem::take(&mut outer.spans) {
                let shares = outer.take(&span).zip(inner.take(&span));
                for (pixel, (outer, inner)) in self.row(y, &span).iter_mut().zip(shares) {
                    let color = Outline::mix(line, fill, [outer, inner]);
                    *pixel = blended(*pixel, color, opacity.into());
                }
            }
        }
    }
}

/// The share of each pixel that is covered and further than `depth` from any edge. `coverage` has rows of `width`.
///
/// An edge passes a pixel of which the share e is empty at about e − ½ from its middle. So one at the
/// distance d from that keeps d − e + 1 − `depth`, and the least of these counts.
pub(super) fn interior(coverage: &[f32], width: usize, depth: f32) -> Vec<f32> {
    /// Less than this is a rounding error between two tiles.
    const GAP: f32 = 0.02;
    let (reach, height) = (depth.ceil() as usize, coverage.len() / width);
    let side = 2 * reach + 1;
    let offset = |place: usize| place.abs_diff(reach) as f32;
    let distances: Vec<f32> = (0..side * side)
        .map(|place| [place % side, place / side].map(offset))
        .map(|[x, y]| (x * x + y * y).sqrt())
        .collect();
    let mut inner: Vec<f32> = coverage.iter().map(|share| share.min(1.0)).collect();
    for (y, row) in coverage.chunks(width).enumerate() {
        let [above, below] =
            [y.saturating_sub(1), (y + 1).min(height - 1)].map(|y| &coverage[y * width..][..width]);
        for (x, &share) in row.iter().enumerate().filter(|(_, share)| **share < 1.0 - GAP) {
            let beside = row[x.saturating_sub(1)] + row[(x + 1).min(width - 1)];
            if share + beside + above[x] + below[x] < GAP {
                continue;
            }
            let columns = x.saturating_sub(reach)..(x + reach + 1).min(width);
            for near in y.saturating_sub(reach)..(y + reach + 1).min(height) {
                let distances = &distances[(near + reach - y) * side + columns.start + reach - x..];
                for (kept, distance) in
                    inner[near * width..][columns.clone()].iter_mut().zip(distances)
                {
                    *kept = kept.min((distance + share - depth).max(0.0));
                }
            }
        }
    }
    inner
}
