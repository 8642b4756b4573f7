//! The fat boxes of the members, and the pairs that they make.
//!
//! A pair is found when its two boxes come to overlap.

use std::ops::Range;

use super::SoftSolver;
use crate::collision::{Grid, Other};
use crate::dynamics::ContactCache;
use crate::math::{Aabb, in_order, quantile};
use crate::tolerances::{CROWD, FAT_MARGIN, FAT_SUBSTEPS};
use crate::world::{Boundary, Fault, RoundedBox, World};

impl SoftSolver {
    /// A box that holds a member through its next substeps.
    fn fat_box(&self, world: &World, index: usize, h: f64) -> Aabb {
        let (side, velocity) = (&self.sides[index], world.velocity[index]);
        let tight = Aabb::around(
            world.position[index],
            side.reach_within(velocity, self.spins[index], h) + FAT_MARGIN * side.tolerance,
        );
        tight.union(tight.shifted(velocity * (FAT_SUBSTEPS * h)))
    }

    /// Starts a grid that suits the boxes of the members.
    pub(super) fn size_grid(&mut self, world: &World, h: f64) {
        let size =
            |each: usize| self.fat_box(world, self.members[each] as usize, h).size().max_element();
        self.cell = 2.0 * quantile(self.members.len(), 0.5, size);
        self.grid.reset(self.cell, self.members.len());
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self) {
        self.grid.reset(self.cell, self.members.len());
        let filed = self.boxes.iter().enumerate().filter(|(_, bounds)| **bounds != Aabb::NOWHERE);
        filed.for_each(|(index, &bounds)| self.grid.insert(index, bounds));
    }

    /// Gives some members new boxes, and lists the pairs that this makes.
    pub(super) fn refile(
        &mut self,
        world: &World,
        bodies: &[u32],
        contact_cache: &ContactCache,
        h: f64,
    ) -> Result<(), Fault> {
        /// Bodies whose boxes are filed before any of them searches, so that threads can share that.
        const BATCH: usize = 2048;
        let (boundary, mut candidates) = (Boundary::new(&world.room.stage), 0);
        for batch in bodies.chunks(BATCH) {
            let before: Vec<[Aabb; 2]> = batch
                .iter()
                .map(|&index| self.file(world, &boundary, index as usize, contact_cache, h))
                .collect();
            self.batch_places.resize(self.sides.len(), 0);
            (1..).zip(batch).for_each(|(place, &index)| self.batch_places[index as usize] = place);
            let pairs = in_order(batch.len(), 64, |part| {
                let pairs = self.new_pairs(world, &boundary, batch, &before, part).into_iter();
                pairs
                    .map(|pair| {
                        self.far_pair(world, &boundary, pair.map(|index| index as usize), h)
                    })
                    .collect()
            });
            batch.iter().for_each(|&index| self.batch_places[index as usize] = 0);
            candidates += pairs.len();
            if candidates > CROWD.0 * world.len() + CROWD.1 {
                return Err(Fault::Crowded(world.bodies[batch[batch.len() - 1] as usize]));
            }
            for (pair, is_far) in pairs {
                match is_far {
                    true => self.far_pairs.push(pair),
                    false => self.add_pair(
                        world,
                        pair.bodies[0] as usize,
                        Other::Body(pair.bodies[1]),
                        Some(contact_cache),
                        h,
                    ),
                }
            }
        }
        Ok(())
    }

    /// Files a member's new box, and lists the walls that it reaches. Gives its box as it was, and the same as
    /// others saw it.
    fn file(
        &mut self,
        world: &World,
        boundary: &Boundary,
        index: usize,
        contact_cache: &ContactCache,
        h: f64,
    ) -> [Aabb; 2] {
        let (before, filed) = (self.sides[index].fat, self.boxes[index]);
        let bounds = self.fat_box(world, index, h);
        self.sides[index].fat = bounds;
        if boundary.bounces() && boundary.is_near_wall(bounds) {
            for &wall in boundary.walls() {
                let reaches = |bounds: Aabb| match boundary.radius {
                    _ if bounds == Aabb::NOWHERE => false,
                    None => boundary.gap(wall, RoundedBox::around(bounds), bounds.centre()).0 < 0.0,
                    Some(_) => boundary.is_near_wall(bounds),
                };
                if reaches(bounds) && !reaches(before) {
                    self.add_pair(world, index, Other::Wall(wall), Some(contact_cache), h);
                }
            }
        }
        // A particle inside an object can reach nothing that moves.
        if world.is_tangible(index) && !world.bonds.is_interior(index) {
            self.boxes[index] = bounds;
            self.grid.insert(index, bounds);
        }
        [before, filed]
    }

    /// Finds the new pairs of a `part` of a batch, whose boxes were as `before`. Of two bodies in
    /// the batch, the later has the pair.
    fn new_pairs(
        &self,
        world: &World,
        boundary: &Boundary,
        batch: &[u32],
        before: &[[Aabb; 2]],
        part: Range<usize>,
    ) -> Vec<[u32; 2]> {
        let mut pairs = Vec::new();
        for place in part {
            let (index, [fat, filed], first) = (batch[place] as usize, before[place], pairs.len());
            let is_filed = self.boxes[index] != Aabb::NOWHERE;
            if !(is_filed || (self.has_fixed && world.is_tangible(index))) {
                continue;
            }
            search(&self.grid, boundary, self.sides[index].fat, |other| {
                let is_new = if self.is_member[other] {
                    let was_apart =
                        |own: Aabb| filed == Aabb::NOWHERE || !overlap(boundary, filed, own);
                    is_filed
                        && match self.batch_places[other] as usize {
                            0 => was_apart(self.boxes[other]),
                            its_place => its_place <= place && was_apart(before[its_place - 1][1]),
                        }
                } else {
                    !overlap(boundary, fat, self.boxes[other])
                };
                if is_new && !world.are_bonded([index, other]) {
                    pairs.push([index as u32, other as u32]);
                }
            });
            pairs[first..].sort_unstable();
        }
        pairs.dedup();
        pairs
    }

    /// Lets two bodies collide whose bond has broken.
    pub fn part(&mut self, world: &World, both @ [a, b]: [usize; 2], h: f64) -> Result<(), Fault> {
        let (boundary, contact_cache) = (Boundary::new(&world.room.stage), ContactCache::new());
        let are_filed = both
            .iter()
            .all(|&index| self.boxes.get(index).is_some_and(|&bounds| bounds != Aabb::NOWHERE));
        if are_filed
            && overlap(&boundary, self.boxes[a], self.boxes[b])
            && !world.are_bonded(both)
            && both.iter().any(|&index| self.has(index))
        {
            self.add_pair(world, a, Other::Body(b as u32), Some(&contact_cache), h);
        }
        for index in both {
            if self.has(index) && self.boxes[index] == Aabb::NOWHERE {
                self.refile(world, &[index as u32], &contact_cache, h)?;
            }
        }
        Ok(())
    }
}

pub(super) fn search(grid: &Grid, boundary: &Boundary, bounds: Aabb, mut visit: impl FnMut(usize)) {
    boundary.for_each_image(bounds, grid.extent(), |shift| {
        grid.search(bounds.shifted(shift), &mut visit)
    });
}

pub(super) fn overlap(boundary: &Boundary, one: Aabb, other: Aabb) -> bool {
    let mut overlaps = false;
    boundary.for_each_image(one, other, |shift| overlaps |= one.shifted(shift).overlaps(other));
    overlaps
}
