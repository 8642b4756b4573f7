//! The law of an impact.
//!
//! It is Poisson's: first the impulses are found that just stop every approach, through all the joints
//! and loaded contacts of the island, and then the share e of them is given again. In both phases
//! friction stays within μ times the normal impulse. For one frictionless point that is Newton's rule.

use glam::{DVec2, DVec3};

use super::geometry::Geometry;
use super::island::impulses;
use super::system::Bounds;
use super::{Constraint, Island, Kind};
use crate::collision::{Other, PairKey};
use crate::tolerances::{COLLAPSE, COLLAPSE_SPEED, ELASTIC_HOP, INELASTIC_HOP};

/// How two things close at a point.
#[derive(Clone, Copy)]
pub(crate) struct PointImpact {
    pub approach: f64,
    /// The acceleration that would close the gap again after a bounce.
    pub pressing: f64,
    /// The sum of the speeds from which `approach` was found.
    pub speeds: f64,
    /// The length tolerance.
    pub tolerance: f64,
}

impl PointImpact {
    /// The speed, either way, below which the two are at rest on each other.
    #[inline]
    pub fn resting_speed(&self) -> f64 {
        (2.0 * self.pressing.max(0.0) * ELASTIC_HOP * self.tolerance).sqrt() + 1e-13 * self.speeds
    }

    /// Whether a bounce would be too low to see.
    #[inline]
    pub fn is_hop(&self) -> bool {
        self.approach * self.approach < 2.0 * self.pressing * INELASTIC_HOP * self.tolerance
    }

    /// Whether a bounce that loses energy anyway gives nothing back: it is a hop, or a slow one among the many
    /// `losses` of an inelastic collapse.
    pub fn is_plastic(&self, losses: u32, time_scale: f64) -> bool {
        self.is_hop()
            || self.approach
                < f64::from(losses.saturating_sub(COLLAPSE)) * COLLAPSE_SPEED * self.tolerance
                    / time_scale
    }
}

/// The body of a pair, and the other body or the number of the wall.
pub(crate) fn sides(key: PairKey) -> (usize, Result<usize, u8>) {
    let other = match key.other {
        Other::Body(index) => Ok(index as usize),
        Other::Wall(wall) => Err(wall.0),
    };
    (key.body as usize, other)
}

/// The law at one frictionless point of two bodies that it does not turn. It gives what each gains along
/// the normal, the impulse and the heat.
#[inline]
pub(crate) fn exchange(
    inverse_masses: [f64; 2],
    approach: f64,
    restitution: f64,
) -> ([f64; 2], f64, f64) {
    let (mobility, change) =
        (inverse_masses[0] + inverse_masses[1], (1.0 + restitution) * approach);
    let gains = [-change * (inverse_masses[0] / mobility), change * (inverse_masses[1] / mobility)];
    (gains, change / mobility, change / mobility * (1.0 - restitution) * approach / 2.0)
}

impl Island {
    /// Takes an impact on the constraints that are held, and leaves each its impulse. None gives back more
    /// than the share `restitution`. It gives the heat, and the work of motors and fixed bodies.
    pub fn solve_impact(&mut self, restitution: f64) -> [f64; 2] {
        self.constraints.iter_mut().for_each(|constraint| constraint.impulse = DVec2::ZERO);
        let share = |constraint: &Constraint| {
            if constraint.is_unilateral() { constraint.restitution.min(restitution) } else { 0.0 }
        };
        self.lay_out(0.0, |member| member.velocity);
        if let [row] = self.system.rows[..]
            && row.jacobian.iter().all(|part| part.z == 0.0)
            && !self.is_driven()
            && let Some(constraint) =
                self.constraints.iter_mut().find(|constraint| constraint.is_held)
            && !matches!(constraint.kind, Kind::Dashpot { .. } | Kind::Motor { .. })
            && matches!(constraint.geometry, Geometry::Point)
        {
            let inverse_masses = row.bodies.map(|place| self.members[place].mobility.x);
            let (gains, impulse, heat) =
                exchange(inverse_masses, -row.speed(&self.system.velocities), share(constraint));
            (0..2).for_each(|side| {
                self.members[row.bodies[side]].velocity += row.jacobian[1] * gains[side]
            });
            constraint.impulse.x = impulse;
            return [heat, 0.0];
        }
        self.solve(0.0);
        let (stopped, mut work) = (self.system.velocities.clone(), [0.0; 2]);
        let driven = if self.is_driven() { self.members.clone() } else { Vec::new() };
        let work_through = |constraint: &Constraint, impulse: DVec2| {
            let own = if let Kind::Motor { speed, .. } = constraint.kind {
                speed * impulse.x
            } else {
                0.0
            };
            match driven.is_empty() {
                true => own,
                false => own + constraint.driven_work(impulse, &driven, |member| member.velocity),
            }
        };
        self.for_each_held(|constraint, row, system| {
            constraint.impulse = impulses(constraint, row, system);
            work[0] += work_through(constraint, constraint.impulse);
            (0..constraint.row_count()).for_each(|part| system.rows[row + part].impulse = 0.0);
            if constraint.is_unilateral() {
                // An approach that this leaves is an impact of its own, unless the point is plastic.
                let again = share(constraint) * constraint.impulse.x;
                system.rows[row].bounds = Bounds::Between(
                    again,
                    if share(constraint) > 0.0 { again } else { f64::INFINITY },
                );
                system.apply(row, again);
            }
        });
        if restitution > 0.0 {
            self.solve(0.0);
        }
        self.for_each_held(|constraint, row, system| {
            work[1] += work_through(constraint, impulses(constraint, row, system))
        });

        // With friction or unequal restitutions the rule can gain energy. The rebound is then cut to a
        // gain of none: the heat is lost − slope·s − curve·s² at the share s of it.
        let (mut lost, mut slope, mut curve) = (work[0], -work[1], 0.0);
        for ((member, &middle), &end) in
            self.members.iter().zip(&stopped).zip(&self.system.velocities)
        {
            lost += member.product(member.velocity - middle, member.velocity + middle) / 2.0;
            slope += member.product(middle, end - middle);
            curve += member.product(end - middle, end - middle) / 2.0;
        }
        let gains = curve > 0.0 && lost - slope - curve < -1e-9 * curve;
        let rebound = if gains {
            (((slope * slope + 4.0 * curve * lost.max(0.0)).sqrt() - slope) / (2.0 * curve))
                .clamp(0.0, 1.0)
        } else {
            1.0
        };
        let ends = self.system.velocities.iter_mut().zip(&stopped);
        ends.filter(|_| gains)
            .for_each(|(end, &middle): (&mut DVec3, _)| *end = middle.lerp(*end, rebound));
        let mut is_elastic = true;
        self.for_each_held(|constraint, row, system| {
            constraint.impulse += impulses(constraint, row, system) * rebound;
            is_elastic &= !constraint.is_unilateral()
                || constraint.impulse.x == 0.0
                || (share(constraint) == 1.0 && constraint.friction() == 0.0);
        });
        self.take_velocities();
        let heat = if is_elastic && restitution == 1.0 {
            0.0
        } else {
            lost - (slope + curve * rebound) * rebound
        };
        [heat, work[0] + work[1] * rebound]
    }
}
