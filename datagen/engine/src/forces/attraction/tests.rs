//! Holds each engine against the pair loop.

use flipbook_formats::scene::ForceLaw;

use super::*;
use crate::InstructionSet;
use crate::math::{Purpose, Rng, heading};

const LAWS: [ForceLaw; 2] = [ForceLaw::InverseSquare, ForceLaw::Inverse];

struct Cloud {
    name: &'static str,
    softening: f64,
    positions: Vec<DVec2>,
    masses: Vec<f64>,
    is_source: Vec<bool>,
}

type Recipe = fn(&mut Rng, usize) -> (DVec2, f64);

fn square(rng: &mut Rng) -> DVec2 {
    DVec2::new(rng.share(), rng.share()) * 1000.0
}

fn decades(rng: &mut Rng, count: f64) -> f64 {
    libm::pow(10.0, count * rng.share())
}

fn galaxy(rng: &mut Rng) -> DVec2 {
    heading(360.0 * rng.share()) * -60.0 * libm::log((1.0 - rng.share()) * (1.0 - rng.share()))
}

/// Names, softening lengths, and where each body goes with what mass.
#[rustfmt::skip]
const RECIPES: &[(&str, f64, Recipe)] = &[
    ("uniform", 0.0, |rng, _| (square(rng), 1.0)),
    ("softened", 5.0, |rng, _| (square(rng), 1.0)),
    ("blurred", 40.0, |rng, _| (square(rng), 1.0)),
    ("lost in softening", 3000.0, |rng, _| (square(rng), 1.0)),
    ("galaxy", 2.0, |rng, _| (galaxy(rng), 1.0)),
    ("clumps", 0.1, |rng, i| (heading(i as f64 % 7.0 * 40.0) * 500.0 + galaxy(rng) / (1 + i % 7 * 9) as f64, 1.0)),
    ("cusp", 0.0, |rng, _| (rng.in_disc() * decades(rng, 8.0), 1.0)),
    ("unlike masses", 0.0, |rng, _| (square(rng), decades(rng, 12.0))),
    ("a sun", 0.0, |rng, i| if i == 0 { (DVec2::new(3.0, 7.0), 1e12) } else { (rng.in_disc() * 500.0, 1.0) }),
    ("outliers", 1.0, |rng, i| (galaxy(rng) * if i % 500 == 1 { decades(rng, 20.0) } else { 1.0 }, 1.0)),
    ("coincident", 0.0, |rng, i| (if i % 2 == 0 { DVec2::splat(1.0) } else { (square(rng) / 25.0).floor() }, 1.0)),
    ("coincident and softened", 0.5, |rng, i| (if i % 2 == 0 { DVec2::splat(1.0) } else { (square(rng) / 25.0).floor() }, 1.0)),
    ("binaries", 0.0, |rng, i| (square(&mut Rng::new(1, Purpose::Place, i as u64 / 2, 0)) + rng.in_disc() / decades(rng, 9.0), 1.0)),
    ("lattice", 0.0, |_, i| (DVec2::new((i % 71) as f64, (i / 71) as f64), if i == 0 { 1.5 } else { 1.0 })),
    ("ring", 1.0, |rng, _| (heading(360.0 * rng.share()) * 300.0, 1.0)),
    ("line", 1.0, |rng, _| (square(rng) * DVec2::X, 1.0)),
    ("SI", 0.0, |rng, _| (galaxy(rng) * 1e18 + 3e22, 2e30 * decades(rng, 8.0))),
    ("atoms", 0.0, |rng, _| (square(rng) * 1e-15, 1e-27)),
    ("tracers", 1.0, |rng, _| (galaxy(rng), 1.0)),
];

fn clouds(count: usize) -> impl Iterator<Item = Cloud> {
    RECIPES.iter().map(move |&(name, softening, recipe)| {
        let mut rng = Rng::new(7, Purpose::Place, count as u64, 0);
        let (positions, masses) = (0..count).map(|index| recipe(&mut rng, index)).unzip();
        let is_source = (0..count).map(|index| name != "tracers" || index % 9 == 0).collect();
        Cloud { name, softening, positions, masses, is_source }
    })
}

impl Cloud {
    fn sum(&self, kind: ForceLaw) -> Sum<'_> {
        let Self { positions, masses, is_source, softening, .. } = self;
        let law = Law { kind, softening_squared: softening * softening };
        let level = InstructionSet::Best.level();
        Sum { level, law, accuracy: 0.003, positions, masses, is_source, with_potential: true }
    }
}

fn field(engine: Engine, sum: Sum) -> Field {
    let mut field = Field::default();
    match engine {
        Engine::Tree => Tree::default().sum(sum, &mut field),
        Engine::Simd => Direct::default().sum(sum, &mut field),
        _ => naive::sum(sum, &mut field),
    }
    field
}

/// The RMS relative error of the pulls, and the relative error of the energy.
fn errors(got: &Field, want: &Field) -> [f64; 2] {
    let squared = |index: usize| match got.pull(index).distance_squared(want.pull(index)) {
        0.0 => 0.0,
        squared => squared / want.pull(index).length_squared(),
    };
    let mean = (0..want.places.len()).map(squared).sum::<f64>() / want.places.len() as f64;
    [mean.sqrt(), (got.energy - want.energy).abs() / want.energy.abs().max(f64::MIN_POSITIVE)]
}

#[test]
fn the_vector_sum_agrees_with_the_pair_loop_to_rounding() {
    for (cloud, law) in [1, 3, 37, 1100].into_iter().flat_map(clouds).zip(LAWS.iter().cycle()) {
        let sum = cloud.sum(*law);
        let errors = errors(&field(Engine::Simd, sum), &field(Engine::Naive, sum));
        assert!(errors.iter().all(|&error| error < 1e-10), "{} {law}: {errors:?}", cloud.name);
    }
}

#[test]
fn the_tree_is_as_accurate_as_it_is_asked_to_be() {
    for cloud in [1, 2, 70, 5000].into_iter().flat_map(clouds) {
        for law in LAWS {
            let exact = field(Engine::Simd, cloud.sum(law));
            for accuracy in [0.03, 0.003, 1e-4] {
                let errors =
                    errors(&field(Engine::Tree, Sum { accuracy, ..cloud.sum(law) }), &exact);
                let (name, [pulls, energy]) = (cloud.name, errors);
                let holds = pulls <= accuracy && energy <= accuracy.max(1e-3);
                assert!(holds, "{name} {} {law} {accuracy}: {errors:?}", cloud.masses.len());
            }
        }
    }
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    for (cloud, law) in clouds(600).zip([LAWS[0], LAWS[0], LAWS[1]].into_iter().cycle()) {
        for engine in [Engine::Simd, Engine::Tree] {
            let with =
                |set: InstructionSet| field(engine, Sum { level: set.level(), ..cloud.sum(law) });
            let best = with(InstructionSet::Best);
            assert!(with(InstructionSet::Avx2) == best, "{} {engine}", cloud.name);
            assert!(with(InstructionSet::Scalar) == best, "{} {engine}", cloud.name);
        }
    }
}
