//! `play export`: frames as image files, with no display.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use flipbook_cli::{Staged, extension};
use flipbook_formats::{Diagnostic, limits};
use flipbook_render::Canvas;
use image::codecs::{bmp::BmpEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    file: PathBuf,
    /// A `.png` or `.bmp` file. With `%d` or `%05d` in it, one for each frame, by its number
    out: PathBuf,
    /// Which frames: N, A..B (inclusive) or last [default: all of them with `%d`, else 0]
    #[arg(long)]
    frames: Option<Frames>,
    /// The images' size, with the room letterboxed in it [default: the room's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=limits::SIDE).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write WIDTHxHEIGHT, each from 1 to {}", limits::SIDE))
}

pub fn run(args: &Args) -> Result<()> {
    let is_png = match extension(&args.out).as_str() {
        "png" => true,
        "bmp" => false,
        video @ ("mp4" | "webm" | "gif" | "apng") => {
            return Err(flipbook_cli::unbuilt(&format!("export to .{video}")));
        }
        _ => {
            let cause = format!("cannot tell an image format from the name {}", args.out.display());
            return Err(Diagnostic::error(cause, "end it in `.png` or `.bmp`").into());
        }
    };
    let numbering = Numbering::find(&args.out);
    let frames = args.frames.unwrap_or(if numbering.is_some() {
        Frames::ALL
    } else {
        Frames::Between(0, 0)
    });
    if numbering.is_none() && !frames.is_single() {
        let remedy = "put `%d` in the name for the frame's number, or choose one frame";
        return Err(Diagnostic::error("several frames would go to one image", remedy).into());
    }
    let mut film = film::open(&args.file)?;
    let stage = film.header().stage;
    let [width, height] = args.size.unwrap_or([stage.width, stage.height]);
    let mut canvas = Canvas::new(width as usize, height as usize);
    frames.visit(&mut film, |header, frame| {
        flipbook_render::draw(header, frame, &mut canvas);
        let path =
            numbering.as_ref().map_or(args.out.clone(), |numbering| numbering.path(frame.index));
        let mut output = Staged::create(&path, &args.file)?;
        encode(&canvas, is_png, &mut output)?;
        output.commit()?;
        Ok(())
    })
}

fn encode(canvas: &Canvas, is_png: bool, output: impl Write) -> Result<()> {
    let is_opaque = canvas.pixels().iter().all(|pixel| pixel >> 24 == 255);
    let (channels, layout) =
        if is_opaque { (3, ExtendedColorType::Rgb8) } else { (4, ExtendedColorType::Rgba8) };
    let mut bytes = Vec::with_capacity(channels * canvas.pixels().len());
    canvas.colors().for_each(|color| bytes.extend_from_slice(&color.0[..channels]));
    let (width, height, mut output) =
        (canvas.width() as u32, canvas.height() as u32, BufWriter::new(output));
    if is_png {
        PngEncoder::new(&mut output).write_image(&bytes, width, height, layout)?;
    } else {
        BmpEncoder::new(&mut output).write_image(&bytes, width, height, layout)?;
    }
    Ok(output.flush()?)
}

/// A path with `%d` or `%05d` in it.
struct Numbering<'a> {
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Numbering<'a> {
    fn find(path: &'a Path) -> Option<Self> {
        let text = path.to_str()?;
        text.rmatch_indices('%').find_map(|(at, _)| {
            let (digits, after) = text[at + 1..].split_once('d')?;
            let digits = if digits.is_empty() { 0 } else { digits.parse::<u8>().ok()?.into() };
            Some(Self { before: &text[..at], digits, after })
        })
    }

    fn path(&self, frame: u64) -> PathBuf {
        let Self { before, digits, after } = self;
        format!("{before}{frame:0digits$}{after}").into()
    }
}
