//! The linear system of the rows: which impulses take given amounts off their rates.
//!
//! Its matrix J·M⁻¹·Jᵀ has an entry where two rows share a moving body. With the rows in the order
//! of a breadth-first search those lie near the diagonal, and LDLᵀ fills only that envelope. So a
//! chain of any length and any masses is solved exactly, in linear time. Where the envelope is too
//! wide, conjugate gradients stand in.

use glam::DVec3;

use super::rows::Row;

/// The share by which the diagonal is raised, so that rods which brace each other share their load.
pub(super) const GIVE: f64 = 1e-6;

#[derive(Default)]
pub(super) struct System {
    pub rows: Vec<Row>,
    /// Each moving end as its body, row and side, in that order.
    ends: Vec<[usize; 3]>,
    /// The first column of each row's envelope, and where that starts in `factors`.
    envelope: Vec<[usize; 2]>,
    /// L, with 1/D on its diagonal. Empty if the envelope is too wide.
    factors: Vec<f64>,
    /// What they are the factors of.
    factored: Vec<Row>,
    /// Of one solution, in products.
    pub work: f64,
}

impl System {
    pub fn new(rows: Vec<Row>) -> Self {
        /// Products for each row.
        const MOST_WORK: f64 = 12_000.0;
        let moving = |(number, row): (usize, &Row)| {
            [0, 1]
                .map(|side| (row.mobility[side].x > 0.0).then_some([row.ends[side], number, side]))
        };
        let mut ends: Vec<[usize; 3]> =
            rows.iter().enumerate().flat_map(moving).flatten().collect();
        ends.sort_unstable();
        let mut envelope: Vec<[usize; 2]> = (0..rows.len()).map(|row| [row, 0]).collect();
        for body in ends.chunk_by(|a, b| a[0] == b[0]) {
            body.iter()
                .for_each(|&[_, row, _]| envelope[row][0] = envelope[row][0].min(body[0][1]));
        }
        let (mut size, mut work) = (0, 0.0);
        for (row, [first, start]) in envelope.iter_mut().enumerate() {
            let width = row + 1 - *first;
            (*start, size, work) = (size, size + width, work + (width * width) as f64 / 2.0);
        }
        let most = MOST_WORK * rows.len() as f64;
        let factors = vec![0.0; if work <= most { size } else { 0 }];
        Self { rows, ends, envelope, factors, factored: Vec::new(), work: work.min(most) }
    }

    /// Turns the amounts in `values` into impulses. A row that is not active gets none.
    pub fn solve(&mut self, values: &mut [f64]) {
        values
            .iter_mut()
            .zip(&self.rows)
            .filter(|(_, row)| !row.is_active)
            .for_each(|(value, _)| *value = 0.0);
        if self.factors.is_empty() {
            return self.iterate(values);
        }
        if self.factored != self.rows {
            self.factor();
            self.factored.clone_from(&self.rows);
        }
        let line = |row: usize| {
            let [first, start] = self.envelope[row];
            (first, &self.factors[start..start + row - first], self.factors[start + row - first])
        };
        for row in 0..values.len() {
            let (first, lower, _) = line(row);
            values[row] -= dot(lower, &values[first..row]);
        }
        values.iter_mut().enumerate().for_each(|(row, value)| *value *= line(row).2);
        for row in (0..values.len()).rev() {
            let ((first, lower, _), own) = (line(row), values[row]);
            values[first..row]
                .iter_mut()
                .zip(lower)
                .for_each(|(value, factor)| *value -= factor * own);
        }
    }

    fn factor(&mut self) {
        let Self { rows, ends, envelope, factors, .. } = self;
        factors.fill(0.0);
        for body in ends.chunk_by(|a, b| a[0] == b[0]) {
            for (count, &[_, row, side]) in
                body.iter().enumerate().filter(|(_, end)| rows[end[1]].is_active)
            {
                let [first, start] = envelope[row];
                for &[_, column, other] in
                    body[..=count].iter().filter(|end| rows[end[1]].is_active)
                {
                    factors[start + column - first] +=
                        rows[row].gain(side).dot(rows[column].pulls[other]);
                }
            }
        }
        for (row, &[first, start]) in
            envelope.iter().enumerate().filter(|(row, _)| rows[*row].is_active)
        {
            let (done, own) = factors.split_at_mut(start);
            for (column, &[its_first, its_start]) in
                envelope.iter().enumerate().take(row).skip(first)
            {
                let from = first.max(its_first);
                own[column - first] -=
                    dot(&own[from - first..column - first], &done[its_start + from - its_first..]);
            }
            let mut pivot = own[row - first] * (1.0 + GIVE);
            for (column, entry) in (first..row).zip(own.iter_mut()) {
                let factor = *entry * done[envelope[column][1] + column - envelope[column][0]];
                pivot -= std::mem::replace(entry, factor) * factor;
            }
            own[row - first] = 1.0 / pivot;
        }
    }

    /// Conjugate gradients, with the diagonal as preconditioner.
    fn iterate(&self, values: &mut [f64]) {
        const TURNS: usize = 60;
        let scaled = |values: &[f64]| -> Vec<f64> {
            values.iter().zip(&self.rows).map(|(value, row)| value / row.give()).collect()
        };
        let mut residual = values.to_vec();
        let mut direction = scaled(&residual);
        let mut size = dot(&residual, &direction);
        values.fill(0.0);
        for _ in 0..TURNS {
            let product = self.times(&direction);
            let step = size / dot(&direction, &product);
            if !step.is_finite() {
                return;
            }
            values.iter_mut().zip(&direction).for_each(|(value, along)| *value += step * along);
            residual.iter_mut().zip(&product).for_each(|(value, change)| *value -= step * change);
            let steepest = scaled(&residual);
            let before = std::mem::replace(&mut size, dot(&residual, &steepest));
            direction
                .iter_mut()
                .zip(steepest)
                .for_each(|(along, own)| *along = own + *along * size / before);
        }
    }

    fn times(&self, impulses: &[f64]) -> Vec<f64> {
        let mut product: Vec<f64> =
            self.rows.iter().zip(impulses).map(|(row, own)| GIVE * row.give() * own).collect();
        for body in self.ends.chunk_by(|a, b| a[0] == b[0]) {
            let gain: DVec3 =
                body.iter().map(|&[_, row, side]| self.rows[row].gain(side) * impulses[row]).sum();
            for &[_, row, side] in body.iter().filter(|end| self.rows[end[1]].is_active) {
                product[row] += gain.dot(self.rows[row].pulls[side]);
            }
        }
        product
    }
}

/// Over the length of `a`, in four sums so that none waits for the last.
#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, rest), (b, other)) = (a.as_chunks::<4>(), b[..a.len()].as_chunks::<4>());
    let sums = a
        .iter()
        .zip(b)
        .fold([0.0; 4], |sums, (a, b)| [0, 1, 2, 3].map(|lane| sums[lane] + a[lane] * b[lane]));
    rest.iter()
        .zip(other)
        .fold((sums[0] + sums[1]) + (sums[2] + sums[3]), |sum, (a, b)| sum + a * b)
}
