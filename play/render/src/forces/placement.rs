//! Finds places for the labels of arrows, clear of each other.

use glam::DVec2;

use super::arrow::Arrow;
use crate::Rect;

/// What labels must keep clear of, and what they should.
pub(super) struct Layout<'a> {
    pub window: Rect,
    /// Text, which no label may overlap.
    pub taken: Vec<Rect>,
    pub arrows: Vec<&'a Arrow>,
}

impl Layout<'_> {
    /// Takes the best free place of this size for the label of an arrow, if there is one.
    /// `painted` gives the share of an area in which the picture shows something.
    pub fn place(
        &mut self,
        arrow: &Arrow,
        size: DVec2,
        painted: impl Fn(Rect) -> f64,
    ) -> Option<Rect> {
        let is_free = |rect: &Rect| {
            self.window.contains(rect.min)
                && self.window.contains(rect.max)
                && !self.taken.iter().any(|taken| taken.overlaps(*rect))
        };
        let free = candidates(arrow, size).into_iter().filter(|(rect, _)| is_free(rect));
        let costs = free.map(|(rect, cost)| (rect, cost + self.hidden_by(rect, painted(rect))));
        let (rect, _) = costs.min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.taken.push(rect);
        Some(rect)
    }

    /// The cost of what a label would hide.
    fn hidden_by(&self, rect: Rect, painted: f64) -> f64 {
        let is_crossed = |arrow: &&&Arrow| {
            arrow.pieces().any(|piece| rect.grown(arrow.width).is_crossed_by(piece))
        };
        // Even a rope, which is a small share, is worth the step to the arrow's side.
        let picture = (100.0 * painted).min(1.3) + 10.0 * painted;
        10.0 * self.arrows.iter().filter(is_crossed).count() as f64 + picture
    }
}

/// Places for a label with their costs: past the tip, then beside it, then back along the arrow,
/// and each of those further out.
fn candidates(arrow: &Arrow, size: DVec2) -> Vec<(Rect, f64)> {
    let mut places = Vec::new();
    let mut add = |point: DVec2, direction: DVec2, cost: f64| {
        for step in 0..4 {
            let gap = 2.2 * arrow.width + 0.8 * size.y * f64::from(step);
            // The label leans away from the point, so that its nearest corner or side is at the gap.
            let lean = (2.0 * direction).clamp(DVec2::NEG_ONE, DVec2::ONE);
            let lean = lean / lean.abs().max_element();
            let centre = point + direction * gap + lean * size / 2.0;
            places.push((Rect::around(centre, size), cost + 1.5 * f64::from(step)));
        }
    };
    let (tail, tip) = (arrow.tail(), arrow.tip());
    if arrow.points.len() > 2 {
        let top = arrow.points[arrow.points.len() / 2];
        add(top, DVec2::NEG_Y, 0.0);
        for end in [tip, tail] {
            add(end, DVec2::X * (end.x - top.x).signum(), 1.0);
        }
        return places;
    }
    let along = (tip - tail).normalize_or(DVec2::X);
    add(tip, along, 0.0);
    for (share, cost) in [(0.95, 1.0), (0.7, 2.0), (0.45, 3.0), (0.2, 4.0)] {
        for side in [along.perp(), -along.perp()] {
            // Right and up come first, so that a label does not jump from side to side.
            add(tail.lerp(tip, share), side, cost + 0.1 * (side.y - side.x));
        }
    }
    places
}
