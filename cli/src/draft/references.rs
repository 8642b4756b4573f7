//! Keeps the cells that name bodies true as rows come and go.

use std::collections::BTreeSet;

use super::{Draft, RowId, Table};
use flipbook_formats::fold;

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

    /// Takes rows of bodies out, with the bonds, changes and captions that name them. `new_id` tells
    /// what each id has become.
    pub fn remove_bodies(&mut self, rows: &[RowId], new_id: impl Fn(u32) -> Option<u32>) {
        let before = self.names();
        rows.iter().for_each(|&row| self.remove(row));
        let after = self.names();
        let follower = self.setting("follow").map(|row| (row, "value"));
        let cells = [
            (Table::Bonds, "a"),
            (Table::Bonds, "b"),
            (Table::Changes, "body"),
            (Table::Text, "body"),
            (Table::Bodies, "orbit"),
        ];
        let cells =
            cells.map(|(table, column)| self.rows(table).into_iter().map(move |row| (row, column)));
        for (row, column) in cells.into_iter().flatten().chain(follower) {
            let text = self.get(row, column).to_owned();
            let stem = text.rsplit_once('[').map_or(text.as_str(), |(stem, _)| stem);
            let now = match [fold(&text), fold(stem)].into_iter().find(|name| before.contains(name))
            {
                _ if text.is_empty() => continue,
                Some(name) => after.contains(&name).then_some(text),
                None => match self.number(&text) {
                    Some(id) => new_id(id as u32).map(|id| id.to_string()),
                    None => continue,
                },
            };
            match now {
                Some(text) => self.set(row, column, &text),
                None if column == "orbit" => self.set(row, column, ""),
                None => self.remove(row),
            }
        }
    }
}
