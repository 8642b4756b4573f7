//! Every force on every moving body at the time of a frame.

use flipbook_formats::animation::{Force, ForceKind};
use glam::{DVec2, DVec3};

use crate::dynamics::Reaction;
use crate::forces::{self, LocalForces, local};
use crate::step::Pipeline;
use crate::world::{Boundary, World};

/// Up to this many moving bodies, forces are stored unless the scene says otherwise.
const MOST_BODIES: usize = 200;
/// With up to so many bodies that attract or have a charge, the force of each is listed apart.
const FEW_SOURCES: usize = 8;

/// The forces in order of id. `None` if they are not to be stored.
pub(super) fn of(pipeline: &Pipeline) -> Option<Vec<Force>> {
    let world = &pipeline.world;
    let moving = || (0..world.len()).filter(|&index| !world.cache.is_fixed[index]);
    if !world.room.record_forces.unwrap_or_else(|| moving().nth(MOST_BODIES).is_none()) {
        return None;
    }
    let mut report = Report { world, all: Vec::new(), sums: vec![DVec3::ZERO; world.len()] };
    for index in moving() {
        report.add(
            index,
            ForceKind::Weight,
            None,
            (world.gravity() * world.mass(index)).extend(0.0),
        );
    }
    report.add_pair_forces(pipeline, moving);
    report.add_local_forces(moving());
    report.add_springs();
    let acceleration = |index: usize| match world.bodies[index].fixed {
        true => world.acceleration[index].extend(world.angular_acceleration(index)),
        false => report.sums[index] * world.mobility(index),
    };
    let reactions = pipeline.contacts.reactions(world, acceleration);
    reactions.into_iter().for_each(|reaction| report.push(reaction));
    // The forces themselves would be slow to sort.
    let key = |(place, force): (u32, &Force)| (u64::from(force.id) << 8 | force.kind as u64, place);
    let mut order: Vec<(u64, u32)> = (0..).zip(&report.all).map(key).collect();
    order.sort_unstable();
    Some(order.into_iter().map(|(_, place)| report.all[place as usize]).collect())
}

struct Report<'a> {
    world: &'a World,
    all: Vec<Force>,
    /// For each body, the sum of its forces so far, with that of their torques in z.
    sums: Vec<DVec3>,
}

impl Report<'_> {
    fn push(&mut self, Reaction { body, other, kind, force, arm }: Reaction) {
        let world = self.world;
        if force == DVec3::ZERO || world.bodies[body].fixed {
            return;
        }
        self.sums[body] += force;
        let (id, DVec2 { x, y }) =
            (|index: usize| world.bodies[index].id, world.position[body] + arm);
        let DVec3 { x: fx, y: fy, z: torque } = force.with_z(force.z * world.anticlockwise()) + 0.0;
        self.all.push(Force { id: id(body), kind, other: other.map(id), fx, fy, x, y, torque });
    }

    /// Adds a force at the centre of mass.
    fn add(&mut self, body: usize, kind: ForceKind, other: Option<usize>, force: DVec3) {
        self.push(Reaction { body, other, kind, force, arm: DVec2::ZERO });
    }

    fn add_pair_forces<I: Iterator<Item = usize>>(
        &mut self,
        pipeline: &Pipeline,
        moving: impl Fn() -> I,
    ) {
        let world = self.world;
        let laws = [
            (ForceKind::Attraction, forces::attracts(world)),
            (ForceKind::Electric, forces::charges_act(world)),
        ];
        for (law, (kind, _)) in laws.into_iter().enumerate().filter(|(_, (_, acts))| *acts) {
            let is_source = |&index: &usize| {
                world.cache.is_source[index]
                    && (kind == ForceKind::Attraction || world.properties(index).charge != 0.0)
            };
            let sources: Vec<usize> =
                (0..world.len()).filter(is_source).take(FEW_SOURCES + 1).collect();
            for index in moving() {
                if sources.len() > FEW_SOURCES {
                    self.add(index, kind, None, pipeline.forces.on(world, index)[law].extend(0.0));
                    continue;
                }
                for &source in &sources {
                    let offset = world.position[source] - world.position[index];
                    let force = forces::pair_force(world, [index, source], offset)[law];
                    self.add(index, kind, Some(source), force.extend(0.0));
                }
            }
        }
    }

    fn add_local_forces(&mut self, bodies: impl Iterator<Item = usize>) {
        let (world, state) = (self.world, self.world.state());
        if !local::exist(world) && world.room.drag == 0.0 {
            return;
        }
        let mut local = LocalForces::new(world, world.time, |index| state.of(index));
        for body in bodies {
            // A formula that fails in this state ends the run in the next step.
            let mut forces = local.on(body, state.of(body)).unwrap_or_default();
            forces.resistance.damping += local::uniform_drag(world);
            let velocity = world.velocity[body].extend(world.rotation(body).spin.to_radians());
            let masses = DVec3::splat(world.mass(body)).with_z(world.inertia(body));
            self.add(body, ForceKind::Applied, None, forces.applied);
            self.add(body, ForceKind::Electric, None, forces.electric.extend(0.0));
            self.add(
                body,
                ForceKind::Magnetic,
                None,
                forces.resistance.magnetic(velocity) * masses,
            );
            self.add(body, ForceKind::Drag, None, forces.resistance.drag(velocity) * masses);
            if let Some(buoyancy) = forces.buoyancy {
                let (other, force) = (Some(buoyancy.fluid), buoyancy.force(world));
                self.push(Reaction {
                    body,
                    other,
                    kind: ForceKind::Buoyancy,
                    force,
                    arm: buoyancy.arm,
                });
            }
        }
    }

    fn add_springs(&mut self) {
        let (world, boundary) = (self.world, Boundary::new(&self.world.room.stage));
        for link in &world.bonds.links {
            let (ends, stretch) = (link.indices(), world.bonds.stretch(world, &boundary, link));
            let pull = stretch.offset.normalize_or_zero() * world.bonds.tension(link, &stretch);
            for (side, force) in [pull, -pull].into_iter().enumerate() {
                let (arm, other) = (stretch.arms[side], Some(ends[1 - side]));
                let force = force.extend(arm.perp_dot(force));
                self.push(Reaction { body: ends[side], other, kind: ForceKind::Bond, force, arm });
            }
        }
    }
}
