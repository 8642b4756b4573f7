//! Films: one model, and three encodings that are read and written frame by frame.

mod bonds;
mod cast;
pub(crate) mod classic;
mod columns;
mod flip;
mod forces;
mod frame;
mod header;
mod inputs;
mod look;
mod reader;
mod shards;
mod text;
mod writer;

pub use bonds::{Bond, BondGeometry, BondKind, Loads, Pulley, Weave};
pub use columns::{BODY_COLUMNS, BodyColumn, TOTAL_COLUMNS, TotalColumn};
pub use forces::{ContactImpulse, Force, ForceKind, Inertia};
pub use frame::{
    Body, Cue, Event, EventKind, Frame, Motion, Rounding, Shape, Totals, VariableText,
};
pub use header::{Header, Selection, Source, Variable};
pub use inputs::{FileContent, SceneInputs};
pub use look::Look;
pub use reader::Reader;
pub use shards::Shard;
pub use writer::{StateSink, Writer};

use crate::Diagnostic;

words! {
    /// The way a film is stored.
    Encoding {
        /// Binary, in compressed chunks: `flip.md`.
        Flip = "flip",
        /// Text that holds all of the model: `text.md`.
        Text = "text",
        /// PyxDyn's `input.csv`, with whole-pixel positions alone: `classic.md`.
        Classic = "classic",
    }
}

/// Refuses a format version that this one does not know.
fn check_version(found: u32, newest: u32) -> Result<(), Diagnostic> {
    if (1..=newest).contains(&found) {
        return Ok(());
    }
    Err(Diagnostic::error(
        format!("the film has format version {found}, and this program reads up to {newest}"),
        "it was written by a newer Flipbook: upgrade to play it",
    ))
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("the film is damaged: {cause}"), "copy or generate it again")
}

fn cut_short(frames: u64) -> Diagnostic {
    Diagnostic::warning(
        format!("the film is cut short after {frames} frames"),
        "it is still being written, or its run was stopped",
    )
}
