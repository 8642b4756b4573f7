//! What a chunk has no place for, in a record of its own before it, which older readers skip.
//!
//! A frame with nothing to add is all zeros here. The record is left out if all its frames are.

use std::io::{self, Read, Write};
use std::sync::Arc;

use byteorder::{ReadBytesExt, WriteBytesExt};

use super::columns::Column;
use super::forces::ForceCodec;
use super::frames::{bits, float, id, kind};
use super::{invalid, show};
use crate::animation::cast::{CastChange, replace_if_changed};
use crate::animation::{
    Body, Bond, BondGeometry, ContactImpulse, Frame, Header, Inertia, Pulley, Shape, Shard,
};
use crate::{Color, ViewChange};

const GEOMETRY: u8 = 1;
const INERTIAS: u8 = 2;
const FORCES: u8 = 4;
const SHARDS: u8 = 8;
const VIEW: u8 = 16;
const TEXTS: u8 = 32;
const CUES: u8 = 64;

/// The two streams of a chunk.
pub(super) struct Streams<C, S> {
    pub chunk: C,
    pub supplement: S,
}

/// Writes what the rings of a cast have beyond the discs that stand for them in the chunk.
pub(super) fn write_rings(
    output: &mut impl Write,
    column: &mut Column,
    cast: &[Body],
) -> io::Result<()> {
    let rings = cast.iter().filter_map(|body| {
        let [thickness, arc] = body.shape.ring_measures().map(|measure| measure.map(bits));
        Some([body.id.into(), thickness?, arc?])
    });
    column.write_table(output, &rings.collect::<Vec<_>>(), |&cells| cells)
}

pub(super) fn read_rings(
    input: &mut impl Read,
    column: &mut Column,
    cast: &mut [Body],
) -> io::Result<()> {
    let rings = column.read_table(input, |[own, thickness, arc]| {
        let index = cast.binary_search_by_key(&id(own)?, |body| body.id).ok()?;
        let Shape::Disc { radius } = cast[index].shape else { return None };
        Some((index, Shape::Ring { radius, thickness: float(thickness), arc: float(arc) }))
    })?;
    rings.into_iter().for_each(|(index, shape)| cast[index].shape = shape);
    Ok(())
}

/// Writes the true kinds of the bonds of a cast that stand as hinges in the chunk.
pub(super) fn write_joints(
    output: &mut impl Write,
    column: &mut Column,
    cast: &[Bond],
) -> io::Result<()> {
    let joints: Vec<_> = cast.iter().filter(|bond| bond.kind.stand_in() != bond.kind).collect();
    column.write_table(output, &joints, |bond| [bond.id.into(), bond.kind as i64])
}

pub(super) fn read_joints(
    input: &mut impl Read,
    column: &mut Column,
    cast: &mut [Bond],
) -> io::Result<()> {
    let joints = column.read_table(input, |[own, code]| Some((id(own)?, kind(code)?)))?;
    Bond::restore_kinds(cast, joints).map_err(invalid)
}

/// The part of a frame that lies wholly in the supplement, as of the frame before.
#[derive(Default)]
pub(super) struct SupplementCodec {
    geometry: Arc<Vec<BondGeometry>>,
    inertias: Arc<Vec<Inertia>>,
    forces: ForceCodec,
    shards: Arc<Vec<Shard>>,
    view_changes: Arc<Vec<ViewChange>>,
}

impl SupplementCodec {
    pub fn write(
        &mut self,
        output: &mut impl Write,
        column: &mut Column,
        frame: &Frame,
    ) -> io::Result<()> {
        let has_geometry = replace_if_changed(&mut self.geometry, &frame.bond_geometry);
        let has_inertias = replace_if_changed(&mut self.inertias, &frame.inertias);
        let has_view = replace_if_changed(&mut self.view_changes, &frame.view_changes);
        let shards = CastChange::between(&self.shards, &frame.shards);
        self.shards = frame.shards.clone();
        let flags = [
            (GEOMETRY, has_geometry),
            (INERTIAS, has_inertias),
            (FORCES, frame.forces.is_some()),
            (SHARDS, !shards.is_empty()),
            (VIEW, has_view),
            (TEXTS, !frame.texts.is_empty()),
            (CUES, !frame.cues.is_empty()),
        ];
        output.write_u8(flags.iter().map(|&(flag, set)| if set { flag } else { 0 }).sum())?;
        if has_geometry {
            write_geometry(output, column, &self.geometry)?;
        }
        if has_inertias {
            column.write_table(output, &self.inertias, |row| [row.id.into(), bits(row.moment)])?;
        }
        if let Some(forces) = &frame.forces {
            self.forces.write(output, column, frame, forces)?;
        }
        let impulses = &frame.contact_impulses;
        column.write_table(output, impulses, |row| [row.id.into(), bits(row.impulse)])?;
        column.write_table(output, &frame.variables, |&value| [bits(value)])?;
        if !shards.is_empty() {
            show::write_shards(output, column, &shards)?;
        }
        if has_view {
            show::write_view_changes(output, column, &self.view_changes)?;
        }
        if !frame.texts.is_empty() {
            show::write_texts(output, column, &frame.texts)?;
        }
        if !frame.cues.is_empty() {
            column.write_table(output, &frame.cues, show::cue_cells)?;
        }
        Ok(())
    }

    pub fn read(
        &mut self,
        input: &mut impl Read,
        column: &mut Column,
        header: &Header,
        frame: &mut Frame,
    ) -> io::Result<()> {
        let flags = input.read_u8()?;
        if flags & !(GEOMETRY | INERTIAS | FORCES | SHARDS | VIEW | TEXTS | CUES) != 0 {
            return Err(invalid("a frame has unknown flags"));
        }
        if flags & GEOMETRY != 0 {
            self.geometry = Arc::new(read_geometry(input, column)?);
            BondGeometry::check(&self.geometry).map_err(invalid)?;
        }
        if flags & INERTIAS != 0 {
            let row =
                |[own, moment]: [i64; 2]| Some(Inertia { id: id(own)?, moment: float(moment) });
            self.inertias = Arc::new(column.read_table(input, row)?);
            Inertia::check(&self.inertias).map_err(invalid)?;
        }
        (frame.bond_geometry, frame.inertias) = (self.geometry.clone(), self.inertias.clone());
        frame.forces =
            (flags & FORCES != 0).then(|| self.forces.read(input, column, frame)).transpose()?;
        frame.contact_impulses = column.read_table(input, |[own, impulse]| {
            Some(ContactImpulse { id: id(own)?, impulse: float(impulse) })
        })?;
        frame.variables = column.read_table(input, |[value]| Some(float(value)))?;
        if flags & SHARDS != 0 {
            self.shards = Arc::new(show::read_shards(input, column)?.apply(&self.shards));
        }
        if flags & VIEW != 0 {
            self.view_changes = Arc::new(show::read_view_changes(input, column)?);
        }
        (frame.shards, frame.view_changes) = (self.shards.clone(), self.view_changes.clone());
        if flags & (SHARDS | VIEW) != 0 {
            Header::check_show(frame).map_err(invalid)?;
        }
        (frame.texts, frame.cues) = Default::default();
        if flags & TEXTS != 0 {
            frame.texts = show::read_texts(input, column)?;
        }
        if flags & CUES != 0 {
            frame.cues = column.read_table(input, show::cue_from)?;
        }
        header.check_measurements(frame).map_err(invalid)
    }
}

fn write_geometry(
    output: &mut impl Write,
    column: &mut Column,
    list: &[BondGeometry],
) -> io::Result<()> {
    column.write_table(output, list, |bond| {
        let [[pin_x, pin_y], [axis_x, axis_y], [min, max]] =
            [bond.pin_b, bond.axis, bond.travel].map(|pair| pair.map(bits));
        let color = bond.color.map_or(-1, |color| u32::from_le_bytes(color.0).into());
        [bond.id.into(), pin_x, pin_y, axis_x, axis_y, min, max, color, bond.width.map_or(-1, bits)]
    })?;
    let pulleys = list.iter().flat_map(|bond| bond.over.iter().map(|pulley| (bond.id, pulley)));
    column.write_table(output, &pulleys.collect::<Vec<_>>(), |&(bond, pulley)| {
        [bond.into(), pulley.id.into(), pulley.is_anticlockwise.into()]
    })
}

fn read_geometry(input: &mut impl Read, column: &mut Column) -> io::Result<Vec<BondGeometry>> {
    let mut list = column.read_table(
        input,
        |[own, pin_x, pin_y, axis_x, axis_y, min, max, color, width]| {
            let [pin_b, axis, travel] =
                [[pin_x, pin_y], [axis_x, axis_y], [min, max]].map(|pair| pair.map(float));
            let color = id(color).map(|color| Color(color.to_le_bytes()));
            let width = (width != -1).then(|| float(width));
            Some(BondGeometry { id: id(own)?, pin_b, axis, travel, over: Vec::new(), color, width })
        },
    )?;
    let pulleys = column.read_table(input, |[bond, disc, anticlockwise]| {
        let index = list.binary_search_by_key(&id(bond)?, |geometry| geometry.id).ok()?;
        Some((index, Pulley { id: id(disc)?, is_anticlockwise: anticlockwise != 0 }))
    })?;
    pulleys.into_iter().for_each(|(index, pulley)| list[index].over.push(pulley));
    Ok(list)
}
