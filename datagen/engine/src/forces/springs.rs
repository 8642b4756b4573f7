//! Bonds that stretch: the tension is k·(length − rest) + c·(rate of stretching).
//!
//! Leapfrog is stable while (ω·h)² + 2·γ·h < 4, for the highest frequency ω and the highest rate of
//! damping γ. No ω² is above the largest sum of k/m over the springs of a bond's two ends, and
//! likewise for γ with c/m.

use std::collections::BTreeMap;

use flipbook_formats::animation::Weave;
use glam::DVec2;

use crate::math::vectorized;
use crate::world::bonds::{Rates, Stretch, limited, snap};
use crate::world::{Boundary, EventLog, Law, Link, Rotation, Warning, World};

/// The most that a step takes of (ω·h)² and of γ·h, if there were only the one or the other.
const RINGING: f64 = 1.7;
const DRAGGING: f64 = 1.0;

/// The springs of an object point all ways, so only half of their sum acts along any one. With
/// a little less, its highest mode has ω·h = 1.46.
const WOVEN: f64 = 0.4;
/// The share of its length at which a spring counts as squeezed.
const SQUEEZED: f64 = 0.85;

impl Rates {
    fn of(world: &World) -> Self {
        let (bonds, mut sums) = (&world.bonds, vec![DVec2::ZERO; world.bonds.pulls.len()]);
        for link in &bonds.links {
            let share = if link.weave == Weave::None { 1.0 } else { WOVEN };
            for (end, pin) in link.indices().into_iter().zip(bonds.attachments_of(link)) {
                sums[end] += DVec2::from(bonds.laws[link.law as usize].acting)
                    * (share * leverage(world, end, pin));
            }
        }
        sums.iter_mut().enumerate().for_each(|(index, sum)| *sum *= world.inverse_mass(index));
        let of_link = |link: &Link| link.indices().map(|end| sums[end]).into_iter().sum();
        let alone = |link: &Link| {
            let ends = link.indices().into_iter().zip(bonds.attachments_of(link));
            bonds.laws[link.law as usize].acting[0]
                * ends
                    .map(|(end, pin)| world.inverse_mass(end) * leverage(world, end, pin))
                    .sum::<f64>()
        };
        let single = bonds
            .links
            .iter()
            .filter(|link| link.weave == Weave::None)
            .map(alone)
            .fold(0.0, f64::max);
        Self(bonds.links.iter().map(of_link).fold(DVec2::ZERO, DVec2::max).into(), single)
    }

    /// Steps in a unit of time.
    pub fn needed(self) -> f64 {
        let half = self.0[1] / DRAGGING / 2.0;
        half + (half * half + self.0[0] / RINGING).sqrt()
    }
}

/// How many times more a body gives way at a `pin` than at its centre, at most.
#[inline]
fn leverage(world: &World, index: usize, pin: DVec2) -> f64 {
    match pin != DVec2::ZERO && world.turns(index) {
        true => 1.0 + pin.length_squared() / world.gyration(index),
        false => 1.0,
    }
}

/// Finds what the springs ask of the step, and softens those that would need more than `most`
/// steps in a unit of time.
pub(crate) fn tune(world: &mut World, log: &mut EventLog, most: f64) {
    world.bonds.laws.iter_mut().for_each(|law| law.acting = law.asked);
    world.bonds.rates = Rates::of(world);
    if world.bonds.rates.needed() <= most {
        return;
    }
    let mut crowding = vec![0.0; world.bonds.pulls.len()];
    for link in &world.bonds.links {
        for (end, pin) in link.indices().into_iter().zip(world.bonds.attachments_of(link)) {
            crowding[end] += world.inverse_mass(end) * leverage(world, end, pin);
        }
    }
    let limits = [RINGING * most * most / 2.0, DRAGGING * most / 2.0];
    for link in &world.bonds.links {
        let (law, crowding) =
            (&mut world.bonds.laws[link.law as usize], link.indices().map(|end| crowding[end]));
        law.acting = [0, 1]
            .map(|term| law.acting[term].min(limits[term] / (2.0 * crowding[0].max(crowding[1]))));
    }
    world.bonds.rates = Rates::of(world);
    log.raise(Warning::TooStiff, world.time);
}

/// Brings the bonds' `pulls` up to date, and breaks the springs that are overloaded. `time` is that of the
/// leapfrog step that has led here, or 0. Gives the numbers of those that are [`SQUEEZED`].
pub(crate) fn pull(world: &mut World, log: &mut EventLog, time: f64) -> Vec<usize> {
    let World { bonds, position, velocity, rotations, cache, room, level, .. } = world;
    let is_damped = bonds.rates.0[1] > 0.0;
    let ends = Ends {
        boundary: Boundary::new(&room.stage),
        positions: position,
        velocities: is_damped.then_some(&velocity[..]),
        attachments: &bonds.attachments,
        rotations,
    };
    let (forces, mut overloaded, mut squeezed) = (&mut bonds.pulls[..], Vec::new(), Vec::new());
    forces.fill(DVec2::ZERO);
    let (mut torques, mut power) =
        (vec![0.0; if ends.attachments.is_empty() { 0 } else { forces.len() }], 0.0);
    vectorized!(*level, _simd => {
        let mut batch = Batch::default();
        for (first, links) in (0..).step_by(BATCH).zip(bonds.links.chunks(BATCH)) {
            batch.gather(links, &bonds.laws, &ends);
            let attached = batch.attach(links, &bonds.laws, &ends);
            if batch.tense(links.len()) {
                overloaded.extend((0..links.len()).filter(|&lane| batch.strength[lane] < 0.0).map(|lane| first + lane));
                squeezed.extend((0..links.len()).filter(|&lane| batch.rest[lane] < 0.0).map(|lane| first + lane));
            }
            batch.scatter(links, forces);
            batch.scatter_torques(links, &attached, &mut torques);
        }
        for index in cache.driven.iter().map(|&index| index as usize).filter(|&index| index < forces.len()) {
            let turning = torques.get(index).zip(rotations.get(index));
            power -= forces[index].dot(velocity[index]) + turning.map_or(0.0, |(torque, own)| torque * own.spin.to_radians());
        }
        for ((force, mass), &is_fixed) in forces.iter_mut().zip(&cache.masses).zip(&cache.is_fixed) {
            *force *= if is_fixed { 0.0 } else { 1.0 / mass };
        }
    });
    if is_damped {
        let mut heat = 0.0;
        bonds.dashpots.resize(bonds.links.len(), None);
        for (link, last) in bonds.links.iter().zip(&mut bonds.dashpots) {
            let (law, (length, _, rate)) = (&bonds.laws[link.law as usize], ends.measure(link));
            let force =
                law.tension(length - link.length, rate) - law.tension(length - link.length, 0.0);
            if let Some(last) = last.replace([length, force]) {
                heat += force.midpoint(last[1]) * (length - last[0]);
            }
        }
        log.ledger.add_heat(if time > 0.0 { heat } else { 0.0 });
    }
    log.ledger.work += power.midpoint(std::mem::replace(&mut bonds.driving_power, power)) * time;
    for (index, torque) in torques.iter_mut().enumerate().filter(|(_, torque)| **torque != 0.0) {
        *torque *= world.mobility(index).z;
    }
    world.bonds.angular_pulls = torques;
    for number in overloaded {
        let ends = Ends::of(world, &world.position, &world.velocity);
        let link = &world.bonds.links[number];
        let (law, (length, _, rate)) = (world.bonds.law_of(link), ends.measure(link));
        // It has not given the half kick that ends the step.
        log.ledger.add_heat(
            law.energy(length - link.length)
                - law.tension(length - link.length, 0.0) * rate * (time / 2.0),
        );
        snap(world, log, number);
    }
    squeezed
}

/// Adds the springs' accelerations in another state to `accelerations`, and gives the dashpots' power.
pub(crate) fn accelerate(
    world: &World,
    positions: &[DVec2],
    velocities: &[DVec2],
    accelerations: &mut [DVec2],
) -> f64 {
    let ends = Ends::of(world, positions, velocities);
    let mut power = 0.0;
    for link in &world.bonds.links {
        let (law, [a, b], (length, direction, rate)) =
            (world.bonds.law_of(link), link.indices(), ends.measure(link));
        let tension = law.tension(length - link.length, rate);
        accelerations[a] += direction * (tension * world.inverse_mass(a));
        accelerations[b] -= direction * (tension * world.inverse_mass(b));
        power += (tension - law.tension(length - link.length, 0.0)) * rate;
    }
    power
}

/// Whether no spring can go slack or break, so that their forces change smoothly.
pub(crate) fn are_smooth(world: &World) -> bool {
    let is_smooth = |law: &Law| law.least < 0.0 && law.strength.is_infinite();
    world.bonds.links.iter().all(|link| is_smooth(world.bonds.law_of(link)))
}

struct Ends<'a> {
    boundary: Boundary,
    positions: &'a [DVec2],
    /// `None` if nothing is damped.
    velocities: Option<&'a [DVec2]>,
    attachments: &'a BTreeMap<u32, [DVec2; 2]>,
    rotations: &'a [Rotation],
}

impl<'a> Ends<'a> {
    fn of(world: &'a World, positions: &'a [DVec2], velocities: &'a [DVec2]) -> Self {
        Self {
            boundary: Boundary::new(&world.room.stage),
            positions,
            velocities: Some(velocities),
            attachments: &world.bonds.attachments,
            rotations: &world.rotations,
        }
    }

    #[inline(always)]
    fn stretch(&self, link: &Link) -> Stretch {
        let [a, b] = link.indices();
        let mut stretch = Stretch {
            arms: [DVec2::ZERO; 2],
            offset: self.boundary.nearest(self.positions[b] - self.positions[a]),
            velocity: self.velocities.map_or(DVec2::ZERO, |all| all[b] - all[a]),
        };
        if !self.attachments.is_empty()
            && let Some(&pins) = self.attachments.get(&link.id)
        {
            stretch.attach(
                pins,
                [a, b].map(|end| self.rotations.get(end).copied().unwrap_or_default()),
            );
        }
        stretch
    }

    /// A link's length, its direction and its rate of stretching.
    #[inline(always)]
    fn measure(&self, link: &Link) -> (f64, DVec2, f64) {
        let Stretch { offset, velocity, .. } = self.stretch(link);
        let length = offset.length();
        let direction = offset * (1.0 / (length + 1e-300));
        (length, direction, velocity.dot(direction))
    }
}

const BATCH: usize = 32;

/// Some links, laid out so that the loop over them becomes vector instructions.
#[derive(Default)]
struct Batch {
    /// The offset, and then the force.
    x: [f64; BATCH],
    y: [f64; BATCH],
    /// The length at rest, and then what it has beyond being squeezed.
    rest: [f64; BATCH],
    stiffness: [f64; BATCH],
    /// The damping's share of the tension, times the length.
    drag: [f64; BATCH],
    least: [f64; BATCH],
    /// What is left of it under the load.
    strength: [f64; BATCH],
}

impl Batch {
    #[inline(always)]
    fn gather(&mut self, links: &[Link], laws: &[Law], ends: &Ends) {
        for (lane, link) in (0..BATCH).zip(links) {
            let ([a, b], law) = (link.indices(), &laws[link.law as usize]);
            let offset = ends.boundary.nearest(ends.positions[b] - ends.positions[a]);
            (self.x[lane], self.y[lane], self.rest[lane]) = (offset.x, offset.y, link.length);
            (self.stiffness[lane], self.least[lane], self.strength[lane]) =
                (law.acting[0], law.least, law.strength);
            if let Some(velocities) = ends.velocities {
                self.drag[lane] = law.acting[1] * (velocities[b] - velocities[a]).dot(offset);
            }
        }
    }

    /// Measures anew the links that are attached away from the centres, and gives their lanes and arms.
    #[inline(always)]
    fn attach(&mut self, links: &[Link], laws: &[Law], ends: &Ends) -> Vec<(usize, [DVec2; 2])> {
        let mut attached = Vec::new();
        if !ends.attachments.is_empty() {
            for (lane, link) in
                links.iter().enumerate().filter(|(_, link)| ends.attachments.contains_key(&link.id))
            {
                let Stretch { arms, offset, velocity } = ends.stretch(link);
                (self.x[lane], self.y[lane]) = offset.into();
                self.drag[lane] = laws[link.law as usize].acting[1] * velocity.dot(offset);
                attached.push((lane, arms));
            }
        }
        attached
    }

    #[inline(always)]
    fn scatter_torques(
        &self,
        links: &[Link],
        attached: &[(usize, [DVec2; 2])],
        torques: &mut [f64],
    ) {
        for &(lane, arms) in attached {
            let ([a, b], force) = (links[lane].indices(), DVec2::new(self.x[lane], self.y[lane]));
            torques[a] += arms[0].perp_dot(force);
            torques[b] -= arms[1].perp_dot(force);
        }
    }

    /// Tells whether any is squeezed or overloaded. The latter exerts no force.
    #[inline(always)]
    fn tense(&mut self, count: usize) -> bool {
        let mut is_notable = false;
        for lane in 0..count.min(BATCH) {
            let length = (self.x[lane] * self.x[lane] + self.y[lane] * self.y[lane]).sqrt();
            let (inverse, stretch) = (1.0 / (length + 1e-300), length - self.rest[lane]);
            let tension = limited(
                self.stiffness[lane] * stretch + self.drag[lane] * inverse,
                stretch,
                self.least[lane],
            );
            self.strength[lane] -= tension.abs();
            self.rest[lane] = length - SQUEEZED * self.rest[lane];
            is_notable |= (self.strength[lane] < 0.0) | (self.rest[lane] < 0.0);
            let tension = if self.strength[lane] < 0.0 { 0.0 } else { tension };
            (self.x[lane], self.y[lane]) =
                (self.x[lane] * inverse * tension, self.y[lane] * inverse * tension);
        }
        is_notable
    }

    #[inline(always)]
    fn scatter(&self, links: &[Link], forces: &mut [DVec2]) {
        for (lane, link) in (0..BATCH).zip(links) {
            let ([a, b], force) = (link.indices(), DVec2::new(self.x[lane], self.y[lane]));
            forces[a] += force;
            forces[b] -= force;
        }
    }
}

/// Has the accelerations hold the `pulls` so many times, in place of what they held. The velocities gain that
/// change for `time`.
pub(crate) fn apply(world: &mut World, weight: f64, time: f64) {
    let change = weight - std::mem::replace(&mut world.bonds.applied_weight, weight);
    if change == 0.0 {
        return;
    }
    let bodies = world.acceleration.iter_mut().zip(&mut world.velocity);
    for ((acceleration, velocity), pull) in bodies.zip(&world.bonds.pulls) {
        *acceleration += pull * change;
        *velocity += pull * (change * time);
    }
    for (rotation, pull) in world.rotations.iter_mut().zip(&world.bonds.angular_pulls) {
        rotation.spin += pull.to_degrees() * (change * time);
    }
}

/// Whether any bond stretches.
pub(crate) fn exist(world: &World) -> bool {
    !world.bonds.is_empty() && world.bonds.rates.0 != [0.0; 2]
}
