//! Which bodies take soft steps, and which pairs of them are near each other.

use glam::DVec2;

use super::contacts::Contacts;
use super::{Side, SoftSolver};
use crate::collision::{Grid, Other, PairKey};
use crate::dynamics::{Resting, Rests};
use crate::math::{Aabb, DisjointSets, quantile};
use crate::tolerances::{
    CROWD, DISC_POINT, FAT_MARGIN, FAT_SUBSTEPS, ISLAND_POINTS, RELISTING, SLACK, SOFT_SPELL,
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
        self.contacts.for_each(false, |contact| {
            let (key, tolerance) = (contact.pairing.key, contact.pairing.tolerance);
            let touches = |&point: &usize| {
                contact.loads[point] > 0.0 || contact.gaps[point] < SLACK * tolerance
            };
            let (count, is_smooth) =
                ((0..2).filter(touches).count(), contact.arms[0][0] == DVec2::ZERO);
            if count > 0 {
                sets.join(contact.pairing.bodies());
                points[key.body as usize] += if is_smooth { DISC_POINT } else { count };
            }
            if contact.loads != [0.0; 2] || contact.slack > 0.0 {
                let parts = if key.other.index().is_some() { key.parts } else { [key.parts[0], 0] };
                let (key, mut resting) = (PairKey { parts, ..key }, Resting::default());
                if key.other.index().is_some() {
                    contact.add_to(&mut resting);
                    loads.push((key, resting));
                } else {
                    contact.add_to(rests.entry(key).or_default());
                }
            }
        });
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
        let Self { tightness, stillness, spell, usual_substep, rebound, .. } = *self;
        *self = Self {
            tightness,
            stillness,
            spell,
            usual_substep,
            rebound,
            grid: std::mem::take(&mut self.grid),
            ..Self::default()
        };
        kept
    }

    /// Rebuilds what a stored state leaves out.
    pub fn restore(&mut self) {
        self.grid.reset(4.0 * self.smallest[1], self.members.len());
        let filed = self.boxes.iter().enumerate().filter(|(_, bounds)| **bounds != Aabb::NOWHERE);
        filed.for_each(|(index, &bounds)| self.grid.insert(index, bounds));
    }

    /// Takes in `bodies`, for a step of `time`. `with_neighbours` adds all that their joints lead to, and all that
    /// may reach a member in that time.
    pub fn admit(
        &mut self,
        world: &World,
        mut bodies: Vec<u32>,
        with_neighbours: bool,
        rests: &mut Rests,
        time: f64,
    ) -> Result<(), Fault> {
        self.mark(world, &mut bodies);
        if with_neighbours && !(self.is_empty() && bodies.is_empty()) {
            self.add_neighbours(world, &mut bodies, time);
        }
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
        self.spins.resize(world.len(), 0.0);
        self.rotors.resize(world.len(), DVec2::X);
        bodies.iter().for_each(|&index| self.take_in(world, index as usize));
        let small = |value: &dyn Fn(usize) -> f64| {
            quantile(self.members.len(), 0.1, |each| value(self.members[each] as usize))
        };
        self.smallest = [
            small(&|index| world.tolerance(index)),
            small(&|index| 2.0 * world.upright(index).mean_radius()),
        ];
        self.survey(world);
        if is_first {
            self.contacts = Contacts::new(world.len());
            self.grid.reset(4.0 * self.smallest[1], bodies.len());
            for index in (0..world.len())
                .filter(|&index| world.bodies[index].fixed && world.is_tangible(index))
            {
                self.take_in(world, index);
                self.has_fixed = true;
                self.boxes[index] = world.collider(index).bounds().shifted(world.position[index]);
                self.grid.insert(index, self.boxes[index]);
            }
        }
        if !is_first || self.is_asleep() {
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
            self.contacts.interleave();
            self.counts[1] = self.counts[0];
        }
        rests.retain(|key, _| !key.bodies().any(|index| self.is_member[index]));
        self.measure_changes(world);
        Ok(())
    }

    fn take_in(&mut self, world: &World, index: usize) {
        let (side, spin) = (Side::of(world, index), world.rotation(index).spin.to_radians());
        (self.sides[index], self.spins[index], self.rotors[index]) =
            (side, spin, world.collider(index).rotor());
        if self.is_member[index] {
            self.mass += world.mass(index);
            self.top_speed = self
                .top_speed
                .max(world.velocity[index].abs().max_element() + spin.abs() * side.swing);
        }
    }

    /// Measures the contacts that are new, or have new points.
    pub(super) fn measure_changes(&mut self, world: &World) {
        if std::mem::take(&mut self.is_changed) {
            self.has_slack = self.measure(world, false);
        }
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
                world.hull(index).reach().max(DVec2::splat(Side::of(world, index).swing))
                    + way
                    + FAT_MARGIN * world.tolerance(index),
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
            side.reach_within(velocity, self.spins[index], h) + FAT_MARGIN * side.tolerance,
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
    /// How far it may reach from its present place during `time`.
    #[inline]
    pub(super) fn reach_within(&self, velocity: DVec2, spin: f64, time: f64) -> DVec2 {
        let turning = (self.reach + spin.abs() * self.swing * time)
            .min(self.reach.max(DVec2::splat(self.swing)));
        turning + velocity.abs() * time
    }

    fn of(world: &World, index: usize) -> Self {
        let (collider, mobility) = (world.collider(index), world.mobility(index));
        let swing = if mobility.z > 0.0 { collider.swing() } else { 0.0 };
        Self {
            mobility: DVec2::new(mobility.x, mobility.z),
            reach: collider.hull().reach(),
            half: world.upright(index).hull().reach(),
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
