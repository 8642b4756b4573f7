//! Columns of integers, stored byte plane by byte plane so that small ones compress well.

use std::io::{self, Read, Write};

use byteorder::{ReadBytesExt, WriteBytesExt};

use super::invalid;

/// Reusable memory for one column.
#[derive(Default)]
pub(super) struct Column {
    pub values: Vec<i64>,
    plane: Vec<u8>,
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
        let used = self.values.iter().fold(0, |used, &value| used | zigzag(value));
        let planes = (u64::BITS - used.leading_zeros()).div_ceil(8);
        output.write_u8(planes as u8)?;
        for plane in 0..planes {
            self.plane.clear();
            self.plane
                .extend(self.values.iter().map(|&value| (zigzag(value) >> (8 * plane)) as u8));
            output.write_all(&self.plane)?;
            if self.plane.len() >= OWN_BLOCK {
                output.flush()?;
            }
        }
        Ok(())
    }

    /// Reads `count` numbers into `values`.
    pub fn read(&mut self, input: &mut impl Read, count: usize) -> io::Result<()> {
        let planes = input.read_u8()?;
        if planes > 8 {
            return Err(invalid("a column is wider than 8 bytes"));
        }
        self.values.clear();
        self.values.resize(count, 0);
        self.plane.resize(count, 0);
        for plane in 0..planes {
            input.read_exact(&mut self.plane)?;
            let bytes = self.values.iter_mut().zip(&self.plane);
            bytes.for_each(|(value, &byte)| *value |= i64::from(byte) << (8 * plane));
        }
        self.values.iter_mut().for_each(|value| *value = unzigzag(*value));
        Ok(())
    }

    /// Writes a table whose rows are `N` integers, each as its difference from the row above.
    pub fn write_table<T, const N: usize>(
        &mut self,
        output: &mut impl Write,
        rows: &[T],
        cells: impl Fn(&T) -> [i64; N],
    ) -> io::Result<()> {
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
        if count as u64 > crate::limits::BODIES {
            return Err(invalid("a table of a frame has too many rows"));
        }
        let mut rows = Vec::new();
        while rows.len() < count {
            let mut block = vec![[0; N]; TABLE_BLOCK.min(count - rows.len())];
            for column in 0..N {
                self.read(input, block.len())?;
                let mut above = 0i64;
                for (cells, &difference) in block.iter_mut().zip(&self.values) {
                    above = above.wrapping_add(difference);
                    cells[column] = above;
                }
            }
            for cells in block {
                rows.push(
                    row(cells).ok_or_else(|| invalid("a frame holds an unknown kind of row"))?,
                );
            }
        }
        Ok(rows)
    }
}

/// Rows of a table that are stored together, column by column.
const TABLE_BLOCK: usize = 16_384;
