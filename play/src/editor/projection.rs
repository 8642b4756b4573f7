//! From the mouse's pixels to the scene's numbers, with no more digits than it can tell apart.

use flipbook_formats::animation::Shape;
use flipbook_render::{Camera, angles, decade, round_step};
use glam::DVec2;

use super::actions::rounded;
use super::selection::Selection;

/// An arrow is as long as the way in so many seconds of film.
const ARROW: f64 = 0.5;
/// Pixels that the mouse must go for a click to be a drag.
pub const SLACK: f64 = 4.0;

/// How the scene shows on screen.
#[derive(Clone, Copy)]
pub struct Projection {
    pub camera: Camera,
    /// Simulated time in a second of film.
    pub time_scale: f64,
    /// 1 if y grows down the screen, −1 if up.
    pub down: f64,
    /// `--ui-scale`.
    pub unit: f64,
    /// If places snap: the distance between the lines of the view's grid, or 0 for one that suits the zoom.
    pub grid: Option<f64>,
}

/// A body as the editor outlines it, in the scene's units.
#[derive(Clone, Copy)]
pub struct Figure {
    pub shape: Shape,
    /// The middle of its box, and its centre of mass.
    pub middle: DVec2,
    pub centre: DVec2,
    pub angle: f64,
    pub velocity: DVec2,
}

impl Figure {
    pub fn of(&Selection { body, middle, centre, angle, velocity, .. }: &Selection) -> Self {
        Self { shape: body.shape, middle, centre, angle, velocity }
    }

    /// One at rest.
    pub fn at(shape: Shape, middle: DVec2, angle: f64) -> Self {
        Self { shape, middle, centre: middle, angle, velocity: DVec2::ZERO }
    }

    pub fn is_round(self) -> bool {
        !matches!(self.shape, Shape::Rectangle { .. })
    }

    pub fn half_size(self) -> DVec2 {
        DVec2::from(self.shape.size()) / 2.0
    }
}

impl Projection {
    /// The length in the scene of a pixel.
    pub fn pixel(self) -> f64 {
        self.camera.to_scene(DVec2::X).distance(self.camera.to_scene(DVec2::ZERO))
    }

    /// The length of so many pixels of the controls, in one digit.
    pub fn usual(self, pixels: f64) -> f64 {
        rounded(pixels * self.unit * self.pixel(), 1)
    }

    /// What places and sizes are multiples of.
    fn step(self) -> f64 {
        match self.grid {
            Some(0.0) => round_step(7.0 * self.unit * self.pixel()),
            Some(spacing) => spacing,
            None => decade(1.5 * self.pixel()),
        }
    }

    pub fn snapped(self, point: DVec2) -> DVec2 {
        point.map(|value| multiple(value, self.step()))
    }

    /// A point with no digits that a pixel cannot show.
    pub fn to_a_pixel(self, point: DVec2) -> DVec2 {
        Self { grid: None, ..self }.snapped(point)
    }

    /// The point of the scene for a pixel.
    pub fn place(self, pixel: DVec2) -> DVec2 {
        self.snapped(self.camera.to_scene(pixel))
    }

    /// A size, which is never 0.
    pub fn size(self, length: f64) -> f64 {
        multiple(length.abs(), self.step()).max(self.step())
    }

    pub fn angle(self, degrees: f64) -> f64 {
        multiple(
            (degrees + 180.0).rem_euclid(360.0) - 180.0,
            if self.grid.is_some() { 5.0 } else { 0.5 },
        )
    }

    /// The degrees anticlockwise on screen at which a vector of the scene points.
    pub fn heading(self, vector: DVec2) -> f64 {
        -self.down * angles::angle_of(vector).to_degrees()
    }

    /// A vector of the scene for one that is given rightwards and downwards on a body at this angle.
    pub fn turned(self, angle: f64, vector: DVec2) -> DVec2 {
        angles::direction(-angle.to_radians()).rotate(vector) * DVec2::new(1.0, self.down)
    }

    /// The pixel of a point of a figure, which is given in half sizes and in pixels of the controls beyond those.
    pub fn point_of(self, figure: Figure, halves: DVec2, beyond: DVec2) -> DVec2 {
        let own = halves * figure.half_size() + beyond * self.unit * self.pixel();
        self.camera.to_canvas(figure.middle + self.turned(figure.angle, own))
    }

    /// Where the handle is that turns a figure, and the one that resizes it.
    pub fn handles(self, figure: Figure) -> [DVec2; 2] {
        let corner =
            DVec2::splat(if figure.is_round() { std::f64::consts::FRAC_1_SQRT_2 } else { 1.0 });
        [
            self.point_of(figure, DVec2::NEG_Y, DVec2::NEG_Y * 22.0),
            self.point_of(figure, corner, corner * Self::MARGIN),
        ]
    }

    /// Pixels of the controls between a figure and its outline.
    pub const MARGIN: f64 = 4.0;

    /// Where the arrow of a velocity ends.
    pub fn tip(self, centre: DVec2, velocity: DVec2) -> DVec2 {
        self.camera.to_canvas(centre + velocity * ARROW * self.time_scale)
    }

    pub fn velocity(self, centre: DVec2, tip: DVec2) -> DVec2 {
        if self.camera.to_canvas(centre).distance(tip) < SLACK * self.unit {
            return DVec2::ZERO;
        }
        let time = ARROW * self.time_scale;
        ((self.camera.to_scene(tip) - centre) / time)
            .map(|value| multiple(value, decade(1.5 * self.pixel() / time)))
    }
}

fn multiple(value: f64, step: f64) -> f64 {
    rounded((value / step).round() * step, 14)
}
