//! Single pictures: PNG, BMP, Middlebury's `.flo` and raw pixels.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use flipbook_cli::{AtomicFile, Overwrite, export_mark, extension};
use flipbook_formats::Diagnostic;
use flipbook_render::Canvas;
use image::codecs::bmp::BmpEncoder;
use image::{ExtendedColorType, ImageEncoder};
use png::{BitDepth, ColorType};

use super::layer::{Format, Layer};
use super::{Sink, Target, Timing, arrays};

/// Writes a BMP if the name says so, and else a PNG.
pub fn save(canvas: &Canvas, path: &Path, policy: &Overwrite) -> Result<()> {
    store(&picture(canvas, &extension(path))?, AtomicFile::create(path, policy)?)
}

fn store(file: &[u8], mut output: AtomicFile) -> Result<()> {
    output.write_all(file)?;
    Ok(output.commit().map(drop)?)
}

/// An encoder that marks its file as an export.
pub(super) fn png_encoder<W: Write>(
    output: W,
    [width, height]: [u32; 2],
    color: ColorType,
) -> Result<png::Encoder<'static, W>> {
    let mut encoder = png::Encoder::new(output, width, height);
    encoder.set_color(color);
    encoder.add_text_chunk("Software".into(), export_mark::TEXT.into())?;
    Ok(encoder)
}

fn png(canvas: &Canvas, color: ColorType, depth: BitDepth, bytes: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder =
        png_encoder(&mut file, [canvas.width() as u32, canvas.height() as u32], color)?;
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(bytes)?;
    writer.finish()?;
    Ok(file)
}

fn picture(canvas: &Canvas, kind: &str) -> Result<Vec<u8>> {
    let (bytes, layout, color) = match canvas.is_opaque() {
        true => (canvas.to_bytes::<3>(), ExtendedColorType::Rgb8, ColorType::Rgb),
        false => (canvas.to_bytes::<4>(), ExtendedColorType::Rgba8, ColorType::Rgba),
    };
    if kind != "bmp" {
        return png(canvas, color, BitDepth::Eight, &bytes);
    }
    let (mut file, (place, mark)) = (Vec::new(), export_mark::BMP);
    BmpEncoder::new(&mut file).write_image(
        &bytes,
        canvas.width() as u32,
        canvas.height() as u32,
        layout,
    )?;
    file[place..place + mark.len()].copy_from_slice(mark);
    Ok(file)
}

fn mask(canvas: &Canvas) -> Result<Vec<u8>> {
    let highest = canvas.pixels().iter().copied().max().unwrap_or(0);
    if highest > u32::from(u16::MAX) {
        let cause =
            format!("a PNG holds ids up to {}, and the mask has {}", u16::MAX - 1, highest - 1);
        return Err(Diagnostic::error(cause, "write `.npy` or `.npz`").into());
    }
    let levels: Vec<u8> =
        canvas.pixels().iter().flat_map(|&label| (label as u16).to_be_bytes()).collect();
    png(canvas, ColorType::Grayscale, BitDepth::Sixteen, &levels)
}

/// A file for each picture.
pub(super) struct Images {
    pub target: Target,
    kind: String,
    format: Format,
    pub first_number: u64,
}

impl Images {
    /// Pictures that are the film's frames have their numbers. Others count from 0.
    pub fn new(target: Target, kind: &str, format: Format, timing: &Timing) -> Self {
        let first_number = if timing.step == 1.0 { timing.first } else { 0 };
        Self { target, kind: kind.to_owned(), format, first_number }
    }

    /// The content of a picture's file.
    pub fn encode(&self, canvas: &Canvas) -> Result<Vec<u8>> {
        if self.kind.starts_with("np") {
            let mut file = Vec::new();
            arrays::write(&mut file, &self.kind, self.format, None, |add| add(canvas))?;
            return Ok(file);
        }
        Ok(match self.format.layer {
            Layer::Color => picture(canvas, &self.kind)?,
            Layer::Mask => mask(canvas)?,
            Layer::Flow => [
                b"PIEH",
                self.format.size.map(u32::to_le_bytes).as_flattened(),
                &self.format.bytes(canvas),
            ]
            .concat(),
        })
    }
}

impl Sink for Images {
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()> {
        store(&self.encode(canvas)?, self.target.create(Some(self.first_number + number))?)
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

impl Sink for Raw<AtomicFile> {
    fn add(&mut self, canvas: &Canvas, _: u64) -> Result<()> {
        Ok(self.write(canvas)?)
    }

    fn finish(mut self: Box<Self>) -> Result<()> {
        Ok(self.output.flush()?)
    }
}
