//! The rows of `[text]`, as they stand in the picture.

use flipbook_formats::{Caption, Color};
use glam::DVec2;

use crate::typeface::Line;
use crate::{Align, Camera, Painter, Rect, Shot, Typeface, ink, is_light, measure};

/// The share of the picture's width that a caption with no `x` may take.
const WIDEST: f64 = 0.96;

/// Writes the captions that show, and gives the areas that they take.
pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) -> Vec<Rect> {
    let mut taken = Vec::new();
    for caption in &shot.header.captions {
        let color = caption.color.unwrap_or(ink(shot.header.stage.background, 255));
        let lines = lines(shot, camera, caption);
        lines.iter().for_each(|(line, at)| painter.line_edge(line, *at, edge(shot, color)));
        for (line, at) in lines {
            painter.line(&line, at, Align::Centre, color);
            taken.push(line.area(at, Align::Centre));
        }
    }
    taken
}

/// The areas of the captions that go with no body.
pub(crate) fn standing_areas(shot: &Shot, camera: &Camera) -> Vec<Rect> {
    let standing = shot.header.captions.iter().filter(|caption| caption.body.is_empty());
    let lines = standing.flat_map(|caption| lines(shot, camera, caption));
    lines.map(|(line, at)| line.area(at, Align::Centre)).collect()
}

/// The colour around letters of this one, which keeps them clear of whatever is behind them. On a
/// plain background it is that of the background, so it shows only where something passes.
fn edge(shot: &Shot, color: Color) -> Color {
    let Color([red, green, blue, _]) = match shot.header.backdrop() {
        None => shot.header.stage.background,
        Some(_) if is_light(color) || color.0[..3].iter().any(|&level| level > 160) => {
            Color::rgb(0, 0, 0)
        }
        Some(_) => Color::WHITE,
    };
    let opacity = f64::from(color.0[3]) / 255.0;
    Color([red, green, blue, (225.0 * opacity * opacity) as u8])
}

/// The lines of a caption with their middles, if it shows.
fn lines<'a>(shot: &Shot<'a>, camera: &Camera, caption: &Caption) -> Vec<(Line<'a>, DVec2)> {
    let time = shot.frame.time * (1.0 + 1e-12);
    if !(caption.start..caption.end.unwrap_or(f64::INFINITY)).contains(&time) {
        return Vec::new();
    }
    let (picture, mut size) = (camera.picture, caption.size * camera.fit);
    let (origin, usual) = match caption.body.as_str() {
        "" => (picture.min, DVec2::new(picture.size().x / 2.0, 1.3 * size)),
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
    let (text, typeface) = (measure::caption_text(shot, caption), Typeface::of(shot.header));
    if caption.body.is_empty() && caption.x.is_none() {
        let widest = text.lines().map(|line| typeface.width(line, 1.0)).fold(0.0, f64::max);
        size = size.min(WIDEST * picture.size().x / widest);
    }
    let middle = (text.lines().count() as f64 - 1.0) / 2.0;
    let place = |(number, line): (usize, &str)| {
        let at = origin + offset + DVec2::Y * (1.25 * size * (number as f64 - middle));
        (typeface.line(line, size), at)
    };
    text.lines().enumerate().map(place).collect()
}
