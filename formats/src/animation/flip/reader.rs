//! Reads the chunks of a `.flip`, in order or by the index.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use byteorder::{ByteOrder, LE};

use super::decompressor::{Decompressor, decompressor};
use super::frames::FrameCodec;
use super::index::{ChunkHead, Index};
use super::ledger::Ledger;
use super::records::{self, Input, Kind};
use super::supplement::Streams;
use super::{MAGIC, STATE_PIECE, VERSION, inputs, invalid};
use crate::animation::{Frame, Header, check_version, damaged, text};
use crate::{Diagnostic, limits};

pub(in crate::animation) struct Reader {
    input: Input,
    /// The offset of the next record.
    offset: u64,
    /// The offset of the record after the header.
    start: u64,
    index: Index,
    chunk: Option<Chunk>,
    /// Whether the closing record has been read.
    is_at_tail: bool,
    /// The number of frames after which the file was last seen to break off.
    cut_at: Option<u64>,
}

type Unpacked = BufReader<Decompressor<Cursor<Vec<u8>>>>;

struct Chunk {
    /// The index of the frame after its last.
    end: u64,
    frames: Unpacked,
    supplement: Option<Unpacked>,
    codec: FrameCodec,
    ledger: Ledger,
}

impl Reader {
    /// `input` is past the magic bytes.
    pub fn new(mut input: Input) -> Result<(Header, Self), Diagnostic> {
        let too_short = || damaged("it ends before its first frame");
        let version = input.bytes(4).map_err(damaged)?.ok_or_else(too_short)?;
        check_version(LE::read_u32(&version), VERSION)?;
        let offset = MAGIC.len() as u64 + 4;
        let mut reader = Self {
            input,
            offset,
            start: offset,
            index: Index::default(),
            chunk: None,
            is_at_tail: false,
            cut_at: None,
        };
        let (mut scene, mut inputs) = (String::new(), Default::default());
        loop {
            let (kind, payload) = reader.record().map_err(damaged)?.ok_or_else(too_short)?;
            let unpacked = || unpack(&payload).map_err(damaged);
            match kind {
                records::SCENE => _ = unpacked()?.read_to_string(&mut scene).map_err(damaged)?,
                records::INPUTS => inputs = inputs::from_bytes(unpacked()?).map_err(damaged)?,
                records::HEADER => {
                    (reader.start, reader.index) =
                        (reader.offset, Index::starting_at(reader.offset));
                    return Ok((
                        Header { scene, inputs, ..text::head_from_bytes(unpacked()?)? },
                        reader,
                    ));
                }
                _ => {}
            }
        }
    }

    /// Reads the frame whose index `frame` already holds.
    pub fn read(&mut self, header: &Header, frame: &mut Frame) -> Result<bool, Diagnostic> {
        if self.chunk.as_ref().is_none_or(|chunk| chunk.end == frame.index) {
            self.chunk = None;
            self.chunk = self.next_chunk(frame.index).map_err(damaged)?;
        }
        let Some(chunk) = &mut self.chunk else { return Ok(false) };
        chunk.read(header, frame).map_err(damaged)?;
        Ok(true)
    }

    /// Moves from frame `next` to the nearest from which `target` can be decoded, and gives that.
    pub fn jump(&mut self, next: u64, target: u64) -> Result<u64, Diagnostic> {
        if next == target || self.count()?.is_none() {
            return Ok(next);
        }
        match self.index.find(target) {
            Some((first, before)) if !(first..=target).contains(&next) => {
                // A chunk's ledger and supplement lie between the chunk before and itself.
                let offset =
                    before.map_or(Ok(self.start), |at| self.end_of(at)).map_err(damaged)?;
                (self.offset, self.chunk, self.is_at_tail) = (offset, None, false);
                Ok(first)
            }
            _ => Ok(next),
        }
    }

    /// The number of whole frames in a file. `None` for a stream.
    pub fn count(&mut self) -> Result<Option<u64>, Diagnostic> {
        if self.index.is_complete {
            return Ok(Some(self.index.frames));
        }
        let Some(size) = self.input.size().map_err(damaged)? else { return Ok(None) };
        self.index.refresh(&mut self.input, size).map_err(damaged)?;
        self.cut_at = (!self.index.is_complete).then_some(self.index.frames);
        Ok(Some(self.index.frames))
    }

    /// The state of a complete file. Empty if there is none.
    pub fn state(&mut self) -> io::Result<Vec<u8>> {
        let (mut offset, mut state) = (MAGIC.len() as u64 + 4, Vec::new());
        while self.input.size()?.is_some()
            && let Some(head) = self.input.head(offset)?
        {
            if head.kind == records::TAIL {
                return Ok(state);
            }
            if head.kind == records::STATE
                && let Some((_, piece)) = self.input.record(offset)?
            {
                state.extend(zstd::bulk::decompress(&piece, STATE_PIECE)?);
            }
            offset += head.length as u64 + records::OVERHEAD;
        }
        Ok(Vec::new())
    }

    pub fn cut_at(&self) -> Option<u64> {
        self.cut_at
    }

    fn record(&mut self) -> io::Result<Option<(Kind, Vec<u8>)>> {
        let record = self.input.record(self.offset)?;
        self.offset +=
            record.as_ref().map_or(0, |(_, payload)| payload.len() as u64 + records::OVERHEAD);
        Ok(record)
    }

    /// The offset that follows the record at `offset`.
    fn end_of(&mut self, offset: u64) -> io::Result<u64> {
        let head = self.input.head(offset)?.ok_or_else(|| invalid("its index is wrong"))?;
        Ok(offset + head.length as u64 + records::OVERHEAD)
    }

    fn next_chunk(&mut self, first: u64) -> io::Result<Option<Chunk>> {
        let (start, mut ledger, mut supplement) = (self.offset, None, None);
        while !self.is_at_tail {
            match self.record()? {
                Some((records::LEDGER, payload)) => ledger = Some(Ledger(payload)),
                Some((records::SUPPLEMENT, payload)) => supplement = Some(unpacked(payload, 0)?),
                Some((records::CHUNK, payload)) => {
                    let count = ChunkHead::read(&payload, first)?.frames;
                    return Ok(Some(Chunk {
                        end: first + u64::from(count),
                        frames: unpacked(payload, ChunkHead::SIZE)?,
                        supplement,
                        codec: FrameCodec::default(),
                        ledger: ledger.filter(|ledger| ledger.covers(count)).unwrap_or_default(),
                    }));
                }
                Some((records::TAIL, _)) => (self.is_at_tail, self.cut_at) = (true, None),
                Some(_) => {}
                None => {
                    // Once the file has grown, all the records of this chunk are read again.
                    (self.offset, self.cut_at) = (start, Some(first));
                    break;
                }
            }
        }
        Ok(None)
    }
}

impl Chunk {
    fn read(&mut self, header: &Header, frame: &mut Frame) -> io::Result<()> {
        let supplement: &mut dyn Read = match &mut self.supplement {
            Some(supplement) => supplement,
            None => &mut io::repeat(0),
        };
        self.codec.read(&mut Streams { chunk: &mut self.frames, supplement }, header, frame)?;
        self.ledger.fill(self.end - frame.index, frame);
        if frame.index + 1 == self.end {
            for stream in self.supplement.iter_mut().chain([&mut self.frames]) {
                if !stream.fill_buf()?.is_empty() {
                    return Err(invalid("a chunk unpacks to more than its frames"));
                }
            }
        }
        Ok(())
    }
}

/// The stream that is compressed in a payload from byte `start` on.
fn unpacked(payload: Vec<u8>, start: usize) -> io::Result<Unpacked> {
    let mut payload = Cursor::new(payload);
    payload.set_position(start as u64);
    Ok(BufReader::new(decompressor(payload)?))
}

/// The content of a compressed record. One that could be past the limit is measured first.
fn unpack(payload: &[u8]) -> io::Result<impl Read> {
    /// Zstandard's densest block is 4 bytes for 128 KiB.
    const MOST_RATIO: u64 = 1 << 15;
    let open = || decompressor(payload);
    if payload.len() as u64 * MOST_RATIO > limits::UNPACKED
        && io::copy(&mut open()?.take(limits::UNPACKED + 1), &mut io::sink())? > limits::UNPACKED
    {
        return Err(invalid(format!(
            "a record unpacks to more than {} GiB",
            limits::UNPACKED >> 30
        )));
    }
    open()
}
