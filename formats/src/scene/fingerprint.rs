//! Tells scenes apart by all that decides their frames.

use std::fmt::{self, Debug, Write};

use super::value::Value;
use super::{Action, BodyRow, BondRow, Change, Column, Edit, Room, Scene};

struct Hasher(crc32fast::Hasher);

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl Hasher {
    /// `Debug` shows every bit of a number, and every field that is added later.
    fn add(&mut self, value: impl Debug) {
        let _ = write!(self, "{value:?};");
    }

    fn of(add: impl FnOnce(&mut Self)) -> u32 {
        let mut hasher = Self(crc32fast::Hasher::new());
        add(&mut hasher);
        hasher.0.finalize()
    }

    fn add_change(&mut self, change: &Change) {
        self.add((change.time, change.ease));
        match &change.edit {
            Edit::Room(edit) => self.add((edit.0.field.names, &edit.1)),
            Edit::Variable(index, value) => self.add((index, value)),
            Edit::Bodies(target, column, row) => {
                self.add((target, column));
                self.add_row(row);
            }
        }
    }

    /// There may be a million, so their numbers are not turned into text.
    fn add_row(&mut self, BodyRow { line: _, look, host, support, values }: &BodyRow) {
        self.add((look, host, support));
        for (column, value) in values {
            self.0.update(&[*column as u8]);
            match value {
                Value::Span(span) => {
                    self.0.update([span.low, span.high].map(f64::to_le_bytes).as_flattened())
                }
                other => self.add(other),
            }
        }
    }
}

impl Scene {
    /// Tells scenes apart as they were resolved: with overrides and images, and without their
    /// length, comments and manner of writing. It may differ between versions of Flipbook.
    pub fn fingerprint(&self) -> u32 {
        let Self {
            room,
            rows,
            bonds,
            changes,
            view_changes,
            rules,
            sound_causes,
            soundtrack,
            captions,
            graphs,
            variables,
            values,
            units,
            gauged,
            looks,
            pictures,
            photos,
            is_classic,
            images: _,
            inputs: _,
            warnings: _,
            text: _,
            cell_names: _,
            fit: _,
            scope: _,
        } = self;
        let mut hasher = Hasher(crc32fast::Hasher::new());
        hasher.add((
            Room { length: Default::default(), ..room.clone() },
            captions,
            looks,
            is_classic,
        ));
        hasher.add((graphs, variables, values, units, gauged));
        hasher.add((rules, sound_causes, soundtrack));
        rows.iter().for_each(|row| hasher.add_row(row));
        bonds.iter().for_each(|bond| hasher.add(BondRow { line: 0, ..bond.clone() }));
        changes.iter().chain(view_changes).for_each(|change| hasher.add_change(change));
        // The colours of the first frame then depend on the last.
        hasher.add((!photos.is_empty()).then(|| room.last_frame()));
        for picture in pictures.iter().chain(photos.iter().map(|photo| &photo.picture)) {
            hasher.add(picture.width());
            hasher
                .0
                .update(&picture.pixels().iter().flat_map(|pixel| pixel.0).collect::<Vec<u8>>());
        }
        hasher.0.finalize()
    }

    /// A time before which the two scenes are sure to do the same. Both have
    /// [separate looks](Self::separate_looks).
    pub fn same_until(&self, other: &Self) -> f64 {
        let room = |scene: &Self| Room { length: Default::default(), ..scene.room.clone() };
        let reactions =
            |scene: &Self| Hasher::of(|hasher| hasher.add((&scene.rules, &scene.sound_causes)));
        if room(self) != room(other)
            || self.pictures != other.pictures
            || !(self.photos.is_empty() && other.photos.is_empty())
            || self.values != other.values
            || self.gauged != other.gauged
            || reactions(self) != reactions(other)
        {
            return 0.0;
        }
        let both = [self, other];
        let row = |scene: &Self, row: &BodyRow| {
            let values =
                row.values.iter().filter(|(column, _)| *column != Column::End).cloned().collect();
            Hasher::of(|hasher| {
                hasher.add_row(&BodyRow { values, ..*row });
                hasher.add(&scene.looks[row.look as usize]);
            })
        };
        // A rule may copy a body from its row before the row's own start.
        let copies = self.rules.rows.iter().any(|rule| matches!(rule.action, Action::Copy(_)));
        let start = |row: &BodyRow| {
            row.span(Column::Start).filter(|_| !copies).map_or(0.0, |start| start.low)
        };
        let rows =
            both.map(|scene| scene.rows.iter().map(|own| (row(scene, own), start(own))).collect());
        let bond = |bond: &BondRow| {
            (Hasher::of(|hasher| hasher.add(BondRow { line: 0, ..bond.clone() })), bond.start)
        };
        let change =
            |change: &Change| (Hasher::of(|hasher| hasher.add_change(change)), change.time);
        let first_set_end = self
            .changes
            .iter()
            .find(|change| matches!(change.edit, Edit::Bodies(_, Column::End, _)));
        let ends =
            self.rows.iter().zip(&other.rows).map(|(a, b)| [a, b].map(|row| row.span(Column::End)));
        let ends = ends
            .filter(|[a, b]| a != b)
            .flatten()
            .flatten()
            .map(|end| if end.is_single() { end.low } else { 0.0 });
        let ends = ends.map(|end| first_set_end.map_or(end, |change| end.min(change.time)));
        let lists = [
            rows,
            both.map(|scene| scene.bonds.iter().map(bond).collect()),
            both.map(|scene| scene.changes.iter().map(change).collect()),
            both.map(|scene| scene.view_changes.iter().map(change).collect()),
        ];
        lists.into_iter().map(parting).chain(ends).fold(f64::INFINITY, f64::min)
    }
}

/// The earliest time in two lists of hashes and times, from where they first differ.
fn parting([a, b]: [Vec<(u32, f64)>; 2]) -> f64 {
    let shared = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
    a[shared..].iter().chain(&b[shared..]).map(|(_, time)| *time).fold(f64::INFINITY, f64::min)
}
