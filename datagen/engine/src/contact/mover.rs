//! A body during a flight, laid out for the loops that predict its impacts.

use flipbook_formats::scene::Collide;
use glam::DVec2;

use crate::geometry::{Bounds, Hull, Path, quantile};
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) struct Mover {
    /// Its flight from the time `since` on.
    pub path: Path,
    pub since: f64,
    pub hull: Hull,
    pub inverse_mass: f64,
    /// Counts the changes to its flight.
    pub version: u32,
    pub collide: Collide,
    /// Its legs in a row with no neighbour.
    pub lonely_legs: u16,
    /// Velocity that it gets at the end, for forces that its path does not follow.
    pub owed: DVec2,
    /// Its impacts in this flight that lost energy.
    pub losses: u32,
    /// Its impacts in this flight that came with no way travelled since the last.
    pub stalls: u32,
}

impl Mover {
    /// The body as the world has it, at the time `since`.
    pub fn new(world: &World, index: usize, since: f64) -> Self {
        Self {
            path: world.path(index),
            since,
            hull: world.hull(index),
            inverse_mass: world.inverse_mass(index),
            version: 0,
            collide: world.collide(index),
            lonely_legs: 0,
            owed: DVec2::ZERO,
            losses: 0,
            stalls: 0,
        }
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }

    pub fn is_solid(&self) -> bool {
        self.collide != Collide::Pass
    }

    /// Its flight from `time` on.
    pub fn path_at(&self, time: f64) -> Path {
        self.path.after(time - self.since)
    }

    pub fn size(&self) -> f64 {
        2.0 * self.hull.reach().max_element()
    }

    /// At least as far as it goes along either axis in `time`.
    pub fn travel(&self, time: f64) -> f64 {
        (self.path.velocity.abs() + self.path.acceleration.abs() * (0.5 * time)).max_element()
            * time
    }

    /// The box that it sweeps in `time`, with a margin that keeps bodies which touch exactly from
    /// missing each other by a rounding error.
    pub fn swept(&self, time: f64) -> Bounds {
        let reach = self.hull.reach();
        self.path.bounds(time).grown(reach * (1.0 + 1e-9) + 1e-15 * self.path.position.abs())
    }
}

/// A cell that holds a usual body with its way in `time`, if that way is not so long that it passes
/// many others.
pub(super) fn cell_size(movers: &[Mover], time: f64) -> f64 {
    let of = |share, value: &dyn Fn(&Mover) -> f64| {
        quantile(movers.len(), share, |index| value(&movers[index]))
    };
    let size = of(0.95, &Mover::size).min(3.0 * of(0.5, &Mover::size));
    let travel = of(0.95, &|mover| mover.travel(time));
    let spread = |axis: usize| {
        of(0.9, &|mover| mover.path.position[axis]) - of(0.1, &|mover| mover.path.position[axis])
    };
    let spacing = (spread(0) * spread(1) / movers.len().max(1) as f64).sqrt();
    (1.25 * (size + travel.min(size.max(spacing)))).max(f64::MIN_POSITIVE)
}
