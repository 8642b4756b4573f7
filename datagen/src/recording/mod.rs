//! Runs a simulation into a film, with the checkpoints from which a run can go on.

mod checkpoint;
mod job;
mod progress_sink;
mod recorder;
pub mod size;
mod snapshots;
pub mod start;
mod summary;

pub use checkpoint::Checkpoints;
pub use job::{DraftRun, Job};
pub use progress_sink::ProgressSink;
pub use recorder::record;
