//! What ties need outside a step: a place that fits, a first load, and a step that is short enough.

use std::collections::{BTreeMap, BTreeSet};

use flipbook_formats::Walls;
use flipbook_formats::animation::BondKind::{Hinge, Rope};
use glam::{DVec2, DVec3};

use super::rows::Row;
use super::{Tie, Ties};
use crate::geometry::{Arena, Bounds, heading};
use crate::integrators::Demand;
use crate::journal::{Concern, Journal};
use crate::world::World;

impl Ties {
    /// Moves bodies, and gives them no speed, until every tie has its length. Those that are
    /// `walled` slide along the walls. Gives the largest error that there was.
    fn fit(&mut self, world: &mut World, walled: &BTreeSet<usize>) -> f64 {
        const MOST_TURNS: usize = 200;
        let (mut first, arena) = (None, Arena::new(&world.room.stage));
        for _ in 0..MOST_TURNS {
            self.measure(world);
            self.system
                .rows
                .iter_mut()
                .for_each(|row| row.is_active = row.kind != Rope || row.error > 0.0);
            let active = || self.system.rows.iter().filter(|row| row.is_active);
            let worst = active().map(|row| row.error.abs()).fold(0.0, f64::max);
            first = first.or(Some(worst));
            if active().all(|row| row.error.abs() < 1e-7 * row.grain(world)) {
                break;
            }
            self.solve(|row| row.error);
            let mut shifts = BTreeMap::<usize, DVec3>::new();
            for (row, &amount) in self.system.rows.iter().zip(&self.values) {
                (0..2).for_each(|side| {
                    *shifts.entry(row.ends[side]).or_default() += row.gain(side) * amount
                });
            }
            // A taut chain is all but singular, and the linear answer overshoots.
            let share =
                |shift: &DVec3| (4.0 * worst / shift.truncate().length()).min(0.3 / shift.z.abs());
            let share = shifts.values().map(share).fold(1.0, f64::min);
            for (index, shift) in shifts {
                let moved = world.position[index] + shift.truncate() * share;
                if let Some(turn) = world.turns.get_mut(index) {
                    turn.angle += (shift.z * share).to_degrees();
                }
                world.position[index] = if world.bodies[index].fixed {
                    moved
                } else if walled.contains(&index) {
                    arena.confined(world.figure(index), moved)
                } else {
                    arena.wrapped(moved)
                };
            }
        }
        first.unwrap_or(0.0)
    }

    /// Like [`fit`](Self::fit), but an assembly that finds no fit within the walls stays where it is.
    /// Its ties take the lengths that they have there, or their forces would grow without end.
    pub fn fit_or_yield(&mut self, world: &mut World, journal: &mut Journal) -> f64 {
        /// In grains.
        const MET: f64 = 1e-5;
        const NOTICED: f64 = 0.01;
        if !self.update(world) {
            return 0.0;
        }
        let state = |index: usize| (index, (world.position[index], world.turn(index)));
        let before: BTreeMap<_, _> =
            self.system.rows.iter().flat_map(|row| row.ends).map(state).collect();
        let arena = Arena::new(&world.room.stage);
        let is_walled = |&index: &usize| {
            arena.walls == Walls::Bounce
                && !arena.is_near_wall(Bounds::around(world.position[index], DVec2::ZERO))
        };
        let walled = before.keys().copied().filter(is_walled).collect();
        let misfit = self.fit(world, &walled);
        self.measure(world);
        let has_failed = |row: &&Row| row.strain() > NOTICED * row.grain(world);
        let failed: BTreeSet<usize> =
            self.system.rows.iter().filter(has_failed).map(|row| row.tie).collect();
        let ties = self
            .assemblies
            .iter()
            .filter(|ties| ties.iter().any(|tie| failed.contains(tie)))
            .flatten();
        for &tie in ties {
            for index in world.bonds.links[world.bonds.ties[tie].link].indices() {
                if let Some(&(position, turn)) = before.get(&index) {
                    world.position[index] = position;
                    world.turns.get_mut(index).into_iter().for_each(|own| *own = turn);
                }
            }
            journal.raise(Concern::Yielded, world.time);
        }
        self.measure(world);
        for row in &self.system.rows {
            if row.strain() > MET * row.grain(world) {
                let (turn, tie) = (world.turn(row.ends[1]), &mut world.bonds.ties[row.tie]);
                match row.kind {
                    Hinge => {
                        tie.pins[1] -=
                            heading(-turn.angle).rotate(DVec2::AXES[row.axis] * row.error)
                    }
                    _ => world.bonds.links[tie.link].length += row.error,
                }
                world.bonds.touch();
            }
        }
        if failed.is_empty() { misfit } else { 0.0 }
    }

    /// Holds the joints instead, and mends those that a step of `h` has left strained: sweeps barely
    /// converge where a light chain bears a heavy load.
    pub fn back_up_joints(&mut self, world: &mut World, h: f64) {
        /// In grains.
        const STRAINED: f64 = 0.05;
        self.is_for_joints = true;
        self.measure(world);
        if self.system.rows.iter().any(|row| row.strain() > STRAINED * row.grain(world)) {
            self.fit(world, &BTreeSet::new());
            self.trim(world, h);
        }
    }

    /// Gives new ties the load that keeps their lengths from accelerating.
    pub fn weigh(&mut self, world: &mut World) {
        if world.bonds.ties.iter().all(|tie| tie.is_weighed) || !self.measure(world) {
            return;
        }
        let arena = Arena::new(&world.room.stage);
        for row in &mut self.system.rows {
            row.is_active = row.kind != Rope || row.error > -1e-6 * row.grain(world);
        }
        self.solve(|row| {
            let ((gap, arms), [a, b]) = (row.span(world, &arena, 0.0, |_| DVec2::ZERO), row.ends);
            let across = (world.velocity[b] - world.velocity[a]).perp_dot(row.pulls[0].truncate());
            let whirl = if row.kind == Hinge { 0.0 } else { across * across / gap.length() };
            whirl
                + row.rate(|index| {
                    let (turn, pull) = (world.turn(index), world.bonds.pulls[index]);
                    (world.acceleration[index]
                        + pull
                        + turn.carries(turn.carries(arms[usize::from(index == b)])))
                    .extend(0.0)
                })
        });
        for (row, &load) in self.system.rows.iter().zip(&self.values) {
            let tie = &mut world.bonds.ties[row.tie];
            if !tie.is_weighed {
                tie.load[row.axis] = if row.kind == Rope { load.max(0.0) } else { load };
            }
        }
        world.bonds.ties.iter_mut().for_each(|tie| tie.is_weighed = true);
    }

    /// Of a step, in products.
    pub fn work(&mut self, world: &World) -> f64 {
        self.update(world);
        500.0 * self.system.rows.len() as f64 + self.system.work
    }

    /// Tension T makes the ends of a tie of length L swing across it at ω² = T/(m·L), and a step
    /// must follow that, and the turning of the tie.
    pub fn demand(&mut self, world: &World) -> Demand {
        /// Steps in a frame.
        const FEWEST: f64 = 4.0;
        const USUAL: f64 = 32.0;
        const MOST: f64 = 512.0;
        if !self.update(world) {
            return Demand::default();
        }
        let squared = |&tie: &usize| {
            let (Tie { pins, load, .. }, link) =
                (world.bonds.ties[tie], &world.bonds.links[world.bonds.ties[tie].link]);
            let [a, b] = link.indices();
            let swing = |end: usize, pin: DVec2| {
                let spin = world.turn(end).spin.to_radians();
                spin * spin + load.length() * pin.length() * world.mobility(end).z
            };
            match link.kind {
                Hinge => swing(a, pins[0]) + swing(b, pins[1]),
                _ => {
                    let turning =
                        world.velocity[a].distance_squared(world.velocity[b]) / link.length;
                    (turning + load.x.abs() * (world.inverse_mass(a) + world.inverse_mass(b)))
                        / link.length
                }
            }
        };
        let frame = world.room.frame_time();
        let angle =
            frame * self.assemblies.iter().flatten().map(squared).fold(0.0, f64::max).sqrt();
        Demand::doubling(
            frame,
            [
                (angle / 1.5).clamp(FEWEST, MOST),
                (angle / 0.3).min(MOST),
                (angle / 0.02).clamp(USUAL, MOST),
            ],
        )
    }
}
