//! Reads `setting,value` rows, from `[room]` and from the command line.

use super::pictures::Pictures;
use super::room::{Engine, Integrator, Room};
use super::settings::{SETTINGS, Setting};
use super::value::{Value, color};
use super::{Column, columns};
use crate::sheet::{Cell, Row};
use crate::words::{closest, fold};
use crate::{Diagnostic, Report, RoomShape, View, Walls, limits};

/// A room being filled in.
pub(super) struct RoomReader {
    pub room: Room,
    /// The settings that the file has given, with their lines.
    given: Vec<(&'static str, usize)>,
}

impl RoomReader {
    /// A room with every default.
    pub fn new(pictures: &mut Pictures) -> Self {
        let mut reader = Self { room: Room::default(), given: Vec::new() };
        for Setting { field, .. } in SETTINGS {
            let outcome =
                reader.apply(&Row::from_assignment(field.name(), field.default), pictures);
            debug_assert!(outcome.is_ok(), "the default of {} is invalid", field.name());
        }
        reader
    }

    /// Reads a row of `[room]`.
    pub fn read(&mut self, row: &Row, pictures: &mut Pictures) -> Result<(), Diagnostic> {
        if row.len() == 2 && fold(row.cell(0).text) == "setting" {
            return Ok(());
        }
        let name = self.apply(row, pictures)?.field.name();
        if row.cell(1).is_empty() {
            return Ok(());
        }
        let slot = match name {
            "frames" => "duration",
            "solver" => "turns",
            name => name,
        };
        if let Some((_, line)) = self.given.iter().find(|(given, _)| *given == slot) {
            let what =
                if slot == "duration" { "the film's length".into() } else { format!("`{slot}`") };
            let remedy = format!("line {line} sets it too: keep one of them");
            return Err(row.cell(0).error(format!("{what} is set twice"), remedy));
        }
        self.given.push((slot, row.line));
        Ok(())
    }

    /// Applies the command line's settings and checks the whole.
    pub fn finish(
        mut self,
        overrides: &[Row],
        pictures: &mut Pictures,
        report: &mut Report,
    ) -> Room {
        for row in overrides {
            let outcome = match row.cell(1) {
                value if value.is_empty() => {
                    Err(value.error("the value is missing", "write it after the `=`"))
                }
                _ => self.apply(row, pictures),
            };
            report.keep(outcome.map_err(|error| error.in_file("--set")));
        }
        report.keep(check(&self.room));
        self.room
    }

    fn apply(
        &mut self,
        row: &Row,
        pictures: &mut Pictures,
    ) -> Result<&'static Setting, Diagnostic> {
        let (name, cell) = (row.cell(0), row.cell(1));
        let setting = Setting::named(name.text).ok_or_else(|| unknown(name))?;
        if let Some(extra) = row.filled_from(2) {
            return Err(extra.error(
                format!("`{}` takes one value", setting.field.name()),
                "write one setting a row, decimals with a point, and remarks on a `#` line",
            ));
        }
        if cell.is_empty() {
            return Ok(setting);
        }
        match setting.field.read(cell)? {
            Value::Text(_) if setting.field.name() == "background" => {
                self.set_background(cell, pictures)?;
            }
            value => {
                let stored = (setting.store)(&mut self.room, &value);
                debug_assert!(stored.is_some(), "{} has the wrong kind", setting.field.name());
            }
        }
        Ok(setting)
    }

    fn set_background(&mut self, cell: Cell, pictures: &mut Pictures) -> Result<(), Diagnostic> {
        let stage = &mut self.room.stage;
        if Pictures::is_file_name(cell.text) {
            stage.backdrop = Some(pictures.find(cell)?);
        } else {
            (stage.background, stage.backdrop) = (color(cell)?, None);
        }
        Ok(())
    }
}

pub(super) fn unknown(name: Cell) -> Diagnostic {
    if fold(name.text) == "g" {
        return columns::ambiguous_g(name);
    }
    let known = SETTINGS.iter().flat_map(|setting| setting.field.names).copied();
    let remedy = match closest(name.text, known).and_then(Setting::named) {
        Some(setting) => format!("did you mean `{}`?", setting.field.name()),
        None if Column::named(name.text).is_some() => {
            "this is a column: put it in `[bodies]`".into()
        }
        None if name.text.contains(['=', ':']) => "write a setting as `name,value`".into(),
        None => "`datagen --help` lists the settings".into(),
    };
    name.error(format!("unknown setting {}", name.quoted()), remedy)
}

/// What no single setting shows.
pub(super) fn check(room: &Room) -> Result<(), Diagnostic> {
    /// Steps in one frame.
    const MOST_STEPS: f64 = 1e7;
    if room.last_frame() > limits::FRAMES {
        return Err(Diagnostic::error(
            format!("the film would have more than {} frames", limits::FRAMES),
            "`duration` is in seconds of film: lower it, and raise `time_scale` for more time",
        ));
    }
    if room.stage.room_shape == RoomShape::Circle && room.stage.walls == Walls::Wrap {
        return Err(Diagnostic::error(
            "a round room cannot wrap",
            "set `walls` to `bounce`, or `room_shape` to `rectangle`",
        ));
    }
    if room.engine == Engine::Tree && room.integrator == Integrator::Adaptive {
        return Err(Diagnostic::error(
            "the `adaptive` integrator cannot control its error under the `tree` engine's",
            "leave `engine` or `integrator` on `auto`",
        ));
    }
    if room.dt.is_some_and(|dt| room.frame_time() / dt > MOST_STEPS) {
        return Err(Diagnostic::error(
            format!("`dt` would cut each frame into more than {MOST_STEPS} steps"),
            "raise `dt` or leave it on `auto`, or lower `time_scale`",
        ));
    }
    Ok(())
}

impl View {
    /// Changes one view setting, given as in `[room]`.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), Diagnostic> {
        let mut reader =
            RoomReader { room: Room { view: self.clone(), ..Room::default() }, given: Vec::new() };
        reader.apply(&Row::from_assignment(name, value), &mut Pictures::new("".as_ref()))?;
        *self = reader.room.view;
        Ok(())
    }
}
