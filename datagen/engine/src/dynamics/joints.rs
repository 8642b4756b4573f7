//! Joints apart from contacts: a place that fits them, their first load, and their breaking.

use std::collections::BTreeMap;

use flipbook_formats::animation::BondKind;
use glam::DVec2;

use super::{Constraint, Island, Kind, Member, Source};
use crate::math::{Aabb, heading};
use crate::tolerances::{BREAKING_TIME, ISLAND_STEP, TOUCHING};
use crate::world::{Boundary, EventLog, Warning, World, bonds};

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
            for (joint, other) in world.bonds.joints_of(index) {
                if !world.bodies[other].fixed && !places.contains_key(&other) {
                    places.insert(other, self.members.len());
                    self.members.push(Member::of(world, other));
                }
                if places.get(&other).is_none_or(|&place| place > next) {
                    let ends = world.bonds.links[world.bonds.joints[joint].link].indices();
                    let ends = ends.map(|end| places.get(&end).copied().unwrap_or(Self::GROUND));
                    self.constraints.extend(Constraint::of_joint(
                        world,
                        joint,
                        ends,
                        &self.members,
                    ));
                }
            }
            next += 1;
        }
    }

    /// Measures the joints anew, at the places of the members.
    pub(super) fn measure_joints(&mut self, world: &World) {
        for constraint in &mut self.constraints {
            if let Source::Joint(joint) = constraint.source
                && let Some(fresh) =
                    Constraint::of_joint(world, joint, constraint.members, &self.members).next()
            {
                constraint.point = fresh.point;
            }
        }
    }

    /// Hands the joints the forces of a step that has taken `time`, and breaks the one that is most
    /// overloaded. A step too brief to tell leaves their forces as they were.
    pub fn load_joints(&mut self, world: &mut World, log: &mut EventLog, time: f64) {
        let window = BREAKING_TIME * world.room.time_scale;
        let is_telling = time >= Self::briefest_step(world);
        let mut fading = None;
        for constraint in &mut self.constraints {
            let force = if constraint.is_held { constraint.impulse / time } else { DVec2::ZERO };
            constraint.force =
                if is_telling || !constraint.is_held { force } else { constraint.force };
            let Source::Joint(number) = constraint.source else { continue };
            let joint = &mut world.bonds.joints[number];
            if let Kind::Motor { .. } = constraint.kind {
                joint.force.z = constraint.force.x;
                continue;
            }
            joint.force = constraint.force.extend(joint.force.z);
            joint.strain += (force - joint.strain)
                * *fading.get_or_insert_with(|| -libm::expm1(-time / window));
            if constraint.violation() > world.room.stage.scale && !world.bonds.has_followed {
                log.raise(Warning::Strained, world.time);
            }
        }
        self.break_weakest(world, log, false);
    }

    /// Moves the members until the joints have their lengths, as after a merge. Gives the energy that this takes.
    pub fn fit_joints(&mut self) -> f64 {
        const ITERATIONS: usize = 30;
        let is_off = |constraint: &Constraint| {
            matches!(constraint.source, Source::Joint(_))
                && constraint.violation() > TOUCHING * constraint.tolerance
        };
        (0..ITERATIONS)
            .map_while(|_| {
                self.constraints.iter().any(is_off).then(|| self.correct_positions(0.0))?
            })
            .sum()
    }

    /// Steps are solved for at least this long. The forces of a shorter one would be mostly rounding.
    pub fn briefest_step(world: &World) -> f64 {
        ISLAND_STEP / 128.0 * world.room.time_scale
    }

    /// Breaks the most overloaded joint, which relieves the others, and tells whether there was one. With
    /// `is_impact` the constraints' impulses count too, and are booked if all joints bear them.
    pub fn break_weakest(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        is_impact: bool,
    ) -> bool {
        let per_impulse =
            if is_impact { 1.0 / (BREAKING_TIME * world.room.time_scale) } else { 0.0 };
        let joints = || {
            self.constraints.iter().filter_map(|constraint| {
                match (constraint.source, constraint.kind) {
                    (_, Kind::Motor { .. }) | (Source::Pair(_), _) => None,
                    (Source::Joint(joint), _) => Some((joint, constraint.impulse * per_impulse)),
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
                    (constraint.force, world.bonds.joints[joint].force) = Default::default();
                }
            }
            bonds::snap(world, log, world.bonds.joints[weakest].link);
            self.constraints.retain(|constraint| constraint.source != Source::Joint(weakest));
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
/// that there was.
///
/// An island that finds no such place within the walls stays where it is. Its joints take the lengths that
/// they have there, or their forces would grow without end.
pub(crate) fn fit_joints(world: &mut World, log: &mut EventLog) -> f64 {
    const ITERATIONS: usize = 200;
    /// In length tolerances.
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
            for (member, _) in
                island.members.iter_mut().zip(&before).skip(1).filter(|(_, start)| is_walled(start))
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
        for member in island.bodies() {
            world.position[member.index] = boundary.wrapped(member.position);
            world.set_rotation(
                member.index,
                crate::world::Rotation { angle: member.angle, ..world.rotation(member.index) },
            );
        }
        island
            .constraints
            .iter()
            .filter(|constraint| constraint.violation() > TOUCHING * constraint.tolerance)
            .for_each(|constraint| take_present_length(world, constraint));
    });
    misfit
}

fn take_present_length(world: &mut World, constraint: &Constraint) {
    let Source::Joint(joint) = constraint.source else { return };
    let link = world.bonds.joints[joint].link;
    match world.bonds.links[link].kind {
        BondKind::Hinge => {
            let angle = world.rotation(world.bonds.links[link].indices()[1]).angle;
            world.bonds.joints[joint].pins[1] -= heading(-angle).rotate(constraint.point.span);
        }
        _ => world.bonds.links[link].length += constraint.point.gap,
    }
    world.bonds.mark_dirty();
}

/// Gives new joints the force with which they start, as far as that does not depend on contacts.
pub(crate) fn weigh_joints(world: &mut World) {
    if world.bonds.joints.iter().all(|joint| joint.is_weighed) {
        return;
    }
    for_each_island(world, |world, island| {
        for constraint in
            island.constraints.iter_mut().filter(|constraint| constraint.kind == Kind::Rope)
        {
            constraint.is_held = constraint.gap() <= TOUCHING * constraint.tolerance;
        }
        island
            .members
            .iter_mut()
            .skip(1)
            .for_each(|member| member.acceleration += world.bonds.pulls[member.index]);
        island.strike(0.0);
        island.solve_positions(island.longest_step(world.room.time_scale) / 4.0);
        for constraint in &island.constraints {
            if let Source::Joint(joint) = constraint.source
                && !world.bonds.joints[joint].is_weighed
                && !matches!(constraint.kind, Kind::Motor { .. })
            {
                world.bonds.joints[joint].force = constraint.force.extend(0.0);
            }
        }
    });
    world.bonds.joints.iter_mut().for_each(|joint| joint.is_weighed = true);
}
