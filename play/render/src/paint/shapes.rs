//! Rectangles and discs.

use fearless_simd::{f32x4, f32x8, i32x4, prelude::*, u16x16, u32x4, u32x8};
use flipbook_formats::Color;
use glam::{DVec2, Vec2};

use super::{Paint, Painter};
use crate::Rect;

/// The radius to the outside of a disc's edge, which is one pixel soft. Such an edge adds π/12 to
/// the area, which this takes off again.
#[inline(always)]
pub(super) fn outer_radius(radius: f64) -> f64 {
    (radius * radius - 1.0 / 12.0).max(0.0).sqrt() + 0.5
}

/// The middle of a pixel.
pub(super) fn middle(x: usize, y: usize) -> DVec2 {
    DVec2::new(x as f64 + 0.5, y as f64 + 0.5)
}

impl Painter<'_> {
    /// Each pixel gets the share of its area that the rectangle covers.
    pub fn rectangle(&mut self, rect: Rect, color: Color) {
        let share = |axis, index| {
            let [from, to] = rect.within(axis, index);
            to - from
        };
        self.cover(rect, color, |x, y| share(0, x) * share(1, y));
    }

    /// A disc of any size.
    pub fn disc(&mut self, centre: DVec2, radius: f64, color: Color) {
        self.soft_disc(centre, outer_radius(radius), color);
    }

    /// The radius to the middle of a disc's edge, which `small_disc` takes.
    pub(crate) fn reach(radius: f64) -> f32 {
        (outer_radius(radius) - 0.5) as f32
    }

    fn soft_disc(&mut self, centre: DVec2, outer: f64, color: Color) {
        self.cover(Rect::around(centre, DVec2::splat(2.0 * outer)), color, |x, y| {
            outer - middle(x, y).distance(centre)
        });
    }

    /// Paints a disc that `f32` can hold, in tiles of four by two pixels.
    #[inline(always)]
    pub(crate) fn small_disc<S: Simd>(&mut self, simd: S, centre: Vec2, reach: f32, color: Color) {
        const ACROSS: [f32; 8] = [0.5, 1.5, 2.5, 3.5, 0.5, 1.5, 2.5, 3.5];
        const DOWN: [f32; 8] = [0.5, 0.5, 0.5, 0.5, 1.5, 1.5, 1.5, 1.5];
        let Paint { opaque, opacity } = color.into();
        // Every disc of one size takes the same number of tiles, so the loops are foreseen.
        let edges = f32x4::simd_from(simd, [centre.x - reach, centre.y - reach, 2.0 * reach, 0.0]);
        let edges = edges.max(0.0).to_int::<i32x4<S>>();
        let ([columns, rows], left, span) = (&self.clip, edges[0] as usize, edges[2] as usize + 2);
        let top = (edges[1] as usize).min(rows.end.saturating_sub(2)).max(rows.start);
        let pairs = (edges[1] as usize + span).min(rows.end).saturating_sub(top).div_ceil(2);
        let top = top.min(rows.end.saturating_sub(2 * pairs));
        if left < columns.start || left + span.next_multiple_of(4) > columns.end || top < rows.start
        {
            return self.soft_disc(centre.as_dvec2(), f64::from(reach) + 0.5, color);
        }
        let (own, stride) = (halves(u32x8::splat(simd, opaque)), self.width);
        let mut down = f32x8::simd_from(simd, DOWN) + (top as i32 as f32 - centre.y);
        let mut start = (top - self.top) * stride + left;
        for _ in 0..pairs {
            let mut across = f32x8::simd_from(simd, ACROSS) + (left as i32 as f32 - centre.x);
            for tile in 0..span.div_ceil(4) {
                let (upper, lower) =
                    self.pixels[start + 4 * tile..][..stride + 4].split_at_mut(stride);
                let upper = &mut upper[..4];
                let coverage =
                    (-(across * across + down * down).sqrt() + (reach + 0.5)).max(0.0).min(1.0);
                let weight = (coverage * opacity + 8_388_608.0).to_bits() & 0x1ff;
                let weight = (weight | weight << 16).bitcast::<u16x16<S>>();
                let below =
                    halves(u32x4::from_slice(simd, upper).combine(u32x4::from_slice(simd, lower)));
                let rest = u16x16::splat(simd, 256) - weight;
                let low = (own[0] * weight + below[0] * rest + 128) >> 8;
                let high = (own[1] * weight + below[1] * rest + 128) & 0xff00;
                let painted = (low | high).bitcast::<u32x8<S>>().split();
                painted.0.store_slice(upper);
                painted.1.store_slice(lower);
                across += 4.0;
            }
            (down, start) = (down + 2.0, start + 2 * stride);
        }
    }

    /// All that is outside a disc.
    pub(crate) fn beyond_disc(&mut self, centre: DVec2, radius: f64, color: Color) {
        self.cover(self.area(), color, |x, y| middle(x, y).distance(centre) + 0.5 - radius);
    }

    /// All that is outside a rectangle whose right has been turned to `turn`.
    pub(crate) fn beyond_turned(&mut self, rect: Rect, turn: DVec2, color: Color) {
        self.cover(self.area(), color, |x, y| {
            let arm = middle(x, y) - rect.centre();
            let own = DVec2::new(turn.dot(arm), turn.perp_dot(arm));
            (own.abs() - rect.size() / 2.0).max_element() + 0.5
        });
    }

    /// All that is outside a rectangle.
    pub(crate) fn beyond_rectangle(&mut self, Rect { min, max }: Rect, color: Color) {
        let (min, max, far) = (min.round(), max.round(), 1e9);
        for [left, top, right, bottom] in [
            [0.0, 0.0, far, min.y],
            [0.0, max.y, far, far],
            [0.0, min.y, min.x, max.y],
            [max.x, min.y, far, max.y],
        ] {
            self.rectangle(
                Rect { min: DVec2::new(left, top), max: DVec2::new(right, bottom) },
                color,
            );
        }
    }
}

/// Blue and red, and green and opacity, each in 16 bits.
#[inline(always)]
fn halves<S: Simd>(pixels: u32x8<S>) -> [u16x16<S>; 2] {
    let pairs = pixels.bitcast::<u16x16<S>>();
    [pairs & 0xff, pairs >> 8]
}
