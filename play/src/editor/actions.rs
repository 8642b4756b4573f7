//! What each action does to the scene's text.
//!
//! A body that enters in the present frame is edited in its row. Anything else gets a time, so that
//! the frames before stay as they are.

use flipbook_formats::animation::{BondKind, Shape};
use flipbook_formats::scene::draft::{Draft, RowId, Table};
use flipbook_formats::scene::{self, BodyRow, Column, Edit, Scene, Span};
use flipbook_render::brief;
use glam::DVec2;

use super::selection::{Moment, Selection};

/// Why an action cannot be done.
pub type Refusal = &'static str;

const COLORS: [&str; 8] =
    ["#4cb3f5", "#ff7a59", "#5fd08a", "#f7c548", "#b18cf2", "#f26fa7", "#3fd1c7", "#b5d95a"];

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(f64),
    Text(String),
}

/// Columns with their new values.
pub type Cells = Vec<(&'static str, Value)>;

pub fn pair(names: [&'static str; 2], vector: DVec2) -> Cells {
    names.into_iter().zip(vector.to_array().map(Value::Number)).collect()
}

#[derive(Clone)]
pub enum Action {
    /// Adds a body of this shape, with its place and its velocity.
    Add(Shape, [DVec2; 2]),
    Set(Selection, Cells),
    Delete(Selection),
    Clear,
    Join(BondKind, [Selection; 2]),
    Room(&'static str, Value),
}

struct DraftWriter<'a> {
    draft: Draft,
    moment: Moment<'a>,
    /// The present time as a cell holds it. Empty in frame 0.
    now: String,
}

impl Action {
    /// `draft` is that of the moment's scene.
    pub fn apply(&self, draft: Draft, moment: Moment) -> Result<Draft, Refusal> {
        let now = if moment.frame.index == 0 {
            String::new()
        } else {
            draft.spell(rounded(moment.frame.time, 14))
        };
        let mut writer = DraftWriter { draft, moment, now };
        match self {
            Self::Add(shape, state) => writer.add(*shape, *state),
            Self::Set(selection, cells) => writer.set(selection, cells)?,
            Self::Delete(selection) => writer.delete(selection)?,
            Self::Clear => writer.clear(),
            Self::Join(kind, ends) => writer.join(*kind, ends)?,
            Self::Room(name, value) => writer.set_room(name, value),
        }
        Ok(writer.draft)
    }
}

pub fn rounded(value: f64, digits: usize) -> f64 {
    brief(value, digits).parse().unwrap_or(value)
}

impl DraftWriter<'_> {
    fn text(&self, value: &Value) -> String {
        match value {
            Value::Number(number) => self.draft.spell(*number),
            Value::Text(text) => text.clone(),
        }
    }

    fn row_of(&self, selection: &Selection) -> RowId {
        self.draft.rows(Table::Bodies)[selection.body.look as usize]
    }

    /// Whether its row describes it alone, and as it is now.
    fn is_entering(&self, selection: &Selection) -> bool {
        let row = self.moment.row(selection);
        let start = row.span(Column::Start).unwrap_or(Span::of(0.0));
        row.count() == 1 && start.is_single() && self.moment.is_now(start.low)
    }

    /// What other rows call it. To name a row that has no name would change its random numbers.
    fn reference(&self, selection: &Selection) -> Result<String, Refusal> {
        let (name, row) =
            (self.draft.get(self.row_of(selection), "name"), self.moment.row(selection));
        match self.draft.is_own_name(name) && !selection.has_namesakes {
            true if row.count() > 1 => Ok(format!("{name}[{}]", selection.body.member)),
            true => Ok(name.to_owned()),
            false if row.is_object() => {
                Err("this object needs a name of its own in the scene file")
            }
            false => Ok(selection.body.id.to_string()),
        }
    }

    fn add(&mut self, shape: Shape, [place, velocity]: [DVec2; 2]) {
        let name =
            self.draft.free_name(if matches!(shape, Shape::Disc { .. }) { "disc" } else { "box" });
        let sizes = ["radius", "width", "height"].into_iter().zip(shape.measures());
        let mut cells = vec![("name", Value::Text(name))];
        cells.extend([pair(["x", "y"], place), pair(["vx", "vy"], velocity)].concat());
        cells.extend(sizes.filter_map(|(column, size)| Some((column, Value::Number(size?)))));
        cells.push((
            "color",
            Value::Text(COLORS[self.moment.scene.rows.len() % COLORS.len()].into()),
        ));
        cells.push(("start", Value::Text(self.now.clone())));
        let texts: Vec<String> = cells.iter().map(|(_, value)| self.text(value)).collect();
        let cells: Vec<(&str, &str)> =
            cells.iter().zip(&texts).map(|(cell, text)| (cell.0, text.as_str())).collect();
        self.draft.add(Table::Bodies, &cells);
        // Those that enter later now have the next id.
        let first = self.first_id(self.moment.scene.rows.len());
        self.draft.remove_bodies(&[], |id| Some(id + u32::from(id >= first)));
    }

    /// The first id of the row with this number, if that enters now.
    fn first_id(&self, row: usize) -> u32 {
        let frame = self.moment.frame;
        let own = frame.bodies.iter().find(|body| body.look as usize == row).map(|body| body.id);
        let ids =
            frame.bodies.iter().map(|body| body.id).chain(frame.events.iter().map(|event| event.a));
        own.or(ids.max().map(|last| last + 1)).unwrap_or(0)
    }

    fn set(&mut self, selection: &Selection, cells: &Cells) -> Result<(), Refusal> {
        for (column, value) in cells {
            if self.already_gives(selection, column, value) {
                continue;
            }
            let text = self.text(value);
            if self.is_entering(selection) {
                self.set_in_row(selection, column, &text);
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
                self.is_entering(selection)
                    && self.draft.number(self.draft.get(row, column)).is_none()
                    && self.draft.value(row, column) == Some(number)
            }
        }
    }

    /// Cells that would contradict the new one are emptied.
    fn set_in_row(&mut self, selection: &Selection, column: &str, text: &str) {
        let (row, own) = (self.row_of(selection), self.moment.row(selection));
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
            "vx" | "vy" => &["speed", "direction", "orbit"],
            "fixed" if text == "yes" => &["vx", "vy", "speed", "direction", "spin", "orbit"],
            "y" => &["on"],
            "color" => &["r", "g", "b"],
            "mass" if has_size => &["density"],
            "radius" | "width" | "height" if own.has(Column::Mass) => &["density"],
            _ => &[],
        };
        // A place that came from chance or from an orbit is written down before that is disturbed.
        if matches!(column, "x" | "y") || (conflicting.contains(&"orbit") && own.has(Column::Orbit))
        {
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
        conflicting.iter().for_each(|rival| self.draft.set(row, rival, ""));
        self.draft.set(row, column, text);
        if let Ok(body) = self.reference(selection) {
            self.forget_changes(&body, column);
        }
    }

    /// Takes out the changes to one thing at the present time.
    fn forget_changes(&mut self, body: &str, setting: &str) {
        let table = if body.is_empty() { Table::Room } else { Table::Bodies };
        for row in self.draft.rows(Table::Changes) {
            let cell = |column| self.draft.get(row, column);
            let is_now = self.draft.value(row, "time").is_some_and(|time| self.moment.is_now(time));
            if is_now
                && Table::Changes.means(cell("body"), body)
                && table.means(cell("setting"), setting)
            {
                self.draft.remove(row);
            }
        }
    }

    fn change(&mut self, body: &str, setting: &str, value: &str) {
        self.forget_changes(body, setting);
        let time = self.time();
        self.draft.add(
            Table::Changes,
            &[("time", &time), ("body", body), ("setting", setting), ("value", value)],
        );
    }

    fn time(&self) -> String {
        if self.now.is_empty() { "0".into() } else { self.now.clone() }
    }

    fn set_room(&mut self, name: &str, value: &Value) {
        let text = self.text(value);
        if name == "duration" {
            self.draft.set_room(name, &text);
        } else if self.now.is_empty() {
            self.forget_changes("", name);
            self.draft.set_room(name, &text);
        } else {
            self.change("", name, &text);
        }
    }

    /// Whether an `end` of now in its row takes all its bodies out now, and none earlier.
    fn can_end(&self, row: &BodyRow) -> bool {
        let sets_end = |edit: &Edit| matches!(edit, Edit::Bodies(_, Column::End, _));
        let Scene { changes, rules, .. } = self.moment.scene;
        !changes.iter().any(|change| sets_end(&change.edit))
            && !rules
                .rows
                .iter()
                .any(|rule| matches!(rule.action, scene::Action::Column(_, Column::End, _)))
            && row.span(Column::End).is_none_or(|end| end.low >= self.moment.frame.time)
    }

    fn delete(&mut self, selection: &Selection) -> Result<(), Refusal> {
        let (row, own) = (self.row_of(selection), self.moment.row(selection));
        if self.is_entering(selection) {
            let first = self.first_id(selection.body.look as usize);
            let count = self
                .moment
                .frame
                .bodies
                .iter()
                .filter(|body| body.look == selection.body.look)
                .count() as u32;
            self.draft.remove_bodies(&[row], |id| match id.checked_sub(first) {
                None => Some(id),
                Some(beyond) => (beyond >= count).then(|| id - count),
            });
        } else if own.count() == 1 && !selection.has_namesakes && self.can_end(own) {
            self.draft.set(row, "end", &self.now);
        } else {
            self.change(&self.reference(selection)?, "end", &self.time());
        }
        Ok(())
    }

    fn clear(&mut self) {
        let Moment { scene, frame } = self.moment;
        let (rows, mut later) = (self.draft.rows(Table::Bodies), Vec::new());
        for (number, (own, &row)) in (0..).zip(scene.rows.iter().zip(&rows)) {
            let start = own.span(Column::Start).map_or(0.0, |start| start.low);
            if start > frame.time || self.moment.is_now(start) {
                later.push(row);
                continue;
            }
            if own.span(Column::End).is_none_or(|end| end.low >= frame.time) {
                self.draft.set(row, "end", &self.now);
            }
            if !self.can_end(own) {
                for body in frame.bodies.iter().filter(|body| body.look == number) {
                    let cells = [
                        ("time", &*self.now),
                        ("body", &body.id.to_string()),
                        ("setting", "end"),
                        ("value", &self.now),
                    ];
                    self.draft.add(Table::Changes, &cells);
                }
            }
        }
        for row in self.draft.rows(Table::Changes) {
            let is_later = self
                .draft
                .value(row, "time")
                .is_some_and(|time| time > frame.time && !self.moment.is_now(time));
            if is_later && !self.draft.get(row, "body").is_empty() {
                self.draft.remove(row);
            }
        }
        self.draft.remove_bodies(&later, |id| (frame.index > 0).then_some(id));
    }

    fn join(&mut self, kind: BondKind, ends: &[Selection; 2]) -> Result<(), Refusal> {
        /// How often in a second of film a new spring swings.
        const FREQUENCY: f64 = 1.0;
        let inverse_mass: f64 = ends
            .iter()
            .filter(|end| !end.body.fixed)
            .filter_map(|end| end.body.mass)
            .map(f64::recip)
            .sum();
        if inverse_mass == 0.0 {
            return Err("both bodies are fixed");
        }
        let rate = std::f64::consts::TAU * FREQUENCY / self.moment.room().time_scale;
        let stiffness = if kind == BondKind::Spring {
            self.draft.spell(rounded(rate * rate / inverse_mass, 2))
        } else {
            String::new()
        };
        let (a, b) = (self.reference(&ends[0])?, self.reference(&ends[1])?);
        let cells = [
            ("a", &*a),
            ("b", &b),
            ("kind", &kind.to_string()),
            ("stiffness", &stiffness),
            ("start", &self.now),
        ];
        self.draft.add(Table::Bonds, &cells);
        Ok(())
    }
}
