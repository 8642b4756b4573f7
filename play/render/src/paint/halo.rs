//! Lays a coarse grid of soft light on the canvas.

use fearless_simd::{Level, dispatch};
use glam::{DVec2, Vec4};

use super::Painter;

/// The steps of the R2 sequence along x and y, in 16 bits. It spreads a dither evenly.
const DITHER: [u16; 2] = [49_471, 37_345];
/// Less light than this changes no pixel visibly.
const DARK: f32 = 0.05;

/// Soft light, between whose cells a pixel interpolates.
pub(crate) struct Halo<'a> {
    /// Rows of premultiplied levels from 0 to 255, in the order of a pixel's bytes.
    pub cells: &'a [Vec4],
    /// Cells in a row. There are at least two columns and two rows.
    pub width: usize,
    /// Where the middle of the first cell is on the canvas.
    pub origin: DVec2,
    /// Pixels from one cell to the next.
    pub pitch: f64,
    /// Whether it covers what is below, as on a light background. If not, it only brightens that.
    pub is_ink: bool,
}

/// One row of cells, with a value for each column of pixels.
#[derive(Default)]
struct WideRow {
    /// Which row it is.
    number: Option<usize>,
    is_lit: bool,
    levels: Vec<[f32; 4]>,
    /// For ink: the opacity, for each of the four levels.
    opacities: Vec<[f32; 4]>,
}

impl Halo<'_> {
    /// The cell before a pixel along an axis, and the share of the way to the next.
    fn place(&self, axis: usize, pixel: usize) -> (usize, f32) {
        let count = [self.width, self.cells.len() / self.width][axis];
        let place = (pixel as f64 + 0.5 - self.origin[axis]) / self.pitch;
        let cell = (place as usize).min(count - 2);
        (cell, (place - cell as f64).clamp(0.0, 1.0) as f32)
    }

    fn widen(&self, number: usize, places: &[(usize, f32)], row: &mut WideRow) {
        if row.number.replace(number) == Some(number) {
            return;
        }
        let cells = &self.cells[number * self.width..][..self.width];
        row.is_lit = cells.iter().any(|cell| cell.w > DARK);
        row.levels.clear();
        row.levels
            .extend(places.iter().map(|&(x, share)| cells[x].lerp(cells[x + 1], share).to_array()));
        row.opacities.clear();
        if self.is_ink {
            row.opacities.extend(row.levels.iter().map(|levels| [levels[3]; 4]));
        }
    }
}

impl WideRow {
    /// For each level of each pixel: what is added, and how much of what is below is taken away.
    fn lanes(&self) -> [&[f32]; 2] {
        let hidden = if self.opacities.is_empty() { &self.levels } else { &self.opacities };
        [&self.levels, hidden].map(|values| values.as_flattened())
    }
}

impl Painter<'_> {
    /// A dither of less than one level keeps bands from showing.
    pub(crate) fn halo(&mut self, halo: &Halo) {
        let [columns, rows] = self.clip.clone();
        let places: Vec<_> = columns.clone().map(|x| halo.place(0, x)).collect();
        let phases: Vec<u16> =
            columns.clone().flat_map(|x| [DITHER[0].wrapping_mul(x as u16); 4]).collect();
        let (mut upper, mut lower) = (WideRow::default(), WideRow::default());
        for y in rows {
            let (number, share) = halo.place(1, y);
            if lower.number == Some(number) {
                std::mem::swap(&mut upper, &mut lower);
            }
            halo.widen(number, &places, &mut upper);
            halo.widen(number + 1, &places, &mut lower);
            if !(upper.is_lit || lower.is_lit) {
                continue;
            }
            let levels = bytemuck::cast_slice_mut::<u32, u8>(self.row(y, &columns));
            let (count, phase) = (levels.len(), DITHER[1].wrapping_mul(y as u16));
            let [[added, hidden], [next_added, next_hidden]] =
                [&upper, &lower].map(|row| row.lanes().map(|lanes| &lanes[..count]));
            let phases = &phases[..count];
            dispatch!(Level::new(), _simd => for lane in 0..count {
                let added = added[lane] + share * (next_added[lane] - added[lane]);
                let hidden = hidden[lane] + share * (next_hidden[lane] - hidden[lane]);
                let dither = f32::from(phases[lane].wrapping_add(phase) as i16) * (0.9 / 65_536.0);
                let level = f32::from(levels[lane]) * (1.0 - hidden * (1.0 / 255.0)) + added;
                // Adding 2²³ + 2²² leaves the rounded number in the low bits.
                levels[lane] = (level + dither + 12_582_912.0).to_bits() as u8;
            });
        }
    }
}
