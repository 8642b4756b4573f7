//! A film as one web page, which holds all that it needs.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use flipbook_cli::{Interruption, Output, export_mark, is_standard_stream, say, warn};
use flipbook_formats::Diagnostic;
use flipbook_formats::animation::Header;
use flipbook_formats::scene::{HeldFiles, Scene};
use flipbook_viewer::{Player, page};

use super::layer::Layer;
use super::{Args, Target, interrupted};
use crate::film::{self, Frames, folder, no_such_frame};

/// The page, with a place for the film and one for the other parts. `web/` has the sources of all these.
const TEMPLATE: &str = include_str!("../../../web/dist/page.html");

/// A compressed WebAssembly module, and the script that binds it.
type Module = (&'static [u8], &'static str);
const LAB: Module =
    (include_bytes!("../../../web/dist/lab.wasm.xz"), include_str!("../../../web/dist/lab.js"));
const PLAYER: Module = (
    include_bytes!("../../../web/dist/player.wasm.xz"),
    include_str!("../../../web/dist/player.js"),
);

/// `Settings` in `web/src/parts.ts`.
#[derive(serde::Serialize)]
#[serde(rename_all = "camelCase")]
struct Settings<'a> {
    name: &'a str,
    flags: Vec<&'a str>,
    first: u64,
    /// The frame at which the lab's runs stop, if the page is of a range.
    last: Option<u64>,
    speed: f64,
    has_sound: bool,
    has_lab: bool,
}

/// Refuses the flags that mean nothing for a page.
pub(super) fn check(args: &Args) -> Result<()> {
    let flags = [
        ("--size", args.size.is_some()),
        ("--fps", args.fps.is_some()),
        ("--transparent", args.transparent),
        ("--loop", args.is_loop),
        ("--layer", args.layer.is_some_and(|layer| layer != Layer::Color)),
        ("--frames last", args.frames == Some(Frames::Last)),
    ];
    if let Some((flag, _)) = flags.iter().find(|(_, is_given)| *is_given) {
        return Err(Diagnostic::error(
            format!("`{flag}` does not apply to a page"),
            "leave it out",
        )
        .into());
    }
    let remedy = "give `--speed` a value from 0.0625 to 16";
    ensure!(
        Player::SPEEDS.contains(&args.speed),
        Diagnostic::error("a page cannot play at this speed", remedy)
    );
    Ok(())
}

pub(super) fn export(args: &Args, path: &Path, interruption: &Interruption) -> Result<()> {
    let mut film = film::open(path)?;
    let mut header = film.header().clone();
    args.view.applied_to(&header)?;
    let target =
        Target::new(&args.out, path, args.force.policy(Output::Export).reading_film(path, &header));
    target.policy.check(&target.path(None))?;
    if args.check {
        return Ok(());
    }
    if args.no_lab {
        (header.scene, header.inputs) = Default::default();
    } else if !args.quiet {
        warn_of_missing_files(&header, film.name());
    }
    let (first, last) = match args.frames {
        Some(Frames::Between(first, last)) => (first, last),
        _ => (0, u64::MAX),
    };
    let (bytes, count) = page::pack(&mut film, &header, last)?;
    ensure!(first < count, no_such_frame(film.name(), first, count));
    warn(&film.warnings());
    // A film that datagen names `input.csv` tells less than its page's name does.
    let is_unnamed = is_standard_stream(path) || folder::name_of(path) == "input";
    let settings = Settings {
        name: &folder::name_of(&if is_unnamed { target.path(None) } else { path.to_owned() }),
        flags: args.view.given().into_iter().flat_map(|(name, value)| [name, value]).collect(),
        first,
        last: (last < u64::MAX).then_some(last),
        speed: args.speed,
        has_sound: !args.mute,
        has_lab: !args.no_lab,
    };
    ensure!(!interruption.has_come(), interrupted());
    let mut output = BufWriter::with_capacity(1 << 17, target.create(None)?);
    write(&mut output, &settings, &bytes)?;
    output.into_inner().map_err(|error| error.into_error())?.commit()?;
    Ok(())
}

/// A film holds all of its scene's files but a photo that only gives bodies their colours.
fn warn_of_missing_files(header: &Header, film: &str) {
    let read = || {
        Scene::from_memory(
            header.scene.as_bytes(),
            film,
            &HeldFiles::of_film(header),
            &header.inputs.overrides,
        )
    };
    if !Scene::image_names(&header.scene).is_empty() && read().is_err() {
        let cause = "the film lacks a file of its scene, so the page cannot simulate until that is dropped on it";
        say(Diagnostic::warning(
            cause,
            "pass the file on with the page, or export with `--no-lab`",
        )
        .in_file(film));
    }
}

/// All that comes from the user is written as septets, so none of it can be read as markup.
fn write(output: &mut impl Write, settings: &Settings, film: &[u8]) -> Result<()> {
    let (module, bindings) = if settings.has_lab { LAB } else { PLAYER };
    let part = |id: &str, bytes: &[u8]| {
        format!(r#"<script id="{id}-part" type="text/plain">{}</script>"#, septets(bytes))
    };
    let (start, rest) = TEMPLATE.split_once("<!--parts-->").unwrap_or_default();
    let (script, end) = rest.split_once("<!--film-->").unwrap_or_default();
    let (settings, module) =
        (part("settings", &serde_json::to_vec(settings)?), part("module", module));
    write!(
        output,
        r#"{start}{settings}{module}<script id="bindings">{bindings}</script>{script}"#
    )?;
    Ok(writeln!(output, "{}{end}<!--{}-->", part("film", film), export_mark::TEXT)?)
}

/// Bytes as text that is a seventh longer in UTF-8, where Base64 would be a third. `web/src/parts.ts` reads it.
///
/// Each seven bits are one ASCII character. The three that HTML would change or act on are joined with the next
/// seven bits into one character of two bytes, from U+0100 on. A last bit of 1 marks the end.
fn septets(bytes: &[u8]) -> String {
    const UNSAFE: [u8; 3] = [0, b'\r', b'<'];
    let byte = |place: usize| {
        u16::from(bytes.get(place).copied().unwrap_or(if place == bytes.len() { 0x80 } else { 0 }))
    };
    let septet =
        |bit: usize| ((byte(bit / 8) << 8 | byte(bit / 8 + 1)) >> (9 - bit % 8)) as u8 & 0x7f;
    let mut septets = (0..=8 * bytes.len()).step_by(7).map(septet);
    let character = || {
        let own = septets.next()?;
        let Some(kind) = UNSAFE.iter().position(|&other| other == own) else {
            return Some(own.into());
        };
        char::from_u32(0x100 + 0x80 * kind as u32 + u32::from(septets.next().unwrap_or(0)))
    };
    std::iter::from_fn(character).collect()
}
