//! A film's header as text. The text encoding starts with it, and `.flip` holds it in a record.

mod looks;

use std::io::{self, Read, Write};

use looks::LookRow;
use serde::{Deserialize, Serialize};

use super::tables::{TableReader, TableWriter};
use crate::animation::{Header, Source, Variable, damaged};
use crate::sheet::{as_text_cell, from_text_cell};
use crate::{
    Caption, Color, Corner, Diagnostic, Graph, GraphKind, GraphPlace, Picture, UnitSystem, View,
    limits,
};

/// Stands for the infinite length of trails that never fade, which older readers would refuse.
const ENDLESS: f64 = 1e300;

#[derive(Serialize, Deserialize)]
struct FilmRow {
    source: Source,
    units: Option<UnitSystem>,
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
    tables.table("film", [FilmRow { source: header.source, units: header.units }])?;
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
    tables.title("end header")
}

pub(super) fn read(tables: &mut TableReader<impl Read>) -> Result<Header, Diagnostic> {
    let mut header = Header::default();
    let mut allowance = limits::PIXELS as usize;
    loop {
        match tables.title()?.as_str() {
            "film" => FilmRow { source: header.source, units: header.units } = tables.only_row()?,
            "room" => header.stage = tables.only_row()?,
            "view" => header.view = view_with(tables.only_row()?, unescaped),
            "text" => header.captions = tables.rows(|row| Ok(caption_with(row, unescaped)))?,
            "variables" => {
                header.variables = tables.rows(|row| Ok(variable_with(row, unescaped)))?
            }
            "graphs" => header.graphs = tables.rows(GraphRow::into_graph)?,
            "looks" => header.looks = tables.rows(LookRow::into_look)?,
            "picture" => header.pictures.push(read_picture(tables, &mut allowance)?),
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

fn escaped(text: &str) -> String {
    as_text_cell(text).into_owned()
}

fn unescaped(cell: &str) -> String {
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
