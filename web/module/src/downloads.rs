//! What a worker makes of a whole film: its tables and its sound.

use std::io::{self, Write};

use flipbook_formats::{Diagnostic, View};
use flipbook_render::{FrameSource, ShotBuilder};
use flipbook_sound::{RATE, Span};
use flipbook_viewer::sound;
use flipbook_viewer::table::{Gaps, Table, TableWriter};
use wasm_bindgen::prelude::*;

use crate::film::{Buffer, MemoryFilm};
use crate::thrown;

#[wasm_bindgen(typescript_custom_section)]
const SINK: &str =
    "interface TableSink { rows(bytes: Uint8Array): void; progress(share: number): void; }";

#[wasm_bindgen]
extern "C" {
    /// Takes a table piece by piece.
    #[wasm_bindgen(typescript_type = "TableSink")]
    pub type TableSink;

    #[wasm_bindgen(method)]
    fn rows(this: &TableSink, bytes: &[u8]);

    #[wasm_bindgen(method)]
    fn progress(this: &TableSink, share: f64);
}

/// Passes bytes on, up to what a browser can be trusted to hold.
struct Rows<'a> {
    sink: &'a TableSink,
    size: usize,
}

impl Write for Rows<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MEGABYTES: usize = 500;
        self.size += bytes.len();
        if self.size > MEGABYTES * 1_000_000 {
            let cause = format!("the table takes more than {MEGABYTES} MB");
            return Err(io::Error::other(Diagnostic::error(
                cause,
                "download the film, and use `play table`",
            )));
        }
        self.sink.rows(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A film that is read from start to end.
#[wasm_bindgen]
pub struct Film {
    shots: ShotBuilder<MemoryFilm>,
    view: View,
}

#[wasm_bindgen]
impl Film {
    /// Opens a `.flip`. `flags` are those of the view, as names and values in turn.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: Vec<u8>, name: &str, flags: Vec<String>) -> Result<Self, JsError> {
        let film = MemoryFilm::new(Buffer::of(bytes, None), name).map_err(thrown)?;
        Ok(Self { view: film.view(&flags), shots: ShotBuilder::new(film) })
    }

    /// Writes a table from frame `first` on, as `play table` does. Gives a warning if it lacks rows.
    pub fn table(
        &mut self,
        name: &str,
        first: f64,
        has_units: bool,
        sink: &TableSink,
    ) -> Result<Option<String>, JsError> {
        let table = Table::named(name).ok_or_else(|| thrown("there is no such table"))?;
        let (header, first) = (self.shots.cache.source.header().clone(), first as u64);
        let frames = self.shots.cache.source.length().map_err(thrown)?.frames;
        let size = self.view.picture(&header.stage).map(|side| side as usize);
        let (mut gaps, mut output) =
            (Gaps::of(table), TableWriter::new(Rows { sink, size: 0 }, table, has_units));
        if let Some(before) = first.checked_sub(1) {
            gaps.pass(&*self.shots.cache.frame(before).map_err(thrown)?);
        }
        for index in first..frames {
            let take = self.shots.build_bare(index as f64, &self.view).map_err(thrown)?;
            if gaps.admits(&take.frame) {
                output.write(&take.shot(&header), size)?;
            }
            sink.progress((index - first) as f64 / (frames - first) as f64);
        }
        output.flush()?;
        Ok(gaps.finish().map_err(thrown)?.map(|warning| warning.to_string()))
    }

    /// So many seconds of sound from frame `first` on, at a pace in frames a second: left and right in turn.
    pub fn sound(&mut self, first: f64, pace: f64, seconds: f64) -> Result<Vec<i16>, JsError> {
        let (header, rate) = (self.shots.cache.source.header().clone(), f64::from(RATE));
        let span = Span {
            first,
            samples_per_frame: rate / pace,
            samples: (seconds * rate).round() as u64,
        };
        let seen = (&self.view, self.view.picture(&header.stage));
        let track =
            sound::track(&header, span, &mut self.shots, seen, || Ok(())).map_err(thrown)?;
        Ok(track.flatten().flatten().collect())
    }
}

/// The samples in a second of sound.
#[wasm_bindgen(js_name = sampleRate)]
pub fn sample_rate() -> u32 {
    RATE
}
