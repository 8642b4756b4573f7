//! The step of an island.
//!
//! It is RATTLE, extended to contacts and friction after Breuling, Capobianco, Eugster and Leine
//! (2024, doi 10.1016/j.nahs.2024.101469). Its first stage is read as constant forces, so that every
//! member flies a parabola, with the true velocity at any instant at which an impact cuts the step short.

use glam::{DVec2, DVec3};

use super::geometry::Geometry;
use super::island::impulses;
use super::{Constraint, Island, Kind, Member};
use crate::collision::ContactPoint;
use crate::tolerances::{STEP_GAIN, TOUCHING};
use crate::world::Ledger;

impl Island {
    /// RATTLE's first stage: finds the forces with which every constraint holds at the end of a step.
    ///
    /// Every contact first has its static friction. Those that slip all the same get their sliding friction, which
    /// may make others slip.
    pub fn solve_positions(&mut self, h: f64) {
        for constraint in &mut self.constraints {
            if let Kind::Contact { friction, static_friction, .. } = &mut constraint.kind {
                *friction = *static_friction;
            }
        }
        self.solve_positions_once(h);
        while self.let_slip() {
            self.solve_positions_once(h);
        }
    }

    /// Gives sliding friction to the contacts that static friction has not held, and tells whether there were any.
    fn let_slip(&mut self) -> bool {
        let mut has_slipped = false;
        self.for_each_held(|constraint, row, system| {
            if let Kind::Contact { friction, sliding_friction, .. } = &mut constraint.kind
                && friction > sliding_friction
                && system.slips(row + 1)
            {
                (*friction, has_slipped) = (*sliding_friction, true);
            }
        });
        has_slipped
    }

    /// gap(x + h·u) ≥ 0 for the mean velocity u = v + (a + M⁻¹Jᵀf)·h/2. What J·u lacks of the true gap
    /// goes into the bias, again and again. An error that a constraint has already is kept, so that
    /// removing it adds no speed.
    fn solve_positions_once(&mut self, h: f64) {
        const ITERATIONS: usize = 12;
        self.members.iter_mut().for_each(|member| member.reaction = DVec3::ZERO);
        self.lay_out(h / 2.0, |member| member.drift(h));
        let mut floor = 0.0f64;
        self.for_each_held(|constraint, row, system| {
            (0..constraint.row_count())
                .for_each(|part| system.apply(row + part, constraint.force[part] * (h / 2.0)));
            let ContactPoint { anchors, span, .. } = constraint.point;
            floor = floor
                .max(2e-15 * (anchors[0].abs() + anchors[1].abs() + span.abs()).max_element() / h);
        });
        self.system.check_warm_start();
        let mut last_change = f64::INFINITY;
        for iteration in 0..ITERATIONS {
            self.set_moves(|place, _, system| system.velocities[place] * h);
            let (moves, mut change) = (std::mem::take(&mut self.moves), 0.0f64);
            self.for_each_held(|constraint, row, system| {
                if let (Kind::Dashpot { .. }, _) | (Kind::Motor { .. }, Geometry::Angle { .. }) =
                    (constraint.kind, constraint.geometry)
                {
                    return;
                }
                let (start, end) =
                    (constraint.gaps_at(&constraint.point), constraint.moved(&moves));
                let is_open =
                    constraint.is_unilateral() && start.x > TOUCHING * constraint.tolerance;
                let mut speeds =
                    (constraint.gaps_at(&end) - if is_open { DVec2::ZERO } else { start }) / h;
                if let Kind::Motor { speed, acceleration, .. } = constraint.kind {
                    speeds.x =
                        (end.gap - constraint.point.gap) / h - (speed + acceleration * h / 2.0);
                } else if constraint.friction() > 0.0 {
                    let [a, b] = constraint.members;
                    let radians = [system.velocities[a].z * h, system.velocities[b].z * h];
                    speeds.y = constraint.point.slip(&end, [moves[a].1, moves[b].1], radians) / h;
                }
                for part in 0..constraint.row_count() {
                    let bias = speeds[part] - system.rows[row + part].speed(&system.velocities);
                    change = change.max(
                        (bias - std::mem::replace(&mut system.rows[row + part].bias, bias)).abs(),
                    );
                }
            });
            self.moves = moves;
            // A chain that is pulled straight has no solution near its present shape.
            let diverges = iteration > 1 && change >= last_change;
            floor = if iteration == 0 { floor.max(1e-7 * change) } else { floor };
            if diverges || (!self.solve(floor) && (iteration > 0 || !self.has_failed)) {
                break;
            }
            last_change = change;
        }
        self.for_each_held(|constraint, row, system| {
            constraint.force = impulses(constraint, row, system) * (2.0 / h)
        });
        for (member, &velocity) in self.members.iter_mut().zip(&self.system.velocities) {
            let reaction = (velocity - member.drift(h)) * (2.0 / h);
            let linear = reaction.truncate().length_squared();
            let is_noise = member.velocity.z == 0.0
                && reaction.z * reaction.z * member.mobility.x
                    <= 1e-22 * linear * member.mobility.z;
            member.reaction = if is_noise { reaction.with_z(0.0) } else { reaction };
        }
    }

    /// Whether the first stage has given the members speed that no force or motor accounts for, as when a chain
    /// is pulled straight within the step.
    pub fn gains_energy(&self, h: f64) -> bool {
        let energy = |velocity: &dyn Fn(&Member) -> DVec3| {
            self.bodies()
                .map(|member| member.product(velocity(member), velocity(member)))
                .sum::<f64>()
        };
        let has_motor =
            self.constraints.iter().any(|constraint| matches!(constraint.kind, Kind::Motor { .. }));
        let free = energy(&|member| member.drift(h) - member.reaction * (h / 2.0));
        !has_motor
            && !self.is_driven()
            && energy(&|member| member.drift(h))
                > (1.0 + STEP_GAIN) * free + energy(&|member| member.acceleration * h)
    }

    /// Whether, after the first stage, nothing would move by more than rounding. If so, nothing will.
    pub fn comes_to_rest(&mut self, h: f64) -> bool {
        let tolerance = self
            .constraints
            .iter()
            .map(|constraint| constraint.tolerance)
            .fold(f64::INFINITY, f64::min);
        let reach = self
            .constraints
            .iter()
            .flat_map(|constraint| constraint.point.arms())
            .fold(tolerance, |reach, arm| reach.max(arm.abs().max_element()));
        let is_still = |velocity: DVec3| {
            (velocity.abs() * DVec3::new(1.0, 1.0, reach)).max_element() * h <= 1e-11 * tolerance
        };
        let is_starting = |constraint: &Constraint| matches!(constraint.kind, Kind::Motor { acceleration, .. } if acceleration != 0.0);
        let rests = self
            .members
            .iter()
            .all(|member| is_still(member.velocity) && is_still(member.drift(h)))
            && !self.constraints.iter().any(is_starting);
        for member in self.bodies_mut().filter(|_| rests) {
            (member.velocity, member.reaction) = (DVec3::ZERO, -member.acceleration);
        }
        rests
    }

    /// Flies the members for `time`, which may be less than the step that was solved for, and takes
    /// RATTLE's second stage: J·v ≥ 0 where the gap is closed, with the laws on the step's whole impulse.
    /// `unconstrained` is a member's velocity at the end, without the constraints' second half.
    pub fn solve_velocities(
        &mut self,
        time: f64,
        ledger: &mut Ledger,
        unconstrained: impl Fn(&Member) -> DVec3,
    ) {
        // The speeds of the rows that take or give energy, at the start and in the middle.
        let before = |constraint: &Constraint| {
            let (jacobian, [a, b]) =
                (constraint.jacobian(working_row(constraint)), constraint.members);
            let mean = |member: &Member| member.velocity.midpoint(member.drift(time));
            constraint.force[working_row(constraint)]
                * (time / 2.0)
                * (jacobian[0].dot(mean(&self.members[a]))
                    + jacobian[1].dot(mean(&self.members[b])))
        };
        let first_half = |constraint: &Constraint| constraint.force * (time / 2.0);
        let (mut heat, mut work) =
            (0.0, self.driven_work(first_half, |member| member.drift(time / 2.0)));
        let mut book = |constraint: &Constraint, energy: f64| match constraint.kind {
            Kind::Motor { .. } => work += energy,
            Kind::Dashpot { .. } => heat -= energy,
            _ if constraint.friction() > 0.0 => heat -= energy,
            _ => {}
        };
        self.constraints
            .iter()
            .filter(|constraint| constraint.is_held)
            .for_each(|constraint| book(constraint, before(constraint)));

        self.displace(|_, member, _| member.drift(time) * time);
        for constraint in
            self.constraints.iter_mut().filter(|constraint| constraint.is_unilateral())
        {
            constraint.is_held &=
                constraint.is_loaded() || constraint.gap() <= TOUCHING * constraint.tolerance;
        }
        self.lay_out(time, |member| {
            if member.is_fixed() { member.drift(2.0 * time) } else { unconstrained(member) }
        });
        self.for_each_held(|constraint, row, system| {
            for part in 0..constraint.row_count() {
                let half = constraint.force[part] * (time / 2.0);
                system.rows[row + part].impulse = half;
                system.apply(row + part, half);
            }
        });
        self.solve(0.0);
        let drifts: Vec<DVec3> = self.members.iter().map(|member| member.drift(time)).collect();
        self.for_each_held(|constraint, row, system| {
            constraint.impulse = impulses(constraint, row, system);
            let (part, own) =
                (working_row(constraint), &system.rows[row + working_row(constraint)]);
            let second_half = own.impulse - constraint.force[part] * (time / 2.0);
            book(
                constraint,
                second_half * own.speed(&drifts).midpoint(own.speed(&system.velocities)),
            );
        });
        let second_half = |constraint: &Constraint| constraint.impulse - first_half(constraint);
        work += self.driven_work(second_half, |member| member.drift(1.5 * time));
        self.take_velocities();
        ledger.add_heat(heat);
        ledger.work += work;
    }
}

/// The row of a constraint that may take or give energy.
fn working_row(constraint: &Constraint) -> usize {
    usize::from(constraint.friction() > 0.0)
}
