//! What the panel's buttons, tabs and lines do.

use flipbook_formats::scene::draft::Table;
use flipbook_render::Rect;
use glam::DVec2;

use super::Editor;
use crate::editor::actions::{Action, Subject};
use crate::editor::commands::{Command, Tool};
use crate::editor::gestures::Drag;
use crate::editor::panel::{Control, Item, Slider};
use crate::editor::projection::Figure;

impl Editor<'_> {
    pub(super) fn operate(&mut self, control: Control, rect: Rect, at: DVec2) {
        match control {
            Control::Tool(tool) => self.choose(tool),
            Control::Command(command) => self.obey(command),
            Control::Tab(Table::Room) => self.form.show(Subject::Room),
            Control::Tab(table) => {
                let body = self
                    .selected
                    .filter(|_| table == Table::Bodies && self.form.subject.table() != table);
                self.form.show(
                    body.map_or(Subject::List(table), |key| Subject::Row(table, key.row as usize)),
                );
            }
            Control::ScrollBar => {
                self.is_scrolling = true;
                self.scroll_to(at);
            }
            Control::Item(number) => {
                let table = self.form.subject.table();
                match self.form.items(&self.readout())[number] {
                    Item::Group(title, ..) => self.form.toggle(title),
                    Item::Field(_) => self.focus(number),
                    Item::Slider(name) => {
                        let moment = self.rough_moment();
                        self.begin(
                            Drag::Slide(
                                Slider::new(name, moment, &moment.room()),
                                self.panel().inside(rect),
                            ),
                            at,
                        );
                    }
                    Item::Row(row) => self.select_row(table, row),
                    Item::NewRow => self.select_row(table, self.count(table)),
                    Item::Metres => {
                        let error = self.document.start_in_metres().err();
                        self.film_view.set_banner(error.map(|report| report.to_string()));
                    }
                }
            }
            Control::Choice(_) => {}
        }
    }

    pub(super) fn choose(&mut self, tool: Tool) {
        (self.tool, self.first_end) = (tool, None);
        self.sketch.clear();
    }

    pub(super) fn scroll_by(&mut self, notches: f64) {
        let first = self.panel().first_line(&self.form, self.form.items(&self.readout()).len());
        self.form.scroll = first.saturating_add_signed(-3 * notches.signum() as isize);
    }

    pub(super) fn scroll_to(&mut self, pixel: DVec2) {
        let (bar, count) = (self.panel().scroll_bar(), self.form.items(&self.readout()).len());
        self.form.scroll = ((pixel.y - bar.min.y) / bar.size().y * count as f64
            - self.panel().lines() as f64 / 2.0)
            .round() as usize;
    }

    pub(super) fn obey(&mut self, command: Command) {
        match command {
            Command::Undo | Command::Redo | Command::Reset => self.go_back(command),
            Command::Copy | Command::Delete => self.copy_or_delete(command == Command::Copy),
            Command::Clear => {
                if self.act(Action::Clear) {
                    self.select(None);
                }
            }
            Command::Snap => self.snaps ^= true,
            Command::Save => self.save(false),
            Command::Export => self.film_view.asks_format = true,
            Command::Find => self.start_finding(),
        }
    }

    /// A body that has been clicked is deleted alone, and a row that has been chosen from its list as a whole.
    fn copy_or_delete(&mut self, copies: bool) {
        let row = match self.form.subject {
            Subject::Row(table, number) => {
                Some((table, number)).filter(|_| number < self.count(table))
            }
            _ => None,
        };
        let body = self.selection.filter(|_| row.is_none_or(|(table, _)| table == Table::Bodies));
        let is_clicked = |own: &_| {
            self.selected.is_some_and(|key| key.id.is_some())
                || self.rough_moment().row(own).count() == 1
        };
        let (table, action) = match (body, row) {
            (Some(own), _) if copies => {
                let (projection, size) = (self.projection(), 2.0 * Figure::of(&own).half_size());
                let width = projection.turned(own.angle, size * DVec2::X).x.abs()
                    + projection.turned(own.angle, size * DVec2::Y).x.abs();
                let way = (width + projection.usual(10.0))
                    .copysign(projection.camera.middle.x - own.place.x);
                (
                    Table::Bodies,
                    Action::Duplicate(own, projection.snapped(own.place + DVec2::X * way)),
                )
            }
            (Some(own), _) if is_clicked(&own) => (Table::Bodies, Action::Delete(own)),
            (_, Some((table, number))) if copies => (table, Action::CopyRow(table, number)),
            (_, Some((table, number))) => (table, Action::DeleteRow(table, number)),
            _ => return self.film_view.notify("click a body or a row first"),
        };
        let count = self.count(table);
        match (self.act(action), copies) {
            (true, true) => self.select_row(table, count),
            (true, false) if table != Table::Bodies => self.form.show(Subject::List(table)),
            (true, false) => self.select(None),
            (false, _) => {}
        }
    }

    fn go_back(&mut self, command: Command) {
        if command == Command::Undo
            && (self.sketch.pop().is_some()
                || (!self.form.pending.is_empty() && self.drop_unfinished()))
        {
            return;
        }
        let counts = |editor: &Self| {
            [Table::Bodies, editor.form.subject.table()]
                .map(|table| if table == Table::Room { 0 } else { editor.count(table) })
        };
        let before = counts(self);
        match command {
            Command::Undo if !self.document.undo() => self.film_view.notify("nothing to undo"),
            Command::Redo if !self.document.redo() => self.film_view.notify("nothing to redo"),
            Command::Reset => {
                if self.document.is_changed() {
                    self.document.take(self.document.saved.clone(), false);
                }
                self.film_view.player_mut().go_to(0);
                self.film_view.player_mut().is_playing = false;
            }
            _ => {}
        }
        self.film_view.set_banner(None);
        self.first_end = None;
        if counts(self) != before {
            self.select(None);
        }
    }
}
