//! Tracks and filled paths, row by row.

use std::ops::Range;

use flipbook_formats::Color;
use glam::DVec2;

use super::shapes::middle;
use super::{Finish, Outline, Painter, premultiplied};
use crate::Rect;
use crate::curve::Curve;

impl Painter<'_> {
    /// Paints a track or an area with soft edges.
    pub(crate) fn curve(&mut self, curve: &Curve, color: Color, outline: Option<Outline>) {
        let finish = Finish { outline, grid: None };
        let area = outline.map_or(self.area(), |_| self.area().grown(finish.reach()));
        let mut pieces = curve.pieces(area);
        match (curve.width, outline) {
            (Some(width), None) => self.track(&pieces, width, color),
            (Some(width), Some(outline)) => self.outlined_track(&pieces, width, color, outline),
            (None, _) => {
                // Only the edges beside a row decide what is inside.
                let beside = area.grown(1.0);
                pieces.retain(|[a, b]| a.y.max(b.y) > beside.min.y && a.y.min(b.y) < beside.max.y);
                if outline.is_some() {
                    let color = premultiplied(color);
                    self.shaded(&pieces, finish, |_| (color, 1.0));
                } else {
                    self.fill(pieces.iter().copied(), Rect::holding(pieces.as_flattened()), color);
                }
            }
        }
    }

    /// Lines with round ends. Where they overlap, the colour is laid only once.
    pub(crate) fn track(&mut self, pieces: &[[DVec2; 2]], width: f64, color: Color) {
        let reach = width.max(1.0) / 2.0 + 0.5;
        let window = self.touched(Rect::holding(pieces.as_flattened()).grown(reach));
        let (paint, mut row) = (self.paint(color), TrackRow::new(pieces, reach, window.clone()));
        // A hairline stays visible, however far the view zooms out.
        let strength = width.clamp(0.5, 1.0) as f32;
        for y in window[1].clone() {
            row.scan(y);
            for number in 0..row.spans.len() {
                let span = row.spans[number].clone();
                for (pixel, share) in self.row(y, &span).iter_mut().zip(row.take(&span)) {
                    *pixel = paint.over(*pixel, share * strength);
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
                    let span =
                        |&piece| capsule_span(piece, normal(piece), width / 2.0, y, &columns);
                    pieces.iter().map(span).collect()
                }
                None => winding_spans(pieces.iter().copied(), y, &columns),
            };
            spans.iter().for_each(|span| self.row(y, span).iter_mut().for_each(&mut visit));
        }
    }
}

/// The shares of the pixels in one row that lines with round ends cover.
pub(super) struct TrackRow {
    /// Each with its [`normal`].
    pieces: Vec<([DVec2; 2], DVec2)>,
    /// The distance from them at which the share falls to 0.
    reach: f64,
    columns: Range<usize>,
    shares: Vec<f32>,
    /// The columns that have a share. They may overlap.
    pub spans: Vec<Range<usize>>,
}

impl TrackRow {
    pub fn new(pieces: &[[DVec2; 2]], reach: f64, [columns, rows]: [Range<usize>; 2]) -> Self {
        let is_near = |[a, b]: &[DVec2; 2]| {
            a.y.max(b.y) + reach >= rows.start as f64 && a.y.min(b.y) - reach <= rows.end as f64
        };
        let pieces =
            pieces.iter().copied().filter(is_near).map(|piece| (piece, normal(piece))).collect();
        Self { pieces, reach, shares: vec![0.0; columns.len()], columns, spans: Vec::new() }
    }

    /// Finds the shares of the row `y`. Those of the row before have been taken.
    pub fn scan(&mut self, y: usize) {
        let Self { pieces, reach, columns, shares, spans } = self;
        spans.clear();
        for &(piece, normal) in pieces.iter() {
            let outer = capsule_span(piece, normal, *reach, y, columns);
            if outer.is_empty() {
                continue;
            }
            let core = (*reach > 1.0).then(|| capsule_span(piece, normal, *reach - 1.0, y, &outer));
            let inner = core.filter(|core| !core.is_empty()).unwrap_or(outer.end..outer.end);
            shares[inner.start - columns.start..inner.end - columns.start].fill(1.0);
            for x in (outer.start..inner.start).chain(inner.end..outer.end) {
                let (share, point) = (&mut shares[x - columns.start], middle(x, y));
                if *share < 1.0 {
                    *share = share.max((*reach - point.distance(nearest_on(piece, point))) as f32);
                }
            }
            match spans.last_mut() {
                Some(last) if last.start <= outer.end && outer.start <= last.end => {
                    *last = last.start.min(outer.start)..last.end.max(outer.end);
                }
                _ => spans.push(outer),
            }
        }
    }

    /// The shares of some columns, which are 0 from then on.
    #[inline]
    pub fn take(&mut self, span: &Range<usize>) -> impl Iterator<Item = f32> {
        let shares = &mut self.shares[span.start - self.columns.start..][..span.len()];
        shares.iter_mut().map(|share| std::mem::take(share).min(1.0))
    }
}

/// The point of a straight piece that is nearest to another.
#[inline]
pub(crate) fn nearest_on([from, to]: [DVec2; 2], point: DVec2) -> DVec2 {
    let share = (point - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    from.lerp(to, share.clamp(0.0, 1.0))
}

/// Those of `columns` whose middles lie from `left` to `right`.
#[inline]
fn columns_between(left: f64, right: f64, columns: &Range<usize>) -> Range<usize> {
    // `ceil` would be a call into the maths library.
    let next = |x: f64| (x as u32).saturating_add(u32::from(f64::from(x as u32) < x)) as usize;
    let first = next(left - 0.5).max(columns.start).min(columns.end);
    first..next(right - 0.5).max(first).min(columns.end)
}

/// The unit vector across a straight piece, or zero if that has no length.
fn normal([from, to]: [DVec2; 2]) -> DVec2 {
    (to - from).perp().normalize_or_zero()
}

/// Where a straight piece crosses a height. An end counts for only one of two pieces that share it.
fn crossing([from, to]: [DVec2; 2], height: f64) -> Option<f64> {
    ((from.y > height) != (to.y > height))
        .then(|| from.x + (height - from.y) / (to.y - from.y) * (to.x - from.x))
}

/// Those of `columns` in the row `y` whose middles are within `radius` of a straight piece.
#[inline(always)]
fn capsule_span(
    piece @ [from, to]: [DVec2; 2],
    normal: DVec2,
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
    let side = normal * radius;
    for x in [side, -side].into_iter().filter_map(|side| crossing([from + side, to + side], height))
    {
        (left, right) = (left.min(x), right.max(x));
    }
    columns_between(left, right, columns)
}

/// The runs of `columns` in the row `y` whose middles closed `edges` wind round.
pub(super) fn winding_spans(
    edges: impl Iterator<Item = [DVec2; 2]>,
    y: usize,
    columns: &Range<usize>,
) -> Vec<Range<usize>> {
    let signed = |edge: [DVec2; 2]| {
        Some((crossing(edge, y as f64 + 0.5)?, if edge[1].y > edge[0].y { 1 } else { -1 }))
    };
    let mut crossings: Vec<(f64, i32)> = edges.filter_map(signed).collect();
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
