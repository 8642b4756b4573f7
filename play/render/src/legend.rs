//! The legend of `color_by`. It keeps to the corner that is emptiest over the film, behind the bodies.

use flipbook_formats::ColorBy;
use glam::DVec2;

use crate::labels::{small_print, veil};
use crate::{Align, Camera, ColorScale, Painter, Rect, Shot, Typeface};
use crate::{brief, captions, ink, measure, units};

/// The corners in shares of the picture, in the order of preference.
const CORNERS: [DVec2; 4] = [DVec2::ONE, DVec2::X, DVec2::Y, DVec2::ZERO];

/// Where the legend stands throughout a film.
#[derive(Clone, Copy, Default)]
pub(crate) struct LegendPlace {
    /// An index into [`CORNERS`].
    corner: usize,
    /// Whether it lies over the bodies, since they would hide it in any corner.
    pub is_in_front: bool,
}

/// What would meet the legend in each corner, summed over some shots.
#[derive(Default)]
pub(crate) struct Occupancy {
    /// The share of its cells that bodies reach into.
    bodies: [f64; 4],
    /// The share of the cells' middles that they cover.
    hidden: [f64; 4],
    /// 1 where it meets a graph, a caption or the scale of the forces.
    overlays: [f64; 4],
    shots: f64,
}

impl Occupancy {
    pub fn include(&mut self, shot: &Shot) {
        /// The legend is tested in so many cells, each a bit.
        const CELLS: [u32; 2] = [12, 5];
        let [width, height] = shot.view.picture(&shot.header.stage);
        let camera = Camera::new(shot, width as usize, height as usize);
        let areas = [0, 1, 2, 3].map(|corner| area(&camera, corner));
        let cell = areas[0].size() / DVec2::new(CELLS[0].into(), CELLS[1].into());
        let mut masks = [[0u64; 2]; 4];
        for (index, body) in shot.frame.bodies.iter().enumerate() {
            let outline = shot.outline(&camera, index);
            for (area, [reached, hidden]) in areas.iter().zip(&mut masks) {
                if !outline.overlaps(*area) || shot.is_fluid(body) {
                    continue;
                }
                for bit in 0..CELLS[0] * CELLS[1] {
                    let place = DVec2::new((bit % CELLS[0]).into(), (bit / CELLS[0]).into());
                    let rect = Rect::new(area.min + place * cell, cell);
                    if *hidden >> bit & 1 == 0 && rect.overlaps(outline) {
                        let nearest = shot.nearest(&camera, index, rect.centre());
                        *reached |= u64::from(rect.contains(nearest)) << bit;
                        *hidden |= u64::from(nearest.distance(rect.centre()) < 1e-6) << bit;
                    }
                }
            }
        }
        let mut overlays = measure::graph_areas(shot.header, &camera);
        overlays.extend(captions::standing_areas(shot, &camera));
        for (corner, area) in areas.into_iter().enumerate() {
            let has_scale_bar = shot.view.forces && CORNERS[corner] == DVec2::Y;
            let is_taken = has_scale_bar || overlays.iter().any(|other| other.overlaps(area));
            self.overlays[corner] += f64::from(u8::from(is_taken));
            let [reached, hidden] = masks[corner]
                .map(|mask| f64::from(mask.count_ones()) / f64::from(CELLS[0] * CELLS[1]));
            self.bodies[corner] += reached;
            self.hidden[corner] += hidden;
        }
        self.shots += 1.0;
    }

    pub fn place(&self) -> LegendPlace {
        let cost = |corner: usize| self.bodies[corner] + 2.0 * self.overlays[corner];
        let corner = (0..4).min_by(|&a, &b| cost(a).total_cmp(&cost(b))).unwrap_or(0);
        LegendPlace { corner, is_in_front: self.hidden[corner] > 0.75 * self.shots }
    }
}

fn area(camera: &Camera, corner: usize) -> Rect {
    let size = small_print(camera);
    let (inner, own) = (camera.picture.grown(-0.8 * size), DVec2::new(13.4, 4.2) * size);
    Rect::new((inner.min + CORNERS[corner] * (inner.size() - own)).round(), own.round())
}

/// The area of a shot's legend, if it has one.
pub(crate) fn shown(shot: &Shot, camera: &Camera) -> Option<Rect> {
    (shot.view.legend && shot.scale.by != ColorBy::Own).then(|| area(camera, shot.legend.corner))
}

pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    let Some(area) = shown(shot, camera).filter(|&area| painter.reaches(area)) else { return };
    let (ColorScale { by, low, high }, size) = (shot.scale, small_print(camera));
    let bar = Rect::new(
        (area.min + DVec2::new(0.7, 1.8) * size).round(),
        (DVec2::new(12.0, 0.7) * size).round(),
    );
    painter.rectangle(area, veil(shot));
    for column in 0..bar.size().x as usize {
        let slice = Rect::new(bar.min + DVec2::X * column as f64, DVec2::new(1.0, bar.size().y));
        painter.rectangle(slice, ColorScale::ramp(column as f64 / bar.size().x));
    }
    let (color, below) = (ink(shot.header.stage.background, 225), bar.max.y + 0.8 * size);
    let column = if by == ColorBy::Load { "force".to_owned() } else { by.to_string() };
    let title = units::title(shot.header, &by.to_string(), &column);
    for (text, at, size, align) in [
        (title, bar.min - DVec2::Y * 0.9 * size, size, Align::Left),
        (brief(low.min(high), 3), DVec2::new(bar.min.x, below), 0.85 * size, Align::Left),
        (brief(high, 3), DVec2::new(bar.max.x, below), 0.85 * size, Align::Right),
    ] {
        painter.line(&Typeface::of(shot.header).line(&text, size), at, align, color);
    }
}
