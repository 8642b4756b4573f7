//! Counts values into bins, for histograms.

use std::collections::BTreeMap;

use crate::chart::Interval;
use crate::round_step;

/// Keeps a value that lies on an edge, but for rounding, in the bin above it.
const NUDGE: f64 = 1e-6;

/// Any number of values, counted in bounded memory before their range is known.
///
/// Its cells are a power of ten wide, so that they add up to any bins of a round width.
#[derive(Clone, Debug, Default)]
pub struct Distribution {
    /// The count in each cell, by its number from zero.
    cells: BTreeMap<i64, u64>,
    /// The width of a cell. 0 until there is a value other than 0.
    width: f64,
}

impl Distribution {
    /// Counts a value, if it is finite.
    pub fn add(&mut self, value: f64) {
        const MOST_CELLS: usize = 4000;
        if !value.is_finite() {
            return;
        }
        if value.abs() < 1e-200 {
            *self.cells.entry(0).or_default() += 1;
            return;
        }
        if self.width == 0.0 {
            self.width = libm::pow(10.0, libm::log10(value.abs()).floor() - 6.0);
        }
        while (value / self.width).abs() > 1e9 || self.cells.len() > MOST_CELLS {
            self.coarsen();
        }
        *self.cells.entry((value / self.width + NUDGE).floor() as i64).or_default() += 1;
    }

    fn coarsen(&mut self) {
        self.width *= 10.0;
        for (cell, count) in std::mem::take(&mut self.cells) {
            *self.cells.entry(cell.div_euclid(10)).or_default() += count;
        }
    }

    /// How many values it has.
    pub fn count(&self) -> u64 {
        self.cells.values().sum()
    }

    /// The lower edge of each cell, and its count.
    fn cells(&self) -> impl Iterator<Item = (f64, u64)> {
        self.cells.iter().map(|(&cell, &count)| (cell as f64 * self.width, count))
    }

    /// Its probability density in each bin.
    pub fn densities(&self, bins: Bins) -> Vec<f64> {
        let mut tally = Tally::new(bins);
        self.cells().for_each(|(value, count)| tally.add(value, count));
        tally.densities()
    }
}

/// Equal intervals, side by side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bins {
    /// The lower edge of the first.
    low: f64,
    width: f64,
    count: usize,
}

impl Bins {
    /// Bins of a round width that hold all the distributions, as many as suit a histogram of
    /// `samples` independent values.
    pub fn holding<'a>(all: impl Iterator<Item = &'a Distribution>, samples: u64) -> Self {
        let values = Interval::holding(all.flat_map(Distribution::cells).map(|(value, _)| value));
        let Interval { low, high } = values.padded(0.0);
        let most = (5.0 * libm::cbrt(samples as f64)).clamp(12.0, 60.0);
        let width = round_step((high - low) / most);
        let [mut first, last] = [low, high].map(|edge| (edge / width + NUDGE).floor());
        // Speeds and energies that come close to zero are shown from there.
        if (0.0..last / 4.0).contains(&first) {
            first = 0.0;
        }
        Self { low: first * width, width, count: ((last - first) as usize).min(200) + 1 }
    }

    /// What they span.
    pub fn interval(self) -> Interval {
        Interval { low: self.low, high: self.low + self.width * self.count as f64 }
    }
}

/// The counts in bins that are known.
#[derive(Clone, Debug)]
pub(super) struct Tally {
    bins: Bins,
    counts: Vec<u64>,
    /// With the values that lie in no bin.
    total: u64,
}

impl Tally {
    pub fn new(bins: Bins) -> Self {
        Self { bins, counts: vec![0; bins.count], total: 0 }
    }

    pub fn add(&mut self, value: f64, count: u64) {
        let bin = (value - self.bins.low) / self.bins.width + NUDGE;
        if (0.0..self.bins.count as f64).contains(&bin) {
            self.counts[bin as usize] += count;
        }
        self.total += count;
    }

    pub fn merge(&mut self, other: &Self) {
        self.counts.iter_mut().zip(&other.counts).for_each(|(own, more)| *own += more);
        self.total += other.total;
    }

    pub fn densities(&self) -> Vec<f64> {
        let area = self.total.max(1) as f64 * self.bins.width;
        self.counts.iter().map(|&count| count as f64 / area).collect()
    }
}
