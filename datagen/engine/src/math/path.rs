//! Flight under a constant acceleration, and the first time that it crosses a line or a circle.
//!
//! An *entry* is the first time at which a point is on or past a boundary and not moving back out.
//! So a point that is already past enters at once if it is going deeper, or else when it turns.

use std::ops::Sub;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Aabb;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Path {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

impl Sub for Path {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }
}

impl Path {
    pub fn at(self, time: f64) -> DVec2 {
        self.position + (self.velocity + self.acceleration * (0.5 * time)) * time
    }

    /// The same flight, starting `time` later.
    pub fn after(self, time: f64) -> Self {
        Self { position: self.at(time), velocity: self.velocity + self.acceleration * time, ..self }
    }

    pub fn shifted(self, by: DVec2) -> Self {
        Self { position: self.position + by, ..self }
    }

    /// An upper bound on how far the path goes along each axis in `time`.
    pub fn way(self, time: f64) -> DVec2 {
        (self.velocity.abs() + self.acceleration.abs() * (0.5 * time)) * time
    }

    /// The longer of those.
    pub fn travel(self, time: f64) -> f64 {
        self.way(time).max_element()
    }

    /// A box around the first `time` of the flight: that of its Bézier control points.
    pub fn bounds(self, time: f64) -> Aabb {
        let (control, end) = (self.position + self.velocity * (0.5 * time), self.at(time));
        Aabb { min: self.position.min(control).min(end), max: self.position.max(control).max(end) }
    }

    /// The entry within `horizon` into the half-plane `normal · position ≤ level`.
    pub fn enters_half_plane(self, normal: DVec2, level: f64, horizon: f64) -> Option<f64> {
        let height = normal.dot(self.position) - level;
        let (rate, pull) = (normal.dot(self.velocity), normal.dot(self.acceleration));
        let discriminant = rate * rate - 2.0 * pull * height;
        // Each branch takes the form of the quadratic's root that does not cancel.
        let time = match (rate < 0.0, pull < 0.0) {
            (true, _) if height <= 0.0 => 0.0,
            (true, _) if discriminant > 0.0 => 2.0 * height / (discriminant.sqrt() - rate),
            (false, true) => (rate + discriminant.max(0.0).sqrt()) / -pull,
            _ => return None,
        };
        (time <= horizon).then_some(time)
    }

    /// For how long a `gap` stays open, that opens at a speed and is pressed shut at an acceleration.
    pub fn time_apart(gap: f64, opening: f64, pressing: f64) -> f64 {
        let flight = Self {
            position: DVec2::X * gap,
            velocity: DVec2::X * opening,
            acceleration: DVec2::X * -pressing.max(0.0),
        };
        flight.enters_half_plane(DVec2::X, 0.0, f64::INFINITY).unwrap_or(f64::INFINITY)
    }

    /// The first entry within `horizon` into the disc of `radius` around the origin, among those
    /// at a place that `counts`.
    #[inline(always)]
    pub fn enters_disc(
        self,
        radius: f64,
        horizon: f64,
        counts: impl Fn(DVec2) -> bool,
    ) -> Option<f64> {
        let Self { position, velocity, acceleration } = self;
        if acceleration != DVec2::ZERO {
            let nearest =
                (-position.dot(velocity) / velocity.length_squared()).max(0.0).min(horizon);
            let swerve = 0.5 * horizon * horizon * acceleration.abs().element_sum();
            let reach = (radius + swerve) * (1.0 + 1e-12);
            let may_touch = (position + velocity * nearest).length_squared() <= reach * reach;
            return may_touch.then(|| self.crosses_circle(radius, 1.0, horizon, counts)).flatten();
        }
        let closing = -position.dot(velocity);
        let miss = position.perp_dot(velocity);
        let discriminant = velocity.length_squared() * radius * radius - miss * miss;
        let excess = position.length_squared() - radius * radius;
        // Most paths miss, and one branch for all the ways to is easier to foresee.
        let is_in_reach = excess <= 2.000001 * closing * horizon;
        if !((closing > 0.0) & (discriminant > 0.0) & is_in_reach) {
            return None;
        }
        let time = excess.max(0.0) / (closing + discriminant.sqrt());
        (time <= horizon && counts(self.at(time))).then_some(time)
    }

    /// The entry within `horizon` into all that is outside the disc of `radius` around the origin.
    pub fn leaves_disc(self, radius: f64, horizon: f64) -> Option<f64> {
        self.crosses_circle(radius, -1.0, horizon, |_| true)
    }

    /// The first entry into the inside (`side` 1) or the outside (−1) of a circle.
    ///
    /// The squared distance is a quartic in time. The roots of its second derivative split the
    /// time into pieces with at most one turning point each, and those into monotonic pieces.
    fn crosses_circle(
        self,
        radius: f64,
        side: f64,
        horizon: f64,
        counts: impl Fn(DVec2) -> bool,
    ) -> Option<f64> {
        let height = |time| {
            let now = self.after(time);
            (
                side * (now.position.length_squared() - radius * radius),
                2.0 * side * now.position.dot(now.velocity),
            )
        };
        let rate = |time| {
            let now = self.after(time);
            let slope = now.velocity.length_squared() + now.position.dot(now.acceleration);
            (side * now.position.dot(now.velocity), side * slope)
        };
        let mut start = 0.0;
        for end in self
            .inflections()
            .into_iter()
            .filter(|time| (0.0..horizon).contains(time))
            .chain([horizon])
        {
            let (from, to) = match (rate(start).0 < 0.0, rate(end).0 < 0.0) {
                (true, true) => (start, end),
                (true, false) => (start, root(rate, end, start)),
                (false, true) => (root(rate, start, end), end),
                (false, false) => {
                    start = end;
                    continue;
                }
            };
            start = end;
            let time = match (height(from).0 <= 0.0, height(to).0 < 0.0) {
                (true, _) => from,
                (false, true) => root(height, from, to),
                (false, false) => continue,
            };
            if counts(self.at(time)) {
                return Some(time);
            }
        }
        None
    }

    /// The times, in order, at which the squared distance changes its curvature. NaN for none.
    fn inflections(self) -> [f64; 2] {
        let Self { position, velocity, acceleration } = self;
        let a = 1.5 * acceleration.length_squared();
        let half_b = 1.5 * velocity.dot(acceleration);
        let c = velocity.length_squared() + position.dot(acceleration);
        let q = -(half_b + (half_b * half_b - a * c).sqrt().copysign(half_b));
        let (one, other) = (q / a, c / q);
        if one < other { [one, other] } else { [other, one] }
    }
}

/// The root of a function that gives its value and slope, is not negative at `above` and is
/// negative at `below`: Newton's method, kept inside the bracket by bisection.
fn root(function: impl Fn(f64) -> (f64, f64), mut above: f64, mut below: f64) -> f64 {
    let mut time = above;
    for _ in 0..100 {
        let (value, slope) = function(time);
        *if value < 0.0 { &mut below } else { &mut above } = time;
        let newton = time - value / slope;
        if value == 0.0 || (newton - time).abs() <= f64::EPSILON * time {
            break;
        }
        let is_bracketed = (newton - above) * (newton - below) < 0.0;
        time = if is_bracketed { newton } else { 0.5 * (above + below) };
        if time == above || time == below {
            break;
        }
    }
    time
}
