//! Flies all bodies through one step, taking every impact at its own time.
//!
//! A body flies in *legs*: to the end of the step, or as far as fits in a cell of the grid. The box
//! around a leg is filed there, and the bodies whose boxes it overlaps are the only ones that it
//! can hit. Their times of impact go into a queue. An impact starts a new leg for both bodies, and
//! voids what was predicted for them.

use flipbook_formats::Walls;
use flipbook_formats::animation::{Event, EventKind};
use flipbook_formats::scene::Collide;
use glam::DVec2;

use super::Course;
use super::queue::{Meeting, Prediction, Queue};
use crate::geometry::{Arena, Grid, Hull, Path, quantile};
use crate::journal::Journal;
use crate::world::{Fault, World};

/// A body during the step, laid out for the loops that predict its impacts.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    /// Its flight from the time `since` on.
    pub path: Path,
    pub since: f64,
    pub hull: Hull,
    pub inverse_mass: f64,
    /// Counts the changes to its flight.
    pub version: u32,
    /// Its impacts in this step that lost energy.
    pub losses: u32,
    /// Its impacts in this step that came with no way travelled since the last.
    pub stalls: u32,
    /// Its legs in a row with no neighbour.
    lonely_legs: u16,
    is_solid: bool,
    is_gone: bool,
}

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
    pub movers: &'a mut Vec<Mover>,
    grid: &'a mut Grid,
    queue: &'a mut Queue,
    pub arena: Arena,
    pub now: f64,
    pub end: f64,
    /// Velocity that bodies get at the end, for an acceleration that they stopped following.
    pub owed: Vec<(usize, DVec2)>,
}

impl Flight {
    pub fn run(
        &mut self,
        world: &mut World,
        journal: &mut Journal,
        dt: f64,
        course: Course,
    ) -> Result<(), Fault> {
        /// Legs and impacts of one body in one step.
        const MOST_CHANGES: u32 = 100_000_000;
        let Self { movers, grid, queue } = self;
        let arena = Arena::new(&world.room.stage);
        let mut step = Step {
            world,
            journal,
            movers,
            grid,
            queue,
            arena,
            now: 0.0,
            end: dt,
            owed: Vec::new(),
        };
        step.begin(course);
        while let Some(Prediction { time, body, meeting, versions }) = step.queue.pop() {
            if versions != step.versions(body, meeting) {
                continue;
            }
            step.now = time;
            match meeting {
                Meeting::Body(other) => step.hit_body(body, other),
                Meeting::Wall(_) if arena.walls == Walls::Remove => step.leave(body),
                Meeting::Wall(wall) => step.hit_wall(body, wall),
                Meeting::LegEnd => step.relaunch(body),
            }
            if step.movers[body].version > MOST_CHANGES {
                return Err(Fault::TooFast(step.world.bodies[body]));
            }
        }
        step.finish();
        Ok(())
    }
}

impl Mover {
    fn new(world: &World, index: usize) -> Self {
        let (position, velocity) = (world.position[index], world.velocity[index]);
        Self {
            path: Path { position, velocity, acceleration: world.acceleration[index] },
            since: 0.0,
            hull: world.hull(index),
            inverse_mass: world.inverse_mass(index),
            version: 0,
            losses: 0,
            stalls: 0,
            lonely_legs: 0,
            is_solid: world.collide(index) != Collide::Pass,
            is_gone: false,
        }
    }

    pub fn is_fixed(&self) -> bool {
        self.inverse_mass == 0.0
    }

    /// Its flight from `time` on.
    pub fn path_at(&self, time: f64) -> Path {
        self.path.after(time - self.since)
    }

    fn size(&self) -> f64 {
        2.0 * self.hull.reach().max_element()
    }

    /// At least as far as it goes along either axis in `time`.
    fn travel(&self, time: f64) -> f64 {
        (self.path.velocity.abs() + self.path.acceleration.abs() * (0.5 * time)).max_element()
            * time
    }
}

impl Step<'_> {
    fn begin(&mut self, course: Course) {
        self.queue.clear();
        self.movers.clear();
        self.movers.extend((0..self.world.len()).map(|index| Mover::new(self.world, index)));
        if course == Course::Straight {
            for Mover { path, .. } in self.movers.iter_mut() {
                path.velocity += std::mem::take(&mut path.acceleration) * self.end;
            }
        }
        let solid = self.movers.iter().filter(|mover| mover.is_solid).count();
        self.grid.reset(self.cell_size(), solid);
        // A pair is found by the later of the two to be filed, and fixed bodies do not search.
        for (index, mover) in self.movers.iter().enumerate() {
            if mover.is_fixed() && mover.is_solid {
                self.grid.insert(index, mover.path.bounds(0.0).grown(mover.hull.reach()));
            }
        }
        for index in 0..self.movers.len() {
            if !self.movers[index].is_fixed() {
                self.start_leg(index);
            }
        }
    }

    /// A cell that holds a usual body with its way in this step, if that way is not so long that it
    /// passes many others.
    fn cell_size(&self) -> f64 {
        let movers = &self.movers[..];
        let of = |share, value: &dyn Fn(&Mover) -> f64| {
            quantile(movers.len(), share, |index| value(&movers[index]))
        };
        let size = of(0.95, &Mover::size).min(3.0 * of(0.5, &Mover::size));
        let travel = of(0.95, &|mover| mover.travel(self.end));
        let spread = |axis: usize| {
            of(0.9, &|mover| mover.path.position[axis])
                - of(0.1, &|mover| mover.path.position[axis])
        };
        let spacing = (spread(0) * spread(1) / movers.len().max(1) as f64).sqrt();
        (1.25 * (size + travel.min(size.max(spacing)))).max(f64::MIN_POSITIVE)
    }

    fn versions(&self, body: usize, meeting: Meeting) -> [u32; 2] {
        let other = if let Meeting::Body(other) = meeting { self.movers[other].version } else { 0 };
        [self.movers[body].version, other]
    }

    /// Moves the start of a body's flight to now.
    pub fn catch_up(&mut self, index: usize) {
        let mover = &mut self.movers[index];
        (mover.path, mover.since) = (mover.path_at(self.now), self.now);
    }

    /// Voids what was predicted for a body, and predicts again.
    pub fn relaunch(&mut self, index: usize) {
        if !self.movers[index].is_fixed() {
            self.catch_up(index);
            self.movers[index].version += 1;
            self.start_leg(index);
        }
    }

    fn start_leg(&mut self, index: usize) {
        let (now, arena) = (self.now, self.arena);
        self.movers[index].path.position = arena.wrapped(self.movers[index].path.position);
        let mover = self.movers[index];
        let duration = self.leg_duration(&mover);
        // The margin keeps bodies that touch exactly from missing each other by a rounding error.
        let margin = 1e-9 * mover.hull.reach() + 1e-15 * mover.path.position.abs();
        let swept = mover.path.bounds(duration).grown(mover.hull.reach() + margin);

        let (queue, end) = (&mut *self.queue, self.end);
        let mut predict = |delay: f64, meeting, other_version| {
            let versions = [mover.version, other_version];
            queue.push(Prediction { time: (now + delay).min(end), body: index, meeting, versions });
        };
        if duration < end - now {
            predict(duration, Meeting::LegEnd, 0);
        }
        for &wall in arena.walls_near(swept) {
            if let Some(delay) = arena.entry(wall, mover.hull, mover.path, duration) {
                predict(delay, Meeting::Wall(wall), 0);
            }
        }
        if !mover.is_solid {
            return;
        }
        let mut is_lonely = true;
        self.grid.remove(index);
        arena.for_each_image(swept, self.grid.extent(), |shift| {
            self.grid.search(swept.shifted(shift), |neighbour| {
                let other = &self.movers[neighbour];
                let path = other.path_at(now) - mover.path.shifted(shift);
                if let Some(delay) = (mover.hull + other.hull).entry(path, duration) {
                    predict(delay, Meeting::Body(neighbour), other.version);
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
        if !mover.is_solid {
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

    /// Takes a body out of the room.
    fn leave(&mut self, index: usize) {
        self.catch_up(index);
        self.record(EventKind::Remove, index, None, self.movers[index].path.position, 0.0);
        self.movers[index].version += 1;
        self.movers[index].is_gone = true;
        self.grid.remove(index);
        self.world.remove(index);
    }

    pub fn record(
        &mut self,
        kind: EventKind,
        a: usize,
        b: Option<usize>,
        place: DVec2,
        impulse: f64,
    ) {
        let (id, DVec2 { x, y }) =
            (|index: usize| self.world.bodies[index].id, self.arena.wrapped(place));
        let time = self.world.time + self.now;
        self.journal.record(Event { time, kind, a: id(a), b: b.map(id), x, y, impulse });
    }

    fn finish(self) {
        for (index, mover) in self.movers.iter().enumerate() {
            if !(mover.is_fixed() || mover.is_gone) {
                let path = mover.path_at(self.end);
                self.world.position[index] = self.arena.wrapped(path.position);
                self.world.velocity[index] = path.velocity;
            }
        }
        for (index, velocity) in self.owed {
            self.world.velocity[index] += velocity;
        }
    }
}
