//! Keeps a crowd of impacts from turning into noise: only the loudest of each moment are played, and more softly.

use std::collections::BTreeMap;

use crate::{Note, impacts, samples};

/// The moments in which notes compete.
pub(crate) const SLOT: i64 = samples(0.1);
/// The most that are played in one of them: impacts with their own voice, cues of one row, and notes in all.
const MOST_IMPACTS: usize = 4;
const MOST_CUES: usize = 6;
const MOST_NOTES: usize = 48;
/// The time over which notes make the next one softer.
pub(crate) const MEMORY: i64 = samples(0.5);

/// The notes of one cue or impact, which are played or left out together.
type Chord = Vec<Note>;

#[derive(Default)]
pub(crate) struct Thinning {
    slot: i64,
    /// For each row, its loudest chords of this slot with the loudest first, and how many have come.
    rows: BTreeMap<Option<u32>, (Vec<Chord>, usize)>,
    kept: Vec<Note>,
}

impl Thinning {
    /// Takes a note at each of the `pitches`. Notes come in order of time.
    pub fn add(&mut self, note: Note, pitches: &[f64]) {
        if note.start.div_euclid(SLOT) > self.slot {
            self.close_slot();
            self.slot = note.start.div_euclid(SLOT);
        }
        let most = if note.row.is_some() { MOST_CUES } else { MOST_IMPACTS };
        let (chords, count) = self.rows.entry(note.row).or_default();
        *count += 1;
        let place = chords.partition_point(|chord| chord[0].gain >= note.gain);
        if place < most && !pitches.is_empty() {
            chords.insert(place, pitches.iter().map(|&pitch| Note { pitch, ..note }).collect());
            chords.truncate(most);
        }
    }

    fn close_slot(&mut self) {
        let mut notes = Vec::new();
        for (row, (chords, count)) in std::mem::take(&mut self.rows) {
            let is_crowd = row.is_none() && count > chords.len();
            for chord in chords {
                let share = 1.0 / (chord.len() as f64).sqrt();
                notes.extend(chord.into_iter().map(|note| Note {
                    // A crowd of like bodies would drum on one note, so it plays the notes around that too.
                    pitch: match is_crowd {
                        true => impacts::step_from(note.pitch, (note.start % 7) as i32 - 3),
                        false => note.pitch,
                    },
                    gain: note.gain * share,
                    ..note
                }));
            }
        }
        notes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        notes.truncate(MOST_NOTES);
        notes.sort_by_key(|note| note.start);
        self.kept.append(&mut notes);
    }

    /// The notes to be played, in order of time. The more of them are close together, the softer each is, so that
    /// a crowd is no louder than a few.
    pub fn finish(mut self) -> Vec<Note> {
        /// So many notes at full strength in the `MEMORY` halve the power of the next.
        const CROWD: f64 = 6.0;
        self.close_slot();
        let notes = &self.kept;
        let softened = |note: &Note| {
            let before = |start: i64| notes.partition_point(|other| other.start < start);
            let recent = &notes[before(note.start - MEMORY)..before(note.start)];
            let power: f64 = recent.iter().map(|other| (other.gain * other.gain).min(1.0)).sum();
            Note { gain: note.gain / (1.0 + power / CROWD).sqrt(), ..*note }
        };
        notes.iter().map(softened).collect()
    }
}
