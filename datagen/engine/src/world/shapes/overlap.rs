//! The area that two bodies share.
//!
//! Each is a sum of discs and polygons, of which a hole counts as negative. So is what they share.

use std::f64::consts::PI;

use glam::{DVec2, DVec3};

use super::collider::Form;
use super::edge::angle_between;
use super::{Collider, Edge, path};
use crate::math::Aabb;
use crate::math::polygon::{self, sides, triangle};

/// The first moments of an area in x and y, and the area in z.
type Moments = DVec3;

#[derive(Clone, Copy)]
enum Region<'a> {
    Disc(DVec2, f64),
    /// Its corners go round from x towards y.
    Convex(&'a [DVec2]),
    /// It may be concave. Its area is negative if it goes round the other way.
    Loop(&'a [DVec2]),
}

impl Collider<'_> {
    /// The area that it shares with another whose centre is at `offset`, and the centroid of that.
    pub fn overlap(&self, other: &Collider, offset: DVec2) -> (f64, DVec2) {
        let (own, others) = (self.bounds(), other.bounds());
        if !own.overlaps(others.shifted(offset)) {
            return (0.0, DVec2::ZERO);
        } else if other.holds_box(own.shifted(-offset)) {
            return (self.area(), self.centroid());
        } else if self.holds_box(others.shifted(offset)) {
            return (other.area(), offset + other.centroid());
        }
        let mut sum = Moments::ZERO;
        self.for_each_region(DVec2::ZERO, others.shifted(offset), &mut |weight, region| {
            other.for_each_region(offset, region.bounds(), &mut |other_weight, other_region| {
                sum += shared(region, other_region) * (weight * other_weight);
            });
        });
        if sum.z > 1e-14 * self.area() {
            (sum.z, sum.truncate() / sum.z)
        } else {
            (0.0, DVec2::ZERO)
        }
    }

    /// Whether a point is inside it, or at most `slack` outside one of its convex parts.
    pub fn contains(&self, point: DVec2, slack: f64) -> bool {
        let (spot, mut sum) = (Aabb::around(point, DVec2::ZERO), 0.0);
        if self.is_curved() {
            self.for_each_region(DVec2::ZERO, spot, &mut |weight, region| {
                sum += weight * region.winding(point);
            });
        } else {
            self.parts_near(spot, |part| sum += f64::from(self.piece(part).gap(point).0 <= slack));
        }
        sum > 0.5
    }

    /// The centroid of its area. Only a fixed arc has its place elsewhere.
    fn centroid(&self) -> DVec2 {
        match self.form {
            Form::Ring(ring) => self.turn.rotate(ring.centroid(self.shape.half.x)),
            _ => DVec2::ZERO,
        }
    }

    /// Whether it is a disc or a rectangle that holds all of `bounds`.
    fn holds_box(&self, Aabb { min, max }: Aabb) -> bool {
        let back = self.turn * DVec2::new(1.0, -1.0);
        let corners = [min, max, min.with_x(max.x), min.with_y(max.y)];
        matches!(self.form, Form::Whole)
            && corners.into_iter().all(|corner| self.shape.gap(back.rotate(corner)).0 <= 0.0)
    }

    /// Calls `visit` with each region that may reach into `bounds` when it is at `offset`, and its weight.
    fn for_each_region(&self, offset: DVec2, bounds: Aabb, visit: &mut dyn FnMut(f64, Region)) {
        let radius = self.shape.half.x;
        match self.form {
            Form::Whole if self.is_disc() => visit(1.0, Region::Disc(offset, self.shape.radius)),
            Form::Whole | Form::Parts(_) => self.parts_near(bounds.shifted(-offset), |part| {
                let convex = self.piece(part).convex().mapped(|corner| corner + offset);
                visit(1.0, Region::Convex(convex.corners()));
            }),
            Form::Ring(ring) if ring.is_whole() => {
                visit(1.0, Region::Disc(offset, radius));
                visit(-1.0, Region::Disc(offset, radius - ring.thickness));
            }
            // A polygon has a little less area than its curves, which its weight makes up for.
            Form::Ring(_) => {
                let edges: Vec<Edge> = self.curved_edges().map(|(_, edge)| edge).collect();
                let mut corners = path::polygon(&edges);
                let weight = self.area() / polygon::area(&corners);
                corners.iter_mut().for_each(|corner| *corner += offset);
                visit(weight, Region::Loop(&corners));
            }
            Form::Path(path) => {
                let place = |&corner: &DVec2| self.turn.rotate(corner) * self.size().x + offset;
                for polygon in &path.polygons {
                    let corners: Vec<DVec2> = polygon.iter().map(place).collect();
                    visit(path.area / path.polygon_area, Region::Loop(&corners));
                }
            }
        }
    }
}

impl Region<'_> {
    fn bounds(self) -> Aabb {
        match self {
            Self::Disc(centre, radius) => Aabb::around(centre, DVec2::splat(radius)),
            Self::Convex(corners) | Self::Loop(corners) => Aabb::of(corners.iter().copied()),
        }
    }

    /// How often it goes round a point.
    fn winding(self, point: DVec2) -> f64 {
        let crossing = |[a, b]: [DVec2; 2]| match (a.y <= point.y, b.y <= point.y) {
            (true, false) if (b - a).perp_dot(point - a) > 0.0 => 1.0,
            (false, true) if (b - a).perp_dot(point - a) < 0.0 => -1.0,
            _ => 0.0,
        };
        match self {
            Self::Disc(centre, radius) => f64::from(point.distance(centre) <= radius),
            Self::Convex(corners) | Self::Loop(corners) => sides(corners).map(crossing).sum(),
        }
    }
}

fn shifted(moments: Moments, by: DVec2) -> Moments {
    moments + (by * moments.z).extend(0.0)
}

fn shared(one: Region, other: Region) -> Moments {
    use Region::*;
    match (one, other) {
        (Disc(centre, radius), Disc(other_centre, other_radius)) => {
            shifted(lens(radius, other_centre - centre, other_radius), centre)
        }
        (Disc(centre, radius), Convex(corners) | Loop(corners))
        | (Convex(corners) | Loop(corners), Disc(centre, radius)) => {
            let within = |side: [DVec2; 2]| triangle_in_disc(side.map(|end| end - centre), radius);
            shifted(sides(corners).map(within).sum(), centre)
        }
        (Convex(corners) | Loop(corners), Convex(window)) | (Convex(window), Loop(corners)) => {
            polygon::moments(&clipped(corners, window))
        }
        (Loop(corners), Loop(fan)) => {
            // Only what lies in the box of the first loop needs to be cut into triangles.
            let bounds @ Aabb { min, .. } = one.bounds();
            let fan = clipped(fan, &bounds.corners());
            let blade = |[a, b]: [DVec2; 2]| match (a - min).perp_dot(b - min) {
                turn if turn > 0.0 => shared(Loop(corners), Convex(&[min, a, b])),
                turn if turn < 0.0 => -shared(Loop(corners), Convex(&[min, b, a])),
                _ => Moments::ZERO,
            };
            sides(&fan).map(blade).sum()
        }
    }
}

/// The part of a polygon within a convex one, by the method of Sutherland and Hodgman.
fn clipped(corners: &[DVec2], window: &[DVec2]) -> Vec<DVec2> {
    let (mut kept, mut next) = (corners.to_vec(), Vec::with_capacity(corners.len() + window.len()));
    for [start, end] in sides(window) {
        for [a, b] in sides(&kept) {
            let [from, to] = [a, b].map(|corner| (end - start).perp_dot(corner - start));
            if from >= 0.0 {
                next.push(a);
            }
            if (from >= 0.0) != (to >= 0.0) {
                next.push(a.lerp(b, from / (from - to)));
            }
        }
        std::mem::swap(&mut kept, &mut next);
        next.clear();
    }
    kept
}

/// The part of a [`triangle`] within a disc about the origin: a sector, a triangle and a sector.
fn triangle_in_disc([a, b]: [DVec2; 2], radius: f64) -> Moments {
    let sector = |from: DVec2, to: DVec2| {
        let moment = (from.normalize_or_zero() - to.normalize_or_zero()).perp() * (radius / 3.0);
        moment.extend(angle_between(from, to) / 2.0) * (radius * radius)
    };
    let (side, squared) = (b - a, a.distance_squared(b));
    let (nearest, miss) = (-a.dot(side) / squared, a.perp_dot(side));
    let half = (radius * radius * squared - miss * miss).sqrt() / squared;
    if !(half > 0.0 && nearest + half > 0.0 && nearest - half < 1.0) {
        return sector(a, b);
    }
    let [enters, leaves] = [nearest - half, nearest + half].map(|share| share.clamp(0.0, 1.0));
    let before = if enters > 0.0 { sector(a, a + side * enters) } else { Moments::ZERO };
    let after = if leaves < 1.0 { sector(a + side * leaves, b) } else { Moments::ZERO };
    before + triangle([a + side * enters, a + side * leaves]) + after
}

/// What a disc about the origin shares with another: a segment of each.
fn lens(radius: f64, centre: DVec2, other: f64) -> Moments {
    let distance = centre.length();
    if distance >= radius + other {
        return Moments::ZERO;
    } else if distance <= radius - other {
        return centre.extend(1.0) * (PI * other * other);
    } else if distance <= other - radius {
        return Moments::Z * (PI * radius * radius);
    }
    let to_chord = (distance * distance + radius * radius - other * other) / (2.0 * distance);
    let half_chord = (radius * radius - to_chord * to_chord).max(0.0).sqrt();
    let segment = |radius: f64, height: f64| {
        radius * radius * libm::atan2(half_chord, height) - half_chord * height
    };
    // About their own centres, the moments of the two segments cancel.
    let (own, others) = (segment(radius, to_chord), segment(other, distance - to_chord));
    (centre * others).extend(own + others)
}
