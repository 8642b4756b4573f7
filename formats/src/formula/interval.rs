//! Bounds on the value of a formula whose inputs are known within bounds, by interval arithmetic.

use super::expression::{Binary, Expression, Unary};

/// The least and the greatest value.
type Interval = [f64; 2];

const ANY: Interval = [f64::NEG_INFINITY, f64::INFINITY];

fn hull<const N: usize>(values: [f64; N]) -> Interval {
    if values.iter().any(|value| value.is_nan()) {
        return ANY;
    }
    [values.into_iter().fold(ANY[1], f64::min), values.into_iter().fold(ANY[0], f64::max)]
}

fn has_zero([low, high]: Interval) -> bool {
    low <= 0.0 && high >= 0.0
}

fn size(interval @ [low, high]: Interval) -> Interval {
    let [least, most] = hull([low.abs(), high.abs()]);
    [if has_zero(interval) { 0.0 } else { least }, most]
}

/// 1 where a value counts as true, and 0 where it does not.
fn truth(interval: Interval) -> Interval {
    [f64::from(!has_zero(interval)), f64::from(interval != [0.0; 2])]
}

impl Unary {
    fn bounds(self, interval @ [low, high]: Interval) -> Interval {
        let of_ends = |ends: Interval| hull(ends.map(|end| self.apply(end)));
        let (ends, width) = (of_ends(interval), high - low);
        match self {
            _ if low == high => ends,
            Self::Square | Self::Abs | Self::Cosh => of_ends(size(interval)),
            Self::Not => of_ends(truth(interval)),
            // Neither leaves its chord by more than this.
            Self::Sin | Self::Cos => {
                let bulge = width * width / 8.0;
                [(ends[0] - bulge).max(-1.0), (ends[1] + bulge).min(1.0)]
            }
            Self::Tan if width >= 3.0 || self.apply(low) > self.apply(high) => ANY,
            // All others are monotonic.
            _ => ends,
        }
    }
}

impl Binary {
    fn bounds(self, a: Interval, b: Interval) -> Interval {
        let of_corners = |a: Interval, b: Interval| {
            hull([[0, 0], [0, 1], [1, 0], [1, 1]].map(|[i, j]| self.apply(a[i], b[j])))
        };
        let are_apart = a[1] < b[0] || b[1] < a[0];
        let wraps = || b[0] != b[1] || (a[0] / b[0]).floor() != (a[1] / b[0]).floor();
        match self {
            _ if a[0] == a[1] && b[0] == b[1] => of_corners(a, b),
            Self::Divide if has_zero(b) => ANY,
            Self::Power if a[0] <= 0.0 && (b[0] != b[1] || b[0] < 0.0) => ANY,
            Self::Power if has_zero(a) => {
                hull([0.0, self.apply(a[0], b[0]), self.apply(a[1], b[0])])
            }
            Self::Mod if wraps() => hull([0.0, b[0], b[1]]),
            Self::Hypot => of_corners(size(a), size(b)),
            Self::Atan2 if has_zero(a) && b[0] <= 0.0 => {
                [-std::f64::consts::PI, std::f64::consts::PI]
            }
            Self::Equal | Self::Unequal if !are_apart => [0.0, 1.0],
            Self::And | Self::Or => of_corners(truth(a), truth(b)),
            // All others have their extremes at the corners.
            _ => of_corners(a, b),
        }
    }
}

impl Expression {
    /// Whether it is true for all inputs within these bounds, or false for all. `None` if that cannot be told.
    pub fn is_true_within(&self, inputs: &[Interval]) -> Option<bool> {
        let [least, most] = truth(self.bounds(inputs));
        (least == most).then_some(least == 1.0)
    }

    fn bounds(&self, inputs: &[Interval]) -> Interval {
        match self {
            Self::Number(value) => [*value; 2],
            Self::Input(index) => inputs[*index],
            Self::Unary(operation, a) => operation.bounds(a.bounds(inputs)),
            Self::Binary(operation, pair) => {
                operation.bounds(pair[0].bounds(inputs), pair[1].bounds(inputs))
            }
            Self::If(parts) => match parts[0].is_true_within(inputs) {
                Some(is_true) => parts[if is_true { 1 } else { 2 }].bounds(inputs),
                None => {
                    let [yes, no] = [1, 2].map(|part| parts[part].bounds(inputs));
                    hull([yes[0], yes[1], no[0], no[1]])
                }
            },
        }
    }
}
