//! A question over the picture, with a button and a key for each answer.

use flipbook_formats::Color;
use flipbook_render::{Align, Painter, Rect, text_width};
use flipbook_viewer::Key;
use flipbook_viewer::theme::{ACCENT, BUTTON, DIM, GROUND, TEXT};
use glam::DVec2;

use super::input::Input;
use super::layout::Layout;

pub struct Dialog<A: 'static> {
    pub title: String,
    pub text: String,
    /// Each answer with its label and its keys. One that has Enter stands out.
    pub answers: &'static [(A, &'static str, &'static [Key])],
}

pub fn button(
    painter: &mut Painter,
    rect: Rect,
    label: &str,
    letters: f64,
    is_on: bool,
    ink: Color,
) {
    painter.rectangle(rect, if is_on { ACCENT } else { BUTTON });
    let letters = letters * (0.92 * rect.size().x / text_width(label, letters)).min(1.0);
    painter.text(label, rect.centre(), letters, Align::Centre, if is_on { GROUND } else { ink });
}

impl<A: Copy> Dialog<A> {
    fn card(layout: Layout) -> Rect {
        Rect::around(
            layout.picture().centre().round(),
            (DVec2::new(230.0, 52.0) * layout.unit).round() * 2.0,
        )
    }

    fn buttons(&self, layout: Layout) -> impl Iterator<Item = Rect> {
        let (card, unit, count) = (Self::card(layout), layout.unit, self.answers.len());
        let pitch = (440.0 / count as f64).min(116.0);
        (0..count).map(move |place| {
            let min = card.max - DVec2::new(6.0 + pitch * (count - place) as f64, 42.0) * unit;
            Rect::new(min.round(), (DVec2::new(pitch - 8.0, 28.0) * unit).round())
        })
    }

    pub fn answer(&self, input: Input, layout: Layout) -> Option<A> {
        let is_meant = |(answer, rect): &(&(A, &str, &[Key]), Rect)| match input {
            Input::Key(key) => answer.2.contains(&key),
            Input::Press(at) => rect.contains(at),
            _ => false,
        };
        self.answers.iter().zip(self.buttons(layout)).find(is_meant).map(|(answer, _)| answer.0)
    }

    pub fn paint(&self, painter: &mut Painter, layout: Layout) {
        let (card, letters) = (Self::card(layout), layout.letters());
        painter.rectangle(layout.picture(), Color([0, 0, 0, 130]));
        painter.rectangle(card, GROUND);
        painter.frame(card, layout.unit, DIM);
        for (line, text, ink) in [(1.5, &self.title, ACCENT), (3.0, &self.text, TEXT)] {
            painter.text(
                text,
                card.min + DVec2::new(1.1, line) * letters,
                letters,
                Align::Left,
                ink,
            );
        }
        for ((_, label, keys), rect) in self.answers.iter().zip(self.buttons(layout)) {
            button(painter, rect, label, letters, keys.contains(&Key::Enter), TEXT);
        }
    }
}
