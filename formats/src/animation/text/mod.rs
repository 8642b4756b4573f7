//! The full text encoding: sections of CSV tables, one line a body and frame. See `text.md`.

mod bonds;
mod head;
mod path;
mod show;
mod tables;

use std::io::{self, Write};
use std::sync::Arc;

use bonds::{BondRow, GeometryRow, JointRow};
pub(super) use head::{head_from_bytes, head_to_bytes};
use serde::{Deserialize, Serialize};
use show::ShardRow;
use tables::{TableReader, TableWriter};

use super::cast::{CastChange, replace_if_changed};
use super::reader::Stream;
use super::{
    Body, Bond, BondGeometry, Frame, Header, Inertia, Rounding, Shape, Shard, Totals, check_version,
};
use crate::{Color, Diagnostic, ViewChange};

pub(super) const MAGIC: &str = "flipbook-animation";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct FrameRow {
    time: f64,
    position_step: Option<f64>,
    velocity_step: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct CastRow {
    id: u32,
    look: u32,
    member: u32,
    radius: Option<f64>,
    width: Option<f64>,
    height: Option<f64>,
    color: Color,
    mass: Option<f64>,
    fixed: bool,
    thickness: Option<f64>,
    arc: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct ValueRow {
    value: f64,
}

#[derive(Serialize, Deserialize)]
struct IdRow {
    id: u32,
}

#[derive(Deserialize)]
struct MotionRow {
    id: u32,
    x: f64,
    y: f64,
    vx: Option<f64>,
    vy: Option<f64>,
    angle: Option<f64>,
    spin: Option<f64>,
}

/// The lists that a frame has from the frame before, unless it says otherwise.
#[derive(Default)]
struct Lists {
    cast: Arc<Vec<Body>>,
    geometry: Arc<Vec<BondGeometry>>,
    inertias: Arc<Vec<Inertia>>,
    shards: Arc<Vec<Shard>>,
    view_changes: Arc<Vec<ViewChange>>,
}

pub(super) struct Writer<W: Write> {
    tables: TableWriter<W>,
    lists: Lists,
}

impl<W: Write> Writer<W> {
    pub fn new(output: W, header: &Header) -> io::Result<Self> {
        let mut tables = TableWriter::new(output);
        tables.row((MAGIC, VERSION))?;
        head::write(&mut tables, header)?;
        Ok(Self { tables, lists: Lists::default() })
    }

    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let rounding = frame.usable_rounding();
        let steps = Rounding::steps(rounding);
        let row = FrameRow { time: frame.time, position_step: steps[0], velocity_step: steps[2] };
        self.tables.table(&format!("frame {}", frame.index), [row])?;
        self.tables.table("totals", frame.totals)?;

        let change = CastChange::between(&self.lists.cast, &frame.bodies);
        self.lists.cast = frame.bodies.clone();
        self.tables.table("gone", change.gone.into_iter().map(|id| IdRow { id }))?;
        self.tables.table("cast", change.fresh.into_iter().map(CastRow::from))?;

        let columns = super::Motion::NAMES.into_iter().zip(frame.motion.columns()).zip(steps);
        let columns: Vec<_> = columns.filter(|((_, values), _)| !values.is_empty()).collect();
        self.tables.title("bodies")?;
        self.tables.row(("id", columns.iter().map(|((name, _), _)| name).collect::<Vec<_>>()))?;
        let mut cells = Vec::new();
        for (index, body) in frame.bodies.iter().enumerate() {
            cells.clear();
            cells.extend(columns.iter().map(|&((_, values), step)| match step {
                Some(step) => Rounding::count(values[index], step) as f64 * step,
                None => values[index],
            }));
            self.tables.row((body.id, &cells))?;
        }

        bonds::write(&mut self.tables, frame)?;
        self.write_measurements(frame)?;
        self.write_show(frame)?;
        self.tables.table("events", &frame.events)?;
        self.tables.title("end frame")?;
        self.tables.flush()
    }

    fn write_measurements(&mut self, frame: &Frame) -> io::Result<()> {
        let Self { tables, lists } = self;
        if replace_if_changed(&mut lists.geometry, &frame.bond_geometry) {
            tables.section("bond geometry", lists.geometry.iter().map(GeometryRow::of))?;
        }
        if replace_if_changed(&mut lists.inertias, &frame.inertias) {
            tables.section("inertias", lists.inertias.iter())?;
        }
        if let Some(forces) = &frame.forces {
            tables.section("forces", forces.iter())?;
        }
        tables.table("contact impulses", &frame.contact_impulses)?;
        tables.table("values", frame.variables.iter().map(|&value| ValueRow { value }))
    }

    fn write_show(&mut self, frame: &Frame) -> io::Result<()> {
        let Self { tables, lists } = self;
        let shards = CastChange::between(&lists.shards, &frame.shards);
        lists.shards = frame.shards.clone();
        tables.table("gone shards", shards.gone.into_iter().map(|id| IdRow { id }))?;
        tables.table("shards", shards.fresh.iter().map(ShardRow::of))?;
        if replace_if_changed(&mut lists.view_changes, &frame.view_changes) {
            tables.section("view changes", lists.view_changes.iter().map(show::view_change_row))?;
        }
        tables.table("texts", frame.texts.iter().map(show::text_row))?;
        tables.table("cues", &frame.cues)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.tables.title("end")?;
        self.tables.flush()
    }
}

pub(super) struct Reader {
    tables: TableReader<Stream>,
    lists: Lists,
    is_cut: bool,
}

impl Reader {
    pub fn new(input: Stream) -> Result<(Header, Self), Diagnostic> {
        let mut tables = TableReader::new(input);
        let (_, version): (String, u32) = tables.bare_row()?;
        check_version(version, VERSION)?;
        let header = head::read(&mut tables)?;
        Ok((header, Self { tables, lists: Lists::default(), is_cut: false }))
    }

    pub fn is_cut(&self) -> bool {
        self.is_cut
    }

    pub fn read(&mut self, header: &Header, frame: &mut Frame) -> Result<bool, Diagnostic> {
        if self.is_cut || self.tables.peek_title().is_ok_and(|title| title == Some("end")) {
            return Ok(false);
        }
        match self.read_frame(header, frame) {
            Ok(()) => Ok(true),
            Err(_) if self.tables.is_at_last_line() => {
                self.is_cut = true;
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    fn read_frame(&mut self, header: &Header, frame: &mut Frame) -> Result<(), Diagnostic> {
        let Self { tables, lists, .. } = self;
        tables.expect(&format!("frame {}", frame.index))?;
        let row: FrameRow = tables.only_row()?;
        frame.time = row.time;
        frame.rounding = (row.position_step.zip(row.velocity_step))
            .map(|(position, velocity)| Rounding { position, velocity });
        frame.totals = None;
        (frame.bonds, frame.loads) = Default::default();
        (frame.events, frame.forces, frame.contact_impulses, frame.variables) = Default::default();
        (frame.texts, frame.cues) = Default::default();
        frame.motion.columns_mut().into_iter().for_each(Vec::clear);

        let (mut change, mut shards, mut ids) =
            (CastChange::default(), CastChange::default(), Vec::new());
        loop {
            match tables.title()?.as_str() {
                "totals" => frame.totals = Some(tables.only_row::<Totals>()?),
                "gone" => change.gone = tables.rows(|row: IdRow| Ok(row.id))?,
                "cast" => change.fresh = tables.rows(CastRow::into_body)?,
                "bodies" => ids = tables.rows(|row: MotionRow| row.add_to(frame))?,
                "bonds" => {
                    frame.bonds =
                        tables.rows(|row: BondRow| Ok(row.add_to(&mut frame.loads)))?.into()
                }
                "joints" => {
                    let kinds = tables.rows(|row: JointRow| Ok((row.id, row.kind)))?;
                    let bonds: &mut Vec<Bond> = Arc::make_mut(&mut frame.bonds);
                    Bond::restore_kinds(bonds, kinds).map_err(|cause| tables.fault(cause))?;
                }
                "bond geometry" => {
                    lists.geometry = tables.rows(GeometryRow::into_geometry)?.into();
                    BondGeometry::check(&lists.geometry).map_err(|cause| tables.fault(cause))?;
                }
                "inertias" => {
                    lists.inertias = tables.rows(Ok)?.into();
                    Inertia::check(&lists.inertias).map_err(|cause| tables.fault(cause))?;
                }
                "forces" => frame.forces = Some(tables.rows(Ok)?),
                "contact impulses" => frame.contact_impulses = tables.rows(Ok)?,
                "values" => frame.variables = tables.rows(|row: ValueRow| Ok(row.value))?,
                "gone shards" => shards.gone = tables.rows(|row: IdRow| Ok(row.id))?,
                "shards" => shards.fresh = tables.rows(ShardRow::into_shard)?,
                "view changes" => lists.view_changes = tables.rows(show::view_change_of)?.into(),
                "texts" => frame.texts = tables.rows(show::text_of)?,
                "cues" => frame.cues = tables.rows(Ok)?,
                "events" => frame.events = tables.rows(Ok)?,
                "end frame" => break,
                title if title.starts_with("frame ") => {
                    return Err(tables.fault("`[end frame]` is missing before this line"));
                }
                _ => tables.skip_section()?,
            }
        }
        if !change.is_empty() {
            lists.cast = Arc::new(change.apply(&lists.cast));
            header.check_bodies(&lists.cast).map_err(|cause| tables.fault(cause))?;
        }
        frame.bodies = lists.cast.clone();
        if !ids.into_iter().eq(lists.cast.iter().map(|body| body.id)) || !frame.is_even() {
            return Err(tables.fault("this frame's `[bodies]` do not match its cast"));
        }
        (frame.bond_geometry, frame.inertias) = (lists.geometry.clone(), lists.inertias.clone());
        if !shards.is_empty() {
            lists.shards = Arc::new(shards.apply(&lists.shards));
        }
        let has_shards = replace_if_changed(&mut frame.shards, &lists.shards);
        if replace_if_changed(&mut frame.view_changes, &lists.view_changes) || has_shards {
            Header::check_show(frame).map_err(|cause| tables.fault(cause))?;
        }
        header.check_measurements(frame).map_err(|cause| tables.fault(cause))
    }
}

impl MotionRow {
    fn add_to(self, frame: &mut Frame) -> Result<u32, &'static str> {
        let values = [Some(self.x), Some(self.y), self.vx, self.vy, self.angle, self.spin];
        if !values.iter().flatten().all(|value| value.is_finite()) {
            return Err("a number is not finite");
        }
        frame
            .motion
            .columns_mut()
            .into_iter()
            .zip(values)
            .for_each(|(column, value)| column.extend(value));
        Ok(self.id)
    }
}

impl CastRow {
    fn into_body(self) -> Result<Body, &'static str> {
        let Self { id, look, member, radius, width, height, color, mass, fixed, thickness, arc } =
            self;
        let shape = Shape::from_measures([radius, width, height])
            .ok_or("a body needs a radius, or a width and a height")?;
        let shape = match (shape, thickness, arc) {
            (_, None, None) => shape,
            (Shape::Disc { radius }, Some(thickness), Some(arc)) => {
                Shape::Ring { radius, thickness, arc }
            }
            _ => return Err("a ring needs a radius, a thickness and an arc"),
        };
        Ok(Body { id, look, member, shape, color, mass, fixed })
    }
}

impl From<Body> for CastRow {
    fn from(Body { id, look, member, shape, color, mass, fixed }: Body) -> Self {
        let [radius, width, height] = shape.measures();
        let [thickness, arc] = shape.ring_measures();
        Self { id, look, member, radius, width, height, color, mass, fixed, thickness, arc }
    }
}
