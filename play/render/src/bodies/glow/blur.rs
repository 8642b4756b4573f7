//! Spreads light as a lens does: by a sum of Gaussians, each twice as wide as the one before.
//!
//! Each is a small binomial filter on a grid that is half as fine, so the cost does not depend on the widths.

use glam::Vec4;
use rayon::prelude::*;

/// The share of the light in each Gaussian. The first has a standard deviation of about 1.2 cells.
const WEIGHTS: [f32; 5] = [0.33, 0.29, 0.20, 0.12, 0.06];
/// The numbers of columns and rows are multiples of this.
pub(super) const BLOCK: usize = 1 << (WEIGHTS.len() - 1);
/// The fewest rows for one task.
const ROWS: usize = 32;

/// Light on square cells. Outside it is dark.
#[derive(Default)]
pub(super) struct Grid {
    pub width: usize,
    pub cells: Vec<Vec4>,
}

impl Grid {
    pub fn resize(&mut self, [width, height]: [usize; 2]) {
        self.width = width;
        self.cells.resize(width * height, Vec4::ZERO);
    }

    fn size(&self) -> [usize; 2] {
        [self.width, self.cells.len() / self.width]
    }

    /// Sums the rows from `first` on, each times its weight. `sums` gets two dark cells at each end.
    fn sum_rows(&self, first: isize, weights: &[f32], sums: &mut Vec<Vec4>) {
        sums.clear();
        sums.resize(self.width + 4, Vec4::ZERO);
        for (y, &weight) in (first..).zip(weights).filter(|(y, _)| *y >= 0) {
            let row = self.cells.get(y as usize * self.width..).unwrap_or_default();
            sums[2..2 + self.width]
                .iter_mut()
                .zip(row)
                .for_each(|(sum, cell)| *sum += *cell * weight);
        }
    }

    /// Calls `fill` with the number and the cells of each row, and with memory for sums.
    fn fill_rows(&mut self, fill: impl Fn(isize, &mut [Vec4], &mut Vec<Vec4>) + Sync) {
        let rows = self.cells.par_chunks_mut(self.width).enumerate().with_min_len(ROWS);
        rows.for_each_init(Vec::new, |sums, (y, row)| fill(y as isize, row, sums));
    }

    /// Becomes `fine` with half as many columns and rows.
    fn reduce(&mut self, fine: &Self) {
        self.resize(fine.size().map(|count| count / 2));
        self.fill_rows(|y, row, sums| {
            fine.sum_rows(2 * y - 1, &[1.0, 3.0, 3.0, 1.0].map(|weight| weight / 64.0), sums);
            for (cell, near) in row.iter_mut().zip(sums[1..].windows(4).step_by(2)) {
                *cell = near[0] + near[3] + (near[1] + near[2]) * 3.0;
            }
        });
    }

    /// Keeps the share `kept` of itself, and adds `coarse`, which has half as many columns and rows.
    fn add_enlarged(&mut self, kept: f32, coarse: &Self) {
        self.fill_rows(|y, row, sums| {
            let weights = if y % 2 == 0 { [1.0, 3.0] } else { [3.0, 1.0] };
            coarse.sum_rows((y - 1).div_euclid(2), &weights.map(|weight| weight / 16.0), sums);
            for (pair, near) in row.chunks_exact_mut(2).zip(sums[1..].windows(3)) {
                pair[0] = pair[0] * kept + near[1] * 3.0 + near[0];
                pair[1] = pair[1] * kept + near[1] * 3.0 + near[2];
            }
        });
    }

    /// Becomes `sharp` under a binomial filter, with `finish` applied to each cell.
    fn smooth(&mut self, sharp: &Self, finish: impl Fn(Vec4) -> Vec4 + Sync) {
        self.resize(sharp.size());
        self.fill_rows(|y, row, sums| {
            sharp.sum_rows(y - 2, &[1.0, 4.0, 6.0, 4.0, 1.0].map(|weight| weight / 256.0), sums);
            for (cell, near) in row.iter_mut().zip(sums.windows(5)) {
                *cell = finish(near[0] + near[4] + (near[1] + near[3]) * 4.0 + near[2] * 6.0);
            }
        });
    }
}

/// The grids, from the finest to the coarsest.
#[derive(Default)]
pub(super) struct Pyramid {
    sharp: [Grid; WEIGHTS.len()],
    smooth: [Grid; WEIGHTS.len()],
}

impl Pyramid {
    /// Where the light goes in.
    pub fn input(&mut self) -> &mut Grid {
        &mut self.sharp[0]
    }

    /// Spreads the input into the output, and applies `finish` to each cell of that.
    pub fn spread(&mut self, finish: impl Fn(Vec4) -> Vec4 + Sync) {
        const LAST: usize = WEIGHTS.len() - 1;
        let Self { sharp, smooth } = self;
        for level in 1..=LAST {
            let (finer, rest) = sharp.split_at_mut(level);
            rest[0].reduce(&finer[level - 1]);
        }
        smooth[LAST].smooth(&sharp[LAST], |light| light * WEIGHTS[LAST]);
        for level in (1..LAST).rev() {
            sharp[level].add_enlarged(WEIGHTS[level], &smooth[level + 1]);
            smooth[level].smooth(&sharp[level], |light| light);
        }
        sharp[0].add_enlarged(WEIGHTS[0], &smooth[1]);
        smooth[0].smooth(&sharp[0], finish);
    }

    pub fn output(&self) -> &Grid {
        &self.smooth[0]
    }
}
