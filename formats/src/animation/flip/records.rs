//! The frame of a `.flip` file: records with a kind, a length and checksums.

use std::io::{self, Read, Seek, SeekFrom, Write};

use byteorder::{ByteOrder, LE};

use super::invalid;
use crate::animation::reader::{Seekable, Stream};

pub(super) type Kind = [u8; 4];

pub(super) const SCENE: Kind = *b"SCEN";
pub(super) const INPUTS: Kind = *b"INPT";
pub(super) const HEADER: Kind = *b"HEAD";
pub(super) const CHUNK: Kind = *b"CHNK";
pub(super) const LEDGER: Kind = *b"LDGR";
pub(super) const SUPPLEMENT: Kind = *b"SUPP";
pub(super) const STATE: Kind = *b"STAT";
pub(super) const INDEX: Kind = *b"INDX";
pub(super) const TAIL: Kind = *b"TAIL";

/// Bytes before the payload: kind, length, and the checksum of the two.
const HEAD: usize = 12;
/// Bytes of a record that are not payload.
pub(super) const OVERHEAD: u64 = HEAD as u64 + 4;
const LONGEST: usize = 1 << 30;

/// Writes a record and gives its size.
pub(super) fn write(output: &mut impl Write, kind: Kind, payload: &[u8]) -> io::Result<u64> {
    if payload.len() > LONGEST {
        return Err(io::Error::other("one record of the film would take more than 1 GiB"));
    }
    let mut head = [0; HEAD];
    head[..4].copy_from_slice(&kind);
    LE::write_u32(&mut head[4..], payload.len() as u32);
    let head_checksum = crc32fast::hash(&head[..8]);
    LE::write_u32(&mut head[8..], head_checksum);
    output.write_all(&head)?;
    output.write_all(payload)?;
    output.write_all(&checksum(&head, payload).to_le_bytes())?;
    output.flush()?;
    Ok(payload.len() as u64 + OVERHEAD)
}

fn checksum(head: &[u8; HEAD], payload: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&head[..8]);
    hasher.update(payload);
    hasher.finalize()
}

/// Where records come from.
pub(in crate::animation) enum Input {
    File(Box<dyn Seekable>),
    Stream(Stream),
}

impl Input {
    /// The record at `offset`, which in a stream must be the next. `None` if it is not all there.
    pub(super) fn record(&mut self, offset: u64) -> io::Result<Option<(Kind, Vec<u8>)>> {
        let Some(head) = self.head(offset)? else { return Ok(None) };
        let Some(mut payload) = self.bytes(head.length + 4)? else { return Ok(None) };
        let stored = payload.split_off(head.length);
        if LE::read_u32(&stored) != checksum(&head.bytes, &payload) {
            return Err(wrong_checksum(offset));
        }
        Ok(Some((head.kind, payload)))
    }

    /// The start of the record at `offset`. Its payload comes next.
    pub(super) fn head(&mut self, offset: u64) -> io::Result<Option<Head>> {
        if let Self::File(file) = self {
            file.seek(SeekFrom::Start(offset))?;
        }
        let Some(Ok(bytes)) = self.bytes(HEAD)?.map(<[u8; HEAD]>::try_from) else {
            return Ok(None);
        };
        let length = LE::read_u32(&bytes[4..]) as usize;
        if LE::read_u32(&bytes[8..]) != crc32fast::hash(&bytes[..8]) || length > LONGEST {
            return Err(wrong_checksum(offset));
        }
        Ok(Some(Head { kind: [bytes[0], bytes[1], bytes[2], bytes[3]], length, bytes }))
    }

    /// The next `count` bytes, if there are that many.
    pub(super) fn bytes(&mut self, count: usize) -> io::Result<Option<Vec<u8>>> {
        let input: &mut dyn Read = match self {
            Self::File(file) => file,
            Self::Stream(stream) => stream,
        };
        let mut bytes = Vec::with_capacity(count.min(1 << 26));
        input.take(count as u64).read_to_end(&mut bytes)?;
        Ok((bytes.len() == count).then_some(bytes))
    }

    /// The present size of a file.
    pub(super) fn size(&mut self) -> io::Result<Option<u64>> {
        match self {
            Self::File(file) => file.seek(SeekFrom::End(0)).map(Some),
            Self::Stream(_) => Ok(None),
        }
    }
}

pub(super) struct Head {
    pub kind: Kind,
    pub length: usize,
    bytes: [u8; HEAD],
}

fn wrong_checksum(offset: u64) -> io::Error {
    invalid(format!("the record at byte {offset} fails its checksum"))
}
