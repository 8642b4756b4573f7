//! The fading line behind each body.

use flipbook_formats::{Color, Walls};
use glam::DVec2;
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
    // What is followed stands still, so each earlier frame is moved along with it.
    let anchor = shot.anchor(shot.frame);
    let shifts: Vec<Option<DVec2>> = shot
        .past
        .iter()
        .map(|frame| anchor.map_or(Some(DVec2::ZERO), |now| Some(now - shot.anchor(frame)?)))
        .collect();
    let count = shot.frame.bodies.len();
    let task = |task: usize| {
        let mut sorted = vec![Vec::new(); bands];
        for index in (task * TASK..count.min((task + 1) * TASK))
            .filter(|&index| !shot.frame.bodies[index].fixed)
        {
            trace(shot, camera, &shifts, index, |stroke| {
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

fn trace(
    shot: &Shot,
    camera: &Camera,
    shifts: &[Option<DVec2>],
    index: usize,
    mut emit: impl FnMut(Stroke),
) {
    let (frame, stage) = (shot.frame, &shot.header.stage);
    let (length, Color([red, green, blue, opacity])) =
        (shot.view.trails * stage.fps, shot.scale.color(frame, index));
    let width = (0.4 * shot.size(camera, &frame.bodies[index]).min_element())
        .min(5.0 * camera.fit)
        .max(1.0);
    let (mut last, mut pen) = (position(frame, index), camera.to_canvas(position(frame, index)));
    for (earlier, shift) in shot.past.iter().zip(shifts) {
        let (Some(place), Some(shift)) = (same_body(frame, index, earlier), shift) else { return };
        let point = position(earlier, place);
        let wraps = wrap_in(stage, point - std::mem::replace(&mut last, point)) != DVec2::ZERO;
        let pixel = camera.to_canvas(point + shift);
        let jumps =
            (pixel - pen).abs().cmpgt(camera.room.size() / 2.0).any() && stage.walls == Walls::Wrap;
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
