//! Reads through a film for the curves and the axes of its graphs.
//!
//! What it finds depends on the film alone, whether that is read at once or as it grows.

use std::sync::Arc;

use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Frame;

use super::graph::Survey;
use super::{Gauge, Moment};
use crate::{FrameSource, Length};

/// For each graph of the header, what is known of it, or why it cannot be drawn.
pub(super) type Surveys = Arc<Vec<Result<Survey, Diagnostic>>>;

#[derive(Default)]
pub(super) struct Scan {
    pub surveys: Surveys,
    /// Every so many frames are taken in. 0 until the scan has started.
    pub stride: u64,
    /// The time at which the film ends, or is expected to.
    pub end: f64,
    /// From how many frames the histograms have their bins.
    pub binned: u64,
    /// What it costs to decode a frame, counted in bodies.
    load: u64,
    /// The frame that is to be taken in next.
    next: u64,
    cursor: Cursor,
}

/// A frame of the film, with its gauge.
#[derive(Default)]
struct Cursor {
    frame: Frame,
    gauge: Gauge,
    /// The frame after it, or 0 if it holds none yet.
    after: u64,
    /// How many frames before each must be read for the gauge.
    span: u64,
}

impl Cursor {
    fn advance<S: FrameSource>(&mut self, source: &mut S, to: u64) -> Result<Moment<'_>, S::Error> {
        for index in self.after.max(to.saturating_sub(self.span))..=to {
            source.read(index, &mut self.frame)?;
            if self.span > 0 {
                self.gauge.push(source.header(), &self.frame);
            }
        }
        self.after = to + 1;
        Ok(Moment { frame: &self.frame, gauge: &self.gauge })
    }
}

impl Scan {
    /// Takes in the frames that have come since the last call.
    pub fn update<S: FrameSource>(&mut self, source: &mut S) -> Result<(), S::Error> {
        let length = source.length()?;
        if length.frames == 0 {
            return Ok(());
        }
        if self.stride != self.stride_for(length.frames) {
            self.restart(source, length.frames)?;
        }
        let follows_film = |survey: &Survey| !matches!(survey, Survey::Histogram(..));
        while self.next < length.frames && self.surveys.iter().flatten().any(follows_film) {
            let moment = self.cursor.advance(source, self.next)?;
            let surveys = Arc::make_mut(&mut self.surveys).iter_mut().flatten();
            surveys.for_each(|survey| survey.push(moment));
            self.next += self.stride;
        }
        self.end = self.expected_end(length);
        // While the film grows, the bins are chosen anew each time that it has doubled.
        let frames = if length.is_growing { 1 << length.frames.ilog2() } else { length.frames };
        if self.binned != frames && !self.surveys.iter().flatten().all(follows_film) {
            self.fit_bins(source, frames)?;
        }
        Ok(())
    }

    /// A film that would take seconds to decode is sampled.
    fn stride_for(&self, frames: u64) -> u64 {
        const BUDGET: u64 = 200_000_000;
        const SAMPLES: u64 = 512;
        if frames.saturating_mul(self.load) <= BUDGET {
            1
        } else {
            (frames / SAMPLES).next_power_of_two()
        }
    }

    fn restart<S: FrameSource>(&mut self, source: &mut S, frames: u64) -> Result<(), S::Error> {
        /// What a frame with nothing in it costs.
        const OVERHEAD: usize = 50;
        let mut cursor = Cursor::default();
        let first = cursor.advance(source, 0)?.frame;
        let header = source.header();
        let surveys: Vec<_> =
            header.graphs.iter().map(|graph| Survey::new(graph, header, first)).collect();
        let load = (OVERHEAD + first.bodies.len() + first.bonds.len()) as u64;
        let needs_gauge = surveys.iter().flatten().any(Survey::reads_pressure);
        let cursor =
            Cursor { span: if needs_gauge { Gauge::span(header) } else { 0 }, ..Cursor::default() };
        *self = Self { surveys: Arc::new(surveys), load, cursor, ..Self::default() };
        self.stride = self.stride_for(frames);
        Ok(())
    }

    /// The time of the last frame, if it goes on passing as it has.
    fn expected_end(&self, length: Length) -> f64 {
        let Frame { index, time, .. } = self.cursor.frame;
        let frames = match length.is_growing && length.expected == length.frames {
            true => length.frames.next_power_of_two(),
            false => length.expected,
        };
        time * (frames.saturating_sub(1) as f64 / index.max(1) as f64)
    }

    fn fit_bins<S: FrameSource>(&mut self, source: &mut S, frames: u64) -> Result<(), S::Error> {
        let steps = if self.load > 20_000 { 8 } else { 40 }.min(frames - 1);
        let mut cursor = Cursor { span: self.cursor.span, ..Cursor::default() };
        let mut samples = vec![Vec::new(); self.surveys.len()];
        for step in 0..=steps {
            let moment = cursor.advance(source, (frames - 1) * step / steps.max(1))?;
            for (survey, samples) in self.surveys.iter().flatten().zip(&mut samples) {
                samples.push(survey.distributions(moment));
            }
        }
        let surveys = Arc::make_mut(&mut self.surveys).iter_mut().flatten();
        surveys.zip(samples).for_each(|(survey, samples)| survey.fit_bins(&samples));
        self.binned = frames;
        Ok(())
    }
}
