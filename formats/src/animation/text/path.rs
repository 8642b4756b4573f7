//! A look's path as words: `M`, `L`, `Q`, `C` and `Z`, each followed by its points.
//!
//! A reader of all SVG would mend and convert what it reads. This one gives back the same elements.

use kurbo::{BezPath, PathEl, Point};

pub(super) fn write(path: &BezPath) -> String {
    let mut words = Vec::new();
    for element in path.elements() {
        let (letter, points) = match *element {
            PathEl::MoveTo(end) => ("M", vec![end]),
            PathEl::LineTo(end) => ("L", vec![end]),
            PathEl::QuadTo(control, end) => ("Q", vec![control, end]),
            PathEl::CurveTo(first, second, end) => ("C", vec![first, second, end]),
            PathEl::ClosePath => ("Z", Vec::new()),
        };
        words.push(letter.to_owned());
        words.extend(points.iter().map(|point| format!("{} {}", point.x, point.y)));
    }
    words.join(" ")
}

pub(super) fn read(text: &str) -> Option<BezPath> {
    let (mut words, mut path) = (text.split_whitespace(), BezPath::new());
    while let Some(letter) = words.next() {
        let mut point =
            || Some(Point::new(words.next()?.parse().ok()?, words.next()?.parse().ok()?));
        path.push(match letter {
            "M" => PathEl::MoveTo(point()?),
            _ if path.elements().is_empty() => return None,
            "L" => PathEl::LineTo(point()?),
            "Q" => PathEl::QuadTo(point()?, point()?),
            "C" => PathEl::CurveTo(point()?, point()?, point()?),
            "Z" => PathEl::ClosePath,
            _ => return None,
        });
    }
    Some(path)
}

/// The corners of a polygon, as `x y x y …`.
pub(super) fn write_points(points: &[[f64; 2]]) -> String {
    points.as_flattened().iter().map(f64::to_string).collect::<Vec<_>>().join(" ")
}

pub(super) fn read_points(text: &str) -> Result<Vec<[f64; 2]>, &'static str> {
    let numbers: Result<Vec<f64>, _> = text.split_whitespace().map(str::parse).collect();
    match numbers.map_err(|_| "a corner is no number")?.as_chunks() {
        (points, []) => Ok(points.to_vec()),
        _ => Err("a corner has no y"),
    }
}
