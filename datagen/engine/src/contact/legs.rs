//! Predicts the impacts of a body, one leg of its flight at a time.
//!
//! A leg goes to the end of the step, or as far as fits in a box of the usual size. That box is
//! filed in a grid, and the bodies whose boxes it overlaps are the only ones that it can hit. Beside
//! the soft contacts, a body that has not been launched stays in its berth and is found by that.

use super::flight::{Scope, Step};
use super::mover::Mover;
use super::queue::{Meeting, Prediction};
use super::touch::Other;
use crate::geometry::{Grid, Path};
use crate::outcomes::fuses;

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
            if let Some(time) = time_to_touch(one, other, other.path - one.path, self.end) {
                let (body, meeting) =
                    (one.index as usize, Meeting::Touch(Other::Body(other.index)));
                self.queue.push(Prediction { time, body, meeting, versions: [0; 2] });
            }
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
        let mut predict = |delay: f64, meeting, other_version| {
            let (body, versions) = (mover.index as usize, [mover.version, other_version]);
            queue.push(Prediction { time: (now + delay).min(end), body, meeting, versions });
        };
        if duration < end - now {
            predict(duration, Meeting::LegEnd, 0);
        }
        if arena.is_near_wall(swept) && !mover.is_fixed() {
            let trigger = arena.trigger(mover.hull);
            for &wall in arena.walls_of(trigger) {
                if let Some(delay) = arena.entry(wall, trigger, mover.path, duration) {
                    predict(delay, Meeting::Touch(Other::Wall(wall)), 0);
                }
            }
        }
        if !mover.is_solid() {
            return;
        }
        let mut is_lonely = true;
        let mut meet = |other: &Mover, path: Path| {
            if let Some(delay) = time_to_touch(mover, other, other.path_at(now) - path, duration) {
                predict(delay, Meeting::Touch(Other::Body(other.index)), other.version);
            }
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
    pub(super) fn predict_watched(&mut self, body: usize, other: Other) {
        let mover = Mover::at_start(self.world, self.support, body);
        let time = match other {
            Other::Wall(wall) => self.arena.entry(wall, mover.hull, mover.path, self.end),
            Other::Body(other) => {
                let other = Mover::at_start(self.world, self.support, other as usize);
                let relative = other.path - mover.path;
                let position = self.arena.nearest(relative.position);
                time_to_touch(&mover, &other, Path { position, ..relative }, self.end)
            }
        };
        if let Some(time) = time {
            self.queue.push(Prediction {
                time,
                body,
                meeting: Meeting::Touch(other),
                versions: [0; 2],
            });
        }
    }
}

/// When within `horizon` two bodies hit. To fuse they need only touch, even if they are parting.
#[inline(always)]
fn time_to_touch(one: &Mover, other: &Mover, relative: Path, horizon: f64) -> Option<f64> {
    let hull = one.hull + other.hull;
    let is_fusing = fuses(one.collide.max(other.collide)) && !(one.is_fixed() && other.is_fixed());
    if is_fusing && hull.gap(relative.position).0 <= 1e-12 * hull.reach().x {
        return Some(0.0);
    }
    hull.entry(relative, horizon)
}
