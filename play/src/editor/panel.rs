//! Paints the editor's panel and its questions.

use flipbook_formats::Color;
use flipbook_formats::scene::Room;
use flipbook_render::{Align, Painter, Rect, brief, text_width};
use glam::DVec2;

use super::controls::{Answer, Command, Control, Panel, Question, Tool};
use super::document::Document;
use super::fields::{Field, SLIDERS, Slider};
use super::selection::{Moment, Selection};
use crate::window::layout::Layout;
use flipbook_viewer::theme::{ACCENT, AMBER, FAINT, GROUND, TEXT};

const BUTTON: Color = Color::rgb(44, 51, 70);
const FIELD: Color = Color::rgb(14, 17, 25);
const DIM: Color = Color::rgb(88, 97, 120);

/// A field that is being typed in.
#[derive(Clone)]
pub struct Entry {
    pub field: Field,
    pub text: String,
    /// Whether anything has been typed. The first letter takes the place of the whole text.
    pub is_typed: bool,
}

impl Entry {
    pub fn add(&mut self, letter: char) {
        if !std::mem::replace(&mut self.is_typed, true) {
            self.text.clear();
        }
        self.text.push(letter);
    }

    pub fn take_back(&mut self) {
        self.is_typed = true;
        self.text.pop();
    }
}

/// All that the panel shows of the scene.
pub struct Readout {
    room: Room,
    /// How far along its track the knob of each of [`SLIDERS`] is.
    shares: [f64; 4],
    when: String,
    selection: Option<Selection>,
    name: String,
    /// Whether there is anything to undo, to redo and to save.
    offers: [bool; 3],
}

impl Readout {
    pub fn of(moment: Moment, selection: Option<Selection>, document: &Document) -> Self {
        let (room, [undo, redo]) = (moment.room(), document.steps());
        let name = |Selection { body, .. }: Selection| {
            let look = moment
                .scene
                .looks
                .get(moment.scene.rows.get(body.look as usize)?.look() as usize)?;
            Some(if look.name.is_empty() {
                format!("body {}", body.id)
            } else {
                look.name_of(&body).into()
            })
        };
        Self {
            shares: SLIDERS.map(|name| Slider::new(name, moment, &room).share(&room)),
            when: if moment.frame.index == 0 {
                String::new()
            } else {
                format!("edits hold from time {}", brief(moment.frame.time, 4))
            },
            name: selection.and_then(name).unwrap_or_default(),
            offers: [undo, redo, document.is_changed()],
            selection,
            room,
        }
    }
}

fn button(painter: &mut Painter, rect: Rect, label: &str, letters: f64, is_on: bool, ink: Color) {
    painter.rectangle(rect, if is_on { ACCENT } else { BUTTON });
    painter.text(label, rect.centre(), letters, Align::Centre, if is_on { FIELD } else { ink });
}

pub fn paint(
    painter: &mut Painter,
    panel: Panel,
    readout: &Readout,
    tool: Tool,
    entry: Option<&Entry>,
) {
    let (unit, letters, selection) = (panel.unit, 12.0 * panel.unit, readout.selection.as_ref());
    let [left, right] =
        [panel.cell(0.0, [0.0, 1.0], 0.0).min.x, panel.cell(0.0, [0.0, 1.0], 0.0).max.x];
    let at = |x: f64, top: f64| DVec2::new(x, top * unit);
    painter.rectangle(panel.area, GROUND);
    painter.text("Room", at(left, Panel::ROOM), letters, Align::Left, ACCENT);
    painter.text(&readout.when, at(right, Panel::ROOM), 0.92 * letters, Align::Right, AMBER);
    let (title, ink) = if selection.is_some() {
        (readout.name.as_str(), ACCENT)
    } else {
        ("Click a body to edit it", DIM)
    };
    painter.text(title, at(left, Panel::BODY), letters, Align::Left, ink);
    for (control, rect) in panel.controls(selection) {
        let label = |painter: &mut Painter, name: &str| {
            painter.text(
                name,
                DVec2::new(rect.min.x - 4.0 * unit, rect.centre().y),
                letters,
                Align::Right,
                FAINT,
            );
        };
        match control {
            Control::Tool(own) => {
                let name = if let Tool::Bond(kind) = own {
                    format!("{kind:?}")
                } else {
                    format!("{own:?}")
                };
                button(painter, rect, &name, letters, own == tool, TEXT);
            }
            Control::Command(command) => {
                let is_offered = match command {
                    Command::Undo => readout.offers[0],
                    Command::Redo => readout.offers[1],
                    Command::Delete => selection.is_some(),
                    _ => true,
                };
                let ink = if command == Command::Save && readout.offers[2] { AMBER } else { TEXT };
                button(
                    painter,
                    rect,
                    &format!("{command:?}"),
                    letters,
                    false,
                    if is_offered { ink } else { DIM },
                );
            }
            Control::Collide(collide) => button(
                painter,
                rect,
                &collide.to_string(),
                0.92 * letters,
                collide == readout.room.collide,
                TEXT,
            ),
            Control::Slider(name) => {
                let share = SLIDERS
                    .iter()
                    .position(|own| *own == name)
                    .map_or(0.0, |place| readout.shares[place]);
                let track = Rect::around(rect.centre(), DVec2::new(rect.size().x, 4.0 * unit));
                painter.rectangle(track, BUTTON);
                painter.disc(
                    DVec2::new(track.min.x + share * track.size().x, track.centre().y),
                    6.0 * unit,
                    TEXT,
                );
            }
            Control::Fixed => {
                let is_fixed = selection.is_some_and(|selection| selection.body.fixed);
                label(painter, "fixed");
                button(painter, rect, if is_fixed { "yes" } else { "no" }, letters, is_fixed, TEXT);
            }
            Control::Field(field) => {
                match field {
                    Field::Body(name) => label(painter, name),
                    Field::Room(name) => {
                        let name = if name == "dt" { "time step" } else { name };
                        painter.text(
                            name,
                            DVec2::new(left, rect.centre().y),
                            letters,
                            Align::Left,
                            FAINT,
                        );
                    }
                }
                let text = field.text(&readout.room, selection);
                text_field(painter, rect, &text, entry.filter(|entry| entry.field == field), unit);
            }
        }
    }
}

/// A text too long for its field shrinks.
fn text_field(painter: &mut Painter, rect: Rect, text: &str, entry: Option<&Entry>, unit: f64) {
    let text = entry.map_or(text, |entry| &entry.text);
    let letters =
        12.0 * unit * ((rect.size().x - 10.0 * unit) / text_width(text, 12.0 * unit)).min(1.0);
    let (pen, width) =
        (DVec2::new(rect.min.x + 5.0 * unit, rect.centre().y), text_width(text, letters));
    painter.rectangle(rect, FIELD);
    if let Some(entry) = entry {
        painter.frame(rect.grown(-unit), unit, ACCENT);
        let (start, width, color) = if entry.is_typed {
            (width, unit, TEXT)
        } else {
            (0.0, width, Color::rgb(40, 84, 130))
        };
        painter.rectangle(
            Rect::new(pen + DVec2::new(start, -8.0 * unit), DVec2::new(width, 16.0 * unit)),
            color,
        );
    }
    painter.text(text, pen, letters, Align::Left, TEXT);
}

pub fn ask(painter: &mut Painter, layout: Layout, question: Question, file: &str) {
    let (card, letters) = (Question::card(layout), layout.letters());
    let text = match question {
        Question::Quit => "has changes that are not saved.",
        Question::Overwrite(_) => "has been changed by another program.",
    };
    painter.rectangle(layout.picture(), Color([0, 0, 0, 130]));
    painter.rectangle(card, GROUND);
    painter.frame(card, layout.unit, DIM);
    for (line, (text, ink)) in [(file, ACCENT), (text, TEXT)].into_iter().enumerate() {
        painter.text(
            text,
            card.min + DVec2::new(1.1, 1.5 + 1.5 * line as f64) * letters,
            letters,
            Align::Left,
            ink,
        );
    }
    for (answer, label, rect) in question.buttons(layout) {
        button(
            painter,
            rect,
            label,
            letters,
            (question, answer) == (Question::Quit, Answer::Yes),
            TEXT,
        );
    }
}
