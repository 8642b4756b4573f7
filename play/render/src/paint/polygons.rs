//! Polygons, by the exact share of each pixel that they cover.

use std::ops::Range;

use flipbook_formats::Color;
use glam::DVec2;

use super::Painter;
use crate::Rect;

/// Calls `visit` with each of `rows`, and the share that the polygon covers of each of `columns`.
///
/// Each edge adds its height in the row to all that lies right of it, with the sign of its way up
/// or down. `shares` is memory.
pub(super) fn scan(
    edges: impl Iterator<Item = [DVec2; 2]> + Clone,
    [columns, rows]: &[Range<usize>; 2],
    shares: &mut Vec<f32>,
    mut visit: impl FnMut(usize, &[f32]),
) {
    // The integral of a ramp from 0 to 1.
    let ramped = |x: f64| if x < 1.0 { x.max(0.0) * x / 2.0 } else { x - 0.5 };
    for y in rows.clone() {
        shares.clear();
        shares.resize(columns.len(), 0.0);
        for [from, to] in edges.clone() {
            let heights = [from.y, to.y].map(|end| end.clamp(y as f64, y as f64 + 1.0));
            if heights[0] == heights[1] {
                continue;
            }
            let slope = (to.x - from.x) / (to.y - from.y);
            let [a, b] =
                heights.map(|height| from.x + (height - from.y) * slope - columns.start as f64);
            let (left, right, mut before) = (a.min(b), a.max(b), 0.0);
            for (x, share) in shares
                .iter_mut()
                .enumerate()
                .take((right as usize).saturating_add(2))
                .skip(left as usize)
            {
                let edge = x as f64 + 1.0;
                let covered = match right - left {
                    ..1e-6 => (edge - left).clamp(0.0, 1.0),
                    width => (ramped(edge - left) - ramped(edge - right)) / width,
                };
                *share += ((covered - std::mem::replace(&mut before, covered))
                    * (heights[1] - heights[0])) as f32;
            }
        }
        let mut sum = 0.0;
        for share in shares.iter_mut() {
            sum += *share;
            *share = sum.abs();
        }
        visit(y, shares);
    }
}

/// The edges of the polygon with these corners.
pub(crate) fn edges_of(corners: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> + Clone {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl Painter<'_> {
    /// It may be concave, and must not cross itself.
    pub(crate) fn polygon(&mut self, corners: &[DVec2], color: Color) {
        self.fill(edges_of(corners), Rect::holding(corners), color);
    }

    /// All that some closed loops of edges wind round, which lies within `bounds`.
    pub(super) fn fill(
        &mut self,
        edges: impl Iterator<Item = [DVec2; 2]> + Clone,
        bounds: Rect,
        color: Color,
    ) {
        let (window, paint) = (self.touched(bounds), self.paint(color));
        scan(edges, &window, &mut Vec::new(), |y, shares| {
            self.row(y, &window[0])
                .iter_mut()
                .zip(shares)
                .for_each(|(pixel, &share)| *pixel = paint.over(*pixel, share));
        });
    }
}
