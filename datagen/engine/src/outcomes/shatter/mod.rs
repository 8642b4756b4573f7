//! Shattering: two bodies bounce, and each that can then breaks into fragments.
//!
//! An impact at approach speed u has the energy E = μu²/2, with the reduced mass μ. The share s of
//! it scatters the fragments, and the bounce gives back e²·E or, if that is less, the rest.

mod scatter;

use flipbook_formats::animation::{Event, EventKind};
use flipbook_formats::limits;
use flipbook_formats::scene::{Collide, Room};
use glam::DVec2;

use self::scatter::NewFragment;
use super::fragments;
use crate::forces::potential_energy;
use crate::world::{Boundary, EventLog, Fault, World};

/// The two sides of an impact: a body, and another or else the room's edge.
type Sides = (usize, Option<usize>);

/// An impact in which at least one body breaks.
pub(crate) struct Shattering {
    sides: Sides,
    /// Those of the sides that break.
    broken: [Option<usize>; 2],
    /// What the fragments of both get, together.
    energy: f64,
}

impl Shattering {
    /// The sides that break at this approach speed.
    fn breaks(world: &World, (body, other): Sides, approach: f64) -> [Option<usize>; 2] {
        let room = &world.room;
        let breaks = |&index: &usize| {
            world.collide(index) == Collide::Shatter
                && (other.is_some() || room.shatter_walls)
                && approach >= room.shatter_speed
                && world.time >= world.material[index].whole_until
                && !world.bodies[index].fixed
                && can_break(world, index)
        };
        [Some(body), other].map(|side| side.filter(breaks))
    }

    /// The most that a bounce may give back of the approach speed. Infinite if nothing breaks.
    pub fn most_restitution(world: &World, sides: Sides, approach: f64) -> f64 {
        if Self::breaks(world, sides, approach) == [None; 2] {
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
        sides: Sides,
        approach: f64,
        mobility: f64,
        heat: &mut f64,
    ) -> Option<Self> {
        let broken = Self::breaks(world, sides, approach);
        if !has_room(world, log, broken[0].or(broken[1])?) {
            return None;
        }
        let energy = (world.room.shatter_scatter * approach * approach / (2.0 * mobility))
            .min(heat.max(0.0));
        *heat -= energy;
        Some(Self { sides, broken, energy })
    }

    /// The bodies that break.
    pub fn broken(&self) -> impl Iterator<Item = usize> + use<> {
        self.broken.into_iter().flatten()
    }

    /// Replaces them with their fragments, after the `bounce`.
    pub fn apply(&self, world: &mut World, log: &mut EventLog, bounce: Event) {
        // Shared by inverse mass like the impulse's own energy, so a pebble is not blown up by a cliff.
        let weights: f64 = self.broken().map(|index| world.inverse_mass(index)).sum();
        for parent in self.broken() {
            let other = if parent == self.sides.0 { self.sides.1 } else { Some(self.sides.0) };
            let Event { kind, a, b, .. } = world.event(EventKind::Shatter, parent, other);
            let energy = self.energy * world.inverse_mass(parent) / weights;
            replace(world, log, parent, Event { kind, a, b, ..bounce }, energy);
        }
    }
}

/// Breaks a body at `place`, whatever its `collide`, its speed and its cooldown, and tells whether it did. The
/// fragments are free even if it was fixed, and the energy that scatters them is work.
pub(crate) fn break_body(
    world: &mut World,
    log: &mut EventLog,
    index: usize,
    place: DVec2,
) -> bool {
    /// The speed of the impact that would scatter them as much, in shorter sides of the room for each second of film.
    const SPEED: f64 = 0.2;
    if !can_break(world, index) || !has_room(world, log, index) {
        return false;
    }
    let DVec2 { x, y } = Boundary::new(&world.room.stage).wrapped(place);
    let event = Event { x, y, ..world.event(EventKind::Shatter, index, None) };
    let Room { stage, time_scale, shatter_scatter, .. } = world.room;
    let speed = SPEED * f64::from(stage.width.min(stage.height)) * stage.scale / time_scale;
    let energy = shatter_scatter * world.mass(index) * speed * speed / 2.0;
    log.ledger.work += energy;
    replace(world, log, index, event, energy);
    true
}

/// Whether a body is there, and large enough for `shatter_min_radius`.
fn can_break(world: &World, index: usize) -> bool {
    !world.material[index].is_gone
        && fragments::mean_radius(world, index) >= fragments::least_radius(world)
}

/// Whether two more bodies may break in this frame. If not, the run ends with a fault that names this one.
fn has_room(world: &World, log: &mut EventLog, index: usize) -> bool {
    // With no cooldown and hardly a least radius, fragments would break without end in an instant.
    let pieces = u64::from(world.room.shatter_pieces);
    let most = (limits::FRAGMENTS + pieces * log.population as u64).min(limits::BODIES);
    let has_room = world.len() as u64 + 2 * pieces <= most;
    if !has_room {
        log.fault = Some(Fault::TooManyFragments(world.bodies[index], most));
    }
    has_room
}

/// Replaces a body with its fragments, which `energy` scatters from the place of the `event`.
fn replace(world: &mut World, log: &mut EventLog, parent: usize, event: Event, energy: f64) {
    let place = DVec2::new(event.x, event.y);
    let (fragments, shortfall) = scatter::split(world, parent, place, energy);
    log.record(event);
    let (first, was_fixed) = (world.len(), world.bodies[parent].fixed);
    let (kinetic, potential) =
        (world.kinetic_energy(parent), potential_energy(world, &[parent], true));
    let acceleration = match was_fixed {
        true => world.gravity(),
        false => world.acceleration[parent] - world.bonds.applied_pull(parent),
    };
    for NewFragment { def, parts, outline } in fragments {
        let index = world.add(def);
        if let Some(outline) = outline {
            world.outlines.shards.add(world.bodies[index].id, outline);
        }
        world.acceleration[index] = acceleration;
        world.share_properties(parent, index, parts);
        log.record(world.event(EventKind::Fragment, index, Some(parent)));
    }
    world.remove(parent);
    let fragments: Vec<usize> = (first..world.len()).collect();
    let after: f64 = fragments.iter().map(|&index| world.kinetic_energy(index)).sum();
    // The totals leave a fixed body out, so its motion enters them as work.
    if was_fixed {
        log.ledger.work += after - energy;
    } else {
        log.ledger.add_heat((kinetic + energy + shortfall - after).max(0.0));
    }
    log.ledger.work += potential_energy(world, &fragments, true) - potential + shortfall;
}
