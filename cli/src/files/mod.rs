//! The names of files, what may be overwritten, atomic output, and watching for saves.

mod atomic_file;
mod claim;
pub mod export_mark;
mod names;
mod overwrite;
mod replacing;
mod watcher;

pub(crate) use atomic_file::abandon_all;
pub use atomic_file::{AtomicFile, PendingRename, is_named, link_target, part_of};
pub use claim::is_claimed;
pub use names::{
    check_export_name, encoding_for, extension, free_name, is_standard_stream, suffixed,
};
pub use overwrite::{Force, Output, Overwrite};
pub use replacing::remove_if_there;
pub use watcher::FileWatcher;
