//! PyxDyn's `input.csv`: every object's pixels, then one row of corners a frame. See `classic.md`.

use std::io::{self, BufReader, BufWriter, Write};
use std::sync::Arc;

use super::reader::Stream;
use super::{Body, Frame, Header, Look, Motion, Shape, Source};
use crate::classic::{self, FirstRow, Paint, TRANSPARENT};
use crate::sheet::{Row, Sheet};
use crate::{Color, Diagnostic, Report, Stage, Walls};

const FPS: f64 = 60.0;

pub(super) struct Reader {
    sheet: Option<Sheet<BufReader<Stream>>>,
    bodies: Arc<Vec<Body>>,
    /// The corners of frame 0, as in a frame row.
    first_corners: Vec<f64>,
}

impl Reader {
    pub fn new(
        input: BufReader<Stream>,
        warnings: &mut Report,
    ) -> Result<(Header, Self), Diagnostic> {
        let mut sheet = Sheet::of_whole_numbers(input)?;
        let mut rows = content(&mut sheet);
        let first = first_row(&mut rows, warnings)?;
        let FirstRow { width, height, count } = FirstRow::read(&first)?;
        let mut header = Header {
            stage: stage(width, height),
            source: Source::ClassicFilm,
            ..Header::default()
        };
        let (mut bodies, mut first_corners) = (Vec::new(), Vec::new());
        for id in 0..count {
            let row = rows.next().ok_or_else(|| FirstRow::too_few(&first, id))??;
            if row.len() != 4 {
                let remedy =
                    "if this file is a scene, give it to `datagen` and play what that writes";
                return Err(row.error("an object must start with `x,y,width,height`", remedy));
            }
            first_corners.extend([row.cell(0).number()?, row.cell(1).number()?]);
            let size = classic::size(row.cell(2), row.cell(3))?;
            let (color, look) =
                Paint::from_rows(&row, size, &mut rows)?.into_look(&mut header.pictures);
            header.looks.push(look);
            let shape = Shape::Rectangle { width: size[0].into(), height: size[1].into() };
            let id = id as u32;
            bodies.push(Body { id, look: id, member: 0, shape, color, mass: None, fixed: false });
        }
        drop(rows);
        Ok((header, Self { sheet: Some(sheet), bodies: bodies.into(), first_corners }))
    }

    pub fn read(&mut self, frame: &mut Frame, warnings: &mut Report) -> Result<bool, Diagnostic> {
        let corners = match frame.index {
            0 => std::mem::take(&mut self.first_corners),
            _ => {
                let Some(row) = self.sheet.as_mut().and_then(|sheet| content(sheet).next()) else {
                    return Ok(false);
                };
                match row.and_then(|row| self.corners(&row)) {
                    Ok(corners) => corners,
                    Err(fault) => {
                        warnings.push(fault.lenient());
                        self.sheet = None;
                        return Ok(false);
                    }
                }
            }
        };
        *frame =
            frame_of(frame.index, self.bodies.clone(), corners.chunks(2).map(|at| [at[0], at[1]]));
        Ok(true)
    }

    fn corners(&self, row: &Row) -> Result<Vec<f64>, Diagnostic> {
        let wanted = 2 * self.bodies.len();
        let fault = match row.cells().find(|cell| cell.number().is_err()) {
            None if row.len() == wanted => return row.cells().map(|cell| cell.number()).collect(),
            Some(cell) => cell,
            None => row.cell(wanted),
        };
        let remedy = format!("a frame is a row of {wanted} numbers: x and y of each object");
        Err(fault.error("this is no frame row, so the animation ends here", remedy))
    }
}

fn content(
    sheet: &mut Sheet<BufReader<Stream>>,
) -> impl Iterator<Item = Result<Row, Diagnostic>> + use<'_> {
    sheet.filter(|row| !row.as_ref().is_ok_and(|row| row.is_comment() || row.is_fence()))
}

/// The first row that is no title.
fn first_row(
    rows: &mut impl Iterator<Item = Result<Row, Diagnostic>>,
    warnings: &mut Report,
) -> Result<Row, Diagnostic> {
    const MOST_TITLES: usize = 20;
    for row in rows.take(MOST_TITLES) {
        let row = row.map_err(|error| error.because("this is not a film"))?;
        if crate::scene::starts_named_scene(&row) || (row.is_mostly_numbers() && row.len() > 3) {
            let remedy = "give it to `datagen`, and play the film that it writes";
            return Err(row.error("this looks like a scene, not a film", remedy));
        }
        if row.is_mostly_numbers() {
            return Ok(row);
        }
        warnings.push(row.skipped_as_title());
    }
    Err(Diagnostic::error(
        "this is not a film",
        "name a `.flip` or `.csv` file that `datagen` wrote",
    ))
}

pub(crate) fn stage(width: u32, height: u32) -> Stage {
    let (background, walls) = (Color::WHITE, Walls::Open);
    Stage { width, height, scale: 1.0, fps: FPS, background, walls, ..Stage::default() }
}

fn frame_of(index: u64, bodies: Arc<Vec<Body>>, corners: impl Iterator<Item = [f64; 2]>) -> Frame {
    let centres = corners.zip(bodies.iter()).map(|([left, top], body)| {
        let [width, height] = body.shape.size();
        (left + width / 2.0, top + height / 2.0)
    });
    let (x, y) = centres.unzip();
    let motion = Motion { x, y, ..Motion::default() };
    Frame { index, time: index as f64 / FPS, bodies, motion, ..Frame::default() }
}

/// A body's size in whole pixels.
fn size(stage: &Stage, body: &Body) -> [f64; 2] {
    body.shape.size().map(|side| (side / stage.scale).round())
}

/// Every top-left corner in whole pixels, rounded half away from zero.
fn corners(stage: &Stage, frame: &Frame) -> impl Iterator<Item = [f64; 2]> {
    frame.bodies.iter().enumerate().map(move |(index, body)| {
        let [x, y] = stage.to_pixels([frame.motion.x[index], frame.motion.y[index]]);
        let [width, height] = size(stage, body);
        [(x - width / 2.0).round() + 0.0, (y - height / 2.0).round() + 0.0]
    })
}

/// A frame as it would come back from this encoding.
pub(crate) fn reduce(stage: &Stage, frame: &Frame) -> Frame {
    let bodies = frame.bodies.iter().map(|body| {
        let [width, height] = size(stage, body);
        Body { shape: Shape::Rectangle { width, height }, mass: None, ..*body }
    });
    frame_of(frame.index, Arc::new(bodies.collect()), corners(stage, frame))
}

fn cannot_hold() -> io::Error {
    let cause = "the classic format holds only the unchanging rectangles of a classic scene";
    io::Error::new(io::ErrorKind::InvalidInput, cause)
}

pub(super) struct Writer<W: Write> {
    output: BufWriter<W>,
    header: Header,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W, header: &Header) -> io::Result<Self> {
        let has_outline = |look: &Look| look.fluid || !look.path.elements().is_empty();
        if header.source == Source::NamedScene || header.looks.iter().any(has_outline) {
            return Err(cannot_hold());
        }
        Ok(Self { output: BufWriter::new(output), header: header.clone() })
    }

    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let stage = self.header.stage;
        if frame.bodies.iter().any(|body| !matches!(body.shape, Shape::Rectangle { .. })) {
            return Err(cannot_hold());
        }
        if frame.index == 0 {
            writeln!(self.output, "{},{},{}", stage.width, stage.height, frame.bodies.len())?;
            for (body, corner) in frame.bodies.iter().zip(corners(&stage, frame)) {
                self.write_object(body, corner)?;
            }
        } else {
            for (index, [left, top]) in corners(&stage, frame).enumerate() {
                write!(self.output, "{}{left},{top}", if index == 0 { "" } else { "," })?;
            }
            writeln!(self.output)?;
        }
        self.output.flush()
    }

    fn write_object(&mut self, body: &Body, [left, top]: [f64; 2]) -> io::Result<()> {
        let [width, height] = size(&self.header.stage, body);
        let solid = [body.color];
        let colors = self.header.picture(body).map_or(&solid[..], |picture| picture.pixels());
        let look = self.header.looks.get(body.look as usize);
        let mut gray = look.into_iter().flat_map(|look| &look.gray).cycle();
        if width * height > crate::limits::PIXELS as f64 {
            return Err(io::Error::other("an object is too large for the classic format"));
        }
        writeln!(self.output, "{left},{top},{width},{height}")?;
        for color in colors.iter().cycle().take((width * height) as usize) {
            let [red, green, blue, _] = color.0;
            let [red, green, blue] =
                if color.is_clear() { TRANSPARENT } else { [red, green, blue] };
            match gray.next() {
                Some(true) => writeln!(self.output, "{red}")?,
                _ => writeln!(self.output, "{red},{green},{blue}")?,
            }
        }
        Ok(())
    }
}
