//! Draws the pictures of an export.

use std::path::Path;

use anyhow::Result;
use flipbook_formats::animation::Header;
use flipbook_formats::{ColorBy, Diagnostic, View};
use flipbook_render::FrameSource;
use flipbook_render::truth::{Future, Truth};
use flipbook_render::{Canvas, Renderer};
use indicatif::ProgressBar;

use super::layer::{Format, Layer};
use super::{Plan, Timing};
use crate::film::FilmSource;
use flipbook_render::{ShotBuilder, ShotData};

/// Pictures with fewer pixels are drawn faster than another thread takes them over.
const FEWEST_FOR_THREADS: u32 = 50_000;

pub(super) struct ExportRenderer {
    pub shots: ShotBuilder<FilmSource>,
    pub header: Header,
    pub view: View,
    pub timing: Timing,
    layer: Layer,
    pub size: [u32; 2],
    pub is_transparent: bool,
}

/// What one picture is made from.
struct PictureData {
    number: u64,
    take: ShotData,
    /// For flow: the next picture if the film has it, and the time to that if not.
    next: Result<ShotData, f64>,
}

/// Waits for the whole film if a view takes its scales from that, and tells whether it does.
fn await_scales(shots: &mut ShotBuilder<FilmSource>, view: &View) -> Result<bool> {
    if view.color_by == ColorBy::Own && !view.forces {
        return Ok(false);
    }
    shots.cache.source.wait_for(u64::MAX)?;
    if view.forces && !shots.force_scale()?.is_stored() {
        let remedy =
            "make it again with `record_forces,yes` in `[room]`, or export with `--forces off`";
        let error = Diagnostic::error("the film stores no forces", remedy);
        return Err(error.in_file(shots.cache.source.name()).into());
    }
    Ok(true)
}

impl ExportRenderer {
    pub fn new(Plan { args, layer, frames, .. }: &Plan, film: &Path) -> Result<Self> {
        let mut source = FilmSource::open(film)?;
        let header = source.header().clone();
        let view = if *layer == Layer::Color {
            args.view.applied_to(&header)?
        } else {
            args.view.bare(&header)?
        };
        if !header.graphs.is_empty() {
            source.wait_for(u64::MAX)?;
        }
        let timing = Timing::new(&mut source, *frames, args.fps, args.speed, args.is_loop)?;
        let size = args.size.unwrap_or(view.picture(&header.stage));
        let mut shots = ShotBuilder::new(source);
        await_scales(&mut shots, &view)?;
        Ok(Self {
            shots,
            header,
            view,
            timing,
            layer: *layer,
            size,
            is_transparent: args.transparent,
        })
    }

    pub fn format(&self) -> Format {
        Format { layer: self.layer, size: self.size, is_transparent: self.is_transparent }
    }

    /// How many pictures there are, once the whole film has come.
    pub fn count(&mut self) -> Result<u64> {
        Ok(self.timing.count(self.shots.cache.source.wait_for(self.timing.last)?))
    }

    pub fn has_frame(&mut self, frame: u64) -> Result<bool> {
        Ok(self.shots.cache.source.wait_for(frame)? > frame)
    }

    /// Gives every `stride`th picture and its number to `put`, for as long as that says true.
    /// One picture is decoded while the one before is drawn and the one before that is put.
    pub fn render(
        &mut self,
        stride: u64,
        progress: &ProgressBar,
        mut put: impl FnMut(&Canvas, u64) -> Result<bool> + Send,
    ) -> Result<()> {
        let format = self.format();
        let Self { shots, header, view, timing, layer, size, is_transparent } = self;
        shots.step = timing.step;
        let mut is_whole = false;
        let mut gather = |number: u64| -> Result<Option<PictureData>> {
            let (position, later) = (timing.position(number), timing.position(number + 1));
            let count = timing.count(shots.cache.source.wait_for(timing.deciding_frame(number))?);
            if number >= count {
                return Ok(None);
            }
            if !progress.is_hidden() {
                progress.set_length(count);
                progress.set_position(number);
            }
            let mut take = match layer {
                Layer::Color => shots.build(position, view)?,
                _ => shots.build_bare(position, view)?,
            };
            // A change within the film may bring a view that needs all of it.
            if await_scales(shots, &take.view)? && !std::mem::replace(&mut is_whole, true) {
                take = shots.build(position, view)?;
            }
            let next = match layer {
                Layer::Flow
                    if shots.cache.source.wait_for(later.ceil() as u64)? > later.ceil() as u64 =>
                {
                    Ok(shots.build_bare(later, view)?)
                }
                Layer::Flow => Err(shots.frame_time(take.frame.index)? * timing.step),
                _ => Err(0.0),
            };
            Ok(Some(PictureData { number, take, next }))
        };
        let mut renderer = Renderer::default();
        let mut draw = |PictureData { take, next, .. }: &PictureData, canvas: &mut Canvas| {
            let (mut shot, size) = (take.shot(header), size.map(|side| side as usize));
            shot.is_transparent = *is_transparent;
            let flow = |future: Future, canvas: &mut Canvas| {
                Truth::new(&shot, size).flow(future, bytemuck::cast_slice_mut(canvas.pixels_mut()))
            };
            match (format.layer, next) {
                (Layer::Color, _) => _ = renderer.draw(&shot, canvas),
                (Layer::Mask, _) => Truth::new(&shot, size).mask(canvas.pixels_mut()),
                (Layer::Flow, Ok(next)) => {
                    flow(Future::Picture(&Truth::new(&next.shot(header), size)), canvas)
                }
                (Layer::Flow, Err(time)) => flow(Future::After(*time), canvas),
            }
        };
        let (mut drawing, mut present, mut previous) = (format.canvas(), gather(0)?, None);
        if size[0] * size[1] < FEWEST_FOR_THREADS {
            while let Some(data) = present.take() {
                draw(&data, &mut drawing);
                let number = data.number;
                drop(data);
                present = if put(&drawing, number)? { gather(number + stride)? } else { None };
            }
            return Ok(());
        }
        let mut drawn = format.canvas();
        while present.is_some() || previous.is_some() {
            let number = present.as_ref().map(|data| data.number);
            let (next, (goes_on, ())) = rayon::join(
                || number.map_or(Ok(None), |number| gather(number + stride)),
                || {
                    rayon::join(
                        || previous.map_or(Ok(true), |number| put(&drawn, number)),
                        || present.iter().for_each(|data| draw(data, &mut drawing)),
                    )
                },
            );
            if !goes_on? {
                break;
            }
            std::mem::swap(&mut drawing, &mut drawn);
            (present, previous) = (next?, number);
        }
        Ok(())
    }
}
