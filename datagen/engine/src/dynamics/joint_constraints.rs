//! The constraints that each kind of joint comes to.
//!
//! | Joint | Main | Others |
//! |---|---|---|
//! | rod, rope, dashpot | two corners at a distance | |
//! | strand of a rope | its length over the pulleys | |
//! | hinge | two corners in one place | a motor and limits on the angle |
//! | weld | the same | a lock on the angle |
//! | slider | a corner on a line | that lock, and a motor and limits along the line |

use flipbook_formats::animation::BondKind;
use glam::DVec2;

use super::geometry::{Geometry, Strand};
use super::{Constraint, Kind, Member, Source};
use crate::collision::{ContactPoint, Feature};
use crate::math::heading;
use crate::world::bonds::is_pinned;
use crate::world::{Boundary, Joint, Link, Role, World};

/// A joint with its two bodies where they are.
struct Posed<'a> {
    world: &'a World,
    joint: &'a Joint,
    link: &'a Link,
    positions: [DVec2; 2],
    /// In degrees.
    angles: [f64; 2],
    /// Where it is attached, from the centre of each body.
    anchors: [DVec2; 2],
    /// From the first anchor to the second.
    span: DVec2,
}

impl Constraint {
    /// Adds the constraints of a joint, whose ends are these members. An end that stands still is the
    /// ground, and is at its own place.
    pub fn add_joint(
        constraints: &mut Vec<Self>,
        world: &World,
        joint: usize,
        places: [usize; 2],
        members: &[Member],
    ) {
        let posed = Posed::new(world, joint, places, members);
        let [a, b] = posed.link.indices();
        let (tolerance, restitution) =
            (world.tolerance(a).min(world.tolerance(b)), world.restitution(a, Some(b)));
        posed.for_each_part(|role, kind, (geometry, point)| {
            constraints.push(Self {
                members: places,
                kind,
                source: Source::Joint(joint),
                role,
                geometry,
                point,
                tolerance,
                restitution,
                force: posed.joint.forces[role as usize],
                impulse: DVec2::ZERO,
                is_held: !matches!(kind, Kind::Rope | Kind::Limit),
            });
        });
    }

    /// Measures a joint's constraint anew, at the places of the members.
    pub(super) fn measure_joint(&mut self, world: &World, members: &[Member]) {
        if let Source::Joint(joint) = self.source {
            Posed::new(world, joint, self.members, members).for_each_part(|role, _, measured| {
                if role == self.role {
                    (self.geometry, self.point) = measured;
                }
            });
        }
    }
}

impl<'a> Posed<'a> {
    #[inline]
    fn new(world: &'a World, joint: usize, places: [usize; 2], members: &[Member]) -> Self {
        let (bonds, joint) = (&world.bonds, &world.bonds.joints[joint]);
        let link = &bonds.links[joint.link];
        let poses = [0, 1].map(|side| match (places[side], link.indices()[side]) {
            (0, index) => (world.position[index], world.rotation(index).angle),
            (place, _) => (members[place].position, members[place].angle),
        });
        let pins = match link.kind {
            kind if is_pinned(kind) => joint.pins,
            _ if link.is_strand => bonds.strand_pins(joint),
            _ => bonds.attachments_of(link),
        };
        let anchors = [0, 1].map(|side| match pins[side] {
            DVec2::ZERO => DVec2::ZERO,
            pin => heading(poses[side].1).rotate(pin),
        });
        let (positions, angles) = (poses.map(|pose| pose.0), poses.map(|pose| pose.1));
        let span = Boundary::new(&world.room.stage)
            .nearest(positions[1] - positions[0] + (anchors[1] - anchors[0]));
        Self { world, joint, link, positions, angles, anchors, span }
    }

    #[inline]
    fn for_each_part(&self, mut visit: impl FnMut(Role, Kind, (Geometry, ContactPoint))) {
        let Self { joint, link, .. } = *self;
        let is_slider = link.kind == BondKind::Slider;
        let axis = if is_slider { heading(self.angles[0]).rotate(joint.axis) } else { DVec2::ZERO };
        let (kind, measured) = match link.kind {
            BondKind::Hinge | BondKind::Weld => (Kind::Hinge, (Geometry::Point, self.pin())),
            BondKind::Slider => (Kind::Rod, self.along(axis.perp(), 0.0)),
            _ if link.is_strand => (Kind::Rope, self.strand()),
            _ if joint.damping > 0.0 => (Kind::Dashpot { damping: joint.damping }, self.distance()),
            BondKind::Rope => (Kind::Rope, self.distance()),
            _ => (Kind::Rod, self.distance()),
        };
        visit(Role::Main, kind, measured);
        if matches!(link.kind, BondKind::Weld | BondKind::Slider) {
            visit(Role::Lock, Kind::Rod, self.turn(self.lever(), 0.0));
        }
        if let Some(motor) = joint.motor {
            let kind = Kind::Motor {
                speed: motor.speed_at(self.world.time),
                acceleration: motor.acceleration,
                strength: motor.strength,
            };
            let turning = (Geometry::Angle { lever: 1.0 }, measured.1);
            visit(Role::Motor, kind, if is_slider { self.along(axis, 0.0) } else { turning });
        }
        let Some([least, most]) = joint.limits else { return };
        for (role, limit, sign) in [(Role::LowerLimit, least, 1.0), (Role::UpperLimit, most, -1.0)]
        {
            if limit.is_finite() && is_slider {
                visit(role, Kind::Limit, self.along(axis * sign, limit * sign));
            } else if limit.is_finite() {
                visit(role, Kind::Limit, self.turn(self.lever() * sign, limit));
            }
        }
    }

    fn distance(&self) -> (Geometry, ContactPoint) {
        (
            Geometry::Point,
            ContactPoint::of_corners(self.anchors, self.span, [0.0, self.link.length]),
        )
    }

    fn pin(&self) -> ContactPoint {
        let point = ContactPoint::of_corners(self.anchors, self.span, [0.0; 2]);
        ContactPoint { gap: self.span.x, normal: DVec2::X, feature: Feature::Pin, ..point }
    }

    /// The second anchor over a line of the first body, which lies so far along its `normal` from the first anchor.
    fn along(&self, normal: DVec2, level: f64) -> (Geometry, ContactPoint) {
        let gap = self.span.dot(normal) - level;
        let point = ContactPoint {
            gap,
            normal,
            anchors: [self.anchors[0] + self.span - normal * gap, self.anchors[1]],
            span: normal * gap,
            feature: Feature::Face(0),
            ..self.pin()
        };
        (Geometry::Point, point)
    }

    /// How far the second body has turned beyond so many degrees from where it was made.
    fn turn(&self, lever: f64, degrees: f64) -> (Geometry, ContactPoint) {
        let turn = self.angles[1] - self.angles[0] - self.joint.angle - degrees;
        let (gap, normal) = (lever * turn.to_radians(), DVec2::ZERO);
        (Geometry::Angle { lever }, ContactPoint { gap, normal, span: normal, ..self.pin() })
    }

    /// About the farthest from the joint that a turn moves a point of either body.
    fn lever(&self) -> f64 {
        let reach = |(index, pin): (usize, DVec2)| match self.world.bodies[index].fixed {
            true => 0.0,
            false => pin.length() + self.world.upright(index).mean_radius(),
        };
        self.link.indices().into_iter().zip(self.joint.pins).map(reach).fold(0.0, f64::max)
    }

    fn strand(&self) -> (Geometry, ContactPoint) {
        let (route, pieces) = (&self.world.bonds.routes[&self.link.id], self.joint.pieces);
        let ends = [0, 1].map(|side| self.positions[side] + self.anchors[side]);
        let mut tangents = route.tangents(pieces, ends).map(|(_, tangent)| tangent);
        let first = tangents.next().expect("a strand has a piece");
        let point = ContactPoint {
            gap: route.length(pieces, ends, self.angles) - self.link.length,
            normal: first.direction(),
            ..ContactPoint::of_corners(self.anchors, first.span, [0.0; 2])
        };
        let strand = Strand { radii: route.end_radii(pieces), first, last: tangents.last() };
        (Geometry::Strand(strand), point)
    }
}
