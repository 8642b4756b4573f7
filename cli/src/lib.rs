//! What `datagen` and `play` share: messages, output files and child processes.
#![allow(missing_docs, reason = "nothing here is public outside this package")]

mod files;
mod manual;
mod process;
mod terminal;

pub use files::*;
pub use manual::Manual;
pub use process::*;
pub use terminal::*;
