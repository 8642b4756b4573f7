//! Colours bodies by where they come to lie, which takes a first pass over the whole film.

use std::sync::Arc;

use flipbook_formats::animation::{Body, Frame};
use flipbook_formats::scene::{Photo, Scene};
use flipbook_formats::{Color, Picture, Stage};

use crate::Simulation;

/// The colours that a scene's photos give its bodies.
pub struct PhotoColors<'a> {
    stage: Stage,
    /// The photo of each look. Empty if none has one.
    photos: Vec<Option<&'a Picture>>,
    /// By id.
    colors: Vec<Color>,
    /// The latest list of bodies, and that list with its colours.
    painted: [Arc<Vec<Body>>; 2],
}

impl<'a> PhotoColors<'a> {
    /// Colours that are yet to be [observed](Self::observe_run).
    pub fn new(scene: &'a Scene) -> Self {
        let mut photos = vec![None; if scene.photos.is_empty() { 0 } else { scene.looks.len() }];
        for Photo { rows, picture } in &scene.photos {
            rows.iter()
                .for_each(|&row| photos[scene.rows[row as usize].look() as usize] = Some(picture));
        }
        Self { stage: scene.room.stage, photos, colors: Vec::new(), painted: Default::default() }
    }

    /// The first pass: runs a simulation of the scene to its end, for as long as it `goes_on` after the frame
    /// with a number. A fault ends this pass, and is reported by the one that is recorded.
    pub fn observe_run(
        &mut self,
        mut simulation: Simulation,
        mut goes_on: impl FnMut(u64) -> bool,
    ) {
        let mut frame = Frame::default();
        loop {
            simulation.capture(&mut frame);
            self.observe(&frame);
            if !goes_on(frame.index)
                || frame.index >= simulation.last_frame()
                || simulation.advance().is_err()
            {
                return;
            }
        }
    }

    /// Takes in the next frame of the first pass. Each body keeps the colour of the place where it was last.
    fn observe(&mut self, frame: &Frame) {
        let ids = frame.bodies.last().map_or(0, |body| body.id as usize + 1);
        self.colors.resize(ids.max(self.colors.len()), Photo::BLANK);
        for (index, body) in frame.bodies.iter().enumerate() {
            if let Some(photo) = self.photo_of(body) {
                let place = [frame.motion.x[index], frame.motion.y[index]];
                self.colors[body.id as usize] = color_at(photo, &self.stage, place);
            }
        }
    }

    /// Gives the bodies of a frame of the second pass their colours.
    pub fn paint(&mut self, frame: &mut Frame) {
        if self.photos.is_empty() {
            return;
        }
        if !Arc::ptr_eq(&self.painted[0], &frame.bodies) {
            let painted =
                |body: &Body| match self.photo_of(body).and(self.colors.get(body.id as usize)) {
                    Some(&color) => Body { color, ..*body },
                    None => *body,
                };
            self.painted =
                [frame.bodies.clone(), Arc::new(frame.bodies.iter().map(painted).collect())];
        }
        frame.bodies = self.painted[1].clone();
    }

    /// `None` also for a body that a change or a rule has given another colour.
    fn photo_of(&self, body: &Body) -> Option<&'a Picture> {
        self.photos
            .get(body.look as usize)
            .copied()
            .flatten()
            .filter(|_| body.color == Photo::BLANK)
    }
}

/// The colour of the nearest pixel of a photo that is stretched over the room.
fn color_at(photo: &Picture, stage: &Stage, place: [f64; 2]) -> Color {
    let pixel = |place: f64, room: u32, own: u32| {
        ((place / f64::from(room) * f64::from(own)) as u32).min(own - 1)
    };
    let [x, y] = stage.to_pixels(place);
    let (column, row) =
        (pixel(x, stage.width, photo.width()), pixel(y, stage.height, photo.height()));
    let Color(levels @ [.., opacity]) = photo.pixels()[(row * photo.width() + column) as usize];
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let [own, blank, opacity] =
            [levels[channel], Photo::BLANK.0[channel], opacity].map(u32::from);
        ((own * opacity + blank * (255 - opacity) + 127) / 255) as u8
    });
    Color::rgb(red, green, blue)
}
