//! The first touch along the curved paths of an adaptive step, by conservative advancement.
//!
//! Two convex bodies stay apart for as long as the line between them separates them. With the gap
//! g, the opening speed u and at most the acceleration A against it, that is until g + u·t − A·t²/2
//! reaches zero. Going on by so much, again and again, closes in on a touch and passes a near miss.

use flipbook_formats::Walls;
use glam::DVec2;

use super::radau::Radau;
use crate::geometry::{Arena, Path};
use crate::outcomes::fuses;
use crate::world::World;

/// The share of the step at which something is within `precision` of the step from touching: a body,
/// or a wall that acts on it.
pub(super) fn first_touch(world: &World, step: &Radau, precision: f64) -> Option<f64> {
    let (arena, dt) = (Arena::new(&world.room.stage), step.dt());
    let mut search = Search { dt, precision, first: None };
    let solid: Vec<usize> = (0..world.len()).filter(|&index| world.is_solid(index)).collect();
    let moves = |index: usize| !world.bodies[index].fixed;
    let pulls: Vec<[DVec2; 2]> = match (solid.len(), arena.walls) {
        (0 | 1, Walls::Open) => return None,
        _ => (0..world.len()).map(|index| step.acceleration(index)).collect(),
    };

    for (place, &a) in solid.iter().enumerate() {
        for &b in solid[..place].iter().filter(|&&b| moves(a) || moves(b)) {
            let hull = world.hull(a) + world.hull(b);
            let (pull, stray) = (pulls[b][0] - pulls[a][0], pulls[a][1] + pulls[b][1]);
            let is_fusing = fuses(world.collide(a).max(world.collide(b)));
            search.follow(|share| {
                let ([here, own], [there, other]) = (step.state(a, share), step.state(b, share));
                let (offset, velocity) = (arena.nearest(there - here), other - own);
                let (gap, normal) = hull.gap(offset);
                let mut time = time_apart(
                    gap,
                    velocity.dot(normal),
                    stray.dot(normal.abs()) - pull.dot(normal),
                );
                if arena.wraps() {
                    // The next image may be hit first: stay short of it.
                    let clear = (arena.bounds.size() - offset.abs() - hull.reach()).min_element();
                    time = time.min(time_apart(
                        clear.max(gap),
                        -velocity.length(),
                        (pull.abs() + stray).length(),
                    ));
                }
                if is_fusing && gap <= 0.0 { 0.0 } else { time }
            });
        }
    }
    for index in (0..world.len()).filter(|&index| moves(index) && arena.walls != Walls::Open) {
        let (hull, [pull, stray]) = (arena.trigger(world.hull(index)), pulls[index]);
        let top_speed = world.velocity[index].length() + (pull.abs() + stray).length() * dt;
        let bend = -arena.curvature(hull) * top_speed * top_speed;
        for &wall in arena.walls_of(hull) {
            search.follow(|share| {
                let [position, velocity] = step.state(index, share);
                let (gap, normal) = arena.gap(wall, hull, position);
                let pressing = match arena.radius {
                    None => pull.dot(normal) + stray.dot(normal.abs()),
                    Some(_) => (pull.abs() + stray).length() + bend,
                };
                time_apart(gap, -velocity.dot(normal), pressing)
            });
        }
    }
    search.first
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

fn time_apart(gap: f64, opening: f64, pressing: f64) -> f64 {
    let flight = Path {
        position: DVec2::X * gap,
        velocity: DVec2::X * opening,
        acceleration: DVec2::X * -pressing.max(0.0),
    };
    flight.enters_half_plane(DVec2::X, 0.0, f64::INFINITY).unwrap_or(f64::INFINITY)
}
