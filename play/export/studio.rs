//! Draws the pictures of an export.

use std::path::Path;

use anyhow::Result;
use flipbook_formats::animation::Header;
use flipbook_formats::{ColorBy, View};
use flipbook_render::truth::{Future, Truth};
use flipbook_render::{Canvas, Renderer};
use indicatif::ProgressBar;

use super::layer::{Format, Layer};
use super::{Cuts, Plan};
use crate::director::{Director, Take};
use crate::reel::Reel;

/// Pictures with fewer pixels are drawn faster than another thread takes them over.
const FEWEST_FOR_THREADS: u32 = 50_000;

pub(super) struct Studio {
    director: Director,
    pub header: Header,
    view: View,
    pub cuts: Cuts,
    layer: Layer,
    pub size: [u32; 2],
    pub is_transparent: bool,
}

/// What one picture is made from.
struct Material {
    number: u64,
    take: Take,
    /// For flow: the next picture if the film has it, and the time to that if not.
    next: Result<Take, f64>,
}

impl Studio {
    pub fn new(Plan { args, layer, frames, .. }: &Plan, film: &Path) -> Result<Self> {
        let mut reel = Reel::open(film)?;
        let header = reel.header().clone();
        let view = if *layer == Layer::Color {
            args.view.applied_to(&header)?
        } else {
            args.view.bare(&header)?
        };
        if view.color_by != ColorBy::Own {
            reel.wait_for(u64::MAX)?;
        }
        let cuts = Cuts::new(&mut reel, *frames, args.fps, args.speed)?;
        let size = args.size.unwrap_or([header.stage.width, header.stage.height]);
        Ok(Self {
            director: Director::new(reel),
            header,
            view,
            cuts,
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
        Ok(self.cuts.count(self.director.reel.wait_for(self.cuts.last)?))
    }

    pub fn has_frame(&mut self, frame: u64) -> Result<bool> {
        Ok(self.director.reel.wait_for(frame)? > frame)
    }

    /// Gives every `stride`th picture and its number to `put`, for as long as that says true.
    /// One picture is decoded while the one before is drawn and the one before that is put.
    pub fn shoot(
        &mut self,
        stride: u64,
        progress: &ProgressBar,
        mut put: impl FnMut(&Canvas, u64) -> Result<bool> + Send,
    ) -> Result<()> {
        let format = self.format();
        let Self { director, header, view, cuts, layer, size, is_transparent } = self;
        let mut gather = |number: u64| -> Result<Option<Material>> {
            let (position, later) = (cuts.position(number), cuts.position(number + 1));
            let count =
                cuts.count(director.reel.wait_for((position.ceil() as u64).min(cuts.last))?);
            if number >= count {
                return Ok(None);
            }
            if !progress.is_hidden() {
                progress.set_length(count);
                progress.set_position(number);
            }
            let take = director.take(position, view)?;
            let next = match layer {
                Layer::Flow
                    if director.reel.wait_for(later.ceil() as u64)? > later.ceil() as u64 =>
                {
                    Ok(director.take(later, view)?)
                }
                Layer::Flow => Err(director.frame_time(take.frame.index)? * cuts.step),
                _ => Err(0.0),
            };
            Ok(Some(Material { number, take, next }))
        };
        let mut renderer = Renderer::default();
        let mut draw = |Material { take, next, .. }: &Material, canvas: &mut Canvas| {
            let (mut shot, size) = (take.shot(header, view), size.map(|side| side as usize));
            shot.is_transparent = *is_transparent;
            let flow = |future: Future, canvas: &mut Canvas| {
                Truth::new(&shot, size).flow(future, bytemuck::cast_slice_mut(canvas.pixels_mut()))
            };
            match (format.layer, next) {
                (Layer::Color, _) => _ = renderer.draw(&shot, canvas),
                (Layer::Mask, _) => Truth::new(&shot, size).mask(canvas.pixels_mut()),
                (Layer::Flow, Ok(next)) => {
                    flow(Future::Picture(&Truth::new(&next.shot(header, view), size)), canvas)
                }
                (Layer::Flow, Err(time)) => flow(Future::After(*time), canvas),
            }
        };
        let (mut drawing, mut present, mut previous) = (format.canvas(), gather(0)?, None);
        if size[0] * size[1] < FEWEST_FOR_THREADS {
            while let Some(material) = present.take() {
                draw(&material, &mut drawing);
                let number = material.number;
                drop(material);
                present = if put(&drawing, number)? { gather(number + stride)? } else { None };
            }
            return Ok(());
        }
        let mut drawn = format.canvas();
        while present.is_some() || previous.is_some() {
            let number = present.as_ref().map(|material| material.number);
            let (next, (goes_on, ())) = rayon::join(
                || number.map_or(Ok(None), |number| gather(number + stride)),
                || {
                    rayon::join(
                        || previous.map_or(Ok(true), |number| put(&drawn, number)),
                        || present.iter().for_each(|material| draw(material, &mut drawing)),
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
