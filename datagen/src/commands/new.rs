//! `datagen new`: the scenes that are built in.

use std::io::{self, Write};

use anyhow::Result;
use flipbook_formats::scene::Scene;
use flipbook_formats::{Diagnostic, with_decimal_comma};

macro_rules! samples {
    ($folder:literal: [$($name:literal),+ $(,)?]) => {
        &[$(($name, include_str!(concat!("../../../", $folder, "/", $name, ".csv")))),+]
    };
}

/// Each name with its scene, whose first line is a comment that describes it.
const SAMPLES: &[(&str, &str)] = samples![
    "samples": [
        "rings",
        "race",
        "mosaic",
        "glass",
        "chaos",
        "cradle",
        "pi-blocks",
        "restitution",
        "gas",
        "galton",
        "fountain",
        "arena",
        "binary-star",
        "figure-eight",
        "solar-system",
        "accretion",
        "shatter",
        "galaxies",
        "planets",
        "grains",
        "sprites",
        "vase",
        "jelly",
        "bridge",
        "double-pendulum",
        "cloth",
        "dominoes",
        "wrecking-ball",
        "tides",
        "classic",
    ]
];
pub const LESSONS: &[(&str, &str)] = samples![
    "samples/lessons": [
        "projectile",
        "incline",
        "rolling-race",
        "atwood",
        "resonance",
        "loop-the-loop",
        "ladder",
        "ballistic-pendulum",
        "string-waves",
        "lagrange",
        "piston",
        "rutherford",
        "cyclotron",
        "boat",
    ]
];

/// Prints the sample called `name`, or else the list of all.
pub fn print(name: Option<&str>, decimal_comma: bool) -> Result<()> {
    let (mut output, all) = (io::stdout().lock(), || SAMPLES.iter().chain(LESSONS));
    let Some(name) = name else {
        for (name, scene) in all() {
            let about = Scene::description(scene).first().copied().unwrap_or_default();
            writeln!(output, "{name:<20}{about}")?;
        }
        return Ok(());
    };
    let wanted = name.trim_end_matches(".csv").replace(['_', ' '], "-").to_lowercase();
    let Some((_, scene)) = all().find(|(name, _)| *name == wanted) else {
        let names: Vec<&str> = all().map(|(name, _)| *name).collect();
        let remedy = format!("the samples are {}", names.join(", "));
        return Err(Diagnostic::error(format!("there is no sample `{name}`"), remedy).into());
    };
    let mut section = "";
    for line in scene.lines() {
        section = if line.starts_with('[') { line } else { section };
        if decimal_comma && !line.starts_with("# ") {
            // The samples have no quoted cells, so a cell is what stands between two commas.
            let cells = line.split(',').enumerate().map(|(place, cell)| {
                let is_text = (section == "[text]" && place == 0) || cell.starts_with("M ");
                if is_text { cell.to_owned() } else { with_decimal_comma(cell) }
            });
            writeln!(output, "{}", cells.collect::<Vec<_>>().join(";"))?;
        } else {
            writeln!(output, "{line}")?;
        }
    }
    Ok(())
}
