//! What the user does, in its order, and which key asks for what.

use std::sync::mpsc::{Receiver, Sender, channel};

use flipbook_viewer::Key;
use glam::DVec2;
use minifb::{InputCallback, MouseButton, MouseMode, Window};

use super::system;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Key(Key),
    /// A key with Ctrl or Command, and whether with Shift too.
    Shortcut(Key, bool),
    /// What a key types. It comes as a key as well.
    Letter(char),
    /// The left button goes down at a pixel.
    Press(DVec2),
    Move(DVec2),
    Release(DVec2),
    /// The wheel turns by so many notches; forwards is positive.
    Wheel(DVec2, f64),
}

/// Queues what polling would lose: a key or a button that goes down and up within one update.
pub struct Inputs {
    strokes: Receiver<Stroke>,
    /// Whether Ctrl and Shift are down.
    modifiers: [bool; 2],
    buttons: Option<system::Buttons>,
    pointer: DVec2,
    is_down: bool,
}

enum Stroke {
    Key(minifb::Key, bool),
    Letter(char),
}

struct Listener(Sender<Stroke>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        let letter = char::from_u32(code).filter(|letter| !letter.is_control());
        let _ = letter.map(|letter| self.0.send(Stroke::Letter(letter)));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        let _ = self.0.send(Stroke::Key(key, is_down));
    }
}

/// Signs lie on different keys in each layout, so they go by what is typed and have no key here.
fn named(key: minifb::Key) -> Option<Key> {
    use minifb::Key as Own;
    Some(match key {
        _ if (Own::A..=Own::Z).contains(&key) => {
            Key::Char((b'a' + key as u8 - Own::A as u8).into())
        }
        Own::Left => Key::Left,
        Own::Right => Key::Right,
        Own::Up => Key::Up,
        Own::Down => Key::Down,
        Own::PageUp => Key::PageUp,
        Own::PageDown => Key::PageDown,
        Own::Home => Key::Home,
        Own::End => Key::End,
        Own::Enter | Own::NumPadEnter => Key::Enter,
        Own::Tab => Key::Tab,
        Own::Backspace => Key::Backspace,
        Own::Delete => Key::Delete,
        Own::Escape => Key::Escape,
        Own::F1 => Key::F1,
        Own::Space => Key::Char(' '),
        _ => return None,
    })
}

impl Inputs {
    pub fn listen(window: &mut Window) -> Self {
        let (sender, strokes) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self {
            strokes,
            modifiers: [false; 2],
            buttons: system::Buttons::listen(window),
            pointer: DVec2::ZERO,
            is_down: false,
        }
    }

    fn keys(&mut self) -> Vec<Input> {
        use minifb::Key::{LeftCtrl, LeftShift, LeftSuper, RightCtrl, RightShift, RightSuper};
        let (mut inputs, [control, shift]) = (Vec::new(), &mut self.modifiers);
        for stroke in self.strokes.try_iter() {
            match stroke {
                Stroke::Key(LeftCtrl | RightCtrl | LeftSuper | RightSuper, is_down) => {
                    *control = is_down
                }
                Stroke::Key(LeftShift | RightShift, is_down) => *shift = is_down,
                Stroke::Key(_, false) => {}
                Stroke::Key(key, _) if *control => {
                    inputs.extend(named(key).map(|key| Input::Shortcut(key, *shift)))
                }
                Stroke::Key(key, _) => inputs.extend(named(key).map(Input::Key)),
                Stroke::Letter(_) if *control => {}
                Stroke::Letter(letter) => {
                    inputs.push(Input::Letter(letter));
                    let is_sign = letter.is_ascii_punctuation() || letter.is_ascii_digit();
                    inputs.extend(is_sign.then_some(Input::Key(Key::Char(letter))));
                }
            }
        }
        inputs
    }

    /// What has happened up to the window's last update.
    pub fn take(&mut self, window: &mut Window) -> Vec<Input> {
        let polled =
            window.get_mouse_pos(MouseMode::Pass).map(|(x, y)| DVec2::new(x.into(), y.into()));
        let mut inputs = self.keys();
        // A key that goes up in another window is never reported.
        if !window.is_active() {
            self.modifiers = [false; 2];
        }
        let clicks = self.buttons.as_ref().map_or(Vec::new(), system::Buttons::take);
        let at = polled.unwrap_or(self.pointer);
        // Queued buttons may be newer than the polled place.
        if clicks.is_empty() && std::mem::replace(&mut self.pointer, at) != at {
            inputs.push(Input::Move(at));
        }
        inputs.extend(clicks);
        match (
            std::mem::replace(&mut self.is_down, window.get_mouse_down(MouseButton::Left)),
            self.is_down,
        ) {
            (false, true) => inputs.push(Input::Press(at)),
            (true, false) => inputs.push(Input::Release(at)),
            _ => {}
        }
        // The unit of the wheel differs by platform.
        inputs.extend(
            window
                .get_scroll_wheel()
                .map(|(_, turn)| Input::Wheel(at, f64::from(turn).clamp(-1.0, 1.0))),
        );
        inputs
    }
}
