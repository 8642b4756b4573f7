//! What a film's scene was read with, beside its text.

use std::sync::Arc;

/// With these and the scene's text, the scene of a film can be read again. Only `.flip` keeps them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SceneInputs {
    /// The settings and variables that the command line gave, with their values.
    pub overrides: Vec<(String, String)>,
    /// The files that the scene names, each with the place of its content in the [`Header`](super::Header).
    pub files: Vec<(String, FileContent)>,
}

/// Where a header holds what was read from a file.
#[derive(Clone, Debug, PartialEq)]
pub enum FileContent {
    /// The picture with this index.
    Picture(u32),
    /// The pictures from this index on, with the second at which each ends.
    Animation(u32, Arc<[f64]>),
    /// The font.
    Font,
    /// The recording with this index.
    Recording(u32),
    /// The notes of the sound with this index.
    Notes(u32),
}
