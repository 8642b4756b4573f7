//! Flies all bodies through one step, taking every impact at its own time.
//!
//! A body flies in *legs*: to the end of the step, or as far as fits in a cell of the grid. The box
//! around a leg is filed there, and the bodies whose boxes it overlaps are the only ones that it
//! can hit. Their times of impact go into a queue. An impact starts a new leg for both bodies, and
//! voids what was predicted for them.

use flipbook_formats::Walls;
use flipbook_formats::animation::EventKind;
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::mover::{Mover, cell_size};
use super::queue::{Meeting, Prediction, Queue};
use super::support::Support;
use super::touch::Other;
use crate::geometry::{Arena, Grid, Path};
use crate::journal::Journal;
use crate::outcomes::fuses;
use crate::world::{Fault, World};

/// The memory that steps share.
#[derive(Default)]
pub(super) struct Flight {
    movers: Vec<Mover>,
    grid: Grid,
    queue: Queue,
}

/// One step in progress. Its times count from the start of the step.
pub(super) struct Step<'a> {
    pub world: &'a mut World,
    pub journal: &'a mut Journal,
    pub support: Option<&'a Support>,
    pub movers: &'a mut Vec<Mover>,
    grid: &'a mut Grid,
    queue: &'a mut Queue,
    pub arena: Arena,
    pub now: f64,
    pub end: f64,
}

impl Flight {
    /// Flies for `dt` and gives the time flown. Without `support`, that is less if something comes
    /// to rest.
    pub fn run(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        dt: f64,
        support: Option<&Support>,
    ) -> Result<f64, Fault> {
        /// Legs and impacts of one body in one step.
        const MOST_CHANGES: u32 = 100_000_000;
        let Self { movers, grid, queue } = self;
        let (arena, start) = (Arena::new(&world.room.stage), world.time);
        let mut step =
            Step { world, journal, support, movers, grid, queue, arena, now: 0.0, end: dt };
        step.begin();
        while let Some(Prediction { time, body, meeting, versions }) = step.queue.pop() {
            if versions != step.versions(body, meeting) {
                continue;
            }
            (step.now, step.world.time) = (time, start + time);
            match meeting {
                Meeting::Touch(Other::Wall(_)) if arena.walls == Walls::Remove => step.leave(body),
                Meeting::Touch(other) => step.hit(body, other),
                Meeting::LegEnd => step.relaunch(body),
            }
            if step.movers[body].version > MOST_CHANGES {
                return Err(Fault::TooFast(step.world.bodies[body]));
            }
        }
        step.finish();
        step.world.time = start + step.end;
        Ok(step.end)
    }
}

impl Step<'_> {
    fn begin(&mut self) {
        self.queue.clear();
        self.movers.clear();
        self.movers.extend((0..self.world.len()).map(|index| Mover::new(self.world, index, 0.0)));
        if let Some(support) = self.support {
            for (index, mover) in
                self.movers.iter_mut().enumerate().filter(|(index, _)| support.is_held(*index))
            {
                (mover.path.acceleration, mover.owed) = (DVec2::ZERO, support.half_kicks[index]);
            }
            support.watched.iter().for_each(|&(body, other)| self.predict_watched(body, other));
            if self.queue.is_empty() && !support.is_calm.contains(&false) {
                return;
            }
        }
        let solid = self.movers.iter().filter(|mover| mover.is_solid()).count();
        self.grid.reset(cell_size(self.movers, self.end), solid);
        // A pair is found by the later of the two to be filed, so those that need not search go first.
        let support = self.support;
        let searches = |index: usize, mover: &Mover| {
            !(mover.is_fixed() || support.is_some_and(|s| s.is_calm[index]))
        };
        for (index, mover) in self.movers.iter().enumerate() {
            if mover.is_solid() && !searches(index, mover) {
                self.grid.insert(index, mover.swept(self.end));
            }
        }
        for index in 0..self.movers.len() {
            if searches(index, &self.movers[index]) {
                self.start_leg(index);
            }
        }
    }

    fn predict_watched(&mut self, body: usize, other: Other) {
        let mover = &self.movers[body];
        let time = match other {
            Other::Wall(wall) => self.arena.entry(wall, mover.hull, mover.path, self.end),
            Other::Body(other) => {
                let other = &self.movers[other as usize];
                let relative = other.path - mover.path;
                let position = self.arena.nearest(relative.position);
                time_to_touch(mover, other, Path { position, ..relative }, self.end)
            }
        };
        let prediction =
            |time| Prediction { time, body, meeting: Meeting::Touch(other), versions: [0; 2] };
        time.into_iter().for_each(|time| self.queue.push(prediction(time)));
    }

    fn versions(&self, body: usize, meeting: Meeting) -> [u32; 2] {
        let other = if let Meeting::Touch(Other::Body(other)) = meeting {
            self.movers[other as usize].version
        } else {
            0
        };
        [self.movers[body].version, other]
    }

    /// Ends the step now.
    pub fn stop(&mut self) {
        self.end = self.now;
        self.queue.clear();
    }

    /// Moves the start of a body's flight to now.
    pub fn catch_up(&mut self, index: usize) {
        let mover = &mut self.movers[index];
        (mover.path, mover.since) = (mover.path_at(self.now), self.now);
    }

    /// Voids what was predicted for a body, and predicts again.
    pub fn relaunch(&mut self, index: usize) {
        self.catch_up(index);
        self.movers[index].version += 1;
        self.start_leg(index);
    }

    fn start_leg(&mut self, index: usize) {
        let (now, end, arena) = (self.now, self.end, self.arena);
        let mover = &mut self.movers[index];
        let inside = arena.wrapped(mover.path.position);
        self.journal.energy_changed |=
            std::mem::replace(&mut mover.path.position, inside) != inside;
        let mover = &self.movers[index];
        let duration = self.leg_duration(mover);
        let swept = mover.swept(duration);

        let queue = &mut *self.queue;
        let mut predict = |delay: f64, meeting, other_version| {
            let versions = [mover.version, other_version];
            queue.push(Prediction { time: (now + delay).min(end), body: index, meeting, versions });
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
        self.grid.remove(index);
        arena.for_each_image(swept, self.grid.extent(), |shift| {
            let path = mover.path.shifted(shift);
            self.grid.search(swept.shifted(shift), |neighbour| {
                let other = &self.movers[neighbour];
                if let Some(delay) =
                    time_to_touch(mover, other, other.path_at(now) - path, duration)
                {
                    predict(delay, Meeting::Touch(Other::Body(neighbour as u32)), other.version);
                }
                is_lonely = false;
            });
        });
        self.grid.insert(index, swept);
        self.movers[index].lonely_legs =
            if is_lonely { mover.lonely_legs.saturating_add(1) } else { 0 };
    }

    /// To the end of the step, or for as long as the leg fits in a cell. A body that meets no one
    /// takes ever larger cells, so that empty space is crossed in a few legs.
    fn leg_duration(&self, mover: &Mover) -> f64 {
        let remaining = self.end - self.now;
        if !mover.is_solid() {
            return remaining;
        }
        let boldness = libm::scalbn(1.0, mover.lonely_legs.into());
        let mut room = 0.999 * self.grid.cell_for(1.1 * mover.size()) * boldness - mover.size();
        if self.arena.wraps() {
            room = room.min(self.arena.bounds.size().min_element() / 4.0);
        }
        // Far from the origin, a shorter leg would not change the position at all.
        room = room.max(1e-12 * mover.path.position.abs().max_element());
        if mover.travel(remaining) <= room {
            return remaining;
        }
        let speed = mover.path.velocity.abs().max_element();
        let pull = mover.path.acceleration.abs().max_element();
        (2.0 * room / (speed + (speed * speed + 2.0 * pull * room).sqrt())).min(remaining)
    }

    /// Writes a body's present state to the world, for an outcome to work on. What it is owed is
    /// settled, as if it were to fly on under its whole acceleration.
    pub fn store(&mut self, index: usize) {
        let (mover, remaining) = (&self.movers[index], self.end - self.now);
        let (path, acceleration) = (mover.path_at(self.now), self.world.acceleration[index]);
        self.world.position[index] = path.position;
        self.world.velocity[index] =
            path.velocity + mover.owed + (path.acceleration - acceleration) * remaining;
    }

    /// Takes over a body that an outcome has changed or added.
    pub fn load(&mut self, index: usize) {
        let mover = Mover::new(self.world, index, self.now);
        match self.movers.get_mut(index) {
            Some(old) => *old = Mover { version: old.version, ..mover },
            None => self.movers.push(mover),
        }
        self.relaunch(index);
    }

    /// Forgets a body that the world has removed.
    pub fn discard(&mut self, index: usize) {
        let mover = &mut self.movers[index];
        (mover.version, mover.collide) = (mover.version + 1, Collide::Pass);
        self.grid.remove(index);
    }

    /// Takes a body out of the room.
    fn leave(&mut self, index: usize) {
        self.store(index);
        self.journal.record(self.world.event(EventKind::Remove, index, None));
        self.world.remove(index);
        self.discard(index);
    }

    fn finish(&mut self) {
        for (index, mover) in self.movers.iter().enumerate().filter(|(_, mover)| !mover.is_fixed())
        {
            let path = mover.path_at(self.end);
            self.world.position[index] = self.arena.wrapped(path.position);
            self.world.velocity[index] = path.velocity + mover.owed;
            self.journal.energy_changed |= self.world.position[index] != path.position;
        }
    }
}

/// When within `horizon` two bodies hit. To fuse they need only touch, even if they are parting.
#[inline]
fn time_to_touch(one: &Mover, other: &Mover, relative: Path, horizon: f64) -> Option<f64> {
    let hull = one.hull + other.hull;
    let is_fusing = fuses(one.collide.max(other.collide)) && !(one.is_fixed() && other.is_fixed());
    if is_fusing && hull.gap(relative.position).0 <= 1e-12 * hull.reach().x {
        return Some(0.0);
    }
    hull.entry(relative, horizon)
}
