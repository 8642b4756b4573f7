//! What becomes of bonds as they break, and as bodies stick, merge and go.

use flipbook_formats::animation::{BondKind, Event, EventKind, Weave};
use glam::DVec2;

use super::{Joint, Law, NO_LINK, is_pinned};
use crate::math::heading;
use crate::world::{Boundary, EventLog, World};

/// Breaks a bond under its load.
pub(crate) fn snap(world: &mut World, log: &mut EventLog, number: usize) {
    let links = &world.bonds.links;
    let [a, b] = links[links.partition_point(|link| link.id < links[number].id)].indices();
    let boundary = Boundary::new(&world.room.stage);
    let DVec2 { x, y } =
        match world.bonds.joint_of(number).filter(|_| is_pinned(world.bonds.links[number].kind)) {
            Some(joint) => {
                world.position[a]
                    + heading(world.rotation(a).angle).rotate(world.bonds.joints[joint].pins[0])
            }
            None => {
                world.position[a] + boundary.nearest(world.position[b] - world.position[a]) / 2.0
            }
        };
    log.record(Event { x, y, ..world.event(EventKind::Break, a, Some(b)) });
    world.bonds.snapped.push([a, b].map(|end| world.bodies[end].id));
    world.bonds.break_link(number);
    // The cache knows whether any spring has a lever, and whether any motor has a formula.
    let bonds = &world.bonds;
    let has_motor = bonds.joint_of(number).is_some_and(|joint| bonds.joints[joint].motor.is_some());
    if bonds.attachments.contains_key(&bonds.links[number].id)
        || (has_motor && world.cache.local.has_prescribed)
    {
        world.mark_dirty();
    }
}

/// Cuts the bonds of a body that is gone.
pub(crate) fn drop_all(world: &mut World, index: usize) {
    let links: Vec<usize> = world.bonds.partners(index).map(|(link, _)| link).collect();
    links.into_iter().for_each(|link| world.bonds.break_link(link));
}

/// Hands the bonds of a body that is `gone` to the one that it has merged into, but for those
/// that made it part of an object. `shifts` lead from
/// the centres of the two, `kept` first, to that of the merged body: the places where bonds are attached stay where they are.
pub(crate) fn follow(
    world: &mut World,
    pair @ [kept, gone]: [usize; 2],
    shifts: [DVec2; 2],
    share: f64,
) {
    if pair.iter().all(|&index| world.bonds.partners(index).next().is_none()) {
        return;
    }
    let angles = pair.map(|index| world.rotation(index).angle);
    let turns = angles.map(heading);
    let bonds = &mut world.bonds;
    bonds.cover(kept.max(gone) + 1);
    bonds.pulls[kept] = bonds.pulls[kept].lerp(bonds.pulls[gone], share);
    for (which, index) in pair.into_iter().enumerate() {
        for (number, other) in bonds.partners(index).collect::<Vec<_>>() {
            let (side, joint) = (
                usize::from(bonds.links[number].ends[1] as usize == index),
                bonds.joint_of(number),
            );
            // Two joints between the same bodies would contradict each other.
            let is_second =
                |(own, partner): (usize, usize)| partner == other && bonds.joint_of(own).is_some();
            if pair.contains(&other)
                || (index == gone && bonds.links[number].weave != Weave::None)
                || (index == gone && bonds.routes.contains_key(&bonds.links[number].id))
                || (index == gone && joint.is_some() && bonds.partners(kept).any(is_second))
            {
                bonds.break_link(number);
                continue;
            }
            let carried = |pin: DVec2, shift: DVec2| {
                (turns[0] * DVec2::new(1.0, -1.0)).rotate(turns[which].rotate(pin) - shift)
            };
            let link = bonds.links[number];
            if let Some(joint) = joint.filter(|_| is_pinned(link.kind)) {
                let (joint, turn) = (&mut bonds.joints[joint], angles[0] - angles[which]);
                joint.pins[side] = carried(joint.pins[side], shifts[which]);
                if side == 0 {
                    (joint.angle, joint.axis) =
                        (joint.angle - turn, carried(joint.axis, DVec2::ZERO));
                } else {
                    joint.angle += turn;
                }
            } else if let Some(pins) =
                bonds.attachments.get_mut(&link.id).filter(|_| !link.is_strand)
            {
                pins[side] = carried(pins[side], shifts[which]);
            }
            if index == gone {
                let link = &mut bonds.links[number];
                link.ends[side] = kept as u32;
                link.next[side] = std::mem::replace(&mut bonds.first[kept], number as u32);
            }
        }
    }
    (bonds.first[gone], bonds.has_followed) = (NO_LINK, true);
    bonds.mark_dirty();
}

impl Joint {
    /// A joint at a `place` in the room, which holds two bodies as they are now.
    pub fn at(world: &World, pair @ [a, b]: [usize; 2], place: DVec2) -> Self {
        let pins = pair.map(|end| world.to_body(end, place));
        Self { pins, angle: world.rotation(b).angle - world.rotation(a).angle, ..Self::default() }
    }
}

impl World {
    /// A place in the room as seen from a body's centre of mass, at the angle 0.
    pub fn to_body(&self, index: usize, place: DVec2) -> DVec2 {
        let arm = Boundary::new(&self.room.stage).nearest(place - self.position[index]);
        heading(-self.rotation(index).angle).rotate(arm)
    }
}

/// Welds two bodies that touch at `place`. Their velocities are yet to be fitted.
pub(crate) fn stick(
    world: &mut World,
    log: &mut EventLog,
    pair @ [a, b]: [usize; 2],
    place: DVec2,
) {
    if world.bonds.joins(pair) {
        return;
    }
    let speed = world.velocity[a].distance(world.velocity[b]);
    let impulse = speed / (world.inverse_mass(a) + world.inverse_mass(b));
    log.record(world.bounce_event(a, Some(b), place, impulse));
    let joint = Joint::at(world, pair, place);
    world.bonds.add(pair, BondKind::Weld, Weave::None, 0.0, Law::new(0.0, 0.0, f64::INFINITY));
    world.bonds.join_last(joint);
    world.mark_dirty();
}

/// Takes in fixed pulleys that have been put elsewhere. A rope comes off one that is gone, or has begun to move.
pub(crate) fn follow_pulleys(world: &mut World, log: &mut EventLog) {
    let mut routes = std::mem::take(&mut world.bonds.routes);
    let mut lost = Vec::new();
    for (&id, route) in &mut routes {
        for sheave in route.sheaves.iter_mut().filter(|sheave| sheave.fixed_at.is_some()) {
            let stands =
                |&index: &usize| world.bodies[index].fixed && world.velocity[index] == DVec2::ZERO;
            match world.index_of(sheave.id).filter(stands) {
                Some(index) => sheave.fixed_at = Some(world.position[index]),
                None => lost.push(id),
            }
        }
    }
    world.bonds.routes = routes;
    for id in lost {
        let number = world.bonds.links.partition_point(|link| link.id < id);
        if world.bonds.links[number].is_whole() {
            snap(world, log, number);
        }
    }
}
