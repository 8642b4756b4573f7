//! Changes, rules and bonds that have waited for the end of their step.
//!
//! Bodies that are in free flight are taken back to the due time, and fly on from there. So they end up where
//! they would be had the step been cut.

use glam::DVec2;

use super::bonding::Refusal;
use crate::collision::Occupancy;
use crate::math::{Aabb, Path};
use crate::step::Pipeline;
use crate::tolerances::LOADED_GAP;
use crate::world::{Boundary, RoundedBox, World};

/// Where the bodies were at the end of the step. It is found when it is first needed.
#[derive(Default)]
pub(super) struct Delays(Option<(Occupancy<'static>, Vec<usize>)>);

impl Delays {
    /// Makes an `edit` to the motion of some bodies, which was due at `time`.
    pub fn change<T>(
        &mut self,
        world: &mut World,
        bodies: &[usize],
        time: f64,
        edit: impl FnOnce(&mut World) -> T,
    ) -> T {
        let delay = world.time - time;
        let free: Vec<usize> =
            bodies.iter().copied().filter(|&index| self.fly(world, &[index], -delay)).collect();
        let outcome = edit(world);
        free.into_iter().for_each(|index| _ = self.fly(world, &[index], delay));
        outcome
    }

    /// Calls `bind` to make a bond that was due at `time`, and gives what that does.
    pub fn bond(
        &mut self,
        world: &mut World,
        pair: [usize; 2],
        time: f64,
        bind: impl Fn(&mut World, [usize; 2]) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let (delay, before) = (world.time - time, pair.map(|index| world.def(index)));
        if pair[0] == pair[1] || !self.fly(world, &pair, -delay) {
            return bind(world, pair);
        }
        let mut alone = Pipeline::new(World::like(world));
        pair.into_iter().for_each(|index| _ = alone.world.add(world.def(index)));
        // Attraction has had its effect already.
        (alone.world.room.attraction, alone.world.room.drag) = (0.0, 0.0);
        let outcome = bind(world, pair);
        let is_made = outcome.is_ok() && bind(&mut alone.world, [0, 1]).is_ok();
        alone.world.compact();
        alone.review(false);
        let has_flown =
            is_made && alone.advance(delay, &mut None).is_ok() && alone.world.len() == 2;
        let is_clear = |side: usize| {
            self.is_clear(
                world,
                &pair,
                side,
                Aabb::of([world.position[pair[side]], alone.world.position[side]].into_iter()),
            )
        };
        let after = if has_flown && [0, 1].into_iter().all(is_clear) {
            [0, 1].map(|side| alone.world.def(side))
        } else {
            before
        };
        for (index, def) in pair.into_iter().zip(after) {
            (world.position[index], world.velocity[index]) = (def.position, def.velocity);
            world.set_rotation(index, def.rotation);
        }
        outcome
    }

    /// Moves bodies on for a `time`, or back, if nothing holds them or is in their way. Tells whether it has.
    fn fly(&mut self, world: &mut World, bodies: &[usize], time: f64) -> bool {
        let path = |world: &World, index: usize| Path {
            acceleration: if world.bodies[index].fixed { DVec2::ZERO } else { world.gravity() },
            ..world.path(index)
        };
        let is_free = |(own, &index): (usize, &usize)| {
            world.bodies[index].fixed
                || (world.bonds.partners(index).next().is_none()
                    && self.is_clear(world, bodies, own, path(world, index).bounds(time)))
        };
        let flies = time.abs() > super::SAME * world.time && bodies.iter().enumerate().all(is_free);
        for &index in bodies.iter().filter(|_| flies) {
            let Path { position, velocity, .. } = path(world, index).after(time);
            (world.position[index], world.velocity[index]) = (position, velocity);
            world.set_rotation(index, world.rotation(index).after(time, 0.0));
        }
        flies
    }

    /// Whether one of `bodies` touches no wall and no other body while its centre stays within `way`.
    fn is_clear(&mut self, world: &World, bodies: &[usize], own: usize, way: Aabb) -> bool {
        let (index, boundary) = (bodies[own], Boundary::new(&world.room.stage));
        let swept = way.grown(
            world.outer_box(index).reach().max(DVec2::splat(world.upright(index).turning_radius()))
                + LOADED_GAP * world.tolerance(index),
        );
        if world.bodies[index].fixed || boundary.is_near_wall(swept) || !world.is_tangible(index) {
            return world.bodies[index].fixed || !boundary.is_near_wall(swept);
        }
        let (taken, takers) = self.0.get_or_insert_with(|| {
            let takers: Vec<usize> =
                (0..world.len()).filter(|&index| world.is_tangible(index)).collect();
            let mut taken =
                Occupancy::new(boundary, takers.len(), |each| world.outer_box(takers[each]));
            takers
                .iter()
                .for_each(|&index| taken.add(world.position[index], world.outer_box(index).into()));
            (taken, takers)
        });
        !taken.overlaps(swept.centre(), RoundedBox::around(swept).into(), |key| {
            !bodies.contains(&takers[key])
        })
    }
}
