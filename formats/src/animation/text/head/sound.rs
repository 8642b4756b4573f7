//! The `[sounds]` section of a film's header.

use serde::{Deserialize, Serialize};

use crate::sound::{Instrument, Sound, Voice};

#[derive(Serialize, Deserialize)]
pub(super) struct SoundRow {
    voice: Option<Voice>,
    recording: Option<u32>,
    volume: f64,
    notes: String,
}

const REST: &str = "rest";

impl SoundRow {
    pub fn of(sound: &Sound) -> Self {
        let (voice, recording) = match sound.instrument {
            Instrument::Voice(voice) => (Some(voice), None),
            Instrument::Recording(index) => (None, Some(index)),
        };
        let word = |chord: &Vec<f64>| match &chord[..] {
            [] => REST.to_owned(),
            pitches => pitches.iter().map(f64::to_string).collect::<Vec<_>>().join("+"),
        };
        let notes = sound.notes.iter().map(word).collect::<Vec<_>>().join(" ");
        Self { voice, recording, volume: sound.volume, notes }
    }

    pub fn into_sound(self) -> Result<Sound, &'static str> {
        let instrument =
            self.voice.map(Instrument::Voice).or(self.recording.map(Instrument::Recording));
        let chord = |word: &str| match word {
            REST => Ok(Vec::new()),
            _ => word.split('+').map(str::parse).collect(),
        };
        let notes: Result<_, _> = self.notes.split_whitespace().map(chord).collect();
        Ok(Sound {
            instrument: instrument.ok_or("a sound needs a voice or a recording")?,
            notes: notes.map_err(|_| "a note is no number")?,
            volume: self.volume,
        })
    }
}
