//! The links between a film's bodies.

use serde::{Deserialize, Serialize};

use super::Rounding;
use crate::Color;

words! {
    /// How a [`Bond`] holds.
    BondKind {
        /// With a force that grows with the stretch.
        Spring = "spring",
        /// At a fixed length.
        Rod = "rod",
        /// At no more than its length.
        Rope = "rope",
        /// At one point, free to turn.
        Hinge = "hinge",
        /// At one point and one angle.
        Weld = "weld",
        /// On one line and at one angle.
        Slider = "slider",
    }
}

words! {
    /// Where a bond's `b` lies from its `a` in the picture of the object that they are part of.
    Weave {
        /// They are not neighbours in an object.
        None = "none",
        /// To the right.
        Across = "across",
        /// Below.
        Down = "down",
        /// Below, to the left or the right.
        Diagonal = "diagonal",
    }
}

/// What seldom changes about a link between two bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bond {
    /// Never reused.
    pub id: u32,
    /// The id of one body.
    pub a: u32,
    /// The id of the other.
    pub b: u32,
    /// How it holds.
    pub kind: BondKind,
    /// Its place in an object.
    pub weave: Weave,
    /// Its length without a load.
    pub rest: f64,
    /// Where it is attached to `a`, from the centre of mass of that when its angle is 0.
    pub pin: [f64; 2],
}

impl BondKind {
    /// The kind that films name for it where older readers look, which know no weld or slider.
    pub(super) fn stand_in(self) -> Self {
        if matches!(self, Self::Weld | Self::Slider) { Self::Hinge } else { self }
    }
}

impl Bond {
    /// Gives the bonds with these ids their true kinds in place of the stand-ins.
    pub(super) fn restore_kinds(
        bonds: &mut [Self],
        kinds: Vec<(u32, BondKind)>,
    ) -> Result<(), &'static str> {
        for (id, kind) in kinds {
            let index = bonds.binary_search_by_key(&id, |bond| bond.id);
            bonds[index.map_err(|_| "a joint is none of the bonds")?].kind = kind;
        }
        Ok(())
    }
}

/// What more there is to draw of a [`Bond`]. Vectors are along the scene's axes, for the angle 0 of
/// their body.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BondGeometry {
    /// The id of the bond.
    pub id: u32,
    /// Where it is attached to `b`, from the centre of mass of that.
    pub pin_b: [f64; 2],
    /// The unit vector on `a` along which a slider runs.
    pub axis: [f64; 2],
    /// The least and the most travel of a slider from [`Bond::pin`]. Either may be infinite.
    pub travel: [f64; 2],
    /// The discs that a rope runs over, from `a` to `b`.
    pub over: Vec<Pulley>,
    /// Its colour, if it has one of its own.
    pub color: Option<Color>,
    /// Its width in pixels of the room, if it has one of its own. With 0 it is hidden.
    pub width: Option<f64>,
}

impl BondGeometry {
    /// What a reader must not take on trust in a list of them.
    pub(super) fn check(list: &[Self]) -> Result<(), &'static str> {
        let is_sound = |bond: &Self| {
            bond.pin_b.iter().chain(&bond.axis).all(|value| value.is_finite())
                && bond.travel[0] <= bond.travel[1]
                && bond.width.is_none_or(|width| width >= 0.0 && width.is_finite())
        };
        let are_sound = list.is_sorted_by(|a, b| a.id < b.id) && list.iter().all(is_sound);
        are_sound.then_some(()).ok_or("the geometry of its bonds is out of order or out of range")
    }
}

/// A disc that a rope runs over.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pulley {
    /// The id of the disc.
    pub id: u32,
    /// Whether the rope goes round it anticlockwise on screen, on its way from `a` to `b`.
    pub is_anticlockwise: bool,
}

/// The state of the bonds, with one entry for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loads {
    /// The distance between the two ends, along a rope that runs over discs. For a slider, its travel.
    pub length: Vec<f64>,
    /// Positive in tension and negative in compression. For a hinge, a weld or a slider, its size.
    pub force: Vec<f64>,
}

impl Loads {
    /// Rounds the lengths to the step of positions or finer, and the forces to a thousandth of the
    /// largest or finer. The steps are powers of two, which a `.flip` stores in few bytes.
    pub fn round(&mut self, rounding: Rounding) {
        let largest = self.force.iter().fold(0.0, |most, force| force.abs().max(most));
        for (values, most) in
            [(&mut self.length, rounding.position), (&mut self.force, largest / 1024.0)]
        {
            let step = f64::from_bits(most.to_bits() & f64::INFINITY.to_bits());
            for value in values.iter_mut().filter(|value| value.abs() < step * (1u64 << 48) as f64)
            {
                *value = Rounding::value(Rounding::count(*value, step), step);
            }
        }
    }
}
