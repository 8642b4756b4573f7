//! `play export`: a film as images or video, with no display.

mod apng;
mod cuts;
mod ffmpeg;
mod gif;
pub mod images;
mod palette;

use std::path::PathBuf;

use anyhow::Result;
use cuts::Cuts;
use flipbook_cli::{Interruption, Staged, extension, is_standard_stream, progress_bar};
use flipbook_formats::animation::Header;
use flipbook_formats::{ColorBy, Diagnostic, View, limits};
use flipbook_render::{Canvas, Renderer};
use indicatif::ProgressBar;

use crate::director::{Director, Take};
use crate::film::Frames;
use crate::reel::Reel;
use crate::view_flags::ViewFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    file: PathBuf,
    /// An `.mp4`, `.webm`, `.gif` or `.apng`; a `.png` or `.bmp`, one for each frame with `%d` or
    /// `%05d` in its name; or `-` for raw BGRA pixels on standard output
    out: PathBuf,
    /// Which frames: N, A..B (inclusive) or last [default: all, or 0 for one image]
    #[arg(long)]
    frames: Option<Frames>,
    /// The size in pixels, with the room letterboxed in it [default: the room's]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<[u32; 2]>,
    /// Frames in a second of the export; the pace stays [default: the film's]
    #[arg(long, value_parser = rate)]
    fps: Option<f64>,
    /// How many times as fast as the film; below 1 is slow motion
    #[arg(long, value_name = "FACTOR", default_value = "1", value_parser = rate)]
    speed: f64,
    /// Leave out the background (not in MP4)
    #[arg(long)]
    transparent: bool,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
    /// Give up when standard input ends
    #[arg(long, hide = true)]
    tethered: bool,
    #[command(flatten)]
    view: ViewFlags,
}

pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=limits::SIDE).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write WIDTHxHEIGHT, each from 1 to {}", limits::SIDE))
}

fn rate(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|rate| (0.001..=10_000.0).contains(rate))
        .ok_or("write a number from 0.001 to 10000")
}

/// Where the pictures go.
trait Sink: Send {
    /// `number` counts the pictures of the export.
    fn add(&mut self, canvas: &Canvas, number: u64) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

/// Draws the pictures of an export.
struct Studio {
    director: Director,
    header: Header,
    view: View,
    cuts: Cuts,
    size: [u32; 2],
    is_transparent: bool,
}

pub fn run(args: &Args) -> Result<()> {
    args.tethered.then(flipbook_cli::hold_tether);
    let kind = if is_standard_stream(&args.out) { "-".to_owned() } else { extension(&args.out) };
    if kind != "-" {
        flipbook_cli::check_export_name(&args.out)?;
    }
    let is_one_image = matches!(kind.as_str(), "png" | "bmp") && !images::is_numbered(&args.out);
    let frames =
        args.frames.unwrap_or(if is_one_image { Frames::Between(0, 0) } else { Frames::ALL });
    if is_one_image && !frames.is_single() {
        let remedy =
            "put `%d` in the name for the frame's number, choose one frame, or write `.apng`";
        return Err(Diagnostic::error("several frames would go to one image", remedy).into());
    }
    let mut studio = Studio::new(args, frames)?;
    let staged = || Staged::create(&args.out, &args.file);
    let mut sink: Box<dyn Sink> = match kind.as_str() {
        "gif" => Box::new(gif::Gif::new(staged()?, &mut studio)?),
        "apng" => Box::new(apng::Apng::new(staged()?, &mut studio)?),
        "mp4" | "webm" => Box::new(ffmpeg::Video::new(staged()?, &kind, &studio)?),
        "-" => Box::new(images::Raw { output: staged()?, is_transparent: args.transparent }),
        _ => Box::new(images::Images::new(args, &studio.cuts)),
    };
    let progress = if args.quiet || is_one_image { ProgressBar::hidden() } else { progress_bar(0) };
    let interruption = Interruption::watch();
    let goes_on = || !interruption.has_come();
    let shot =
        studio.shoot(1, &progress, |canvas, number| sink.add(canvas, number).map(|()| goes_on()));
    if !goes_on() {
        return Err(Diagnostic::error("interrupted", "the export is not complete").into());
    }
    shot.and_then(|()| sink.finish())
}

impl Studio {
    fn new(args: &Args, frames: Frames) -> Result<Self> {
        let mut reel = Reel::open(&args.file)?;
        let header = reel.header().clone();
        let view = args.view.applied_to(&header)?;
        if view.color_by != ColorBy::Own {
            reel.wait_for(u64::MAX)?;
        }
        let cuts = Cuts::new(&mut reel, frames, args.fps, args.speed)?;
        let size = args.size.unwrap_or([header.stage.width, header.stage.height]);
        Ok(Self {
            director: Director::new(reel),
            header,
            view,
            cuts,
            size,
            is_transparent: args.transparent,
        })
    }

    /// How many pictures there are, once the whole film has come.
    fn count(&mut self) -> Result<u64> {
        Ok(self.cuts.count(self.director.reel.wait_for(self.cuts.last)?))
    }

    /// Gives every `stride`th picture and its number to `put`, for as long as that says true.
    /// One picture is decoded while the one before is drawn and the one before that is put.
    fn shoot(
        &mut self,
        stride: u64,
        progress: &ProgressBar,
        mut put: impl FnMut(&Canvas, u64) -> Result<bool> + Send,
    ) -> Result<()> {
        let Self { director, header, view, cuts, size: [width, height], is_transparent } = self;
        let mut gather = |number: u64| -> Result<Option<(Take, u64)>> {
            let position = cuts.position(number);
            let count =
                cuts.count(director.reel.wait_for((position.ceil() as u64).min(cuts.last))?);
            progress.set_length(count);
            (number < count).then(|| Ok((director.take(position, view)?, number))).transpose()
        };
        let mut renderer = Renderer::default();
        let [mut drawing, mut drawn] =
            [(); 2].map(|()| Canvas::new(*width as usize, *height as usize));
        let (mut present, mut previous) = (gather(0)?, None);
        while present.is_some() || previous.is_some() {
            let number = present.as_ref().map(|&(_, number)| number);
            let draw = || {
                if let Some((take, _)) = &present {
                    let mut shot = take.shot(header, view);
                    shot.is_transparent = *is_transparent;
                    renderer.draw(&shot, &mut drawing);
                }
            };
            let (next, (goes_on, ())) = rayon::join(
                || number.map_or(Ok(None), |number| gather(number + stride)),
                || rayon::join(|| previous.map_or(Ok(true), |number| put(&drawn, number)), draw),
            );
            if !goes_on? {
                break;
            }
            progress.set_position(previous.map_or(0, |number| number + 1));
            std::mem::swap(&mut drawing, &mut drawn);
            (present, previous) = (next?, number);
        }
        Ok(())
    }
}

/// The left, top, width and height of what differs between two pictures. At least one pixel.
fn changed<T: PartialEq>(before: &[T], after: &[T], width: usize) -> [usize; 4] {
    if before.len() != after.len() {
        return [0, 0, width, after.len() / width];
    }
    let (mut left, mut top, mut right, mut bottom) = (width, usize::MAX, 0, 0);
    let rows = before.chunks(width).zip(after.chunks(width)).enumerate();
    for (y, (old, new)) in rows.filter(|(_, (old, new))| old != new) {
        left = (0..left).find(|&x| old[x] != new[x]).unwrap_or(left);
        right = (right..width).rfind(|&x| old[x] != new[x]).unwrap_or(right);
        (top, bottom) = (top.min(y), y);
    }
    if top == usize::MAX { [0, 0, 1, 1] } else { [left, top, right + 1 - left, bottom + 1 - top] }
}
