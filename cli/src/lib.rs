//! What `datagen` and `play` share: messages, output files, child processes and the editing of a
//! scene's text.
#![allow(missing_docs, reason = "nothing here is public outside this package")]

pub mod draft;
mod files;
mod manual;
mod process;
mod terminal;

pub use files::*;
pub use manual::Manual;
pub use process::*;
pub use terminal::*;
