//! The pairs that are within a *skin* of touching. They are looked up again only when the bodies
//! may have closed that much (Verlet 1967).

use flipbook_formats::Walls;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::contact::Other;
use crate::geometry::{Arena, Bounds, Grid, quantile};
use crate::world::World;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Pair {
    /// A particle, the [`Other::code`] of what it may touch, and the part of that. For bonded
    /// particles the last is the share of their radii at which they touch.
    pub key: [u32; 3],
    /// The force between them in the last step, along the normal and across it.
    pub load: DVec2,
    /// The half of its impulse that is due after this step.
    pub owed: DVec2,
}

impl Pair {
    #[inline(always)]
    pub fn is_loaded(&self) -> bool {
        (self.load.x > 0.0) | (self.owed.x > 0.0)
    }

    pub fn new(particle: usize, other: Other, part: u32) -> Self {
        Self { key: [particle as u32, other.code(), part], load: DVec2::ZERO, owed: DVec2::ZERO }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shortlist {
    pub pairs: Vec<Pair>,
    /// Where each particle was when they were found, and each other body with its angle.
    particles: Vec<DVec2>,
    others: Vec<(DVec2, f64)>,
    skin: f64,
    #[serde(skip)]
    grid: Grid,
}

impl Shortlist {
    /// Has the pairs looked up again.
    pub fn forget(&mut self) {
        self.particles.clear();
    }

    /// Keeps the pairs that bear a load, under new indices.
    pub fn renumber(&mut self, place: impl Fn(u32) -> Option<u32>) {
        self.forget();
        self.pairs.retain_mut(|Pair { key: [particle, other, _], load, owed }| {
            let is_body = Other::from_code(*other).index().is_some();
            let places = (load.x > 0.0 || owed.x > 0.0)
                .then(|| place(*particle).zip(if is_body { place(*other) } else { Some(*other) }));
            places.flatten().map(|places| (*particle, *other) = places).is_some()
        });
    }

    /// The box around the ways that the particles have gone since.
    fn shifts(&self, world: &World, arena: &Arena) -> Option<Bounds> {
        let ways = world.census.particles.iter().zip(&self.particles);
        let shifts =
            ways.map(|(&index, then)| arena.nearest(world.position[index as usize] - then));
        (!self.particles.is_empty()).then(|| Bounds::of(shifts))
    }

    /// Starts anew with `keys`, which are in order. Those that were there before keep their loads.
    pub fn renew(&mut self, keys: Vec<[u32; 3]>) {
        let loaded = self.pairs.iter().filter(|pair| pair.load.x > 0.0);
        let mut old: Vec<Pair> = loaded.copied().collect();
        old.sort_by_key(|pair| pair.key);
        let mut old = old.into_iter().peekable();
        let pair = |key: [u32; 3]| {
            while old.next_if(|pair| pair.key < key).is_some() {}
            old.next_if(|pair| pair.key == key).unwrap_or(Pair {
                key,
                load: DVec2::ZERO,
                owed: DVec2::ZERO,
            })
        };
        self.pairs.clear();
        self.pairs.extend(keys.into_iter().map(pair));
    }

    fn replace(&mut self, world: &World, keys: Vec<[u32; 3]>, skin: f64) {
        self.renew(keys);
        self.particles.clear();
        self.particles
            .extend(world.census.particles.iter().map(|&index| world.position[index as usize]));
        self.skin = skin;
    }

    /// For a step of length `h`, with the box around the particles' `velocities`. `radius` is the least.
    pub fn update_among_particles(
        &mut self,
        world: &World,
        radius: f64,
        velocities: Bounds,
        h: f64,
    ) {
        /// In radii: so that a particle's second neighbours in an object stay off the list.
        const SKIN: f64 = 1.9;
        /// In radii: each one's share of what a push may add to a step, and the most of its own way.
        const PUSH: f64 = 0.15;
        const FARTHEST: f64 = 4.0;
        let (arena, travel) = (Arena::new(&world.room.stage), velocities.size().length() * h);
        if self
            .shifts(world, &arena)
            .is_some_and(|shifts| shifts.size().length() + travel <= self.skin)
        {
            return;
        }
        // A skin that would not last two steps only lengthens the list. Each then looks along its own way.
        let skin = if 2.0 * travel < SKIN * radius { SKIN * radius } else { 0.0 };
        let is_exposed = |&index: &usize| !world.bonds.is_buried(index) && world.is_tangible(index);
        let exposed: Vec<usize> = world
            .census
            .particles
            .iter()
            .rev()
            .map(|&index| index as usize)
            .filter(is_exposed)
            .collect();
        let circle = |&index: &usize| {
            let way = ((world.velocity[index] - velocities.centre()) * (h / 2.0))
                .clamp_length_max(FARTHEST * radius);
            let (way, margin) = if skin > 0.0 {
                (DVec2::ZERO, skin / 2.0)
            } else {
                (way, way.length() + PUSH * radius)
            };
            (world.position[index] + way, world.bodies[index].shape.size()[0] / 2.0 + margin)
        };
        let circles: Vec<(DVec2, f64)> = exposed.iter().map(circle).collect();
        self.grid.reset(3.2 * quantile(circles.len(), 0.9, |each| circles[each].1), circles.len());
        let (mut keys, mut near) = (Vec::with_capacity(self.pairs.len()), Vec::new());
        // Filed from the last to the first, each finds just those that come after it.
        for (place, (&index, &(centre, reach))) in exposed.iter().zip(&circles).enumerate() {
            let (bounds, first) = (Bounds::around(centre, DVec2::splat(reach)), keys.len());
            arena.for_each_image(bounds, self.grid.extent(), |shift| {
                self.grid.gather(bounds.shifted(shift), 0, &mut near)
            });
            self.grid.insert(place, bounds);
            let mut count = 0;
            for turn in 0..near.len() {
                let other = near[turn][1] as usize;
                let (offset, reach) =
                    (arena.nearest(circles[other].0 - centre), reach + circles[other].1);
                near[count][0] = exposed[other] as u32;
                count += usize::from(offset.length_squared() <= reach * reach);
            }
            let others = &mut near[..count];
            for (_, partner) in
                world.bonds.partners(index).take(if count > 0 { usize::MAX } else { 0 })
            {
                others
                    .iter_mut()
                    .for_each(|[other, _]| *other *= u32::from(*other as usize != partner));
            }
            keys.extend(
                others
                    .iter()
                    .filter(|[other, _]| *other > 0)
                    .map(|&[other, _]| [index as u32, other, 0]),
            );
            keys[first..].sort_unstable_by_key(|key| std::cmp::Reverse(key[1]));
            near.clear();
        }
        keys.reverse();
        keys.dedup();
        self.replace(world, keys, skin);
    }

    /// For a step of length `h`, with the box around the particles' `velocities`.
    pub fn update_with_others(
        &mut self,
        world: &World,
        radius: f64,
        others: &[u32],
        velocities: Bounds,
        h: f64,
    ) {
        /// In radii.
        const SKIN: f64 = 6.0;
        let arena = Arena::new(&world.room.stage);
        let farthest = |bounds: Bounds| bounds.min.abs().max(bounds.max.abs()).length();
        let swing = |index: usize, degrees: f64| {
            if degrees == 0.0 {
                0.0
            } else {
                degrees.abs().to_radians() * world.upright(index).swing()
            }
        };
        let step = |index: usize| {
            world.velocity[index].length() * h + swing(index, world.turn(index).spin * h)
        };
        let way = |(&index, &(position, angle)): (&u32, &(DVec2, f64))| {
            let index = index as usize;
            arena.nearest(world.position[index] - position).length()
                + swing(index, world.turn(index).angle - angle)
                + step(index)
        };
        let own =
            self.shifts(world, &arena).map(|shifts| farthest(shifts) + farthest(velocities) * h);
        if own.is_some_and(|own| {
            own + others.iter().zip(&self.others).map(way).fold(0.0, f64::max) <= self.skin
        }) {
            return;
        }
        let skin = (SKIN * radius).max(2.0 * farthest(velocities) * h);
        let around = |index: usize| {
            world
                .figure(index)
                .bounds()
                .shifted(world.position[index])
                .grown(DVec2::splat(step(index)))
        };
        self.grid.reset(
            2.0 * quantile(others.len(), 0.5, |each| {
                around(others[each] as usize).size().max_element()
            }),
            others.len(),
        );
        others
            .iter()
            .enumerate()
            .for_each(|(place, &index)| self.grid.insert(place, around(index as usize)));

        let mut keys = Vec::new();
        for index in world.census.particles.iter().map(|&index| index as usize) {
            let (position, hull, first) = (world.position[index], world.hull(index), keys.len());
            let bounds = Bounds::around(position, hull.reach() + skin);
            if (arena.wraps() || bounds.overlaps(self.grid.extent())) && world.is_tangible(index) {
                arena.for_each_image(bounds, self.grid.extent(), |shift| {
                    self.grid.search(bounds.shifted(shift), |other| {
                        let other = others[other] as usize;
                        let (figure, offset) =
                            (world.figure(other), position + shift - world.position[other]);
                        let reach = hull.radius + skin + step(other);
                        figure.parts_near(Bounds::around(offset, DVec2::splat(reach)), |part| {
                            if figure.piece(part).gap(offset).0 <= reach
                                && !world.bonds.joins([index, other])
                            {
                                keys.push([index as u32, other as u32, part]);
                            }
                        });
                    });
                });
                keys[first..].sort_unstable();
            }
            if arena.walls == Walls::Bounce && arena.is_near_wall(bounds) {
                let near = arena
                    .walls_of(hull)
                    .iter()
                    .filter(|&&wall| arena.gap(wall, hull, position).0 <= skin);
                keys.extend(near.map(|&wall| Pair::new(index, Other::Wall(wall), 0).key));
            }
        }
        keys.dedup();
        self.others = others
            .iter()
            .map(|&index| (world.position[index as usize], world.turn(index as usize).angle))
            .collect();
        self.replace(world, keys, skin);
    }
}
