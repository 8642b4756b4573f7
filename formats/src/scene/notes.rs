//! The `notes` of a row of `[sound]`: a list of names, or a MIDI file. Both give chords of MIDI note numbers.

use midly::{Format, MidiMessage, Smf, Timing, TrackEventKind};

use crate::Diagnostic;
use crate::sheet::Cell;
use crate::sound::{PITCHES, Sound};

/// Reads a list such as `C4 E4 - G4+C5`.
pub(super) fn from_list(cell: Cell) -> Result<Vec<Vec<f64>>, Diagnostic> {
    let text = cell.unwrapped().text;
    let words = text.split(|mark: char| mark.is_whitespace() || ",;|".contains(mark));
    let chord = |word: &str| {
        if ["-", "–", "—", ".", "rest"].contains(&word) {
            return Ok(Vec::new());
        }
        let cell = cell.part(word);
        let pitch = |name: &str| {
            pitch_of(name).filter(|pitch| PITCHES.contains(pitch)).ok_or_else(|| {
                let remedy = "write notes such as `C4`, `F#5`, `Bb3` or `440Hz` between spaces, \
                              with `+` in a chord and `-` for a rest, or name a `.mid` file";
                cell.error(format!("{} is not a note from C-1 to G9", cell.quoted()), remedy)
            })
        };
        let chord: Vec<f64> = word.split('+').map(pitch).collect::<Result<_, _>>()?;
        if chord.len() > Sound::LARGEST_CHORD {
            let cause = format!("a chord has more than {} notes", Sound::LARGEST_CHORD);
            return Err(cell.error(cause, "put spaces between notes that follow each other"));
        }
        Ok(chord)
    };
    words.filter(|word| !word.is_empty()).map(chord).collect()
}

/// The pitch of a name such as `F#5`, a frequency such as `440Hz`, or a MIDI note number.
fn pitch_of(name: &str) -> Option<f64> {
    /// The octave of a name that gives none.
    const USUAL_OCTAVE: i8 = 4;
    let name = name.to_lowercase();
    if let Some(hertz) = name.strip_suffix("hz") {
        return Some(69.0 + 12.0 * libm::log2(hertz.parse::<f64>().ok()? / 440.0));
    }
    if let Ok(number) = name.parse::<u8>() {
        return Some(number.into());
    }
    let mut letters = name.chars();
    let natural = "c d ef g a b".find(letters.next()?)? as f64;
    let octave = letters.as_str().trim_start_matches(['#', '♯', 'b', '♭']);
    let accidentals = &letters.as_str()[..letters.as_str().len() - octave.len()];
    let shift: f64 =
        accidentals.chars().map(|mark| if "#♯".contains(mark) { 1.0 } else { -1.0 }).sum();
    let octave = if octave.is_empty() { USUAL_OCTAVE } else { octave.parse().ok()? };
    Some(12.0 * (f64::from(octave) + 1.0) + natural + shift)
}

/// Reads the notes of all tracks in the order in which they start. Those that start together are a chord.
/// The drums are left out, unless there is nothing else.
pub(super) fn from_midi(bytes: Vec<u8>) -> Result<Vec<Vec<f64>>, String> {
    /// General MIDI's channel 10.
    const DRUMS: u8 = 9;
    let file = Smf::parse(&bytes).map_err(|error| error.to_string())?;
    let (mut notes, mut tick) = (Vec::new(), 0u64);
    for track in &file.tracks {
        if file.header.format != Format::Sequential {
            tick = 0;
        }
        for event in track {
            tick += u64::from(event.delta.as_int());
            if let TrackEventKind::Midi { channel, message: MidiMessage::NoteOn { key, vel } } =
                event.kind
                && vel > 0
            {
                notes.push((tick, key.as_int(), channel == DRUMS));
            }
        }
    }
    if notes.iter().any(|&(.., is_drum)| !is_drum) {
        notes.retain(|&(.., is_drum)| !is_drum);
    }
    notes.sort_unstable();
    // A player's fingers come down within about 30 ms, which is a sixteenth of a beat.
    let together = match file.header.timing {
        Timing::Metrical(ticks) => u64::from(ticks.as_int()) / 16,
        Timing::Timecode(fps, ticks) => u64::from(fps.as_int()) * u64::from(ticks) / 32,
    };
    let (mut chords, mut rest) = (Vec::new(), &notes[..]);
    while let Some(&(start, ..)) = rest.first() {
        let chord;
        (chord, rest) =
            rest.split_at(rest.partition_point(|note| note.0 < start + together.max(1)));
        let mut keys: Vec<u8> = chord.iter().map(|note| note.1).collect();
        keys.sort_unstable();
        keys.dedup();
        let highest = &keys[keys.len().saturating_sub(Sound::LARGEST_CHORD)..];
        chords.push(highest.iter().map(|&key| key.into()).collect());
    }
    if chords.is_empty() { Err("it has no notes".into()) } else { Ok(chords) }
}
