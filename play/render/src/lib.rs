//! Draws the frames of a Flipbook film, for the window and for export alike.

mod band;
mod camera;
mod canvas;
mod sprite;

use band::Band;
use camera::{Camera, Rect};
pub use canvas::Canvas;
use flipbook_formats::animation::{Body, Frame, Header, Shape};
use flipbook_formats::{Color, Walls};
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
        for (index, body) in frame.bodies.iter().enumerate() {
            let place =
                camera.place([frame.motion.x[index], frame.motion.y[index]], body.shape.size());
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

fn draw_body(band: &mut Band, header: &Header, body: &Body, place: Rect) {
    let is_disc = matches!(body.shape, Shape::Disc { .. });
    match header.picture(body) {
        Some(picture) => band.picture(place, picture, is_disc),
        None if is_disc => band.disc(place, body.color),
        None => band.rectangle(place, body.color),
    }
}
