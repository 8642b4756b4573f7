//! Gathers from a film all that one picture needs.
//!
//! What it gathers depends on the place and the view alone, never on what was shown before.

use std::sync::Arc;

use anyhow::Result;
use flipbook_formats::animation::{Frame, Header};
use flipbook_formats::{ColorBy, View};
use flipbook_render::{ColorScale, Shot, between};

use crate::reel::Reel;

/// The owner of what a [`Shot`] borrows from the film.
pub struct Take {
    pub frame: Arc<Frame>,
    past: Vec<Arc<Frame>>,
    position: f64,
    pace: f64,
    scale: ColorScale,
}

impl Take {
    pub fn shot<'a>(&'a self, header: &'a Header, view: &'a View) -> Shot<'a> {
        let mut shot = Shot::new(header, view, &self.frame);
        (shot.past, shot.position) = (&self.past, self.position);
        (shot.pace, shot.scale) = (self.pace, self.scale);
        shot
    }
}

pub struct Director {
    pub reel: Reel,
    pace: Option<f64>,
    /// With what it colours by, and whether it was made from the whole film.
    scale: Option<(ColorScale, ColorBy, bool)>,
    /// How many the latest frame had.
    bodies: usize,
}

impl Director {
    pub fn new(reel: Reel) -> Self {
        Self { reel, pace: None, scale: None, bodies: 0 }
    }

    /// `position` is in frames, and may lie between two.
    pub fn take(&mut self, position: f64, view: &View) -> Result<Take> {
        let pace = if view.vectors > 0.0 { self.pace()? } else { 1.0 };
        let scale = self.scale(view.color_by)?;
        let (stage, index) = (self.reel.header().stage, position as u64);
        let length = view.trails * stage.fps;
        // The stride follows from the frame, which is read last. So guess, and nearly always be right.
        let (mut past, next) = loop {
            let stride = trail_stride(length, self.bodies);
            let oldest = ((position - length).ceil() as u64).next_multiple_of(stride);
            let mut wanted: Vec<u64> = (oldest..index).step_by(stride as usize).collect();
            wanted.extend(index..=position.ceil() as u64);
            let mut frames = self.reel.frames(&wanted)?;
            let next = frames.pop_if(|frame| frame.index > index);
            self.bodies = frames.last().map_or(0, |frame| frame.bodies.len());
            if trail_stride(length, self.bodies) == stride {
                break (frames, next);
            }
        };
        past.reverse();
        let mut frame = past.remove(0);
        if let Some(next) = next {
            let moved = Arc::new(between(&stage, &frame, &next, position.fract()));
            past.splice(..0, Some(std::mem::replace(&mut frame, moved)).filter(|_| length > 0.0));
        }
        Ok(Take { frame, past, position, pace, scale })
    }

    /// The simulated time that has led up to a frame from the one before. 0 for the first.
    pub fn frame_time(&mut self, index: u64) -> Result<f64> {
        let before = self.reel.frame(index.saturating_sub(1))?.time;
        Ok(self.reel.frame(index)?.time - before)
    }

    /// Simulated time in a second of film, as it starts.
    fn pace(&mut self) -> Result<f64> {
        if self.pace.is_none() && self.reel.wait_for(1)? > 1 {
            let start = self.reel.frames(&[0, 1])?;
            self.pace = Some((start[1].time - start[0].time) * self.reel.header().stage.fps);
        }
        Ok(self.pace.unwrap_or(1.0))
    }

    /// One scale for the whole film, from frames all along it.
    fn scale(&mut self, by: ColorBy) -> Result<ColorScale> {
        if by == ColorBy::Own {
            return Ok(ColorScale::default());
        }
        let length = self.reel.length()?;
        let key = (by, !length.is_growing);
        if let Some((scale, ..)) = self.scale.filter(|&(_, by, is_whole)| (by, is_whole) == key) {
            return Ok(scale);
        }
        let mut scale = ColorScale::new(by);
        let steps = if self.reel.frame(0)?.bodies.len() > 20_000 { 2 } else { 16 };
        for step in 0..=steps {
            scale.include(&*self.reel.frame(length.frames.saturating_sub(1) * step / steps)?);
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
