//! What each key and click does in the editor. Those that it has no use for go to the player.

use std::time::Duration;

use anyhow::Result;
use flipbook_render::Rect;
use flipbook_viewer::Key;
use glam::DVec2;

use super::Editor;
use crate::editor::actions::{Action, Value};
use crate::editor::controls::{Command, Control, Panel, Tool};
use crate::editor::fields::{Field, Slider};
use crate::editor::gestures::{Drag, Gesture};
use crate::editor::panel::Entry;
use crate::editor::selection::{BodyKey, Selection};
use crate::window::input::Input;

/// Pixels by which a click may miss.
const REACH: f64 = 6.0;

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

    fn control_at(&self, pixel: DVec2) -> Option<(Control, Rect)> {
        let controls = Panel::new(self.film_view.layout).controls(self.selection.as_ref());
        controls.into_iter().find(|(_, rect)| rect.contains(pixel))
    }

    /// Whether an input may need the bodies of the present frame.
    fn edits(&self, input: Input) -> bool {
        use Command::{Redo, Reset, Save, Undo};
        let control = match input {
            _ if self.question.is_some() => return false,
            Input::Press(_) | Input::Key(Key::Enter | Key::Tab) | Input::Shortcut(..)
                if self.entry.is_some() =>
            {
                return true;
            }
            Input::Press(at) if self.film_view.layout.strip().contains(at) => return false,
            Input::Press(at) => match self.control_at(at) {
                Some((control, _)) => Some(control),
                None => return true,
            },
            _ => Control::of_key(input, self.tool),
        };
        !matches!(
            control,
            None | Some(Control::Tool(_) | Control::Command(Undo | Redo | Reset | Save))
        )
    }

    fn handle(&mut self, input: Input) -> Result<()> {
        if !matches!(input, Input::Move(_)) || self.gesture.is_some() {
            self.film_view.mark_dirty();
        }
        if let Some(question) = self.question {
            if let Some(answer) = question.answer(input, self.film_view.layout) {
                self.reply(question, answer);
            }
            return Ok(());
        }
        if self.entry.is_some() && self.type_in(input) {
            return Ok(());
        }
        let is_held = self.gesture.is_some();
        match input {
            Input::Move(at) if is_held => self.drag(at),
            Input::Release(at) if is_held => self.release(at),
            _ if is_held => {}
            Input::Key(Key::Escape) if self.film_view.shows_help => self.film_view.handle(input)?,
            Input::Key(Key::Escape | Key::Char('q')) => self.quit(),
            Input::Key(Key::Char('f')) => {
                self.film_view.playback.viewer.selected =
                    self.selection.map(|selection| selection.body.id);
                self.film_view.handle(input)?;
            }
            Input::Press(at) if Panel::new(self.film_view.layout).area.contains(at) => {
                if let Some((control, rect)) = self.control_at(at) {
                    self.operate(control, rect, at);
                }
            }
            Input::Press(at)
                if self.film_view.layout.picture().contains(at) && self.press(at)? => {}
            _ => match Control::of_key(input, self.tool) {
                Some(control) => self.operate(control, Rect::default(), DVec2::ZERO),
                None => self.film_view.handle(input)?,
            },
        }
        // The panel takes the place of the player's card of values.
        self.film_view.playback.viewer.selected = None;
        Ok(())
    }

    /// Tells whether the field has used the input up.
    fn type_in(&mut self, input: Input) -> bool {
        let Some(entry) = &mut self.entry else { return false };
        match input {
            Input::Letter(letter) => entry.add(letter),
            Input::Key(Key::Backspace | Key::Delete) => entry.take_back(),
            Input::Key(Key::Escape) => self.entry = None,
            Input::Key(Key::Enter | Key::Tab) | Input::Press(_) | Input::Shortcut(..) => {
                let Entry { field, text, is_typed } = entry.clone();
                self.entry = None;
                if let Some(action) = field
                    .action(&text, self.selection.as_ref())
                    .filter(|_| is_typed && !text.trim().is_empty())
                {
                    self.act(&action);
                }
                match input {
                    Input::Key(Key::Tab) => {
                        if let Some(next) = self.field_after(field) {
                            self.focus(next);
                        }
                    }
                    Input::Key(_) => {}
                    // It goes on from the film that has this edit.
                    _ => self.waiting.push_front(input),
                }
            }
            Input::Key(_) => {}
            _ => return false,
        }
        true
    }

    fn field_after(&self, field: Field) -> Option<Field> {
        let controls =
            Panel::new(self.film_view.layout).controls(self.selection.as_ref()).into_iter();
        let fields = controls.filter_map(|(control, _)| {
            if let Control::Field(field) = control { Some(field) } else { None }
        });
        fields.skip_while(|own| *own != field).nth(1)
    }

    fn focus(&mut self, field: Field) {
        self.film_view.player_mut().is_playing = false;
        let text = field.text(&self.rough_moment().room(), self.selection.as_ref());
        self.entry = Some(Entry { field, text, is_typed: false });
    }

    fn operate(&mut self, control: Control, rect: Rect, at: DVec2) {
        let word = |word: String| Value::Text(word);
        let action = match control {
            Control::Tool(tool) => {
                if matches!(tool, Tool::Bond(_)) {
                    self.select(None);
                }
                return self.tool = tool;
            }
            Control::Field(field) => return self.focus(field),
            Control::Slider(name) => {
                let moment = self.rough_moment();
                return self.kind(Drag::Slide(Slider::new(name, moment, &moment.room()), rect), at);
            }
            Control::Collide(collide) => Action::Room("collide", word(collide.to_string())),
            Control::Fixed | Control::Command(Command::Delete) => match self.selection {
                None => return self.film_view.notify("click a body first"),
                Some(selection) if control == Control::Fixed => Action::Set(
                    selection,
                    vec![("fixed", word(if selection.body.fixed { "no" } else { "yes" }.into()))],
                ),
                Some(selection) => Action::Delete(selection),
            },
            Control::Command(Command::Clear) => Action::Clear,
            Control::Command(Command::Save) => return self.save(false),
            Control::Command(command) => return self.go_back(command),
        };
        if self.act(&action) && matches!(action, Action::Delete(_) | Action::Clear) {
            self.select(None);
        }
    }

    fn go_back(&mut self, command: Command) {
        let rows = self.document.now.scene.rows.len();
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
        if self.document.now.scene.rows.len() != rows {
            self.select(None);
        }
    }

    fn select(&mut self, selection: Option<Selection>) {
        (self.selected, self.selection) =
            (selection.map(|selection| BodyKey::of(&selection.body)), selection);
    }

    fn selection_at(&self, pixel: DVec2) -> Option<Selection> {
        let (moment, shot) = (self.moment()?, self.film_view.playback.shot()?);
        let index = shot.body_at(
            &self.film_view.playback.camera(),
            pixel,
            REACH * self.film_view.layout.unit,
        )?;
        moment.find(BodyKey::of(&moment.frame.bodies[index]))
    }

    /// A press in the picture. False if it is the player's, to pan with.
    fn press(&mut self, at: DVec2) -> Result<bool> {
        // In slow motion the picture lies between two frames.
        let was_playing = std::mem::take(&mut self.film_view.player_mut().is_playing);
        self.film_view.draw_picture()?;
        self.look_at_selection();
        (self.film_view.player_mut().is_playing, self.film_view.shows_help) = (was_playing, false);
        let (projection, found, reach) =
            (self.projection(), self.selection_at(at), REACH * self.film_view.layout.unit);
        let has_tip_here = |selection: &Selection| {
            let tip = projection.tip(selection.centre, selection.velocity);
            tip.distance(at) < 1.5 * reach
                && tip.distance(projection.camera.to_canvas(selection.centre)) > 2.0 * reach
        };
        let kind = match (self.selection.filter(has_tip_here), found, self.tool, self.selection) {
            (.., Some(other), Tool::Bond(kind), _) => Drag::Join(kind, other),
            (Some(selection), ..) | (_, Some(selection), Tool::Aim, _) => Drag::Aim(selection),
            (_, Some(selection), ..) => Drag::Move(selection),
            (_, None, Tool::Disc | Tool::Box, _) if self.moment().is_some() => {
                Drag::Add(projection.shape(self.tool))
            }
            _ => {
                self.select(None);
                return Ok(false);
            }
        };
        match kind {
            Drag::Move(selection) | Drag::Aim(selection) => self.select(Some(selection)),
            Drag::Add(_) => {
                let row = self.document.now.scene.rows.len() as u32;
                (self.selected, self.selection) =
                    (Some(BodyKey { row, member: 0, id: None }), None);
            }
            _ => {}
        }
        self.kind(kind, at);
        Ok(true)
    }

    /// The film stands still for as long as the mouse holds something.
    fn kind(&mut self, kind: Drag, at: DVec2) {
        self.gesture = Some(Gesture {
            kind,
            base: self.document.now.clone(),
            frame: self.rough_moment().frame.clone(),
            projection: self.projection(),
            from: at,
            to: at,
            is_drag: false,
            has_acted: false,
            was_playing: std::mem::take(&mut self.film_view.player_mut().is_playing),
        });
        self.drag(at);
    }

    fn drag(&mut self, to: DVec2) {
        let Some(mut gesture) = self.gesture.take() else { return };
        gesture.go_to(to);
        if let Some(action) = gesture.action() {
            gesture.has_acted |=
                self.act_on(&action, &gesture.base, &gesture.frame, gesture.has_acted);
        }
        self.gesture = Some(gesture);
    }

    fn release(&mut self, at: DVec2) {
        self.drag(at);
        let Some(gesture) = self.gesture.take() else { return };
        if let Drag::Join(kind, first) = gesture.kind {
            // A drag joins its two ends, and a click joins the body to the one clicked before.
            let ends = if gesture.is_drag {
                self.selection_at(at).map(|other| [first, other])
            } else {
                self.selection.map(|other| [other, first])
            };
            match ends.filter(|[a, b]| a.body.id != b.body.id) {
                Some(ends) => {
                    self.act(&Action::Join(kind, ends));
                    self.select(None);
                }
                None => {
                    self.select(Some(first));
                    self.film_view.notify("now click the other body");
                }
            }
        }
        self.film_view.player_mut().is_playing = gesture.was_playing;
    }
}
