//! `play table`: a film's values as CSV, in numbers that read back to the same bits.

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use clap::ValueEnum;
use flipbook_formats::animation::{Frame, Header, Totals};
use flipbook_formats::as_text_cell;

use crate::film::{self, Frames};

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    file: PathBuf,
    /// Which table
    #[arg(value_enum, default_value = "bodies")]
    table: Table,
    /// Only these frames: N, A..B (inclusive) or last
    #[arg(long, default_value = "all")]
    frames: Frames,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    Bodies,
    Totals,
    Events,
    Bonds,
}

pub fn run(args: &Args) -> Result<()> {
    let mut film = film::open(&args.file)?;
    let mut output =
        csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(io::stdout().lock());
    let mut columns = Some(args.table.columns());
    args.frames.visit(&mut film, |header, frame| {
        columns.take().map_or(Ok(()), |columns| output.write_record(columns.split(',')))?;
        Ok(args.table.write(&mut output, header, frame)?)
    })?;
    Ok(output.flush()?)
}

impl Table {
    fn columns(self) -> &'static str {
        match self {
            Self::Bodies => "frame,time,id,name,x,y,vx,vy,angle,spin,mass,radius,width,height",
            Self::Totals => {
                "frame,time,bodies,bonds,mass,px,py,angular_momentum,kinetic,potential,energy,collisions"
            }
            Self::Events => "frame,time,kind,a,b,x,y,impulse",
            Self::Bonds => "frame,time,id,a,b,length,force,kind",
        }
    }

    fn write(
        self,
        output: &mut csv::Writer<impl io::Write>,
        header: &Header,
        frame: &Frame,
    ) -> csv::Result<()> {
        let when = (frame.index, frame.time);
        match self {
            Self::Bodies => frame.bodies.iter().enumerate().try_for_each(|(index, body)| {
                let (name, motion) = (header.name(body), frame.motion.values(index));
                output.serialize((
                    when,
                    body.id,
                    as_text_cell(&name),
                    motion,
                    body.mass,
                    body.shape.measures(),
                ))
            }),
            Self::Totals => {
                let sums = |all: Totals| {
                    [
                        all.mass,
                        all.px,
                        all.py,
                        all.angular_momentum,
                        all.kinetic,
                        all.potential,
                        all.energy(),
                    ]
                    .map(Some)
                };
                let counts = (frame.bodies.len(), frame.bonds.len());
                let collisions = frame.totals.map(|totals| totals.collisions);
                output.serialize((
                    when,
                    counts,
                    frame.totals.map(sums).unwrap_or_default(),
                    collisions,
                ))
            }
            Self::Events => frame.events.iter().try_for_each(|event| {
                output.serialize((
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
                output.serialize((when, bond.id, bond.a, bond.b, load, bond.kind))
            }),
        }
    }
}
