//! The first touch along the curved paths of an adaptive step, by conservative advancement.
//!
//! Two convex bodies stay apart for as long as the line between them separates them. With the gap
//! g, the opening speed u and at most the acceleration A against it, that is until g + u·t − A·t²/2
//! reaches zero. Going on by so much, again and again, closes in on a touch and passes a near miss.

use flipbook_formats::Walls;
use glam::DVec2;

use super::radau::Radau;
use crate::collision::{EdgePair, Kinematics};
use crate::math::{Aabb, Path};
use crate::world::{Boundary, Collider, Piece, RoundedBox, World};

/// The share of the step at which something is within `precision` of the step from touching: a body,
/// or a wall that acts on it.
pub(super) fn first_time_of_impact(world: &World, step: &Radau, precision: f64) -> Option<f64> {
    let (boundary, dt) = (Boundary::new(&world.room.stage), step.dt());
    let mut search = Search { dt, precision, first: None };
    let solid: Vec<usize> = (0..world.len()).filter(|&index| world.is_solid(index)).collect();
    let moves = |index: usize| !world.bodies[index].fixed;
    // A body whose outline turns counts as the disc that it sweeps. Within that, any gap may close at the
    // speed of its tip.
    let turns = |index: usize| world.rotation(index).spin != 0.0 && !world.upright(index).is_disc();
    let outer_box = |index: usize| {
        if turns(index) {
            RoundedBox { half: DVec2::ZERO, radius: world.upright(index).turning_radius() }
        } else {
            world.outer_box(index)
        }
    };
    let tip_speed = |index: usize| {
        world.rotation(index).spin.to_radians().abs() * world.upright(index).turning_radius()
    };
    let collider_at = |index: usize, share: f64| {
        world.upright(index).at_angle(world.rotation(index).after(share * dt, 0.0).angle)
    };
    let kinematics = |bodies: [Option<usize>; 2], velocity: DVec2, pull: f64, share: f64| {
        let spins = bodies.map(|body| {
            let turning = body.filter(|&index| !world.upright(index).is_circular());
            turning.map_or(0.0, |index| world.rotation(index).spin.to_radians())
        });
        let (top_spins, span) = (spins.map(f64::abs), (1.0 - share) * dt);
        Kinematics { velocity, pull, spins, top_spins, angular_accelerations: [0.0; 2], span }
    };
    let pulls: Vec<[DVec2; 2]> = match (solid.len(), boundary.walls) {
        (0 | 1, Walls::Open) => return None,
        _ => (0..world.len()).map(|index| step.acceleration(index)).collect(),
    };

    let range = |index: usize| {
        let ([pull, stray], time) = (pulls[index], 1.01 * dt);
        let way = Path { acceleration: pull, ..world.path(index) }.bounds(time);
        way.grown(stray * time * time + 1.01 * outer_box(index).reach())
    };
    let ranges: Vec<Aabb> = solid.iter().map(|&index| range(index)).collect();

    for (place, &a) in solid.iter().enumerate() {
        let is_near = |other: &usize| boundary.wraps() || ranges[*other].overlaps(ranges[place]);
        let near = (0..place).filter(is_near).map(|other| solid[other]);
        for b in near.filter(|&b| (moves(a) || moves(b)) && !world.bonds.joins([a, b])) {
            let (pull, stray) = (pulls[b][0] - pulls[a][0], pulls[a][1] + pulls[b][1]);
            let is_fusing = world.collide(a).max(world.collide(b)).fuses();
            // `centre` and `outer_box` are the box around the offsets at which they overlap.
            let safe_time = |share: f64,
                             (centre, outer_box): (DVec2, RoundedBox),
                             sum: Option<&Piece>| {
                let ([here, own], [there, other]) = (step.state(a, share), step.state(b, share));
                let (offset, velocity) = (boundary.nearest(there - here - centre), other - own);
                let (gap, normal) =
                    sum.map_or_else(|| outer_box.gap(offset), |sum| sum.gap(offset + centre));
                let mut time = Path::time_apart(
                    gap,
                    velocity.dot(normal),
                    stray.dot(normal.abs()) - pull.dot(normal),
                );
                if boundary.wraps() {
                    // The next image may be hit first: stay short of it.
                    let clear =
                        (boundary.bounds.size() - offset.abs() - outer_box.reach()).min_element();
                    time = time.min(Path::time_apart(
                        clear.max(gap),
                        -velocity.length(),
                        (pull.abs() + stray).length(),
                    ));
                }
                if is_fusing && gap <= 0.0 { 0.0 } else { time }
            };
            if world.upright(a).is_curved() || world.upright(b).is_curved() {
                let pressing = (pull.abs() + stray).length();
                search.follow(|share| {
                    let ([here, own], [there, other]) =
                        (step.state(a, share), step.state(b, share));
                    let colliders = [a, b].map(|index| collider_at(index, share));
                    let motion = kinematics([Some(a), Some(b)], other - own, pressing, share);
                    curves_apart(colliders, there - here, &motion, &boundary, is_fusing)
                });
                continue;
            } else if turns(a) || turns(b) {
                let (discs, tips) = (outer_box(a) + outer_box(b), tip_speed(a) + tip_speed(b));
                let margin = discs.reach().min_element() / 4.0;
                search.follow(|share| {
                    let ([here, own], [there, other]) =
                        (step.state(a, share), step.state(b, share));
                    let (offset, velocity, pressing) = (
                        boundary.nearest(there - here),
                        other - own,
                        (pull.abs() + stray).length(),
                    );
                    let [one, other] = [a, b].map(|index| collider_at(index, share));
                    let mut time = Path::time_apart(margin, -velocity.length() - tips, pressing);
                    one.pairs_near(
                        &other,
                        Aabb::around(offset, DVec2::splat(margin)),
                        |[own, part]| {
                            let (gap, normal) =
                                one.piece(own).against(&other.piece(part)).gap(offset);
                            time = time.min(if gap <= 0.0 {
                                0.0
                            } else {
                                Path::time_apart(gap, velocity.dot(normal) - tips, pressing)
                            });
                        },
                    );
                    if discs.gap(offset).0 > 0.0 {
                        time.max(safe_time(share, (DVec2::ZERO, discs), None))
                    } else {
                        time
                    }
                });
                continue;
            } else if world.is_plain() {
                let outer_box = outer_box(a) + outer_box(b);
                search.follow(|share| safe_time(share, (DVec2::ZERO, outer_box), None));
                continue;
            }
            let (one, other) = (world.collider(a), world.collider(b));
            let relative = Path { acceleration: pull, ..world.path(b) - world.path(a) };
            let offsets = relative.bounds(dt).grown(stray * dt * dt);
            boundary.for_each_image(offsets, one.bounds() + -other.bounds(), |shift| {
                one.pairs_near(&other, offsets.shifted(shift), |[own, part]| {
                    let sum = one.piece(own).against(&other.piece(part));
                    search.follow(|share| safe_time(share, sum.boxed(), Some(&sum)));
                });
            });
        }
    }
    for index in (0..world.len()).filter(|&index| moves(index) && boundary.walls != Walls::Open) {
        let (collider, [pull, stray]) = (world.collider(index), pulls[index]);
        let top_speed = world.velocity[index].length() + (pull.abs() + stray).length() * dt;
        if collider.is_curved() && boundary.bounces() {
            search.follow(|share| {
                let ([position, velocity], collider) =
                    (step.state(index, share), collider_at(index, share));
                let motion = kinematics(
                    [Some(index), None],
                    -velocity,
                    (pull.abs() + stray).length(),
                    share,
                );
                curve_apart_from_walls(collider, position, &motion, &boundary)
            });
            continue;
        } else if turns(index) && boundary.bounces() {
            let pressing = (pull.abs() + stray).length()
                - boundary.curvature(outer_box(index)) * top_speed * top_speed;
            search.follow(|share| {
                let ([position, velocity], collider, mut time) =
                    (step.state(index, share), collider_at(index, share), f64::INFINITY);
                for convex in collider.parts().map(|part| collider.piece(part).convex()) {
                    for (&corner, &wall) in convex
                        .corners()
                        .iter()
                        .flat_map(|corner| boundary.walls().iter().map(move |wall| (corner, wall)))
                    {
                        let (gap, normal) =
                            boundary.gap(wall, RoundedBox::default(), position + corner);
                        time = time.min(Path::time_apart(
                            gap,
                            -velocity.dot(normal) - tip_speed(index),
                            pressing,
                        ));
                    }
                }
                time
            });
            continue;
        }
        let is_by_parts = boundary.walls == Walls::Bounce && !collider.is_plain();
        for part in if is_by_parts { collider.parts() } else { 0..1 } {
            let (centre, outer_box) = match is_by_parts {
                true => collider.piece(part).boxed(),
                false => (DVec2::ZERO, boundary.trigger(outer_box(index))),
            };
            let bend = -boundary.curvature(outer_box) * top_speed * top_speed;
            for &wall in boundary.walls_of(outer_box) {
                search.follow(|share| {
                    let [position, velocity] = step.state(index, share);
                    let (gap, normal) = boundary.gap(wall, outer_box, position + centre);
                    let pressing = match boundary.radius {
                        None => pull.dot(normal) + stray.dot(normal.abs()),
                        Some(_) => (pull.abs() + stray).length() + bend,
                    };
                    Path::time_apart(gap, -velocity.dot(normal), pressing)
                });
            }
        }
    }
    search.first
}

/// For how long two bodies surely stay apart, of which at least one is curved.
fn curves_apart(
    [one, other]: [Collider; 2],
    offset: DVec2,
    motion: &Kinematics,
    boundary: &Boundary,
    at_any_touch: bool,
) -> f64 {
    let tips =
        motion.top_spins[0] * one.turning_radius() + motion.top_spins[1] * other.turning_radius();
    let speed = motion.velocity.length() + tips;
    let apart = one.bounds() + -other.bounds();
    let margin =
        (1.01 * (speed + motion.pull * motion.span) * motion.span).min(apart.size().max_element());
    let tolerance = one.tolerance(boundary.pixel).min(other.tolerance(boundary.pixel));
    let mut time = Path::time_apart(margin, -speed, motion.pull);
    let offsets = Aabb::around(boundary.nearest(offset), DVec2::splat(margin));
    boundary.for_each_image(offsets, apart, |shift| {
        one.pairs_near(&other, offsets.shifted(shift), |edges| {
            let pair = EdgePair::of([&one, &other], edges, offsets.centre() + shift, tolerance);
            time = time.min(edges_apart(&pair, motion, at_any_touch));
        });
    });
    if margin > 0.0 { time } else { f64::INFINITY }
}

fn curve_apart_from_walls(
    collider: Collider,
    position: DVec2,
    motion: &Kinematics,
    boundary: &Boundary,
) -> f64 {
    let pairs = collider.curved_edges().flat_map(|(number, _)| {
        let at_wall = move |&wall| EdgePair::at_wall(&collider, number, position, boundary, wall);
        boundary.walls().iter().map(at_wall)
    });
    pairs.map(|pair| edges_apart(&pair, motion, false)).fold(f64::INFINITY, f64::min)
}

fn edges_apart(pair: &EdgePair, motion: &Kinematics, at_any_touch: bool) -> f64 {
    if pair.can_meet() {
        pair.time_apart(motion, 0.0, at_any_touch).unwrap_or(0.0)
    } else {
        f64::INFINITY
    }
}

struct Search {
    dt: f64,
    precision: f64,
    first: Option<f64>,
}

impl Search {
    /// `safe_time` tells for how long one pair is sure to stay apart, from a share of the step on.
    fn follow(&mut self, safe_time: impl Fn(f64) -> f64) {
        /// A pair that needs more is skimming along, which is for the contacts to judge.
        const MOST_ADVANCES: usize = 400;
        let mut share = 0.0;
        for _ in 0..MOST_ADVANCES {
            let advance = safe_time(share) / self.dt;
            if share + advance >= self.first.unwrap_or(1.0) {
                return;
            }
            if advance < self.precision {
                break;
            }
            share += advance;
        }
        self.first = Some(share);
    }
}
