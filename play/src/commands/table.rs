//! `play table`: a film's values as CSV, in numbers that read back to the same bits.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use flipbook_cli::{describe, say};
use flipbook_formats::animation::{EventKind, Frame, Totals};
use flipbook_formats::{Diagnostic, as_text_cell};
use flipbook_render::Shot;
use flipbook_render::truth::Truth;
use serde::Serialize;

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
    /// The size of the export that the bodies' boxes are for [default: the room's]
    #[arg(long, value_name = "WxH", value_parser = export::size)]
    size: Option<[u32; 2]>,
    #[command(flatten, next_help_heading = "The view that the boxes are for")]
    framing: Framing,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Table {
    Bodies,
    Totals,
    Events,
    Bonds,
}

struct Output {
    writer: csv::Writer<io::StdoutLock<'static>>,
    /// The header row, until it is written.
    heading: Option<String>,
    /// The last cell of each row, if the table is of a folder.
    film: Option<String>,
    /// Whether the user has heard that events are missing.
    has_warned: bool,
}

impl Output {
    fn row(&mut self, cells: impl Serialize) -> csv::Result<()> {
        self.writer.serialize((cells, self.film.as_slice()))
    }
}

pub fn run(args: &Args) -> Result<()> {
    let has_view = args.size.is_some() || args.framing.is_given();
    ensure!(
        !has_view || args.table == Table::Bodies,
        Diagnostic::error("this table has no pixels", "leave out `--size` and the view")
    );
    let is_folder = args.file.is_dir();
    let mut output = Output {
        writer: csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .has_headers(false)
            .from_writer(io::stdout().lock()),
        heading: Some([args.table.columns(), if is_folder { ",film" } else { "" }].concat()),
        film: None,
        has_warned: false,
    };
    if !is_folder {
        return tabulate(args, &args.file, &mut output);
    }
    let (films, mut failures) = (folder::films(&args.file)?, 0);
    for film in &films {
        output.film = Some(as_text_cell(&folder::name_of(film)).into());
        match tabulate(args, film, &mut output) {
            Err(error) if error.is::<Diagnostic>() => {
                say(describe(&error));
                failures += 1;
            }
            outcome => outcome?,
        }
    }
    folder::conclude(failures, films.len())
}

fn tabulate(args: &Args, film: &Path, output: &mut Output) -> Result<()> {
    let mut film = film::open(film)?;
    let (view, stage) = (args.framing.applied_to(film.header())?, film.header().stage);
    let size = args.size.unwrap_or([stage.width, stage.height]).map(|side| side as usize);
    let (name, impacts) = (film.name().to_owned(), Cell::new(0));
    let mut count_impacts =
        |frame: &Frame| impacts.set(frame.totals.map_or(0, |totals| totals.collisions));
    let is_of_events = args.table == Table::Events;
    args.frames.visit_after(
        &mut film,
        is_of_events.then_some(&mut count_impacts),
        |header, frame| {
            if is_of_events
                && !output.has_warned
                && let Some(warning) = missing_events(frame, &impacts)
            {
                say(warning.in_file(&name));
                output.has_warned = true;
            }
            output
                .heading
                .take()
                .map_or(Ok(()), |heading| output.writer.write_record(heading.split(',')))?;
            Ok(args.table.write(output, &Shot::new(header, &view, frame), size)?)
        },
    )?;
    Ok(output.writer.flush()?)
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

impl Table {
    fn columns(self) -> &'static str {
        match self {
            Self::Bodies => {
                "frame,time,id,name,x,y,vx,vy,angle,spin,mass,radius,width,height,left,top,right,bottom"
            }
            Self::Totals => {
                "frame,time,bodies,bonds,mass,px,py,angular_momentum,kinetic,potential,energy,collisions,heat,work"
            }
            Self::Events => "frame,time,kind,a,b,x,y,impulse",
            Self::Bonds => "frame,time,id,a,b,length,force,kind",
        }
    }

    fn write(self, output: &mut Output, shot: &Shot, size: [usize; 2]) -> csv::Result<()> {
        let frame: &Frame = shot.frame;
        let when = (frame.index, frame.time);
        match self {
            Self::Bodies => {
                let truth = Truth::new(shot, size);
                frame.bodies.iter().enumerate().try_for_each(|(index, body)| {
                    let (name, motion) = (shot.header.name(body), frame.motion.values(index));
                    let (measures, bounds) = (body.shape.measures(), truth.bounds(index));
                    let corners = [bounds.min, bounds.max].map(|corner| corner.to_array());
                    output.row((
                        when,
                        body.id,
                        as_text_cell(&name),
                        motion,
                        body.mass,
                        measures,
                        corners,
                    ))
                })
            }
            Self::Totals => {
                let sums = |all: Totals| all.sums().map(Some);
                let counts = (frame.bodies.len(), frame.bonds.len());
                let ledger = frame.totals.map(|all| [all.heat, all.work]).unwrap_or_default();
                let collisions = frame.totals.map(|totals| totals.collisions);
                output.row((
                    when,
                    counts,
                    frame.totals.map(sums).unwrap_or_default(),
                    collisions,
                    ledger,
                ))
            }
            Self::Events => frame.events.iter().try_for_each(|event| {
                output.row((
                    frame.index,
                    event.time,
                    event.kind,
                    event.a,
                    event.b,
                    event.x,
                    event.y,
                    event.impulse,
                ))
            }),
            Self::Bonds => frame.bonds.iter().enumerate().try_for_each(|(index, bond)| {
                let load = (frame.loads.length[index], frame.loads.force[index]);
                output.row((when, bond.id, bond.a, bond.b, load, bond.kind))
            }),
        }
    }
}
