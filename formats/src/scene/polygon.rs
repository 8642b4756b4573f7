//! The `points` of a polygon: reading them, and the look that they give.

use crate::animation::Look;
use crate::sheet::Cell;
use crate::{Diagnostic, limits};

type Point = [f64; 2];

/// The corners of a polygon that has an area and does not touch itself.
pub(super) fn read(cell: Cell, numbers: &[f64]) -> Result<Vec<Point>, Diagnostic> {
    const FORM: &str = "write three or more corners as `x y x y …`, in order around the outline";
    let (corners, []) = numbers.as_chunks() else {
        return Err(cell.error("the last corner has no y", FORM));
    };
    let mut corners = corners.to_vec();
    corners.dedup();
    corners.truncate(
        corners.len() - usize::from(corners.len() > 1 && corners.first() == corners.last()),
    );
    if corners.len() > limits::CORNERS {
        let cause = format!("the polygon has more than {} corners", limits::CORNERS);
        return Err(cell.error(cause, "split it into several bodies, or draw it as a sprite"));
    }
    if let Some([one, other]) = crossing(&corners) {
        let cause = format!("the polygon's edges from corners {} and {} meet", one + 1, other + 1);
        return Err(cell.error(cause, FORM));
    }
    let has_area = corners.len() >= 3 && area_and_centroid(&in_their_box(&corners)).0.abs() > 1e-9;
    if !has_area {
        return Err(cell.error("the polygon has no area", FORM));
    }
    Ok(corners)
}

/// Gives a look its outline. `down` is the sign of y on screen.
pub(super) fn shape(look: &mut Look, corners: &[Point], down: f64) {
    look.points = in_their_box(corners).into_iter().map(|[x, y]| [x, y * down]).collect();
    look.centre = area_and_centroid(&look.points).1;
}

/// The corners as shares of the size of the box around them, from its middle.
fn in_their_box(corners: &[Point]) -> Vec<Point> {
    let along = |axis: usize| corners.iter().map(move |corner| corner[axis]);
    let low = [0, 1].map(|axis| along(axis).fold(f64::INFINITY, f64::min));
    let high = [0, 1].map(|axis| along(axis).fold(f64::NEG_INFINITY, f64::max));
    let share = |corner: &Point| {
        [0, 1].map(|axis| (corner[axis] - low[axis]) / (high[axis] - low[axis]) - 0.5)
    };
    corners.iter().map(share).collect()
}

fn edge(corners: &[Point], index: usize) -> [Point; 2] {
    [corners[index], corners[(index + 1) % corners.len()]]
}

/// Positive if `point` is on one side of the line, negative on the other.
fn side([from, to]: [Point; 2], point: Point) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

/// The area's sign is the sense in which the corners go round.
fn area_and_centroid(corners: &[Point]) -> (f64, Point) {
    let (mut area, mut moment) = (0.0, [0.0; 2]);
    for [from, to] in (0..corners.len()).map(|index| edge(corners, index)) {
        let triangle = side([from, to], [0.0; 2]) / 2.0;
        area += triangle;
        moment = [0, 1].map(|axis| moment[axis] + triangle * (from[axis] + to[axis]) / 3.0);
    }
    (area, moment.map(|moment| moment / area))
}

/// Two edges that are not neighbours and have a point in common.
fn crossing(corners: &[Point]) -> Option<[usize; 2]> {
    let meet = |one: [Point; 2], other: [Point; 2]| {
        let straddles = |line, [from, to]: [Point; 2]| {
            let sides = [side(line, from), side(line, to)];
            sides[0].min(sides[1]) <= 0.0 && sides[0].max(sides[1]) >= 0.0
        };
        let reaches = |[a, b]: [Point; 2], [c, d]: [Point; 2]| {
            (0..2).all(|axis| a[axis].max(b[axis]) >= c[axis].min(d[axis]))
        };
        reaches(one, other) && reaches(other, one) && straddles(one, other) && straddles(other, one)
    };
    let count = corners.len();
    let pairs = (0..count)
        .flat_map(|one| (one + 2..count - usize::from(one == 0)).map(move |other| [one, other]));
    pairs.into_iter().find(|&[one, other]| meet(edge(corners, one), edge(corners, other)))
}
