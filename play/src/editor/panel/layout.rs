//! The panel's controls, and where each lies.

use flipbook_formats::scene::draft::Table;
use flipbook_render::Rect;
use glam::DVec2;

use super::{Form, Item};
use crate::editor::commands::{BONDS, Command, Tool};
use crate::window::layout::Layout;

/// The panel's width and the least height of the picture beside it, before `--ui-scale`.
pub const SIZE: DVec2 = DVec2::new(320.0, 540.0);

/// The heights at which the list's title and the list start, that of a line of it, and that of the help below it.
const TITLE: f64 = 192.0;
const LIST: f64 = 220.0;
const LINE: f64 = 24.0;
const HELP: f64 = 88.0;
/// The share of the width that a field's name takes.
const LABEL: f64 = 0.41;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Tool(Tool),
    Command(Command),
    Tab(Table),
    /// The line of the list with this number.
    Item(usize),
    /// One of the choices of the field that is being typed in.
    Choice(usize),
    ScrollBar,
}

/// The panel to the right of the picture. It shrinks to fit a low window.
#[derive(Clone, Copy)]
pub struct Panel {
    pub area: Rect,
    pub unit: f64,
}

impl Panel {
    pub fn new(layout: Layout) -> Self {
        let corner = layout.picture().max;
        Self {
            area: Rect { min: DVec2::X * corner.x, max: layout.size },
            unit: layout.unit.min(corner.y / SIZE.y),
        }
    }

    pub fn letters(self) -> f64 {
        12.0 * self.unit
    }

    /// The part from `left` to `right`, as shares of the width, of a line at this height.
    fn cell(self, top: f64, [left, right]: [f64; 2], height: f64) -> Rect {
        let (margin, gap) = (8.0 * self.unit, 1.5 * self.unit);
        let x = |share: f64| self.area.min.x + margin + share * (self.area.size().x - 2.0 * margin);
        let [min, max] = [
            DVec2::new(x(left) + gap, top * self.unit),
            DVec2::new(x(right) - gap, (top + height) * self.unit),
        ];
        Rect { min: min.round(), max: max.round() }
    }

    pub fn title(self) -> Rect {
        self.cell(TITLE, [0.0, LABEL], 22.0)
    }

    /// How many lines of the list show.
    pub fn lines(self) -> usize {
        ((self.area.size().y / self.unit - LIST - HELP) / LINE).max(1.0) as usize
    }

    pub fn help(self) -> Rect {
        self.cell(self.area.size().y / self.unit - HELP, [0.0, 1.0], HELP)
    }

    pub fn scroll_bar(self) -> Rect {
        let list = self.cell(LIST, [0.0, 1.0], LINE * self.lines() as f64);
        Rect {
            min: DVec2::new(list.max.x, list.min.y),
            max: DVec2::new(self.area.max.x, list.max.y),
        }
    }

    /// The first line that shows of a list with so many.
    pub fn first_line(self, form: &Form, count: usize) -> usize {
        form.scroll.min(count.saturating_sub(self.lines()))
    }

    /// The box of a field, within its line.
    pub fn field_of(self, line: Rect) -> Rect {
        Rect { min: DVec2::new(self.cell(0.0, [LABEL, 1.0], 0.0).min.x, line.min.y), ..line }
    }

    /// Where the text lies in such a box.
    pub fn inside(self, field: Rect) -> Rect {
        Rect {
            min: field.min + DVec2::X * 5.0 * self.unit,
            max: field.max - DVec2::X * 5.0 * self.unit,
        }
    }

    /// The box that is being typed in.
    pub fn entry(self, form: &Form, items: &[Item]) -> Option<Rect> {
        match form.entry.as_ref()?.target {
            None => Some(self.cell(TITLE, [LABEL, 1.0], 22.0)),
            Some((number, _)) => Some(self.field_of(self.line(form, items, number)?)),
        }
    }

    fn line(self, form: &Form, items: &[Item], number: usize) -> Option<Rect> {
        let place = number
            .checked_sub(self.first_line(form, items.len()))
            .filter(|&place| place < self.lines())?;
        Some(self.cell(LIST + LINE * place as f64, [0.0, 1.0], LINE - 2.0))
    }

    /// All controls that show. A later one lies over an earlier one.
    pub fn controls(self, form: &Form, items: &[Item]) -> Vec<(Control, Rect)> {
        use {Command::*, Table::*, Tool::*};
        let line = |top: f64, controls: &[Control]| -> Vec<(Control, Rect)> {
            let share = |place: usize| place as f64 / controls.len() as f64;
            controls
                .iter()
                .enumerate()
                .map(|(place, &control)| {
                    (control, self.cell(top, [share(place), share(place + 1)], 22.0))
                })
                .collect()
        };
        let mut controls = [
            line(6.0, &[Move, Aim, Disc, Box, Ramp].map(Control::Tool)),
            line(31.0, &[Polygon, Ring, Track, Image, Caption].map(Control::Tool)),
            line(56.0, &BONDS.map(Bond).map(Control::Tool)),
            line(86.0, &[Undo, Redo, Copy, Delete, Clear].map(Control::Command)),
            line(111.0, &[Snap, Reset, Save, Export].map(Control::Command)),
            line(141.0, &[Room, Bodies, Bonds, Text, Variables].map(Control::Tab)),
            line(164.0, &[Changes, Rules, Sound, Graphs].map(Control::Tab)),
            vec![(Control::Command(Find), self.cell(TITLE, [LABEL, 1.0], 22.0))],
        ]
        .concat();
        let shown = (self.first_line(form, items.len())..items.len())
            .map_while(|number| Some((Control::Item(number), self.line(form, items, number)?)));
        controls.extend(
            shown.chain(
                (items.len() > self.lines()).then(|| (Control::ScrollBar, self.scroll_bar())),
            ),
        );
        if let Some((entry, field)) = form.entry.as_ref().zip(self.entry(form, items)) {
            let (height, count) = (field.size().y, entry.choices.len() as f64);
            let fits_below = field.max.y + count * height <= self.help().min.y;
            let top = if fits_below { field.max.y } else { field.min.y - count * height };
            let choice = |place: usize| {
                Rect::new(DVec2::new(field.min.x, top + place as f64 * height), field.size())
            };
            controls.extend(
                (0..entry.choices.len()).map(|place| (Control::Choice(place), choice(place))),
            );
        }
        controls
    }
}
