//! GIF: one palette for the whole film, and of each picture only what changed.

use std::io::BufWriter;

use anyhow::Result;
use flipbook_cli::{AtomicFile, export_mark};
use flipbook_render::Canvas;
use gif::{DisposalMethod, Encoder, Extension, Frame, Repeat};
use indicatif::ProgressBar;

use super::palette::{Histogram, Palette};
use super::timing::Delays;
use super::{ExportRenderer, Sink, changed};

/// Delays are in hundredths of a second, and viewers slow down any that is shorter than two.
const TICKS: f64 = 100.0;
const SHORTEST: u64 = 2;

pub(super) struct Gif {
    encoder: Encoder<BufWriter<AtomicFile>>,
    palette: Palette,
    delays: Delays,
    is_transparent: bool,
    previous: Vec<u8>,
}

impl Gif {
    /// Thins out the renderer's pictures evenly, if they come faster than a GIF can show them.
    pub fn new(output: AtomicFile, renderer: &mut ExportRenderer) -> Result<Self> {
        let count = renderer.count()?;
        let delays = renderer.timing.thin_out(count, TICKS, SHORTEST);
        let (palette, [width, height]) = (choose_palette(renderer)?, renderer.size);
        let mut encoder =
            Encoder::new(BufWriter::new(output), width as u16, height as u16, &palette.to_bytes())?;
        encoder.set_repeat(Repeat::Infinite)?;
        encoder.write_raw_extension(Extension::Comment.into(), &[export_mark::TEXT.as_bytes()])?;
        Ok(Self {
            encoder,
            palette,
            delays,
            is_transparent: renderer.is_transparent,
            previous: Vec::new(),
        })
    }
}

/// Looks at some pictures, and at all of them for as long as their colours might all fit.
fn choose_palette(renderer: &mut ExportRenderer) -> Result<Palette> {
    const SAMPLES: u64 = 24;
    let (mut histogram, hidden) = (Histogram::new(renderer.is_transparent), ProgressBar::hidden());
    let stride = renderer.count()?.div_ceil(SAMPLES);
    renderer.render(stride, &hidden, |canvas, _| {
        histogram.add(canvas);
        Ok(true)
    })?;
    if stride > 1 && histogram.fits() {
        renderer.render(1, &hidden, |canvas, _| {
            histogram.add(canvas);
            Ok(histogram.fits())
        })?;
    }
    Ok(histogram.into_palette())
}

impl Sink for Gif {
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()> {
        let (indices, stride) = (self.palette.indices(canvas), canvas.width());
        let [left, top, width, height] = changed(&self.previous, &indices, stride);
        let places = (top..top + height).flat_map(|y| y * stride + left..y * stride + left + width);
        let clear = self.palette.clear();
        let shown = |place: usize| {
            clear
                .filter(|_| self.previous.get(place) == Some(&indices[place]))
                .unwrap_or(indices[place])
        };
        self.encoder.write_frame(&Frame {
            delay: self.delays.of(number),
            dispose: if self.is_transparent {
                DisposalMethod::Background
            } else {
                DisposalMethod::Keep
            },
            transparent: clear.filter(|_| self.is_transparent || number > 0),
            left: left as u16,
            top: top as u16,
            width: width as u16,
            height: height as u16,
            buffer: places.map(shown).collect(),
            ..Frame::default()
        })?;
        if !self.is_transparent {
            self.previous = indices;
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<()> {
        self.encoder.into_inner()?.into_inner().map_err(|error| error.into_error())?.commit()?;
        Ok(())
    }
}
