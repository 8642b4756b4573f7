//! The main job: from a scene file to a film.

mod args;
mod suns;
mod watch;

use std::path::Path;

use anyhow::Result;
use flipbook_cli::{
    ChildMessage, Output, describe, encoding_for, exit_with_parent, is_standard_stream, say, warn,
};
use flipbook_formats::animation::{Encoding, Header, Source};
use flipbook_formats::scene::Scene;
use flipbook_formats::{Color, Diagnostic, Stage};

pub use self::args::Run;
use crate::recording::{self, DraftRun, Job, ProgressSink};

pub fn run(args: &Run) -> Result<()> {
    let target = args.output();
    if (args.preview || args.watch || args.video.is_some()) && is_standard_stream(target) {
        let cause = "`--preview`, `--watch` and `--video` need a film in a file";
        let remedy = "name a file, or pipe it on as in `datagen scene.csv - | play -`";
        return Err(Diagnostic::error(cause, remedy).into());
    }
    args.video.as_deref().map_or(Ok(()), flipbook_cli::check_export_name)?;
    // The film could take hours, and under `--watch` no save would mend these.
    for (path, output) in [(Some(target), Output::Film), (args.video.as_deref(), Output::Export)] {
        let path = path.filter(|path| !is_standard_stream(path));
        path.map_or(Ok(()), |path| args.policy(output).check(path))?;
    }
    let mut sink = if args.preview { ProgressSink::PendingWindow } else { ProgressSink::None };
    if args.child {
        exit_with_parent();
        sink = ProgressSink::Parent;
    } else if args.watch {
        // No save could mend these.
        encoding_for(target, &Header::default(), Source::ClassicScene)?;
        Scene::bytes_of(&args.scene)?;
        return watch::run(args, sink);
    }
    let outcome = generate(args, &mut sink);
    match &outcome {
        Ok(()) => _ = sink.wait(),
        Err(error) if args.child || sink.is_window() => {
            sink.send(&ChildMessage::Error(describe(error)));
        }
        Err(_) => {}
    }
    outcome
}

fn generate(args: &Run, sink: &mut ProgressSink) -> Result<()> {
    let (target, overrides) = (args.output(), args.overrides.all());
    args.threads.start()?;
    let (scene, name) = match args.suns {
        Some(count) => (suns::scene(count, &overrides)?, "--suns".to_owned()),
        None => {
            let bytes = Scene::bytes_of(args.draft.as_ref().unwrap_or(&args.scene))?;
            let mut scene = Scene::from_bytes(&bytes, &args.scene, &overrides)?;
            if args.draft.is_some() {
                scene.separate_looks();
            }
            (scene, args.scene.display().to_string())
        }
    };
    warn(&scene.warnings);
    sink.send(&ChildMessage::Images(scene.images().iter().map(Into::into).collect()));
    let header = scene.header();
    let encoding = encoding_for(target, &header, Source::ClassicScene)?;
    if encoding == Encoding::Classic {
        warn_of_what_classic_drops(&header.stage);
    }
    if args.resume && (encoding != Encoding::Flip || is_standard_stream(target)) {
        let remedy = "name one, as in `datagen scene.csv film.flip --resume`";
        return Err(Diagnostic::error("`--resume` needs a `.flip` file", remedy).into());
    }
    let video = args.policy(Output::Export).reading_scene(&args.scene, &scene);
    args.video.as_ref().map_or(Ok(()), |path| video.check(path))?;
    let job = Job {
        scene: &scene,
        name: &name,
        header: &header,
        encoding,
        target,
        policy: args.policy(Output::Film).reading_scene(&args.scene, &scene),
        resumes: args.resume,
        is_quiet: args.quiet,
        is_child: args.child,
        draft: args
            .draft
            .as_ref()
            .map(|_| DraftRun { scene: &args.scene, after: args.after.as_deref() }),
    };
    recording::record(&job, sink)?;
    args.video.as_ref().map_or(Ok(()), |video| export(target, video, args))
}

fn warn_of_what_classic_drops(stage: &Stage) {
    if stage.fps != 60.0 || stage.background != Color::WHITE || stage.backdrop.is_some() {
        say(Diagnostic::warning(
            "a classic animation always plays on white at 60 frames a second",
            "write a `.flip` file to keep `background` and `fps`",
        ));
    }
}

fn export(film: &Path, video: &Path, args: &Run) -> Result<()> {
    let is_written =
        super::export::run(film, video, args.force, args.quiet.then_some("--quiet").as_slice())?;
    let (cause, remedy) = (
        format!("{} was not written", video.display()),
        format!("the film is in {}, for `play export`", film.display()),
    );
    if is_written { Ok(()) } else { Err(Diagnostic::error(cause, remedy).into()) }
}
