//! Keeps the cells that name bodies true as rows come and go.

use std::collections::BTreeSet;

use super::{Draft, RowId, Table};
use crate::scene::syntax::bodies_read;
use crate::{View, fold};

/// The cells whose formulas may read a body, and those that list bodies.
const FORMULA_CELLS: [(Table, &[&str]); 7] = [
    (Table::Bodies, &["fx", "fy", "torque", "vx", "vy", "spin"]),
    (Table::Bonds, &["over"]),
    (Table::Changes, &["value"]),
    (Table::Rules, &["when", "set", "value"]),
    (Table::Sound, &["when"]),
    (Table::Text, &["text"]),
    (Table::Graphs, &["y", "x"]),
];

impl Draft {
    /// The names of the rows of bodies, as they are compared.
    fn names(&self) -> BTreeSet<String> {
        self.rows(Table::Bodies).into_iter().map(|row| fold(self.get(row, "name"))).collect()
    }

    /// `stem` with the least number that makes it a new name.
    pub fn free_name(&self, stem: &str) -> String {
        let names = self.names();
        (1..=names.len() + 1)
            .map(|number| format!("{stem}{number}"))
            .find(|name| !names.contains(name))
            .unwrap_or_default()
    }

    /// Whether one row alone has this name, and it can stand in any cell.
    pub fn is_own_name(&self, name: &str) -> bool {
        let bears_it = |&row: &RowId| Table::Text.means(self.get(row, "name"), name);
        name.starts_with(char::is_alphanumeric)
            && self.rows(Table::Bodies).into_iter().filter(bears_it).count() == 1
    }

    /// Takes rows of bodies out, with the bonds, changes, rules, sounds, captions, graphs and formulas that name them. `new_id` tells
    /// what each id has become.
    pub fn remove_bodies(&mut self, rows: &[RowId], new_id: impl Fn(u32) -> Option<u32>) {
        let before = self.names();
        rows.iter().for_each(|&row| self.remove(row));
        let after = self.names();
        self.remove_readers(&(&before - &after));
        for (row, column) in self.naming_cells() {
            let text = self.get(row, column).to_owned();
            let stem = text.rsplit_once('[').map_or(text.as_str(), |(stem, _)| stem);
            let leader = View::leader(stem).filter(|_| column == "value");
            let led = leader.map_or(stem, |(_, name)| name);
            let now =
                match [&text, stem, led].map(fold).into_iter().find(|name| before.contains(name)) {
                    _ if text.is_empty() => continue,
                    Some(name) => after.contains(&name).then_some(text),
                    None => match self.number(&text) {
                        Some(id) => new_id(id as u32).map(|id| id.to_string()),
                        None => continue,
                    },
                };
            match now {
                Some(text) => self.set(row, column, &text),
                None if matches!(column, "orbit" | "on") => self.set(row, column, ""),
                None => self.remove(row),
            }
        }
    }

    /// Gives a row of bodies another name, also in every cell that names it.
    pub fn rename_bodies(&mut self, row: RowId, new: &str) {
        let old = fold(self.get(row, "name"));
        self.set(row, "name", new);
        if old.is_empty() || new.is_empty() || self.names().contains(&old) {
            return;
        }
        for (row, column) in self.naming_cells() {
            let text = self.get(row, column);
            let stem = text.rsplit_once('[').map_or(text, |(stem, _)| stem);
            let led =
                View::leader(stem).filter(|_| column == "value").map_or(stem, |(_, name)| name);
            let renamed =
                with_name(text, [text, stem, led].into_iter().find(|name| fold(name) == old), new);
            self.set(row, column, &renamed);
        }
        for (table, columns) in FORMULA_CELLS {
            for (row, column) in self
                .rows(table)
                .into_iter()
                .flat_map(|row| columns.iter().map(move |column| (row, *column)))
            {
                let text = self.get(row, column);
                let names =
                    names_in(table, column, text).into_iter().filter(|name| fold(name) == old);
                let renamed = with_name(text, names, new);
                self.set(row, column, &renamed);
            }
        }
    }

    /// The cells that may hold the name or the id of a body, and little else.
    fn naming_cells(&self) -> Vec<(RowId, &'static str)> {
        let cells = [
            (Table::Bonds, "a"),
            (Table::Bonds, "b"),
            (Table::Changes, "body"),
            (Table::Rules, "body"),
            (Table::Rules, "with"),
            (Table::Sound, "body"),
            (Table::Sound, "with"),
            (Table::Text, "body"),
            (Table::Graphs, "body"),
            (Table::Bodies, "orbit"),
            (Table::Bodies, "on"),
        ];
        let cells =
            cells.map(|(table, column)| self.rows(table).into_iter().map(move |row| (row, column)));
        cells
            .into_iter()
            .flatten()
            .chain(self.view_rows().into_iter().map(|row| (row, "value")))
            .collect()
    }

    /// The rows whose value may be a body for the view to follow or to turn with.
    fn view_rows(&self) -> Vec<RowId> {
        const SETTINGS: [&str; 2] = ["follow", "turn_with"];
        let mut rows: Vec<RowId> =
            SETTINGS.into_iter().filter_map(|name| self.setting(name)).collect();
        for (table, column) in [(Table::Changes, "setting"), (Table::Rules, "set")] {
            let sets = |row: RowId, name| Table::Room.means(self.get(row, column), name);
            rows.extend(
                self.rows(table)
                    .into_iter()
                    .filter(|&row| SETTINGS.into_iter().any(|name| sets(row, name))),
            );
        }
        rows
    }

    /// Takes out the formulas that read a body with one of these names, and the ropes that run over one.
    fn remove_readers(&mut self, gone: &BTreeSet<String>) {
        let is_gone = |name: &str| !name.is_empty() && gone.contains(&fold(name));
        for (table, columns) in FORMULA_CELLS {
            for (row, column) in self
                .rows(table)
                .into_iter()
                .flat_map(|row| columns.iter().map(move |column| (row, *column)))
            {
                let reads_one =
                    names_in(table, column, self.get(row, column)).into_iter().any(is_gone);
                match table {
                    _ if !reads_one => {}
                    Table::Bodies => self.set(row, column, ""),
                    _ => self.remove(row),
                }
            }
        }
    }
}

/// The parts of one of the [`FORMULA_CELLS`] that may be names of bodies, from left to right.
fn names_in<'a>(table: Table, column: &str, text: &'a str) -> Vec<&'a str> {
    match table {
        Table::Bonds => {
            let words = |item: &'a str| std::iter::once(item.trim()).chain(item.split([' ', '[']));
            text.split(['|', ',', ';']).flat_map(words).collect()
        }
        Table::Rules if column == "set" => {
            text.rsplit_once('.').and_then(|(body, _)| body.split('[').next()).into_iter().collect()
        }
        Table::Text if !text.contains('{') => Vec::new(),
        _ => bodies_read(text).collect(),
    }
}

/// `text` with `new` in the place of each of these parts of it. A part within one before it is passed over.
fn with_name<'a>(text: &'a str, parts: impl IntoIterator<Item = &'a str>, new: &str) -> String {
    let (mut result, mut done) = (String::new(), 0);
    for part in parts {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        if start >= done {
            result.extend([&text[done..start], new]);
            done = start + part.len();
        }
    }
    result + &text[done..]
}
