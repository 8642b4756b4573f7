//! Makes the sound of a Flipbook film from its cues and impacts, with the same samples on every machine.
//!
//! A [`Score`] turns frames into notes, and a [`Track`] mixes those. Each sample depends on the notes of a
//! bounded time around it, so the sound of a range of frames is just that part of the whole film's.

mod clock;
mod impacts;
mod limiter;
mod score;
mod thinning;
mod track;
mod voices;

use flipbook_formats::sound::Instrument;
pub use score::{Score, Span};
pub use track::Track;

/// Samples in a second.
pub const RATE: u32 = 48_000;

#[derive(Clone, Copy, Debug)]
struct Note {
    /// In samples from the start of the film.
    start: i64,
    /// The row of `[sound]` that plays it. `None` for the voice of an impact.
    row: Option<u32>,
    instrument: Instrument,
    /// A MIDI note number.
    pitch: f64,
    /// A factor for its amplitude.
    gain: f64,
    /// From −1 at the left edge of the picture to 1 at the right.
    pan: f64,
}

/// So many seconds in samples.
const fn samples(seconds: f64) -> i64 {
    (seconds * RATE as f64) as i64
}

/// The ratio of two frequencies that are so many semitones apart.
fn interval(semitones: f64) -> f64 {
    libm::exp2(semitones / 12.0)
}
