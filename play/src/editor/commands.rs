//! The editor's tools, buttons and questions, with their labels and keys.

use flipbook_formats::animation::BondKind;
use flipbook_viewer::Key;

use crate::window::dialog::Dialog;
use crate::window::input::Input;

pub const HELP: &[(&str, &str)] = &[
    ("P A", "drag a body to move it, or to aim it"),
    ("D B L", "add a disc, a box or a ramp"),
    ("Y I K", "add a polygon, a ring or a track"),
    ("J", "the next kind of bond"),
    ("Delete", "delete what is selected"),
    ("Ctrl D F", "copy it; find a field"),
    ("Ctrl Z Y S", "undo, redo, save"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Move,
    Aim,
    Disc,
    Box,
    Ramp,
    Polygon,
    Ring,
    Track,
    Image,
    Caption,
    Bond(BondKind),
}

pub const BONDS: [BondKind; 6] = [
    BondKind::Spring,
    BondKind::Rod,
    BondKind::Rope,
    BondKind::Hinge,
    BondKind::Weld,
    BondKind::Slider,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Undo,
    Redo,
    Copy,
    Delete,
    Clear,
    Snap,
    Reset,
    Save,
    Export,
    Find,
}

impl Tool {
    pub fn of_key(input: Input, present: Self) -> Option<Self> {
        let Input::Key(Key::Char(letter)) = input else { return None };
        Some(match letter {
            'p' => Self::Move,
            'a' => Self::Aim,
            'd' => Self::Disc,
            'b' => Self::Box,
            'l' => Self::Ramp,
            'y' => Self::Polygon,
            'i' => Self::Ring,
            'k' => Self::Track,
            'j' => {
                let place = BONDS.iter().position(|&kind| present == Self::Bond(kind));
                Self::Bond(BONDS[place.map_or(0, |place| (place + 1) % BONDS.len())])
            }
            _ => return None,
        })
    }

    pub fn label(self) -> String {
        match self {
            Self::Bond(kind) => format!("{kind:?}"),
            _ => format!("{self:?}"),
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Move => {
                "Drag a body to move it. Its round handle turns it, and its square one resizes it. Elsewhere a drag pans."
            }
            Self::Aim => "Drag from a body to give it a velocity.",
            Self::Disc => "Click to add a disc, or drag to throw one.",
            Self::Box => "Drag from corner to corner, or click for a box of the usual size.",
            Self::Ramp => "Drag along the surface of a fixed ramp, from one end to the other.",
            Self::Polygon => {
                "Click each corner. Enter or a click on the first closes it, Backspace takes one back, and Esc drops them all."
            }
            Self::Ring => "Drag from the middle of a fixed ring to its rim. Its arc opens it.",
            Self::Track => {
                "Click the points that a fixed track curves through. Enter or a second click on the last ends it."
            }
            Self::Image => {
                "Click where the picture goes, then choose an image from the scene's folder."
            }
            Self::Caption => "Click where the caption goes, then type it.",
            Self::Bond(BondKind::Hinge) => {
                "Click where two bodies overlap, or on one body to pin it to the room. Or drag from the hinge's place to the other body."
            }
            Self::Bond(BondKind::Weld) => {
                "Click where two bodies overlap, or drag from one to the other."
            }
            Self::Bond(BondKind::Slider) => {
                "Drag from a body along the line on which it slides, to another body or to the room."
            }
            Self::Bond(_) => {
                "Drag from a point on a body to one on another, or to the room. Or click the two points."
            }
        }
    }
}

impl Command {
    pub fn of_key(input: Input) -> Option<Self> {
        Some(match input {
            Input::Key(Key::Delete | Key::Backspace) => Self::Delete,
            Input::Shortcut(Key::Char('z'), false) => Self::Undo,
            Input::Shortcut(Key::Char('z' | 'y'), _) => Self::Redo,
            Input::Shortcut(Key::Char('s'), _) => Self::Save,
            Input::Shortcut(Key::Char('d'), _) => Self::Copy,
            Input::Shortcut(Key::Char('e'), _) => Self::Export,
            Input::Shortcut(Key::Char('f'), _) => Self::Find,
            _ => return None,
        })
    }

    /// Whether it needs the bodies of the present frame.
    pub fn edits(self) -> bool {
        matches!(self, Self::Copy | Self::Delete | Self::Clear | Self::Export)
    }

    pub fn help(self) -> &'static str {
        match self {
            Self::Undo => "Takes back the last step.",
            Self::Redo => "Does that step again.",
            Self::Copy => "Adds a copy of the selected body or row.",
            Self::Delete => "Takes out the selected body or row.",
            Self::Clear => "Takes out all bodies.",
            Self::Snap => {
                "Puts places and sizes on a grid, angles on steps of 5°, and a body onto a surface that is just below it."
            }
            Self::Reset => "Goes back to the saved scene and to frame 0. It can be undone.",
            Self::Save => "Writes the scene's file.",
            Self::Export => "Writes the film, or its marked range, as a video or a web page.",
            Self::Find => {
                "Type a part of a field's name or of its help. Enter goes to the first field that is found."
            }
        }
    }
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

impl Question {
    pub fn dialog(self, file: &str) -> Dialog<Answer> {
        let (text, answers): (_, &[(_, _, &[Key])]) = match self {
            Self::Quit => (
                "has changes that are not saved.",
                &[
                    (Answer::Yes, "Save (Y)", &[Key::Char('y'), Key::Enter]),
                    (Answer::No, "Drop (N)", &[Key::Char('n')]),
                    (Answer::Cancel, "Cancel", &[Key::Escape]),
                ],
            ),
            Self::Overwrite(_) => (
                "has been changed by another program.",
                &[
                    (Answer::Yes, "Overwrite (Y)", &[Key::Char('y')]),
                    (Answer::Cancel, "Cancel", &[Key::Escape, Key::Char('n')]),
                ],
            ),
        };
        Dialog { title: file.into(), text: text.into(), answers }
    }
}
