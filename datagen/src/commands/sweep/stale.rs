//! Films that an earlier, different sweep has left in the folder, and that this one would not replace.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use flipbook_cli::{is_named, remove_if_there};
use rayon::prelude::*;

use super::{Sweep, file_name};
use crate::recording::Checkpoints;

/// A shard looks at this many films of other shards, or at as many as it has runs. It looks at all
/// only once one is stale, so that the work of a hundred shards is not a hundredfold.
const SAMPLE: usize = 1000;

impl Sweep<'_> {
    /// Refuses a folder with files that would be lost or would pass for this sweep's. With `--force`
    /// it removes the latter, and gives their numbers in order.
    pub(super) fn clear_folder(&self) -> Result<Vec<u64>> {
        let folder = self.args.folder();
        let entries = folder
            .read_dir()
            .with_context(|| format!("cannot read the folder {}", folder.display()))?;
        let number = |name: &str| {
            name.strip_suffix(".flip")?.parse().ok().filter(|&run| file_name(run) == name)
        };
        let mut present: Vec<u64> =
            entries.flatten().filter_map(|entry| number(entry.file_name().to_str()?)).collect();
        present.sort_unstable();
        let (within, beyond) =
            present.split_at(present.partition_point(|&run| run < self.runs.count()));
        let (own, others): (Vec<u64>, Vec<u64>) =
            within.iter().partition(|&&run| self.args.shard.has(run));
        own.par_iter().try_for_each(|&run| self.policy.check(&self.path_of(run)))?;

        let find = |runs: &[u64], stride: usize| -> Vec<u64> {
            runs.par_iter().step_by(stride).copied().filter(|&run| self.is_stale(run)).collect()
        };
        let stride = others.len().div_ceil(SAMPLE.max(own.len())).max(1);
        let mut stale = find(&others, stride);
        if stride > 1 && !stale.is_empty() {
            stale = find(&others, 1);
        }
        stale.extend([find(&own, 1), find(beyond, 1)].concat());
        stale.sort_unstable();
        self.policy.check_stale(&stale.iter().map(|&run| self.path_of(run)).collect::<Vec<_>>())?;
        for &run in &stale {
            // Another shard may be putting its new film there.
            let path = self.path_of(run);
            if File::open(&path).is_ok_and(|file| self.is_stale(run) && is_named(&file, &path)) {
                remove_if_there(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(stale)
    }

    fn is_stale(&self, run: u64) -> bool {
        let path = self.path_of(run);
        let scene = (run < self.runs.count()).then(|| self.scene(run).ok()).flatten();
        let is_or_will_be_right = scene.is_some_and(|scene| {
            self.args.shard.has(run) || Checkpoints::new(&scene, &path).complete_to().is_some()
        });
        !is_or_will_be_right && self.policy.is_earlier_output(&path)
    }

    pub(super) fn path_of(&self, run: u64) -> PathBuf {
        self.args.folder().join(file_name(run))
    }
}
