//! Bodies in the shape of letters, and the letters that no font has.

use super::Scene;
use crate::Report;

/// Gives each row that has a `text` the outline of its letters.
pub(super) fn outline_texts(_scene: &mut Scene, _report: &mut Report) {}

/// Warns of the letters in captions and names that no font has.
pub(super) fn check_letters(_scene: &Scene, _report: &mut Report) {}
