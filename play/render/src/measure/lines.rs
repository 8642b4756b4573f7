//! Curves of some quantities against another, gathered frame by frame.

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Header;

use super::{Moment, Quantity, with_unit};
use crate::chart::Curve;

/// The curves of one plot.
#[derive(Clone)]
pub struct Lines {
    /// For each curve, its x and its y.
    pub pairs: Vec<[Quantity; 2]>,
    /// Each has a point for every moment that has been pushed.
    pub curves: Vec<Curve>,
}

impl Lines {
    /// Empty curves of each of the formulas `ys` against `x`, for each of the bodies or else for the scene.
    pub fn new(
        x: &str,
        ys: &[&str],
        bodies: &[String],
        header: &Header,
    ) -> Result<Self, Diagnostic> {
        let mut lines = Self { pairs: Vec::new(), curves: Vec::new() };
        for body in bodies.iter().map(String::as_str).chain(bodies.is_empty().then_some("")) {
            for y in ys {
                let (x, mut y) = (Quantity::new(x, body, header)?, Quantity::new(y, body, header)?);
                if bodies.len() > 1 && y.body.is_empty() {
                    // Only their x tells these curves apart.
                    y.body.clone_from(&x.body);
                }
                if lines.pairs.iter().all(|[_, old]| old.name() != y.name()) {
                    lines.curves.push(Curve::new(y.label()));
                    lines.pairs.push([x, y]);
                }
            }
        }
        Ok(lines)
    }

    /// The point of each curve at a moment. It is not finite where a value is absent.
    pub fn points(&self, moment: Moment) -> Vec<[f64; 2]> {
        let value = |quantity: &Quantity| quantity.value(moment).unwrap_or(f64::NAN);
        self.pairs.iter().map(|pair| pair.each_ref().map(value)).collect()
    }

    /// Adds the points of a later moment.
    pub fn push(&mut self, moment: Moment) {
        for ([x, y], curve) in self.points(moment).into_iter().zip(&mut self.curves) {
            curve.push(x, y);
        }
    }

    /// Whether the horizontal axis is the time.
    pub fn is_over_time(&self) -> bool {
        self.pairs.iter().all(|[x, _]| matches!(x.text.as_str(), "t" | "time"))
    }

    /// The text for the horizontal axis.
    pub fn x_title(&self) -> String {
        match &self.pairs[..] {
            [] => String::new(),
            [[x, _], rest @ ..] if rest.iter().all(|[other, _]| other.body == x.body) => x.label(),
            [[x, _], ..] => with_unit(&x.text, &x.unit),
        }
    }
}
