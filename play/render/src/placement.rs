//! Where each body of a shot lies on the canvas.

use flipbook_formats::Picture;
use flipbook_formats::animation::{Body, Shape, Shard};
use glam::{DAffine2, DVec2};

use crate::angles;
use crate::paint::{PixelGrid, edges_of, nearest_on};
use crate::reference_frame::inverse;
use crate::shot::position;
use crate::{Camera, Rect, Shot};

/// The corners of a body's box, from its middle and as shares of its size.
pub(crate) const BOX: [[f64; 2]; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

impl<'a> Shot<'a> {
    /// The outline of a body that was cut out of another. One that has merged since is a disc.
    #[inline]
    pub(crate) fn shard(&self, body: &Body) -> Option<&'a Shard> {
        matches!(body.shape, Shape::Rectangle { .. }).then(|| self.frame.shard(body.id))?
    }

    /// The corners of its polygon in the terms of [`BOX`]. It has none if it is a box or is round.
    pub(crate) fn corners(&self, body: &Body) -> &'a [[f64; 2]] {
        match (self.shard(body), body.shape, self.look(body)) {
            (Some(shard), ..) => &shard.points,
            (_, Shape::Rectangle { .. }, Some(look)) => &look.points,
            _ => &[],
        }
    }

    /// The picture that a body shows at this moment.
    pub(crate) fn picture(&self, body: &Body) -> Option<&'a Picture> {
        let look = self.look(body).filter(|look| look.picture.is_some() && !look.particles)?;
        // A copy that a strobe has left keeps the picture of its own frame.
        let is_present = self.position as u64 == self.frame.index;
        let position = if is_present { self.position } else { self.frame.index as f64 };
        self.header.pictures.get(look.picture_at(position / self.header.stage.fps)? as usize)
    }

    /// From the terms of [`BOX`] to shares of the body's picture, from the top-left corner of that.
    pub(crate) fn box_to_picture(&self, body: &Body) -> DAffine2 {
        let [left, top, right, bottom] =
            self.shard(body).map_or([0.0, 0.0, 1.0, 1.0], |own| own.window);
        let window = Rect { min: DVec2::new(left, top), max: DVec2::new(right, bottom) };
        DAffine2::from_translation(window.centre()) * DAffine2::from_scale(window.size())
    }

    /// The side of a square with the area of the picture, in its own pixels. Halos and outlines grow with it.
    pub(crate) fn picture_side(&self) -> f64 {
        self.view.picture(&self.header.stage).map(f64::from).iter().product::<f64>().sqrt()
    }

    /// The pixels of the room, if `pixel_snap` puts a body on them. While the camera follows or turns,
    /// they hold still on the canvas as those of a screen do, so that what is followed does not shake.
    #[inline]
    pub(crate) fn pixel_grid(&self, camera: &Camera, body: &Body) -> Option<PixelGrid> {
        self.look(body).filter(|look| self.view.pixel_snap && look.picture.is_some())?;
        let stage = &self.header.stage;
        let pitch = camera.gain.x * stage.scale;
        let is_carried = camera.turn.is_some() || !self.view.follow.is_empty();
        let middle = if is_carried { camera.window } else { camera.room }.centre();
        let half = DVec2::new(stage.width.into(), stage.height.into()) * (pitch / 2.0);
        Some(if pitch < 1.0 {
            PixelGrid::CANVAS
        } else {
            PixelGrid { origin: middle - half, pitch }
        })
    }

    /// The most pixels by which any part of a body lies from its place in the film.
    pub(crate) fn reach(&self, camera: &Camera, body: &Body) -> f64 {
        let size = self.size(camera, body);
        if let Shape::Ring { radius, thickness, arc } = body.shape {
            let end = angles::direction(arc.to_radians() / 2.0) * (radius - thickness / 2.0);
            let reach = end.distance(DVec2::X * body.ring_eccentricity()) + thickness / 2.0;
            // A hairline is drawn a pixel wide.
            return reach / radius * size.x / 2.0 + 1.0;
        }
        let snap = self.pixel_grid(camera, body).map_or(0.0, |grid| 2.0 * grid.pitch);
        (size * (self.centre(body).abs() + 0.5)).length() + snap
    }

    /// A body's centre of mass from the middle of its box, as shares of its size.
    #[inline]
    pub(crate) fn centre(&self, body: &Body) -> DVec2 {
        match body.shape {
            Shape::Disc { .. } => DVec2::ZERO,
            Shape::Rectangle { .. } => match self.shard(body) {
                Some(shard) => shard.centre.into(),
                None => self.look(body).map_or(DVec2::ZERO, |look| look.centre.into()),
            },
            Shape::Ring { radius, arc, .. } => {
                angles::direction(-arc.to_radians() / 2.0)
                    * (body.ring_eccentricity() / radius / 2.0)
            }
        }
    }

    /// Its box on the canvas, which is to be turned about its middle.
    pub(crate) fn rect(&self, camera: &Camera, index: usize) -> Rect {
        let (body, rect) = (&self.frame.bodies[index], self.true_rect(camera, index));
        // Shards stay where they are, or they would not fit together.
        match self.pixel_grid(camera, body).filter(|_| self.shard(body).is_none()) {
            Some(grid) => {
                let size = (rect.size() / grid.pitch).round().max(DVec2::ONE) * grid.pitch;
                Rect::new(grid.nearest_corner(rect.centre() - size / 2.0), size)
            }
            None => rect,
        }
    }

    /// The same before `pixel_snap` moves it.
    pub(crate) fn true_rect(&self, camera: &Camera, index: usize) -> Rect {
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

    /// The point of a body that is nearest to a pixel. Any but a ring, a path or a shard counts as its box.
    pub fn nearest(&self, camera: &Camera, index: usize, pixel: DVec2) -> DVec2 {
        if let Some(curve) = self.curve(camera, index) {
            return curve.nearest(pixel);
        }
        let (rect, turn) = (self.rect(camera, index), self.turn(camera, index));
        let own = inverse(turn).rotate(pixel - rect.centre());
        let nearest = match self.shard(&self.frame.bodies[index]) {
            Some(shard) if encloses(&shard.points, own / rect.size()) => own,
            Some(shard) => {
                let corners: Vec<_> =
                    shard.points.iter().map(|&share| DVec2::from(share) * rect.size()).collect();
                let on_edges = edges_of(&corners).map(|edge| nearest_on(edge, own));
                on_edges
                    .min_by(|a, b| a.distance(own).total_cmp(&b.distance(own)))
                    .unwrap_or_default()
            }
            None => own.max(-rect.size() / 2.0).min(rect.size() / 2.0),
        };
        pixel - turn.rotate(own - nearest)
    }

    /// The place among the frame's bodies of the one that shows nearest to a pixel, within `reach`.
    /// It is a fluid only if no other body is there.
    pub fn body_at(&self, camera: &Camera, pixel: DVec2, reach: f64) -> Option<usize> {
        self.bodies_at(camera, pixel, reach).first().copied()
    }

    /// The places of all bodies within `reach` of a pixel: the nearest and the uppermost first, and fluids last.
    pub fn bodies_at(&self, camera: &Camera, pixel: DVec2, reach: f64) -> Vec<usize> {
        let distance = |index: usize| self.nearest(camera, index, pixel).distance(pixel);
        let is_fluid = |index: usize| self.is_fluid(&self.frame.bodies[index]);
        let all = (0..self.frame.bodies.len()).rev().map(|index| (distance(index), index));
        let mut near: Vec<_> = all.filter(|(distance, _)| *distance <= reach).collect();
        near.sort_by(|a, b| is_fluid(a.1).cmp(&is_fluid(b.1)).then(a.0.total_cmp(&b.0)));
        near.into_iter().map(|(_, index)| index).collect()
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
        if let Some(shard) = self.shard(&self.frame.bodies[index]) {
            let place = |&share| rect.centre() + turn.rotate(DVec2::from(share) * rect.size());
            return Rect::holding(&shard.points.iter().map(place).collect::<Vec<_>>());
        }
        Rect::around(rect.centre(), rect.size().x * turn.abs() + rect.size().y * turn.perp().abs())
    }

    /// Where it shows with its [`same_object`](Self::same_object).
    pub(crate) fn whole_outline(&self, camera: &Camera, index: usize) -> Rect {
        let outlines = self.same_object(self.frame, index).map(|index| self.outline(camera, index));
        Rect::holding(&outlines.flat_map(|rect| [rect.min, rect.max]).collect::<Vec<_>>())
    }
}

/// A point on an edge is in one of the two polygons that share it.
pub(crate) fn encloses(corners: &[[f64; 2]], point: DVec2) -> bool {
    let crosses = |(&[ax, ay], &[bx, by]): (&[f64; 2], &[f64; 2])| {
        (ay > point.y) != (by > point.y) && point.x < ax + (point.y - ay) / (by - ay) * (bx - ax)
    };
    corners.iter().zip(corners.iter().cycle().skip(1)).filter(|&edge| crosses(edge)).count() % 2
        == 1
}
