//! The `heat` and `work` of a chunk's frames, in a record of their own just before the chunk.

use byteorder::{ByteOrder, LE};

use crate::animation::{Frame, Totals};

/// Bytes for each frame.
const ENTRY: usize = 16;

/// The payload of that record.
#[derive(Default)]
pub(super) struct Ledger(pub Vec<u8>);

impl Ledger {
    pub fn push(&mut self, frame: &Frame) {
        if let Some(Totals { heat: Some(heat), work: Some(work), .. }) = frame.totals {
            self.0.extend([heat, work].map(f64::to_le_bytes).as_flattened());
        }
    }

    pub fn covers(&self, frames: u32) -> bool {
        self.0.len() == ENTRY * frames as usize
    }

    /// Completes the totals of the frame that has `left` frames from itself to the chunk's end.
    pub fn fill(&self, left: u64, frame: &mut Frame) {
        let start = self.0.len().checked_sub(ENTRY * left as usize);
        if let Some((totals, start)) = frame.totals.as_mut().zip(start) {
            [totals.heat, totals.work] =
                [start, start + 8].map(|at| Some(LE::read_f64(&self.0[at..])));
        }
    }
}
