//! The range that one axis shows, and its ticks.

use crate::{brief, round_step};

/// The values from `low` to `high`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The least value.
    pub low: f64,
    /// The greatest value.
    pub high: f64,
}

impl Interval {
    /// The least one that holds the finite `values`. It is 0 alone if there are none.
    pub fn holding(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        finite
            .map(|value| Self { low: value, high: value })
            .reduce(|a, b| Self { low: a.low.min(b.low), high: a.high.max(b.high) })
            .unwrap_or(Self { low: 0.0, high: 0.0 })
    }

    /// Its length.
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    fn size(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Wider on each side by the share `margin`. A constant, to within rounding, gets room around it.
    pub fn padded(self, margin: f64) -> Self {
        let margin = match self.width() {
            width if width > 1e-9 * self.size() => margin * width,
            _ if self.size() > 0.0 => 0.1 * self.size(),
            _ => 1.0,
        };
        Self { low: self.low - margin, high: self.high + margin }
    }

    /// Widened to round numbers, and to zero if that is near. Values that hardly vary are shown from
    /// zero too, so that a conserved quantity is a flat line and not its magnified error.
    pub fn rounded(self) -> Self {
        let is_flat = self.width() < 1e-3 * self.size();
        let reaches_zero = is_flat || self.width() > 0.6 * self.size();
        let wide =
            Self::holding([self.low, self.high].into_iter().chain(reaches_zero.then_some(0.0)));
        let headroom = if is_flat { 1.05 } else { 1.0 };
        let wide = Self { low: wide.low * headroom, high: wide.high * headroom }.padded(0.0);
        let step = round_step(wide.width() / 12.0);
        // An end that passes a round number by less than a line's width stays there.
        let [low, high] = [(wide.low / step + 0.02).floor(), (wide.high / step - 0.02).ceil()];
        Self { low: low * step, high: high * step }
    }

    /// Where a value lies, from 0 to 1.
    pub(super) fn share(self, value: f64) -> f64 {
        ((value - self.low) / self.width()).clamp(0.0, 1.0)
    }

    /// At most about so many round values within it, each with its text.
    pub(super) fn ticks(self, most: f64) -> Vec<(f64, String)> {
        let step = round_step(self.width() / most.max(3.0));
        let digits = (libm::log10(self.size() / step) as usize).min(15) + 2;
        let first = (self.low / step - 1e-9).ceil();
        let values = (0..100).map(|tick| (first + f64::from(tick)) * step);
        let values = values.take_while(|&value| value <= self.high + 1e-9 * step);
        values.map(|value| (value, brief(value, digits))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_axis_ends_on_round_numbers_and_shows_a_constant_from_zero() {
        let rounded = |values: [f64; 2]| {
            let Interval { low, high } = Interval::holding(values).rounded();
            [low, high]
        };
        assert_eq!(rounded([-3.7, 4.2]), [-4.0, 5.0]);
        assert_eq!(rounded([1.3, 9.6]), [0.0, 10.0]);
        assert_eq!(rounded([101.5, 109.1]), [101.0, 110.0]);
        assert_eq!(rounded([-1e-12, 50.0]), [0.0, 50.0]);
        assert_eq!(rounded([47.0, 47.000_001]), [0.0, 50.0]);
        assert_eq!(rounded([f64::NAN, 0.0]), [-1.0, 1.0]);
    }
}
