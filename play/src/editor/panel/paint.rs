//! Paints the panel.

use flipbook_formats::Color;
use flipbook_formats::scene::Description;
use flipbook_render::{Align, Canvas, Rect, brief, text_width};
use flipbook_viewer::theme::{ACCENT, AMBER, BUTTON, DIM, FAINT, FIELD, GROUND, RED, TEXT};
use glam::DVec2;

use super::readout::Cell;
use super::{Control, Form, Item, Panel, Readout, Slider};
use crate::editor::actions::{Subject, goes_into_changes};
use crate::editor::commands::{Command, Tool};
use crate::window::dialog::button;

/// What the buttons show.
pub struct State {
    pub tool: Tool,
    pub snaps: bool,
    /// Whether there is anything to undo, to redo and to save.
    pub offers: [bool; 3],
    /// The control under the mouse.
    pub pointed: Option<Control>,
}

struct PanelPainter<'a> {
    canvas: &'a mut Canvas,
    panel: Panel,
    form: &'a Form,
    items: &'a [Item],
    readout: &'a Readout<'a>,
    state: &'a State,
}

pub fn paint(canvas: &mut Canvas, panel: Panel, form: &Form, readout: &Readout, state: &State) {
    let items = form.items(readout);
    canvas.painter().rectangle(panel.area, GROUND);
    let mut own = PanelPainter { canvas, panel, form, items: &items, readout, state };
    own.label(panel.title(), &readout.title(), ACCENT);
    own.help();
    for (control, rect) in panel.controls(form, &items) {
        own.control(control, rect);
    }
    if let Some((entry, field)) = form.entry.as_ref().zip(panel.entry(form, &items)) {
        let painter = &mut canvas.painter();
        painter.rectangle(field, FIELD);
        painter.frame(field.grown(-panel.unit), panel.unit, ACCENT);
        painter.clip_to(field.grown(-2.0 * panel.unit));
        entry.field.paint(painter, pen(panel.inside(field)), panel.letters());
    }
}

fn pen(rect: Rect) -> DVec2 {
    DVec2::new(rect.min.x, rect.centre().y)
}

impl PanelPainter<'_> {
    /// A text that is cut off at the end of its box.
    fn label(&mut self, rect: Rect, text: &str, ink: Color) {
        let mut painter = self.canvas.painter();
        painter.clip_to(rect);
        let visible: String = text
            .chars()
            .take(100)
            .map(|letter| if letter.is_control() { ' ' } else { letter })
            .collect();
        painter.text(&visible, pen(rect), self.panel.letters(), Align::Left, ink);
    }

    fn control(&mut self, control: Control, rect: Rect) {
        let (state, letters, unit) = (self.state, self.panel.letters(), self.panel.unit);
        match control {
            Control::Tool(tool) => button(
                &mut self.canvas.painter(),
                rect,
                &tool.label(),
                letters,
                tool == state.tool,
                TEXT,
            ),
            Control::Command(Command::Find) => {
                self.canvas.painter().rectangle(rect, FIELD);
                let (text, ink) = if self.form.filter.is_empty() {
                    ("Find…", DIM)
                } else {
                    (&*self.form.filter, AMBER)
                };
                self.label(self.panel.inside(rect), text, ink);
            }
            Control::Command(command) => {
                let has_row = matches!(self.form.subject, Subject::Row(..))
                    || self.readout.selection().is_some();
                let ink = match (command, state.offers) {
                    (Command::Undo, [false, ..]) | (Command::Redo, [_, false, _]) => DIM,
                    (Command::Copy | Command::Delete, _) if !has_row => DIM,
                    (Command::Save, [.., true]) => AMBER,
                    _ => TEXT,
                };
                button(
                    &mut self.canvas.painter(),
                    rect,
                    &format!("{command:?}"),
                    letters,
                    command == Command::Snap && state.snaps,
                    ink,
                );
            }
            Control::Tab(table) => {
                let is_shown = table == self.form.subject.table();
                self.canvas.painter().text(
                    &format!("{table:?}"),
                    rect.centre(),
                    letters,
                    Align::Centre,
                    if is_shown { ACCENT } else { FAINT },
                );
                let underline =
                    Rect { min: DVec2::new(rect.min.x, rect.max.y - (2.0 * unit).round()), ..rect };
                self.canvas.painter().rectangle(underline, if is_shown { ACCENT } else { BUTTON });
            }
            Control::Item(number) => {
                self.item(self.items[number], rect, state.pointed == Some(control))
            }
            Control::Choice(place) => {
                self.canvas
                    .painter()
                    .rectangle(rect, if state.pointed == Some(control) { DIM } else { BUTTON });
                let choice = self.form.entry.as_ref().map_or("", |entry| &entry.choices[place]);
                self.label(self.panel.inside(rect), choice, TEXT);
            }
            Control::ScrollBar => {
                let (first, count) =
                    (self.panel.first_line(self.form, self.items.len()), self.items.len() as f64);
                let length = (rect.size().y * self.panel.lines() as f64 / count).max(16.0 * unit);
                let top = rect.min.y
                    + (rect.size().y - length) * first as f64 / (count - self.panel.lines() as f64);
                self.canvas.painter().rectangle(
                    Rect::new(
                        DVec2::new(rect.min.x + 3.0 * unit, top).round(),
                        DVec2::new(4.0 * unit, length).round(),
                    ),
                    DIM,
                );
            }
        }
    }

    fn item(&mut self, item: Item, line: Rect, is_pointed: bool) {
        let (letters, unit) = (self.panel.letters(), self.panel.unit);
        match item {
            Item::Group(title, is_open, filled) => {
                self.canvas.painter().rectangle(line, BUTTON);
                self.label(
                    self.panel.inside(line),
                    &format!("{}  {title}", if is_open { '▾' } else { '▸' }),
                    TEXT,
                );
                let end = DVec2::new(self.panel.inside(line).max.x, line.centre().y);
                self.canvas.painter().text(
                    &"•".repeat(filled.min(6)),
                    end,
                    letters,
                    Align::Right,
                    ACCENT,
                );
            }
            Item::Field(field) => self.field(field, line),
            Item::Slider(name) => {
                let Readout { moment, room, .. } = self.readout;
                let (track, share) =
                    (self.panel.inside(line), Slider::new(name, *moment, room).share(room));
                let track = Rect::around(track.centre(), DVec2::new(track.size().x, 3.0 * unit));
                let knob = pen(track) + DVec2::X * share * track.size().x;
                self.canvas.painter().rectangle(track, BUTTON);
                self.canvas
                    .painter()
                    .rectangle(Rect { max: DVec2::new(knob.x, track.max.y), ..track }, ACCENT);
                self.canvas.painter().disc(knob, 6.0 * unit, TEXT);
            }
            Item::Row(number) => {
                self.canvas.painter().rectangle(line, if is_pointed { BUTTON } else { FIELD });
                self.label(self.panel.inside(line), &self.readout.summary(number), TEXT);
            }
            Item::NewRow => {
                button(&mut self.canvas.painter(), line, "Add a row", letters, false, TEXT)
            }
            Item::Metres => {
                button(&mut self.canvas.painter(), line, "Start in metres", letters, false, TEXT)
            }
        }
    }

    fn field(&mut self, field: Description, line: Rect) {
        let (rect, Cell { text, is_given, unit }) =
            (self.panel.field_of(line), self.readout.cell(field));
        let pending = self.form.held(field);
        let (text, ink) =
            pending.map_or((&text, if is_given { TEXT } else { FAINT }), |typed| (typed, RED));
        self.label(
            Rect { max: DVec2::new(rect.min.x, line.max.y), ..line },
            field.name(),
            if is_given { TEXT } else { FAINT },
        );
        self.canvas.painter().rectangle(rect, FIELD);
        if pending.is_some() {
            self.canvas.painter().frame(rect.grown(-self.panel.unit), self.panel.unit, RED);
        }
        let (inside, letters) = (self.panel.inside(rect), self.panel.letters());
        self.label(inside, text, ink);
        let is_plain = text.is_empty() || self.readout.version.draft.number(text).is_some();
        if is_plain && text_width(&format!("{text} {unit}"), letters) < inside.size().x {
            self.canvas.painter().text(
                &unit,
                DVec2::new(inside.max.x, inside.centre().y),
                letters,
                Align::Right,
                DIM,
            );
        }
    }

    /// The title and the text of the help: for what the mouse points at or is typed in, or else for the tool.
    fn help_text(&self) -> (String, &'static str) {
        let pointed_field = match self.state.pointed {
            Some(Control::Item(number)) => match self.items.get(number) {
                Some(Item::Field(field)) => Some(*field),
                Some(Item::Slider(name)) => Description::of(self.form.subject.table(), name),
                Some(Item::Metres) => {
                    return (
                        "Start in metres".into(),
                        "Makes this a room of 4 m by 3 m with the Earth's gravity, in which y runs up.",
                    );
                }
                _ => None,
            },
            _ => None,
        };
        let typed_in =
            self.form.entry.as_ref().and_then(|entry| entry.target).map(|(_, field)| field);
        match (typed_in.or(pointed_field), self.state.pointed) {
            (Some(field), _) => {
                let (readout, unit) = (self.readout, self.readout.cell(field).unit);
                let when = match goes_into_changes(
                    self.form.subject,
                    readout.selection().as_ref(),
                    field,
                    readout.moment,
                ) {
                    true => format!(", from time {} on", brief(readout.moment.frame.time, 4)),
                    false if readout.moment.frame.index > 0 => ", for the whole film".into(),
                    false => String::new(),
                };
                (
                    format!("{}{when}", flipbook_render::measure::with_unit(field.name(), &unit)),
                    field.help(),
                )
            }
            (_, Some(Control::Command(command))) => (format!("{command:?}"), command.help()),
            (_, Some(Control::Tool(tool))) => (tool.label(), tool.help()),
            _ => (self.state.tool.label(), self.state.tool.help()),
        }
    }

    /// A long text is set in smaller letters.
    fn help(&mut self) {
        let (area, (title, text), unit) = (self.panel.help(), self.help_text(), self.panel.unit);
        self.canvas.painter().rectangle(
            Rect::new(area.min, DVec2::new(area.size().x, unit.round().max(1.0))),
            BUTTON,
        );
        self.label(
            Rect::new(area.min + DVec2::Y * 2.0 * unit, DVec2::new(area.size().x, 20.0 * unit)),
            &title,
            ACCENT,
        );
        let (top, text) = (area.min.y + 22.0 * unit, text.replace('`', ""));
        let layouts = [11.5, 10.5, 9.5, 8.5]
            .map(|size| (size * unit, wrapped(&text, size * unit, area.size().x)));
        let fits = |(size, lines): &&(f64, Vec<String>)| {
            top + 1.25 * size * lines.len() as f64 <= area.max.y
        };
        let (size, lines) = layouts.iter().find(fits).unwrap_or(&layouts[3]);
        for (number, line) in lines.iter().enumerate() {
            self.canvas.painter().text(
                line,
                DVec2::new(area.min.x, top + 1.25 * size * (number as f64 + 0.5)),
                *size,
                Align::Left,
                FAINT,
            );
        }
    }
}

/// The lines of a text, broken between words to a width in pixels.
fn wrapped(text: &str, size: f64, width: f64) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut().filter(|line| text_width(&format!("{line} {word}"), size) <= width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
