//! The pairs of a shortlist that touch in this step, and the impulses between them.
//!
//! A pair that would close fast has an impact first, while all velocities are those of one instant.
//! What still presses after that bears a load, like the soft contacts of the `exact` solver: half
//! of it before the step and half after, each corrected by one sweep.

use std::collections::BTreeSet;

use flipbook_formats::scene::Collide;
use glam::{DVec2, DVec3};

use super::shortlist::Pair;
use crate::contact::{BIAS, INELASTIC_HOP, K, Other, PUSH_OUT};
use crate::geometry::Arena;
use crate::journal::Journal;
use crate::outcomes::{self, Spot, fuses};
use crate::world::World;

/// The lists of the pairs among particles, and of all others.
type Lists<'a> = [&'a mut [Pair]; 2];

#[derive(Clone, Copy)]
struct Touch {
    list: u8,
    pair: u32,
    particle: u32,
    /// The particle again if the other is a wall.
    other: u32,
    is_wall: bool,
    normal: DVec2,
    gap: f64,
    inverse_masses: [f64; 2],
    /// For an other that turns: its arms for the normal and across it, and its inverse inertia.
    arms: DVec2,
    inverse_inertia: f64,
    /// What resists an impulse along the normal and across it.
    masses: DVec2,
    friction: f64,
}

#[derive(Default)]
pub(super) struct Touches {
    all: Vec<Touch>,
    /// What is known of each body, as of the world's `edition`.
    sides: Vec<Side>,
    edition: u64,
}

#[derive(Clone, Copy)]
struct Side {
    radius: f64,
    inverse_mass: f64,
}

impl Touch {
    fn other(&self) -> Option<usize> {
        (!self.is_wall).then_some(self.other as usize)
    }

    /// What `vectors` of the particle have beyond those of the other, along the normal and across.
    #[inline(always)]
    fn closing(&self, vectors: &[DVec2]) -> DVec2 {
        let other = if self.is_wall { DVec2::ZERO } else { vectors[self.other as usize] };
        let relative = vectors[self.particle as usize] - other;
        DVec2::new(relative.dot(self.normal), self.normal.perp_dot(relative))
    }

    #[inline(always)]
    fn approach(&self, world: &World) -> DVec2 {
        let closing = self.closing(&world.velocity);
        if self.inverse_inertia == 0.0 {
            closing
        } else {
            closing - self.arms * world.turns[self.other as usize].spin.to_radians()
        }
    }

    #[inline(always)]
    fn push(&self, world: &mut World, impulse: DVec2) {
        let vector = self.normal.rotate(impulse);
        world.velocity[self.particle as usize] -= vector * self.inverse_masses[0];
        world.speed_up(
            self.other as usize,
            (vector * self.inverse_masses[1]).extend(self.arms.dot(impulse) * self.inverse_inertia),
        );
    }

    /// The impulse, within the cone of friction, that takes out an `excess` of approach beyond
    /// what the impulse so far has done.
    #[inline(always)]
    fn corrected(&self, impulse: DVec2, excess: DVec2, softness: f64) -> DVec2 {
        let wanted = impulse + excess * self.masses;
        let normal = if wanted.x > 0.0 { wanted.x * softness } else { 0.0 };
        let grip = self.friction * normal;
        DVec2::new(normal, if wanted.y.abs() > grip { grip.copysign(wanted.y) } else { wanted.y })
    }
}

impl Touches {
    /// Finds the touches of the pairs that bear a load, or else may close within `h`.
    fn measure(&mut self, world: &World, lists: &Lists, h: Option<f64>) {
        /// In radii: a push from a third body may close so much more.
        const MARGIN: f64 = 0.1;
        if std::mem::replace(&mut self.edition, world.edition) != world.edition {
            let side = |index: usize| Side {
                radius: world.hull(index).radius,
                inverse_mass: world.inverse_mass(index),
            };
            self.sides = (0..world.len()).map(side).collect();
        }
        let (arena, Self { all, sides, .. }) = (Arena::new(&world.room.stage), self);
        let has_friction = world.is_rigid;
        let is_loaded = |pair: &Pair| pair.load.x > 0.0 || pair.owed.x > 0.0;
        let touch = |list: u8, pair: usize, a: usize, b: Option<usize>, normal: DVec2, gap: f64| {
            let inverse_masses = [sides[a].inverse_mass, b.map_or(0.0, |b| sides[b].inverse_mass)];
            Touch {
                list,
                pair: pair as u32,
                particle: a as u32,
                other: b.unwrap_or(a) as u32,
                is_wall: b.is_none(),
                normal,
                gap,
                inverse_masses,
                arms: DVec2::ZERO,
                inverse_inertia: 0.0,
                masses: DVec2::splat(1.0 / (inverse_masses[0] + inverse_masses[1])),
                friction: if has_friction { world.friction(a, b) } else { 0.0 },
            }
        };
        all.clear();
        for (number, pair) in
            lists[0].iter().enumerate().filter(|(_, pair)| h.is_some() || is_loaded(pair))
        {
            let [a, b] = [pair.key[0] as usize, pair.key[1] as usize];
            let (offset, reach) = (
                arena.nearest(world.position[b] - world.position[a]),
                sides[a].radius + sides[b].radius,
            );
            let near = reach * (1.0 + MARGIN / 2.0)
                + (world.velocity[b] - world.velocity[a]).abs().element_sum() * h.unwrap_or(0.0);
            if offset.length_squared() < near * near || is_loaded(pair) {
                let distance = offset.length();
                all.push(touch(
                    0,
                    number,
                    a,
                    Some(b),
                    if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::X },
                    distance - reach,
                ));
            }
        }
        for (number, pair) in
            lists[1].iter().enumerate().filter(|(_, pair)| h.is_some() || is_loaded(pair))
        {
            let (a, radius) = (pair.key[0] as usize, sides[pair.key[0] as usize].radius);
            let found = match Other::from_code(pair.key[1]) {
                Other::Wall(wall) => {
                    let (gap, normal) = arena.gap(wall, world.hull(a), world.position[a]);
                    touch(1, number, a, None, normal, gap)
                }
                Other::Body(b) => {
                    let (b, figure) = (b as usize, world.figure(b as usize));
                    // A change may have made a disc of it since the pair was found.
                    let piece = figure.piece(pair.key[2].min(figure.parts().end - 1));
                    let offset =
                        arena.nearest_to(piece.boxed().0, world.position[a] - world.position[b]);
                    let (gap, outward) = piece.gap(offset);
                    let plain = touch(1, number, a, Some(b), -outward, gap - radius);
                    let (arm, DVec3 { z: inverse_inertia, .. }) =
                        (offset - outward * gap, world.mobility(b));
                    let arms = DVec2::new(outward.perp_dot(arm), -outward.dot(arm));
                    Touch {
                        arms,
                        inverse_inertia,
                        masses: (plain.masses.recip() + arms * arms * inverse_inertia).recip(),
                        ..plain
                    }
                }
            };
            if is_loaded(pair)
                || found.gap < MARGIN * radius + 2.0 * found.approach(world).x * h.unwrap_or(0.0)
            {
                all.push(found);
            }
        }
        all.retain(|touch| touch.masses.x.is_finite());
    }

    /// See [`Grit::press`](super::Grit::press).
    pub fn press(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        lists: Lists,
        h: f64,
        lead: f64,
    ) {
        /// Sweeps of impacts, each of which passes a blow on.
        const MOST_SWEEPS: usize = 6;
        self.measure(world, &lists, Some(h));
        if world.census.has_outcomes {
            self.decide(world, journal, h);
        }
        for _ in 0..MOST_SWEEPS {
            if !self.bounce(world, journal, &lists, h, lead) {
                break;
            }
        }
        for touch in &self.all {
            let pair = &mut lists[usize::from(touch.list)][touch.pair as usize];
            pair.owed = pair.load * (h / 2.0);
            touch.push(world, pair.owed);
        }
        let (per_time, mut has_load) = (1.0 / h, false);
        for touch in &self.all {
            let pair = &mut lists[usize::from(touch.list)][touch.pair as usize];
            let grain = self.sides[touch.particle as usize].radius / 2.0;
            let overlaps = touch.gap < -1e-6 * grain;
            let wanted = if overlaps {
                (-BIAS * touch.gap).min(PUSH_OUT * grain)
            } else {
                -touch.gap.max(0.0)
            };
            let excess = touch.approach(world)
                + touch.closing(&world.acceleration) * lead
                + DVec2::X * (wanted * per_time);
            let impulse =
                touch.corrected(pair.load * h, excess, if overlaps { K / (1.0 + K) } else { 1.0 });
            touch.push(world, impulse - pair.load * h);
            pair.load = impulse * per_time;
            has_load |= impulse.x > 0.0;
        }
        journal.energy_changed |= has_load;
    }

    /// Takes the impacts that do more than bounce. The bodies that they change sit out this step.
    fn decide(&mut self, world: &mut World, journal: &mut Journal, h: f64) {
        let (mut spent, mut gone) = (BTreeSet::new(), BTreeSet::new());
        for touch in &self.all {
            let (particle, Some(other)) = (touch.particle as usize, touch.other()) else {
                continue;
            };
            let (collide, approach) =
                (world.collide(particle).max(world.collide(other)), touch.approach(world).x);
            let is_due = match collide {
                Collide::Shatter => {
                    approach > 0.0
                        && touch.gap < approach * h
                        && outcomes::Shattering::of(
                            world,
                            journal,
                            [particle, other],
                            approach,
                            1.0,
                        )
                        .is_some()
                }
                _ => fuses(collide) && touch.gap <= approach.max(0.0) * h,
            };
            if is_due && !gone.contains(&particle) && !gone.contains(&other) {
                let arm = touch.normal * self.sides[particle].radius;
                let offset = Arena::new(&world.room.stage)
                    .nearest(world.position[particle] - world.position[other]);
                let spot = Spot { arms: [arm, offset + arm], normal: touch.normal };
                gone.extend(outcomes::strike(world, journal, particle, Some(other), &[spot]).gone);
                spent.extend([particle, other]);
            }
        }
        self.all.retain(|touch| {
            !spent.contains(&(touch.particle as usize)) && !spent.contains(&(touch.other as usize))
        });
    }

    /// Tells whether any pair had an impact.
    fn bounce(
        &self,
        world: &mut World,
        journal: &mut Journal,
        lists: &Lists,
        h: f64,
        lead: f64,
    ) -> bool {
        let (hop, mut has_bounced) = (world.gravity().length() * INELASTIC_HOP, false);
        for touch in &self.all {
            let (approach, pressing) =
                (touch.approach(world), touch.closing(&world.acceleration).x);
            if approach.x <= pressing.max(0.0) * h
                || touch.gap >= (approach.x + pressing * lead) * h
            {
                continue;
            }
            let (particle, radius) =
                (touch.particle as usize, self.sides[touch.particle as usize].radius);
            let restitution = world.restitution(particle, touch.other());
            let rests = restitution < 1.0
                || lists[usize::from(touch.list)][touch.pair as usize].load.x > 0.0;
            if (rests && approach.x * approach.x < hop * radius) || approach.x * h < 1e-9 * radius {
                continue;
            }
            let impulse =
                touch.corrected(DVec2::ZERO, approach * DVec2::new(1.0 + restitution, 1.0), 1.0);
            touch.push(world, impulse);
            journal.energy_changed |= restitution < 1.0 || touch.friction > 0.0;
            if journal.keeps_bounces {
                let place = world.position[particle] + touch.normal * radius;
                journal.record(outcomes::bounce_event(
                    world,
                    particle,
                    touch.other(),
                    place,
                    impulse.x,
                ));
            } else {
                journal.collisions += 1;
            }
            has_bounced = true;
        }
        has_bounced
    }

    /// See [`Grit::relax`](super::Grit::relax).
    pub fn relax(&mut self, world: &mut World, lists: Lists, h: f64) {
        self.measure(world, &lists, None);
        for touch in &self.all {
            touch.push(
                world,
                std::mem::take(&mut lists[usize::from(touch.list)][touch.pair as usize].owed),
            );
        }
        let per_time = 1.0 / h;
        for touch in &self.all {
            let pair = &mut lists[usize::from(touch.list)][touch.pair as usize];
            let excess = touch.approach(world) - DVec2::X * (touch.gap.max(0.0) * per_time);
            let impulse = touch.corrected(pair.load * h, excess, 1.0);
            touch.push(world, impulse - pair.load * h);
            pair.load = impulse * per_time;
        }
    }
}
