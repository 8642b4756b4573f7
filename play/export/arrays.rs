//! NumPy's `.npy`, and the same compressed in a `.npz`.

use std::io::{BufWriter, Write};

use anyhow::Result;
use clap::ValueEnum;
use flipbook_cli::Staged;
use flipbook_render::Canvas;
use zip::write::{SimpleFileOptions, StreamWriter};
use zip::{CompressionMethod, ZipWriter};

use super::Sink;
use super::layer::Format;

pub(super) struct Array {
    output: Output,
    format: Format,
}

enum Output {
    Plain(BufWriter<Staged>),
    Zipped(Box<ZipWriter<StreamWriter<BufWriter<Staged>>>>),
}

impl Array {
    /// For `count` pictures along its first axis, or for one without that axis.
    pub fn new(staged: Staged, kind: &str, format: Format, count: Option<u64>) -> Result<Self> {
        let ((element, channels), [width, height]) = (format.element(), format.size.map(u64::from));
        let shape: Vec<u64> =
            [count, Some(height), Some(width), channels].into_iter().flatten().collect();
        let file = BufWriter::with_capacity(1 << 17, staged);
        let output = if kind == "npz" {
            let is_large =
                shape.iter().fold(4, |size: u64, &side| size.saturating_mul(side)) > 1 << 31;
            let options =
                SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
            let name = format.layer.to_possible_value().unwrap_or_default();
            let mut zip = ZipWriter::new_stream(file);
            zip.start_file(
                format!("{}.npy", name.get_name()),
                options.compression_level(Some(1)).large_file(is_large),
            )?;
            Output::Zipped(zip.into())
        } else {
            Output::Plain(file)
        };
        let shape = shape.iter().map(u64::to_string).collect::<Vec<_>>().join(", ");
        let fields =
            format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}), }}");
        // Version 1.0, and a header of 118 bytes, so that the numbers start at byte 128.
        let mut array = Self { output, format };
        array.writer().write_all(
            &[b"\x93NUMPY\x01\x00\x76\x00", format!("{fields:117}\n").as_bytes()].concat(),
        )?;
        Ok(array)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match &mut self.output {
            Output::Plain(file) => file,
            Output::Zipped(zip) => zip,
        }
    }
}

impl Sink for Array {
    fn add(&mut self, canvas: &Canvas, _: u64) -> Result<()> {
        let bytes = self.format.bytes(canvas);
        Ok(self.writer().write_all(&bytes)?)
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let file = match self.output {
            Output::Plain(file) => file,
            Output::Zipped(zip) => zip.finish()?.into_inner(),
        };
        file.into_inner().map_err(|error| error.into_error())?.commit()?;
        Ok(())
    }
}
