//! What each key and click does in the editor. Those that it has no use for go to the player.

use std::time::Duration;

use anyhow::Result;
use flipbook_render::Rect;
use glam::DVec2;
use minifb::Key;

use super::Editor;
use crate::edit::actions::{Action, Value};
use crate::edit::controls::{Command, Control, Panel, Tool};
use crate::edit::fields::{Field, Slider};
use crate::edit::gestures::{Gesture, Grip};
use crate::edit::panel::Entry;
use crate::edit::subject::{Mark, Subject};
use crate::window::input::Input;

/// Pixels by which a click may miss.
const REACH: f64 = 6.0;

impl Editor<'_> {
    /// An edit is made to what is on screen, so inputs wait in order while that is out of date. Only
    /// when that takes long do those pass that edit nothing.
    pub(super) fn take_inputs(&mut self, inputs: Vec<Input>) -> Result<()> {
        const PATIENCE: Duration = Duration::from_secs(2);
        let is_escape = |input: &Input| {
            matches!(input, Input::Key(Key::Escape) | Input::Shortcut(Key::Z, false))
        };
        if !self.is_current()
            && self.runs.started.elapsed() > PATIENCE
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
                self.show.draw_picture()?;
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
        let controls = Panel::new(self.show.layout).controls(self.subject.as_ref());
        controls.into_iter().find(|(_, rect)| rect.contains(pixel))
    }

    /// Whether an input may need the bodies of the present frame.
    fn edits(&self, input: Input) -> bool {
        use Command::{Redo, Reset, Save, Undo};
        let control = match input {
            _ if self.question.is_some() => return false,
            Input::Press(_)
            | Input::Key(Key::Enter | Key::NumPadEnter | Key::Tab)
            | Input::Shortcut(..)
                if self.entry.is_some() =>
            {
                return true;
            }
            Input::Press(at) if self.show.layout.strip().contains(at) => return false,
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
            self.show.touch();
        }
        if let Some(question) = self.question {
            question
                .answer(input, self.show.layout)
                .into_iter()
                .for_each(|answer| self.reply(question, answer));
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
            Input::Key(Key::Escape) if self.show.viewer.shows_help => self.show.handle(input)?,
            Input::Key(Key::Escape | Key::Q) => self.quit(),
            Input::Key(Key::F) => {
                self.show.viewer.selected = self.subject.map(|subject| subject.body.id);
                self.show.handle(input)?;
            }
            Input::Press(at) if Panel::new(self.show.layout).area.contains(at) => {
                self.control_at(at)
                    .into_iter()
                    .for_each(|(control, rect)| self.operate(control, rect, at));
            }
            Input::Press(at) if self.show.layout.picture().contains(at) && self.press(at)? => {}
            _ => match Control::of_key(input, self.tool) {
                Some(control) => self.operate(control, Rect::default(), DVec2::ZERO),
                None => self.show.handle(input)?,
            },
        }
        // The panel takes the place of the player's card of values.
        self.show.viewer.selected = None;
        Ok(())
    }

    /// Tells whether the field has used the input up.
    fn type_in(&mut self, input: Input) -> bool {
        let Some(entry) = &mut self.entry else { return false };
        match input {
            Input::Letter(letter) => entry.add(letter),
            Input::Key(Key::Backspace | Key::Delete) => entry.take_back(),
            Input::Key(Key::Escape) => self.entry = None,
            Input::Key(Key::Enter | Key::NumPadEnter | Key::Tab)
            | Input::Press(_)
            | Input::Shortcut(..) => {
                let Entry { field, text, is_typed } = entry.clone();
                self.entry = None;
                if let Some(action) = field
                    .action(&text, self.subject.as_ref())
                    .filter(|_| is_typed && !text.trim().is_empty())
                {
                    self.act(&action);
                }
                match input {
                    Input::Key(Key::Tab) => {
                        self.field_after(field).into_iter().for_each(|next| self.focus(next))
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
        let controls = Panel::new(self.show.layout).controls(self.subject.as_ref()).into_iter();
        let fields = controls.filter_map(|(control, _)| {
            if let Control::Field(field) = control { Some(field) } else { None }
        });
        fields.skip_while(|own| *own != field).nth(1)
    }

    fn focus(&mut self, field: Field) {
        self.show.viewer.player.is_playing = false;
        let text = field.text(&self.rough_moment().room(), self.subject.as_ref());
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
                return self.grip(Grip::Slide(Slider::new(name, moment, &moment.room()), rect), at);
            }
            Control::Collide(collide) => Action::Room("collide", word(collide.to_string())),
            Control::Fixed | Control::Command(Command::Delete) => match self.subject {
                None => return self.show.tell("click a body first"),
                Some(subject) if control == Control::Fixed => Action::Set(
                    subject,
                    vec![("fixed", word(if subject.body.fixed { "no" } else { "yes" }.into()))],
                ),
                Some(subject) => Action::Delete(subject),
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
            Command::Undo if !self.document.undo() => self.show.tell("nothing to undo"),
            Command::Redo if !self.document.redo() => self.show.tell("nothing to redo"),
            Command::Reset => {
                if self.document.is_changed() {
                    self.document.take(self.document.saved.clone(), false);
                }
                self.show.viewer.player.go_to(0);
                self.show.viewer.player.is_playing = false;
            }
            _ => {}
        }
        self.show.announce(None);
        if self.document.now.scene.rows.len() != rows {
            self.select(None);
        }
    }

    fn select(&mut self, subject: Option<Subject>) {
        (self.selected, self.subject) = (subject.map(|subject| Mark::of(&subject.body)), subject);
    }

    fn subject_at(&self, pixel: DVec2) -> Option<Subject> {
        let (moment, shot) = (self.moment()?, self.show.shot()?);
        let index = shot.body_at(&self.show.camera, pixel, REACH * self.show.layout.unit)?;
        moment.find(Mark::of(&moment.frame.bodies[index]))
    }

    /// A press in the picture. False if it is the player's, to pan with.
    fn press(&mut self, at: DVec2) -> Result<bool> {
        // In slow motion the picture lies between two frames.
        let was_playing = std::mem::take(&mut self.show.viewer.player.is_playing);
        self.show.draw_picture()?;
        self.look_at_selection();
        (self.show.viewer.player.is_playing, self.show.viewer.shows_help) = (was_playing, false);
        let (lens, found, reach) =
            (self.lens(), self.subject_at(at), REACH * self.show.layout.unit);
        let has_tip_here = |subject: &Subject| {
            let tip = lens.tip(subject.centre, subject.velocity);
            tip.distance(at) < 1.5 * reach
                && tip.distance(lens.camera.to_canvas(subject.centre)) > 2.0 * reach
        };
        let grip = match (self.subject.filter(has_tip_here), found, self.tool, self.subject) {
            (.., Some(other), Tool::Bond(kind), _) => Grip::Join(kind, other),
            (Some(subject), ..) | (_, Some(subject), Tool::Aim, _) => Grip::Aim(subject),
            (_, Some(subject), ..) => Grip::Move(subject),
            (_, None, Tool::Disc | Tool::Box, _) if self.moment().is_some() => {
                Grip::Add(lens.shape(self.tool))
            }
            _ => {
                self.select(None);
                return Ok(false);
            }
        };
        match grip {
            Grip::Move(subject) | Grip::Aim(subject) => self.select(Some(subject)),
            Grip::Add(_) => {
                let row = self.document.now.scene.rows.len() as u32;
                (self.selected, self.subject) = (Some(Mark { row, member: 0, id: None }), None);
            }
            _ => {}
        }
        self.grip(grip, at);
        Ok(true)
    }

    /// The film stands still for as long as the mouse holds something.
    fn grip(&mut self, grip: Grip, at: DVec2) {
        self.gesture = Some(Gesture {
            grip,
            base: self.document.now.clone(),
            frame: self.rough_moment().frame.clone(),
            lens: self.lens(),
            from: at,
            to: at,
            is_drag: false,
            has_acted: false,
            was_playing: std::mem::take(&mut self.show.viewer.player.is_playing),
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
        if let Grip::Join(kind, first) = gesture.grip {
            // A drag joins its two ends, and a click joins the body to the one clicked before.
            let ends = if gesture.is_drag {
                self.subject_at(at).map(|other| [first, other])
            } else {
                self.subject.map(|other| [other, first])
            };
            match ends.filter(|[a, b]| a.body.id != b.body.id) {
                Some(ends) => {
                    self.act(&Action::Join(kind, ends));
                    self.select(None);
                }
                None => {
                    self.select(Some(first));
                    self.show.tell("now click the other body");
                }
            }
        }
        self.show.viewer.player.is_playing = gesture.was_playing;
    }
}
