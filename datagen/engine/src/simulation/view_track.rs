//! The changes of the view, as the frames of a film hold them. They take no part in the physics.

use std::sync::Arc;

use flipbook_formats::ViewChange;
use flipbook_formats::scene::{Edit, Scene};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ViewTrack {
    /// How many of the scene's changes have been made.
    made: usize,
    pub changes: Arc<Vec<ViewChange>>,
}

impl ViewTrack {
    /// Makes the changes that are `due` by that time. `position` gives the place in the film of a time, in frames.
    pub fn catch_up(&mut self, scene: &Scene, due: f64, position: impl Fn(f64) -> f64) {
        while let Some(change) = scene.view_changes.get(self.made).filter(|own| own.time <= due) {
            if let Edit::Room(edit) = &change.edit {
                self.push(edit.view_change(position(change.time), change.ease), scene);
            }
            self.made += 1;
        }
    }

    /// Adds a change that is no earlier than any other.
    pub fn push(&mut self, change: ViewChange, _scene: &Scene) {
        Arc::make_mut(&mut self.changes).push(change);
    }
}
