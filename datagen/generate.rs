//! The main job: from a scene file to a film.

use std::path::Path;

use anyhow::{Context, Result};
use flipbook_cli::{encoding_for, is_standard_stream, say, sibling, warn};
use flipbook_engine::InstructionSet;
use flipbook_formats::animation::{Encoding, Source};
use flipbook_formats::scene::Scene;
use flipbook_formats::{Color, Diagnostic, Stage};

use crate::args::Run;
use crate::{record, samples};

pub fn run(args: &Run) -> Result<()> {
    let target = args.output();
    if (args.preview || args.video.is_some()) && is_standard_stream(target) {
        let remedy = "name a file, or pipe it on as in `datagen scene.csv - | play -`";
        return Err(
            Diagnostic::error("`--preview` and `--video` need a film in a file", remedy).into()
        );
    }
    args.video.as_deref().map_or(Ok(()), flipbook_cli::check_export_name)?;
    let threads = args.threads.map_or(0, usize::from);
    rayon::ThreadPoolBuilder::new().num_threads(threads).use_current_thread().build_global()?;

    let (scene, name) = match args.suns {
        Some(count) => (samples::suns(count, &args.overrides.all())?, "--suns".to_owned()),
        None => {
            (Scene::open(&args.scene, &args.overrides.all())?, args.scene.display().to_string())
        }
    };
    warn(&scene.warnings);
    let header = scene.header();
    let encoding = encoding_for(target, &header, Source::ClassicScene)?;
    if encoding == Encoding::Classic {
        warn_of_what_classic_drops(&header.stage);
    }
    if args.resume && (encoding != Encoding::Flip || is_standard_stream(target)) {
        let remedy = "name one, as in `datagen scene.csv film.flip --resume`";
        return Err(Diagnostic::error("`--resume` needs a `.flip` file", remedy).into());
    }
    record::film(args, &scene, &name, &header, encoding)?;
    if let Some(video) = &args.video {
        export(target, video, args.quiet)?;
    }
    if args.preview {
        preview(target);
    }
    Ok(())
}

pub fn instruction_set() -> Result<InstructionSet, Diagnostic> {
    match std::env::var_os("FLIPBOOK_SIMD").unwrap_or_default().to_string_lossy().as_ref() {
        "" | "avx512" => Ok(InstructionSet::Best),
        "avx2" => Ok(InstructionSet::Avx2),
        "scalar" => Ok(InstructionSet::Scalar),
        other => Err(Diagnostic::error(
            format!("FLIPBOOK_SIMD cannot be `{other}`"),
            "set it to `scalar` or `avx2`, or unset it",
        )),
    }
}

fn warn_of_what_classic_drops(stage: &Stage) {
    if stage.fps != 60.0 || stage.background != Color::WHITE || stage.backdrop.is_some() {
        say(Diagnostic::warning(
            "a classic animation always plays on white at 60 frames a second",
            "write a `.flip` file to keep `background` and `fps`",
        ));
    }
}

/// Shows the film until its window is closed. The film is safe by now, so a failure only warns.
fn preview(film: &Path) {
    let cause = match sibling("play").and_then(|mut play| play.arg("--").arg(film).status()) {
        Ok(status) if status.success() => return,
        Ok(_) => "there is no preview".to_owned(),
        Err(error) => format!("cannot start the `play` that belongs beside `datagen`: {error}"),
    };
    say(Diagnostic::warning(cause, format!("the film is in {}", film.display())));
}

fn export(film: &Path, video: &Path, is_quiet: bool) -> Result<()> {
    let mut play = sibling("play")?;
    play.arg("export").args(is_quiet.then_some("--quiet")).arg("--").args([film, video]);
    let status = play.status().context("cannot start the `play` that belongs beside `datagen`")?;
    let (cause, remedy) = (
        format!("{} was not written", video.display()),
        format!("the film is in {}, for `play export`", film.display()),
    );
    if status.success() { Ok(()) } else { Err(Diagnostic::error(cause, remedy).into()) }
}
