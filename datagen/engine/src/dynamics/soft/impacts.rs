//! The impacts of a soft substep. They are taken one by one, so that none can gain energy.

use flipbook_formats::scene::Collide;
use glam::{DVec2, DVec3};

use super::block::Contact;
use super::contacts::{Address, Stage};
use super::law::Substep;
use super::{DueOutcome, MostRestitution, SoftSolver};
use crate::collision::{ContactPoint, Feature, PairKey};
use crate::dynamics::Constraint;
use crate::math::set_bits;
use crate::tolerances::RAM;
use crate::world::{EventLog, Meeting, World};

/// A bounce, as the event log needs it.
pub(super) struct Bounce {
    pub key: PairKey,
    pub place: DVec2,
    pub impulse: f64,
    pub approach: f64,
    pub is_elastic: bool,
}

/// What the impacts of a substep come to.
#[derive(Default)]
pub(super) struct Impacts {
    pub bounces: Vec<Bounce>,
    pub outcomes: Vec<DueOutcome>,
    /// Those of them in which two bodies become one.
    pub fusions: Vec<(PairKey, Meeting)>,
    /// The energy that they take, but for the heat of those outcomes.
    pub loss: f64,
    /// The work of the motors that they pass through.
    pub work: f64,
    /// The highest speed at which a far heavier body drives into another, in length tolerances.
    pub ramming: f64,
    /// The impacts on jointed bodies, which are yet to be taken. Their `members` are not set.
    pub on_joints: Vec<Constraint>,
}

impl SoftSolver {
    /// Also decides which points are constraints, and sums the half kicks of their loads.
    pub(super) fn solve_impact(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        substep: Substep,
        most_restitution: MostRestitution,
    ) -> Impacts {
        /// An elastic impact that is left waits for the next substep.
        const MOST_ROUNDS: usize = 4;
        let mut impacts = Impacts::default();
        for round in 0..MOST_ROUNDS {
            let found = self.iterate(world, Stage::Classify { is_first: round == 0 }, substep);
            self.resting_blocks = found.resting_blocks;
            for (contact, points) in self.in_order_of_time(world, &found.addresses) {
                self.bounce(world, &contact, points, most_restitution, &mut impacts);
            }
            let mut goes_on = self.solve_joint_impact(world, log, substep, &mut impacts);
            for Bounce { key, place, impulse, approach, is_elastic } in impacts.bounces.drain(..) {
                let (body, other) = (key.body as usize, key.other.index());
                goes_on |= is_elastic;
                if (round == 0 || is_elastic)
                    && other.is_none_or(|other| !world.bonds.joins([body, other]))
                {
                    log.record_bounce(|| world.bounce_event(body, other, place, impulse));
                    self.note_impact(world, log, key, Meeting { place, impulse, speed: approach });
                }
            }
            for (key, meeting) in impacts.fusions.drain(..) {
                self.note_impact(world, log, key, meeting);
            }
            if !goes_on || !impacts.outcomes.is_empty() {
                break;
            }
        }
        impacts
    }

    /// The contacts that hit, each with its points that do. So the outcome does not depend on how they are stored.
    fn in_order_of_time(
        &self,
        world: &World,
        addresses: &[Address],
    ) -> impl Iterator<Item = (Contact, [bool; 2])> + use<> {
        let (mut hits, mut times) = (Vec::new(), Vec::new());
        for &address @ Address { lanes, .. } in addresses {
            for lane in set_bits((lanes[0] | lanes[1]).into()) {
                let (contact, points) =
                    (self.contacts.contact(address, lane), lanes.map(|bits| bits >> lane & 1 == 1));
                let (point, [body, other]) = (usize::from(!points[0]), contact.pairing.bodies());
                let speed = |index: u32, arm: DVec2| {
                    (world.velocity[index as usize] + arm.perp() * self.spins[index as usize])
                        .dot(contact.normal)
                };
                let approach = speed(body, contact.arms[point][0])
                    - if other == body { 0.0 } else { speed(other, contact.arms[point][1]) };
                times.push((
                    (contact.gaps[point] + contact.slack) / approach.max(f64::MIN_POSITIVE),
                    hits.len(),
                ));
                hits.push((contact, points));
            }
        }
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        times.into_iter().map(move |(_, number)| hits[number])
    }

    /// Two `points` that hit together count as one between them, so that a flat impact leaves no spin.
    fn bounce(
        &mut self,
        world: &mut World,
        Contact { pairing, normal, arms, .. }: &Contact,
        points: [bool; 2],
        most_restitution: MostRestitution,
        impacts: &mut Impacts,
    ) {
        let (key, normal, [body, other]) =
            (pairing.key, *normal, pairing.bodies().map(|index| index as usize));
        let arms = match points {
            [true, true] => [arms[0][0].midpoint(arms[1][0]), arms[0][1].midpoint(arms[1][1])],
            [_, is_second] => arms[usize::from(is_second)],
        };
        let mobilities = pairing.mobilities.map(|own| DVec3::new(own.x, own.x, own.y));
        let row = |direction: DVec2| {
            [
                -direction.extend(arms[0].perp_dot(direction)),
                direction.extend(arms[1].perp_dot(direction)),
            ]
        };
        let mobility = |row: [DVec3; 2]| {
            row[0].dot(row[0] * mobilities[0]) + row[1].dot(row[1] * mobilities[1])
        };
        let speed = |row: [DVec3; 2], velocities: &[DVec3; 2]| {
            row[0].dot(velocities[0]) + row[1].dot(velocities[1])
        };
        let mut velocities = [
            self.velocity(world, body),
            if other == body { DVec3::ZERO } else { self.velocity(world, other) },
        ];

        let (mut along, across) = (row(normal), row(normal.perp()));
        // The normal of a disc passes through its centre, and rounding must not give it a spin.
        let is_round = [body, other].map(|index| self.sides[index].turning_radius == 0.0);
        for side in (0..2).filter(|&side| is_round[side]) {
            along[side].z = 0.0;
        }
        let approach = -speed(along, &velocities);
        if approach <= 0.0 && !pairing.fuses {
            return;
        }
        for side in 0..2 {
            if RAM * mobilities[side].x < mobilities[1 - side].x
                && pairing.restitution < 1.0
                && !pairing.fuses
            {
                let own = -along[side].dot(velocities[side]);
                impacts.ramming = impacts.ramming.max(own.min(approach) / pairing.tolerance);
            }
        }
        let is_disc = is_round[0] && arms[0] == DVec2::ZERO;
        let place = world.position[body]
            + if is_disc { normal * self.sides[body].reach.x } else { arms[0] };
        let sides = (body, key.other.index());
        let is_fragile = world.cache.has_outcomes
            && key.bodies().any(|index| world.collide(index) == Collide::Shatter);
        let most = if is_fragile && !pairing.fuses {
            most_restitution(world, sides, approach)
        } else {
            f64::INFINITY
        };
        let restitution = pairing.restitution.min(most);
        let impulse = approach * (1.0 + restitution) / mobility(along);
        if pairing.fuses || most.is_finite() {
            let heat =
                if pairing.fuses { 0.0 } else { impulse * (1.0 - restitution) * approach / 2.0 };
            impacts.loss -= heat;
            impacts.outcomes.push(DueOutcome {
                sides,
                place,
                approach,
                mobility: mobility(along),
                impulse,
                heat,
            });
        }
        // A plastic impact is left to the constraint, which stops it at the very surface.
        let rebounds = restitution > 0.0 || most.is_finite();
        if pairing.fuses {
            let speed = approach.max(0.0);
            return impacts
                .fusions
                .push((key, Meeting { place, impulse: speed / mobility(along), speed }));
        } else if rebounds && [body, other].iter().any(|&index| world.bonds.is_jointed(index)) {
            let anchors = [place - world.position[body], arms[1]];
            let point = ContactPoint {
                normal,
                anchors,
                feature: Feature::Face(0),
                ..ContactPoint::default()
            };
            let contact = Constraint::of_contact(world, key, [0; 2], point);
            return impacts.on_joints.push(Constraint { restitution, is_held: true, ..contact });
        } else if rebounds {
            (0..2).for_each(|side| velocities[side] += along[side] * mobilities[side] * impulse);
            let grip = pairing.friction * impulse;
            let sliding = speed(across, &velocities);
            let rubbing = (-sliding / mobility(across)).clamp(-grip, grip);
            impacts.loss += impulse * (1.0 - restitution) * approach / 2.0
                - rubbing * (sliding + rubbing * mobility(across) / 2.0);
            for (side, index) in [(1, other), (0, body)] {
                self.set_velocity(
                    world,
                    index,
                    velocities[side] + across[side] * mobilities[side] * rubbing,
                );
            }
        }
        impacts.bounces.push(Bounce {
            key,
            place,
            impulse,
            approach,
            is_elastic: pairing.restitution == 1.0,
        });
    }
}
