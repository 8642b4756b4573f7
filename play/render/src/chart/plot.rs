//! What a chart shows, before it has a size.

use super::{Curve, Interval};

/// Some series on one pair of axes.
#[derive(Clone)]
pub struct Plot {
    /// What the horizontal axis spans. Without it each series is a bar.
    pub x: Option<Interval>,
    /// What the vertical axis spans.
    pub y: Interval,
    /// The text under the horizontal axis.
    pub x_title: String,
    /// The text over the vertical axis, before the legend. May be empty.
    pub y_title: String,
    /// What is drawn, each in its own colour.
    pub series: Vec<Series>,
    /// Where an upright line marks the present.
    pub cursor: Option<f64>,
}

/// One set of values.
#[derive(Clone)]
pub struct Series {
    /// Its name in the legend, or under its bar. May be empty.
    pub name: String,
    /// How it is drawn.
    pub mark: Mark,
}

/// How a [`Series`] is drawn.
#[derive(Clone)]
pub enum Mark {
    /// A line through points, which breaks at those that are not finite.
    Line(Vec<[f64; 2]>),
    /// The same, with a dot at its end.
    Trace(Vec<[f64; 2]>),
    /// The heights of columns that divide the horizontal axis evenly.
    Histogram(Vec<f64>),
    /// One bar, if the value is known.
    Bar(Option<f64>),
}

impl Plot {
    /// Whole curves, on axes that just hold them. `x_margin` is a share of their width.
    pub fn of_curves(curves: &[Curve], x_title: String, x_margin: f64) -> Self {
        let [x, y] = Curve::extent(curves);
        let series = |curve: &Curve| Series {
            name: curve.name.clone(),
            mark: Mark::Line(curve.points().collect()),
        };
        Self {
            x: Some(x.padded(x_margin)),
            y: y.padded(0.05),
            x_title,
            y_title: String::new(),
            series: curves.iter().map(series).collect(),
            cursor: None,
        }
    }
}
