//! The islands of a step: bodies that touch or are jointed, found anew for each of their own steps.
//!
//! During a step every member flies a parabola like any other body, and the event loop finds what it hits.
//! An impact cuts the step short.

use glam::DVec2;

use super::EventStep;
use crate::collision::{ContactPoint, Other, PairKey, Posed, RelativeMotion, for_each_part};
use crate::dynamics::{Constraint, Island, Member, Source};
use crate::forces;
use crate::math::{Aabb, Path, cut};
use crate::tolerances::{DISC_POINT, ISLAND_POINTS, ISLAND_STEP, LOADED_GAP, SEAM, TOUCHING};
use crate::world::{EventLog, World};

/// An island during one of its steps.
#[derive(Default)]
pub(super) struct Slot {
    pub island: Island,
    /// The start and the end of the step.
    since: f64,
    pub until: f64,
    is_at_rest: bool,
    /// Whether it has started with an impact.
    pub has_impact: bool,
    /// The pairs that the step sees to, so that no impact is predicted for them.
    pub pairs: Vec<PairKey>,
    /// For how long the first of its grazing pairs is still left out.
    grazing: f64,
}

#[derive(Default)]
pub(super) struct Islands {
    pub slots: Vec<Slot>,
    spare: Vec<u32>,
    /// The bodies whose islands are to be found.
    pub pending: Vec<usize>,
    /// The pair whose impact has been predicted for now.
    pub trigger: Option<PairKey>,
    /// The pairs that have met with no point to meet at, each with the time until which it is left out.
    grazes: Vec<(PairKey, f64)>,
    neighbours: Vec<usize>,
}

impl Islands {
    pub fn reset(&mut self) {
        self.spare = (0..self.slots.len() as u32).collect();
        self.trigger = None;
        self.pending.clear();
        self.grazes.clear();
    }
}

impl EventStep<'_> {
    /// Brings a body up to now, with its island if it has one. Its next step is then to be found.
    pub(super) fn interrupt(&mut self, index: usize) {
        self.finish_island_of(index);
        self.movers[index].is_pending = true;
        self.islands.pending.push(index);
    }

    /// Starts the next step of all bodies that wait for one.
    pub(super) fn start_islands(&mut self) {
        while let Some(index) = self.islands.pending.pop() {
            if self.is_tile() {
                self.stop();
            } else if self.movers[index].is_pending && !self.is_stopped {
                self.start_island(index);
            }
        }
        if !self.is_stopped && !self.contact_cache.is_empty() {
            self.contact_cache.clear();
        }
    }

    /// Ends the step of a body's island now, and leaves its members pending.
    pub(super) fn finish_island_of(&mut self, index: usize) {
        let Some(number) = self.movers[index].island else { return };
        let Slot { island, since, is_at_rest, .. } = &mut self.islands.slots[number as usize];
        let time = self.now - *since;
        if time > 0.0 {
            if *is_at_rest {
                island
                    .constraints
                    .iter_mut()
                    .for_each(|constraint| constraint.impulse = constraint.force * time);
            } else {
                island.solve_velocities(time, &mut self.log.ledger, |member| {
                    member.drift(time) + member.acceleration * (time / 2.0)
                });
            }
            island.load_joints(self.world, self.log, time);
            if !self.log.contact_impulses.is_empty() {
                press(self.world, self.log, island);
            }
        }
        for constraint in &island.constraints {
            if let Source::Pair(key) = constraint.source
                && (constraint.is_loaded()
                    || constraint.violation() > TOUCHING * constraint.tolerance)
            {
                self.contact_cache
                    .entry(key)
                    .or_default()
                    .add(constraint.point.anchors[0], constraint.force);
            }
        }
        for member in island.bodies() {
            let mover = &mut self.movers[member.index];
            mover.take(member, self.now);
            (mover.island, mover.is_pending) = (None, true);
            self.islands.pending.push(member.index);
            self.world.note_touch(member.index);
        }
        self.islands.spare.push(number);
    }

    pub(super) fn pose(&self, index: usize) -> Posed<'_> {
        let mover = &self.movers[index];
        let collider = self
            .world
            .outlines
            .collider(&self.world.bodies[index], mover.rotation_at(self.now).angle);
        Posed { collider, position: mover.path_at(self.now).position }
    }

    fn start_island(&mut self, seed: usize) {
        let number = self.islands.spare.pop().unwrap_or_else(|| {
            self.islands.slots.push(Slot::default());
            self.islands.slots.len() as u32 - 1
        });
        let mut slot = std::mem::take(&mut self.islands.slots[number as usize]);
        let trigger = self.islands.trigger.take();
        let is_small =
            self.gather(&mut slot, trigger.map_or(seed, |key| key.body as usize), trigger);
        let shatterings = if is_small { self.solve_impact(&mut slot, trigger) } else { Vec::new() };
        self.note_grazes(&mut slot, trigger);
        let has_few_impacts = self.has_few_impacts(&slot.island);
        let persists =
            is_small && has_few_impacts && shatterings.is_empty() && self.plan_step(&mut slot);
        if !is_small || !has_few_impacts || slot.island.has_failed {
            self.handover.bodies.extend(slot.island.bodies().map(|member| member.index as u32));
            self.handover.is_hard |= is_small;
            self.stop();
        }
        for member in slot.island.bodies() {
            let mover = &mut self.movers[member.index];
            mover.take(member, self.now);
            let reaction = if persists { member.reaction } else { Default::default() };
            let acceleration = member.acceleration + reaction;
            (mover.path.acceleration, mover.angular_acceleration) =
                (acceleration.truncate(), acceleration.z.to_degrees());
            (mover.member, mover.version) = (0, mover.version + 1);
            (mover.island, mover.is_pending) =
                ((persists && !self.is_stopped).then_some(number), !shatterings.is_empty());
        }
        let members: Vec<usize> = slot.island.bodies().map(|member| member.index).collect();
        self.islands.slots[number as usize] = slot;
        self.islands.spare.extend((!persists).then_some(number));
        if shatterings.is_empty() {
            for index in if self.is_stopped { Vec::new() } else { members } {
                self.start_sweep(self.movers.place(index));
            }
        } else {
            self.islands.pending.extend(members);
            shatterings.iter().for_each(|(shattering, bounce)| self.shatter(shattering, *bounce));
        }
    }

    /// Gives a body's place among the members, and adds it if it has none.
    fn add_member(&mut self, island: &mut Island, index: usize) -> usize {
        self.wake(index);
        if self.world.bodies[index].fixed {
            if self.world.is_driven(index) {
                self.store(index);
            }
            return island.place_of_fixed(self.world, index);
        } else if self.movers[index].member == 0 {
            self.finish_island_of(index);
            self.store(index);
            forces::wrap_body(self.world, &self.boundary, &mut self.log.ledger, index);
            let mover = &mut self.movers[index];
            mover.catch_up(self.now);
            (mover.path.position, mover.member) =
                (self.world.position[index], island.members.len() as u32);
            island.members.push(Member::of(self.world, index));
        }
        self.movers[index].member as usize
    }

    /// Finds all that touches `seed` or is jointed to it, and so on. Tells whether that is few enough.
    fn gather(&mut self, slot: &mut Slot, seed: usize, trigger: Option<PairKey>) -> bool {
        slot.island.clear();
        slot.pairs.clear();
        (slot.grazing, slot.has_impact) = (f64::INFINITY, false);
        for index in std::iter::once(seed).chain(trigger.and_then(|key| key.other.index())) {
            self.add_member(&mut slot.island, index);
        }
        self.islands.grazes.retain(|&(key, until)| {
            until > self.now && key.bodies().all(|index| !self.world.material[index].is_gone)
        });
        let (mut points, mut keys) = (0, Vec::new());
        for place in 1.. {
            let Some(member @ &Member { index, .. }) = slot.island.members.get(place) else {
                break;
            };
            if member.is_fixed() {
                continue;
            }
            let joints: Vec<_> = if self.world.bonds.joints.is_empty() {
                Vec::new()
            } else {
                self.world.bonds.joints_of(index).collect()
            };
            for (joint, other) in joints {
                let other_place = self.add_member(&mut slot.island, other);
                let link = &self.world.bonds.links[self.world.bonds.joints[joint].link];
                if link.is_whole() && (self.world.bodies[other].fixed || other_place > place) {
                    let ends =
                        link.indices().map(|end| if end == index { place } else { other_place });
                    let Island { constraints, members, .. } = &mut slot.island;
                    Constraint::add_joint(constraints, self.world, joint, ends, members);
                }
            }
            for number in 0..self.islands.grazes.len() {
                let key = self.islands.grazes[number].0;
                if key.bodies().any(|own| own == index) {
                    key.bodies().for_each(|index| _ = self.add_member(&mut slot.island, index));
                }
            }
            self.near_pairs(index, &mut keys);

            for key in keys.drain(..) {
                points += self.add_contacts(slot, key, trigger == Some(key));
                if points > ISLAND_POINTS {
                    return false;
                }
            }
        }
        true
    }

    /// Leaves the pair of an impact that has come to nothing out for a moment, or it would be predicted again
    /// at once. Finds for how long the island has such pairs.
    fn note_grazes(&mut self, slot: &mut Slot, trigger: Option<PairKey>) {
        let is_held = |key: PairKey| {
            slot.island
                .constraints
                .iter()
                .any(|constraint| constraint.is_held && constraint.source == Source::Pair(key))
        };
        if let Some(key) = trigger.filter(|&key| !slot.has_impact && !is_held(key)) {
            let speed = |index: usize| {
                self.movers[index].speed_at(self.now, self.world.upright(index).turning_radius())
            };
            let passing = 2.0 * SEAM * self.world.tolerance(key.body as usize)
                / key.bodies().map(speed).sum::<f64>();
            let time = if slot.grazing.is_finite() { slot.grazing } else { passing };
            self.islands.grazes.push((
                key,
                (self.now + time.min(ISLAND_STEP * self.world.room.time_scale)).next_up(),
            ));
        }
        slot.grazing = f64::INFINITY;
        for &(key, until) in
            self.islands.grazes.iter().filter(|(key, _)| self.movers[key.body as usize].member > 0)
        {
            slot.pairs.push(key);
            slot.grazing = slot.grazing.min(until - self.now);
        }
    }

    /// Lists the pairs of parts at which a member may touch a wall, or a body that has not had its turn.
    fn near_pairs(&mut self, index: usize, keys: &mut Vec<PairKey>) {
        if self.movers[index].is_solid() {
            self.wake_near(self.movers.place(index), 0.0, false);
        }
        let mut neighbours = std::mem::take(&mut self.islands.neighbours);
        let (own, mover, boundary) = (self.pose(index), &self.movers[index], &self.boundary);
        let margin =
            Aabb::around(DVec2::ZERO, DVec2::splat(LOADED_GAP * self.world.tolerance(index)));
        own.for_each_wall(boundary, margin, |wall, part| {
            keys.push(PairKey { body: index as u32, other: Other::Wall(wall), parts: [part, 0] })
        });
        let bounds = own.collider.bounds().shifted(own.position) + margin;
        if mover.is_solid() {
            boundary.for_each_image(bounds, self.grid.extent(), |shift| {
                self.grid.search(bounds.shifted(shift), |place| {
                    neighbours.push(self.movers.awake[place].index as usize)
                });
            });
        }
        neighbours.sort_unstable_by_key(|&other| self.world.bodies[other].id);
        neighbours.dedup();
        for other in neighbours.drain(..) {
            let (member, collide) = (self.movers[other].member, self.movers[other].collide);
            if (member == 0 || member > mover.member)
                && !collide.max(mover.collide).fuses()
                && !self.world.bonds.joins([index, other])
            {
                let add = |parts| {
                    keys.push(PairKey::of(self.world, index, Other::Body(other as u32), parts))
                };
                for_each_part([&own, &self.pose(other)], boundary, margin, add);
            }
        }
        self.islands.neighbours = neighbours;
    }

    /// Whether an overlapping pair is left to fly apart, which keeps its angular momentum where moving
    /// it apart would not. That is for a new fragment, unless a force draws the two to one point.
    fn separates_freely(&self, key: PairKey) -> bool {
        let (world, body) = (&*self.world, key.body as usize);
        let Some(other) = key.other.index().filter(|&other| !world.bodies[other].fixed) else {
            return false;
        };
        let position = |index: usize| self.movers[index].path_at(self.now).position;
        let pull = world.acceleration[other] - world.acceleration[body];
        key.bodies().any(|index| world.time < world.material[index].whole_until)
            && pull.dot(position(other) - position(body)) >= 0.0
    }

    /// Adds the points of a pair if it touches, and gives the number of those that do.
    fn add_contacts(&mut self, slot: &mut Slot, key: PairKey, is_trigger: bool) -> usize {
        let (body, other) = (key.body as usize, key.other.index());
        let tolerance =
            key.bodies().map(|index| self.world.tolerance(index)).fold(f64::INFINITY, f64::min);
        let velocity = |index: usize| self.movers[index].path_at(self.now).velocity;
        let relative = other.map_or(DVec2::ZERO, velocity) - velocity(body);
        let outlook = RelativeMotion {
            shift: relative * (ISLAND_STEP * self.world.room.time_scale),
            seam: SEAM * tolerance,
        };
        let manifold = self.pose(body).manifold(
            other.map(|other| self.pose(other)).as_ref(),
            key,
            &self.boundary,
            outlook,
        );
        let is_inside = manifold.separation < -LOADED_GAP * tolerance;
        if manifold.separation > LOADED_GAP * tolerance || (is_inside && self.separates_freely(key))
        {
            return 0;
        }
        let acceleration = |index: usize| self.movers[index].path.acceleration;
        let pull = other.map_or(DVec2::ZERO, acceleration) - acceleration(body);
        // Two round outlines that would pass each other with next to no overlap do not touch.
        let passing = |point: &ContactPoint| {
            let (approach, sliding) =
                (-relative.dot(point.normal), relative.perp_dot(point.normal));
            let time = approach / (point.curvature() * sliding * sliding + pull.dot(point.normal));
            (approach > 0.0
                && time > 0.0
                && point.gap - approach * time / 2.0 > -TOUCHING * tolerance)
                .then_some(time)
        };
        let resting = self.cached_contact(key, manifold.points());
        let forces = resting.forces_at(manifold.points());
        let touches = |(point, force): &(&ContactPoint, DVec2)| match force.x > 0.0 {
            true => point.gap <= LOADED_GAP * tolerance,
            false => point.gap <= TOUCHING * tolerance && passing(point).is_none(),
        };
        let count = manifold.points().iter().zip(forces).filter(touches).count();
        if count == 0 {
            slot.grazing = manifold
                .points()
                .iter()
                .filter(|_| is_trigger)
                .filter_map(passing)
                .fold(slot.grazing, |time, own| {
                    time.min(2.0 * own + slot.island.briefest_step(self.world))
                });
            return 0;
        }
        let members = [
            self.add_member(&mut slot.island, body),
            other.map_or(Island::GROUND, |other| self.add_member(&mut slot.island, other)),
        ];
        // Joining an island has ended its step, which has moved its members a little.
        let manifold = self.pose(body).manifold(
            other.map(|other| self.pose(other)).as_ref(),
            key,
            &self.boundary,
            outlook,
        );
        for (&point, force) in manifold.points().iter().zip(resting.forces_at(manifold.points())) {
            let force = if point.gap <= LOADED_GAP * tolerance { force } else { DVec2::ZERO };
            let contact = Constraint::of_contact(self.world, key, members, point);
            slot.island.constraints.push(Constraint { force, ..contact });
        }
        let is_disc = |index: usize| self.movers[index].outer_box.is_disc();
        let is_of_discs = !slot.island.members[members[1]].is_fixed() && key.bodies().all(is_disc);
        count * if is_of_discs && self.world.friction(body, other) == 0.0 { DISC_POINT } else { 1 }
    }

    /// Finds the forces and the length of an island's next step. Tells whether it needs one.
    fn plan_step(&mut self, slot: &mut Slot) -> bool {
        let (island, pairs, time_scale, left) =
            (&mut slot.island, &mut slot.pairs, self.world.room.time_scale, self.end - self.now);
        let is_overlapping =
            |constraint: &Constraint| constraint.violation() > TOUCHING * constraint.tolerance;
        let is_needed = |constraint: &&Constraint| {
            constraint.is_held
                || is_overlapping(constraint)
                || matches!(constraint.source, Source::Joint(_))
        };
        let is_depenetrating = island.constraints.iter().any(is_overlapping);
        if !island.constraints.iter().any(|constraint| is_needed(&constraint)) && pairs.is_empty() {
            return false;
        }
        for constraint in island.constraints.iter().filter(is_needed) {
            if let Source::Pair(key) = constraint.source {
                pairs.extend((pairs.last() != Some(&key)).then_some(key));
            }
        }

        let longest = island.longest_step(self.world).min(if is_depenetrating {
            ISLAND_STEP * time_scale
        } else {
            f64::INFINITY
        });
        let mut h = if longest.is_finite() { cut(left, longest) } else { left }.min(slot.grazing);
        let briefest = island.briefest_step(self.world);
        self.log.ledger.work += island.correct_positions(h / time_scale).unwrap_or(0.0);
        island.solve_positions(h.max(briefest));
        while h > briefest && island.gains_energy(h) {
            h = (h / 4.0).max(briefest);
            island.solve_positions(h);
        }
        slot.is_at_rest = !is_depenetrating
            && slot.grazing.is_infinite()
            && island.comes_to_rest(h.max(briefest));
        if !slot.is_at_rest && left > 0.0 {
            h = h.max(briefest / 1024.0);
            let is_watched = |constraint: &Constraint| !matches!(constraint.source, Source::Pair(key) if !pairs.contains(&key));
            h = island.next_change(h, is_watched).max(briefest / 1024.0);
        }
        (slot.since, slot.until) =
            (self.now, if slot.is_at_rest || h >= left { self.end } else { self.now + h });
        true
    }
}

/// Counts the normal impulses of an island's step for the bodies whose pressure is shown.
fn press(world: &World, log: &mut EventLog, island: &Island) {
    for constraint in island.constraints.iter().filter(|constraint| constraint.is_held) {
        if let Source::Pair(key) = constraint.source {
            key.bodies().for_each(|index| log.press(world.bodies[index].id, constraint.impulse.x));
        }
    }
}

impl super::mover::Mover {
    /// Takes over the state of its member, and leaves the accelerations as they were.
    fn take(&mut self, member: &Member, time: f64) {
        self.path =
            Path { position: member.position, velocity: member.velocity.truncate(), ..self.path };
        (self.rotation, self.since) = (member.rotation(), time);
    }
}
