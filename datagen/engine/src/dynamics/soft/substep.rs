//! A soft substep: impacts, half a kick, the contacts, a drift, half a kick, and the contacts again.

use glam::{DVec2, DVec3};

use super::balance::Balance;
use super::contacts::{Context, Findings, Stage};
use super::law::Substep;
use super::measure::Poses;
use super::motions::Motions;
use super::{DueOutcome, MostRestitution, SoftSolver};
use crate::dynamics::Rests;
use crate::forces;
use crate::math::{Aabb, rotor};
use crate::tolerances::{FALL, MOST_SWEEPS, SUBSTEP_RATES, SWEEP_CHANGE, SWEPT_BLOCKS};
use crate::world::{Boundary, EventLog, Rotation, World};

impl SoftSolver {
    /// Moves the members for `time`, or until an outcome is due. Gives the time taken, and those outcomes.
    pub fn advance(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        time: f64,
        most_restitution: MostRestitution,
    ) -> (f64, Vec<DueOutcome>) {
        if self.is_empty() || self.is_asleep() {
            return (time, Vec::new());
        }
        self.survey(world);
        self.half_kicks.0.resize(world.len(), DVec2::ZERO);
        self.half_kicks.1.resize(world.len(), 0.0);
        self.spins.resize(world.len(), 0.0);
        let (start, mut left, mut outcomes, mut balance) =
            (world.time, time, Vec::new(), Balance::default());
        while left > 0.0 {
            world.time = start + (time - left);
            self.review_overlaps(world, log);
            let longest = self.longest_substep(world).min(self.gather_joints(world));
            let substep @ Substep { h, .. } = self.next_substep(world, left, longest);
            self.follow_members(world, h);
            self.follow_pairs(world, h);
            self.measure_changes(world);
            let impacts = self.strike(world, log, substep, most_restitution);
            balance.loss += impacts.loss;
            if !impacts.outcomes.is_empty() {
                (outcomes, self.half_kicks) = (impacts.outcomes, Default::default());
                break;
            }
            balance.add(self.substep(world, log, substep));
            (left, self.unreviewed) = (left - h, self.unreviewed + h / world.room.time_scale);
        }
        if self.is_dissipative {
            balance.book(&mut log.ledger);
        }
        let seconds = (time - left) / world.room.time_scale;
        (self.age, self.spell) = (self.age + seconds, self.spell - seconds);
        self.sleep_if_still(world, log, seconds);
        self.store(world, log);
        (time - left, outcomes)
    }

    /// Once in the time of the longest substep, fits the substep to the overlaps and takes up slack.
    fn review_overlaps(&mut self, world: &mut World, log: &mut EventLog) {
        if self.unreviewed * SUBSTEP_RATES[0] >= 0.99 {
            let seconds = std::mem::take(&mut self.unreviewed);
            self.tune(world, log, seconds);
            if self.has_slack {
                self.ease(world, &mut log.ledger, seconds);
            }
        }
    }

    pub(super) fn kinetic_energy(&self, world: &World) -> f64 {
        self.members.iter().map(|&index| self.twice_kinetic(world, index as usize)).sum::<f64>()
            / 2.0
    }

    #[inline]
    pub(super) fn twice_kinetic(&self, world: &World, index: usize) -> f64 {
        let spin = self.spins[index];
        world.cache.masses[index] * world.velocity[index].length_squared()
            + if spin == 0.0 { 0.0 } else { spin * spin / self.sides[index].mobility.y }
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

    /// Grows the boxes that would not hold their members through a substep.
    fn follow_members(&mut self, world: &World, h: f64) {
        let (rests, mut found) = (Rests::new(), Vec::new());
        for each in 0..self.members.len() {
            let (index, side) =
                (self.members[each] as usize, &self.sides[self.members[each] as usize]);
            if !side.fat.contains(Aabb::around(
                world.position[index],
                side.reach_within(world.velocity[index], self.spins[index], h),
            )) {
                self.refile(world, index, &rests, h, &mut found);
            }
        }
    }

    /// With the spin in z.
    pub(super) fn velocity(&self, world: &World, index: usize) -> DVec3 {
        world.velocity[index].extend(self.spins[index])
    }

    pub(super) fn set_velocity(&mut self, world: &mut World, index: usize, velocity: DVec3) {
        (world.velocity[index], self.spins[index]) = (velocity.truncate(), velocity.z);
    }

    pub(super) fn sweep(&mut self, world: &mut World, stage: Stage, substep: Substep) -> Findings {
        let boundary = Boundary::new(&world.room.stage);
        let poses = Poses { positions: &world.position, rotors: &self.rotors, boundary: &boundary };
        let context =
            Context { level: world.level, poses, substep, is_repeated: self.most_sweeps() > 1 };
        let mut motions = [
            Motions { start: 0, velocities: &mut world.velocity, spins: &mut self.spins },
            Motions { start: 0, velocities: &mut self.half_kicks.0, spins: &mut self.half_kicks.1 },
        ];
        self.contacts.sweep(stage, &context, &mut motions)
    }

    /// Measures the contacts that have changed, or `all`. Tells whether any has slack.
    pub(super) fn measure(&mut self, world: &World, all: bool) -> bool {
        let boundary = Boundary::new(&world.room.stage);
        self.contacts.measure_changes(
            world.level,
            &Poses { positions: &world.position, rotors: &self.rotors, boundary: &boundary },
            all,
        )
    }

    fn most_sweeps(&self) -> usize {
        (SWEPT_BLOCKS / self.resting_blocks.max(1)).clamp(1, MOST_SWEEPS)
    }

    /// Sweeps once, and again while there are few contacts and their loads still change. `stage` is told whether
    /// it is the first.
    fn solve(&mut self, world: &mut World, substep: Substep, stage: fn(bool) -> Stage) {
        for sweep in 0..self.most_sweeps() {
            let Findings { mut addresses, energies, .. } =
                self.sweep(world, stage(sweep == 0), substep);
            self.stale.append(&mut addresses);
            if energies[0] <= SWEEP_CHANGE * SWEEP_CHANGE * energies[1] {
                break;
            }
        }
    }

    /// All of it but the impacts.
    fn substep(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        substep @ Substep { h, .. }: Substep,
    ) -> Balance {
        let (work_before, mut kinetic) = (log.ledger.work, 0.0);
        let is_held = self.resting_blocks > 0 || !self.joints.constraints.is_empty();
        for index in self.members.iter().map(|&index| index as usize) {
            kinetic += self.twice_kinetic(world, index) / 2.0;
            self.half_kicks.0[index] += world.acceleration[index] * (h / 2.0);
            world.velocity[index] += self.half_kicks.0[index];
            self.spins[index] += self.half_kicks.1[index];
        }
        self.kick_joints(world, h / 2.0);
        self.solve(world, substep, |_| Stage::Solve);
        self.aim_joints(world, h);

        let (work, lifting) = self.drift(world, h);

        self.kick_joints(world, h / 2.0);
        self.solve(world, substep, |is_first| Stage::Relax { is_first });
        if substep.share < 1.0 {
            self.sweep(world, Stage::KeepShare, substep);
        }
        self.project_joints(world, log, h);
        let motors = log.ledger.work - work_before;
        log.ledger.work += lifting;
        // The work of the contacts and joints is the gain in kinetic energy beyond that of the forces.
        let loss = if is_held { kinetic + work + motors - self.kinetic_energy(world) } else { 0.0 };
        let in_play = kinetic + self.mass * self.acceleration * FALL * world.room.stage.scale;
        self.rebound.follow(Balance { loss, work }, h / world.room.time_scale, in_play);
        Balance { loss, work }
    }

    /// Moves the members, and gives them the second half kick. Gives the work of the forces, and the work
    /// against them that has gone into fitting joints.
    fn drift(&mut self, world: &mut World, h: f64) -> (f64, f64) {
        let (mut work, mut lifting, mut top_speed) = (0.0, 0.0, 0.0f64);
        for member in self.joints.members.iter().skip(1) {
            let (index, separation) =
                (member.index, std::mem::take(&mut self.sides[member.index].separation));
            world.position[index] += separation;
            lifting -= world.acceleration[index].dot(separation) * world.cache.masses[index];
        }
        for index in self.members.iter().map(|&index| index as usize) {
            let (side, velocity, spin) =
                (&mut self.sides[index], world.velocity[index], self.spins[index]);
            world.position[index] += velocity * h;
            world.velocity[index] += std::mem::take(&mut self.half_kicks.0[index]);
            self.spins[index] += std::mem::take(&mut self.half_kicks.1[index]);
            work += world.acceleration[index].dot(velocity) * world.cache.masses[index];
            side.odometer += side.speed(velocity, spin) * h;
            let speed = velocity.abs().max_element() + spin.abs() * side.swing;
            top_speed = if speed > top_speed { speed } else { top_speed };
            if spin != 0.0 {
                let rotation = world.rotation(index);
                world.set_rotation(
                    index,
                    Rotation { angle: rotation.angle + (spin * h).to_degrees(), ..rotation },
                );
                if side.swing > 0.0 {
                    let turn = rotor(spin * h).rotate(self.rotors[index]);
                    side.reach = (side.half.x * turn.abs() + side.half.y * turn.perp().abs())
                        .min(DVec2::splat(side.swing));
                    self.rotors[index] = turn;
                }
            }
        }
        self.top_speed = top_speed;
        (work * h, lifting)
    }
}
