//! The instants at which the bodies are drawn while the shutter is open, and the mean of those drawings.

use fearless_simd::{Level, dispatch};
use flipbook_formats::View;
use flipbook_formats::animation::{Frame, Motion};
use glam::DVec2;
use rayon::prelude::*;

use crate::shot::{between, position};
use crate::{Camera, Rect, Shot};

/// The most pixels that anything moves from one instant to the next, unless there would be too many.
const STEP: f64 = 1.5;
/// The most instants, and the most bodies and bonds in all of them.
const MOST_INSTANTS: usize = 64;
const MOST_PARTS: usize = 2_000_000;

/// A moment within the exposure of a shot. It has the shot's bodies, where they were then.
pub(crate) struct Instant {
    position: f64,
    frame: Frame,
    view: View,
}

impl Instant {
    /// Instants at even steps over the exposure, the earliest first. None if the picture is sharp.
    pub fn all(shot: &Shot, size: [usize; 2]) -> Vec<Self> {
        if shot.shutter <= 0.0 {
            return Vec::new();
        }
        let parts = shot.frame.bodies.len() + shot.frame.bonds.len();
        let most = (MOST_PARTS / parts.max(1)).clamp(4, MOST_INSTANTS);
        let count = ((longest_way(shot, size) / STEP).ceil() as usize).min(most);
        let numbers = 0..if count > 1 { count } else { 0 };
        let instant = |number: usize| Self::at(shot, (number as f64 + 0.5) / count as f64);
        numbers.into_par_iter().map(instant).collect()
    }

    /// The instant at this share of the exposure.
    fn at(shot: &Shot, share: f64) -> Self {
        let position = shot.position - shot.shutter * (1.0 - share);
        let frame = between(&shot.header.stage, shot.frame, &state_at(shot, position), 1.0);
        let mut view = shot.view.clone();
        view.zoom = shot.timeline.map_or(view.zoom, |timeline| timeline.view_at(position).zoom);
        Self { position: position.max(0.0), frame, view }
    }

    pub fn shot<'a>(&'a self, whole: &Shot<'a>) -> Shot<'a> {
        Shot { position: self.position, frame: &self.frame, view: &self.view, ..*whole }
    }
}

/// The state at a position within the exposure. Before the film starts, bodies coast up to their
/// first places, so that the first picture of a loop is like the others.
fn state_at(shot: &Shot, position: f64) -> Frame {
    let known = shot.exposure.iter().map(|frame| (frame.index as f64, &**frame));
    let known = known.chain([(shot.position, shot.frame)]);
    let before = known.clone().rfind(|&(own, _)| own <= position);
    let (end, after) =
        known.clone().find(|&(own, _)| own > position).unwrap_or((shot.position, shot.frame));
    match before {
        Some((start, before)) if start < end => {
            between(&shot.header.stage, before, after, (position - start) / (end - start))
        }
        _ => {
            let time = (position - end) * shot.time_scale / shot.header.stage.fps;
            let mut frame = after.clone();
            let Motion { x, y, vx, vy, angle, spin } = &mut frame.motion;
            for (values, rates) in [(x, vx), (y, vy), (angle, spin)] {
                values.iter_mut().zip(rates).for_each(|(value, rate)| *value += *rate * time);
            }
            frame.time += time;
            frame
        }
    }
}

/// The most pixels that a point of a body in the picture moves during the exposure.
fn longest_way(shot: &Shot, [width, height]: [usize; 2]) -> f64 {
    /// A longer exposure is measured in this many parts, as a body may come back to where it was.
    const MOST_LEGS: f64 = 4.0;
    let legs = shot.shutter.ceil().min(MOST_LEGS);
    let instants: Vec<_> =
        (0..=legs as u32).map(|leg| Instant::at(shot, f64::from(leg) / legs)).collect();
    let shots: Vec<_> = instants.iter().map(|instant| instant.shot(shot)).collect();
    let cameras: Vec<_> = shots.iter().map(|shot| Camera::new(shot, width, height)).collect();
    let mut longest = 0f64;
    for (shots, cameras) in shots.windows(2).zip(cameras.windows(2)) {
        for (index, body) in shot.frame.bodies.iter().enumerate() {
            let [from, to]: [DVec2; 2] =
                [0, 1].map(|end| cameras[end].to_canvas(position(shots[end].frame, index)));
            let reaches = [0, 1].map(|end| shots[end].reach(&cameras[end], body));
            if Rect::holding(&[from, to]).grown(reaches[1]).overlaps(cameras[1].window) {
                let turn = shots[1].angle(&cameras[1], index) - shots[0].angle(&cameras[0], index);
                let swing = turn.to_radians().abs() * reaches[1] + (reaches[1] - reaches[0]).abs();
                longest = longest.max(from.distance(to) + swing);
            }
        }
    }
    longest * legs
}

/// Adds up drawings on one band. It only keeps memory from one band to the next.
#[derive(Default)]
pub(crate) struct Accumulator {
    /// The band with one instant drawn on it.
    drawing: Vec<u32>,
    /// For each byte of the band, the sum of what the drawings have changed.
    sums: Vec<i16>,
}

impl Accumulator {
    /// Makes `pixels` the mean of `count` copies of them, on each of which `draw` has drawn.
    pub fn mean(&mut self, pixels: &mut [u32], count: usize, draw: impl FnMut(usize, &mut [u32])) {
        /// The bytes that are compared at a time. Most of a band stays as it is.
        const RUN: usize = 256;
        let (Self { drawing, sums }, mut draw) = (self, draw);
        drawing.clear();
        drawing.extend_from_slice(pixels);
        sums.clear();
        sums.resize(4 * pixels.len(), 0);
        let under: &mut [u8] = bytemuck::cast_slice_mut(pixels);
        for number in 0..count {
            draw(number, drawing);
            let runs = bytemuck::cast_slice_mut::<u32, u8>(drawing).chunks_mut(RUN);
            let runs = runs.zip(under.chunks(RUN)).zip(sums.chunks_mut(RUN));
            dispatch!(Level::new(), _simd => for ((drawn, under), sums) in runs {
                if drawn != under {
                    for ((sum, drawn), &under) in sums.iter_mut().zip(drawn).zip(under) {
                        *sum += i16::from(std::mem::replace(drawn, under)) - i16::from(under);
                    }
                }
            });
        }
        let share = 1.0 / count as f32;
        dispatch!(Level::new(), _simd => for (level, &sum) in under.iter_mut().zip(sums.iter()) {
            // Adding 2²³ leaves the rounded number in the low bits.
            *level = (f32::from(*level) + f32::from(sum) * share + 8_388_608.0).to_bits() as u8;
        });
    }
}
