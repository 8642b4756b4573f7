//! Some rows of a canvas, which one thread paints, and the plain shapes.

use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

use flipbook_formats::Color;

use crate::camera::Rect;
use crate::canvas::Paint;

pub(crate) struct Band<'a> {
    pixels: &'a mut [u32],
    width: usize,
    top: usize,
    /// The columns and the rows of the canvas that may be painted.
    clip: [Range<usize>; 2],
}

impl<'a> Band<'a> {
    /// `pixels` are whole rows, from row `top` of the canvas.
    pub fn new(pixels: &'a mut [u32], width: usize, top: usize) -> Self {
        Self { clip: [0..width, top..top + pixels.len() / width], pixels, width, top }
    }

    pub fn clip_to(&mut self, rect: Rect) {
        self.clip = self.touched(rect);
    }

    /// The columns and rows that `rect` reaches into.
    pub fn touched(&self, rect: Rect) -> [Range<usize>; 2] {
        let [columns, rows] = [0, 1].map(|axis| {
            let Range { start, end } = self.clip[axis];
            let first = (rect.min[axis] as usize).clamp(start, end);
            first..(rect.max[axis].ceil() as usize).clamp(first, end)
        });
        if columns.is_empty() { [columns.clone(), columns] } else { [columns, rows] }
    }

    /// The pixels of `columns` in row `y`, each with its column.
    pub fn row(
        &mut self,
        y: usize,
        columns: &Range<usize>,
    ) -> impl Iterator<Item = (usize, &mut u32)> {
        let start = (y - self.top) * self.width;
        columns.clone().zip(&mut self.pixels[start + columns.start..start + columns.end])
    }

    pub fn clear(&mut self, color: Color) {
        let ([columns, rows], Paint(paint)) = (self.clip.clone(), color.into());
        rows.for_each(|y| self.row(y, &columns).for_each(|(_, pixel)| *pixel = paint));
    }

    /// Each pixel gets the share of its area that the rectangle covers.
    pub fn rectangle(&mut self, rect: Rect, color: Color) {
        self.shade(rect, color.into(), 1.0);
    }

    fn shade(&mut self, rect: Rect, paint: Paint, strength: f64) {
        let [columns, rows] = self.touched(rect);
        for y in rows {
            let [top, bottom] = rect.within(1, y);
            for (x, pixel) in self.row(y, &columns) {
                let [left, right] = rect.within(0, x);
                paint.cover(pixel, (strength * (right - left) * (bottom - top)) as f32);
            }
        }
    }

    /// Tints all of `room` but the largest disc in it, so that it stands out from `background`.
    pub fn round_wall(&mut self, room: Rect, background: Color) {
        let is_light = background.0[..3].iter().map(|&level| u32::from(level)).sum::<u32>() > 384;
        let tint =
            Paint::from(if is_light { Color([0, 0, 0, 48]) } else { Color([170, 190, 255, 40]) });
        let [width, height] = room.size();
        let inside = Disc::filling(Rect::around(room.centre(), [width.min(height); 2]));
        let [columns, rows] = self.touched(room);
        for y in rows {
            self.row(y, &columns)
                .for_each(|(x, pixel)| tint.cover(pixel, 1.0 - inside.coverage(x, y)));
        }
    }

    /// The disc that fills `rect`. One smaller than a pixel keeps its area, spread over a pixel.
    pub fn disc(&mut self, rect: Rect, color: Color) {
        let ([diameter, _], paint) = (rect.size(), Paint::from(color));
        if diameter < 1.5 {
            let side = (diameter * FRAC_PI_4.sqrt()).max(1.0);
            let strength = FRAC_PI_4 * (diameter / side).powi(2);
            return self.shade(Rect::around(rect.centre(), [side; 2]), paint, strength);
        }
        let disc = Disc::filling(rect);
        let [columns, rows] = self.touched(Rect::around(rect.centre(), [diameter + 1.0; 2]));
        for y in rows {
            self.row(y, &columns).for_each(|(x, pixel)| paint.cover(pixel, disc.coverage(x, y)));
        }
    }
}

/// A disc with an edge one pixel soft.
pub(crate) struct Disc {
    centre: [f64; 2],
    outer: f64,
}

impl Disc {
    pub fn filling(rect: Rect) -> Self {
        // A soft edge adds π/12 to the area, which this takes off again.
        let radius = ((rect.size()[0] / 2.0).powi(2) - 1.0 / 12.0).max(0.0).sqrt();
        Self { centre: rect.centre().map(|centre| centre - 0.5), outer: radius + 0.5 }
    }

    pub fn coverage(&self, x: usize, y: usize) -> f32 {
        let (dx, dy) = (x as f64 - self.centre[0], y as f64 - self.centre[1]);
        (self.outer - (dx * dx + dy * dy).sqrt()).clamp(0.0, 1.0) as f32
    }
}
