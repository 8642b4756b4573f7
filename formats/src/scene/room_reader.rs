//! Reads `setting,value` rows, from `[room]` and from the command line.

use super::colors::color;
use super::files::Files;
use super::pictures::Pictures;
use super::room::{Engine, EventDetail, Integrator, Room, Side};
use super::settings::{SETTINGS, Setting};
use super::value::Value;
use super::variables::Variables;
use super::{Column, RoomEdit, heading};
use crate::animation::FileContent;
use crate::animation::Header;
use crate::sheet::{Cell, Row};
use crate::words::{closest, fold};
use crate::{Diagnostic, Font, Origin, Report, RoomShape, View, Walls, limits};

/// A room being filled in.
pub(super) struct RoomReader<'a> {
    pub room: Room,
    /// The settings that the file has given, with their lines.
    given: Vec<(&'static str, usize)>,
    /// The latest value of each setting that the file or the command line has given.
    pub edits: Vec<RoomEdit>,
    variables: &'a Variables,
}

impl<'a> RoomReader<'a> {
    /// A room with every default.
    pub fn new(variables: &'a Variables, pictures: &mut Pictures) -> Self {
        let mut reader = Self::of(Room::default(), variables);
        for Setting { field, .. } in SETTINGS {
            let outcome =
                reader.apply(&Row::from_assignment(field.name(), field.default), pictures);
            debug_assert!(outcome.is_ok(), "the default of {} is invalid", field.name());
        }
        reader.edits.clear();
        reader
    }

    fn of(room: Room, variables: &'a Variables) -> Self {
        Self { room, given: Vec::new(), edits: Vec::new(), variables }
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
        &mut self,
        overrides: &[Row],
        pictures: &mut Pictures,
        report: &mut Report,
    ) -> Room {
        for row in overrides {
            let outcome = match row.cell(1) {
                value if value.is_empty() => {
                    Err(value.error("the value is missing", "write it after the `=`"))
                }
                _ if self.variables.find(row.cell(0).text).is_some() => continue,
                _ => self.apply(row, pictures),
            };
            report.keep(outcome.map_err(|error| error.in_file("--set")));
        }
        report.keep(self.set_size().and_then(|()| check(&self.room)));
        if !self.is_given("zoom") {
            self.room.view.fill_picture(&self.room.stage);
        }
        self.room.clone()
    }

    fn is_given(&self, name: &str) -> bool {
        self.edits.iter().any(|edit| edit.0.field.name() == name)
    }

    /// Gives the picture its size, and a room that is sized in units its scale and origin too.
    fn set_size(&mut self) -> Result<(), Diagnostic> {
        /// The pixels along the longer side of a room that is sized in units.
        const LONGER_SIDE: f64 = 1280.0;
        const USUAL_SHAPE: f64 = 16.0 / 9.0;
        let [has_width, has_height, has_scale, has_origin] =
            ["width", "height", "scale", "origin"].map(|name| self.is_given(name));
        let stage = &mut self.room.stage;
        let size = match self.room.sides {
            [Side::Pixels(width), Side::Pixels(height)] => {
                (stage.width, stage.height) = (width, height);
                return Ok(());
            }
            [Side::Length(width), Side::Length(height)] => [width, height],
            [Side::Length(width), _] if !has_height => [width, width / USUAL_SHAPE],
            [_, Side::Length(height)] if !has_width => [height * USUAL_SHAPE, height],
            _ => {
                return Err(Diagnostic::error(
                    "only one of the room's `width` and `height` has a unit",
                    "give both a unit, as in `4 m`; `scale` then sets the length of a pixel",
                ));
            }
        };
        if !has_scale {
            stage.scale = size[0].max(size[1]) / LONGER_SIDE;
        }
        if !has_origin {
            stage.origin = Origin::BottomLeft;
        }
        let pixels = size.map(|side| (side / stage.scale).round());
        if !pixels.iter().all(|side| (1.0..=limits::SIDE.into()).contains(side)) {
            let [width, height] = pixels.map(super::context::shown);
            return Err(Diagnostic::error(
                format!("the picture would be {width} by {height} pixels"),
                format!("choose the size and `scale` for 1 to {} pixels a side", limits::SIDE),
            ));
        }
        [stage.width, stage.height] = pixels.map(|side| side as u32);
        Ok(())
    }

    fn apply(
        &mut self,
        row: &Row,
        pictures: &mut Pictures,
    ) -> Result<&'static Setting, Diagnostic> {
        let (name, cell) = (row.cell(0), row.cell(1));
        let setting = Setting::named(name.text).ok_or_else(|| unknown(name, self.variables))?;
        if let Some(extra) = row.filled_from(2) {
            return Err(extra.error(
                format!("`{}` takes one value", setting.field.name()),
                match cell.text.contains('(') {
                    true => {
                        "put `;` between the arguments of a function, or quotes around the cell"
                    }
                    false => {
                        "write one setting a row, decimals with a point, and remarks on a `#` line"
                    }
                },
            ));
        }
        if cell.is_empty() {
            return Ok(setting);
        }
        match setting.read(name, cell, self.variables)? {
            Value::Text(_) if setting.field.name() == "background" => {
                self.set_background(cell, pictures)?;
            }
            Value::Text(_) if setting.field.name() == "font" => {
                let remedy = "name a TrueType or OpenType file";
                self.room.font = Some(pictures.read_file(cell, remedy, Font::new)?);
                pictures.note(cell, FileContent::Font);
            }
            value => {
                let stored = (setting.store)(&mut self.room, &value);
                debug_assert!(stored.is_some(), "{} has the wrong kind", setting.field.name());
                self.edits.retain(|edit| edit.0.field.name() != setting.field.name());
                self.edits.push(RoomEdit(setting, value));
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

pub(super) fn unknown(name: Cell, variables: &Variables) -> Diagnostic {
    let names = variables.list.iter().map(|variable| variable.name.as_str());
    if let Some(variable) = closest(name.text, names) {
        let remedy = format!("did you mean the variable `{variable}` of `[variables]`?");
        return name.error(format!("unknown setting {}", name.quoted()), remedy);
    }
    if fold(name.text) == "g" {
        return heading::ambiguous_g(name);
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
    if room.sound && room.events == EventDetail::Structural {
        return Err(Diagnostic::error(
            "`sound` needs the impacts, which `events` leaves out of the film",
            "leave `events` on `auto`, or choose the impacts to be heard in `[sound]`",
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
        self.set_for(&Header::default(), name, value)
    }

    /// The same for the film with this header, to whose units a value with a unit is converted.
    pub fn set_for(&mut self, film: &Header, name: &str, value: &str) -> Result<(), Diagnostic> {
        let variables = Variables::none_in(film.units.unwrap_or_default());
        let mut reader = RoomReader::of(Room { view: self.clone(), ..Room::default() }, &variables);
        reader.apply(
            &Row::from_assignment(name, value),
            &mut Pictures::new(Files::Folder("".as_ref())),
        )?;
        *self = reader.room.view;
        Ok(())
    }
}
