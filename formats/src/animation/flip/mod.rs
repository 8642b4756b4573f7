//! The binary encoding: checksummed records, with frames in compressed chunks. See `flip.md`.

mod bonds;
mod columns;
mod decompressor;
mod forces;
mod frames;
mod index;
mod inputs;
mod ledger;
mod prediction;
mod reader;
mod records;
mod show;
mod supplement;
mod writer;

pub(super) use reader::Reader;
pub(super) use records::Input;
pub(super) use writer::Writer;

pub(super) const MAGIC: [u8; 8] = *b"\x89FLIP\r\n\x1a";
const VERSION: u32 = 1;

/// Frames in one chunk.
const MOST_FRAMES: u32 = 256;
/// Bytes of the state in one record, before compression.
const STATE_PIECE: usize = 1 << 20;

fn invalid(cause: impl Into<String>) -> std::io::Error {
    std::io::Error::new(std::io::ErrorKind::InvalidData, cause.into())
}
