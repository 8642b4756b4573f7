//! `datagen check`: all that can be told of a scene from its first frame.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use flipbook_cli::{say, warn};
use flipbook_engine::{Object, memory_needed};
use flipbook_formats::animation::Frame;
use flipbook_formats::scene::{BodyRow, Scene};
use flipbook_formats::{Decimals, Diagnostic, Stage};
use indicatif::{DecimalBytes, HumanCount};

use super::overrides::Overrides;
use crate::recording::size;
use crate::recording::start::{self, instruction_set};

pub fn run(path: &Path, overrides: &Overrides) -> Result<()> {
    let scene = Scene::open(path, &overrides.all())?;
    warn(&scene.warnings);
    let in_scene = |error: Diagnostic| scene.in_file(error, path.display());
    let mut simulation = start::simulation(&scene, instruction_set()?, false).map_err(in_scene)?;
    simulation.take_warnings().into_iter().map(in_scene).for_each(say);
    let mut first = Frame::default();
    simulation.capture(&mut first);

    let (room, methods) = (&scene.room, simulation.methods());
    let Stage { width, height, scale, origin, walls, fps, .. } = room.stage;
    let later = size::bodies(&scene, &simulation, BodyRow::is_late);
    let (at_start, fixed) =
        (first.bodies.len() as u64, first.bodies.iter().filter(|body| body.fixed).count());
    let frames = room.last_frame() + 1;
    let [binary, text] = size::expected(&scene, &simulation, &first);
    let mut lines = vec![
        format!("room        {width}x{height}, scale {scale:?}, origin {origin}, walls {walls}"),
        format!(
            "frames      {} at {fps} a second, each {:?} of time",
            HumanCount(frames),
            room.frame_time()
        ),
        format!(
            "bodies      {} at the start ({fixed} fixed), {} later",
            HumanCount(at_start),
            HumanCount(later)
        ),
        format!(
            "engine      {}",
            methods.engine.map_or("none: nothing attracts".into(), |engine| engine.to_string())
        ),
        format!("integrator  {}", methods.integrator),
        format!("turns       {}", if room.turns { "yes" } else { "no" }),
        format!("size        about {binary} as .flip, {text} as text, if every body stays"),
        format!("memory      about {}", DecimalBytes(memory_needed(&scene).max(10_000_000))),
    ];
    lines.extend(
        (!first.bonds.is_empty())
            .then(|| format!("bonds       {} at the start", HumanCount(first.bonds.len() as u64))),
    );
    lines.extend(scene.units.map(|units| format!("units       {units}")));
    lines.extend(scene.variables.iter().zip(&scene.values).map(|(variable, value)| {
        let value = Decimals::default().spell(format!("{value:.11e}").parse().unwrap_or(*value));
        format!("variable    {} = {value} {}", variable.name, variable.unit).trim_end().to_owned()
    }));
    lines.extend(simulation.objects().iter().map(|object| describe(&scene, object)));
    Ok(writeln!(io::stdout(), "{}", lines.join("\n"))?)
}

fn describe(scene: &Scene, object: &Object) -> String {
    let name = match scene.looks[scene.rows[object.row].look() as usize].name.as_str() {
        "" => format!("row {} of the bodies", object.row + 1),
        name => format!("`{name}`"),
    };
    let bears = match format!("{:.1e}", object.bearable_speed).parse::<f64>() {
        Ok(speed) if speed.is_finite() => {
            format!("bears a flat impact at a speed of about {speed:?}")
        }
        _ => "never breaks".to_owned(),
    };
    format!("object      {name}: {} particles, {bears}", HumanCount(object.particles))
}
