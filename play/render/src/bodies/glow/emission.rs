//! The light that bodies give to each cell of a grid.
//!
//! They are painted on a canvas with two samples to a cell each way, and one more all round. A tent
//! filter takes that to the cells, so that a halo moves as smoothly as its body.

use std::f64::consts::FRAC_PI_4;

use flipbook_formats::Color;
use flipbook_formats::animation::{Look, Shape};
use glam::{Vec2, Vec4};
use rayon::prelude::*;

use super::blur::Grid;
use crate::bodies::figure::paint_figure;
use crate::bodies::{TASK, faintest};
use crate::objects::all_tiles;
use crate::paint::{Outline, Tile};
use crate::shot::position;
use crate::{Camera, Painter, Rect, Shot};

/// Rows of cells that one task fills.
const ROWS: usize = 16;
/// A plain body that is narrower than so many samples is a point.
const POINT: f64 = 3.0;

/// What shines on some rows of cells.
#[derive(Default)]
struct Band {
    /// The place in samples, the colour, and the strength times the area in cells.
    points: Vec<(Vec2, Color, f32)>,
    /// The [`class`] of each larger body, and its place among the bodies.
    figures: Vec<(i32, usize)>,
    tiles: Vec<(i32, Tile)>,
}

#[derive(Default)]
pub(super) struct Emitters {
    /// For each task, its bodies by band.
    tasks: Vec<Vec<Band>>,
}

/// A canvas has too few levels for all strengths. So those from 4ⁿ⁻¹ to 4ⁿ are painted together, as the class n.
fn class(glow: f64) -> i32 {
    (libm::log2(glow) / 2.0).ceil().max(-4.0) as i32
}

fn strongest(class: i32) -> f64 {
    libm::scalbn(1.0, 2 * class)
}

/// Whether a body of this colour has too little light of its own, so that its outline glows.
fn is_dark(Color([red, green, blue, opacity]): Color) -> bool {
    u32::from(red.max(green).max(blue)) * u32::from(opacity) < 96 * 255
}

/// The outline of a body as it glows. It is wider than it shows, since a fine line has little light.
fn glowing(outline: Option<Outline>) -> Option<Outline> {
    outline.map(|outline| Outline { width: 2.0 * outline.width, ..outline })
}

/// A pixel's levels from 0 to 255, in the order of its bytes.
#[inline]
fn levels(pixel: u32) -> Vec4 {
    pixel.to_le_bytes().map(f32::from).into()
}

impl Emitters {
    /// Fills `grid`, and says whether anything shines on it. `camera` is for the canvas of samples.
    pub fn shine(&mut self, shot: &Shot, camera: &Camera, grid: &mut Grid) -> bool {
        let mut view = shot.view.clone();
        view.pixel_snap = false;
        let (shot, width) = (&Shot { view: &view, ..*shot }, grid.width);
        self.sort(shot, camera, (grid.cells.len() / width).div_ceil(ROWS));
        let is_empty = |band: &Band| {
            band.points.is_empty() && band.figures.is_empty() && band.tiles.is_empty()
        };
        if self.tasks.iter().flatten().all(is_empty) {
            return false;
        }
        let parts = grid.cells.par_chunks_mut(ROWS * width).enumerate();
        parts.for_each_init(Vec::new, |samples, (number, cells)| {
            cells.fill(Vec4::ZERO);
            let mut part = Part { cells, width, top: number * ROWS };
            let bands = || self.tasks.iter().map(|bands| &bands[number]);
            bands().flat_map(|band| &band.points).for_each(|&point| part.add_point(point));
            let figures = || bands().flat_map(|band| &band.figures);
            let tiles = || bands().flat_map(|band| &band.tiles);
            let classes = || figures().map(|own| own.0).chain(tiles().map(|own| own.0));
            let mut next = classes().min();
            while let Some(class) = next {
                part.add_painted(samples, camera, strongest(class), |painter| {
                    for &(_, index) in figures().filter(|own| own.0 == class) {
                        paint_emitter(painter, shot, camera, index, class);
                    }
                    let tiles = tiles().filter(|own| own.0 == class).map(|own| own.1.clone());
                    painter.mosaic(&tiles.collect::<Vec<_>>());
                });
                next = classes().filter(|&other| other > class).min();
            }
        });
        true
    }

    fn sort(&mut self, shot: &Shot, camera: &Camera, bands: usize) {
        let count = shot.frame.bodies.len();
        self.tasks.resize_with(count.div_ceil(TASK), Vec::new);
        self.tasks.par_iter_mut().enumerate().for_each(|(task, sorted)| {
            sorted.resize_with(bands, Band::default);
            for Band { points, figures, tiles } in sorted.iter_mut() {
                points.clear();
                figures.clear();
                tiles.clear();
            }
            let least_area = faintest(count) * camera.fit * camera.fit;
            for index in task * TASK..count.min((task + 1) * TASK) {
                let look = shot.look(&shot.frame.bodies[index]);
                if let Some(look) = look.filter(|look| look.glow > 0.0 && !look.particles) {
                    file_body(shot, camera, (index, look), least_area, sorted);
                }
            }
        });
        if shot.header.looks.iter().any(|look| look.particles && look.glow > 0.0) {
            self.sort_tiles(shot, camera);
        }
    }

    fn sort_tiles(&mut self, shot: &Shot, camera: &Camera) {
        for (index, mut tile) in all_tiles(shot, camera) {
            let glow = shot.look(&shot.frame.bodies[index]).map_or(0.0, |look| look.glow);
            if glow == 0.0 {
                continue;
            }
            let (class, rect) = (class(glow), Rect::holding(&tile.corners));
            let outline = tile.finish.take().and_then(|finish| finish.outline);
            if let Some(outline) = outline.filter(|_| is_dark(tile.color)) {
                // The particles know nothing of the edge, so all of them have a share of its light.
                let Color([red, green, blue, opacity]) = outline.color;
                tile.color = Color([red, green, blue, opacity / 3]);
            }
            tile.color.0[3] = (f64::from(tile.color.0[3]) * glow / strongest(class)).round() as u8;
            for place in camera.places(rect.centre(), rect.size()) {
                let corners = tile.corners.map(|corner| corner + place - rect.centre());
                for band in bands_reached(&mut self.tasks[0], place.y, rect.size().y / 2.0) {
                    band.tiles.push((class, Tile { corners, ..tile.clone() }));
                }
            }
        }
    }
}

/// The bands whose cells get light from the samples within `reach` of the height `y`.
#[inline]
fn bands_reached(bands: &mut [Band], y: f64, reach: f64) -> &mut [Band] {
    let band = |y: f64| y as usize / (2 * ROWS);
    let end = (band(y + reach + 1.0) + 1).min(bands.len());
    &mut bands[band(y - reach - 3.0).min(end)..end]
}

#[inline]
fn file_body(
    shot: &Shot,
    camera: &Camera,
    (index, look): (usize, &Look),
    least_area: f64,
    bands: &mut [Band],
) {
    let body = &shot.frame.bodies[index];
    let size = shot.size(camera, body);
    let fullness = match body.shape {
        _ if size.max_element() >= POINT || look.picture.is_some() => None,
        Shape::Disc { .. } => Some(FRAC_PI_4),
        Shape::Rectangle { .. } => shot.corners(body).is_empty().then_some(1.0),
        Shape::Ring { .. } => None,
    };
    if let Some(fullness) = fullness {
        let color = shot.scale.color(shot.frame, index);
        let color = look.outline.filter(|_| is_dark(color)).unwrap_or(color);
        let amount = look.glow * (fullness * size.element_product()).max(least_area) / 4.0;
        let centre = camera.to_canvas(position(shot.frame, index));
        for band in bands_reached(bands, centre.y, 1.0) {
            band.points.push((centre.as_vec2(), color, amount as f32));
        }
        return;
    }
    let (bounds, figure) = (shot.outline(camera, index).grown(1.0), (class(look.glow), index));
    for place in camera.places(bounds.centre(), bounds.size()) {
        for band in bands_reached(bands, place.y, bounds.size().y / 2.0) {
            if band.figures.last() != Some(&figure) {
                band.figures.push(figure);
            }
        }
    }
}

fn paint_emitter(painter: &mut Painter, shot: &Shot, camera: &Camera, index: usize, class: i32) {
    let (body, color) = (&shot.frame.bodies[index], shot.scale.color(shot.frame, index));
    let glow = shot.look(body).map_or(0.0, |look| look.glow);
    let shines = is_dark(color) && shot.picture(body).is_none();
    let outline = glowing(shines.then(|| shot.edge_line(camera, index)).flatten());
    painter.with_opacity(glow / strongest(class), |painter| {
        paint_figure(painter, shot, camera, index, color, outline);
    });
}

/// Some whole rows of the grid.
struct Part<'a> {
    cells: &'a mut [Vec4],
    width: usize,
    /// The number of the first.
    top: usize,
}

impl Part<'_> {
    /// The row of the grid with this number, if it is one of these.
    #[inline]
    fn row(&mut self, y: usize) -> Option<&mut [Vec4]> {
        self.cells.get_mut(y.checked_sub(self.top)? * self.width..)?.get_mut(..self.width)
    }

    /// Shares a point among nine cells by a quadratic B-spline, which is as wide wherever it lies.
    #[inline]
    fn add_point(
        &mut self,
        (place, Color([red, green, blue, opacity]), amount): (Vec2, Color, f32),
    ) {
        // In cells, from the corner of the second one.
        let place = (place - 3.0) / 2.0;
        if !(place.x >= 0.0 && place.y >= 0.0 && place.x < (self.width - 2) as f32) {
            return;
        }
        let [(x, across), (y, down)] = place.to_array().map(|place| {
            let share = place - (place as u32) as f32;
            let [before, after] = [1.0 - share, share].map(|side| side * side / 2.0);
            (place as u32 as usize, [before, 1.0 - before - after, after])
        });
        let light = levels(u32::from_be_bytes([255, red, green, blue]))
            * (amount * f32::from(opacity) / (255.0 * 255.0));
        for (y, down) in (y..).zip(down) {
            let Some(row) = self.row(y) else { continue };
            for (cell, across) in row[x..x + 3].iter_mut().zip(across) {
                *cell += light * (across * down);
            }
        }
    }

    /// Adds `strength` times what `paint` paints on the samples. `samples` is memory.
    fn add_painted(
        &mut self,
        samples: &mut Vec<u32>,
        camera: &Camera,
        strength: f64,
        paint: impl FnOnce(&mut Painter),
    ) {
        let width = 2 * self.width + 2;
        samples.clear();
        samples.resize(width * (2 * self.cells.len() / self.width + 2), 0);
        let mut painter = Painter::of_band(samples, width, 2 * self.top);
        if camera.wraps && camera.turn.is_none() {
            // A body's image beyond the edge appears at once, but it enters the room bit by bit.
            painter.clip_to(camera.room);
        }
        paint(&mut painter);
        let (unit, mut lit) = (strength as f32 / (64.0 * 255.0), Vec::new());
        for (y, row) in (2 * self.top..).zip(samples.chunks(width)) {
            lit.clear();
            for (x, near) in row.windows(4).step_by(2).enumerate() {
                if near[0] | near[1] | near[2] | near[3] != 0 {
                    let [a, b, c, d] = [0, 1, 2, 3].map(|place| levels(near[place]));
                    lit.push((x, (a + d + (b + c) * 3.0) * unit));
                }
            }
            let weights = if y % 2 == 0 { [3.0, 1.0] } else { [1.0, 3.0] };
            for (y, weight) in [(y / 2).checked_sub(1), Some(y / 2)].into_iter().zip(weights) {
                if let Some(row) = y.and_then(|y| self.row(y)) {
                    lit.iter().for_each(|&(x, light)| row[x] += light * weight);
                }
            }
        }
    }
}
