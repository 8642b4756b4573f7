//! Joints apart from contacts: a place that fits them, their first load, and their breaking.

use std::collections::BTreeMap;

use glam::DVec2;

use super::geometry::Geometry;
use super::{Constraint, Island, Kind, Member, Source};
use crate::forces::potential_energy;
use crate::math::{Aabb, heading};
use crate::tolerances::{
    BREAKING_TIME, ENCOUNTER_KICK, ISLAND_STEP, LEVERAGE, TOUCHING, UNBOUNDED_TIME,
};
use crate::world::{Boundary, EventLog, Role, Warning, World, bonds};

impl Island {
    /// Adds a body with all that its joints lead to, nearest first. `places` has each member's place.
    pub(super) fn add_jointed(
        &mut self,
        world: &World,
        body: usize,
        places: &mut BTreeMap<usize, usize>,
    ) {
        let mut next = self.members.len();
        places.insert(body, next);
        self.members.push(Member::of(world, body));
        while let Some(&Member { index, .. }) = self.members.get(next) {
            for (joint, other) in
                world.bonds.joints_of(index).filter(|_| !world.bodies[index].fixed)
            {
                if !world.bodies[other].fixed && !places.contains_key(&other) {
                    places.insert(other, self.members.len());
                    self.members.push(Member::of(world, other));
                }
                if places.get(&other).is_none_or(|&place| place > next) {
                    let ends = world.bonds.links[world.bonds.joints[joint].link].indices();
                    let place = |end| {
                        places.get(&end).copied().unwrap_or_else(|| self.place_of_fixed(world, end))
                    };
                    let ends = ends.map(place);
                    Constraint::add_joint(&mut self.constraints, world, joint, ends, &self.members);
                }
            }
            next += 1;
        }
    }

    /// Measures the joints anew, at the places of the members.
    pub(super) fn measure_joints(&mut self, world: &World) {
        self.constraints
            .iter_mut()
            .for_each(|constraint| constraint.measure_joint(world, &self.members));
    }

    /// Hands the joints the forces of a step that has taken `time`, and breaks the one that is most
    /// overloaded. A step too brief to tell leaves their forces as they were.
    pub fn load_joints(&mut self, world: &mut World, log: &mut EventLog, time: f64) {
        let window = BREAKING_TIME * world.room.time_scale;
        let is_telling = time >= self.briefest_step(world);
        let (mut fading, mut first_joint) = (None, None::<usize>);
        for constraint in &mut self.constraints {
            let force = if constraint.is_held { constraint.impulse / time } else { DVec2::ZERO };
            constraint.force =
                if is_telling || !constraint.is_held { force } else { constraint.force };
            let Source::Joint(number) = constraint.source else { continue };
            first_joint = Some(first_joint.map_or(number, |first| first.min(number)));
            let joint = &mut world.bonds.joints[number];
            joint.forces[constraint.role as usize] = constraint.force;
            if constraint.role != Role::Main {
                continue;
            }
            joint.strain += (force - joint.strain)
                * *fading.get_or_insert_with(|| -libm::expm1(-time / window));
            if let Geometry::Strand(strand) = constraint.geometry {
                let (pieces, id) = (joint.pieces, world.bonds.links[joint.link].id);
                if let Some(route) = world.bonds.routes.get_mut(&id) {
                    route.follow(pieces, strand.pieces());
                }
            }
            if constraint.violation() > world.room.stage.scale {
                log.raise(Warning::Strained, world.time);
            }
        }
        if let Some(joint) =
            first_joint.filter(|_| is_telling && !log.has_raised(Warning::Unbounded))
        {
            let seconds = world.bonds.joints[joint].unbounded_for + time / world.room.time_scale;
            world.bonds.joints[joint].unbounded_for =
                if self.has_unbounded_force(world) { seconds } else { 0.0 };
            if world.bonds.joints[joint].unbounded_for > UNBOUNDED_TIME {
                log.raise(Warning::Unbounded, world.time);
            }
        }
        self.break_weakest(world, log, false);
    }

    /// Whether a joint bears far more than all weights and speeds account for. Then its true force is infinite,
    /// and the one that is found depends on the step.
    fn has_unbounded_force(&self, world: &World) -> bool {
        let (mut force, mut tolerance) = (0.0f64, f64::INFINITY);
        for constraint in &self.constraints {
            match (constraint.source, constraint.kind) {
                (_, Kind::Motor { strength, .. }) if strength.is_finite() => return false,
                (_, Kind::Motor { .. } | Kind::Dashpot { .. }) | (Source::Pair(_), _) => {}
                _ => force = force.max(constraint.force.length_squared()),
            }
            tolerance = tolerance.min(constraint.tolerance);
        }
        let most = |mass: f64, acceleration: f64, twice_kinetic: f64| {
            LEVERAGE * mass * acceleration + twice_kinetic / tolerance
        };
        // A torque counts as the force that gives it at the radius of gyration.
        let own = |member: &Member| {
            let pull = (member.product(member.acceleration, member.acceleration)
                * member.mobility.x)
                .sqrt();
            most(1.0 / member.mobility.x, pull, member.product(member.velocity, member.velocity))
        };
        let any = |index: usize| {
            most(
                world.mass(index),
                world.acceleration[index].length(),
                2.0 * world.kinetic_energy(index),
            )
        };
        let force = force.sqrt();
        !self.is_driven()
            && force > self.bodies().map(own).sum()
            && force > (0..world.len()).map(any).sum()
    }

    /// Takes an impact as [`solve_impact`](Self::solve_impact) does. If that breaks a joint, the members keep their
    /// velocities, and it is to be taken again.
    pub fn solve_impact_or_break(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        restitution: f64,
    ) -> Option<[f64; 2]> {
        let before = (!world.bonds.joints.is_empty()).then(|| self.members.clone());
        let energies = self.solve_impact(restitution);
        let Some(before) = before.filter(|_| self.break_weakest(world, log, true)) else {
            return Some(energies);
        };
        self.members = before;
        None
    }

    /// Takes it again until all joints that are left bear it.
    pub fn solve_impact_until_whole(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        restitution: f64,
    ) -> [f64; 2] {
        loop {
            if let Some(energies) = self.solve_impact_or_break(world, log, restitution) {
                return energies;
            }
        }
    }

    /// Steps are solved for at least this long. The forces of a shorter one would be mostly rounding, unless
    /// they are as large as in a close encounter.
    pub fn briefest_step(&self, world: &World) -> f64 {
        let pull =
            self.bodies().map(|member| member.acceleration.truncate().length()).fold(0.0, f64::max);
        let kick = ENCOUNTER_KICK * world.room.stage.scale / world.room.time_scale;
        (ISLAND_STEP / 128.0 * world.room.time_scale).min(kick / pull / 2.0)
    }

    /// Breaks the most overloaded joint, which relieves the others, and tells whether there was one. With
    /// `is_impact` the constraints' impulses count too, and are booked if all joints bear them.
    fn break_weakest(&mut self, world: &mut World, log: &mut EventLog, is_impact: bool) -> bool {
        let per_impulse =
            if is_impact { 1.0 / (BREAKING_TIME * world.room.time_scale) } else { 0.0 };
        let joints = || {
            self.constraints.iter().filter_map(|constraint| {
                match (constraint.source, constraint.role) {
                    (Source::Joint(joint), Role::Main) => {
                        Some((joint, constraint.impulse * per_impulse))
                    }
                    _ => None,
                }
            })
        };
        let overload = |(joint, more): (usize, DVec2)| {
            (
                (world.bonds.joints[joint].strain + more).length() / world.bonds.strength_of(joint),
                joint,
            )
        };
        let (worst, weakest) =
            joints().map(overload).fold((1.0, 0), |a, b| if b.0 > a.0 { b } else { a });
        for (joint, more) in joints().filter(|_| is_impact || worst > 1.0) {
            let strain = &mut world.bonds.joints[joint].strain;
            *strain = if worst > 1.0 { DVec2::ZERO } else { *strain + more };
        }
        if worst > 1.0 {
            for constraint in &mut self.constraints {
                if let Source::Joint(joint) = constraint.source {
                    (constraint.force, world.bonds.joints[joint].forces) = Default::default();
                }
            }
            bonds::snap(world, log, world.bonds.joints[weakest].link);
            let is_broken =
                |joint: usize| !world.bonds.links[world.bonds.joints[joint].link].is_whole();
            self.constraints.retain(
                |constraint| !matches!(constraint.source, Source::Joint(joint) if is_broken(joint)),
            );
        }
        worst > 1.0
    }
}

/// Calls `visit` with each set of bodies that joints hold together.
fn for_each_island(world: &mut World, mut visit: impl FnMut(&mut World, &mut Island)) {
    let (mut island, mut places) = (Island::default(), BTreeMap::new());
    for joint in 0..world.bonds.joints.len() {
        let link = &world.bonds.links[world.bonds.joints[joint].link];
        let moving =
            link.indices().into_iter().find(|&end| !world.bodies[end].fixed && link.is_whole());
        if let Some(body) = moving.filter(|body| !places.contains_key(body)) {
            island.clear();
            island.add_jointed(world, body, &mut places);
            visit(world, &mut island);
        }
    }
}

/// Moves bodies, and gives them no speed, until every joint has its length. Gives the largest error
/// that there was. What this does to the potential is work.
///
/// An island that finds no such place within the walls stays where it is. Its joints take the lengths that
/// they have there, or their forces would grow without end.
pub(crate) fn fit_joints(world: &mut World, log: &mut EventLog) -> f64 {
    const ITERATIONS: usize = 200;
    /// The least error of a joint that is noticed, in length tolerances.
    const NOTICED: f64 = 0.01;
    let (boundary, mut misfit) = (Boundary::new(&world.room.stage), 0.0f64);
    for_each_island(world, |world, island| {
        let worst = |island: &Island, unit: fn(&Constraint) -> f64| {
            island
                .constraints
                .iter()
                .map(|constraint| constraint.violation() / unit(constraint))
                .fold(0.0, f64::max)
        };
        let (before, first) = (island.members.clone(), worst(island, |_| 1.0));
        if worst(island, |constraint| constraint.tolerance) <= TOUCHING {
            return;
        }
        let is_walled = |member: &Member| {
            boundary.bounces() && !boundary.is_near_wall(Aabb::around(member.position, DVec2::ZERO))
        };
        island.constraints.iter_mut().for_each(|constraint| constraint.tolerance *= 1e-3);
        for _ in 0..ITERATIONS {
            if island.correct_positions(0.0).is_none() {
                break;
            }
            for (member, _) in island
                .members
                .iter_mut()
                .zip(&before)
                .filter(|(_, start)| !start.is_fixed() && is_walled(start))
            {
                member.position = boundary.confined(
                    world.outlines.collider(&world.bodies[member.index], member.angle),
                    member.position,
                );
            }
            island.measure_joints(world);
        }
        island.constraints.iter_mut().for_each(|constraint| constraint.tolerance *= 1e3);
        if worst(island, |constraint| constraint.tolerance) > NOTICED {
            island.members = before;
            island.measure_joints(world);
            log.raise(Warning::Yielded, world.time);
        } else {
            misfit = misfit.max(first);
        }
        let indices: Vec<usize> = island.bodies().map(|member| member.index).collect();
        log.ledger.work -= potential_energy(world, &indices, false);
        for member in island.bodies() {
            world.position[member.index] = boundary.wrapped(member.position);
            world.set_rotation(
                member.index,
                crate::world::Rotation { angle: member.angle, ..world.rotation(member.index) },
            );
        }
        log.ledger.work += potential_energy(world, &indices, false);
        island
            .constraints
            .iter()
            .filter(|constraint| constraint.violation() > TOUCHING * constraint.tolerance)
            .for_each(|constraint| take_present_length(world, constraint));
    });
    misfit
}

/// Gives bodies the nearest velocities that their joints allow. Gives the energy that this
/// takes, beyond the motors' work.
pub(crate) fn fit_velocities(world: &mut World, log: &mut EventLog) -> f64 {
    let mut sum = 0.0;
    for_each_island(world, |world, island| {
        let [loss, work] = island.solve_impact_until_whole(world, log, 0.0);
        (sum, log.ledger.work) = (sum + loss, log.ledger.work + work);
        for member in island.bodies() {
            world.velocity[member.index] = member.velocity.truncate();
            world.set_rotation(member.index, member.rotation());
        }
    });
    sum
}

fn take_present_length(world: &mut World, constraint: &Constraint) {
    let Source::Joint(joint) = constraint.source else { return };
    let link = &mut world.bonds.links[world.bonds.joints[joint].link];
    let [a, b] = link.indices();
    match constraint.role {
        Role::Main if !bonds::is_pinned(link.kind) => link.length += constraint.point.gap,
        Role::Main => {
            let back = heading(-world.rotation(b).angle);
            world.bonds.joints[joint].pins[1] -= back.rotate(constraint.point.span);
        }
        Role::Lock => {
            world.bonds.joints[joint].angle = world.rotation(b).angle - world.rotation(a).angle
        }
        Role::Motor | Role::LowerLimit | Role::UpperLimit => {}
    }
    world.bonds.mark_dirty();
}

/// Gives new joints the force with which they start, as far as that does not depend on contacts.
pub(crate) fn find_first_joint_forces(world: &mut World) {
    if world.bonds.joints.iter().all(|joint| joint.has_first_force) {
        return;
    }
    for_each_island(world, |world, island| {
        for constraint in
            island.constraints.iter_mut().filter(|constraint| constraint.is_unilateral())
        {
            constraint.is_held = constraint.gap() <= TOUCHING * constraint.tolerance;
        }
        island
            .bodies_mut()
            .for_each(|member| member.acceleration += world.bonds.pull(member.index));
        island.solve_impact(0.0);
        island.solve_positions(island.longest_step(world) / 4.0);
        for constraint in &island.constraints {
            if let Source::Joint(joint) = constraint.source
                && !world.bonds.joints[joint].has_first_force
                && !matches!(constraint.kind, Kind::Motor { .. })
            {
                world.bonds.joints[joint].forces[constraint.role as usize] = constraint.force;
            }
        }
    });
    world.bonds.joints.iter_mut().for_each(|joint| joint.has_first_force = true);
}
