//! `play plot`: quantities over time, against each other or as a histogram, as SVG or PNG.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use flipbook_cli::{AtomicFile, Force, Output, export_mark, extension};
use flipbook_formats::animation::{Frame, Reader};
use flipbook_formats::{Color, Diagnostic};
use flipbook_render::chart::{Chart, Plot};
use flipbook_render::measure::{
    Bins, Distribution, Gauge, Histogram, Lines, Moment, Quantity, split_list,
};
use flipbook_render::{Canvas, Rect, Typeface};
use glam::DVec2;

use crate::export::{self, images};
use crate::film::{self, Frames};
use flipbook_viewer::table::STORE_FORCES;

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    file: PathBuf,
    /// An `.svg` or `.png` file
    out: PathBuf,
    /// Columns of the `totals` table, or with --body of the `bodies` table, or formulas of them
    #[arg(long, value_name = "COLUMNS", allow_hyphen_values = true)]
    y: Vec<String>,
    /// The column or formula along the horizontal axis
    #[arg(long, value_name = "COLUMN", default_value = "time", allow_hyphen_values = true)]
    x: String,
    /// Draw the distribution of these columns or formulas over the bodies and the frames
    #[arg(long, value_name = "COLUMNS", allow_hyphen_values = true, conflicts_with_all = ["x", "y"])]
    histogram: Vec<String>,
    /// A probability density to draw over the histogram, as a formula of `x`
    #[arg(long, value_name = "FORMULA", allow_hyphen_values = true, requires = "histogram")]
    expected: Option<String>,
    /// A body's name or id; may be repeated
    #[arg(long, value_name = "NAME")]
    body: Vec<String>,
    /// Only these frames: N, A..B (inclusive) or last
    #[arg(long, default_value = "all")]
    frames: Frames,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x540", value_parser = export::size)]
    size: [u32; 2],
    #[command(flatten)]
    force: Force,
}

pub fn run(args: &Args) -> Result<()> {
    let kind = extension(&args.out);
    if !matches!(kind.as_str(), "svg" | "png" | "bmp") {
        let cause = format!("cannot tell a plot's format from the name {}", args.out.display());
        return Err(Diagnostic::error(cause, "end it in `.svg` or `.png`").into());
    }
    let mut film = film::open(&args.file)?;
    let policy = args.force.policy(Output::Export).reading_film(&args.file, film.header());
    let plot = if args.histogram.is_empty() {
        lines(args, &mut film)?
    } else {
        histogram(args, &mut film)?
    };
    let size = DVec2::from(args.size.map(f64::from));
    let letters = (size.min_element() / 36.0).max(9.0).round();
    let chart =
        Chart::of(&plot, Rect::new(DVec2::ZERO, size), Typeface::default(), letters, Color::WHITE);
    if kind == "svg" {
        let mut output = AtomicFile::create(&args.out, &policy)?;
        let svg =
            chart.to_svg().replacen(">\n", &format!(">\n<!-- {} -->\n", export_mark::TEXT), 1);
        output.write_all(svg.as_bytes())?;
        output.commit()?;
        return Ok(());
    }
    let mut canvas = Canvas::new(size.x as usize, size.y as usize);
    chart.paint(&mut canvas.painter());
    images::save(&canvas, &args.out, &policy)
}

fn lines(args: &Args, film: &mut Reader) -> Result<Plot> {
    let mut ys = formulas(&args.y)?;
    if ys.is_empty() {
        let of_scene = ["energy", "kinetic", "potential", "heat", "work"];
        let usual = if args.body.is_empty() { &of_scene[..] } else { &["x", "y"] };
        ys.extend(usual.iter().filter(|&&y| y != args.x));
    }
    let mut lines = Lines::new(args.x.trim(), &ys, &args.body, film.header())?;
    let mut seen = vec![[false; 2]; lines.pairs.len()];
    let last = visit(args.frames, film, lines.pairs.clone().as_flattened(), |moment| {
        for (seen, point) in seen.iter_mut().zip(lines.points(moment)) {
            *seen = [0, 1].map(|axis| seen[axis] || point[axis].is_finite());
        }
        lines.push(moment);
    })?;
    // A film of Flipbook 0.1 has no ledger.
    let is_optional =
        |quantity: &Quantity| args.y.is_empty() && ["heat", "work"].contains(&&*quantity.text);
    let mut quantities = lines.pairs.as_flattened().iter().zip(seen.as_flattened());
    if let Some((quantity, _)) =
        quantities.find(|&(quantity, seen)| !seen && !is_optional(quantity))
    {
        return Err(no_values(quantity, &last.frame).into());
    }
    lines.curves.retain(|curve| !curve.is_empty());
    Ok(Plot::of_curves(
        &lines.curves,
        lines.x_title(),
        if lines.is_over_time() { 0.0 } else { 0.03 },
    ))
}

fn histogram(args: &Args, film: &mut Reader) -> Result<Plot> {
    let expected = args.expected.as_deref().unwrap_or_default();
    let histogram =
        Histogram::new(&formulas(&args.histogram)?, &args.body, expected, film.header())?;
    let (quantities, mut frames) = (&histogram.quantities, 0);
    let mut distributions = vec![Distribution::default(); quantities.len()];
    let last = visit(args.frames, film, quantities, |moment| {
        for (quantity, distribution) in quantities.iter().zip(&mut distributions) {
            quantity.for_each_value(moment, |value| distribution.add(value));
        }
        frames += 1;
    })?;
    let counts: Vec<u64> = distributions.iter().map(Distribution::count).collect();
    if let Some(empty) = counts.iter().position(|&count| count == 0) {
        return Err(no_values(&quantities[empty], &last.frame).into());
    }
    // Frames that follow each other are much alike, so about one in thirty counts as a new sample.
    let samples = counts.into_iter().max().unwrap_or(0) / frames.min(30);
    let bins = Bins::holding(distributions.iter(), samples);
    let densities = distributions.iter().map(|distribution| distribution.densities(bins));
    let curve = histogram.curve(bins, Moment { frame: &last.frame, gauge: &last.gauge });
    Ok(histogram.plot(bins, densities.collect(), curve))
}

/// The formulas in the values of a flag.
fn formulas(lists: &[String]) -> Result<Vec<&str>, Diagnostic> {
    let formulas: Vec<&str> = lists.iter().flat_map(|list| split_list(list)).collect();
    if formulas.is_empty() && !lists.is_empty() {
        return Err(Diagnostic::error(
            "the list of columns is empty",
            "name one, such as `kinetic`",
        ));
    }
    Ok(formulas)
}

/// The last moment that was visited.
#[derive(Default)]
struct Last {
    frame: Frame,
    gauge: Gauge,
}

/// Calls `measure` with each of the frames, and with the gauge that the `quantities` need.
fn visit(
    frames: Frames,
    film: &mut Reader,
    quantities: &[Quantity],
    mut measure: impl FnMut(Moment),
) -> Result<Last> {
    let mut last = Last::default();
    // A pressure is a mean over the frames before, so then the film is read from its start.
    let (read, first) = match frames {
        _ if !quantities.iter().any(Quantity::reads_pressure) => (frames, 0),
        Frames::Between(first, end) => (Frames::Between(0, end), first),
        Frames::Last => (Frames::ALL, u64::MAX),
    };
    read.visit(film, |header, frame| {
        last.gauge.push(header, frame);
        if frame.index >= first {
            measure(Moment { frame, gauge: &last.gauge });
        }
        last.frame.clone_from(frame);
        Ok(())
    })?;
    match frames {
        Frames::Last if first > 0 => measure(Moment { frame: &last.frame, gauge: &last.gauge }),
        _ if last.frame.index < first => {
            return Err(film::no_such_frame(film.name(), first, last.frame.index + 1).into());
        }
        _ => {}
    }
    Ok(last)
}

fn no_values(quantity: &Quantity, frame: &Frame) -> Diagnostic {
    let remedy = if quantity.reads_pressure() {
        "a pressure is stored only if a caption or a graph of the scene shows it"
    } else if quantity.reads_forces() && frame.forces.is_none() {
        STORE_FORCES
    } else {
        "`play table` shows the names and values that it has"
    };
    Diagnostic::error(format!("the film has no values for `{}`", quantity.name()), remedy)
}
