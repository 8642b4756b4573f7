//! When and where two bodies that turn first hit, by conservative advancement.

use glam::DVec2;

use super::mirror::SIGHT;
use crate::contact::{Other, SEAM};
use crate::entrant::Turn;
use crate::geometry::{Arena, Bounds, Figure, Hull, Path};
use crate::outcomes::Spot;
use crate::world::World;

/// Bodies this many grains apart touch.
pub(super) const SKIN: f64 = 0.004;

const DEEPEST_GRAZE: f64 = 0.02;

/// A body at one time. A wall has the default.
#[derive(Clone, Copy, Default)]
pub(super) struct Pose {
    pub path: Path,
    pub turn: Turn,
}

impl Pose {
    pub fn after(self, time: f64) -> Self {
        Self { path: self.path.after(time), turn: self.turn.after(time) }
    }

    fn velocity_at(&self, arm: DVec2) -> DVec2 {
        self.path.velocity + self.turn.carries(arm)
    }
}

/// A body and what it may hit.
pub(super) struct Encounter<'a> {
    pub world: &'a World,
    pub arena: &'a Arena,
    pub body: usize,
    /// Any wall stands for all.
    pub other: Other,
    pub poses: [Pose; 2],
    pub grain: f64,
    /// Whether one of them rests on something, and may slide over the seams in that.
    pub slides: bool,
    /// The approach speed up to which there is no impact, from the acceleration that presses them.
    pub slowest: &'a dyn Fn(f64) -> f64,
}

/// A place at which they are near.
pub(super) struct Nearness {
    pub spot: Spot,
    pub gap: f64,
    pub approach: f64,
    /// Whether it is too fast to leave to Rapier.
    pub is_impact: bool,
    /// Whether it is too slow ever to be one.
    is_slow: bool,
    /// For so long it is sure not to be an impact.
    safe: f64,
}

/// Whether a disc that comes towards a corner would only just cut it, as at the seam between tiles.
pub(super) fn grazes(gap: f64, radius: f64, velocity: DVec2, normal: DVec2, grain: f64) -> bool {
    let miss = (radius + gap) * velocity.perp_dot(normal).abs() / velocity.length();
    velocity.dot(normal) < 0.0
        && gap > -DEEPEST_GRAZE * grain
        && miss > radius - DEEPEST_GRAZE * grain
}

impl Encounter<'_> {
    /// The time within `horizon` of the first impact, and its speed. Where the two skim along each
    /// other it may be a time before which there is none. `leans` is set if they come close slowly.
    pub fn first(&self, horizon: f64, leans: &mut bool) -> Option<(f64, f64)> {
        const MOST_ADVANCES: usize = 60;
        /// Radians in one advance, beyond which another corner may come nearer.
        const TURN: f64 = 0.15;
        let turning = self.swings().fold(0.0, |sum, (spin, _)| sum + spin);
        let mut time = 0.0;
        for _ in 0..MOST_ADVANCES {
            let (mut safe, mut speed) = (TURN / turning, None);
            self.survey(time, horizon - time, &mut |near| {
                safe = safe.min(near.safe);
                *leans |= near.is_slow && near.gap < 2.0 * SIGHT * self.grain;
                speed = speed
                    .or((near.is_impact && near.gap <= SKIN * self.grain).then_some(near.approach));
            });
            if let Some(speed) = speed {
                return Some((time, speed));
            }
            time += safe;
            if time > horizon {
                return None;
            }
        }
        Some((time, 0.0))
    }

    /// For each that is no disc, its spin in radians and the farthest that this moves a point.
    fn swings(&self) -> impl Iterator<Item = (f64, f64)> {
        let bodies = [Some(self.body), self.other.index()].into_iter().flatten().zip(self.poses);
        let spinning = bodies.filter(|(_, pose)| pose.turn.spin != 0.0);
        let swings = spinning.map(|(index, pose)| {
            (pose.turn.spin.to_radians().abs(), self.world.upright(index).swing())
        });
        swings.filter(|&(_, swing)| swing > 0.0)
    }

    /// Visits the places that may meet within `ahead`, as they are after `time`.
    pub fn survey(&self, time: f64, ahead: f64, visit: &mut dyn FnMut(Nearness)) {
        let [own, other] = self.poses.map(|pose| pose.after(time));
        let relative = other.path - own.path;
        let (mut whirl, mut sweep) = (0.0, SIGHT * self.grain);
        for (spin, swing) in self.swings() {
            whirl += spin * (spin * swing + 2.0 * relative.velocity.length());
            sweep += swing * (spin * ahead).min(2.0);
        }
        let mut judge = |point: DVec2, normal: DVec2, gap: f64, curvature: f64| {
            let arms = [point, point - relative.position];
            let velocity = other.velocity_at(arms[1]) - own.velocity_at(arms[0]);
            let (approach, pressing) = (-velocity.dot(normal), -relative.acceleration.dot(normal));
            let sliding = relative.velocity.perp_dot(normal);
            let pressing = pressing + sliding * sliding * curvature;
            let slowest = (self.slowest)(pressing.max(0.0));
            let arrival =
                (approach * approach + 2.0 * (pressing + whirl).max(0.0) * gap.max(0.0)).sqrt();
            let is_left = arrival <= slowest
                || (gap <= SKIN * self.grain && approach.abs() <= slowest.max(1e-3 * arrival));
            let safe = if is_left {
                f64::INFINITY
            } else {
                Path::time_apart(
                    gap.max(SKIN * self.grain) - SKIN * self.grain / 2.0,
                    -approach,
                    pressing + whirl,
                )
            };
            visit(Nearness {
                spot: Spot { arms, normal },
                gap,
                approach,
                is_impact: approach > slowest,
                is_slow: is_left,
                safe,
            });
        };
        let figure = |index: usize, pose: Pose| {
            self.world.outlines.figure(&self.world.bodies[index], pose.turn.angle)
        };
        let one = figure(self.body, own);
        let Some(two) = self.other.index().map(|index| figure(index, other)) else {
            return self.survey_walls(one, own.path, ahead, sweep, &mut judge);
        };
        one.pairs_near(&two, relative.bounds(ahead).grown(DVec2::splat(sweep)), |[mine, part]| {
            let (mine, part) = (one.piece(mine), two.piece(part));
            let sum = mine.against(&part);
            let (gap, normal) = sum.gap(relative.position);
            if gap > relative.way(ahead).length() + sweep {
                return;
            }
            if self.slides && !one.is_disc() && !two.is_disc() {
                let across = |direction: DVec2| {
                    (sum.convex().facing(direction)[0] - relative.position).dot(direction)
                };
                if across(normal.perp()).min(across(-normal.perp())).abs() < SEAM * self.grain
                    && gap < SEAM * self.grain
                {
                    return;
                }
            }
            let (convex, drift) = (sum.convex(), relative.velocity);
            if self.slides
                && convex.radius > 0.0
                && convex.gap(relative.position).2
                && grazes(gap, convex.radius, drift, normal, self.grain)
            {
                return;
            }
            let [first, second] = mine.faces(&part, relative.position, normal);
            judge(first.0, normal, first.1, 0.0);
            if first.0.distance(second.0) > SKIN * self.grain {
                judge(second.0, normal, second.1, 0.0);
            }
        });
    }

    /// Each corner meets the walls on its own. A disc is one corner with a radius.
    fn survey_walls(
        &self,
        figure: Figure,
        path: Path,
        ahead: f64,
        sweep: f64,
        judge: &mut dyn FnMut(DVec2, DVec2, f64, f64),
    ) {
        let way = path.bounds(ahead).grown(DVec2::splat(sweep));
        for convex in figure.parts().map(|part| figure.piece(part).convex()) {
            let hull = Hull { half: DVec2::ZERO, radius: convex.radius };
            for &corner in convex.corners().iter().filter(|&&corner| {
                self.arena.is_near_wall(way + Bounds::around(corner, hull.reach()))
            }) {
                for &wall in self.arena.walls_of(hull) {
                    let (gap, normal) = self.arena.gap(wall, hull, path.position + corner);
                    judge(corner + normal * hull.radius, normal, gap, -self.arena.curvature(hull));
                }
            }
        }
    }
}
