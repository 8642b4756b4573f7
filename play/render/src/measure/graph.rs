//! One row of `[graphs]`: what it learns from the whole film, and its plot at a moment.

use flipbook_formats::animation::{Frame, Header};
use flipbook_formats::{Diagnostic, Graph, GraphKind};

use super::distribution::Tally;
use super::quantity::quantities;
use super::{Bins, Distribution, Histogram, Lines, Moment, Quantity, split_list, with_unit};
use crate::chart::{Curve, Interval, Mark, Plot, Series};

/// A graph with its axes, which hold for the whole film.
#[derive(Clone)]
pub(super) enum Survey {
    Lines(Lines),
    /// With the values that the bars take, and zero.
    Bars(Vec<Quantity>, Interval),
    /// With its bins and the height of its axis, once they are known.
    Histogram(Box<Histogram>, Option<(Bins, f64)>),
}

impl Survey {
    /// A graph that has seen nothing yet. `first` is the film's first frame.
    pub fn new(graph: &Graph, header: &Header, first: &Frame) -> Result<Self, Diagnostic> {
        let (ys, x) = (split_list(&graph.y), graph.x.trim());
        let rows = Vec::from_iter(Some(graph.body.clone()).filter(|row| !row.is_empty()));
        let bodies: Vec<String> = rows.iter().flat_map(|row| members(row, header, first)).collect();
        Ok(match graph.kind {
            GraphKind::Line => Self::Lines(Lines::new(
                if x.is_empty() { "time" } else { x },
                &ys,
                &bodies,
                header,
            )?),
            GraphKind::Bars => {
                let bars = quantities(&ys, &bodies, |y, body| Quantity::new(y, body, header))?;
                Self::Bars(bars, Interval::holding([]))
            }
            GraphKind::Histogram => {
                Self::Histogram(Histogram::new(&ys, &rows, x, header)?.into(), None)
            }
        })
    }

    pub fn reads_pressure(&self) -> bool {
        let quantities = match self {
            Self::Lines(lines) => lines.pairs.as_flattened(),
            Self::Bars(bars, _) => bars,
            Self::Histogram(histogram, _) => &histogram.quantities,
        };
        quantities.iter().any(Quantity::reads_pressure)
    }

    /// Takes in the next moment of the film. A histogram learns from [`fit_bins`](Self::fit_bins) instead.
    pub fn push(&mut self, moment: Moment) {
        match self {
            Self::Lines(lines) => lines.push(moment),
            Self::Bars(bars, values) => {
                let now = bars.iter().filter_map(|bar| bar.value(moment));
                *values = Interval::holding(now.chain([values.low, values.high]));
            }
            Self::Histogram(..) => {}
        }
    }

    /// The distribution of each quantity of a histogram at a moment. Empty for other graphs.
    pub fn distributions(&self, moment: Moment) -> Vec<Distribution> {
        let Self::Histogram(histogram, _) = self else { return Vec::new() };
        let distribution = |quantity: &Quantity| {
            let mut distribution = Distribution::default();
            quantity.for_each_value(moment, |value| distribution.add(value));
            distribution
        };
        histogram.quantities.iter().map(distribution).collect()
    }

    /// Fixes a histogram's axes, from its [`distributions`](Self::distributions) all along the film.
    pub fn fit_bins(&mut self, samples: &[Vec<Distribution>]) {
        let Self::Histogram(_, axes) = self else { return };
        let all = || samples.iter().flatten();
        let bins = Bins::holding(all(), all().map(Distribution::count).max().unwrap_or(0));
        let peak = |sample: &Vec<Distribution>| {
            Interval::holding(sample.iter().flat_map(|values| values.densities(bins))).high
        };
        let mut peaks: Vec<f64> = samples.iter().map(peak).filter(|&peak| peak > 0.0).collect();
        peaks.sort_by(f64::total_cmp);
        // Bodies that start all alike make one tall column, which is cut off so that the rest shows.
        let high = peaks.get(peaks.len() * 3 / 4).map_or(1.0, |peak| 1.15 * peak);
        *axes = Some((bins, high));
    }

    /// The counts of each quantity of a histogram at a moment. Empty for other graphs.
    pub fn tallies(&self, moment: Moment) -> Vec<Tally> {
        let Self::Histogram(histogram, Some((bins, _))) = self else { return Vec::new() };
        let tally = |quantity: &Quantity| {
            let mut tally = Tally::new(*bins);
            quantity.for_each_value(moment, |value| tally.add(value, 1));
            tally
        };
        histogram.quantities.iter().map(tally).collect()
    }

    /// What it shows at a moment.
    pub fn plot(&self, moment: Moment, progress: Progress, tallies: &[Tally]) -> Option<Plot> {
        Some(match self {
            Self::Lines(lines) => line_plot(lines, moment, progress),
            Self::Bars(bars, values) => bar_plot(bars, *values, moment),
            Self::Histogram(histogram, axes) => {
                let (bins, high) = (*axes)?;
                let densities = tallies.iter().map(Tally::densities).collect();
                let plot = histogram.plot(bins, densities, histogram.curve(bins, moment));
                Plot { y: Interval { low: 0.0, high }.rounded(), ..plot }
            }
        })
    }
}

/// Where a moment lies among those that a [`Survey`] has taken in.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Progress {
    /// How many of them come before it, or are it.
    pub moments: u64,
    /// The time at which the film ends, or is expected to.
    pub end: f64,
}

/// The names of a row's bodies if they are few enough for a colour each, or else of its first.
fn members(row: &str, header: &Header, first: &Frame) -> Vec<String> {
    const MOST: usize = 6;
    let selection = header.selection(row);
    let bodies = selection.among(&first.bodies).map(|index| &first.bodies[index]);
    let mut names: Vec<String> =
        bodies.take(MOST + 1).map(|body| header.name(body).into()).collect();
    names.dedup();
    match names.len() {
        0 | 1 => vec![row.into()],
        count if count > MOST => vec![names.swap_remove(0)],
        _ => names,
    }
}

fn line_plot(lines: &Lines, moment: Moment, progress: Progress) -> Plot {
    let [x, y] = Curve::extent(&lines.curves);
    let x = match lines.is_over_time() {
        true if progress.end > 0.0 => Interval { low: 0.0, high: progress.end },
        true => Interval { low: 0.0, high: 1.0 },
        false => x.rounded(),
    };
    // A unit that several curves share is written once, to save room.
    let ys = || lines.pairs.iter().map(|[_, y]| y);
    let unit = ys().nth(1).map(|y| &y.unit).filter(|unit| ys().all(|y| y.unit == **unit));
    let curves = lines.curves.iter().zip(lines.points(moment)).zip(ys());
    let series = curves.map(|((curve, head), y)| Series {
        name: if unit.is_some() { y.name() } else { y.label() },
        mark: Mark::Trace(curve.points_before(progress.moments).chain([head]).collect()),
    });
    let (x_title, y_title) =
        (lines.x_title(), unit.map(|unit| with_unit("", unit)).unwrap_or_default());
    Plot { x: Some(x), y: y.rounded(), x_title, y_title, series: series.collect(), cursor: None }
}

/// What all the bars have in common stands over them, and the rest under each.
fn bar_plot(bars: &[Quantity], values: Interval, moment: Moment) -> Plot {
    let common = |part: fn(&Quantity) -> &str| {
        bars.first().map(part).filter(|first| bars.iter().all(|bar| part(bar) == *first))
    };
    let (text, body, unit) =
        (common(|bar| &bar.text), common(|bar| &bar.body), common(|bar| &bar.unit));
    let series = bars.iter().map(|bar| {
        let name = match (body, text) {
            (Some(_), _) => bar.text.clone(),
            (None, Some(_)) => bar.body.clone(),
            (None, None) => bar.name(),
        };
        let name = if unit.is_some() { name } else { with_unit(&name, &bar.unit) };
        Series { name, mark: Mark::Bar(bar.value(moment)) }
    });
    let title = with_unit(body.or(text).unwrap_or_default(), unit.unwrap_or_default());
    let y = if values.width() > 0.0 { values.rounded() } else { Interval { low: 0.0, high: 1.0 } };
    Plot {
        x: None,
        y,
        x_title: String::new(),
        y_title: title,
        series: series.collect(),
        cursor: None,
    }
}
