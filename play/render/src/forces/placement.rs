//! Finds places for the labels of arrows, clear of each other.

use glam::DVec2;

use super::arrow::Arrow;
use crate::Rect;
use crate::angles;

/// What labels must keep clear of, and what they should.
pub(super) struct Layout<'a> {
    pub window: Rect,
    /// Text, which no label may overlap.
    pub taken: Vec<Rect>,
    pub arrows: Vec<&'a Arrow>,
}

/// A place for a label.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub rect: Rect,
    /// The point of the arrow that it stands by.
    pub anchor: DVec2,
    cost: f64,
}

impl Layout<'_> {
    /// Takes the best free place of this size for the label of an arrow, if there is one.
    /// `painted` gives the share of an area in which the picture shows something.
    pub fn place(
        &mut self,
        arrow: &Arrow,
        size: DVec2,
        painted: impl Fn(Rect) -> f64,
    ) -> Option<Place> {
        let mut places = candidates(arrow, size);
        places.retain(|place| self.window.grown(size.y).contains(place.anchor));
        for place in &mut places {
            let corner = place.rect.min.min(self.window.max - size).max(self.window.min);
            place.cost += 0.5 * corner.distance(place.rect.min) / size.y;
            place.rect = Rect::new(corner, size);
        }
        places.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let mut best = None::<Place>;
        for place in places {
            if best.is_some_and(|best| best.cost <= place.cost) {
                break;
            }
            if !self.taken.iter().any(|taken| taken.overlaps(place.rect)) {
                let leader = [place.anchor, place.anchor.clamp(place.rect.min, place.rect.max)];
                let crossed = self.taken.iter().filter(|taken| taken.is_crossed_by(leader)).count();
                let cost = place.cost
                    + 5.0 * crossed as f64
                    + self.hidden_by(place.rect, painted(place.rect));
                best = best.filter(|best| best.cost <= cost).or(Some(Place { cost, ..place }));
            }
        }
        self.taken.extend(best.map(|place| place.rect));
        best
    }

    /// The cost of what a label would hide.
    fn hidden_by(&self, rect: Rect, painted: f64) -> f64 {
        let is_crossed = |arrow: &&&Arrow| {
            arrow.pieces().any(|piece| rect.grown(arrow.width).is_crossed_by(piece))
        };
        // Even a rope, which is a small share, is worth the step to the arrow's side.
        let picture = (200.0 * painted).min(1.3) + 12.0 * painted;
        10.0 * self.arrows.iter().filter(is_crossed).count() as f64 + picture
    }
}

/// Places for a label with their costs: past the tip, then beside it, then back along the arrow,
/// and each of those further out.
fn candidates(arrow: &Arrow, size: DVec2) -> Vec<Place> {
    let mut places = Vec::new();
    let mut add = |point: DVec2, direction: DVec2, cost: f64| {
        for step in 0..7 {
            let gap = 2.2 * arrow.width + 0.8 * size.y * f64::from(step);
            // The label leans away from the point, so that its nearest corner or side is at the gap.
            let lean = (2.0 * direction).clamp(DVec2::NEG_ONE, DVec2::ONE);
            let lean = lean / lean.abs().max_element();
            let centre = point + direction * gap + lean * size / 2.0;
            let cost = cost + f64::from(step);
            places.push(Place { rect: Rect::around(centre, size), anchor: point, cost });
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
    for turn in [45f64, -45.0, 135.0, -135.0] {
        add(tip, angles::direction(turn.to_radians()).rotate(along), 0.8 + turn.abs() / 60.0);
    }
    for (share, cost) in [(0.95, 1.0), (0.7, 2.0), (0.45, 3.0), (0.2, 4.0)] {
        for side in [along.perp(), -along.perp()] {
            // Right and up come first, so that a label does not jump from side to side.
            add(tail.lerp(tip, share), side, cost + 0.1 * (side.y - side.x));
        }
    }
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_labels_of_a_fan_of_arrows_in_a_corner_stay_apart_and_in_the_picture() {
        let window = Rect::new(DVec2::ZERO, DVec2::splat(500.0));
        let arrow = |number: u32| {
            let way = angles::direction(0.2 * f64::from(number)) * 70.0;
            Arrow::straight(DVec2::splat(15.0), way, 3.0, 500.0)
        };
        let arrows: Vec<Arrow> = (0..6).map(arrow).collect();
        let mut layout = Layout { window, taken: Vec::new(), arrows: arrows.iter().collect() };
        let size = DVec2::new(110.0, 22.0);
        let rects: Vec<Rect> =
            arrows.iter().map(|arrow| layout.place(arrow, size, |_| 0.0).unwrap().rect).collect();
        for (number, rect) in rects.iter().enumerate() {
            assert!(window.contains(rect.min) && window.contains(rect.max));
            assert!(!rects[..number].iter().any(|other| other.overlaps(*rect)));
        }
    }
}
