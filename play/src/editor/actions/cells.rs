//! What is typed into the panel's fields.

use flipbook_formats::scene::Description;
use flipbook_formats::scene::draft::Table;

use super::{Cells, DraftWriter, Refusal, Value};
use crate::editor::selection::{Moment, Selection};

/// What the panel shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    Room,
    /// The list of a table's rows.
    List(Table),
    /// The row with this number, which is a new one if the table has none.
    Row(Table, usize),
}

impl Subject {
    pub fn table(self) -> Table {
        match self {
            Self::Room => Table::Room,
            Self::List(table) | Self::Row(table, _) => table,
        }
    }
}

/// Whether a new value for a field is a row of `[changes]` at the present time, and not a cell of its own row.
pub fn goes_into_changes(
    subject: Subject,
    selection: Option<&Selection>,
    field: Description,
    moment: Moment,
) -> bool {
    field.may_change()
        && match (subject, selection) {
            (Subject::Room, _) => moment.frame.index > 0,
            (Subject::Row(Table::Bodies, _), Some(selection)) => {
                !moment.is_ahead(moment.row(selection))
            }
            _ => false,
        }
}

impl DraftWriter<'_> {
    pub(super) fn take_typed(
        &mut self,
        subject: Subject,
        selection: Option<&Selection>,
        typed: &[(Description, String)],
    ) -> Result<(), Refusal> {
        let cells: Cells =
            typed.iter().map(|(field, text)| (field.name(), value_of(*field, text))).collect();
        match subject {
            Subject::Row(Table::Bodies, number) if number >= self.moment.scene.rows.len() => {
                _ = self.add("body", &cells)
            }
            Subject::Row(table, number) if table != Table::Bodies => {
                _ = self.set_row(table, number, &cells)
            }
            _ => {
                for ((field, _), (name, value)) in typed.iter().zip(&cells) {
                    let (text, from_now) = (
                        self.text(value),
                        goes_into_changes(subject, selection, *field, self.moment),
                    );
                    match (subject, selection) {
                        (Subject::Row(..), Some(selection)) if from_now => {
                            let body = self.reference(selection)?;
                            self.forget_changes(&body, name);
                            if !text.is_empty() {
                                self.change(&body, name, &text);
                            }
                        }
                        (Subject::Row(table, number), _) if *name == "name" => {
                            self.draft.rename_bodies(self.draft.rows(table)[number], &text)
                        }
                        (Subject::Row(_, number), _) => {
                            self.set_in_row(number, selection, name, &text)
                        }
                        _ => self.set_room(name, &text, from_now),
                    }
                }
            }
        }
        Ok(())
    }
}

/// A number may be typed with either decimal mark. The scene's reader judges all else.
fn value_of(field: Description, typed: &str) -> Value {
    let typed = typed.trim();
    // A whole number may have more digits than a float holds, as a seed can.
    let has_mark = field.takes_numbers() && typed.contains(['.', ',']);
    let number =
        typed.replace(',', ".").parse().ok().filter(|number: &f64| has_mark && number.is_finite());
    number.map_or_else(|| Value::Text(typed.into()), Value::Number)
}
