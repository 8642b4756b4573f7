//! The acceleration of every body: uniform gravity and mutual attraction.

mod direct;
mod naive;

use fearless_simd::Level;
use flipbook_formats::scene::{Engine, ForceLaw, Room};
use glam::DVec2;

use crate::world::World;

/// The widest vector instructions that may be used. The results are the same with each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum InstructionSet {
    /// None.
    Scalar,
    /// AVX2 at most.
    Avx2,
    /// The best that the processor has.
    #[default]
    Best,
}

impl InstructionSet {
    fn level(self) -> Level {
        let best = Level::new();
        match self {
            Self::Scalar => Level::fallback(),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => best.as_avx2().map_or(best, Level::Avx2),
            _ => best,
        }
    }
}

/// The force law with its softening.
#[derive(Clone, Copy)]
struct Law {
    kind: ForceLaw,
    softening_squared: f64,
}

impl Law {
    fn of(room: &Room) -> Self {
        Self { kind: room.force_law, softening_squared: room.softening * room.softening }
    }
}

/// The acceleration towards a unit mass at a squared distance, for each unit of that distance.
pub(crate) fn strength(room: &Room, distance_squared: f64) -> f64 {
    let Law { kind, softening_squared } = Law::of(room);
    room.attraction * naive::strength(kind, distance_squared + softening_squared)
}

/// What an engine is asked for: the field at every point, of the first `sources` of them.
#[derive(Clone, Copy)]
struct Sum<'a> {
    law: Law,
    points: &'a [Point],
    sources: usize,
    /// Without it the potential may be left out.
    with_potential: bool,
}

/// A mass as the sums read it.
#[derive(Clone, Copy)]
struct Point {
    position: DVec2,
    mass: f64,
}

/// What all other masses together do at one point, for G = 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Field {
    pull: DVec2,
    potential: f64,
}

pub(crate) struct Forces {
    level: Level,
    /// The bodies that attract, and then those that only feel it. Empty without attraction.
    order: Vec<usize>,
    /// How many of them attract.
    sources: usize,
    points: Vec<Point>,
    fields: Vec<Field>,
}

impl Forces {
    pub fn new(instructions: InstructionSet) -> Self {
        let level = instructions.level();
        Self { level, order: Vec::new(), sources: 0, points: Vec::new(), fields: Vec::new() }
    }

    /// What `engine` comes to for this many bodies.
    pub fn engine(room: &Room, bodies: usize) -> Engine {
        /// Up to here the pair loop is done before vectors are filled.
        const FEW: usize = 8;
        match room.engine {
            Engine::Auto if bodies <= FEW => Engine::Naive,
            Engine::Auto => Engine::Simd,
            chosen => chosen,
        }
    }

    /// Sets the world's accelerations from its bodies and their positions. With `for_totals`, it
    /// also finds what [`potential_energy`](Self::potential_energy) needs.
    pub fn update(&mut self, world: &mut World, for_totals: bool) {
        self.order.clear();
        if world.room.attraction != 0.0 {
            self.order.extend((0..world.len()).filter(|&index| world.matter[index].pulls));
            self.sources = self.order.len();
            self.order.extend((0..world.len()).filter(|&index| !world.matter[index].pulls));
        }
        self.sources = self.sources.min(self.order.len());
        self.points.clear();
        self.points.extend(
            self.order
                .iter()
                .map(|&index| Point { position: DVec2::ZERO, mass: world.mass(index) }),
        );
        self.fields.resize(self.points.len(), Field::default());
        let mut accelerations = std::mem::take(&mut world.acceleration);
        self.evaluate(world, &world.position, for_totals, &mut accelerations);
        world.acceleration = accelerations;
    }

    /// The accelerations that the bodies of the last update would have at other positions.
    pub fn at(&mut self, world: &World, positions: &[DVec2], accelerations: &mut [DVec2]) {
        self.evaluate(world, positions, false, accelerations);
    }

    fn evaluate(
        &mut self,
        world: &World,
        positions: &[DVec2],
        for_totals: bool,
        accelerations: &mut [DVec2],
    ) {
        self.points
            .iter_mut()
            .zip(&self.order)
            .for_each(|(point, &index)| point.position = positions[index]);
        let sum = Sum {
            law: Law::of(&world.room),
            points: &self.points,
            sources: self.sources,
            with_potential: for_totals,
        };
        match Self::engine(&world.room, self.points.len()) {
            Engine::Naive => naive::sum(sum, &mut self.fields),
            _ => direct::sum(self.level, sum, &mut self.fields),
        }
        accelerations.fill(world.gravity());
        for (&index, field) in self.order.iter().zip(&self.fields) {
            accelerations[index] += field.pull * world.room.attraction;
        }
        for (acceleration, _) in
            accelerations.iter_mut().zip(world.bodies.iter()).filter(|(_, body)| body.fixed)
        {
            *acceleration = DVec2::ZERO;
        }
    }

    /// Ordered pairs in one evaluation.
    pub fn pairs(&self) -> f64 {
        self.order.len() as f64 * self.sources as f64
    }

    /// The energy of attraction at the last update. Pairs that attract each other count once.
    pub fn potential_energy(&self, world: &World) -> f64 {
        let shares =
            self.points.iter().zip(&self.fields).enumerate().map(|(index, (point, field))| {
                point.mass * field.potential * if index < self.sources { 0.5 } else { 1.0 }
            });
        world.room.attraction * shares.sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Dice, Purpose};

    /// Points over many decades of distance and mass, two of them in the same place.
    fn cloud(count: usize, size: f64) -> Vec<Point> {
        let mut dice = Dice::new(7, Purpose::Place, count as u64, 0);
        let mut spread = || libm::pow(10.0, 3.0 * dice.share());
        let mut point =
            || Point { position: DVec2::new(spread(), -spread()) * size, mass: spread() * size };
        let mut points: Vec<Point> = (0..count).map(|_| point()).collect();
        points[count / 2].position = points[0].position;
        points
    }

    fn each_case(check: impl Fn(Sum)) {
        for kind in [ForceLaw::InverseSquare, ForceLaw::Inverse] {
            for (count, size, softening) in
                [(1, 1.0, 0.0), (3, 1e-9, 0.0), (37, 1e20, 0.0), (301, 1.0, 2.0)]
            {
                let (law, points) =
                    (Law { kind, softening_squared: softening * softening }, &cloud(count, size));
                for sources in [count, count / 3] {
                    check(Sum { law, points, sources, with_potential: true });
                }
            }
        }
    }

    fn direct(instructions: InstructionSet, sum: Sum) -> Vec<Field> {
        let mut fields = vec![Field::default(); sum.points.len()];
        direct::sum(instructions.level(), sum, &mut fields);
        fields
    }

    #[test]
    fn the_vector_sum_agrees_with_the_pair_loop_to_rounding() {
        each_case(|sum| {
            let mut expected = vec![Field::default(); sum.points.len()];
            naive::sum(sum, &mut expected);
            for (got, want) in direct(InstructionSet::Best, sum).iter().zip(&expected) {
                assert!(
                    (got.pull - want.pull).length() <= 1e-13 * want.pull.length(),
                    "{got:?} {want:?}"
                );
                assert!(
                    (got.potential - want.potential).abs() <= 1e-14 * want.potential.abs(),
                    "{got:?} {want:?}"
                );
            }
        });
    }

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        each_case(|sum| {
            let best = direct(InstructionSet::Best, sum);
            assert_eq!(direct(InstructionSet::Avx2, sum), best);
            assert_eq!(direct(InstructionSet::Scalar, sum), best);
        });
    }
}
