//! Moves bodies out of the overlaps that they were found with, and gives them no speed.

use glam::DVec2;

use super::SoftSolver;
use crate::tolerances::SEPARATION_RATE;
use crate::world::{Ledger, World};

impl SoftSolver {
    /// Takes up as much slack as is due in so many `seconds` of film. What that does against the forces is work.
    pub(super) fn depenetrate(&mut self, world: &mut World, ledger: &mut Ledger, seconds: f64) {
        let sides = &mut self.sides;
        self.contacts.for_each(true, |contact| {
            let ([own, other], [a, b]) =
                (contact.pairing.mobilities, contact.pairing.bodies().map(|index| index as usize));
            let rate =
                SEPARATION_RATE[0] * contact.pairing.tolerance + SEPARATION_RATE[1] * contact.slack;
            let mut way = contact.slack.min(rate * seconds);
            if other.x == 0.0 || world.cache.is_fixed[b] {
                // These come last, and take back what the others would press into them.
                let room = contact.gaps[0].min(contact.gaps[1]).max(0.0);
                way = (way - room + sides[a].separation.dot(contact.normal)).max(0.0);
            }
            sides[a].separation -= contact.normal * (way * own.x / (own.x + other.x));
            sides[b].separation += contact.normal * (way * other.x / (own.x + other.x));
        });
        for index in self.members.iter().map(|&index| index as usize) {
            let shift: DVec2 = std::mem::take(&mut sides[index].separation);
            world.position[index] += shift;
            sides[index].distance_moved += shift.abs().element_sum();
            ledger.work -= world.acceleration[index].dot(shift) * world.cache.masses[index];
        }
        self.measure(world, true);
    }
}
