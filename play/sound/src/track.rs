//! Mixes notes into samples.

use std::collections::{BTreeMap, VecDeque};
use std::f64::consts::FRAC_PI_4;
use std::ops::Range;

use flipbook_formats::sound::{Instrument, MIDDLE_C, Recording, Soundtrack, Voice};

use crate::limiter::{self, BLOCK, MARGIN};
use crate::{Note, RATE, interval, samples, voices};

/// The samples that are mixed at a time.
const PIECE: i64 = 1024 * BLOCK as i64;
/// A note is ended by the one of its row that comes so many later.
const POLYPHONY: usize = 48;
/// The time in which such a note, and the track at its end, fade out.
const FADE: i64 = samples(0.005);
/// How far to the side a note at the picture's edge is. In one ear alone it would be unpleasant.
const WIDTH: f64 = 0.8;

/// The sound of a span of a film. It gives pieces of stereo samples, one after the other.
pub struct Track<'a> {
    soundtrack: &'a Soundtrack,
    /// The notes that have yet to start, and those that sound, each with the sample by which it has faded out.
    waiting: VecDeque<(Note, i64)>,
    sounding: Vec<(Note, i64)>,
    /// The samples that are left to give, counted from the start of the film.
    span: Range<i64>,
    /// By the voice and the bits of the pitch.
    waveforms: BTreeMap<(Voice, u64), Vec<f32>>,
}

impl<'a> Track<'a> {
    /// `notes` are in order of time.
    pub(crate) fn new(soundtrack: &'a Soundtrack, notes: Vec<Note>, span: Range<i64>) -> Self {
        let mut waiting: VecDeque<(Note, i64)> = VecDeque::new();
        let mut rows: BTreeMap<Option<u32>, VecDeque<usize>> = BTreeMap::new();
        for note in notes {
            let own = rows.entry(note.row).or_default();
            own.push_back(waiting.len());
            if own.len() > POLYPHONY
                && let Some(oldest) = own.pop_front()
            {
                waiting[oldest].1 = waiting[oldest].1.min(note.start + FADE);
            }
            let length = length(soundtrack, note.instrument, note.pitch) as i64;
            waiting.push_back((note, note.start + length + FADE));
        }
        Self { soundtrack, waiting, sounding: Vec::new(), span, waveforms: BTreeMap::new() }
    }

    /// The sum of all notes over these samples.
    fn mix(&mut self, range: Range<i64>) -> Vec<[f32; 2]> {
        /// So many waveforms are kept, since a tune in hertz may have any number of pitches.
        const MOST_WAVEFORMS: usize = 256;
        let starting = self.waiting.partition_point(|(note, _)| note.start < range.end);
        self.sounding.extend(self.waiting.drain(..starting));
        self.sounding.retain(|&(_, end)| end > range.start);
        let mut mix = vec![[0.0; 2]; (range.end - range.start) as usize];
        for &(note, end) in &self.sounding {
            let from = note.start.max(range.start);
            let output = &mut mix
                [(from - range.start) as usize..(end.min(range.end) - range.start) as usize];
            let (right, left) = libm::sincos(FRAC_PI_4 * (1.0 + WIDTH * note.pan));
            let gains = [left, right].map(|side| (side * note.gain) as f32);
            let (played, remaining) = ((from - note.start) as usize, end - from);
            match note.instrument {
                Instrument::Voice(voice) => {
                    if self.waveforms.len() > MOST_WAVEFORMS {
                        self.waveforms.clear();
                    }
                    let wave = self.waveforms.entry((voice, note.pitch.to_bits()));
                    let wave = wave.or_insert_with(|| voices::waveform(voice, note.pitch));
                    add(output, wave.iter().skip(played).copied(), gains, remaining);
                }
                Instrument::Recording(index) => {
                    let recording = &self.soundtrack.recordings[index as usize];
                    let step = step(recording, note.pitch);
                    let wave = (played..)
                        .map(|sample| interpolated(recording.samples(), sample as f64 * step));
                    add(output, wave, gains, remaining);
                }
            }
        }
        mix
    }
}

impl Iterator for Track<'_> {
    type Item = Vec<[i16; 2]>;

    fn next(&mut self) -> Option<Self::Item> {
        let Range { start, end } = self.span;
        if start >= end {
            return None;
        }
        // The limiter's blocks count from the start of the film, wherever the span starts.
        let (first, margin) = (start - start % BLOCK as i64, MARGIN as i64);
        let mix = self.mix(first - margin..first + PIECE + margin);
        self.span.start = (first + PIECE).min(end);
        let piece =
            (first..self.span.start).zip(limiter::limited(&mix)).skip((start - first) as usize);
        let quantized = |(sample, levels): (i64, [f32; 2])| {
            levels.map(|level| (level * fade(end - sample) * f32::from(i16::MAX)).round() as i16)
        };
        Some(piece.map(quantized).collect())
    }
}

/// The gain of what is to be silent after so many more samples.
fn fade(remaining: i64) -> f32 {
    remaining.min(FADE) as f32 / FADE as f32
}

fn add(output: &mut [[f32; 2]], wave: impl Iterator<Item = f32>, gains: [f32; 2], remaining: i64) {
    for (index, (sum, level)) in (0..).zip(output.iter_mut().zip(wave)) {
        let level = level * fade(remaining - index);
        *sum = [sum[0] + gains[0] * level, sum[1] + gains[1] * level];
    }
}

/// How far a recording moves on with each sample of the track.
fn step(recording: &Recording, pitch: f64) -> f64 {
    f64::from(recording.rate()) / f64::from(RATE) * interval(pitch - MIDDLE_C)
}

/// The Catmull–Rom spline through the samples, with silence around them.
fn interpolated(samples: &[f32], place: f64) -> f32 {
    let (index, t) = (place as usize, place.fract() as f32);
    let [a, b, c, d] = [0, 1, 2, 3]
        .map(|offset| samples.get((index + offset).wrapping_sub(1)).copied().unwrap_or(0.0));
    b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
}

/// The most samples for which a note sounds.
fn length(soundtrack: &Soundtrack, instrument: Instrument, pitch: f64) -> f64 {
    match instrument {
        Instrument::Voice(_) => voices::LONGEST * f64::from(RATE),
        Instrument::Recording(index) => {
            let recording = &soundtrack.recordings[index as usize];
            recording.samples().len() as f64 / step(recording, pitch)
        }
    }
}

/// The most samples for which any note of a soundtrack sounds.
pub(crate) fn longest_note(soundtrack: &Soundtrack) -> f64 {
    let lengths = soundtrack.sounds.iter().map(|sound| {
        let lowest = sound.notes.iter().flatten().copied().fold(MIDDLE_C, f64::min);
        length(soundtrack, sound.instrument, lowest)
    });
    lengths.fold(voices::LONGEST * f64::from(RATE), f64::max) + FADE as f64
}
