//! Tracks and filled paths, row by row.

use std::ops::Range;

use flipbook_formats::Color;
use glam::DVec2;

use super::Painter;
use super::shapes::middle;
use crate::Rect;
use crate::curve::Curve;

impl Painter<'_> {
    /// Paints a track or an area with soft edges.
    pub(crate) fn curve(&mut self, curve: &Curve, color: Color) {
        let pieces = curve.pieces(self.area());
        match curve.width {
            Some(width) => self.track(&pieces, width, color),
            None => self.fill(pieces.iter().copied(), Rect::holding(pieces.as_flattened()), color),
        }
    }

    /// Lines with round ends. Where they overlap, the colour is laid only once.
    pub(crate) fn track(&mut self, pieces: &[[DVec2; 2]], width: f64, color: Color) {
        let reach = width.max(1.0) / 2.0 + 0.5;
        let [columns, rows] = self.touched(Rect::holding(pieces.as_flattened()).grown(reach));
        let (paint, mut coverage) = (self.paint(color), vec![0.0f32; columns.len()]);
        // A hairline stays visible, however far the view zooms out.
        let strength = width.clamp(0.5, 1.0) as f32;
        for y in rows {
            let mut spans = Vec::new();
            for &piece in pieces {
                let outer = capsule_span(piece, reach, y, &columns);
                if outer.is_empty() {
                    continue;
                }
                let inner = capsule_span(piece, reach - 1.0, y, &outer);
                let inner = if inner.is_empty() { outer.end..outer.end } else { inner };
                coverage[inner.start - columns.start..inner.end - columns.start].fill(1.0);
                for x in (outer.start..inner.start).chain(inner.end..outer.end) {
                    let share = &mut coverage[x - columns.start];
                    *share = share.max((reach - distance(piece, middle(x, y))) as f32);
                }
                spans.push(outer);
            }
            for span in spans {
                let shares = &mut coverage[span.start - columns.start..span.end - columns.start];
                for (pixel, share) in self.row(y, &span).iter_mut().zip(shares) {
                    *pixel = paint.over(*pixel, std::mem::take(share).min(1.0) * strength);
                }
            }
        }
    }

    /// Calls `visit` with each pixel whose middle a curve covers, at least once.
    pub(crate) fn stencil(&mut self, curve: &Curve, mut visit: impl FnMut(&mut u32)) {
        let (pieces, [columns, rows]) = (curve.pieces(self.area()), self.touched(curve.bounds()));
        for y in rows {
            let spans = match curve.width {
                Some(width) => {
                    let span = |&piece| capsule_span(piece, width / 2.0, y, &columns);
                    pieces.iter().map(span).collect()
                }
                None => winding_spans(&pieces, y, &columns),
            };
            spans.iter().for_each(|span| self.row(y, span).iter_mut().for_each(&mut visit));
        }
    }
}

/// The distance from a straight piece to a point.
fn distance([from, to]: [DVec2; 2], point: DVec2) -> f64 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

/// Those of `columns` whose middles lie from `left` to `right`.
fn columns_between(left: f64, right: f64, columns: &Range<usize>) -> Range<usize> {
    let first = ((left - 0.5).ceil() as usize).clamp(columns.start, columns.end);
    first..((right - 0.5).ceil() as usize).clamp(first, columns.end)
}

/// Where a straight piece crosses a height. An end counts for only one of two pieces that share it.
fn crossing([from, to]: [DVec2; 2], height: f64) -> Option<f64> {
    ((from.y > height) != (to.y > height))
        .then(|| from.x + (height - from.y) / (to.y - from.y) * (to.x - from.x))
}

/// Those of `columns` in the row `y` whose middles are within `radius` of a straight piece.
#[inline]
fn capsule_span(
    piece @ [from, to]: [DVec2; 2],
    radius: f64,
    y: usize,
    columns: &Range<usize>,
) -> Range<usize> {
    let height = y as f64 + 0.5;
    if height < from.y.min(to.y) - radius || height > from.y.max(to.y) + radius {
        return columns.start..columns.start;
    }
    let (mut left, mut right) = (f64::INFINITY, f64::NEG_INFINITY);
    for end in piece {
        let squared = radius * radius - (height - end.y) * (height - end.y);
        if squared > 0.0 {
            (left, right) = (left.min(end.x - squared.sqrt()), right.max(end.x + squared.sqrt()));
        }
    }
    let side = (to - from).perp().normalize_or_zero() * radius;
    for x in [side, -side].into_iter().filter_map(|side| crossing([from + side, to + side], height))
    {
        (left, right) = (left.min(x), right.max(x));
    }
    columns_between(left, right, columns)
}

/// The runs of `columns` in the row `y` whose middles closed `edges` wind round.
fn winding_spans(edges: &[[DVec2; 2]], y: usize, columns: &Range<usize>) -> Vec<Range<usize>> {
    let signed = |&edge: &[DVec2; 2]| {
        Some((crossing(edge, y as f64 + 0.5)?, if edge[1].y > edge[0].y { 1 } else { -1 }))
    };
    let mut crossings: Vec<(f64, i32)> = edges.iter().filter_map(signed).collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut spans, mut winding) = (Vec::new(), 0);
    for pair in crossings.windows(2) {
        winding += pair[0].1;
        if winding != 0 {
            spans.push(columns_between(pair[0].0, pair[1].0, columns));
        }
    }
    spans
}
