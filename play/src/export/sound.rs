//! The sound of an export, as a WAV file.

use std::fs::File;
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use anyhow::{Context, Result, ensure};
use flipbook_cli::{AtomicFile, Interruption, export_mark};
use flipbook_formats::Diagnostic;
use flipbook_sound::{RATE, Span};
use flipbook_viewer::sound;
use tempfile::{NamedTempFile, TempPath};

use super::{ExportRenderer, interrupted};

/// The samples of four bytes that a WAV file can hold, less its header: over six hours.
const MOST_SAMPLES: u64 = (1 << 30) - 100;

pub(super) fn export(
    output: AtomicFile,
    renderer: &mut ExportRenderer,
    interruption: &Interruption,
) -> Result<()> {
    if renderer.header.soundtrack.is_silent() {
        let remedy = "make it again with `sound,on` in `[room]`, or with a `[sound]` section";
        let error = Diagnostic::error("the film has no sound", remedy);
        return Err(error.in_file(renderer.shots.cache.source.name()).into());
    }
    write(output.file()?, renderer, interruption)?;
    output.commit()?;
    Ok(())
}

/// The sound for a video in a temporary file, if the film has any.
pub(super) fn for_video(
    renderer: &mut ExportRenderer,
    interruption: &Interruption,
) -> Result<Option<TempPath>> {
    if renderer.header.soundtrack.is_silent() {
        return Ok(None);
    }
    let (file, path) =
        NamedTempFile::new().context("cannot make a temporary file for the sound")?.into_parts();
    write(file, renderer, interruption).map(|()| Some(path))
}

/// Writes the sound that goes with the pictures of an export to an empty file.
fn write(file: File, renderer: &mut ExportRenderer, interruption: &Interruption) -> Result<()> {
    let (pictures, timing, header) = (renderer.count()?, renderer.timing, renderer.header.clone());
    let samples_per_picture = f64::from(RATE) / timing.fps;
    let samples = (pictures as f64 * samples_per_picture).round() as u64;
    let remedy = "export fewer `--frames`, or a video with `--mute`";
    ensure!(
        samples <= MOST_SAMPLES,
        Diagnostic::error("the sound would last over six hours", remedy)
    );
    let span = Span {
        first: timing.position(0),
        samples_per_frame: samples_per_picture / timing.step,
        samples,
    };
    let ExportRenderer { shots, view, size, .. } = renderer;
    let goes_on = || if interruption.has_come() { Err(interrupted().into()) } else { Ok(()) };
    let track = sound::track(&header, span, shots, (view, *size), goes_on)?;
    let failure = |error: &dyn std::fmt::Display| {
        Diagnostic::error(format!("cannot write the sound: {error}"), "make room on the disk")
    };
    let mut output = BufWriter::new(file);
    let spec = hound::WavSpec {
        channels: 2,
        sample_rate: RATE,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut wave = hound::WavWriter::new(&mut output, spec).map_err(|error| failure(&error))?;
    for piece in track {
        ensure!(!interruption.has_come(), interrupted());
        let mut samples = piece.into_iter().flatten();
        samples
            .try_for_each(|sample| wave.write_sample(sample))
            .map_err(|error| failure(&error))?;
    }
    wave.finalize().map_err(|error| failure(&error))?;
    Ok(add_mark(&mut output).map_err(|error| failure(&error))?)
}

/// Adds the chunk that names the program which wrote a WAV file.
fn add_mark(output: &mut (impl Write + Seek)) -> io::Result<()> {
    let mut name = export_mark::TEXT.as_bytes().to_vec();
    name.resize((name.len() + 1).next_multiple_of(2), 0);
    let chunk = |kind: &[u8], content: &[u8]| {
        [kind, &(content.len() as u32).to_le_bytes(), content].concat()
    };
    let list = chunk(b"LIST", &[b"INFO", &chunk(b"ISFT", &name)[..]].concat());
    let size = output.seek(SeekFrom::End(0))? + list.len() as u64;
    output.write_all(&list)?;
    output.seek(SeekFrom::Start(4))?;
    output.write_all(&(size as u32 - 8).to_le_bytes())?;
    output.flush()
}
