//! The loads that the soft contacts bear, as a film reports them.

use glam::DVec2;

use super::SoftSolver;
use super::block::LEAST_LOAD;
use crate::dynamics::Reaction;
use crate::world::{EventLog, World};

impl SoftSolver {
    /// Adds the forces of its contacts in the last substep.
    pub(in crate::dynamics) fn add_reactions(&self, world: &World, reactions: &mut Vec<Reaction>) {
        self.contacts.for_each(false, |contact| {
            let (key, whole) = (contact.pairing.key, contact.loads[0] + contact.loads[1]);
            for point in (0..2).filter(|&point| contact.loads[point] > 2.0 * LEAST_LOAD) {
                let (load, mut arms) = (contact.loads[point], contact.arms[point]);
                // A block of frictionless discs keeps no arms.
                if arms == [DVec2::ZERO; 2] {
                    let radius = |index: usize| world.upright(index).rim_radius();
                    let radii =
                        [key.body as usize, key.other.index().unwrap_or_default()].map(radius);
                    arms = [contact.normal * radii[0], -contact.normal * radii[1]];
                }
                let force = DVec2::new(load, contact.friction_load * load / whole);
                reactions.extend(Reaction::of_contact(key, contact.normal, arms, force));
            }
        });
    }

    /// Counts the present loads during `time` for the bodies whose pressure is shown.
    pub(super) fn press(&self, world: &World, log: &mut EventLog, time: f64) {
        if !log.contact_impulses.is_empty() {
            self.contacts.for_each(false, |contact| {
                let impulse = (contact.loads[0] + contact.loads[1]) * time;
                contact
                    .pairing
                    .key
                    .bodies()
                    .for_each(|index| log.press(world.bodies[index].id, impulse));
            });
        }
    }
}
