//! Shattering: two bodies bounce, and each that can then breaks into fragments.
//!
//! An impact at approach speed u has the energy E = μu²/2, with the reduced mass μ. The share s of
//! it scatters the fragments, and the bounce gives back e²·E or, if that is less, the rest. The
//! scatter has no momentum and no angular momentum about the parent's centre.

use flipbook_formats::animation::{Body, Event, EventKind};
use flipbook_formats::limits;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::fragments::{self, Fragment};
use crate::forces::potential_energy;
use crate::math::{Purpose, Rng, heading};
use crate::world::{BodyDef, EventLog, Fault, Material, Rotation, RoundedBox, World};

/// An impact in which at least one body breaks.
pub(crate) struct Shattering {
    pair: [usize; 2],
    breaks: [bool; 2],
    /// What the fragments of both get, together.
    energy: f64,
}

impl Shattering {
    /// Which of two bodies break at this approach speed.
    fn breaks(world: &World, pair: [usize; 2], approach: f64) -> [bool; 2] {
        let room = &world.room;
        let smallest = room.shatter_min_radius.unwrap_or(room.stage.scale);
        pair.map(|index| {
            world.collide(index) == Collide::Shatter
                && approach >= room.shatter_speed
                && world.time >= world.material[index].whole_until
                && !world.bodies[index].fixed
                && !world.material[index].is_gone
                && fragments::mean_radius(world.bodies[index].shape, room.shatter_pieces)
                    >= smallest
        })
    }

    /// The most that the bounce of two bodies may give back of their approach speed. Infinite if neither breaks.
    pub fn most_restitution(world: &World, pair: [usize; 2], approach: f64) -> f64 {
        if Self::breaks(world, pair, approach) == [false; 2] {
            f64::INFINITY
        } else {
            (1.0 - world.room.shatter_scatter).sqrt()
        }
    }

    /// `mobility` is 1/μ at the place of the impact. The fragments get no more than the `heat` of the
    /// bounce, which is lowered by their share.
    pub fn of(
        world: &World,
        log: &mut EventLog,
        pair: [usize; 2],
        approach: f64,
        mobility: f64,
        heat: &mut f64,
    ) -> Option<Self> {
        let (room, breaks) = (&world.room, Self::breaks(world, pair, approach));
        if breaks == [false; 2] {
            return None;
        }
        // With no cooldown and hardly a least radius, fragments would break without end in an instant.
        let pieces = u64::from(room.shatter_pieces);
        let most = (limits::FRAGMENTS + pieces * log.population as u64).min(limits::BODIES);
        if world.len() as u64 + 2 * pieces > most {
            log.fault = Some(Fault::TooManyFragments(world.bodies[pair[0]], most));
            return None;
        }
        let energy =
            (room.shatter_scatter * approach * approach / (2.0 * mobility)).min(heat.max(0.0));
        *heat -= energy;
        Some(Self { pair, breaks, energy })
    }

    /// The bodies that break.
    pub fn broken(&self) -> impl Iterator<Item = usize> + use<> {
        self.pair.into_iter().zip(self.breaks).filter_map(|(index, breaks)| breaks.then_some(index))
    }

    /// Replaces them with their fragments, after the `bounce`.
    pub fn apply(&self, world: &mut World, log: &mut EventLog, bounce: Event) {
        // Shared by inverse mass like the impulse's own energy, so a pebble is not blown up by a cliff.
        let weights: f64 = self.broken().map(|index| world.inverse_mass(index)).sum();
        for parent in self.broken() {
            let other = self.pair[usize::from(parent == self.pair[0])];
            let Event { kind, a, b, .. } = world.event(EventKind::Shatter, parent, Some(other));
            log.record(Event { kind, a, b, ..bounce });
            let (energy, first) = (self.energy * world.inverse_mass(parent) / weights, world.len());
            let (kinetic, potential) =
                (world.kinetic_energy(parent) + energy, potential_energy(world, &[parent], true));
            for fragment in split(world, parent, energy) {
                let index = world.add(fragment);
                world.acceleration[index] =
                    world.acceleration[parent] - world.bonds.applied_pull(parent);
                log.record(world.event(EventKind::Fragment, index, Some(parent)));
            }
            world.share_properties(parent, first..world.len());
            world.remove(parent);
            let fragments: Vec<usize> = (first..world.len()).collect();
            let loss =
                kinetic - fragments.iter().map(|&index| world.kinetic_energy(index)).sum::<f64>();
            log.ledger.add_heat(loss.max(0.0));
            log.ledger.work += potential_energy(world, &fragments, true) - potential;
        }
    }
}

/// The fragments of a body, of equal mass, with `energy` in their motion about its centre.
fn split(world: &World, index: usize, energy: f64) -> Vec<BodyDef> {
    let (room, parent) = (&world.room, world.def(index));
    let mut rng = Rng::new(room.seed, Purpose::Shatter, 0, parent.body.id);
    let (collider, angle) = (world.upright(index), 360.0 * rng.share());
    let mut pieces =
        fragments::cut(&parent.body, collider, room.shatter_pieces, angle, room.stage.down());
    let count = pieces.len() as f64;
    let turn = heading(parent.rotation.angle);
    pieces.iter_mut().for_each(|piece| piece.offset = turn.rotate(piece.offset));
    let spin = match_inertia(world, index, &mut pieces);
    let rotation = Rotation { spin, ..parent.rotation };

    let reach = RoundedBox::from(parent.body.shape).mean_radius();
    let mut kicks: Vec<DVec2> =
        pieces.iter().map(|piece| piece.offset / reach + 0.4 * rng.in_disc()).collect();
    let mean = kicks.iter().sum::<DVec2>() / count;
    let turning: f64 =
        pieces.iter().zip(&kicks).map(|(piece, kick)| piece.offset.perp_dot(*kick)).sum();
    let inertia: f64 = pieces.iter().map(|piece| piece.offset.length_squared()).sum();
    for (kick, Fragment { offset, .. }) in kicks.iter_mut().zip(&pieces) {
        *kick -= mean + offset.perp() * (turning / inertia);
    }
    let mass = parent.mass() / count;
    let gain = (2.0 * energy
        / (mass * kicks.iter().map(|kick| kick.length_squared()).sum::<f64>()))
    .sqrt();

    let whole_until = world.time + room.shatter_cooldown.unwrap_or(15.0 * room.frame_time());
    let fragment = |(Fragment { offset, shape, angle }, kick): (Fragment, DVec2)| BodyDef {
        body: Body { shape, mass: Some(mass), ..parent.body },
        material: Material { whole_until, ..parent.material },
        position: parent.position + offset,
        velocity: parent.velocity + kick * gain + rotation.carries(offset),
        rotation: Rotation { angle: rotation.angle + angle, spin },
    };
    pieces.into_iter().zip(kicks).map(fragment).collect()
}

/// Gives the spin with which the pieces of a body have its angular momentum. If they have less than its
/// moment of inertia they are spread first, as they would otherwise gain energy.
fn match_inertia(world: &World, index: usize, pieces: &mut [Fragment]) -> f64 {
    let gyration = |Fragment { shape, .. }: &Fragment| {
        world.outlines.collider(&Body { shape: *shape, ..world.bodies[index] }, 0.0).gyration()
    };
    let (own, spin) = (pieces.iter().map(gyration).sum::<f64>(), world.rotation(index).spin);
    let wanted = world.gyration(index) * pieces.len() as f64;
    let spread: f64 = pieces.iter().map(|piece| piece.offset.length_squared()).sum();
    if spin == 0.0 || own + spread >= wanted {
        return spin * (wanted / (own + spread));
    }
    pieces.iter_mut().for_each(|piece| piece.offset *= ((wanted - own) / spread).sqrt());
    spin
}
