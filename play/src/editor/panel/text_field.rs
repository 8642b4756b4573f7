//! One line of text with a cursor and a selection.

use std::ops::Range;

use flipbook_formats::Color;
use flipbook_render::{Align, Painter, Rect, text_width};
use flipbook_viewer::Key;
use flipbook_viewer::theme::TEXT;
use glam::DVec2;

use crate::window::input::Input;

#[derive(Clone, Default)]
pub struct TextField {
    letters: Vec<char>,
    /// The selection lies between these two.
    cursor: usize,
    anchor: usize,
    /// What it held before each edit, with its cursor.
    past: Vec<(Vec<char>, usize)>,
    /// The pixels of the text that are out of sight to the left.
    shift: f64,
}

impl TextField {
    /// All of its text is selected, so that typing takes the place of that.
    pub fn with(text: &str) -> Self {
        let letters: Vec<char> = text.chars().collect();
        Self { cursor: letters.len(), letters, ..Self::default() }
    }

    pub fn text(&self) -> String {
        self.letters.iter().collect()
    }

    pub fn is_edited(&self) -> bool {
        !self.past.is_empty()
    }

    fn selection(&self) -> Range<usize> {
        self.cursor.min(self.anchor)..self.cursor.max(self.anchor)
    }

    pub fn selected(&self) -> String {
        self.letters[self.selection()].iter().collect()
    }

    /// Puts a text in the place of what is selected. Line breaks and tabs become spaces.
    pub fn insert(&mut self, text: &str) {
        self.past.push((self.letters.clone(), self.cursor));
        let (selection, text) = (self.selection(), text.trim_end_matches(['\r', '\n']));
        self.letters.splice(
            selection.clone(),
            text.chars().map(|letter| if letter.is_control() { ' ' } else { letter }),
        );
        self.go_to(selection.start + text.chars().count(), false);
    }

    fn go_to(&mut self, place: usize, selects: bool) {
        self.cursor = place;
        self.anchor = if selects { self.anchor } else { place };
    }

    /// The place that a key leads to, by a letter or by a word.
    fn place_after(&self, key: Key, is_by_word: bool) -> Option<usize> {
        let (before, after) = self.letters.split_at(self.cursor);
        let stride = |letters: &mut dyn Iterator<Item = &char>| {
            let mut letters = letters.map(|letter| letter.is_alphanumeric()).enumerate();
            let word = letters.by_ref().find(|&(_, is_in_word)| is_in_word || !is_by_word);
            word.map(|(place, _)| {
                place + 1 + letters.take_while(|&(_, is_in_word)| is_in_word && is_by_word).count()
            })
        };
        Some(match key {
            Key::Left | Key::Backspace => {
                self.cursor - stride(&mut before.iter().rev()).unwrap_or(before.len())
            }
            Key::Right | Key::Delete => {
                self.cursor + stride(&mut after.iter()).unwrap_or(after.len())
            }
            Key::Home => 0,
            Key::End => self.letters.len(),
            _ => return None,
        })
    }

    /// Tells whether it has used the input up. The clipboard is the caller's.
    pub fn handle(&mut self, input: Input) -> bool {
        let (key, is_by_word, selects) = match input {
            Input::Letter(letter) => {
                self.insert(&letter.to_string());
                return true;
            }
            Input::Key(key) => (key, false, false),
            Input::Shifted(key) => (key, false, true),
            Input::Shortcut(key, has_shift) => (key, true, has_shift),
            _ => return false,
        };
        let selection = self.selection();
        match (key, self.place_after(key, is_by_word)) {
            (Key::Char(_), _) if !is_by_word => {}
            (Key::Char('a'), _) => (self.anchor, self.cursor) = (0, self.letters.len()),
            (Key::Char('z'), _) if !selects => {
                let Some((letters, cursor)) = self.past.pop() else { return false };
                (self.letters, self.cursor, self.anchor) = (letters, cursor, cursor);
            }
            (Key::Backspace | Key::Delete, Some(place)) => {
                self.anchor = if selection.is_empty() { place } else { self.anchor };
                self.insert("");
            }
            (Key::Left, _) if !selects && !selection.is_empty() => {
                self.go_to(selection.start, false)
            }
            (Key::Right, _) if !selects && !selection.is_empty() => {
                self.go_to(selection.end, false)
            }
            (_, Some(place)) => self.go_to(place, selects),
            _ => return false,
        }
        true
    }

    /// The pixels from the start of the text to a place in it.
    fn offset(&self, place: usize, size: f64) -> f64 {
        text_width(&String::from_iter(&self.letters[..place]), size)
    }

    /// Puts the cursor at the gap that is nearest to so many pixels from the left of the field.
    pub fn point_at(&mut self, x: f64, size: f64, selects: bool) {
        let places: Vec<usize> = (0..self.letters.len()).collect();
        let is_before = |&place: &usize| {
            self.offset(place, size) + self.offset(place + 1, size) < 2.0 * (x + self.shift)
        };
        self.go_to(places.partition_point(is_before), selects);
    }

    /// Scrolls the cursor into a field so many pixels wide.
    pub fn reveal(&mut self, width: f64, size: f64) {
        let [cursor, end] = [self.cursor, self.letters.len()].map(|place| self.offset(place, size));
        self.shift = self.shift.min(end - width).min(cursor).max(cursor - width).max(0.0);
    }

    /// `pen` is the middle of the field's left end.
    pub fn paint(&self, painter: &mut Painter, pen: DVec2, size: f64) {
        let (pen, selection) = (pen - DVec2::X * self.shift, self.selection());
        let bar = |from: usize, to: usize, least: f64| {
            let [left, right] = [from, to].map(|place| (pen.x + self.offset(place, size)).round());
            Rect {
                min: DVec2::new(left, pen.y - 0.67 * size),
                max: DVec2::new(right + least, pen.y + 0.67 * size),
            }
        };
        painter.rectangle(bar(selection.start, selection.end, 0.0), Color::rgb(40, 84, 130));
        painter.text(&self.text(), pen, size, Align::Left, TEXT);
        painter.rectangle(bar(self.cursor, self.cursor, (size / 12.0).round().max(1.0)), TEXT);
    }
}

#[cfg(test)]
mod tests {
    use Input::{Letter, Shifted, Shortcut};
    use Key::{Backspace, Char, Delete, End, Home, Left, Right};

    use super::*;

    fn after(text: &str, inputs: &[Input]) -> String {
        let mut field = TextField::with(text);
        assert!(inputs.iter().all(|&input| field.handle(input)));
        field.text()
    }

    #[test]
    fn keys_do_what_they_do_in_any_text_field() {
        let key = Input::Key;
        assert_eq!(after("30 cm", &[Letter('é')]), "é");
        assert_eq!(
            after("30 cm", &[key(Left), key(Right), Letter('.'), key(End), key(Backspace)]),
            "3.0 c"
        );
        assert_eq!(
            after("30 cm", &[key(Home), Shifted(Right), Shifted(Right), Letter('5'), key(Delete)]),
            "5cm"
        );
        assert_eq!(
            after(
                "2 * big_m",
                &[key(End), Shortcut(Backspace, false), Shortcut(Left, true), Letter('x')]
            ),
            "2 * x"
        );
        assert_eq!(
            after(
                "ab",
                &[key(End), Letter('c'), Shortcut(Char('a'), false), Letter('d'), Letter('e')]
            ),
            "de"
        );
        assert_eq!(after("ab", &[Letter('c'), Letter('d'), Shortcut(Char('z'), false)]), "c");
        assert_eq!(after("", &[key(Backspace), key(Delete), key(Left), key(Right)]), "");
    }

    #[test]
    fn a_click_puts_the_cursor_between_the_nearest_letters() {
        let mut field = TextField::with("0000");
        let digit = text_width("0", 12.0);
        field.point_at(1.4 * digit, 12.0, false);
        field.point_at(2.6 * digit, 12.0, true);
        field.insert("a\tb\n");
        assert_eq!(field.text(), "0a b0");
    }
}
