//! Single pictures: PNG, BMP and raw pixels.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use flipbook_cli::{Staged, extension};
use flipbook_render::Canvas;
use image::codecs::{bmp::BmpEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::{Args, Cuts, Sink};

/// Writes a BMP if the name says so, and else a PNG. `input` is never overwritten.
pub fn save(canvas: &Canvas, path: &Path, input: &Path) -> Result<()> {
    let is_opaque = canvas.pixels().iter().fold(u32::MAX, |all, pixel| all & pixel) >> 24 == 255;
    let (bytes, layout) = match is_opaque {
        true => (canvas.to_bytes::<3>(), ExtendedColorType::Rgb8),
        false => (canvas.to_bytes::<4>(), ExtendedColorType::Rgba8),
    };
    let (width, height) = (canvas.width() as u32, canvas.height() as u32);
    let mut staged = Staged::create(path, input)?;
    let mut output = BufWriter::new(&mut staged);
    if extension(path) == "bmp" {
        BmpEncoder::new(&mut output).write_image(&bytes, width, height, layout)?;
    } else {
        PngEncoder::new(&mut output).write_image(&bytes, width, height, layout)?;
    }
    output.flush()?;
    drop(output);
    staged.commit()?;
    Ok(())
}

pub(super) struct Images {
    out: PathBuf,
    input: PathBuf,
    first_number: u64,
}

impl Images {
    /// Pictures that are the film's frames have their numbers. Others count from 0.
    pub fn new(args: &Args, cuts: &Cuts) -> Self {
        let first_number = if cuts.step == 1.0 { cuts.first } else { 0 };
        Self { out: args.out.clone(), input: args.file.clone(), first_number }
    }
}

impl Sink for Images {
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()> {
        let path = numbered(&self.out, self.first_number + number);
        save(canvas, path.as_ref().unwrap_or(&self.out), &self.input)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

pub(super) fn is_numbered(path: &Path) -> bool {
    numbered(path, 0).is_some()
}

/// A path with `number` in place of its `%d` or `%05d`.
fn numbered(path: &Path, number: u64) -> Option<PathBuf> {
    let text = path.to_str()?;
    text.rmatch_indices('%').find_map(|(at, _)| {
        let (digits, after) = text[at + 1..].split_once('d')?;
        let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
        Some(format!("{}{number:0digits$}{after}", &text[..at]).into())
    })
}

/// Blue, green, red and opacity for each pixel, with nothing between the pictures.
pub(super) struct Raw<W> {
    pub output: W,
    pub is_transparent: bool,
}

impl<W: Write> Raw<W> {
    pub fn write(&mut self, canvas: &Canvas) -> io::Result<()> {
        if !self.is_transparent && cfg!(target_endian = "little") {
            return self.output.write_all(bytemuck::cast_slice(canvas.pixels()));
        }
        let mut bytes = canvas.to_bytes::<4>();
        bytes.chunks_exact_mut(4).for_each(|pixel| pixel.swap(0, 2));
        self.output.write_all(&bytes)
    }
}

impl Sink for Raw<Staged> {
    fn add(&mut self, canvas: &Canvas, _: u64) -> Result<()> {
        Ok(self.write(canvas)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.output.flush()?)
    }
}
