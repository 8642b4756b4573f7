//! The impacts of an island at one instant. Each may start others, until no point is closing.

use flipbook_formats::animation::Event;
use flipbook_formats::scene::Collide;
use glam::{DVec2, DVec3};

use super::EventStep;
use super::islands::Slot;
use crate::collision::PairKey;
use crate::dynamics::{Constraint, Island, Member, PointImpact, Source, sides};
use crate::outcomes::Shattering;
use crate::tolerances::{COLLAPSE, ISLAND_IMPACTS, JAM, TOUCHING};
use crate::world::{BodyState, LegKind, Meeting, Warning};

/// A pair whose impact is reported.
struct Hit {
    key: PairKey,
    approach: f64,
    /// The inverse of the reduced mass at its point.
    mobility: f64,
}

impl EventStep<'_> {
    /// Takes all impacts, and decides which constraints the next step holds. It ends early with the bodies
    /// that are to shatter.
    pub(super) fn solve_impact(
        &mut self,
        slot: &mut Slot,
        trigger: Option<PairKey>,
    ) -> Vec<(Shattering, Event)> {
        let island = &mut slot.island;
        let is_continued = self.now > 0.0 || !self.is_disturbed;
        if self.takes_new_welds(island) {
            hold_loaded(island);
            let [heat, work] = island.solve_impact_until_whole(self.world, self.log, 0.0);
            self.log.ledger.add_heat(heat);
            self.log.ledger.work += work;
        } else if self.now == 0.0 && is_continued && trigger.is_none() {
            // The kick that ends a step knows nothing of constraints.
            hold_loaded(island);
            let [_, work] = island.solve_impact(0.0);
            self.log.ledger.work += if island.is_driven() { work } else { 0.0 };
        }
        let restitutions: Vec<(Source, f64)> = island
            .constraints
            .iter()
            .map(|constraint| (constraint.source, constraint.restitution))
            .collect();
        // Where an impact stops the bodies, what is left of their speeds is the rounding of these.
        let speed = |member: &Member| member.velocity.truncate().abs().element_sum();
        let first_speed = island.members.iter().map(speed).fold(0.0, f64::max);
        let mut round = 0;
        loop {
            let mut own = restitutions.iter();
            for constraint in &mut island.constraints {
                constraint.restitution =
                    own.find(|(source, _)| *source == constraint.source).map_or(0.0, |own| own.1);
            }
            let Some((restitution, hits)) =
                self.select(island, round, first_speed, is_continued && round == 0)
            else {
                break;
            };
            slot.has_impact |= !hits.is_empty();
            let Some([mut heat, work]) =
                island.solve_impact_or_break(self.world, self.log, restitution)
            else {
                continue;
            };
            round += 1;
            let shatterings = self.report(island, &hits, &mut heat);
            self.log.ledger.add_heat(heat);
            self.log.ledger.work += work;
            if !shatterings.is_empty() || island.has_failed || !self.has_few_impacts(island) {
                return shatterings;
            }
        }
        for number in 0..island.constraints.len() {
            let constraint = &island.constraints[number];
            if constraint.is_unilateral() {
                let meeting = self.meeting(island, constraint, first_speed);
                let is_lossy = constraint.restitution < 1.0 || constraint.friction() > 0.0;
                let stays = -meeting.approach <= meeting.resting_speed()
                    || (is_lossy && meeting.is_hop())
                    || (constraint.is_loaded() && round == 0 && is_continued);
                let constraint = &mut island.constraints[number];
                constraint.is_held = stays && touches(constraint);
                constraint.force = if constraint.is_held { constraint.force } else { DVec2::ZERO };
            } else {
                island.constraints[number].is_held = true;
            }
        }
        Vec::new()
    }

    /// Whether any of its bodies have just stuck to each other. Their welds then count as known.
    fn takes_new_welds(&mut self, island: &Island) -> bool {
        let mut has_new = false;
        for constraint in &island.constraints {
            if let Source::Joint(joint) = constraint.source {
                has_new |=
                    !std::mem::replace(&mut self.world.bonds.joints[joint].has_first_force, true);
            }
        }
        has_new
    }

    /// Whether no member has had too many inelastic impacts. Each has the island solved anew, which takes the longer the
    /// more constraints the member couples.
    pub(super) fn has_few_impacts(&self, island: &Island) -> bool {
        /// The constraints of a usual member.
        const USUAL: u32 = 6;
        island.members.iter().enumerate().filter(|(_, member)| !member.is_fixed()).all(
            |(place, member)| {
                let losses = self.movers[member.index].losses;
                let own = || {
                    island
                        .constraints
                        .iter()
                        .filter(|constraint| constraint.members.contains(&place))
                        .count() as u32
                };
                losses <= COLLAPSE || losses * own().max(USUAL) <= USUAL * ISLAND_IMPACTS
            },
        )
    }

    /// How the two bodies of a constraint close. `first_speed` is that of the fastest member before the impacts.
    fn meeting(&self, island: &Island, constraint: &Constraint, first_speed: f64) -> PointImpact {
        /// The share of its acceleration that counts as pressing a body, whichever way it points.
        const ANY_WAY: f64 = 1e-6;
        let ([a, b], point) =
            (constraint.members.map(|place| &island.members[place]), &constraint.point);
        let actual = |place: usize| {
            if place == Island::GROUND {
                return DVec3::ZERO;
            }
            let mover = &self.movers[island.members[place].index];
            mover.path.acceleration.extend(mover.angular_acceleration.to_radians())
        };
        let closing = |[own, other]: [DVec3; 2]| match constraint.source {
            Source::Pair(_) => -(other - own).truncate().dot(point.normal),
            Source::Joint(_) => {
                -constraint.jacobian(0)[0].dot(own) - constraint.jacobian(0)[1].dot(other)
            }
        };
        let (curvature, sliding) = constraint.swing(&island.members);
        let pressing = closing([a.acceleration, b.acceleration])
            .max(closing(constraint.members.map(actual)))
            - constraint.sign() * curvature * sliding * sliding;
        let least =
            ANY_WAY * (a.acceleration.abs() + b.acceleration.abs()).truncate().element_sum();
        let speeds = [a, b]
            .iter()
            .zip(point.arms())
            .map(|(member, arm)| {
                member.velocity.abs().dot(DVec2::ONE.extend(arm.abs().element_sum()))
            })
            .sum::<f64>();
        // A solution of many rows has more rounding than one exchange.
        PointImpact {
            approach: -constraint.speed(0, &island.members),
            pressing: pressing.max(least),
            speeds: 1e3 * speeds.max(first_speed),
            tolerance: constraint.tolerance,
        }
    }

    /// Holds the constraints that take part in the next impact, and gives its restitution and its pairs.
    /// `None` if there is none. While `loads_hold`, a point that bears one cannot be closing.
    fn select(
        &mut self,
        island: &mut Island,
        round: u32,
        first_speed: f64,
        loads_hold: bool,
    ) -> Option<(f64, Vec<Hit>)> {
        let (mut most, mut hits, time_scale) =
            (None::<f64>, Vec::<Hit>::new(), self.world.room.time_scale);
        let mut has_jam = false;
        for number in 0..island.constraints.len() {
            let constraint = island.constraints[number];
            let meeting = self.meeting(island, &constraint, first_speed);
            let (mut restitution, mut is_held) = (constraint.restitution, true);
            if !constraint.is_unilateral() {
                island.constraints[number].is_held = true;
                continue;
            } else if touches(&constraint)
                && meeting.approach > meeting.resting_speed()
                && !(loads_hold && constraint.is_loaded())
            {
                let bodies = constraint
                    .members
                    .into_iter()
                    .filter(|&place| !island.members[place].is_fixed())
                    .map(|place| island.members[place].index);
                let losses =
                    bodies.clone().map(|index| self.movers[index].losses).max().unwrap_or(0);
                let is_lossy = restitution < 1.0 || constraint.friction() > 0.0;
                bodies.for_each(|index| self.movers[index].losses += u32::from(is_lossy));
                restitution = if is_lossy && meeting.is_plastic(losses, time_scale) {
                    0.0
                } else {
                    restitution
                };
                let mut is_wedged = false;
                match constraint.source {
                    Source::Pair(key) => {
                        if let Some(pair) = self.fragile_pair(key) {
                            restitution = restitution.min(Shattering::most_restitution(
                                self.world,
                                pair,
                                meeting.approach,
                            ));
                        }
                        has_jam |= self.is_jammed(key, |_| round > 0);
                        is_wedged |= key.bodies().any(|index| self.world.bonds.is_jointed(index));
                        if !(is_lossy && meeting.is_plastic(losses, time_scale))
                            && hits.last().is_none_or(|hit| hit.key != key)
                        {
                            hits.push(Hit {
                                key,
                                approach: meeting.approach,
                                mobility: constraint.mobility(&island.members),
                            });
                        }
                    }
                    Source::Joint(_) => is_wedged = true,
                }
                // A joint that keeps driving a body into the same impact.
                if is_wedged && round > JAM[0] {
                    self.log.raise(Warning::Jammed, self.world.time);
                    has_jam = true;
                }
                most = Some(most.unwrap_or(0.0).max(restitution));
            } else {
                // A point at rest takes part. One that is parting is hit later, if at all.
                let is_at_rest = meeting.approach >= -meeting.resting_speed()
                    || (loads_hold && constraint.is_loaded());
                is_held = touches(&constraint)
                    && ((constraint.is_loaded() && is_at_rest) || restitution == 0.0);
            }
            (island.constraints[number].restitution, island.constraints[number].is_held) =
                (restitution, is_held);
        }
        if has_jam {
            self.make_impact_plastic(island);
            return Some((0.0, hits));
        }
        most.map(|restitution| (restitution, hits))
    }

    /// Makes the next impact plastic at every point that touches, as one point at a time would pass it back
    /// and forth without end. It counts among the members' inelastic impacts, whose number is bounded.
    fn make_impact_plastic(&mut self, island: &mut Island) {
        for constraint in island.constraints.iter_mut().filter(|own| own.is_unilateral()) {
            (constraint.restitution, constraint.is_held) = (0.0, touches(constraint));
        }
        island.bodies().for_each(|member| self.movers[member.index].losses += 1);
    }

    /// The two sides of an impact, if one of them may shatter.
    #[inline]
    pub(super) fn fragile_pair(&self, key: PairKey) -> Option<(usize, Option<usize>)> {
        let is_fragile = key.bodies().any(|index| self.movers[index].collide == Collide::Shatter);
        is_fragile.then(|| (key.body as usize, key.other.index()))
    }

    /// Logs one bounce for each two bodies that have hit. Gives those that shatter, out of the `heat`.
    fn report(
        &mut self,
        island: &Island,
        hits: &[Hit],
        heat: &mut f64,
    ) -> Vec<(Shattering, Event)> {
        let mut shatterings: Vec<(Shattering, Event)> = Vec::new();
        for hits in hits.chunk_by(|a, b| (a.key.body, a.key.other) == (b.key.body, b.key.other)) {
            let Hit { key, approach, mobility } = hits[0];
            let is_own = |constraint: &&Constraint| {
                hits.iter().any(|hit| constraint.source == Source::Pair(hit.key))
            };
            let points =
                || island.constraints.iter().filter(is_own).filter(|constraint| constraint.is_held);
            let impulse: f64 = points().map(|constraint| constraint.impulse.x).sum();
            let place = |constraint: &Constraint| {
                (island.members[constraint.members[0]].position + constraint.point.arms()[0])
                    * constraint.impulse.x
            };
            if impulse <= 0.0 {
                continue;
            }
            let (body, other) = (key.body as usize, key.other.index());
            let place = points().map(place).sum::<DVec2>() / impulse;
            let bounce = self.world.bounce_event(body, other, place, impulse);
            self.log.record(bounce);
            if self.log.trace.wants(self.world, body, other) {
                let state_of = |index: usize| match self.movers[index].member as usize {
                    0 => self.movers[index].state_at(self.now),
                    place => {
                        let member @ Member { position, velocity, .. } = &island.members[place];
                        BodyState {
                            position: *position,
                            velocity: velocity.truncate(),
                            rotation: member.rotation(),
                        }
                    }
                };
                let meeting = Meeting { place, impulse, speed: approach };
                self.log.trace.note_impact(
                    self.world,
                    (self.now, LegKind::Free),
                    sides(key),
                    meeting,
                    state_of,
                );
            }
            let is_whole = |_: &(usize, Option<usize>)| {
                let mut broken = shatterings.iter().flat_map(|(shattering, _)| shattering.broken());
                !broken.any(|index| key.bodies().any(|own| own == index))
            };
            let shattering = self.fragile_pair(key).filter(is_whole).and_then(|pair| {
                Shattering::of(self.world, self.log, pair, approach, mobility, heat)
            });
            shatterings.extend(shattering.map(|shattering| (shattering, bounce)));
        }
        shatterings
    }
}

fn touches(constraint: &Constraint) -> bool {
    constraint.is_loaded() || constraint.gap() <= TOUCHING * constraint.tolerance
}

/// Holds the joints, and the contacts that bear a load.
fn hold_loaded(island: &mut Island) {
    for constraint in &mut island.constraints {
        constraint.is_held = constraint.is_loaded() || !constraint.is_unilateral();
    }
}
