//! What is true of a picture: which body each pixel shows, where it goes, and the box of each body.
//!
//! A pixel belongs to the topmost body that covers its middle. A body that is drawn as a point of
//! light has the one pixel that it lies in. A fluid has the pixels that no other body has.

use flipbook_formats::Picture;
use flipbook_formats::animation::Shape;
use glam::DVec2;

use crate::angles;
use crate::bodies::is_point;
use crate::objects::all_tiles;
use crate::paint::PixelGrid;
use crate::placement::{BOX, encloses};
use crate::reference_frame::inverse;
use crate::shot::{position, same_body, velocity};
use crate::{Camera, Painter, Rect, Shot, fluids};

/// A shot as it lies on a canvas.
pub struct Truth<'a> {
    shot: &'a Shot<'a>,
    camera: Camera,
    width: usize,
    /// The corners of each particle, in the order of the bodies.
    tiles: Vec<(usize, [DVec2; 4])>,
}

/// Where the pixels are to go.
#[derive(Clone, Copy)]
pub enum Future<'a> {
    /// To where they are in another picture.
    Picture(&'a Truth<'a>),
    /// On with their velocities for so much simulated time.
    After(f64),
}

impl<'a> Truth<'a> {
    /// The ground truth of a shot, for a canvas of this width and height.
    pub fn new(shot: &'a Shot<'a>, [width, height]: [usize; 2]) -> Self {
        let camera = Camera::new(shot, width, height);
        let tiles = all_tiles(shot, &camera).into_iter().map(|(index, tile)| (index, tile.corners));
        Self { shot, camera, width, tiles: tiles.collect() }
    }

    fn tile(&self, index: usize) -> Option<[DVec2; 4]> {
        Some(self.tiles[self.tiles.binary_search_by_key(&index, |tile| tile.0).ok()?].1)
    }

    /// The least box around the body at `index`, whatever hides it or cuts it off.
    pub fn bounds(&self, index: usize) -> Rect {
        let (shot, body) = (self.shot, &self.shot.frame.bodies[index]);
        if let Some(curve) = shot.curve(&self.camera, index) {
            return curve.bounds();
        }
        let (rect, turn) = (shot.rect(&self.camera, index), shot.turn(&self.camera, index));
        let holding = |shares: &[[f64; 2]]| {
            let place =
                |&share: &[f64; 2]| rect.centre() + turn.rotate(DVec2::from(share) * rect.size());
            Rect::holding(&shares.iter().map(place).collect::<Vec<_>>())
        };
        let picture = shot.picture(body).filter(|_| shot.shard(body).is_none());
        match (self.tile(index), body.shape, picture.map(rim), shot.corners(body)) {
            (Some(corners), ..) => Rect::holding(&corners),
            (_, Shape::Disc { .. }, ..) => rect,
            (_, _, Some(rim), _) if !rim.is_empty() => holding(&rim),
            (.., []) => holding(&BOX),
            (.., points) => holding(points),
        }
    }

    /// The pixels by which `pixel_snap` has moved the body at `index`.
    fn snap(&self, index: usize) -> DVec2 {
        let (shot, camera) = (self.shot, &self.camera);
        if self.tile(index).is_some() {
            return DVec2::ZERO;
        }
        shot.rect(camera, index).centre() - shot.true_rect(camera, index).centre()
    }

    /// Gives each pixel the id of its body plus 1, or 0.
    pub fn mask(&self, pixels: &mut [u32]) {
        self.stencil(pixels, |index| self.shot.frame.bodies[index].id.wrapping_add(1));
    }

    /// Gives each pixel the way in pixels, right and down, that what it shows is to go. In a room
    /// that wraps, that is the short way.
    pub fn flow(&self, future: Future, pixels: &mut [[f32; 2]]) {
        let mut owners = vec![0; pixels.len()];
        self.stencil(&mut owners, |index| index as u32 + 1);
        let (later, middle) = (self.later_camera(future), self.camera.window.centre());
        let drift = later.to_canvas(self.camera.middle) - middle;
        // What the turn and the zoom of the picture add to a vector on the canvas.
        let zoom = later.gain.x / self.camera.gain.x;
        let swing = later.turned(self.camera.unturned(DVec2::X)) * zoom - DVec2::X;
        let mut latest = (0, [DVec2::ZERO; 3]);
        for (y, (row, owners)) in
            pixels.chunks_mut(self.width).zip(owners.chunks(self.width)).enumerate()
        {
            for (x, (pixel, &owner)) in row.iter_mut().zip(owners).enumerate() {
                let point = DVec2::new(x as f64, y as f64) + 0.5;
                let mut way = DVec2::ZERO;
                if owner > 0 {
                    if latest.0 != owner {
                        latest = (owner, self.motion(owner as usize - 1, future));
                    }
                    let [centre, step, turn] = latest.1;
                    let arm = self.shortest(point - centre);
                    way = step + turn.rotate(arm) - arm;
                }
                if self.camera.window.contains(point) {
                    way += drift + swing.rotate(point + way - middle);
                }
                *pixel = way.as_vec2().into();
            }
        }
    }

    /// The camera of the picture to which the pixels go.
    fn later_camera(&self, future: Future) -> Camera {
        match future {
            Future::Picture(later) => later.camera,
            Future::After(time) => self.shot.orbit(self.shot.frame).map_or(self.camera, |orbit| {
                self.camera.through(orbit.after(time).transform_to(orbit))
            }),
        }
    }

    /// A body's centre of mass, its step and its turn, on a canvas that holds still.
    fn motion(&self, index: usize, future: Future) -> [DVec2; 3] {
        let frame = self.shot.frame;
        let coast = |time: f64| {
            let spin = frame.motion.spin.get(index).copied().unwrap_or(0.0);
            (velocity(frame, index) * time, angles::direction(-(spin * time).to_radians()))
        };
        let (snap, mut shift) = (self.snap(index), DVec2::ZERO);
        let (step, turn) = match future {
            Future::After(time) => coast(time),
            Future::Picture(later) => match same_body(frame, index, later.shot.frame) {
                None => coast(later.shot.frame.time - frame.time),
                Some(then) => {
                    shift = later.snap(then) - snap;
                    let turn = later.heading(then).rotate(inverse(self.heading(index)));
                    (position(later.shot.frame, then) - position(frame, index), turn)
                }
            },
        };
        [
            self.camera.to_canvas(position(frame, index)) + snap,
            self.shortest(self.camera.offset(step)) + shift,
            turn,
        ]
    }

    /// Where a body's own right would point on the canvas, were the picture not turned.
    fn heading(&self, index: usize) -> DVec2 {
        self.camera.unturned(match self.tile(index) {
            Some([a, b, c, d]) => (b - a + c - d).normalize_or(DVec2::X),
            None => self.shot.turn(&self.camera, index),
        })
    }

    fn shortest(&self, way: DVec2) -> DVec2 {
        let (camera, room) = (&self.camera, self.camera.room.size());
        if camera.wraps {
            way - camera.turned((camera.unturned(way) / room).round() * room)
        } else {
            way
        }
    }

    /// Labels the pixels in the order in which the picture is painted.
    fn stencil(&self, pixels: &mut [u32], label: impl Fn(usize) -> u32) {
        let shot = self.shot;
        let unless_taken =
            |label: u32| move |pixel: &mut u32| *pixel = if *pixel == 0 { label } else { *pixel };
        pixels.fill(0);
        for (index, body) in shot.frame.bodies.iter().enumerate() {
            if shot.is_particle(body) || shot.is_fluid(body) || !self.shows(index) {
                continue;
            }
            let (rect, label) = (shot.rect(&self.camera, index), label(index));
            if is_point(rect.size(), matches!(body.shape, Shape::Disc { .. })) {
                let dot = Rect::new(rect.centre().floor(), DVec2::ONE);
                self.visit(pixels, dot, None, |pixel, _| unless_taken(label)(pixel));
            } else {
                self.visit_body(pixels, index, |pixel| *pixel = label);
            }
        }
        for (index, corners) in &self.tiles {
            let (rect, label) = (Rect::holding(corners), label(*index));
            let corners = corners.map(|corner| (corner - rect.centre()).to_array());
            let grid = shot.pixel_grid(&self.camera, &shot.frame.bodies[*index]);
            self.visit(pixels, rect, grid, |pixel, arm| {
                *pixel = if encloses(&corners, arm) { label } else { *pixel }
            });
        }
        for index in fluids::regions(shot).into_iter().rev().filter(|&index| self.shows(index)) {
            self.visit_body(pixels, index, unless_taken(label(index)));
        }
    }

    fn shows(&self, index: usize) -> bool {
        let body = &self.shot.frame.bodies[index];
        let is_outlined = self.shot.look(body).is_some_and(|look| look.outline.is_some());
        self.shot.picture(body).is_some() || is_outlined || !body.color.is_clear()
    }

    /// Each pixel whose middle the body at `index` covers.
    fn visit_body(&self, pixels: &mut [u32], index: usize, visit: impl Fn(&mut u32)) {
        let (shot, camera, body) = (self.shot, &self.camera, &self.shot.frame.bodies[index]);
        if let Some(curve) = shot.curve(camera, index) {
            let mut painter = Painter::of_band(pixels, self.width, 0);
            painter.clip_to(camera.window);
            return curve.images(camera).for_each(|curve| painter.stencil(&curve, &visit));
        }
        let (rect, picture) = (shot.rect(camera, index), shot.picture(body));
        let is_disc = matches!(body.shape, Shape::Disc { .. });
        if is_disc && picture.is_none() {
            let reach = rect.size().x * rect.size().x / 4.0;
            return self.visit(pixels, rect, None, |pixel, arm| {
                if arm.length_squared() < reach {
                    visit(pixel);
                }
            });
        }
        let (turn_back, points) = (inverse(shot.turn(camera, index)), shot.corners(body));
        let (bounds, to_picture) = (shot.outline(camera, index), shot.box_to_picture(body));
        self.visit(pixels, bounds, shot.pixel_grid(camera, body), |pixel, arm| {
            let share = turn_back.rotate(arm + (bounds.centre() - rect.centre())) / rect.size();
            let is_inside = match points {
                _ if is_disc => share.length_squared() < 0.25,
                [] => Rect::around(DVec2::ZERO, DVec2::ONE).contains(share),
                points => encloses(points, share),
            };
            let is_opaque = |picture| is_opaque_at(picture, to_picture.transform_point2(share));
            if is_inside && picture.is_none_or(is_opaque) {
                visit(pixel);
            }
        });
    }

    /// Each pixel whose middle is in `rect` or in an image of it, with the way there from the centre.
    /// On a `grid`, the middle of the pixel's cell takes the place of its own.
    fn visit(
        &self,
        pixels: &mut [u32],
        rect: Rect,
        grid: Option<PixelGrid>,
        mut visit: impl FnMut(&mut u32, DVec2),
    ) {
        let (window, rect) = (self.camera.window, grid.map_or(rect, |grid| rect.grown(grid.pitch)));
        for centre in self.camera.places(rect.centre(), rect.size()) {
            let Rect { min, max } = Rect::around(centre, rect.size());
            let [first, end] =
                [min, max].map(|corner| (corner - 0.5).ceil().clamp(window.min, window.max));
            for y in first.y as usize..end.y as usize {
                let row = &mut pixels[y * self.width..][first.x as usize..end.x as usize];
                let start = DVec2::new(first.x, y as f64) + 0.5 - centre;
                for (x, pixel) in (0..).zip(row) {
                    let arm = start + DVec2::X * f64::from(x);
                    visit(pixel, grid.map_or(arm, |grid| grid.sample_point(centre + arm) - centre));
                }
            }
        }
    }
}

/// `share` is from the top-left corner of the picture, in its width and height.
fn is_opaque_at(picture: &Picture, share: DVec2) -> bool {
    let place = |share: f64, count: u32| ((share * f64::from(count)) as u32).min(count - 1);
    let (x, y) = (place(share.x, picture.width()), place(share.y, picture.height()));
    !picture.pixels()[(y * picture.width() + x) as usize].is_clear()
}

/// The outer corners of the first and last opaque pixel of each row, in the terms of [`BOX`].
fn rim(picture: &Picture) -> Vec<[f64; 2]> {
    let size = DVec2::new(picture.width().into(), picture.height().into());
    let rows = picture.pixels().chunks(picture.width() as usize).enumerate();
    let corners = rows.filter_map(|(y, row)| {
        let left = row.iter().position(|pixel| !pixel.is_clear())?;
        let right = row.iter().rposition(|pixel| !pixel.is_clear())? + 1;
        Some([[left, y], [right, y], [left, y + 1], [right, y + 1]])
    });
    corners.flatten().map(|[x, y]| (DVec2::new(x as f64, y as f64) / size - 0.5).into()).collect()
}
