//! The list in the panel: what it is of, which of its groups are open, and what is being typed.

use std::collections::BTreeSet;

use flipbook_formats::fold;
use flipbook_formats::scene::draft::Table;
use flipbook_formats::scene::{Description, descriptions};

use super::slider::SLIDERS;
use super::{Readout, TextField};
use crate::editor::actions::Subject;

/// What stands over the groups, since most scenes need it.
const MAIN_SETTINGS: &str =
    "width height duration gravity friction restitution attraction collide dt";
const MAIN_COLUMNS: [&str; 2] = ["name x y vx vy angle", "mass friction restitution fixed color"];
/// Of these a body shows those that it has.
const SHAPE_COLUMNS: &str = "radius width height thickness arc points path sprite text";

/// One line of the list.
#[derive(Clone, Copy)]
pub enum Item {
    /// A group's title, whether it is open, and how many of its fields are filled.
    Group(&'static str, bool, usize),
    Field(Description),
    Slider(&'static str),
    /// The row of the table with this number.
    Row(usize),
    NewRow,
    Metres,
}

/// A field that is being typed in.
pub struct Entry {
    /// Its place in the list and what it is of. `None` for the field that finds others.
    pub target: Option<(usize, Description)>,
    pub field: TextField,
    /// What can be picked in place of typing.
    pub choices: Vec<String>,
    /// Whether the mouse is selecting in it.
    pub is_held: bool,
}

pub struct Form {
    pub subject: Subject,
    open: BTreeSet<&'static str>,
    /// The first line of the list that shows.
    pub scroll: usize,
    pub filter: String,
    pub entry: Option<Entry>,
    /// What has been typed that the scene does not take so far. It is tried again with the next field.
    pub pending: Vec<(Description, String)>,
}

impl Form {
    pub fn new() -> Self {
        let (open, filter, pending) = Default::default();
        Self { subject: Subject::Room, open, scroll: 0, filter, entry: None, pending }
    }

    pub fn show(&mut self, subject: Subject) {
        if subject != self.subject {
            let keeps_place = matches!((self.subject, subject), (Subject::Row(a, _), Subject::Row(b, _)) if a == b)
                && self.filter.is_empty();
            let (open, scroll) =
                (std::mem::take(&mut self.open), if keeps_place { self.scroll } else { 0 });
            *self = Self { subject, open, scroll, ..Self::new() };
        }
    }

    pub fn toggle(&mut self, group: &'static str) {
        if !self.open.remove(group) {
            self.open.insert(group);
        }
    }

    /// Keeps a typed text, in place of an earlier one for the same field.
    pub fn hold(&mut self, field: Description, text: String) {
        self.pending.retain(|(own, _)| own.name() != field.name());
        self.pending.push((field, text));
    }

    /// The typed text that is kept for a field.
    pub fn held(&self, field: Description) -> Option<&String> {
        self.pending.iter().find(|(own, _)| own.name() == field.name()).map(|(_, text)| text)
    }

    pub fn items(&self, readout: &Readout) -> Vec<Item> {
        let (table, wanted) = (self.subject.table(), fold(&self.filter));
        if let Subject::List(_) = self.subject {
            let is_found =
                |&row: &usize| wanted.is_empty() || fold(&readout.summary(row)).contains(&wanted);
            return std::iter::once(Item::NewRow)
                .chain((0..readout.rows.len()).filter(is_found).map(Item::Row))
                .collect();
        }
        let groups = descriptions(table);
        let all = || groups.iter().flat_map(|(_, fields)| fields).copied();
        let mut items = Vec::new();
        if !wanted.is_empty() {
            let rank = |field: &Description| {
                let name = fold(field.name());
                [
                    name == wanted,
                    name.starts_with(&wanted),
                    name.contains(&wanted),
                    fold(field.help()).contains(&wanted),
                ]
                .iter()
                .position(|&is_so| is_so)
            };
            let mut found: Vec<Description> = all().filter(|field| rank(field).is_some()).collect();
            found.sort_by_key(rank);
            return found.into_iter().map(Item::Field).collect();
        }
        items.extend((table == Table::Room && readout.version.is_blank()).then_some(Item::Metres));
        for name in self.main_names(readout) {
            items.extend(all().find(|field| field.name() == name).map(Item::Field));
            items.extend(
                (table == Table::Room && SLIDERS.contains(&name)).then_some(Item::Slider(name)),
            );
        }
        for &(title, ref fields) in &groups {
            let is_open = title.is_empty() || self.open.contains(title);
            let filled =
                fields.iter().filter(|field| !readout.written(field.name()).is_empty()).count();
            items.extend((!title.is_empty()).then_some(Item::Group(title, is_open, filled)));
            items.extend(fields.iter().filter(|_| is_open).copied().map(Item::Field));
        }
        items
    }

    fn main_names(&self, readout: &Readout) -> Vec<&'static str> {
        match self.subject {
            Subject::Room => MAIN_SETTINGS.split(' ').collect(),
            Subject::Row(Table::Bodies, _) => {
                let mut shape: Vec<&str> = SHAPE_COLUMNS
                    .split(' ')
                    .filter(|name| !readout.written(name).is_empty())
                    .collect();
                if shape.is_empty() {
                    shape = vec!["sprite", "radius", "width", "height"];
                }
                MAIN_COLUMNS[0].split(' ').chain(shape).chain(MAIN_COLUMNS[1].split(' ')).collect()
            }
            _ => Vec::new(),
        }
    }
}
