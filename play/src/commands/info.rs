//! `play info`: what a film is, in a few lines or as JSON.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use flipbook_cli::warn;
use flipbook_formats::animation::{Encoding, Frame, Rounding};
use flipbook_formats::{Stage, UnitSystem};
use indicatif::DecimalBytes;
use serde::Serialize;

use crate::film;

#[derive(clap::Args)]
pub struct Args {
    /// The film; `-` is standard input
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the scene that a `.flip` was made from
    #[arg(long, conflicts_with = "json")]
    scene: bool,
}

#[derive(Serialize)]
struct Info {
    format: Encoding,
    /// Unknown for a pipe.
    bytes: Option<u64>,
    #[serde(flatten)]
    stage: Stage,
    /// The width and height of its picture, if that is not the room's.
    picture: Option<(u32, u32)>,
    /// How many, with frame 0.
    frames: u64,
    /// Seconds of film from the first frame to the last.
    duration: f64,
    /// Simulated time at the last frame.
    time: f64,
    /// The number of bodies in the first frame.
    bodies: usize,
    bodies_at_end: usize,
    collisions: Option<u64>,
    units: Option<UnitSystem>,
    /// Whether the first frame holds its forces.
    forces: bool,
    /// Their values in the first frame.
    variables: BTreeMap<String, f64>,
    /// How many there are.
    graphs: usize,
    /// Whether it has anything to be heard.
    sound: bool,
    /// False if the film is cut short.
    complete: bool,
    /// The rounding in frame 1, as frame 0 is exact. `None` keeps every bit.
    rounding: Option<Steps>,
    rounding_at_end: Option<Steps>,
}

/// The steps to which a frame is rounded, in the scene's units.
#[derive(Clone, Copy, PartialEq, Serialize)]
struct Steps {
    position: f64,
    velocity: f64,
}

impl Steps {
    fn of(frame: &Frame) -> Option<Self> {
        frame.rounding.map(|Rounding { position, velocity }| Self { position, velocity })
    }

    fn describe(steps: Option<Self>) -> String {
        steps.map_or("none, every value is exact".into(), |Self { position, velocity }| {
            format!("positions to {:?} and velocities to {:?}", position as f32, velocity as f32)
        })
    }
}

pub fn run(args: &Args) -> Result<()> {
    let mut film = film::open(&args.file)?;
    let mut output = io::stdout().lock();
    if args.scene {
        anyhow::ensure!(
            !film.header().scene.is_empty(),
            "only a `.flip` from `datagen` holds its scene"
        );
        return Ok(output.write_all(film.header().scene.as_bytes())?);
    }
    let (mut last, mut next) = (Frame::default(), Frame::default());
    if !film.read(&mut last)? {
        warn(&film.warnings());
        return Err(film::no_such_frame(film.name(), 0, 0).into());
    }
    let (bodies, forces) = (last.bodies.len(), last.forces.is_some());
    let names = film.header().variables.iter().map(|variable| variable.name.clone());
    let variables = names.zip(last.variables.iter().copied()).collect();
    if film.read(&mut next)? {
        std::mem::swap(&mut last, &mut next);
    }
    let rounding = Steps::of(&last);
    if let Some(count @ 3..) = film.frame_count()? {
        film.seek(count - 1)?;
    }
    while film.read(&mut next)? {
        std::mem::swap(&mut last, &mut next);
    }
    warn(&film.warnings());
    let stage = film.header().stage;
    let info = Info {
        format: film.encoding(),
        bytes: args.file.metadata().ok().filter(|about| about.is_file()).map(|about| about.len()),
        stage,
        picture: film.header().view.picture_width.zip(film.header().view.picture_height),
        frames: last.index + 1,
        duration: last.index as f64 / stage.fps,
        time: last.time,
        bodies,
        bodies_at_end: last.bodies.len(),
        collisions: last.totals.map(|totals| totals.collisions),
        units: film.header().units,
        forces,
        variables,
        graphs: film.header().graphs.len(),
        sound: !film.header().soundtrack.is_silent(),
        complete: !film.is_cut_short(),
        rounding,
        rounding_at_end: Steps::of(&last),
    };
    let text =
        if args.json { serde_json::to_string_pretty(&info)? } else { info.lines().join("\n") };
    Ok(writeln!(output, "{text}")?)
}

impl Info {
    fn lines(&self) -> Vec<String> {
        let Self { format, stage, frames, duration, time, bodies, bodies_at_end, .. } = self;
        let Stage { width, height, scale, origin, walls, fps, .. } = stage;
        let size = self.bytes.map(|bytes| format!(", {}", DecimalBytes(bytes))).unwrap_or_default();
        let mut lines = vec![
            format!("format   {format}{size}{}", if self.complete { "" } else { ", cut short" }),
            format!("room     {width}x{height}, scale {scale:?}, origin {origin}, walls {walls}"),
            format!("frames   {frames} (0 to {}) at {fps} a second: {duration:.2} s", frames - 1),
            format!("time     {time:?} at the last frame"),
            format!("bodies   {bodies} at the start, {bodies_at_end} at the end"),
        ];
        lines.extend(self.picture.map(|(width, height)| format!("picture  {width}x{height}")));
        lines.extend(self.collisions.map(|count| format!("impacts  {count}")));
        lines.push(format!("forces   {}", if self.forces { "stored" } else { "not stored" }));
        lines.extend(self.units.map(|units| format!("units    {units}")));
        let variables = self.variables.iter();
        lines.extend(
            variables.map(|(name, value)| format!("variable {name} = {value:?} at the start")),
        );
        lines.extend((self.graphs > 0).then(|| format!("graphs   {}", self.graphs)));
        lines.extend(self.sound.then(|| "sound    yes".into()));
        let [start, end] = [self.rounding, self.rounding_at_end].map(Steps::describe);
        lines.push(match (self.format, self.rounding.or(self.rounding_at_end)) {
            (Encoding::Classic, _) => "rounding positions to whole pixels".into(),
            (_, None) => format!("rounding {start}"),
            _ => format!("rounding in frame 1: {start}\n         in the last frame: {end}"),
        });
        lines
    }
}
