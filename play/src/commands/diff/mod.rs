//! `play diff`: where two films part.

mod image;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use flipbook_cli::{Force, Output, extension, is_standard_stream, warn};
use flipbook_formats::Diagnostic;
use flipbook_formats::diff::compare;

use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The first film; `-` is standard input
    a: PathBuf,
    /// The second film
    b: PathBuf,
    /// How far apart two numbers may be, in the scene's units
    #[arg(long, value_name = "T", default_value = "0", value_parser = tolerance)]
    tolerance: f64,
    /// Only these frames: N, A..B (inclusive) or last
    #[arg(long, default_value = "all")]
    frames: Frames,
    /// Draw the first difference in a PNG: both frames, and the pixels that differ
    #[arg(long, value_name = "OUT.png")]
    image: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|&value| value >= 0.0).ok_or("write a number of 0 or more")
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let streams = [&args.a, &args.b].into_iter().filter(|path| is_standard_stream(path)).count();
    if streams + usize::from(args.frames == Frames::Last || args.image.is_some()) > 1 {
        let remedy = "save the film to a file first";
        return Err(Diagnostic::error("standard input can be read only once", remedy).into());
    }
    if args.image.as_ref().is_some_and(|path| !matches!(extension(path).as_str(), "png" | "bmp")) {
        return Err(
            Diagnostic::error("`--image` writes a picture", "end its name in `.png`").into()
        );
    }
    let frames = match args.frames {
        Frames::Between(first, last) => first..=last,
        Frames::Last => last_frame(&args.a)?.max(last_frame(&args.b)?)..=u64::MAX,
    };
    let (mut a, mut b) = (film::open(&args.a)?, film::open(&args.b)?);
    let found = compare([&mut a, &mut b], frames.clone(), args.tolerance)?;
    [&a, &b].iter().for_each(|film| warn(&film.warnings()));
    if found.frames == 0 && found.first.is_none() {
        let cause = format!("neither film has a frame {}", frames.start());
        return Err(Diagnostic::error(cause, "`play info` tells how many they have").into());
    }

    if let Some((first, out)) = found.first.as_ref().zip(args.image.as_ref()) {
        let frame = first.frame.unwrap_or(*frames.start());
        let policy = args.force.policy(Output::Export);
        let policy = policy.reading_film(&args.a, a.header()).reading_film(&args.b, b.header());
        let sheet = image::draw([&args.a, &args.b], frame, first.body, &first.to_string())?;
        crate::export::images::save(&sheet, out, &policy)?;
    }
    let mut lines = vec![match &found.first {
        Some(first) => format!("first difference: {first}"),
        None if found.largest.is_some() => {
            format!("the same within {} in {} frames", args.tolerance, found.frames)
        }
        None => format!("the same in {} frames", found.frames),
    }];
    lines.extend(found.largest.map(|largest| format!("largest difference: {largest}")));
    if found.in_whole_pixels {
        lines.push("compared in whole pixels, which is all that a classic animation holds".into());
    }
    // The status matters even to a reader who has closed the pipe.
    match writeln!(io::stdout(), "{}", lines.join("\n")) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(u8::from(found.first.is_some()))),
    }
}

fn last_frame(path: &Path) -> Result<u64> {
    let mut last = 0;
    Frames::Last.visit(&mut film::open(path)?, |_, frame| {
        last = frame.index;
        Ok(())
    })?;
    Ok(last)
}
