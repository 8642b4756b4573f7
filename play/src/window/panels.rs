//! What the window lays over the picture: a body's values, the graphs, the help and errors.

use flipbook_formats::animation::{BodyColumn, Header, Totals};
use flipbook_render::chart::{Chart, Curve, Plot};
use flipbook_render::{Align, Camera, Painter, Rect, Shot, Typeface, text_width, units};
use glam::DVec2;

use super::layout::{ACCENT, AMBER, FAINT, Layout, PANEL, RED, TEXT};
use super::overview::Bins;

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
    let corner = |_| DVec2::splat(10.0 * layout.unit);
    let Ok(index) = shot.frame.bodies.binary_search_by_key(&id, |body| body.id) else {
        return card(
            painter,
            &format!("body {id} is not in this frame"),
            &[],
            layout.letters(),
            corner,
        );
    };
    painter.frame(shot.outline(camera, index).grown(3.0 * layout.unit), 1.5 * layout.unit, ACCENT);
    let is_turning = !shot.frame.motion.angle.is_empty();
    let names = "x y vx vy speed angle spin mass radius width height thickness arc".split(' ');
    let values = (names.filter_map(BodyColumn::named))
        .map(|column| (column.name, (column.value)(shot.frame, index)))
        .filter(|(name, _)| is_turning || !matches!(*name, "angle" | "spin"));
    let values: Vec<(&str, String)> = values
        .filter_map(|(name, value)| Some((name, units::amount(shot.header, value?, 6, name))))
        .collect();
    let rows: Vec<(&str, &str)> =
        values.iter().map(|(name, value)| (*name, value.as_str())).collect();
    let title = format!("{}  id {id}", shot.header.name(&shot.frame.bodies[index]));
    card(painter, title.trim_start(), &rows, layout.letters(), corner);
}

pub fn help(painter: &mut Painter, layout: Layout, keys: &[(&str, &str)]) {
    let picture = layout.picture();
    let letters = layout.letters().min(picture.size().y / (1.5 * (keys.len() + 2) as f64));
    card(painter, "Flipbook", keys, letters, |size| picture.centre() - size / 2.0);
}

/// An error or a warning as the terminal has it, along the foot of the picture.
pub fn banner(painter: &mut Painter, layout: Layout, text: &str) {
    let (picture, letters) = (layout.picture(), 0.92 * layout.letters());
    let (line, margin) = (1.35 * letters, letters);
    let columns = (((picture.size().x - 2.0 * margin) / (0.6 * letters)) as usize).max(1);
    let wrapped = |text: &str| -> Vec<String> {
        text.chars().collect::<Vec<_>>().chunks(columns).map(String::from_iter).collect()
    };
    let most = ((0.6 * picture.size().y / line) as usize).max(1);
    let lines: Vec<String> = text.lines().flat_map(wrapped).take(most).collect();
    let top = (picture.max.y - line * lines.len() as f64 - margin).round();
    let (area, tone) = (
        Rect { min: DVec2::Y * top, ..picture },
        if text.starts_with("warning") { AMBER } else { RED },
    );
    painter.rectangle(area, PANEL);
    painter.rectangle(Rect::new(area.min, DVec2::new(3.0 * layout.unit, area.size().y)), tone);
    for (row, text) in lines.iter().enumerate() {
        let is_title = text.starts_with("error") || text.starts_with("warning");
        let pen = DVec2::new(margin, top + margin / 2.0 + line * (row as f64 + 0.5));
        painter.code(text, pen, letters, if is_title { tone } else { TEXT });
    }
}

pub fn graphs(painter: &mut Painter, layout: Layout, header: &Header, bins: &Bins, now: f64) {
    let curve = |name: &str, value: fn(&Totals) -> f64| {
        let mut curve = Curve::new(name.into());
        for bin in bins.by_frame.values() {
            bin.totals.iter().for_each(|totals| curve.push(bin.time, value(totals)));
        }
        curve
    };
    let mut energy = vec![
        curve("energy", Totals::energy),
        curve("kinetic", |all| all.kinetic),
        curve("potential", |all| all.potential),
    ];
    let heat: fn(&Totals) -> f64 = |all| all.heat.unwrap_or(0.0);
    for (name, value) in [("heat", heat), ("work", |all| all.work.unwrap_or(0.0))] {
        let mut totals = bins.by_frame.values().flat_map(|bin| &bin.totals);
        energy.extend(totals.any(|all| value(all) != 0.0).then(|| curve(name, value)));
    }
    let momentum = [curve("px", |all| all.px), curve("py", |all| all.py)];
    let (picture, margin) = (layout.picture(), 10.0 * layout.unit);
    let size =
        (DVec2::new(340.0, 180.0) * layout.unit).min(picture.size() / 2.0 - 1.5 * margin).round();
    let corner = DVec2::new(picture.max.x - margin - size.x, margin).round();
    if energy[0].is_empty() {
        return card(painter, "this film has no totals", &[], layout.letters(), |_| corner);
    }
    for (row, curves) in [&energy[..], &momentum].into_iter().enumerate() {
        let mut plot = Plot::of_curves(curves, units::title(header, "time", "time"), 0.0);
        (plot.y_title, plot.cursor) = (units::title(header, "", &curves[0].name), Some(now));
        let area = Rect::new(corner + DVec2::Y * (size.y + margin).round() * row as f64, size);
        Chart::of(&plot, area, Typeface::default(), 0.85 * layout.letters(), PANEL).paint(painter);
    }
}
