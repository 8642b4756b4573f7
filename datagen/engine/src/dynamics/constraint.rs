//! Contacts and the parts of joints, each as one or two rows.
//!
//! Most are a [`ContactPoint`]: a rod is two corners that keep their distance, and a hinge two that
//! keep their place. The first row is along the point's normal, the second across it.

use std::collections::BTreeMap;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::Member;
use super::geometry::{Geometry, Move};
use super::system::{Bounds, Row};
use crate::collision::{ContactPoint, PairKey};
use crate::world::{Role, World};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Contact {
        /// The coefficient in force, which is one of the next two.
        friction: f64,
        sliding_friction: f64,
        static_friction: f64,
    },
    /// One row that keeps its gap at 0.
    Rod,
    Rope,
    /// The end of a hinge's turn or of a slider's travel.
    Limit,
    /// Two rows that keep two points in one place.
    Hinge,
    /// The speed of the second body against the first at the start of the step, and the most force or torque.
    Motor {
        speed: f64,
        acceleration: f64,
        strength: f64,
    },
    Dashpot {
        damping: f64,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Source {
    Pair(PairKey),
    /// An index into the world's joints.
    Joint(usize),
}

#[derive(Clone, Copy)]
pub(crate) struct Constraint {
    /// Places among the island's members.
    pub members: [usize; 2],
    pub kind: Kind,
    pub source: Source,
    pub role: Role,
    pub geometry: Geometry,
    pub point: ContactPoint,
    /// The length tolerance of its bodies.
    pub tolerance: f64,
    pub restitution: f64,
    /// The force of each row: its mean in the last step, and during a step its constant value.
    pub force: DVec2,
    /// The impulse of each row, in the last step or impact.
    pub impulse: DVec2,
    /// Whether the step holds it. A contact, a rope or a limit that is not held is watched for an impact.
    pub is_held: bool,
}

/// What a pair at rest hands on from one step to the next.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct CachedContact {
    /// For each of its points, the anchor on the first body and the force.
    points: [Option<(DVec2, DVec2)>; 2],
}

pub(crate) type ContactCache = BTreeMap<PairKey, CachedContact>;

impl CachedContact {
    pub fn add(&mut self, anchor: DVec2, force: DVec2) {
        self.points[usize::from(self.points[0].is_some())] = Some((anchor, force));
    }

    /// The forces at the `anchors` of a new manifold. Each old point goes to the nearest new one.
    pub fn forces(&self, anchors: &[DVec2]) -> [DVec2; 2] {
        let mut forces = [DVec2::ZERO; 2];
        for &(anchor, force) in self.points.iter().flatten() {
            let distance = |point: usize| anchors[point].distance_squared(anchor);
            forces[usize::from(anchors.len() == 2 && distance(1) < distance(0))] += force;
        }
        forces
    }

    /// The cached forces for the points of a manifold.
    pub fn forces_at(&self, points: &[ContactPoint]) -> [DVec2; 2] {
        let mut anchors = [DVec2::ZERO; 2];
        anchors.iter_mut().zip(points).for_each(|(anchor, point)| *anchor = point.anchors[0]);
        self.forces(&anchors[..points.len()])
    }

    /// The force of the points `within` a distance of an anchor.
    pub fn force_near(&self, anchor: DVec2, within: f64) -> DVec2 {
        self.points
            .iter()
            .flatten()
            .filter(|point| point.0.distance(anchor) <= within)
            .map(|point| point.1)
            .sum()
    }
}

impl Constraint {
    /// A point of a pair, with no load yet.
    pub fn of_contact(
        world: &World,
        key: PairKey,
        members: [usize; 2],
        point: ContactPoint,
    ) -> Self {
        let (body, other) = (key.body as usize, key.other.index());
        let friction = world.friction(body, other);
        let static_friction = if world.cache.has_static_friction {
            world.static_friction(body, other)
        } else {
            friction
        };
        Self {
            members,
            kind: Kind::Contact { friction, sliding_friction: friction, static_friction },
            source: Source::Pair(key),
            role: Role::Main,
            geometry: Geometry::Point,
            point,
            tolerance: key
                .bodies()
                .map(|index| world.tolerance(index))
                .fold(f64::INFINITY, f64::min),
            restitution: world.restitution(body, other),
            force: DVec2::ZERO,
            impulse: DVec2::ZERO,
            is_held: false,
        }
    }

    /// Whether it only pushes, or only pulls.
    pub fn is_unilateral(&self) -> bool {
        matches!(self.kind, Kind::Contact { .. } | Kind::Rope | Kind::Limit)
    }

    /// Whether it is a rope or a limit, which may be slack.
    pub fn is_unilateral_joint(&self) -> bool {
        matches!(self.kind, Kind::Rope | Kind::Limit)
    }

    pub fn is_loaded(&self) -> bool {
        self.force.x > 0.0
    }

    pub fn friction(&self) -> f64 {
        if let Kind::Contact { friction, .. } = self.kind { friction } else { 0.0 }
    }

    /// A rope is a contact turned inside out.
    pub fn sign(&self) -> f64 {
        if self.kind == Kind::Rope { -1.0 } else { 1.0 }
    }

    /// How far each row is from its limit, if the constraint were at `point`.
    #[inline]
    pub fn gaps_at(&self, point: &ContactPoint) -> DVec2 {
        match self.kind {
            Kind::Hinge => point.span,
            Kind::Motor { .. } | Kind::Dashpot { .. } => DVec2::ZERO,
            _ => DVec2::X * (self.sign() * point.gap),
        }
    }

    pub fn gap(&self) -> f64 {
        self.gaps_at(&self.point).x
    }

    /// How far it is from any place that it may have.
    pub fn violation(&self) -> f64 {
        if self.is_unilateral() { -self.gap() } else { self.gaps_at(&self.point).length() }
    }

    /// Its point after the members have moved.
    #[inline]
    pub(super) fn moved(&self, moves: &[Move]) -> ContactPoint {
        self.geometry.moved(&self.point, self.members.map(|place| moves[place]))
    }

    #[inline]
    pub(super) fn displace(&mut self, moves: &[Move]) {
        self.geometry.displace(&mut self.point, self.members.map(|place| moves[place]));
    }

    /// The speed of a row for each unit of the two bodies' velocities, and what a unit of its force puts on them.
    #[inline]
    pub fn jacobian(&self, row: usize) -> [DVec3; 2] {
        if row == 0 {
            let [a, b] = self.geometry.gradient(&self.point);
            return if self.kind == Kind::Rope { [-a, -b] } else { [a, b] };
        }
        let (direction, levers) = (self.point.normal.perp(), self.point.sliding_levers());
        [-direction.extend(levers[0]), direction.extend(levers[1])]
    }

    /// The speed of one of its rows.
    #[inline]
    pub fn speed(&self, row: usize, members: &[Member]) -> f64 {
        let jacobian = self.jacobian(row);
        jacobian[0].dot(members[self.members[0]].velocity)
            + jacobian[1].dot(members[self.members[1]].velocity)
    }

    /// See [`Geometry::swing`].
    #[inline]
    pub fn swing(&self, members: &[Member]) -> (f64, f64) {
        let velocities = self.members.map(|place| members[place].velocity.truncate());
        self.geometry.swing(&self.point, velocities)
    }

    /// The work that fixed bodies do through an `impulse` of its rows, if each moves at this `velocity`.
    pub(super) fn driven_work(
        &self,
        impulse: DVec2,
        members: &[Member],
        velocity: impl Fn(&Member) -> DVec3,
    ) -> f64 {
        let of_side = |side: usize| {
            let push = |row: usize| self.jacobian(row)[side] * impulse[row];
            -(0..self.row_count())
                .map(push)
                .sum::<DVec3>()
                .dot(velocity(&members[self.members[side]]))
        };
        (0..2).filter(|&side| members[self.members[side]].is_fixed()).map(of_side).sum()
    }

    /// The speed that a unit of impulse gives its first row.
    pub fn mobility(&self, members: &[Member]) -> f64 {
        self.jacobian(0)
            .iter()
            .zip(self.members)
            .map(|(part, place)| part.dot(part * members[place].mobility))
            .sum()
    }

    pub fn row_count(&self) -> usize {
        1 + usize::from(self.kind == Kind::Hinge || self.friction() > 0.0)
    }

    /// Its rows with no impulse yet, for forces that act during `time`.
    pub(super) fn rows(&self, time: f64) -> impl Iterator<Item = Row> {
        (0..self.row_count()).map(move |row| {
            let (bias, compliance, bounds) = match (self.kind, row) {
                (Kind::Contact { friction, .. }, 1) => (0.0, 0.0, Bounds::Friction(friction)),
                (Kind::Contact { .. } | Kind::Rope | Kind::Limit, _) => (0.0, 0.0, Bounds::PUSHING),
                (Kind::Motor { speed, acceleration, strength }, _) => {
                    let most = if strength.is_finite() { strength * time } else { strength };
                    (-(speed + acceleration * time), 0.0, Bounds::Between(-most, most))
                }
                (Kind::Dashpot { damping }, _) if time > 0.0 => {
                    (0.0, 1.0 / (damping * time), Bounds::NONE)
                }
                (Kind::Dashpot { .. }, _) => (0.0, 0.0, Bounds::Between(0.0, 0.0)),
                (Kind::Rod | Kind::Hinge, _) => (0.0, 0.0, Bounds::NONE),
            };
            Row {
                bodies: self.members,
                jacobian: self.jacobian(row),
                bias,
                compliance,
                bounds,
                impulse: 0.0,
            }
        })
    }
}
