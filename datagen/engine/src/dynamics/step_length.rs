//! How long the next step of an island may be.

use glam::DVec2;

use super::{Constraint, Island, Kind, Member, Source};
use crate::collision::Feature;
use crate::math::Path;
use crate::tolerances::{
    ISLAND_ANGLES, ISLAND_BUDGETS, ISLAND_RATES, ISLAND_STEP, LESSON_BODIES, PRECISE_BODIES, SEAM,
};
use crate::world::World;

impl Island {
    /// The longest step: short enough for the fastest swing that its loads and speeds give, as far as its
    /// size allows.
    pub fn longest_step(&self, world: &World) -> f64 {
        let (time_scale, [mut moving, mut loaded]) = (world.room.time_scale, [0.0f64; 2]);
        // The first row of each member, from which the work of a factorization follows.
        let (mut first_rows, mut rows, mut work, mut has_contact) =
            (vec![usize::MAX; self.members.len()], 0, 0, false);
        for constraint in self
            .constraints
            .iter()
            .filter(|constraint| constraint.is_held || constraint.is_unilateral_joint())
        {
            let ([a, b], point) =
                (constraint.members.map(|place| &self.members[place]), &constraint.point);
            // The squared frequencies that its speeds give, and those that its load gives.
            let (load, (curvature, sliding)) =
                (constraint.force.length(), constraint.swing(&self.members));
            let curvature = curvature.abs();
            let swing = |member: &Member, anchor: DVec2| match anchor == DVec2::ZERO {
                true => DVec2::ZERO,
                false => DVec2::new(
                    member.velocity.z * member.velocity.z,
                    load * anchor.length() * member.mobility.z,
                ),
            };
            let own = swing(a, point.anchors[0])
                + swing(b, point.anchors[1])
                + curvature
                    * DVec2::new(
                        curvature * sliding * sliding,
                        load * (a.mobility.x + b.mobility.x),
                    );
            if !matches!(constraint.kind, Kind::Motor { .. } | Kind::Dashpot { .. }) {
                (moving, loaded) = (moving.max(own.x), loaded.max(own.element_sum()));
            }
            let mut band = 0;
            for place in
                constraint.members.into_iter().filter(|&place| !self.members[place].is_fixed())
            {
                first_rows[place] = first_rows[place].min(rows);
                band = band.max(rows - first_rows[place]);
            }
            (rows, work) =
                (rows + constraint.row_count(), work + constraint.row_count() * band * band / 2);
            has_contact |= matches!(constraint.source, Source::Pair(_));
        }
        // On flat faces the forces stay as they are until sliding stops.
        let is_steady = |constraint: &Constraint| {
            let speeds =
                constraint.members.map(|place| self.members[place].velocity.abs().element_sum());
            let slides = constraint.friction() > 0.0
                && constraint.speed(1, &self.members).abs() > 1e-9 * (speeds[0] + speeds[1]);
            matches!(constraint.kind, Kind::Contact { .. })
                && constraint.point.curvature() == 0.0
                && constraint.point.anchors[0] == DVec2::ZERO
                && !slides
        };
        if self.members.len() == 2 && self.constraints.iter().all(is_steady) {
            return f64::INFINITY;
        }
        let rate = |squared: f64, angle: f64| squared.sqrt() * time_scale / angle;
        let share = match world.len() {
            ..=PRECISE_BODIES => 1.0,
            count => (self.bodies().count() as f64 / count.min(LESSON_BODIES) as f64).min(1.0),
        };
        let cost = 2000.0 + 500.0 * rows as f64 + 0.5 * work as f64;
        let [stable, fair, precise] = ISLAND_ANGLES;
        let needed = rate(loaded, stable).max(rate(moving, fair).min(ISLAND_BUDGETS[0] / cost));
        let wished = rate(loaded, precise).max(if has_contact { 1.0 / ISLAND_STEP } else { 0.0 });
        // The energy stays bounded only while the step stays the same, so it goes by halves.
        let doubling = |rate: f64| {
            ((rate.min(ISLAND_RATES[1]) / ISLAND_RATES[0] * (1.0 - 1e-9)).ceil() as u32)
                .next_power_of_two()
        };
        let steps = doubling(needed)
            .max(doubling(wished).min(doubling(share * ISLAND_BUDGETS[1] / cost / 2.0)));
        time_scale / (ISLAND_RATES[0] * f64::from(steps))
    }

    /// The time within `h` at which a point that is not held closes, or one that is held slides off its
    /// face. The first is from the parabola through the gaps at both ends of the step.
    pub fn next_change(&mut self, h: f64, is_watched: impl Fn(&Constraint) -> bool) -> f64 {
        self.set_moves(|_, member, _| member.drift(h) * h);
        let time = |constraint: &Constraint| {
            if constraint.is_held {
                let Feature::Face(side) = constraint.point.feature else { return h };
                let [a, b] = constraint.members.map(|place| self.members[place].velocity);
                let corner = 1 - usize::from(side);
                let mut levers =
                    constraint.point.anchors.map(|anchor| anchor.dot(constraint.point.normal));
                levers[1 - corner] += constraint.point.span.dot(constraint.point.normal)
                    * if corner == 1 { 1.0 } else { -1.0 };
                let sliding = (b - a).truncate().dot(constraint.point.normal.perp())
                    + b.z * levers[1]
                    - a.z * levers[0];
                let left = constraint.point.extent[usize::from(sliding > 0.0)];
                return if constraint.is_loaded() {
                    (left.max(0.0) + SEAM * constraint.tolerance) / sliding.abs()
                } else {
                    h
                };
            } else if !is_watched(constraint) {
                return h;
            }
            let (gap, opening) = (constraint.gap(), constraint.speed(0, &self.members));
            let end = constraint.gaps_at(&constraint.moved(&self.moves)).x;
            Path::time_apart(gap.max(0.0), opening, 2.0 * (gap + opening * h - end) / (h * h))
        };
        self.constraints.iter().map(time).fold(h, f64::min)
    }
}
