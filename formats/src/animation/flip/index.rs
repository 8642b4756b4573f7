//! Where each chunk of a `.flip` file starts: stored at its end, or found by a scan.

use std::io;

use byteorder::{ByteOrder, LE};

use super::records::{self, Input, OVERHEAD};
use super::{MOST_FRAMES, invalid};

/// What a chunk says of itself before its compressed frames.
#[derive(Clone, Copy)]
pub(super) struct ChunkHead {
    pub first: u64,
    pub frames: u32,
}

impl ChunkHead {
    pub const SIZE: usize = 12;

    pub fn write(self, bytes: &mut [u8]) {
        LE::write_u64(bytes, self.first);
        LE::write_u32(&mut bytes[8..], self.frames);
    }

    /// Reads the head of the chunk that should start with frame `first`.
    pub fn read(bytes: &[u8], first: u64) -> io::Result<Self> {
        let bytes = bytes.get(..Self::SIZE);
        let head = bytes
            .map(|bytes| Self { first: LE::read_u64(bytes), frames: LE::read_u32(&bytes[8..]) });
        head.filter(|head| head.first == first && (1..=MOST_FRAMES).contains(&head.frames))
            .ok_or_else(|| invalid(format!("the chunk of frame {first} is out of place")))
    }
}

#[derive(Default)]
pub(super) struct Index {
    /// Each chunk's first frame and offset.
    chunks: Vec<(u64, u64)>,
    pub frames: u64,
    /// Whether the film is closed, so that there is no more to find.
    pub is_complete: bool,
    /// The offset at which a scan goes on.
    scanned: u64,
}

impl Index {
    /// An index of no chunks, for a file whose first one comes at or after `offset`.
    pub fn starting_at(offset: u64) -> Self {
        Self { scanned: offset, ..Self::default() }
    }

    pub fn push(&mut self, head: ChunkHead, offset: u64) {
        self.chunks.push((head.first, offset));
        self.frames += u64::from(head.frames);
    }

    /// The first frame of the last chunk that starts at or before `frame`, and the offset of the
    /// chunk before that one, if there is any.
    pub fn find(&self, frame: u64) -> Option<(u64, Option<u64>)> {
        let place = self.chunks.partition_point(|&(first, _)| first <= frame).checked_sub(1)?;
        Some((self.chunks[place].0, place.checked_sub(1).map(|before| self.chunks[before].1)))
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = self.chunks.iter().flat_map(|&(first, offset)| [first, offset]);
        std::iter::once(self.frames).chain(numbers).flat_map(u64::to_le_bytes).collect()
    }

    /// Brings the index up to date with a file of `size` bytes.
    pub fn refresh(&mut self, input: &mut Input, size: u64) -> io::Result<()> {
        if !self.is_complete
            && self.chunks.is_empty()
            && let Some(stored) = Self::stored(input, size)
        {
            *self = stored;
        }
        while !self.is_complete
            && let Some(head) = input.head(self.scanned)?
        {
            let end = self.scanned + head.length as u64 + OVERHEAD;
            if end > size {
                break;
            }
            if head.kind == records::CHUNK {
                let bytes = input.bytes(ChunkHead::SIZE.min(head.length))?.unwrap_or_default();
                self.push(ChunkHead::read(&bytes, self.frames)?, self.scanned);
            }
            self.is_complete = head.kind == records::TAIL;
            self.scanned = end;
        }
        Ok(())
    }

    /// The index that closes a complete file.
    fn stored(input: &mut Input, size: u64) -> Option<Self> {
        let (records::TAIL, tail) = input.record(size.checked_sub(OVERHEAD + 8)?).ok()?? else {
            return None;
        };
        let (records::INDEX, bytes) = input.record(LE::read_u64(tail.get(..8)?)).ok()?? else {
            return None;
        };
        let (frames, entries) = bytes.split_at_checked(8)?;
        let entries =
            entries.chunks_exact(16).map(|entry| (LE::read_u64(entry), LE::read_u64(&entry[8..])));
        let chunks: Vec<(u64, u64)> = entries.collect();
        let frames = LE::read_u64(frames);
        let is_plausible = frames <= chunks.len() as u64 * u64::from(MOST_FRAMES)
            && chunks.is_sorted()
            && chunks.iter().all(|&(first, offset)| first < frames && offset < size);
        is_plausible.then_some(Self { chunks, frames, is_complete: true, scanned: size })
    }
}
