//! A soft substep: impacts, half a kick, the contacts, a drift, half a kick, and the contacts again.

use glam::{DVec2, DVec3};

use super::balance::Balance;
use super::contacts::{Context, IterationResult, Stage};
use super::law::Substep;
use super::measure::Poses;
use super::motions::Motions;
use super::tracing::end_legs;
use super::{DueOutcome, MostRestitution, SoftSolver};
use crate::dynamics::ContactCache;
use crate::forces;

use crate::tolerances::{FALL, ITERATED_BLOCKS, ITERATION_CHANGE, MOST_ITERATIONS, SUBSTEP_RATES};
use crate::world::{Boundary, EventLog, Fault, Rotation, World};

impl SoftSolver {
    /// Moves the members for `time`, or until an outcome is due. Gives the time taken, and those outcomes.
    pub fn advance(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        time: f64,
        most_restitution: MostRestitution,
    ) -> Result<(f64, Vec<DueOutcome>), Fault> {
        if self.is_empty() || self.is_asleep() {
            self.press(world, log, time);
            return Ok((time, Vec::new()));
        }
        self.measure_acceleration(world);
        self.cover(world);
        self.take_spins(world);
        let (start, mut left, mut outcomes, mut balance) =
            (world.time, time, Vec::new(), Balance::default());
        let mut last = None;
        while left > 0.0 {
            world.time = start + (time - left);
            self.review_overlaps(world, log);
            let longest = self.longest_substep(world).min(self.gather_joints(world));
            let substep @ Substep { h, .. } = self.next_substep(world, left, longest);
            let (kinetic, leaving) = self.inspect(world, h);
            balance.add(self.close_balance(world, last.take(), kinetic));
            self.refile(world, &leaving, &ContactCache::new(), h)?;
            self.refile_driven(world, h);
            let driven = self.driven_states(world);
            self.watch_far_pairs(world, h);
            self.follow_pairs(world, h);
            self.measure(world, false);
            let mut impacts = self.solve_impact(
                world,
                log,
                Substep { relief: self.rebound.relief, ..substep },
                most_restitution,
            );
            let work = self.hold_driven(world, &driven, 0.0);
            (log.ledger.work, impacts.work) = (log.ledger.work + work, impacts.work + work);
            balance.loss += impacts.loss;
            if !impacts.outcomes.is_empty() {
                outcomes = impacts.outcomes;
                break;
            }
            if self.shorten_for_ram(world, impacts.ramming, h) {
                self.half_kicks.0.fill(DVec2::ZERO);
                self.half_kicks.1.fill(0.0);
                continue;
            }
            (left, self.unreviewed) = (left - h, self.unreviewed + h / world.room.time_scale);
            let legs = self.begin_legs(world, log);
            last = Some(self.substep(world, log, substep, kinetic - impacts.loss + impacts.work));
            end_legs(world, log, legs, h);
        }
        if last.is_some() {
            let kinetic = self.inspect(world, 0.0).0;
            balance.add(self.close_balance(world, last, kinetic));
        }
        if self.is_dissipative {
            balance.book(&mut log.ledger);
        }
        self.press(world, log, time - left);
        let seconds = (time - left) / world.room.time_scale;
        (self.age, self.spell) = (self.age + seconds, self.spell - seconds);
        self.sleep_if_still(world, log, seconds);
        self.store(world, log);
        Ok((time - left, outcomes))
    }

    /// Once in the time of the longest substep, fits the substep to the overlaps and takes up slack.
    fn review_overlaps(&mut self, world: &mut World, log: &mut EventLog) {
        if self.is_review_due() {
            let seconds = std::mem::take(&mut self.unreviewed);
            self.tune(world, log, seconds);
            if self.has_slack {
                self.depenetrate(world, &mut log.ledger, seconds);
            }
        }
    }

    /// Whether that is done after this substep.
    fn is_review_due(&self) -> bool {
        self.unreviewed * SUBSTEP_RATES[0] >= 0.99
    }

    /// Makes the columns that an iteration splits as long as the world.
    pub(super) fn cover(&mut self, world: &World) {
        self.half_kicks.0.resize(world.len(), DVec2::ZERO);
        self.half_kicks.1.resize(world.len(), 0.0);
        self.spins.resize(world.len(), 0.0);
    }

    /// Reads the spins that torques have changed between two steps.
    fn take_spins(&mut self, world: &World) {
        if world.cache.has_torques {
            for index in self.members.iter().chain(&self.driven).map(|&index| index as usize) {
                self.spins[index] = world.rotation(index).spin.to_radians();
            }
        }
    }

    /// Writes the spins to the world, and brings members back into a room that wraps.
    fn store(&mut self, world: &mut World, log: &mut EventLog) {
        let boundary = Boundary::new(&world.room.stage);
        for index in self.members.iter().map(|&index| index as usize) {
            if self.spins[index] != 0.0 || !world.rotations.is_empty() {
                world.set_rotation(
                    index,
                    Rotation { spin: self.spins[index].to_degrees(), ..world.rotation(index) },
                );
            }
            if boundary.wraps() {
                self.has_wrapped |= forces::wrap_body(world, &boundary, &mut log.ledger, index);
            }
        }
    }

    /// The velocity of a body, with its spin in z.
    pub(super) fn velocity(&self, world: &World, index: usize) -> DVec3 {
        world.velocity[index].extend(self.spins[index])
    }

    pub(super) fn set_velocity(&mut self, world: &mut World, index: usize, velocity: DVec3) {
        (world.velocity[index], self.spins[index]) = (velocity.truncate(), velocity.z);
    }

    pub(super) fn iterate(
        &mut self,
        world: &mut World,
        stage: Stage,
        substep: Substep,
    ) -> IterationResult {
        let boundary = Boundary::new(&world.room.stage);
        let poses = Poses { positions: &world.position, rotors: &self.rotors, boundary: &boundary };
        let context = Context {
            level: world.level,
            poses,
            substep,
            is_repeated: self.most_iterations() > 1,
            wants_depth: self.is_review_due(),
        };
        let mut motions = [
            Motions { start: 0, velocities: &mut world.velocity, spins: &mut self.spins },
            Motions { start: 0, velocities: &mut self.half_kicks.0, spins: &mut self.half_kicks.1 },
        ];
        self.contacts.iterate(stage, &context, &mut motions)
    }

    /// Measures the contacts that are new or have new points, or `all`.
    pub(super) fn measure(&mut self, world: &mut World, all: bool) {
        if std::mem::take(&mut self.is_changed) || all {
            self.has_slack =
                self.iterate(world, Stage::Measure { all }, Substep::default()).has_slack;
        }
    }

    fn most_iterations(&self) -> usize {
        (ITERATED_BLOCKS / self.resting_blocks.max(1)).clamp(1, MOST_ITERATIONS)
    }

    /// Iterates once, and again while there are few contacts and the iterations that are left could still change
    /// their loads. One small change is no sign of convergence: under a heavy body each is small, and they add up.
    /// `stage` is told whether the iteration is the first.
    fn solve(&mut self, world: &mut World, substep: Substep, stage: fn(bool) -> Stage) {
        let most = self.most_iterations();
        for iteration in 0..most {
            let IterationResult { mut addresses, energies, depth, .. } =
                self.iterate(world, stage(iteration == 0), substep);
            self.stale.append(&mut addresses);
            self.depth = depth;
            let change = ITERATION_CHANGE / (most - iteration) as f64;
            if energies[0] <= change * change * energies[1] {
                break;
            }
        }
    }

    /// All of it but the impacts, which have left the members this `kinetic` energy.
    fn substep(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        substep @ Substep { h, .. }: Substep,
        kinetic: f64,
    ) -> PendingSubstep {
        let work_before = log.ledger.work;
        let is_held = self.resting_blocks > 0 || !self.joints.constraints.is_empty();
        self.limit_warm_start(world, substep, kinetic);
        let driven = self.driven_states(world);
        self.kick_spins(world, h);
        self.kick(world, h);
        self.kick_driven(world, h);
        self.kick_joints(world, h / 2.0);
        self.solve(world, substep, |_| Stage::Solve);
        let lifting = self.solve_joint_positions(world, h);

        let work = self.torque_work(world, h) + self.drift(world, h);
        self.drift_driven(world, &driven, h);

        self.kick_joints(world, h / 2.0);
        self.solve(world, substep, |is_first| Stage::Relax { is_first });
        if substep.share < 1.0 {
            self.iterate(world, Stage::KeepShare, substep);
        }
        self.project_joints(world, log, h);
        log.ledger.work += self.hold_driven(world, &driven, h);
        let motors = log.ledger.work - work_before;
        log.ledger.work += lifting;
        PendingSubstep { h, work, free_energy: is_held.then_some(kinetic + work + motors) }
    }

    /// The work of the contacts and joints is the gain in `kinetic` energy beyond that of the forces.
    fn close_balance(
        &mut self,
        world: &World,
        last: Option<PendingSubstep>,
        kinetic: f64,
    ) -> Balance {
        let Some(PendingSubstep { h, work, free_energy }) = last else { return Balance::default() };
        let balance = Balance { loss: free_energy.map_or(0.0, |energy| energy - kinetic), work };
        self.rebound.follow(
            balance,
            h / world.room.time_scale,
            self.energy_in_play(world, kinetic),
        );
        balance
    }

    pub(super) fn energy_in_play(&self, world: &World, kinetic: f64) -> f64 {
        kinetic + self.mass * self.acceleration * FALL * world.room.stage.scale
    }
}

/// A substep whose balance is yet to be found.
struct PendingSubstep {
    h: f64,
    /// The work of the forces.
    work: f64,
    /// The kinetic energy that the forces and motors alone would have left, if any constraint has acted.
    free_energy: Option<f64>,
}
