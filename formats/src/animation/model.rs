//! What a film holds, whatever its encoding. All values are in the scene's units and axes.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bond, Loads};
use crate::words::fold;
use crate::{Caption, Color, Picture, Stage, View, limits};

/// What holds for the whole film.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Header {
    /// The room.
    pub stage: Stage,
    /// What the film was made from.
    pub source: Source,
    /// The text of the scene file. Only `.flip` keeps it.
    pub scene: String,
    /// How it is first shown.
    pub view: View,
    /// Text over the picture.
    pub captions: Vec<Caption>,
    /// What [`Body::look`] refers to.
    pub looks: Vec<Look>,
    /// What [`Look::picture`] and [`Stage::backdrop`] refer to.
    pub pictures: Vec<Picture>,
}

words! {
    /// What a film was made from, which tells whether the classic encoding can hold it.
    Source {
        /// Any scene.
        NamedScene = "named-scene",
        /// A classic scene whose rectangles stay as they are.
        ClassicScene = "classic-scene",
        /// A classic `input.csv`, which has no velocities, masses or totals.
        ClassicFilm = "classic-film",
    }
}

/// The name, picture and outline that one or more bodies share.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Look {
    /// May be empty.
    pub name: String,
    /// Whether a body's [`member`](Body::member) number follows the name.
    pub numbered: bool,
    /// The picture that is stretched over the body, in place of its colour.
    pub picture: Option<u32>,
    /// The radius in pixels at which a body is drawn, whatever its size.
    pub draw_radius: Option<f64>,
    /// The corners of a polygon that takes the place of a body's rectangle: from its middle, right
    /// and down on screen, as shares of its width and height.
    pub points: Vec<[f64; 2]>,
    /// Where the centre of mass lies in a body's rectangle, in the same terms.
    pub centre: [f64; 2],
    /// Whether its bodies are the particles of objects, each with a colour and no picture.
    pub particles: bool,
    /// Which pixels the classic encoding writes as one gray value. It repeats; empty is none.
    pub(crate) gray: Vec<bool>,
}

impl Look {
    /// The name of a body that has this look.
    pub fn name_of(&self, body: &Body) -> Cow<'_, str> {
        if self.numbered {
            format!("{}[{}]", self.name, body.member).into()
        } else {
            (&self.name).into()
        }
    }

    fn is_sound(&self) -> bool {
        let mut shares = self.points.iter().chain([&self.centre]).flatten();
        self.points.len() <= limits::CORNERS && shares.all(|share| share.abs() <= 0.5)
    }
}

/// The outline of a body, or the box around what its [`Look`] shows.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[allow(missing_docs, reason = "the fields are the columns of the same names")]
pub enum Shape {
    Disc { radius: f64 },
    Rectangle { width: f64, height: f64 },
}

impl Shape {
    /// The width and height of the box around it.
    pub fn size(self) -> [f64; 2] {
        match self {
            Self::Disc { radius } => [2.0 * radius; 2],
            Self::Rectangle { width, height } => [width, height],
        }
    }

    /// The radius, width and height, as far as it has them.
    pub fn measures(self) -> [Option<f64>; 3] {
        match self {
            Self::Disc { radius } => [Some(radius), None, None],
            Self::Rectangle { width, height } => [None, Some(width), Some(height)],
        }
    }

    pub(super) fn from_measures(measures: [Option<f64>; 3]) -> Option<Self> {
        match measures {
            [Some(radius), None, None] => Some(Self::Disc { radius }),
            [None, Some(width), Some(height)] => Some(Self::Rectangle { width, height }),
            _ => None,
        }
    }
}

/// What seldom changes about a body.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Body {
    /// Counts from 0 in order of entry, and is never reused.
    pub id: u32,
    /// An index into [`Header::looks`].
    pub look: u32,
    /// Its number among the bodies of its row.
    pub member: u32,
    /// Its outline.
    pub shape: Shape,
    /// Its colour.
    pub color: Color,
    /// Unknown in a classic film.
    pub mass: Option<f64>,
    /// Whether it is held in place.
    pub fixed: bool,
}

/// Where the bodies are and how they move: one entry for each body, or an empty column.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Motion {
    /// The centre of mass.
    pub x: Vec<f64>,
    /// The centre of mass.
    pub y: Vec<f64>,
    /// Empty if unknown.
    pub vx: Vec<f64>,
    /// Empty if unknown.
    pub vy: Vec<f64>,
    /// In degrees, anticlockwise on screen. Empty if nothing is turned.
    pub angle: Vec<f64>,
    /// In degrees per unit of time. Empty if nothing is turned.
    pub spin: Vec<f64>,
}

impl Motion {
    /// The names of [`values`](Self::values).
    pub const NAMES: [&str; 6] = ["x", "y", "vx", "vy", "angle", "spin"];

    /// The values of the body at `index`, as far as they are known.
    pub fn values(&self, index: usize) -> [Option<f64>; 6] {
        let mut values = self.columns().map(|column| column.get(index).copied());
        let [_, _, vx, _, angle, spin] = &mut values;
        *angle = angle.or(Some(0.0));
        *spin = spin.or(vx.map(|_| 0.0));
        values
    }

    pub(super) fn columns(&self) -> [&Vec<f64>; 6] {
        [&self.x, &self.y, &self.vx, &self.vy, &self.angle, &self.spin]
    }

    pub(super) fn columns_mut(&mut self) -> [&mut Vec<f64>; 6] {
        [&mut self.x, &mut self.y, &mut self.vx, &mut self.vy, &mut self.angle, &mut self.spin]
    }
}

/// The steps to which a writer rounds a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rounding {
    /// For `x` and `y`.
    pub position: f64,
    /// For `vx` and `vy`.
    pub velocity: f64,
}

impl Rounding {
    /// The step of each column of [`Motion`].
    pub(super) fn steps(rounding: Option<Self>) -> [Option<f64>; 6] {
        let (position, velocity) = rounding.map(|to| (to.position, to.velocity)).unzip();
        [position, position, velocity, velocity, None, None]
    }

    /// Added to a number below 2⁵¹, it leaves that in the low bits, rounded half to even.
    const SHIFT: f64 = (3u64 << 51) as f64;

    /// `value` in whole steps.
    #[inline(always)]
    pub(super) fn count(value: f64, step: f64) -> i64 {
        (value / step + Self::SHIFT).to_bits().wrapping_sub(Self::SHIFT.to_bits()) as i64
    }

    /// The inverse of `count`.
    #[inline(always)]
    pub(super) fn value(count: i64, step: f64) -> f64 {
        (f64::from_bits(Self::SHIFT.to_bits().wrapping_add(count as u64)) - Self::SHIFT) * step
    }
}

/// Sums over one frame, taken before any rounding. Fixed bodies add no mass or momentum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are the columns of `play table FILE totals`")]
pub struct Totals {
    pub mass: f64,
    pub px: f64,
    pub py: f64,
    pub angular_momentum: f64,
    pub kinetic: f64,
    pub potential: f64,
    pub collisions: u64,
}

impl Totals {
    /// Kinetic plus potential.
    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }
}

words! {
    /// What happened in an [`Event`].
    EventKind {
        /// `a` and `b` bounced.
        Bounce = "bounce",
        /// `a` bounced off a wall.
        Wall = "wall",
        /// `b` merged into `a`.
        Merge = "merge",
        /// `a` absorbed `b`.
        Absorb = "absorb",
        /// `a` broke up against `b`.
        Shatter = "shatter",
        /// `a` is a new piece of `b`.
        Fragment = "fragment",
        /// The bond between `a` and `b` broke.
        Break = "break",
        /// `a` entered.
        Add = "add",
        /// `a` left.
        Remove = "remove",
    }
}

/// Something that happened since the frame before.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// When, in simulated time.
    pub time: f64,
    /// What.
    pub kind: EventKind,
    /// The id of a body.
    pub a: u32,
    /// The id of the other body, if there is one.
    pub b: Option<u32>,
    /// Where.
    pub x: f64,
    /// Where.
    pub y: f64,
    /// The momentum that changed hands.
    pub impulse: f64,
}

/// The state at one time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Counts from 0.
    pub index: u64,
    /// Simulated time.
    pub time: f64,
    /// In order of id. Frames share the list for as long as it stays the same.
    pub bodies: Arc<Vec<Body>>,
    /// In the order of `bodies`.
    pub motion: Motion,
    /// `None` keeps every bit.
    pub rounding: Option<Rounding>,
    /// Unknown in a classic film.
    pub totals: Option<Totals>,
    /// In order of id, and shared like the bodies.
    pub bonds: Arc<Vec<Bond>>,
    /// In the order of `bonds`.
    pub loads: Loads,
    /// In order of time.
    pub events: Vec<Event>,
}

impl Frame {
    /// Whether it has a position for every body, the other pairs of columns for all or none, and
    /// a load for every bond.
    pub(super) fn is_even(&self) -> bool {
        let (count, lengths) = (self.bodies.len(), self.motion.columns().map(Vec::len));
        let loads = [&self.loads.length, &self.loads.force].map(Vec::len);
        loads == [self.bonds.len(); 2]
            && lengths[0] == count
            && lengths.chunks(2).all(|pair| pair == [count; 2] || pair == [0; 2])
    }

    /// Its rounding, unless some value is too many steps from zero to be counted in them.
    pub(super) fn usable_rounding(&self) -> Option<Rounding> {
        let fits = |(column, step): (&Vec<f64>, Option<f64>)| {
            let most = step.map_or(f64::INFINITY, |step| step * (1u64 << 48) as f64);
            column.iter().fold(true, |fits, value| fits & (value.abs() < most))
        };
        let columns = self.motion.columns().into_iter().zip(Rounding::steps(self.rounding));
        self.rounding.filter(|_| columns.into_iter().all(fits))
    }
}

impl Header {
    /// The name of a body: empty, `ball`, or `ball[2]`.
    pub fn name(&self, body: &Body) -> Cow<'_, str> {
        self.looks.get(body.look as usize).map_or("".into(), |look| look.name_of(body))
    }

    /// For each look, whether the name `who` means it, and then which member if only one.
    fn looks_meant(&self, who: &str) -> Vec<Option<Option<u32>>> {
        let indexed = who.strip_suffix(']').and_then(|rest| rest.rsplit_once('['));
        let (name, member) =
            indexed.map_or((who, None), |(name, member)| (name, member.parse().ok()));
        let (whole, name) = (fold(who), fold(name));
        let meant = |look: &Look| match fold(&look.name) {
            own if own.is_empty() => None,
            own if own == whole => Some(None),
            own => (own == name && member.is_some()).then_some(member),
        };
        self.looks.iter().map(meant).collect()
    }

    /// Whether `who` is a name that the film has, or could be an id.
    pub fn knows(&self, who: &str) -> bool {
        who.parse::<u32>().is_ok() || self.looks_meant(who).iter().any(Option::is_some)
    }

    /// The place among `bodies` of the first that `who` means: `ball`, `ball[2]` or an id.
    pub fn find(&self, bodies: &[Body], who: &str) -> Option<usize> {
        let looks = self.looks_meant(who);
        if looks.iter().all(Option::is_none) {
            return bodies.binary_search_by_key(&who.parse().ok()?, |body| body.id).ok();
        }
        let is_meant = |body: &Body| {
            looks[body.look as usize].is_some_and(|member| member.is_none_or(|m| m == body.member))
        };
        bodies.iter().position(is_meant)
    }

    /// The picture of a body, if it has one.
    pub fn picture(&self, body: &Body) -> Option<&Picture> {
        let look = self.looks.get(body.look as usize).filter(|look| !look.particles)?;
        self.pictures.get(look.picture? as usize)
    }

    /// The picture behind the room, if it has one.
    pub fn backdrop(&self) -> Option<&Picture> {
        self.pictures.get(self.stage.backdrop? as usize)
    }

    /// What a reader must not take on trust in a header.
    pub(super) fn check(&self) -> Result<(), &'static str> {
        let Stage { width, height, scale, fps, backdrop, .. } = self.stage;
        let mut pictures = self.looks.iter().filter_map(|look| look.picture).chain(backdrop);
        if ![width, height].iter().all(|side| (1..=limits::SIDE).contains(side)) {
            Err("the room's size is out of range")
        } else if !(is_positive(scale) && is_positive(fps)) {
            Err("`scale` and `fps` must be above 0")
        } else if !self.view.is_sound() {
            Err("its view is out of range")
        } else if !self.looks.iter().all(Look::is_sound) {
            Err("an outline is out of range")
        } else if pictures.any(|index| index as usize >= self.pictures.len()) {
            Err("it refers to a picture that it lacks")
        } else {
            Ok(())
        }
    }

    /// What a reader must not take on trust in a list of bodies.
    pub(super) fn check_bodies(&self, bodies: &[Body]) -> Result<(), &'static str> {
        if bodies.len() as u64 > limits::BODIES {
            return Err("it has too many bodies");
        }
        let mut last = None;
        bodies.iter().try_for_each(|body| {
            if last.replace(body.id) >= Some(body.id) {
                Err("the ids of its bodies are out of order")
            } else if body.look as usize >= self.looks.len() {
                Err("a body refers to a look that it lacks")
            } else if !body.shape.size().into_iter().all(is_positive) {
                Err("a body has no size")
            } else {
                Ok(())
            }
        })
    }
}

fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}
