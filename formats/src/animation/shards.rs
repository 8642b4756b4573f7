//! The outlines of bodies that were cut out of others.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::look::is_outline;

/// The outline of a fragment, which takes the place of that of its [`Look`](super::Look). Its body is a
/// rectangle: the box around it at the angle 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shard {
    /// The id of the body.
    pub id: u32,
    /// The corners of a simple polygon, in the terms of [`Look::points`](super::Look::points).
    pub points: Arc<[[f64; 2]]>,
    /// Where the centre of mass lies, in the same terms.
    pub centre: [f64; 2],
    /// The left, top, right and bottom of its rectangle in the look's picture, as shares of that from its top-left corner.
    pub window: [f64; 4],
}

impl Shard {
    /// Whether a reader may accept it: it has from 3 to [`CORNERS`](crate::limits::CORNERS) corners, which lie in its rectangle like its
    /// centre, and its window is a part of the picture.
    pub fn is_sound(&self) -> bool {
        let [left, top, right, bottom] = self.window;
        self.points.len() >= 3
            && is_outline(&self.points, &self.centre)
            && self.window.iter().all(|share| (0.0..=1.0).contains(share))
            && left <= right
            && top <= bottom
    }
}
