//! Gathers from a film all that one picture needs.
//!
//! What it gathers depends on the place and the view alone, never on what was shown before.

use std::sync::Arc;

use flipbook_formats::animation::{Frame, Header};
use flipbook_formats::{ColorBy, View};

use super::flashes::Flashes;
use super::{FrameCache, FrameSource};
use crate::measure::{Meter, Readings};
use crate::shot::between;
use crate::{ColorScale, ForceScale, Shot};

/// The owner of what a [`Shot`] borrows from the film.
pub struct ShotData {
    /// The state at the moment of the shot.
    pub frame: Arc<Frame>,
    past: Vec<Arc<Frame>>,
    copies: Vec<Arc<Frame>>,
    first: Option<Arc<Frame>>,
    position: f64,
    time_scale: f64,
    scale: ColorScale,
    force_scale: ForceScale,
    readings: Readings,
}

impl ShotData {
    /// The shot, for the view that it was built for.
    pub fn shot<'a>(&'a self, header: &'a Header, view: &'a View) -> Shot<'a> {
        let mut shot = Shot::new(header, view, &self.frame);
        (shot.past, shot.position) = (&self.past, self.position);
        (shot.time_scale, shot.scale) = (self.time_scale, self.scale);
        (shot.copies, shot.force_scale) = (&self.copies, self.force_scale);
        shot.first = self.first.as_ref().unwrap_or(&self.frame);
        shot.readings = Some(&self.readings);
        shot
    }
}

/// Makes the shot of any moment of a film.
pub struct ShotBuilder<S> {
    /// The frames that the shots are made from.
    pub cache: FrameCache<S>,
    time_scale: Option<f64>,
    /// The colour scale, what it colours by, and whether it was made from the whole film.
    scale: Option<(ColorScale, ColorBy, bool)>,
    /// The scale of the forces, and from how many frames it was made.
    force_scale: Option<(ForceScale, u64)>,
    /// The film's first frame, once a turning frame has needed it.
    first: Option<Arc<Frame>>,
    flashes: Flashes,
    meter: Meter,
    /// How many bodies the latest frame had.
    bodies: usize,
}

impl<S: FrameSource> ShotBuilder<S> {
    /// A builder for the film that `source` supplies.
    pub fn new(source: S) -> Self {
        Self {
            cache: FrameCache::new(source),
            time_scale: None,
            scale: None,
            force_scale: None,
            first: None,
            flashes: Flashes::default(),
            meter: Meter::default(),
            bodies: 0,
        }
    }

    /// Gathers the shot at `position`, which counts frames and may lie between two.
    pub fn build(&mut self, position: f64, view: &View) -> Result<ShotData, S::Error> {
        let time_scale = if view.vectors > 0.0 { self.time_scale()? } else { 1.0 };
        let scale = self.scale(view.color_by)?;
        let force_scale = if view.forces { self.force_scale()? } else { ForceScale::default() };
        if self.first.is_none() && !view.turn_with.is_empty() {
            self.first = Some(self.cache.peek(0)?);
        }
        let (stage, index) = (self.cache.source.header().stage, position as u64);
        let readings = self.meter.read(&mut self.cache, index)?;
        let length = if view.trails.is_finite() { view.trails * stage.fps } else { position };
        // The stride follows from the frame, which is read last. So guess, and nearly always be right.
        let (mut past, next) = loop {
            let stride = trail_stride(length, self.bodies);
            let oldest = ((position - length).ceil() as u64).next_multiple_of(stride);
            let mut wanted: Vec<u64> = (oldest..index).step_by(stride as usize).collect();
            wanted.extend(index..=position.ceil() as u64);
            let mut frames = self.cache.frames(&wanted)?;
            let next = frames.pop_if(|frame| frame.index > index);
            self.bodies = frames.last().map_or(0, |frame| frame.bodies.len());
            if trail_stride(length, self.bodies) == stride {
                break (frames, next);
            }
        };
        past.reverse();
        let mut frame = past.remove(0);
        let latest = next.as_ref().unwrap_or(&frame).clone();
        if let Some(next) = next {
            let moved = Arc::new(between(&stage, &frame, &next, position.fract()));
            past.splice(..0, Some(std::mem::replace(&mut frame, moved)).filter(|_| length > 0.0));
        }
        let copies = self.flashes.up_to(&mut self.cache, view.strobe, frame.time, &latest)?;
        let first = self.first.clone();
        Ok(ShotData {
            frame,
            past,
            copies,
            first,
            position,
            time_scale,
            scale,
            force_scale,
            readings,
        })
    }

    /// One scale of forces for the whole film, from frames all along it. While the film grows, it
    /// is made anew each time that has doubled.
    pub fn force_scale(&mut self) -> Result<ForceScale, S::Error> {
        let length = self.cache.source.length()?;
        let frames =
            if length.is_growing { 1 << length.frames.max(1).ilog2() } else { length.frames };
        if let Some((scale, _)) = self.force_scale.filter(|&(_, from)| from == frames) {
            return Ok(scale);
        }
        let most = if self.cache.peek(0)?.bodies.len() > 2000 { 5 } else { 101 };
        let (count, mut samples) = (frames.min(most), Vec::new());
        for sample in 0..count {
            // Uneven steps keep the samples from falling into step with a periodic motion.
            let offset = (sample as f64 * 0.618_034).fract() * (frames / count) as f64;
            let frame = self.cache.peek(frames * sample / count + offset as u64)?;
            samples.extend(ForceScale::of_frame(&self.cache.source.header().stage, &frame));
        }
        let scale = ForceScale::of_film(&samples);
        self.force_scale = Some((scale, frames));
        Ok(scale)
    }

    /// The simulated time that has led up to a frame from the one before. 0 for the first.
    pub fn frame_time(&mut self, index: u64) -> Result<f64, S::Error> {
        let before = self.cache.frame(index.saturating_sub(1))?.time;
        Ok(self.cache.frame(index)?.time - before)
    }

    /// Simulated time in a second of film, as it starts.
    fn time_scale(&mut self) -> Result<f64, S::Error> {
        if self.time_scale.is_none() && self.cache.source.wait_for(1)? > 1 {
            let start = self.cache.frames(&[0, 1])?;
            self.time_scale =
                Some((start[1].time - start[0].time) * self.cache.source.header().stage.fps);
        }
        Ok(self.time_scale.unwrap_or(1.0))
    }

    /// One scale for the whole film, from frames all along it.
    fn scale(&mut self, by: ColorBy) -> Result<ColorScale, S::Error> {
        if by == ColorBy::Own {
            return Ok(ColorScale::default());
        }
        let length = self.cache.source.length()?;
        let key = (by, !length.is_growing);
        if let Some((scale, ..)) = self.scale.filter(|&(_, by, is_whole)| (by, is_whole) == key) {
            return Ok(scale);
        }
        let mut scale = ColorScale::new(by);
        let steps = if self.cache.frame(0)?.bodies.len() > 20_000 { 2 } else { 16 };
        for step in 0..=steps {
            scale.include(&*self.cache.frame(length.frames.saturating_sub(1) * step / steps)?);
        }
        self.scale = Some((scale, by, key.1));
        Ok(scale)
    }
}

/// Trails of `length` frames use every so many, so that their frames fit in memory.
fn trail_stride(length: f64, bodies: usize) -> u64 {
    const BODIES: usize = 2_000_000;
    let frames = (BODIES / bodies.max(1)).clamp(4, 4000);
    ((length / frames as f64).ceil() as u64).min(1 << 40).next_power_of_two()
}
