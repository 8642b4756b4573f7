//! Curves over time with labelled axes, as pixels or as SVG.

use std::fmt::Write;

use flipbook_formats::Color;
use glam::DVec2;

use crate::{Align, Painter, Rect, brief, ink, round_step, text_width};

/// One curve, in bounded memory however long it gets.
pub struct Curve {
    /// The curve's name, for the legend.
    pub name: String,
    /// Time and value, in order of time.
    points: Vec<[f64; 2]>,
}

impl Curve {
    /// A curve with no points yet.
    pub fn new(name: String) -> Self {
        Self { name, points: Vec::new() }
    }

    /// Whether it has no points.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// Adds a later point. A long curve keeps the lowest and the highest of each short stretch.
    pub fn push(&mut self, time: f64, value: f64) {
        const STRETCHES: usize = 4096;
        self.points.push([time, value]);
        if self.points.len() > 4 * STRETCHES {
            let start = self.points[0][0];
            let stretch = |point: &[f64; 2]| {
                ((point[0] - start) / (time - start) * STRETCHES as f64) as usize
            };
            let extremes = |points: &[[f64; 2]]| {
                let pick = |sign: f64| {
                    (0..points.len())
                        .max_by(|&a, &b| (sign * points[a][1]).total_cmp(&(sign * points[b][1])))
                };
                let [low, high] = [-1.0, 1.0].map(|sign| pick(sign).unwrap_or(0));
                [points[low.min(high)], points[low.max(high)]]
            };
            self.points =
                self.points.chunk_by(|a, b| stretch(a) == stretch(b)).flat_map(extremes).collect();
        }
    }
}

/// A chart that is laid out, ready to be drawn in either form.
pub struct Chart {
    area: Rect,
    background: Color,
    size: f64,
    /// Points, width and colour.
    lines: Vec<(Vec<DVec2>, f64, Color)>,
    labels: Vec<(String, DVec2, Align, Color)>,
}

const COLORS: [Color; 6] = [
    Color::rgb(0x2f, 0x8f, 0xe0),
    Color::rgb(0xf0, 0x6a, 0x3c),
    Color::rgb(0x2f, 0xb3, 0x6b),
    Color::rgb(0xa8, 0x6f, 0xe8),
    Color::rgb(0xd9, 0xa4, 0x1e),
    Color::rgb(0xe0, 0x55, 0x96),
];

/// The range that one axis shows, and its ticks.
struct Axis {
    low: f64,
    high: f64,
    step: f64,
}

impl Axis {
    fn holding(values: impl Iterator<Item = f64>, ticks: f64, margin: f64) -> Self {
        let (low, high) = values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
            (low.min(value), high.max(value))
        });
        let (low, high) = if low <= high { (low, high) } else { (0.0, 1.0) };
        // A constant, to within rounding, is a flat line in the middle.
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            spread if spread > 1e-9 * size => margin * spread,
            _ if size > 0.0 => 0.1 * size,
            _ => 1.0,
        };
        Self {
            low: low - margin,
            high: high + margin,
            step: round_step((high - low + 2.0 * margin) / ticks.max(2.0)),
        }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let digits = (self.low.abs().max(self.high.abs()) / self.step).log10() as usize + 2;
        let values =
            (0..100).map(|tick| ((self.low / self.step).ceil() + f64::from(tick)) * self.step);
        values
            .take_while(|&value| value <= self.high)
            .map(move |value| (self.share(value), brief(value, digits)))
    }
}

impl Chart {
    /// Lays the curves out in `area`, with letters `size` high and a line at the time `now`.
    pub fn new(
        curves: &[Curve],
        now: Option<f64>,
        area: Rect,
        size: f64,
        background: Color,
    ) -> Self {
        let points =
            || curves.iter().flat_map(|curve| &curve.points).filter(|point| point[1].is_finite());
        let times =
            Axis::holding(points().map(|point| point[0]), area.size().x / (7.0 * size), 0.0);
        let values =
            Axis::holding(points().map(|point| point[1]), area.size().y / (4.0 * size), 0.05);
        let gutter = values.ticks().map(|(_, text)| text_width(&text, size)).fold(0.0, f64::max);
        let plot = Rect {
            min: area.min + DVec2::new(gutter + 1.3 * size, 2.4 * size),
            max: area.max - DVec2::new(1.6, 3.2) * size,
        };
        let place =
            |x: f64, y: f64| DVec2::new(plot.min.x, plot.max.y) + plot.size() * DVec2::new(x, -y);

        let mut chart = Self { area, background, size, lines: Vec::new(), labels: Vec::new() };
        let (faint, plain) = (ink(background, 36), ink(background, 220));
        for (x, text) in times.ticks() {
            chart.lines.push((vec![place(x, 0.0), place(x, 1.0)], 1.0, faint));
            chart.labels.push((text, place(x, 0.0) + DVec2::Y * size, Align::Centre, plain));
        }
        for (y, text) in values.ticks() {
            chart.lines.push((vec![place(0.0, y), place(1.0, y)], 1.0, faint));
            chart.labels.push((text, place(0.0, y) - DVec2::X * 0.5 * size, Align::Right, plain));
        }
        chart.lines.push((vec![place(0.0, 1.0), place(0.0, 0.0), place(1.0, 0.0)], 1.0, plain));
        chart.labels.push((
            "time".into(),
            place(0.5, 0.0) + DVec2::Y * 2.3 * size,
            Align::Centre,
            plain,
        ));
        let mut pen = plot.min - DVec2::Y * 1.2 * size;
        for (curve, color) in curves.iter().zip(COLORS.into_iter().cycle()) {
            let finite = curve.points.iter().filter(|point| point[1].is_finite());
            chart.lines.push((
                finite.map(|&[x, y]| place(times.share(x), values.share(y))).collect(),
                size / 8.0,
                color,
            ));
            chart.labels.push((curve.name.clone(), pen, Align::Left, color));
            pen.x += text_width(&curve.name, size) + 1.2 * size;
        }
        let now = now.map(|time| times.share(time).clamp(0.0, 1.0));
        chart.lines.extend(now.map(|x| (vec![place(x, 0.0), place(x, 1.0)], 1.0, plain)));
        chart
    }

    /// Draws it in pixels.
    pub fn paint(&self, painter: &mut Painter) {
        painter.rectangle(self.area, self.background);
        for (points, width, color) in &self.lines {
            points.windows(2).for_each(|ends| painter.segment([ends[0], ends[1]], *width, *color));
            points
                .iter()
                .filter(|_| *width > 1.0)
                .for_each(|&joint| painter.disc(joint, width / 2.0, *color));
        }
        self.labels.iter().for_each(|(text, at, align, color)| {
            painter.text(text, *at, self.size, *align, *color)
        });
    }

    /// The chart as an SVG document.
    pub fn to_svg(&self) -> String {
        let (DVec2 { x: width, y: height }, size) = (self.area.size(), self.size);
        let paint = |role: &str, Color([red, green, blue, opacity]): Color| {
            format!(
                r#"{role}="{}" {role}-opacity="{:.2}""#,
                Color::rgb(red, green, blue),
                f64::from(opacity) / 255.0
            )
        };
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
             font-family=\"DejaVu Sans, sans-serif\" font-size=\"{size}\">\n<rect width=\"100%\" height=\"100%\" {}/>\n",
            paint("fill", self.background)
        );
        for (points, width, color) in &self.lines {
            let points: Vec<String> =
                points.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
            let (stroke, points) = (paint("stroke", *color), points.join(" "));
            let _ = writeln!(
                svg,
                r#"<polyline fill="none" {stroke} stroke-width="{width}" stroke-linejoin="round" points="{points}"/>"#
            );
        }
        for (text, DVec2 { x, y }, align, color) in &self.labels {
            let text: String = text
                .replace('&', "&amp;")
                .replace('<', "&lt;")
                .replace('>', "&gt;")
                .replace(char::is_control, " ");
            let (anchor, fill) =
                (["start", "middle", "end"][*align as usize], paint("fill", *color));
            let _ = writeln!(
                svg,
                r#"<text x="{x:.2}" y="{:.2}" text-anchor="{anchor}" {fill}>{text}</text>"#,
                y + 0.36 * size
            );
        }
        svg + "</svg>\n"
    }
}
