//! Bodies that contacts and joints hold together, and the system of their constraints.

use glam::{DVec2, DVec3};

use super::geometry::{Geometry, Move};
use super::system::{Bounds, System, inertial_product};
use super::{Constraint, Kind};
use crate::math::rotor;
use crate::tolerances::{LOOP_COMPLIANCE, SEPARATION_RATE, STALL, TOUCHING};
use crate::world::{Role, Rotation, World};

#[derive(Clone, Copy, Default)]
pub(crate) struct Member {
    /// The body's index in the world.
    pub index: usize,
    pub position: DVec2,
    /// The angle, in degrees.
    pub angle: f64,
    /// The velocity, with the spin in radians in z. The reaction and the mobility are laid out
    /// alike.
    pub velocity: DVec3,
    /// What the constraints add to the acceleration during the step.
    pub reaction: DVec3,
    pub mobility: DVec3,
    /// The acceleration from the forces and torques, or the one that a fixed body is told.
    pub acceleration: DVec3,
}

impl Member {
    pub fn of(world: &World, index: usize) -> Self {
        let Rotation { angle, spin } = world.rotation(index);
        let position = world.position[index];
        let acceleration = world.acceleration[index].extend(world.angular_acceleration(index));
        let velocity = world.velocity[index].extend(spin.to_radians());
        Self {
            index,
            position,
            angle,
            velocity,
            reaction: DVec3::ZERO,
            mobility: world.mobility(index),
            acceleration,
        }
    }

    /// Whether it is the ground, or a fixed body that moves.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.mobility.x == 0.0
    }

    pub fn rotation(&self) -> Rotation {
        Rotation { angle: self.angle, spin: self.velocity.z.to_degrees() }
    }

    /// Its mean velocity over the first `time` of the step.
    #[inline]
    pub fn drift(&self, time: f64) -> DVec3 {
        self.velocity + (self.acceleration + self.reaction) * (time / 2.0)
    }

    /// The product of two velocities under its mass and inertia.
    pub(super) fn product(&self, a: DVec3, b: DVec3) -> f64 {
        inertial_product(self.mobility, a, b)
    }
}

/// The first member is the ground: all that is fixed and stands still. A fixed body that moves is a member with no mobility.
#[derive(Default)]
pub(crate) struct Island {
    pub members: Vec<Member>,
    pub constraints: Vec<Constraint>,
    /// The places of the fixed bodies that move.
    driven: Vec<usize>,
    /// Whether a solution has fallen short of convergence.
    pub has_failed: bool,
    pub(super) system: System,
    /// For each member, its way and its turn in a step.
    pub(super) moves: Vec<Move>,
}

impl Island {
    pub const GROUND: usize = 0;

    pub fn clear(&mut self) {
        self.members.clear();
        self.members.push(Member::default());
        self.constraints.clear();
        self.driven.clear();
        self.has_failed = false;
    }

    /// The members that are not fixed.
    pub fn bodies(&self) -> impl Iterator<Item = &Member> + Clone {
        self.members.iter().filter(|member| !member.is_fixed())
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Member> {
        self.members.iter_mut().filter(|member| !member.is_fixed())
    }

    /// The place of a fixed body. One that moves is added if it has none.
    pub fn place_of_fixed(&mut self, world: &World, index: usize) -> usize {
        if !world.is_driven(index) {
            return Self::GROUND;
        }
        let known = self.driven.iter().copied().find(|&place| self.members[place].index == index);
        known.unwrap_or_else(|| {
            self.driven.push(self.members.len());
            self.members.push(Member::of(world, index));
            self.members.len() - 1
        })
    }

    /// Keeps only the first so many members.
    pub(super) fn truncate(&mut self, count: usize) {
        self.members.truncate(count);
        self.driven.retain(|&place| place < count);
    }

    pub fn is_driven(&self) -> bool {
        !self.driven.is_empty()
    }

    /// The work that fixed bodies do through the `impulse` of each constraint that is held, at this `velocity`.
    pub(super) fn driven_work(
        &self,
        impulse: impl Fn(&Constraint) -> DVec2,
        velocity: impl Fn(&Member) -> DVec3,
    ) -> f64 {
        if !self.is_driven() {
            return 0.0;
        }
        let held = self.constraints.iter().filter(|constraint| constraint.is_held);
        held.map(|constraint| constraint.driven_work(impulse(constraint), &self.members, &velocity))
            .sum()
    }

    /// Starts a system of the rows of the constraints that are held, for forces that act during `time`.
    pub(super) fn lay_out(&mut self, time: f64, velocity: impl Fn(&Member) -> DVec3) {
        let System { rows, velocities, mobilities, .. } = &mut self.system;
        rows.clear();
        rows.extend(
            self.constraints
                .iter()
                .filter(|constraint| constraint.is_held)
                .flat_map(|constraint| constraint.rows(time)),
        );
        velocities.clear();
        velocities.extend(self.members.iter().map(velocity));
        mobilities.clear();
        mobilities.extend(self.members.iter().map(|member| member.mobility));
        self.system.prepare();
        self.limit_motors(time);
        let is_joint = |constraint: &Constraint| matches!(constraint.kind, Kind::Rod | Kind::Hinge);
        let is_link =
            |constraint: &&Constraint| is_joint(constraint) && constraint.role == Role::Main;
        // At rest nothing changes from step to step, and to give way would keep it from staying so.
        let moves = self.members.iter().any(|member| member.velocity != DVec3::ZERO);
        if time > 0.0
            && moves
            && self.constraints.iter().filter(is_link).count()
                >= self.members.len() - self.driven.len()
        {
            self.for_each_held(|constraint, row, system| {
                (0..constraint.row_count())
                    .filter(|_| is_joint(constraint))
                    .for_each(|part| system.soften(row + part, LOOP_COMPLIANCE));
            });
        }
    }

    /// A motor with no bound that something blocks has no solution. So it stalls at an impulse far above what
    /// would turn the whole island about it, or carry it along.
    fn limit_motors(&mut self, time: f64) {
        let members = std::mem::take(&mut self.members);
        self.for_each_held(|constraint, row, system| {
            let Kind::Motor { strength: f64::INFINITY, .. } = constraint.kind else { return };
            let wanted = system.rows[row].bias.abs();
            let side = usize::from(constraint.members[0] == Self::GROUND);
            let pin = members[constraint.members[side]].position + constraint.point.anchors[side];
            let needed = |member: &Member| {
                let (own, gain) = (member.velocity, member.acceleration * time);
                let speed = |more: f64| more + own.truncate().length() + gain.truncate().length();
                let Geometry::Angle { .. } = constraint.geometry else {
                    return speed(wanted) / member.mobility.x;
                };
                let inertia = if member.mobility.z > 0.0 { member.mobility.z.recip() } else { 0.0 };
                let arm = member.position.distance(pin);
                inertia * (wanted + own.z.abs() + gain.z.abs())
                    + arm * speed(wanted * arm) / member.mobility.x
            };
            if wanted != 0.0 {
                let moving = members.iter().filter(|member| !member.is_fixed());
                let most = STALL * moving.map(needed).sum::<f64>();
                system.rows[row].bounds = Bounds::Between(-most, most);
            }
        });
        self.members = members;
    }

    /// Gives the members the reactions of the constraints' present forces.
    pub(super) fn react(&mut self) {
        self.members.iter_mut().for_each(|member| member.reaction = DVec3::ZERO);
        for constraint in &self.constraints {
            for row in 0..constraint.row_count() {
                for (part, place) in constraint.jacobian(row).into_iter().zip(constraint.members) {
                    let member = &mut self.members[place];
                    member.reaction += part * member.mobility * constraint.force[row];
                }
            }
        }
    }

    /// Calls `visit` with each constraint that is held, and the number of its first row.
    pub(super) fn for_each_held(
        &mut self,
        mut visit: impl FnMut(&mut Constraint, usize, &mut System),
    ) {
        let mut row = 0;
        for constraint in self.constraints.iter_mut().filter(|constraint| constraint.is_held) {
            visit(constraint, row, &mut self.system);
            row += constraint.row_count();
        }
    }

    /// Tells whether any impulse has changed.
    pub(super) fn solve(&mut self, floor: f64) -> bool {
        let outcome = self.system.solve(floor);
        self.has_failed |= outcome.is_none();
        outcome == Some(true)
    }

    pub(super) fn set_moves(&mut self, way: impl Fn(usize, &Member, &System) -> DVec3) {
        self.moves.clear();
        let ways =
            self.members.iter().enumerate().map(|(place, member)| way(place, member, &self.system));
        self.moves.extend(ways.map(|way| (way.truncate(), rotor(way.z))));
    }

    /// Moves the members by their ways, and the constraints with them.
    pub(super) fn displace(&mut self, way: impl Fn(usize, &Member, &System) -> DVec3) {
        self.set_moves(&way);
        for (place, member) in self.members.iter_mut().enumerate() {
            let way = way(place, member, &self.system);
            (member.position, member.angle) =
                (member.position + way.truncate(), member.angle + way.z.to_degrees());
        }
        self.constraints.iter_mut().for_each(|constraint| constraint.displace(&self.moves));
    }

    /// Gives the members the system's velocities. A spin that is only rounding is dropped.
    pub(super) fn take_velocities(&mut self) {
        let energy: f64 = self
            .members
            .iter()
            .map(|member| member.product(member.velocity, member.velocity))
            .sum();
        for (member, &velocity) in self.members.iter_mut().zip(&self.system.velocities) {
            let is_noise = member.velocity.z == 0.0 && {
                let own = velocity
                    .truncate()
                    .length_squared()
                    .max(member.velocity.length_squared())
                    .max(energy * member.mobility.x);
                velocity.z * velocity.z * member.mobility.x <= 1e-22 * own * member.mobility.z
            };
            (member.velocity, member.reaction) =
                (if is_noise { velocity.with_z(0.0) } else { velocity }, DVec3::ZERO);
        }
    }

    /// Moves the members, and gives them no speed, to remove overlaps and the errors of joints. An overlap
    /// goes only as far as is due in so many `seconds` of film. Gives the energy that this takes.
    pub fn correct_positions(&mut self, seconds: f64) -> Option<f64> {
        let wanted = |constraint: &Constraint| match constraint.kind {
            Kind::Contact { .. } if constraint.gap() < 0.0 => {
                let most = (SEPARATION_RATE[0] * constraint.tolerance
                    - SEPARATION_RATE[1] * constraint.gap())
                    * seconds;
                DVec2::X * constraint.gap().max(-most)
            }
            _ => constraint.gaps_at(&constraint.point),
        };
        if !self
            .constraints
            .iter()
            .any(|constraint| constraint.violation() > TOUCHING * constraint.tolerance)
        {
            return None;
        }
        let held: Vec<bool> =
            self.constraints.iter().map(|constraint| constraint.is_held).collect();
        self.constraints.iter_mut().for_each(|constraint| constraint.is_held = true);
        self.lay_out(0.0, |_| DVec3::ZERO);
        let (mut worst, mut has_joints) = (0.0f64, false);
        self.for_each_held(|constraint, row, system| {
            (0..constraint.row_count())
                .for_each(|part| system.rows[row + part].bias = wanted(constraint)[part]);
            if constraint.friction() > 0.0 {
                system.rows[row + 1].bounds = Bounds::Between(0.0, 0.0);
            }
            worst = worst.max(constraint.violation().min(wanted(constraint).length()));
            has_joints |= !matches!(constraint.kind, Kind::Contact { .. });
        });
        // Overlaps may contradict each other, and iterations then still find a compromise.
        if has_joints {
            self.system.solve(1e-6 * worst);
        } else {
            self.system.relax(20);
        }
        self.constraints
            .iter_mut()
            .zip(held)
            .for_each(|(constraint, is_held)| constraint.is_held = is_held);
        // A taut chain is all but singular, and the linear answer overshoots.
        let share = |way: &DVec3| (4.0 * worst / way.truncate().length()).min(0.3 / way.z.abs());
        let share = self.system.velocities.iter().map(share).fold(1.0, f64::min);
        self.displace(|place, _, system| system.velocities[place] * share);
        let lifted =
            |(member, way): (&Member, &DVec3)| -member.product(member.acceleration, *way * share);
        Some(self.members.iter().zip(&self.system.velocities).map(lifted).sum())
    }
}

pub(super) fn impulses(constraint: &Constraint, row: usize, system: &System) -> DVec2 {
    DVec2::new(
        system.rows[row].impulse,
        if constraint.row_count() == 2 { system.rows[row + 1].impulse } else { 0.0 },
    )
}
