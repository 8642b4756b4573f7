//! What is to be recorded, from which frame, and into which file.

use std::path::Path;

use anyhow::Result;
use flipbook_cli::{AtomicFile, Overwrite, PendingRename, say};
use flipbook_formats::animation::{Encoding, Header};
use flipbook_formats::scene::Scene;

use super::checkpoint::{Checkpoints, Start};
use super::snapshots::Snapshots;

pub struct Job<'a> {
    pub scene: &'a Scene,
    /// What messages call the scene.
    pub name: &'a str,
    pub header: &'a Header,
    pub encoding: Encoding,
    /// The film's path, or `-` for standard output.
    pub target: &'a Path,
    pub policy: Overwrite,
    /// Whether to go on from a checkpoint, if there is one.
    pub resumes: bool,
    pub is_quiet: bool,
    /// Whether a watcher or an editor has started the run, and may cancel it at any time.
    pub is_child: bool,
    pub draft: Option<DraftRun<'a>>,
}

/// A run of the editor's unsaved text.
pub struct DraftRun<'a> {
    /// The path under which the scene will be saved.
    pub scene: &'a Path,
    /// The film of an earlier draft, whose past need not be simulated again.
    pub after: Option<&'a Path>,
}

impl Job<'_> {
    /// Finds where the run starts. The run of a draft also gets the file for its snapshots.
    pub(super) fn find_start(
        &self,
        checkpoints: &Checkpoints,
    ) -> Result<(Start, Option<Snapshots>)> {
        Ok(match &self.draft {
            Some(DraftRun { scene, after }) => {
                let (snapshots, start) = Snapshots::new(self.scene, scene, self.target, *after)?;
                (start, Some(snapshots))
            }
            None if self.resumes => (checkpoints.find()?, None),
            None => (Start::Afresh, None),
        })
    }

    /// Creates the growing film. One that goes on from an earlier `OUT.part` leaves that in place for now.
    pub(super) fn create_output(
        &self,
        start: &Start,
    ) -> Result<(AtomicFile, Option<PendingRename>)> {
        let (mut output, rename) = if matches!(start, Start::From { is_part: true, .. }) {
            let (output, rename) = AtomicFile::create_aside(self.target, &self.policy)?;
            (output, Some(rename))
        } else {
            (AtomicFile::create(self.target, &self.policy)?, None)
        };
        if self.keeps_part() {
            output.keep_part();
        }
        Ok((output, rename))
    }

    /// Whether an unfinished film is kept. What a watcher cancels is of no more use, while an editor may go
    /// on from it.
    pub(super) fn keeps_part(&self) -> bool {
        !self.is_child || self.draft.is_some()
    }

    /// Prints a line, unless the run is to be quiet.
    pub(super) fn inform(&self, line: String) {
        if !self.is_quiet {
            say(line);
        }
    }
}
