//! A body during a step, laid out for the loops that predict its impacts.

use std::ops::{Index, IndexMut};

use flipbook_formats::scene::Collide;
use glam::DVec2;

use crate::collision::Trajectory;
use crate::math::{Aabb, Path, quantile};
use crate::world::{BodyState, Rotation, RoundedBox, World};

#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub index: u32,
    /// Its path from the time `since` on. The angular acceleration is in degrees.
    pub path: Path,
    pub rotation: Rotation,
    pub angular_acceleration: f64,
    pub since: f64,
    /// Holds it throughout its sweep.
    pub outer_box: RoundedBox,
    pub inverse_mass: f64,
    /// Counts the changes to its path.
    pub version: u32,
    /// The slot of the island whose step it is in.
    pub island: Option<u32>,
    /// Its place in the island that is being gathered, or 0.
    pub member: u32,
    /// Its impacts in this step that lost energy.
    pub losses: u32,
    /// Its impacts in this step that came with no way travelled since the last.
    pub stalls: u32,
    /// An upper bound on how far the body had gone by `since`, along either axis.
    pub way: f32,
    pub collide: Collide,
    /// Its sweeps in a row with no neighbour.
    pub empty_sweeps: u8,
    /// Whether it waits for its island to be found.
    pub is_pending: bool,
    /// Whether it has a restitution or a friction of its own.
    pub has_own_surface: bool,
    /// Whether it is just its outer box, throughout its sweep.
    pub is_plain: bool,
    /// Whether it is plain for good, and has no joint: a disc, or a box that cannot turn.
    pub is_simple: bool,
}

impl Mover {
    /// The body as the world has it, at the time `since`.
    #[inline(always)]
    pub fn new(world: &World, index: usize, since: f64) -> Self {
        let (material, outer_box) =
            (&world.material[index], RoundedBox::from(world.bodies[index].shape));
        let mut mover = Self {
            index: index as u32,
            path: world.path(index),
            rotation: world.rotation(index),
            angular_acceleration: world.angular_acceleration(index).to_degrees(),
            since,
            outer_box,
            inverse_mass: world.inverse_mass(index),
            version: 0,
            island: None,
            member: 0,
            losses: 0,
            stalls: 0,
            way: 0.0,
            collide: if material.is_particle && !world.bodies[index].fixed {
                Collide::Pass
            } else {
                world.collide(index)
            },
            empty_sweeps: 0,
            is_pending: false,
            has_own_surface: material.restitution.get().is_some()
                || material.friction.get().is_some()
                || world.cache.has_static_friction,
            is_plain: true,
            is_simple: !world.bonds.is_jointed(index),
        };
        if !outer_box.is_disc() {
            mover.fit_outer_box(world);
            mover.is_simple &= mover.is_plain && !world.turns(index);
        }
        mover
    }

    /// Finds the outer box of a body that is no disc, for a new sweep.
    pub fn fit_outer_box(&mut self, world: &World) {
        let collider =
            world.outlines.collider(&world.bodies[self.index as usize], self.rotation.angle);
        let turns = self.rotation.spin != 0.0 || self.angular_acceleration != 0.0;
        self.outer_box = if turns {
            RoundedBox { half: DVec2::splat(collider.turning_radius()), radius: 0.0 }
        } else {
            collider.outer_box()
        };
        self.is_plain = collider.is_plain() && !turns;
    }

    pub fn trajectory<'a>(&self, world: &'a World, time: f64) -> Trajectory<'a> {
        let (index, rotation) = (self.index as usize, self.rotation_at(time));
        let collider = world.outlines.collider(&world.bodies[index], rotation.angle);
        Trajectory {
            collider,
            path: self.path_at(time),
            rotation,
            angular_acceleration: self.angular_acceleration,
            tolerance: world.tolerance(index),
        }
    }

    #[inline]
    pub fn rotation_at(&self, time: f64) -> Rotation {
        self.rotation.after(time - self.since, self.angular_acceleration)
    }

    /// An upper bound on the speed of the points within `turning_radius` of the body's centre.
    pub fn speed_at(&self, time: f64, turning_radius: f64) -> f64 {
        self.path_at(time).velocity.length()
            + self.rotation_at(time).spin.to_radians().abs() * turning_radius
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }

    pub fn is_solid(&self) -> bool {
        self.collide != Collide::Pass
    }

    /// Its path from `time` on.
    pub fn path_at(&self, time: f64) -> Path {
        self.path.after(time - self.since)
    }

    pub fn state_at(&self, time: f64) -> BodyState {
        let Path { position, velocity, .. } = self.path_at(time);
        BodyState { position, velocity, rotation: self.rotation_at(time) }
    }

    /// Moves the start of its path to `time`.
    pub fn catch_up(&mut self, time: f64) {
        self.way += self.path.travel(time - self.since) as f32;
        (self.path, self.rotation, self.since) = (self.path_at(time), self.rotation_at(time), time);
    }

    /// The box that it sweeps in `time`, with a margin that keeps bodies which touch exactly from
    /// missing each other by a rounding error.
    #[inline(always)]
    pub fn swept(&self, time: f64) -> Aabb {
        let reach = self.outer_box.reach();
        self.path.bounds(time).grown(reach * (1.0 + 1e-9) + 1e-15 * self.path.position.abs())
    }
}

/// The bodies that are awake in a step, by their index in the world. The others just drift.
#[derive(Default)]
pub(super) struct Movers {
    pub awake: Vec<Mover>,
    /// Each body's place among those.
    places: Vec<u32>,
}

const ASLEEP: u32 = u32::MAX;

impl Movers {
    /// Puts all of `count` bodies to sleep.
    pub fn reset(&mut self, count: usize) {
        if 16 * self.awake.len() > count {
            self.places.clear();
        } else {
            self.awake.iter().for_each(|mover| self.places[mover.index as usize] = ASLEEP);
        }
        self.awake.clear();
        self.places.resize(count, ASLEEP);
    }

    #[inline]
    pub fn place(&self, index: usize) -> usize {
        self.places[index] as usize
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&Mover> {
        self.awake.get(*self.places.get(index)? as usize)
    }

    /// Takes in a body that was asleep, or is new to the world.
    #[inline(always)]
    pub fn add(&mut self, mover: Mover) {
        let index = mover.index as usize;
        if index >= self.places.len() {
            self.places.resize(index + 1, ASLEEP);
        }
        self.places[index] = self.awake.len() as u32;
        self.awake.push(mover);
    }
}

impl Index<usize> for Movers {
    type Output = Mover;

    #[inline]
    fn index(&self, index: usize) -> &Mover {
        &self.awake[self.place(index)]
    }
}

impl IndexMut<usize> for Movers {
    #[inline]
    fn index_mut(&mut self, index: usize) -> &mut Mover {
        &mut self.awake[self.places[index] as usize]
    }
}

/// A size that holds a usual body with its way in `time`, if that way is not so long that it passes
/// many others. `index` gives each of `count` bodies.
pub(super) fn usual_sweep(
    world: &World,
    count: usize,
    index: impl Fn(usize) -> usize,
    time: f64,
) -> f64 {
    let of =
        |share, value: &dyn Fn(usize) -> f64| quantile(count, share, |each| value(index(each)));
    let size = |index: usize| world.outer_box(index).size();
    let size = of(0.95, &size).min(3.0 * of(0.5, &size));
    let travel = of(0.95, &|index| world.path(index).travel(time));
    let spread = |axis: usize| {
        of(0.9, &|index| world.position[index][axis])
            - of(0.1, &|index| world.position[index][axis])
    };
    let spacing = (spread(0) * spread(1) / count.max(1) as f64).sqrt();
    (1.25 * (size + travel.min(size.max(spacing)))).max(1e-300)
}
