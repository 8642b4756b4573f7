//! Paints a trail as one line, however its pieces overlap.
//!
//! Each pixel gets the greatest opacity that any piece gives it, and is then blended once.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use flipbook_formats::Color;
use glam::Vec2;

use crate::{BAND, Painter};

/// The side of a tile, in pixels.
const TILE: usize = 4;
/// The width in pixels below which a piece is not worth cutting to each row of tiles.
const SHORT: f32 = 12.0;

/// A straight piece of a trail, with round ends. Its first end is the nearer to the body.
#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub ends: [Vec2; 2],
    pub radii: [f32; 2],
    pub opacities: [f32; 2],
    pub color: Color,
    /// The same for the pieces of one trail.
    pub trail: u32,
}

/// The opacities of one trail over a band. They are all 0 between trails.
#[derive(Default)]
pub(crate) struct Coverage {
    tiles: Vec<[f32; TILE * TILE]>,
    is_touched: Vec<bool>,
    /// The column and row of each tile that the trail has reached.
    touched: Vec<[u16; 2]>,
}

impl Coverage {
    /// Paints trails on a band.
    pub fn paint(&mut self, painter: &mut Painter, strokes: &[Stroke]) {
        let (width, top) = painter.band();
        let columns = width.div_ceil(TILE);
        self.tiles.resize(columns * BAND / TILE, Default::default());
        self.is_touched.resize(self.tiles.len(), false);
        dispatch!(Level::new(), simd => for trail in strokes.chunk_by(|a, b| a.trail == b.trail) {
            for stroke in trail {
                self.add(simd, stroke, top, columns);
            }
            for [column, row] in self.touched.drain(..) {
                let (column, row) = (usize::from(column), usize::from(row));
                self.is_touched[row * columns + column] = false;
                let shares = std::mem::take(&mut self.tiles[row * columns + column]);
                painter.tile([column * TILE, top + row * TILE], &shares, trail[0].color);
            }
        });
    }

    #[inline(always)]
    fn add<S: Simd>(&mut self, simd: S, stroke: &Stroke, top: usize, columns: usize) {
        let Stroke { ends: [from, to], radii, opacities, .. } = *stroke;
        let (from, way) = (from - Vec2::new(0.0, top as f32), to - from);
        let reach = if radii[0] > radii[1] { radii[0] } else { radii[1] } + 0.5;
        let projection = way / (way.length_squared() + 1e-12);
        let per_height = 1.0 / if way.y.abs() < 1e-6 { 1e-6 } else { way.y };
        let middles = |of: fn(usize) -> usize| std::array::from_fn(|lane| of(lane) as f32 + 0.5);
        let across = f32x16::simd_from(simd, middles(|lane| lane % TILE)) - from.x;
        let down = f32x16::simd_from(simd, middles(|lane| lane / TILE)) - from.y;
        // A short piece takes the same columns in every row, so that its loops are foreseen.
        let short = (way.x.abs() < SHORT).then(|| tiles(from.x, from.x + way.x, reach, columns));
        for row in tiles(from.y, from.y + way.y, reach, BAND / TILE) {
            // The part of the piece that comes within reach of this row.
            let start = (row * TILE) as i32 as f32 - from.y;
            let x = |height: f32| from.x + way.x * (height * per_height).clamp(0.0, 1.0);
            let y = down + (row * TILE) as i32 as f32;
            let near = || tiles(x(start + 0.5 - reach), x(start + 3.5 + reach), reach, columns);
            for column in short.clone().unwrap_or_else(near) {
                let x = across + (column * TILE) as i32 as f32;
                // The fade goes on through the older end, so that it meets the next piece's with no step.
                let along = (x * projection.x + y * projection.y).max(0.0);
                let opacity = along * (opacities[1] - opacities[0]) + opacities[0];
                let along = along.min(1.0);
                let (dx, dy) = (x - along * way.x, y - along * way.y);
                let edge = along * (radii[1] - radii[0]) + (radii[0] + 0.5);
                let share = (edge - (dx * dx + dy * dy).sqrt()).max(0.0).min(1.0) * opacity;
                let place = row * columns + column;
                let tile = &mut self.tiles[place];
                share.max(f32x16::from_slice(simd, tile)).store_slice(tile);
                if !std::mem::replace(&mut self.is_touched[place], true) {
                    self.touched.push([column as u16, row as u16]);
                }
            }
        }
    }
}

/// Those of so many tiles that have the middle of a pixel within `reach` of the span between two places.
#[inline(always)]
fn tiles(a: f32, b: f32, reach: f32, count: usize) -> std::ops::Range<usize> {
    let (low, high) = if a < b { (a, b) } else { (b, a) };
    let tile = |place: f32| (place * (1.0 / TILE as f32)) as u32 as usize;
    tile(low - reach + 0.5)..tile(high + reach + (TILE as f32 - 0.5)).min(count)
}
