//! Which bodies of a step are woken. In a gas most meet nothing within a step, and wait in a cell list until
//! something comes near.

use flipbook_formats::Walls;
use glam::DVec2;

use super::EventStep;
use super::mover::Mover;
use crate::collision::Capsule;
use crate::math::{Aabb, Path, select};
use crate::tolerances::LOADED_GAP;
use crate::world::World;

/// With fewer solid bodies it is quicker to wake all.
const FEWEST_TO_LIST: usize = 200;

impl EventStep<'_> {
    /// The solid bodies, and the others that come near a wall.
    pub(super) fn may_meet_something(&self) -> Vec<u32> {
        let (world @ World { cache, .. }, boundary, end) = (&*self.world, self.boundary, self.end);
        let has_walls = matches!(boundary.walls, Walls::Bounce | Walls::Remove);
        if cache.solids == world.len() && self.is_soft.is_empty() {
            return (0..world.len() as u32).collect();
        } else if cache.solids == 0 && (!has_walls || cache.particles.len() == world.len()) {
            return Vec::new();
        }
        select(world.len(), |index| {
            if self.is_soft.get(index) == Some(&true) {
                return false;
            }
            let reach = 1.001 * (cache.passing_reach + world.path(index).travel(end));
            let range = Aabb::around(world.position[index], reach);
            cache.is_solid[index] || (boundary.is_near_wall(range) && !cache.is_fixed[index])
        })
    }

    /// Takes those out of `woken` that need not be awake unless they meet another. Gives the pairs of them that
    /// may do so.
    pub(super) fn list_free_bodies(&mut self, woken: &mut Vec<u32>) -> Vec<[u32; 2]> {
        let (world, boundary, end) = (&*self.world, &self.boundary, self.end);
        if world.cache.solids < FEWEST_TO_LIST
            || woken.len() < FEWEST_TO_LIST
            || boundary.wraps()
            || end == 0.0
        {
            return Vec::new();
        }
        if !self.movers.awake.is_empty() {
            woken.retain(|&index| self.movers.get(index as usize).is_none());
        }
        let (gravity, margin) = (world.gravity(), LOADED_GAP * world.room.stage.scale);
        let bounds = Aabb::of(woken.iter().map(|&index| world.position[index as usize]));
        let fall = Path { acceleration: gravity, ..Path::default() }.bounds(end);
        let (positions, count) = (&world.position[..], world.len());
        let (velocities, accelerations, radii) = (
            &world.velocity[..count],
            &world.acceleration[..count],
            &world.cache.solid_radii[..count],
        );
        self.free.fill(woken, bounds, self.sweep, |index| {
            let (path, radius) = (
                Path {
                    position: positions[index],
                    velocity: velocities[index],
                    acceleration: accelerations[index],
                },
                radii[index],
            );
            let (way, swerve) = (
                path.velocity * end,
                (path.acceleration - gravity).abs().element_sum() * (end * end / 2.0),
            );
            let capsule =
                Capsule { middle: path.position + way / 2.0, way, radius: radius + swerve };
            let swept =
                Aabb::around(capsule.middle, way.abs() / 2.0 + (capsule.radius + margin)) + fall;
            (radius > 0.0 && !boundary.is_near_wall(swept)).then_some(capsule)
        });
        if self.free.is_empty() {
            return Vec::new();
        }
        // Fixed bodies do not search, so the others have to find them.
        for mover in self.movers.awake.iter().filter(|mover| mover.is_fixed() && mover.is_solid()) {
            self.free.take_near(world.level, mover.swept(end) + -fall, None, woken);
        }
        self.free.take_pairs(world.level)
    }

    /// Wakes a body that has been in the list, and so meets nothing that is awake.
    #[inline]
    pub(super) fn file(&mut self, index: usize) {
        if self.movers.get(index).is_none() {
            let mover = Mover::new(self.world, index, 0.0);
            self.grid.insert(self.movers.awake.len(), mover.swept(self.end));
            self.movers.add(mover);
        }
    }

    /// Wakes those that the mover at a `place` may touch in the next `time`. With `all_around` it takes all that may
    /// come into the box that it sweeps.
    #[inline]
    pub(super) fn wake_near(&mut self, place: usize, time: f64, all_around: bool) {
        if self.free.is_empty() {
            return;
        }
        let (mover, gravity, now) = (&self.movers.awake[place], self.world.gravity(), self.now);
        let path =
            mover.path_at(now) - Path { acceleration: gravity, ..Path::default() }.after(now);
        let margin = LOADED_GAP * self.world.room.stage.scale;
        let reach = if mover.outer_box.is_disc() {
            mover.outer_box.radius
        } else {
            self.world.upright(mover.index as usize).turning_radius()
        };
        let radius = reach + path.acceleration.abs().element_sum() * (time * time / 2.0) + margin;
        let middle = path.position + path.velocity * (self.span / 2.0 - now);
        let probe = (
            Capsule { middle, way: path.velocity * self.span, radius },
            [now / self.span, (now + time) / self.span],
        );
        // The outer box of a body that waits for its island may be out of date.
        let reach = if mover.is_simple { mover.outer_box.reach() } else { DVec2::splat(reach) };
        let bounds = match all_around {
            true => {
                mover.swept(time)
                    + -Path { acceleration: gravity, ..Path::default() }.bounds(self.span)
            }
            false => path.bounds(time).grown(reach + margin),
        };
        let mut found = std::mem::take(&mut self.found);
        self.free.take_near(self.world.level, bounds, (!all_around).then_some(probe), &mut found);
        found.drain(..).for_each(|index| self.file(index as usize));
        self.found = found;
    }
}
