//! The timeline and the status line.

use flipbook_formats::Color;
use flipbook_formats::animation::{Frame, Header};
use flipbook_render::{Align, Painter, Rect, text_width, units};
use glam::DVec2;
use indicatif::HumanCount;

use super::layout::Layout;
use flipbook_render::Length;
use flipbook_viewer::theme::{ACCENT, AMBER, FAINT, GROUND, TEXT};
use flipbook_viewer::{Bins, Player};

const TRACK: Color = Color::rgb(84, 95, 124);
/// The part of the track that has no frames yet.
const UNMADE: Color = Color::rgb(40, 46, 62);

pub fn timeline(
    painter: &mut Painter,
    layout: Layout,
    player: &Player,
    bins: &Bins,
    marks: [Option<u64>; 2],
) {
    let (track, unit) = (layout.track(), layout.unit);
    let x = |frame: f64| track.min.x + track.size().x * frame / player.last().max(1) as f64;
    painter.rectangle(layout.strip(), GROUND);
    for bin in bins.by_frame.values().filter(|bin| bin.has_impact || bin.has_change) {
        let (height, color) = if bin.has_change { (6.0, AMBER) } else { (3.0, FAINT) };
        let size = (DVec2::new(1.0, height) * unit).round().max(DVec2::ONE);
        let corner = DVec2::new(x(bin.frame as f64), track.min.y - 2.0 * unit - size.y);
        painter.rectangle(Rect::new(corner.floor(), size), color);
    }
    let knob = DVec2::new(x(player.shown()), track.centre().y);
    painter.rectangle(track, UNMADE);
    let made = x(player.length.frames.saturating_sub(1) as f64);
    let made = if player.length.frames < player.length.expected { made } else { track.max.x };
    painter.rectangle(Rect { max: DVec2::new(made, track.max.y), ..track }, TRACK);
    painter.rectangle(Rect { max: DVec2::new(knob.x, track.max.y), ..track }, ACCENT);
    if marks != [None; 2] {
        let [left, right] = [marks[0].unwrap_or(0), marks[1].unwrap_or(u64::MAX)]
            .map(|frame| x(frame.min(player.last()) as f64));
        let top = track.max.y + 2.0 * unit;
        painter.rectangle(
            Rect {
                min: DVec2::new(left, top),
                max: DVec2::new(right.max(left + unit), top + 2.0 * unit),
            },
            AMBER,
        );
    }
    painter.disc(knob, 6.0 * unit, TEXT);
}

/// `notice` takes the place of the values for a while.
pub fn status(
    painter: &mut Painter,
    layout: Layout,
    player: &Player,
    header: &Header,
    frame: Option<&Frame>,
    notice: Option<&str>,
) {
    let (button, size) = (layout.button(), layout.letters());
    let sign = if player.is_playing { "❚❚" } else { "▶" };
    painter.text(sign, button.centre(), size, Align::Centre, TEXT);

    let speed = match player.speed() {
        slow if slow < 1.0 => format!("1/{}×", 1.0 / slow),
        fast => format!("{fast}×"),
    };
    let hint =
        format!("{}{speed}     H: help", if player.is_reversed { "backwards  " } else { "" });
    let end = DVec2::new(layout.track().max.x, button.centre().y);
    painter.text(&hint, end, size, Align::Right, FAINT);

    let mut pen = DVec2::new(button.max.x + 0.5 * size, end.y);
    let Some(frame) = frame.filter(|_| notice.is_none()) else {
        return painter.text(
            notice.unwrap_or("waiting for the first frame"),
            pen,
            size,
            Align::Left,
            ACCENT,
        );
    };
    let Length { frames, is_growing, expected } = player.length;
    let more = if is_growing && frames == expected { "…" } else { "" };
    let mut fields = vec![
        (
            "time",
            units::amount(header, frame.time, 4, "time"),
            if header.units.is_some() { 8 } else { 6 },
        ),
        (
            "frame",
            format!("{} / {}{more}", frame.index, player.last()),
            2 * player.last().to_string().len() + 2,
        ),
        ("bodies", HumanCount(frame.bodies.len() as u64).to_string(), 3),
    ];
    fields.splice(
        2..2,
        (frames < expected).then(|| ("simulated", format!("{} %", 100 * frames / expected), 4)),
    );
    fields.extend(
        frame.totals.map(|totals| ("impacts", HumanCount(totals.collisions).to_string(), 1)),
    );
    // Room for so many digits keeps the line from shifting as its numbers change.
    for (name, value, digits) in fields {
        let (label, width) = (text_width(name, size) + 0.45 * size, text_width(&value, size));
        let next = pen.x + label + width.max(digits as f64 * text_width("0", size)) + 1.2 * size;
        if next < end.x - text_width(&hint, size) {
            painter.text(name, pen, size, Align::Left, FAINT);
            painter.text(&value, pen + DVec2::X * label, size, Align::Left, TEXT);
        }
        pen.x = next;
    }
}
