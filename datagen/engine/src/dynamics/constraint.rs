//! Contacts, rods, ropes, hinges, motors and dashpots, each as one or two rows.
//!
//! All but the motor are a [`ContactPoint`]: a rod is two corners that keep their distance, and a
//! hinge two that keep their place. The first row is along the point's normal, the second across it.

use std::collections::BTreeMap;

use flipbook_formats::animation::BondKind;
use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::Member;
use super::system::{Bounds, Row};
use crate::collision::{ContactPoint, Feature, PairKey};
use crate::math::heading;
use crate::world::{Boundary, World};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Contact {
        friction: f64,
    },
    Rod,
    Rope,
    Hinge,
    /// The spin of the second body against the first in radians, and the most torque.
    Motor {
        spin: f64,
        torque: f64,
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
    pub point: ContactPoint,
    /// The length tolerance of its bodies.
    pub tolerance: f64,
    pub restitution: f64,
    /// The force of each row: its mean in the last step, and during a step its constant value.
    pub force: DVec2,
    /// The impulse of each row, in the last step or impact.
    pub impulse: DVec2,
    /// Whether the step holds it. A contact or a rope that is not held is watched for an impact.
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
    /// The constraints of a joint, whose ends are these members. A fixed end is the ground, and is
    /// at its own place.
    pub fn of_joint(
        world: &World,
        joint: usize,
        places: [usize; 2],
        members: &[Member],
    ) -> impl Iterator<Item = Self> + use<> {
        let (own, link) =
            (&world.bonds.joints[joint], &world.bonds.links[world.bonds.joints[joint].link]);
        let [a, b] = link.indices();
        let pose = |side: usize, index: usize| match places[side] {
            0 => (world.position[index], world.rotation(index).angle),
            place => (members[place].position, members[place].angle),
        };
        let (poses, boundary) = ([pose(0, a), pose(1, b)], Boundary::new(&world.room.stage));
        let anchors = match link.kind {
            BondKind::Hinge => [0, 1].map(|side| heading(poses[side].1).rotate(own.pins[side])),
            _ => [DVec2::ZERO; 2],
        };
        let span = boundary.nearest(poses[1].0 - poses[0].0 + (anchors[1] - anchors[0]));
        let point = ContactPoint::of_corners(anchors, span, [0.0, link.length]);
        let (kind, point) = match link.kind {
            BondKind::Hinge => (
                Kind::Hinge,
                ContactPoint { gap: span.x, normal: DVec2::X, feature: Feature::Pin, ..point },
            ),
            _ if own.damping > 0.0 => (Kind::Dashpot { damping: own.damping }, point),
            BondKind::Rope => (Kind::Rope, point),
            _ => (Kind::Rod, point),
        };
        let main = Self {
            members: places,
            kind,
            source: Source::Joint(joint),
            point,
            tolerance: world.tolerance(a).min(world.tolerance(b)),
            restitution: world.restitution(a, Some(b)),
            force: own.force.truncate(),
            impulse: DVec2::ZERO,
            is_held: kind != Kind::Rope,
        };
        let motor = own.motor.map(|[spin, torque]| Self {
            kind: Kind::Motor { spin: spin.to_radians(), torque },
            force: DVec2::X * own.force.z,
            ..main
        });
        std::iter::once(main).chain(motor)
    }

    /// A point of a pair, with no load yet.
    pub fn of_contact(
        world: &World,
        key: PairKey,
        members: [usize; 2],
        point: ContactPoint,
    ) -> Self {
        let (body, other) = (key.body as usize, key.other.index());
        Self {
            members,
            kind: Kind::Contact { friction: world.friction(body, other) },
            source: Source::Pair(key),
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
        matches!(self.kind, Kind::Contact { .. } | Kind::Rope)
    }

    pub fn is_loaded(&self) -> bool {
        self.force.x > 0.0
    }

    pub fn friction(&self) -> f64 {
        if let Kind::Contact { friction } = self.kind { friction } else { 0.0 }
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

    #[inline]
    pub(super) fn jacobian(&self, point: &ContactPoint, row: usize) -> [DVec3; 2] {
        let (direction, levers) = match (self.kind, row) {
            (Kind::Motor { .. }, _) => (DVec2::ZERO, [1.0; 2]),
            (_, 0) => (point.normal * self.sign(), point.levers()),
            _ => (point.normal.perp(), point.sliding_levers()),
        };
        [-direction.extend(levers[0]), direction.extend(levers[1])]
    }

    /// The speed of one of its rows.
    #[inline]
    pub fn speed(&self, row: usize, members: &[Member]) -> f64 {
        let jacobian = self.jacobian(&self.point, row);
        jacobian[0].dot(members[self.members[0]].velocity)
            + jacobian[1].dot(members[self.members[1]].velocity)
    }

    /// The speed that a unit of impulse gives its first row.
    pub fn mobility(&self, members: &[Member]) -> f64 {
        self.jacobian(&self.point, 0)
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
                (Kind::Contact { friction }, 1) => (0.0, 0.0, Bounds::Friction(friction)),
                (Kind::Contact { .. } | Kind::Rope, _) => (0.0, 0.0, Bounds::PUSHING),
                (Kind::Motor { spin, torque }, _) if torque.is_finite() => {
                    (-spin, 0.0, Bounds::Between(-torque * time, torque * time))
                }
                (Kind::Motor { spin, .. }, _) => (-spin, 0.0, Bounds::NONE),
                (Kind::Dashpot { damping }, _) if time > 0.0 => {
                    (0.0, 1.0 / (damping * time), Bounds::NONE)
                }
                (Kind::Dashpot { .. }, _) => (0.0, 0.0, Bounds::Between(0.0, 0.0)),
                (Kind::Rod | Kind::Hinge, _) => (0.0, 0.0, Bounds::NONE),
            };
            Row {
                bodies: self.members,
                jacobian: self.jacobian(&self.point, row),
                bias,
                compliance,
                bounds,
                impulse: 0.0,
            }
        })
    }
}
