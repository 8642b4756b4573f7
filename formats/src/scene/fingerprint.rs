//! A hash of all in a scene that decides its frames.

use std::fmt::{self, Debug, Write};

use super::value::Value;
use super::{BodyRow, BondRow, Edit, Room, Scene};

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

    /// There may be a million, so their numbers are not turned into text.
    fn add_row(&mut self, BodyRow { line: _, look, host, values }: &BodyRow) {
        self.add((look, host));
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
            captions,
            looks,
            pictures,
            is_classic,
            warnings: _,
            text: _,
        } = self;
        let mut hasher = Hasher(crc32fast::Hasher::new());
        hasher.add((
            Room { length: Default::default(), ..room.clone() },
            captions,
            looks,
            is_classic,
        ));
        rows.iter().for_each(|row| hasher.add_row(row));
        bonds.iter().for_each(|bond| hasher.add(BondRow { line: 0, ..bond.clone() }));
        for change in changes {
            hasher.add(change.time);
            match &change.edit {
                Edit::Room(edit) => hasher.add((edit.0.field.names, &edit.1)),
                Edit::Bodies(target, column, row) => {
                    hasher.add((target, column));
                    hasher.add_row(row);
                }
            }
        }
        for picture in pictures {
            hasher.add(picture.width());
            hasher
                .0
                .update(&picture.pixels().iter().flat_map(|pixel| pixel.0).collect::<Vec<u8>>());
        }
        hasher.0.finalize()
    }
}
