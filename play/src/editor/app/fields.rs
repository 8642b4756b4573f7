//! Typing in the panel's fields.

use std::path::Path;

use flipbook_viewer::Key;

use super::Editor;
use crate::editor::actions::{Action, Subject};
use crate::editor::panel::{Control, Entry, Item, TextField};
use crate::window::input::Input;

impl Editor<'_> {
    /// Starts to type in the field on this line of the list, and scrolls to it.
    pub(super) fn focus(&mut self, number: usize) {
        let (readout, panel) = (self.readout(), self.panel());
        let items = self.form.items(&readout);
        let Some(&Item::Field(field)) = items.get(number) else { return };
        let text = self.form.held(field).map_or_else(|| readout.cell(field).text, String::clone);
        let choices = readout.choices(field, self.document.path.parent().unwrap_or(Path::new("")));
        self.form.scroll = panel
            .first_line(&self.form, items.len())
            .clamp((number + 1).saturating_sub(panel.lines()), number);
        self.form.entry = Some(Entry {
            target: Some((number, field)),
            field: TextField::with(&text),
            choices,
            is_held: false,
        });
        self.film_view.player_mut().is_playing = false;
    }

    /// The same for the first field with this name.
    pub(super) fn focus_on(&mut self, name: &str) {
        let is_it = |item: &Item| matches!(item, Item::Field(field) if field.name() == name);
        if let Some(number) = self.form.items(&self.readout()).iter().position(is_it) {
            self.focus(number);
        }
    }

    pub(super) fn start_finding(&mut self) {
        self.form.entry = Some(Entry {
            target: None,
            field: TextField::with(&self.form.filter),
            choices: Vec::new(),
            is_held: false,
        });
    }

    /// Tells whether a field has used the input up.
    pub(super) fn type_in(&mut self, input: Input) -> bool {
        let panel = self.panel();
        let Some(field) = self
            .form
            .entry
            .as_ref()
            .and_then(|_| panel.entry(&self.form, &self.form.items(&self.readout())))
        else {
            self.commit();
            return false;
        };
        let (inside, letters) = (panel.inside(field), panel.letters());
        let Some(entry) = &mut self.form.entry else { return false };
        let place = entry.target.map(|(number, _)| number);
        match (input, self.pointed) {
            (Input::Press(_), Some(Control::Choice(choice))) => {
                entry.field = TextField::default();
                entry.field.insert(&entry.choices[choice]);
                self.commit();
            }
            (Input::Press(at), _) if field.contains(at) => {
                entry.field.point_at(at.x - inside.min.x, letters, false);
                entry.is_held = true;
            }
            (Input::Move(at) | Input::Release(at), _) if entry.is_held => {
                entry.field.point_at(at.x - inside.min.x, letters, true);
                entry.is_held = matches!(input, Input::Move(_));
            }
            (Input::Move(_) | Input::Release(_), _) => return false,
            (Input::Shortcut(Key::Char(letter @ ('c' | 'x' | 'v')), _), _) => {
                self.use_clipboard(letter)
            }
            _ if entry.field.handle(input) => {}
            (Input::Key(Key::Escape), _) => {
                self.form.entry = None;
                if place.is_none() {
                    self.form.filter.clear();
                }
            }
            (Input::Key(Key::Enter) | Input::Shifted(Key::Enter), _) if place.is_some() => {
                self.commit()
            }
            (Input::Key(Key::Enter | Key::Tab | Key::Down), _) => self.go_on(place, true),
            (Input::Shifted(Key::Tab) | Input::Key(Key::Up), _) => self.go_on(place, false),
            (Input::Key(_) | Input::Shifted(_), _) => {}
            // It goes on from the film that has this edit.
            _ => {
                self.commit();
                self.waiting.push_front(input);
            }
        }
        if let Some(entry) = &mut self.form.entry {
            entry.field.reveal(inside.size().x, letters);
            if entry.target.is_none() {
                (self.form.filter, self.form.scroll) = (entry.field.text(), 0);
            }
        }
        true
    }

    /// Takes what has been typed, and goes to the next field or the one before.
    fn go_on(&mut self, from: Option<usize>, is_forwards: bool) {
        self.commit();
        let items = self.form.items(&self.readout());
        let mut fields = (0..items.len()).filter(|&number| matches!(items[number], Item::Field(_)));
        let next = if is_forwards {
            fields.find(|&number| Some(number) > from)
        } else {
            fields.rfind(|&number| Some(number) < from)
        };
        if let Some(number) = next {
            self.focus(number);
        }
    }

    /// Ends the typing. What the scene does not take stays in its field, until other fields make it right.
    fn commit(&mut self) {
        let Some(Entry { target: Some((_, description)), field, .. }) =
            self.form.entry.take().filter(|entry| entry.field.is_edited())
        else {
            return;
        };
        self.form.hold(description, field.text());
        let (subject, selection) = (self.form.subject, self.readout().selection());
        if !matches!(subject, Subject::List(_))
            && self.act(Action::Typed(subject, selection, self.form.pending.clone()))
        {
            self.form.pending.clear();
            self.film_view.set_banner(None);
        }
    }

    /// Copies, cuts or pastes, by the letter of its shortcut.
    fn use_clipboard(&mut self, letter: char) {
        let Some(Entry { field, .. }) = &mut self.form.entry else { return };
        self.clipboard = self.clipboard.take().or_else(|| arboard::Clipboard::new().ok());
        let done = self.clipboard.as_mut().and_then(|clipboard| match letter {
            'v' => clipboard.get_text().map(|text| field.insert(&text)).ok(),
            _ if field.selected().is_empty() => Some(()),
            _ => clipboard
                .set_text(field.selected())
                .map(|()| {
                    if letter == 'x' {
                        field.insert("")
                    }
                })
                .ok(),
        });
        if done.is_none() {
            self.film_view.notify("the clipboard has no text, or cannot be reached");
        }
    }
}
