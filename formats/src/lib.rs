//! Flipbook's files: the [`scene`] that a user writes and the [`animation`] made from it.
//!
//! The Markdown files beside this crate's manifest specify each format.

#[macro_use]
mod words;

pub mod animation;
mod classic;
pub mod curves;
mod decoding;
mod diagnostic;
pub mod diff;
mod font;
pub mod formula;
mod picture;
pub mod scene;
mod sheet;
pub mod sound;
mod stage;
mod view;
mod workbook;

pub use diagnostic::{Diagnostic, Report};
pub use font::{Font, Glyph};
pub use kurbo;
pub use picture::{Color, Picture};
pub use sheet::{Decimals, as_text_cell, with_decimal_comma};
pub use stage::{Origin, RoomShape, Stage, UnitSystem, Walls};
pub use view::{
    Caption, ColorBy, Corner, FollowAxis, Graph, GraphKind, GraphPlace, View, ViewChange,
};
pub use words::fold;

/// The largest sizes that the readers accept.
pub mod limits {
    /// Pixels along one side of a room or a picture.
    pub const SIDE: u32 = 16_384;
    /// Pixels in all the pictures of one scene or film.
    pub const PIXELS: u64 = 1 << 26;
    /// Bodies at one time.
    pub const BODIES: u64 = 10_000_000;
    /// Bonds at one time. An object has about four for each particle.
    pub const BONDS: u64 = BODIES;
    /// Fragments in one frame, beyond those that every body would give by breaking once.
    pub const FRAGMENTS: u64 = 2000;
    /// Times that rules may change bodies or set each other off in one frame, beyond ten for each body.
    pub const FIRINGS: u64 = 100_000;
    /// Corners of one polygon.
    pub const CORNERS: usize = 2000;
    /// Bytes in one formula.
    pub const FORMULA: usize = 2000;
    /// Numbers, names, units, operators and parentheses in one formula.
    pub const FORMULA_PARTS: usize = 400;
    /// Parentheses that are open at one place in a formula.
    pub const FORMULA_DEPTH: usize = 32;
    /// Rows of `[variables]`.
    pub const VARIABLES: usize = 1000;
    /// The number of the last frame.
    pub const FRAMES: u64 = 100_000_000;
    /// Frames in a second of film.
    pub const FPS: f64 = 10_000.0;
    /// Runs in one sweep.
    pub const RUNS: u64 = 1_000_000;
    /// Bytes in a font file or a sound file.
    pub const FILE: u64 = 32 << 20;
    /// Bytes in all the WAV files of one scene or film.
    pub const RECORDINGS: u64 = 4 * FILE;
    /// Rows of `[sound]`.
    pub const SOUNDS: usize = 1000;
    /// Notes in all of them.
    pub const NOTES: usize = 1_000_000;
    /// Bytes in one line of a film.
    pub const LINE: usize = 64 << 20;
    /// Bytes in a scene file.
    pub const SCENE: u64 = 256 << 20;
    /// Bytes in one line of it.
    pub const SCENE_LINE: usize = 1 << 20;
    /// Lines in a scene file.
    pub const SCENE_LINES: usize = 10_000_000;
    /// Bytes in the film of a web page, and in a file that is dropped on one.
    pub const PAGE_FILM: u64 = 100_000_000;
    /// Bytes that the scene or the header in a `.flip` may unpack to.
    pub const UNPACKED: u64 = 1 << 30;
}
