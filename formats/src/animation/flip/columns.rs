//! Columns of integers, stored byte plane by byte plane so that small ones compress well.

use std::io::{self, Read, Write};

use byteorder::{ReadBytesExt, WriteBytesExt};
use fearless_simd::{Level, dispatch};

use super::invalid;
use crate::limits;

/// Reusable memory for one column.
#[derive(Default)]
pub(super) struct Column {
    pub values: Vec<i64>,
    planes: Planes,
}

/// A column as it is stored.
#[derive(Default)]
pub(super) struct Planes {
    bytes: Vec<u8>,
    count: usize,
}

impl Planes {
    pub fn read(&mut self, input: &mut impl Read, count: usize) -> io::Result<()> {
        let planes = usize::from(input.read_u8()?);
        if planes > 8 {
            return Err(invalid("a column is wider than 8 bytes"));
        }
        self.count = count;
        self.bytes.resize(planes * count, 0);
        input.read_exact(&mut self.bytes)
    }

    /// Puts the numbers from `start` on in `values`, which holds zeros.
    #[inline(always)]
    pub fn unpack(&self, start: usize, values: &mut [i64]) {
        for (plane, bytes) in self.bytes.chunks(self.count.max(1)).enumerate() {
            for (value, &byte) in values.iter_mut().zip(&bytes[start..]) {
                *value |= i64::from(byte) << (8 * plane);
            }
        }
        for value in values {
            *value = unzigzag(*value);
        }
    }
}

/// 0, −1, 1, −2, … as 0, 1, 2, 3, …
fn zigzag(value: i64) -> u64 {
    ((value << 1) ^ (value >> 63)) as u64
}

fn unzigzag(code: i64) -> i64 {
    (code as u64 >> 1) as i64 ^ -(code & 1)
}

impl Column {
    /// Writes `values`.
    pub fn write(&mut self, output: &mut impl Write) -> io::Result<()> {
        /// A plane this long gets a compressed block, and so a code table, of its own.
        const OWN_BLOCK: usize = 2048;
        let Self { values, planes: Planes { bytes, .. } } = self;
        let used = dispatch!(Level::new(), _simd => values.iter().fold(0, |used, &value| used | zigzag(value)));
        let planes = (u64::BITS - used.leading_zeros()).div_ceil(8);
        output.write_u8(planes as u8)?;
        bytes.resize(values.len(), 0);
        for plane in 0..planes {
            dispatch!(Level::new(), _simd => {
                for (byte, &value) in bytes.iter_mut().zip(values.iter()) {
                    *byte = (zigzag(value) >> (8 * plane)) as u8;
                }
            });
            output.write_all(bytes)?;
            if bytes.len() >= OWN_BLOCK {
                output.flush()?;
            }
        }
        Ok(())
    }

    /// Reads `count` numbers into `values`.
    pub fn read(&mut self, input: &mut impl Read, count: usize) -> io::Result<()> {
        self.planes.read(input, count)?;
        self.values.clear();
        self.values.resize(count, 0);
        dispatch!(Level::new(), _simd => self.planes.unpack(0, &mut self.values));
        Ok(())
    }

    /// Writes a table whose rows are `N` integers, each as its difference from the row above.
    pub fn write_table<T, const N: usize>(
        &mut self,
        output: &mut impl Write,
        rows: &[T],
        cells: impl Fn(&T) -> [i64; N],
    ) -> io::Result<()> {
        check_rows(rows.len())?;
        output.write_all(&(rows.len() as u32).to_le_bytes())?;
        for block in rows.chunks(TABLE_BLOCK) {
            let block: Vec<[i64; N]> = block.iter().map(&cells).collect();
            for column in 0..N {
                let mut above = 0;
                self.values.clear();
                self.values.extend(block.iter().map(|row| {
                    row[column].wrapping_sub(std::mem::replace(&mut above, row[column]))
                }));
                self.write(output)?;
            }
        }
        Ok(())
    }

    /// The inverse of `write_table`. `row` gives `None` for cells that make no sense.
    pub fn read_table<T, const N: usize>(
        &mut self,
        input: &mut impl Read,
        row: impl Fn([i64; N]) -> Option<T>,
    ) -> io::Result<Vec<T>> {
        let count = input.read_u32::<byteorder::LE>()? as usize;
        check_rows(count)?;
        let mut rows = Vec::with_capacity(count);
        while rows.len() < count {
            let length = TABLE_BLOCK.min(count - rows.len());
            self.values.clear();
            self.values.resize(N * length, 0);
            for column in self.values.chunks_mut(length) {
                self.planes.read(input, length)?;
                dispatch!(Level::new(), _simd => self.planes.unpack(0, column));
            }
            let mut cells = [0i64; N];
            for index in 0..length {
                cells = std::array::from_fn(|column| {
                    cells[column].wrapping_add(self.values[column * length + index])
                });
                rows.push(
                    row(cells).ok_or_else(|| invalid("a frame holds an unknown kind of row"))?,
                );
            }
        }
        Ok(rows)
    }
}

fn check_rows(count: usize) -> io::Result<()> {
    match count as u64 <= limits::BODIES {
        true => Ok(()),
        false => Err(invalid(format!(
            "a frame has more than {} bodies, bonds, forces or events",
            limits::BODIES
        ))),
    }
}

/// Rows of a table that are stored together, column by column.
const TABLE_BLOCK: usize = 16_384;
