//! LU factorization without pivoting, of a large sparse matrix whose pattern is symmetric.
//!
//! The rows are ordered by approximate minimum degree, which keeps the factors sparse. Neighbouring columns of a
//! factor that have entries in the same rows form a *supernode*, and are stored and factored as one dense panel.

use std::ops::Range;

use super::dot;

#[derive(Default)]
pub(crate) struct Supernodal {
    /// The place of each row in the order of elimination. All else is in that order.
    places: Vec<u32>,
    nodes: Vec<Node>,
    node_of: Vec<u32>,
    rows: Vec<u32>,
    /// The panels, row by row. Those of the upper factor are transposed.
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// The diagonal, or after the factorization the inverses of the pivots.
    diagonal: Vec<f64>,
}

#[derive(Clone)]
struct Node {
    first: usize,
    width: usize,
    /// Where its rows are listed, in rising order. Its own columns come first.
    rows: Range<usize>,
    /// Where its panel starts.
    start: usize,
}

impl Node {
    fn end(&self) -> usize {
        self.start + self.width * self.rows.len()
    }

    /// Where a row of its panel is.
    #[inline]
    fn row(&self, number: usize) -> Range<usize> {
        self.start + number * self.width..self.start + (number + 1) * self.width
    }
}

impl Supernodal {
    /// Row i has its entries up to the diagonal in `columns[starts[i]..starts[i + 1]]`, in rising order.
    pub fn new(starts: &[usize], columns: &[usize]) -> Self {
        let count = starts.len() - 1;
        let order = amd::order(count, starts, columns, &amd::Control::default());
        let places = order.expect("the pattern is in order").1;
        let mut below = vec![Vec::new(); count];
        for (row, ends) in starts.windows(2).enumerate() {
            for &column in &columns[ends[0]..ends[1]] {
                let [a, b] = [places[row], places[column]];
                below[a.min(b)].push(a.max(b) as u32);
            }
        }
        let places = places.into_iter().map(|place| place as u32).collect();
        let mut matrix = Self { places, ..Self::default() };
        for column in 0..count {
            let mut own = std::mem::take(&mut below[column]);
            own.sort();
            own.dedup();
            // To eliminate a column joins all its other rows.
            if let Some(&parent) = own.get(1) {
                below[parent as usize].extend(&own[1..]);
            }
            match matrix.nodes.last_mut() {
                Some(node) if matrix.rows[node.rows.start + node.width..] == own => node.width += 1,
                last => {
                    let start = last.map_or(0, |node| node.end());
                    let rows = matrix.rows.len()..matrix.rows.len() + own.len();
                    matrix.nodes.push(Node { first: column, width: 1, rows, start });
                    matrix.rows.append(&mut own);
                }
            }
            matrix.node_of.push(matrix.nodes.len() as u32 - 1);
        }
        matrix
    }
}

impl super::Matrix for Supernodal {
    fn clear(&mut self) {
        let size = self.nodes.last().map_or(0, Node::end);
        for (values, size) in [
            (&mut self.lower, size),
            (&mut self.upper, size),
            (&mut self.diagonal, self.places.len()),
        ] {
            values.clear();
            values.resize(size, 0.0);
        }
    }

    #[inline]
    fn add(&mut self, row: usize, column: usize, value: f64) {
        let [row, column] = [row, column].map(|index| self.places[index] as usize);
        if row == column {
            return self.diagonal[row] += value;
        }
        let node = &self.nodes[self.node_of[row.min(column)] as usize];
        let number =
            self.rows[node.rows.clone()].partition_point(|&own| (own as usize) < row.max(column));
        let factor = if row > column { &mut self.lower } else { &mut self.upper };
        factor[node.row(number).start + row.min(column) - node.first] += value;
    }

    fn factor(&mut self, is_symmetric: bool, least: impl Fn(usize) -> f64) {
        let Self { places, nodes, node_of, rows, lower, upper, diagonal } = self;
        let mut floors = vec![0.0; places.len()];
        places.iter().enumerate().for_each(|(row, &place)| floors[place as usize] = least(row));
        for node @ &Node { first, width, .. } in &*nodes {
            let own_rows = &rows[node.rows.clone()];
            for (number, &row) in own_rows.iter().enumerate() {
                let start = node.row(number).start;
                let ((lowers, own_lower), (uppers, own_upper)) =
                    (lower.split_at_mut(start), upper.split_at_mut(start));
                for column in 0..number.min(width) {
                    own_upper[column] -= dot(&own_upper[..column], &lowers[node.row(column)]);
                    let entry = match is_symmetric {
                        true => own_upper[column],
                        false => {
                            own_lower[column] - dot(&own_lower[..column], &uppers[node.row(column)])
                        }
                    };
                    own_lower[column] = entry * diagonal[first + column];
                }
                let (row, known) = (row as usize, number.min(width));
                diagonal[row] -= dot(&own_lower[..known], own_upper);
                if number < width {
                    diagonal[row] = 1.0 / diagonal[row].max(floors[row]);
                }
            }

            // Each two of its later rows meet in the panel of the earlier one.
            let ((lowers, later_lower), (uppers, later_upper)) =
                (lower.split_at_mut(node.end()), upper.split_at_mut(node.end()));
            let mut next = width;
            while let Some(&row) = own_rows.get(next) {
                let target = &nodes[node_of[row as usize] as usize];
                let end =
                    own_rows.partition_point(|&row| (row as usize) < target.first + target.width);
                let (its_rows, mut place) = (&rows[target.rows.clone()], 0);
                for number in next + 1..own_rows.len() {
                    place +=
                        its_rows[place..].iter().take_while(|&&row| row < own_rows[number]).count();
                    let start = target.row(place).start - node.end();
                    for earlier in next..end.min(number) {
                        let entry = start + own_rows[earlier] as usize - target.first;
                        later_upper[entry] -=
                            dot(&uppers[node.row(number)], &lowers[node.row(earlier)]);
                        if !is_symmetric {
                            later_lower[entry] -=
                                dot(&lowers[node.row(number)], &uppers[node.row(earlier)]);
                        }
                    }
                }
                next = end;
            }
        }
    }

    fn solve(&self, values: &mut [f64]) {
        let mut ordered = vec![0.0; values.len()];
        self.places
            .iter()
            .zip(&*values)
            .for_each(|(&place, &value)| ordered[place as usize] = value);
        for node in &self.nodes {
            for (number, &row) in self.rows[node.rows.clone()].iter().enumerate() {
                let known = &ordered[node.first..node.first + number.min(node.width)];
                ordered[row as usize] -= dot(known, &self.lower[node.row(number)]);
            }
        }
        for node in self.nodes.iter().rev() {
            for (number, &row) in self.rows[node.rows.clone()].iter().enumerate().rev() {
                if number < node.width {
                    ordered[row as usize] *= self.diagonal[row as usize];
                }
                let (own, open) = (
                    ordered[row as usize],
                    &mut ordered[node.first..node.first + number.min(node.width)],
                );
                open.iter_mut()
                    .zip(&self.upper[node.row(number)])
                    .for_each(|(value, entry)| *value -= entry * own);
            }
        }
        self.places.iter().zip(values).for_each(|(&place, value)| *value = ordered[place as usize]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{Matrix, Purpose, Rng};

    #[test]
    fn it_solves_the_equations_of_a_grid_with_or_without_symmetry() {
        const SIDE: usize = 23;
        let (mut rng, mut starts, mut columns) =
            (Rng::new(1, Purpose::Place, 0, 0), vec![0], Vec::new());
        for row in 0..SIDE * SIDE {
            columns.extend(
                [SIDE + 1, SIDE, 1, 0].into_iter().filter_map(|back| row.checked_sub(back)),
            );
            starts.push(columns.len());
        }
        let mut matrix = Supernodal::new(&starts, &columns);
        for is_symmetric in [true, false] {
            let wanted: Vec<f64> = (0..SIDE * SIDE).map(|_| rng.share()).collect();
            let mut values = vec![0.0; wanted.len()];
            matrix.clear();
            for row in 0..wanted.len() {
                for &column in &columns[starts[row]..starts[row + 1]] {
                    let entry = rng.share() + if row == column { 3.0 } else { 0.0 };
                    for (row, column, entry) in [
                        (row, column, entry),
                        (column, row, if is_symmetric { entry } else { entry / 2.0 }),
                    ] {
                        matrix.add(row, column, entry);
                        values[row] += entry * wanted[column];
                    }
                }
            }
            matrix.factor(is_symmetric, |_| 0.0);
            matrix.solve(&mut values);
            assert!(values.iter().zip(wanted).all(|(got, want)| (got - want).abs() < 1e-12));
        }
    }
}
