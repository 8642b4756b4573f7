//! From the frames of a film to the notes that are heard.

use std::ops::RangeInclusive;

use flipbook_formats::animation::{Frame, Header};
use flipbook_formats::sound::{Instrument, MIDDLE_C};

use crate::clock::Clock;
use crate::impacts::{Impacts, Strike};
use crate::thinning::{self, Thinning};
use crate::{Note, Track, limiter, track, voices};

/// The part of a film whose sound is wanted, and its pace.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// Where it starts, in frames.
    pub first: f64,
    /// The samples from one frame to the next.
    pub samples_per_frame: f64,
    /// Its length in samples.
    pub samples: u64,
}

/// Gathers the notes of a span of a film.
pub struct Score<'a> {
    header: &'a Header,
    span: Span,
    thinning: Thinning,
}

impl<'a> Score<'a> {
    /// A score with no notes yet.
    pub fn new(header: &'a Header, span: Span) -> Self {
        Self { header, span, thinning: Thinning::default() }
    }

    /// The frames that bear on the span. Earlier ones may still be ringing.
    pub fn frames(&self) -> RangeInclusive<u64> {
        let Span { first, samples_per_frame, samples } = self.span;
        let after = (limiter::MARGIN as i64 + 2 * thinning::SLOT) as f64;
        let before = after + thinning::MEMORY as f64 + track::longest_note(&self.header.soundtrack);
        let last = first + (samples as f64 + after) / samples_per_frame;
        (first - before / samples_per_frame) as u64..=last.ceil() as u64
    }

    /// Whether anything may be heard on the way to a frame. If not, there is no need to add it.
    pub fn is_heard(&self, frame: &Frame) -> bool {
        !frame.cues.is_empty() || (self.header.soundtrack.has_impacts && !frame.events.is_empty())
    }

    /// Adds what has happened on the way to the third of four `frames` in a row. At an end of the film, the frame
    /// at that end stands for those that are missing. Frames come in their order.
    ///
    /// `pan` tells where a point of the scene shows, from −1 at the picture's left edge to 1 at its right.
    pub fn add(&mut self, frames: [&Frame; 4], pan: impl Fn([f64; 2]) -> f64) {
        let (Header { stage, soundtrack, .. }, [_, before, frame, _]) = (self.header, frames);
        let side = f64::from(stage.width.min(stage.height)) * stage.scale;
        let clock = Clock::new(frames.map(|frame| frame.time));
        // The first sample of a note, and the speed that crosses the picture in a second of film.
        let place = |time: f64| {
            let (share, rate) = clock.place(time);
            let position = frame.index as f64 - 1.0 + share;
            ((position * self.span.samples_per_frame).round() as i64, side / (rate * stage.fps))
        };
        let pan = |point| {
            Some(pan(point)).filter(|pan| !pan.is_nan()).map_or(0.0, |pan| pan.clamp(-1.0, 1.0))
        };
        let mut notes: Vec<(Note, Option<&[f64]>)> = Vec::new();
        for cue in &frame.cues {
            let (sound, (start, speed)) = (&soundtrack.sounds[cue.sound as usize], place(cue.time));
            let pitch = match sound.instrument {
                Instrument::Voice(voice) => voices::own_pitch(voice),
                Instrument::Recording(_) => MIDDLE_C,
            };
            let chord = cue
                .number
                .checked_rem(sound.notes.len() as u64)
                .map(|turn| &sound.notes[turn as usize][..]);
            let gain = sound.volume * strength(cue.speed / speed);
            let (row, instrument, pan) = (Some(cue.sound), sound.instrument, pan([cue.x, cue.y]));
            notes.push((Note { start, row, instrument, pitch, gain, pan }, chord));
        }
        if soundtrack.has_impacts {
            let impacts = Impacts::new([frame, before], side);
            for event in &frame.events {
                let (start, speed) = place(event.time);
                let Some(Strike { voice, pitch, gain }) = impacts.strike(event, speed) else {
                    continue;
                };
                let (instrument, pan) = (Instrument::Voice(voice), pan([event.x, event.y]));
                notes.push((Note { start, row: None, instrument, pitch, gain, pan }, None));
            }
        }
        notes.sort_by_key(|(note, _)| note.start);
        for (note, chord) in notes {
            self.thinning.add(note, chord.unwrap_or(&[note.pitch]));
        }
    }

    /// The track that plays the span.
    pub fn finish(self) -> Track<'a> {
        let first = (self.span.first * self.span.samples_per_frame).round() as i64;
        let span = first..first + self.span.samples as i64;
        Track::new(&self.header.soundtrack, self.thinning.finish(), span)
    }
}

/// How strongly a cue is played, for an impact at so many sides of the picture in a second. A tune is even, and only
/// the last small hops of a body fade away.
fn strength(speed: f64) -> f64 {
    const GENTLE: f64 = 0.03;
    if speed > 0.0 && speed.is_finite() { speed / (speed + GENTLE) } else { 1.0 }
}
