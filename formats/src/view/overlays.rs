//! The captions and graphs that stand over the picture.

use serde::{Deserialize, Serialize};

use crate::Color;

/// A row of `[text]`. Its lengths are in pixels of the picture, whatever the zoom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Caption {
    /// The height of its letters.
    pub size: f64,
    /// Its middle, from the picture's left edge or from its body.
    pub x: Option<f64>,
    /// Its middle, down from the picture's top edge or from its body.
    pub y: Option<f64>,
    /// `None` stands out from the background.
    pub color: Option<Color>,
    /// The simulated time at which it appears.
    pub start: f64,
    /// The time at which the caption goes.
    pub end: Option<f64>,
    /// The name or id of the body that it goes with, or empty.
    pub body: String,
    /// What the caption says.
    pub text: String,
}

words! {
    /// How a [`Graph`] shows its values.
    GraphKind {
        /// As curves, up to the present frame.
        Line = "line",
        /// As their distribution over the bodies.
        Histogram = "histogram",
        /// As one bar for each, at the present frame.
        Bars = "bars" | "bar",
    }
}

words! {
    /// A corner of the picture.
    Corner {
        /// At the top, on the right.
        TopRight = "top-right",
        /// At the top, on the left.
        TopLeft = "top-left",
        /// At the bottom, on the right.
        BottomRight = "bottom-right",
        /// At the bottom, on the left.
        BottomLeft = "bottom-left",
    }
}

/// Where a [`Graph`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum GraphPlace {
    /// In a corner, beside the earlier graphs that are there.
    Corner(Corner),
    /// Its left, top, width and height, in pixels of the picture.
    Box([f64; 4]),
}

/// A row of `[graphs]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Graph {
    /// A formula of the columns, or several between `|`.
    pub y: String,
    /// A formula of the columns, or empty for the time.
    pub x: String,
    /// The name or id of the bodies whose columns those are, or empty.
    pub body: String,
    /// How it shows them.
    pub kind: GraphKind,
    /// Where it stands.
    pub place: GraphPlace,
}

impl Graph {
    pub(crate) fn is_sound(&self) -> bool {
        match self.place {
            GraphPlace::Corner(_) => true,
            GraphPlace::Box(numbers @ [_, _, width, height]) => {
                numbers.iter().all(|number| number.is_finite()) && width > 0.0 && height > 0.0
            }
        }
    }
}
