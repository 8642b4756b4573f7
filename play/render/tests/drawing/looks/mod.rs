//! Shards, halos, outlines and sprites.

mod glow;
mod outlines;
mod shards;
mod sprites;

use super::*;

const GREEN: Color = Color::rgb(0, 255, 0);
const BLACK: Color = Color::rgb(0, 0, 0);

fn rectangle(width: f64, height: f64) -> Shape {
    Shape::Rectangle { width, height }
}

impl Film {
    /// Adds a picture with rows of this `width`, and gives its number.
    fn picture(&mut self, width: u32, pixels: &[Color]) -> Option<u32> {
        self.header.pictures.extend(flipbook_formats::Picture::new(width, pixels.to_vec()));
        Some(self.header.pictures.len() as u32 - 1)
    }

    /// The first frame, seen plainly.
    fn still(&self) -> Picture {
        self.draw(0.0, &View::default())
    }

    /// The first frame on a canvas with this side.
    fn enlarged(&self, side: usize, view: &View) -> Canvas {
        let mut canvas = Canvas::new(side, side);
        self.with_shot(0.0, view, |shot| Renderer::default().draw(shot, &mut canvas));
        canvas
    }
}

/// The largest difference between two pixels in red, green or blue.
fn difference(a: u32, b: u32) -> u8 {
    (0..3).map(|level| a.to_le_bytes()[level].abs_diff(b.to_le_bytes()[level])).max().unwrap()
}

#[test]
fn spin_marks_can_be_turned_off() {
    let mut film = Film::new();
    film.add(Shape::Disc { radius: 50.0 }, dvec2(-100.0, 0.0), 90.0, RED);
    film.add(
        Shape::Ring { radius: 50.0, thickness: 20.0, arc: 360.0 },
        dvec2(100.0, 0.0),
        90.0,
        RED,
    );
    let marks = [dvec2(-100.0, 28.0), dvec2(100.0, 40.0)];
    assert!(marks.iter().all(|&at| film.still().at(at)[1] > 100));
    let plain = film.draw(0.0, &view(|view| view.spin_marks = false));
    assert!(plain.0.pixels().iter().all(|pixel| pixel & 0xffff == 0));
}
