//! A polygon that comes close to what a path covers, for readers that know no paths.

use std::f64::consts::PI;

use kurbo::{Line, ParamCurve, PathSeg, Point, Vec2};

use super::Subpath;
use crate::limits;

/// How far an edge may be from its curve, as a share of the path's size.
const ERROR: f64 = 2e-4;
/// The edges of the half circle at the end of a track.
const CAP_EDGES: u32 = 6;

/// The number of straight edges that follow a segment.
pub(super) fn edge_count(segment: &PathSeg) -> u32 {
    let curve = segment.to_cubic();
    let bend = |a: Point, b: Point, c: Point| ((a - b) + (c - b)).length();
    let most = bend(curve.p0, curve.p1, curve.p2).max(bend(curve.p1, curve.p2, curve.p3));
    match segment {
        PathSeg::Line(_) => 1,
        _ => ((0.75 * most / ERROR).sqrt().ceil() as u32).clamp(1, 64),
    }
}

/// Straight edges along a subpath.
pub(super) fn edges(part: &Subpath) -> Vec<Line> {
    let mut edges = Vec::new();
    for segment in &part.segments {
        let count = edge_count(segment);
        let at = |step: u32| segment.eval(f64::from(step) / f64::from(count));
        edges.extend((0..count).map(|step| Line::new(at(step), at(step + 1))));
    }
    edges.retain(|edge| edge.p0.distance_squared(edge.p1) > 1e-20);
    edges
}

pub(super) fn of_fill(parts: &[Subpath]) -> Vec<Point> {
    bridged(parts.iter().map(|part| edges(part).iter().map(|edge| edge.p0).collect()).collect())
}

pub(super) fn around_track(parts: &[Subpath], thickness: f64) -> Vec<Point> {
    let mut loops = Vec::new();
    for part in parts {
        let forth = edges(part);
        let back: Vec<Line> = forth.iter().rev().map(Line::reversed).collect();
        if part.is_closed {
            loops.extend([beside(&forth, thickness / 2.0), beside(&back, thickness / 2.0)]);
        } else {
            loops.push(beside(&[forth, back].concat(), thickness / 2.0));
        }
    }
    bridged(loops)
}

/// The corners at a distance to one side of a loop of edges, which are round on the outside of a bend.
fn beside(edges: &[Line], distance: f64) -> Vec<Point> {
    let mut corners = Vec::new();
    for (edge, next) in edges.iter().zip(edges.iter().cycle().skip(1)) {
        let [from, to] = [edge, next].map(|edge| (edge.p0 - edge.p1).normalize().turn_90());
        let turn = libm::atan2(from.cross(to), from.dot(to));
        let turn = if turn < 1e-6 - PI { PI } else { turn };
        let rotated = |angle: f64| -> Vec2 {
            let (sin, cos) = libm::sincos(angle);
            (from * cos + from.turn_90() * sin) * distance
        };
        let steps = (turn / PI * f64::from(CAP_EDGES)).round().max(0.0) as u32;
        if steps == 0 {
            corners.push(edge.p1 + rotated(turn / 2.0) / libm::cos(turn / 2.0).max(0.5));
        } else {
            let angles = (0..=steps).map(|step| turn * f64::from(step) / f64::from(steps));
            corners.extend(angles.map(|angle| edge.p1 + rotated(angle)));
        }
    }
    corners
}

/// Several loops as one polygon, with an edge there and back from the first to each of the others.
fn bridged(mut loops: Vec<Vec<Point>>) -> Vec<Point> {
    loops.retain(|corners| !corners.is_empty());
    loops.truncate(limits::CORNERS / 8);
    let total: usize = loops.iter().map(Vec::len).sum();
    let stride = total.div_ceil(limits::CORNERS - 3 * loops.len()).max(1);
    let mut polygon = Vec::new();
    for corners in &loops {
        polygon.extend(corners.iter().step_by(stride));
        if loops.len() > 1 {
            polygon.extend([corners[0], loops[0][0]]);
        }
    }
    polygon.dedup();
    polygon
}
