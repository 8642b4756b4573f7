//! What lies over the bodies: arrows, names, the grid's numbers, graphs and captions.

use flipbook_formats::Color;
use glam::DVec2;

use crate::background::grid_lines;
use crate::forces::Diagram;
use crate::shot::{position, velocity};
use crate::{Align, Camera, Painter, Rect, Shot, Typeface, captions, ink, legend, measure, units};

/// More arrows or names than these would only hide the bodies. The lowest ids get them.
const MOST_ARROWS: usize = 5000;
const MOST_NAMES: usize = 300;

pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) {
    let (size, looks) = (small_print(camera), &shot.header.looks);
    if shot.view.vectors > 0.0 || looks.iter().any(|look| look.vectors.is_some()) {
        velocities(painter, shot, camera, size / 9.0);
    }
    let diagram = shot.view.forces.then(|| Diagram::new(shot, camera, size));
    diagram.iter().for_each(|diagram| diagram.paint_arrows(painter));
    let has_names = shot.view.names || looks.iter().any(|look| look.names == Some(true));
    let mut taken = if has_names { names(painter, shot, camera, size) } else { Vec::new() };
    taken.extend(grid_numbers(painter, shot, camera, 0.8 * size));
    taken.extend(measure::paint_graphs(painter, shot, camera));
    taken.extend(captions::paint(painter, shot, camera));
    if shot.legend.is_in_front {
        legend::paint(painter, shot, camera);
    }
    taken.extend(legend::shown(shot, camera));
    if let Some(diagram) = diagram {
        diagram.paint_text(painter, taken);
    }
}

/// The height of small print, which grows with the picture.
pub(crate) fn small_print(camera: &Camera) -> f64 {
    (camera.picture.size().min_element() / 42.0).max(9.0)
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
    let lengths = showing(shot, camera)
        .map(|index| (index, shot.view.vectors_of(shot.look(&frame.bodies[index]))));
    for (index, seconds) in lengths.filter(|&(_, seconds)| seconds > 0.0).take(MOST_ARROWS) {
        let place = position(frame, index);
        let relative =
            velocity(frame, index) - orbit.map_or(DVec2::ZERO, |orbit| orbit.velocity_at(place));
        let way = camera.offset(relative) * (seconds * shot.time_scale);
        painter.arrow(camera.to_canvas(place), way, width, color);
    }
}

fn names(painter: &mut Painter, shot: &Shot, camera: &Camera, size: f64) -> Vec<Rect> {
    let (frame, color) = (shot.frame, ink(shot.header.stage.background, 225));
    let kind = |index: usize| (frame.bodies[index].look, frame.bodies[index].member);
    let has_name = |&index: &usize| {
        let body = &frame.bodies[index];
        let is_first = index == 0 || !shot.is_particle(body) || kind(index - 1) != kind(index);
        is_first && shot.view.names_of(shot.look(body), body.fixed)
    };
    let chosen = showing(shot, camera).filter(has_name);
    let named = chosen.map(|index| (index, shot.header.name(&frame.bodies[index])));
    let mut taken = Vec::new();
    for (index, name) in named.filter(|(_, name)| !name.is_empty()).take(MOST_NAMES) {
        let outline = shot.whole_outline(camera, index);
        let at = DVec2::new(outline.centre().x, outline.max.y + 0.8 * size);
        let line = Typeface::of(shot.header).line(&name, size);
        painter.line(&line, at, Align::Centre, color);
        taken.push(line.area(at, Align::Centre));
    }
    taken
}

fn grid_numbers(painter: &mut Painter, shot: &Shot, camera: &Camera, size: f64) -> Vec<Rect> {
    let (Rect { min, max }, mut last) = (camera.window, [f64::NEG_INFINITY; 2]);
    let (color, mut taken) = (ink(shot.header.stage.background, 130), Vec::new());
    for (axis, value, pixel) in grid_lines(shot, camera) {
        let text = units::amount(shot.header, value, 6, "x");
        let line = Typeface::of(shot.header).line(&text, size);
        let needed = [line.width() + size, 2.0 * size][axis];
        if (pixel - last[axis]).abs() >= needed && (axis == 0 || pixel < max.y - size) {
            let at = [
                DVec2::new(pixel + 0.4 * size, max.y - 0.8 * size),
                DVec2::new(min.x + 0.4 * size, pixel - 0.7 * size),
            ][axis];
            painter.line(&line, at, Align::Left, color);
            taken.push(line.area(at, Align::Left));
            last[axis] = pixel;
        }
    }
    taken
}
