//! Animated GIF and PNG files.
//!
//! Both hold patches, which are laid one after the other on a canvas that starts transparent.

use std::io;

use image::{ImageFormat, Pixel, Rgba};

use super::location::{Input, Location};
use super::{Color, Picture};

/// The seconds for which a picture shows if its file gives none, as in web browsers.
const USUAL_DELAY: f64 = 0.1;

/// The pictures of a file, each with the seconds for which it shows.
pub(crate) type TimedPictures = Vec<(Picture, f64)>;

/// A file with more than one picture, of which none has been decoded yet.
pub(crate) struct AnimatedFile<'a> {
    file: &'a Location<'a>,
    is_gif: bool,
    /// How many pictures it has.
    pub count: usize,
    /// The pixels that decoding them all takes.
    pub pixels: u64,
}

/// What becomes of a patch before the next is laid.
enum Disposal {
    Keep,
    Clear,
    Restore,
}

struct Patch {
    /// Its left and top on the canvas.
    corner: [usize; 2],
    width: usize,
    pixels: Vec<Color>,
    /// Whether the canvas shows through where it is transparent.
    is_blended: bool,
    disposal: Disposal,
    delay: f64,
}

struct Compositor {
    width: usize,
    canvas: Vec<Color>,
    pictures: TimedPictures,
}

impl<'a> AnimatedFile<'a> {
    /// `None` for a still image. The counting stops once it is past `most` pictures.
    pub fn open(file: &'a Location<'a>, most: usize) -> io::Result<Option<Self>> {
        let format = file.image_reader()?.format();
        let (count, pixels) = match format {
            Some(ImageFormat::Gif) => measure_gif(file, most)?,
            Some(ImageFormat::Png) => {
                let reader = png_reader(file)?;
                let info = reader.info();
                let count = info.animation_control.map_or(1, |control| control.num_frames);
                let area = u64::from(info.width) * u64::from(info.height);
                (count as usize, area.saturating_mul(count.into()))
            }
            _ => (1, 0),
        };
        let is_gif = format == Some(ImageFormat::Gif);
        Ok((count > 1).then_some(Self { file, is_gif, count, pixels }))
    }

    pub fn decode(&self) -> io::Result<TimedPictures> {
        if self.is_gif {
            decode_gif(self.file, self.count)
        } else {
            decode_png(self.file, self.count)
        }
    }
}

fn gif_reader<'a>(
    file: &Location<'a>,
    skips_pixels: bool,
) -> io::Result<gif::Decoder<Box<dyn Input + 'a>>> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.skip_frame_decoding(skips_pixels);
    options.read_info(file.open()?).map_err(io::Error::other)
}

/// The numbers of its pictures and of their pixels. A patch may be larger than the canvas.
fn measure_gif(file: &Location, most: usize) -> io::Result<(usize, u64)> {
    let mut reader = gif_reader(file, true)?;
    let area = |width: u16, height: u16| u64::from(width) * u64::from(height);
    let (canvas, mut count, mut pixels) = (area(reader.width(), reader.height()), 0, 0);
    // Many files lack their last byte or end in other data. Damage within a picture shows as that is decoded.
    while count <= most
        && let Ok(Some(frame)) = reader.next_frame_info()
    {
        (count, pixels) = (count + 1, pixels + canvas.max(area(frame.width, frame.height)));
    }
    Ok((count, pixels))
}

fn decode_gif(file: &Location, count: usize) -> io::Result<TimedPictures> {
    let mut reader = gif_reader(file, false)?;
    let mut compositor = Compositor::new(reader.width().into(), reader.height().into());
    for _ in 0..count {
        let frame = reader.next_frame_info().map_err(io::Error::other)?;
        let frame = frame.ok_or(io::ErrorKind::UnexpectedEof)?.clone();
        let mut bytes = vec![0; reader.buffer_size()];
        reader.read_into_buffer(&mut bytes).map_err(io::Error::other)?;
        compositor.lay(Patch {
            corner: [frame.left, frame.top].map(usize::from),
            width: frame.width.into(),
            pixels: bytes.as_chunks().0.iter().copied().map(Color).collect(),
            is_blended: true,
            disposal: match frame.dispose {
                gif::DisposalMethod::Background => Disposal::Clear,
                gif::DisposalMethod::Previous => Disposal::Restore,
                _ => Disposal::Keep,
            },
            delay: if frame.delay < 2 { USUAL_DELAY } else { f64::from(frame.delay) / 100.0 },
        });
    }
    Ok(compositor.pictures)
}

fn png_reader<'a>(file: &Location<'a>) -> io::Result<png::Reader<Box<dyn Input + 'a>>> {
    let mut decoder = png::Decoder::new(file.open()?);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    Ok(decoder.read_info()?)
}

fn decode_png(file: &Location, count: usize) -> io::Result<TimedPictures> {
    let mut reader = png_reader(file)?;
    let (width, height) = reader.info().size();
    let mut compositor = Compositor::new(width as usize, height as usize);
    let mut bytes = vec![0; reader.output_buffer_size().ok_or(io::ErrorKind::OutOfMemory)?];
    if reader.info().frame_control.is_none() {
        // This one is for programs that show no animation, and is no part of it.
        reader.next_frame(&mut bytes)?;
    }
    for _ in 0..count {
        let output = reader.next_frame(&mut bytes)?;
        let control = reader.info().frame_control.ok_or(io::ErrorKind::InvalidData)?;
        let pixels = bytes[..output.buffer_size()].chunks(output.color_type.samples());
        let color = |levels: &[u8]| match *levels {
            [red, green, blue, opacity] => Color([red, green, blue, opacity]),
            [red, green, blue] => Color::rgb(red, green, blue),
            [gray, opacity] => Color([gray, gray, gray, opacity]),
            _ => Color::rgb(levels[0], levels[0], levels[0]),
        };
        compositor.lay(Patch {
            corner: [control.x_offset as usize, control.y_offset as usize],
            width: output.width as usize,
            pixels: pixels.map(color).collect(),
            is_blended: control.blend_op == png::BlendOp::Over,
            disposal: match control.dispose_op {
                png::DisposeOp::None => Disposal::Keep,
                png::DisposeOp::Background => Disposal::Clear,
                png::DisposeOp::Previous => Disposal::Restore,
            },
            delay: match [control.delay_num, control.delay_den].map(f64::from) {
                [0.0, _] => USUAL_DELAY,
                [hundredths, 0.0] => hundredths / 100.0,
                [numerator, denominator] => numerator / denominator,
            },
        });
    }
    Ok(compositor.pictures)
}

impl Compositor {
    fn new(width: usize, height: usize) -> Self {
        Self { width, canvas: vec![Color::CLEAR; width * height], pictures: Vec::new() }
    }

    fn lay(&mut self, patch: Patch) {
        let [left, top] = patch.corner;
        let mut shown = self.canvas.clone();
        let rows = shown.chunks_mut(self.width).zip(self.canvas.chunks_mut(self.width)).skip(top);
        for ((shown, kept), row) in rows.zip(patch.pixels.chunks(patch.width.max(1))) {
            for ((shown, kept), &color) in shown.iter_mut().zip(kept).skip(left).zip(row) {
                *shown = if patch.is_blended { over(color, *shown) } else { color };
                match patch.disposal {
                    Disposal::Keep => *kept = *shown,
                    Disposal::Clear => *kept = Color::CLEAR,
                    Disposal::Restore => {}
                }
            }
        }
        self.pictures.extend(Picture::new(self.width as u32, shown).zip(Some(patch.delay)));
    }
}

fn over(color: Color, below: Color) -> Color {
    if below.is_clear() {
        return color;
    }
    let mut mixed = Rgba(below.0);
    mixed.blend(&Rgba(color.0));
    Color(mixed.0)
}
