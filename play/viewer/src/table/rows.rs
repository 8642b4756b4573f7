//! The columns and the rows of each table.

use std::io;
use std::sync::LazyLock;

use flipbook_formats::animation::{BodyColumn, Frame, Header, Totals};
use flipbook_formats::as_text_cell;
use flipbook_formats::formula::unit_of;
use flipbook_render::Shot;
use flipbook_render::truth::Truth;
use serde::Serialize;

use super::Table;

/// The quantities of `bodies` that stand before the box in pixels, and those after it.
const BODY_NAMES: [&str; 2] =
    ["x,y,vx,vy,angle,spin,mass,radius,width,height", "ax,ay,px,py,kinetic,thickness,arc"];

static BODY_COLUMNS: LazyLock<[Vec<&BodyColumn>; 2]> = LazyLock::new(|| {
    BODY_NAMES.map(|names| names.split(',').filter_map(BodyColumn::named).collect())
});

/// Writes one table as CSV, frame by frame.
pub struct TableWriter<W: io::Write> {
    writer: csv::Writer<W>,
    table: Table,
    /// Whether units are to be shown.
    has_units: bool,
    /// Whether the header row has been written.
    has_heading: bool,
    /// The last cell of each row, if the table is of a folder.
    pub film: Option<String>,
}

impl<W: io::Write> TableWriter<W> {
    /// With `has_units`, the header row names them.
    pub fn new(output: W, table: Table, has_units: bool) -> Self {
        let writer = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .has_headers(false)
            .from_writer(output);
        Self { writer, table, has_units, has_heading: false, film: None }
    }

    /// Writes the rows of one frame. `size` is that of the picture which the boxes are for.
    pub fn write(&mut self, shot: &Shot, size: [usize; 2]) -> csv::Result<()> {
        let (header, frame) = (shot.header, shot.frame);
        if !std::mem::replace(&mut self.has_heading, true) {
            self.row_of_names(header)?;
        }
        match self.table {
            Table::Bodies => self.bodies(shot, size),
            Table::Totals => self.totals(frame),
            Table::Events => {
                frame.events.iter().try_for_each(|event| self.row((frame.index, event)))
            }
            Table::Bonds => self.bonds(frame),
            Table::Forces => self.forces(header, frame),
            Table::Variables => self.variables(header, frame),
        }
    }

    /// Lets all rows so far reach the output.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    fn row(&mut self, cells: impl Serialize) -> csv::Result<()> {
        self.writer.serialize((cells, self.film.as_slice()))
    }

    fn row_of_names(&mut self, header: &Header) -> csv::Result<()> {
        let [early, late] = BODY_NAMES;
        let names = match self.table {
            Table::Bodies => &format!("id,name,{early},left,top,right,bottom,{late}"),
            Table::Totals => {
                "bodies,bonds,mass,px,py,angular_momentum,kinetic,potential,energy,collisions,heat,work"
            }
            Table::Events => "kind,a,b,x,y,impulse",
            Table::Bonds => "id,a,b,length,force,kind",
            Table::Forces => "id,name,kind,other,fx,fy,x,y,torque",
            Table::Variables if self.has_units => "name,value,unit",
            Table::Variables => "name,value",
        };
        let names = ["frame", "time"].into_iter().chain(names.split(','));
        let system = header.units.filter(|_| self.has_units);
        let with_unit = |name: &str| match unit_of(name, system).as_str() {
            "" => name.to_owned(),
            unit => format!("{name} ({unit})"),
        };
        self.writer.write_record(names.chain(self.film.as_ref().map(|_| "film")).map(with_unit))
    }

    fn bodies(&mut self, shot: &Shot, size: [usize; 2]) -> csv::Result<()> {
        let (frame, truth) = (shot.frame, Truth::new(shot, size));
        let mut cells = Vec::new();
        let [early, late] = &*BODY_COLUMNS;
        for (index, body) in frame.bodies.iter().enumerate() {
            let value = |column: &&BodyColumn| (column.value)(frame, index);
            let bounds = truth.bounds(index);
            cells.clear();
            cells.extend(early.iter().map(value));
            cells.extend([bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y].map(Some));
            cells.extend(late.iter().map(value));
            let name = shot.header.name(body);
            self.row((frame.index, frame.time, body.id, as_text_cell(&name), &cells))?;
        }
        Ok(())
    }

    fn totals(&mut self, frame: &Frame) -> csv::Result<()> {
        let counts = (frame.bodies.len(), frame.bonds.len());
        let sums = frame.totals.map(|all: Totals| all.sums().map(Some)).unwrap_or_default();
        let collisions = frame.totals.map(|all| all.collisions);
        let ledger = frame.totals.map(|all| [all.heat, all.work]).unwrap_or_default();
        self.row((frame.index, frame.time, counts, sums, collisions, ledger))
    }

    fn bonds(&mut self, frame: &Frame) -> csv::Result<()> {
        frame.bonds.iter().enumerate().try_for_each(|(index, bond)| {
            let load = (frame.loads.length[index], frame.loads.force[index]);
            self.row((frame.index, frame.time, bond.id, bond.a, bond.b, load, bond.kind))
        })
    }

    fn forces(&mut self, header: &Header, frame: &Frame) -> csv::Result<()> {
        frame.forces.iter().flatten().try_for_each(|force| {
            let name = frame.index_of(force.id).map(|index| header.name(&frame.bodies[index]));
            let name = name.as_deref().map(as_text_cell);
            // Adding 0 takes the sign off a zero.
            let numbers = [force.fx, force.fy, force.x, force.y, force.torque].map(|n| n + 0.0);
            self.row((frame.index, frame.time, force.id, name, force.kind, force.other, numbers))
        })
    }

    fn variables(&mut self, header: &Header, frame: &Frame) -> csv::Result<()> {
        let mut values = (0..).zip(header.variables.iter().zip(&frame.variables));
        values.try_for_each(|(index, (variable, number))| {
            let start = (frame.index, frame.time, as_text_cell(&variable.name));
            let unit = self.has_units.then(|| as_text_cell(&variable.unit));
            match frame.text_of(index) {
                Some(text) => self.row((start, as_text_cell(text), unit.as_slice())),
                None => self.row((start, number, unit.as_slice())),
            }
        })
    }
}
