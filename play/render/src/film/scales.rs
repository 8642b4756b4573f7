//! What is measured once along the whole film, so that it holds still from picture to picture.

use flipbook_formats::{ColorBy, View};

use super::{FrameCache, FrameSource};
use crate::legend::{LegendPlace, Occupancy};
use crate::view_timeline::ViewTimeline;
use crate::{ColorScale, ForceScale, Shot};

#[derive(Default)]
pub(super) struct Scales {
    time: Option<f64>,
    /// For each way of colouring that has been asked for: its scale, the place of its legend, and
    /// whether they were made from the whole film.
    colors: Vec<(ColorScale, LegendPlace, bool)>,
    /// The scale of the forces, and from how many frames it was made.
    force: Option<(ForceScale, u64)>,
}

impl Scales {
    /// Simulated time in a second of film, as it starts.
    pub fn time<S: FrameSource>(&mut self, cache: &mut FrameCache<S>) -> Result<f64, S::Error> {
        if self.time.is_none() && cache.source.wait_for(1)? > 1 {
            let (start, next) = (cache.peek(0)?.time, cache.peek(1)?.time);
            self.time = Some((next - start) * cache.source.header().stage.fps);
        }
        Ok(self.time.unwrap_or(1.0))
    }

    /// One scale of forces, from frames all along the film. While the film grows, it is made anew
    /// each time that has doubled.
    pub fn force<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
    ) -> Result<ForceScale, S::Error> {
        let length = cache.source.length()?;
        let frames =
            if length.is_growing { 1 << length.frames.max(1).ilog2() } else { length.frames };
        if let Some((scale, _)) = self.force.filter(|&(_, from)| from == frames) {
            return Ok(scale);
        }
        let most = if cache.peek(0)?.bodies.len() > 2000 { 5 } else { 101 };
        let (count, mut samples) = (frames.min(most), Vec::new());
        for sample in 0..count {
            // Uneven steps keep the samples from falling into step with a periodic motion.
            let offset = (sample as f64 * 0.618_034).fract() * (frames / count) as f64;
            let frame = cache.peek(frames * sample / count + offset as u64)?;
            samples.extend(ForceScale::of_frame(&cache.source.header().stage, &frame));
        }
        let scale = ForceScale::of_film(&samples);
        self.force = Some((scale, frames));
        Ok(scale)
    }

    /// One scale of colours and one place for its legend, from frames all along the film as `view`
    /// starts to show it.
    pub fn color<S: FrameSource>(
        &mut self,
        cache: &mut FrameCache<S>,
        by: ColorBy,
        view: &View,
    ) -> Result<(ColorScale, LegendPlace), S::Error> {
        if by == ColorBy::Own {
            return Ok(Default::default());
        }
        let length = cache.source.length()?;
        self.colors.retain(|&(.., is_whole)| is_whole != length.is_growing);
        if let Some(&(scale, place, _)) = self.colors.iter().find(|(scale, ..)| scale.by == by) {
            return Ok((scale, place));
        }
        let (mut scale, mut occupancy) = (ColorScale::new(by), Occupancy::default());
        let steps = if cache.peek(0)?.bodies.len() > 20_000 { 2 } else { 16 };
        for step in 0..=steps {
            let frame = cache.peek(length.frames.saturating_sub(1) * step / steps)?;
            let (header, position) = (cache.source.header(), frame.index as f64);
            let timeline = ViewTimeline::new(view, &frame.view_changes, position, header.stage.fps);
            let view = timeline.view_at(position);
            scale.include(&frame);
            occupancy
                .include(&Shot { timeline: Some(&timeline), ..Shot::new(header, &view, &frame) });
        }
        self.colors.push((scale, occupancy.place(), !length.is_growing));
        Ok((scale, occupancy.place()))
    }
}
