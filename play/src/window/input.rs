//! What the user does, in its order.

use std::sync::mpsc::{Receiver, Sender, channel};

use flipbook_viewer::Key;
use glam::DVec2;
use minifb::{InputCallback, MouseButton, MouseMode, Window};

use super::keyboard::{Keyboard, Stroke, System};
use super::system;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Key(Key),
    /// A key that types nothing, with Shift.
    Shifted(Key),
    /// A key with Ctrl or Command, and whether with Shift too.
    Shortcut(Key, bool),
    /// What a key types. It may come as a key as well, after this.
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
    keyboard: Keyboard,
    buttons: Option<system::Buttons>,
    pointer: DVec2,
    is_down: bool,
}

struct Listener(Sender<Stroke>);

impl InputCallback for Listener {
    fn add_char(&mut self, code: u32) {
        let _ = self.0.send(Stroke::Char(code));
    }

    fn set_key_state(&mut self, key: minifb::Key, is_down: bool) {
        let _ = self.0.send(if is_down { Stroke::Down(key) } else { Stroke::Up(key) });
    }
}

impl Inputs {
    pub fn listen(window: &mut Window) -> Self {
        let (sender, strokes) = channel();
        window.set_input_callback(Box::new(Listener(sender)));
        Self {
            strokes,
            keyboard: Keyboard::new(System::OWN),
            buttons: system::Buttons::listen(window),
            pointer: DVec2::ZERO,
            is_down: false,
        }
    }

    /// What has happened up to the window's last update.
    pub fn take(&mut self, window: &mut Window) -> Vec<Input> {
        let polled =
            window.get_mouse_pos(MouseMode::Pass).map(|(x, y)| DVec2::new(x.into(), y.into()));
        let strokes = self.strokes.try_iter();
        let mut inputs: Vec<Input> =
            strokes.flat_map(|stroke| self.keyboard.take(stroke, system::place_of)).collect();
        if !window.is_active() {
            self.keyboard.release_all();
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
