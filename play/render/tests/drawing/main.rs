//! Pictures and ground truth of films that are made in memory, against their geometry.
#![allow(clippy::disallowed_methods, reason = "expected values come from other maths than ours")]

mod blur;
mod bonds;
mod camera;
mod curves;
mod forces;
mod labels;
mod looks;
mod trails;
mod views;

use std::convert::Infallible;
use std::f64::consts::PI;
use std::sync::Arc;

use flipbook_formats::animation::{Body, Frame, Header, Look, Shape};
use flipbook_formats::{Color, Origin, View, Walls};
use flipbook_render::truth::{Future, Truth};
use flipbook_render::{Canvas, FrameSource, Length, Rect, Renderer, Shot, ShotBuilder};
use glam::{DVec2, dvec2};

const SIDE: usize = 400;
const RED: Color = Color::rgb(255, 0, 0);
const BLUE: Color = Color::rgb(0, 0, 255);

/// A black room with open walls, with the origin in its middle and y up.
#[derive(Clone)]
struct Film {
    header: Header,
    frames: Vec<Frame>,
}

impl FrameSource for Film {
    type Error = Infallible;

    fn header(&self) -> &Header {
        &self.header
    }

    fn length(&mut self) -> Result<Length, Infallible> {
        let frames = self.frames.len() as u64;
        Ok(Length { frames, is_growing: false, expected: frames })
    }

    fn read(&mut self, index: u64, frame: &mut Frame) -> Result<(), Infallible> {
        frame.clone_from(&self.frames[index as usize]);
        Ok(())
    }
}

impl Film {
    /// One frame with no bodies.
    fn new() -> Self {
        let mut header = Header::default();
        let stage = &mut header.stage;
        (stage.width, stage.height, stage.scale, stage.fps) = (SIDE as u32, SIDE as u32, 1.0, 10.0);
        (stage.origin, stage.walls) = (Origin::Center, Walls::Open);
        stage.background = Color::rgb(0, 0, 0);
        Self { header, frames: vec![Frame::default()] }
    }

    /// Adds a body of mass 1 to the first frame, and gives its own look.
    fn add(&mut self, shape: Shape, place: DVec2, angle: f64, color: Color) -> &mut Look {
        let (frame, id) = (&mut self.frames[0], self.header.looks.len() as u32);
        let body = Body { id, look: id, member: 0, shape, color, mass: Some(1.0), fixed: false };
        Arc::make_mut(&mut frame.bodies).push(body);
        let motion = &mut frame.motion;
        motion.x.push(place.x);
        motion.y.push(place.y);
        motion.angle.push(angle);
        for column in [&mut motion.vx, &mut motion.vy, &mut motion.spin] {
            column.push(0.0);
        }
        self.header.looks.push(Look::default());
        &mut self.header.looks[id as usize]
    }

    fn disc(&mut self, radius: f64, place: DVec2, color: Color) {
        self.add(Shape::Disc { radius }, place, 0.0, color);
    }

    fn body(&mut self, index: usize) -> &mut Body {
        &mut Arc::make_mut(&mut self.frames[0].bodies)[index]
    }

    /// Makes so many frames from the first, a tenth of a unit of time apart unless `change` says otherwise.
    fn animate(&mut self, count: u64, change: impl Fn(&mut Frame)) {
        let first = self.frames[0].clone();
        let frame = |index: u64| {
            let mut frame = first.clone();
            (frame.index, frame.time) = (index, index as f64 / 10.0);
            change(&mut frame);
            frame
        };
        self.frames = (0..count).map(frame).collect();
    }

    fn with_shot<T>(&self, position: f64, view: &View, look: impl FnOnce(&Shot) -> T) -> T {
        let Ok(data) = ShotBuilder::new(self.clone()).build(position, view);
        look(&data.shot(&self.header))
    }

    fn draw(&self, position: f64, view: &View) -> Picture {
        self.with_shot(position, view, Picture::of)
    }

    fn mask(&self, position: f64, view: &View) -> Vec<u32> {
        let mut pixels = vec![0; SIDE * SIDE];
        self.with_shot(position, view, |shot| Truth::new(shot, [SIDE; 2]).mask(&mut pixels));
        pixels
    }

    fn bounds(&self, position: f64, view: &View, index: usize) -> Rect {
        self.with_shot(position, view, |shot| Truth::new(shot, [SIDE; 2]).bounds(index))
    }

    /// The body that a click at a [`point`] chooses.
    fn pick(&self, position: f64, view: &View, at: DVec2) -> Option<usize> {
        self.with_shot(position, view, |shot| {
            let camera = Renderer::default().draw(shot, &mut Canvas::new(SIDE, SIDE));
            shot.body_at(&camera, pixel(at), 3.0)
        })
    }
}

#[derive(PartialEq)]
struct Picture(Canvas);

impl Picture {
    fn of(shot: &Shot) -> Self {
        let mut canvas = Canvas::new(SIDE, SIDE);
        Renderer::default().draw(shot, &mut canvas);
        Self(canvas)
    }

    /// Red, green and blue at a [`point`].
    fn at(&self, at: DVec2) -> [u8; 3] {
        let [_, levels @ ..] = self.0.pixels()[place(at)].to_be_bytes();
        levels
    }

    /// Whether a pixel at or beside a [`point`] is not dark.
    fn is_lit(&self, at: DVec2) -> bool {
        let around = [-0.5, 0.5].into_iter().flat_map(|x| [dvec2(x, -0.5), dvec2(x, 0.5)]);
        around.flat_map(|step| self.at(at + step)).any(|level| level > 40)
    }

    /// The area that red covers, and its centroid as a [`point`].
    fn red(&self) -> (f64, DVec2) {
        let shares = self.0.pixels().iter().map(|pixel| f64::from(pixel >> 16 & 255) / 255.0);
        let area: f64 = shares.clone().sum();
        (area, shares.enumerate().map(|(place, share)| point(place) * share).sum::<DVec2>() / area)
    }
}

/// The middle of a pixel, from the middle of the picture and with y up.
fn point(place: usize) -> DVec2 {
    (dvec2((place % SIDE) as f64, (place / SIDE) as f64) + 0.5 - SIDE as f64 / 2.0)
        * dvec2(1.0, -1.0)
}

/// A [`point`] from the top-left corner.
fn pixel(point: DVec2) -> DVec2 {
    point * dvec2(1.0, -1.0) + SIDE as f64 / 2.0
}

/// The inverse of [`point`].
fn place(point: DVec2) -> usize {
    pixel(point).y as usize * SIDE + pixel(point).x as usize
}

fn polar(radius: f64, degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians()) * radius
}

fn view(change: impl FnOnce(&mut View)) -> View {
    let mut view = View::default();
    change(&mut view);
    view
}

/// Holds a mask to a signed distance, wherever that leaves no doubt.
#[track_caller]
fn assert_mask(mask: &[u32], label: u32, distance: impl Fn(DVec2) -> f64) {
    assert!(mask.contains(&label));
    for (place, &found) in mask.iter().enumerate() {
        let distance = distance(point(place));
        assert!(distance.abs() < 0.02 || (found == label) == (distance < 0.0), "{}", point(place));
    }
}
