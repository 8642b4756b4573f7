//! Layouts in rows and columns.

use flipbook_formats::scene::Column;
use glam::DVec2;

use super::Group;

/// Puts the bodies left to right and top to bottom, centred on the row's `x` and `y`.
pub(super) fn arrange(group: &mut Group) {
    /// Without a `spacing`, the pitch in sizes of the largest body.
    const ROOMY: f64 = 1.25;
    let count = group.members.len() as u32;
    let columns = group
        .row
        .whole(Column::Columns)
        .unwrap_or(f64::from(count).sqrt().ceil() as u32)
        .min(count);
    let spacing = group
        .row
        .span(Column::Spacing)
        .map_or(group.largest() * ROOMY, |span| DVec2::splat(span.low));
    let pitch = spacing * DVec2::new(1.0, group.scene.room.stage.down());
    let middle = DVec2::new((columns - 1).into(), (count.div_ceil(columns) - 1).into()) / 2.0;
    let centre = group.centre();
    for (index, member) in (0..).zip(group.members.iter_mut()) {
        let cell = DVec2::new((index % columns).into(), (index / columns).into());
        member.position = centre + (cell - middle) * pitch;
    }
}
