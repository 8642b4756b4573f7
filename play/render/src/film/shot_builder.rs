//! Gathers from a film all that one picture needs.
//!
//! What it gathers depends on the place and the view alone, never on what was shown before.

use std::sync::Arc;

use flipbook_formats::View;
use flipbook_formats::animation::{Frame, Header, Look};

use super::flashes::Flashes;
use super::scales::Scales;
use super::tracker::Tracker;
use super::{FrameCache, FrameSource};
use crate::legend::LegendPlace;
use crate::measure::{Meter, Readings};
use crate::shot::between;
use crate::view_timeline::ViewTimeline;
use crate::{ColorScale, ForceScale, Shot};

/// The owner of what a [`Shot`] borrows from the film.
pub struct ShotData {
    /// The state at the moment of the shot.
    pub frame: Arc<Frame>,
    /// The view at that moment.
    pub view: View,
    timeline: ViewTimeline,
    /// The film's frame at or after that moment.
    latest: Arc<Frame>,
    past: Vec<Arc<Frame>>,
    exposure: Vec<Arc<Frame>>,
    copies: Vec<Arc<Frame>>,
    first: Option<Arc<Frame>>,
    position: f64,
    shutter: f64,
    time_scale: f64,
    scale: ColorScale,
    legend: LegendPlace,
    force_scale: ForceScale,
    readings: Option<Readings>,
}

impl ShotData {
    /// The shot.
    pub fn shot<'a>(&'a self, header: &'a Header) -> Shot<'a> {
        let mut shot = Shot::new(header, &self.view, &self.frame);
        (shot.past, shot.position) = (&self.past, self.position);
        (shot.exposure, shot.shutter) = (&self.exposure, self.shutter);
        (shot.time_scale, shot.scale, shot.legend) = (self.time_scale, self.scale, self.legend);
        (shot.copies, shot.force_scale) = (&self.copies, self.force_scale);
        shot.first = self.first.as_ref().unwrap_or(&self.frame);
        (shot.timeline, shot.readings) = (Some(&self.timeline), self.readings.as_ref());
        shot
    }
}

/// How far a picture looks back, in frames, and how many bodies a frame has.
#[derive(Clone, Copy, Default, PartialEq)]
struct Reach {
    /// The longest trail that fades.
    trails: f64,
    /// Whether any trail never fades.
    has_lasting_trails: bool,
    shutter: f64,
    bodies: usize,
}

/// Makes the shot of any moment of a film.
pub struct ShotBuilder<S> {
    /// The frames that the shots are made from.
    pub cache: FrameCache<S>,
    /// The frames of the film from one picture to the next, of which `motion_blur` is a share.
    pub step: f64,
    /// One look for each value of `trails` and `vectors` that can decide what a picture needs.
    looks: Vec<Look>,
    scales: Scales,
    /// The film's first frame, once a turning frame has needed it.
    first: Option<Arc<Frame>>,
    flashes: Flashes,
    tracker: Tracker,
    meter: Meter,
    /// That of the latest picture, which is the guess for the next.
    reach: Reach,
}

impl<S: FrameSource> ShotBuilder<S> {
    /// A builder for the film that `source` supplies.
    pub fn new(source: S) -> Self {
        let most = |of: fn(&Look) -> Option<f64>| {
            let values = source.header().looks.iter().filter_map(|look| Some((of(look)?, look)));
            values.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, look)| look.clone())
        };
        let looks = [
            most(|look| look.trails),
            most(|look| look.trails.filter(|seconds| seconds.is_finite())),
            most(|look| look.vectors),
        ];
        Self {
            cache: FrameCache::new(source),
            step: 1.0,
            looks: looks.into_iter().flatten().collect(),
            scales: Scales::default(),
            first: None,
            flashes: Flashes::default(),
            tracker: Tracker::default(),
            meter: Meter::default(),
            reach: Reach::default(),
        }
    }

    /// Gathers the shot at `position`, which counts frames and may lie between two. The film's
    /// changes apply to `view`, but for the settings that it overrides.
    pub fn build(&mut self, position: f64, view: &View) -> Result<ShotData, S::Error> {
        let readings = Some(self.meter.read(&mut self.cache, position as u64)?);
        let mut data = ShotData { readings, ..self.frames(position, view)? };
        let (cache, shown) = (&mut self.cache, &data.view);
        if data.shutter > position || rows(&self.looks).any(|look| shown.vectors_of(look) > 0.0) {
            data.time_scale = self.scales.time(cache)?;
        }
        if shown.forces {
            data.force_scale = self.scales.force(cache)?;
        }
        (data.scale, data.legend) = self.scales.color(cache, shown.color_by, view)?;
        data.copies = self.flashes.up_to(cache, shown.strobe, data.frame.time, &data.latest)?;
        Ok(data)
    }

    /// Gathers only what says where the bodies show, for a [bare](View::bare) picture, ground truth or
    /// a [`Camera`](crate::Camera).
    pub fn build_bare(&mut self, position: f64, view: &View) -> Result<ShotData, S::Error> {
        self.frames(position, &view.bare())
    }

    fn frames(&mut self, position: f64, start: &View) -> Result<ShotData, S::Error> {
        let (stage, index) = (self.cache.source.header().stage, position as u64);
        self.tracker.catch_up(&mut self.cache, index)?;
        // The reach follows from the frame, which is read last. So guess, and nearly always be right.
        let (frames, [past, exposure], mut timeline, view) = loop {
            let earlier = self.reach.earlier_frames(position);
            let mut wanted = earlier.concat();
            wanted.extend(index..=position.ceil() as u64);
            wanted.sort_unstable();
            wanted.dedup();
            let frames = self.cache.frames(&wanted)?;
            let latest = &frames[frames.len() - 1];
            let timeline = ViewTimeline::new(start, &latest.view_changes, position, stage.fps);
            let view = timeline.view_at(position);
            let lengths = || rows(&self.looks).map(|look| view.trails_of(look, false) * stage.fps);
            self.reach = Reach {
                trails: lengths().filter(|length| length.is_finite()).fold(0.0, f64::max),
                has_lasting_trails: lengths().any(f64::is_infinite),
                shutter: view.motion_blur * self.step,
                bodies: latest.bodies.len(),
            };
            if self.reach.earlier_frames(position) == earlier {
                break (
                    wanted.into_iter().zip(frames).collect::<Vec<_>>(),
                    earlier,
                    timeline,
                    view,
                );
            }
        };
        let held = |index: u64| frames[frames.partition_point(|own| own.0 < index)].1.clone();
        let (mut frame, latest) = (held(index), held(position.ceil() as u64));
        if position > index as f64 {
            frame = Arc::new(between(&stage, &frame, &latest, position.fract()));
        }
        let shutter = self.reach.shutter;
        self.tracker.fill(&mut self.cache, &mut timeline, position - shutter..=position)?;
        if self.first.is_none() && !view.turn_with.is_empty() {
            self.first = Some(self.cache.peek(0)?);
        }
        Ok(ShotData {
            frame,
            view,
            timeline,
            latest,
            past: past.into_iter().rev().map(held).collect(),
            exposure: exposure.into_iter().map(held).collect(),
            copies: Vec::new(),
            first: self.first.clone(),
            position,
            shutter,
            time_scale: 1.0,
            scale: ColorScale::default(),
            legend: LegendPlace::default(),
            force_scale: ForceScale::default(),
            readings: None,
        })
    }

    /// One scale of forces for the whole film.
    pub fn force_scale(&mut self) -> Result<ForceScale, S::Error> {
        self.scales.force(&mut self.cache)
    }

    /// The simulated time that has led up to a frame from the one before. 0 for the first.
    pub fn frame_time(&mut self, index: u64) -> Result<f64, S::Error> {
        let before = self.cache.frame(index.saturating_sub(1))?.time;
        Ok(self.cache.frame(index)?.time - before)
    }
}

/// These looks, and a row with no settings of its own.
fn rows(looks: &[Look]) -> impl Iterator<Item = Option<&Look>> {
    looks.iter().map(Some).chain([None])
}

impl Reach {
    /// The frames before `position` that the trails need, and those that the shutter does, in rising order.
    fn earlier_frames(self, position: f64) -> [Vec<u64>; 2] {
        /// The most bodies in all the frames of one kind.
        const BODIES: usize = 2_000_000;
        // Of a long stretch it takes every so many, so that they fit in memory.
        let back = |length: f64, most: usize| {
            let frames = (BODIES / self.bodies.max(1)).clamp(4, most);
            let stride = ((length / frames as f64).ceil() as u64).min(1 << 40).next_power_of_two();
            let oldest = (position - length) as u64 / stride * stride;
            let end = if length > 0.0 { position.ceil() as u64 } else { 0 };
            (oldest..end).step_by(stride as usize)
        };
        let lasting = if self.has_lasting_trails { position } else { 0.0 };
        let mut trails: Vec<u64> = back(self.trails, 4000).chain(back(lasting, 4000)).collect();
        trails.sort_unstable();
        trails.dedup();
        [trails, back(self.shutter, 64).collect()]
    }
}
