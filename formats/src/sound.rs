//! What a film sounds like: the rows of `[sound]`, and the recordings that they play.

use std::fmt;
use std::sync::Arc;

use hound::{SampleFormat, WavReader};

words! {
    /// A built-in sound.
    Voice {
        /// A short knock on a wood block.
        Wood = "wood",
        /// A dry tick.
        Click = "click",
        /// A soft mallet on a tuned bar.
        Marimba = "marimba",
        /// A small bell that rings on.
        Bell = "bell",
        /// A pure tone.
        Sine = "sine",
    }
}

/// What a [`Sound`] is played on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Instrument {
    /// A built-in voice.
    Voice(Voice),
    /// One of [`Soundtrack::recordings`], which is taken to be at [`MIDDLE_C`].
    Recording(u32),
}

/// C4 as a MIDI note number. Those count semitones, and 69 is 440 Hz.
pub const MIDDLE_C: f64 = 60.0;
/// The MIDI note numbers that there are.
pub const PITCHES: std::ops::RangeInclusive<f64> = 0.0..=127.0;

/// What one row of `[sound]` plays.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    /// What it is played on.
    pub instrument: Instrument,
    /// The chords that its cues play in turn, as MIDI note numbers. An empty chord is a rest.
    /// Without any, each cue plays the instrument at its own pitch.
    pub notes: Vec<Vec<f64>>,
    /// A factor for its amplitude.
    pub volume: f64,
}

impl Sound {
    /// The highest `volume`.
    pub const LOUDEST: f64 = 10.0;
    /// The most notes in a chord.
    pub const LARGEST_CHORD: usize = 12;
}

/// All that is needed, beside a film's frames, to make its sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soundtrack {
    /// Whether every impact is heard.
    pub has_impacts: bool,
    /// One for each row of `[sound]`.
    pub sounds: Vec<Sound>,
    /// The WAV files that those play.
    pub recordings: Vec<Recording>,
}

impl Soundtrack {
    /// Whether nothing could ever be heard.
    pub fn is_silent(&self) -> bool {
        !self.has_impacts && self.sounds.is_empty()
    }

    /// Whether all that it refers to is there, and all numbers are in range.
    pub(crate) fn is_valid(&self) -> bool {
        let is_chord = |chord: &Vec<f64>| {
            chord.len() <= Sound::LARGEST_CHORD && chord.iter().all(|pitch| PITCHES.contains(pitch))
        };
        self.sounds.iter().all(|sound| {
            let is_missing = matches!(sound.instrument,
                Instrument::Recording(index) if index as usize >= self.recordings.len());
            !is_missing
                && (0.0..=Sound::LOUDEST).contains(&sound.volume)
                && sound.notes.iter().all(is_chord)
        })
    }
}

/// A WAV file.
#[derive(Clone, PartialEq)]
pub struct Recording {
    bytes: Arc<[u8]>,
    rate: u32,
    samples: Arc<[f32]>,
}

impl Recording {
    /// Takes the content of a file, or says why that cannot be played.
    pub fn new(bytes: Vec<u8>) -> Result<Self, String> {
        let (rate, samples) = decode(&bytes).map_err(|error| match error {
            hound::Error::IoError(_) => "it is cut short".to_owned(),
            hound::Error::Unsupported | hound::Error::TooWide => {
                "its samples are not plain integers or floats of 32 bits".to_owned()
            }
            error => error.to_string(),
        })?;
        if samples.is_empty() {
            Err("it has no samples".into())
        } else if !(1000..=768_000).contains(&rate) {
            Err(format!("it claims {rate} samples a second"))
        } else if !samples.iter().all(|sample| sample.abs() < 1000.0) {
            Err("a sample is far out of range".into())
        } else {
            Ok(Self { bytes: bytes.into(), rate, samples: samples.into() })
        }
    }

    /// The content of its file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its samples in a second.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// The mean of its channels, with 1 for full scale.
    pub fn samples(&self) -> &[f32] {
        &self.samples
    }
}

fn decode(bytes: &[u8]) -> hound::Result<(u32, Vec<f32>)> {
    let mut reader = WavReader::new(bytes)?;
    let spec = reader.spec();
    let mut samples = Vec::new();
    match spec.sample_format {
        SampleFormat::Float => {
            reader.samples().try_for_each(|sample| sample.map(|sample| samples.push(sample)))?
        }
        SampleFormat::Int => {
            let step = libm::scalbnf(1.0, 1 - i32::from(spec.bits_per_sample));
            let mut integers = reader.samples::<i32>();
            integers.try_for_each(|sample| sample.map(|own| samples.push(own as f32 * step)))?
        }
    }
    let mean = |channels: &[f32]| channels.iter().sum::<f32>() / channels.len() as f32;
    Ok((spec.sample_rate, samples.chunks_exact(spec.channels.into()).map(mean).collect()))
}

impl fmt::Debug for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Recording({:08x})", crc32fast::hash(&self.bytes))
    }
}
