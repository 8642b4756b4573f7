//! The contacts of the particles of objects, with each other and with all else, under either solver.
//!
//! Stiff springs already make the step so short that a particle goes a fraction of its size in one.
//! So its impacts need no times of their own: each is taken at the start of the step in which it
//! would come ([`touches`]). That is many times cheaper than either solver, and keeps the energy.

mod gauge;
mod shortlist;
mod touches;

use flipbook_formats::Walls;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use shortlist::{Pair, Shortlist};
use touches::Touches;

use crate::bonds::Link;
use crate::contact::Other;
use crate::geometry::{Arena, Bounds};
use crate::integrators::Demand;
use crate::journal::Journal;
use crate::outcomes;
use crate::world::World;
use flipbook_formats::animation::Weave;

/// The most that the two particles with the most opposed velocities would close in a step, in radii.
const CLOSING: f64 = 1.4;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Grit {
    /// Of two particles.
    inner: Shortlist,
    /// Of a particle and a wall or any other body.
    outer: Shortlist,
    /// Of two that are bonded, and squeezed together.
    cores: Shortlist,
    /// The id of the body at each index that the lists have.
    ids: Vec<u32>,
    /// That of the world when those were read.
    #[serde(skip)]
    edition: u64,
    /// The least of any particle.
    #[serde(skip)]
    radius: f64,
    /// The solid bodies that are no particles.
    #[serde(skip)]
    others: Vec<u32>,
    #[serde(skip)]
    touches: Touches,
}

/// The boxes around the particles' positions and velocities.
#[derive(Clone, Copy)]
pub(crate) struct Cloud {
    positions: Bounds,
    velocities: Bounds,
}

impl Cloud {
    pub fn of(world: &World) -> Self {
        let over = |vectors: &[DVec2]| {
            Bounds::of(world.census.particles.iter().map(|&index| vectors[index as usize]))
        };
        Self { positions: over(&world.position), velocities: over(&world.velocity) }
    }
}

impl Grit {
    /// Follows a world whose bodies may have changed in any way.
    pub fn review(&mut self, world: &World) {
        if std::mem::replace(&mut self.edition, world.edition) == world.edition {
            return;
        }
        if world.census.particles.is_empty() {
            *self = Self { edition: world.edition, ..Self::default() };
            return;
        }
        let place = |index: u32| world.index_of(self.ids[index as usize]).map(|index| index as u32);
        self.inner.renumber(place);
        self.outer.renumber(place);
        self.cores.renumber(place);
        self.ids = world.bodies.iter().map(|body| body.id).collect();
        self.restore(world);
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self, world: &World) {
        let particles = world.census.particles.iter();
        self.edition = world.edition;
        self.radius =
            particles.map(|&index| world.hull(index as usize).radius).fold(f64::INFINITY, f64::min);
        self.others = match self.radius.is_finite() {
            true => (0..world.len() as u32)
                .filter(|&index| world.census.is_solid[index as usize])
                .collect(),
            false => Vec::new(),
        };
    }

    /// Takes in two bodies whose bond has broken, so that they may collide from now on.
    pub fn part(&mut self, world: &World, [a, b]: [usize; 2]) {
        match [a, b].map(|index| world.matter[index].is_particle) {
            [true, true] if world.is_tangible(a) && world.is_tangible(b) => {
                self.inner.pairs.push(Pair::new(a.min(b), Other::Body(a.max(b) as u32), 0));
            }
            [true, false] | [false, true] => self.outer.forget(),
            _ => {}
        }
    }

    /// Takes in the bonds that are `squeezed`. Neighbours in an object collide at a share of their
    /// distance, or a soft one would fold through itself.
    pub fn brace(&mut self, world: &World, squeezed: &[usize]) {
        const CORE: f64 = 0.72;
        let links = squeezed.iter().map(|&number| &world.bonds.links[number]);
        let key = |link: &Link| {
            let ([a, b], radius) = (link.ends, world.hull(link.ends[0] as usize).radius);
            [a, b, (CORE * link.length / (2.0 * radius) * gauge::WHOLE) as u32]
        };
        let mut keys: Vec<_> =
            links.filter(|link| link.weave != Weave::None && link.is_whole()).map(key).collect();
        keys.sort_unstable();
        self.cores.renew(keys);
    }

    /// Steps short enough for what the particles may meet within a frame, and for a heap of them.
    pub fn demand(&self, world: &World, cloud: Cloud) -> Demand {
        /// Steps in a frame.
        const MOST: f64 = 4096.0;
        /// Gravity × step² in radii.
        const SAG: f64 = 0.002;
        let (frame, arena) = (world.room.frame_time(), Arena::new(&world.room.stage));
        let way = |velocities: Bounds| {
            Bounds::of([velocities.min, velocities.max, DVec2::ZERO].into_iter().map(|v| v * frame))
        };
        let swept = (cloud.positions + way(cloud.velocities)).grown(DVec2::splat(self.radius));
        let mut velocities = cloud.velocities;
        let mut meet = |velocity: DVec2, tip: f64| {
            velocities = velocities.union(Bounds::around(velocity, DVec2::splat(tip)))
        };
        if arena.walls == Walls::Bounce && arena.is_near_wall(swept) {
            meet(DVec2::ZERO, 0.0);
        }
        for index in self.others.iter().map(|&index| index as usize) {
            let (own, reach) =
                (world.velocity[index], DVec2::splat(world.hull(index).reach().length()));
            if arena.wraps()
                || (Bounds::around(world.position[index], reach)
                    + way(Bounds::around(own, DVec2::ZERO)))
                .overlaps(swept)
            {
                meet(own, world.turn(index).spin.to_radians().abs() * world.upright(index).swing());
            }
        }
        let speed = velocities.size().max_element();
        let rate = (speed / (CLOSING * self.radius))
            .max((world.gravity().length() / (SAG * self.radius)).sqrt());
        Demand::doubling(frame, [(rate * frame).min(MOST), 0.0, 0.0])
    }

    /// Before a step of length `h`, in which bodies gain their acceleration for `lead` on average.
    pub fn press(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        cloud: Cloud,
        h: f64,
        lead: f64,
    ) {
        self.inner.update_among_particles(world, self.radius, cloud.velocities, h);
        self.outer.update_with_others(world, self.radius, &self.others, cloud.velocities, h);
        let lists =
            [&mut self.inner.pairs[..], &mut self.outer.pairs[..], &mut self.cores.pairs[..]];
        self.touches.press(world, journal, lists, h, lead);
    }

    /// After it, when the velocities are those of its end.
    pub fn relax(&mut self, world: &mut World, journal: &mut Journal, h: f64) {
        let arena = Arena::new(&world.room.stage);
        self.touches.relax(
            world,
            [&mut self.inner.pairs[..], &mut self.outer.pairs[..], &mut self.cores.pairs[..]],
            h,
        );
        for number in 0..if arena.walls == Walls::Remove { world.census.particles.len() } else { 0 }
        {
            let index = world.census.particles[number] as usize;
            if !world.bodies[index].fixed && arena.has_lost(world.hull(index), world.path(index)) {
                outcomes::remove(world, journal, index);
            }
        }
    }
}
