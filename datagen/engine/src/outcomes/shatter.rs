//! Shattering: two bodies bounce, and each that can then breaks into fragments.
//!
//! An impact at approach speed u has the energy E = μu²/2, with the reduced mass μ. The share s of
//! it scatters the fragments, and the bounce gives back e²·E or, if that is less, the rest. The
//! scatter has no momentum and no angular momentum about the parent's centre.

use flipbook_formats::animation::{Body, Event, EventKind, Shape};
use flipbook_formats::limits;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::fragments;
use crate::dice::{Dice, Purpose};
use crate::entrant::{Entrant, Matter};
use crate::fault::Fault;
use crate::geometry::{Hull, heading};
use crate::journal::Journal;
use crate::world::World;

/// An impact in which at least one body breaks.
pub(crate) struct Shattering {
    pair: [usize; 2],
    breaks: [bool; 2],
    /// What the fragments of both get, together.
    energy: f64,
    scatter: f64,
}

impl Shattering {
    /// `mobility` is 1/μ at the place of the impact.
    pub fn of(
        world: &World,
        journal: &mut Journal,
        pair: [usize; 2],
        approach: f64,
        mobility: f64,
    ) -> Option<Self> {
        let room = &world.room;
        let smallest = room.shatter_min_radius.unwrap_or(room.stage.scale);
        let breaks = pair.map(|index| {
            world.collide(index) == Collide::Shatter
                && approach >= room.shatter_speed
                && world.time >= world.matter[index].whole_until
                && !world.bodies[index].fixed
                && fragments::mean_radius(world.bodies[index].shape, room.shatter_pieces)
                    >= smallest
        });
        if breaks == [false; 2] {
            return None;
        }
        // With no cooldown and hardly a least radius, fragments would break without end in an instant.
        let pieces = u64::from(room.shatter_pieces);
        let most = (limits::FRAGMENTS + pieces * journal.headcount as u64).min(limits::BODIES);
        if world.len() as u64 + 2 * pieces > most {
            journal.fault = Some(Fault::TooManyFragments(world.bodies[pair[0]], most));
            return None;
        }
        let reduced_mass = 1.0 / mobility;
        let scatter = room.shatter_scatter;
        Some(Self {
            pair,
            breaks,
            energy: scatter * reduced_mass * approach * approach / 2.0,
            scatter,
        })
    }

    /// The most that the bounce may give back of the approach speed.
    pub fn restitution(&self) -> f64 {
        (1.0 - self.scatter).sqrt()
    }

    /// The bodies that break.
    pub fn broken(&self) -> impl Iterator<Item = usize> + use<> {
        self.pair.into_iter().zip(self.breaks).filter_map(|(index, breaks)| breaks.then_some(index))
    }

    /// Replaces them with their fragments, after the `bounce`.
    pub fn apply(&self, world: &mut World, journal: &mut Journal, bounce: Event) {
        // Shared by inverse mass like the impulse's own energy, so a pebble is not blown up by a cliff.
        let weights: f64 = self.broken().map(|index| world.inverse_mass(index)).sum();
        for parent in self.broken() {
            let other = self.pair[usize::from(parent == self.pair[0])];
            let Event { kind, a, b, .. } = world.event(EventKind::Shatter, parent, Some(other));
            journal.record(Event { kind, a, b, ..bounce });
            for fragment in split(world, parent, self.energy * world.inverse_mass(parent) / weights)
            {
                let index = world.add(fragment);
                let pull = world.bonds.pulls.get(parent).copied().unwrap_or_default();
                world.acceleration[index] = world.acceleration[parent] - pull;
                journal.record(world.event(EventKind::Fragment, index, Some(parent)));
            }
            world.remove(parent);
        }
    }
}

/// The fragments of a body, of equal mass, with `energy` in their motion about its centre.
fn split(world: &World, index: usize, energy: f64) -> Vec<Entrant> {
    let (room, parent) = (&world.room, world.entrant(index));
    let mut dice = Dice::new(room.seed, Purpose::Shatter, 0, parent.body.id);
    let mut pieces = fragments::cut(parent.body.shape, room.shatter_pieces, 360.0 * dice.share());
    let count = pieces.len() as f64;
    if parent.turn != Default::default() {
        turn_with(world, index, &mut pieces);
    }

    let reach = Hull::from(parent.body.shape).mean_radius();
    let mut kicks: Vec<DVec2> =
        pieces.iter().map(|(offset, _)| *offset / reach + 0.4 * dice.in_disc()).collect();
    let mean = kicks.iter().sum::<DVec2>() / count;
    let turning: f64 =
        pieces.iter().zip(&kicks).map(|((offset, _), kick)| offset.perp_dot(*kick)).sum();
    let inertia: f64 = pieces.iter().map(|(offset, _)| offset.length_squared()).sum();
    for (kick, (offset, _)) in kicks.iter_mut().zip(&pieces) {
        *kick -= mean + offset.perp() * (turning / inertia);
    }
    let mass = parent.mass() / count;
    let gain = (2.0 * energy
        / (mass * kicks.iter().map(|kick| kick.length_squared()).sum::<f64>()))
    .sqrt();

    let whole_until = world.time + room.shatter_cooldown.unwrap_or(15.0 * room.frame_time());
    let fragment = |((offset, shape), kick): ((DVec2, _), DVec2)| Entrant {
        body: Body { shape, mass: Some(mass), ..parent.body },
        matter: Matter { whole_until, ..parent.matter },
        position: parent.position + offset,
        velocity: parent.velocity + kick * gain + parent.turn.carries(offset),
        turn: parent.turn,
    };
    pieces.into_iter().zip(kicks).map(fragment).collect()
}

/// Turns the pieces of a body to its angle. If it spins, they are also spread until they have its
/// moment of inertia, so that they keep its spin, its angular momentum and its energy at once.
fn turn_with(world: &World, index: usize, pieces: &mut [(DVec2, Shape)]) {
    let own = |(_, shape): &(_, Shape)| {
        world.outlines.figure(&Body { shape: *shape, ..world.bodies[index] }, 0.0).gyration()
    };
    let wanted =
        world.upright(index).gyration() * pieces.len() as f64 - pieces.iter().map(own).sum::<f64>();
    let present: f64 = pieces.iter().map(|(offset, _)| offset.length_squared()).sum();
    let spread =
        if world.turn(index).spin == 0.0 { 1.0 } else { (wanted / present).max(0.01).sqrt() };
    let turn = heading(world.turn(index).angle) * spread;
    pieces.iter_mut().for_each(|(offset, _)| *offset = turn.rotate(*offset));
}
