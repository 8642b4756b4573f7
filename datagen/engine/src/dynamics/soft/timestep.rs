//! The length of the soft substep, and sleep.

use glam::DVec2;

use super::SoftSolver;

use super::law::Substep;
use crate::forces::{self, springs};
use crate::math::{cut, quantile};
use crate::tolerances::{
    ELASTIC_HOP, INELASTIC_HOP, OVERLAPS, SAG, SLEEP, SUBSTEP_RATES, SUBSTEP_TRAVEL, TIGHTEST,
};
use crate::world::{EventLog, Warning, World};

impl SoftSolver {
    /// Finds the acceleration that the substep has to follow.
    pub(super) fn measure_acceleration(&mut self, world: &World) {
        let pull = |each: usize| {
            let index = self.members[each] as usize;
            world.acceleration[index].distance(world.bonds.applied_pull(index))
        };
        self.acceleration = quantile(self.members.len(), 0.95, pull).max(world.gravity().length());
    }

    /// The substep with which a pile sags as little as it should.
    fn sagging_substep(&self, world: &World) -> f64 {
        (SAG * self.smallest[0] / self.acceleration)
            .sqrt()
            .min(world.room.time_scale / SUBSTEP_RATES[0])
            / (1.0 + self.tightness)
    }

    pub fn longest_substep(&self, world: &World) -> f64 {
        self.sagging_substep(world)
            .min(SUBSTEP_TRAVEL * self.smallest[1] / self.top_speed)
            .max(world.room.time_scale / SUBSTEP_RATES[1])
    }

    /// The next of the equal substeps into which the time `left` is cut, with none above `longest`.
    pub(super) fn next_substep(&mut self, world: &World, left: f64, longest: f64) -> Substep {
        let h = cut(left, longest);
        let usual = self.usual_substep.map_or(longest, |usual| longest.min(h.max(0.95 * usual)));
        self.usual_substep = Some(usual);
        Substep {
            h,
            share: (1.5 * h / usual).min(1.0),
            push: (1.5 * h / self.sagging_substep(world)).min(1.0),
            horizon: match self.impact_span.unwrap_or(1) {
                0 => f64::NEG_INFINITY,
                span => f64::from(span) * h / 2.0,
            },
            hops: [INELASTIC_HOP, ELASTIC_HOP].map(|height| 2.0 * self.acceleration * height),
            relief: 0.0,
        }
    }

    /// Fits the substep to the overlaps that the loads make, for the last so many `seconds` of film.
    pub(super) fn tune(&mut self, world: &World, log: &mut EventLog, seconds: f64) {
        /// The share of its tightness that a pile loses in a second of film, while it can.
        const LOOSENING: f64 = 6.0;

        let (worst, [loose, tight, crushed]) = (self.depth, OVERLAPS);
        if worst > crushed && self.tightness == TIGHTEST - 1.0 {
            log.raise(Warning::Crushed, world.time);
        }
        // The sag goes with the square of the substep, and half of the way is taken at a time. Between the two
        // bounds nothing changes, so that a pile comes to rest.
        let factor = match worst {
            _ if worst > tight => (1.1 * worst / tight).sqrt().min(2.0).sqrt(),
            _ if worst < loose => 1.0 - LOOSENING * seconds,
            _ => 1.0,
        };
        self.tightness = ((1.0 + self.tightness) * factor).clamp(1.0, TIGHTEST) - 1.0;
    }

    /// Shortens the substep for a `ramming` speed, and tells whether that of `h` is far too long for it.
    pub(super) fn shorten_for_ram(&mut self, world: &World, ramming: f64, h: f64) -> bool {
        let shortening = self.sagging_substep(world) * ramming / OVERLAPS[1];
        self.tightness = ((1.0 + self.tightness) * shortening.max(1.0)).min(TIGHTEST) - 1.0;
        h > 2.0 * self.longest_substep(world)
    }

    pub fn wake(&mut self) {
        self.stillness = 0.0;
    }

    pub fn is_asleep(&self) -> bool {
        self.stillness >= SLEEP[1]
    }

    /// Lets all members fall asleep if they have been still for long enough, of which `seconds` are new.
    pub(super) fn sleep_if_still(&mut self, world: &mut World, log: &mut EventLog, seconds: f64) {
        let are_forces_constant = forces::engine(world).is_none()
            && !springs::exist(world)
            && !world.cache.local.varies
            && world.cache.driven.is_empty()
            && self.joints.constraints.is_empty();
        // Without a weight, nothing would stop a slow body.
        let slow = if self.acceleration > 0.0 {
            SLEEP[0] * self.smallest[0] / world.room.time_scale
        } else {
            0.0
        };
        let is_still = self.top_speed <= slow && are_forces_constant && !self.has_slack;
        self.stillness = if is_still { self.stillness + seconds } else { 0.0 };
        if self.is_asleep() && self.acceleration > 0.0 {
            log.ledger.add_heat(if self.is_dissipative { self.inspect(world, 0.0).0 } else { 0.0 });
            for index in self.members.iter().map(|&index| index as usize) {
                (world.velocity[index], self.spins[index]) = (DVec2::ZERO, 0.0);
            }
        }
    }
}
