//! LU factorization without pivoting, of a matrix whose entries lie near its diagonal.
//!
//! Row i and column i have entries only from `first[i]` on, and the factors fill no more than that
//! envelope. So a chain of any length takes linear time.

#[derive(Default)]
pub(crate) struct Skyline {
    /// The first column of each row's envelope, and where that starts in `lower` and `upper`.
    envelope: Vec<[usize; 2]>,
    /// Row by row, and column by column.
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// The diagonal, or after the factorization the inverses of the pivots.
    diagonal: Vec<f64>,
}

impl Skyline {
    /// Sets the envelope, and gives the products that a factorization takes.
    pub fn shape(&mut self, first: impl Iterator<Item = usize>) -> f64 {
        let (mut size, mut work) = (0, 0.0);
        self.envelope.clear();
        for (row, first) in first.enumerate() {
            self.envelope.push([first, size]);
            size += row - first;
            work += ((row - first) * (row - first)) as f64 / 2.0;
        }
        work
    }
}

impl super::Matrix for Skyline {
    fn clear(&mut self) {
        let count = self.envelope.len();
        let size = self.envelope.last().map_or(0, |&[first, start]| start + count - 1 - first);
        for (values, size) in
            [(&mut self.lower, size), (&mut self.upper, size), (&mut self.diagonal, count)]
        {
            values.clear();
            values.resize(size, 0.0);
        }
    }

    #[inline]
    fn add(&mut self, row: usize, column: usize, value: f64) {
        let [first, start] = self.envelope[row.max(column)];
        match row.cmp(&column) {
            std::cmp::Ordering::Equal => self.diagonal[row] += value,
            std::cmp::Ordering::Greater => self.lower[start + column - first] += value,
            std::cmp::Ordering::Less => self.upper[start + row - first] += value,
        }
    }

    fn factor(&mut self, is_symmetric: bool, least: impl Fn(usize) -> f64) {
        let Self { envelope, lower, upper, diagonal } = self;
        for (row, &[first, start]) in envelope.iter().enumerate() {
            let ((lowers, own_lower), (uppers, own_upper)) =
                (lower.split_at_mut(start), upper.split_at_mut(start));
            for (column, &[its_first, its_start]) in (first..row).zip(&envelope[first..row]) {
                let from = first.max(its_first);
                let (own, its, place) =
                    (from - first..column - first, its_start + from - its_first, column - first);
                own_upper[place] -= dot(&own_upper[own.clone()], &lowers[its..]);
                let entry = match is_symmetric {
                    true => own_upper[place],
                    false => own_lower[place] - dot(&own_lower[own], &uppers[its..]),
                };
                own_lower[place] = entry * diagonal[column];
            }
            let pivot = diagonal[row] - dot(&own_lower[..row - first], own_upper);
            diagonal[row] = 1.0 / pivot.max(least(row));
        }
    }

    fn solve(&self, values: &mut [f64]) {
        for (row, &[first, start]) in self.envelope.iter().enumerate() {
            values[row] -= dot(&values[first..row], &self.lower[start..]);
        }
        for (row, &[first, start]) in self.envelope.iter().enumerate().rev() {
            values[row] *= self.diagonal[row];
            let own = values[row];
            values[first..row]
                .iter_mut()
                .zip(&self.upper[start..])
                .for_each(|(value, entry)| *value -= entry * own);
        }
    }
}

/// Over the length of `a`, in four sums so that none waits for the last.
#[inline]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, rest), (b, other)) = (a.as_chunks::<4>(), b[..a.len()].as_chunks::<4>());
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        (0..4).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    rest.iter()
        .zip(other)
        .fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, (a, b)| sum + a * b)
}
