//! `play export`: a film as images, video, sound or a web page, with no display.

mod apng;
mod arrays;
mod ffmpeg;
mod gif;
pub mod images;
mod layer;
mod page;
mod palette;
mod renderer;
mod sound;
mod stale;
mod target;
mod timing;

use std::io::BufWriter;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flipbook_cli::{
    AtomicFile, Force, Interruption, Output, Threads, describe, progress_bar, run_jobs, say,
};
use flipbook_formats::{Diagnostic, limits};
use flipbook_render::Canvas;
use indicatif::ProgressBar;
use layer::Layer;
use renderer::ExportRenderer;
use target::Target;
use timing::Timing;

use crate::film::Frames;
use crate::film::folder;
use crate::film::view_flags::ViewFlags;

#[derive(clap::Args)]
pub struct Args {
    /// The film, or a folder of films; `-` is standard input
    file: PathBuf,
    /// An `.mp4`, `.webm`, `.gif` or `.apng`; a `.wav` of the sound; an `.html` page; a `.png`, `.bmp` or `.flo`, one for each frame with `%d`
    /// or `%05d` in its name; a `.npy` or `.npz` array; or `-` for raw BGRA pixels on standard output.
    /// `{name}` stands for the film's name
    out: PathBuf,
    /// What the pixels hold [default: color, or flow for `.flo`]
    #[arg(long, value_enum)]
    layer: Option<Layer>,
    /// Which frames: N, A..B (inclusive) or last [default: all, or 0 for one image]
    #[arg(long)]
    frames: Option<Frames>,
    /// The size in pixels, with the picture letterboxed in it unless it is zoomed [default: the picture's]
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
    /// Leave out the last picture, so that a film which ends as it starts loops without a pause
    #[arg(long = "loop")]
    is_loop: bool,
    /// Leave the sound out of an MP4, a WebM or a page
    #[arg(long, overrides_with = "mute")]
    mute: bool,
    /// Leave the engine and the scene's text out of a page, so that it only plays
    #[arg(long, overrides_with = "no_lab")]
    no_lab: bool,
    #[command(flatten)]
    force: Force,
    /// Only check that OUT could be written, as `cluster/render` does before it joins its pieces
    #[arg(long, hide = true)]
    check: bool,
    #[command(flatten)]
    threads: Threads,
    /// Show no progress
    #[arg(short, long)]
    quiet: bool,
    /// Give up when standard input ends
    #[arg(long, hide = true)]
    child: bool,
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

pub fn run(args: &Args) -> Result<()> {
    if args.child {
        flipbook_cli::exit_with_parent();
    }
    args.threads.start()?;
    let plan = Plan::of(args)?;
    if !args.file.is_dir() {
        let progress = progress_bar("frame", 0, args.quiet || plan.is_one_image);
        return plan.export(&args.file, &progress, &Interruption::watch());
    }
    let remedy = "put `{name}` in it, as in `clips/{name}.gif`";
    ensure!(
        Target::is_named(&args.out),
        Diagnostic::error("all films of the folder would go to one file", remedy)
    );
    let (films, interruption) = (folder::films(&args.file)?, Interruption::watch());
    let progress = progress_bar("film", films.len() as u64, args.quiet);
    let failures = run_jobs(&films, &interruption, |film| {
        let outcome = plan.export(film, &ProgressBar::hidden(), &interruption);
        progress.inc(1);
        outcome.inspect_err(|error| progress.suspend(|| say(describe(error)))).is_err()
    });
    ensure!(!interruption.has_come(), interrupted());
    folder::conclude(failures.into_iter().filter(|&has_failed| has_failed).count(), films.len())
}

fn interrupted() -> Diagnostic {
    Diagnostic::error("interrupted", "the export is not complete")
}

/// What the arguments come to, for any film.
struct Plan<'a> {
    args: &'a Args,
    /// The extension, or `-`.
    kind: String,
    layer: Layer,
    frames: Frames,
    is_one_image: bool,
    listings: stale::Listings,
}

impl<'a> Plan<'a> {
    fn of(args: &'a Args) -> Result<Self> {
        let kind = Target::kind(&args.out)?;
        let layer = args.layer.unwrap_or(if kind == "flo" { Layer::Flow } else { Layer::Color });
        if kind == "html" {
            page::check(args)?;
        }
        let no_page = Diagnostic::error(
            "only a page has a lab",
            "leave out `--no-lab`, or end the name in `.html`",
        );
        ensure!(!args.no_lab || kind == "html", no_page);
        layer.check(&kind, args.transparent)?;
        let silence = Diagnostic::error("a `.wav` holds nothing but sound", "leave out `--mute`");
        ensure!(!(args.mute && kind == "wav"), silence);
        let is_one_image =
            matches!(kind.as_str(), "png" | "bmp" | "flo") && !Target::is_numbered(&args.out);
        let frames =
            args.frames.unwrap_or(if is_one_image { Frames::Between(0, 0) } else { Frames::ALL });
        let remedy = "put `%d` in the name for the frame's number, choose one frame, or write `.apng` or `.npy`";
        ensure!(
            !is_one_image || frames.is_single(),
            Diagnostic::error("several frames would go to one image", remedy)
        );
        let no_loop = Diagnostic::error(
            "one picture cannot loop",
            "leave out `--loop`, or export more frames",
        );
        ensure!(!(args.is_loop && frames.is_single()), no_loop);
        Ok(Self { args, kind, layer, frames, is_one_image, listings: Default::default() })
    }

    fn export(
        &self,
        film: &Path,
        progress: &ProgressBar,
        interruption: &Interruption,
    ) -> Result<()> {
        let (args, kind) = (self.args, self.kind.as_str());
        if kind == "html" {
            return page::export(args, film, interruption);
        }
        let mut renderer = ExportRenderer::new(self, film)?;
        let policy = args.force.policy(Output::Export).reading_film(film, &renderer.header);
        let target = Target::new(&args.out, film, policy);
        if args.check {
            return Ok(target.policy.check(&target.path(None))?);
        }
        let render =
            |renderer: &mut ExportRenderer,
             add: &mut (dyn FnMut(&Canvas, u64) -> Result<()> + Send)| {
                let goes_on = || !interruption.has_come();
                let shot = renderer
                    .render(1, progress, |canvas, number| add(canvas, number).map(|()| goes_on()));
                ensure!(goes_on(), interrupted());
                shot
            };
        let mut sink: Box<dyn Sink> = match kind {
            "gif" => Box::new(gif::Gif::new(target.create(None)?, &mut renderer)?),
            "apng" => Box::new(apng::Apng::new(target.create(None)?, &mut renderer)?),
            "mp4" | "webm" => {
                let output = AtomicFile::create_private(&target.prepare(None), &target.policy)?;
                let sound =
                    if args.mute { None } else { sound::for_video(&mut renderer, interruption)? };
                Box::new(ffmpeg::Video::new(output, kind, &renderer, sound)?)
            }
            "wav" => return sound::export(target.create(None)?, &mut renderer, interruption),
            "-" => Box::new(images::Raw {
                output: target.create(None)?,
                is_transparent: args.transparent,
            }),
            "npy" | "npz" if !Target::is_numbered(&args.out) => {
                let (format, count) = (renderer.format(), renderer.count()?);
                let mut file = BufWriter::with_capacity(1 << 17, target.create(None)?);
                arrays::write(&mut file, kind, format, Some(count), |add| {
                    render(&mut renderer, &mut |canvas, _| add(canvas))
                })?;
                return Ok(file
                    .into_inner()
                    .map_err(|error| error.into_error())?
                    .commit()
                    .map(drop)?);
            }
            _ => {
                let images = images::Images::new(target, kind, renderer.format(), &renderer.timing);
                stale::clear(&images, &mut renderer, &self.listings)?;
                Box::new(images)
            }
        };
        render(&mut renderer, &mut |canvas, number| sink.add(canvas, number))?;
        sink.finish()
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
