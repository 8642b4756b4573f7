//! How a film is first shown, and its captions. Nothing here changes the physics.

use serde::{Deserialize, Serialize};

use crate::Color;

words! {
    /// What decides the bodies' colours.
    ColorBy {
        /// Each has its own.
        Own = "off" | "no" | "none",
        /// How fast it is.
        Speed = "speed",
        /// How heavy it is.
        Mass = "mass",
        /// Its id.
        Id = "id",
        /// The force in a bond, which an object's particles show for theirs.
        Load = "load" | "force" | "stress",
    }
}

words! {
    /// The axes along which the picture follows a body.
    FollowAxis {
        /// Along x and y.
        Both = "both" | "off" | "xy",
        /// Along x alone.
        X = "x",
        /// Along y alone.
        Y = "y",
    }
}

/// A setting of the view that takes a new value during the film.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ViewChange {
    /// When, in frames of the film.
    pub position: f64,
    /// The seconds of film over which the view glides there.
    pub ease: f64,
    /// The usual name of the setting.
    pub setting: String,
    /// The value as [`View::set`] takes it, in the scene's units.
    pub value: String,
}

/// The view settings of `[room]`, which are also flags of `play`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct View {
    /// Seconds of film that a trail lasts. 0 for none, and infinite for one that never fades.
    pub trails: f64,
    /// 1 shows the whole room.
    pub zoom: f64,
    /// The point in the middle of the picture, if it is not that of the room.
    pub look_x: Option<f64>,
    /// The y of the point in the middle of the picture.
    pub look_y: Option<f64>,
    /// A body's name or id, [`CENTER_OF_MASS`](Self::CENTER_OF_MASS), or empty.
    pub follow: String,
    /// What decides the colours.
    pub color_by: ColorBy,
    /// Whether bodies show their names.
    pub names: bool,
    /// Seconds of film for which an arrow shows the way ahead. 0 for none.
    pub vectors: f64,
    /// The distance between the lines of a grid, or 0 for one that suits the zoom.
    pub grid: Option<f64>,
    /// Whether bodies show the forces on them.
    #[serde(default)]
    pub forces: bool,
    /// The simulated time from one copy of each body to the next. 0 for none.
    #[serde(default)]
    pub strobe: f64,
    /// The name or id of the body with whose orbit the picture turns, or empty.
    #[serde(default)]
    pub turn_with: String,
    /// The axes along which the picture follows.
    #[serde(default)]
    pub follow_axis: FollowAxis,
    /// The seconds of film by which the picture lags behind what it follows.
    #[serde(default)]
    pub follow_lag: f64,
    /// The width of the picture in pixels, if it is not that of the room.
    #[serde(default)]
    pub picture_width: Option<u32>,
    /// Its height.
    #[serde(default)]
    pub picture_height: Option<u32>,
    /// Whether a disc that turns has a mark that shows it.
    #[serde(default = "on")]
    pub spin_marks: bool,
    /// Whether the colours and the arrows have a legend.
    #[serde(default = "on")]
    pub legend: bool,
    /// The share of a frame for which the shutter is open.
    #[serde(default)]
    pub motion_blur: f64,
    /// Whether sprites lie on whole pixels of the room.
    #[serde(default)]
    pub pixel_snap: bool,
}

fn on() -> bool {
    true
}

impl View {
    /// The value of `follow` that stands for no one body.
    pub const CENTER_OF_MASS: &str = "center-of-mass";
    /// `trails` and `vectors` when they are just switched on.
    pub const USUAL_TRAILS: f64 = 1.5;
    /// See [`USUAL_TRAILS`](Self::USUAL_TRAILS).
    pub const USUAL_VECTORS: f64 = 0.25;

    pub(crate) fn is_sound(&self) -> bool {
        let lengths = [self.strobe, self.vectors, self.zoom, self.grid.unwrap_or(0.0)];
        self.zoom > 0.0
            && self.trails >= 0.0
            && lengths.iter().all(|value| value.is_finite() && *value >= 0.0)
    }
}

impl Default for View {
    fn default() -> Self {
        let (follow, color_by) = Default::default();
        Self {
            trails: 0.0,
            zoom: 1.0,
            look_x: None,
            look_y: None,
            follow,
            color_by,
            names: false,
            vectors: 0.0,
            grid: None,
            forces: false,
            strobe: 0.0,
            turn_with: String::new(),
            follow_axis: FollowAxis::Both,
            follow_lag: 0.0,
            picture_width: None,
            picture_height: None,
            spin_marks: true,
            legend: true,
            motion_blur: 0.0,
            pixel_snap: false,
        }
    }
}

/// A row of `[text]`. Its lengths are in pixels of the room, whatever the zoom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Caption {
    /// The height of its letters.
    pub size: f64,
    /// Its middle, from the room's left edge or from its body.
    pub x: Option<f64>,
    /// Its middle, down from the room's top edge or from its body.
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
    /// Its left, top, width and height, in pixels of the room.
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
