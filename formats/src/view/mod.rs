//! How a film is first shown, and its captions. Nothing here changes the physics.

mod change;
mod overlays;

pub use change::ViewChange;
pub use overlays::{Caption, Corner, Graph, GraphKind, GraphPlace};
use serde::{Deserialize, Serialize};

use crate::animation::Look;
use crate::{Stage, fold, limits};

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
    /// A body's name or id, [`CENTER_OF_MASS`](Self::CENTER_OF_MASS), a [leader](Self::leader), or empty.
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
    /// The [settings](Self::SETTINGS) that the viewer has chosen. The film's changes leave them alone.
    #[serde(skip)]
    pub overridden: Vec<&'static str>,
}

fn on() -> bool {
    true
}

/// Lists the settings that may change during a film, each with its fields.
macro_rules! settings {
    ($($name:ident $(= $($field:ident)+)?),+) => {
        /// The usual names of the settings that may change during a film.
        pub const SETTINGS: &[&str] = &[$(stringify!($name)),+];

        /// Takes the value of one of the [settings](Self::SETTINGS) from another view.
        pub fn copy_setting(&mut self, setting: &str, from: &Self) {
            $(if setting == stringify!($name) {
                settings!(@copy self, from, $name $($($field)+)?);
            })+
        }
    };
    (@copy $to:ident, $from:ident, $field:ident) => { $to.$field.clone_from(&$from.$field) };
    (@copy $to:ident, $from:ident, $name:ident $($field:ident)+) => { $($to.$field = $from.$field;)+ };
}

impl View {
    settings! {
        trails, zoom, look_at = look_x look_y, follow, follow_axis, follow_lag, color_by, names, vectors,
        grid, forces, strobe, turn_with, spin_marks, legend, motion_blur, pixel_snap
    }

    /// The value of `follow` that stands for no one body.
    pub const CENTER_OF_MASS: &str = "center-of-mass";
    /// `trails` and `vectors` when they are just switched on.
    pub const USUAL_TRAILS: f64 = 1.5;
    /// See [`USUAL_TRAILS`](Self::USUAL_TRAILS).
    pub const USUAL_VECTORS: f64 = 0.25;
    /// The most that `follow_lag` may be.
    pub const LONGEST_LAG: f64 = 60.0;

    /// The width and height of the picture in pixels.
    pub fn picture(&self, stage: &Stage) -> [u32; 2] {
        [self.picture_width.unwrap_or(stage.width), self.picture_height.unwrap_or(stage.height)]
    }

    /// Sets the `zoom` of a scene that gives none. If the picture has a size of its own and is aimed
    /// at something, that is the least zoom at which the room fills it.
    pub fn fill_picture(&mut self, stage: &Stage) {
        if !self.follow.is_empty() || self.look_x.is_some() {
            let ([width, height], room) = (self.picture(stage), [stage.width, stage.height]);
            let (across, down) =
                (f64::from(width) * f64::from(room[1]), f64::from(height) * f64::from(room[0]));
            self.zoom = across.max(down) / across.min(down);
        }
    }

    /// For a value of `follow` such as `lowest marble`: the direction on screen in which the leader is
    /// foremost, right and down, and the name, which may be empty.
    pub fn leader(follow: &str) -> Option<([f64; 2], &str)> {
        let (word, name) = follow.split_once(char::is_whitespace).unwrap_or((follow, ""));
        let direction = match fold(word).as_str() {
            "lowest" => [0.0, 1.0],
            "highest" => [0.0, -1.0],
            "leftmost" => [-1.0, 0.0],
            "rightmost" => [1.0, 0.0],
            _ => return None,
        };
        Some((direction, name.trim()))
    }

    /// Keeps the film's changes from one of the [settings](Self::SETTINGS).
    pub fn hold(&mut self, setting: &'static str) {
        if !self.is_held(setting) {
            self.overridden.push(setting);
        }
    }

    /// Whether the viewer has chosen this setting.
    pub fn is_held(&self, setting: &str) -> bool {
        self.overridden.contains(&setting)
    }

    /// The same framing for the bodies alone, with nothing that is drawn on or behind them.
    pub fn bare(&self) -> Self {
        let (mut view, plain) = (self.clone(), Self::default());
        for setting in ["trails", "color_by", "names", "vectors", "grid", "forces", "strobe"] {
            view.copy_setting(setting, &plain);
            view.hold(setting);
        }
        view.motion_blur = 0.0;
        view.hold("motion_blur");
        view
    }

    /// The `trails` of a row's bodies. Fixed ones have only those of their row.
    pub fn trails_of(&self, look: Option<&Look>, is_fixed: bool) -> f64 {
        let own = self.of_row("trails", self.trails > 0.0, look.and_then(|look| look.trails));
        own.unwrap_or(if is_fixed { 0.0 } else { self.trails })
    }

    /// The `names` of a row's bodies. Fixed ones have only those of their row.
    pub fn names_of(&self, look: Option<&Look>, is_fixed: bool) -> bool {
        let own = self.of_row("names", self.names, look.and_then(|look| look.names));
        own.unwrap_or(self.names && !is_fixed)
    }

    /// The `vectors` of a row's bodies.
    pub fn vectors_of(&self, look: Option<&Look>) -> f64 {
        let own = self.of_row("vectors", self.vectors > 0.0, look.and_then(|look| look.vectors));
        own.unwrap_or(self.vectors)
    }

    /// A row's `own` value of a setting, unless the viewer has switched that off.
    fn of_row<T>(&self, setting: &str, is_on: bool, own: Option<T>) -> Option<T> {
        own.filter(|_| is_on || !self.is_held(setting))
    }

    pub(crate) fn is_sound(&self) -> bool {
        let lengths = [self.strobe, self.vectors, self.zoom, self.grid.unwrap_or(0.0)];
        let mut sides = [self.picture_width, self.picture_height].into_iter().flatten();
        self.zoom > 0.0
            && self.trails >= 0.0
            && lengths.iter().all(|value| value.is_finite() && *value >= 0.0)
            && (0.0..=Self::LONGEST_LAG).contains(&self.follow_lag)
            && (0.0..=1.0).contains(&self.motion_blur)
            && sides.all(|side| (1..=limits::SIDE).contains(&side))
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
            overridden: Vec::new(),
        }
    }
}
