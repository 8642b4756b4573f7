//! `datagen new`: the scenes that are built in.

use std::io::{self, Write};

use anyhow::Result;
use flipbook_formats::Diagnostic;

macro_rules! samples {
    ($($name:literal),+ $(,)?) => {
        &[$(($name, include_str!(concat!("../../../samples/", $name, ".csv")))),+]
    };
}

/// Each name with its scene, whose first line is a comment that describes it.
const SAMPLES: &[(&str, &str)] = samples![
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
];

/// Prints the sample called `name`, or else the list of all.
pub fn print(name: Option<&str>, decimal_comma: bool) -> Result<()> {
    let mut output = io::stdout().lock();
    let Some(name) = name else {
        for (name, scene) in SAMPLES {
            let about = scene.lines().next().unwrap_or_default().trim_start_matches("# ");
            writeln!(output, "{name:<17}{about}")?;
        }
        return Ok(());
    };
    let wanted = name.trim_end_matches(".csv").replace(['_', ' '], "-").to_lowercase();
    let Some((_, scene)) = SAMPLES.iter().find(|(name, _)| *name == wanted) else {
        let names: Vec<&str> = SAMPLES.iter().map(|(name, _)| *name).collect();
        let remedy = format!("the samples are {}", names.join(", "));
        return Err(Diagnostic::error(format!("there is no sample `{name}`"), remedy).into());
    };
    for line in scene.lines() {
        if decimal_comma && !line.starts_with("# ") {
            writeln!(
                output,
                "{}",
                line.split(',').map(with_decimal_comma).collect::<Vec<_>>().join(";")
            )?;
        } else {
            writeln!(output, "{line}")?;
        }
    }
    Ok(())
}

/// The samples have no quoted cells, so a cell is what stands between two commas.
fn with_decimal_comma(cell: &str) -> String {
    let ends: Vec<&str> = cell.split("..").collect();
    if !ends.iter().all(|end| end.trim_matches(['(', ')']).parse::<f64>().is_ok()) {
        return cell.to_owned();
    }
    ends.iter().map(|end| end.replace('.', ",")).collect::<Vec<_>>().join("..")
}
