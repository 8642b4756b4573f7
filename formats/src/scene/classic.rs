//! The classic dialect: PyxDyn's rows of numbers.

use super::files::Files;
use super::pictures::Pictures;
use super::room::{Integrator, Length, Room, Side};
use super::room_reader::RoomReader;
use super::value::{Bounds, Value};
use super::variables::Variables;
use super::{BodyRow, Column, Scene};
use crate::animation::Look;
use crate::animation::SceneInputs;
use crate::classic::{self, FirstRow, Paint};
use crate::sheet::{Cell, Row};
use crate::{Color, Diagnostic, Report, Walls, limits};

/// The constant of gravitation that PyxDyn uses.
const G: f64 = 6.67408e-11;

/// An object row: lengths in pixels, the rest in SI units.
struct Object {
    line: usize,
    corner: [f64; 2],
    size: [u32; 2],
    density: f64,
    velocity: [f64; 2],
    paint: Paint,
}

pub(super) fn read(
    rows: impl Iterator<Item = Result<Row, Diagnostic>>,
    files: Files,
    overrides: &[Row],
    variables: &Variables,
    report: &mut Report,
) -> Scene {
    let mut asides = Report::default();
    let mut rows = rows.filter_map(|row| asides.keep(row).filter(|row| !row.is_comment()));
    let mut pictures = Pictures::new(files);
    let mut room = RoomReader::new(variables, &mut pictures);
    let objects = match rows.next() {
        Some(first) => read_objects(&first, &mut rows, &mut room.room, &mut pictures, report),
        None => Err(Diagnostic::error(
            "there is no scene in this file",
            "start with `[room]`, a header such as `x,y,radius`, or `width,height,count` in \
             numbers; `datagen new` lists samples",
        )),
    };
    let objects = report.keep(objects).unwrap_or_default();
    report.absorb(asides);
    let mut room = room.finish(overrides, &mut pictures, report);
    if std::mem::take(&mut room.turns) {
        let remedy = "`play edit` saves it as a named scene, whose bodies can";
        report.push(Diagnostic::warning("the objects of a classic scene never turn", remedy));
    }
    let mut scene = Scene {
        room,
        pictures: pictures.all,
        images: pictures.files,
        inputs: SceneInputs { overrides: Vec::new(), files: pictures.contents },
        is_classic: true,
        ..Scene::default()
    };
    objects.into_iter().for_each(|object| add(&mut scene, object));
    scene
}

fn read_objects(
    first: &Row,
    rows: &mut impl Iterator<Item = Row>,
    room: &mut Room,
    pictures: &mut Pictures,
    report: &mut Report,
) -> Result<Vec<Object>, Diagnostic> {
    let FirstRow { width, height, count } = FirstRow::read(first)?;
    let pixel_size = optional(first.cell(3), "the pixel size", Bounds::Positive)?;
    let time_step = optional(first.cell(4), "the time step", Bounds::Positive)?;
    let steps = Some(first.cell(5)).filter(|cell| !cell.is_empty());
    let steps =
        steps.map(|cell| cell.whole("the number of steps", 0..=limits::FRAMES)).transpose()?;
    if let Some(extra) = first.filled_from(6) {
        let remedy = "the first row is `width,height,count,pixel_size,time_step,steps`";
        report.push(extra.error("cells after `steps` are ignored", remedy).lenient());
    }

    let (mut objects, mut found) = (Vec::new(), 0);
    while found < count && !report.is_full() {
        let Some(row) = rows.next() else { return Err(FirstRow::too_few(first, found)) };
        if row.is_title() {
            report.push(row.skipped_as_title());
            continue;
        }
        found += 1;
        let object = read_object(&row, rows, pictures, report);
        let has_pixel_rows = (2..5).all(|index| row.cell(index).is_empty());
        match object {
            // After a fault among pixel rows there is no telling where the next object starts.
            Err(error) if has_pixel_rows => return Err(error),
            object => objects.extend(report.keep(object)),
        }
    }
    if let Some(extra) = rows.next().filter(|_| found == count) {
        let cause = format!("the first row announces {count} objects, so the rest is ignored");
        report.push(extra.error(cause, "raise the count to use this row").lenient());
        if count == 0 {
            return Err(super::no_body());
        }
    }

    let moves = objects.iter().any(|object| object.velocity != [0.0; 2]);
    let time_step = time_step.unwrap_or(1.0 / room.stage.fps);
    room.sides = [width, height].map(Side::Pixels);
    room.stage.scale = pixel_size.unwrap_or(1.0);
    room.stage.background = Color::WHITE;
    room.stage.walls = Walls::Open;
    room.length = Length::LastFrame(steps.unwrap_or(if moves { 600 } else { 0 }));
    room.time_scale = time_step * room.stage.fps;
    room.dt = Some(time_step);
    room.integrator = Integrator::Euler;
    room.attraction = G;
    room.turns = false;
    Ok(objects)
}

fn read_object(
    row: &Row,
    rows: &mut impl Iterator<Item = Row>,
    pictures: &mut Pictures,
    report: &mut Report,
) -> Result<Object, Diagnostic> {
    const FORM: &str = "an object is `x,y,r,g,b,width,height,density,vx,vy`";
    if let Some(extra) = row.filled_from(10) {
        return Err(extra.error("the object has too many cells", FORM));
    }
    let place = |index| Bounds::Any.check(row.cell(index), "a position");
    let corner = [place(0)?, place(1)?];
    let size = match (row.cell(5), row.cell(6)) {
        (width, height) if width.is_empty() && height.is_empty() => [1, 1],
        (width, height) => classic::size(width, height)?,
    };
    pictures.reserve(size.map(|side| side as usize), row.cell(5))?;
    let density = optional(row.cell(7), "the density", Bounds::Positive)?.unwrap_or(1000.0);
    let speed = |index| Ok(optional(row.cell(index), "a velocity", Bounds::Any)?.unwrap_or(0.0));
    let velocity = [speed(8)?, speed(9)?];
    let paint = match [2, 3, 4].map(|index| row.cell(index).is_empty()) {
        [true, true, true] => Paint::from_rows(row, size, rows.map(Ok))?,
        [false, false, true] if row.len() == 4 => {
            let remedy = format!("{FORM}; if this is an animation, give it to `play`");
            return Err(row.error("the object has four cells", remedy));
        }
        _ => Paint::from_cells(row, 2)?,
    };
    if row.len() == 5 {
        let [x, y, gray, width, height] = [0, 1, 2, 3, 4].map(|index| row.cell(index).text);
        let remedy = format!("for a gray rectangle write `{x},{y},{gray},,,{width},{height}`");
        report.push(row.error("five cells are read as one pixel, `x,y,r,g,b`", remedy).lenient());
    }
    Ok(Object { line: row.line, corner, size, density, velocity, paint })
}

fn optional(cell: Cell, what: &str, bounds: Bounds) -> Result<Option<f64>, Diagnostic> {
    (!cell.is_empty()).then(|| bounds.check(cell, what)).transpose()
}

/// Adds the object as a rectangle, where the room's axes put its pixels.
fn add(scene: &mut Scene, object: Object) {
    let stage = scene.room.stage;
    let [width, height] = object.size.map(f64::from);
    let [x, y] = stage.to_scene([object.corner[0] + width / 2.0, object.corner[1] + height / 2.0]);
    let numbers = [
        (Column::X, x),
        (Column::Y, y),
        (Column::Vx, object.velocity[0]),
        (Column::Vy, object.velocity[1] * stage.down() + 0.0),
        (Column::Width, width * stage.scale),
        (Column::Height, height * stage.scale),
        (Column::Mass, width * height * stage.scale * stage.scale * object.density),
    ];
    let mut values = numbers.map(|(column, value)| (column, Value::number(value))).to_vec();
    let (color, look): (Color, Look) = object.paint.into_look(&mut scene.pictures);
    values.push((Column::Color, Value::Colors([color].into())));
    let look = scene.add_look(look);
    scene.rows.push(BodyRow { line: object.line, look, values, ..BodyRow::default() });
}
