//! Threads, signals and child processes.

mod child_guard;
mod child_message;
mod interruption;
mod thread_pool;

pub use child_guard::{ChildGuard, cannot_start, exit_with_parent, sibling};
pub use child_message::ChildMessage;
pub use interruption::Interruption;
pub use thread_pool::{Threads, run_jobs};
