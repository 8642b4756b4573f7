//! Layouts with nothing random in them, centred on the row's `x` and `y`.

use flipbook_formats::scene::{BodyRow, Column, Layout};
use glam::DVec2;

use super::Group;
use crate::math::{Aabb, heading};

/// Rows go from the top of the screen down, each from left to right. A ring goes anticlockwise.
pub(super) fn arrange(group: &mut Group) {
    if group.is_indexed() {
        for index in 0..group.members.len() {
            group.members[index].position =
                group.point(group.spans_of(index)) + group.offset(&group.members[index]);
        }
        return;
    }
    let (count, layout) = (group.members.len() as u32, group.row.layout());
    let offsets: Vec<DVec2> = match layout {
        Layout::Ring => (0..count)
            .map(|index| heading(-360.0 * f64::from(index) / f64::from(count)) * group.spread())
            .collect(),
        _ if layout.is_lattice() => rows(group, layout),
        _ => vec![DVec2::ZERO; count as usize],
    };
    let (centre, axes) = (group.centre(), DVec2::new(1.0, group.scene.room.stage.down()));
    for (index, offset) in offsets.into_iter().enumerate() {
        group.members[index].position =
            centre + offset * axes + group.offset(&group.members[index]);
    }
}

fn rows(group: &Group, layout: Layout) -> Vec<DVec2> {
    /// Without a `spacing`, the pitch in sizes of the largest body.
    const ROOMY: f64 = 1.25;
    let nests = matches!(layout, Layout::Hex | Layout::Triangle);
    let roomy = if nests { DVec2::splat(group.widest()) } else { group.largest() } * ROOMY;
    let spacing = group.row.span(Column::Spacing).map_or(roomy, |span| DVec2::splat(span.low));
    let pitch = spacing * DVec2::new(1.0, if nests { 0.75f64.sqrt() } else { 1.0 });
    let cells = cells(group.row);
    let middle = Aabb::of(cells.iter().copied()).centre()
        * if layout == Layout::Triangle { DVec2::Y } else { DVec2::ONE };
    cells.into_iter().map(|cell| (cell - middle) * pitch).collect()
}

/// The column and row of each body of a lattice. Rows that nest are half a column apart.
fn cells(row: &BodyRow) -> Vec<DVec2> {
    let (count, layout) = (row.count(), row.layout());
    let usual = if matches!(layout, Layout::Grid | Layout::Hex) {
        f64::from(count).sqrt().ceil() as u32
    } else {
        count
    };
    let columns = row.whole(Column::Columns).unwrap_or(usual).min(count);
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
    cells.take(count as usize).collect()
}

/// The pairs of a row's bodies that lie next to each other: in a net or a ring, or else in order.
pub(crate) fn neighbours(row: &BodyRow) -> Vec<[u32; 2]> {
    let (count, layout) = (row.count(), row.layout());
    if !matches!(layout, Layout::Grid | Layout::Hex | Layout::Triangle) {
        let closing = (layout == Layout::Ring && count > 2).then(|| [count - 1, 0]);
        return (1..count).map(|member| [member - 1, member]).chain(closing).collect();
    }
    // By row and by half a column, they are in order.
    let cells: Vec<[i64; 2]> =
        cells(row).iter().map(|cell| [cell.y as i64, (2.0 * cell.x) as i64]).collect();
    // So are the neighbours in the row below, and one pass finds them.
    let (mut pairs, mut below) = (Vec::with_capacity(3 * cells.len()), 0);
    for (member, &[y, x]) in cells.iter().enumerate() {
        below += cells[below..].iter().take_while(|&&cell| cell < [y + 1, x - 1]).count();
        let beside = (cells.get(member + 1) == Some(&[y, x + 2])).then_some(member + 1);
        let under = (below..cells.len()).take_while(|&other| cells[other] <= [y + 1, x + 1]);
        pairs.extend(beside.into_iter().chain(under).map(|other| [member as u32, other as u32]));
    }
    pairs
}
