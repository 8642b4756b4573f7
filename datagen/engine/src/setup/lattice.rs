//! Layouts with nothing random in them, centred on the row's `x` and `y`.

use flipbook_formats::scene::{Column, Layout};
use glam::DVec2;

use super::Group;
use crate::geometry::Bounds;
use crate::geometry::heading;

/// Rows go from the top of the screen down, each from left to right. A ring goes anticlockwise.
pub(super) fn arrange(group: &mut Group) {
    let (count, layout) = (group.members.len() as u32, group.row.layout());
    let offsets: Vec<DVec2> = match layout {
        Layout::Ring => (0..count)
            .map(|index| heading(-360.0 * f64::from(index) / f64::from(count)) * group.spread())
            .collect(),
        _ if layout.is_lattice() => rows(group, count, layout),
        _ => vec![DVec2::ZERO; count as usize],
    };
    let (centre, axes) = (group.centre(), DVec2::new(1.0, group.scene.room.stage.down()));
    group
        .members
        .iter_mut()
        .zip(offsets)
        .for_each(|(member, offset)| member.position = centre + offset * axes);
}

fn rows(group: &Group, count: u32, layout: Layout) -> Vec<DVec2> {
    /// Without a `spacing`, the pitch in sizes of the largest body.
    const ROOMY: f64 = 1.25;
    let nests = matches!(layout, Layout::Hex | Layout::Triangle);
    let usual = if matches!(layout, Layout::Grid | Layout::Hex) {
        f64::from(count).sqrt().ceil() as u32
    } else {
        count
    };
    let columns = group.row.whole(Column::Columns).unwrap_or(usual).min(count);
    let roomy = if nests { DVec2::splat(group.widest()) } else { group.largest() } * ROOMY;
    let spacing = group.row.span(Column::Spacing).map_or(roomy, |span| DVec2::splat(span.low));
    let pitch = spacing * DVec2::new(1.0, if nests { 0.75f64.sqrt() } else { 1.0 });

    let cells = (0u32..).flat_map(|row| {
        let (length, first) = match layout {
            Layout::Triangle if row < columns => (row + 1, -f64::from(row) / 2.0),
            Layout::Triangle => {
                (columns, (f64::from((row + 1 - columns) % 2) - f64::from(columns - 1)) / 2.0)
            }
            Layout::Hex => (columns, f64::from(row % 2) / 2.0),
            _ => (columns, 0.0),
        };
        (0..length).map(move |column| DVec2::new(first + f64::from(column), row.into()))
    });
    let cells: Vec<DVec2> = cells.take(count as usize).collect();
    let middle = Bounds::of(cells.iter().copied()).centre()
        * if layout == Layout::Triangle { DVec2::Y } else { DVec2::ONE };
    cells.into_iter().map(|cell| (cell - middle) * pitch).collect()
}
