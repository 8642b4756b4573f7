//! The acceleration of every body: uniform gravity, mutual attraction and the forces between charges.

mod coulomb;
mod direct;
mod fmm;
mod lanes;
mod law;
mod naive;
#[cfg(test)]
mod tests;

use coulomb::Coulomb;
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

/// The energy of two unit charges at a squared distance.
pub(super) fn electric_potential(room: &Room, distance_squared: f64) -> f64 {
    -room.coulomb * Law::of(room).potential(distance_squared)
}

/// The forces of attraction and of charges on the first body of a pair, if the second is at `offset` from it.
#[inline]
pub(crate) fn pair_force(world: &World, [own, other]: [usize; 2], offset: DVec2) -> [DVec2; 2] {
    let unit = offset * Law::of(&world.room).strength(offset.length_squared());
    let masses = world.cache.masses[own] * world.cache.masses[other];
    let charges = world.properties(own).charge * world.properties(other).charge;
    [unit * (world.room.attraction * masses), unit * (-world.room.coulomb * charges)]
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

/// The engines, with the memory that they keep from sum to sum.
#[derive(Default)]
struct Summation {
    direct: Direct,
    tree: Tree,
    field: Field,
}

impl Summation {
    fn sum(&mut self, engine: Engine, sum: Sum) -> &Field {
        match engine {
            Engine::Naive => naive::sum(sum, &mut self.field),
            Engine::Tree => self.tree.sum(sum, &mut self.field),
            _ => self.direct.sum(sum, &mut self.field),
        }
        &self.field
    }
}

/// The size of a sum.
#[derive(Clone, Copy)]
struct Workload {
    count: usize,
    sources: usize,
    accuracy: f64,
    /// How often the tree is walked for it.
    passes: f64,
}

impl Workload {
    /// That of attraction. `None` if nothing attracts.
    fn of_masses(world: &World) -> Option<Self> {
        let (count, sources, accuracy) = (world.len(), world.cache.sources, world.room.accuracy);
        attracts(world).then_some(Self { count, sources, accuracy, passes: 1.0 })
    }

    /// What `engine` comes to.
    fn engine(self, room: &Room) -> Engine {
        /// Up to here the pair loop is done before vectors are filled.
        const FEW: usize = 8;
        /// The tree's `f32` sums cannot promise less error than this.
        const FINEST: f64 = 1e-4;
        // Far beyond these scales the powers of a length in its series would leave the range of `f64`.
        let suits_tree = self.accuracy >= FINEST && (1e-30..1e30).contains(&room.stage.scale);
        // Error control needs forces that change smoothly.
        let is_adaptive = room.integrator == Integrator::Adaptive;
        match room.engine {
            Engine::Auto if self.count <= FEW => Engine::Naive,
            Engine::Auto if suits_tree && !is_adaptive && self.by_tree() < self.direct() => {
                Engine::Tree
            }
            Engine::Tree if suits_tree => Engine::Tree,
            Engine::Naive => Engine::Naive,
            _ => Engine::Simd,
        }
    }

    /// The work of the direct sum, in ordered pairs. That is the unit of all work.
    fn direct(self) -> f64 {
        self.count as f64 * self.sources as f64
    }

    /// The work of the tree, as `benches/run crossover` measures it.
    fn by_tree(self) -> f64 {
        self.passes * self.count as f64 * 1000.0 * libm::cbrt(0.003 / self.accuracy).max(1.0)
    }

    /// The work of the engine that it takes, if there were so many `sources`.
    fn work(self, room: &Room, sources: usize) -> f64 {
        let direct = Self { sources, ..self }.direct();
        if self.engine(room) == Engine::Tree { self.by_tree().min(direct) } else { direct }
    }
}

pub(crate) fn attracts(world: &World) -> bool {
    world.room.attraction != 0.0 && world.cache.sources > 0
}

/// Whether any charge acts on another.
pub(crate) fn charges_act(world: &World) -> bool {
    coulomb::workload(world).is_some()
}

/// What `engine` comes to in the present state. `None` if no body acts on another from afar.
pub(crate) fn engine(world: &World) -> Option<Engine> {
    Some(Workload::of_masses(world).or_else(|| coulomb::workload(world))?.engine(&world.room))
}

/// The work of one evaluation, in ordered pairs of the direct sum.
pub(crate) fn work(world: &World) -> f64 {
    let workloads = [Workload::of_masses(world), coulomb::workload(world)].into_iter().flatten();
    workloads
        .map(|workload| workload.work(&world.room, workload.sources))
        .fold(0.0, |sum, work| sum + work)
}

/// The work of one evaluation if so many bodies were the sources.
pub(super) fn work_of(world: &World, sources: usize) -> f64 {
    let workload = Workload::of_masses(world).or_else(|| coulomb::workload(world));
    workload.map_or(0.0, |workload| workload.work(&world.room, sources))
}

#[derive(Default)]
pub(crate) struct Forces {
    masses: Summation,
    /// Whether the field of `masses` is that of the last evaluation.
    has_field: bool,
    charges: Coulomb,
}

impl Forces {
    /// Sets the world's accelerations from its bodies and their positions. With `for_totals`, it
    /// also finds the [`potential_energies`](Self::potential_energies).
    pub fn update(&mut self, world: &mut World, for_totals: bool) {
        self.update_and_kick(world, for_totals, 0.0);
    }

    /// What the next update needs to know of the earlier ones.
    pub fn memory(&self) -> [ErrorScale; 3] {
        let [positive, negative] = &self.charges.summations;
        [&self.masses, positive, negative].map(|summation| summation.tree.error_scale)
    }

    /// Repeats the last update before that memory was taken.
    pub fn restore(&mut self, world: &mut World, memory: [ErrorScale; 3]) {
        self.set_memory(memory.map(|scale| ErrorScale { next: scale.last, ..scale }));
        self.update(world, true);
        self.set_memory(memory);
    }

    fn set_memory(&mut self, memory: [ErrorScale; 3]) {
        let [positive, negative] = &mut self.charges.summations;
        for (summation, scale) in [&mut self.masses, positive, negative].into_iter().zip(memory) {
            summation.tree.error_scale = scale;
        }
    }

    /// Finds the accelerations anew, and gives every velocity the change in its acceleration for
    /// `time`.
    pub fn update_and_kick(&mut self, world: &mut World, for_totals: bool, time: f64) {
        let mut columns = [&mut world.acceleration, &mut world.velocity].map(std::mem::take);
        self.evaluate(world, &world.cache.is_source, &world.position, for_totals);
        let gravity_on = self.gravity(world);
        in_parts(
            columns.each_mut().map(Vec::as_mut_slice),
            |start, [accelerations, velocities]| {
                for ((index, acceleration), velocity) in
                    (start..).zip(accelerations).zip(velocities)
                {
                    let mut fresh = gravity_on(index);
                    if let Some(driving) = world.driving.get(index) {
                        fresh += driving.truncate();
                    }
                    *velocity += (fresh - std::mem::replace(acceleration, fresh)) * time;
                }
            },
        );
        drop(gravity_on);
        for (index, electric) in self.electric_accelerations(world) {
            columns[0][index] += electric;
            columns[1][index] += electric * time;
        }
        [world.acceleration, world.velocity] = columns;
    }

    /// The accelerations that gravity and charges would give the world's bodies at other positions, and with other
    /// sources.
    pub fn at(
        &mut self,
        world: &World,
        is_source: &[bool],
        positions: &[DVec2],
        accelerations: &mut [DVec2],
    ) {
        self.evaluate(world, is_source, positions, false);
        let gravity_on = self.gravity(world);
        (0..).zip(&mut *accelerations).for_each(|(index, slot)| *slot = gravity_on(index));
        self.electric_accelerations(world)
            .for_each(|(index, electric)| accelerations[index] += electric);
    }

    pub(super) fn evaluate(
        &mut self,
        world: &World,
        is_source: &[bool],
        positions: &[DVec2],
        with_potential: bool,
    ) {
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
        let workload = Workload::of_masses(world).filter(|_| is_source.contains(&true));
        self.has_field =
            workload.map(|workload| self.masses.sum(workload.engine(room), sum)).is_some();
        self.charges.sum(world, is_source, positions, with_potential);
    }

    /// The acceleration of each body from gravity of both kinds, as of the last evaluation.
    fn gravity<'a>(&'a self, world: &'a World) -> impl Fn(usize) -> DVec2 + Sync + use<'a> {
        let (gravity, field) = (world.gravity(), self.has_field.then_some(&self.masses.field));
        move |index| match field {
            _ if world.cache.is_fixed[index] => DVec2::ZERO,
            Some(field) => gravity + field.pull(index) * world.room.attraction,
            None => gravity,
        }
    }

    fn electric_accelerations(&self, world: &World) -> impl Iterator<Item = (usize, DVec2)> {
        let charged = world.cache.local.charged.iter().map(|&index| index as usize);
        charged
            .zip(&self.charges.forces)
            .map(|(index, force)| (index, force * world.inverse_mass(index)))
    }

    /// The forces of attraction and of charges on any body, as of the last evaluation.
    pub fn on(&self, world: &World, index: usize) -> [DVec2; 2] {
        let pull = if self.has_field { self.masses.field.pull(index) } else { DVec2::ZERO };
        let place = world.cache.local.charged.binary_search(&(index as u32)).ok();
        let electric = place.and_then(|place| self.charges.forces.get(place));
        [pull * (world.room.attraction * world.mass(index)), electric.copied().unwrap_or_default()]
    }

    /// The power with which fixed bodies move against those forces.
    pub fn driven_power(&self, world: &World) -> f64 {
        let power =
            |index: usize| -self.on(world, index).iter().sum::<DVec2>().dot(world.velocity[index]);
        world
            .cache
            .driven
            .iter()
            .map(|&index| power(index as usize))
            .fold(0.0, |sum, power| sum + power)
    }

    /// The energies of attraction and of charges at the last update. Each pair counts once.
    pub fn potential_energies(&self, world: &World) -> [f64; 2] {
        let attraction = if self.has_field { self.masses.field.energy } else { 0.0 };
        [world.room.attraction * attraction, self.charges.energy]
    }
}
