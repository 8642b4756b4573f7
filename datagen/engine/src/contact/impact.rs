//! What happens at the instant when a body meets another or a wall.
//!
//! An impulse J along the normal turns the approach speed u into a retreat of e·u, so
//! J = (1 + e)·u / (1/m₁ + 1/m₂). Alone, that rule can call for endless impacts in a finite time.
//! Three guards end them: a body *lands*, a *crowd* lets slow approaches pass, and a *jam* turns
//! inelastic.

use flipbook_formats::animation::EventKind;
use glam::DVec2;

use super::flight::Step;
use crate::geometry::{Path, Wall};
use crate::journal::Concern;

/// A body that is pressed against another lands once its hops are lower than this many pixels.
const ELASTIC_HOP: f64 = 1e-6;
const INELASTIC_HOP: f64 = 0.05;

/// Inelastic impacts of one body in one step, after which it is in a crowd.
const CROWD: u32 = 16;
/// Pixels of overlap in a step that each further impact excuses, and the most that they add up to.
const CROWD_OVERLAP: f64 = 1e-3;
const MOST_CROWD_OVERLAP: f64 = 0.05;

/// An impact is a stall if it follows the last within this many pixels of travel.
const STALL: f64 = 1e-6;
/// Stalls that make a jam. Before the first jam, all bodies together may have as many as the
/// larger number: a light block between a wall and a heavy one has that many, rightly.
const STALLS_OF_ONE: u32 = 1000;
const STALLS_OF_ALL: u32 = 4_000_000;

struct Impact {
    body: usize,
    /// `None` is a wall.
    other: Option<usize>,
    /// From `body` to the other.
    normal: DVec2,
    /// The other's flight as `body` sees it.
    relative: Path,
    place: DVec2,
}

impl Step<'_> {
    pub(super) fn hit_body(&mut self, one: usize, another: usize) {
        let (body, other) = (one.min(another), one.max(another));
        let (a, b) = (&self.movers[body], &self.movers[other]);
        let path = a.path_at(self.now);
        let relative = b.path_at(self.now) - path;
        let offset = self.arena.nearest(relative.position);
        let skin = 1e-11 * (path.position.abs() + offset.abs()).max_element();
        let (_, normal) = (a.hull + b.hull).contact(offset, relative.velocity, skin);
        let place = path.position + a.hull.touch_point(b.hull, offset, normal);
        self.resolve(Impact { body, other: Some(other), normal, relative, place });
    }

    pub(super) fn hit_wall(&mut self, body: usize, wall: Wall) {
        let (path, hull) = (self.movers[body].path_at(self.now), self.movers[body].hull);
        let (gap, normal) = self.arena.gap(wall, hull, path.position);
        let place = path.position + normal * (hull.reach() + gap);
        self.resolve(Impact { body, other: None, normal, relative: Path::default() - path, place });
    }

    fn resolve(&mut self, Impact { body, other, normal, relative, place }: Impact) {
        let pixel = self.world.room.stage.scale;
        let parties = || std::iter::once(body).chain(other);
        let approach = -relative.velocity.dot(normal);
        let pressing = -relative.acceleration.dot(normal);
        let mut restitution = self.world.restitution(body, other);

        let hop = pixel * if restitution == 1.0 { ELASTIC_HOP } else { INELASTIC_HOP };
        let lands = approach * approach < 2.0 * pressing * hop;
        let bounces = approach > self.slowest_impact(parties());
        if !(lands || bounces) {
            return;
        }
        if self.is_jammed(parties(), approach) {
            restitution = 0.0;
        }
        let inverse_mass: f64 = parties().map(|index| self.movers[index].inverse_mass).sum();
        let rebound = approach.max(0.0) * if lands { 1.0 } else { 1.0 + restitution };
        for (index, push) in parties().zip([-rebound, rebound]) {
            self.catch_up(index);
            let mover = &mut self.movers[index];
            mover.path.velocity += normal * (push * (mover.inverse_mass / inverse_mass));
            mover.losses += u32::from(restitution < 1.0 && !mover.is_fixed());
            if lands {
                let acceleration = std::mem::take(&mut mover.path.acceleration);
                self.owed.push((index, acceleration * (self.end - self.now)));
            }
        }
        if !lands {
            let kind = if other.is_some() { EventKind::Bounce } else { EventKind::Wall };
            self.record(kind, body, other, place, rebound / inverse_mass);
        }
        parties().for_each(|index| self.relaunch(index));
    }

    /// The approach speed up to which there is no impact: rounding error, and more in a crowd.
    fn slowest_impact(&self, parties: impl Iterator<Item = usize>) -> f64 {
        let (mut speeds, mut losses) = (0.0, 0);
        for mover in parties.map(|index| &self.movers[index]) {
            speeds += mover.path_at(self.now).velocity.abs().element_sum();
            losses = losses.max(mover.losses);
        }
        let overlap =
            (f64::from(losses.saturating_sub(CROWD)) * CROWD_OVERLAP).min(MOST_CROWD_OVERLAP);
        4.0 * f64::EPSILON * speeds + overlap * self.world.room.stage.scale / self.end
    }

    /// Counts the stalls of an impact's bodies, and tells whether one has had too many.
    fn is_jammed(&mut self, parties: impl Iterator<Item = usize>, approach: f64) -> bool {
        let mut stalls = 0;
        for index in parties {
            let mover = &mut self.movers[index];
            let travel = approach * (self.now - mover.since);
            mover.stalls +=
                u32::from(travel < STALL * self.world.room.stage.scale && !mover.is_fixed());
            stalls = stalls.max(mover.stalls);
        }
        let is_jammed = stalls > STALLS_OF_ONE
            && (stalls > STALLS_OF_ALL / self.movers.len() as u32
                || self.journal.has_raised(Concern::Jammed));
        if is_jammed {
            self.journal.raise(Concern::Jammed, self.world.time + self.now);
        }
        is_jammed
    }
}
