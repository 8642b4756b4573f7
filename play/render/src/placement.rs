//! Where each body of a shot lies on the canvas.

use flipbook_formats::animation::{Body, Shape};
use glam::DVec2;

use crate::reference_frame::inverse;
use crate::shot::position;
use crate::{Camera, Rect, Shot};

impl Shot<'_> {
    /// A body's centre of mass from the middle of its box, as shares of its size.
    #[inline]
    pub(crate) fn centre(&self, body: &Body) -> DVec2 {
        match body.shape {
            Shape::Disc { .. } => DVec2::ZERO,
            Shape::Rectangle { .. } => {
                self.look(body).map_or(DVec2::ZERO, |look| look.centre.into())
            }
            Shape::Ring { radius, arc, .. } => {
                DVec2::from_angle(-arc.to_radians() / 2.0)
                    * (body.ring_eccentricity() / radius / 2.0)
            }
        }
    }

    /// Its box on the canvas, which is to be turned about its middle.
    pub(crate) fn rect(&self, camera: &Camera, index: usize) -> Rect {
        let (body, place) =
            (&self.frame.bodies[index], camera.to_canvas(position(self.frame, index)));
        let (size, centre) = (self.size(camera, body), self.centre(body));
        if centre == DVec2::ZERO {
            return Rect::around(place, size);
        }
        // A centre of mass that has been rounded must not take a sprite off its whole pixels.
        let corner = place - self.turn(camera, index).rotate(centre * size) - size / 2.0;
        let rounding =
            self.frame.rounding.map_or(0.0, |rounding| rounding.position * camera.gain.x / 2.0);
        let is_whole =
            (corner - corner.round()).abs().cmple(DVec2::splat(rounding.min(0.02) + 1e-9));
        Rect::new(DVec2::select(is_whole, corner.round(), corner), size)
    }

    /// The width and height in pixels at which a body is drawn.
    #[inline]
    pub(crate) fn size(&self, camera: &Camera, body: &Body) -> DVec2 {
        let size = DVec2::from(body.shape.size());
        match self.look(body).and_then(|look| look.draw_radius) {
            Some(radius) => {
                size * (2.0 * radius * camera.fit / size.max_element()).max(camera.gain.x)
            }
            None => size * camera.gain.x,
        }
    }

    /// The point of a body that is nearest to a pixel. Any but a ring or a path counts as its box.
    pub(crate) fn nearest(&self, camera: &Camera, index: usize, pixel: DVec2) -> DVec2 {
        if let Some(curve) = self.curve(camera, index) {
            return curve.nearest(pixel);
        }
        let (rect, turn) = (self.rect(camera, index), self.turn(camera, index));
        let own = inverse(turn).rotate(pixel - rect.centre());
        pixel - turn.rotate(own - own.max(-rect.size() / 2.0).min(rect.size() / 2.0))
    }

    /// The place among the frame's bodies of the one that shows nearest to a pixel, within `reach`.
    /// It is a fluid only if no other body is there.
    pub fn body_at(&self, camera: &Camera, pixel: DVec2, reach: f64) -> Option<usize> {
        let distance = |index: usize| self.nearest(camera, index, pixel).distance(pixel);
        let is_fluid = |index: usize| self.is_fluid(&self.frame.bodies[index]);
        let near = (0..self.frame.bodies.len()).rev().map(|index| (distance(index), index));
        near.filter(|(distance, _)| *distance <= reach)
            .min_by(|a, b| is_fluid(a.1).cmp(&is_fluid(b.1)).then(a.0.total_cmp(&b.0)))
            .map(|(_, index)| index)
    }

    /// Where the body at `index` shows.
    pub fn outline(&self, camera: &Camera, index: usize) -> Rect {
        let rect = self.rect(camera, index);
        if matches!(self.frame.bodies[index].shape, Shape::Disc { .. }) {
            return rect;
        }
        if let Some(curve) = self.curve(camera, index) {
            return curve.bounds();
        }
        let turn = self.turn(camera, index);
        Rect::around(rect.centre(), rect.size().x * turn.abs() + rect.size().y * turn.perp().abs())
    }

    /// Where it shows with its [`same_object`](Self::same_object).
    pub(crate) fn whole_outline(&self, camera: &Camera, index: usize) -> Rect {
        let outlines = self.same_object(self.frame, index).map(|index| self.outline(camera, index));
        Rect::holding(&outlines.flat_map(|rect| [rect.min, rect.max]).collect::<Vec<_>>())
    }
}
