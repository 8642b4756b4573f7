//! Has `play export` write a film as a video, a picture or a page.

use std::path::Path;

use anyhow::Result;
use flipbook_cli::{ChildGuard, Force, sibling};

/// Tells whether the output was written. If not, `play` has said why.
pub fn run(film: &Path, output: &Path, force: Force, flags: &[&str]) -> Result<bool> {
    let mut play = sibling("play")?;
    play.args(["export", "--child"]).args(flags).args(force.force.then_some("--force"));
    Ok(ChildGuard::start(play.arg("--").args([film, output]))?.wait()?.success())
}
