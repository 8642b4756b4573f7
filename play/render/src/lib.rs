//! Draws the frames of a Flipbook film, for the window and for export alike.

mod band;
mod camera;
mod canvas;
mod sprite;

use band::Band;
use camera::{Camera, Rect};
pub use canvas::Canvas;
use flipbook_formats::animation::{Body, Frame, Header, Shape};
use flipbook_formats::{Color, RoomShape, Walls};
use rayon::prelude::*;

/// Beside a room whose shape is not the canvas's.
const LETTERBOX: Color = Color::rgb(0, 0, 0);

/// Draws a frame as large as fits on the canvas, in the middle. Later bodies cover earlier ones.
pub fn draw(header: &Header, frame: &Frame, canvas: &mut Canvas) {
    let (width, height) = (canvas.width(), canvas.height());
    let camera = Camera::fitting(&header.stage, width, height);
    let rows = height.div_ceil(2 * rayon::current_num_threads());
    canvas.pixels_mut().par_chunks_mut(width * rows).enumerate().for_each(|(index, pixels)| {
        let mut band = Band::new(pixels, width, index * rows);
        band.clear(LETTERBOX);
        band.clip_to(camera.room);
        band.clear(header.stage.background);
        if let Some(picture) = header.backdrop() {
            band.picture(camera.room, picture, false);
        }
        if header.stage.room_shape == RoomShape::Circle {
            band.round_wall(camera.room, header.stage.background);
        }
        for (index, body) in frame.bodies.iter().enumerate() {
            let place = camera
                .place([frame.motion.x[index], frame.motion.y[index]], drawn_size(header, body));
            if header.stage.walls == Walls::Wrap {
                place
                    .images_in(camera.room)
                    .for_each(|place| draw_body(&mut band, header, body, place));
            } else {
                draw_body(&mut band, header, body, place);
            }
        }
    });
}

/// A body's size, or that which its `draw_radius` gives it.
fn drawn_size(header: &Header, body: &Body) -> [f64; 2] {
    let size = body.shape.size();
    match header.looks.get(body.look as usize).and_then(|look| look.draw_radius) {
        Some(radius) => {
            size.map(|side| side / size[0].max(size[1]) * 2.0 * radius * header.stage.scale)
        }
        None => size,
    }
}

fn draw_body(band: &mut Band, header: &Header, body: &Body, place: Rect) {
    let is_disc = matches!(body.shape, Shape::Disc { .. });
    match header.picture(body) {
        Some(picture) => band.picture(place, picture, is_disc),
        None if is_disc => band.disc(place, body.color),
        None => band.rectangle(place, body.color),
    }
}
