//! Zstandard decoding with a context that is used again.
//!
//! A new context asks the processor what it can do, which in a virtual machine takes longer than
//! unpacking a small film.

use std::cell::RefCell;
use std::io::{self, BufRead};

use zstd::stream::raw::{Decoder, InBuffer, Operation, OutBuffer, WriteBuf};
use zstd::stream::zio;

thread_local! {
    static SPARES: RefCell<Vec<Decoder<'static>>> = const { RefCell::new(Vec::new()) };
}

pub(super) type Decompressor<R> = zio::Reader<R, PooledDecoder>;

pub(super) fn decompressor<R: BufRead>(input: R) -> io::Result<Decompressor<R>> {
    let mut decoder = SPARES.with_borrow_mut(Vec::pop).map_or_else(Decoder::new, Ok)?;
    decoder.reinit()?;
    Ok(zio::Reader::new(input, PooledDecoder(Some(decoder))))
}

/// Becomes a spare when it is dropped.
pub(super) struct PooledDecoder(Option<Decoder<'static>>);

impl PooledDecoder {
    fn decoder(&mut self) -> &mut Decoder<'static> {
        self.0.as_mut().expect("it is there until the drop")
    }
}

impl Operation for PooledDecoder {
    fn run<C: WriteBuf + ?Sized>(
        &mut self,
        input: &mut InBuffer<'_>,
        output: &mut OutBuffer<'_, C>,
    ) -> io::Result<usize> {
        self.decoder().run(input, output)
    }

    fn reinit(&mut self) -> io::Result<()> {
        self.decoder().reinit()
    }

    fn finish<C: WriteBuf + ?Sized>(
        &mut self,
        output: &mut OutBuffer<'_, C>,
        is_whole: bool,
    ) -> io::Result<usize> {
        self.decoder().finish(output, is_whole)
    }
}

impl Drop for PooledDecoder {
    fn drop(&mut self) {
        /// One for a chunk, and one for its supplement.
        const MOST: usize = 2;
        // A thread that is ending has no spares.
        _ = SPARES.try_with(|spares| {
            let mut spares = spares.borrow_mut();
            spares.extend(self.0.take());
            spares.truncate(MOST);
        });
    }
}
