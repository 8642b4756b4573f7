//! The links between a film's bodies.

use serde::{Deserialize, Serialize};

use super::Rounding;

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
    /// Where a hinge lies from the centre of mass of `a`, when the angle of that is 0.
    pub pin: [f64; 2],
}

/// The state of the bonds, with one entry for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loads {
    /// The distance between the two ends.
    pub length: Vec<f64>,
    /// Positive in tension and negative in compression. For a hinge, its size.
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
