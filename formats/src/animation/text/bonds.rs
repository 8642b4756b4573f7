//! The sections of a frame that describe its bonds.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::tables::TableWriter;
use crate::Color;
use crate::animation::{Bond, BondGeometry, BondKind, Frame, Loads, Pulley, Weave};

#[derive(Serialize, Deserialize)]
pub(super) struct BondRow {
    id: u32,
    a: u32,
    b: u32,
    kind: BondKind,
    length: f64,
    force: f64,
    rest: f64,
    weave: Option<Weave>,
    pin_x: Option<f64>,
    pin_y: Option<f64>,
}

/// The true kind of a bond that stands as a hinge.
#[derive(Serialize, Deserialize)]
pub(super) struct JointRow {
    pub id: u32,
    pub kind: BondKind,
}

#[derive(Serialize, Deserialize)]
pub(super) struct GeometryRow {
    id: u32,
    pin_x: f64,
    pin_y: f64,
    axis_x: f64,
    axis_y: f64,
    min: f64,
    max: f64,
    over: String,
    color: Option<Color>,
    width: Option<f64>,
}

/// The words for a rope that goes round a disc clockwise, and anticlockwise.
const SENSES: [&str; 2] = ["clockwise", "anticlockwise"];

pub(super) fn write(tables: &mut TableWriter<impl Write>, frame: &Frame) -> io::Result<()> {
    tables.table("bonds", (0..frame.bonds.len()).map(|index| BondRow::of(frame, index)))?;
    let joints = frame.bonds.iter().filter(|bond| bond.kind.stand_in() != bond.kind);
    tables.table("joints", joints.map(|bond| JointRow { id: bond.id, kind: bond.kind }))
}

impl BondRow {
    fn of(frame: &Frame, index: usize) -> Self {
        let Bond { id, a, b, kind, weave, rest, pin } = frame.bonds[index];
        let [pin_x, pin_y] = pin.map(|offset| (pin != [0.0; 2]).then_some(offset));
        let (length, force) = (frame.loads.length[index], frame.loads.force[index]);
        let (kind, weave) = (kind.stand_in(), (weave != Weave::None).then_some(weave));
        Self { id, a, b, kind, length, force, rest, weave, pin_x, pin_y }
    }

    pub fn add_to(self, loads: &mut Loads) -> Bond {
        let Self { id, a, b, kind, length, force, rest, weave, pin_x, pin_y } = self;
        loads.length.push(length);
        loads.force.push(force);
        let pin = [pin_x, pin_y].map(Option::unwrap_or_default);
        Bond { id, a, b, kind, rest, weave: weave.unwrap_or_default(), pin }
    }
}

impl GeometryRow {
    pub fn of(bond: &BondGeometry) -> Self {
        let ([pin_x, pin_y], [axis_x, axis_y], [min, max]) = (bond.pin_b, bond.axis, bond.travel);
        let words = |pulley: &Pulley| {
            format!("{} {}", pulley.id, SENSES[usize::from(pulley.is_anticlockwise)])
        };
        let over = bond.over.iter().map(words).collect::<Vec<_>>().join(" ");
        Self {
            id: bond.id,
            pin_x,
            pin_y,
            axis_x,
            axis_y,
            min,
            max,
            over,
            color: bond.color,
            width: bond.width,
        }
    }

    pub fn into_geometry(self) -> Result<BondGeometry, &'static str> {
        let pulley = |words: &[&str]| {
            let sense = SENSES.iter().position(|sense| Some(sense) == words.get(1))?;
            Some(Pulley { id: words[0].parse().ok()?, is_anticlockwise: sense == 1 })
        };
        let words: Vec<&str> = self.over.split_whitespace().collect();
        let over: Option<Vec<Pulley>> = words.chunks(2).map(pulley).collect();
        Ok(BondGeometry {
            id: self.id,
            pin_b: [self.pin_x, self.pin_y],
            axis: [self.axis_x, self.axis_y],
            travel: [self.min, self.max],
            over: over.ok_or("a pulley needs an id, and `clockwise` or `anticlockwise`")?,
            color: self.color,
            width: self.width,
        })
    }
}
