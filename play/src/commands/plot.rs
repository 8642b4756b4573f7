//! `play plot`: columns of the tables over time, as SVG or PNG.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use flipbook_cli::{AtomicFile, Force, Output, export_mark, extension};
use flipbook_formats::animation::{Frame, Header};
use flipbook_formats::{Color, Diagnostic};
use flipbook_render::chart::{Chart, Curve};
use flipbook_render::{Canvas, Rect};
use glam::DVec2;

use crate::export::{self, images};
use crate::film::columns::{BODY, TOTALS, body_values, total_values};
use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    file: PathBuf,
    /// An `.svg` or `.png` file
    out: PathBuf,
    /// Columns of the `totals` table, or with --body of the `bodies` table and `speed`
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    y: Vec<String>,
    /// A body's name or id; may be repeated
    #[arg(long, value_name = "NAME")]
    body: Vec<String>,
    /// Only these frames: A..B (inclusive)
    #[arg(long, default_value = "all")]
    frames: Frames,
    /// The size in pixels
    #[arg(long, value_name = "WxH", default_value = "960x540", value_parser = export::size)]
    size: [u32; 2],
    #[command(flatten)]
    force: Force,
}

/// A curve, and where its values come from.
struct Trace<'a> {
    body: Option<&'a str>,
    column: usize,
    curve: Curve,
}

pub fn run(args: &Args) -> Result<()> {
    let kind = extension(&args.out);
    if !matches!(kind.as_str(), "svg" | "png" | "bmp") {
        let cause = format!("cannot tell a plot's format from the name {}", args.out.display());
        return Err(Diagnostic::error(cause, "end it in `.svg` or `.png`").into());
    }
    let mut traces = traces(args)?;
    let mut film = film::open(&args.file)?;
    let policy = args.force.policy(Output::Export).reading_film(&args.file, film.header());
    args.frames.visit(&mut film, |header, frame| {
        traces.iter_mut().for_each(|trace| trace.extend(header, frame));
        Ok(())
    })?;
    // A film of Flipbook 0.1 has no ledger.
    traces.retain(|trace| {
        !(args.y.is_empty()
            && trace.curve.is_empty()
            && ["heat", "work"].contains(&trace.curve.name.as_str()))
    });
    if let Some(Trace { curve, .. }) = traces.iter().find(|trace| trace.curve.is_empty()) {
        let remedy = "`play table` shows the names and values that it has";
        return Err(Diagnostic::error(
            format!("the film has no values for `{}`", curve.name),
            remedy,
        )
        .into());
    }

    let (curves, size) = (
        traces.into_iter().map(|trace| trace.curve).collect::<Vec<_>>(),
        DVec2::from(args.size.map(f64::from)),
    );
    let letters = (size.min_element() / 36.0).max(9.0).round();
    let chart = Chart::new(&curves, None, Rect::new(DVec2::ZERO, size), letters, Color::WHITE);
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

fn traces(args: &Args) -> Result<Vec<Trace<'_>>, Diagnostic> {
    let (known, usual, bodies): (&[&str], &[&str], Vec<_>) = match args.body.is_empty() {
        true => (&TOTALS, &["energy", "kinetic", "potential", "heat", "work"], vec![None]),
        false => (&BODY, &["x", "y"], args.body.iter().map(|name| Some(name.as_str())).collect()),
    };
    let wanted = if args.y.is_empty() {
        usual.to_vec()
    } else {
        args.y.iter().map(|name| name.trim()).collect()
    };
    let trace = |body, name: &str| {
        let Some(column) = known.iter().position(|known| known.eq_ignore_ascii_case(name)) else {
            let remedy = format!(
                "choose from {}, or with `--body` from {}",
                TOTALS.join(", "),
                BODY.join(", ")
            );
            return Err(Diagnostic::error(format!("there is no column `{name}` to plot"), remedy));
        };
        let name = Option::map_or(body, name.to_owned(), |body| format!("{name} of {body}"));
        Ok(Trace { body, column, curve: Curve::new(name) })
    };
    bodies.into_iter().flat_map(|body| wanted.iter().map(move |name| trace(body, name))).collect()
}

impl Trace<'_> {
    fn extend(&mut self, header: &Header, frame: &Frame) {
        let value = match self.body {
            Some(who) => header
                .find(&frame.bodies, who)
                .and_then(|index| body_values(frame, index)[self.column]),
            None => total_values(frame)[self.column],
        };
        if let Some(value) = value {
            self.curve.push(frame.time, value);
        }
    }
}
