//! Measures how far `energy + heat − work` moves, which is the error of the run.

use flipbook_formats::animation::Totals;
use flipbook_formats::scene::ForceLaw;
use serde::{Deserialize, Serialize};

use crate::tolerances::{CREEP, FALL};
use crate::world::{Ledger, World};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EnergyWatch {
    /// `energy + heat − work` at the start.
    first_balance: Option<f64>,
    /// The most energy that has been in play. The total alone may be zero by chance.
    scale: f64,
    error: f64,
}

impl EnergyWatch {
    /// The largest so far, as a share of the energy in play.
    pub fn error(&self) -> f64 {
        self.error
    }

    /// `attraction`, `charges` and `springs` are those parts of the potential.
    pub fn observe(
        &mut self,
        world: &World,
        totals: &Totals,
        [attraction, charges, springs]: [f64; 3],
        ledger: &Ledger,
    ) {
        let (room, balance) = (&world.room, totals.energy() + ledger.heat() - ledger.work);
        let first = *self.first_balance.get_or_insert(balance);
        // The logarithm's zero is arbitrary, so the inverse law is judged by its virial.
        let bound = match room.force_law {
            ForceLaw::InverseSquare => attraction.abs() + charges.abs(),
            ForceLaw::Inverse => {
                let squared_charges = world.properties.iter().map(|own| own.charge * own.charge);
                let electric =
                    if charges == 0.0 { 0.0 } else { squared_charges.sum::<f64>() / 2.0 };
                room.attraction.abs() * mass_pairs(world) + room.coulomb.abs() * electric
            }
        };
        let creep = CREEP * room.stage.scale / room.frame_time();
        let in_play = totals.kinetic
            + bound
            + springs
            + totals.mass
                * (world.gravity().length() * FALL * room.stage.scale + creep * creep / 2.0);
        // An explosion must not be its own measure.
        self.scale = self.scale.max(in_play - (balance - first).max(0.0)).max(ledger.heat());
        let error = (balance - first).abs();
        self.error = self.error.max(if error > 1e-12 * balance.abs() {
            error / self.scale.max(error / 1e6)
        } else {
            0.0
        });
    }
}

/// Σ m₁·m₂ over all pairs.
fn mass_pairs(world: &World) -> f64 {
    let add = |(pairs, sum), mass: f64| (pairs + sum * mass, sum + mass);
    world.cache.masses.iter().copied().fold((0.0, 0.0), add).0
}
