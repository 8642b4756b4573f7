//! Unions and intersections of regions. They are found on a grid of whole numbers, so that no rounding
//! can break them and every machine gets the same.

use std::collections::BTreeMap;

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;
use kurbo::{BezPath, ParamCurve, PathSeg, Point};

use super::{polygon, subpaths};

/// The corners of a closed polygon.
pub type Contour = Vec<[f64; 2]>;

type Node = IntPoint<i32>;

/// The nodes in one unit of length, which is a power of two.
#[derive(Clone, Copy)]
struct Grid(f64);

impl Grid {
    /// The finest one that holds these coordinates.
    fn holding(coordinates: impl Iterator<Item = f64>) -> Self {
        /// The grid reaches 2 to this power.
        const BITS: i32 = 28;
        let reach = coordinates.fold(1e-200, |reach: f64, value| reach.max(value.abs()));
        Self(libm::scalbn(1.0, BITS - 1 - libm::ilogb(reach)))
    }

    fn node(self, point: [f64; 2]) -> Node {
        let [x, y] = point.map(|value| (value * self.0).round() as i32);
        Node::new(x, y)
    }

    fn point(self, node: Node) -> [f64; 2] {
        [node.x, node.y].map(|value| f64::from(value) / self.0)
    }
}

/// The connected parts of what `region` covers, or of what both it and `window` do. Each covers the points
/// that its contours wind round from x towards y. A part is its outline, which runs from x towards y, and then its holes.
pub fn connected_parts(region: &[Contour], window: Option<&[Contour]>) -> Vec<Vec<Contour>> {
    let corners = region.iter().chain(window.unwrap_or_default()).flatten();
    let grid = Grid::holding(corners.flatten().copied());
    let mut overlay = Overlay::new_custom(0, IntOverlayOptions::ogc(), Default::default());
    for (contours, role) in
        [(region, ShapeType::Subject), (window.unwrap_or_default(), ShapeType::Clip)]
    {
        for contour in contours {
            overlay.add_path_iter(contour.iter().map(|&point| grid.node(point)), role);
        }
    }
    let rule = if window.is_some() { OverlayRule::Intersect } else { OverlayRule::Subject };
    let contour = |nodes: Vec<Node>| nodes.into_iter().map(|node| grid.point(node)).collect();
    let parts = overlay.overlay(rule, FillRule::Positive);
    parts.into_iter().map(|part| part.into_iter().map(contour).collect()).collect()
}

/// The outline of the points that the closed subpaths of a path wind round, with no subpath that crosses
/// another. Outlines have a positive area, and holes a negative one. The path's details are about 1 in size.
///
/// The curves are made into edges, and the runs of edges that the union keeps into curves again.
pub fn without_overlaps(path: &BezPath) -> BezPath {
    let (parts, bounds) = (subpaths(path), path.control_box());
    let grid = Grid::holding([bounds.x0, bounds.y0, bounds.x1, bounds.y1].into_iter());
    let segments: Vec<PathSeg> = parts.iter().flat_map(|part| part.segments.clone()).collect();
    let mut overlay =
        Overlay::new_custom(0, IntOverlayOptions::keep_all_points(), Default::default());
    // For the ends of each edge: its segment, and how far along that they lie.
    let (mut sources, mut number) = (BTreeMap::new(), 0);
    for part in &parts {
        let mut contour = Vec::new();
        for segment in &part.segments {
            let count = polygon::edge_count(segment);
            for step in 0..count {
                let [from, to] = [step, step + 1].map(|step| f64::from(step) / f64::from(count));
                let [start, end] =
                    [from, to].map(|t| grid.node(<(f64, f64)>::from(segment.eval(t)).into()));
                sources.insert([start, end], (number, from, to));
                sources.insert([end, start], (number, to, from));
                contour.push(start);
            }
            number += 1;
        }
        overlay.add_path_iter(contour.into_iter(), ShapeType::Subject);
    }
    let place = |node: Node| Point::from(<(f64, f64)>::from(grid.point(node)));
    let mut outline = BezPath::new();
    for nodes in overlay.overlay(OverlayRule::Subject, FillRule::NonZero).iter().flatten() {
        let ends = nodes.iter().zip(nodes.iter().cycle().skip(1));
        let edges: Vec<_> = ends.map(|(&start, &end)| (end, sources.get(&[start, end]))).collect();
        outline.move_to(place(nodes[0]));
        for run in
            edges.chunk_by(|a, b| a.1.zip(b.1).is_some_and(|(a, b)| (a.0, a.2) == (b.0, b.1)))
        {
            let ((_, first), (end, last)) = (run[0], run[run.len() - 1]);
            let curve =
                first.zip(last).map(|(first, last)| segments[first.0].subsegment(first.1..last.2));
            match curve {
                Some(PathSeg::Quad(curve)) => outline.quad_to(curve.p1, place(end)),
                Some(PathSeg::Cubic(curve)) => outline.curve_to(curve.p1, curve.p2, place(end)),
                _ => outline.line_to(place(end)),
            }
        }
        outline.close_path();
    }
    outline
}
