//! The line behind each body, which fades unless it is to last for ever.

use std::sync::Arc;

use flipbook_formats::Color;
use flipbook_formats::animation::Frame;
use glam::{DAffine2, DVec2};
use rayon::prelude::*;

use crate::shot::{position, same_body, wrap_in};
use crate::{Camera, Rect, Shot, bands_of};

/// Bodies that one task traces.
const TASK: usize = 256;
/// The shortest stroke, in pixels. Closer points are passed over.
const SHORTEST: f64 = 2.0;

#[derive(Clone, Copy)]
pub(crate) struct Stroke {
    pub ends: [DVec2; 2],
    pub width: f64,
    pub color: Color,
}

/// For each task, its strokes by band.
pub(crate) fn strokes(shot: &Shot, camera: &Camera, bands: usize) -> Vec<Vec<Vec<Stroke>>> {
    if shot.past.is_empty() {
        return Vec::new();
    }
    let transforms = shot.transforms_from(shot.past.iter().map(|frame| &**frame));
    let tracer = Tracer { shot, camera, transforms };
    let (present, gone) = (shot.frame.bodies.len(), gone(shot));
    let count = present + gone.len();
    let task = |task: usize| {
        let mut sorted = vec![Vec::new(); bands];
        for number in task * TASK..count.min((task + 1) * TASK) {
            let head = match number.checked_sub(present) {
                Some(number) => gone[number],
                None => Head { age: 0, index: number },
            };
            tracer.trace(head, |stroke| {
                let [a, b] = stroke.ends;
                let bounds = Rect { min: a.min(b), max: a.max(b) }.grown(stroke.width / 2.0 + 1.0);
                if bounds.overlaps(camera.window) {
                    bands_of(bounds, bands).for_each(|band| sorted[band].push(stroke));
                }
            });
        }
        sorted
    };
    (0..count.div_ceil(TASK)).into_par_iter().map(task).collect()
}

/// Where a trail begins: a body in the latest frame that has it.
#[derive(Clone, Copy)]
struct Head {
    /// 0 for the shot's own frame, and from 1 for those of its past.
    age: usize,
    /// Its place among that frame's bodies.
    index: usize,
}

fn frame_at<'a>(shot: &Shot<'a>, age: usize) -> &'a Frame {
    age.checked_sub(1).map_or(shot.frame, |age| &shot.past[age])
}

/// The bodies that are gone, if their trails stay.
fn gone(shot: &Shot) -> Vec<Head> {
    if shot.view.trails.is_finite() {
        return Vec::new();
    }
    let mut heads = Vec::new();
    for age in 1..=shot.past.len() {
        let (frame, later) = (frame_at(shot, age), frame_at(shot, age - 1));
        if !Arc::ptr_eq(&frame.bodies, &later.bodies) {
            let is_gone = |&index: &usize| same_body(frame, index, later).is_none();
            heads.extend((0..frame.bodies.len()).filter(is_gone).map(|index| Head { age, index }));
        }
    }
    heads
}

struct Tracer<'a> {
    shot: &'a Shot<'a>,
    camera: &'a Camera,
    /// For each frame of the past, what moves it along with the view.
    transforms: Vec<Option<DAffine2>>,
}

impl Tracer<'_> {
    /// Where a point of the frame of this age shows now.
    #[inline]
    fn pixel(&self, age: usize, point: DVec2) -> Option<DVec2> {
        Some(self.camera.to_canvas(match age.checked_sub(1) {
            Some(age) => self.transforms[age]?.transform_point2(point),
            None => point,
        }))
    }

    fn trace(&self, Head { age, index }: Head, mut emit: impl FnMut(Stroke)) {
        let Self { shot, camera, .. } = self;
        let (frame, stage) = (frame_at(shot, age), &shot.header.stage);
        let mut last = position(frame, index);
        let Some(mut pen) = self.pixel(age, last).filter(|_| !frame.bodies[index].fixed) else {
            return;
        };
        let (length, Color([red, green, blue, opacity])) =
            (shot.view.trails * stage.fps, shot.scale.color(frame, index));
        // A line that stays is finer, so that many turns of it can be told apart.
        let widest = if length.is_finite() { 5.0 } else { 2.0 } * camera.fit;
        let width =
            (0.4 * shot.size(camera, &frame.bodies[index]).min_element()).min(widest).max(1.0);
        for (age, earlier) in (1..).zip(shot.past).skip(age) {
            let Some(place) = same_body(frame, index, earlier) else { return };
            let point = position(earlier, place);
            let Some(pixel) = self.pixel(age, point) else { return };
            let wraps = wrap_in(stage, point - std::mem::replace(&mut last, point)) != DVec2::ZERO;
            let jumps = (pixel - pen).abs().cmpgt(camera.room.size() / 2.0).any() && camera.wraps;
            if wraps || jumps {
                pen = pixel;
            } else if pixel.distance_squared(pen) >= SHORTEST * SHORTEST {
                let life = (1.0 - (shot.position - earlier.index as f64) / length).max(0.0);
                let color = Color([red, green, blue, (0.75 * life * f64::from(opacity)) as u8]);
                emit(Stroke {
                    ends: [std::mem::replace(&mut pen, pixel), pixel],
                    width: width * (0.4 + 0.6 * life),
                    color,
                });
            }
        }
    }
}
