//! Keeps an eye on the energy, over the frames in which nothing should change it.

use flipbook_formats::animation::Totals;
use flipbook_formats::scene::ForceLaw;
use serde::{Deserialize, Serialize};

use crate::journal::{Concern, Journal};
use crate::world::World;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct EnergyWatch {
    last: Option<f64>,
    drift: f64,
    /// The most energy that has been in play. The total alone may be zero by chance.
    scale: f64,
}

impl EnergyWatch {
    /// `attraction` and `springs` are those parts of the potential.
    pub fn observe(
        &mut self,
        world: &World,
        totals: &Totals,
        attraction: f64,
        springs: f64,
        journal: &mut Journal,
    ) {
        const TOLERATED: f64 = 0.01;
        let room = &world.room;
        if let Some(last) =
            self.last.filter(|_| !journal.energy_changed && !has_one_way_pull(world))
        {
            self.drift += totals.energy() - last;
            if self.drift.abs() > TOLERATED * self.scale {
                journal.raise(Concern::EnergyDrift, world.time);
            }
        } else {
            // The logarithm's zero is arbitrary, so the inverse law is judged by its virial.
            let bound = match room.force_law {
                ForceLaw::InverseSquare => attraction.abs(),
                ForceLaw::Inverse => room.attraction.abs() * mass_pairs(world),
            };
            let fall = totals.mass
                * world.gravity().length()
                * f64::from(room.stage.height)
                * room.stage.scale;
            self.scale = self.scale.max(totals.kinetic + bound + springs + fall / 2.0);
        }
        self.last = Some(totals.energy());
        journal.energy_changed = false;
    }
}

/// Whether a moving body pulls on one that does not pull back, which does work on it.
fn has_one_way_pull(world: &World) -> bool {
    world.room.attraction != 0.0
        && world.census.sources < world.len()
        && world
            .matter
            .iter()
            .zip(&world.velocity)
            .any(|(matter, velocity)| matter.pulls && velocity.length_squared() > 0.0)
}

/// Σ m₁·m₂ over all pairs.
fn mass_pairs(world: &World) -> f64 {
    let add = |(pairs, sum), mass: f64| (pairs + sum * mass, sum + mass);
    world.census.masses.iter().copied().fold((0.0, 0.0), add).0
}
