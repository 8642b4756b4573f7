//! Plays a film: the clock, what the viewer chooses, a body's values, the graphs, the tables and the sound.
//!
//! The window and exported web pages both stand on it. It opens no file and no window.

mod command;
pub mod flags;
pub mod graphs;
mod overview;
pub mod page;
mod playback;
mod player;
pub mod sound;
pub mod table;
pub mod theme;
mod values;
mod viewer;

pub use command::{Command, Key, Switch};
pub use overview::{Bin, Bins};
pub use playback::Playback;
pub use player::Player;
pub use values::BodyValues;
pub use viewer::{Pointer, Viewer};
