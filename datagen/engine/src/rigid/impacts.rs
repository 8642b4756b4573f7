//! Takes the impacts that are due within the next substep, in order of time, and tells how many
//! substeps are clear of the others.
//!
//! The bodies of an impact are flown to it, and stay ahead of the rest by that time on their *clock*.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use flipbook_formats::Walls;
use glam::DVec2;

use super::mirror::SIGHT;
use super::spots::{Encounter, Pose, SKIN};
use crate::bonds;
use crate::contact::{INELASTIC_HOP, Other};
use crate::geometry::{Arena, Bounds, Grid, Path, Wall, quantile};
use crate::journal::{Concern, Journal};
use crate::outcomes::{self, Spot, fuses};
use crate::world::World;

/// Two bodies that both rest on something have no impact below so many grains in a frame.
const CREEP: f64 = 0.1;
/// Elastic hops are followed down to so many grains.
const ELASTIC_HOP: f64 = 0.002;

pub(super) struct Outlook {
    pub substeps: u32,
    /// Empty if there was no impact.
    pub clocks: Vec<f64>,
    /// The bodies that lean on something, or may come to: those that Rapier must see to.
    pub leaning: Vec<bool>,
}

#[derive(Clone, Copy, Default)]
struct Runner {
    clock: f64,
    version: u32,
    is_held: bool,
    leans: bool,
    is_gone: bool,
}

/// The time by which it must be taken, the two parties, the image of the room that the second is
/// in, their versions, and the time of the impact.
type Prediction = Reverse<(u64, [u32; 2], [i8; 2], [u32; 2], u64)>;

struct Race<'a> {
    world: &'a mut World,
    arena: Arena,
    runners: Vec<Runner>,
    grid: Grid,
    queue: BinaryHeap<Prediction>,
    h: f64,
    horizon: f64,
}

/// For up to `most` substeps of length `h`.
pub(super) fn take(
    world: &mut World,
    journal: &mut Journal,
    is_held: &dyn Fn(usize) -> bool,
    h: f64,
    most: u32,
) -> Outlook {
    let (arena, start, horizon) =
        (Arena::new(&world.room.stage), world.time, f64::from(most + 1) * h);
    let bodies: Vec<usize> =
        (0..world.len()).filter(|&index| !world.matter[index].is_particle).collect();
    let is_restless: Vec<bool> =
        bodies.iter().map(|&index| is_restless(world, &arena, index, is_held(index))).collect();
    if !is_restless.contains(&true) {
        return Outlook {
            substeps: most,
            clocks: Vec::new(),
            leaning: (0..world.len()).map(is_held).collect(),
        };
    }
    let runners = (0..world.len())
        .map(|index| Runner { is_held: is_held(index), ..Runner::default() })
        .collect();
    let mut race =
        Race { world, arena, runners, grid: Grid::default(), queue: BinaryHeap::new(), h, horizon };
    race.grid.reset(
        2.0 * quantile(bodies.len(), 0.75, |each| race.swept(bodies[each]).size().max_element()),
        bodies.len(),
    );
    // A pair is found by the later of the two to be filed, so those that need not search go first.
    for searches in [false, true] {
        let turn =
            bodies.iter().zip(&is_restless).filter(|(_, is_restless)| **is_restless == searches);
        turn.for_each(|(&index, _)| race.enter(index, 0.0, searches));
    }

    let (mut substeps, mut has_struck) = (most, false);
    while let Some(Reverse((due, [body, other], image, versions, time))) = race.queue.pop() {
        let (body, other) = (body as usize, Other::from_code(other));
        if versions != race.versions(body, other) {
            continue;
        } else if f64::from_bits(due) >= h {
            substeps = ((f64::from_bits(due) / h) as u32).clamp(1, most);
            break;
        }
        race.world.time = start + f64::from_bits(time).min(h);
        race.strike(journal, body, other, image, f64::from_bits(time));
        has_struck = true;
    }
    race.world.time = start;
    let clocks = race.runners.iter().filter(|_| has_struck).map(|runner| runner.clock).collect();
    Outlook {
        substeps,
        clocks,
        leaning: race.runners.iter().map(|runner| runner.is_held || runner.leans).collect(),
    }
}

/// Whether a body may have an impact with one that is not restless.
fn is_restless(world: &World, arena: &Arena, index: usize, is_held: bool) -> bool {
    let tip = || {
        world.velocity[index].length()
            + world.turn(index).spin.to_radians().abs() * world.upright(index).swing()
    };
    let is_on_edge =
        || !arena.bounds.contains(world.figure(index).bounds().shifted(world.position[index]));
    !world.bodies[index].fixed
        && (!is_held
            || tip() * world.room.frame_time() > CREEP / 2.0 * world.grain(index)
            || world.census.has_outcomes
            || (arena.wraps() && is_on_edge()))
}

impl Race<'_> {
    /// A body that rests on something goes straight.
    fn pose(&self, index: usize, time: f64) -> Pose {
        let (path, Runner { clock, is_held, .. }) = (self.world.path(index), self.runners[index]);
        let acceleration = if is_held { DVec2::ZERO } else { path.acceleration };
        Pose { path: Path { acceleration, ..path }, turn: self.world.turn(index) }
            .after(time - clock)
    }

    fn swept(&self, index: usize) -> Bounds {
        let (Pose { path, turn }, figure) =
            (self.pose(index, self.runners[index].clock), self.world.figure(index));
        let sweep = if turn.spin == 0.0 {
            0.0
        } else {
            figure.swing() * (turn.spin.to_radians().abs() * self.horizon).min(2.0)
        };
        (path.bounds(self.horizon) + figure.bounds())
            .grown(DVec2::splat(sweep + SIGHT * self.world.grain(index)))
    }

    fn versions(&self, body: usize, other: Other) -> [u32; 2] {
        [self.runners[body].version, other.index().map_or(0, |other| self.runners[other].version)]
    }

    /// Files a body, and if it `searches` predicts its impacts from `now` on.
    fn enter(&mut self, index: usize, now: f64, searches: bool) {
        let (swept, moves) = (self.swept(index), !self.world.bodies[index].fixed);
        let mut others = Vec::new();
        if searches && moves && self.arena.walls == Walls::Bounce && self.arena.is_near_wall(swept)
        {
            others.push((Other::Wall(Wall(0)), [0; 2]));
        }
        self.grid.remove(index);
        if self.world.is_solid(index) {
            let size = self.arena.bounds.size();
            self.arena.for_each_image(
                swept,
                if searches { self.grid.extent() } else { Bounds::NOWHERE },
                |shift| {
                    let image = (-shift / size).to_array().map(|turns| turns as i8);
                    if searches {
                        self.grid.search(swept.shifted(shift), |other| {
                            others.push((Other::Body(other as u32), image))
                        });
                    }
                },
            );
            self.grid.insert(index, swept);
        }
        for (other, image) in others {
            let is_apart = |other: usize| {
                self.world.bonds.joins([index, other]) || (!moves && self.world.bodies[other].fixed)
            };
            if other.index().is_some_and(is_apart) {
                continue;
            }
            let ahead = other
                .index()
                .map_or(0.0, |other| self.runners[other].clock)
                .max(self.runners[index].clock);
            let (from, mut leans) = (ahead.max(now), true);
            let first = self.meet(index, other, image, from, |encounter| {
                leans = false;
                encounter
                    .first(self.horizon - from, &mut leans)
                    .map(|(delay, speed)| (from + delay, speed / encounter.grain))
            });
            if leans {
                self.lean(index, other);
            }
            let Some((time, speed)) = first else { continue };
            // Rapier slows a pair that it has in sight one substep before they would touch.
            let due = if speed * (time - ahead) < 2.5 * SIGHT {
                (time - ahead - self.h).max(0.0)
            } else {
                time
            };
            self.queue.push(Reverse((
                due.to_bits(),
                [index as u32, other.code()],
                image,
                self.versions(index, other),
                time.to_bits(),
            )));
        }
    }

    fn lean(&mut self, body: usize, other: Other) {
        [Some(body), other.index()]
            .into_iter()
            .flatten()
            .for_each(|index| self.runners[index].leans = true);
    }

    /// Shows `ask` the two as they are at `time`. `None` if they are too slow for any impact.
    fn meet<T>(
        &self,
        body: usize,
        other: Other,
        image: [i8; 2],
        time: f64,
        ask: impl FnOnce(&Encounter) -> Option<T>,
    ) -> Option<T> {
        let (world, b) = (&*self.world, other.index());
        let mut poses = [self.pose(body, time), b.map_or(Pose::default(), |b| self.pose(b, time))];
        poses[1].path.position +=
            DVec2::new(image[0].into(), image[1].into()) * self.arena.bounds.size();
        let parties = || [Some(body), b].into_iter().flatten();
        let grain = parties().map(|index| world.grain(index)).fold(f64::INFINITY, f64::min);
        let pull = parties().map(|index| world.acceleration[index].length()).fold(0.0, f64::max);
        let both_rest =
            parties().all(|index| self.runners[index].is_held || world.bodies[index].fixed);
        let (is_elastic, creep) =
            (world.restitution(body, b) == 1.0, grain / world.room.frame_time());
        let is_fusing = b.is_some_and(|b| fuses(world.collide(body).max(world.collide(b))));
        // Rapier knows of no contact between moving bodies across the edge of the room.
        let is_across = image != [0; 2] && parties().all(|index| !world.bodies[index].fixed);
        let rounding = 1e-6 * creep
            + 1e-12 * poses.iter().map(|pose| pose.path.velocity.length()).sum::<f64>();
        let slowest = |pressing: f64| match () {
            _ if is_fusing => f64::NEG_INFINITY,
            _ if is_across => rounding,
            _ if both_rest => {
                (2.0 * pressing.max(pull) * INELASTIC_HOP * grain).sqrt().max(CREEP * creep)
            }
            _ if is_elastic => {
                (2.0 * pressing * ELASTIC_HOP * grain).sqrt().max(2.0 * pressing * self.h)
                    + rounding
            }
            _ => (2.0 * pressing.max(0.1 * pull) * INELASTIC_HOP * grain).sqrt() + rounding,
        };
        let relative = poses[1].path - poses[0].path;
        let tips: f64 = parties()
            .zip(poses)
            .map(|(index, pose)| pose.turn.spin.to_radians().abs() * world.upright(index).swing())
            .sum();
        if relative.velocity.length() + relative.acceleration.length() * self.horizon + tips
            <= slowest(0.0)
        {
            return None;
        }
        let slides = parties().any(|index| self.runners[index].is_held);
        ask(&Encounter {
            world,
            arena: &self.arena,
            body,
            other,
            poses,
            grain,
            slides,
            slowest: &slowest,
        })
    }

    fn strike(
        &mut self,
        journal: &mut Journal,
        body: usize,
        other: Other,
        image: [i8; 2],
        time: f64,
    ) {
        /// Spots of one impact.
        const MOST_SPOTS: usize = 8;
        /// Impacts in one step beyond which Rapier takes over: of one body, or of all if that is more.
        const INELASTIC: [usize; 2] = [12, 5000];
        const ELASTIC: [usize; 2] = [200, 400_000];
        let parties: Vec<usize> = [Some(body), other.index()]
            .into_iter()
            .flatten()
            .filter(|&index| !self.world.bodies[index].fixed)
            .collect();
        let is_elastic = self.world.restitution(body, other.index()) == 1.0;
        let is_fusing = other
            .index()
            .is_some_and(|other| fuses(self.world.collide(body).max(self.world.collide(other))));
        let [own, all] = if is_elastic { ELASTIC } else { INELASTIC };
        // The larger number is for a light body between heavy ones, and too dear for a lasting jam.
        let is_wedged = journal.has_raised(Concern::Jammed)
            || parties.iter().any(|&index| self.world.bonds.is_tied(index));
        let all = if is_wedged { all / 50 } else { all };
        if !is_fusing
            && parties.iter().any(|&index| {
                self.runners[index].version as usize > own.max(all / self.world.len())
            })
        {
            if is_elastic {
                journal.raise(Concern::Jammed, self.world.time);
            }
            return self.lean(body, other);
        }
        let (mut touching, mut depth) = (Vec::new(), DVec2::ZERO);
        self.meet(body, other, image, time, |encounter| {
            encounter.survey(0.0, 0.0, &mut |near| {
                if near.gap <= 2.0 * SKIN * encounter.grain {
                    depth = [depth, near.spot.normal * -near.gap.min(0.0)]
                        .into_iter()
                        .fold(DVec2::ZERO, |a, b| if b.length() > a.length() { b } else { a });
                    touching.push(near);
                }
            });
            Some(())
        });
        // What is tied to them goes along, or else they stay, so that no tie is stretched.
        let mut changed = bonds::tied_with(self.world, &parties).unwrap_or_default();
        changed
            .retain(|&index| !self.world.matter[index].is_particle && !self.runners[index].is_gone);
        for &index in &changed {
            let Pose { path, turn } = self.pose(index, time);
            (self.world.position[index], self.world.velocity[index], self.world.turns[index]) =
                (path.position, path.velocity, turn);
            self.runners[index].clock = time;
        }
        changed.extend(&parties);
        if touching.iter().any(|near| near.is_impact) {
            if let (&[a, b], true) = (&parties[..], image != [0; 2]) {
                let share = self.world.mass(b) / (self.world.mass(a) + self.world.mass(b));
                self.world.position[a] -= depth * share;
                self.world.position[b] += depth * (1.0 - share);
            }
            touching.sort_by(|a, b| b.approach.total_cmp(&a.approach));
            let spots: Vec<Spot> =
                spread(touching.iter().map(|near| near.spot).collect(), MOST_SPOTS);
            let aftermath = outcomes::strike(self.world, journal, body, other.index(), &spots);
            self.runners.resize(self.world.len(), Runner { clock: time, ..Runner::default() });
            for index in aftermath.gone {
                self.runners[index] = Runner {
                    is_gone: true,
                    version: self.runners[index].version + 1,
                    ..self.runners[index]
                };
                self.grid.remove(index);
            }
            changed.extend(aftermath.changed);
        }
        changed.sort_unstable();
        changed.dedup();
        changed
            .retain(|&index| !self.runners[index].is_gone && !self.world.matter[index].is_particle);
        for &index in &changed {
            self.runners[index].version += 1;
            self.grid.remove(index);
        }
        changed.into_iter().for_each(|index| self.enter(index, time, true));
    }
}

/// Up to `most` of the spots: the first, and then each time the one that is farthest from those.
fn spread(mut spots: Vec<Spot>, most: usize) -> Vec<Spot> {
    for count in 1..most.min(spots.len()) {
        let (taken, rest) = spots.split_at(count);
        let distance = |spot: &Spot| {
            taken
                .iter()
                .map(|other| other.arms[0].distance(spot.arms[0]))
                .fold(f64::INFINITY, f64::min)
        };
        let farthest =
            (0..rest.len()).max_by(|&a, &b| distance(&rest[a]).total_cmp(&distance(&rest[b])));
        spots.swap(count, count + farthest.unwrap_or(0));
    }
    spots.truncate(most);
    spots
}
