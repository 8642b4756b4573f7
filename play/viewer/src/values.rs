//! What is told of a selected body.

use flipbook_formats::animation::BodyColumn;
use flipbook_render::{Camera, Rect, Shot, units};

/// The values of one body in one shot.
pub struct BodyValues {
    /// Its name and id, or that it is absent.
    pub title: String,
    /// Each quantity that it has, with its value and unit.
    pub rows: Vec<(&'static str, String)>,
    /// Where it is on the canvas.
    pub outline: Option<Rect>,
}

impl BodyValues {
    /// Those of the body with this id.
    pub fn of(shot: &Shot, camera: &Camera, id: u32) -> Self {
        let Some(index) = shot.frame.index_of(id) else {
            let title = format!("body {id} is not in this frame");
            return Self { title, rows: Vec::new(), outline: None };
        };
        let is_turning = !shot.frame.motion.angle.is_empty();
        let names = "x y vx vy speed angle spin mass radius width height thickness arc".split(' ');
        let columns = names.filter(|name| is_turning || !matches!(*name, "angle" | "spin"));
        let row = |column: &BodyColumn| {
            let value = (column.value)(shot.frame, index)?;
            Some((column.name, units::amount(shot.header, value, 6, column.name)))
        };
        let title = format!("{}  id {id}", shot.header.name(&shot.frame.bodies[index]));
        Self {
            title: title.trim_start().to_owned(),
            rows: columns.filter_map(BodyColumn::named).filter_map(row).collect(),
            outline: Some(shot.outline(camera, index)),
        }
    }
}
