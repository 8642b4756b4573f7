//! The built-in voices. Each is a sum of decaying sine waves, as the modes of a struck body are.

use std::f64::consts::TAU;

use flipbook_formats::sound::{MIDDLE_C, Voice};

use crate::{RATE, interval};

/// The peak of a note at a gain of 1, as a share of full scale.
const LEVEL: f64 = 0.7;
/// The time constant with which a note rises, in seconds. It takes the edge off the strike, and leaves its onset sharp.
const ATTACK: f64 = 0.0003;
/// A note ends after this many time constants, at −70 dB.
const DECAYS: f64 = 8.0;
/// No note decays more slowly than with this time constant, in seconds.
const SLOWEST: f64 = 0.9;
/// The longest that a note lasts, in seconds.
pub(crate) const LONGEST: f64 = DECAYS * SLOWEST;

struct Timbre {
    /// The pitch at which it plays if no note is given.
    pitch: f64,
    /// The time constant of its lowest mode at middle C, in seconds. It halves with every two octaves up.
    decay: f64,
    /// Each mode's frequency, amplitude and time constant, over those of the lowest.
    modes: &'static [[f64; 3]],
}

fn timbre(voice: Voice) -> Timbre {
    let (pitch, decay, modes): (_, _, &[_]) = match voice {
        Voice::Click => (96.0, 0.011, &[[1.0, 1.0, 1.0], [2.3, 0.45, 0.4], [3.9, 0.2, 0.25]]),
        Voice::Wood => (79.0, 0.05, &[[1.0, 1.0, 1.0], [2.57, 0.35, 0.3], [4.64, 0.12, 0.15]]),
        // A marimba's bar is undercut so that its overtones lie two octaves, and three and a third, above its note.
        Voice::Marimba => (72.0, 0.3, &[[1.0, 1.0, 1.0], [4.0, 0.28, 0.22], [10.0, 0.06, 0.07]]),
        Voice::Bell => (
            84.0,
            1.2,
            &[
                [1.0, 1.0, 1.0],
                [2.0, 0.3, 0.6],
                [3.01, 0.22, 0.35],
                [4.16, 0.12, 0.2],
                [5.43, 0.07, 0.1],
            ],
        ),
        Voice::Sine => (69.0, 0.22, &[[1.0, 1.0, 1.0]]),
    };
    Timbre { pitch, decay, modes }
}

/// The pitch at which a voice plays if no note is given.
pub(crate) fn own_pitch(voice: Voice) -> f64 {
    timbre(voice).pitch
}

/// The samples of one note.
pub(crate) fn waveform(voice: Voice, pitch: f64) -> Vec<f32> {
    let (Timbre { decay, modes, .. }, rate) = (timbre(voice), f64::from(RATE));
    let frequency = 440.0 * interval(pitch - 69.0);
    let decay = (decay * interval((MIDDLE_C - pitch) / 2.0)).min(SLOWEST);
    let mut wave = vec![0.0; (DECAYS * decay * rate) as usize];
    let total: f64 = modes.iter().map(|[_, amplitude, _]| amplitude).sum();
    for [ratio, amplitude, lasting] in
        modes.iter().filter(|[ratio, ..]| ratio * frequency < 0.4 * rate)
    {
        // A phasor that turns and shrinks by the same factor at every sample.
        let (sine, cosine) = libm::sincos(TAU * ratio * frequency / rate);
        let loss = libm::exp(-1.0 / (decay * lasting * rate));
        let [mut x, mut y] = [LEVEL * amplitude / total, 0.0];
        for sample in wave.iter_mut().take((2.0 * DECAYS * decay * lasting * rate) as usize) {
            [x, y] = [loss * (cosine * x - sine * y), loss * (sine * x + cosine * y)];
            *sample += y;
        }
    }
    let (factor, mut missing) = (libm::exp(-1.0 / (ATTACK * rate)), 1.0);
    let risen = |sample: f64| {
        missing = if missing > 1e-9 { missing * factor } else { 0.0 };
        (sample * (1.0 - missing)) as f32
    };
    wave.into_iter().map(risen).collect()
}
