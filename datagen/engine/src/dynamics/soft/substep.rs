//! A soft substep: impacts, half a kick, the contacts, a drift, half a kick, and the contacts again.

use glam::DVec2;

use super::law::{Bounce, Impacts, Substep};
use super::pair::Motion;
use super::{DueOutcome, MostRestitution, SoftSolver};
use crate::dynamics::Rests;
use crate::forces::{self, springs};
use crate::math::{Aabb, cut, quantile, rotor, vectorized};
use crate::tolerances::{
    ELASTIC_HOP, INELASTIC_HOP, MOST_SWEEPS, OVERLAPS, SAG, SLEEP, SUBSTEP_RATES, SUBSTEP_TRAVEL,
    SWEEP_CHANGE, SWEPT_PAIRS, TIGHTEST,
};
use crate::world::{Boundary, EventLog, Rotation, Warning, World};

impl SoftSolver {
    /// Finds the speed and the acceleration that the substep has to follow.
    pub(super) fn survey(&mut self, world: &World) {
        let index = |each: usize| self.members[each] as usize;
        let pull = |each: usize| {
            world.acceleration[index(each)].distance(world.bonds.applied_pull(index(each)))
        };
        self.acceleration = quantile(self.members.len(), 0.95, pull).max(world.gravity().length());
        let speed = |each: usize| {
            world.velocity[index(each)].abs().max_element()
                + self.sides[index(each)].speed(DVec2::ZERO)
        };
        self.top_speed = (0..self.members.len()).map(speed).fold(0.0, f64::max);
    }

    /// The substep with which a pile sags as little as it should.
    fn sagging_substep(&self, world: &World) -> f64 {
        (SAG * self.smallest[0] / self.acceleration)
            .sqrt()
            .min(world.room.time_scale / SUBSTEP_RATES[0])
            / (1.0 + self.tightness)
    }

    pub fn longest_substep(&self, world: &World) -> f64 {
        self.sagging_substep(world)
            .min(SUBSTEP_TRAVEL * self.smallest[1] / self.top_speed)
            .max(world.room.time_scale / SUBSTEP_RATES[1])
    }

    pub fn wake(&mut self) {
        self.stillness = 0.0;
    }

    /// Moves the members for `time`, or until an outcome is due. Gives the time taken, and those outcomes.
    pub fn advance(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        time: f64,
        most_restitution: MostRestitution,
    ) -> (f64, Vec<DueOutcome>) {
        if self.is_empty() || self.stillness >= SLEEP[1] {
            return (time, Vec::new());
        }
        self.survey(world);
        self.half_kicks.resize(world.len(), DVec2::ZERO);
        let (start, mut left, mut outcomes) = (world.time, time, Vec::new());
        // The work of the contacts and joints is the gain in kinetic energy beyond the work of the forces.
        let (mut heat, mut work) = (self.kinetic_energy(world), 0.0);
        while left > 0.0 {
            let longest = self.longest_substep(world).min(self.gather_joints(world));
            let (h, hop) = (cut(left, longest), |height: f64| 2.0 * self.acceleration * height);
            let usual =
                self.usual_substep.map_or(longest, |usual| longest.min(h.max(0.95 * usual)));
            self.usual_substep = Some(usual);
            let share = (1.5 * h / usual).min(1.0);
            let push = (1.5 * h / self.sagging_substep(world)).min(1.0);
            let horizon = match self.impact_span.unwrap_or(1) {
                0 => f64::NEG_INFINITY,
                span => f64::from(span) * h / 2.0,
            };
            let substep =
                Substep { h, share, push, horizon, hops: [hop(INELASTIC_HOP), hop(ELASTIC_HOP)] };
            world.time = start + (time - left);
            self.follow_members(world, h);
            let work_before = log.ledger.work;
            outcomes = self.strike(world, log, substep, most_restitution);
            work += log.ledger.work - work_before;
            if !outcomes.is_empty() {
                break;
            }
            work += self.substep(world, log, substep);
            left -= h;
        }
        self.store_spins(world);
        heat += work
            - self.kinetic_energy(world)
            - outcomes.iter().map(|outcome| outcome.heat).sum::<f64>();
        if self.is_dissipative {
            // A pile that rises out of its overlaps is lifted from outside. Any speed that it gains is an error.
            let lifting = (-heat).min(-work).max(0.0);
            log.ledger.add_heat(heat + lifting);
            log.ledger.work += lifting;
        }
        self.assess(world, log, (time - left) / world.room.time_scale);
        (time - left, outcomes)
    }

    fn kinetic_energy(&self, world: &World) -> f64 {
        let twice = |&index: &u32| {
            let (index, side) = (index as usize, &self.sides[index as usize]);
            world.cache.masses[index] * world.velocity[index].length_squared()
                + if side.spin == 0.0 { 0.0 } else { side.spin * side.spin / side.mobility.y }
        };
        self.members.iter().map(twice).sum::<f64>() / 2.0
    }

    fn store_spins(&self, world: &mut World) {
        for index in self
            .members
            .iter()
            .map(|&index| index as usize)
            .filter(|&index| self.sides[index].mobility.y > 0.0)
        {
            world.set_rotation(
                index,
                Rotation { spin: self.sides[index].spin.to_degrees(), ..world.rotation(index) },
            );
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
                side.reach + world.velocity[index].abs() * h,
            )) {
                self.refile(world, index, &rests, h, &mut found);
            }
        }
    }

    /// Takes the impacts pair by pair, so that none can gain energy. The first sweep also sums the half kicks
    /// of the discs' loads.
    fn strike(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        substep: Substep,
        most_restitution: MostRestitution,
    ) -> Vec<DueOutcome> {
        /// An elastic impact that is left waits for the next substep.
        const MOST_ROUNDS: usize = 4;
        self.members.iter().for_each(|&index| self.half_kicks[index as usize] = DVec2::ZERO);
        let mut impacts = Impacts::default();
        for sweep in 0..MOST_ROUNDS {
            let mut velocities = std::mem::take(&mut world.velocity);
            impacts.bounces = self.discs.sweep(
                [&mut velocities, &mut self.half_kicks],
                |blocks, [mut velocities, mut half_kicks], bounces| {
                    vectorized!(world.level, simd => for block in blocks {
                        block.strike(simd, &mut velocities, substep, bounces);
                        if sweep == 0 {
                            block.warm_start(simd, &mut half_kicks, substep.h);
                        }
                    });
                },
            );
            for bounce in &mut impacts.bounces {
                bounce.place = world.position[bounce.body as usize]
                    + bounce.place * self.sides[bounce.body as usize].reach.x;
            }
            let mut motion = Motion { velocities: &mut velocities, sides: &mut self.sides };
            for pair in &mut self.pairs {
                pair.strike(world, &mut motion, substep, most_restitution, &mut impacts);
            }
            world.velocity = velocities;
            let has_jerked = self.strike_joints(world, log, substep, &mut impacts);
            let goes_on = has_jerked || impacts.bounces.iter().any(|bounce| bounce.is_elastic);
            for &Bounce { body, other, place, impulse, is_elastic } in &impacts.bounces {
                let (body, other) = (body as usize, other.map(|other| other as usize));
                if (sweep == 0 || is_elastic)
                    && other.is_none_or(|other| !world.bonds.joins([body, other]))
                {
                    log.record_bounce(|| world.bounce_event(body, other, place, impulse));
                }
            }
            if !goes_on || !impacts.outcomes.is_empty() {
                break;
            }
        }
        impacts.outcomes
    }

    /// Gives the work of the forces and the motors.
    fn substep(
        &mut self,
        world: &mut World,
        log: &mut EventLog,
        substep @ Substep { h, .. }: Substep,
    ) -> f64 {
        /// Blocks that are all measured first, so that no sweep waits for a root.
        const BATCH: usize = 8;
        let (boundary, level, work_before) =
            (Boundary::new(&world.room.stage), world.level, log.ledger.work);
        for index in self.members.iter().map(|&index| index as usize) {
            self.half_kicks[index] += world.acceleration[index] * (h / 2.0);
            world.velocity[index] += self.half_kicks[index];
        }
        self.list_resting_pairs();
        self.warm_start_pairs(world, h);
        self.kick_joints(world, h / 2.0);
        self.discs.sweep::<()>(
            [&mut world.velocity, &mut self.half_kicks],
            |blocks, [mut velocities, _], _| {
                vectorized!(level, simd => for block in blocks {
                    block.solve(simd, &mut velocities, substep);
                });
            },
        );
        self.solve_pairs::<true>(world, substep);
        self.aim_joints(world, h);

        let (work, lifting) = self.drift(world, h);

        self.pairs.iter_mut().for_each(|pair| pair.measure(world, &self.sides, h));
        self.warm_start_pairs(world, h);
        self.kick_joints(world, h / 2.0);
        let positions = &world.position;
        self.discs.sweep::<()>(
            [&mut world.velocity, &mut self.half_kicks],
            |blocks, [mut velocities, _], _| {
                vectorized!(level, simd => for batch in blocks.chunks_mut(BATCH) {
                    let mut owed = [[fearless_simd::prelude::SimdBase::splat(simd, 0.0); 2]; BATCH];
                    for (block, owed) in batch.iter_mut().zip(&mut owed) {
                        *owed = block.measure(simd, positions, &boundary);
                    }
                    for (block, owed) in batch.iter_mut().zip(owed) {
                        block.relax(&mut velocities, owed, substep);
                    }
                });
            },
        );
        self.solve_pairs::<false>(world, substep);
        if substep.share < 1.0 {
            self.pairs.iter_mut().for_each(|pair| pair.keep_share(substep.share));
        }
        self.project_joints(world, log, h);
        let motors = log.ledger.work - work_before;
        log.ledger.work += lifting;
        work + motors
    }

    /// What is fixed comes last, so that nothing is pressed through it.
    fn list_resting_pairs(&mut self) {
        self.resting.clear();
        self.resting
            .extend((0..self.pairs.len()).filter(|&number| self.pairs[number].is_resting()));
        self.resting.sort_by_key(|&number| self.pairs[number].is_grounded);
    }

    fn warm_start_pairs(&mut self, world: &mut World, h: f64) {
        let mut motion = Motion { velocities: &mut world.velocity, sides: &mut self.sides };
        self.resting.iter().for_each(|&number| self.pairs[number].warm_start(&mut motion, h));
    }

    /// Sweeps once, and again while there are few pairs and their loads still change.
    fn solve_pairs<const BEFORE_DRIFT: bool>(&mut self, world: &mut World, substep: Substep) {
        let mut motion = Motion { velocities: &mut world.velocity, sides: &mut self.sides };
        for _ in 0..(SWEPT_PAIRS / self.resting.len().max(1)).clamp(1, MOST_SWEEPS) {
            let solve =
                |&number: &usize| self.pairs[number].solve::<BEFORE_DRIFT>(&mut motion, substep);
            let energies: DVec2 = self.resting.iter().map(solve).sum();
            if energies.x <= SWEEP_CHANGE * SWEEP_CHANGE * energies.y {
                break;
            }
        }
    }

    /// Moves the members, and gives them the second half kick. Gives the work of the forces, and the work
    /// against them that has gone into leaving overlaps.
    fn drift(&mut self, world: &mut World, h: f64) -> (f64, f64) {
        let (mut work, mut lifting, mut top_speed) = (0.0, 0.0, 0.0f64);
        self.pairs
            .iter()
            .filter(|pair| pair.slack > 0.0)
            .for_each(|pair| pair.separate(&mut self.sides, h / world.room.time_scale));
        for index in self.members.iter().map(|&index| index as usize) {
            let (side, velocity) = (&mut self.sides[index], world.velocity[index]);
            let (force, separation) = (
                world.acceleration[index] * world.cache.masses[index],
                std::mem::take(&mut side.separation),
            );
            side.shift = velocity * h + separation;
            side.odometer += side.shift.abs().element_sum() + side.spin.abs() * side.swing * h;
            world.position[index] += side.shift;
            world.velocity[index] += self.half_kicks[index];
            (work, lifting) = (work + force.dot(velocity), lifting - force.dot(separation));
            let speed = velocity.abs().max_element() + side.spin.abs() * side.swing;
            top_speed = if speed > top_speed { speed } else { top_speed };
            if side.spin != 0.0 || side.turn != DVec2::X {
                side.turn = rotor(side.spin * h);
                let rotation = world.rotation(index);
                world.set_rotation(
                    index,
                    Rotation { angle: rotation.angle + (side.spin * h).to_degrees(), ..rotation },
                );
            }
        }
        self.top_speed = top_speed;
        (work * h, lifting)
    }

    /// Fits the substep to the overlaps, brings members back into a room that wraps, and lets all fall asleep.
    fn assess(&mut self, world: &mut World, log: &mut EventLog, seconds: f64) {
        /// The share of its tightness that a pile loses in a second of film, while it can.
        const LOOSENING: f64 = 6.0;
        let depths = self
            .discs
            .blocks()
            .map(|block| block.depth())
            .chain(self.pairs.iter().map(|pair| pair.depth()));
        let (worst, [loose, tight, crushed]) = (depths.fold(0.0, f64::max), OVERLAPS);
        if worst > crushed && self.tightness == TIGHTEST - 1.0 {
            log.raise(Warning::Crushed, world.time);
        }
        // The sag goes with the square of the substep. Between the two bounds nothing changes, so that a pile
        // comes to rest.
        let factor = match worst {
            _ if worst > tight => {
                libm::pow((1.1 * worst / tight).sqrt().min(2.0), (60.0 * seconds).min(1.0))
            }
            _ if worst < loose => (1.0 - LOOSENING * seconds).max(0.9),
            _ => 1.0,
        };
        self.tightness = ((1.0 + self.tightness) * factor).clamp(1.0, TIGHTEST) - 1.0;

        let boundary = Boundary::new(&world.room.stage);
        for index in self.members.iter().map(|&index| index as usize).filter(|_| boundary.wraps()) {
            self.has_wrapped |= forces::wrap_body(world, &boundary, &mut log.ledger, index);
        }

        let are_forces_constant = forces::engine(world).is_none()
            && !springs::exist(world)
            && self.joints.constraints.is_empty();
        let is_still = self.top_speed * world.room.time_scale < SLEEP[0] * self.smallest[0]
            && self.acceleration > 0.0;
        let is_still =
            is_still && are_forces_constant && self.pairs.iter().all(|pair| pair.slack == 0.0);
        self.stillness = if is_still { self.stillness + seconds } else { 0.0 };
        (self.age, self.spell) = (self.age + seconds, self.spell - seconds);
        if self.stillness >= SLEEP[1] {
            log.ledger.add_heat(if self.is_dissipative { self.kinetic_energy(world) } else { 0.0 });
            for index in self.members.iter().map(|&index| index as usize) {
                (world.velocity[index], self.sides[index].spin) = (DVec2::ZERO, 0.0);
            }
            self.store_spins(world);
        }
    }
}
