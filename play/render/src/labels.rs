//! What lies over the bodies: arrows, names, captions, the grid's numbers and the legend.

use flipbook_formats::{Caption, ColorBy};
use glam::DVec2;

use crate::background::grid_lines;
use crate::shot::{position, velocity};
use crate::{Align, Camera, ColorScale, Painter, Rect, Shot, brief, ink, text_width};

/// More arrows or names than these would only hide the bodies. The lowest ids get them.
const MOST_ARROWS: usize = 5000;
const MOST_NAMES: usize = 300;

pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    // The height of small print, which grows with the picture.
    let size = (camera.window.size().min_element() / 42.0).max(9.0);
    let (frame, color) = (shot.frame, ink(shot.header.stage.background, 225));
    let showing = || {
        (0..frame.bodies.len())
            .filter(|&index| camera.window.contains(camera.to_canvas(position(frame, index))))
    };
    if shot.view.vectors > 0.0 {
        for index in showing().take(MOST_ARROWS) {
            let way = velocity(frame, index) * camera.gain * (shot.view.vectors * shot.time_scale);
            painter.arrow(camera.to_canvas(position(frame, index)), way, size / 9.0, color);
        }
    }
    if shot.view.names {
        let kind = |index: usize| (frame.bodies[index].look, frame.bodies[index].member);
        let is_first = |&index: &usize| {
            index == 0 || !shot.is_particle(&frame.bodies[index]) || kind(index - 1) != kind(index)
        };
        let named =
            showing().filter(is_first).map(|index| (index, shot.header.name(&frame.bodies[index])));
        for (index, name) in named.filter(|(_, name)| !name.is_empty()).take(MOST_NAMES) {
            let outline = shot.whole_outline(camera, index);
            painter.text(
                &name,
                DVec2::new(outline.centre().x, outline.max.y + 0.8 * size),
                size,
                Align::Centre,
                color,
            );
        }
    }
    grid_numbers(painter, shot, camera, 0.8 * size);
    shot.header.captions.iter().for_each(|caption| write_caption(painter, shot, camera, caption));
    if shot.scale.by != ColorBy::Own {
        legend(painter, shot, camera.window, size);
    }
}

fn grid_numbers(painter: &mut Painter, shot: &Shot, camera: &Camera, size: f64) {
    let (Rect { min, max }, mut last) = (camera.window, [f64::NEG_INFINITY; 2]);
    for (axis, value, pixel) in grid_lines(shot, camera) {
        let text = brief(value, 6);
        let needed = [text_width(&text, size) + size, 2.0 * size][axis];
        if (pixel - last[axis]).abs() >= needed && (axis == 0 || pixel < max.y - size) {
            let at = [
                DVec2::new(pixel + 0.4 * size, max.y - 0.8 * size),
                DVec2::new(min.x + 0.4 * size, pixel - 0.7 * size),
            ][axis];
            painter.text(&text, at, size, Align::Left, ink(shot.header.stage.background, 130));
            last[axis] = pixel;
        }
    }
}

fn write_caption(painter: &mut Painter, shot: &Shot, camera: &Camera, caption: &Caption) {
    if !(caption.start..caption.end.unwrap_or(f64::INFINITY))
        .contains(&(shot.frame.time * (1.0 + 1e-12)))
    {
        return;
    }
    let size = caption.size * camera.fit;
    let (origin, usual) = match caption.body.as_str() {
        "" => (camera.window.min, DVec2::new(camera.window.size().x / 2.0, 1.3 * size)),
        who => {
            let Some(index) = shot.header.find(&shot.frame.bodies, who) else { return };
            let outline = shot.whole_outline(camera, index);
            (outline.centre(), DVec2::new(0.0, -outline.size().y / 2.0 - 0.8 * size))
        }
    };
    let offset = DVec2::new(
        caption.x.map_or(usual.x, |x| x * camera.fit),
        caption.y.map_or(usual.y, |y| y * camera.fit),
    );
    let color = caption.color.unwrap_or(ink(shot.header.stage.background, 255));
    let middle = (caption.text.lines().count() as f64 - 1.0) / 2.0;
    for (number, line) in caption.text.lines().enumerate() {
        painter.text(
            line,
            origin + offset + DVec2::Y * (1.25 * size * (number as f64 - middle)),
            size,
            Align::Centre,
            color,
        );
    }
}

fn legend(painter: &mut Painter, shot: &Shot, window: Rect, size: f64) {
    let (ColorScale { by, low, high }, background) = (shot.scale, shot.header.stage.background);
    let bar = Rect::new(
        (window.max - DVec2::new(13.5, 3.2) * size).round(),
        (DVec2::new(12.0, 0.7) * size).round(),
    );
    let mut veil = background;
    veil.0[3] = 215;
    painter.rectangle(
        Rect {
            min: bar.min - DVec2::new(0.7, 1.8) * size,
            max: bar.max + DVec2::new(0.7, 1.7) * size,
        },
        veil,
    );
    for column in 0..bar.size().x as usize {
        let slice = Rect::new(bar.min + DVec2::X * column as f64, DVec2::new(1.0, bar.size().y));
        painter.rectangle(slice, ColorScale::ramp(column as f64 / bar.size().x));
    }
    let (color, below) = (ink(background, 225), bar.max.y + 0.8 * size);
    painter.text(&by.to_string(), bar.min - DVec2::Y * 0.9 * size, size, Align::Left, color);
    painter.text(
        &brief(low.min(high), 3),
        DVec2::new(bar.min.x, below),
        0.85 * size,
        Align::Left,
        color,
    );
    painter.text(&brief(high, 3), DVec2::new(bar.max.x, below), 0.85 * size, Align::Right, color);
}
