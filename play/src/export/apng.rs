//! Animated PNG: every colour kept, and of each picture only what changed.

use anyhow::Result;
use flipbook_cli::AtomicFile;
use flipbook_render::Canvas;
use png::{ColorType, Writer};

use super::images::png_encoder;
use super::timing::Delays;
use super::{ExportRenderer, Sink, changed};

/// The shortest delay, in seconds. Browsers stretch a shorter delay to a tenth of a second.
const SHORTEST: f64 = 0.011;

pub(super) struct Apng {
    writer: Writer<std::fs::File>,
    output: AtomicFile,
    delays: Delays,
    is_transparent: bool,
    previous: Vec<u32>,
}

impl Apng {
    pub fn new(output: AtomicFile, renderer: &mut ExportRenderer) -> Result<Self> {
        let (is_transparent, fps, count) =
            (renderer.is_transparent, renderer.timing.fps, renderer.count()?);
        // A delay is a fraction of two 16-bit numbers.
        let rate = if fps.fract() == 0.0 { fps } else { (fps * 60_000.0).min(60_000.0).floor() };
        let delays = renderer.timing.thin_out(count, rate, (SHORTEST * rate).ceil() as u64);
        let color = if is_transparent { ColorType::Rgba } else { ColorType::Rgb };
        let mut encoder = png_encoder(output.file()?, renderer.size, color)?;
        encoder.set_compression(png::Compression::Balanced);
        encoder.set_animated(renderer.count()?.try_into()?, 0)?;
        Ok(Self {
            writer: encoder.write_header()?,
            output,
            delays,
            is_transparent,
            previous: Vec::new(),
        })
    }
}

impl Sink for Apng {
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()> {
        self.writer.set_frame_delay(self.delays.of(number), self.delays.rate as u16)?;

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
        self.output.commit()?;
        Ok(())
    }
}
