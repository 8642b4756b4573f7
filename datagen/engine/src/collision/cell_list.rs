//! Finds, among many small bodies in free flight, the few that may meet something within a step.
//!
//! Each is a circle that moves along a straight line, as seen from a frame that falls with gravity. They are
//! sorted by the cell in which the middle of that line lies, and none reaches farther than half a cell from there.
//! Eight at a time are tested in `f32`, with a margin for its rounding.

use std::ops::Range;

use fearless_simd::{Level, f32x4, f32x8, prelude::*};
use glam::DVec2;

use crate::math::{Aabb, Vectors, set_bits, vectorized};

const LANES: usize = 8;

/// A circle that holds a body during a step.
#[derive(Clone, Copy)]
pub(crate) struct Capsule {
    /// Where it is in the middle of the step.
    pub middle: DVec2,
    /// Its way in the whole step.
    pub way: DVec2,
    pub radius: f64,
}

#[derive(Default)]
pub(crate) struct CellList {
    /// Lengths are kept in cells from this corner.
    origin: DVec2,
    per_length: f64,
    /// The margin, in cells.
    margin: f64,
    /// Columns and rows. The outermost are empty.
    size: [usize; 2],
    /// The place of each cell's first body, row by row.
    starts: Vec<u32>,
    /// The cell and the index of each body.
    keys: Vec<[u32; 2]>,
    /// The fields of its [`Capsule`]. The first is not a number once it has been taken out.
    columns: [Vec<f32>; 5],
    unsorted: Vec<([u32; 2], [f32; 5])>,
}

impl CellList {
    pub fn clear(&mut self) {
        self.keys.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Moves those of `bodies` into the list that have a capsule whose middle is within `bounds`, and that sweep a
    /// box no larger than a cell. A cell is at least `sweep` wide. It takes none if they would crowd a few cells.
    #[inline]
    pub fn fill(
        &mut self,
        bodies: &mut Vec<u32>,
        bounds: Aabb,
        sweep: f64,
        capsule: impl Fn(usize) -> Option<Capsule>,
    ) {
        /// Cells for each body at the most, and the most bodies that one may share its cell with on average.
        const CELLS: f64 = 2.0;
        const CROWDED: usize = 12;
        let (extent, most) = (bounds.size(), CELLS * bodies.len() as f64);
        let cell =
            sweep.max((extent.element_product() / most).sqrt()).max(extent.max_element() / most);
        if !cell.is_normal() {
            return;
        }
        (self.origin, self.per_length) = (bounds.min - 1.5 * cell, 1.0 / cell);
        self.size = (extent / cell + 4.0).to_array().map(|cells| cells as usize);
        let farthest = (bounds.min.abs() + bounds.max.abs()).max_element() / cell;
        self.margin = 1e-6 * self.size[0].max(self.size[1]) as f64 + 1e-15 * farthest + 1e-4;
        let inner = DVec2::from(self.size.map(|cells| cells as f64 - 1.0));

        let (mut starts, mut unsorted, mut others) =
            (std::mem::take(&mut self.starts), std::mem::take(&mut self.unsorted), Vec::new());
        starts.clear();
        starts.resize(self.size[0] * self.size[1] + 2, 0);
        unsorted.clear();
        let mut sharing = 0;
        for &index in &*bodies {
            let fits = |own: &Capsule| {
                (own.middle.cmpgt(DVec2::ONE)
                    & own.middle.cmplt(inner)
                    & own.way.abs().cmplt(DVec2::splat(1.0 - 2.0 * own.radius)))
                .all()
            };
            let Some(own) = capsule(index as usize).map(|own| self.in_cells(own)).filter(fits)
            else {
                others.push(index);
                continue;
            };
            let cell = whole(own.middle.y) * self.size[0] as u32 + whole(own.middle.x);
            let count = &mut starts[cell as usize + 2];
            (sharing, *count) = (sharing + *count as usize, *count + 1);
            unsorted.push(([cell, index], own.singles()));
        }
        if 2 * sharing <= CROWDED * unsorted.len() {
            starts.iter_mut().fold(0, |sum, start| {
                *start += sum;
                *start
            });
            self.keys.resize(unsorted.len(), [0; 2]);
            self.columns.iter_mut().for_each(|column| column.resize(unsorted.len() + LANES, 0.0));
            let mut columns = self.columns.each_mut().map(|column| &mut column[..unsorted.len()]);
            for &(key, values) in &unsorted {
                let next = &mut starts[key[0] as usize + 1];
                let place = std::mem::replace(next, *next + 1) as usize;
                self.keys[place] = key;
                columns.iter_mut().zip(values).for_each(|(column, value)| column[place] = value);
            }
            *bodies = others;
        }
        (self.starts, self.unsorted) = (starts, unsorted);
    }

    #[inline(always)]
    fn in_cells(&self, Capsule { middle, way, radius }: Capsule) -> Capsule {
        Capsule {
            middle: (middle - self.origin) * self.per_length,
            way: way * self.per_length,
            radius: radius * self.per_length + self.margin,
        }
    }

    /// Takes out the bodies that may meet each other, and gives them in pairs.
    pub fn take_pairs(&mut self, level: Level) -> Vec<[u32; 2]> {
        const HALF: usize = LANES / 2;
        let (mut pairs, columns, starts, width) =
            (Vec::new(), self.columns(), &self.starts[..], self.size[0]);
        vectorized!(level, simd => for (place, &[cell, _]) in self.keys.iter().enumerate() {
            let (own_row, next_row) = (&starts[cell as usize + 2], &starts[cell as usize + width - 1..][..4]);
            let rows = [place + 1..*own_row as usize, next_row[0] as usize..next_row[3] as usize];
            let own = [columns[0][place], columns[1][place], columns[2][place], columns[3][place], columns[4][place]];
            // The first few of both rows share a vector.
            macro_rules! field {
                ($number:literal) => {{
                    let [ahead, below] = [&columns[$number][rows[0].start..][..HALF], &columns[$number][rows[1].start..][..HALF]];
                    f32x4::from_slice(simd, ahead).combine(f32x4::from_slice(simd, below))
                }};
            }
            let counts = [rows[0].end - rows[0].start, rows[1].end - rows[1].start];
            let used = first_bits(counts[0].min(HALF)) | first_bits(counts[1].min(HALF)) << HALF;
            let meets = meeting(own, [field!(0), field!(1), field!(2), field!(3), field!(4)], [-0.5, 0.5]) & used;
            if meets != 0 || counts[0].max(counts[1]) > HALF {
                set_bits(meets).for_each(|lane| pairs.push([place as u32, (rows[lane / HALF].start + lane % HALF) as u32]));
                for row in rows {
                    test(simd, columns, own, [-0.5, 0.5], row.start + HALF..row.end, #[inline(always)] |other| pairs.push([place as u32, other as u32]));
                }
            }
        });
        pairs.as_flattened_mut().iter_mut().for_each(|place| *place = self.take(*place as usize));
        pairs
    }

    fn take(&mut self, place: usize) -> u32 {
        self.columns[0][place] = f32::NAN;
        self.keys[place][1]
    }

    /// Takes out the bodies that may come into `bounds`, and adds them to `found`. With a `probe` it takes only those
    /// that may meet it between two shares of the step.
    #[inline]
    pub fn take_near(
        &mut self,
        level: Level,
        bounds: Aabb,
        probe: Option<(Capsule, [f64; 2])>,
        found: &mut Vec<u32>,
    ) {
        let last = DVec2::from(self.size.map(|cells| cells as f64 - 1.0));
        let cell = |corner: DVec2, side: f64| {
            let cell = ((corner - self.origin) * self.per_length + side * (0.5 + self.margin))
                .max(DVec2::splat(0.5))
                .min(last + 0.5);
            [whole(cell.x) as usize, whole(cell.y) as usize]
        };
        let ([left, top], [right, bottom], first) =
            (cell(bounds.min, -1.0), cell(bounds.max, 1.0), found.len());
        let probe = probe.map(|(capsule, shares)| (self.in_cells(capsule), shares));
        let (own, times) =
            match probe.filter(|(own, _)| own.way.abs().element_sum() + own.radius < 4.0) {
                Some((own, shares)) => (own.singles(), shares.map(|share| share as f32 - 0.5)),
                None => ([0.0, 0.0, 0.0, 0.0, f32::INFINITY], [0.0; 2]),
            };
        let columns = self.columns();
        vectorized!(level, simd => for row in top..bottom + 1 {
            let starts = &self.starts[row * self.size[0]..];
            test(simd, columns, own, times, starts[left] as usize..starts[right + 1] as usize, #[inline(always)] |place| found.push(place as u32));
        });
        found[first..].iter_mut().for_each(|place| *place = self.take(*place as usize));
    }

    /// They are equally long, so that one check of a range serves all.
    #[inline(always)]
    fn columns(&self) -> [&[f32]; 5] {
        let ([a, b, c, d, e], length) = (&self.columns, self.keys.len() + LANES);
        [&a[..length], &b[..length], &c[..length], &d[..length], &e[..length]]
    }
}

/// Calls `visit` with each of the `places` that is [`meeting`] a capsule.
#[inline(always)]
fn test<S: Vectors>(
    simd: S,
    columns: [&[f32]; 5],
    own: [f32; 5],
    times: [f32; 2],
    mut places: Range<usize>,
    mut visit: impl FnMut(usize),
) {
    while let Range { start, end } = places
        && start < end
    {
        macro_rules! field {
            ($number:literal) => {
                f32x8::from_slice(simd, &columns[$number][start..][..LANES])
            };
        }
        let meets = meeting(own, [field!(0), field!(1), field!(2), field!(3), field!(4)], times);
        set_bits(meets & first_bits((end - start).min(LANES))).for_each(|lane| visit(start + lane));
        places.start += LANES;
    }
}

/// A bit for each of eight circles that meets another between two `times`, which are in steps from the middle.
#[inline(always)]
fn meeting<S: Vectors>(own: [f32; 5], others: [f32x8<S>; 5], times: [f32; 2]) -> u32 {
    let (x, y, way_x, way_y) =
        (others[0] - own[0], others[1] - own[1], others[2] - own[2], others[3] - own[3]);
    let nearest = -(x * way_x + y * way_y) / (way_x * way_x + way_y * way_y + 1e-20);
    let (time, reach) = (nearest.max(times[0]).min(times[1]), others[4] + own[4]);
    let (x, y) = (x + way_x * time, y + way_y * time);
    (x * x + y * y).simd_le(reach * reach).to_bitmask() as u32
}

#[inline(always)]
fn first_bits(count: usize) -> u32 {
    (1 << count) - 1
}

/// Rounds down a number that is not negative. A whole one may become the one below.
#[inline(always)]
fn whole(number: f64) -> u32 {
    (number - 0.5 + (3u64 << 51) as f64).to_bits() as u32
}

impl Capsule {
    #[inline(always)]
    fn singles(self) -> [f32; 5] {
        [
            self.middle.x as f32,
            self.middle.y as f32,
            self.way.x as f32,
            self.way.y as f32,
            self.radius as f32,
        ]
    }
}
