//! DEFLATE (RFC 1951) for pictures of flat colours: one block with the fixed codes, in which a run
//! repeats the pixel before it.
//!
//! General compressors hash their input and slide a window over it, which took more time than
//! simulating and drawing a clip together.

use std::io::{self, Write};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

const LONGEST: usize = 258;
const END_OF_BLOCK: u32 = 256;

pub(super) struct Deflater<W> {
    output: W,
    /// In bytes.
    pixel: usize,
    /// The code of a run of each length. Below 3 there is none.
    repeats: [Code; LONGEST + 1],
    changes: Changes,
    bytes: Vec<u8>,
    /// Those that do not fill a byte yet.
    bits: Code,
}

/// Bits from the lowest, and how many.
#[derive(Clone, Copy)]
struct Code(u64, u32);

impl Code {
    /// Huffman codes start with their highest bit.
    const fn huffman(code: u32, count: u32) -> Self {
        Self((code.reverse_bits() >> (32 - count)) as u64, count)
    }

    const fn symbol(symbol: u32) -> Self {
        match symbol {
            0..144 => Self::huffman(0x30 + symbol, 8),
            144..256 => Self::huffman(0x100 + symbol, 9),
            256..280 => Self::huffman(symbol - 256, 7),
            _ => Self::huffman(symbol - 88, 8),
        }
    }

    fn then(self, next: Self) -> Self {
        Self(self.0 | next.0 << self.1, self.1 + next.1)
    }

    /// A number as its class, of which each power of two has `1 << fineness`, and its bits within that.
    fn classify(number: u32, fineness: u32) -> (u32, Self) {
        let extra = number.max(1).ilog2().saturating_sub(fineness);
        ((extra << fineness) + (number >> extra), Self((number & ((1 << extra) - 1)).into(), extra))
    }

    fn repeat(length: usize, distance: usize) -> Self {
        let (class, within) =
            if length == LONGEST { (28, Self(0, 0)) } else { Self::classify(length as u32 - 3, 2) };
        let (far, farther) = Self::classify(distance as u32 - 1, 1);
        Self::symbol(257 + class).then(within).then(Self::huffman(far, 5)).then(farther)
    }
}

const LITERALS: [Code; 256] = {
    let (mut codes, mut byte) = ([Code(0, 0); 256], 0);
    while byte < 256 {
        codes[byte] = Code::symbol(byte as u32);
        byte += 1;
    }
    codes
};

impl<W: Write> Deflater<W> {
    pub fn new(output: W, pixel: usize) -> Self {
        let repeats =
            std::array::from_fn(
                |length| if length < 3 { Code(0, 0) } else { Code::repeat(length, pixel) },
            );
        // The last block, with fixed codes.
        Self {
            output,
            pixel,
            repeats,
            changes: Changes::default(),
            bytes: Vec::new(),
            bits: Code(0b011, 3),
        }
    }

    pub fn add(&mut self, picture: &[u8]) -> io::Result<()> {
        self.changes.find(picture, self.pixel);
        let (changes, repeats, mut place) = (&self.changes, &self.repeats, 0);
        // No code of a byte is longer than 9 bits.
        self.bytes.resize(self.bytes.len().max(picture.len() * 9 / 8 + 16), 0);
        let (bytes, mut bits, mut filled) = (&mut self.bytes[..], self.bits, 0);
        let mut put = |code: Code| {
            let Code(word, count) = bits.then(code);
            bytes[filled..filled + 8].copy_from_slice(&word.to_le_bytes());
            (filled, bits) = (filled + count as usize / 8, Code(word >> (count & !7), count % 8));
        };
        while let Some(&byte) = picture.get(place) {
            let length = changes.run(place);
            if length < 3 {
                put(LITERALS[usize::from(byte)]);
                place += 1;
                continue;
            }
            (0..length / LONGEST).for_each(|_| put(repeats[LONGEST]));
            let rest = length % LONGEST;
            put(repeats[rest]);
            place += length - if rest < 3 { rest } else { 0 };
        }
        self.bits = bits;
        self.output.write_all(&self.bytes[..filled])
    }

    pub fn finish(mut self) -> io::Result<()> {
        let Code(word, count) = self.bits.then(Code::symbol(END_OF_BLOCK));
        self.output.write_all(&word.to_le_bytes()[..count.div_ceil(8) as usize])
    }
}

/// A bit for each byte of a picture, set unless it repeats the byte a pixel before it. Set bits follow.
#[derive(Default)]
struct Changes(Vec<u64>);

impl Changes {
    fn find(&mut self, picture: &[u8], pixel: usize) {
        let differs = |place: usize| {
            place < pixel || place >= picture.len() || picture[place] != picture[place - pixel]
        };
        let word =
            |index: usize| (0..64).map(|bit| u64::from(differs(64 * index + bit)) << bit).sum();
        let [new, old] = [64, 64 - pixel]
            .map(|start| picture.get(start..).unwrap_or_default().as_chunks::<64>().0);
        self.0.resize(picture.len() / 64 + 1, 0);
        let words = &mut self.0[..];
        dispatch!(Level::new(), simd => for ((word, new), old) in words[1..].iter_mut().zip(new).zip(old) {
            *word = !u8x64::from_slice(simd, new).simd_eq(u8x64::from_slice(simd, old)).to_bitmask();
        });
        for index in std::iter::once(0).chain(new.len() + 1..words.len()) {
            words[index] = word(index);
        }
    }

    /// How many bytes from `place` on are repeats.
    #[inline(always)]
    fn run(&self, place: usize) -> usize {
        let (mut index, near) = (place / 64, self.0[place / 64] >> (place % 64));
        if near != 0 {
            return near.trailing_zeros() as usize;
        }
        index += 1;
        while self.0[index] == 0 {
            index += 1;
        }
        64 * index + self.0[index].trailing_zeros() as usize - place
    }
}
