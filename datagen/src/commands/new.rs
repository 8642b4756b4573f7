//! `datagen new`: the scenes that are built in.

use std::io::{self, Write};

use anyhow::Result;
use flipbook_formats::Diagnostic;

macro_rules! samples {
    ($($folder:literal: [$($name:literal),+ $(,)?]),+ $(,)?) => {
        &[$($(($name, include_str!(concat!("../../../", $folder, "/", $name, ".csv")))),+),+]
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
    ],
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
    ],
];

/// Prints the sample called `name`, or else the list of all.
pub fn print(name: Option<&str>, decimal_comma: bool) -> Result<()> {
    let mut output = io::stdout().lock();
    let Some(name) = name else {
        for (name, scene) in SAMPLES {
            let about = scene.lines().next().unwrap_or_default().trim_start_matches("# ");
            writeln!(output, "{name:<20}{about}")?;
        }
        return Ok(());
    };
    let wanted = name.trim_end_matches(".csv").replace(['_', ' '], "-").to_lowercase();
    let Some((_, scene)) = SAMPLES.iter().find(|(name, _)| *name == wanted) else {
        let names: Vec<&str> = SAMPLES.iter().map(|(name, _)| *name).collect();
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

/// A number, a range or a formula with a comma for each point that stands between two digits.
fn with_decimal_comma(cell: &str) -> String {
    let is_digit = |place: usize| cell.as_bytes().get(place).is_some_and(u8::is_ascii_digit);
    let is_decimal = |place: usize| place > 0 && is_digit(place - 1) && is_digit(place + 1);
    cell.char_indices()
        .map(|(place, mark)| if mark == '.' && is_decimal(place) { ',' } else { mark })
        .collect()
}
