//! Predicts the impacts of a body, one sweep of its path at a time.
//!
//! A sweep goes to the end of the step, or as far as fits in a box of the usual size. That box is
//! filed in a grid, and the bodies whose boxes it overlaps are the only ones that it can hit.

use glam::DVec2;

use super::EventStep;
use super::mover::Mover;
use super::queue::{Prediction, Trigger};
use crate::collision::{Grid, Other, PairKey, Trajectory, for_each_impact, for_each_wall_impact};
use crate::forces;
use crate::math::Path;
use crate::tolerances::{CROWD, SEAM};
use crate::world::{Fault, LegKind, RoundedBox, World};

impl EventStep<'_> {
    /// Wakes bodies at the start of the step, and starts their sweeps. The `pairs` are of those that are awake.
    ///
    /// The usual one goes to the end of the step and meets no wall. Its neighbours are only noted,
    /// and met in a loop of their own, so that no search has to wait for the one before.
    pub(super) fn start_sweeps(&mut self, indices: &[u32], mut pairs: Vec<[u32; 2]>) {
        /// Pairs whose bodies are still in the cache.
        const BATCH: usize = 200;
        let is_plain = !self.boundary.wraps();

        for index in indices.iter().map(|&index| index as usize) {
            if self.movers.get(index).is_some() {
                continue;
            }
            let (mover, place) = (Mover::new(self.world, index, 0.0), self.movers.awake.len());
            let swept = mover.swept(self.end);
            let is_usual =
                swept.size().max_element() <= self.sweep && !self.boundary.is_near_wall(swept);
            self.movers.add(mover);
            if is_plain && is_usual && mover.is_solid() {
                self.wake_near(place, self.end, false);
                self.grid.gather(swept, place as u32, &mut pairs);
                self.grid.insert(place, swept);
            } else {
                self.start_sweep(place);
            }
            if pairs.len() > BATCH {
                self.predict_pairs(&mut pairs);
            }
            if self.queue.len() > CROWD.0 * self.world.len() + CROWD.1 {
                self.log.fault = Some(Fault::Crowded(self.world.bodies[index]));
                return;
            }
        }
        self.predict_pairs(&mut pairs);
    }

    fn predict_pairs(&mut self, pairs: &mut Vec<[u32; 2]>) {
        for [one, other] in pairs.drain(..) {
            let (one, other) =
                (&self.movers.awake[one as usize], &self.movers.awake[other as usize]);
            for_each_time_of_impact(
                self.world,
                [one, other],
                (0.0, DVec2::ZERO),
                self.end,
                &[],
                |time, parts, is_impact| {
                    let (trigger, body) =
                        (Trigger::of(Other::Body(other.index), is_impact), one.index as usize);
                    self.queue.push(Prediction { time, body, trigger, versions: [0; 2], parts });
                },
            );
        }
    }

    /// `place` is that of the mover, which has caught up.
    pub(super) fn start_sweep(&mut self, place: usize) {
        let (now, end, mover) = (self.now, self.end, &mut self.movers.awake[place]);
        let (body, island) = (mover.index as usize, mover.island.map(|number| number as usize));
        if self.boundary.wraps() && island.is_none() {
            mover.path.position = forces::wrap(
                self.world,
                &self.boundary,
                &mut self.log.ledger,
                body,
                mover.path.position,
            );
        }
        if !mover.outer_box.is_disc() && !mover.is_simple {
            mover.fit_outer_box(self.world);
        }
        self.note_leg(body, LegKind::Free);
        let until = island.map_or(end, |number| self.islands.slots[number].until);
        let duration = self.sweep_duration(&self.movers.awake[place], until - now);
        // How long its next sweep is depends on all that is in this one's box.
        let is_long = duration < until - now;
        if self.movers.awake[place].is_solid() {
            self.wake_near(place, duration, is_long);
        }
        let (mover, boundary) = (&self.movers.awake[place], &self.boundary);
        let held = island.map_or(&[][..], |number| &self.islands.slots[number].pairs);
        let swept = mover.swept(duration);

        let queue = &mut *self.queue;
        let mut predict = |time: f64, trigger, other_version, parts| {
            let versions =
                [mover.version, if trigger == Trigger::SweepEnd { 0 } else { other_version }];
            queue.push(Prediction { time: time.min(until), body, trigger, versions, parts });
        };
        if duration < until - now || until < end {
            predict(
                if duration < until - now { now + duration } else { until },
                Trigger::SweepEnd,
                0,
                [0; 2],
            );
        }
        if boundary.is_near_wall(swept) && !mover.is_fixed() {
            let is_held = |wall, part| {
                held.contains(&PairKey {
                    body: body as u32,
                    other: Other::Wall(wall),
                    parts: [part, 0],
                })
            };
            for_each_wall_impact(
                &mover.trajectory(self.world, now),
                boundary,
                duration,
                is_held,
                |delay, wall, part, is_impact| {
                    predict(now + delay, Trigger::of(Other::Wall(wall), is_impact), 0, [part, 0]);
                },
            );
        }
        if !mover.is_solid() {
            return;
        }
        let mut is_empty = is_long;
        self.grid.remove(place);
        boundary.for_each_image(swept, self.grid.extent(), |shift| {
            self.grid.search(swept.shifted(shift), |other| {
                let other = &self.movers.awake[other];
                for_each_time_of_impact(
                    self.world,
                    [mover, other],
                    (now, shift),
                    duration,
                    held,
                    |delay, parts, is_impact| {
                        predict(
                            now + delay,
                            Trigger::of(Other::Body(other.index), is_impact),
                            other.version,
                            parts,
                        );
                    },
                );
                is_empty = false;
            });
        });
        self.grid.insert(place, swept);
        self.movers.awake[place].empty_sweeps =
            mover.empty_sweeps.saturating_add(1) * u8::from(is_empty);
    }

    /// A body that meets no one takes ever longer sweeps, so that empty space is crossed in a few.
    #[inline]
    fn sweep_duration(&self, mover: &Mover, remaining: f64) -> f64 {
        let size = mover.outer_box.size();
        let travel = mover.path.travel(remaining);
        let longest = match self.boundary.wraps() {
            true => self.boundary.bounds.size().min_element() / 4.0,
            false => f64::INFINITY,
        };
        if travel <= (self.sweep - size).min(longest) || !mover.is_solid() {
            return remaining;
        }
        let mut sweep = self.sweep;
        while sweep < 1.1 * size {
            sweep *= Grid::GROWTH;
        }
        let room = (libm::scalbn(0.999 * sweep, mover.empty_sweeps.into()) - size).min(longest);
        // Far from the origin, a shorter sweep would not change the position at all.
        let room = room.max(1e-12 * mover.path.position.abs().max_element());
        if travel <= room {
            return remaining;
        }
        let speed = mover.path.velocity.abs().max_element();
        let pull = mover.path.acceleration.abs().max_element();
        (2.0 * room / (speed + (speed * speed + 2.0 * pull * room).sqrt())).min(remaining)
    }
}

/// Calls `found` as [`for_each_impact`] does, for two movers at a time. The first has caught up, and is
/// shifted. The pairs that its island has `held` are left out.
#[inline(always)]
fn for_each_time_of_impact(
    world: &World,
    pair @ [one, other]: [&Mover; 2],
    (now, shift): (f64, DVec2),
    horizon: f64,
    held: &[PairKey],
    mut found: impl FnMut(f64, [u32; 2], bool),
) {
    // To fuse they need only touch, even if they are parting.
    let (indices, fuses) =
        (pair.map(|mover| mover.index as usize), one.collide.max(other.collide).fuses());
    let is_held = |parts| {
        !held.is_empty()
            && held.contains(&PairKey::of(world, indices[0], Other::Body(other.index), parts))
    };
    let path = if shift == DVec2::ZERO { one.path } else { one.path.shifted(shift) };
    if other.is_pending || (one.is_fixed() && other.is_fixed()) {
        return;
    }
    if one.is_plain & other.is_plain {
        let relative = if now == other.since { other.path } else { other.path_at(now) } - path;
        if let Some(time) = entry(one.outer_box + other.outer_box, fuses, relative, horizon)
            && !world.bonds.joins(indices)
            && !is_held([0; 2])
        {
            found(time, [0; 2], true);
        }
    } else if !world.bonds.joins(indices) {
        let (own, other) =
            (Trajectory { path, ..one.trajectory(world, now) }, other.trajectory(world, now));
        let seam = SEAM * own.tolerance.min(other.tolerance);
        for_each_impact([&own, &other], horizon, (fuses, seam), is_held, found);
    }
}

#[inline(always)]
fn entry(sum: RoundedBox, fuses: bool, relative: Path, horizon: f64) -> Option<f64> {
    if fuses && sum.gap(relative.position).0 <= 1e-12 * sum.reach().x {
        return Some(0.0);
    }
    sum.entry(relative, horizon)
}
