//! Curves, histograms and bars with labelled axes, as pixels or as SVG.

mod axis;
mod curve;
mod layout;
mod plot;
mod svg;

pub use axis::Interval;
pub use curve::Curve;
use flipbook_formats::Color;
use glam::DVec2;
pub use plot::{Mark, Plot, Series};

use crate::{Align, Painter, Rect, Typeface};

/// A plot that is laid out, ready to be drawn in either form.
pub struct Chart<'a> {
    typeface: Typeface<'a>,
    area: Rect,
    background: Color,
    /// The height of its letters.
    size: f64,
    /// In the order in which they are drawn.
    elements: Vec<Element>,
}

enum Element {
    Rule { points: Vec<DVec2>, width: f64, color: Color },
    Curve { points: Vec<DVec2>, width: f64, color: Color },
    Box { rect: Rect, color: Color },
    Dot { centre: DVec2, radius: f64, color: Color },
    Text { text: String, at: DVec2, size: f64, align: Align, color: Color },
}

impl<'a> Chart<'a> {
    /// Lays a plot out in `area`, with letters `size` high.
    pub fn of(
        plot: &Plot,
        area: Rect,
        typeface: Typeface<'a>,
        size: f64,
        background: Color,
    ) -> Self {
        let mut chart = Self { typeface, area, background, size, elements: Vec::new() };
        layout::fill(&mut chart, plot);
        chart
    }

    /// Draws it in pixels.
    pub fn paint(&self, painter: &mut Painter) {
        painter.rectangle(self.area, self.background);
        for element in &self.elements {
            match *element {
                Element::Rule { ref points, width, color } => {
                    painter.segment([points[0], points[1]], width, color);
                }
                Element::Curve { ref points, width, color } => {
                    let pieces: Vec<_> = points.windows(2).map(|ends| [ends[0], ends[1]]).collect();
                    // Each row of a track looks at all its pieces.
                    pieces.chunks(32).for_each(|pieces| painter.track(pieces, width, color));
                }
                Element::Box { rect, color } => painter.rectangle(rect, color),
                Element::Dot { centre, radius, color } => painter.disc(centre, radius, color),
                Element::Text { ref text, at, size, align, color } => {
                    painter.line(&self.typeface.line(text, size), at, align, color);
                }
            }
        }
    }
}
