//! The acceleration of every body: uniform gravity and mutual attraction.

mod direct;
mod fmm;
mod lanes;
mod law;
mod naive;
#[cfg(test)]
mod tests;

use direct::Direct;
use fearless_simd::Level;
use flipbook_formats::scene::{Engine, Integrator, Room};
use fmm::{ErrorScale, Tree};
use glam::DVec2;
use law::Law;

use crate::math::in_parts;
use crate::world::World;

/// The acceleration towards a unit mass at a squared distance, for each unit of that distance.
#[inline]
pub(crate) fn strength(room: &Room, distance_squared: f64) -> f64 {
    room.attraction * Law::of(room).strength(distance_squared)
}

/// The energy of attraction of two unit masses at a squared distance.
#[inline]
pub(super) fn potential(room: &Room, distance_squared: f64) -> f64 {
    room.attraction * Law::of(room).potential(distance_squared)
}

/// What an engine is asked for: the field at every body, of those that are sources.
#[derive(Clone, Copy)]
struct Sum<'a> {
    level: Level,
    law: Law,
    accuracy: f64,
    positions: &'a [DVec2],
    masses: &'a [f64],
    is_source: &'a [bool],
    /// Without it the energy may be left out.
    with_potential: bool,
}

impl Sum<'_> {
    #[inline]
    fn source_mass(&self, index: usize) -> f64 {
        if self.is_source[index] { self.masses[index] } else { 0.0 }
    }
}

/// What an engine answers, for G = 1.
#[derive(Debug, Default, PartialEq)]
struct Field {
    /// The pull on each body, in the engine's own order.
    pulls: Vec<DVec2>,
    /// Each body's place in that order.
    places: Vec<u32>,
    /// The potential energy of all pairs with at least one source, each counted once.
    energy: f64,
}

impl Field {
    #[inline]
    fn pull(&self, index: usize) -> DVec2 {
        self.pulls[self.places[index] as usize]
    }
}

#[derive(Default)]
pub(crate) struct Forces {
    direct: Direct,
    tree: Tree,
    field: Field,
}

/// What `engine` comes to in the present state. `None` if nothing attracts.
pub(crate) fn engine(world: &World) -> Option<Engine> {
    /// Up to here the pair loop is done before vectors are filled.
    const FEW: usize = 8;
    /// The tree's `f32` sums cannot promise less error than this.
    const FINEST: f64 = 1e-4;
    let room = &world.room;
    // Far beyond these scales the powers of a length in its series would leave the range of `f64`.
    let suits_tree = room.accuracy >= FINEST && (1e-30..1e30).contains(&room.stage.scale);
    // Error control needs forces that change smoothly.
    let is_adaptive = room.integrator == Integrator::Adaptive;
    let engine = match room.engine {
        Engine::Auto if world.len() <= FEW => Engine::Naive,
        Engine::Auto if suits_tree && !is_adaptive && tree_work(world) < direct_work(world) => {
            Engine::Tree
        }
        Engine::Tree if suits_tree => Engine::Tree,
        Engine::Naive => Engine::Naive,
        _ => Engine::Simd,
    };
    (room.attraction != 0.0 && world.cache.sources > 0).then_some(engine)
}

/// The work of one evaluation, in ordered pairs of the direct sum.
pub(crate) fn work(world: &World) -> f64 {
    work_of(world, world.cache.sources)
}

/// The work of one evaluation if so many bodies were the sources.
pub(super) fn work_of(world: &World, sources: usize) -> f64 {
    let direct = world.len() as f64 * sources as f64;
    match engine(world) {
        None => 0.0,
        Some(Engine::Tree) => tree_work(world).min(direct),
        Some(_) => direct,
    }
}

fn direct_work(world: &World) -> f64 {
    world.len() as f64 * world.cache.sources as f64
}

/// The work of one sum by the tree, as `benches/run crossover` measures it.
fn tree_work(world: &World) -> f64 {
    world.len() as f64 * 1000.0 * libm::cbrt(0.003 / world.room.accuracy).max(1.0)
}

impl Forces {
    /// Sets the world's accelerations from its bodies and their positions. With `for_totals`, it
    /// also finds the [`potential_energy`](Self::potential_energy).
    pub fn update(&mut self, world: &mut World, for_totals: bool) {
        self.update_and_kick(world, for_totals, 0.0);
    }

    /// What the next update needs to know of the earlier ones.
    pub fn memory(&self) -> ErrorScale {
        self.tree.error_scale
    }

    /// Repeats the last update before that memory was taken.
    pub fn restore(&mut self, world: &mut World, memory: ErrorScale) {
        self.tree.error_scale.next = memory.last;
        self.update(world, true);
        self.tree.error_scale = memory;
    }

    /// Finds the accelerations anew, and gives every velocity the change in its acceleration for
    /// `time`.
    pub fn update_and_kick(&mut self, world: &mut World, for_totals: bool, time: f64) {
        let mut columns = [&mut world.acceleration, &mut world.velocity].map(std::mem::take);
        let acceleration_of =
            self.evaluate(world, &world.cache.is_source, &world.position, for_totals);
        in_parts(
            columns.each_mut().map(Vec::as_mut_slice),
            |start, [accelerations, velocities]| {
                for ((index, acceleration), velocity) in
                    (start..).zip(accelerations).zip(velocities)
                {
                    let before = std::mem::replace(acceleration, acceleration_of(index));
                    *velocity += (*acceleration - before) * time;
                }
            },
        );
        drop(acceleration_of);
        [world.acceleration, world.velocity] = columns;
    }

    /// The accelerations that the world's bodies would have at other positions, and with other sources.
    pub fn at(
        &mut self,
        world: &World,
        is_source: &[bool],
        positions: &[DVec2],
        accelerations: &mut [DVec2],
    ) {
        let acceleration_of = self.evaluate(world, is_source, positions, false);
        (0..).zip(accelerations).for_each(|(index, slot)| *slot = acceleration_of(index));
    }

    fn evaluate<'a>(
        &'a mut self,
        world: &'a World,
        is_source: &[bool],
        positions: &[DVec2],
        with_potential: bool,
    ) -> impl Fn(usize) -> DVec2 + Sync + use<'a> {
        let World { room, cache, .. } = world;
        let sum = Sum {
            level: world.level,
            law: Law::of(room),
            accuracy: room.accuracy,
            positions,
            masses: &cache.masses,
            is_source,
            with_potential,
        };
        let engine = engine(world).filter(|_| is_source.contains(&true));
        match engine {
            None => self.field.energy = 0.0,
            Some(Engine::Naive) => naive::sum(sum, &mut self.field),
            Some(Engine::Tree) => self.tree.sum(sum, &mut self.field),
            Some(_) => self.direct.sum(sum, &mut self.field),
        }
        let (gravity, field) = (world.gravity(), engine.map(|_| &self.field));
        move |index| match field {
            _ if cache.is_fixed[index] => DVec2::ZERO,
            Some(field) => gravity + field.pull(index) * room.attraction,
            None => gravity,
        }
    }

    /// The energy of attraction at the last update. Pairs that attract each other count once.
    pub fn potential_energy(&self, world: &World) -> f64 {
        world.room.attraction * self.field.energy
    }
}
