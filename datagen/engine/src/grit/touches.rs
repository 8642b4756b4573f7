//! The impulses between the pairs that touch in this step.
//!
//! A pair that would close fast has an impact first, while all velocities are those of one instant.
//! What still presses after that bears a load, like the soft contacts of the `exact` solver: half
//! of it before the step and half after, each corrected by one sweep.

use std::collections::BTreeSet;

use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::gauge::{Gauge, Lists};
use crate::contact::{BIAS, INELASTIC_HOP, K, PUSH_OUT};
use crate::geometry::Arena;
use crate::journal::Journal;
use crate::outcomes::{self, Shattering, Spot, fuses};
use crate::world::World;

#[derive(Default)]
pub(super) struct Touches {
    gauge: Gauge,
    /// For each body, the last sweep of this step in which it had an impact.
    struck: Vec<u8>,
}

impl Touches {
    /// See [`Grit::press`](super::Grit::press).
    pub fn press(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        mut lists: Lists,
        h: f64,
        lead: f64,
    ) {
        /// Sweeps of impacts, each of which passes a blow on.
        const MOST_SWEEPS: u8 = 4;
        self.gauge.measure(world, &lists, Some(h));
        if world.census.has_outcomes {
            self.decide(world, journal, h);
        }
        // A rod can drive a particle into a wall harder than a soft contact pushes back.
        for touch in self.gauge.touches.iter_mut().filter(|touch| touch.other().is_none()) {
            let outside = (-touch.gap - self.gauge.sides[touch.particle as usize].radius).max(0.0);
            world.position[touch.particle as usize] -= touch.normal * outside;
            touch.gap += outside;
        }
        self.struck.clear();
        self.struck.resize(world.len(), 0);
        for sweep in 0..MOST_SWEEPS {
            if !self.bounce(world, journal, sweep, h, lead) {
                break;
            }
        }
        let (gauge, per_time) = (&self.gauge, 1.0 / h);
        for touch in gauge.touches.iter().filter(|touch| touch.is_loaded) {
            let pair = touch.pair(&mut lists);
            pair.owed = pair.load * (h / 2.0);
            gauge.push(touch, world, pair.owed);
        }
        for touch in &gauge.touches {
            let grain = gauge.sides[touch.particle as usize].radius / 2.0;
            let overlaps = touch.gap < -1e-6 * grain;
            let wanted = if overlaps {
                (-BIAS * touch.gap).min(PUSH_OUT * grain)
            } else {
                -touch.gap.max(0.0)
            };
            let excess = gauge.approach(touch, world)
                + DVec2::new(touch.pressing * lead + wanted * per_time, 0.0);
            if excess.x > 0.0 || touch.is_loaded {
                let sliding = if touch.friction > 0.0 {
                    touch.closing(&world.acceleration).y * lead
                } else {
                    0.0
                };
                let softness = if overlaps { K / (1.0 + K) } else { 1.0 };
                gauge.correct(
                    touch,
                    world,
                    touch.pair(&mut lists),
                    excess + DVec2::Y * sliding,
                    softness,
                    [h, per_time],
                );
            }
        }
    }

    /// Takes the impacts that do more than bounce. The bodies that they change sit out this step.
    fn decide(&mut self, world: &mut World, journal: &mut Journal, h: f64) {
        let (mut spent, mut gone) = (BTreeSet::new(), BTreeSet::new());
        for touch in self.gauge.touches.iter().filter(|touch| !touch.is_core()) {
            let (particle, Some(other)) = (touch.particle as usize, touch.other()) else {
                continue;
            };
            let (collide, approach) = (
                world.collide(particle).max(world.collide(other)),
                self.gauge.approach(touch, world).x,
            );
            let is_due = match collide {
                Collide::Shatter => {
                    approach > 0.0
                        && touch.gap < approach * h
                        && Shattering::of(world, journal, [particle, other], approach, 1.0)
                            .is_some()
                }
                _ => fuses(collide) && touch.gap <= approach.max(0.0) * h,
            };
            if is_due && !gone.contains(&particle) && !gone.contains(&other) {
                let arm = touch.normal * self.gauge.sides[particle].radius;
                let offset = Arena::new(&world.room.stage)
                    .nearest(world.position[particle] - world.position[other]);
                let spot = Spot { arms: [arm, offset + arm], normal: touch.normal };
                gone.extend(outcomes::strike(world, journal, particle, Some(other), &[spot]).gone);
                spent.extend([particle, other]);
            }
        }
        self.gauge.touches.retain(|touch| {
            !spent.contains(&(touch.particle as usize)) && !spent.contains(&(touch.other as usize))
        });
    }

    /// Looks at the pairs whose bodies have had an impact in the sweep before, and tells whether
    /// any has another.
    fn bounce(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        sweep: u8,
        h: f64,
        lead: f64,
    ) -> bool {
        let (hop, mut has_bounced, Self { gauge, struck }) =
            (world.gravity().length() * INELASTIC_HOP, false, self);
        for touch in &gauge.touches {
            let (particle, other) = (touch.particle as usize, touch.other as usize);
            if struck[particle].max(struck[other]) < sweep {
                continue;
            }
            let (approach, radius) = (gauge.approach(touch, world), gauge.sides[particle].radius);
            let is_slow = (approach.x <= touch.pressing.max(0.0) * h)
                | (touch.is_loaded & (approach.x * approach.x < hop * radius));
            if is_slow | (touch.gap >= (approach.x + touch.pressing * lead) * h) {
                continue;
            }
            // An object bounces by its springs. A kick for its surface alone would only heat it.
            let restitution = match world.restitution(particle, touch.other()) {
                ..1.0 if approach.x * approach.x < hop * radius => continue,
                ..1.0 if world.bonds.is_woven(particle) || world.bonds.is_woven(other) => 0.0,
                _ if approach.x * h < 1e-9 * radius => continue,
                restitution => restitution,
            };
            let impulse = gauge.impulse(
                touch,
                DVec2::ZERO,
                approach * DVec2::new(1.0 + restitution, 1.0),
                1.0,
            );
            gauge.push(touch, world, impulse);
            if journal.keeps_bounces && !touch.is_core() {
                let place = world.position[particle] + touch.normal * radius;
                journal.record(outcomes::bounce_event(
                    world,
                    particle,
                    touch.other(),
                    place,
                    impulse.x,
                ));
            } else {
                journal.collisions += u64::from(!touch.is_core());
            }
            (struck[particle], struck[other], has_bounced) = (sweep + 1, sweep + 1, true);
        }
        has_bounced
    }

    /// See [`Grit::relax`](super::Grit::relax).
    pub fn relax(&mut self, world: &mut World, mut lists: Lists, h: f64) {
        self.gauge.measure(world, &lists, None);
        let (gauge, per_time) = (&self.gauge, 1.0 / h);
        for touch in &gauge.touches {
            gauge.push(touch, world, std::mem::take(&mut touch.pair(&mut lists).owed));
        }
        for touch in &gauge.touches {
            let excess = gauge.approach(touch, world) - DVec2::X * (touch.gap.max(0.0) * per_time);
            gauge.correct(touch, world, touch.pair(&mut lists), excess, 1.0, [h, per_time]);
        }
    }
}
