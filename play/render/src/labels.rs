//! What lies over the bodies: arrows, names, captions, the grid's numbers and the legend.

use flipbook_formats::{Caption, Color, ColorBy};
use glam::DVec2;

use crate::background::grid_lines;
use crate::forces::Diagram;
use crate::shot::{position, velocity};
use crate::{
    Align, Camera, ColorScale, Painter, Rect, Shot, brief, ink, measure, text_width, units,
};

/// More arrows or names than these would only hide the bodies. The lowest ids get them.
const MOST_ARROWS: usize = 5000;
const MOST_NAMES: usize = 300;

pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    // The height of small print, which grows with the picture.
    let size = (camera.window.size().min_element() / 42.0).max(9.0);
    if shot.view.vectors > 0.0 {
        velocities(painter, shot, camera, size / 9.0);
    }
    let diagram = shot.view.forces.then(|| Diagram::new(shot, camera, size));
    diagram.iter().for_each(|diagram| diagram.paint_arrows(painter));
    let mut taken = if shot.view.names { names(painter, shot, camera, size) } else { Vec::new() };
    taken.extend(grid_numbers(painter, shot, camera, 0.8 * size));
    taken.extend(measure::paint_graphs(painter, shot, camera));
    for caption in &shot.header.captions {
        taken.extend(write_caption(painter, shot, camera, caption));
    }
    if shot.scale.by != ColorBy::Own {
        taken.push(legend(painter, shot, camera.window, size));
    }
    if let Some(diagram) = diagram {
        diagram.paint_text(painter, taken);
    }
}

/// The colour that is laid behind text, so that it can be read over anything.
pub(crate) fn veil(shot: &Shot) -> Color {
    let Color([red, green, blue, _]) = shot.header.stage.background;
    Color([red, green, blue, 215])
}

/// The places in the frame of the bodies whose centres are in the picture.
fn showing(shot: &Shot, camera: &Camera) -> impl Iterator<Item = usize> {
    (0..shot.frame.bodies.len())
        .filter(|&index| camera.window.contains(camera.to_canvas(position(shot.frame, index))))
}

/// In a turning frame, the arrows show the velocities relative to that.
fn velocities(painter: &mut Painter, shot: &Shot, camera: &Camera, width: f64) {
    let (frame, color) = (shot.frame, ink(shot.header.stage.background, 225));
    let orbit = shot.orbit(frame);
    for index in showing(shot, camera).take(MOST_ARROWS) {
        let place = position(frame, index);
        let relative =
            velocity(frame, index) - orbit.map_or(DVec2::ZERO, |orbit| orbit.velocity_at(place));
        let way = camera.offset(relative) * (shot.view.vectors * shot.time_scale);
        painter.arrow(camera.to_canvas(place), way, width, color);
    }
}

/// Writes a line of text, and gives the area that it takes.
fn write(
    painter: &mut Painter,
    text: &str,
    at: DVec2,
    size: f64,
    align: Align,
    color: Color,
) -> Rect {
    painter.text(text, at, size, align, color);
    let area = DVec2::new(text_width(text, size), 1.2 * size);
    Rect::new(at - area * DVec2::new(f64::from(align as u8) / 2.0, 0.5), area)
}

fn names(painter: &mut Painter, shot: &Shot, camera: &Camera, size: f64) -> Vec<Rect> {
    let (frame, color) = (shot.frame, ink(shot.header.stage.background, 225));
    let kind = |index: usize| (frame.bodies[index].look, frame.bodies[index].member);
    let is_first = |&index: &usize| {
        index == 0 || !shot.is_particle(&frame.bodies[index]) || kind(index - 1) != kind(index)
    };
    let firsts = showing(shot, camera).filter(is_first);
    let named = firsts.map(|index| (index, shot.header.name(&frame.bodies[index])));
    let mut taken = Vec::new();
    for (index, name) in named.filter(|(_, name)| !name.is_empty()).take(MOST_NAMES) {
        let outline = shot.whole_outline(camera, index);
        let at = DVec2::new(outline.centre().x, outline.max.y + 0.8 * size);
        taken.push(write(painter, &name, at, size, Align::Centre, color));
    }
    taken
}

fn grid_numbers(painter: &mut Painter, shot: &Shot, camera: &Camera, size: f64) -> Vec<Rect> {
    let (Rect { min, max }, mut last) = (camera.window, [f64::NEG_INFINITY; 2]);
    let (color, mut taken) = (ink(shot.header.stage.background, 130), Vec::new());
    for (axis, value, pixel) in grid_lines(shot, camera) {
        let text = units::amount(shot.header, value, 6, "x");
        let needed = [text_width(&text, size) + size, 2.0 * size][axis];
        if (pixel - last[axis]).abs() >= needed && (axis == 0 || pixel < max.y - size) {
            let at = [
                DVec2::new(pixel + 0.4 * size, max.y - 0.8 * size),
                DVec2::new(min.x + 0.4 * size, pixel - 0.7 * size),
            ][axis];
            taken.push(write(painter, &text, at, size, Align::Left, color));
            last[axis] = pixel;
        }
    }
    taken
}

fn write_caption(
    painter: &mut Painter,
    shot: &Shot,
    camera: &Camera,
    caption: &Caption,
) -> Vec<Rect> {
    if !(caption.start..caption.end.unwrap_or(f64::INFINITY))
        .contains(&(shot.frame.time * (1.0 + 1e-12)))
    {
        return Vec::new();
    }
    let size = caption.size * camera.fit;
    let (origin, usual) = match caption.body.as_str() {
        "" => (camera.window.min, DVec2::new(camera.window.size().x / 2.0, 1.3 * size)),
        who => {
            let Some(index) = shot.header.find(&shot.frame.bodies, who) else { return Vec::new() };
            let outline = shot.whole_outline(camera, index);
            (outline.centre(), DVec2::new(0.0, -outline.size().y / 2.0 - 0.8 * size))
        }
    };
    let offset = DVec2::new(
        caption.x.map_or(usual.x, |x| x * camera.fit),
        caption.y.map_or(usual.y, |y| y * camera.fit),
    );
    let color = caption.color.unwrap_or(ink(shot.header.stage.background, 255));
    let text = measure::caption_text(shot, caption);
    let middle = (text.lines().count() as f64 - 1.0) / 2.0;
    let write_line = |(number, line): (usize, &str)| {
        let at = origin + offset + DVec2::Y * (1.25 * size * (number as f64 - middle));
        write(painter, line, at, size, Align::Centre, color)
    };
    text.lines().enumerate().map(write_line).collect()
}

fn legend(painter: &mut Painter, shot: &Shot, window: Rect, size: f64) -> Rect {
    let (ColorScale { by, low, high }, background) = (shot.scale, shot.header.stage.background);
    let bar = Rect::new(
        (window.max - DVec2::new(13.5, 3.2) * size).round(),
        (DVec2::new(12.0, 0.7) * size).round(),
    );
    let area = Rect {
        min: bar.min - DVec2::new(0.7, 1.8) * size,
        max: bar.max + DVec2::new(0.7, 1.7) * size,
    };
    painter.rectangle(area, veil(shot));
    for column in 0..bar.size().x as usize {
        let slice = Rect::new(bar.min + DVec2::X * column as f64, DVec2::new(1.0, bar.size().y));
        painter.rectangle(slice, ColorScale::ramp(column as f64 / bar.size().x));
    }
    let (color, below) = (ink(background, 225), bar.max.y + 0.8 * size);
    let column = if by == ColorBy::Load { "force".to_owned() } else { by.to_string() };
    let title = units::title(shot.header, &by.to_string(), &column);
    painter.text(&title, bar.min - DVec2::Y * 0.9 * size, size, Align::Left, color);
    painter.text(
        &brief(low.min(high), 3),
        DVec2::new(bar.min.x, below),
        0.85 * size,
        Align::Left,
        color,
    );
    painter.text(&brief(high, 3), DVec2::new(bar.max.x, below), 0.85 * size, Align::Right, color);
    area
}
