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
    points: Vec<Point>,
    fields: Vec<Field>,
}

impl Forces {
    pub fn new(instructions: InstructionSet) -> Self {
        Self { level: instructions.level(), points: Vec::new(), fields: Vec::new() }
    }

    /// Sets the world's accelerations from its positions. With `for_totals`, it also finds what
    /// [`potential_energy`](Self::potential_energy) needs.
    pub fn update(&mut self, world: &mut World, for_totals: bool) {
        let (gravity, attraction) = (world.gravity(), world.room.attraction);
        self.points.clear();
        if attraction != 0.0 {
            let point = |index| Point { position: world.position[index], mass: world.mass(index) };
            self.points.extend((0..world.len()).map(point));
        }
        self.fields.resize(self.points.len(), Field::default());
        let law = Law::of(&world.room);
        match world.room.engine {
            Engine::Naive => naive::sum(law, &self.points, &mut self.fields),
            Engine::Auto | Engine::Simd => {
                direct::sum(self.level, law, for_totals, &self.points, &mut self.fields)
            }
        }
        for (index, acceleration) in world.acceleration.iter_mut().enumerate() {
            let pull = self.fields.get(index).map_or(DVec2::ZERO, |field| field.pull * attraction);
            *acceleration = if world.bodies[index].fixed { DVec2::ZERO } else { gravity + pull };
        }
    }

    /// The energy of attraction at the last update.
    pub fn potential_energy(&self, world: &World) -> f64 {
        let shares =
            self.points.iter().zip(&self.fields).map(|(point, field)| point.mass * field.potential);
        0.5 * world.room.attraction * shares.sum::<f64>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::dice::{Dice, Purpose};

    /// Points over many decades of distance and mass, two of them in the same place.
    fn cloud(count: usize, size: f64) -> Vec<Point> {
        let mut dice = Dice::new(7, Purpose::Place, count, 0);
        let mut spread = || libm::pow(10.0, 3.0 * dice.share());
        let mut point =
            || Point { position: DVec2::new(spread(), -spread()) * size, mass: spread() * size };
        let mut points: Vec<Point> = (0..count).map(|_| point()).collect();
        points[count / 2].position = points[0].position;
        points
    }

    fn each_case(check: impl Fn(Law, &[Point])) {
        for kind in [ForceLaw::InverseSquare, ForceLaw::Inverse] {
            for (count, size, softening) in
                [(1, 1.0, 0.0), (3, 1e-9, 0.0), (37, 1e20, 0.0), (301, 1.0, 2.0)]
            {
                check(Law { kind, softening_squared: softening * softening }, &cloud(count, size));
            }
        }
    }

    fn direct(instructions: InstructionSet, law: Law, points: &[Point]) -> Vec<Field> {
        let mut fields = vec![Field::default(); points.len()];
        direct::sum(instructions.level(), law, true, points, &mut fields);
        fields
    }

    #[test]
    fn the_vector_sum_agrees_with_the_pair_loop_to_rounding() {
        each_case(|law, points| {
            let mut expected = vec![Field::default(); points.len()];
            naive::sum(law, points, &mut expected);
            for (got, want) in direct(InstructionSet::Best, law, points).iter().zip(&expected) {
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
        each_case(|law, points| {
            let best = direct(InstructionSet::Best, law, points);
            assert_eq!(direct(InstructionSet::Avx2, law, points), best);
            assert_eq!(direct(InstructionSet::Scalar, law, points), best);
        });
    }
}
