//! Taking bodies out: with their rows, or from the present time on.

use flipbook_formats::scene::draft::Table;
use flipbook_formats::scene::{self, BodyRow, Column, Edit, Scene};

use super::{DraftWriter, Refusal};
use crate::editor::selection::{Moment, Selection};

impl DraftWriter<'_> {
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

    pub(super) fn delete_row(&mut self, number: usize) {
        let (first, count) = (self.first_id(number), self.present(number));
        self.draft.remove_bodies(&[self.draft.rows(Table::Bodies)[number]], |id| {
            match id.checked_sub(first) {
                None => Some(id),
                Some(beyond) => (beyond >= count).then(|| id - count),
            }
        });
    }

    pub(super) fn delete(&mut self, selection: &Selection) -> Result<(), Refusal> {
        let (row, own) = (self.row_of(selection), self.moment.row(selection));
        if self.moment.is_entering(selection) {
            self.delete_row(selection.body.look as usize);
        } else if own.count() == 1 && !selection.has_namesakes && self.can_end(own) {
            self.draft.set(row, "end", &self.now);
        } else {
            self.change(&self.reference(selection)?, "end", &self.time());
        }
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        let Moment { scene, frame } = self.moment;
        let (rows, mut later) = (self.draft.rows(Table::Bodies), Vec::new());
        for (number, (own, &row)) in (0..).zip(scene.rows.iter().zip(&rows)) {
            if self.moment.is_ahead(own) {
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
}
