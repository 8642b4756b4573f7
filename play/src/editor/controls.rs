//! The editor's controls, where each lies, and their keys.

use flipbook_formats::animation::BondKind;
use flipbook_formats::scene::Collide;
use flipbook_render::Rect;
use flipbook_viewer::Key;
use glam::DVec2;

use super::fields::{Field, SLIDERS};
use super::selection::Selection;
use crate::window::input::Input;
use crate::window::layout::Layout;

/// The panel's size, before `--ui-scale`.
pub const SIZE: DVec2 = DVec2::new(260.0, 540.0);

pub const HELP: &[(&str, &str)] = &[
    ("D B", "add discs or boxes; drag to throw"),
    ("P A", "drag a body to move it, or to aim it"),
    ("J", "drag from body to body for a bond"),
    ("Delete", "delete the selected body"),
    ("Ctrl Z Y S", "undo, redo, save"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Aim,
    Disc,
    Box,
    Bond(BondKind),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Undo,
    Redo,
    Delete,
    Clear,
    Reset,
    Save,
}

/// What the editor asks before it does something that cannot be undone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Question {
    Quit,
    /// Whether to overwrite another program's change. The flag tells if the editor is to quit after
    /// it.
    Overwrite(bool),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    Yes,
    No,
    Cancel,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Control {
    Tool(Tool),
    Command(Command),
    Slider(&'static str),
    Field(Field),
    Collide(Collide),
    Fixed,
}

impl Control {
    pub fn of_key(input: Input, tool: Tool) -> Option<Self> {
        Some(match input {
            Input::Key(Key::Char('p')) => Self::Tool(Tool::Move),
            Input::Key(Key::Char('a')) => Self::Tool(Tool::Aim),
            Input::Key(Key::Char('d')) => Self::Tool(Tool::Disc),
            Input::Key(Key::Char('b')) => Self::Tool(Tool::Box),
            Input::Key(Key::Char('j')) => Self::Tool(Tool::Bond(match tool {
                Tool::Bond(BondKind::Spring) => BondKind::Rod,
                Tool::Bond(BondKind::Rod) => BondKind::Rope,
                _ => BondKind::Spring,
            })),
            Input::Key(Key::Delete | Key::Backspace) => Self::Command(Command::Delete),
            Input::Shortcut(Key::Char('z'), false) => Self::Command(Command::Undo),
            Input::Shortcut(Key::Char('z') | Key::Char('y'), _) => Self::Command(Command::Redo),
            Input::Shortcut(Key::Char('s'), _) => Self::Command(Command::Save),
            _ => return None,
        })
    }
}

/// The panel to the right of the picture. It shrinks to fit a low window.
#[derive(Clone, Copy)]
pub struct Panel {
    pub area: Rect,
    pub unit: f64,
}

impl Panel {
    /// The heights of the two headings.
    pub const ROOM: f64 = 122.0;
    pub const BODY: f64 = 384.0;

    pub fn new(layout: Layout) -> Self {
        let corner = layout.picture().max;
        let area = Rect { min: DVec2::X * corner.x, max: DVec2::new(layout.size.x, corner.y) };
        Self { area, unit: layout.unit.min(corner.y / SIZE.y) }
    }

    /// The part from `left` to `right`, as shares of the width, of a line at this height.
    pub fn cell(self, top: f64, [left, right]: [f64; 2], height: f64) -> Rect {
        let (margin, gap) = (8.0 * self.unit, 2.0 * self.unit);
        let x = |share: f64| self.area.min.x + margin + share * (self.area.size().x - 2.0 * margin);
        let [min, max] = [
            DVec2::new(x(left) + gap, top * self.unit),
            DVec2::new(x(right) - gap, (top + height) * self.unit),
        ];
        Rect { min: min.round(), max: max.round() }
    }

    pub fn controls(self, selection: Option<&Selection>) -> Vec<(Control, Rect)> {
        use {BondKind::*, Collide::*, Command::*};
        let line = |top: f64, controls: &[Control]| -> Vec<(Control, Rect)> {
            let share = |place: usize| place as f64 / controls.len() as f64;
            controls
                .iter()
                .enumerate()
                .map(|(place, &control)| {
                    (control, self.cell(top, [share(place), share(place + 1)], 26.0))
                })
                .collect()
        };
        let [spring, rod, rope] = [Spring, Rod, Rope].map(|kind| Control::Tool(Tool::Bond(kind)));
        let mut controls = [
            line(10.0, &[Tool::Disc, Tool::Box, Tool::Move, Tool::Aim].map(Control::Tool)),
            line(40.0, &[spring, rod, rope, Control::Command(Delete)]),
            line(78.0, &[Undo, Redo, Clear, Reset, Save].map(Control::Command)),
            line(310.0, &[Bounce, Merge, Shatter, Absorb, Pass].map(Control::Collide)),
        ]
        .concat();
        let field =
            |name, top| (Control::Field(Field::Room(name)), self.cell(top, [0.6, 1.0], 22.0));
        for (place, name) in SLIDERS.into_iter().enumerate() {
            let top = 134.0 + 43.0 * place as f64;
            controls.extend([
                field(name, top),
                (Control::Slider(name), self.cell(top + 22.0, [0.02, 0.98], 20.0)),
            ]);
        }
        controls.push(field("duration", 344.0));
        let own = selection
            .map(Field::of)
            .into_iter()
            .flatten()
            .map(Control::Field)
            .chain(selection.map(|_| Control::Fixed));
        controls.extend(own.enumerate().map(|(place, control)| {
            let (left, top) = ((place % 2) as f64 / 2.0, 398.0 + 27.0 * (place / 2) as f64);
            (control, self.cell(top, [left + 0.19, left + 0.5], 22.0))
        }));
        controls
    }
}

impl Question {
    pub fn answers(self) -> &'static [(Answer, &'static str)] {
        match self {
            Self::Quit => {
                &[(Answer::Yes, "Save (Y)"), (Answer::No, "Drop (N)"), (Answer::Cancel, "Cancel")]
            }
            Self::Overwrite(_) => &[(Answer::Yes, "Overwrite (Y)"), (Answer::Cancel, "Cancel")],
        }
    }

    pub fn card(layout: Layout) -> Rect {
        Rect::around(
            layout.picture().centre().round(),
            (DVec2::new(190.0, 52.0) * layout.unit).round() * 2.0,
        )
    }

    pub fn buttons(self, layout: Layout) -> impl Iterator<Item = (Answer, &'static str, Rect)> {
        let (corner, unit) = (Self::card(layout).max, layout.unit);
        self.answers().iter().rev().zip(1..).map(move |(&(answer, label), place)| {
            let min = corner - DVec2::new(6.0 + 116.0 * f64::from(place), 42.0) * unit;
            (answer, label, Rect::new(min.round(), (DVec2::new(108.0, 28.0) * unit).round()))
        })
    }

    pub fn answer(self, input: Input, layout: Layout) -> Option<Answer> {
        match input {
            Input::Key(Key::Char('y')) => Some(Answer::Yes),
            Input::Key(Key::Enter) if self == Self::Quit => Some(Answer::Yes),
            Input::Key(Key::Char('n')) => Some(Answer::No),
            Input::Key(Key::Escape) => Some(Answer::Cancel),
            Input::Press(at) => {
                self.buttons(layout).find(|(.., rect)| rect.contains(at)).map(|(answer, ..)| answer)
            }
            _ => None,
        }
    }
}
