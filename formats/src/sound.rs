//! What a film sounds like.

/// All that is needed, beside a film's frames, to make its sound.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Soundtrack {
    /// Whether every impact is heard.
    pub has_impacts: bool,
    /// One for each row of `[sound]`.
    pub sounds: Vec<()>,
}
