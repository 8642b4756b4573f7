//! The force of a bond that stretches.

use serde::{Deserialize, Serialize};

/// What many bonds have in common.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Law {
    /// k and c as they act: those that were `asked` for, unless the step could not follow them.
    pub acting: [f64; 2],
    pub asked: [f64; 2],
    pub strength: f64,
    /// The least tension: 0 for a rope.
    pub least: f64,
    /// For an object whose deformation is damped: the frequency at which it rings as a whole.
    pub ringing: f64,
}

impl Law {
    /// A joint has no stiffness.
    pub fn new(stiffness: f64, damping: f64, strength: f64) -> Self {
        let asked = [stiffness, damping];
        Self { acting: asked, asked, strength, least: f64::NEG_INFINITY, ringing: 0.0 }
    }

    pub fn pulling_only(self) -> Self {
        Self { least: 0.0, ..self }
    }

    pub fn with_ringing(self, ringing: f64) -> Self {
        Self { ringing, ..self }
    }

    pub fn tension(&self, stretch: f64, rate: f64) -> f64 {
        limited(self.acting[0] * stretch + self.acting[1] * rate, stretch, self.least)
    }

    pub fn energy(&self, stretch: f64) -> f64 {
        self.tension(stretch, 0.0) * stretch / 2.0
    }
}

/// A rope neither pushes, nor pulls while it is slack.
#[inline(always)]
pub(crate) fn limited(tension: f64, stretch: f64, least: f64) -> f64 {
    if (tension < least) | (stretch < least) { 0.0 } else { tension }
}
