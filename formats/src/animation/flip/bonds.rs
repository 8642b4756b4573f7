//! The bonds of a frame inside a chunk.

use std::io::{self, Read, Write};
use std::sync::Arc;

use byteorder::{LE, ReadBytesExt, WriteBytesExt};

use super::columns::Column;
use super::frames::{bits, float, id, kind};
use super::invalid;
use super::supplement::{self, Streams};
use crate::animation::cast::CastChange;
use crate::animation::{Bond, Frame, Loads};

/// The frame before, in the same chunk.
#[derive(Default)]
pub(super) struct BondCodec {
    cast: Arc<Vec<Bond>>,
    /// The integers of its lengths.
    lengths: Vec<i64>,
}

impl BondCodec {
    pub fn write(
        &mut self,
        streams: &mut Streams<impl Write, impl Write>,
        column: &mut Column,
        frame: &Frame,
    ) -> io::Result<()> {
        let output = &mut streams.chunk;
        output.write_u32::<LE>(frame.bonds.len() as u32)?;
        if frame.bonds.is_empty() {
            *self = Self::default();
            return Ok(());
        }
        let change = CastChange::between(&self.cast, &frame.bonds);
        column.write_table(output, &change.gone, |&id| [id.into()])?;
        column.write_table(output, &change.fresh, cells)?;
        supplement::write_joints(&mut streams.supplement, column, &change.fresh)?;
        self.recast(frame.bonds.clone());

        output.write_f64::<LE>(to_integers(&frame.loads.length, &mut column.values))?;
        for (value, last) in column.values.iter_mut().zip(&mut self.lengths) {
            *value = value.wrapping_sub(std::mem::replace(last, *value));
        }
        column.write(output)?;
        output.write_f64::<LE>(to_integers(&frame.loads.force, &mut column.values))?;
        column.write(output)
    }

    pub fn read(
        &mut self,
        streams: &mut Streams<impl Read, impl Read>,
        column: &mut Column,
        frame: &mut Frame,
    ) -> io::Result<()> {
        let input = &mut streams.chunk;
        let count = input.read_u32::<LE>()? as usize;
        if count == 0 {
            *self = Self::default();
            (frame.bonds, frame.loads) = (self.cast.clone(), Loads::default());
            return Ok(());
        }
        let gone = column.read_table(input, |[cell]| id(cell))?;
        let mut change = CastChange { gone, fresh: column.read_table(input, from_cells)? };
        supplement::read_joints(&mut streams.supplement, column, &mut change.fresh)?;
        if !change.is_empty() {
            self.recast(Arc::new(change.apply(&self.cast)));
        }
        if count != self.cast.len() || count as u64 > crate::limits::BONDS {
            return Err(invalid("a frame has the wrong number of bonds"));
        }
        frame.bonds = self.cast.clone();

        let step = input.read_f64::<LE>()?;
        column.read(input, count)?;
        for (last, value) in self.lengths.iter_mut().zip(&column.values) {
            *last = last.wrapping_add(*value);
        }
        from_integers(&self.lengths, step, &mut frame.loads.length);
        let step = input.read_f64::<LE>()?;
        column.read(input, count)?;
        from_integers(&column.values, step, &mut frame.loads.force);
        Ok(())
    }

    /// A bond that is new has had the length 0.
    fn recast(&mut self, cast: Arc<Vec<Bond>>) {
        if !Arc::ptr_eq(&cast, &self.cast) {
            let mut old = self.cast.iter().zip(&self.lengths).peekable();
            let last = |bond: &Bond| {
                while old.next_if(|(old, _)| old.id < bond.id).is_some() {}
                old.next_if(|(old, _)| old.id == bond.id).map_or(0, |(_, &length)| length)
            };
            self.lengths = cast.iter().map(last).collect();
            self.cast = cast;
        }
    }
}

/// Counts `values` in the largest power of two that divides them all, and gives that step. If the
/// counts would be long, the step is 0 and the integers are their bits.
fn to_integers(values: &[f64], integers: &mut Vec<i64>) -> f64 {
    let lowest_bit = |value: &f64| match value.abs().to_bits() {
        0 => f64::INFINITY,
        bits if bits << 12 == 0 => value.abs(),
        bits => value.abs() - f64::from_bits(bits & (bits - 1)),
    };
    let step = values.iter().map(lowest_bit).fold(f64::MAX, f64::min);
    let fits =
        |value: &f64| (value / step).abs() < (1u64 << 32) as f64 && bits(*value) != bits(-0.0);
    let step = if values.iter().all(fits) { step } else { 0.0 };
    integers.clear();
    integers.extend(
        values.iter().map(|&value| if step > 0.0 { (value / step) as i64 } else { bits(value) }),
    );
    step
}

fn from_integers(integers: &[i64], step: f64, values: &mut Vec<f64>) {
    values.clear();
    values.extend(
        integers.iter().map(|&count| if step > 0.0 { count as f64 * step } else { float(count) }),
    );
}

fn cells(&Bond { id, a, b, kind, weave, rest, pin: [x, y] }: &Bond) -> [i64; 8] {
    let kind = kind.stand_in();
    [id.into(), a.into(), b.into(), kind as i64, weave as i64, bits(rest), bits(x), bits(y)]
}

fn from_cells([own, a, b, code, weave, rest, x, y]: [i64; 8]) -> Option<Bond> {
    let (kind, weave, pin) = (kind(code)?, kind(weave)?, [x, y].map(float));
    Some(Bond { id: id(own)?, a: id(a)?, b: id(b)?, kind, weave, rest: float(rest), pin })
}
