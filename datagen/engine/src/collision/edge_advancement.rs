//! When two edges touch, or hand their point on to the next, by conservative advancement.
//!
//! They touch once their gap is closed and none of their margins is negative. Each of those is linear
//! or convex in the place of one edge's centre as the other's body sees it, so a bound on that
//! acceleration gives a time for which it keeps its sign. The longest of those times is safe.

use glam::DVec2;

use super::edge_pair::Margin;
use super::{EdgePair, Feature, Trajectory};
use crate::math::{Path, rotor};
use crate::tolerances::{EDGE_OVERRUN, LOADED_GAP, TIME_OF_IMPACT};
use crate::world::Bend;

/// How two bodies move at an instant, with bounds for the `span` of time that follows.
#[derive(Clone, Copy)]
pub(crate) struct Kinematics {
    /// The second body's velocity against the first, and a bound on that acceleration.
    pub velocity: DVec2,
    pub pull: f64,
    /// In radians. They are 0 for a body whose outline is the same at every angle.
    pub spins: [f64; 2],
    pub top_spins: [f64; 2],
    pub angular_accelerations: [f64; 2],
    pub span: f64,
}

/// The motion of one edge's centre as the other's body sees it. The last two are upper bounds.
struct Drift {
    velocity: DVec2,
    speed: f64,
    acceleration: f64,
}

impl Kinematics {
    /// The most acceleration that a body's turning gives a point at a unit distance.
    fn swing(&self, side: usize) -> f64 {
        self.top_spins[side] * self.top_spins[side] + self.angular_accelerations[side].abs()
    }

    fn drift(&self, pair: &EdgePair, side: usize) -> Drift {
        let (other, place) = (1 - side, pair.other_centre(side));
        let arm = pair.edges[other].centre;
        let linear = if side == 0 { self.velocity } else { -self.velocity };
        let speed = linear.length() + self.pull * self.span + self.top_spins[other] * arm.length();
        let reach = place.length() + speed * self.span;
        Drift {
            velocity: linear + arm.perp() * self.spins[other] - place.perp() * self.spins[side],
            speed: speed + self.top_spins[side] * reach,
            acceleration: self.pull
                + self.swing(other) * arm.length()
                + 2.0 * self.top_spins[side] * speed
                + self.swing(side) * reach,
        }
    }

    /// The rate at which a margin grows, and a bound on the change of that.
    fn rates(&self, pair: &EdgePair, Margin { side, gradient, .. }: &Margin) -> (f64, f64) {
        let Bend::Flat(normal) = pair.edges[1 - side].bend else {
            let drift = self.drift(pair, *side);
            return (gradient.dot(drift.velocity), drift.acceleration);
        };
        let top_spin = self.top_spins[0] + self.top_spins[1];
        let change =
            top_spin * top_spin + self.angular_accelerations.map(f64::abs).iter().sum::<f64>();
        let turning = normal.perp() * (self.spins[1 - side] - self.spins[*side]);
        (gradient.dot(turning), change * pair.size)
    }
}

impl EdgePair {
    /// For how long the two surely do not touch. `None` if they do, at a gap below `close` and while they are
    /// closing or `at_any_touch`.
    pub fn time_apart(&self, motion: &Kinematics, close: f64, at_any_touch: bool) -> Option<f64> {
        let (mut time, mut has_point) = (0.0f64, true);
        self.for_each_margin(|margin| {
            if margin.value < 0.0 {
                let (rate, change) = motion.rates(self, &margin);
                let left = EDGE_OVERRUN * self.tolerance / 16.0 - margin.value;
                (time, has_point) = (time.max(Path::time_apart(left, -rate, change)), false);
            }
        });
        if time >= motion.span && !has_point {
            return Some(time);
        }
        let point = self.point();
        // A far centre moves least as its own body sees it.
        let side = match point.feature {
            Feature::Face(side) => usize::from(side),
            _ => usize::from(point.anchors[1].length_squared() > point.anchors[0].length_squared()),
        };
        let (drift, opening) =
            (motion.drift(self, side), point.opening(motion.velocity, motion.spins));
        if point.gap <= -self.depth() {
            return Some(time.max(-point.gap / drift.speed));
        } else if point.gap <= close && !has_point {
            return Some(time);
        } else if point.gap <= close && (opening < 0.0 || at_any_touch) {
            return None;
        }
        // Edges that overlap are looked at again before they can turn back.
        let opening = if point.gap < -close { opening / 2.0 } else { opening };
        let gap = point.gap.max(close / 2.0);
        let closed = if point.feature == Feature::Nested {
            // The square of the centres' distance is smooth where the distance is not.
            let (distance, most) = (point.span.length(), point.span.length() + gap);
            let pressing = drift.speed * drift.speed + most * drift.acceleration;
            Path::time_apart(gap * (most + distance) / 2.0, opening * distance, pressing)
        } else {
            Path::time_apart(gap, opening, drift.acceleration)
        };
        Some(time.max(closed))
    }

    /// For how long the two surely keep their point. `None` if it has just passed an end.
    fn time_on_edges(&self, motion: &Kinematics) -> Option<f64> {
        let (mut time, overrun) = (Some(f64::INFINITY), EDGE_OVERRUN * self.tolerance);
        self.for_each_margin(|margin| {
            let (rate, change) = motion.rates(self, &margin);
            let own = Path::time_apart(margin.value + overrun, rate, change);
            time = time.filter(|_| margin.value > -overrun / 2.0).map(|time| time.min(own));
        });
        time
    }
}

/// Two edges during a sweep.
pub(super) struct EdgeSweep<'a> {
    /// At the start.
    pub pair: EdgePair,
    /// The second is `None` for a wall.
    pub bodies: [Option<&'a Trajectory<'a>>; 2],
    /// The path of the second body as the first sees it.
    pub relative: Path,
    pub horizon: f64,
}

impl EdgeSweep<'_> {
    /// The time of their impact and `true`, or a time at which they are to be looked at again and `false`.
    ///
    /// An island sees to the impacts of a pair that `is_held`, but its step has to end where the point
    /// passes on to other edges.
    pub fn search(&self, is_held: bool, at_any_touch: bool) -> Option<(f64, bool)> {
        let Self { pair, bodies, .. } = self;
        if !pair.can_meet() {
            return None;
        } else if is_held {
            let touches = pair.margin() >= 0.0 && pair.point().gap <= LOADED_GAP * pair.tolerance;
            let end = touches.then(|| self.advance(EdgePair::time_on_edges)).flatten();
            return end.map(|(time, _)| (time, false));
        }
        let far = bodies[0].map_or(0.0, |body| body.path.position.abs().max_element())
            + pair.edges[0].radius
            + pair.edges[1].radius;
        let close = TIME_OF_IMPACT * pair.tolerance + 1e-15 * far;
        self.advance(|pair, motion| pair.time_apart(motion, close, at_any_touch))
    }

    /// Goes on by each time that is `safe`, until there is none.
    fn advance(&self, safe: impl Fn(&EdgePair, &Kinematics) -> Option<f64>) -> Option<(f64, bool)> {
        const MOST_ADVANCES: usize = 60;
        let (mut pair, mut time) = (self.pair, 0.0);
        for _ in 0..MOST_ADVANCES {
            let Some(advance) = safe(&pair, &self.kinematics(time)) else {
                return Some((time, true));
            };
            time += advance;
            if time >= self.horizon || time.is_nan() {
                return None;
            }
            pair.offset = self.relative.at(time);
            for (side, body) in self.bodies.iter().enumerate() {
                if let Some(body) = body.filter(|body| body.turns()) {
                    let turn = rotor(body.spin_at(time / 2.0) * time);
                    pair.edges[side] = self.pair.edges[side].placed(turn, 1.0);
                }
            }
        }
        Some((time, false))
    }

    fn kinematics(&self, time: f64) -> Kinematics {
        let of_each = |value: &dyn Fn(&Trajectory) -> f64| {
            self.bodies.map(|body| body.filter(|body| body.turns()).map_or(0.0, value))
        };
        Kinematics {
            velocity: self.relative.after(time).velocity,
            pull: self.relative.acceleration.length(),
            spins: of_each(&|body| body.spin_at(time)),
            top_spins: of_each(&|body| body.top_spin(self.horizon)),
            angular_accelerations: of_each(&|body| body.angular_acceleration.to_radians()),
            span: self.horizon - time,
        }
    }
}
