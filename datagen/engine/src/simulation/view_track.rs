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
    ///
    /// A point to look at ends any following. A camera that lags goes over to another body in the
    /// time that it takes to catch up, unless the change has an `ease` of its own.
    pub fn push(&mut self, mut change: ViewChange, scene: &Scene) {
        /// A change that is this close to a frame, in frames, falls on it.
        const SLACK: f64 = 1e-6;
        if (change.position - change.position.round()).abs() < SLACK {
            change.position = change.position.round();
        }
        match change.setting.as_str() {
            "look_at" if change.value != "off" => {
                let (setting, value) = ("follow".into(), "off".into());
                self.append(ViewChange { setting, value, ..change }, scene);
            }
            "follow" if change.ease == 0.0 && change.position > 0.0 => {
                let latest = self.changes.iter().rfind(|other| other.setting == "follow_lag");
                let lag = latest.and_then(|latest| latest.value.parse().ok());
                change.ease = 2.0 * lag.unwrap_or(scene.room.view.follow_lag);
            }
            _ => {}
        }
        self.append(change, scene);
    }

    fn append(&mut self, change: ViewChange, scene: &Scene) {
        let fps = scene.room.stage.fps;
        if !change.repeats(&scene.room.view, &self.changes, fps) {
            change.append_to(Arc::make_mut(&mut self.changes), fps);
        }
    }
}
