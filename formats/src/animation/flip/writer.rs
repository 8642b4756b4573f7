//! Gathers frames into chunks and writes them.

use std::io::{self, BufWriter, IntoInnerError, Write};

use zstd::stream::write::Encoder;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::frames::FrameCodec;
use super::index::{ChunkHead, Index};
use super::ledger::Ledger;
use super::supplement::Streams;
use super::{MAGIC, MOST_FRAMES, STATE_PIECE, VERSION, inputs, records};
use crate::animation::{Frame, Header, StateSink, text};

const COMPRESSION: i32 = 1;
/// A chunk that has reached this size is closed.
const MOST_BYTES: usize = 20 << 20;

pub(in crate::animation) struct Writer<W> {
    output: W,
    offset: u64,
    index: Index,
    chunk: Option<Chunk>,
    codec: FrameCodec,
}

struct Chunk {
    head: ChunkHead,
    /// The payload so far, with room for the head.
    payload: BufWriter<Encoder<'static, Vec<u8>>>,
    /// The supplement so far, not yet compressed.
    supplement: Vec<u8>,
    /// Bodies and bonds, summed over its frames.
    load: usize,
    ledger: Ledger,
}

impl<W: Write> Writer<W> {
    pub fn new(mut output: W, header: &Header) -> io::Result<Self> {
        let start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        output.write_all(&start)?;
        let mut writer = Self {
            output,
            offset: start.len() as u64,
            index: Index::default(),
            chunk: None,
            codec: FrameCodec::default(),
        };
        writer.record(records::SCENE, &zstd::encode_all(header.scene.as_bytes(), COMPRESSION)?)?;
        let inputs = inputs::to_bytes(&header.inputs)?;
        if !inputs.is_empty() {
            writer.record(records::INPUTS, &zstd::encode_all(&inputs[..], COMPRESSION)?)?;
        }
        let mut head = Encoder::new(Vec::new(), COMPRESSION)?;
        text::head_to_bytes(header, &mut head)?;
        writer.record(records::HEADER, &head.finish()?)?;
        Ok(writer)
    }

    pub fn write(&mut self, frame: &Frame) -> io::Result<()> {
        let chunk = match &mut self.chunk {
            Some(chunk) => chunk,
            none => none.insert(Chunk::starting_with(frame)?),
        };
        let mut streams = Streams { chunk: &mut chunk.payload, supplement: &mut chunk.supplement };
        self.codec.write(&mut streams, frame)?;
        chunk.ledger.push(frame);
        chunk.head.frames += 1;
        chunk.load += frame.bodies.len() + frame.bonds.len();
        if chunk.is_full() { self.close_chunk() } else { Ok(()) }
    }

    pub fn stored(&self) -> u64 {
        self.index.frames
    }

    pub fn size(&self) -> u64 {
        self.offset
    }

    pub fn finish(mut self, state: impl FnOnce(&mut StateSink)) -> io::Result<()> {
        self.close_chunk()?;
        self.codec = FrameCodec::default();
        let mut pieces = Pieces { writer: &mut self, outcome: Ok(()) };
        let mut sink: StateSink = BufWriter::with_capacity(STATE_PIECE, &mut pieces);
        state(&mut sink);
        drop(sink);
        pieces.outcome?;
        let index_offset = self.offset;
        self.record(records::INDEX, &self.index.to_bytes())?;
        self.record(records::TAIL, &index_offset.to_le_bytes())
    }

    pub fn close_chunk(&mut self) -> io::Result<()> {
        let Some(Chunk { head, payload, supplement, ledger, .. }) = self.chunk.take() else {
            return Ok(());
        };
        self.codec.restart();
        let mut payload = payload.into_inner().map_err(IntoInnerError::into_error)?.finish()?;
        head.write(&mut payload);
        if supplement.iter().any(|&byte| byte != 0) {
            self.record(records::SUPPLEMENT, &zstd::bulk::compress(&supplement, COMPRESSION)?)?;
        }
        if ledger.covers(head.frames) {
            self.record(records::LEDGER, &ledger.0)?;
        }
        self.index.push(head, self.offset);
        self.record(records::CHUNK, &payload)
    }

    fn record(&mut self, kind: records::Kind, payload: &[u8]) -> io::Result<()> {
        self.offset += records::write(&mut self.output, kind, payload)?;
        Ok(())
    }
}

/// Makes a record of each write. The first failure is kept for the end.
struct Pieces<'a, W> {
    writer: &'a mut Writer<W>,
    outcome: io::Result<()>,
}

impl<W: Write> Write for Pieces<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(STATE_PIECE)];
        if self.outcome.is_ok() {
            self.outcome = zstd::bulk::compress(piece, COMPRESSION)
                .and_then(|packed| self.writer.record(records::STATE, &packed));
        }
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Chunk {
    fn starting_with(frame: &Frame) -> io::Result<Self> {
        // Room that is not used costs nothing, while growing would need the payload twice.
        let mut bytes = Vec::with_capacity((40 * frame.bodies.len()).min(2 * MOST_BYTES));
        bytes.resize(ChunkHead::SIZE, 0);
        let mut payload = Encoder::new(bytes, COMPRESSION)?;
        // Prediction leaves few matches but runs, so a search beyond the cache would be wasted.
        payload.set_parameter(CParameter::HashLog(10))?;
        payload.set_parameter(CParameter::WindowLog(17))?;
        // In long columns only long runs are worth finding: the entropy coder does the rest better.
        if frame.bodies.len() >= 5000 {
            payload.set_parameter(CParameter::TargetLength(128))?;
            payload.set_parameter(CParameter::LiteralCompressionMode(ParamSwitch::Enable))?;
        }
        Ok(Self {
            head: ChunkHead { first: frame.index, frames: 0 },
            payload: BufWriter::with_capacity(2048, payload),
            supplement: Vec::new(),
            load: 0,
            ledger: Ledger::default(),
        })
    }

    /// Long chunks compress better. Short ones are quicker to seek in, and reach the disk sooner,
    /// so frame 0 goes alone and the next few chunks are brief, the more so if they are slow to make. No clock has a say: the same film
    /// gives the same bytes.
    fn is_full(&self) -> bool {
        const LOAD: usize = 3_000_000;
        const SLOW_LOAD: usize = 20_000;
        const FRAMES_WORTH_A_KEY: u32 = 24;

        let ChunkHead { first, frames } = self.head;
        u64::from(frames) >= (16 * first).min(MOST_FRAMES.into())
            || (self.load >= if 2 * u64::from(frames) >= first { SLOW_LOAD } else { LOAD }
                && frames >= FRAMES_WORTH_A_KEY)
            || self.payload.get_ref().get_ref().len() + self.supplement.len() >= MOST_BYTES
    }
}
