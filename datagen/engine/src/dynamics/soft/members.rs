//! Which bodies take soft steps, and which pairs of them are near each other.

use flipbook_formats::animation::Weave;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::block::DiscPair;
use super::{Colouring, Pair, Side, SoftSolver};
use crate::collision::{ContactPoint, Grid, Other, PairKey};
use crate::dynamics::{Resting, Rests};
use crate::math::{Aabb, DisjointSets, quantile};
use crate::tolerances::{
    CORE, CROWD, DISC_POINT, FAT_MARGIN, FAT_SUBSTEPS, ISLAND_POINTS, RELISTING, SLACK, SLEEP,
    SOFT_SPELL,
};
use crate::world::{Boundary, Fault, RoundedBox, World};

impl SoftSolver {
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    pub fn members(&self) -> &[u32] {
        &self.members
    }

    pub fn has(&self, index: usize) -> bool {
        self.is_member.get(index) == Some(&true)
    }

    /// Whether its members and pairs should be found anew.
    pub fn is_stale(&self) -> bool {
        self.has_wrapped
            || self.age >= RELISTING.0
            || self.counts[0] as f64 > RELISTING.1 * self.counts[1] as f64 + 200.0
    }

    /// Keeps all members for a while, whatever their islands.
    pub fn hold(&mut self) {
        self.spell = SOFT_SPELL;
    }

    /// Lets all members go, and hands their loads to `rests`. Gives those that still need soft steps.
    pub fn release(&mut self, world: &World, rests: &mut Rests) -> Vec<u32> {
        let (mut sets, mut points) =
            (DisjointSets::new(self.sides.len()), vec![0; self.sides.len()]);
        let mut loads = Vec::new();
        for pair in self.discs.blocks().flat_map(|block| block.pairs()) {
            if pair.load > 0.0 || pair.gap < SLACK * pair.tolerance {
                sets.join(pair.bodies);
                points[pair.bodies[0] as usize] += DISC_POINT;
            }
            if pair.load > 0.0 {
                let mut resting = Resting::default();
                resting.add(DVec2::ZERO, DVec2::X * pair.load);
                loads.push((
                    PairKey {
                        body: pair.bodies[0],
                        other: Other::Body(pair.bodies[1]),
                        parts: [0; 2],
                    },
                    resting,
                ));
            }
        }
        for pair in self.pairs.iter().filter(|pair| pair.touching_points() > 0) {
            if let Some(other) = pair.other.index().filter(|&other| self.is_member[other]) {
                sets.join([pair.body, other as u32]);
            }
            points[pair.body as usize] += pair.touching_points();
            loads.extend(pair.rests());
        }
        let joints = world.bonds.joints.iter().map(|joint| world.bonds.links[joint.link].ends);
        joints
            .filter(|ends| ends.iter().all(|&end| self.has(end as usize)))
            .for_each(|ends| sets.join(ends));
        for &member in &self.members {
            points[sets.find(member) as usize] += std::mem::take(&mut points[member as usize]);
        }
        rests.append(&mut loads.into_iter().collect());
        let mut kept = std::mem::take(&mut self.members);
        kept.retain(|&member| {
            self.spell > 0.0 || points[sets.find(member) as usize] >= ISLAND_POINTS / 2
        });
        let Self { tightness, stillness, spell, usual_substep, .. } = *self;
        *self = Self {
            tightness,
            stillness,
            spell,
            usual_substep,
            grid: std::mem::take(&mut self.grid),
            ..Self::default()
        };
        kept
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self, world: &World) {
        self.grid.reset(4.0 * self.smallest[1], self.members.len());
        let filed = self.boxes.iter().enumerate().filter(|(_, bounds)| **bounds != Aabb::NOWHERE);
        filed.for_each(|(index, &bounds)| self.grid.insert(index, bounds));
        self.half_kicks.resize(world.len(), DVec2::ZERO);
    }

    /// Takes in `bodies`, all that their joints lead to, and all that may reach a member within `time`.
    pub fn admit(
        &mut self,
        world: &World,
        mut bodies: Vec<u32>,
        rests: &mut Rests,
        time: f64,
    ) -> Result<(), Fault> {
        self.mark(world, &mut bodies);
        if !(self.is_empty() && bodies.is_empty()) {
            self.add_neighbours(world, &mut bodies, time);
        }
        self.list(world, bodies, rests, time)
    }

    /// Takes in `bodies` alone.
    pub fn admit_only(
        &mut self,
        world: &World,
        mut bodies: Vec<u32>,
        rests: &mut Rests,
        time: f64,
    ) -> Result<(), Fault> {
        self.mark(world, &mut bodies);
        self.list(world, bodies, rests, time)
    }

    /// Marks bodies as members, and keeps those that are new.
    fn mark(&mut self, world: &World, bodies: &mut Vec<u32>) {
        bodies.retain(|&index| !world.bodies[index as usize].fixed);
        if !(self.is_empty() && bodies.is_empty()) {
            self.is_member.resize(world.len(), false);
        }
        bodies.retain(|&index| !std::mem::replace(&mut self.is_member[index as usize], true));
    }

    /// Lists the pairs of new members.
    fn list(
        &mut self,
        world: &World,
        mut bodies: Vec<u32>,
        rests: &mut Rests,
        time: f64,
    ) -> Result<(), Fault> {
        let is_first = self.is_empty();
        if bodies.is_empty() {
            return Ok(());
        }
        bodies.sort_unstable();
        self.members.extend(&bodies);
        self.sides.resize(world.len(), Side::WALL);
        self.boxes.resize(world.len(), Aabb::NOWHERE);
        self.half_kicks.resize(world.len(), DVec2::ZERO);
        bodies
            .iter()
            .for_each(|&index| self.sides[index as usize] = Side::of(world, index as usize));
        let small = |value: &dyn Fn(usize) -> f64| {
            quantile(self.members.len(), 0.1, |each| value(self.members[each] as usize))
        };
        self.smallest = [
            small(&|index| world.tolerance(index)),
            small(&|index| 2.0 * world.upright(index).mean_radius()),
        ];
        self.survey(world);
        if is_first {
            self.discs = Colouring::new(world.len());
            self.grid.reset(4.0 * self.smallest[1], bodies.len());
            for index in (0..world.len())
                .filter(|&index| world.bodies[index].fixed && world.is_tangible(index))
            {
                (self.sides[index], self.has_fixed) = (Side::of(world, index), true);
                self.boxes[index] = world.collider(index).bounds().shifted(world.position[index]);
                self.grid.insert(index, self.boxes[index]);
            }
        }
        if !is_first || self.stillness >= SLEEP[1] {
            self.wake();
        }
        let (h, mut candidates, mut found) = (self.longest_substep(world).min(time), 0, Vec::new());
        for &index in &bodies {
            self.refile(world, index as usize, rests, h, &mut found);
            candidates += found.len();
            if candidates > CROWD.0 * world.len() + CROWD.1 {
                return Err(Fault::Crowded(world.bodies[index as usize]));
            }
        }
        if is_first {
            self.discs.interleave();
            self.counts[1] = self.counts[0];
        }
        rests.retain(|key, _| !key.bodies().any(|index| self.is_member[index]));
        Ok(())
    }

    /// Adds to the new members in `bodies` those that must come with them or with the old ones.
    fn add_neighbours(&mut self, world: &World, bodies: &mut Vec<u32>, time: f64) {
        let is_outside = |index: usize| {
            !self.is_member[index] && !world.bodies[index].fixed && world.is_tangible(index)
        };
        let outside: Vec<usize> = match self.members.len() + bodies.len() == world.len() {
            true => return,
            false => (0..world.len()).filter(|&index| is_outside(index)).collect(),
        };
        let speed = |index: usize| {
            world.velocity[index].length()
                + world.rotation(index).spin.to_radians().abs() * world.upright(index).swing()
        };
        let top_speed =
            bodies.iter().map(|&index| speed(index as usize)).fold(self.top_speed, f64::max);
        let range = |index: usize| {
            let way = (2.0 * (speed(index) + top_speed)
                + world.acceleration[index].length() * time)
                * time;
            Aabb::around(
                world.position[index],
                Side::of(world, index).reach + way + FAT_MARGIN * world.tolerance(index),
            )
        };
        let (boundary, mut grid, mut found) =
            (Boundary::new(&world.room.stage), Grid::default(), Vec::new());
        let ranges: Vec<Aabb> = outside.iter().map(|&index| range(index)).collect();
        grid.reset(
            2.0 * quantile(ranges.len(), 0.5, |each| ranges[each].size().max_element()),
            ranges.len(),
        );
        for (each, &bounds) in ranges.iter().enumerate() {
            let mut is_near = false;
            if !self.is_empty() {
                search(&self.grid, &boundary, bounds, |other| is_near |= self.is_member[other]);
            }
            if is_near { found.push(outside[each]) } else { grid.insert(each, bounds) }
        }
        let (mut next, mut reached) = (0, Vec::new());
        loop {
            found.retain(|&index| {
                !world.bodies[index].fixed && !std::mem::replace(&mut self.is_member[index], true)
            });
            bodies.extend(found.drain(..).map(|index| index as u32));
            let Some(index) = bodies.get(next).map(|&index| index as usize) else { return };
            if !outside.is_empty() && world.is_tangible(index) {
                search(&grid, &boundary, range(index), |each| reached.push(each));
            }
            reached.iter().for_each(|&each| grid.remove(each));
            found.extend(reached.drain(..).map(|each| outside[each]));
            if !world.bonds.joints.is_empty() {
                found.extend(world.bonds.joints_of(index).map(|(_, other)| other));
            }
            next += 1;
        }
    }

    /// Grows a member's box to hold its next substeps, and lists the pairs that this makes. `found` is left
    /// with the bodies that it has tried.
    pub(super) fn refile(
        &mut self,
        world: &World,
        index: usize,
        rests: &Rests,
        h: f64,
        found: &mut Vec<usize>,
    ) {
        let (boundary, side, velocity) =
            (Boundary::new(&world.room.stage), &mut self.sides[index], world.velocity[index]);
        let tight = Aabb::around(
            world.position[index],
            side.reach + FAT_MARGIN * side.tolerance + velocity.abs() * h,
        );
        let (before, bounds) =
            (side.fat, side.fat.union(tight).union(tight.shifted(velocity * (FAT_SUBSTEPS * h))));
        side.fat = bounds;
        if boundary.bounces() && boundary.is_near_wall(bounds) {
            for &wall in boundary.walls() {
                let reaches = |bounds: Aabb| match boundary.radius {
                    _ if bounds == Aabb::NOWHERE => false,
                    None => boundary.gap(wall, RoundedBox::around(bounds), bounds.centre()).0 < 0.0,
                    Some(_) => boundary.is_near_wall(bounds),
                };
                if reaches(bounds) && !reaches(before) {
                    self.add_pair(world, index, Other::Wall(wall), rests, h);
                }
            }
        }
        found.clear();
        // A particle inside an object can reach nothing that moves.
        let is_buried = world.bonds.is_buried(index);
        if !world.is_tangible(index) || (is_buried && !self.has_fixed) {
            return;
        }
        search(&self.grid, &boundary, bounds, |other| found.push(other));
        let is_new = |other: usize| match self.is_member[other] {
            true => !is_buried && !overlap(&boundary, self.boxes[index], self.boxes[other]),
            false => !overlap(&boundary, before, self.boxes[other]),
        };
        found.retain(|&other| other != index && is_new(other));
        found.sort_unstable();
        found.dedup();
        if !is_buried {
            self.boxes[index] = bounds;
            self.grid.insert(index, bounds);
        }
        for &other in found.iter().filter(|&&other| !world.are_bonded([index, other])) {
            self.add_pair(world, index, Other::Body(other as u32), rests, h);
        }
    }

    fn add_pair(&mut self, world: &World, index: usize, other: Other, rests: &Rests, h: f64) {
        /// Of bodies that all overlap, each is moved out of so many at a time.
        const MOST_OVERLAPS: u8 = 12;
        let key = PairKey::of(world, index, other, [0; 2]);
        let moving = key
            .other
            .index()
            .filter(|&other| !world.bodies[other].fixed)
            .map(|other| [key.body as usize, other]);
        if moving.is_some_and(|both| {
            both.iter().any(|&index| self.sides[index].overlaps >= MOST_OVERLAPS)
        }) {
            return;
        }
        self.counts[0] += 1;
        let is_simple = |index: usize| {
            world.collide(index) == Collide::Bounce
                && RoundedBox::from(world.bodies[index].shape).is_disc()
                && !world.bonds.is_jointed(index)
        };
        if let Some(both @ [a, b]) = moving
            .filter(|&[a, b]| is_simple(a) && is_simple(b) && world.friction(a, Some(b)) == 0.0)
        {
            let pair = self.disc_pair(world, both, self.sides[a].reach.x + self.sides[b].reach.x);
            let load = rests
                .get(&key)
                .map_or(0.0, |resting| resting.forces(&[ContactPoint::default()])[0].x);
            if load > 0.0 || pair.gap >= -SLACK * pair.tolerance {
                self.is_dissipative |= pair.restitution < 1.0;
                return self.discs.add(DiscPair { load, ..pair });
            }
        }
        let pair = Pair::new(world, &self.sides, key.body, key.other, rests, h);
        moving
            .into_iter()
            .flatten()
            .filter(|_| pair.slack > 0.0)
            .for_each(|index| self.sides[index].overlaps += 1);
        self.is_dissipative |=
            pair.restitution < 1.0 || pair.friction > 0.0 || pair.collide != Collide::Bounce;
        self.pairs.push(pair);
    }

    fn disc_pair(&self, world: &World, both @ [a, b]: [usize; 2], radius: f64) -> DiscPair {
        let offset =
            Boundary::new(&world.room.stage).nearest(world.position[b] - world.position[a]);
        let ContactPoint { gap, normal, .. } =
            ContactPoint::of_corners([DVec2::ZERO; 2], offset, [radius, 0.0]);
        DiscPair {
            bodies: both.map(|index| index as u32),
            inverse_masses: both.map(|index| self.sides[index].mobility.x),
            radius,
            tolerance: self.sides[a].tolerance.min(self.sides[b].tolerance),
            restitution: world.restitution(a, Some(b)),
            gap,
            normal,
            load: 0.0,
        }
    }

    /// Gives the particles of springs that are squeezed a core, so that an object is not turned inside out.
    pub fn add_cores(&mut self, world: &World, links: &[usize]) {
        for link in links.iter().map(|&number| &world.bonds.links[number]) {
            if link.weave != Weave::None
                && link.is_whole()
                && link.indices().iter().all(|&end| self.has(end))
                && self.cores.insert(link.id)
            {
                let pair = self.disc_pair(world, link.indices(), CORE * link.length);
                self.discs.add(DiscPair {
                    radius: pair.radius + pair.gap.min(0.0),
                    gap: pair.gap.max(0.0),
                    ..pair
                });
            }
        }
    }

    /// Lets two bodies collide whose bond has broken.
    pub fn part(&mut self, world: &World, both @ [a, b]: [usize; 2], h: f64) {
        let (boundary, rests) = (Boundary::new(&world.room.stage), Rests::new());
        let are_filed = both
            .iter()
            .all(|&index| self.boxes.get(index).is_some_and(|&bounds| bounds != Aabb::NOWHERE));
        if are_filed
            && overlap(&boundary, self.boxes[a], self.boxes[b])
            && !world.are_bonded(both)
            && both.iter().any(|&index| self.has(index))
        {
            self.add_pair(world, a, Other::Body(b as u32), &rests, h);
        }
        for index in both {
            if self.has(index) && self.boxes[index] == Aabb::NOWHERE {
                self.refile(world, index, &rests, h, &mut Vec::new());
            }
        }
    }
}

impl Side {
    fn of(world: &World, index: usize) -> Self {
        let (collider, mobility) = (world.collider(index), world.mobility(index));
        let swing = if mobility.z > 0.0 { collider.swing() } else { 0.0 };
        Self {
            mobility: DVec2::new(mobility.x, mobility.z),
            spin: world.rotation(index).spin.to_radians(),
            reach: if swing > 0.0 { DVec2::splat(swing) } else { collider.hull().reach() },
            swing,
            tolerance: world.tolerance(index),
            ..Self::WALL
        }
    }
}

fn search(grid: &Grid, boundary: &Boundary, bounds: Aabb, mut visit: impl FnMut(usize)) {
    boundary.for_each_image(bounds, grid.extent(), |shift| {
        grid.search(bounds.shifted(shift), &mut visit)
    });
}

fn overlap(boundary: &Boundary, one: Aabb, other: Aabb) -> bool {
    let mut overlaps = false;
    boundary.for_each_image(one, other, |shift| overlaps |= one.shifted(shift).overlaps(other));
    overlaps
}
