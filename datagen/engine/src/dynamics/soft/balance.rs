//! What the soft contacts do to the energy.
//!
//! One iteration in a substep corrects the loads only a little, so a long chain of contacts acts like a spring: it
//! would rebound from an impact, whatever its restitution. So while the contacts as a whole give the bodies speed,
//! the inelastic ones that open drop part of their load.

use serde::{Deserialize, Serialize};

use crate::tolerances::{REBOUND_ENERGY, REBOUND_TIME};
use crate::world::Ledger;

/// The energy balance of some substeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Balance {
    /// What the contacts and joints have taken, beyond the work of motors.
    pub loss: f64,
    /// The work of the forces.
    pub work: f64,
}

impl Balance {
    /// A pile that rises out of its overlaps is lifted from outside. Any speed that it gains is an error.
    fn lifting(self) -> f64 {
        (-self.loss).min(-self.work).max(0.0)
    }

    pub fn add(&mut self, other: Self) {
        (self.loss, self.work) = (self.loss + other.loss, self.work + other.work);
    }

    pub fn book(self, ledger: &mut Ledger) {
        ledger.add_heat(self.loss + self.lifting());
        ledger.work += self.lifting();
    }
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rebound {
    /// The kinetic energy that the contacts have given of late.
    energy: f64,
    /// The energy that they have taken of late.
    pub recent_loss: f64,
    /// The most of its load that a contact drops in the next substep.
    pub relief: f64,
}

impl Rebound {
    /// Takes in a substep of so many `seconds` of film.
    pub fn follow(&mut self, balance: Balance, seconds: f64, energy_in_play: f64) {
        let gain = -balance.loss - balance.lifting();
        let kept = 1.0 - seconds / REBOUND_TIME;
        self.energy = (self.energy * kept + gain).max(0.0);
        self.recent_loss = (self.recent_loss * kept + balance.loss).max(0.0);
        self.relief = match gain > 0.0 && energy_in_play > 0.0 {
            true => (self.energy / (REBOUND_ENERGY * energy_in_play)).min(1.0),
            false => 0.0,
        };
    }
}
