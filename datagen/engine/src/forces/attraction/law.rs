//! The two force laws, for G = 1 and a unit mass.

use flipbook_formats::scene::{ForceLaw, Room};

#[derive(Clone, Copy, Debug)]
pub(super) struct Law {
    pub kind: ForceLaw,
    pub softening_squared: f64,
}

impl Law {
    pub fn of(room: &Room) -> Self {
        Self { kind: room.force_law, softening_squared: room.softening * room.softening }
    }

    /// The pull at a squared distance, for each unit of that distance. Masses in the very same
    /// place, with no softening, do nothing to each other.
    #[inline]
    pub fn strength(self, distance_squared: f64) -> f64 {
        let squared = distance_squared + self.softening_squared;
        match self.kind {
            _ if squared == 0.0 => 0.0,
            ForceLaw::InverseSquare => 1.0 / (squared * squared.sqrt()),
            ForceLaw::Inverse => 1.0 / squared,
        }
    }

    #[inline]
    pub fn potential(self, distance_squared: f64) -> f64 {
        let squared = distance_squared + self.softening_squared;
        match self.kind {
            _ if squared == 0.0 => 0.0,
            ForceLaw::InverseSquare => -1.0 / squared.sqrt(),
            ForceLaw::Inverse => 0.5 * libm::log(squared),
        }
    }
}
