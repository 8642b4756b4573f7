//! Reading SVG path data.
//!
//! The readers of `kurbo` and `svgtypes` that give Bézier curves take arcs to within 0.1, which is
//! too coarse for a scene in metres. So only the commands come from the library.

use kurbo::{Affine, Arc, BezPath, PathEl, PathSeg, Point, SvgArc, Vec2};
use svgtypes::{Error, PathParser, PathSegment};

use super::{MOST_ELEMENTS, Refusal, subpaths};

const FORM: &str = "write SVG path data, as in `M 0 0 L 100 0 Q 200 0 200 100`";
/// No coordinate is larger, so that its square is finite.
const LARGEST: f64 = 1e100;
/// How far the curves that stand for an arc may be from it, as a share of its radius.
const ARC_ERROR: f64 = 1e-6;
/// The kinks, in radians, that are taken out where a curve joins another segment.
const KINKS: std::ops::Range<f64> = 1e-6..0.01;

/// Reads SVG path data, with all of its commands. The path has a length, and finite coordinates.
pub fn read_path(text: &str) -> Result<BezPath, Refusal> {
    let mut pen = Pen::default();
    for command in PathParser::from(text) {
        pen.follow(command.map_err(|error| unreadable(text, &error))?);
        if pen.path.elements().len() > MOST_ELEMENTS {
            let cause = format!("the path has more than {MOST_ELEMENTS} segments");
            return Err((cause, "split it into several bodies".into()));
        }
    }
    let extent = pen.path.control_box();
    let is_moderate =
        [extent.x0, extent.x1, extent.y0, extent.y1].iter().all(|x| x.abs() < LARGEST);
    if !(pen.path.is_finite() && is_moderate) {
        return Err(("a number of the path is too large".into(), FORM.into()));
    }
    if subpaths(&pen.path).is_empty() {
        return Err(("the path has no length".into(), FORM.into()));
    }
    Ok(pen.path)
}

fn unreadable(text: &str, error: &Error) -> Refusal {
    let cause = match *error {
        _ if !text.trim_start().starts_with(['M', 'm']) => {
            "the path does not start with `M`".into()
        }
        Error::UnexpectedData(place) | Error::InvalidNumber(place)
            if place <= text.chars().count() =>
        {
            let rest: String = text.chars().skip(place.saturating_sub(1)).take(12).collect();
            format!("the path cannot be read from `{rest}` on")
        }
        _ => "the path's last command has too few numbers".into(),
    };
    (cause, FORM.into())
}

/// What an element draws from a point on, if it is a line or a curve.
fn segment_from(start: Point, element: PathEl) -> Option<PathSeg> {
    kurbo::segments([PathEl::MoveTo(start), element]).next()
}

#[derive(Default)]
struct Pen {
    path: BezPath,
    at: Point,
    /// Where the subpath began.
    start: Point,
    /// What the last command drew, unless that was an arc.
    last: Option<PathEl>,
}

impl Pen {
    fn follow(&mut self, command: PathSegment) {
        use PathSegment::*;
        let at = self.at;
        let origin = if command.is_abs() { Point::ZERO } else { at };
        let point = |x: f64, y: f64| origin + Vec2::new(x, y);
        let (cubic_control, quadratic_control) = match self.last.take() {
            Some(PathEl::CurveTo(_, control, _)) => (at + (at - control), at),
            Some(PathEl::QuadTo(control, _)) => (at, at + (at - control)),
            _ => (at, at),
        };
        let element = match command {
            MoveTo { x, y, .. } => PathEl::MoveTo(point(x, y)),
            LineTo { x, y, .. } => PathEl::LineTo(point(x, y)),
            HorizontalLineTo { x, .. } => PathEl::LineTo(Point::new(origin.x + x, at.y)),
            VerticalLineTo { y, .. } => PathEl::LineTo(Point::new(at.x, origin.y + y)),
            CurveTo { x1, y1, x2, y2, x, y, .. } => {
                PathEl::CurveTo(point(x1, y1), point(x2, y2), point(x, y))
            }
            SmoothCurveTo { x2, y2, x, y, .. } => {
                PathEl::CurveTo(cubic_control, point(x2, y2), point(x, y))
            }
            Quadratic { x1, y1, x, y, .. } => PathEl::QuadTo(point(x1, y1), point(x, y)),
            SmoothQuadratic { x, y, .. } => PathEl::QuadTo(quadratic_control, point(x, y)),
            EllipticalArc { rx, ry, x_axis_rotation, large_arc, sweep, x, y, .. } => {
                let (radii, x_rotation) = (Vec2::new(rx, ry), x_axis_rotation.to_radians());
                let to = point(x, y);
                return self.draw_arc(SvgArc { from: at, to, radii, x_rotation, large_arc, sweep });
            }
            ClosePath { .. } => PathEl::ClosePath,
        };
        self.draw(element);
        self.last = Some(element);
    }

    fn draw(&mut self, element: PathEl) {
        if let PathEl::MoveTo(start) = element {
            self.start = start;
        } else if matches!(self.path.elements().last(), None | Some(PathEl::ClosePath)) {
            self.path.move_to(self.start);
        }
        let element = self.smoothed(element);
        self.path.push(element);
        self.at = element.end_point().unwrap_or(self.start);
    }

    /// Takes out a kink that is so slight that it must come from rounded numbers, by turning the handle
    /// of the curve after it, or else that of the curve before it.
    fn smoothed(&mut self, element: PathEl) -> PathEl {
        let (at, count) = (self.at, self.path.elements().len());
        let (Some(before), Some(after)) =
            (self.path.get_seg(count.max(1) - 1), segment_from(at, element))
        else {
            return element;
        };
        let (mut last, mut next) = (before.to_cubic(), after.to_cubic());
        let [arriving, leaving] =
            [(before, last.p3 - last.p2), (after, next.p1 - next.p0)].map(|(segment, handle)| {
                match segment {
                    PathSeg::Line(line) => line.p1 - line.p0,
                    _ => handle,
                }
            });
        let kink = (arriving.cross(leaving) / arriving.dot(leaving)).abs();
        if !(arriving.dot(leaving) > 0.0 && KINKS.contains(&kink)) {
            return element;
        } else if !matches!(after, PathSeg::Line(_)) {
            next.p1 = at + arriving * (leaving.length() / arriving.length());
            return PathEl::CurveTo(next.p1, next.p2, next.p3);
        } else if !matches!(before, PathSeg::Line(_)) {
            last.p2 = at - leaving * (arriving.length() / leaving.length());
            self.path.elements_mut()[count - 1] = PathEl::CurveTo(last.p1, last.p2, last.p3);
        }
        element
    }

    /// The arc is worked out with a chord of 1, as the library takes small radii for none.
    fn draw_arc(&mut self, arc: SvgArc) {
        let chord = (arc.to - arc.from).length();
        let to = ((arc.to - arc.from) / chord).to_point();
        let unit = SvgArc { from: Point::ZERO, to, radii: arc.radii / chord, ..arc };
        let is_sound = |unit: &Arc| unit.radii.length() < 1e9 && unit.sweep_angle.is_finite();
        let mut curves = Vec::new();
        if let Some(unit) = Arc::from_svg_arc(&unit).filter(is_sound) {
            let place = Affine::translate(arc.from.to_vec2()) * Affine::scale(chord);
            let tolerance = ARC_ERROR * unit.radii.x.max(unit.radii.y);
            curves.extend(unit.append_iter(tolerance).map(|curve| place * curve));
        }
        match curves.last_mut() {
            Some(PathEl::CurveTo(_, _, end)) => *end = arc.to,
            _ => curves.push(PathEl::LineTo(arc.to)),
        }
        curves.into_iter().for_each(|curve| self.draw(curve));
    }
}
