//! Rapier's copy of the world. The world stays the truth: what differs is written before each step.

use std::collections::BTreeMap;

use flipbook_formats::Walls;
use flipbook_formats::animation::Shape;
use glam::DVec2;
use rapier2d_f64::prelude::*;
use serde::{Deserialize, Serialize};

use super::hooks::{Hooks, WALL};
use super::shapes::{self, vector};
use crate::bonds::Ties;
use crate::geometry::{Arena, heading, quantile};
use crate::world::World;

/// Rapier sees a contact across so many grains, and keeps it in sight for 1.5 times as many more.
pub(super) const SIGHT: f64 = 0.2;

/// What its 1 stands for, so that its tolerances suit any scene. Powers of two lose no bit.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Units {
    pub length: f64,
    pub time: f64,
    pub mass: f64,
}

impl Units {
    pub fn speed(&self) -> f64 {
        self.length / self.time
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mirror {
    pub physics: PhysicsWorld,
    pub units: Units,
    /// By the id of their bond.
    pub joints: BTreeMap<u32, ImpulseJointHandle>,
    #[serde(skip)]
    pub backup: Ties,
    /// One for each body but particles, by its index.
    pub twins: Vec<Option<Twin>>,
    walls: Option<RigidBodyHandle>,
    /// That of the world when the twins were made.
    #[serde(skip)]
    edition: u64,
    /// The last substep, to which the stored impulses belong.
    pub h: f64,
    /// Whether the last step was left out for being too brief, and whether it was taken.
    pub was_brief: bool,
    pub has_stepped: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Twin {
    pub id: u32,
    pub handle: RigidBodyHandle,
    pub build: Build,
    /// What Rapier's rotation stands for.
    pub angle: f64,
    /// Whether it has changed its motion in the last step.
    pub is_held: bool,
}

/// What a twin is made anew for, if it changes.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    shape: Shape,
    pub mass: f64,
    is_solid: bool,
    /// The place and angle of a fixed body, and whether the room wraps around it.
    pub fixed: Option<(DVec2, f64, bool)>,
}

const SOLID: Group = Group::GROUP_1;
const PASSING: Group = Group::GROUP_2;

impl Mirror {
    pub fn new(world: &World) -> Self {
        let bodies: Vec<usize> =
            (0..world.len()).filter(|&index| !world.matter[index].is_particle).collect();
        let power = |value: f64| f64::from_bits(value.to_bits() & f64::INFINITY.to_bits());
        let usual = |share: f64, value: &dyn Fn(usize) -> f64| {
            quantile(bodies.len(), share, |each| value(bodies[each]))
        };
        let grain = usual(0.1, &|index| world.grain(index));
        let units = Units {
            length: power(grain),
            time: power(world.room.time_scale),
            mass: power(usual(0.5, &|index| world.mass(index))),
        };
        let integration_parameters = IntegrationParameters {
            length_unit: grain / units.length,
            normalized_allowed_linear_error: 0.01,
            normalized_prediction_distance: SIGHT,
            normalized_contact_recycle_distance: 1.5 * SIGHT,
            normalized_max_corrective_velocity: 60.0,
            normalized_max_linear_velocity: f64::MAX,
            max_ccd_substeps: 0,
            warmstart_joints: true,
            ..IntegrationParameters::default()
        };
        Self {
            physics: PhysicsWorld { integration_parameters, ..PhysicsWorld::default() },
            units,
            joints: BTreeMap::new(),
            backup: Ties::default(),
            twins: Vec::new(),
            walls: None,
            edition: 0,
            h: 0.0,
            was_brief: false,
            has_stepped: false,
        }
    }

    pub fn grain(&self) -> f64 {
        self.physics.integration_parameters.length_unit * self.units.length
    }

    fn twin(&self, index: usize) -> Option<&Twin> {
        self.twins.get(index)?.as_ref()
    }

    pub fn handle(&self, index: usize) -> Option<RigidBodyHandle> {
        self.twin(index).map(|twin| twin.handle)
    }

    pub fn is_held(&self, index: usize) -> bool {
        self.twin(index).is_some_and(|twin| twin.is_held)
    }

    /// Whether a contact has pushed a moving body in the last step.
    pub fn is_touched(&self, index: usize) -> bool {
        let Some(twin) = self.twin(index).filter(|twin| twin.is_held) else { return false };
        let collider = self.physics.bodies[twin.handle].colliders()[0];
        self.physics
            .narrow_phase
            .contact_pairs_with(collider)
            .any(|pair| pair.total_impulse_magnitude() > 0.0)
    }

    /// In grains.
    pub fn deepest_overlap(&self) -> f64 {
        let of_pair = |pair: &ContactPair| {
            let [one, other] = [pair.collider1, pair.collider2]
                .map(|handle| self.physics.colliders[handle].position());
            let of_manifold = |manifold: &ContactManifold| {
                let one = manifold.subshape_pos1().map_or(*one, |part| one * part);
                let other = manifold.subshape_pos2().map_or(*other, |part| other * part);
                let loaded = manifold.points.iter().filter(|point| point.data.impulse > 0.0);
                loaded
                    .map(|point| {
                        (one * point.local_p1 - other * point.local_p2).dot(manifold.data.normal)
                    })
                    .fold(0.0, f64::max)
            };
            pair.manifolds().iter().map(of_manifold).fold(0.0, f64::max)
        };
        // Those of a body that has just gone are still listed.
        let is_present = |pair: &&ContactPair| {
            [pair.collider1, pair.collider2]
                .iter()
                .all(|&handle| self.physics.colliders.contains(handle))
        };
        let pairs = self.physics.contact_pairs().filter(|_| self.has_stepped).filter(is_present);
        pairs.map(of_pair).fold(0.0, f64::max) / self.physics.integration_parameters.length_unit
    }

    /// The most substeps of length `h` that its next step may have. Within one it follows the points
    /// of contact as if they were painted on, so nothing that rolls may turn far.
    pub fn stride(&self, world: &World, h: f64) -> u32 {
        const MOST_DEGREES: f64 = 6.0;
        let held = (0..world.len()).filter(|&index| self.is_held(index));
        let spin = held.map(|index| world.turns[index].spin.abs()).fold(0.0, f64::max);
        if self.is_used_to(h) {
            ((MOST_DEGREES / (spin * h)) as u32).clamp(1, super::STRIDE)
        } else {
            1
        }
    }

    pub fn is_used_to(&self, h: f64) -> bool {
        self.h == 0.0 || (h / self.h - 1.0).abs() < 1e-3
    }

    /// Gives every body its twin, and the room its walls.
    pub fn reflect(&mut self, world: &World) {
        if std::mem::replace(&mut self.edition, world.edition) == world.edition {
            return;
        }
        let arena = Arena::new(&world.room.stage);
        // With this solver the bodies stay in order of id.
        let mut old = std::mem::take(&mut self.twins).into_iter().flatten().peekable();
        for (index, body) in world.bodies.iter().enumerate() {
            let fixed = body
                .fixed
                .then(|| (world.position[index], world.turns[index].angle, arena.wraps()));
            let build = Build {
                shape: body.shape,
                mass: world.mass(index),
                is_solid: world.is_solid(index),
                fixed,
            };
            while let Some(twin) =
                old.next_if(|twin| twin.id < body.id || (twin.id == body.id && twin.build != build))
            {
                self.physics.remove_body(twin.handle);
            }
            let kept = old.next_if(|twin| twin.id == body.id);
            let twin = (!world.matter[index].is_particle)
                .then(|| kept.unwrap_or_else(|| self.make(world, index, build)));
            self.twins.push(twin);
        }
        old.for_each(|twin| _ = self.physics.remove_body(twin.handle));

        if arena.walls != Walls::Bounce {
            self.walls.take().into_iter().for_each(|walls| _ = self.physics.remove_body(walls));
        } else if self.walls.is_none() {
            let walls = *self.walls.insert(self.physics.insert_body(RigidBodyBuilder::fixed()));
            for (pose, shape) in shapes::of_walls(&arena, self.units.length) {
                self.physics.insert_collider(
                    collider(shape, WALL)
                        .collision_groups(InteractionGroups::all().with_memberships(Group::GROUP_3))
                        .position(pose),
                    Some(walls),
                );
            }
        }
        Hooks(world, self.units.length).arm(&mut self.physics.colliders);
    }

    fn make(&mut self, world: &World, index: usize, build: Build) -> Twin {
        let (Units { length, mass, .. }, id, angle) =
            (self.units, world.bodies[index].id, world.turns[index].angle);
        let inertia = world.inertia(index) / (mass * length * length);
        let body = if build.fixed.is_some() {
            RigidBodyBuilder::fixed()
        } else {
            RigidBodyBuilder::dynamic()
        };
        let body = body.pose(self.pose(world, index)).can_sleep(false).allow_fast_rotation(true);
        let handle = self.physics.insert_body(body.additional_mass_properties(
            MassProperties::new(Vector::ZERO, build.mass / mass, inertia),
        ));

        let groups = match build.is_solid {
            true => InteractionGroups::all().with_memberships(SOLID).with_filter(!PASSING),
            false => {
                InteractionGroups::all().with_memberships(PASSING).with_filter(!(SOLID | PASSING))
            }
        };
        let (shape, arena) =
            (shapes::of_body(world.upright(index), length), Arena::new(&world.room.stage));
        let mut add = |shift: DVec2| {
            let collider = collider(shape.clone(), id).collision_groups(groups);
            self.physics.insert_collider(
                collider.translation(vector(heading(-angle).rotate(shift) / length)),
                Some(handle),
            );
        };
        if build.fixed.is_some() && arena.wraps() {
            let bounds = world.figure(index).bounds().shifted(world.position[index]);
            arena.for_each_image(bounds, arena.bounds.grown(arena.bounds.size() / 4.0), &mut add);
        } else {
            add(DVec2::ZERO);
        }
        Twin { id, handle, build, angle, is_held: false }
    }

    pub fn pose(&self, world: &World, index: usize) -> Pose {
        let DVec2 { x: cos, y: sin } = heading(world.turns[index].angle);
        Pose::from_parts(
            vector(world.position[index] / self.units.length),
            Rotation::from_cos_sin_unchecked(cos, sin),
        )
    }
}

/// Impacts are not left to Rapier, so it needs no restitution.
fn collider(shape: SharedShape, id: u32) -> ColliderBuilder {
    ColliderBuilder::new(shape)
        .density(0.0)
        .friction_combine_rule(CoefficientCombineRule::Min)
        .user_data(id.into())
}
