//! The cells of a new body, from what has been drawn with a tool.

use flipbook_formats::animation::Shape;
use flipbook_formats::kurbo::{BezPath, PathEl, Point};
use flipbook_render::brief;
use glam::DVec2;

use super::actions::{Action, Cells, Value, pair, rounded, word};
use super::commands::Tool;
use super::projection::{Figure, Projection};

/// The pixels across a ramp, a ring and a track, and their colour.
const THICKNESS: f64 = 10.0;
const FIXED_COLOR: &str = "#6b7896";

/// The body that a tool makes of a drag between two pixels, or of a click if there is no second one.
pub fn figure(tool: Tool, projection: Projection, from: DVec2, to: Option<DVec2>) -> Figure {
    let (start, thickness) = (projection.place(from), projection.usual(THICKNESS));
    let way = to.map(|to| projection.camera.to_scene(to) - start);
    match tool {
        Tool::Box => {
            let size = way.map(|way| way.map(|side| projection.size(side).copysign(side)));
            let [width, height] = size
                .map_or([60.0, 40.0].map(|side| projection.usual(side)), |size| size.abs().into());
            Figure::at(
                Shape::Rectangle { width, height },
                start + size.unwrap_or_default() / 2.0,
                0.0,
            )
        }
        Tool::Ramp => {
            let way =
                way.unwrap_or_else(|| projection.turned(-20.0, DVec2::X * projection.usual(300.0)));
            // Its upper side lies along the drag, whichever way that has gone.
            let sense = 1f64.copysign(way.x);
            let (width, angle) =
                (projection.size(way.length()), projection.angle(projection.heading(sense * way)));
            let middle =
                start + projection.turned(angle, DVec2::new(sense * width, thickness) / 2.0);
            Figure::at(
                Shape::Rectangle { width, height: thickness },
                projection.to_a_pixel(middle),
                angle,
            )
        }
        Tool::Ring => {
            let radius = way.map_or(projection.usual(100.0), |way| projection.size(way.length()));
            Figure::at(
                Shape::Ring { radius, thickness: thickness.min(radius / 2.0), arc: 360.0 },
                start,
                0.0,
            )
        }
        _ => Figure {
            velocity: to.map_or(DVec2::ZERO, |to| projection.velocity(start, to)),
            ..Figure::at(Shape::Disc { radius: projection.usual(20.0) }, start, 0.0)
        },
    }
}

/// Whether what a tool makes is fixed.
pub fn is_fixed(tool: Tool) -> bool {
    matches!(tool, Tool::Ramp | Tool::Ring | Tool::Track)
}

/// Adds a figure, with `place` for the cells that say where it is.
pub fn addition(tool: Tool, figure: Figure, place: Cells) -> Action {
    let mut cells = place;
    cells.extend(pair(["vx", "vy"], figure.velocity).into_iter().filter(|_| !is_fixed(tool)));
    let ([radius, width, height], [thickness, _]) =
        (figure.shape.measures(), figure.shape.ring_measures());
    let angle = (tool == Tool::Ramp).then_some(figure.angle);
    let numbers = [
        ("radius", radius),
        ("width", width),
        ("height", height),
        ("thickness", thickness),
        ("angle", angle),
    ];
    cells.extend(
        numbers.into_iter().filter_map(|(column, number)| Some((column, Value::Number(number?)))),
    );
    added(tool, cells)
}

fn added(tool: Tool, mut cells: Cells) -> Action {
    cells.extend(
        [word("color", FIXED_COLOR), word("fixed", "yes")].into_iter().filter(|_| is_fixed(tool)),
    );
    let stem = match tool {
        Tool::Box => "box",
        Tool::Ramp => "ramp",
        Tool::Polygon => "polygon",
        Tool::Ring => "ring",
        Tool::Track => "track",
        _ => "disc",
    };
    Action::Add(stem, cells)
}

/// Adds the polygon or the track through these points of the scene. `None` if they are too few.
pub fn through(tool: Tool, projection: Projection, points: &[DVec2]) -> Option<Action> {
    let origin = projection.snapped(points.iter().sum::<DVec2>() / points.len() as f64);
    let own: Vec<DVec2> =
        points.iter().map(|&point| (point - origin).map(|value| rounded(value, 9))).collect();
    let mut cells = pair(["x", "y"], origin);
    match (tool, points.len()) {
        (Tool::Polygon, 3..) => {
            cells.push(("points", Value::List(own.iter().flat_map(DVec2::to_array).collect())))
        }
        (Tool::Track, 2..) => cells.extend([
            word("path", &path_data(&spline(&own))),
            ("thickness", Value::Number(projection.usual(THICKNESS))),
        ]),
        _ => return None,
    }
    Some(added(tool, cells))
}

/// The Catmull–Rom spline through some points. Each tangent points from the point before to the one after, and is
/// as long as suits its own piece, so that a short piece beside a long one makes no loop.
pub fn spline(points: &[DVec2]) -> BezPath {
    let point = |vector: DVec2| Point::new(vector.x, vector.y);
    let tangent = |index: usize| {
        (points[(index + 1).min(points.len() - 1)] - points[index.saturating_sub(1)])
            .normalize_or_zero()
    };
    let piece = |end: usize| {
        let (from, to) = (points[end - 1], points[end]);
        let reach = from.distance(to) / 3.0;
        PathEl::CurveTo(
            point(from + reach * tangent(end - 1)),
            point(to - reach * tangent(end)),
            point(to),
        )
    };
    points
        .first()
        .map(|&first| PathEl::MoveTo(point(first)))
        .into_iter()
        .chain((1..points.len()).map(piece))
        .collect()
}

/// SVG path data with no commas, which any scene file reads alike.
pub fn path_data(path: &BezPath) -> String {
    let words = |element: PathEl| {
        let (letter, points) = match element {
            PathEl::MoveTo(a) => ("M", vec![a]),
            PathEl::LineTo(a) => ("L", vec![a]),
            PathEl::QuadTo(a, b) => ("Q", vec![a, b]),
            PathEl::CurveTo(a, b, c) => ("C", vec![a, b, c]),
            PathEl::ClosePath => ("Z", Vec::new()),
        };
        let numbers =
            points.into_iter().flat_map(|point| [point.x, point.y]).map(|value| brief(value, 6));
        std::iter::once(letter.to_owned()).chain(numbers)
    };
    path.iter().flat_map(words).collect::<Vec<_>>().join(" ")
}
