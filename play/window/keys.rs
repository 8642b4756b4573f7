//! Which key does what.

use std::sync::mpsc::{Receiver, Sender, channel};

use minifb::{InputCallback, Key, Window};

use super::player::Action;

/// Key presses in their order. Polling would lose a key that goes down and up within one update.
pub struct Keys(Receiver<Key>);

struct Listener(Sender<Key>);

impl InputCallback for Listener {
    fn add_char(&mut self, _: u32) {}

    fn set_key_state(&mut self, key: Key, is_down: bool) {
        if is_down {
            let _ = self.0.send(key);
        }
    }
}

impl Keys {
    pub fn listen(window: &mut Window) -> Self {
        let (sender, receiver) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self(receiver)
    }

    /// What has been asked for since the last call.
    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.0.try_iter().filter_map(|key| match key {
            Key::Space => Some(Action::Toggle),
            Key::Right | Key::Up => Some(Action::Step(1)),
            Key::Left | Key::Down => Some(Action::Step(-1)),
            Key::Home => Some(Action::Restart),
            Key::End => Some(Action::Finish),
            Key::Escape | Key::Q => Some(Action::Quit),
            _ => None,
        })
    }
}
