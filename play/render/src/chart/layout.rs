//! Places the axes, the legend and the series of a plot.

use flipbook_formats::Color;
use glam::DVec2;

use super::{Chart, Element, Interval, Mark, Plot, Series};
use crate::{Align, Rect, brief, ink};

const COLORS: [Color; 6] = [
    Color::rgb(0x2f, 0x8f, 0xe0),
    Color::rgb(0xf0, 0x6a, 0x3c),
    Color::rgb(0x2f, 0xb3, 0x6b),
    Color::rgb(0xa8, 0x6f, 0xe8),
    Color::rgb(0xd9, 0xa4, 0x1e),
    Color::rgb(0xe0, 0x55, 0x96),
];

/// The height of a line of the legend, in letters.
const LEADING: f64 = 1.35;

struct Layout<'a, 'font> {
    plot: &'a Plot,
    chart: &'a mut Chart<'font>,
    /// What the axes enclose.
    field: Rect,
    x: Interval,
    /// The height of the letters.
    size: f64,
    plain: Color,
    faint: Color,
}

/// Adds all the elements of a plot to an empty chart.
pub(super) fn fill(chart: &mut Chart, plot: &Plot) {
    let (area, size, typeface) = (chart.area, chart.size, chart.typeface);
    let (plain, faint) = (ink(chart.background, 220), ink(chart.background, 36));
    let x = plot.x.unwrap_or(Interval { low: 0.0, high: plot.series.len() as f64 });
    let mut layout = Layout { plot, chart, field: area, x, size, plain, faint };

    let top = layout.legend() + 1.3 * size;
    let bottom = area.max.y - size * if plot.x.is_some() { 3.2 } else { 2.1 };
    let ticks = plot.y.ticks(((bottom - top) / (1.5 * size)).min(10.0));
    let gutter = ticks.iter().map(|(_, text)| typeface.width(text, size)).fold(0.0, f64::max);
    let min = DVec2::new(area.min.x + gutter + 1.3 * size, top);
    let max = DVec2::new(area.max.x - 1.6 * size, bottom).max(min + 1.0);
    layout.field = Rect { min: min.floor() + 0.5, max: max.floor() + 0.5 };

    layout.vertical_axis(ticks);
    if plot.x.is_some() {
        layout.horizontal_axis();
    }
    for (index, (series, color)) in plot.series.iter().zip(COLORS.into_iter().cycle()).enumerate() {
        match &series.mark {
            Mark::Line(points) => layout.curve(points, color),
            Mark::Trace(points) => layout.trace(points, color),
            Mark::Histogram(heights) => layout.histogram(heights, color),
            Mark::Bar(value) => layout.bar(index as f64, &series.name, *value, color),
        }
    }
    if let Some(now) = plot.cursor {
        layout.rule([now, plot.y.low], [now, plot.y.high], plain);
    }
}

impl Layout<'_, '_> {
    fn place(&self, [x, y]: [f64; 2]) -> DVec2 {
        let shares = DVec2::new(self.x.share(x), 1.0 - self.plot.y.share(y));
        self.field.min + self.field.size() * shares
    }

    fn text(&mut self, text: &str, at: DVec2, align: Align, color: Color) {
        self.chart.elements.push(Element::Text {
            text: text.into(),
            at,
            size: self.size,
            align,
            color,
        });
    }

    /// Centred text, in letters small enough for it to fit in `room`.
    fn fitted_text(&mut self, text: &str, at: DVec2, room: f64) {
        let size = self.size * (room / self.chart.typeface.width(text, self.size)).min(1.0);
        let (text, align, color) = (text.into(), Align::Centre, self.plain);
        self.chart.elements.push(Element::Text { text, at, size, align, color });
    }

    /// A thin line along the middle of its pixels.
    fn rule(&mut self, from: [f64; 2], to: [f64; 2], color: Color) {
        let points = [from, to].map(|end| self.place(end).floor() + 0.5).to_vec();
        let width = (self.size / 16.0).round().max(1.0);
        self.chart.elements.push(Element::Rule { points, width, color });
    }

    /// Writes the title and the series' names in as many lines as they need, and gives the last one's height.
    fn legend(&mut self) -> f64 {
        let (plot, area, size) = (self.plot, self.chart.area, self.size);
        let named = plot.series.iter().zip(COLORS.into_iter().cycle());
        let named = named.filter(|(Series { mark, .. }, _)| !matches!(mark, Mark::Bar(_)));
        let entries = named.map(|(series, color)| (&series.name, color));
        let (left, right) = (area.min.x + 0.8 * size, area.max.x - 0.6 * size);
        let mut pen = DVec2::new(left, area.min.y + 1.1 * size);
        let mut is_blank = true;
        for (text, color) in std::iter::once((&plot.y_title, self.plain)).chain(entries) {
            if text.is_empty() {
                continue;
            }
            let width = self.chart.typeface.width(text, size);
            if pen.x + width > right && !is_blank {
                pen = DVec2::new(left, pen.y + LEADING * size);
            }
            if pen.y > area.centre().y {
                return pen.y - LEADING * size;
            }
            let fitted = size * ((right - left) / width).min(1.0);
            let (text, align) = (text.clone(), Align::Left);
            self.chart.elements.push(Element::Text { text, at: pen, size: fitted, align, color });
            (pen.x, is_blank) = (pen.x + width + 1.1 * size, false);
        }
        pen.y
    }

    fn vertical_axis(&mut self, ticks: Vec<(f64, String)>) {
        let (x, y) = (self.x, self.plot.y);
        for (value, text) in ticks {
            self.rule([x.low, value], [x.high, value], self.faint);
            let at = self.place([x.low, value]) - DVec2::X * 0.5 * self.size;
            self.text(&text, at, Align::Right, self.plain);
        }
        self.rule([x.low, y.high], [x.low, y.low], self.plain);
        let base = if (y.low..=y.high).contains(&0.0) { 0.0 } else { y.low };
        self.rule([x.low, base], [x.high, base], self.plain);
    }

    fn horizontal_axis(&mut self) {
        let (y, size, width) = (self.plot.y, self.size, self.field.size().x);
        let typeface = self.chart.typeface;
        let widest = |ticks: &[(f64, String)]| {
            ticks.iter().map(|(_, text)| typeface.width(text, size)).fold(0.0, f64::max)
        };
        let spacing = widest(&self.x.ticks(width / (4.0 * size))) + 1.5 * size;
        for (value, text) in self.x.ticks((width / spacing.max(3.0 * size)).min(12.0)) {
            self.rule([value, y.low], [value, y.high], self.faint);
            let mut at = self.place([value, y.low]) + DVec2::Y * size;
            at.x = at.x.min(
                self.chart.area.max.x - self.chart.typeface.width(&text, size) / 2.0 - 0.2 * size,
            );
            self.text(&text, at, Align::Centre, self.plain);
        }
        let at = DVec2::new(self.field.centre().x, self.field.max.y + 2.3 * size);
        self.fitted_text(&self.plot.x_title, at, width);
    }

    fn curve(&mut self, points: &[[f64; 2]], color: Color) {
        /// Points that are closer than this, in pixels, add nothing.
        const NEAREST: f64 = 0.75;
        let width = (self.size / 7.0).max(1.25);
        let runs = points.split(|point| !is_finite(point)).filter(|run| !run.is_empty());
        for run in runs {
            let placed: Vec<DVec2> = run.iter().map(|&point| self.place(point)).collect();
            let columns = placed.chunk_by(|a, b| a.x.floor() == b.x.floor());
            let mut points: Vec<DVec2> = columns.flat_map(outline_of_column).collect();
            points.dedup_by(|next, kept| next.distance_squared(*kept) < NEAREST * NEAREST);
            self.chart.elements.push(match points[..] {
                [centre] => Element::Dot { centre, radius: width, color },
                _ => Element::Curve { points, width, color },
            });
        }
    }

    fn trace(&mut self, points: &[[f64; 2]], color: Color) {
        self.curve(points, color);
        if let Some(&head) = points.last().filter(|head| is_finite(head)) {
            let (centre, radius) = (self.place(head), 0.27 * self.size);
            self.chart.elements.push(Element::Dot { centre, radius, color });
        }
    }

    /// A column from zero to `height`, less `gap` pixels on each side.
    fn column(&mut self, [left, right]: [f64; 2], height: f64, gap: f64, color: Color) -> Rect {
        let mut rect = Rect::holding(&[self.place([left, 0.0]), self.place([right, height])]);
        (rect.min.x, rect.max.x) = ((rect.min.x + gap).round(), (rect.max.x - gap).round());
        self.chart.elements.push(Element::Box { rect, color });
        rect
    }

    /// One histogram is columns. Several are outlines with a faint fill, so that all of them show.
    fn histogram(&mut self, heights: &[f64], color: Color) {
        let is_histogram = |series: &&Series| matches!(series.mark, Mark::Histogram(_));
        let is_alone = self.plot.series.iter().filter(is_histogram).count() == 1;
        let Color([red, green, blue, _]) = color;
        let (opacity, gap) = if is_alone { (215, 0.5) } else { (50, 0.0) };
        let (low, width) = (self.x.low, self.x.width() / heights.len() as f64);
        let mut outline = Vec::new();
        for (bin, &height) in heights.iter().enumerate() {
            let edges = [bin, bin + 1].map(|edge| low + edge as f64 * width);
            outline.extend(edges.map(|edge| [edge, height]));
            if height > 0.0 {
                self.column(edges, height, gap, Color([red, green, blue, opacity]));
            }
        }
        if !is_alone {
            self.curve(&outline, color);
        }
    }

    /// The bar in the slot from `left` to `left + 1`, with its name below and its value above.
    fn bar(&mut self, left: f64, name: &str, value: Option<f64>, color: Color) {
        let slot = self.field.size().x / self.x.width();
        let rect = self.column([left, left + 1.0], value.unwrap_or(0.0), 0.18 * slot, color);
        // A value too small to show as a bar is rounding, whose digits would only flicker.
        let shown =
            value.map(|value| if value.abs() < 1e-4 * self.plot.y.width() { 0.0 } else { value });
        let text = shown.map_or("–".into(), |value| brief(value, 3));
        let middle = rect.centre().x;
        self.fitted_text(&text, DVec2::new(middle, rect.min.y - 0.65 * self.size), 0.95 * slot);
        self.fitted_text(
            name,
            DVec2::new(middle, self.field.max.y + 1.05 * self.size),
            0.95 * slot,
        );
    }
}

/// The first, the highest, the lowest and the last of some points in one column of pixels, in their
/// order. A line through those looks like one through all.
fn outline_of_column(points: &[DVec2]) -> [DVec2; 4] {
    let by_height = |&a: &usize, &b: &usize| points[a].y.total_cmp(&points[b].y);
    let extremes = [(0..points.len()).min_by(by_height), (0..points.len()).max_by(by_height)];
    let [top, bottom] = extremes.map(Option::unwrap_or_default);
    [0, top.min(bottom), top.max(bottom), points.len() - 1].map(|index| points[index])
}

fn is_finite(point: &[f64; 2]) -> bool {
    point.iter().all(|value| value.is_finite())
}
