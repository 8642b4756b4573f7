//! NumPy's `.npy`, and the same compressed in a `.npz`.

use std::io::{self, Write};

use anyhow::Result;
use clap::ValueEnum;
use flipbook_cli::export_mark;
use flipbook_render::Canvas;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchiveWriter};

use super::deflate::Deflater;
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
    let pour = |put: &mut (dyn FnMut(&[u8]) -> io::Result<()> + Send)| {
        put(&header(format, count))?;
        fill(&mut |canvas| Ok(put(&format.bytes(canvas))?))
    };
    if kind == "npz" {
        let name =
            format!("{}.npy", format.layer.to_possible_value().unwrap_or_default().get_name());
        let mut zip = ZipArchiveWriter::new(file);
        zip.set_comment(export_mark::TEXT);
        let (mut entry, _) =
            zip.new_file(&name).compression_method(CompressionMethod::DEFLATE).start()?;
        let (mut checksum, mut size) = (crc32fast::Hasher::new(), 0);
        let mut deflater = Deflater::new(&mut entry, format.pixel_size());
        pour(&mut |bytes| {
            checksum.update(bytes);
            size += bytes.len() as u64;
            deflater.add(bytes)
        })?;
        deflater.finish()?;
        entry.finish(DataDescriptorOutput::new(checksum.finalize(), size))?;
        zip.finish()?;
    } else {
        pour(&mut |bytes| file.write_all(bytes))?;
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
