//! A film's header as text. The text encoding starts with it, and `.flip` holds it in a record.

mod looks;
mod sound;

use std::io::{self, Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use looks::LookRow;
use serde::{Deserialize, Serialize};
use sound::SoundRow;

use super::tables::{TableReader, TableWriter};
use crate::animation::{Header, Source, Variable, damaged};
use crate::sheet::{as_text_cell, from_text_cell};
use crate::sound::Recording;
use crate::{
    Caption, Color, Corner, Diagnostic, Font, Graph, GraphKind, GraphPlace, Picture, UnitSystem,
    View, limits,
};

/// Stands for the infinite length of trails that never fade, which older readers would refuse.
const ENDLESS: f64 = 1e300;

#[derive(Serialize, Deserialize)]
struct FilmRow {
    source: Source,
    units: Option<UnitSystem>,
    sound: Option<bool>,
}

#[derive(Serialize, Deserialize)]
struct GraphRow {
    kind: GraphKind,
    y: String,
    x: String,
    body: String,
    corner: Option<Corner>,
    left: Option<f64>,
    top: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
}

pub(super) fn write(tables: &mut TableWriter<impl Write>, header: &Header) -> io::Result<()> {
    let sound = header.soundtrack.has_impacts.then_some(true);
    tables.table("film", [FilmRow { source: header.source, units: header.units, sound }])?;
    tables.table("room", [header.stage])?;
    let is_shown_plainly = header.view == View::default();
    let view = View { trails: header.view.trails.min(ENDLESS), ..header.view.clone() };
    tables.table("view", (!is_shown_plainly).then(|| view_with(view, escaped)))?;
    tables.table(
        "text",
        header.captions.iter().map(|caption| caption_with(caption.clone(), escaped)),
    )?;
    let variables = header.variables.iter().cloned();
    tables.table("variables", variables.map(|variable| variable_with(variable, escaped)))?;
    tables.table("graphs", header.graphs.iter().map(GraphRow::of))?;
    tables.table("looks", header.looks.iter().enumerate().map(LookRow::of))?;
    for picture in &header.pictures {
        tables.title("picture")?;
        picture.pixels().chunks(picture.width() as usize).try_for_each(|row| tables.row(row))?;
    }
    tables.table("sounds", header.soundtrack.sounds.iter().map(SoundRow::of))?;
    for recording in &header.soundtrack.recordings {
        write_file(tables, "recording", recording.bytes())?;
    }
    if let Some(font) = &header.font {
        write_file(tables, "font", font.bytes())?;
    }
    tables.title("end header")
}

pub(super) fn read(tables: &mut TableReader<impl Read>) -> Result<Header, Diagnostic> {
    let mut header = Header::default();
    let mut allowance = limits::PIXELS as usize;
    let mut bytes_left = (limits::RECORDINGS + limits::FILE) as usize;
    loop {
        match tables.title()?.as_str() {
            "film" => {
                let FilmRow { source, units, sound } = tables.only_row()?;
                (header.source, header.units) = (source, units);
                header.soundtrack.has_impacts = sound.unwrap_or_default();
            }
            "room" => header.stage = tables.only_row()?,
            "view" => header.view = view_with(tables.only_row()?, unescaped),
            "text" => header.captions = tables.rows(|row| Ok(caption_with(row, unescaped)))?,
            "variables" => {
                header.variables = tables.rows(|row| Ok(variable_with(row, unescaped)))?
            }
            "graphs" => header.graphs = tables.rows(GraphRow::into_graph)?,
            "looks" => header.looks = tables.rows(LookRow::into_look)?,
            "picture" => header.pictures.push(read_picture(tables, &mut allowance)?),
            "sounds" => header.soundtrack.sounds = tables.rows(SoundRow::into_sound)?,
            "recording" => header.soundtrack.recordings.push(read_file(
                tables,
                &mut bytes_left,
                Recording::new,
            )?),
            "font" => header.font = Some(read_file(tables, &mut bytes_left, Font::new)?),
            "end header" => break,
            _ => tables.skip_section()?,
        }
    }
    if header.view.trails >= ENDLESS {
        header.view.trails = f64::INFINITY;
    }
    header.check().map_err(damaged)?;
    Ok(header)
}

pub(super) fn escaped(text: &str) -> String {
    as_text_cell(text).into_owned()
}

pub(super) fn unescaped(cell: &str) -> String {
    from_text_cell(cell).to_owned()
}

fn view_with(view: View, respell: fn(&str) -> String) -> View {
    View { follow: respell(&view.follow), turn_with: respell(&view.turn_with), ..view }
}

fn variable_with(variable: Variable, respell: fn(&str) -> String) -> Variable {
    Variable { name: respell(&variable.name), unit: respell(&variable.unit), ..variable }
}

fn caption_with(caption: Caption, respell: fn(&str) -> String) -> Caption {
    Caption { body: respell(&caption.body), text: respell(&caption.text), ..caption }
}

/// Writes the content of a file as lines of Base64.
fn write_file(tables: &mut TableWriter<impl Write>, title: &str, bytes: &[u8]) -> io::Result<()> {
    const BYTES_IN_A_LINE: usize = 3 * 1024;
    tables.title(title)?;
    bytes.chunks(BYTES_IN_A_LINE).try_for_each(|line| tables.row(BASE64_STANDARD.encode(line)))
}

fn read_file<T>(
    tables: &mut TableReader<impl Read>,
    allowance: &mut usize,
    decode: fn(Vec<u8>) -> Result<T, String>,
) -> Result<T, Diagnostic> {
    let mut bytes = Vec::new();
    while let Some(mut cells) = tables.cells()? {
        let line = BASE64_STANDARD.decode_vec(cells.next().unwrap_or_default(), &mut bytes);
        if line.is_err() || bytes.len() > *allowance {
            return Err(tables.fault("this line of a file is wrong, or past the limit"));
        }
    }
    *allowance -= bytes.len();
    decode(bytes).map_err(|cause| tables.fault(format_args!("the file before this line: {cause}")))
}

fn read_picture(
    tables: &mut TableReader<impl Read>,
    allowance: &mut usize,
) -> Result<Picture, Diagnostic> {
    let (mut pixels, mut width) = (Vec::new(), 0);
    while let Some(cells) = tables.cells()? {
        let row: Option<Vec<Color>> = cells.map(Color::from_css).collect();
        let row = row.filter(|row| (width == 0 || row.len() == width) && row.len() <= *allowance);
        let row =
            row.ok_or_else(|| tables.fault("this row of a picture is wrong, or past the limit"))?;
        (width, *allowance) = (row.len(), *allowance - row.len());
        pixels.extend(row);
    }
    Picture::new(width as u32, pixels).ok_or_else(|| tables.fault("a picture has no pixels"))
}

impl GraphRow {
    fn of(graph: &Graph) -> Self {
        let (corner, [left, top, width, height]) = match graph.place {
            GraphPlace::Corner(corner) => (Some(corner), [None; 4]),
            GraphPlace::Box(numbers) => (None, numbers.map(Some)),
        };
        let [y, x, body] = [&graph.y, &graph.x, &graph.body].map(|text| escaped(text));
        Self { kind: graph.kind, y, x, body, corner, left, top, width, height }
    }

    fn into_graph(self) -> Result<Graph, &'static str> {
        let place = match (self.corner, [self.left, self.top, self.width, self.height]) {
            (Some(corner), _) => GraphPlace::Corner(corner),
            (None, [Some(left), Some(top), Some(width), Some(height)]) => {
                GraphPlace::Box([left, top, width, height])
            }
            _ => return Err("a graph needs a corner or a box"),
        };
        let [y, x, body] = [self.y, self.x, self.body].map(|cell| unescaped(&cell));
        Ok(Graph { y, x, body, kind: self.kind, place })
    }
}

pub(in crate::animation) fn head_to_bytes(header: &Header, output: impl Write) -> io::Result<()> {
    let mut tables = TableWriter::new(output);
    write(&mut tables, header)?;
    tables.flush()
}

pub(in crate::animation) fn head_from_bytes(input: impl Read) -> Result<Header, Diagnostic> {
    read(&mut TableReader::new(input))
}
