//! What an output may replace. Every command that writes a file asks here.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flipbook_formats::animation::{Header, Reader};
use flipbook_formats::scene::Scene;
use flipbook_formats::{Diagnostic, Picture};

use super::{export_mark, extension, part_of};

#[derive(Clone, Copy, clap::Args)]
pub struct Force {
    /// Replace a file that is no earlier output, and remove what a different run has left
    #[arg(long)]
    pub force: bool,
}

impl Force {
    pub fn policy(self, output: Output) -> Overwrite {
        Overwrite { force: Some(self.force), ..Overwrite::of(output) }
    }
}

/// What is being written. It may take the place of an earlier one of its kind.
#[derive(Clone, Copy)]
pub enum Output {
    Film,
    /// A picture, a video, an array or a plot.
    Export,
    Manifest,
    ManualPage,
    /// The scene in the editor, which asks the user by itself.
    Scene,
}

impl Output {
    /// Whether a file is one of this kind.
    pub fn is_at(self, path: &Path) -> bool {
        let start = || {
            let mut bytes = Vec::new();
            let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut bytes));
            String::from_utf8_lossy(&bytes).into_owned()
        };
        match self {
            Self::Film => File::open(path).is_ok_and(Reader::is_film),
            Self::Export => export_mark::is_on(path).unwrap_or(false),
            Self::Manifest => start().lines().next().is_some_and(|header| {
                header.starts_with("run,")
                    && header.contains(",status,file,frame,time,")
                    && header.trim_end_matches(",heat,work").ends_with(",error")
            }),
            // `clap_mangen` starts every page so.
            Self::ManualPage => start().starts_with(".ie \\n(.g .ds Aq"),
            Self::Scene => true,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Film => "a film",
            Self::Export => "an export of Flipbook's",
            Self::Manifest => "a sweep's manifest",
            Self::ManualPage => "a manual page of Flipbook's",
            Self::Scene => "a scene",
        }
    }
}

/// The rule for one command's output.
#[derive(Clone)]
pub struct Overwrite {
    output: Output,
    /// `None` if the command has no `--force`.
    force: Option<bool>,
    inputs: Vec<PathBuf>,
    /// The image files of the scene, and the pictures that a film has taken from such files.
    images: Vec<PathBuf>,
    pictures: Arc<[Picture]>,
}

impl Overwrite {
    /// The rule for a command that has no `--force`.
    pub fn of(output: Output) -> Self {
        let (inputs, images, pictures) = Default::default();
        Self { output, force: None, inputs, images, pictures }
    }

    /// The rule for a file beside the output that only its own run writes.
    pub fn forced(&self) -> Self {
        Self { force: Some(true), ..self.clone() }
    }

    /// The command reads this file, which not even `--force` replaces.
    pub fn reading(mut self, input: &Path) -> Self {
        self.inputs.push(input.to_owned());
        self
    }

    /// The command reads this scene.
    pub fn reading_scene(mut self, path: &Path, scene: &Scene) -> Self {
        self.images.extend_from_slice(scene.images());
        self.reading(path)
    }

    /// The command reads this film. A film does not know where its scene is, so the scene's images
    /// are known by their pixels, and by their paths from the film's folder and the working one.
    pub fn reading_film(mut self, path: &Path, header: &Header) -> Self {
        let has_photo = header.scene.contains('@');
        if has_photo || !header.pictures.is_empty() || !header.soundtrack.recordings.is_empty() {
            let names = Scene::image_names(&header.scene);
            self.images
                .extend(names.into_iter().flat_map(|name| [path.with_file_name(&name), name]));
            self.pictures = self.pictures.iter().chain(&header.pictures).cloned().collect();
        }
        self.reading(path)
    }

    /// Refuses to put the output in the place of what is at `target`, unless nothing would be lost.
    pub fn check(&self, target: &Path) -> Result<(), Diagnostic> {
        const RENAME: &str = "choose another name for the output";
        let refusal = |cause: &str, remedy: &str| {
            Err(Diagnostic::error(cause, remedy).in_file(target.display()))
        };
        if [target, &part_of(target)].into_iter().any(|path| is_among(path, &self.inputs)) {
            return refusal("the output would overwrite the input", RENAME);
        }
        let Ok(about) = target.metadata() else { return Ok(()) };
        let cause = match () {
            _ if about.is_dir() => return refusal("this is a folder", RENAME),
            _ if !about.is_file() => {
                return refusal("this is a device or a pipe", "write `-` for standard output");
            }
            _ if self.force == Some(true) || about.len() == 0 => return Ok(()),
            _ if self.is_image_of_scene(target) => format!(
                "the scene uses this {}",
                if extension(target) == "wav" { "sound" } else { "image" }
            ),
            _ if self.output.is_at(target) => return Ok(()),
            _ => format!("this file is not {}", self.output.name()),
        };
        let remedy = match self.force {
            Some(_) => format!("{RENAME}, or give `--force` to replace it"),
            None => "move it away, or choose another place".to_owned(),
        };
        refusal(&format!("{cause}, so it is not overwritten"), &remedy)
    }

    /// Whether a file is an earlier output and nothing that the command needs.
    pub fn is_earlier_output(&self, path: &Path) -> bool {
        path.is_file()
            && self.output.is_at(path)
            && !is_among(path, &self.inputs)
            && !self.is_image_of_scene(path)
    }

    /// Refuses to go on beside the `stale` files of a different run, unless they may be removed.
    pub fn check_stale(&self, stale: &[PathBuf]) -> Result<(), Diagnostic> {
        let Some(first) = stale.first().filter(|_| self.force != Some(true)) else { return Ok(()) };
        let (files, them) = match stale.len() {
            1 => (format!("{} is", first.display()), "it"),
            count => (format!("{} and {} more are", first.display(), count - 1), "them"),
        };
        Err(Diagnostic::error(
            format!(
                "{files} from an earlier, different run, and would be left among the new files"
            ),
            format!("choose another folder, or give `--force` to remove {them}"),
        ))
    }

    fn is_image_of_scene(&self, path: &Path) -> bool {
        is_among(path, &self.images) || self.pictures.iter().any(|picture| picture.is_in_file(path))
    }
}

fn is_among(path: &Path, files: &[PathBuf]) -> bool {
    // Comparing opens both, which for a pipe would wait.
    let is_same =
        |file: &PathBuf| file.is_file() && same_file::is_same_file(path, file).unwrap_or(false);
    path.is_file() && files.iter().any(is_same)
}
