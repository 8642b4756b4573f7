//! The smooth outlines of rings and paths on the canvas, which the picture, the masks and picking share.

use std::ops::Range;

use flipbook_formats::animation::Shape;
use flipbook_formats::kurbo::{
    self, Affine, BezPath, CubicBez, ParamCurve, ParamCurveNearest, PathEl, PathSeg, Point,
    Shape as _,
};
use glam::DVec2;

use crate::angles;
use crate::{Camera, Rect, Shot};

/// The most by which straight pieces may stray from a curve, in pixels.
const TOLERANCE: f64 = 0.01;
/// A segment is halved at most this often, whatever the zoom.
const DEEPEST: u32 = 40;

/// A track with round ends, or an area that is filled by the nonzero rule. It is in pixels.
#[derive(Clone)]
pub(crate) struct Curve {
    path: BezPath,
    /// The width of the track. `None` for an area, whose path is closed.
    pub width: Option<f64>,
}

impl Shot<'_> {
    /// The outline of the body at `index`, if it is a ring or has a path.
    pub(crate) fn curve(&self, camera: &Camera, index: usize) -> Option<Curve> {
        let body = &self.frame.bodies[index];
        if let Shape::Ring { radius, thickness, arc } = body.shape {
            let rect = self.rect(camera, index);
            let width = thickness / radius * rect.size().x / 2.0;
            let start = angles::angle_of(self.turn(camera, index));
            let angles = start..start - arc.to_radians();
            return Some(Curve::arc(rect.centre(), (rect.size().x - width) / 2.0, angles, width));
        }
        // A disc that has come of a merger or a break keeps its look, but not that outline.
        let is_box = matches!(body.shape, Shape::Rectangle { .. });
        let look = self.look(body).filter(|look| is_box && !look.path.is_empty())?;
        if self.shard(body).is_some() {
            return None;
        }
        let (rect, turn) = (self.rect(camera, index), self.turn(camera, index));
        let (right, down, centre) =
            (turn * rect.size().x, turn.perp() * rect.size().y, rect.centre());
        let path = Affine::new([right.x, right.y, down.x, down.y, centre.x, centre.y]) * &look.path;
        Some(if look.thickness > 0.0 {
            Curve { path, width: Some(look.thickness * rect.size().x) }
        } else {
            Curve { path: closed(&path), width: None }
        })
    }
}

impl Curve {
    /// A track along a circle. The angles are in radians, clockwise on the canvas.
    pub fn arc(centre: DVec2, radius: f64, angles: Range<f64>, width: f64) -> Self {
        use std::f64::consts::TAU;
        let sweep = (angles.end - angles.start).clamp(-TAU, TAU);
        let arc = kurbo::Arc::new(point(centre), (radius, radius), angles.start, sweep, 0.0);
        // Boxes are taken from the path, so it keeps far closer to the circle than a picture needs.
        Self { path: arc.into_path(1e-4_f64.max(1e-12 * radius)), width: Some(width) }
    }

    /// The least box around it.
    pub fn bounds(&self) -> Rect {
        let kurbo::Rect { x0, y0, x1, y1 } = self.path.bounding_box();
        Rect { min: DVec2::new(x0, y0), max: DVec2::new(x1, y1) }.grown(self.half_width())
    }

    /// The width of a track. For an area it is twice that over its perimeter, which is the width of a strip.
    pub fn thickness(&self) -> f64 {
        let length = |segment: PathSeg| {
            let middle = segment.eval(0.5);
            segment.start().distance(middle) + middle.distance(segment.end())
        };
        let perimeter = || self.path.segments().map(length).sum::<f64>();
        self.width.unwrap_or_else(|| 2.0 * self.path.area().abs() / perimeter())
    }

    /// The curve at each place where it shows, which in a room that wraps may be several.
    pub fn images(&self, camera: &Camera) -> impl Iterator<Item = Self> {
        let bounds = self.bounds().grown(1.0);
        camera.places(bounds.centre(), bounds.size()).map(move |place| {
            let shift = Affine::translate(point(place - bounds.centre()).to_vec2());
            Self { path: shift * &self.path, width: self.width }
        })
    }

    /// The point of what it covers that is nearest to a pixel.
    pub fn nearest(&self, pixel: DVec2) -> DVec2 {
        if self.width.is_none() && self.path.contains(point(pixel)) {
            return pixel;
        }
        let on_segments = self
            .path
            .segments()
            .map(|segment| vector(segment.eval(segment.nearest(point(pixel), TOLERANCE).t)));
        let nearest = on_segments.min_by(|a, b| a.distance(pixel).total_cmp(&b.distance(pixel)));
        nearest.map_or(DVec2::MAX, |on_path| on_path.move_towards(pixel, self.half_width()))
    }

    /// Straight pieces that follow the path wherever that matters for `area`, so that their number
    /// does not grow with the zoom.
    pub fn pieces(&self, area: Rect) -> Vec<[DVec2; 2]> {
        let (area, mut pieces) = (area.grown(self.half_width() + 1.0), Vec::new());
        for segment in self.path.segments() {
            match segment.as_line() {
                Some(line) => pieces.push([line.p0, line.p1].map(vector)),
                None => flatten(segment.to_cubic(), area, 0, &mut pieces),
            }
        }
        pieces
    }

    fn half_width(&self) -> f64 {
        self.width.unwrap_or(0.0) / 2.0
    }
}

/// Halves a segment until it is straight or outside `area`.
fn flatten(cubic: CubicBez, area: Rect, depth: u32, pieces: &mut Vec<[DVec2; 2]>) {
    let controls @ [a, b, c, d] = [cubic.p0, cubic.p1, cubic.p2, cubic.p3].map(vector);
    // A cubic strays from its chord by at most 3/4 of its larger second difference.
    let bend = (a - 2.0 * b + c).length().max((b - 2.0 * c + d).length());
    let is_bent = bend.is_finite() && 0.75 * bend > TOLERANCE;
    if is_bent && depth < DEEPEST && Rect::holding(&controls).overlaps(area) {
        let (first, second) = cubic.subdivide();
        flatten(first, area, depth + 1, pieces);
        flatten(second, area, depth + 1, pieces);
    } else {
        pieces.push([a, d]);
    }
}

/// The path with each of its parts closed.
fn closed(path: &BezPath) -> BezPath {
    let mut elements = Vec::new();
    for element in path.iter() {
        if matches!(element, PathEl::MoveTo(_)) && !elements.is_empty() {
            elements.push(PathEl::ClosePath);
        }
        elements.push(element);
    }
    elements.into_iter().chain([PathEl::ClosePath]).collect()
}

fn point(vector: DVec2) -> Point {
    Point::new(vector.x, vector.y)
}

fn vector(point: Point) -> DVec2 {
    DVec2::new(point.x, point.y)
}
