//! The first time at which two parts, or a part and a wall, touch while they close.
//!
//! Without a spin that is the entry of a parabola into their Minkowski sum. With one it is found by
//! conservative advancement: a gap g that opens at the speed u, and closes at no more than the
//! acceleration A, stays open until g + u·t − A·t²/2 is 0.

use flipbook_formats::Walls;
use glam::DVec2;

use super::edge_advancement::EdgeSweep;
use super::manifold::{Axis, wall_points};
use super::{ContactPoint, EdgePair, Feature, Manifold, Posed, RelativeMotion};
use crate::math::{Aabb, Path};
use crate::tolerances::{LOADED_GAP, TIME_OF_IMPACT, TOUCHING};
use crate::world::{Boundary, Collider, Rotation, RoundedBox, Wall};

/// A body's motion under a constant force and torque.
#[derive(Clone, Copy)]
pub(crate) struct Trajectory<'a> {
    /// At the start.
    pub collider: Collider<'a>,
    pub path: Path,
    pub rotation: Rotation,
    /// The angular acceleration, in degrees.
    pub angular_acceleration: f64,
    pub tolerance: f64,
}

impl<'a> Trajectory<'a> {
    pub fn at_rest(&Posed { collider, position }: &Posed<'a>, pixel: f64) -> Self {
        Self {
            collider,
            path: Path { position, ..Path::default() },
            rotation: Rotation::default(),
            angular_acceleration: 0.0,
            tolerance: collider.tolerance(pixel),
        }
    }

    /// Whether its outline turns, as that of a disc or a whole ring never does.
    pub(super) fn turns(&self) -> bool {
        !self.collider.is_circular()
            && (self.rotation.spin != 0.0 || self.angular_acceleration != 0.0)
    }

    fn collider_at(&self, time: f64) -> Collider<'a> {
        match self.turns() {
            true => {
                self.collider.at_angle(self.rotation.after(time, self.angular_acceleration).angle)
            }
            false => self.collider,
        }
    }

    /// The spin in radians, or 0 if turning does not move the outline.
    pub(super) fn spin_at(&self, time: f64) -> f64 {
        if self.turns() {
            (self.rotation.spin + self.angular_acceleration * time).to_radians()
        } else {
            0.0
        }
    }

    pub(super) fn top_spin(&self, horizon: f64) -> f64 {
        self.spin_at(0.0).abs().max(self.spin_at(horizon).abs())
    }

    /// The most that its turning moves any point of it.
    fn turning_distance(&self, horizon: f64) -> f64 {
        (self.top_spin(horizon) * horizon).min(2.0) * self.collider.turning_radius()
    }

    /// The most acceleration that its turning gives a point at a unit distance.
    fn angular_acceleration_bound(&self, horizon: f64) -> f64 {
        let spin = self.top_spin(horizon);
        spin * spin + if self.turns() { self.angular_acceleration.to_radians().abs() } else { 0.0 }
    }
}

/// Calls `found` with the time and the parts of each impact within `horizon`. With `at_any_touch`,
/// parts that touch count even if they are parting. `seam` is that of an [`RelativeMotion`].
///
/// The last argument is false for a time up to which the search has got, with no impact yet.
pub(crate) fn for_each_impact(
    [a, b]: [&Trajectory; 2],
    horizon: f64,
    (at_any_touch, seam): (bool, f64),
    is_left_out: impl Fn([u32; 2]) -> bool,
    mut found: impl FnMut(f64, [u32; 2], bool),
) {
    let (relative, turning_distance) =
        (b.path - a.path, a.turning_distance(horizon) + b.turning_distance(horizon));
    let tolerance = a.tolerance.min(b.tolerance);
    let offsets = relative.bounds(horizon).grown(DVec2::splat(turning_distance));
    if a.collider.is_curved() || b.collider.is_curved() {
        let offsets = offsets.grown(DVec2::splat(LOADED_GAP * tolerance));
        return a.collider.pairs_near(&b.collider, offsets, |edges| {
            let pair =
                EdgePair::of([&a.collider, &b.collider], edges, relative.position, tolerance);
            let sweep = EdgeSweep { pair, bodies: [Some(a), Some(b)], relative, horizon };
            if let Some((time, is_impact)) = sweep.search(is_left_out(edges), at_any_touch) {
                found(time, edges, is_impact);
            }
        });
    }
    a.collider.pairs_near(&b.collider, offsets, |parts| {
        if is_left_out(parts) {
            return;
        } else if turning_distance == 0.0 {
            let sum = a.collider.piece(parts[0]).against(&b.collider.piece(parts[1]));
            let touches = || sum.gap(relative.position).0 <= 1e-12 * sum.bounds().size().x;
            let time =
                if at_any_touch && touches() { Some(0.0) } else { sum.entry(relative, horizon) };
            return time.into_iter().for_each(|time| found(time, parts, true));
        }
        let search =
            Advancement { bodies: [Some(a), Some(b)], relative, horizon, tolerance, at_any_touch };
        let outcome = search.run(|time, visit| {
            let now = relative.after(time);
            let [one, other] = [(a, parts[0]), (b, parts[1])]
                .map(|(body, part)| body.collider_at(time).piece(part).convex());
            let outlook = RelativeMotion { shift: now.velocity * (horizon - time), seam };
            if one.corners().len() == 1 || other.corners().len() == 1 {
                return Manifold::between(&one, &other, now.position, outlook)
                    .points()
                    .iter()
                    .for_each(visit);
            }
            let axis = Axis::of(
                [&one, &other],
                now.position,
                RelativeMotion { shift: DVec2::ZERO, ..outlook },
            );
            let clipped = (axis.separation <= TOUCHING * tolerance)
                .then(|| Manifold::between(&one, &other, now.position, outlook));
            match clipped {
                Some(manifold) => manifold.points().iter().for_each(visit),
                None => axis.corners([&one, &other], now.position).for_each(|point| visit(&point)),
            }
        });
        outcome.into_iter().for_each(|(time, is_impact)| found(time, parts, is_impact));
    });
}

/// Calls `found` for each impact of a body on a wall. Those that remove a body act when all of it
/// has passed them.
pub(crate) fn for_each_wall_impact(
    body: &Trajectory,
    boundary: &Boundary,
    horizon: f64,
    is_left_out: impl Fn(Wall, u32) -> bool,
    mut found: impl FnMut(f64, Wall, u32, bool),
) {
    let mut enter = |part: u32, (centre, shape): (DVec2, RoundedBox)| {
        for &wall in boundary.walls_of(shape) {
            let own = if boundary.radius.is_some() { Wall(0) } else { wall };
            if let Some(time) = boundary
                .entry(wall, shape, body.path.shifted(centre), horizon)
                .filter(|_| !is_left_out(own, part))
            {
                found(time, own, part, true);
            }
        }
    };
    if boundary.walls == Walls::Remove {
        let shape = if body.turns() {
            RoundedBox { half: DVec2::ZERO, radius: body.collider.turning_radius() }
        } else {
            body.collider.outer_box()
        };
        return enter(0, (DVec2::ZERO, boundary.trigger(shape)));
    }
    if !body.turns() && body.collider.is_upright() && body.collider.is_of_boxes() {
        return body
            .collider
            .parts()
            .for_each(|part| enter(part, body.collider.piece(part).boxed()));
    }
    let way = body.path.bounds(horizon).grown(DVec2::splat(body.turning_distance(horizon)));
    let posed = Posed { collider: body.collider, position: DVec2::ZERO };
    let relative = Path::default() - body.path;
    posed.for_each_wall(boundary, Aabb::grown(way, DVec2::splat(body.tolerance)), |wall, part| {
        if body.collider.is_curved() {
            let pair = EdgePair::at_wall(&body.collider, part, body.path.position, boundary, wall);
            let sweep = EdgeSweep { pair, bodies: [Some(body), None], relative, horizon };
            let outcome = sweep.search(is_left_out(wall, part), false);
            return outcome
                .into_iter()
                .for_each(|(time, is_impact)| found(time, wall, part, is_impact));
        } else if is_left_out(wall, part) {
            return;
        }
        let relative = Path { position: DVec2::ZERO, ..relative };
        let search = Advancement {
            bodies: [Some(body), None],
            relative,
            horizon,
            tolerance: body.tolerance,
            at_any_touch: false,
        };
        let outcome = search.run(|time, visit| {
            let convex = body.collider_at(time).piece(part).convex();
            wall_points(&convex, body.path.at(time), boundary, wall)
                .for_each(|point| visit(&point));
        });
        outcome.into_iter().for_each(|(time, is_impact)| found(time, wall, part, is_impact));
    });
}

struct Advancement<'a> {
    /// The second is `None` for a wall.
    bodies: [Option<&'a Trajectory<'a>>; 2],
    relative: Path,
    horizon: f64,
    tolerance: f64,
    at_any_touch: bool,
}

impl Advancement<'_> {
    /// `points` visits those that could touch first, at a time.
    fn run(&self, points: impl Fn(f64, &mut dyn FnMut(&ContactPoint))) -> Option<(f64, bool)> {
        const MOST_ADVANCES: usize = 60;
        /// Radians after which other features may be the nearest.
        const LONGEST_TURN: f64 = 0.5;
        let Self { bodies, relative, horizon, .. } = *self;
        let of_each =
            |value: &dyn Fn(&Trajectory) -> f64| bodies.map(|body| body.map_or(0.0, value));
        let (spins, angular_acceleration_bounds, radii) = (
            of_each(&|body| body.top_spin(horizon)),
            of_each(&|body| body.angular_acceleration_bound(horizon)),
            of_each(&|body| body.collider.turning_radius()),
        );
        let longest = LONGEST_TURN / (spins[0] + spins[1]);
        let close = TIME_OF_IMPACT * self.tolerance
            + 1e-15 * of_each(&|body| body.path.position.abs().max_element())[0];
        let mut time = 0.0;
        for _ in 0..MOST_ADVANCES {
            let (now, span) = (relative.after(time), longest.min(horizon - time));
            let (pull, now_spins) =
                (now.acceleration.length(), of_each(&|body| body.spin_at(time)));
            let speed =
                now.velocity.length() + pull * span + spins[0] * radii[0] + spins[1] * radii[1];
            let (mut advance, mut touches, mut count) = (longest, false, 0);
            points(time, &mut |point| {
                // The face turns with its body, and the corner with the other.
                let owner = match point.feature {
                    Feature::Face(side) => usize::from(side),
                    Feature::Hollow(_) => 1,
                    _ => usize::from(point.radii[0] > 0.0),
                };
                let reach = point.anchors[owner].length() + point.span.length() + speed * span;
                let pressing = -point.normal.dot(now.acceleration)
                    + spins[owner] * (pull * span + 2.0 * speed)
                    + angular_acceleration_bounds[owner] * reach
                    + angular_acceleration_bounds[1 - owner] * point.anchors[1 - owner].length()
                    + if matches!(point.feature, Feature::Hollow(_)) {
                        pull - 2.0 * point.curvature() * speed * speed
                    } else {
                        0.0
                    };
                let opening = point.opening(now.velocity, now_spins);
                touches |= point.gap <= close && (opening < 0.0 || self.at_any_touch);
                advance =
                    advance.min(Path::time_apart(point.gap.max(close / 2.0), opening, pressing));
                count += 1;
            });
            if touches {
                return Some((time, true));
            }
            // Corners that graze each other have no point. They are looked at again a little further on.
            time += if count == 0 {
                advance.min(crate::tolerances::SEAM * self.tolerance / speed)
            } else {
                advance
            };
            if time >= horizon || time.is_nan() {
                return None;
            }
        }
        Some((time, false))
    }
}
