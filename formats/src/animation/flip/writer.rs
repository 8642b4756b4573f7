//! Gathers frames into chunks and writes them.

use std::io::{self, Write};

use zstd::stream::write::Encoder;
use zstd::zstd_safe::{CParameter, ParamSwitch};

use super::frames::FrameCodec;
use super::index::{ChunkHead, Index};
use super::{MAGIC, MOST_FRAMES, STATE_PIECE, VERSION, records};
use crate::animation::{Frame, Header, text};

const COMPRESSION: i32 = 1;

pub(in crate::animation) struct Writer<W> {
    output: W,
    offset: u64,
    index: Index,
    chunk: Option<Chunk>,
}

struct Chunk {
    head: ChunkHead,
    /// The payload so far, with room for the head.
    payload: Encoder<'static, Vec<u8>>,
    codec: FrameCodec,
    /// Bodies, summed over its frames.
    load: usize,
}

impl<W: Write> Writer<W> {
    pub fn new(mut output: W, header: &Header) -> io::Result<Self> {
        let start = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        output.write_all(&start)?;
        let mut writer =
            Self { output, offset: start.len() as u64, index: Index::default(), chunk: None };
        writer.record(records::SCENE, &zstd::encode_all(header.scene.as_bytes(), COMPRESSION)?)?;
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
        chunk.codec.write(&mut chunk.payload, frame)?;
        chunk.head.frames += 1;
        chunk.load += frame.bodies.len();
        if chunk.is_full() { self.close_chunk() } else { Ok(()) }
    }

    pub fn stored(&self) -> u64 {
        self.index.frames
    }

    pub fn finish(mut self, state: &[u8]) -> io::Result<()> {
        self.close_chunk()?;
        for piece in state.chunks(STATE_PIECE) {
            self.record(records::STATE, &zstd::bulk::compress(piece, COMPRESSION)?)?;
        }
        let index_offset = self.offset;
        self.record(records::INDEX, &self.index.to_bytes())?;
        self.record(records::TAIL, &index_offset.to_le_bytes())
    }

    fn close_chunk(&mut self) -> io::Result<()> {
        let Some(Chunk { head, payload, .. }) = self.chunk.take() else { return Ok(()) };
        let mut payload = payload.finish()?;
        head.write(&mut payload);
        self.index.push(head, self.offset);
        self.record(records::CHUNK, &payload)
    }

    fn record(&mut self, kind: records::Kind, payload: &[u8]) -> io::Result<()> {
        self.offset += records::write(&mut self.output, kind, payload)?;
        Ok(())
    }
}

impl Chunk {
    fn starting_with(frame: &Frame) -> io::Result<Self> {
        let mut payload = Encoder::new(vec![0; ChunkHead::SIZE], COMPRESSION)?;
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
            payload,
            codec: FrameCodec::default(),
            load: 0,
        })
    }

    /// Long chunks compress better. Short ones are quicker to seek in, and reach the disk sooner,
    /// so frame 0 goes alone and the next few chunks are brief. No clock has a say: the same film
    /// gives the same bytes.
    fn is_full(&self) -> bool {
        const LOAD: usize = 3_000_000;
        const FRAMES_WORTH_A_KEY: u32 = 24;
        const BYTES: usize = 48 << 20;
        let ChunkHead { first, frames } = self.head;
        u64::from(frames) >= (16 * first).min(MOST_FRAMES.into())
            || (self.load >= LOAD && frames >= FRAMES_WORTH_A_KEY)
            || self.payload.get_ref().len() >= BYTES
    }
}
