//! How wide the outline of a body is.

use flipbook_formats::animation::{Body, Shape};
use glam::DVec2;

use crate::paint::{Outline, edges_of};
use crate::{Camera, Shot};

/// The side of a square picture, in widths of an outline.
const LINES: f64 = 480.0;
/// Its least width in pixels of the picture, where the body has room for that.
const FINEST: f64 = 1.5;
/// Its greatest width in pixels of the canvas, since the work of tracing it grows with the square of that.
const WIDEST: f64 = 32.0;
/// The largest share of a body's thickness that it takes on each side.
const SHARE: f64 = 0.3;

impl Shot<'_> {
    /// The outline of the body at `index`, if it has one.
    #[inline]
    pub(crate) fn edge_line(&self, camera: &Camera, index: usize) -> Option<Outline> {
        let body = &self.frame.bodies[index];
        self.look(body)?.outline?;
        self.edge_line_for(camera, body, self.thickness(camera, index))
    }

    /// The outline that a body's look gives to something that is so many pixels thick.
    pub(crate) fn edge_line_for(
        &self,
        camera: &Camera,
        body: &Body,
        thickness: f64,
    ) -> Option<Outline> {
        let finest = if self.pixel_grid(camera, body).is_some() { 1.0 } else { FINEST };
        let width = ((self.picture_side() / LINES).max(finest) * camera.fit).min(WIDEST);
        Some(Outline { color: self.look(body)?.outline?, width: width.min(SHARE * thickness) })
    }

    /// Twice its area over its perimeter, in pixels: the width of a strip, or the radius of a disc.
    fn thickness(&self, camera: &Camera, index: usize) -> f64 {
        let body = &self.frame.bodies[index];
        let size = self.size(camera, body);
        if let Some(curve) = self.curve(camera, index) {
            return curve.thickness();
        }
        match (body.shape, self.corners(body)) {
            (Shape::Disc { .. }, _) => size.x / 2.0,
            (_, []) => size.element_product() / size.element_sum(),
            (_, shares) => {
                let corners: Vec<_> =
                    shares.iter().map(|&share| DVec2::from(share) * size).collect();
                let twice_area: f64 = edges_of(&corners).map(|[a, b]| a.perp_dot(b)).sum();
                twice_area.abs() / edges_of(&corners).map(|[a, b]| a.distance(b)).sum::<f64>()
            }
        }
    }
}
