//! The voice that `sound,on` gives an impact: lower for larger bodies, and louder for a harder one.

use flipbook_formats::animation::{Body, Event, EventKind, Frame};
use flipbook_formats::sound::Voice;

/// The semitones of the major pentatonic scale, any notes of which sound well together.
const SCALE: [f64; 5] = [0.0, 2.0, 4.0, 7.0, 9.0];
/// The degrees of that scale that are played, from C-1: C3 to C7.
const DEGREES: [i32; 2] = [20, 40];

pub(crate) struct Strike {
    pub voice: Voice,
    pub pitch: f64,
    pub gain: f64,
}

/// What the impacts of one frame are measured against.
pub(crate) struct Impacts<'a> {
    /// The frame and the one before, in which a body that has gone is still found.
    frames: [&'a Frame; 2],
    /// The picture's shorter side, in the scene's units.
    side: f64,
    /// The mean mass of a moving body.
    mass: f64,
}

impl<'a> Impacts<'a> {
    pub fn new(frames: [&'a Frame; 2], side: f64) -> Self {
        let moving = frames[0].bodies.iter().filter(|body| !body.fixed);
        let (count, mass) = moving
            .fold((0.0, 0.0), |(count, mass), body| (count + 1.0, mass + body.mass.unwrap_or(0.0)));
        Self { frames, side, mass: mass / count }
    }

    fn moving_body(&self, id: u32) -> Option<&Body> {
        let body = self.frames.iter().find_map(|frame| Some(&frame.bodies[frame.index_of(id)?]));
        body.filter(|body| !body.fixed)
    }

    /// `speed` is one side of the picture in a second of film, in the scene's units.
    pub fn strike(&self, event: &Event, speed: f64) -> Option<Strike> {
        let (voice, octaves) = match event.kind {
            EventKind::Bounce | EventKind::Wall | EventKind::Merge | EventKind::Absorb => {
                (Voice::Wood, 0)
            }
            EventKind::Shatter => (Voice::Bell, 2),
            _ => return None,
        };
        let bodies = [Some(event.a), event.b].into_iter().filter_map(|id| self.moving_body(id?));
        let (count, area, mobility) =
            bodies.fold((0.0, 0.0, 0.0), |(count, area, mobility), body| {
                let [width, height] = body.shape.size();
                (
                    count + 1.0,
                    area + width * height,
                    mobility + 1.0 / body.mass.unwrap_or(self.mass),
                )
            });
        // A body a fiftieth of the picture across plays C6, and one four times as large about C5.
        let size = (area / count).sqrt() / self.side;
        let degree = (35.0 - 3.0 * libm::log2(50.0 * size)).round() as i32;
        let weight = libm::pow(mobility * self.mass, -0.25).clamp(0.4, 2.5);
        let hardness = weight * event.impulse * mobility / speed;
        let gain = if event.kind == EventKind::Shatter { 0.6 } else { hardness / (hardness + 0.4) };
        (gain > 0.0).then(|| Strike { voice, pitch: pitch_of(degree + 5 * octaves), gain })
    }
}

fn pitch_of(degree: i32) -> f64 {
    let degree = degree.clamp(DEGREES[0], DEGREES[1]);
    12.0 * f64::from(degree / 5) + SCALE[degree as usize % 5]
}

/// The note of the scale that lies so many `steps` from one of its notes.
pub(crate) fn step_from(pitch: f64, steps: i32) -> f64 {
    let degree =
        (DEGREES[0]..DEGREES[1]).find(|&degree| pitch_of(degree) >= pitch).unwrap_or(DEGREES[1]);
    // Near an end of the range the steps move inwards as a whole, so that they stay different notes.
    pitch_of(degree.clamp(DEGREES[0] + 3, DEGREES[1] - 3) + steps)
}
