//! The line behind each body, which fades unless it is to last for ever.

mod hollow;
mod smoothing;
mod stroke;

use std::sync::Arc;

use flipbook_formats::animation::Frame;
use glam::{DAffine2, DVec2};
use hollow::{Hollow, Hulls};
use rayon::prelude::*;
use smoothing::{Vertex, smooth};
pub(crate) use stroke::{Coverage, Stroke};

use crate::shot::{is_jump, position, same_body, wrap_in};
use crate::{Camera, Painter, Rect, Shot, bands_of};

/// Bodies that one task traces, at least and at most.
const TASK: [usize; 2] = [16, 256];
/// The shortest stroke, in pixels. Closer points are passed over.
const SHORTEST: f64 = 1.5;
/// The opacity of a trail at its body.
const OPACITY: f64 = 0.75;

/// For each task, the strokes of its trails by band.
pub(crate) struct Trails(Vec<Vec<Vec<Stroke>>>);

impl Trails {
    pub fn new(shot: &Shot, camera: &Camera, bands: usize) -> Self {
        if shot.past.is_empty() {
            return Self(Vec::new());
        }
        let transforms = shot.transforms_from(shot.past.iter().map(|frame| &**frame));
        let tracer = Tracer { shot, camera, transforms };
        let (present, gone) = (shot.frame.bodies.len(), gone(shot));
        let count = present + gone.len();
        let size = (count / 16).clamp(TASK[0], TASK[1]);
        let task = |task: usize| {
            let (mut sorted, mut memory) = (vec![Vec::new(); bands], Memory::default());
            for number in task * size..count.min((task + 1) * size) {
                let head = match number.checked_sub(present) {
                    Some(number) => gone[number],
                    None => Head { age: 0, index: number },
                };
                tracer.trace(head, number as u32, &mut memory, &mut sorted);
            }
            sorted
        };
        Self((0..count.div_ceil(size)).into_par_iter().map(task).collect())
    }

    pub fn paint(&self, painter: &mut Painter, band: usize, coverage: &mut Coverage) {
        for strokes in self.0.iter().map(|bands| &bands[band]).filter(|own| !own.is_empty()) {
            coverage.paint(painter, strokes);
        }
    }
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
    let mut looks = shot.header.looks.iter().map(Some).chain([None]);
    if !looks.any(|look| shot.view.trails_of(look, false).is_infinite()) {
        return Vec::new();
    }
    let mut heads = Vec::new();
    for age in 1..=shot.past.len() {
        let (frame, later) = (frame_at(shot, age), frame_at(shot, age - 1));
        if !Arc::ptr_eq(&frame.bodies, &later.bodies) {
            let stays = |&index: &usize| {
                let body = &frame.bodies[index];
                shot.view.trails_of(shot.look(body), body.fixed).is_infinite()
                    && same_body(frame, index, later).is_none()
            };
            heads.extend((0..frame.bodies.len()).filter(stays).map(|index| Head { age, index }));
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

/// What a task keeps from one trail to the next.
#[derive(Default)]
struct Memory {
    vertices: Vec<Vertex>,
    hulls: Hulls,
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

    /// Files the strokes of one trail by band, under the number `trail`.
    fn trace(&self, head: Head, trail: u32, memory: &mut Memory, sorted: &mut [Vec<Stroke>]) {
        let Self { shot, camera, .. } = *self;
        let frame = frame_at(shot, head.age);
        let body = &frame.bodies[head.index];
        let length = shot.view.trails_of(shot.look(body), body.fixed) * shot.header.stage.fps;
        if length == 0.0 {
            return;
        }
        // A line that stays is finer, so that many turns of it can be told apart.
        let widest = match length.is_finite() {
            true => (5.0 * camera.fit).max(camera.picture.size().min_element() / 72.0),
            false => 2.0 * camera.fit,
        };
        let width = (0.4 * shot.size(camera, body).min_element()).min(widest).max(1.0);
        let color = shot.scale.color(frame, head.index);
        let hollow = match head.age {
            0 => Hollow::of(shot, camera, head.index, width / 2.0, &mut memory.hulls),
            _ => None,
        };
        let window = camera.window.grown(width / 2.0 + 1.0);
        let mut file = |ends: [Vertex; 2]| {
            let Some(ends) = Vertex::cut_to(ends, window, length) else { return };
            let lives = ends.map(|end| 1.0 - end.age / length);
            let stroke = Stroke {
                ends: ends.map(|end| end.pixel.as_vec2()),
                radii: lives.map(|life| (width / 2.0 * (0.4 + 0.6 * life)).max(0.5) as f32),
                opacities: lives.map(|life| (OPACITY * life) as f32),
                color,
                trail,
            };
            let [a, b] = ends.map(|end| end.pixel);
            let bounds = Rect { min: a.min(b), max: a.max(b) }.grown(width / 2.0 + 0.5);
            bands_of(bounds, sorted.len()).for_each(|band| sorted[band].push(stroke));
        };
        self.walk(head, length, &mut memory.vertices, |vertices| {
            smooth(vertices, SHORTEST, |ends| match &hollow {
                Some(hollow) => hollow.outside(ends).for_each(&mut file),
                None => file(ends),
            })
        });
    }

    /// Gives each unbroken part of a body's path, back to the first frame that is `length` frames old.
    fn walk(
        &self,
        head: Head,
        length: f64,
        run: &mut Vec<Vertex>,
        mut part: impl FnMut(&[Vertex]),
    ) {
        let Self { shot, camera, .. } = *self;
        let (frame, stage) = (frame_at(shot, head.age), &shot.header.stage);
        let mut later = (frame, head.index);
        run.clear();
        for number in head.age..=shot.past.len() {
            let earlier = frame_at(shot, number);
            let Some(place) = same_body(frame, head.index, earlier) else { break };
            let point = position(earlier, place);
            let Some(pixel) = self.pixel(number, point) else { break };
            let step = point - position(later.0, later.1);
            let crosses_room = |last: &Vertex| {
                wrap_in(stage, step) != DVec2::ZERO
                    || (pixel - last.pixel).abs().cmpgt(camera.room.size() / 2.0).any()
            };
            if camera.wraps && run.last().is_some_and(crosses_room)
                || is_jump(stage, step, later, (earlier, place))
            {
                part(run);
                run.clear();
            }
            let age = if number == 0 { 0.0 } else { shot.position - earlier.index as f64 };
            run.push(Vertex { pixel, age });
            later = (earlier, place);
            if age >= length {
                break;
            }
        }
        part(run);
    }
}
