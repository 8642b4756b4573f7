//! What lies behind the bodies: the letterbox, the background, the walls and the grid.

use flipbook_formats::{Color, RoomShape, Walls};
use glam::DVec2;

use crate::angles;
use crate::{Camera, Painter, Rect, Shot, ink, round_step};

/// Beside a picture whose shape is not the canvas's.
const LETTERBOX: Color = Color::rgb(0, 0, 0);
/// It fades out over this share of a zoom, so that it does not vanish at the start of a glide.
const LETTERBOX_FADE: f64 = 0.05;

/// Leaves the painter clipped to the picture.
pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    let stage = &shot.header.stage;
    let or_clear = |color| if shot.is_transparent { Color::CLEAR } else { color };
    if !painter.lies_within(camera.window) {
        painter.clear(or_clear(LETTERBOX));
        painter.clip_to(camera.window);
    }
    painter.clear(or_clear(stage.background));
    if !shot.is_transparent {
        if let Some(picture) = shot.header.backdrop() {
            match camera.turn {
                Some(turn) => painter.turned(
                    camera.room,
                    -angles::angle_of(turn).to_degrees(),
                    false,
                    picture,
                    None,
                ),
                None => painter.picture(camera.room, picture, false, None),
            }
        }
        let tint = ink(stage.background, 30);
        match stage.room_shape {
            RoomShape::Circle => painter.beyond_disc(
                camera.room.centre(),
                camera.room.size().min_element() / 2.0,
                tint,
            ),
            RoomShape::Rectangle if stage.walls != Walls::Open => match camera.turn {
                Some(turn) => painter.beyond_turned(camera.room, turn, tint),
                None => painter.beyond_rectangle(camera.room, tint),
            },
            RoomShape::Rectangle => {}
        }
    }
    let letterbox = 1.0 - libm::log(shot.view.zoom).abs() / LETTERBOX_FADE;
    if letterbox > 0.0 && camera.window != camera.picture && !shot.is_transparent {
        painter
            .with_opacity(letterbox, |painter| painter.beyond_rectangle(camera.picture, LETTERBOX));
    }
    for (axis, value, pixel) in grid_lines(shot, camera) {
        let (mut line, width) = (camera.window, camera.fit.round().max(1.0));
        (line.min[axis], line.max[axis]) = (pixel.floor(), pixel.floor() + width);
        painter.rectangle(line, ink(stage.background, if value == 0.0 { 80 } else { 34 }));
    }
}

/// For each line of the grid: the axis that it crosses, its value there, and its pixel.
pub(crate) fn grid_lines(shot: &Shot, camera: &Camera) -> impl Iterator<Item = (usize, f64, f64)> {
    /// Pixels between lines: the least if the scene gives the distance, and if it does not.
    const DENSEST: f64 = 4.0;
    const USUAL: f64 = 70.0;
    let step = shot.view.grid.map(|given| match given * camera.gain.x {
        pixels if pixels >= DENSEST => given,
        _ => round_step(USUAL * camera.fit.max(0.5) / camera.gain.x),
    });
    let (Rect { min, max }, camera) = (camera.window, camera.upright());
    let (a, b) = (camera.to_scene(min), camera.to_scene(max));
    step.into_iter().flat_map(move |step| {
        [0, 1].into_iter().flat_map(move |axis| {
            let first = (a.min(b)[axis] / step).ceil();
            let count = (((a - b).abs()[axis] / step) as usize + 1).min(5000);
            (0..count)
                .map(move |line| (first + line as f64) * step)
                .map(move |value| (axis, value, camera.to_canvas(DVec2::splat(value))[axis]))
        })
    })
}
