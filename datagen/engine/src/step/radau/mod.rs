//! Gauss–Radau collocation of order 15 with error control, after Everhart (1985) and Rein & Spiegel
//! (2015, "IAS15: a fast, adaptive, high-order integrator for gravitational dynamics").
//!
//! Over a step, with s from 0 to 1, each acceleration is a polynomial a(s) = a₀ + Σ bₖ·sᵏ⁺¹, for k
//! from 0 to 6. Integrated once and twice, it gives velocity and position anywhere in the step.
//! The b are corrected until the polynomial agrees with the forces at seven nodes. The last of them
//! measures the error, and sets the next step.

mod track;

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use track::{NODES, TERMS, Track};

use crate::forces::{self, Forces, LocalForces, local, springs};
use crate::math::cut;
use crate::outcomes::rules::Curves;
use crate::tolerances::SHORTEST_STEP;
use crate::world::{BodyState, Fault, Resistance, World};

/// The wanted size of the last term against the acceleration. The error of a step is far smaller.
const TOLERANCE: f64 = 2e-8;

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Radau {
    tracks: Vec<Track>,
    /// The step that the tracks hold. 0 if they hold none.
    dt: f64,
    /// The step that the error allows. 0 before the first.
    proposal: f64,
    /// The point from which positions are given to the forces.
    origin: DVec2,
    /// Empty, or the bodies that take no part: they stand still and do not pull.
    #[serde(skip)]
    is_held: Vec<bool>,
    #[serde(skip)]
    is_source: Vec<bool>,
    #[serde(skip)]
    positions: Vec<DVec2>,
    #[serde(skip)]
    velocities: Vec<DVec2>,
    #[serde(skip)]
    accelerations: Vec<DVec2>,
    /// The formula that has failed in the last attempt at a step.
    #[serde(skip)]
    fault: Option<Fault>,
}

impl Radau {
    pub fn holding(is_held: Vec<bool>) -> Self {
        Self { is_held, ..Self::default() }
    }

    /// The world has changed, so that the last step says nothing of the next.
    pub fn forget(&mut self) {
        self.dt = 0.0;
        self.tracks.clear();
    }

    /// Finds the next of the equal steps into which `left` must be cut, and gives its length.
    pub fn solve(
        &mut self,
        world: &World,
        forces: &mut Forces,
        left: f64,
        longest: f64,
    ) -> Result<f64, Fault> {
        self.tracks.resize(world.len(), Track::default());
        self.positions.resize(world.len(), DVec2::ZERO);
        self.accelerations.resize(world.len(), DVec2::ZERO);
        self.is_source.clone_from(&world.cache.is_source);
        self.is_source
            .iter_mut()
            .zip(&self.is_held)
            .for_each(|(pulls, is_held)| *pulls &= !is_held);
        // Measured from the body that is pulled hardest, a close encounter keeps all its digits.
        let pull = |&index: &usize| world.acceleration[index].length_squared();
        let hardest = (0..world.len()).max_by(|a, b| pull(a).total_cmp(&pull(b)));
        self.origin = hardest.map_or(DVec2::ZERO, |index| world.position[index]);
        self.tracks
            .iter_mut()
            .enumerate()
            .for_each(|(index, track)| track.start = world.path(index));
        self.evaluate(world, forces, 0.0);
        self.fault.take().map_or(Ok(()), Err)?;
        for (Track { start, .. }, acceleration) in self.tracks.iter_mut().zip(&self.accelerations) {
            start.acceleration = acceleration - start.velocity * local::uniform_drag(world);
        }
        let mut is_retry = false;
        loop {
            let dt =
                cut(left, if self.proposal > 0.0 { self.proposal.min(longest) } else { longest });
            // A short step is no guide to a much longer one.
            let ratio = Some(dt / self.dt).filter(|&ratio| ratio <= 8.0).unwrap_or(0.0);
            self.tracks.iter_mut().for_each(|track| track.predict(ratio, is_retry));
            self.dt = dt;
            self.iterate(world, forces);
            if world.cache.local.has_live_forces {
                self.evaluate(world, forces, 1.0);
            }
            let ((excess, worst), fault) = (self.excess(world), self.fault.take());
            let growth = if fault.is_some() { 0.0 } else { libm::pow(excess, -1.0 / 7.0) };
            if growth >= 0.6 {
                self.proposal = (dt * growth).min(4.0 * dt.max(self.proposal));
                return Ok(dt);
            }
            self.proposal = dt * growth.max(0.05);
            if self.proposal < SHORTEST_STEP * world.room.frame_time() {
                return Err(fault.unwrap_or(Fault::Singular(world.bodies[worst])));
            }
            is_retry = true;
            if growth.is_nan() || growth < 0.05 {
                self.dt = 0.0;
            }
        }
    }

    /// Finds the accelerations at `share` of the step.
    fn evaluate(&mut self, world: &World, forces: &mut Forces, share: f64) {
        for (position, track) in self.positions.iter_mut().zip(&self.tracks) {
            *position = (track.start.position - self.origin)
                + (track.displacement(share, self.dt) + track.residue[0]);
        }
        forces.at(world, &self.is_source, &self.positions, &mut self.accelerations);
        if !world.bonds.is_empty() {
            self.velocities.clear();
            self.velocities.extend(
                self.tracks.iter().map(|track| track.start.velocity + track.gain(share, self.dt)),
            );
            springs::accelerate(world, &self.positions, &self.velocities, &mut self.accelerations);
        }
        if local::exist(world) {
            let mut accelerations = std::mem::take(&mut self.accelerations);
            let outcome =
                self.for_each_local(world, share, |index, velocity, driving, resistance| {
                    accelerations[index] +=
                        (driving + resistance.acceleration(velocity)).truncate();
                });
            (self.accelerations, self.fault) = (accelerations, self.fault.or(outcome.err()));
        }
        for (acceleration, _) in
            self.accelerations.iter_mut().zip(&self.is_held).filter(|held| *held.1)
        {
            *acceleration = DVec2::ZERO;
        }
    }

    /// Calls `visit` with the index, the velocity, the driving acceleration and the resistance of each moving body at
    /// `share` of the step.
    fn for_each_local(
        &self,
        world: &World,
        share: f64,
        mut visit: impl FnMut(usize, DVec3, DVec3, Resistance),
    ) -> Result<(), Fault> {
        let state_of = |index: usize| {
            let [position, velocity] = self.state(index, share);
            BodyState {
                position,
                velocity,
                rotation: world.rotation(index).after(share * self.dt, 0.0),
            }
        };
        let mut local = LocalForces::new(world, world.time + share * self.dt, state_of);
        for index in (0..world.len()).filter(|&index| !world.cache.is_fixed[index]) {
            let state = state_of(index);
            let forces = local.on(index, state)?;
            visit(
                index,
                state.velocity.extend(0.0),
                forces.driving(world, index),
                forces.resistance,
            );
        }
        Ok(())
    }

    /// The heat of drag and dashpots and the work of driving forces and one-way pulls in `share` of the step, by Gauss–Legendre
    /// quadrature.
    pub fn heat_and_work(&mut self, world: &World, share: f64) -> [f64; 2] {
        /// The nodes from the middle of a unit interval to either side, with their weights.
        const RULE: [(f64, f64); 3] = [
            (0.11930959304159845, 0.23395696728634552),
            (0.3306046932331323, 0.1803807865240693),
            (0.466234757101576, 0.08566224618958518),
        ];
        if world.room.drag == 0.0
            && world.bonds.rates.0[1] == 0.0
            && !forces::has_one_way_pull(world)
            && !local::exist(world)
        {
            return [0.0; 2];
        }
        let mut power = |at: f64| {
            let (positions, velocities): (Vec<_>, Vec<_>) =
                (0..world.len()).map(|index| self.state(index, at * share).into()).unzip();
            let twice_kinetic: f64 = velocities
                .iter()
                .zip(&world.cache.masses)
                .map(|(velocity, mass): (&DVec2, _)| mass * velocity.length_squared())
                .sum();
            let dashpots =
                springs::accelerate(world, &positions, &velocities, &mut self.accelerations);
            let mut power = DVec2::new(
                local::uniform_drag(world) * twice_kinetic + dashpots,
                forces::one_way_power(world, &positions, &velocities),
            );
            if local::exist(world) {
                // A formula that fails here and at no node of the step has no part in it.
                _ = self.for_each_local(
                    world,
                    at * share,
                    |index, velocity, driving, resistance| {
                        let masses = DVec3::splat(world.cache.masses[index]);
                        power += DVec2::from(resistance.power(velocity, masses))
                            + DVec2::Y * driving.dot(velocity * masses);
                    },
                );
            }
            power
        };
        let term =
            |&(offset, weight): &(f64, f64)| weight * (power(0.5 - offset) + power(0.5 + offset));
        (RULE.iter().map(term).sum::<DVec2>() * share * self.dt).into()
    }

    /// Corrects the polynomials until that changes nothing that rounding would not.
    fn iterate(&mut self, world: &World, forces: &mut Forces) {
        const MOST_ROUNDS: usize = 12;
        let (dt, drag) = (self.dt, local::uniform_drag(world));
        let mut last_change = f64::INFINITY;
        for round in 0..MOST_ROUNDS {
            let (mut change, mut scale) = (0.0f64, 0.0f64);
            for (node, &share) in NODES.iter().enumerate() {
                self.evaluate(world, forces, share);
                for (track, &acceleration) in self.tracks.iter_mut().zip(&self.accelerations) {
                    let slowing = if drag > 0.0 {
                        (track.start.velocity + track.gain(share, dt)) * drag
                    } else {
                        DVec2::ZERO
                    };
                    // A change at one node alters the step's outcome by about this much of it.
                    change =
                        change.max(track.correct(node, acceleration - slowing).abs().max_element());
                    scale = scale.max(acceleration.abs().max(slowing.abs()).max_element());
                }
            }
            // Each round shrinks the error by the same factor, so the next change can be foretold.
            let next_change = if round == 0 { change } else { change * (change / last_change) };
            if next_change <= 0.1 * f64::EPSILON * scale || (round > 1 && change >= last_change) {
                break;
            }
            last_change = change;
        }
    }

    /// How many times the tolerance the largest error is, and whose.
    ///
    /// An error too small to show in a position is let pass, or rounding noise would shrink the
    /// step without end. So is one far below the largest acceleration, for a body in balance. A formula may jump
    /// after the last node, so the polynomial is also held against the accelerations at the end of the step.
    fn excess(&self, world: &World) -> (f64, usize) {
        let size =
            |track: &Track| (track.start.acceleration.abs() + track.terms[0].abs()).max_element();
        let floor = 0.01 * self.tracks.iter().map(size).fold(world.gravity().length(), f64::max);
        let has_formulas = world.cache.local.has_live_forces;
        let shortest = if has_formulas { world.room.stage.scale } else { 0.0 };
        let longest_spring =
            world.bonds.links.iter().map(|link| link.length).fold(shortest, f64::max);
        let mut worst = (0.0, 0);
        for (index, track) in self.tracks.iter().enumerate() {
            let origin = if has_formulas { DVec2::ZERO } else { self.origin };
            let noise = 30.0
                * f64::EPSILON
                * ((track.start.position - origin).abs().max_element() + longest_spring)
                / (self.dt * self.dt);
            let allowed = TOLERANCE * size(track).max(floor) + noise + f64::MIN_POSITIVE;
            let mut error = track.terms[TERMS - 1].abs().element_sum();
            if has_formulas {
                let slowing =
                    (track.start.velocity + track.gain(1.0, self.dt)) * local::uniform_drag(world);
                let last = track.start.acceleration + track.series(1.0, |_| 1.0);
                error += (self.accelerations[index] - slowing - last).abs().element_sum();
            }
            let excess = error / allowed;
            if excess > worst.0 || excess.is_nan() {
                worst = (excess, index);
            }
        }
        worst
    }

    pub fn dt(&self) -> f64 {
        self.dt
    }

    /// A body's position and velocity at `share` of the step.
    pub fn state(&self, index: usize, share: f64) -> [DVec2; 2] {
        let track = &self.tracks[index];
        if share == 0.0 {
            return [track.start.position, track.start.velocity];
        }
        [
            track.start.position + track.displacement(share, self.dt),
            track.start.velocity + track.gain(share, self.dt),
        ]
    }

    /// A body's acceleration at the start, and how far at most it strays from that on each axis.
    pub fn acceleration(&self, index: usize) -> [DVec2; 2] {
        let track = &self.tracks[index];
        [track.start.acceleration, track.terms.iter().map(|term| term.abs()).sum()]
    }

    /// Moves the world on by `share` of the step, with compensated sums.
    pub fn accept(&mut self, world: &mut World, share: f64) {
        for (index, track) in self.tracks.iter_mut().enumerate() {
            let changes = [track.displacement(share, self.dt), track.gain(share, self.dt)];
            let values = [&mut world.position[index], &mut world.velocity[index]];
            for ((value, change), residue) in
                values.into_iter().zip(changes).zip(&mut track.residue)
            {
                let (before, change) = (*value, change + *residue);
                *value += change;
                *residue = change - (*value - before);
            }
        }
        world
            .rotations
            .iter_mut()
            .for_each(|rotation| *rotation = rotation.after(share * self.dt, 0.0));
        world.time += share * self.dt;
    }
}

impl Curves for Radau {
    fn state(&self, index: usize, time: f64) -> [DVec2; 2] {
        self.state(index, time / self.dt)
    }

    fn acceleration(&self, index: usize) -> [DVec2; 2] {
        self.acceleration(index)
    }
}
