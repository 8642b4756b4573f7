//! What the editor draws over the picture: the room's edge, the selected body with its handles and its coming
//! path, and what is being drawn.

use flipbook_formats::kurbo::{self, PathEl};
use flipbook_formats::{Color, RoomShape, Stage};
use flipbook_render::{Painter, Rect, angles};
use flipbook_viewer::theme::{ACCENT, AMBER, DIM, GROUND};
use glam::DVec2;

use super::commands::Tool;
use super::projection::{Figure, Projection};
use super::shapes;

pub struct Overlay<'a, 'b> {
    pub painter: &'a mut Painter<'b>,
    pub projection: Projection,
}

fn circle() -> impl Iterator<Item = DVec2> {
    const PIECES: u32 = 96;
    (0..=PIECES)
        .map(|step| angles::direction(f64::from(step) * std::f64::consts::TAU / f64::from(PIECES)))
}

fn square() -> impl Iterator<Item = DVec2> {
    [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)].into_iter().map(DVec2::from)
}

/// The points around a shape of half size 1.
fn around(is_round: bool) -> Vec<DVec2> {
    if is_round { circle().collect() } else { square().collect() }
}

impl Overlay<'_, '_> {
    fn line(&mut self, pixels: impl IntoIterator<Item = DVec2>, width: f64, color: Color) {
        let pixels: Vec<DVec2> = pixels.into_iter().collect();
        pixels.windows(2).for_each(|ends| {
            self.painter.segment([ends[0], ends[1]], width * self.projection.unit, color)
        });
    }

    pub fn edge(&mut self, stage: &Stage) {
        let (camera, is_round) = (self.projection.camera, stage.room_shape == RoomShape::Circle);
        let half = DVec2::new(stage.width.into(), stage.height.into()) / 2.0;
        let reach = if is_round { DVec2::splat(half.min_element()) } else { half };
        let pixel =
            |way: DVec2| camera.to_canvas(stage.to_scene((half + way * reach).into()).into());
        self.line(around(is_round).into_iter().map(pixel), 2.0, DIM);
    }

    /// Dots at equal times show the speed, and need no care where a body wraps.
    pub fn path(&mut self, path: &[DVec2]) {
        let [red, green, blue, _] = ACCENT.0;
        let dots: Vec<&DVec2> = path.iter().step_by(path.len().div_ceil(90).max(2)).collect();
        for (number, &&point) in dots.iter().enumerate().skip(1) {
            let color = Color([red, green, blue, (240 - 190 * number / dots.len()) as u8]);
            self.painter.disc(
                self.projection.camera.to_canvas(point),
                1.7 * self.projection.unit,
                color,
            );
        }
    }

    pub fn figure(&mut self, figure: Figure, has_handles: bool) {
        let projection @ Projection { unit, .. } = self.projection;
        let outline = around(figure.is_round())
            .into_iter()
            .map(|way| projection.point_of(figure, way, way * Projection::MARGIN));
        self.line(outline, 1.5, ACCENT);
        if has_handles {
            let [turn, corner] = projection.handles(figure);
            self.line(
                [
                    projection.point_of(figure, DVec2::NEG_Y, DVec2::NEG_Y * Projection::MARGIN),
                    turn,
                ],
                1.5,
                ACCENT,
            );
            self.point(turn, ACCENT);
            self.painter.rectangle(Rect::around(corner, DVec2::splat(9.0 * unit)), ACCENT);
        }
        let (centre, tip) = (
            projection.camera.to_canvas(figure.centre),
            projection.tip(figure.centre, figure.velocity),
        );
        if centre.distance(tip) > 2.0 {
            self.painter.arrow(centre, tip - centre, 2.0 * unit, AMBER);
            self.painter.disc(tip, 4.0 * unit, AMBER);
        }
    }

    /// A handle, or a point that has been clicked.
    pub fn point(&mut self, pixel: DVec2, color: Color) {
        self.painter.disc(pixel, 5.5 * self.projection.unit, color);
        self.painter.disc(pixel, 3.0 * self.projection.unit, GROUND);
    }

    /// The points of the scene that have been clicked for a polygon, a track or a bond, and the way on to the mouse.
    pub fn sketch(&mut self, tool: Tool, points: &[DVec2], mouse: DVec2) {
        let camera = self.projection.camera;
        let mut pixels: Vec<DVec2> = points
            .iter()
            .chain([&self.projection.place(mouse)])
            .map(|&point| camera.to_canvas(point))
            .collect();
        pixels.dedup();
        if tool == Tool::Track {
            let curve = shapes::spline(&std::mem::take(&mut pixels));
            kurbo::flatten(curve, 0.2, |element| {
                if let PathEl::MoveTo(point) | PathEl::LineTo(point) = element {
                    pixels.push(DVec2::new(point.x, point.y));
                }
            });
        }
        self.line(pixels, 2.0, AMBER);
        points.iter().for_each(|&point| self.point(camera.to_canvas(point), AMBER));
    }
}
