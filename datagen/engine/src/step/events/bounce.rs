//! What happens at the instant when a body meets another or a wall.
//!
//! Most impacts are between two free bodies that they neither rub nor turn, and need no island.

use flipbook_formats::animation::Event;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::EventStep;
use crate::collision::{Other, PairKey, RelativeMotion};
use crate::dynamics::{PointImpact, exchange};
use crate::math::Path;
use crate::outcomes::{self, Shattering};
use crate::tolerances::{COLLAPSE, JAM, SEAM, TOUCHING};
use crate::world::{Meeting, RoundedBox, Warning, bonds};

impl EventStep<'_> {
    pub(super) fn hit(&mut self, body: usize, other: Other, parts: [u32; 2]) {
        let key = PairKey::of(self.world, body, other, parts);
        let collide = other.index().map_or(Collide::Bounce, |other| {
            self.movers[body].collide.max(self.movers[other].collide)
        });
        if collide.fuses() {
            self.fuse(key);
        } else if !self.bounce_alone(key) {
            self.islands.trigger = Some(key);
            self.interrupt(key.body as usize);
        }
    }

    /// Tells whether the impact was one that needs no island.
    #[inline]
    fn bounce_alone(&mut self, key: PairKey) -> bool {
        let (body, other, room) = (key.body as usize, key.other.index(), &self.world.room);
        if !key
            .bodies()
            .all(|index| self.movers[index].is_simple && self.movers[index].island.is_none())
        {
            return false;
        }
        let (restitution, friction) =
            match key.bodies().any(|index| self.movers[index].has_own_surface) {
                true => (self.world.restitution(body, other), self.world.friction(body, other)),
                false => (room.restitution, room.friction),
            };
        let Some((relative, normal, curvature, place)) =
            self.simple_contact(key).filter(|_| friction == 0.0)
        else {
            return false;
        };
        let (mut speeds, mut losses, mut tolerance) = (0.0, 0, f64::INFINITY);
        for mover in key.bodies().map(|index| &self.movers[index]) {
            speeds += mover.path_at(self.now).velocity.abs().element_sum();
            (losses, tolerance) = (
                losses.max(mover.losses),
                tolerance.min(mover.outer_box.tolerance(room.stage.scale)),
            );
        }
        let (approach, sliding) =
            (-relative.velocity.dot(normal), relative.velocity.perp_dot(normal));
        let meeting = PointImpact {
            approach,
            pressing: -relative.acceleration.dot(normal) - curvature * sliding * sliding,
            speeds,
            tolerance,
        };
        let stays = restitution < 1.0
            && (losses >= COLLAPSE
                || meeting.is_hop()
                || (restitution == 0.0 && meeting.pressing > 0.0));
        if approach <= meeting.resting_speed() || stays {
            return false;
        }

        let fragile = self.fragile_pair(key);
        let mut restitution = fragile.map_or(restitution, |pair| {
            restitution.min(Shattering::most_restitution(self.world, pair, approach))
        });
        if self.is_jammed(key, |since| approach * since < TOUCHING * tolerance) {
            restitution = 0.0;
        }
        let inverse_masses = [
            self.movers[body].inverse_mass,
            other.map_or(0.0, |other| self.movers[other].inverse_mass),
        ];
        let (gains, impulse, mut heat) = exchange(inverse_masses, approach, restitution);
        for (index, gain) in key.bodies().zip(gains) {
            let mover = &mut self.movers[index];
            if !mover.is_fixed() {
                mover.catch_up(self.now);
                mover.path.velocity += normal * gain;
                if restitution < 1.0 {
                    mover.losses += 1;
                    self.world.note_touch(index);
                }
            }
        }
        let shattering = fragile.and_then(|pair| {
            Shattering::of(
                self.world,
                self.log,
                pair,
                approach,
                inverse_masses[0] + inverse_masses[1],
                &mut heat,
            )
        });
        if self.owns(body) {
            self.log.ledger.add_heat(heat);
            if let Some(other) = other.filter(|_| inverse_masses[1] == 0.0) {
                self.log.ledger.work -=
                    impulse * normal.dot(self.movers[other].path_at(self.now).velocity);
            }
            self.log.record_bounce(|| self.world.bounce_event(body, other, place, impulse));
            self.note_impact(key, Meeting { place, impulse, speed: approach });
        }
        key.bodies().for_each(|index| {
            if !self.movers[index].is_fixed() {
                self.restart_sweep(index)
            }
        });
        if let Some(shattering) = shattering {
            self.shatter(&shattering, self.world.bounce_event(body, other, place, impulse));
        }
        true
    }

    /// The path of the other as the body sees it, the normal, the curvature of their way along each other,
    /// and the place. `None` where a corner of a box meets another, or a round wall.
    #[inline]
    fn simple_contact(&self, key: PairKey) -> Option<(Path, DVec2, f64, DVec2)> {
        let mover = &self.movers[key.body as usize];
        let (path, outer_box) = (mover.path_at(self.now), mover.outer_box);
        match key.other {
            Other::Wall(_) if self.boundary.radius.is_some() && !outer_box.is_disc() => None,
            Other::Wall(wall) => {
                let (gap, normal) = self.boundary.gap(wall, outer_box, path.position);
                let place = path.position + normal * outer_box.reach() + normal * gap;
                Some((Path::default() - path, normal, self.boundary.curvature(outer_box), place))
            }
            Other::Body(index) => {
                let other = &self.movers[index as usize];
                let (relative, sum) = (other.path_at(self.now) - path, outer_box + other.outer_box);
                let offset = self.boundary.nearest(relative.position);
                let (seam, normal) = (
                    SEAM * RoundedBox::tolerance(sum, self.world.room.stage.scale),
                    sum.gap(offset).1,
                );
                let is_round = sum.is_disc() || normal.element_product() != 0.0;
                let [low, high] = [-other.outer_box.half, other.outer_box.half]
                    .map(|corner| (offset + corner).clamp(-outer_box.half, outer_box.half));
                let place = path.position + ((low + high) / 2.0 + normal * outer_box.radius);
                let is_at_corner =
                    sum.radius == 0.0 && (offset.abs() - sum.half).abs().max_element() < seam;
                (!is_at_corner).then_some((
                    relative,
                    normal,
                    if is_round { 1.0 / sum.radius } else { 0.0 },
                    place,
                ))
            }
        }
    }

    /// Counts a stall for each body of a pair that `has_stalled` in the time since its path began. Tells
    /// whether one has had too many.
    #[inline]
    pub(super) fn is_jammed(&mut self, key: PairKey, has_stalled: impl Fn(f64) -> bool) -> bool {
        let mut stalls = 0;
        for index in key.bodies() {
            let mover = &mut self.movers[index];
            mover.stalls += u32::from(has_stalled(self.now - mover.since) && !mover.is_fixed());
            stalls = stalls.max(mover.stalls);
        }
        let is_jammed = stalls > JAM[0]
            && (stalls > JAM[1] / self.population() || self.log.has_raised(Warning::Jammed));
        if is_jammed {
            self.log.raise(Warning::Jammed, self.world.time);
        }
        is_jammed
    }

    /// Replaces the bodies that break with their fragments.
    pub(super) fn shatter(&mut self, shattering: &Shattering, bounce: Event) {
        let first_fragment = self.world.len();
        shattering.broken().for_each(|index| self.store(index));
        shattering.apply(self.world, self.log, bounce);
        shattering.broken().for_each(|index| self.discard(index));
        (first_fragment..self.world.len()).for_each(|index| self.load(index));
    }

    fn fuse(&mut self, key: PairKey) {
        let pair = [key.body as usize, key.other.code() as usize];
        for index in pair {
            self.finish_island_of(index);
            self.store(index);
        }
        let [one, other] = pair.map(|index| self.pose(index));
        let manifold = one.manifold(
            Some(&other),
            key,
            &self.boundary,
            RelativeMotion { shift: DVec2::ZERO, seam: 0.0 },
        );
        let nearest = manifold.points().iter().filter(|point| {
            point.gap <= manifold.separation + TOUCHING * self.world.tolerance(pair[0])
        });
        let (sum, count) = nearest
            .fold((DVec2::ZERO, 0.0), |(sum, count), point| (sum + point.arms()[0], count + 1.0));
        let place = self.boundary.wrapped(one.position + sum / f64::max(count, 1.0));
        let speed = self.world.velocity[pair[0]].distance(self.world.velocity[pair[1]]);
        let impulse = speed / pair.map(|index| self.world.inverse_mass(index)).iter().sum::<f64>();
        self.note_impact(key, Meeting { place, impulse, speed });
        if pair.iter().all(|&index| self.movers[index].collide == Collide::Stick) {
            bonds::stick(self.world, self.log, pair, place);
            for index in pair {
                self.movers[index].is_simple = false;
                if !self.world.bodies[index].fixed {
                    self.interrupt(index);
                }
            }
            return;
        }
        let [kept, gone] = outcomes::fuse(self.world, self.log, pair, place);
        self.discard(gone);
        self.load(kept);
        // It has a new shape and velocity, so what it rested on it may now hit.
        self.contact_cache.retain(|key, _| key.bodies().all(|index| index != kept));
        // Its joints are to be fitted before anything goes on.
        if self.world.bonds.has_followed {
            self.stop();
        }
    }
}
