//! `datagen gallery`: every built-in lesson as a web page, with an index of them.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flipbook_cli::{AtomicFile, Force, Output, export_mark, progress_bar, say};
use flipbook_formats::animation::Encoding;
use flipbook_formats::scene::Scene;

use super::new::LESSONS;
use crate::recording::{self, Job, ProgressSink};

const INDEX: &str = include_str!("gallery.html");

#[derive(clap::Args)]
pub struct Args {
    /// Where the pages go; `index.html` lists them
    #[arg(default_value = "gallery")]
    folder: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Show no progress and no summary
    #[arg(short, long)]
    quiet: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (folder, policy) = (&args.folder, args.force.policy(Output::Export));
    std::fs::create_dir_all(folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let outputs = |name: &str| ["html", "png"].map(|kind| folder.join(format!("{name}.{kind}")));
    LESSONS.iter().flat_map(|(name, _)| outputs(name)).try_for_each(|path| policy.check(&path))?;
    let index_path = folder.join("index.html");
    let (mut index, mut cards) = (AtomicFile::create(&index_path, &policy)?, String::new());
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let progress = progress_bar("lesson", LESSONS.len() as u64, args.quiet);
    for (name, text) in LESSONS {
        let (scene, film) = (
            Scene::from_text(text, name.as_ref(), &[])?,
            scratch.path().join(format!("{name}.flip")),
        );
        record(&scene, name, &film)?;
        let ([page, picture], frame) =
            (outputs(name), (scene.room.last_frame() * 3 / 5).to_string());
        export(args, &[], &film, &page)?;
        export(args, &["--size", "640x360", "--frames", &frame], &film, &picture)?;
        cards += &card(name, text);
        progress.inc(1);
    }
    drop(progress);
    writeln!(index, "{}<!--{}-->", INDEX.replace("<!--cards-->", &cards), export_mark::TEXT)?;
    index.commit()?;
    if !args.quiet {
        say(format_args!("{}: {} lessons", index_path.display(), LESSONS.len()));
    }
    Ok(())
}

fn record(scene: &Scene, name: &str, target: &Path) -> Result<()> {
    let job = Job {
        scene,
        name,
        header: &scene.header(),
        encoding: Encoding::Flip,
        target,
        policy: flipbook_cli::Overwrite::of(Output::Film),
        resumes: false,
        is_quiet: true,
        is_child: true,
        draft: None,
    };
    recording::record(&job, &mut ProgressSink::None)
}

fn export(args: &Args, flags: &[&str], film: &Path, output: &Path) -> Result<()> {
    let is_written = super::export::run(film, output, args.force, &[&["--quiet"], flags].concat())?;
    ensure!(is_written, "{} was not written", output.display());
    Ok(())
}

fn card(name: &str, text: &str) -> String {
    let about = Scene::description(text).first().copied().unwrap_or_default();
    let (title, about) = (name.replace('-', " "), about.replace('&', "&amp;").replace('<', "&lt;"));
    format!(
        r#"<li><a href="{name}.html"><img src="{name}.png" width="640" height="360" alt=""><h2>{title}</h2><p>{about}</p></a></li>"#
    ) + "\n"
}
