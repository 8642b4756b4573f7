//! Predicts the impacts of a body, one leg of its flight at a time.
//!
//! A leg goes to the end of the step, or as far as fits in a box of the usual size. That box is
//! filed in a grid, and the bodies whose boxes it overlaps are the only ones that it can hit. Beside
//! the soft contacts, a body that has not been launched stays in its berth and is found by that.

use flipbook_formats::Walls;
use glam::DVec2;

use super::flight::{Scope, Step};
use super::mover::Mover;
use super::queue::{Meeting, Prediction};
use super::support::Bearing;
use super::touch::{Other, overlap_of};
use crate::geometry::{Grid, Hull, Path, Piece};
use crate::outcomes::fuses;
use crate::world::World;

impl Step<'_> {
    /// Wakes bodies at the start of the step, and starts their legs.
    ///
    /// The usual one goes to the end of the step and meets no wall. Its neighbours are only noted,
    /// and met in a loop of their own, so that no search has to wait for the one before.
    pub(super) fn launch(&mut self, indices: &[u32]) {
        /// Pairs whose bodies are still in the cache.
        const BATCH: usize = 200;
        let is_plain = !self.arena.wraps() && self.support.is_none();
        let mut pairs = Vec::new();
        for index in indices.iter().map(|&index| index as usize) {
            if self.world.census.is_fixed[index] {
                continue;
            }
            let (mover, place) =
                (Mover::at_start(self.world, self.support, index), self.movers.awake.len());
            let swept = mover.swept(self.end);
            let is_usual =
                swept.size().max_element() <= self.leg && !self.arena.is_near_wall(swept);
            self.movers.add(Mover { is_launched: true, ..mover });
            if is_plain && is_usual && mover.is_solid() {
                self.grid.gather(swept, place as u32, &mut pairs);
                self.grid.insert(place, swept);
            } else {
                self.start_leg(place);
            }
            if pairs.len() > BATCH {
                self.predict_pairs(&mut pairs);
            }
        }
        self.predict_pairs(&mut pairs);
    }

    fn predict_pairs(&mut self, pairs: &mut Vec<[u32; 2]>) {
        for [one, other] in pairs.drain(..) {
            let (one, other) =
                (&self.movers.awake[one as usize], &self.movers.awake[other as usize]);
            for_each_touch(
                self.world,
                [one, other],
                other.path - one.path,
                self.end,
                |time, parts| {
                    let (body, meeting) =
                        (one.index as usize, Meeting::Touch(Other::Body(other.index)));
                    self.queue.push(Prediction { time, body, meeting, versions: [0; 2], parts });
                },
            );
        }
    }

    /// `place` is that of the mover, which has caught up.
    pub(super) fn start_leg(&mut self, place: usize) {
        let (now, end, arena) = (self.now, self.end, &self.arena);
        if arena.wraps() {
            let position = &mut self.movers.awake[place].path.position;
            let inside = arena.wrapped(*position);
            self.journal.energy_changed |= std::mem::replace(position, inside) != inside;
        }
        let mover = &self.movers.awake[place];
        let duration = self.leg_duration(mover);
        let swept = mover.swept(duration);

        let queue = &mut *self.queue;
        let mut predict = |delay: f64, meeting, other_version, parts| {
            let (body, versions) = (mover.index as usize, [mover.version, other_version]);
            queue.push(Prediction { time: (now + delay).min(end), body, meeting, versions, parts });
        };
        if duration < end - now {
            predict(duration, Meeting::LegEnd, 0, [0; 2]);
        }
        if arena.is_near_wall(swept) && !mover.is_fixed() {
            let mut meet_walls = |part: u32, (centre, hull): (DVec2, Hull)| {
                for &wall in arena.walls_of(hull) {
                    if let Some(delay) =
                        arena.entry(wall, hull, mover.path.shifted(centre), duration)
                    {
                        predict(delay, Meeting::Touch(Other::Wall(wall)), 0, [part, 0]);
                    }
                }
            };
            if mover.is_plain || arena.walls == Walls::Remove {
                meet_walls(0, (DVec2::ZERO, arena.trigger(mover.hull)));
            } else {
                let figure = self.world.figure(mover.index as usize);
                figure.parts().for_each(|part| meet_walls(part, figure.piece(part).boxed()));
            }
        }
        if !mover.is_solid() {
            return;
        }
        let mut is_lonely = true;
        let mut meet = |other: &Mover, path: Path| {
            for_each_touch(
                self.world,
                [mover, other],
                other.path_at(now) - path,
                duration,
                |delay, parts| {
                    predict(delay, Meeting::Touch(Other::Body(other.index)), other.version, parts);
                },
            );
            is_lonely = false;
        };
        self.grid.remove(place);
        arena.for_each_image(swept, self.grid.extent(), |shift| {
            let path = mover.path.shifted(shift);
            self.grid.search(swept.shifted(shift), |other| meet(&self.movers.awake[other], path));
        });
        if let Scope::Beside(resting) = self.scope {
            let berths = resting.near.grid();
            arena.for_each_image(swept, berths.extent(), |shift| {
                berths.search(swept.shifted(shift), |other| {
                    if !self.movers.get(other).is_some_and(|other| other.is_launched) {
                        let other = Mover::at_start(self.world, self.support, other);
                        meet(&other, mover.path.shifted(shift));
                    }
                });
            });
        }
        self.grid.insert(place, swept);
        self.movers.awake[place].lonely_legs =
            mover.lonely_legs.saturating_add(1) * u8::from(is_lonely);
    }

    /// A body that meets no one takes ever longer legs, so that empty space is crossed in a few.
    #[inline]
    fn leg_duration(&self, mover: &Mover) -> f64 {
        let (remaining, size) = (self.end - self.now, mover.hull.size());
        let travel = mover.path.travel(remaining);
        let longest = match self.arena.wraps() {
            true => self.arena.bounds.size().min_element() / 4.0,
            false => f64::INFINITY,
        };
        if travel <= (self.leg - size).min(longest) || !mover.is_solid() {
            return remaining;
        }
        let mut leg = self.leg;
        while leg < 1.1 * size {
            leg *= Grid::GROWTH;
        }
        let room = (libm::scalbn(0.999 * leg, mover.lonely_legs.into()) - size).min(longest);
        // Far from the origin, a shorter leg would not change the position at all.
        let room = room.max(1e-12 * mover.path.position.abs().max_element());
        if travel <= room {
            return remaining;
        }
        let speed = mover.path.velocity.abs().max_element();
        let pull = mover.path.acceleration.abs().max_element();
        (2.0 * room / (speed + (speed * speed + 2.0 * pull * room).sqrt())).min(remaining)
    }

    /// Predicts the impact of two that stay in their berths.
    pub(super) fn predict_watched(&mut self, Bearing { body, other, parts, .. }: Bearing) {
        let (body, world) = (body as usize, &*self.world);
        let mover = Mover::at_start(world, self.support, body);
        let time = match other {
            Other::Wall(wall) => {
                let (centre, hull) = world.figure(body).piece(parts[0]).boxed();
                self.arena.entry(wall, hull, mover.path.shifted(centre), self.end)
            }
            Other::Body(index) => {
                let other = Mover::at_start(world, self.support, index as usize);
                let (relative, fuses) =
                    (other.path - mover.path, fuse_at_a_touch([&mover, &other]));
                if mover.is_plain && other.is_plain {
                    let position = self.arena.nearest(relative.position);
                    hull_entry(
                        mover.hull + other.hull,
                        fuses,
                        Path { position, ..relative },
                        self.end,
                    )
                } else {
                    let sum = overlap_of(world, [body, index as usize], parts);
                    let position = self.arena.nearest_to(sum.boxed().0, relative.position);
                    piece_entry(&sum, fuses, Path { position, ..relative }, self.end)
                }
            }
        };
        if let Some(time) = time {
            self.queue.push(Prediction {
                time,
                body,
                meeting: Meeting::Touch(other),
                versions: [0; 2],
                parts,
            });
        }
    }
}

/// Calls `found` with each time within `horizon` at which a part of one body hits one of the other.
#[inline(always)]
fn for_each_touch(
    world: &World,
    pair @ [one, other]: [&Mover; 2],
    relative: Path,
    horizon: f64,
    mut found: impl FnMut(f64, [u32; 2]),
) {
    let (indices, fuses) = (pair.map(|mover| mover.index as usize), fuse_at_a_touch(pair));
    if one.is_plain & other.is_plain {
        if let Some(time) = hull_entry(one.hull + other.hull, fuses, relative, horizon)
            && !world.bonds.joins(indices)
        {
            found(time, [0; 2]);
        }
    } else if !world.bonds.joins(indices) {
        let ([one, other], mut touches) = (indices.map(|index| world.figure(index)), Vec::new());
        one.pairs_near(&other, relative.bounds(horizon), |parts| {
            let sum = one.piece(parts[0]).against(&other.piece(parts[1]));
            touches.extend(piece_entry(&sum, fuses, relative, horizon).map(|time| (time, parts)));
        });
        touches.into_iter().for_each(|(time, parts)| found(time, parts));
    }
}

/// To fuse they need only touch, even if they are parting.
#[inline(always)]
fn fuse_at_a_touch([one, other]: [&Mover; 2]) -> bool {
    fuses(one.collide.max(other.collide)) && !(one.is_fixed() && other.is_fixed())
}

#[inline(always)]
fn hull_entry(sum: Hull, fuses: bool, relative: Path, horizon: f64) -> Option<f64> {
    if fuses && sum.gap(relative.position).0 <= 1e-12 * sum.reach().x {
        return Some(0.0);
    }
    sum.entry(relative, horizon)
}

fn piece_entry(sum: &Piece, fuses: bool, relative: Path, horizon: f64) -> Option<f64> {
    if fuses && sum.gap(relative.position).0 <= 1e-12 * sum.bounds().size().x {
        return Some(0.0);
    }
    sum.entry(relative, horizon)
}
