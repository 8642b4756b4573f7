//! NumPy's `.npy`, and the same compressed in a `.npz`.

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use flate2::Compression;
use flate2::write::DeflateEncoder;
use flipbook_cli::export_mark;
use flipbook_render::Canvas;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use super::layer::Format;

/// Takes the next picture.
pub(super) type Add<'a> = &'a mut (dyn FnMut(&Canvas) -> Result<()> + Send);

/// Writes the `count` pictures that `fill` adds along the first axis, or one without that axis.
pub(super) fn write(
    file: &mut (dyn Write + Send),
    kind: &str,
    format: Format,
    count: Option<u64>,
    fill: impl FnOnce(Add) -> Result<()>,
) -> Result<()> {
    let write_all = |put: &mut (dyn FnMut(&[u8]) -> io::Result<()> + Send)| {
        put(&header(format, count))?;
        fill(&mut |canvas| Ok(put(&format.bytes(canvas))?))
    };
    if kind == "npz" {
        let name =
            format!("{}.npy", format.layer.to_possible_value().unwrap_or_default().get_name());
        let mut zip = ZipArchiveWriter::new(file);
        zip.set_comment(export_mark::TEXT);
        let (mut entry, config) =
            zip.new_file(&name).compression_method(CompressionMethod::DEFLATE).start()?;
        let mut data = config.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        write_all(&mut |bytes| data.write_all(bytes))?;
        let (encoder, descriptor) = data.finish()?;
        encoder.finish()?;
        entry.finish(descriptor)?;
        zip.finish()?;
    } else {
        write_all(&mut |bytes| file.write_all(bytes))?;
    }
    Ok(())
}

fn header(format: Format, count: Option<u64>) -> Vec<u8> {
    let ((element, channels), [width, height]) = (format.element(), format.size.map(u64::from));
    let sides = [count, Some(height), Some(width), channels].into_iter().flatten();
    let shape = sides.map(|side| side.to_string()).collect::<Vec<_>>().join(", ");
    let fields = format!("{{'descr': '{element}', 'fortran_order': False, 'shape': ({shape}),");
    // The signature, version 1.0, and the length of the rest of the header.
    let (start, end) = (b"\x93NUMPY\x01\x00\x76\x00", export_mark::NPY_HEADER_END);
    let width = export_mark::NPY_HEADER_SIZE - start.len() - end.len();
    [start, format!("{fields:width$}{end}").as_bytes()].concat()
}
