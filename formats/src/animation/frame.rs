//! What a frame holds, whatever its encoding. All values are in the scene's units and axes.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use serde::{Deserialize, Serialize};

use super::{Bond, BondGeometry, ContactImpulse, Force, Inertia, Loads, Shard};
use crate::{Color, ViewChange};

/// The outline of a body, or the box around what its [`Look`](super::Look) shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the fields are the columns of the same names")]
pub enum Shape {
    Disc {
        radius: f64,
    },
    Rectangle {
        width: f64,
        height: f64,
    },
    /// `radius` is the outer one. `arc` degrees of it are there, anticlockwise on screen from the
    /// body's angle, and 360 is all. The ends are half discs beyond those degrees.
    Ring {
        radius: f64,
        thickness: f64,
        arc: f64,
    },
}

impl Shape {
    /// The width and height of the box around it.
    pub fn size(self) -> [f64; 2] {
        match self {
            Self::Disc { radius } | Self::Ring { radius, .. } => [2.0 * radius; 2],
            Self::Rectangle { width, height } => [width, height],
        }
    }

    /// The radius, width and height, as far as it has them.
    pub fn measures(self) -> [Option<f64>; 3] {
        match self {
            Self::Disc { radius } | Self::Ring { radius, .. } => [Some(radius), None, None],
            Self::Rectangle { width, height } => [None, Some(width), Some(height)],
        }
    }

    /// The thickness and the arc, if it is a ring.
    pub fn ring_measures(self) -> [Option<f64>; 2] {
        match self {
            Self::Ring { thickness, arc, .. } => [Some(thickness), Some(arc)],
            _ => [None; 2],
        }
    }

    /// Whether its measures are those of a real shape.
    pub(super) fn is_sound(self) -> bool {
        let has_size = self.size().into_iter().all(|side| side > 0.0 && side.is_finite());
        match self {
            Self::Ring { radius, thickness, arc } => {
                has_size && thickness > 0.0 && thickness < 2.0 * radius && arc > 0.0 && arc <= 360.0
            }
            _ => has_size,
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// Counts from 0 in order of entry, and is never reused.
    pub id: u32,
    /// An index into [`Header::looks`](super::Header::looks).
    pub look: u32,
    /// Its number among the bodies of its row.
    pub member: u32,
    /// The body's outline.
    pub shape: Shape,
    /// The body's colour.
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
    /// Each body's angle in degrees, anticlockwise on screen. Empty if nothing is turned.
    pub angle: Vec<f64>,
    /// Each body's spin in degrees per unit of time. Empty if nothing is turned.
    pub spin: Vec<f64>,
}

impl Motion {
    /// The names of [`values`](Self::values).
    pub(crate) const NAMES: [&str; 6] = ["x", "y", "vx", "vy", "angle", "spin"];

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
    /// The step for `x` and `y`.
    pub position: f64,
    /// The step for `vx` and `vy`.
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
    /// Unknown in a film of Flipbook 0.1.
    #[serde(default)]
    pub heat: Option<f64>,
    #[serde(default)]
    pub work: Option<f64>,
}

impl Totals {
    /// Kinetic plus potential.
    pub fn energy(&self) -> f64 {
        self.kinetic + self.potential
    }

    /// The columns from `mass` to `energy`.
    pub fn sums(&self) -> [f64; 7] {
        [
            self.mass,
            self.px,
            self.py,
            self.angular_momentum,
            self.kinetic,
            self.potential,
            self.energy(),
        ]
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

/// One time that the cause of a row of `[sound]` has happened.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cue {
    /// When, in simulated time.
    pub time: f64,
    /// The row, as an index into [`Soundtrack::sounds`](crate::sound::Soundtrack::sounds).
    pub sound: u32,
    /// How many cues of that row have come before it.
    pub number: u64,
    /// Where: the place of an impact, or else that of the body, or else the middle of the room.
    pub x: f64,
    /// Where.
    pub y: f64,
    /// The speed at which the two bodies of an impact have met. 0 for any other cause.
    pub speed: f64,
}

/// The text that a variable holds in place of its number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariableText {
    /// An index into [`Header::variables`](super::Header::variables).
    pub variable: u32,
    /// The text.
    pub text: String,
}

/// The state at one time.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// Counts from 0.
    pub index: u64,
    /// Simulated time.
    pub time: f64,
    /// The bodies, in order of id. Frames share the list for as long as it stays the same.
    pub bodies: Arc<Vec<Body>>,
    /// The positions and velocities, in the order of `bodies`.
    pub motion: Motion,
    /// `None` keeps every bit.
    pub rounding: Option<Rounding>,
    /// Unknown in a classic film.
    pub totals: Option<Totals>,
    /// The bonds, in order of id. Frames share the list, like that of the bodies.
    pub bonds: Arc<Vec<Bond>>,
    /// The bonds' lengths and forces, in the order of `bonds`.
    pub loads: Loads,
    /// What has happened since the frame before, in order of time.
    pub events: Vec<Event>,
    /// For the bonds that have any, in order of id. Frames share the list.
    pub bond_geometry: Arc<Vec<BondGeometry>>,
    /// For the moving bodies that are no uniform disc or rectangle, in order of id. Frames share the list.
    pub inertias: Arc<Vec<Inertia>>,
    /// The forces on the moving bodies, in order of id. `None` if they are not stored.
    pub forces: Option<Vec<Force>>,
    /// For the bodies whose pressure the scene shows, in order of id.
    pub contact_impulses: Vec<ContactImpulse>,
    /// The values of [`Header::variables`](super::Header::variables).
    pub variables: Vec<f64>,
    /// For the variables that hold a text, in their order.
    pub texts: Vec<VariableText>,
    /// What is to be heard since the frame before, in order of time.
    pub cues: Vec<Cue>,
    /// For the bodies that were cut out of others, in order of id. Frames share the list.
    pub shards: Arc<Vec<Shard>>,
    /// The changes of the view that still bear on it, in their order. Frames share the list.
    pub view_changes: Arc<Vec<ViewChange>>,
}

impl Frame {
    /// The place among [`bodies`](Self::bodies) of the body with this id.
    #[inline]
    pub fn index_of(&self, id: u32) -> Option<usize> {
        match self.bodies.get(id as usize) {
            Some(body) if body.id == id => Some(id as usize),
            _ => self.bodies.binary_search_by_key(&id, |body| body.id).ok(),
        }
    }

    /// The entry in [`inertias`](Self::inertias) of the body with this id.
    pub(crate) fn stored_inertia(&self, id: u32) -> Option<f64> {
        let row = self.inertias.binary_search_by_key(&id, |row| row.id).ok()?;
        Some(self.inertias[row].moment)
    }

    /// The outline of the body with this id, if it was cut out of another.
    #[inline]
    pub fn shard(&self, id: u32) -> Option<&Shard> {
        let row = self.shards.binary_search_by_key(&id, |shard| shard.id).ok()?;
        Some(&self.shards[row])
    }

    /// The text that the variable with this index holds, if any.
    pub fn text_of(&self, variable: usize) -> Option<&str> {
        self.texts.iter().find(|own| own.variable as usize == variable).map(|own| own.text.as_str())
    }

    /// The forces on the body with this id. `None` if forces are not stored.
    pub fn forces_on(&self, id: u32) -> Option<&[Force]> {
        let forces = self.forces.as_deref()?;
        let rest = &forces[forces.partition_point(|force| force.id < id)..];
        Some(&rest[..rest.partition_point(|force| force.id == id)])
    }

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
            dispatch!(Level::new(), _simd => column.iter().map(|value| u64::from(value.abs() < most)).sum::<u64>())
                == column.len() as u64
        };
        let columns = self.motion.columns().into_iter().zip(Rounding::steps(self.rounding));
        self.rounding.filter(|_| columns.into_iter().all(fits))
    }
}
