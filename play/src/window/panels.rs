//! What the window lays over the picture: a body's values, the graphs, the help and errors.

use flipbook_formats::animation::Header;
use flipbook_render::chart::Chart;
use flipbook_render::{Align, Camera, Painter, Rect, Shot, Typeface, text_width};
use flipbook_viewer::theme::{ACCENT, AMBER, FAINT, PANEL, RED, TEXT};
use flipbook_viewer::{Bins, BodyValues, graphs};
use glam::DVec2;

use super::keyboard::System;
use super::layout::Layout;

/// A title over names and values. `place` gives its corner for its size.
fn card(
    painter: &mut Painter,
    title: &str,
    rows: &[(&str, &str)],
    letters: f64,
    place: impl Fn(DVec2) -> DVec2,
) {
    let widest = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| text_width(text, letters)).fold(0.0, f64::max)
    };
    let names = widest(&mut rows.iter().map(|row| row.0)) + 1.2 * letters;
    let width = (names + widest(&mut rows.iter().map(|row| row.1)).max(6.0 * letters))
        .max(text_width(title, letters));
    let (line, margin) = (1.45 * letters, DVec2::new(1.0, 0.6) * letters);
    let size = (DVec2::new(width, line * (rows.len() + 1) as f64) + 2.0 * margin).round();
    let corner = place(size).round();
    painter.rectangle(Rect::new(corner, size), PANEL);
    let mut pen = corner + margin + DVec2::Y * line / 2.0;
    painter.text(title, pen, letters, Align::Left, ACCENT);
    for (name, value) in rows {
        pen.y += line;
        painter.text(name, pen, letters, Align::Left, FAINT);
        painter.text(value, pen + DVec2::X * names, letters, Align::Left, TEXT);
    }
}

pub fn selection(painter: &mut Painter, layout: Layout, shot: &Shot, camera: &Camera, id: u32) {
    let BodyValues { title, rows, outline } = BodyValues::of(shot, camera, id);
    if let Some(outline) = outline {
        painter.frame(outline.grown(3.0 * layout.unit), 1.5 * layout.unit, ACCENT);
    }
    let rows: Vec<(&str, &str)> =
        rows.iter().map(|(name, value)| (*name, value.as_str())).collect();
    card(painter, &title, &rows, layout.letters(), |_| DVec2::splat(10.0 * layout.unit));
}

pub fn help(painter: &mut Painter, layout: Layout, keys: &[(&str, &str)]) {
    let picture = layout.picture();
    let letters = layout.letters().min(picture.size().y / (1.5 * (keys.len() + 2) as f64));
    let command = if System::OWN == System::MacOs { "Cmd" } else { "Ctrl" };
    let names: Vec<String> = keys.iter().map(|(name, _)| name.replace("Ctrl", command)).collect();
    let keys: Vec<(&str, &str)> =
        names.iter().zip(keys).map(|(name, key)| (name.as_str(), key.1)).collect();
    card(painter, "Flipbook", &keys, letters, |size| picture.centre() - size / 2.0);
}

/// The height of a banner's letters and of its lines, in those of the controls.
const BANNER: [f64; 2] = [0.92, 1.24];

/// Where a banner lies, and its lines. It is at the top of the picture, since bodies lie on the floor.
pub fn banner_lines(layout: Layout, text: &str) -> (Rect, Vec<String>) {
    let (picture, [letters, line]) =
        (layout.picture(), BANNER.map(|share| share * layout.letters()));
    let columns = (((picture.size().x - 2.0 * letters) / (0.6 * letters)) as usize).max(1);
    let wrapped = |text: &str| -> Vec<String> {
        text.chars().collect::<Vec<_>>().chunks(columns).map(String::from_iter).collect()
    };
    let most = ((0.4 * picture.size().y / line) as usize).max(1);
    let lines: Vec<String> =
        text.lines().filter(|line| line.trim() != "|").flat_map(wrapped).take(most).collect();
    let bottom = (line * lines.len() as f64 + letters).round();
    (Rect::new(picture.min, DVec2::new(picture.size().x, bottom)), lines)
}

/// An error or a warning as the terminal has it.
pub fn banner(painter: &mut Painter, layout: Layout, text: &str) {
    let ((area, lines), [letters, line]) =
        (banner_lines(layout, text), BANNER.map(|share| share * layout.letters()));
    let tone = if text.starts_with("warning") { AMBER } else { RED };
    painter.rectangle(area, PANEL);
    painter.rectangle(Rect::new(area.min, DVec2::new(3.0 * layout.unit, area.size().y)), tone);
    for (row, text) in lines.iter().enumerate() {
        let is_title = text.starts_with("error") || text.starts_with("warning");
        let pen = DVec2::new(letters, letters / 2.0 + line * (row as f64 + 0.5));
        painter.code(text, pen, letters, if is_title { tone } else { TEXT });
    }
    painter.text("×", area.max - 0.8 * letters, 1.3 * letters, Align::Centre, FAINT);
}

pub fn graphs(painter: &mut Painter, layout: Layout, header: &Header, bins: &Bins, now: f64) {
    let (picture, margin) = (layout.picture(), 10.0 * layout.unit);
    let size =
        (DVec2::new(340.0, 180.0) * layout.unit).min(picture.size() / 2.0 - 1.5 * margin).round();
    let corner = DVec2::new(picture.max.x - margin - size.x, margin).round();
    let Some(plots) = graphs::plots(header, bins, now) else {
        return card(painter, "this film has no totals", &[], layout.letters(), |_| corner);
    };
    for (row, plot) in plots.iter().enumerate() {
        let area = Rect::new(corner + DVec2::Y * (size.y + margin).round() * row as f64, size);
        Chart::of(plot, area, Typeface::default(), 0.85 * layout.letters(), PANEL).paint(painter);
    }
}
