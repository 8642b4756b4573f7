//! Bonds that stretch: the tension is k·(length − rest) + c·(rate of stretching).
//!
//! Leapfrog is stable while (ω·h)² + 2·γ·h < 4, for the highest frequency ω and the highest rate of
//! damping γ. No ω² is above the largest sum of k/m over the springs of a bond's two ends, and
//! likewise for γ with c/m.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Link, snap};
use crate::geometry::Arena;
use crate::instructions::vectorized;
use crate::integrators::Demand;
use crate::journal::{Concern, Journal};
use crate::world::World;

/// The most that a step takes of (ω·h)² and of γ·h, if there were only the one or the other.
const RINGING: f64 = 1.7;
const DRAGGING: f64 = 1.0;

/// What many bonds have in common.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Law {
    /// k and c as they act: those that were `asked` for, unless the step could not follow them.
    pub(super) acting: [f64; 2],
    asked: [f64; 2],
    pub(super) strength: f64,
    /// The least tension: 0 for a rope.
    least: f64,
    /// For an object that is [calmed](super::Calm): the frequency at which it rings as a whole.
    pub(super) ringing: f64,
}

impl Law {
    /// A tie has no stiffness.
    pub fn new(stiffness: f64, damping: f64, strength: f64) -> Self {
        let asked = [stiffness, damping];
        Self { acting: asked, asked, strength, least: f64::NEG_INFINITY, ringing: 0.0 }
    }

    pub fn pulling_only(self) -> Self {
        Self { least: 0.0, ..self }
    }

    pub fn calmed(self, ringing: f64) -> Self {
        Self { ringing, ..self }
    }

    #[inline(always)]
    pub(super) fn tension(&self, stretch: f64, rate: f64) -> f64 {
        let tension = self.acting[0] * stretch + self.acting[1] * rate;
        if tension.min(stretch) < self.least { 0.0 } else { tension }
    }

    pub(super) fn energy(&self, stretch: f64) -> f64 {
        self.tension(stretch, 0.0) * stretch / 2.0
    }
}

/// The bounds of ω² and of γ.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Rates([f64; 2]);

impl Rates {
    fn of(world: &World) -> Self {
        let (bonds, mut sums) = (&world.bonds, vec![DVec2::ZERO; world.bonds.pulls.len()]);
        for link in &bonds.links {
            link.indices()
                .into_iter()
                .for_each(|end| sums[end] += DVec2::from(bonds.laws[link.law as usize].acting));
        }
        sums.iter_mut().enumerate().for_each(|(index, sum)| *sum *= world.inverse_mass(index));
        let of_link = |link: &Link| link.indices().map(|end| sums[end]).into_iter().sum();
        Self(bonds.links.iter().map(of_link).fold(DVec2::ZERO, DVec2::max).into())
    }

    /// Steps in a unit of time.
    fn needed(self) -> f64 {
        let half = self.0[1] / DRAGGING / 2.0;
        half + (half * half + self.0[0] / RINGING).sqrt()
    }
}

pub(crate) fn demand(world: &World) -> Demand {
    /// ω·h and γ·h for errors of about a part in ten thousand.
    const FINE: [f64; 2] = [0.02, 0.001];
    let rates @ Rates([ringing, dragging]) = world.bonds.rates;
    Demand { needed: rates.needed(), wished: (ringing.sqrt() / FINE[0]).max(dragging / FINE[1]) }
}

/// Finds what the springs ask of the step, and softens those that would need more than `most`
/// steps in a unit of time.
pub(crate) fn tune(world: &mut World, journal: &mut Journal, most: f64) {
    world.bonds.laws.iter_mut().for_each(|law| law.acting = law.asked);
    world.bonds.rates = Rates::of(world);
    if world.bonds.rates.needed() <= most {
        return;
    }
    let mut crowding = vec![0.0; world.bonds.pulls.len()];
    for end in world.bonds.links.iter().flat_map(Link::indices) {
        crowding[end] += world.inverse_mass(end);
    }
    let limits = [RINGING * most * most / 2.0, DRAGGING * most / 2.0];
    for link in &world.bonds.links {
        let (law, crowding) =
            (&mut world.bonds.laws[link.law as usize], link.indices().map(|end| crowding[end]));
        law.acting = [0, 1]
            .map(|term| law.acting[term].min(limits[term] / (2.0 * crowding[0].max(crowding[1]))));
    }
    world.bonds.rates = Rates::of(world);
    journal.raise(Concern::TooStiff, world.time);
}

/// Brings the bonds' `pulls` up to date, and breaks the springs that are overloaded.
pub(crate) fn pull(world: &mut World, journal: &mut Journal) {
    /// Links that are gathered first, so that their roots become vector instructions.
    const BATCH: usize = 64;
    let World { bonds, position, velocity, census, room, level, .. } = world;
    let (arena, is_damped) = (Arena::new(&room.stage), bonds.rates.0[1] > 0.0);
    let (forces, laws, mut overloaded) = (&mut bonds.pulls[..], &bonds.laws[..], Vec::new());
    forces.fill(DVec2::ZERO);
    vectorized!(*level, _simd => {
        let (mut offsets, mut lengths, mut inverses) = ([DVec2::ZERO; BATCH], [1.0; BATCH], [0.0; BATCH]);
        for (first, links) in (0..).step_by(BATCH).zip(bonds.links.chunks(BATCH)) {
            for ((link, offset), square) in links.iter().zip(&mut offsets).zip(&mut lengths) {
                *offset = arena.nearest(position[link.ends[1] as usize] - position[link.ends[0] as usize]);
                *square = offset.length_squared();
            }
            for (length, inverse) in lengths.iter_mut().zip(&mut inverses).take(links.len()) {
                *length = length.sqrt();
                *inverse = 1.0 / (*length + 1e-300);
            }
            for (lane, link) in links.iter().enumerate().take(BATCH) {
                let ([a, b], law, along) = (link.indices(), &laws[link.law as usize], offsets[lane] * inverses[lane]);
                let rate = if is_damped { (velocity[b] - velocity[a]).dot(along) } else { 0.0 };
                let tension = law.tension(lengths[lane] - link.length, rate);
                if tension.abs() > law.strength {
                    overloaded.push(first + lane);
                } else {
                    forces[a] += along * tension;
                    forces[b] -= along * tension;
                }
            }
        }
        for ((force, mass), &is_fixed) in forces.iter_mut().zip(&census.masses).zip(&census.is_fixed) {
            *force *= if is_fixed { 0.0 } else { 1.0 / mass };
        }
    });
    journal.energy_changed |= is_damped;
    overloaded.into_iter().for_each(|number| snap(world, journal, number));
}

/// Adds the `pulls` to the accelerations, or with a `sign` of −1 takes them off. The velocities gain
/// that change for `time`.
pub(crate) fn apply(world: &mut World, sign: f64, time: f64) {
    let bodies = world.acceleration.iter_mut().zip(&mut world.velocity);
    for ((acceleration, velocity), pull) in bodies.zip(&world.bonds.pulls) {
        *acceleration += pull * sign;
        *velocity += pull * (sign * time);
    }
}

/// Whether any bond stretches.
pub(crate) fn exist(world: &World) -> bool {
    world.bonds.links.len() > world.bonds.ties.len()
}
