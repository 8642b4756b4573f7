//! Animated PNG: every colour kept, and of each picture only what changed.

use anyhow::Result;
use flipbook_cli::Staged;
use flipbook_render::Canvas;
use png::{ColorType, Encoder, Writer};

use super::{Cuts, Sink, Studio, changed};

pub(super) struct Apng {
    writer: Writer<std::fs::File>,
    staged: Staged,
    cuts: Cuts,
    is_transparent: bool,
    previous: Vec<u32>,
}

impl Apng {
    pub fn new(staged: Staged, studio: &mut Studio) -> Result<Self> {
        let ([width, height], is_transparent) = (studio.size, studio.is_transparent);
        let mut encoder = Encoder::new(staged.file()?, width, height);
        encoder.set_color(if is_transparent { ColorType::Rgba } else { ColorType::Rgb });
        encoder.set_compression(png::Compression::Balanced);
        encoder.set_animated(studio.count()?.try_into()?, 0)?;
        Ok(Self {
            writer: encoder.write_header()?,
            staged,
            cuts: studio.cuts,
            is_transparent,
            previous: Vec::new(),
        })
    }
}

impl Sink for Apng {
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()> {
        // A delay is a fraction of two 16-bit numbers.
        let fps = self.cuts.fps;
        let rate = if fps.fract() == 0.0 { fps } else { (fps * 60_000.0).min(60_000.0).floor() };
        let delay = self.cuts.start(number + 1, rate) - self.cuts.start(number, rate);
        self.writer.set_frame_delay(delay as u16, rate as u16)?;

        let [left, top, width, height] = changed(&self.previous, canvas.pixels(), canvas.width());
        self.writer.reset_frame_position()?;
        self.writer.set_frame_dimension(width as u32, height as u32)?;
        self.writer.set_frame_position(left as u32, top as u32)?;
        let (bytes, channels) = if self.is_transparent {
            (canvas.to_bytes::<4>(), 4)
        } else {
            (canvas.to_bytes::<3>(), 3)
        };
        let rows = bytes.chunks(channels * canvas.width()).skip(top).take(height);
        let rows: Vec<&[u8]> =
            rows.map(|row| &row[channels * left..][..channels * width]).collect();
        self.writer.write_image_data(&rows.concat())?;
        canvas.pixels().clone_into(&mut self.previous);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.writer.finish()?;
        self.staged.commit()?;
        Ok(())
    }
}
