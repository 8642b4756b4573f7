//! Bézier curves as lines and arcs of circles, with no kink between them.
//!
//! A biarc is two arcs that share a tangent, and that have the places and the directions of both ends
//! of a curve. A curve is halved until its curvature is nearly constant on each part.

use flipbook_formats::curves::Subpath;
use flipbook_formats::kurbo::{CubicBez, ParamCurve, ParamCurveCurvature, PathSeg, Point};
use glam::DVec2;

use super::edge::angle_between;
use crate::math::rotor;

/// The share by which the curvature may change along a biarc. Each arc then has it to a third of that.
const CURVATURE_CHANGE: f64 = 0.03;
/// In pixels, on a body of up to 1024: how far a biarc may be from its curve, and the length below
/// which its curvature is not looked at.
const DISTANCE: f64 = 0.01;
const SHORTEST: f64 = 4.0;
/// Radians. An arc that turns less is a line, and a smaller kink is none.
pub(super) const STRAIGHT: f64 = 1e-5;

/// The size of a body, and that of a pixel, in the units of its path.
#[derive(Clone, Copy)]
pub(super) struct Fineness {
    size: f64,
    pixel: f64,
}

impl Fineness {
    pub fn new(size: f64, pixels: u32) -> Self {
        Self { size, pixel: size / f64::from(pixels) }
    }
}

/// A line or an arc. Its directions are those of its neighbours, if it joins them smoothly.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub points: [DVec2; 2],
    pub tangents: [DVec2; 2],
}

impl Span {
    fn line(points: [DVec2; 2]) -> Self {
        Self { points, tangents: [(points[1] - points[0]).normalize_or_zero(); 2] }
    }

    pub fn reversed(&self) -> Self {
        let Self { points: [start, end], tangents: [first, last] } = *self;
        Self { points: [end, start], tangents: [-last, -first] }
    }

    pub fn chord(&self) -> DVec2 {
        self.points[1] - self.points[0]
    }

    /// The radius, which is negative if it turns from y towards x. `None` for a line.
    pub fn radius(&self) -> Option<f64> {
        let sine = self.tangents[0].perp_dot(self.chord().normalize());
        (2.0 * sine.abs() >= STRAIGHT).then(|| self.chord().length() / (2.0 * sine))
    }

    fn distance_to(&self, point: DVec2) -> f64 {
        let (arm, normal) = (point - self.points[0], self.tangents[0].perp());
        let curvature = self.radius().map_or(0.0, f64::recip);
        (normal.dot(arm) - curvature * arm.length_squared() / 2.0).abs()
    }
}

/// The spans of a subpath. No curve is halved more than `halvings` times.
pub(super) fn spans(subpath: &Subpath, fineness: Fineness, halvings: u32) -> Vec<Span> {
    let mut spans = Vec::new();
    for segment in &subpath.segments {
        match segment {
            PathSeg::Line(line) => spans.push(Span::line([line.p0, line.p1].map(vector))),
            _ if is_circular(&segment.to_cubic()) => {
                fit(&segment.to_cubic(), fineness, 0, &mut spans)
            }
            _ => fit(&segment.to_cubic(), fineness, halvings, &mut spans),
        }
    }
    spans.retain(|span| span.chord().length() > 1e-9 * fineness.size);
    spans
}

fn vector(point: Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}

/// The ends of a curve, and its directions there.
fn ends(curve: &CubicBez) -> Span {
    let [a, b, c, d] = [curve.p0, curve.p1, curve.p2, curve.p3].map(vector);
    let least = 1e-7 * (a.distance(b) + b.distance(c) + c.distance(d));
    let first = |ways: [DVec2; 3]| {
        ways.into_iter().find(|way| way.length() > least).unwrap_or(DVec2::X).normalize()
    };
    Span { points: [a, d], tangents: [first([b - a, c - a, d - a]), first([d - c, d - b, d - a])] }
}

/// Whether it is the curve that drawing programs use for an arc of a circle.
fn is_circular(curve: &CubicBez) -> bool {
    let ends = ends(curve);
    let [before, after] = ends.tangents.map(|tangent| angle_between(ends.chord(), tangent));
    let cos = libm::cos(before / 2.0);
    let handle = ends.chord().length() / (3.0 * cos * cos);
    let fits =
        |from: Point, to: Point| (vector(from).distance(vector(to)) / handle - 1.0).abs() < 2e-3;
    before.abs() < 0.8
        && (before + after).abs() <= 2e-3 * before.abs()
        && fits(curve.p0, curve.p1)
        && fits(curve.p2, curve.p3)
}

/// The two arcs with equal chords. `None` if the ends point too far from each other.
fn biarc(ends: Span) -> Option<[Span; 2]> {
    let (Span { points: [start, end], tangents: [first, last] }, chord) = (ends, ends.chord());
    let [before, after] = ends.tangents.map(|tangent| angle_between(chord, tangent));
    let joint = start.midpoint(end) + chord.perp() * (libm::tan((before - after) / 4.0) / 2.0);
    let tangent = rotor(-(before + after) / 2.0).rotate(chord.try_normalize()?);
    (before.abs().max(after.abs()) < 1.0).then_some([
        Span { points: [start, joint], tangents: [first, tangent] },
        Span { points: [joint, end], tangents: [tangent, last] },
    ])
}

fn fit(curve: &CubicBez, fineness: Fineness, halvings: u32, spans: &mut Vec<Span>) {
    let ends = ends(curve);
    match biarc(ends) {
        Some(arcs) if halvings == 0 || is_close(curve, &arcs, fineness) => {
            let is_one_arc = (ends.tangents[0] + ends.tangents[1]).perp_dot(ends.chord()).abs()
                < 1e-11 * ends.chord().length();
            if is_one_arc { spans.push(ends) } else { spans.extend(arcs) }
        }
        // The curve has a cusp here.
        None if halvings == 0 => spans.push(Span::line(ends.points)),
        _ => {
            let (first, second) = curve.subdivide();
            fit(&first, fineness, halvings - 1, spans);
            fit(&second, fineness, halvings - 1, spans);
        }
    }
}

fn is_close(curve: &CubicBez, arcs: &[Span; 2], Fineness { size, pixel }: Fineness) -> bool {
    let is_on_arcs = |t: f64| {
        let point = vector(curve.eval(t));
        let is_second = (point - arcs[1].points[0]).dot(arcs[1].tangents[0]) > 0.0;
        arcs[usize::from(is_second)].distance_to(point) <= DISTANCE * pixel
    };
    let curvatures = [0.001, 0.5, 0.999].map(|t| curve.curvature(t));
    let low = curvatures.into_iter().fold(f64::INFINITY, f64::min);
    let high = curvatures.into_iter().fold(f64::NEG_INFINITY, f64::max);
    let is_even = high - low <= CURVATURE_CHANGE * high.max(-low).max(1.0 / size);
    let is_short = arcs[0].points[0].distance(arcs[1].points[1]) < SHORTEST * pixel;
    (is_even || is_short) && [0.25, 0.5, 0.75].into_iter().all(is_on_arcs)
}
