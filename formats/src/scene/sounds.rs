//! The `[sound]` section.

use std::collections::BTreeMap;

use super::context::Context;
use super::files::Held;
use super::names::Names;
use super::pictures::Pictures;
use super::small_table::SmallTable;
use super::value::{Bounds, Field, Kind};
use super::{Cause, notes};
use crate::animation::FileContent;
use crate::formula::Dimension;
use crate::sheet::{Cell, Row};
use crate::sound::{Instrument, Recording, Sound, Soundtrack, Voice};
use crate::words::Word;
use crate::{Diagnostic, limits};

pub(super) type SoundTable = SmallTable<6>;

pub(super) fn heading(row: &Row) -> Result<SoundTable, Diagnostic> {
    SmallTable::read(row, &super::section_columns::SOUND, &["when"])
}

/// Reads the rows of `[sound]` into a soundtrack.
pub(super) struct SoundReader<'a, 'b> {
    names: &'a Names<'a>,
    context: Context<'a>,
    files: &'a mut Pictures<'b>,
    /// The index of each WAV file that has been read, by its name.
    recordings: BTreeMap<String, u32>,
    notes: usize,
    pub soundtrack: Soundtrack,
}

impl<'a, 'b> SoundReader<'a, 'b> {
    pub fn new(names: &'a Names<'a>, context: Context<'a>, files: &'a mut Pictures<'b>) -> Self {
        let (recordings, notes, soundtrack) = Default::default();
        Self { names, context, files, recordings, notes, soundtrack }
    }

    /// Adds what a row plays to the soundtrack, and gives what sets it off.
    pub fn read(&mut self, table: &SoundTable, row: &Row) -> Result<Cause, Diagnostic> {
        if self.soundtrack.sounds.len() == limits::SOUNDS {
            let cause = format!("`[sound]` has more than {} rows", limits::SOUNDS);
            return Err(row.error(cause, "give bodies that sound alike one name"));
        }
        let [when, body, with, sound, notes, volume] = table.cells(row)?;
        let cause = Cause::read([when, body, with], self.names, self.context)?;
        let instrument = match sound.is_empty() {
            true if notes.is_empty() => Instrument::Voice(Voice::Wood),
            true => Instrument::Voice(Voice::Marimba),
            false => self.instrument(sound)?,
        };
        let bounds = Bounds::Between(0.0, Sound::LOUDEST);
        let volume = self.context.optional(volume, &["volume"], bounds, Dimension::NONE)?;
        let notes = self.notes(notes)?;
        self.soundtrack.sounds.push(Sound { instrument, notes, volume: volume.unwrap_or(1.0) });
        Ok(cause)
    }

    fn instrument(&mut self, cell: Cell) -> Result<Instrument, Diagnostic> {
        const VOICE: Field = Field::of(&["sound"], Kind::Word(Voice::SPELLINGS));
        if !cell.text.contains('.') {
            return Ok(Instrument::Voice(
                VOICE.read(cell, self.context)?.as_word().unwrap_or_default(),
            ));
        }
        if let Some(&index) = self.recordings.get(cell.text) {
            return Ok(Instrument::Recording(index));
        }
        let recordings = &mut self.soundtrack.recordings;
        recordings.push(self.files.read_file(cell, "name a WAV file", Recording::new)?);
        if recordings.iter().map(|own| own.bytes().len() as u64).sum::<u64>() > limits::RECORDINGS {
            recordings.pop();
            let cause =
                format!("the WAV files hold more than {} MiB in all", limits::RECORDINGS >> 20);
            return Err(cell.error(cause, "make them shorter"));
        }
        let index = recordings.len() as u32 - 1;
        self.files.note(cell, FileContent::Recording(index));
        self.recordings.insert(cell.text.to_owned(), index);
        Ok(Instrument::Recording(index))
    }

    fn midi_notes(&mut self, cell: Cell) -> Result<Vec<Vec<f64>>, Diagnostic> {
        self.files.note(cell, FileContent::Notes(self.soundtrack.sounds.len() as u32));
        match self.files.source.held(cell.text) {
            Some(Held::Notes(notes)) => Ok(notes.clone()),
            _ => self.files.read_file(cell, "name a standard MIDI file", notes::from_midi),
        }
    }

    fn notes(&mut self, cell: Cell) -> Result<Vec<Vec<f64>>, Diagnostic> {
        let notes = match Pictures::is_file_name(cell.text) {
            true => self.midi_notes(cell)?,
            false => notes::from_list(cell)?,
        };
        let count: usize = notes.iter().map(|chord| chord.len().max(1)).sum();
        if self.notes + count > limits::NOTES {
            let cause = format!("the tunes have more than {} notes in all", limits::NOTES);
            return Err(cell.error(cause, "make them shorter"));
        }
        self.notes += count;
        Ok(notes)
    }
}
