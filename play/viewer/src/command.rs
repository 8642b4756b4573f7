//! What a viewer can ask for, and the key of each.

use flipbook_formats::{ColorBy, View};

/// A key, whatever the keyboard's layout and the system.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is named for its key")]
pub enum Key {
    /// A lower-case Latin letter, a digit, a sign or the space.
    Char(char),
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
    Enter,
    Tab,
    Backspace,
    Delete,
    Escape,
    F1,
}

/// A layer of the picture that is on or off.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is named for its setting")]
pub enum Switch {
    Trails,
    Vectors,
    Forces,
    Strobe,
    Names,
    Grid,
}

impl Switch {
    /// Every layer.
    pub const ALL: [Self; 6] =
        [Self::Trails, Self::Vectors, Self::Forces, Self::Strobe, Self::Names, Self::Grid];

    /// The name of its setting.
    pub fn setting(self) -> &'static str {
        ["trails", "vectors", "forces", "strobe", "names", "grid"][self as usize]
    }

    /// Whether a view has it.
    pub fn is_on(self, view: &View) -> bool {
        match self {
            Self::Trails => view.trails > 0.0,
            Self::Vectors => view.vectors > 0.0,
            Self::Forces => view.forces,
            Self::Strobe => view.strobe > 0.0,
            Self::Names => view.names,
            Self::Grid => view.grid.is_some(),
        }
    }
}

/// What changes the clock or the view.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    /// Pause or play.
    Play,
    /// Pause, and move by so many frames.
    Step(i64),
    /// Move by so many seconds of film.
    Skip(f64),
    /// Go to the first frame.
    First,
    /// Pause at the last frame.
    Last,
    /// Play the other way.
    Reverse,
    /// Multiply the speed.
    Speed(f64),
    /// Play at the film's own speed.
    NormalSpeed,
    /// Zoom about the middle by so many notches of the wheel.
    Zoom(f64),
    /// Show the whole room.
    Fit,
    /// Go back to the film's own view.
    OwnView,
    /// Follow the selected body, or let go.
    Follow,
    /// Follow the centre of mass, or let go.
    FollowCentre,
    /// Turn with the selected body's orbit, or stop that.
    Turn,
    /// Switch a layer.
    Switch(Switch),
    /// Colour the bodies by this, or else by the next of the ways.
    Color(Option<ColorBy>),
    /// Show or hide the graphs of energy and momentum.
    Graphs,
}

impl Command {
    /// What a key asks for.
    pub fn of_key(key: Key) -> Option<Self> {
        Some(match key {
            Key::Char(' ') => Self::Play,
            Key::Right | Key::Up => Self::Step(1),
            Key::Left | Key::Down => Self::Step(-1),
            Key::PageUp => Self::Skip(-1.0),
            Key::PageDown => Self::Skip(1.0),
            Key::Home => Self::First,
            Key::End => Self::Last,
            Key::Char('r') => Self::Reverse,
            Key::Char('[') => Self::Speed(0.5),
            Key::Char(']') => Self::Speed(2.0),
            Key::Char('1') => Self::NormalSpeed,
            Key::Char('+' | '=') => Self::Zoom(2.0),
            Key::Char('-') => Self::Zoom(-2.0),
            Key::Char('0') => Self::Fit,
            Key::Char('z') => Self::OwnView,
            Key::Char('f') => Self::Follow,
            Key::Char('m') => Self::FollowCentre,
            Key::Char('u') => Self::Turn,
            Key::Char('t') => Self::Switch(Switch::Trails),
            Key::Char('v') => Self::Switch(Switch::Vectors),
            Key::Char('x') => Self::Switch(Switch::Forces),
            Key::Char('o') => Self::Switch(Switch::Strobe),
            Key::Char('n') => Self::Switch(Switch::Names),
            Key::Char('g') => Self::Switch(Switch::Grid),
            Key::Char('c') => Self::Color(None),
            Key::Char('e') => Self::Graphs,
            _ => return None,
        })
    }
}
