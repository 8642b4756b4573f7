//! Tracks and filled paths, as loops of edges.
//!
//! Lengths are shares of the body's width, from its centre of mass, in the scene's axes.

use std::f64::consts::PI;
use std::sync::OnceLock;

use flipbook_formats::Stage;
use flipbook_formats::animation::Look;
use flipbook_formats::curves::subpaths;
use flipbook_formats::kurbo::common::GAUSS_LEGENDRE_COEFFS_8;
use flipbook_formats::kurbo::{Affine, BezPath};
use glam::DVec2;

use super::biarc::{self, Fineness, STRAIGHT, Span};
use super::edge::{Bend, Edge, End, angle_between};
use super::edge_tree::EdgeTree;
use crate::math::{Aabb, rotor};

/// The path of a look. A circle that is stretched is none any more, and a small one needs
/// fewer edges. So bodies of other proportions have their own, which are found when they are first needed.
pub(super) struct Stretches {
    /// In shares of the width and the height.
    path: BezPath,
    thickness: f64,
    /// The sign of y on screen.
    down: f64,
    pixel: f64,
    centre: DVec2,
    first: OnceLock<Box<PathOutline>>,
}

/// What the edges of a path depend on.
#[derive(Clone, Copy, PartialEq)]
struct Proportions {
    /// The height, as a share of the width.
    aspect: f64,
    /// The longer side in pixels, rounded up to a power of two.
    pixels: u32,
}

pub(super) struct PathOutline {
    proportions: Proportions,
    next: OnceLock<Box<PathOutline>>,
    pub edges: Vec<Edge>,
    pub tree: EdgeTree,
    /// Polygons that follow the loops, and the area within them.
    pub polygons: Vec<Vec<DVec2>>,
    pub polygon_area: f64,
    pub is_filled: bool,
    pub bounds: Aabb,
    /// The distance of its farthest point.
    pub reach: f64,
    /// The centre of mass, from the middle of the box, in shares of the width and the height.
    pub centre: DVec2,
    pub area: f64,
    /// The mean of the squared distance.
    pub gyration: f64,
}

impl Stretches {
    pub fn new(look: &Look, stage: &Stage) -> Self {
        let down = stage.down();
        let place = Affine::scale_non_uniform(1.0, down)
            * Affine::translate((-look.centre[0], -look.centre[1]));
        let centre = DVec2::from(look.centre) * DVec2::new(1.0, down);
        Self {
            path: place * &look.path,
            thickness: look.thickness,
            down,
            pixel: stage.scale,
            centre,
            first: OnceLock::new(),
        }
    }

    /// The outline of a body of this size.
    pub fn at(&self, width: f64, height: f64) -> &PathOutline {
        /// Aspects that differ only in these bits share an outline.
        const ROUNDING: u64 = 0xfff;
        let aspect =
            f64::from_bits(((height / width).to_bits().saturating_add(ROUNDING / 2)) & !ROUNDING);
        let pixels = ((width.max(height) / self.pixel) as u32).clamp(16, 1024).next_power_of_two();
        let proportions = Proportions { aspect: aspect.max(f64::MIN_POSITIVE), pixels };
        let mut slot = &self.first;
        loop {
            let outline = slot.get_or_init(|| Box::new(self.outline(proportions)));
            if outline.proportions == proportions {
                return outline;
            }
            slot = &outline.next;
        }
    }

    /// The spans round each loop, with the body on the side from x towards y. A track has them on its
    /// middle line, there and back.
    fn loops(&self, Proportions { aspect, pixels }: Proportions) -> Vec<Vec<Span>> {
        /// Halvings that one curve may have, and biarcs that all may have.
        const MOST: (u32, usize) = (12, 1 << 15);
        let parts = subpaths(&(Affine::scale_non_uniform(1.0, aspect) * &self.path));
        let count: usize = parts.iter().map(|part| part.segments.len()).sum();
        let halvings = (MOST.1 / count.max(1)).max(1).ilog2().min(MOST.0);
        let mut loops = Vec::new();
        for part in &parts {
            let forth = biarc::spans(part, Fineness::new(aspect.max(1.0), pixels), halvings);
            let back: Vec<Span> = forth.iter().rev().map(Span::reversed).collect();
            match (self.thickness > 0.0, part.is_closed) {
                (true, true) => loops.extend([forth, back]),
                (true, false) => loops.push([forth, back].concat()),
                (false, _) => loops.push(if self.down > 0.0 { forth } else { back }),
            }
        }
        loops
    }

    fn outline(&self, proportions: Proportions) -> PathOutline {
        let loops: Vec<Vec<Edge>> = self
            .loops(proportions)
            .iter()
            .map(|spans| beside(spans, self.thickness / 2.0))
            .collect();
        let polygons: Vec<Vec<DVec2>> = loops.iter().map(|edges| polygon(edges)).collect();
        let DVec2 { x: area, y: squares } = loops.iter().map(|edges| moments(edges)).sum();
        let edges = loops.concat();
        PathOutline {
            proportions,
            next: OnceLock::new(),
            tree: EdgeTree::new(&edges),
            polygon_area: polygons.iter().map(|corners| crate::math::polygon::area(corners)).sum(),
            polygons,
            is_filled: self.thickness == 0.0,
            bounds: edges.iter().map(Edge::bounds).fold(Aabb::NOWHERE, Aabb::union),
            reach: edges.iter().map(|edge| edge.farthest_from(DVec2::ZERO)).fold(0.0, f64::max),
            centre: self.centre,
            area,
            gyration: squares / area,
            edges,
        }
    }
}

/// The edges that lie `distance` outside a loop of spans. They are round outside a corner, and inside
/// one they run on into the body.
fn beside(spans: &[Span], distance: f64) -> Vec<Edge> {
    let mut edges = Vec::new();
    for (span, next) in spans.iter().zip(spans.iter().cycle().skip(1)) {
        let (mut span, onward) = (*span, next.tangents[0]);
        let kink = angle_between(span.tangents[1], onward);
        let kink = if kink < STRAIGHT - PI { PI } else { kink };
        if kink.abs() < STRAIGHT {
            span.tangents[1] = onward;
        }
        edges.extend(edge_beside(&span, distance));
        if kink >= STRAIGHT {
            let corner = Edge::circle(Bend::Convex, span.points[1], distance, distance);
            let [first, last] = [-span.tangents[1].perp(), -onward.perp()];
            if kink < 2.0 {
                edges.push(corner.between([first, last]));
            } else {
                let middle = rotor(kink / 2.0).rotate(first);
                edges.extend([corner.between([first, middle]), corner.between([middle, last])]);
            }
        }
    }
    lead_into_lines(&mut edges);
    edges
}

/// `None` inside a bend that is tighter than the distance.
fn edge_beside(span: &Span, distance: f64) -> Option<Edge> {
    let ends = [0, 1].map(|end| {
        End::new(span.points[end] - span.tangents[end].perp() * distance, span.tangents[end])
    });
    let Some(radius) = span.radius() else { return Some(Edge::line(ends, distance)) };
    let centre = span.points[0] + span.tangents[0].perp() * radius;
    let bend = if radius > 0.0 { Bend::Convex } else { Bend::Concave };
    let circle = Edge::circle(bend, centre, (radius + distance).abs(), distance);
    (radius > 0.0 || radius < -distance).then_some(Edge { ends: Some(ends), ..circle })
}

/// Tells each convex edge of a loop of the lines that it joins smoothly.
fn lead_into_lines(edges: &mut [Edge]) {
    for index in 0..edges.len() {
        for (end, step) in [(0, edges.len() - 1), (1, 1)] {
            let (neighbour, edge) = (edges[(index + step) % edges.len()], &mut edges[index]);
            if let (Bend::Convex, Some(own), Some(other)) =
                (edge.bend, &mut edge.ends, neighbour.ends)
                && neighbour.is_flat()
                && own[end].tangent.distance(other[1 - end].tangent) < STRAIGHT
            {
                own[end].lead_into_line(other[0].point.distance(other[1].point), edge.radius);
            }
        }
    }
}

/// A polygon that follows a loop closely.
pub(super) fn polygon(edges: &[Edge]) -> Vec<DVec2> {
    let mut corners: Vec<DVec2> = edges.iter().flat_map(Edge::corners).collect();
    corners.dedup_by(|a, b| a.distance_squared(*b) <= 1e-20 * b.length_squared());
    corners
}

/// The area within a loop, and the integral of the squared distance over it, by Green's theorem. A
/// line leads from each edge to the next, as they need not meet.
fn moments(edges: &[Edge]) -> DVec2 {
    let along = |edge: &Edge| -> DVec2 {
        let terms = GAUSS_LEGENDRE_COEFFS_8.iter().map(|&(weight, node)| {
            let (point, rate) = edge.at((1.0 + node) / 2.0);
            DVec2::new(0.5, point.length_squared() / 4.0) * (point.perp_dot(rate) * weight / 2.0)
        });
        terms.sum()
    };
    let bridge = |from: &Edge, to: &Edge| {
        Edge::line([from.at(1.0).0, to.at(0.0).0].map(|point| End::new(point, DVec2::X)), 0.0)
    };
    let pairs = edges.iter().zip(edges.iter().cycle().skip(1));
    pairs.map(|(edge, next)| along(edge) + along(&bridge(edge, next))).sum()
}
