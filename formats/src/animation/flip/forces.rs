//! The forces of a frame inside a supplement.
//!
//! Each force is stored as the bits in which it differs from the same force in the frame before.
//! One that stays is then all zeros. A reaction repeats the bytes of its action, since the sign
//! cancels, and the compressor finds them.

use std::io::{self, Read, Write};

use byteorder::{LE, ReadBytesExt};

use super::columns::Column;
use super::frames::{id, kind};
use super::invalid;
use crate::animation::{Force, Frame};

/// The bits of `fx`, `fy`, `x`, `y` and `torque`.
type Bits = [u64; 5];

/// The frame before, in the same chunk.
#[derive(Default)]
pub(super) struct ForceCodec {
    before: Vec<Force>,
}

/// What a force is predicted from.
#[derive(Clone, Copy)]
struct Origin {
    /// Its row in the frame before.
    row: Option<u32>,
    /// Whether it acts at its body's centre of mass.
    is_central: bool,
}

impl ForceCodec {
    pub fn write(
        &mut self,
        output: &mut impl Write,
        column: &mut Column,
        frame: &Frame,
        forces: &[Force],
    ) -> io::Result<()> {
        let mut next = 0;
        let rows = forces.iter().map(|force| {
            // A reader of a rounded frame does not learn the exact centre.
            let is_central = frame.rounding.is_none()
                && centre(frame, force.id) == Some([force.x, force.y].map(f64::to_bits));
            (force, Origin { row: self.same_force(force, &mut next), is_central })
        });
        let rows: Vec<_> = rows.collect();
        column.write_table(output, &rows, |&(force, origin)| cells(force, origin))?;
        for (force, origin) in rows {
            let predicted = self.predict(frame, force.id, origin)?;
            let differences = xor(bits(force), predicted).map(u64::to_le_bytes);
            output.write_all(differences.as_flattened())?;
        }
        forces.clone_into(&mut self.before);
        Ok(())
    }

    /// `frame` has its bodies and their motion already.
    pub fn read(
        &mut self,
        input: &mut impl Read,
        column: &mut Column,
        frame: &Frame,
    ) -> io::Result<Vec<Force>> {
        let rows = column.read_table(input, from_cells)?;
        let mut forces = Vec::with_capacity(rows.len());
        for (force, origin) in rows {
            let mut differences = Bits::default();
            input.read_u64_into::<LE>(&mut differences)?;
            let predicted = self.predict(frame, force.id, origin)?;
            let [fx, fy, x, y, torque] = xor(differences, predicted).map(f64::from_bits);
            forces.push(Force { fx, fy, x, y, torque, ..force });
        }
        self.before.clone_from(&forces);
        Ok(forces)
    }

    /// The row of the frame before that has the same body, kind and cause. The search starts at
    /// `next`, since forces mostly keep their order.
    fn same_force(&self, force: &Force, next: &mut usize) -> Option<u32> {
        const REACH: usize = 32;
        *next += self.before[*next..].iter().take_while(|old| old.id < force.id).count();
        let skipped = (self.before[*next..].iter().take(REACH))
            .position(|old| (old.id, old.kind, old.other) == (force.id, force.kind, force.other))?;
        *next += skipped + 1;
        Some(*next as u32 - 1)
    }

    fn predict(&self, frame: &Frame, id: u32, origin: Origin) -> io::Result<Bits> {
        let unknown = || invalid("a force refers to a row or a body that is not there");
        let mut predicted = match origin.row {
            Some(row) => bits(self.before.get(row as usize).ok_or_else(unknown)?),
            None => Bits::default(),
        };
        if origin.is_central {
            [predicted[2], predicted[3]] = centre(frame, id).ok_or_else(unknown)?;
        }
        Ok(predicted)
    }
}

fn centre(frame: &Frame, id: u32) -> Option<[u64; 2]> {
    let index = frame.index_of(id)?;
    Some([frame.motion.x[index], frame.motion.y[index]].map(f64::to_bits))
}

fn bits(force: &Force) -> Bits {
    [force.fx, force.fy, force.x, force.y, force.torque].map(f64::to_bits)
}

fn xor(a: Bits, b: Bits) -> Bits {
    std::array::from_fn(|index| a[index] ^ b[index])
}

fn cells(force: &Force, origin: Origin) -> [i64; 5] {
    let [other, row] = [force.other, origin.row].map(|number| number.map_or(-1, i64::from));
    [force.id.into(), force.kind as i64, other, row, origin.is_central.into()]
}

/// A force that still lacks its numbers.
fn from_cells([own, code, other, row, central]: [i64; 5]) -> Option<(Force, Origin)> {
    let [fx, fy, x, y, torque] = [0.0; 5];
    let force = Force { id: id(own)?, kind: kind(code)?, other: id(other), fx, fy, x, y, torque };
    Some((force, Origin { row: id(row), is_central: central != 0 }))
}
