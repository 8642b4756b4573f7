//! What the user does, in its order, and which key asks for what.

use std::sync::mpsc::{Receiver, Sender, channel};

use glam::DVec2;
use minifb::{InputCallback, Key, MouseButton, MouseMode, Window};

use super::system;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Key(Key),
    /// The left button goes down at a pixel.
    Press(DVec2),
    Move(DVec2),
    Release(DVec2),
    /// The wheel turns by so many notches; forwards is positive.
    Wheel(DVec2, f64),
}

/// Queues what polling would lose: a key or a button that goes down and up within one update.
pub struct Inputs {
    keys: Receiver<Key>,
    buttons: Option<system::Buttons>,
    pointer: DVec2,
    is_down: bool,
}

struct Listener(Sender<Key>);

impl InputCallback for Listener {
    /// Signs lie on different keys in each layout, so they go by what is typed.
    fn add_char(&mut self, code: u32) {
        let signs = [
            ('+', Key::Equal),
            ('=', Key::Equal),
            ('-', Key::Minus),
            ('0', Key::Key0),
            ('1', Key::Key1),
            ('?', Key::H),
            ('[', Key::LeftBracket),
            (']', Key::RightBracket),
        ];
        if let Some(&(_, key)) = signs.iter().find(|&&(sign, _)| u32::from(sign) == code) {
            let _ = self.0.send(key);
        }
    }

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        use Key::{Equal, Key0, Key1, LeftBracket, Minus, RightBracket};
        if is_down && !matches!(key, Equal | Minus | Key0 | Key1 | LeftBracket | RightBracket) {
            let _ = self.0.send(key);
        }
    }
}

impl Inputs {
    pub fn listen(window: &mut Window) -> Self {
        let (sender, keys) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self {
            keys,
            buttons: system::Buttons::listen(window),
            pointer: DVec2::ZERO,
            is_down: false,
        }
    }

    /// What has happened up to the window's last update.
    pub fn take(&mut self, window: &Window) -> Vec<Input> {
        let polled =
            window.get_mouse_pos(MouseMode::Pass).map(|(x, y)| DVec2::new(x.into(), y.into()));
        let mut inputs: Vec<Input> = self.keys.try_iter().map(Input::Key).collect();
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
