//! What the panel's fields show of the scene.

use std::path::Path;

use flipbook_cli::extension;
use flipbook_formats::scene::draft::{RowId, Table};
use flipbook_formats::scene::{Description, Room, descriptions};
use flipbook_render::brief;
use flipbook_render::measure::typeset;

use crate::editor::actions::{Subject, goes_into_changes};
use crate::editor::document::Version;
use crate::editor::selection::{Moment, Selection};

pub struct Readout<'a> {
    pub version: &'a Version,
    pub moment: Moment<'a>,
    pub room: Room,
    subject: Subject,
    selection: Option<Selection>,
    /// Those of the subject's table.
    pub rows: Vec<RowId>,
    /// Those of `[room]`.
    settings: Vec<RowId>,
}

/// What a field shows.
pub struct Cell {
    pub text: String,
    /// Whether the scene says so, or it follows from the rest.
    pub is_given: bool,
    /// The unit of a plain number.
    pub unit: String,
}

impl<'a> Readout<'a> {
    pub fn new(
        version: &'a Version,
        moment: Moment<'a>,
        subject: Subject,
        selection: Option<Selection>,
    ) -> Self {
        let selection = selection.filter(|own| {
            subject == Subject::Row(Table::Bodies, own.body.look as usize)
                && (own.body.look as usize) < moment.scene.rows.len()
        });
        let [rows, settings] =
            [subject.table(), Table::Room].map(|table| version.draft.rows(table));
        Self { version, moment, room: moment.room(), subject, selection, rows, settings }
    }

    pub fn selection(&self) -> Option<Selection> {
        self.selection
    }

    /// A cell as it is written. A plain number is in the scene's units, whatever its header says.
    fn text(&self, row: RowId, column: &str) -> String {
        let (draft, text) = (&self.version.draft, self.version.draft.get(row, column));
        match (draft.number(text), draft.value(row, column)) {
            (Some(number), Some(value)) if number != value => brief(value, 14),
            _ => text.to_owned(),
        }
    }

    fn setting(&self, name: &str) -> String {
        let is_it =
            |row: &&RowId| Table::Room.means(self.version.draft.get(**row, "setting"), name);
        self.settings
            .iter()
            .filter(is_it)
            .map(|&row| self.text(row, "value"))
            .max_by_key(|text| !text.is_empty())
            .unwrap_or_default()
    }

    /// What the subject's own row has for a field.
    pub fn written(&self, name: &str) -> String {
        match self.subject {
            Subject::Room => self.setting(name),
            Subject::Row(_, number) => {
                self.rows.get(number).map(|&row| self.text(row, name)).unwrap_or_default()
            }
            Subject::List(_) => String::new(),
        }
    }

    /// The value of the latest change to a field so far, and whether that is at the present time.
    fn changed(&self, name: &str) -> Option<(String, bool)> {
        let (draft, body) = (
            &self.version.draft,
            self.selection.map(|own| [self.written("name"), self.title(), own.body.id.to_string()]),
        );
        let time = |row: RowId| {
            let is_of =
                |own: &String| !own.is_empty() && Table::Changes.means(draft.get(row, "body"), own);
            let is_of_subject = body
                .as_ref()
                .map_or(draft.get(row, "body").is_empty(), |names| names.iter().any(is_of));
            let is_meant =
                is_of_subject && self.subject.table().means(draft.get(row, "setting"), name);
            is_meant
                .then(|| draft.value(row, "time"))
                .flatten()
                .filter(|&time| time < self.moment.frame.time || self.moment.is_now(time))
        };
        let times =
            draft.rows(Table::Changes).into_iter().filter_map(|row| Some((time(row)?, row)));
        times
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(time, row)| (self.text(row, "value"), self.moment.is_now(time)))
    }

    /// What the film or the room has for a field that the scene leaves open.
    fn implied(&self, name: &str) -> Option<String> {
        let (stage, last) = (self.room.stage, self.room.last_frame());
        match (self.subject, name) {
            (Subject::Room, "width") => Some(stage.width.to_string()),
            (Subject::Room, "height") => Some(stage.height.to_string()),
            (Subject::Room, "scale") => Some(brief(stage.scale, 5)),
            (Subject::Room, "origin") => Some(stage.origin.to_string()),
            (Subject::Room, "duration") => Some(brief(last as f64 / stage.fps, 5)),
            (Subject::Room, "frames") => Some(last.to_string()),
            (Subject::Row(Table::Bodies, _), "color") => {
                Some(self.selection?.body.color.to_string())
            }
            (Subject::Row(Table::Bodies, _), _) => {
                let present =
                    self.selection.and_then(|own| own.value(name)).map(|value| brief(value, 5));
                let of_room = Description::of(Table::Room, name)
                    .filter(|_| !matches!(name, "width" | "height"));
                present.or_else(|| {
                    [self.setting(name), of_room?.default().into()]
                        .into_iter()
                        .find(|text| !text.is_empty())
                })
            }
            _ => None,
        }
    }

    pub fn cell(&self, field: Description) -> Cell {
        let name = field.name();
        let is_later = goes_into_changes(self.subject, self.selection.as_ref(), field, self.moment);
        let has_moved = is_later && matches!(name, "x" | "y" | "vx" | "vy" | "angle" | "spin");
        let given = match is_later.then(|| self.changed(name)).flatten() {
            Some((text, is_now)) if is_now || !has_moved => text,
            _ if has_moved => String::new(),
            _ => self.written(name),
        };
        let is_given = !given.is_empty();
        let text = if is_given {
            given
        } else {
            self.implied(name).unwrap_or_else(|| field.default().into())
        };
        Cell { text, is_given, unit: typeset(&field.unit(self.version.scene.units)) }
    }

    /// The name of what the list is of.
    pub fn title(&self) -> String {
        match (self.subject, self.selection) {
            (Subject::Row(_, number), _) if number >= self.rows.len() => "a new row".into(),
            (Subject::Row(_, number), Some(Selection { body, .. })) => {
                let look =
                    &self.version.scene.looks[self.version.scene.rows[number].look() as usize];
                if look.name.is_empty() {
                    format!("body {}", body.id)
                } else {
                    look.name_of(&body).into()
                }
            }
            (Subject::Row(_, number), None) => format!("row {}", number + 1),
            (Subject::Room, _) => "room".into(),
            (Subject::List(_), _) => format!("rows: {}", self.rows.len()),
        }
    }

    /// The first cells of the row with this number.
    pub fn summary(&self, number: usize) -> String {
        let (draft, row) = (&self.version.draft, self.rows[number]);
        let names: Vec<&str> = match self.subject.table() {
            Table::Bodies => vec!["name", "sprite", "text", "x", "y"],
            table => descriptions(table)
                .into_iter()
                .flat_map(|(_, fields)| fields)
                .map(Description::name)
                .take(5)
                .collect(),
        };
        let cells: Vec<&str> = names
            .into_iter()
            .map(|name| draft.get(row, name))
            .filter(|text| !text.is_empty())
            .collect();
        if cells.is_empty() { format!("row {}", number + 1) } else { cells.join("   ") }
    }

    /// What can be picked for a field: its words, the names of bodies, or files in the scene's `folder`.
    pub fn choices(&self, field: Description, folder: &Path) -> Vec<String> {
        const MOST: usize = 12;
        let files = |kinds: &[&str]| {
            let entries = folder.join(".").read_dir().into_iter().flatten().flatten();
            let fitting =
                entries.filter(|entry| kinds.contains(&extension(&entry.path()).as_str()));
            let mut names: Vec<String> =
                fitting.filter_map(|entry| entry.file_name().into_string().ok()).collect();
            names.sort();
            names
        };
        let mut choices: Vec<String> = match field.name() {
            _ if !field.words().is_empty() => field.words().into_iter().map(String::from).collect(),
            "sprite" | "background" => files(&["png", "apng", "jpg", "jpeg", "gif", "bmp"]),
            "font" => files(&["ttf", "otf", "ttc"]),
            "sound" => files(&["wav"]),
            "notes" => files(&["mid", "midi"]),
            "a" | "b" | "body" | "with" | "on" | "orbit" | "follow" | "turn_with"
                if !field.takes_numbers() =>
            {
                self.version
                    .scene
                    .looks
                    .iter()
                    .map(|look| look.name.clone())
                    .filter(|name| !name.is_empty())
                    .take(4 * MOST)
                    .collect()
            }
            _ => Vec::new(),
        };
        choices.dedup();
        choices.truncate(MOST);
        choices
    }
}
