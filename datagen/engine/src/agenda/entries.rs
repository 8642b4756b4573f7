//! Bodies that enter after the start, each when its time has come and its place is free.

use std::collections::BTreeSet;

use flipbook_formats::animation::EventKind;
use flipbook_formats::scene::{Collide, Scene};
use glam::DVec2;

use super::bindings::{Bindings, End};
use crate::entrant::Entrant;
use crate::geometry::{Arena, Figure, Hull, Occupancy, Path};
use crate::journal::{Concern, Journal};
use crate::setup::{Latecomer, enter};
use crate::world::World;

/// Seconds of film that a body waits before that is reported.
const PATIENCE: f64 = 3.0;

pub(super) struct Entries {
    /// The latest first.
    ahead: Vec<Latecomer>,
    /// Those whose place was taken, the earliest first.
    waiting: Vec<Latecomer>,
}

impl Entries {
    pub fn new(mut latecomers: Vec<Latecomer>) -> Self {
        latecomers.sort_by(|a, b| a.start.total_cmp(&b.start));
        latecomers.reverse();
        Self { ahead: latecomers, waiting: Vec::new() }
    }

    pub fn who_waits(&self) -> Vec<End> {
        self.waiting.iter().map(|latecomer| End::of(&latecomer.draft)).collect()
    }

    /// Goes on to a time by which all that are `due` have entered, but for those `waiting`.
    pub fn skip_to(&mut self, due: f64, waiting: &[End]) {
        let waiting: BTreeSet<&End> = waiting.iter().collect();
        self.call(due);
        self.waiting.retain(|latecomer| waiting.contains(&End::of(&latecomer.draft)));
    }

    fn call(&mut self, due: f64) {
        self.waiting
            .extend(std::iter::from_fn(|| self.ahead.pop_if(|latecomer| latecomer.start <= due)));
    }

    pub fn next_start(&self) -> f64 {
        self.ahead.last().map_or(f64::INFINITY, |latecomer| latecomer.start)
    }

    /// Lets in those that are due by `due` and have room. Those that they are to be bonded to
    /// are not in their way. Tells whether there were any.
    pub fn admit(
        &mut self,
        scene: &Scene,
        bindings: &Bindings,
        world: &mut World,
        journal: &mut Journal,
        due: f64,
    ) -> bool {
        let held_up = self.waiting.len();
        self.call(due);
        if self.waiting.is_empty() {
            return false;
        }
        let (arena, count_before) = (Arena::new(&world.room.stage), world.len());
        let mut taken = Occupancy::new(arena, world.len(), |index| world.hull(index));
        let (outlines, mut takers) = (world.outlines.clone(), Vec::new());
        let figure = |entrant: &Entrant| outlines.figure(&entrant.body, entrant.turn.angle);
        for index in (0..world.len())
            .filter(|&index| world.is_tangible(index) && world.matter[index].end > due)
        {
            taken.add(world.position[index], figure(&world.entrant(index)));
            takers.push(End::of(&world.entrant(index)));
        }
        let mut place_in_line = 0;
        self.waiting.retain(|latecomer| {
            place_in_line += 1;
            let Some(entrant) =
                latecomer.entrant(scene, world).filter(|entrant| entrant.matter.end > due)
            else {
                return latecomer.may_yet_enter(due);
            };
            let is_solid = entrant.matter.collide.unwrap_or(world.room.collide) != Collide::Pass;
            let is_in_way =
                |key: usize| !bindings.will_join(scene, [takers[key], End::of(&entrant)], due);
            let is_free = |position, figure: Figure| {
                !is_solid || !taken.overlaps(position, figure, is_in_way)
            };
            let delay = if place_in_line > held_up { world.time - latecomer.start } else { 0.0 };
            let Some(entrant) = placed(entrant, delay, world, &arena, is_free) else { return true };
            if is_solid {
                taken.add(entrant.position, figure(&entrant));
                takers.push(End::of(&entrant));
            }
            for index in enter(scene, world, entrant, latecomer.fabric) {
                journal.record(world.event(EventKind::Add, index, None));
            }
            false
        });
        if self
            .waiting
            .first()
            .is_some_and(|first| world.time - first.start > PATIENCE * world.room.time_scale)
        {
            journal.raise(Concern::Blocked, world.time);
        }
        world.len() > count_before
    }
}

/// A body that enters `delay` after its time, where it would be by now if its way there is free,
/// and otherwise where it starts if that is.
fn placed(
    entrant: Entrant,
    delay: f64,
    world: &World,
    arena: &Arena,
    is_free: impl Fn(DVec2, Figure) -> bool,
) -> Option<Entrant> {
    let Entrant { position, velocity, .. } = entrant;
    let figure = world.outlines.figure(&entrant.body, entrant.turn.angle);
    if delay > 0.0 && entrant.turn.spin == 0.0 && !entrant.body.fixed {
        let path = Path { position, velocity, acceleration: world.gravity() };
        let way = path.bounds(delay);
        let swept = Hull { half: way.size() / 2.0, radius: 0.0 } + figure.hull();
        if is_free(way.centre(), swept.into())
            && !arena.is_near_wall(way.grown(figure.hull().reach()))
        {
            let Path { position, velocity, .. } = path.after(delay);
            return Some(Entrant { position: arena.wrapped(position), velocity, ..entrant });
        }
    }
    is_free(position, figure).then_some(entrant)
}
