//! Adding bodies, and giving them new values.

use flipbook_formats::kurbo::Affine;
use flipbook_formats::scene::draft::Table;
use flipbook_formats::scene::{Column, Span};
use glam::DVec2;

use super::{Cells, DraftWriter, Refusal, Value, pair, rounded, word};
use crate::editor::selection::Selection;
use crate::editor::shapes::path_data;

const COLORS: [&str; 8] =
    ["#4cb3f5", "#ff7a59", "#5fd08a", "#f7c548", "#b18cf2", "#f26fa7", "#3fd1c7", "#b5d95a"];

impl DraftWriter<'_> {
    /// Gives the new body's name. A `name` or a `color` among the cells takes the place of the editor's own.
    pub(super) fn add(&mut self, stem: &str, cells: &Cells) -> String {
        let (name, count) = (self.draft.free_name(stem), self.draft.rows(Table::Bodies).len());
        let has_color = cells.iter().any(|(column, _)| matches!(*column, "color" | "sprite"));
        let color = word("color", COLORS[count % COLORS.len()]);
        let mut all = vec![word("name", &name), word("start", &self.now)];
        all.extend(cells.iter().cloned().chain((!has_color).then_some(color)));
        self.set_row(Table::Bodies, count, &all);
        self.make_room_for_ids(1);
        name
    }

    /// Those that enter later now have higher ids.
    fn make_room_for_ids(&mut self, count: u32) {
        let first = self.first_id(self.moment.scene.rows.len());
        self.draft.remove_bodies(&[], |id| Some(id + if id >= first { count } else { 0 }));
    }

    pub(super) fn duplicate(&mut self, selection: &Selection, place: DVec2) {
        let (original, own) = (self.row_of(selection), self.moment.row(selection));
        let stem = self.draft.get(original, "name").trim_end_matches(|c: char| c.is_ascii_digit());
        let name = self.draft.free_name(if stem.is_empty() { "body" } else { stem });
        let number = self.draft.rows(Table::Bodies).len();
        self.draft.duplicate(original);
        let mut cells = vec![word("name", &name), word("start", &self.now), word("end", "")];
        if own.count() == 1 {
            cells.extend(pair(["x", "y"], place).into_iter().chain([word("on", "")]));
        }
        self.set_row(Table::Bodies, number, &cells);
        self.make_room_for_ids(self.present(selection.body.look as usize).max(own.count()));
    }

    /// How many bodies and particles of the row with this number are in the frame.
    pub(super) fn present(&self, row: usize) -> u32 {
        self.moment.frame.bodies.iter().filter(|body| body.look as usize == row).count() as u32
    }

    pub(super) fn scale(&mut self, selection: &Selection, factor: f64) -> Result<(), Refusal> {
        let own = self.moment.row(selection);
        if !self.moment.is_ahead(own) {
            return Err("a polygon or a path can be resized only in the frame in which it enters");
        }
        let cell = match own.path() {
            Some(path) => word("path", &path_data(&(Affine::scale(factor) * path))),
            None => (
                "points",
                Value::List(
                    own.points().iter().flatten().map(|value| rounded(value * factor, 6)).collect(),
                ),
            ),
        };
        self.set_row(Table::Bodies, selection.body.look as usize, &vec![cell]);
        Ok(())
    }

    /// The first id of the row with this number, if that enters now.
    pub(super) fn first_id(&self, row: usize) -> u32 {
        let frame = self.moment.frame;
        let own = frame.bodies.iter().find(|body| body.look as usize == row).map(|body| body.id);
        let ids =
            frame.bodies.iter().map(|body| body.id).chain(frame.events.iter().map(|event| event.a));
        own.or(ids.max().map(|last| last + 1)).unwrap_or(0)
    }

    pub(super) fn set(&mut self, selection: &Selection, cells: &Cells) -> Result<(), Refusal> {
        for (column, value) in cells {
            if self.already_gives(selection, column, value) {
                continue;
            }
            let text = self.text(value);
            if self.moment.is_entering(selection) {
                self.set_in_row(selection.body.look as usize, Some(selection), column, &text);
            } else {
                self.change(&self.reference(selection)?, column, &text);
            }
        }
        Ok(())
    }

    /// Whether a cell's formula or unit has this value already, so that it can stay as it is written.
    fn already_gives(&self, selection: &Selection, column: &str, value: &Value) -> bool {
        let (row, &Value::Number(number)) = (self.row_of(selection), value) else { return false };
        let is_live = |column| self.moment.row(selection).live(column).is_some();
        match column {
            "vx" if is_live(Column::Vx) => number == selection.velocity.x,
            "vy" if is_live(Column::Vy) => number == selection.velocity.y,
            _ => {
                self.moment.is_entering(selection)
                    && self.draft.number(self.draft.get(row, column)).is_none()
                    && self.draft.value(row, column) == Some(number)
            }
        }
    }

    /// Cells that would contradict the new one are emptied.
    pub(super) fn set_in_row(
        &mut self,
        number: usize,
        selection: Option<&Selection>,
        column: &str,
        text: &str,
    ) {
        let (row, own) = (self.draft.rows(Table::Bodies)[number], &self.moment.scene.rows[number]);
        let selection = selection.filter(|_| own.count() == 1);
        let has_size = [
            Column::Radius,
            Column::Width,
            Column::Height,
            Column::Sprite,
            Column::Points,
            Column::Path,
            Column::Text,
        ]
        .into_iter()
        .any(|size| own.has(size));
        let conflicting: &[&str] = match column {
            _ if text.is_empty() => &[],
            "speed" | "direction" => &["vx", "vy"],
            "density" if has_size => &["mass"],
            "vx" | "vy" => &["speed", "direction", "orbit"],
            "fixed" if text == "yes" => &["vx", "vy", "speed", "direction", "spin", "orbit"],
            "y" => &["on"],
            "color" => &["r", "g", "b"],
            "mass" if has_size => &["density"],
            "radius" | "width" | "height" if own.has(Column::Mass) => &["density"],
            _ => &[],
        };
        // A place that came from chance or from an orbit is written down before that is disturbed.
        let disturbs = matches!(column, "x" | "y")
            || (conflicting.contains(&"orbit") && own.has(Column::Orbit));
        if let Some(selection) = selection.filter(|_| disturbs && !text.is_empty()) {
            let axes = [("x", Column::X), ("y", Column::Y)];
            for ((name, axis), value) in axes.into_iter().zip(selection.place.to_array()) {
                let is_given = own.span(axis).is_some_and(Span::is_single)
                    || self.draft.value(row, name).is_some()
                    || (axis == Column::Y && own.has(Column::On));
                if !is_given {
                    self.draft.set(row, name, &self.draft.spell(value));
                }
            }
        }
        // So is a velocity that one of its two cells would otherwise take away.
        let is_indirect = [Column::Speed, Column::Orbit].into_iter().any(|way| own.has(way));
        if let Some(selection) =
            selection.filter(|_| is_indirect && conflicting.first() == Some(&"speed"))
        {
            for (name, value) in pair(["vx", "vy"], selection.velocity) {
                self.draft.set(row, name, &self.text(&value));
            }
        }
        conflicting.iter().for_each(|rival| self.draft.set(row, rival, ""));
        self.draft.set(row, column, text);
        if let Some(Ok(body)) = selection.map(|selection| self.reference(selection)) {
            self.forget_changes(&body, column);
        }
    }
}
