//! Takes the inputs in their order, and passes each to the part of the editor that it is for. Those that the
//! editor has no use for go to the player.

use std::time::Duration;

use anyhow::Result;
use flipbook_render::Rect;
use flipbook_viewer::Key;
use glam::DVec2;

use super::Editor;
use crate::editor::commands::{Command, Tool};
use crate::editor::panel::Control;
use crate::window::input::Input;

impl Editor<'_> {
    /// An edit is made to what is on screen, so inputs wait in order while that is out of date. Only
    /// when that takes long do those pass that edit nothing.
    pub(super) fn take_inputs(&mut self, inputs: Vec<Input>) -> Result<()> {
        const TIMEOUT: Duration = Duration::from_secs(2);
        let is_escape = |input: &Input| {
            matches!(input, Input::Key(Key::Escape) | Input::Shortcut(Key::Char('z'), false))
        };
        if !self.is_current()
            && self.runs.started.elapsed() > TIMEOUT
            && inputs.iter().any(is_escape)
        {
            self.waiting.clear();
        }
        self.waiting.extend(inputs);
        while let Some(&input) = self.waiting.front() {
            if self.edits(input) {
                if !self.is_current() {
                    break;
                }
                self.film_view.draw_picture()?;
                self.look_at_selection();
            }
            self.waiting.pop_front();
            let is_passed =
                matches!((input, self.waiting.front()), (Input::Move(_), Some(Input::Move(_))));
            if !is_passed {
                self.handle(input)?;
            }
        }
        Ok(())
    }

    pub(super) fn control_at(&self, pixel: DVec2) -> Option<(Control, Rect)> {
        let panel = Some(self.panel()).filter(|panel| panel.area.contains(pixel))?;
        let controls = panel.controls(&self.form, &self.form.items(&self.readout()));
        controls.into_iter().rfind(|(_, rect)| rect.contains(pixel))
    }

    /// Whether an input may need the bodies of the present frame.
    fn edits(&self, input: Input) -> bool {
        let is_typing = self.form.entry.is_some();
        match input {
            _ if self.question.is_some() || self.film_view.asks_format => false,
            Input::Key(Key::Enter) => true,
            Input::Press(_) | Input::Shortcut(..) | Input::Wheel(..) if is_typing => true,
            Input::Press(at) => match self.control_at(at) {
                Some((Control::Command(command), _)) => command.edits(),
                Some((Control::Tool(_), _)) => false,
                _ => !self.film_view.layout.strip().contains(at),
            },
            Input::Key(key) | Input::Shifted(key) if is_typing => {
                matches!(key, Key::Tab | Key::Up | Key::Down)
            }
            _ => Command::of_key(input).is_some_and(Command::edits),
        }
    }

    fn handle(&mut self, input: Input) -> Result<()> {
        self.note_mouse(input);
        if let Some(question) = self.question {
            if let Some(answer) = self.dialog(question).answer(input, self.film_view.layout) {
                self.reply(question, answer);
            }
            return Ok(());
        } else if self.film_view.asks_format {
            return self.film_view.handle(input);
        } else if self.type_in(input) {
            return Ok(());
        }
        let (is_held, is_on_panel) =
            (self.gesture.is_some(), self.panel().area.contains(self.mouse));
        match input {
            Input::Move(at) if is_held => self.drag(at),
            Input::Release(at) if is_held => self.release(at),
            _ if is_held => {}
            Input::Move(at) if self.is_scrolling => self.scroll_to(at),
            Input::Release(_) if self.is_scrolling => self.is_scrolling = false,
            Input::Wheel(_, notches) if is_on_panel => self.scroll_by(notches),
            Input::Press(at) if is_on_panel => {
                if let Some((control, rect)) = self.control_at(at) {
                    self.operate(control, rect, at);
                }
            }
            Input::Press(at) if self.film_view.open_picture().contains(at) && self.press(at)? => {}
            Input::Key(Key::Escape) if self.film_view.shows_help => self.film_view.handle(input)?,
            Input::Key(Key::Escape) if self.drop_unfinished() => {}
            Input::Key(Key::Escape | Key::Char('q')) => self.quit(),
            Input::Key(Key::Enter) => self.finish_sketch(),
            Input::Key(Key::Backspace) if self.sketch.pop().is_some() => {}
            _ => match (Tool::of_key(input, self.tool), Command::of_key(input)) {
                (Some(tool), _) => self.choose(tool),
                (_, Some(command)) => self.obey(command),
                _ => {
                    // The panel takes the place of the player's card of values.
                    self.film_view.playback.viewer.selected =
                        self.selection.map(|selection| selection.body.id);
                    self.film_view.handle(input)?;
                    self.film_view.playback.viewer.selected = None;
                }
            },
        }
        Ok(())
    }

    /// Has the screen made again, unless the mouse has only moved over nothing that shows it.
    fn note_mouse(&mut self, input: Input) {
        let pointed = self.pointed;
        if let Input::Press(at) | Input::Move(at) | Input::Release(at) | Input::Wheel(at, _) = input
        {
            (self.mouse, self.pointed) = (at, self.control_at(at).map(|(control, _)| control));
        }
        let is_selecting = self.form.entry.as_ref().is_some_and(|entry| entry.is_held);
        let is_followed = self.gesture.is_some()
            || self.first_end.is_some()
            || !self.sketch.is_empty()
            || self.is_scrolling
            || is_selecting;
        if !matches!(input, Input::Move(_)) || is_followed || pointed != self.pointed {
            self.film_view.mark_dirty();
        }
    }

    /// Drops what has been begun and is not in the scene. Tells whether there was any.
    pub(super) fn drop_unfinished(&mut self) -> bool {
        let had_pending = !std::mem::take(&mut self.form.pending).is_empty();
        if had_pending {
            self.film_view.set_banner(None);
        }
        had_pending
            | !std::mem::take(&mut self.sketch).is_empty()
            | self.first_end.take().is_some()
            | !std::mem::take(&mut self.form.filter).is_empty()
    }
}
