//! The linear equations of a Newton step: J·M⁻¹·Jᵀ for the rows that are free.

use glam::DVec3;

use super::{NO_END, Row, State, System};
use crate::math::{Matrix, Supernodal, dot};
use crate::tolerances::{DENSE_ROW, WIDE_ENVELOPE};

/// The matrix of a large net. Its order is kept for as long as the rows have the same bodies.
#[derive(Default)]
pub(super) struct Wide {
    /// `None` if it would be dense, as where one body has hundreds of joints.
    matrix: Option<Supernodal>,
    pattern: Vec<[u32; 2]>,
    /// Whether that is the pattern of the present rows.
    pub is_checked: bool,
}

impl System {
    /// Turns the speeds that the rows are to gain into impulses.
    pub(super) fn solve_free_rows(&mut self, values: &mut [f64], regularization: f64) {
        let is_factored = self.factored.replace(regularization) == Some(regularization);
        if self.rows.len() <= WIDE_ENVELOPE.0
            || self.work <= WIDE_ENVELOPE.1 * self.rows.len() as f64
        {
            let mut matrix = std::mem::take(&mut self.matrix);
            if !is_factored {
                self.factor(&mut matrix, regularization);
            }
            matrix.solve(values);
            return self.matrix = matrix;
        }
        let mut wide = std::mem::take(&mut self.wide);
        if !std::mem::replace(&mut wide.is_checked, true) && wide.pattern != self.earlier {
            (wide.matrix, wide.pattern) = (self.order(), self.earlier.clone());
        }
        match &mut wide.matrix {
            Some(matrix) => {
                if !is_factored {
                    self.factor(matrix, regularization);
                }
                matrix.solve(values);
            }
            None => self.conjugate_gradients(values, regularization),
        }
        self.wide = wide;
    }

    /// The earlier rows that have the body of one side of a row, each with the side on which it has that.
    #[inline]
    fn sharing(&self, number: usize, side: usize) -> impl Iterator<Item = (usize, usize)> {
        let split = |end: u32| (end != NO_END).then_some((end as usize / 2, end as usize % 2));
        std::iter::successors(split(self.earlier[number][side]), move |&(row, side)| {
            split(self.earlier[row][side])
        })
    }

    fn order(&self) -> Option<Supernodal> {
        let (mut starts, mut columns, mut own) = (vec![0], Vec::new(), Vec::new());
        for number in 0..self.rows.len() {
            own.extend(self.sharing(number, 0).chain(self.sharing(number, 1)).map(|(row, _)| row));
            if own.len() > DENSE_ROW {
                return None;
            }
            own.push(number);
            own.sort_unstable();
            own.dedup();
            columns.append(&mut own);
            starts.push(columns.len());
        }
        Some(Supernodal::new(&starts, &columns))
    }

    /// What a unit more of a free row's impulse puts on one of its bodies, with the friction that slips with it.
    #[inline]
    fn column(&self, number: usize, side: usize) -> DVec3 {
        match self.states.get(number + 1) {
            Some(&State::Slipping(share)) => {
                self.rows[number].jacobian[side] + self.rows[number + 1].jacobian[side] * share
            }
            _ => self.rows[number].jacobian[side],
        }
    }

    fn factor(&self, matrix: &mut impl Matrix, regularization: f64) {
        matrix.clear();
        for (number, row) in self.rows.iter().enumerate() {
            if self.states[number] != State::Free {
                matrix.add(number, number, 1.0);
                continue;
            }
            matrix.add(number, number, row.compliance + regularization * self.weights[number]);
            for side in 0..2 {
                let mobility = self.mobilities[row.bodies[side]];
                let (own_row, own_column) =
                    (row.jacobian[side] * mobility, self.column(number, side) * mobility);
                matrix.add(number, number, row.jacobian[side].dot(own_column));
                for (other, its_side) in self.sharing(number, side) {
                    if self.states[other] == State::Free {
                        matrix.add(number, other, own_row.dot(self.column(other, its_side)));
                        matrix.add(
                            other,
                            number,
                            own_column.dot(self.rows[other].jacobian[its_side]),
                        );
                    }
                }
            }
        }
        let is_symmetric = !self.states.iter().any(|state| matches!(state, State::Slipping(_)));
        matrix.factor(is_symmetric, |number| {
            if self.states[number] == State::Free {
                regularization * self.weights[number]
            } else {
                0.0
            }
        });
    }

    /// Stands in for a factorization that would be dense. Friction that slips lags by a step.
    fn conjugate_gradients(&self, values: &mut [f64], regularization: f64) {
        const ITERATIONS: usize = 100;
        let is_free = |number: usize| self.states[number] == State::Free;
        let scaled = |values: &[f64]| -> Vec<f64> {
            (0..values.len())
                .map(
                    |number| {
                        if is_free(number) { values[number] / self.weights[number] } else { 0.0 }
                    },
                )
                .collect()
        };
        let times = |impulses: &[f64]| -> Vec<f64> {
            let mut gains = vec![DVec3::ZERO; self.mobilities.len()];
            for (row, &impulse) in self.rows.iter().zip(impulses) {
                (0..2).for_each(|side| {
                    gains[row.bodies[side]] +=
                        row.jacobian[side] * self.mobilities[row.bodies[side]] * impulse
                });
            }
            let product = |(number, row): (usize, &Row)| {
                row.speed(&gains)
                    + (row.compliance + regularization * self.weights[number]) * impulses[number]
            };
            self.rows.iter().enumerate().map(product).collect()
        };
        let mut residual = values.to_vec();
        let mut direction = scaled(&residual);
        let mut size = dot(&residual, &direction);
        let goal = 1e-20 * size;
        values.fill(0.0);
        for _ in 0..ITERATIONS {
            let product = times(&direction);
            let step = size / dot(&direction, &product);
            if !step.is_finite() || size <= goal {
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
}
