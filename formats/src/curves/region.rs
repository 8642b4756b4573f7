//! What a path covers: its holes and its centroid.

use std::f64::consts::PI;

use kurbo::common::GAUSS_LEGENDRE_COEFFS_32;
use kurbo::{Line, ParamCurve, ParamCurveDeriv, PathSeg, Point, Rect, Shape, Vec2};

use super::{Refusal, Subpath, polygon};

pub(super) fn no_area() -> Refusal {
    ("the path has no area".into(), "give it a `thickness`, which makes it a track".into())
}

/// The nodes of a quadrature along a segment: each point, and the step that it stands for.
fn nodes(segment: &PathSeg) -> impl Iterator<Item = (Vec2, Vec2)> {
    let curve = segment.to_cubic();
    GAUSS_LEGENDRE_COEFFS_32.iter().map(move |&(weight, node)| {
        let t = (1.0 + node) / 2.0;
        (curve.eval(t).to_vec2(), curve.deriv().eval(t).to_vec2() * (weight / 2.0))
    })
}

/// The track counts as a bent strip with a half disc at each end. Where it crosses itself it counts
/// twice, as a wire would.
pub(super) fn centroid_of_track(parts: &[Subpath], thickness: f64) -> Result<Point, Refusal> {
    let (mut area, mut moment) = (0.0, Vec2::ZERO);
    for part in parts {
        for (point, step) in part.segments.iter().flat_map(nodes) {
            area += step.length() * thickness;
            moment += point * (step.length() * thickness);
        }
        // What the bends add to the moment cancels the offsets of the half discs from the ends.
        if let (false, Some(first), Some(last)) =
            (part.is_closed, part.segments.first(), part.segments.last())
        {
            let half_disc = PI * thickness * thickness / 8.0;
            area += 2.0 * half_disc;
            moment += (first.start().to_vec2() + last.end().to_vec2()) * half_disc;
        }
    }
    if area > 1e-9 {
        return Ok((moment / area).to_point());
    }
    Err(("the track is too thin for its length".into(), "give it a greater `thickness`".into()))
}

/// The signed area within closed subpaths, and its first moment.
fn area_and_moment(parts: &[Subpath]) -> (f64, Vec2) {
    let (mut area, mut moment) = (0.0, Vec2::ZERO);
    for (point, step) in parts.iter().flat_map(|part| &part.segments).flat_map(nodes) {
        area += point.cross(step) / 2.0;
        moment += point * (point.cross(step) / 3.0);
    }
    (area, moment)
}

pub(super) fn centroid_of_fill(parts: &[Subpath]) -> Result<Point, Refusal> {
    let (area, moment) = area_and_moment(parts);
    if area > 1e-9 { Ok((moment / area).to_point()) } else { Err(no_area()) }
}

/// Closes the subpaths, and turns them so that outlines have a positive area and holes a negative one.
pub(super) fn filled(mut parts: Vec<Subpath>) -> Result<Vec<Subpath>, Refusal> {
    for part in parts.iter_mut().filter(|part| !part.is_closed) {
        let (start, end) = (part.segments[0].start(), part.segments[part.segments.len() - 1].end());
        part.segments.push(Line::new(end, start).into());
        part.is_closed = true;
    }
    let loops: Vec<Vec<Line>> = parts.iter().map(polygon::edges).collect();
    if cross(&loops.concat()) {
        let remedy =
            "draw an outline that does not, or give it a `thickness`, which makes it a track";
        return Err(("the filled path crosses itself".into(), remedy.into()));
    }
    for (index, part) in parts.iter_mut().enumerate() {
        let area = area_and_moment(std::slice::from_ref(part)).0;
        if area.abs() < 1e-12 {
            return Err(no_area());
        }
        let point = part.segments[0].eval(0.37);
        let holds = |edges: &[Line]| {
            let outline = edges.iter().map(|&edge| PathSeg::Line(edge));
            kurbo::BezPath::from_path_segments(outline).winding(point) != 0
        };
        let depth =
            (0..loops.len()).filter(|&other| other != index && holds(&loops[other])).count();
        if (area > 0.0) != (depth % 2 == 0) {
            part.segments = part.segments.iter().rev().map(PathSeg::reverse).collect();
        }
    }
    Ok(parts)
}

/// Whether one of the edges passes through another.
fn cross(edges: &[Line]) -> bool {
    let straddles = |line: &Line, other: &Line| {
        let is_left = |point: Point| (line.p1 - line.p0).cross(point - line.p0) > 1e-14;
        is_left(other.p0) != is_left(other.p1)
    };
    let gap = |a: Point, b: Point| a.distance_squared(b) > 1e-20;
    let are_apart = |a: &Line, b: &Line| gap(a.p1, b.p0) && gap(a.p0, b.p1);
    let mut edges: Vec<(Rect, &Line)> =
        edges.iter().map(|edge| (edge.bounding_box(), edge)).collect();
    edges.sort_by(|a, b| a.0.x0.total_cmp(&b.0.x0));
    edges.iter().enumerate().any(|(index, &(bounds, edge))| {
        let mut near = edges[index + 1..].iter().take_while(|other| other.0.x0 <= bounds.x1);
        near.any(|&(_, other)| {
            straddles(edge, other) && straddles(other, edge) && are_apart(edge, other)
        })
    })
}
