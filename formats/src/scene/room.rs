//! The settings of a room, validated.

use super::Live;
use super::value::Value;
use crate::{Stage, View};

words! {
    /// The method that advances bodies under attraction.
    Integrator {
        /// Chosen from the state.
        Auto = "auto",
        /// Semi-implicit Euler: a kick, then a straight drift.
        Euler = "euler",
        /// Velocity Verlet.
        Leapfrog = "leapfrog" | "verlet",
        /// Gauss–Radau of order 15, with steps that keep its error at rounding level.
        Adaptive = "adaptive",
    }
}

words! {
    /// How attraction falls off with distance.
    ForceLaw {
        /// As 1/r², like Newton's.
        InverseSquare = "inverse-square" | "1/r^2",
        /// As 1/r, like gravity in a flat world.
        Inverse = "inverse" | "1/r",
    }
}

words! {
    /// The way in which attraction is summed.
    Engine {
        /// The fastest for the number of bodies.
        Auto = "auto",
        /// The textbook pair loop.
        Naive = "naive",
        /// Every pair, in vector instructions and threads.
        Simd = "simd" | "numpy" | "numba",
        /// Fast multipoles, to the room's `accuracy`.
        Tree = "tree",
    }
}

words! {
    /// What a body does on contact. Of two bodies, the later in this list decides.
    Collide {
        /// The two are welded where they touch.
        Stick = "stick",
        /// An impulse along the normal.
        Bounce = "bounce",
        /// A bounce, and then it breaks into fragments.
        Shatter = "shatter",
        /// The two become one.
        Merge = "merge",
        /// It takes the other in, and keeps its size.
        Absorb = "absorb",
        /// Nothing.
        Pass = "pass" | "none",
    }
}

impl Collide {
    /// Whether such a body becomes one with whatever solid body it touches.
    #[inline]
    pub fn fuses(self) -> bool {
        matches!(self, Self::Merge | Self::Absorb | Self::Stick)
    }
}

words! {
    /// The radius of two bodies that have merged.
    MergeRadius {
        /// √(r₁² + r₂²)
        Area = "area",
        /// √M
        SqrtMass = "sqrt-mass",
        /// ∛(r₁³ + r₂³)
        Volume = "volume",
    }
}

words! {
    /// A value of G that has a name.
    NamedConstant {
        /// In metres, kilograms and seconds.
        Si = "si",
        /// In astronomical units, solar masses and years.
        AuYearSun = "au-year-sun",
    }
}

impl NamedConstant {
    pub(super) fn value(self) -> f64 {
        match self {
            Self::Si => 6.6743e-11,
            Self::AuYearSun => std::f64::consts::TAU * std::f64::consts::TAU,
        }
    }
}

words! {
    /// Which events a film records.
    EventDetail {
        /// All of them up to 1,000 bodies, else the structural ones.
        Auto = "auto",
        /// Every one.
        All = "all",
        /// All but bounces.
        Structural = "structural",
    }
}

/// How finely a film stores positions and velocities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Precision {
    /// Exact up to 1,000 bodies, else 1/64 pixel or finer.
    #[default]
    Auto,
    /// Every bit.
    Exact,
    /// To this many pixels, and pixels per frame.
    Step(f64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Length {
    Seconds(f64),
    LastFrame(u64),
}

impl Default for Length {
    fn default() -> Self {
        Self::LastFrame(0)
    }
}

/// The width or the height of a room.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Side {
    Pixels(u32),
    Length(f64),
}

impl Default for Side {
    fn default() -> Self {
        Self::Pixels(0)
    }
}

impl Side {
    pub fn of(value: &Value) -> Option<Self> {
        value
            .as_whole()
            .map(|pixels| Self::Pixels(pixels as u32))
            .or(value.as_number().map(Self::Length))
    }
}

/// Every setting of `[room]`, in the scene's units. `scene.md` gives their meanings.
///
/// `Room::default()` is all zeros; a scene's defaults come from [`Scene::parse`](super::Scene::parse).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is the setting of the same name")]
pub struct Room {
    pub stage: Stage,
    /// The width and the height as they are given, from which the stage's follow.
    pub(super) sides: [Side; 2],
    pub(super) length: Length,
    pub time_scale: f64,
    /// `None` is `auto`.
    pub dt: Option<f64>,
    pub integrator: Integrator,
    pub gravity: f64,
    pub gravity_x: f64,
    pub attraction: f64,
    pub force_law: ForceLaw,
    pub softening: f64,
    pub drag: f64,
    pub quadratic_drag: f64,
    pub coulomb: f64,
    /// Along x and y. `None` is 0.
    pub electric_field: [Option<Live>; 2],
    /// `None` is 0.
    pub magnetic_field: Option<Live>,
    pub engine: Engine,
    pub accuracy: f64,
    pub collide: Collide,
    pub restitution: f64,
    pub friction: f64,
    /// `None` is `friction`.
    pub static_friction: Option<f64>,
    pub merge_radius: MergeRadius,
    pub shatter_pieces: u32,
    pub shatter_speed: f64,
    /// `None` is one pixel.
    pub shatter_min_radius: Option<f64>,
    /// `None` is the time of 15 frames.
    pub shatter_cooldown: Option<f64>,
    pub shatter_scatter: f64,
    pub shatter_walls: bool,
    pub sound: bool,
    /// `None` is the built-in one.
    pub font: Option<crate::Font>,
    pub turns: bool,
    pub seed: u64,
    pub precision: Precision,
    pub events: EventDetail,
    /// `None` is `auto`.
    pub record_forces: Option<bool>,
    pub view: View,
}

impl Room {
    /// Whether its size is given with a unit of length.
    pub(super) fn is_sized_in_units(&self) -> bool {
        self.sides.iter().any(|side| matches!(side, Side::Length(_)))
    }

    /// The number of the film's last frame.
    pub fn last_frame(&self) -> u64 {
        match self.length {
            Length::Seconds(seconds) => (seconds * self.stage.fps).round() as u64,
            Length::LastFrame(frame) => frame,
        }
    }

    /// The simulated time from one frame to the next.
    pub fn frame_time(&self) -> f64 {
        self.time_scale / self.stage.fps
    }
}
