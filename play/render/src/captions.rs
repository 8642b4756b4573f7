//! The rows of `[text]`, as they stand in the picture.

use std::ops::Range;

use flipbook_formats::{Caption, Color};
use glam::DVec2;

use crate::typeface::Line;
use crate::{Align, Camera, Painter, Rect, Shot, Typeface, ink, is_light, measure};

/// The share of the picture's width that a caption with no `x` may take.
const WIDEST: f64 = 0.96;
/// The height of a line, and the space above the first at the top of the picture, in sizes of their letters.
const LEADING: f64 = 1.25;
const TOP_MARGIN: f64 = 0.675;
/// The most captions that make room for another under them.
const MOST_ABOVE: usize = 32;

/// Writes the captions that show, and gives the areas that they take.
pub(crate) fn paint(painter: &mut Painter, shot: &Shot, camera: &Camera) -> Vec<Rect> {
    let mut taken = Vec::new();
    for (index, caption) in shot.header.captions.iter().enumerate() {
        let color = caption.color.unwrap_or(ink(shot.header.stage.background, 255));
        let lines = lines(shot, camera, index);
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
    let captions = &shot.header.captions;
    let standing = (0..captions.len()).filter(|&index| captions[index].body.is_empty());
    let lines = standing.flat_map(|index| lines(shot, camera, index));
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

/// When a caption shows, in simulated time.
fn period(caption: &Caption) -> Range<f64> {
    caption.start..caption.end.unwrap_or(f64::INFINITY)
}

/// The top and the bottom of a caption with no `y` and no body, in pixels of the picture. One with no `x`
/// either stands under the earlier such captions that show at some time with it.
fn title_span(captions: &[Caption], index: usize) -> [f64; 2] {
    let height = |title: &Caption| LEADING * title.size * title.text.lines().count() as f64;
    let is_centred = |title: &Caption| title.body.is_empty() && title.x.or(title.y).is_none();
    let own = &captions[index];
    let meets = |other: &&Caption| {
        is_centred(own)
            && is_centred(other)
            && other.start < period(own).end
            && own.start < period(other).end
    };
    let above: Vec<&Caption> = captions[..index].iter().filter(meets).take(MOST_ABOVE).collect();
    let height_at = |time: f64| {
        above.iter().filter(|other| period(other).contains(&time)).map(|other| height(other)).sum()
    };
    let taken = above.iter().map(|other| height_at(other.start.max(own.start))).fold(0.0, f64::max);
    let margin = above.iter().map(|other| other.size).reduce(f64::max).unwrap_or(own.size);
    let top = TOP_MARGIN * margin + taken;
    [top, top + height(own)]
}

/// How far the captions that stand at the top reach down, in pixels of the picture.
pub(crate) fn title_height(captions: &[Caption]) -> f64 {
    let titles = (0..captions.len())
        .filter(|&index| captions[index].body.is_empty() && captions[index].y.is_none());
    titles
        .map(|index| title_span(captions, index)[1] - 0.1 * captions[index].size)
        .fold(0.0, f64::max)
}

/// The lines of the caption at `index` with their middles, if it shows.
fn lines<'a>(shot: &Shot<'a>, camera: &Camera, index: usize) -> Vec<(Line<'a>, DVec2)> {
    let caption = &shot.header.captions[index];
    if !period(caption).contains(&(shot.frame.time * (1.0 + 1e-12))) {
        return Vec::new();
    }
    let (picture, mut size) = (camera.picture, caption.size * camera.fit);
    let (origin, usual) = match caption.body.as_str() {
        "" => {
            let [top, bottom] = title_span(&shot.header.captions, index);
            (picture.min, DVec2::new(picture.size().x, (top + bottom) * camera.fit) / 2.0)
        }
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
        let at = origin + offset + DVec2::Y * (LEADING * size * (number as f64 - middle));
        (typeface.line(line, size), at)
    };
    text.lines().enumerate().map(place).collect()
}
