//! The forces of contacts and joints at one instant.
//!
//! A step knows only its mean forces. So each small island is solved again for a step so brief that its forces are
//! those at its start. Nothing of this goes back into the simulation.

use std::collections::BTreeMap;

use flipbook_formats::animation::ForceKind;
use glam::{DVec2, DVec3};

use super::{Constraint, ContactCache, Island, Kind, SoftSolver, Source};
use crate::collision::{Grid, Other, PairKey, Posed, RelativeMotion, for_each_part};
use crate::math::{Aabb, DisjointSets, quantile};
use crate::tolerances::{ISLAND_POINTS, ISLAND_STEP, LOADED_GAP, SEAM, TOUCHING};
use crate::world::{Boundary, World};

/// One force of a contact or a joint on one body, which may be fixed.
#[derive(Clone, Copy)]
pub(crate) struct Reaction {
    pub body: usize,
    /// `None` for a wall.
    pub other: Option<usize>,
    pub kind: ForceKind,
    /// The force, with its torque about the body's centre of mass in z.
    pub force: DVec3,
    /// Where it acts, from that centre.
    pub arm: DVec2,
}

impl Reaction {
    /// The normal force and the friction of a point on both its bodies. `force` has their sizes on the second.
    pub(super) fn of_contact(
        key: PairKey,
        normal: DVec2,
        arms: [DVec2; 2],
        force: DVec2,
    ) -> impl Iterator<Item = Self> {
        let bodies = [Some(key.body as usize), key.other.index()];
        let parts =
            [(ForceKind::Normal, normal * force.x), (ForceKind::Friction, normal.perp() * force.y)];
        let on_side = move |side: usize, kind: ForceKind, force: DVec2| {
            let (arm, force) = (arms[side], if side == 0 { -force } else { force });
            let force = force.extend(arm.perp_dot(force));
            Some(Self { body: bodies[side]?, other: bodies[1 - side], kind, force, arm })
        };
        let acting = parts.into_iter().filter(|(_, force)| *force != DVec2::ZERO);
        acting.flat_map(move |(kind, force)| {
            (0..2).filter_map(move |side| on_side(side, kind, force))
        })
    }
}

/// All of them, for bodies that the other forces give this `acceleration`. `contact_cache` has the pairs that bear
/// a load, unless the world has just been changed from outside, and `is_disturbed`.
pub(crate) fn reactions(
    world: &World,
    soft: &SoftSolver,
    (contact_cache, is_disturbed): (&ContactCache, bool),
    acceleration: impl Fn(usize) -> DVec3,
) -> Vec<Reaction> {
    let mut reactions = Vec::new();
    soft.add_reactions(world, &mut reactions);
    let keys = match is_disturbed {
        true => near_pairs(world, soft),
        false => contact_cache.keys().copied().collect(),
    };
    let mut island = Island::default();
    for (bodies, keys) in groups(world, keys).into_values() {
        island.clear();
        let mut places = BTreeMap::new();
        for &body in &bodies {
            if !places.contains_key(&body) {
                island.add_jointed(world, body, &mut places);
            }
        }
        // So large an island is about to take soft steps, and starts them with no load.
        if keys.len() <= 10 * ISLAND_POINTS {
            keys.iter().for_each(|&key| island.add_touching(world, key, &places, contact_cache));
        }
        if !soft.has(bodies[0]) {
            island.members[1..]
                .iter_mut()
                .for_each(|member| member.acceleration = acceleration(member.index));
            island.solve_instant(world);
        }
        island.add_reactions(world, &mut reactions);
    }
    reactions
}

/// The moving bodies that joints and pairs connect, with those pairs.
fn groups(world: &World, keys: Vec<PairKey>) -> BTreeMap<u32, (Vec<usize>, Vec<PairKey>)> {
    let mut groups = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    if keys.is_empty() && world.bonds.joints.is_empty() {
        return groups;
    }
    let moves = |&index: &usize| !world.bodies[index].fixed;
    let links = world.bonds.joints.iter().map(|joint| world.bonds.links[joint.link].indices());
    let pairs =
        keys.iter().map(|key| [key.body as usize, key.other.index().unwrap_or(key.body as usize)]);
    let (mut sets, mut held) = (DisjointSets::new(world.len()), Vec::new());
    for pair in links.chain(pairs) {
        if pair.iter().all(moves) {
            sets.join(pair.map(|index| index as u32));
        }
        held.extend(pair.into_iter().filter(moves));
    }
    held.into_iter()
        .for_each(|index| groups.entry(sets.find(index as u32)).or_default().0.push(index));
    keys.into_iter().for_each(|key| groups.entry(sets.find(key.body)).or_default().1.push(key));
    groups
}

fn pose(world: &World, index: usize) -> Posed<'_> {
    Posed { collider: world.collider(index), position: world.position[index] }
}

/// The pairs of parts that may touch, of the solid bodies that take no soft steps.
fn near_pairs(world: &World, soft: &SoftSolver) -> Vec<PairKey> {
    let boundary = Boundary::new(&world.room.stage);
    let margin = Aabb::around(DVec2::ZERO, DVec2::splat(LOADED_GAP * world.room.stage.scale));
    let bodies: Vec<usize> = (0..world.len())
        .filter(|&index| !world.material[index].is_particle && !soft.has(index))
        .collect();
    let bounds =
        |index: usize| world.collider(index).bounds().shifted(world.position[index]) + margin;
    let size = quantile(bodies.len(), 0.5, |each| bounds(bodies[each]).size().max_element());
    let (mut grid, mut keys) = (Grid::default(), Vec::new());
    grid.reset((2.0 * size).max(world.room.stage.scale), bodies.len());
    for index in bodies {
        let (own, is_fixed, mut near) = (pose(world, index), world.bodies[index].fixed, Vec::new());
        if !is_fixed {
            own.for_each_wall(&boundary, margin, |wall, part| {
                keys.push(PairKey {
                    body: index as u32,
                    other: Other::Wall(wall),
                    parts: [part, 0],
                })
            });
        }
        if world.is_solid(index) {
            boundary.for_each_image(bounds(index), grid.extent(), |shift| {
                grid.search(bounds(index).shifted(shift), |other| near.push(other));
            });
            grid.insert(index, bounds(index));
        }
        for other in near {
            let fuses = world.collide(index).max(world.collide(other)).fuses();
            if !(fuses
                || world.bonds.joins([index, other])
                || is_fixed && world.bodies[other].fixed)
            {
                for_each_part([&own, &pose(world, other)], &boundary, margin, |parts| {
                    keys.push(PairKey::of(world, index, Other::Body(other as u32), parts))
                });
            }
        }
    }
    keys.sort_unstable();
    keys.dedup();
    keys
}

impl Island {
    /// Adds the points at which a pair touches.
    fn add_touching(
        &mut self,
        world: &World,
        key: PairKey,
        places: &BTreeMap<usize, usize>,
        contact_cache: &ContactCache,
    ) {
        let mut place = |index: usize| {
            places.get(&index).copied().unwrap_or_else(|| self.place_of_fixed(world, index))
        };
        let members = [place(key.body as usize), key.other.index().map_or(Self::GROUND, place)];
        let tolerance =
            key.bodies().map(|index| world.tolerance(index)).fold(f64::INFINITY, f64::min);
        let manifold = pose(world, key.body as usize).manifold(
            key.other.index().map(|other| pose(world, other)).as_ref(),
            key,
            &Boundary::new(&world.room.stage),
            RelativeMotion { shift: DVec2::ZERO, seam: SEAM * tolerance },
        );
        let forces =
            contact_cache.get(&key).copied().unwrap_or_default().forces_at(manifold.points());
        for (&point, force) in manifold.points().iter().zip(forces) {
            if point.gap <= tolerance * if force.x > 0.0 { LOADED_GAP } else { TOUCHING } {
                self.constraints.push(Constraint {
                    force,
                    ..Constraint::of_contact(world, key, members, point)
                });
            }
        }
    }

    /// Gives the constraints their present forces.
    fn solve_instant(&mut self, world: &World) {
        let usual = self.longest_step(world).min(ISLAND_STEP * world.room.time_scale);
        // A step's last kick leaves speeds that its constraints do not allow, and the next step takes those out.
        let pull = self
            .members
            .iter()
            .map(|member| member.acceleration.truncate().length())
            .fold(0.0, f64::max);
        let negligible = pull * usual / 8.0;
        for constraint in
            self.constraints.iter_mut().filter(|constraint| constraint.is_unilateral())
        {
            let touches = constraint.gap() <= TOUCHING * constraint.tolerance;
            constraint.is_held = constraint.is_loaded()
                || (touches && constraint.speed(0, &self.members).abs() <= negligible);
            constraint.force = if constraint.is_held { constraint.force } else { DVec2::ZERO };
            // With a tolerance this wide, a gap that is left counts as closed.
            constraint.tolerance *= 2.0 * LOADED_GAP / TOUCHING;
        }
        let laws: Vec<Kind> = self.constraints.iter().map(|constraint| constraint.kind).collect();
        for constraint in &mut self.constraints {
            constraint.kind = constraint.bilateral_kind(&self.members, negligible);
        }
        self.solve_impact(0.0);
        self.constraints.iter_mut().zip(laws).for_each(|(constraint, kind)| constraint.kind = kind);
        self.solve_positions(usual / 32.0);
    }

    fn add_reactions(&self, world: &World, reactions: &mut Vec<Reaction>) {
        let mut last_joint = None;
        for constraint in &self.constraints {
            let force = constraint.force;
            let joint = match constraint.source {
                Source::Joint(joint) => joint,
                Source::Pair(key) => {
                    let point = &constraint.point;
                    reactions.extend(Reaction::of_contact(key, point.normal, point.arms(), force));
                    continue;
                }
            };
            // The parts of a joint follow each other, and are summed.
            if last_joint.replace(joint) != Some(joint) {
                let ends = world.bonds.links[world.bonds.joints[joint].link].indices();
                let arms = constraint.geometry.arms(&constraint.point);
                reactions.extend([0, 1].map(|side| Reaction {
                    body: ends[side],
                    other: Some(ends[1 - side]),
                    kind: ForceKind::Bond,
                    force: DVec3::ZERO,
                    arm: arms[side],
                }));
            }
            let first = reactions.len() - 2;
            for row in 0..constraint.row_count() {
                for (reaction, part) in reactions[first..].iter_mut().zip(constraint.jacobian(row))
                {
                    reaction.force += part * force[row];
                }
            }
        }
    }
}

impl Constraint {
    /// The law that keeps the speeds of its rows as they should be, with any impulse. A contact that
    /// slides more slowly than is `negligible` does not slide.
    fn bilateral_kind(&self, members: &[super::Member], negligible: f64) -> Kind {
        match self.kind {
            Kind::Contact { .. }
                if self.friction() > 0.0 && self.speed(1, members).abs() <= negligible =>
            {
                Kind::Hinge
            }
            Kind::Contact { .. } | Kind::Rope | Kind::Limit => Kind::Rod,
            Kind::Motor { speed, strength, .. }
                if self.force.x != 0.0 && self.force.x.abs() < 0.99 * strength =>
            {
                Kind::Motor { speed, acceleration: 0.0, strength: f64::INFINITY }
            }
            kind => kind,
        }
    }
}
