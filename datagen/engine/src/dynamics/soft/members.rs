//! Which bodies take soft steps.

use glam::DVec2;

use super::block::LEAST_LOAD;
use super::boxes::search;
use super::contacts::Contacts;
use super::{Side, SoftSolver};
use crate::collision::{Grid, PairKey};
use crate::dynamics::{CachedContact, ContactCache};
use crate::math::{Aabb, DisjointSets, quantile};
use crate::tolerances::{DISC_POINT, FAT_MARGIN, ISLAND_POINTS, RELISTING, SLACK, SOFT_SPELL};
use crate::world::{Boundary, Fault, World};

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
            || self.counts[0] as f64
                > RELISTING.1 * self.counts[1] as f64 + (self.members.len() / 2 + 200) as f64
    }

    /// Keeps all members for a while, whatever their islands.
    pub fn hold(&mut self) {
        self.spell = SOFT_SPELL;
    }

    /// Lets all members go, and hands their loads to `contact_cache`. Gives those that still need soft steps.
    pub fn release(&mut self, world: &World, contact_cache: &mut ContactCache) -> Vec<u32> {
        let (mut sets, mut points) =
            (DisjointSets::new(self.sides.len()), vec![0; self.sides.len()]);
        let mut loads = Vec::new();
        self.contacts.for_each(false, |mut contact| {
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

            for point in (0..2).filter(|&point| contact.gaps[point] < -SLACK * tolerance) {
                contact.loads[point] = contact.loads[point].max(LEAST_LOAD);
            }
            if contact.loads != [0.0; 2] || contact.slack > 0.0 {
                let parts = if key.other.index().is_some() { key.parts } else { [key.parts[0], 0] };
                let (key, mut resting) = (PairKey { parts, ..key }, CachedContact::default());
                if key.other.index().is_some() {
                    contact.add_to(&mut resting);
                    loads.push((key, resting));
                } else {
                    contact.add_to(contact_cache.entry(key).or_default());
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
        self.contacts = Contacts::default();
        contact_cache.append(&mut loads.into_iter().collect());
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

    /// Takes in `bodies`, for a step of `time`. `with_neighbours` adds all that their joints lead to, and all that
    /// may reach a member in that time.
    pub fn admit(
        &mut self,
        world: &mut World,
        mut bodies: Vec<u32>,
        with_neighbours: bool,
        contact_cache: &mut ContactCache,
        time: f64,
    ) -> Result<(), Fault> {
        self.mark(world, &mut bodies);
        if with_neighbours && !(self.is_empty() && bodies.is_empty()) {
            self.add_neighbours(world, &mut bodies, time);
        }
        self.list(world, bodies, contact_cache, time)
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
        world: &mut World,
        mut bodies: Vec<u32>,
        contact_cache: &mut ContactCache,
        time: f64,
    ) -> Result<(), Fault> {
        let is_first = self.is_empty();
        if bodies.is_empty() {
            return Ok(());
        }
        bodies.sort_unstable();
        self.members.extend(&bodies);
        self.members.sort();
        self.inertias.resize(world.len(), 0.0);
        self.sides.resize(world.len(), Side::WALL);
        self.boxes.resize(world.len(), Aabb::NOWHERE);
        self.cover(world);
        self.rotors.resize(world.len(), DVec2::X);
        bodies.iter().for_each(|&index| self.take_in(world, index as usize));
        let small = |value: &dyn Fn(usize) -> f64| {
            quantile(self.members.len(), 0.1, |each| value(self.members[each] as usize))
        };
        self.smallest = [
            small(&|index| world.tolerance(index)),
            small(&|index| 2.0 * world.upright(index).mean_radius()),
        ];
        self.measure_acceleration(world);
        let h = self.longest_substep(world).min(time);
        if is_first {
            self.contacts = Contacts::new(world.len());
            self.size_grid(world, h);
            for index in (0..world.len())
                .filter(|&index| world.bodies[index].fixed && world.is_tangible(index))
            {
                self.take_in(world, index);
                self.has_fixed = true;
                self.boxes[index] = world.collider(index).bounds().shifted(world.position[index]);
                self.sides[index].fat = self.boxes[index];
                self.grid.insert(index, self.boxes[index]);
            }
            self.take_in_driven(world);
        }
        if !is_first || self.is_asleep() {
            self.wake();
        }
        self.refile(world, &bodies, contact_cache, h)?;
        if is_first {
            self.contacts.interleave();
            (self.counts[1], self.far_count) = (self.counts[0], self.far_pairs.len());
        }
        contact_cache.retain(|key, _| !key.bodies().any(|index| self.is_member[index]));
        self.measure(world, false);
        Ok(())
    }

    fn take_in(&mut self, world: &World, index: usize) {
        let (side, spin) = (Side::of(world, index), world.rotation(index).spin.to_radians());
        (self.sides[index], self.spins[index], self.rotors[index]) =
            (side, spin, world.collider(index).rotor());
        if self.is_member[index] {
            self.mass += world.mass(index);
            self.inertias[index] =
                if side.mobility.y > 0.0 { side.mobility.y.recip() } else { 0.0 };
            self.top_speed = self
                .top_speed
                .max(world.velocity[index].abs().max_element() + spin.abs() * side.turning_radius);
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
                + world.rotation(index).spin.to_radians().abs()
                    * world.upright(index).turning_radius()
        };
        let top_speed = bodies
            .iter()
            .chain(&world.cache.driven)
            .map(|&index| speed(index as usize))
            .fold(self.top_speed, f64::max);
        let range = |index: usize| {
            let way = (2.0 * (speed(index) + top_speed)
                + world.acceleration[index].length() * time)
                * time;
            Aabb::around(
                world.position[index],
                world
                    .outer_box(index)
                    .reach()
                    .max(DVec2::splat(Side::of(world, index).turning_radius))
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
}

impl Side {
    /// How far it may reach from its present place during `time`.
    #[inline]
    pub(super) fn reach_within(&self, velocity: DVec2, spin: f64, time: f64) -> DVec2 {
        if self.turning_radius == 0.0 {
            return self.reach + velocity.abs() * time;
        }
        let turning = (self.reach + spin.abs() * self.turning_radius * time)
            .min(self.reach.max(DVec2::splat(self.turning_radius)));
        turning + velocity.abs() * time
    }

    fn of(world: &World, index: usize) -> Self {
        let (collider, mobility) = (world.collider(index), world.mobility(index));
        let turning_radius = if mobility.z > 0.0 || world.is_driven(index) {
            collider.turning_radius()
        } else {
            0.0
        };
        Self {
            mobility: DVec2::new(mobility.x, mobility.z),
            reach: collider.outer_box().reach(),
            half: world.upright(index).outer_box().reach(),
            turning_radius,
            radius: ((collider.turning_radius() + collider.outer_box().radius) as f32).next_up(),
            tolerance: world.tolerance(index),
            ..Self::WALL
        }
    }
}
