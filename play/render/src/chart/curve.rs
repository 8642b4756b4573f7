//! The points of a curve, in bounded memory however long it gets.

use super::Interval;

/// One curve.
#[derive(Clone)]
pub struct Curve {
    /// The curve's name, for the legend.
    pub name: String,
    /// In the order in which they came. One that is not finite is a gap.
    points: Vec<Point>,
    /// How many points have been pushed.
    count: u64,
}

#[derive(Clone, Copy)]
struct Point {
    /// Its place among all that have been pushed.
    number: u64,
    at: [f64; 2],
}

impl Point {
    fn is_gap(&self) -> bool {
        !self.at.iter().all(|value| value.is_finite())
    }
}

impl Curve {
    /// The most points that are kept.
    const MOST: usize = 16_384;

    /// A curve with no points yet.
    pub fn new(name: String) -> Self {
        Self { name, points: Vec::new(), count: 0 }
    }

    /// Whether it has no finite point.
    pub fn is_empty(&self) -> bool {
        self.points.iter().all(Point::is_gap)
    }

    /// Adds a point, or a gap if that is not finite. A long curve keeps the points of each short
    /// stretch that lie farthest up, down, left and right.
    pub fn push(&mut self, x: f64, y: f64) {
        self.points.push(Point { number: self.count, at: [x, y] });
        self.count += 1;
        if self.points.len() > Self::MOST {
            // A stretch leaves five points at most.
            let length = (8 * self.count / Self::MOST as u64).next_power_of_two();
            let stretch = |point: &Point| point.number / length;
            self.points =
                self.points.chunk_by(|a, b| stretch(a) == stretch(b)).flat_map(extremes).collect();
        }
    }

    /// What some curves span along each axis.
    pub fn extent(curves: &[Self]) -> [Interval; 2] {
        let points =
            || curves.iter().flat_map(|curve| &curve.points).filter(|point| !point.is_gap());
        [0, 1].map(|axis| Interval::holding(points().map(|point| point.at[axis])))
    }

    /// The points that it keeps.
    pub fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        self.points_before(u64::MAX)
    }

    /// The points that it keeps of the first `count`.
    pub fn points_before(&self, count: u64) -> impl Iterator<Item = [f64; 2]> {
        self.points.iter().take_while(move |point| point.number < count).map(|point| point.at)
    }
}

/// The outermost points of a stretch and its first gap, in their order.
fn extremes(points: &[Point]) -> Vec<Point> {
    let farthest = |(axis, sign): (usize, f64)| {
        let finite = points.iter().filter(|point| !point.is_gap());
        finite.max_by(|a, b| (sign * a.at[axis]).total_cmp(&(sign * b.at[axis])))
    };
    let outermost = [(0, -1.0), (0, 1.0), (1, -1.0), (1, 1.0)].into_iter().filter_map(farthest);
    let mut kept: Vec<Point> =
        outermost.chain(points.iter().find(|point| point.is_gap())).copied().collect();
    kept.sort_by_key(|point| point.number);
    kept.dedup_by_key(|point| point.number);
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_curve_keeps_its_ends_and_a_lone_peak_in_bounded_memory() {
        let mut curve = Curve::new(String::new());
        for step in 0..500_000 {
            curve.push(step.into(), if step == 123_457 { 9.0 } else { libm::sin(step.into()) });
        }
        let points: Vec<_> = curve.points().collect();
        assert!(points.len() <= Curve::MOST && points.contains(&[123_457.0, 9.0]));
        assert_eq!([points[0][0], points[points.len() - 1][0]], [0.0, 499_999.0]);
    }
}
