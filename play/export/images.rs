//! Single pictures: PNG, BMP, Middlebury's `.flo` and raw pixels.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use flipbook_cli::{Staged, extension};
use flipbook_formats::Diagnostic;
use flipbook_render::Canvas;
use image::codecs::{bmp::BmpEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use super::layer::{Format, Layer};
use super::{Cuts, Sink, Target, arrays};

/// Writes a BMP if the name says so, and else a PNG. `input` is never overwritten.
pub fn save(canvas: &Canvas, path: &Path, input: &Path) -> Result<()> {
    store(&picture(canvas, &extension(path))?, Staged::create(path, input)?)
}

fn store(file: &[u8], mut staged: Staged) -> Result<()> {
    staged.write_all(file)?;
    Ok(staged.commit().map(drop)?)
}

fn picture(canvas: &Canvas, kind: &str) -> Result<Vec<u8>> {
    let (bytes, layout) = match canvas.is_opaque() {
        true => (canvas.to_bytes::<3>(), ExtendedColorType::Rgb8),
        false => (canvas.to_bytes::<4>(), ExtendedColorType::Rgba8),
    };
    let (width, height, mut file) = (canvas.width() as u32, canvas.height() as u32, Vec::new());
    if kind == "bmp" {
        BmpEncoder::new(&mut file).write_image(&bytes, width, height, layout)?;
    } else {
        PngEncoder::new(&mut file).write_image(&bytes, width, height, layout)?;
    }
    Ok(file)
}

fn mask(canvas: &Canvas) -> Result<Vec<u8>> {
    let highest = canvas.pixels().iter().copied().max().unwrap_or(0);
    if highest > u16::MAX.into() {
        let cause =
            format!("a PNG holds ids up to {}, and the mask has {}", u16::MAX - 1, highest - 1);
        return Err(Diagnostic::error(cause, "write `.npy` or `.npz`").into());
    }
    let (levels, mut file) =
        (canvas.pixels().iter().map(|&label| label as u16).collect::<Vec<_>>(), Vec::new());
    let (width, height) = (canvas.width() as u32, canvas.height() as u32);
    PngEncoder::new(&mut file).write_image(
        bytemuck::cast_slice(&levels),
        width,
        height,
        ExtendedColorType::L16,
    )?;
    Ok(file)
}

/// A file for each picture.
pub(super) struct Images {
    target: Target,
    kind: String,
    format: Format,
    first_number: u64,
}

impl Images {
    /// Pictures that are the film's frames have their numbers. Others count from 0.
    pub fn new(target: Target, kind: &str, format: Format, cuts: &Cuts) -> Self {
        let first_number = if cuts.step == 1.0 { cuts.first } else { 0 };
        Self { target, kind: kind.to_owned(), format, first_number }
    }
}

impl Sink for Images {
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()> {
        let staged = self.target.create(Some(self.first_number + number))?;
        if self.kind.starts_with("np") {
            return arrays::write(staged, &self.kind, self.format, None, |add| add(canvas));
        }
        let file = match self.format.layer {
            Layer::Color => picture(canvas, &self.kind)?,
            Layer::Mask => mask(canvas)?,
            Layer::Flow => [
                b"PIEH",
                self.format.size.map(u32::to_le_bytes).as_flattened(),
                &self.format.bytes(canvas),
            ]
            .concat(),
        };
        store(&file, staged)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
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
