//! `play table`: a film's values as CSV, in numbers that read back to the same bits.

mod passing;
mod rows;

use std::cell::{Cell, RefCell};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use flipbook_cli::{describe, is_standard_stream, say};
use flipbook_formats::animation::{EventKind, Frame};
use flipbook_formats::{Diagnostic, as_text_cell};
use flipbook_render::{Shot, ShotBuilder};
use passing::PassingFilm;
use rows::{Output, Table};

use super::STORE_FORCES;
use crate::export;
use crate::film::folder;
use crate::film::view_flags::Framing;
use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The film, or a folder of films; `-` is standard input
    file: PathBuf,
    /// Which table
    #[arg(value_enum, default_value = "bodies")]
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
    let mut output = Output::new(args.table, args.units || io::stdout().is_terminal());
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
fn tabulate(args: &Args, film: &Path, output: &mut Output, has_warned: &mut bool) -> Result<()> {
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
    let (has_boxes, impacts) = (args.table == Table::Bodies, Cell::new(0));
    let file = Some(path).filter(|path| !is_standard_stream(path) && path.is_file());
    let shots = RefCell::new(ShotBuilder::new(PassingFilm::new(film.header(), file)));
    let take = |frame: &Frame| {
        let mut shots = shots.borrow_mut();
        shots.cache.source.pass(frame);
        shots.build_bare(frame.index as f64, &view)
    };
    let mut note = |frame: &Frame| {
        impacts.set(frame.totals.map_or(0, |totals| totals.collisions));
        if has_boxes { take(frame).map(drop) } else { Ok(()) }
    };
    let (mut has_rows, mut lacks_forces) = (false, None);
    let reach =
        if has_boxes && file.is_none() { u64::MAX } else { (args.table == Table::Events).into() };
    args.frames.visit_after(&mut film, reach, &mut note, |header, frame| {
        if args.table == Table::Events
            && !*has_warned
            && let Some(warning) = missing_events(frame, &impacts)
        {
            say(warning.in_file(&name));
            *has_warned = true;
        }
        if args.table == Table::Forces && frame.forces.is_none() {
            lacks_forces.get_or_insert(frame.index);
            return Ok(());
        }
        has_rows = true;
        if has_boxes {
            output.write(&take(frame)?.shot(header), size)?;
        } else {
            output.write(&Shot::new(header, &view, frame), size)?;
        }
        Ok(())
    })?;
    output.flush()?;
    if let Some(frame) = lacks_forces {
        ensure!(
            has_rows,
            Diagnostic::error("the film holds no forces", STORE_FORCES).in_file(&name)
        );
        let cause = format!("some frames hold no forces, of which the first is {frame}");
        say(Diagnostic::warning(cause, STORE_FORCES).in_file(&name));
    }
    Ok(())
}

/// Why a frame lacks some of its events, if it does. `impacts` is the count up to the frame before,
/// and is brought up to this one.
fn missing_events(frame: &Frame, impacts: &Cell<u64>) -> Option<Diagnostic> {
    use EventKind::{Absorb, Bounce, Merge, Wall};
    let Some(totals) = frame.totals else {
        return Some(Diagnostic::warning(
            "a classic film holds no events",
            "write the film as `.flip`",
        ));
    };
    let counted = totals.collisions.saturating_sub(impacts.replace(totals.collisions));
    let stored =
        frame.events.iter().filter(|event| matches!(event.kind, Bounce | Wall | Merge | Absorb));
    (counted > stored.count() as u64).then(|| {
        Diagnostic::warning(
            "bounces are counted in `totals` but missing here: they are not stored above 1,000 bodies, \
             with `events` on `structural`, or beyond a million in a frame",
            "make the film again with `--set events=all`",
        )
    })
}
