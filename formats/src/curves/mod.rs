//! The geometry of rings and paths, as scenes and films have them.

mod overlay;
mod polygon;
mod read;
mod region;

use kurbo::{Affine, BezPath, ParamCurve, ParamCurveExtrema, PathEl, PathSeg, Rect};

pub use overlay::{Contour, connected_parts, without_overlaps};
pub use read::read_path;

use crate::animation::{Body, Look, Shape};

/// The cause of an error, and its remedy.
pub type Refusal = (String, String);

/// The most elements of a path, with its arcs made into Bézier curves.
pub const MOST_ELEMENTS: usize = 4000;

/// A run of segments of which each starts where the last one ends.
#[derive(Clone, Debug)]
pub struct Subpath {
    /// There is at least one.
    pub segments: Vec<PathSeg>,
    /// Whether it ends where it starts.
    pub is_closed: bool,
}

/// The subpaths of a path, without the segments that have no length.
pub fn subpaths(path: &BezPath) -> Vec<Subpath> {
    let runs = path.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let subpath = |elements: &[PathEl]| {
        let has_length = |segment: &PathSeg| segment.bounding_box().size().max_side() > 0.0;
        let segments: Vec<_> =
            kurbo::segments(elements.iter().copied()).filter(has_length).collect();
        let is_closed = segments.first()?.start() == segments.last()?.end();
        Some(Subpath { segments, is_closed })
    };
    runs.filter(|run| matches!(run[0], PathEl::MoveTo(_))).filter_map(subpath).collect()
}

/// The box around what a path covers, which is the rectangle of its body.
pub fn bounds(path: &BezPath, thickness: Option<f64>) -> Rect {
    let segments = subpaths(path).into_iter().flat_map(|subpath| subpath.segments);
    let tight = segments.map(|segment| segment.bounding_box()).reduce(|a, b| a.union(b));
    let margin = thickness.unwrap_or_default() / 2.0;
    tight.unwrap_or_default().inflate(margin, margin)
}

/// Gives a look the outline of a track of this thickness, or else of a filled path. `down` is the
/// sign of y on screen.
///
/// The subpaths of a filled path are closed, and one that lies in another is a hole. Holes run the
/// other way round, so every fill rule gives the same region.
pub fn shape(
    look: &mut Look,
    path: &BezPath,
    thickness: Option<f64>,
    down: f64,
) -> Result<(), Refusal> {
    fit(look, path, thickness, down, region::filled)
}

/// Gives a look the outline of a row's [letters](crate::scene::BodyRow::letters), whose holes run the other way round already.
pub fn shape_letters(look: &mut Look, letters: &BezPath) -> Result<(), Refusal> {
    fit(look, letters, None, 1.0, Ok)
}

/// `orient` closes and turns the subpaths of a filled path.
fn fit(
    look: &mut Look,
    path: &BezPath,
    thickness: Option<f64>,
    down: f64,
    orient: fn(Vec<Subpath>) -> Result<Vec<Subpath>, Refusal>,
) -> Result<(), Refusal> {
    let bounds = bounds(path, thickness);
    let (size, side) = (bounds.size(), bounds.size().max_side());
    if !(side.is_finite() && size.min_side() > 1e-9 * side) {
        return Err(region::no_area());
    }
    // The work is done at a size of 1, so that no product overflows or vanishes.
    let unit = Affine::scale_non_uniform(1.0 / side, down / side)
        * Affine::translate(-bounds.center().to_vec2());
    let parts = subpaths(&(unit * path));
    let (parts, centre, corners) = match thickness.filter(|&thickness| thickness > 0.0) {
        Some(thickness) => {
            let centre = region::centroid_of_track(&parts, thickness / side)?;
            let corners = polygon::around_track(&parts, thickness / side);
            (parts, centre, corners)
        }
        None => {
            let parts = orient(parts)?;
            let (centre, corners) = (region::centroid_of_fill(&parts)?, polygon::of_fill(&parts));
            (parts, centre, corners)
        }
    };
    let to_shares = Affine::scale_non_uniform(side / size.width, side / size.height);
    let share = |point| <(f64, f64)>::from(to_shares * point).into();
    let within = |point: [f64; 2]| point.map(|share| share.clamp(-0.5, 0.5));
    look.path = to_shares * joined(&parts);
    look.thickness = thickness.unwrap_or_default() / size.width;
    look.centre = within(share(centre));
    look.points = corners.into_iter().map(share).map(within).collect();
    Ok(())
}

fn joined(parts: &[Subpath]) -> BezPath {
    let mut path = BezPath::new();
    for part in parts {
        path.extend(BezPath::from_path_segments(part.segments.iter().copied()));
        if part.is_closed {
            path.close_path();
        }
    }
    path
}

/// How far the centroid of `arc` degrees of a ring, with its round ends, lies from the ring's centre.
pub fn arc_centroid(radius: f64, thickness: f64, arc: f64) -> f64 {
    let (middle, half) = (radius - thickness / 2.0, arc.to_radians() / 2.0);
    // Each half disc has the area of a strip of this length.
    let cap = std::f64::consts::PI * thickness / 8.0;
    let (sin, cos) = libm::sincos(half);
    middle * (middle * sin + cap * cos) / (middle * half + cap)
}

impl Body {
    /// For a ring: how far its place in a film lies from the centre of its circle, towards the
    /// middle of its arc. That place is its centre of mass, or the centre itself if it is fixed.
    pub fn ring_eccentricity(&self) -> f64 {
        match self.shape {
            Shape::Ring { radius, thickness, arc } if !self.fixed && arc < 360.0 => {
                arc_centroid(radius, thickness, arc)
            }
            _ => 0.0,
        }
    }
}
