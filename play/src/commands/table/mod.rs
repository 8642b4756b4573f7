//! `play table`: a film's values as CSV, in numbers that read back to the same bits.

mod passing;

use std::cell::RefCell;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use flipbook_cli::{describe, is_standard_stream, say};
use flipbook_formats::animation::Frame;
use flipbook_formats::{Diagnostic, as_text_cell};
use flipbook_render::{Shot, ShotBuilder};
use flipbook_viewer::table::{Gaps, Table, TableWriter};
use passing::PassingFilm;

use crate::export;
use crate::film::folder;
use crate::film::view_flags::Framing;
use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The film, or a folder of films; `-` is standard input
    file: PathBuf,
    /// Which table
    #[arg(default_value = "bodies")]
    #[arg(value_parser = PossibleValuesParser::new(Table::NAMES).try_map(|name| Table::named(&name).ok_or("no table")))]
    table: Table,
    /// Only these frames: N, A..B (inclusive) or last
    #[arg(long, default_value = "all")]
    frames: Frames,
    /// Put units in the header row, as in `x (m)` [default: only in a terminal]
    #[arg(long)]
    units: bool,
    /// The size of the export that the bodies' boxes are for [default: the picture's]
    #[arg(long, value_name = "WxH", value_parser = export::size)]
    size: Option<[u32; 2]>,
    #[command(flatten, next_help_heading = "The view that the boxes are for")]
    framing: Framing,
}

pub fn run(args: &Args) -> Result<()> {
    let has_view = args.size.is_some() || args.framing.is_given();
    ensure!(
        !has_view || args.table == Table::Bodies,
        Diagnostic::error("this table has no pixels", "leave out `--size` and the view")
    );
    let mut output =
        TableWriter::new(io::stdout().lock(), args.table, args.units || io::stdout().is_terminal());
    let mut has_warned = false;
    if !args.file.is_dir() {
        return tabulate(args, &args.file, &mut output, &mut has_warned);
    }
    let (films, mut failures) = (folder::films(&args.file)?, 0);
    for film in &films {
        output.film = Some(as_text_cell(&folder::name_of(film)).into());
        match tabulate(args, film, &mut output, &mut has_warned) {
            Err(error) if error.is::<Diagnostic>() => {
                say(describe(&error));
                failures += 1;
            }
            outcome => outcome?,
        }
    }
    folder::conclude(failures, films.len())
}

/// `has_warned` tells whether the user has heard that events are missing.
fn tabulate(
    args: &Args,
    film: &Path,
    output: &mut TableWriter<io::StdoutLock>,
    has_warned: &mut bool,
) -> Result<()> {
    let (path, mut film) = (film, film::open(film)?);
    let (view, stage) = (args.framing.applied_to(film.header())?, film.header().stage);
    let size = args.size.unwrap_or(view.picture(&stage)).map(|side| side as usize);
    let name = film.name().to_owned();
    if args.units && film.header().units.is_none() && args.table != Table::Variables {
        let remedy = "give the room's `width` and `height` a unit, as in `4 m`";
        say(Diagnostic::warning("the film does not tell its units", remedy).in_file(&name));
    }

    // Events are counted from the frame before. The camera may need any earlier frame, and a pipe
    // cannot be read twice, so its camera goes through them all.
    let (has_boxes, gaps) = (args.table == Table::Bodies, RefCell::new(Gaps::of(args.table)));
    let file = Some(path).filter(|path| !is_standard_stream(path) && path.is_file());
    let shots = RefCell::new(ShotBuilder::new(PassingFilm::new(film.header(), file)));
    let take = |frame: &Frame| {
        let mut shots = shots.borrow_mut();
        shots.cache.source.pass(frame);
        shots.build_bare(frame.index as f64, &view)
    };
    let mut note = |frame: &Frame| {
        gaps.borrow_mut().pass(frame);
        if has_boxes { take(frame).map(drop) } else { Ok(()) }
    };
    let reach =
        if has_boxes && file.is_none() { u64::MAX } else { (args.table == Table::Events).into() };
    args.frames.visit_after(&mut film, reach, &mut note, |header, frame| {
        if !gaps.borrow_mut().admits(frame) {
            return Ok(());
        }
        if has_boxes {
            output.write(&take(frame)?.shot(header), size)?;
        } else {
            output.write(&Shot::new(header, &view, frame), size)?;
        }
        Ok(())
    })?;
    output.flush()?;
    if let Some(warning) = gaps.into_inner().finish().map_err(|error| error.in_file(&name))?
        && !(args.table == Table::Events && std::mem::replace(has_warned, true))
    {
        say(warning.in_file(&name));
    }
    Ok(())
}
