//! Scenes as people write them, and as the editor and a sweep write them back.

mod drafts;
mod tables;
