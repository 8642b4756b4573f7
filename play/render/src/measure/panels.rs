//! Places the graphs in the picture and draws them.

use flipbook_formats::animation::Header;
use flipbook_formats::{Color, Corner, Graph, GraphPlace};
use glam::DVec2;

use crate::captions::title_height;
use crate::chart::Chart;
use crate::{Align, Camera, Painter, Rect, Shot, Typeface, ink};

/// Draws the film's graphs, and gives what they cover.
pub(crate) fn paint_graphs(painter: &mut Painter, shot: &Shot, camera: &Camera) -> Vec<Rect> {
    let Some(readings) = shot.readings else { return Vec::new() };
    let (areas, background) = (graph_areas(shot.header, camera), shot.header.stage.background);
    let typeface = Typeface::of(shot.header);
    for (graph, &area) in areas.iter().enumerate() {
        let size = (area.size() / DVec2::new(23.0, 13.5)).min_element();
        let size = size.min(camera.picture.size().min_element() / 36.0);
        match readings.plot(graph, shot.frame) {
            Ok(Some(plot)) => {
                Chart::of(&plot, area, typeface, size, panel_color(background)).paint(painter)
            }
            Ok(None) => {}
            Err(error) => {
                painter.rectangle(area, panel_color(background));
                let text = error.cause();
                let size = size * (0.9 * area.size().x / typeface.width(text, size)).min(1.0);
                painter.line(
                    &typeface.line(text, size),
                    area.centre(),
                    Align::Centre,
                    ink(background, 220),
                );
            }
        }
        painter.frame(area, (size / 16.0).round().max(1.0), ink(background, 60));
    }
    areas
}

/// The background with a little ink in it. What passes behind a graph shows through faintly.
fn panel_color(background: Color) -> Color {
    let (Color(paper), Color(ink)) = (background, ink(background, 255));
    let mix =
        |channel: usize| (0.96 * f64::from(paper[channel]) + 0.04 * f64::from(ink[channel])) as u8;
    Color([mix(0), mix(1), mix(2), 228])
}

/// The place of each graph on the canvas. Those of one corner stand in a column along the side,
/// under any title, and in more columns if the side is full.
pub(crate) fn graph_areas(header: &Header, camera: &Camera) -> Vec<Rect> {
    let graphs = &header.graphs;
    if graphs.is_empty() {
        return Vec::new();
    }
    let mut window = camera.picture;
    window.min.y += (title_height(&header.captions) * camera.fit).min(window.size().y / 4.0);
    // The short side of a wide picture, and what takes its place in a narrow one.
    let side = (camera.picture.size() * DVec2::new(0.68, 1.0)).min_element();
    let margin = 0.02 * side;
    let tallest = if graphs.len() > 2 { 0.33 * (window.size().y - 4.0 * margin) } else { side };
    let size = DVec2::new(0.54 * side, tallest.min(0.37 * side));
    let fitting = (((window.size().y - margin) / (size.y + margin)) as usize).max(1);
    let count = |corner, among: &[Graph]| {
        among.iter().filter(|graph| graph.place == GraphPlace::Corner(corner)).count()
    };
    let area = |(index, graph): (usize, &Graph)| match graph.place {
        GraphPlace::Box([x, y, width, height]) => Rect::new(
            camera.picture.min + DVec2::new(x, y) * camera.fit,
            DVec2::new(width, height) * camera.fit,
        ),
        GraphPlace::Corner(corner) => {
            let (share, facing) = bearings(corner);
            // Two corners on one side share its height.
            let rows = fitting.saturating_sub(count(facing, graphs)).max(fitting / 2).max(1);
            let before = count(corner, &graphs[..index]);
            let cell = DVec2::new((before / rows) as f64, (before % rows) as f64);
            let inward = margin + cell * (size + margin);
            Rect::new(
                window.min + share * (window.size() - size) + (1.0 - 2.0 * share) * inward,
                size,
            )
        }
    };
    let whole = |rect: Rect| Rect::new(rect.min.round(), rect.size().round());
    graphs.iter().enumerate().map(area).map(whole).collect()
}

/// Where a corner lies, in shares of the picture, and the other corner on its side.
fn bearings(corner: Corner) -> (DVec2, Corner) {
    match corner {
        Corner::TopLeft => (DVec2::ZERO, Corner::BottomLeft),
        Corner::TopRight => (DVec2::X, Corner::BottomRight),
        Corner::BottomLeft => (DVec2::Y, Corner::TopLeft),
        Corner::BottomRight => (DVec2::ONE, Corner::TopRight),
    }
}
